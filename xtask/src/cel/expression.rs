//! A generated CEL expression as a tree of productions, and the smaller expressions that it shrinks to.

use std::fmt;

#[derive(Clone)]
pub(crate) struct Expression {
    /// The type or other symbol of the grammar that it stands for.
    pub(super) symbol: String,
    pub(super) parts: Vec<Part>,
}

#[derive(Clone)]
pub(super) enum Part {
    Text(String),
    Hole(Expression),
    /// Prints as the first hole does, however that shrinks.
    Repeat,
}

impl Expression {
    pub(super) fn text(symbol: &str, text: String) -> Self {
        Self { symbol: symbol.to_owned(), parts: vec![Part::Text(text)] }
    }

    pub(super) fn negated(&self) -> Self {
        let parts = vec![Part::Text("!(".into()), Part::Hole(self.clone()), Part::Text(")".into())];
        Self { symbol: "bool".into(), parts }
    }

    fn holes(&self) -> impl Iterator<Item = (usize, &Self)> {
        self.parts
            .iter()
            .enumerate()
            .filter_map(|(at, part)| if let Part::Hole(it) = part { Some((at, it)) } else { None })
    }

    fn descendants(&self) -> Vec<&Self> {
        self.holes().flat_map(|(_, hole)| [vec![hole], hole.descendants()].concat()).collect()
    }

    /// Each has one node replaced, by a node of the same type beneath it or by one of the `literals` of that type.
    pub(super) fn variants(&self, literals: &mut impl FnMut(&str) -> Vec<Self>) -> Vec<Self> {
        let mut variants = literals(&self.symbol);
        variants.extend(self.descendants().into_iter().filter(|inner| inner.symbol == self.symbol).cloned());
        for (at, hole) in self.holes() {
            for variant in hole.variants(literals) {
                let mut whole = self.clone();
                whole.parts[at] = Part::Hole(variant);
                variants.push(whole);
            }
        }
        variants
    }
}

impl fmt::Display for Expression {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.parts.iter().try_for_each(|part| match part {
            Part::Text(text) => formatter.write_str(text),
            Part::Hole(inner) => inner.fmt(formatter),
            Part::Repeat => self.holes().take(1).try_for_each(|(_, first)| first.fmt(formatter)),
        })
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_node_gives_way_to_a_literal_or_to_a_node_of_its_own_type() {
        let parts = vec![Part::Hole(Expression::text("int", "self.a".into())), Part::Text(" < ".into()), Part::Repeat];
        let expression = Expression { symbol: "bool".into(), parts }.negated();
        let mut literals =
            |symbol: &str| Vec::from_iter((symbol == "int").then(|| Expression::text("int", "1".into())));
        let variants: Vec<String> = expression.variants(&mut literals).iter().map(ToString::to_string).collect();
        assert_eq!(variants, ["self.a < self.a", "!(1 < 1)"]);
    }
}

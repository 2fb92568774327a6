//! The syntax tree.

use serde_json::Value;

#[derive(Debug, Clone, PartialEq)]
pub(crate) enum Expr {
    Literal(Value),
    Name(String),
    List(Vec<Expr>),
    /// A short map of literals.
    Table(Vec<(Value, Value)>),
    Select(Box<Expr>, String),
    Has(Box<Expr>, String),
    /// A function or an operator. A method's receiver is its first argument.
    Call {
        function: String,
        is_method: bool,
        args: Vec<Expr>,
    },
    Loop {
        kind: Loop,
        range: Box<Expr>,
        variable: String,
        body: Box<Expr>,
    },
    /// Syntax that no rule we enforce uses: bytes, maps and messages, with the expressions inside them.
    Other(Vec<Expr>),
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) enum Loop {
    All,
    Exists,
    ExistsOne,
    Filter,
    Map,
}

impl Expr {
    /// The expressions directly inside this one.
    pub(crate) fn parts(&self) -> impl Iterator<Item = &Self> {
        let (first, second, rest): (Option<&Self>, Option<&Self>, &[Self]) = match self {
            Self::Literal(_) | Self::Table(_) | Self::Name(_) => (None, None, &[]),
            Self::Select(operand, _) | Self::Has(operand, _) => (Some(operand), None, &[]),
            Self::List(parts) | Self::Other(parts) | Self::Call { args: parts, .. } => (None, None, parts),
            Self::Loop { range, body, .. } => (Some(range), Some(body), &[]),
        };
        first.into_iter().chain(second).chain(rest)
    }

    /// `text`, where this is the call `x.function('text')`.
    pub(crate) fn text_argument_of(&self, function: &str) -> Option<&str> {
        match self {
            Self::Call { function: own, args, .. } if own == function => match &args[..] {
                [_, Self::Literal(Value::String(text))] => Some(text),
                _ => None,
            },
            _ => None,
        }
    }

    pub(crate) fn mentions(&self, name: &str) -> bool {
        matches!(self, Self::Name(own) if own == name) || self.parts().any(|part| part.mentions(name))
    }
}

/// The field that a CEL name stands for: `__namespace__` is `namespace`, and `a__dash__b` is `a-b`.
pub(crate) fn unescape_field(name: &str) -> String {
    const ESCAPES: [(&str, &str); 4] =
        [("__underscores__", "__"), ("__dot__", "."), ("__dash__", "-"), ("__slash__", "/")];
    let reserved = name.strip_prefix("__").and_then(|rest| rest.strip_suffix("__"));
    if let Some(word) = reserved.filter(|word| !word.contains('_') && ESCAPES.iter().all(|(escape, _)| *escape != name))
    {
        return word.to_owned();
    }
    let (mut field, mut rest) = (String::new(), name);
    while let Some(first) = rest.chars().next() {
        match ESCAPES.iter().find(|(escape, _)| rest.starts_with(escape)) {
            Some((escape, meaning)) => {
                field.push_str(meaning);
                rest = &rest[escape.len()..];
            }
            None => {
                field.push(first);
                rest = &rest[first.len_utf8()..];
            }
        }
    }
    field
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn escaped_names_are_decoded() {
        assert_eq!(unescape_field("__namespace__"), "namespace");
        assert_eq!(unescape_field("a__dash__b__dot__c__underscores__dot__"), "a-b.c__dot__");
    }
}

//! The syntax tree.

use serde_json::Value;

/// Literals that only the evaluator looks into are calls of these names.
pub(super) const LIST: &str = "[_]";
pub(super) const MAP: &str = "{_}";
pub(super) const BYTES: &str = "'_'";
/// An item or a map's value that is written with `?`, and left out if it has no value.
pub(super) const OPTIONAL_ELEMENT: &str = "?_";

/// The macros that reach the tree as calls, each with the counts of its arguments at which it declares two variables.
const MACROS: [(&str, &[usize]); 10] = [
    ("all", &[4]),
    ("exists", &[4]),
    ("existsOne", &[4]),
    ("exists_one", &[4]),
    ("optMap", &[]),
    ("optFlatMap", &[]),
    ("sortBy", &[]),
    ("transformList", &[4, 5]),
    ("transformMap", &[4, 5]),
    ("transformMapEntry", &[4, 5]),
];

/// A call that declares variables.
pub(crate) struct Macro<'e> {
    /// What the variables range over, or are bound to.
    pub subject: &'e Expr,
    pub variables: Vec<&'e str>,
    /// The arguments that see the variables.
    pub body: &'e [Expr],
}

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
    /// What we cannot evaluate, such as a message, with the expressions inside it.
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
    pub(crate) fn call(function: &str, args: Vec<Self>) -> Self {
        Self::Call { function: function.to_owned(), is_method: false, args }
    }

    pub(super) fn as_name(&self) -> Option<&str> {
        if let Self::Name(name) = self { Some(name) } else { None }
    }

    pub(crate) fn as_macro(&self) -> Option<Macro<'_>> {
        let Self::Call { function, args, .. } = self else { return None };
        if let ("bind", [library, Self::Name(name), subject, _]) = (function.as_str(), &args[..]) {
            return (library.as_name() == Some("cel")).then(|| Macro {
                subject,
                variables: vec![name],
                body: &args[3..],
            });
        }
        let (_, with_two) = MACROS.iter().find(|(name, _)| name == function).filter(|_| args.len() > 2)?;
        let count = if with_two.contains(&args.len()) { 2 } else { 1 };
        let variables = args[1..=count].iter().map(Self::as_name).collect::<Option<_>>()?;
        Some(Macro { subject: &args[0], variables, body: &args[count + 1..] })
    }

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

/// The fields of a rule's `fieldPath`, such as `.a['b.c']`.
pub(crate) fn field_path(mut path: &str) -> Option<Vec<String>> {
    let mut fields = Vec::new();
    while !path.is_empty() {
        let field;
        (field, path) = match path.strip_prefix('.') {
            Some(rest) => rest.split_at(rest.find(['.', '[']).unwrap_or(rest.len())),
            None => path.strip_prefix("['")?.split_once("']")?,
        };
        fields.push(field.replace("\\'", "'").replace("\\\\", "\\"));
    }
    Some(fields)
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

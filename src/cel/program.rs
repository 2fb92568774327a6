//! An expression made ready to run: each name is resolved to a variable's slot, a type or a function.

use serde_json::Value as Json;

use super::call::Run;
use super::functions;
use super::syntax::{BYTES, Expr, LIST, Loop, MAP, Macro, OPTIONAL_ELEMENT, unescape_field};
use crate::suggest::hint;

const TYPES: [&str; 17] = [
    "bool",
    "bytes",
    "double",
    "int",
    "list",
    "map",
    "null_type",
    "optional_type",
    "string",
    "type",
    "uint",
    "google.protobuf.Duration",
    "google.protobuf.Timestamp",
    "kubernetes.Quantity",
    "kubernetes.URL",
    "net.CIDR",
    "net.IP",
];

#[derive(Debug)]
pub(super) struct Program {
    pub code: Code,
    /// One for each variable and function that is not defined.
    pub complaints: Vec<String>,
}

#[derive(Debug)]
pub(super) enum Code {
    Constant(Json),
    Bytes(Vec<u8>),
    Type(&'static str),
    Variable(usize),
    Unknown,
    List(Vec<Element>),
    Map(Vec<(Code, Element)>),
    /// With the name as it is written, and as an object's field.
    Field(Box<Code>, Access, String, String),
    Index(Box<[Code; 2]>, Access),
    Not(Box<Code>),
    /// `||` is decided by true, and `&&` by false.
    Either {
        decided_by: bool,
        operands: Box<[Code; 2]>,
    },
    Choice(Box<[Code; 3]>),
    /// `or`, which keeps the optional, and `orValue`.
    Fallback {
        unwraps: bool,
        operands: Box<[Code; 2]>,
    },
    Scope(Box<Scope>),
    Call(Run, Reads, Vec<Code>),
}

#[derive(Debug)]
pub(super) struct Element {
    pub value: Code,
    pub is_optional: bool,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(super) enum Access {
    Read,
    Test,
    Optional,
}

/// How much of its arguments a function reads, which decides its cost.
#[derive(Debug, Clone, Copy)]
pub(super) enum Reads {
    /// Text, but not what a list or a map holds.
    Surface,
    /// No more than the smaller one holds.
    Smaller,
    /// The same as `Surface` for a map, and everything otherwise.
    Members,
    Everything,
}

/// A macro.
#[derive(Debug)]
pub(super) struct Scope {
    pub kind: ScopeKind,
    pub subject: Code,
    pub has_two_variables: bool,
    pub filter: Option<Code>,
    pub body: Code,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(super) enum ScopeKind {
    Loop(Loop),
    SortBy,
    TransformValues,
    TransformEntries,
    Bind,
    OptMap,
    OptFlatMap,
}

impl Program {
    /// The values of the `variables` are given in this order when it runs.
    pub(super) fn new<'e>(expr: &'e Expr, variables: &[&'e str]) -> Self {
        let mut resolver = Resolver { variables: variables.to_vec(), complaints: Vec::new() };
        Self { code: resolver.code(expr), complaints: resolver.complaints }
    }
}

struct Resolver<'e> {
    variables: Vec<&'e str>,
    complaints: Vec<String>,
}

impl<'e> Resolver<'e> {
    fn code(&mut self, expr: &'e Expr) -> Code {
        if let Some(name) = self.type_named(expr) {
            return Code::Type(name);
        }
        match expr {
            Expr::Literal(value) => Code::Constant(value.clone()),
            Expr::Name(name) => self.variable(name),
            Expr::List(items) => Code::List(items.iter().map(|item| self.element(item)).collect()),
            Expr::Table(entries) => {
                let constant = |value: &Json| Element { value: Code::Constant(value.clone()), is_optional: false };
                Code::Map(entries.iter().map(|(key, value)| (constant(key).value, constant(value))).collect())
            }
            Expr::Select(operand, name) => self.field(operand, Access::Read, name),
            Expr::Has(operand, name) => self.field(operand, Access::Test, name),
            Expr::Loop { kind, range, variable, body } => {
                let declaring = Macro { subject: range, variables: vec![variable], body: std::slice::from_ref(body) };
                self.scope(ScopeKind::Loop(*kind), &declaring)
            }
            Expr::Call { function, .. } if let Some(declaring) = expr.as_macro() => {
                self.scope(scope_kind(function), &declaring)
            }
            Expr::Call { function, args, .. } => self.call(function, args),
            Expr::Other(parts) => {
                parts.iter().for_each(|part| drop(self.code(part)));
                Code::Unknown
            }
        }
    }

    fn type_named(&self, expr: &Expr) -> Option<&'static str> {
        fn dotted(expr: &Expr, variables: &[&str]) -> Option<String> {
            match expr {
                Expr::Name(name) if !variables.contains(&name.as_str()) => Some(name.clone()),
                Expr::Select(operand, name) => Some(format!("{}.{name}", dotted(operand, variables)?)),
                _ => None,
            }
        }
        let name = dotted(expr, &self.variables)?;
        TYPES.into_iter().find(|known| *known == name)
    }

    fn variable(&mut self, name: &str) -> Code {
        if let Some(slot) = self.variables.iter().rposition(|known| *known == name) {
            return Code::Variable(slot);
        }
        let hint = Some(hint(name, self.variables.iter().copied())).filter(|hint| !hint.is_empty());
        let hint = hint.unwrap_or("; a rule reads its target as `self`".into());
        self.complaints.push(format!("there is no variable `{name}`{hint}"));
        Code::Unknown
    }

    fn element(&mut self, expr: &'e Expr) -> Element {
        match expr {
            Expr::Call { function, args, .. } if function == OPTIONAL_ELEMENT => {
                Element { value: self.code(&args[0]), is_optional: true }
            }
            other => Element { value: self.code(other), is_optional: false },
        }
    }

    fn field(&mut self, operand: &'e Expr, access: Access, name: &str) -> Code {
        Code::Field(Box::new(self.code(operand)), access, name.to_owned(), unescape_field(name))
    }

    fn scope(&mut self, kind: ScopeKind, declaring: &Macro<'e>) -> Code {
        let (subject, outer) = (self.code(declaring.subject), self.variables.len());
        self.variables.extend(&declaring.variables);
        let mut parts: Vec<Code> = declaring.body.iter().map(|part| self.code(part)).collect();
        self.variables.truncate(outer);
        let (body, filter) = (parts.pop().unwrap_or(Code::Unknown), parts.pop());
        Code::Scope(Box::new(Scope { kind, subject, has_two_variables: declaring.variables.len() == 2, filter, body }))
    }

    fn call(&mut self, function: &str, args: &'e [Expr]) -> Code {
        let mut pair = |a: &'e Expr, b: &'e Expr| Box::new([self.code(a), self.code(b)]);
        match (function, args) {
            ("_&&_" | "_||_", [a, b]) => Code::Either { decided_by: function == "_||_", operands: pair(a, b) },
            ("or" | "orValue", [a, b]) => Code::Fallback { unwraps: function == "orValue", operands: pair(a, b) },
            ("_[_]", [operand, index]) => Code::Index(pair(operand, index), Access::Read),
            ("_[?_]", [operand, index]) => Code::Index(pair(operand, index), Access::Optional),
            ("_?._", [operand, Expr::Literal(Json::String(name))]) => self.field(operand, Access::Optional, name),
            ("!_", [operand]) => Code::Not(Box::new(self.code(operand))),
            ("_?_:_", [test, then, other]) => Code::Choice(Box::new([test, then, other].map(|part| self.code(part)))),
            (LIST, _) => Code::List(args.iter().map(|item| self.element(item)).collect()),
            (MAP, _) => {
                Code::Map(args.chunks(2).map(|entry| (self.code(&entry[0]), self.element(&entry[1]))).collect())
            }
            (BYTES, [Expr::Literal(bytes)]) => Code::Bytes(serde_json::from_value(bytes.clone()).unwrap_or_default()),
            (_, [Expr::Name(namespace), rest @ ..]) if self.is_namespace(namespace) => {
                self.function(&format!("{namespace}.{function}"), rest)
            }
            _ => self.function(function, args),
        }
    }

    fn is_namespace(&self, name: &str) -> bool {
        !self.variables.contains(&name) && functions::names().any(|known| known.split_once('.').unzip().0 == Some(name))
    }

    fn function(&mut self, name: &str, args: &'e [Expr]) -> Code {
        let args = args.iter().map(|arg| self.code(arg)).collect();
        let Some(run) = functions::find(name) else {
            self.complaints.push(format!("there is no function `{name}`{}", hint(name, functions::names())));
            return Code::Unknown;
        };
        let reads = match name {
            "_+_" | "size" | "type" | "dyn" | "first" | "last" | "hasValue" | "value" | "optional.of" => Reads::Surface,
            "_==_" | "_!=_" | "startsWith" | "endsWith" => Reads::Smaller,
            "@in" => Reads::Members,
            _ => Reads::Everything,
        };
        Code::Call(run, reads, args)
    }
}

fn scope_kind(name: &str) -> ScopeKind {
    match name {
        "all" => ScopeKind::Loop(Loop::All),
        "exists" => ScopeKind::Loop(Loop::Exists),
        "existsOne" | "exists_one" => ScopeKind::Loop(Loop::ExistsOne),
        "transformList" => ScopeKind::Loop(Loop::Map),
        "transformMap" => ScopeKind::TransformValues,
        "transformMapEntry" => ScopeKind::TransformEntries,
        "sortBy" => ScopeKind::SortBy,
        "optMap" => ScopeKind::OptMap,
        "optFlatMap" => ScopeKind::OptFlatMap,
        _ => ScopeKind::Bind,
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::cel::parse::parse;

    fn complaints(rule: &str) -> Vec<String> {
        Program::new(&parse(rule).unwrap(), &["self"]).complaints
    }

    #[test]
    fn declared_variables_and_the_servers_functions_are_known() {
        for rule in [
            "self.a.all(x, x.b.exists(k, v, k != v)) && type(self.c) == string",
            "self.?a.optMap(x, quantity(x).isLessThan(quantity('1'))).orValue(true)",
            "!format.dns1123Label().validate(self).hasValue() || sets.contains(self, [1]) || ip.isCanonical(self)",
            "self.all(format, format.size() > 0) && self.is('ip') && cel.bind(x, 1, x > 0)",
        ] {
            assert_eq!(complaints(rule), [""; 0], "{rule}");
        }
    }

    #[test]
    fn other_names_are_found_wherever_they_stand() {
        for (rule, complaint) in [
            ("object.metadata.name == 'a'", "no variable `object`; a rule reads its target as `self`"),
            ("self.all(x, x > 0) && x > 0", "no variable `x`"),
            ("true || self.name.startswith('a')", "no function `startswith`; did you mean `startsWith`?"),
            ("sets.overlap(self, [])", "no function `sets.overlap`"),
            ("{'a': slef.b}.size() > 0", "did you mean `self`?"),
        ] {
            let complaints = complaints(rule);
            assert!(complaints.len() == 1 && complaints[0].contains(complaint), "{rule}: {complaints:?}");
        }
    }
}

//! What the names in an expression refer to: which are not defined, and which part of a schema each one reads.

use std::fmt;

use super::ast::{Access, Comprehension, Expr, Macro, Name};
use super::function::Function;
use crate::suggest::hint;

/// A name that nothing defines.
pub(crate) enum Undefined<'e> {
    /// With the variables that there are.
    Variable(&'e Name, Vec<&'e str>),
    Function(&'e Name),
}

impl Expr {
    /// Whether it reads a variable that it does not declare itself, and that is wanted.
    pub(crate) fn reads_variable(&self, is_wanted: &dyn Fn(&str) -> bool) -> bool {
        match self {
            Self::Variable(name) => is_wanted(name),
            Self::Comprehension(own) => {
                let is_outer = |name: &str| own.variables().all(|declared| declared != name) && is_wanted(name);
                own.range.reads_variable(is_wanted) || own.inner_parts().any(|part| part.reads_variable(&is_outer))
            }
            _ => self.parts().any(|part| part.reads_variable(is_wanted)),
        }
    }

    pub(crate) fn mentions(&self, variable: &str) -> bool {
        self.reads_variable(&|name| name == variable)
    }

    /// The names of the fields that it selects directly from a variable.
    pub(crate) fn fields_of(&self, variable: &str) -> Vec<&Name> {
        match self {
            Self::Select(owner, name, _) if owner.is_variable(variable) => vec![name],
            Self::Comprehension(own) if own.variables().any(|name| name == variable) => own.range.fields_of(variable),
            _ => self.parts().flat_map(|part| part.fields_of(variable)).collect(),
        }
    }

    /// Each function that we lack, and each variable that is neither declared in it nor one of these.
    pub(crate) fn undefined_names<'e>(&'e self, variables: &[&'e str]) -> Vec<Undefined<'e>> {
        let in_each = |parts: &mut dyn Iterator<Item = &'e Self>, variables: &[&'e str]| -> Vec<Undefined<'e>> {
            parts.flat_map(|part| part.undefined_names(variables)).collect()
        };
        match self {
            Self::Variable(name) if !variables.contains(&&**name) => {
                vec![Undefined::Variable(name, variables.to_vec())]
            }
            Self::Comprehension(own) => {
                let inner: Vec<&str> = variables.iter().copied().chain(own.variables()).collect();
                let mut found = own.range.undefined_names(variables);
                found.extend(in_each(&mut own.inner_parts(), &inner));
                found
            }
            // A bare name here may be a library that we lack, or the variable of a macro that we lack.
            Self::UndefinedCall(name, args) => {
                let bare =
                    args.iter().filter_map(|arg| if let Self::Variable(name) = arg { Some(&**name) } else { None });
                let mut found = in_each(&mut args.iter(), &variables.iter().copied().chain(bare).collect::<Vec<_>>());
                found.push(Undefined::Function(name));
                found
            }
            _ => in_each(&mut self.parts(), variables),
        }
    }
}

impl fmt::Display for Undefined<'_> {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Function(name) => write!(formatter, "there is no function `{name}`{}", hint(name, Function::names())),
            Self::Variable(name, known) => {
                let subject = known.first().map(|subject| format!("; the value to check is `{subject}`"));
                let advice = Some(hint(name, known.iter().copied())).filter(|hint| !hint.is_empty()).or(subject);
                write!(formatter, "there is no variable `{name}`{}", advice.unwrap_or_default())
            }
        }
    }
}

/// A schema of any sort, as far as an expression can step through it.
pub(crate) trait Typed: Copy {
    /// A field of an object, or else a map's value.
    fn field(self, name: &str) -> Option<Self>;
    fn item(self) -> Option<Self>;
    fn map_value(self) -> Option<Self>;
}

/// The schema of each variable, where that is known. A later one hides an earlier one of its name.
#[derive(Clone)]
pub(crate) struct Scope<'e, T>(pub Vec<(&'e str, Option<T>)>);

impl<'e, T: Typed> Scope<'e, T> {
    /// The schema of the value that an expression reads. That of an optional is the schema of what it holds.
    pub(crate) fn schema_of(&self, expr: &Expr) -> Option<T> {
        match expr {
            Expr::Variable(name) => self.0.iter().rfind(|(known, _)| name == *known)?.1,
            Expr::Select(owner, name, Access::Read | Access::Optional) => {
                self.schema_of(owner)?.field(&name.unescaped())
            }
            Expr::Comprehension(own) if own.kind == Macro::Filter => {
                self.schema_of(&own.range).filter(|range| range.item().is_some())
            }
            _ => match expr.as_call()? {
                (Function::Index | Function::OptionalIndex, [owner, _]) => {
                    self.schema_of(owner).and_then(|owner| owner.item().or(owner.map_value()))
                }
                (Function::Value, [optional]) => self.schema_of(optional),
                _ => None,
            },
        }
    }

    /// The scope of a comprehension's body.
    pub(crate) fn inside(&self, comprehension: &'e Comprehension) -> Self {
        let range = self.schema_of(&comprehension.range);
        let schema = match (comprehension.kind, &comprehension.key) {
            (Macro::Bind | Macro::OptMap | Macro::OptFlatMap, _) => range,
            (_, Some(_)) => range.and_then(|range| range.item().or(range.map_value())),
            (_, None) => range.and_then(T::item),
        };
        let mut inner = self.clone();
        inner.0.extend(comprehension.key.iter().map(|key| (&**key, None)));
        inner.0.push((&comprehension.variable, schema));
        inner
    }

    /// Each field that is selected from a value whose schema is known, with that schema.
    pub(crate) fn selections(&self, expr: &'e Expr) -> Vec<(T, &'e Name)> {
        if let Expr::Comprehension(own) = expr {
            let inner = self.inside(own);
            let in_body = own.inner_parts().flat_map(|part| inner.selections(part));
            return self.selections(&own.range).into_iter().chain(in_body).collect();
        }
        let mut found: Vec<_> = expr.parts().flat_map(|part| self.selections(part)).collect();
        if let Expr::Select(owner, name, _) = expr {
            found.extend(self.schema_of(owner).map(|owner| (owner, name)));
        }
        found
    }
}

#[cfg(test)]
mod tests {
    use crate::cel::syntax::parse;

    fn undefined(rule: &str) -> Vec<String> {
        parse(rule).unwrap().undefined_names(&["self"]).iter().map(ToString::to_string).collect()
    }

    #[test]
    fn declared_variables_and_the_servers_functions_are_known() {
        for rule in [
            "self.a.all(x, x.b.exists(k, v, k != v)) && type(self.c) == string",
            "self.?a.optMap(x, quantity(x).isLessThan(quantity('1'))).orValue(true)",
            "!format.dns1123Label().validate(self).hasValue() || sets.contains(self, [1]) || ip.isCanonical(self)",
            "self.all(format, format.size() > 0) && self.is('ip') && cel.bind(x, 1, x > 0)",
        ] {
            assert_eq!(undefined(rule), [""; 0], "{rule}");
        }
    }

    #[test]
    fn other_names_are_found_wherever_they_stand() {
        for (rule, message) in [
            ("object.metadata.name == 'a'", "no variable `object`; the value to check is `self`"),
            ("self.all(x, x > 0) && x > 0", "no variable `x`"),
            ("true || self.name.startswith('a')", "no function `startswith`; did you mean `startsWith`?"),
            ("sets.overlap(self, [])", "no function `sets.overlap`"),
            ("{'a': slef.b}.size() > 0", "did you mean `self`?"),
        ] {
            let found = undefined(rule);
            assert!(found.len() == 1 && found[0].contains(message), "{rule}: {found:?}");
        }
    }
}

//! The one table of the functions that a rule may call, and the search for names that mean nothing.

use super::syntax::Expr;
use crate::suggest::hint;

/// By library. All but the last are those of the API server. A function of a namespace is listed with it.
const FUNCTIONS: [(&str, &str); 14] = [
    ("core", "size type dyn bool bytes double int uint string duration timestamp contains endsWith startsWith matches"),
    (
        "times",
        "getDate getDayOfMonth getDayOfWeek getDayOfYear getFullYear getHours getMilliseconds getMinutes getMonth \
         getSeconds",
    ),
    (
        "optionals",
        "hasValue value or orValue first last unwrapOpt optional.none optional.of optional.ofNonZeroValue optional.unwrap",
    ),
    (
        "strings",
        "charAt format indexOf join lastIndexOf lowerAscii replace split substring trim upperAscii strings.quote",
    ),
    ("patterns", "find findAll"),
    ("lists", "isSorted sum min max distinct flatten reverse slice sort lists.range"),
    ("sets", "sets.contains sets.equivalent sets.intersects"),
    ("URLs", "url isURL getScheme getHost getHostname getPort getEscapedPath getQuery"),
    (
        "addresses",
        "ip isIP family isUnspecified isLoopback isLinkLocalMulticast isLinkLocalUnicast isGlobalUnicast ip.isCanonical \
         cidr isCIDR containsIP containsCIDR masked prefixLength",
    ),
    (
        "quantities",
        "quantity isQuantity isInteger asInteger asApproximateFloat sign add sub isLessThan isGreaterThan compareTo",
    ),
    ("versions", "semver isSemver major minor patch"),
    (
        "formats",
        "validate format.named format.dns1123Label format.dns1123Subdomain format.dns1035Label format.qualifiedName \
         format.dns1123LabelPrefix format.dns1123SubdomainPrefix format.dns1035LabelPrefix format.labelValue \
         format.uri format.uuid format.byte format.date format.datetime",
    ),
    ("macros", MACROS),
    ("overlays", "is"),
];

/// The macros that reach our tree as calls. Their leading arguments declare variables.
const MACROS: &str =
    "all exists existsOne exists_one optMap optFlatMap sortBy transformList transformMap transformMapEntry";
const TYPES: &str = "bool bytes double int list map null_type optional_type string type uint google";

fn functions() -> impl Iterator<Item = &'static str> {
    FUNCTIONS.iter().flat_map(|(_, names)| names.split_whitespace())
}

/// A complaint for each variable and function in the expression that is not defined.
pub(super) fn unknown_names(expr: &Expr) -> Vec<String> {
    let mut search = Search { variables: vec!["self", "oldSelf"], complaints: Vec::new() };
    search.visit(expr);
    search.complaints
}

struct Search<'e> {
    variables: Vec<&'e str>,
    complaints: Vec<String>,
}

impl<'e> Search<'e> {
    fn visit(&mut self, expr: &'e Expr) {
        match expr {
            Expr::Name(name) => self.check_variable(name),
            Expr::Loop { range, variable, body, .. } => {
                self.visit(range);
                self.visit_with(&[variable], std::slice::from_ref(body));
            }
            Expr::Call { function, args, .. } => self.visit_call(function, args),
            _ => expr.parts().for_each(|part| self.visit(part)),
        }
    }

    fn visit_with(&mut self, declared: &[&'e str], body: &'e [Expr]) {
        self.variables.extend(declared);
        body.iter().for_each(|part| self.visit(part));
        self.variables.truncate(self.variables.len() - declared.len());
    }

    fn visit_call(&mut self, function: &str, args: &'e [Expr]) {
        let name_of = |arg: &'e Expr| if let Expr::Name(name) = arg { Some(name.as_str()) } else { None };
        let is_namespace = |name: &&str| {
            !self.variables.contains(name) && functions().any(|known| known.split_once('.').unzip().0 == Some(name))
        };
        if let Some(namespace) = args.first().and_then(name_of).filter(is_namespace) {
            self.check_function(&format!("{namespace}.{function}"));
            self.visit_with(&[], &args[1..]);
        } else if MACROS.split(' ').any(|known| known == function) && args.len() > 2 {
            let declared: Vec<&str> = args[1..args.len() - 1].iter().take(2).map_while(name_of).collect();
            self.visit(&args[0]);
            self.visit_with(&declared, &args[1 + declared.len()..]);
        } else {
            self.check_function(function);
            self.visit_with(&[], args);
        }
    }

    fn check_function(&mut self, name: &str) {
        let is_operator = !name.starts_with(char::is_alphabetic);
        if !is_operator && !functions().any(|known| known == name) {
            self.complaints.push(format!("there is no function `{name}`{}", hint(name, functions())));
        }
    }

    fn check_variable(&mut self, name: &str) {
        if self.variables.contains(&name) || TYPES.split(' ').any(|known| known == name) {
            return;
        }
        let hint = Some(hint(name, self.variables.iter().copied())).filter(|hint| !hint.is_empty());
        let hint = hint.unwrap_or("; a rule reads its target as `self`".into());
        self.complaints.push(format!("there is no variable `{name}`{hint}"));
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::cel::parse::parse;

    #[test]
    fn declared_variables_and_the_servers_functions_are_known() {
        for rule in [
            "self.a.all(x, x.b.exists(k, v, k != v)) && type(self.c) == string",
            "self.?a.optMap(x, quantity(x).isLessThan(quantity('1'))).orValue(true)",
            "!format.dns1123Label().validate(self).hasValue() || sets.contains(self, [1]) || ip.isCanonical(self)",
            "self.all(format, format.size() > 0) && self.is('ip')",
        ] {
            assert_eq!(unknown_names(&parse(rule).unwrap()), [""; 0], "{rule}");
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
            let complaints = unknown_names(&parse(rule).unwrap());
            assert!(complaints.len() == 1 && complaints[0].contains(complaint), "{rule}: {complaints:?}");
        }
    }
}

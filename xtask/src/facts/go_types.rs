//! The types in Go source, with the tags in their comments. gofmt's layout lets lines stand in for a parser.

use std::collections::{BTreeMap, BTreeSet};
use std::path::Path;
use std::process::Command;
use std::sync::LazyLock;

use anyhow::Result;
use regex::Regex;

use crate::tool::output_of;

#[derive(Debug, Clone, PartialEq)]
pub(super) enum GoType {
    /// One of Go's own, such as `int32`, or else a package and a name with a dot between them.
    Named(String),
    Pointer(Box<GoType>),
    List(Box<GoType>),
    /// With the type of its values.
    Map(Box<GoType>),
}

#[derive(Debug, Clone)]
pub(super) struct GoField {
    /// Its key in JSON. Empty for a struct whose fields are inlined.
    pub name: String,
    pub go_type: GoType,
    /// Each without its `+`.
    pub tags: Vec<String>,
}

impl GoField {
    pub(super) fn is_pointer(&self) -> bool {
        matches!(self.go_type, GoType::Pointer(_))
    }

    /// Of the field or its items. Empty for a map.
    pub(super) fn type_name(&self) -> &str {
        let mut inner = &self.go_type;
        while let GoType::Pointer(next) | GoType::List(next) = inner {
            inner = next;
        }
        if let GoType::Named(name) = inner { name } else { "" }
    }
}

/// What the names of types mean in one file.
struct Scope<'a> {
    package: &'a str,
    /// By the name that the file calls them.
    imports: BTreeMap<&'a str, &'a str>,
}

impl Scope<'_> {
    fn read(&self, written: &str) -> GoType {
        if let Some(inner) = written.strip_prefix('*') {
            GoType::Pointer(self.read(inner).into())
        } else if let Some(inner) = written.strip_prefix("[]") {
            GoType::List(self.read(inner).into())
        } else if let Some((_, inner)) = written.strip_prefix("map[").and_then(|rest| rest.split_once(']')) {
            GoType::Map(self.read(inner).into())
        } else if let Some((alias, name)) = written.split_once('.') {
            GoType::Named(format!("{}.{name}", self.imports.get(alias).unwrap_or(&alias)))
        } else if written.starts_with(char::is_uppercase) {
            GoType::Named(format!("{}.{written}", self.package))
        } else {
            GoType::Named(written.to_owned())
        }
    }
}

static PATTERNS: LazyLock<[Regex; 5]> = LazyLock::new(|| {
    let import = r#"^(?:\t|import )(?:(\w+) )?"([\w./-]+)"$"#;
    let declaration = r"^type (\w+) (?:= )?(struct \{$|\S+)";
    let field = r#"^\t(?:([A-Z]\w*) +)?([\w.\[\]*]+)(?: +`(?:.*json:"([\w$-]*))?.*| +//.*)?$"#;
    let constant = r#"^(?:\t|const )(\w+) +(\w+) += +"([^"]*)""#;
    let decoder = r"^func \(\w+ \*(\w+)\) UnmarshalJSON\(";
    [import, declaration, field, constant, decoder].map(|pattern| Regex::new(pattern).expect("a valid pattern"))
});

/// What a git command prints.
pub(super) fn git(repository: &Path, arguments: &[&str]) -> Result<String> {
    Ok(String::from_utf8(output_of(Command::new("git").arg("-C").arg(repository).args(arguments))?)?)
}

/// Each by its package and its name.
#[derive(Default)]
pub(super) struct GoTypes {
    structs: BTreeMap<String, Vec<GoField>>,
    /// What the types that are no structs stand for.
    underlying: BTreeMap<String, GoType>,
    with_own_decoder: BTreeSet<String>,
    /// The tags of each named type, and its string constants.
    tags: BTreeMap<String, Vec<String>>,
    constants: BTreeMap<String, Vec<(String, String)>>,
}

impl GoTypes {
    /// Those of kubernetes/api, in the packages that the spec names. A release without its tag has not been cut, and is what HEAD has.
    pub(super) fn of_release(repository: &Path, minor: u32) -> Result<Self> {
        let git = |arguments: &[&str]| git(repository, arguments);
        let tag = format!("v0.{minor}.0");
        let revision = if git(&["tag", "--list", &tag])?.is_empty() { "HEAD" } else { &tag };
        say!("1.{minor}: the Go types at {revision}");
        let (mut types, types_file) = (Self::default(), Regex::new(r"^(\w+)/(v\w+)/\w*types\w*\.go$")?);
        for path in git(&["ls-tree", "-r", "--name-only", revision])?.lines() {
            let Some(found) =
                types_file.captures(path).filter(|_| !path.contains("_test") && !path.contains("generated"))
            else {
                continue;
            };
            types.add_file(
                &format!("io.k8s.api.{}.{}", &found[1], &found[2]),
                &git(&["show", &format!("{revision}:{path}")])?,
            );
        }
        Ok(types)
    }

    pub(super) fn add_file(&mut self, package: &str, text: &str) {
        let [import, declaration, field, constant, decoder] = &*PATTERNS;
        let mut scope = Scope { package, imports: BTreeMap::new() };
        let (mut tags, mut open_struct): (Vec<String>, Option<String>) = (Vec::new(), None);
        for line in text.lines() {
            if let Some(comment) = line.trim_start().strip_prefix("//") {
                let tag = comment.trim().strip_prefix('+').and_then(|tag| tag.split(" #").next());
                tags.extend(tag.map(|tag| tag.trim().to_owned()));
                continue;
            }
            // A type's tags may stand in a block of their own, above its description.
            if line.is_empty() && open_struct.is_none() {
                continue;
            }
            let tags = std::mem::take(&mut tags);
            if let Some(found) = import.captures(line) {
                let path = found.get(2).map_or("", |path| path.as_str());
                let alias = found.get(1).map_or(path.rsplit('/').next().unwrap_or(path), |alias| alias.as_str());
                scope.imports.insert(alias, path);
            } else if let Some(found) = declaration.captures(line) {
                let name = format!("{package}.{}", &found[1]);
                open_struct = (&found[2] == "struct {").then(|| name.clone());
                if found[2].starts_with("struct") {
                    self.structs.insert(name.clone(), Vec::new());
                } else {
                    self.underlying.insert(name.clone(), scope.read(&found[2]));
                }
                self.tags.insert(name, tags);
            } else if line == "}" {
                open_struct = None;
            } else if let Some((owner, found)) = open_struct.clone().zip(field.captures(line)) {
                // Without a key in its tag, a field goes by its name in Go, and an embedded struct is inlined.
                let key = found.get(3).filter(|key| !key.is_empty()).or(found.get(1)).map_or("", |key| key.as_str());
                let field = GoField { name: key.to_owned(), go_type: scope.read(&found[2]), tags };
                self.structs.entry(owner).or_default().extend((key != "-").then_some(field));
            } else if let Some(found) = decoder.captures(line) {
                self.with_own_decoder.insert(format!("{package}.{}", &found[1]));
            } else if let Some(found) = constant.captures(line) {
                let constants = self.constants.entry(format!("{package}.{}", &found[2])).or_default();
                constants.push((found[1].to_owned(), found[3].to_owned()));
            }
        }
    }

    /// Without those of inlined structs. Nothing, if it is no struct.
    pub(super) fn own_fields(&self, type_name: &str) -> Option<&[GoField]> {
        self.structs.get(type_name).map(Vec::as_slice)
    }

    pub(super) fn underlying(&self, type_name: &str) -> Option<&GoType> {
        self.underlying.get(type_name)
    }

    pub(super) fn has_own_decoder(&self, type_name: &str) -> bool {
        self.with_own_decoder.contains(type_name)
    }

    /// With those of inlined structs.
    pub(super) fn fields(&self, type_name: &str) -> Vec<&GoField> {
        let own = self.structs.get(type_name).into_iter().flatten();
        own.flat_map(|field| if field.name.is_empty() { self.fields(field.type_name()) } else { vec![field] }).collect()
    }

    pub(super) fn tags(&self, type_name: &str) -> &[String] {
        self.tags.get(type_name).map_or(&[], Vec::as_slice)
    }

    /// Each name with its value.
    pub(super) fn constants(&self, type_name: &str) -> &[(String, String)] {
        self.constants.get(type_name).map_or(&[], Vec::as_slice)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn fields_have_the_keys_that_go_gives_them() {
        let source = "import (\n\tmeta \"a.example/meta/v1\"\n)\n\ntype Kite struct {\n\tmeta.TypeMeta\n\
                      \tSizes map[string][]*Size `json:\"sizes,omitempty\"`\n\tRods  int32\n\
                      \tNote string `json:\"-\"`\n\tcache bool\n}\n\ntype Size uint32\n";
        let mut types = GoTypes::default();
        types.add_file("toys", source);
        let named = |name: &str| GoType::Named(name.to_owned());
        let sizes = GoType::Map(GoType::List(GoType::Pointer(named("toys.Size").into()).into()).into());
        let fields = types.own_fields("toys.Kite").unwrap().iter().map(|field| (&*field.name, field.go_type.clone()));
        assert_eq!(
            Vec::from_iter(fields),
            [("", named("a.example/meta/v1.TypeMeta")), ("sizes", sizes), ("Rods", named("int32"))]
        );
        assert_eq!(types.underlying("toys.Size"), Some(&named("uint32")));
    }
}

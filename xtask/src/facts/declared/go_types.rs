//! The structs of kubernetes/api, with the tags in their comments. gofmt's layout lets lines stand in for a parser.

use std::collections::BTreeMap;
use std::path::Path;
use std::process::Command;

use anyhow::Result;
use regex::Regex;

use crate::tool::output_of;

#[derive(Debug, Clone)]
pub(super) struct GoField {
    /// Empty for a struct whose fields are inlined.
    pub name: String,
    /// Without `*` or `[]`, and with the package of a type from the same one.
    pub type_name: String,
    pub is_pointer: bool,
    /// Each without its `+`.
    pub tags: Vec<String>,
}

/// By the names that the spec gives types.
#[derive(Default)]
pub(super) struct GoTypes {
    structs: BTreeMap<String, Vec<GoField>>,
    /// The tags of each named type, and its string constants.
    tags: BTreeMap<String, Vec<String>>,
    constants: BTreeMap<String, Vec<(String, String)>>,
}

impl GoTypes {
    /// A release without its tag has not been cut, and is what HEAD has.
    pub(super) fn of_release(repository: &Path, minor: u32) -> Result<Self> {
        let git = |arguments: &[&str]| -> Result<String> {
            Ok(String::from_utf8(output_of(Command::new("git").arg("-C").arg(repository).args(arguments))?)?)
        };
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
            )?;
        }
        Ok(types)
    }

    pub(super) fn add_file(&mut self, package: &str, text: &str) -> Result<()> {
        let declaration = Regex::new(r"^type (\w+) (struct \{$)?")?;
        let field = Regex::new(r#"^\t(?:\w+ +)?(\*?)(?:\[\])?([\w.\[\]*]+) +`.*json:"([\w$-]*)"#)?;
        let constant = Regex::new(r#"^(?:\t|const )(\w+) +(\w+) += +"([^"]*)""#)?;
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
            if let Some(found) = declaration.captures(line) {
                let name = format!("{package}.{}", &found[1]);
                open_struct = found.get(2).map(|_| name.clone());
                self.tags.insert(name, tags);
            } else if line == "}" {
                open_struct = None;
            } else if let Some((owner, found)) = open_struct.clone().zip(field.captures(line)) {
                let (name, type_name) = (found[3].to_owned(), format!("{package}.{}", &found[2]));
                self.structs.entry(owner).or_default().push(GoField {
                    name,
                    type_name,
                    is_pointer: &found[1] == "*",
                    tags,
                });
            } else if let Some(found) = constant.captures(line) {
                let constants = self.constants.entry(format!("{package}.{}", &found[2])).or_default();
                constants.push((found[1].to_owned(), found[3].to_owned()));
            }
        }
        Ok(())
    }

    /// With those of inlined structs.
    pub(super) fn fields(&self, type_name: &str) -> Vec<&GoField> {
        let own = self.structs.get(type_name).into_iter().flatten();
        own.flat_map(|field| if field.name.is_empty() { self.fields(&field.type_name) } else { vec![field] }).collect()
    }

    pub(super) fn tags(&self, type_name: &str) -> &[String] {
        self.tags.get(type_name).map_or(&[], Vec::as_slice)
    }

    /// Each name with its value.
    pub(super) fn constants(&self, type_name: &str) -> &[(String, String)] {
        self.constants.get(type_name).map_or(&[], Vec::as_slice)
    }
}

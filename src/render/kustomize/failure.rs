//! Turns what kustomize has said of a failed build into a finding, at the entry that it is most likely about.

use super::plan::{Resource, Staged};
use crate::render::files;
use crate::render::outcome::Problem;
use crate::render::secrets::Secrets;
use crate::render::trace::{Place, Site};

const LONGEST_CAUSE: usize = 600;

pub(super) fn explain(said: &str, staged: &Staged, of_target: &Secrets) -> Problem {
    // Before the error come warnings of deprecated fields.
    let said = said.find("Error: ").or(said.find("error: ")).map_or(said, |start| &said[start + "Error: ".len()..]);
    let place =
        named_entry(said, staged).or_else(|| named_patch(said, staged)).unwrap_or_else(|| staged.inputs.top.place());
    let rule = if said.contains("already registered id") { "render/duplicate" } else { "render/failed" };
    let cause = secrets_in(staged, of_target).hidden_in(without_trail(said));
    // It quotes whole objects, which may be Secrets.
    let cause =
        cause.split(['{', '\n']).next().filter(|_| said.contains("Secret") && said.contains('{')).unwrap_or(&cause);
    let cause = cause.replace("repository/", "").split_whitespace().collect::<Vec<_>>().join(" ");
    Problem::error(rule, place, format!("kustomize fails: {cause:.LONGEST_CAUSE$}"))
}

/// kustomize names each base on the way down, and says of each entry first why it is no file and then why it is no folder.
fn without_trail(said: &str) -> &str {
    const NO_FILE: &str = "must resolve to a file': ";
    let innermost = said.rfind(NO_FILE).map_or(said, |start| &said[start + NO_FILE.len()..]);
    let as_file = innermost.rsplit_once("accumulation err='").map_or(innermost, |(_, cause)| cause);
    as_file.split("': must build at directory").next().unwrap_or(as_file).trim()
}

/// The innermost entry whose path the message quotes.
fn named_entry(said: &str, staged: &Staged) -> Option<Place> {
    let top = &staged.folder;
    let mentioned = staged.entries.iter().filter_map(|(text, folder, site)| {
        let position =
            ["'", "\"", " ", "\\\""].iter().filter_map(|quote| said.rfind(&format!("{quote}{text}{quote}"))).max()?;
        let is_of_a_base = |(_, other, _): &(String, String, Site)| files::join(folder, text).as_ref() == Ok(other);
        let is_folder_named = said.contains(&format!("{folder}'")) || folder == top;
        Some(((!staged.entries.iter().any(is_of_a_base), is_folder_named, position), site))
    });
    let (rank, site) = mentioned.max_by_key(|(rank, _)| *rank)?;
    // Where only a base is named, a patch in it may be a better answer.
    if rank.0 { Some(site.place()) } else { named_patch(said, staged).or_else(|| Some(site.place())) }
}

/// The patch whose object or whose operation's path the message names.
fn named_patch(said: &str, staged: &Staged) -> Option<Place> {
    let documents = staged.inputs.patches.iter().flat_map(|patch| patch.documents());
    let mentioned = documents.filter_map(|document| {
        let (name, path) = (document.get("metadata.name"), document.get("path"));
        let as_named = name.text().filter(|name| {
            said.contains(&format!("/{name}.")) && said.contains(&format!("{}.", document.get("kind").to_text()))
        });
        let length = as_named.or(path.text().filter(|path| said.contains(path)))?.len();
        Some((length, if as_named.is_some() { name } else { path }))
    });
    mentioned.max_by_key(|(length, _)| *length).map(|(_, site)| site.place())
}

/// The values of every Secret that has gone into the build.
fn secrets_in(staged: &Staged, of_target: &Secrets) -> Secrets {
    let mut secrets = of_target.clone();
    staged.secret_files.iter().for_each(|file| secrets.add_text(&file.text().text));
    staged.inputs.generators.iter().for_each(|generator| secrets.add_values(generator.get("literals").value()));
    for patch in &staged.inputs.patches {
        let may_be_for_secret = patch.kinds().is_none_or(|kinds| kinds.iter().any(|kind| kind == "Secret"));
        for document in patch.documents().iter().filter(|_| may_be_for_secret) {
            ["value", "data", "stringData"].iter().for_each(|field| secrets.add_values(document.get(field).value()));
        }
    }
    for resource in staged.inputs.resources.values() {
        match resource {
            Resource::File(file) if !file.mentions("Secret") && !file.mentions("stringData") => {}
            Resource::File(file) => match file.documents() {
                Ok(documents) => documents.iter().for_each(|document| secrets.add_object(document.value())),
                Err(_) => secrets.add_text(&file.text().text),
            },
            Resource::Rendered(objects) => objects.iter().for_each(|object| secrets.add_object(object.site.value())),
        }
    }
    secrets
}

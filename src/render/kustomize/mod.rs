//! Renders a kustomization with the real kustomize.
//!
//! `plan` walks the kustomization and its bases, and finds all that they name. Copies of just that go to a stage, where
//! kustomize runs. It is asked to mark each object with its file and its patches, which `origin` reads.

mod failure;
mod origin;
mod plan;
mod plugins;
mod remote;

use std::sync::Arc;

use serde_json::Value;

use self::origin::Kustomized;
pub(super) use self::origin::{best_match, named_origin};
use self::plan::{Folder, Plan};
use super::files::{self, File, Tree};
use super::flux;
use super::outcome::{Object, Problem, Stop};
use super::target::{Rendered, Run};
use super::trace::{Query, Site, visit};
use super::variables::{Substituted, Variables};
use crate::read::{manifests, yaml};
use crate::source::Document;
use crate::source::renderers::{RenderError, Stage};

/// A field of a kustomization, such as `patches`, with where its value is written.
pub(super) type Field = (String, Site);

/// What a controller makes of a folder.
#[derive(Default)]
pub(super) struct Settings {
    /// They go into the folder's own kustomization, if it has one. A list is appended, and any other value replaces.
    pub fields: Vec<Field>,
    /// Filled in after the build.
    pub variables: Option<Arc<Variables>>,
}

/// As `kustomize build` would.
pub(super) fn render(run: &mut Run, folder: &str) -> Rendered {
    let (tree, site) = (Arc::clone(&run.repository.tree), run.target.declaration.site.clone());
    let own = tree.kustomization_in(folder);
    if own.is_some_and(|file| file.documents().unwrap_or_default().iter().any(|one| one.value()["kind"] == "Component"))
    {
        return Plan::new(run, &site).of_folder(&Folder::top(tree, folder), Vec::new()).and(Err(Stop::NoTarget));
    }
    build(run, tree, folder, &site, Settings::default())
}

/// `site` is where the folder is named.
pub(super) fn build(run: &mut Run, tree: Arc<Tree>, folder: &str, site: &Site, settings: Settings) -> Rendered {
    let staged = Plan::new(run, site).of_folder(&Folder::top(tree, folder), settings.fields)?;
    run_kustomize(run, staged, settings.variables)
}

/// Patches objects that are rendered already.
pub(super) fn post_render(run: &mut Run, objects: Vec<Object>, site: &Site, fields: Vec<Field>) -> Rendered {
    let staged = Plan::new(run, site).of_objects(objects, fields)?;
    run_kustomize(run, staged, None)
}

/// For a file that nothing uses. People keep patches and resources that are switched off beside the others, and
/// kustomize would complete those.
pub(super) fn is_switched_off(tree: &Tree, path: &str) -> bool {
    let (folder, name) = files::split(path);
    let has_line = |file: &File, is_it: &dyn Fn(&str) -> bool| {
        file.text().text.lines().any(|line| is_it(line.trim_start_matches([' ', '-'])))
    };
    let mut words = path.split(|letter: char| !letter.is_alphabetic());
    words.any(|word| ["patch", "patches"].iter().any(|known| word.eq_ignore_ascii_case(known)))
        || tree.file(path).is_ok_and(|file| has_line(&file, &|line| line.starts_with("$patch:")))
        || tree.kustomization_in(folder).is_some_and(|file| {
            has_line(&file, &|line| line.starts_with('#') && line.split([' ', '/']).any(|word| word == name))
        })
}

fn run_kustomize(run: &mut Run, staged: plan::Staged, variables: Option<Arc<Variables>>) -> Rendered {
    run.stop_if_dry()?;
    let built = Stage::new(run.repository.options.outputs.clone()).and_then(|mut stage| {
        staged.files.iter().try_for_each(|(path, file)| stage.write(path, &file.bytes))?;
        stage.kustomize(&staged.folder)
    });
    let text = match (built, &staged.first_gap) {
        (Ok(text), _) => text,
        // What was left out may well be what it lacks.
        (Err(RenderError::Refused(_)), Some((cause, site))) => return Err(Stop::Skipped(*cause, site.clone())),
        (Err(RenderError::Refused(said)), None) => {
            return Err(run.fail(failure::explain(&said, &staged, &run.notes.secrets)));
        }
        (Err(error), _) => return Err(run.not_run(error, &staged.inputs.top)),
    };
    let (inputs, mut objects) = (Arc::new(staged.inputs), Vec::new());
    let mut has_matched = vec![false; inputs.patches.len()];
    for chunk in yaml::split(&text) {
        for mut value in parse(chunk.text).map_err(|cause| run.fail(unparsed(&inputs.top, cause)))? {
            let origin = Kustomized::from_marks(&inputs, &staged.folder, &mut value);
            origin.patches().for_each(|index| has_matched[index] = true);
            let source = origin.source(&value).unwrap_or_else(|| run.target.declaration.source.clone());
            let (is_partial, is_named_by_revision) = origin
                .rendered_input(&value)
                .map(|input| (input.is_partial, input.is_named_by_revision))
                .unwrap_or_default();
            let site = match variables.as_ref().filter(|_| !flux::forbids_substitution(&value)) {
                Some(variables) if chunk.text.contains('$') => substitute(run, chunk.text, value, origin, variables)?,
                _ => Site::new(value, origin),
            };
            objects.push(Object {
                is_partial: is_partial || staged.is_partial,
                is_named_by_revision,
                ..Object::new(site, &source)
            });
        }
    }
    let targeted = inputs.patches.iter().zip(has_matched).filter(|(patch, _)| patch.is_marked);
    let may_match_unseen = |patch: &plan::Patch| staged.first_gap.is_some() || inputs.may_hide_matches_of(patch);
    run.notes
        .patches
        .extend(targeted.map(|(patch, has_matched)| (patch.entry.clone(), has_matched || may_match_unseen(patch))));
    Ok(objects)
}

/// Flux works on kustomize's text, so a variable in place of a whole value can give it any type.
fn substitute(
    run: &mut Run,
    text: &str,
    before: Value,
    template: Kustomized,
    variables: &Arc<Variables>,
) -> Rendered<Site> {
    let after = variables.expand(text).ok().map(|text| parse(&text).ok().and_then(|mut values| values.pop()));
    if let Some(Some(mut value)) = after {
        origin::take_marks(&mut value);
        return Ok(Site::new(value, Substituted { template, variables: Arc::clone(variables) }));
    }
    let (mut path, is_malformed) = (Vec::new(), after.is_none());
    visit(&before, &mut Vec::new(), &mut |own_path, part| {
        let is_cause = |text: &str| match variables.expand(text) {
            Ok(expanded) => {
                !is_malformed && expanded != text && !text.contains('\n') && parse(&format!("a: {expanded}")).is_err()
            }
            Err(_) => true,
        };
        if path.is_empty() && part.as_str().is_some_and(is_cause) {
            path = own_path.to_vec();
        }
    });
    let message = match is_malformed {
        true => "Flux cannot read a `${…}` here; write `$${` for one that is no variable",
        false => "with its variables filled in, the object is no longer YAML; put the variable's value in quotes",
    };
    Err(run.fail(Problem::error(
        "render/variable",
        Site::new(before, template).place_of(Query { path: &path, ..Query::default() }),
        message,
    )))
}

/// The objects in a program's output, or why it is no YAML.
pub(super) fn parse(text: &str) -> Result<Vec<Value>, String> {
    let document = Document { name: String::new(), text: text.to_owned(), named: false };
    let objects = manifests::objects(&document).into_iter().map(|object| object.map(|object| object.value));
    objects.collect::<Result<_, _>>().map_err(|error| error.cause().to_owned())
}

fn unparsed(site: &Site, cause: String) -> Problem {
    Problem::error("render/failed", site.place(), format!("kustomize's output cannot be read: {cause}"))
}

/// The name of a file beside a kustomization, for what has no file of its own.
fn added_file(folder: &str, number: usize) -> String {
    files::child(folder, &format!("kubeschema-{number}.yaml"))
}

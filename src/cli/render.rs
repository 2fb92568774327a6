//! `kubeschema render` prints the objects that `check` would validate, so that other validators can have them too.

use std::path::PathBuf;
use std::process::ExitCode;

use serde_json::Value;

use super::conclude;
use super::repository::{RepositoryArgs, find_config};
use crate::cluster::Cluster;
use crate::cluster::gather::OwnSources;
use crate::error::{Error, Result};
use crate::model::release::Release;
use crate::publish::Config;
use crate::read::config_values::{Name, Scalar};
use crate::read::manifests::{self, kustomization};
use crate::render::{LooseFile, Rendering, Role, Survey};
use crate::terminal::{escape, print_lines, warn};
use crate::words::count;
use crate::{go, unknown};

const EXAMPLES: &str = "\
Examples:
  kubeschema render .                               every object that the repository deploys
  kubeschema render clusters/prod --fetch --var DOMAIN=example.com
  kubeschema render . | kubeconform -strict -schema-location out -

The output holds the values of Secrets that are not encrypted.";

#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub(super) struct Args {
    /// Files or folders
    #[arg(value_name = "PATH", default_value = ".")]
    paths: Vec<String>,
    #[command(flatten)]
    repository: RepositoryArgs,
    /// The release that charts are rendered for [default: that of the config's profile, or the bundled one]
    #[arg(long, value_name = "VERSION", value_parser = Release::from_user)]
    kubernetes_version: Option<Release>,
    /// The file with a `check:` section [default: the nearest kubeschema.yaml]
    #[arg(long, value_name = "FILE")]
    config: Option<PathBuf>,
}

pub(super) fn run(args: Args) -> Result<ExitCode> {
    let config = find_config(args.config.as_deref())?;
    let mut cluster = match config.section.profile.as_ref().filter(|_| args.kubernetes_version.is_none()) {
        Some(Scalar(Name(name))) => Config::read(&config.file)?.into_profile(name)?.cluster(std::iter::empty()),
        None => Cluster::new(),
    };
    cluster.release = cluster.release.or(args.kubernetes_version);
    let (mut opener, options) = (args.repository.opener(&config)?, args.repository.options(&config));
    let streams = opener.open(&args.paths)?.streams;
    opener.warnings().for_each(warn);
    let rendering = Survey::of(&streams, &[], &options).render(&OwnSources::read(&cluster, true)?.capabilities()?);

    let mut printer = Printer::default();
    for file in rendering
        .files
        .iter()
        .filter(|file| file.role == Role::Manifest && !kustomization::has_its_name(&file.stream.name))
    {
        printer.loose_file(file, &rendering)?;
    }
    for object in rendering.targets.iter().flat_map(|target| &target.objects) {
        printer.object(object.site.value().clone(), &object.source)?;
    }
    for problem in rendering.problems() {
        if problem.is_error { printer.failures.push(Error::new(problem)) } else { warn(problem) }
    }
    if printer.with_variables > 0 {
        warn(format_args!(
            "a variable that the repository does not show is left in {}; --var gives one",
            count(printer.with_variables, "object")
        ));
    }
    Ok(conclude(&printer.failures))
}

#[derive(Default)]
struct Printer {
    failures: Vec<Error>,
    with_variables: usize,
}

impl Printer {
    fn loose_file(&mut self, file: &LooseFile, rendering: &Rendering) -> Result<()> {
        for piece in file.stream.pieces() {
            let objects = piece.map(|piece| (manifests::objects(&piece.document), piece.lines_before));
            let (objects, lines_before) = objects.unwrap_or_else(|error| (vec![Err(error)], 0));
            for object in objects {
                match object {
                    Ok(object) if manifests::is_manifest(&object.value) => {
                        self.object(
                            rendering.placeholders.applied_to(&object.value).unwrap_or(object.value),
                            &file.stream.name,
                        )?;
                    }
                    Err(error) if file.stream.origin != crate::source::stream::Origin::Hidden => {
                        self.failures.push(error.after_lines(lines_before))
                    }
                    _ => {}
                }
            }
        }
        Ok(())
    }

    fn object(&mut self, mut object: Value, source: &str) -> Result<()> {
        // Another validator knows no unknown values, and wants base64 here.
        let is_secret = object["kind"] == "Secret";
        for value in object
            .get_mut("data")
            .filter(|_| is_secret)
            .and_then(Value::as_object_mut)
            .into_iter()
            .flat_map(|data| data.values_mut())
        {
            if let Some(text) = value.as_str().filter(|text| unknown::is_in(text)) {
                *value = go::bytes::encode(unknown::unmarked(text).as_bytes()).into();
            }
        }
        let marked = object.to_string();
        self.with_variables += usize::from(unknown::has_variable(&marked));
        if unknown::is_in(&marked) {
            object = serde_json::from_str(&unknown::unmarked(&marked)).map_err(Error::new)?;
        }
        let mut text = serde_saphyr::to_string(&object).map_err(Error::new)?;
        // JSON is YAML too, and keeps its meaning when the terminal's escapes are put into it.
        if text.lines().any(|line| escape(line) != line) {
            text = format!("{object:#}");
        }
        print_lines(["---", &format!("# Source: {source}")].into_iter().chain(text.lines()))
    }
}

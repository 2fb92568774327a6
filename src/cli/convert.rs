//! `kubeschema convert` converts any OpenAPI document, with openapi2jsonschema's arguments.

use std::path::PathBuf;
use std::process::ExitCode;

use super::conclude;
use crate::convert::Conversion;
use crate::emit::{Flavor, names};
use crate::error::{Error, Result};
use crate::model::release::Release;
use crate::overlay::Layers;
use crate::pipeline::{Builder, Flat, Settings, on_large_stacks};
use crate::source::Source;
use crate::store::batch::write_files;
use crate::terminal::{say, warn};

const EXAMPLES: &str = "\
Examples:
  kubeschema convert swagger.json -o schemas --kubernetes --stand-alone --expanded --strict
  kubeschema convert https://example.com/openapi.yaml -o schemas --stand-alone";

#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub(super) struct Args {
    /// An OpenAPI 2 or 3.0 document: a file, a URL, or - for standard input
    spec: String,
    /// The folder to write to
    #[arg(short, long, value_name = "DIR", default_value = "schemas")]
    output: PathBuf,
    /// The address of _definitions.json in references
    #[arg(short, long, default_value = names::DEFINITIONS)]
    prefix: String,
    /// Make each file self-contained
    #[arg(long)]
    stand_alone: bool,
    /// With --kubernetes, put the group and the version in file names
    #[arg(long)]
    expanded: bool,
    /// Read the document as Kubernetes' own, and apply the API server's rules
    #[arg(long)]
    kubernetes: bool,
    /// Refuse fields that the schema does not list
    #[arg(long)]
    strict: bool,
    /// The release whose rules apply [default: from the document, its path or its fields]
    #[arg(long, value_name = "VERSION", value_parser = Release::from_user, requires = "kubernetes")]
    kubernetes_version: Option<Release>,
}

pub(super) fn run(mut args: Args) -> Result<ExitCode> {
    if let Some(path) = args.spec.strip_prefix("file://") {
        args.spec = path.to_owned();
    }
    let flat = Flat { is_strict: args.strict, is_expanded: args.expanded, prefix: args.prefix.clone() };
    let (written, failures) = match args.kubernetes {
        true => convert_kubernetes(&args, flat)?,
        false => on_large_stacks(|| convert_any(&args, &flat))?,
    };
    say!("Wrote {written} files to {}", args.output.display());
    Ok(conclude(&failures))
}

fn convert_kubernetes(args: &Args, flat: Flat) -> Result<(usize, Vec<Error>)> {
    let flavors = vec![if args.stand_alone { Flavor::Standalone } else { Flavor::Local }];
    let builder = Builder::new(
        &Layers::builtin(),
        Settings { flavors, all_types: true, flat: Some(flat), ..Settings::default() },
    )?;
    let mut output = builder.load_and_run(&[args.spec.parse()?], args.kubernetes_version)?;
    output.warnings.extend(builder.rules.warnings());
    output.warnings.iter().for_each(warn);
    output.write(&args.output)?;
    Ok((output.files.len(), output.failures))
}

fn convert_any(args: &Args, flat: &Flat) -> Result<(usize, Vec<Error>)> {
    let [document] = &args.spec.parse::<Source>()?.load()?.documents[..] else {
        return Err(Error::new("expected one OpenAPI document, not a folder of them").in_file(&args.spec));
    };
    let mut conversion = Conversion::new(document, flat, args.stand_alone)?;
    let failures = conversion.leave_out_broken_types()?;
    conversion.warnings.iter().for_each(warn);
    let paths = conversion.paths();
    write_files(&args.output, &paths, |index, bytes| conversion.render(index, bytes))?;
    Ok((paths.len(), failures))
}

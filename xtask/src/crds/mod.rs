//! The differ for CRDs: it installs given or random CRDs, and compares their schemas and `check` with the server.

pub(crate) mod cluster;
pub(crate) mod kubectl;
pub(crate) mod schemas;
mod search;
mod spellings;
mod yaml;

use std::collections::HashSet;
use std::path::PathBuf;

use anyhow::{Result, ensure};
use fastrand::Rng;
use serde_json::Value;

use crate::compare::{Answers, Options, Side, Tally};
use crate::examples::read_manifests;
use crate::json::children;
use crate::lab::crd::{self, Installed};
use crate::lab::{Lab, NEWEST, Release};
use crate::mutate::Corpus;
use crate::schema::Schema;
use crate::setup::{Admission, Rule, Setup};
use crate::text::brief;
use crate::tool::Tool;
use search::Search;

#[derive(clap::Args)]
pub(crate) struct Args {
    /// Files or folders of CRDs. Resources in them serve as starting points
    sources: Vec<PathBuf>,
    /// How many random CRDs to try [default: 40, or none if there are sources]
    #[arg(long, value_name = "COUNT")]
    generated: Option<usize>,
    /// Instead, give this many oddly spelled YAML files to kubectl, which must be on PATH
    #[arg(long, value_name = "COUNT", conflicts_with_all = ["sources", "generated"])]
    yaml: Option<usize>,
    /// How many resources to try for each CEL rule, and ten times as many for each kind
    #[arg(long, value_name = "COUNT", default_value_t = 40)]
    effort: usize,
    #[command(flatten)]
    options: Options,
    /// The server's release
    #[arg(long, default_value_t = NEWEST)]
    release: Release,
    #[command(flatten)]
    lab: Lab,
}

pub(crate) fn run(args: &Args) -> Result<bool> {
    let Options { seed, verbose, keep, .. } = &args.options;
    let (mut definitions, samples): (Vec<Value>, Vec<Value>) =
        read_manifests(&args.sources)?.into_iter().partition(|object| object["kind"] == "CustomResourceDefinition");
    let generated = args.generated.unwrap_or(if args.sources.is_empty() { 40 } else { 0 });
    ensure!(definitions.len() + generated > 0, "the sources hold no CRD");
    let (tool, server) = (&Tool::find()?, &args.lab.server(args.release)?);
    let (mut tally, mut rng) = (Tally::new(&args.options), Rng::with_seed(*seed));
    if let Some(count) = args.yaml {
        return yaml::Trial { tool, server, is_verbose: *verbose, keep: keep.as_deref() }.run(*seed, count);
    }
    for index in 0..generated {
        let definition =
            schemas::definition(&mut rng.fork(), &format!("seed{seed}.differ.example"), &format!("K{index}"));
        definitions.push(crd::without_refused_rules(&server.oracle, definition)?);
    }

    let (mut all_rules, mut broken_rules) = (HashSet::new(), HashSet::new());
    for definition in &definitions {
        let mut rng = rng.fork();
        let installed = Installed::new(&server.oracle, definition)?;
        if let Err(reason) = &installed {
            say!("untested: the server refuses {}: {}", definition["metadata"]["name"], brief(reason, 400));
            continue;
        }
        let setup = Setup::new(tool, server, definition.clone())?;
        let validators = setup.validators(&Admission::default(), &[])?;
        let rules: Vec<Rule> = setup.rules(&Admission::default())?.into_iter().flat_map(|kind| kind.rules).collect();
        all_rules.extend(rules.iter().filter(|rule| is_cel_rule(&rule.id)).map(|rule| rule.expression.clone()));
        for kind in setup.kinds() {
            let compare = |object: &Value| -> Result<Answers> {
                let mut answers = validators.answers(object, server.oracle.ask(object)?)?;
                allow_known_misses(&mut answers, object, kind.schema, &rules);
                Ok(answers)
            };
            let test = &mut |object: &Value| -> Result<Answers> {
                let answers = compare(object)?;
                tally.add(object, std::slice::from_ref(definition), &answers);
                if let [only] = answers.rejections(Side::Check) {
                    broken_rules.extend(rules.iter().find(|rule| rule.id == only.rule).map(|it| it.expression.clone()));
                }
                Ok(answers)
            };
            let search = Search { kind, rules: &rules, test, corpus: Corpus::default(), rng: rng.fork() };
            if !search.run(&samples, args.effort)? {
                say!("untested: no valid {} was found; give a sample of one", kind.file());
            }
            tally.shrink(compare)?;
        }
    }
    let broken = all_rules.intersection(&broken_rules).count();
    say!(
        "{} CRDs with {} CEL rules, of which some resource breaks {broken} and nothing else",
        definitions.len(),
        all_rules.len()
    );
    tally.report()
}

/// By an id such as `Kite/spec/rule-1`.
fn is_cel_rule(id: &str) -> bool {
    id.rsplit('/').next().is_some_and(|last| last.starts_with("rule-"))
}

fn allow_known_misses(answers: &mut Answers, object: &Value, schema: Schema, rules: &[Rule]) {
    let Some(causes) = answers.missed_by(Side::Schema) else { return };
    let is_in_status = causes[0].message.contains("unknown field \"status.");
    let broken: Vec<&str> =
        answers.rejections(Side::Check).iter().map(|found| &*found.rule).filter(|id| is_cel_rule(id)).collect();
    // A rule that `kubeschema rules` leaves out is held to the highest standard.
    let is_promised = |id: &&str| rules.iter().all(|rule| rule.id != *id || rule.enforced == "full");
    let for_schema = match broken.iter().any(is_promised) {
        true => has_null_item(object, schema).then_some("a rule reads a list or a map that holds a null"),
        false if broken.is_empty() => Some("no CEL rule is broken, but for example a format or a list's keys"),
        false => Some("the rule is not said to be enforced in full"),
    };
    answers.allow_miss(Side::Schema, for_schema);
    let for_check = "the status is thrown away, but the server names the fields in a value of the wrong type there";
    answers.allow_miss(Side::Check, is_in_status.then_some(for_check));
}

/// The schemas' rules let a null item or map value pass on purpose. A null field is not excused.
fn has_null_item(value: &Value, schema: Schema) -> bool {
    children(value).into_iter().any(|(key, inner)| match schema.field(&key) {
        Some((_, field)) => has_null_item(inner, field),
        None => schema.item().keywords.is_object() && (inner.is_null() || has_null_item(inner, schema.item())),
    })
}

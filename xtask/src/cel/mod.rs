//! The differ for CEL: it generates expressions over the server's whole library, and compares what the server, `check`
//! and the schemas make of each one and of its negation.

mod batch;
mod expression;
mod grammar;
mod scope;

use std::collections::{BTreeMap, HashSet};
use std::path::PathBuf;

use anyhow::{Context, Result, ensure};
use fastrand::Rng;
use serde::Deserialize;
use serde_json::{Map, Value, json};

use crate::compare::{Answers, Counts, Disagreement, Mistake, Options, Side, Tally};
use crate::json::{descendants, items, members};
use crate::lab::crd::Installed;
use crate::lab::{Lab, NEWEST, Release, Server};
use crate::oracle::Verdict;
use crate::schema::{Kind, Schema};
use crate::setup::Setup;
use crate::text::Filter;
use crate::tool::Tool;
use crate::workspace;
use batch::{Case, Setting};
use expression::Expression;
pub(crate) use grammar::Generator;
pub(crate) use scope::Typing;
use scope::Variable;

/// How many expressions share a CRD or a policy, not counting their negations.
const BATCH: usize = 200;
/// How many objects an expression is tried on, if it reads any.
const OBJECTS: usize = 3;
/// The server gives these a new value each time.
const UNPREDICTABLE: [&str; 5] = ["uid", "creationTimestamp", "managedFields", "clusterIP", "clusterIPs"];

#[derive(clap::Args)]
pub(crate) struct Args {
    /// Try the expressions in this file, one on each line, in place of random ones
    file: Option<PathBuf>,
    /// How many different expressions to try. Those that the server does not compile are not counted
    #[arg(long, default_value_t = 10_000)]
    count: usize,
    /// The symbol of the grammar that each expression is made from
    #[arg(long, value_name = "SYMBOL", default_value = "test", value_parser = ["test", "library-test", "rule", "text-rule"])]
    start: String,
    /// Only the settings whose title matches, such as 'CRD*' or '*Ignore'
    #[arg(long = "setting", value_name = "GLOB")]
    settings: Vec<String>,
    #[command(flatten)]
    options: Options,
    /// The server's release
    #[arg(long, default_value_t = NEWEST)]
    release: Release,
    #[command(flatten)]
    lab: Lab,
}

/// See inputs.yaml.
#[derive(Deserialize)]
#[serde(deny_unknown_fields, rename_all = "camelCase")]
struct Inputs {
    fields: Value,
    built_in: BTreeMap<String, Vec<Value>>,
}

struct Differ<'a> {
    args: &'a Args,
    server: &'a Server,
    rng: Rng,
    tally: Tally<'a>,
    seen: HashSet<String>,
}

/// An expression and one object, on which a side disagrees with the server.
struct Finding {
    case: Case,
    mistake: Mistake,
    side: Side,
    answers: Answers,
}

pub(crate) fn run(args: &Args) -> Result<bool> {
    let Inputs { fields, built_in } = kubeschema::internals::strict_document(include_str!("inputs.yaml"))?;
    let (tool, server) = (&Tool::find()?, &args.lab.server(args.release)?);
    let (rng, tally) = (Rng::with_seed(args.options.seed), Tally::new(&args.options));
    let mut differ = Differ { args, server, rng, tally, seen: HashSet::new() };

    let spec = json!({"type": "object", "properties": fields});
    let custom = Setup::new(tool, server, batch::definition("Probe", &spec))?;
    let _installed = Installed::new(&server.oracle, &custom.spec)?.map_err(anyhow::Error::msg)?;
    let kind = custom.kinds()[0];
    let resources: Vec<Value> = (0..200).map(|_| resource(kind, &fields, &mut differ.rng)).collect();
    let variables = Typing::Rule.variables("self", Schema::inline(&spec), 3);
    differ.explore("CRD rules", &Setting::Rule { tool, fields: &fields }, &variables, &resources, 4)?;
    let variables = Typing::Policy.variables("object.spec", Schema::inline(&spec), 3);
    for (failure_policy, tenths) in [("Fail", 2), ("Ignore", 1)] {
        let setting = Setting::Policy { setup: &custom, kind, failure_policy };
        differ.explore(
            &format!("a custom resource's policy, {failure_policy}"),
            &setting,
            &variables,
            &resources,
            tenths,
        )?;
    }

    if args.file.is_none() {
        let setup = Setup::built_in(tool, server)?;
        for ((name, objects), failure_policy) in built_in.iter().zip(["Ignore", "Fail", "Fail"]) {
            let stored = with_stored_fields_only(server, &setup.spec, objects)?;
            let kind = Kind::all_in(&stored).into_iter().find(|kind| kind.name == name).context("an unknown kind")?;
            let (setting, variables) = (
                Setting::Policy { setup: &setup, kind, failure_policy },
                Typing::Policy.variables("object", kind.schema, 9),
            );
            differ.explore(&format!("a {name}'s policy, {failure_policy}"), &setting, &variables, objects, 1)?;
        }
    }
    differ.tally.report()
}

/// A custom resource in which most fields have one of their examples.
fn resource(kind: Kind, fields: &Value, rng: &mut Rng) -> Value {
    let field = |(name, schema): (&String, &Value)| {
        let example = rng.choice(Vec::from_iter(items(&schema["example"])))?;
        (rng.u8(..10) > 0).then(|| (name.clone(), example.clone()))
    };
    let mut resource = kind.bare();
    resource["spec"] = members(fields).filter_map(field).collect::<Map<_, _>>().into();
    resource
}

/// The spec without the fields that none of the objects has once it is stored. Reading those would only ever fail.
fn with_stored_fields_only(server: &Server, swagger: &Value, objects: &[Value]) -> Result<Value> {
    let mut names = HashSet::new();
    for mut object in objects.iter().cloned() {
        object["metadata"]["name"] = "a".into();
        let (verdict, stored) = server.oracle.echo(&object)?;
        ensure!(verdict == Verdict::Accept, "{object} is invalid: {verdict:?}");
        names.extend(
            descendants(&stored).into_iter().flat_map(|(_, value)| members(value)).map(|(name, _)| name.clone()),
        );
    }
    let mut swagger = swagger.clone();
    let definitions = swagger["definitions"].as_object_mut().into_iter().flat_map(Map::values_mut);
    for properties in definitions.filter_map(|definition| definition.get_mut("properties")?.as_object_mut()) {
        properties.retain(|name, _| names.contains(name) && !UNPREDICTABLE.contains(&name.as_str()));
    }
    Ok(swagger)
}

impl Differ<'_> {
    /// Spends some tenths of the count in one setting.
    fn explore(
        &mut self,
        title: &str,
        setting: &Setting,
        variables: &[Variable],
        objects: &[Value],
        tenths: usize,
    ) -> Result<()> {
        if !Filter::new(&self.args.settings)?.selects(title) {
            return Ok(());
        }
        let (typing, root) = match setting {
            Setting::Rule { .. } => (Typing::Rule, "self"),
            Setting::Policy { .. } => (Typing::Policy, "object.spec"),
        };
        let mut given = self.args.file.as_ref().map(|file| read_expressions(file, root)).transpose()?;
        let wanted = (self.args.count * tenths).div_ceil(10);
        let (mut compiled, mut refused, mut counts, mut findings) = (0, 0, Counts::default(), Vec::new());
        while given.as_ref().map_or(compiled < wanted, |rest| !rest.is_empty()) {
            let expressions = match &mut given {
                Some(rest) => rest.split_off(rest.len().saturating_sub(BATCH)),
                // The server refuses some of them.
                None => self.generate(typing, variables, BATCH.min((wanted - compiled) * 3 / 2 + 10)),
            };
            let cases: Vec<Case> = expressions.into_iter().flat_map(|it| self.cases(it, objects)).collect();
            let answers = setting.ask(self.server, &cases)?;
            let taken = answers.iter().step_by(2).filter(|answers| !answers.is_empty()).count();
            ensure!(taken > 0 || given.is_some(), "the server compiles none of {} expressions", cases.len() / 2);
            (compiled, refused) = (compiled + taken, refused + cases.len() / 2 - taken);
            for (case, answers) in cases.iter().zip(answers) {
                for (object, answers) in case.objects.iter().zip(answers) {
                    counts.add(&answers);
                    self.tally.counts.add(&answers);
                    findings.extend(findings_in(&case.expression, object, &answers));
                }
            }
        }
        say!("{title}: {compiled} expressions, and {refused} that the server refuses; {counts}");
        self.report(setting, typing, findings)
    }

    fn generate(&mut self, typing: Typing, variables: &[Variable], count: usize) -> Vec<Expression> {
        let fresh = std::iter::repeat_with(|| {
            let depth = self.rng.u32(1..4);
            let expression = Generator::new(&mut self.rng, typing).generate(&self.args.start, variables, depth)?;
            // A rule that reads `oldSelf` does not run on a create.
            let text = expression.to_string();
            (!text.contains("oldSelf") && self.seen.insert(text)).then_some(expression)
        });
        fresh.flatten().take(count).collect()
    }

    /// The expression and its negation. An error fails both, so the two verdicts tell true, false and error apart.
    fn cases(&mut self, expression: Expression, objects: &[Value]) -> [Case; 2] {
        let text = expression.to_string();
        let count = if text.contains("self") || text.contains("object") { OBJECTS } else { 1 };
        let objects = self.rng.choose_multiple(objects.iter(), count).into_iter().cloned().collect::<Vec<_>>();
        let negation = Case { expression: expression.negated(), objects: objects.clone() };
        [Case { expression, objects }, negation]
    }

    /// Shrinks the findings that will be printed, and adds them all to the tally.
    fn report(&mut self, setting: &Setting, typing: Typing, mut findings: Vec<Finding>) -> Result<()> {
        findings.sort_by_cached_key(|it| {
            (it.mistake, it.case.expression.to_string().len(), it.case.expression.to_string())
        });
        let (show, verbose) = (self.args.options.show, self.args.options.verbose);
        let mut shown = HashSet::new();
        let (mut to_shrink, rest): (Vec<_>, Vec<_>) = findings.into_iter().partition(|it| {
            let is_printed = it.mistake == Mistake::FalseRejection || verbose;
            is_printed && shown.len() < show && shown.insert((it.side, it.case.expression.to_string()))
        });
        self.shrink(setting, typing, &mut to_shrink)?;
        for Finding { case, mistake, side, answers } in to_shrink.into_iter().chain(rest) {
            let cause = case.expression.to_string();
            let (context, object) = setting.alone(&cause, &case.objects[0]);
            let excuse = (mistake == Mistake::Miss).then(|| "what is unknown refuses nothing".to_owned());
            let words = answers.disagreements().into_iter().find(|(it, _)| it.side == side).map(|(_, words)| words);
            let disagreement = Disagreement { excuse, mistake, side, cause };
            self.tally.add_to_group(disagreement, words.unwrap_or_default(), &object, &context, &answers);
        }
        Ok(())
    }

    /// In each round, every finding takes the shortest variant of its expression that has the same disagreement.
    fn shrink(&mut self, setting: &Setting, typing: Typing, findings: &mut [Finding]) -> Result<()> {
        const MOST_VARIANTS: usize = 25;
        let mut active: Vec<usize> = (0..findings.len()).collect();
        while !active.is_empty() {
            let mut generator = Generator::new(&mut self.rng, typing);
            let mut literals = |symbol: &str| {
                let literals = [(); 2].map(|()| generator.generate(&format!("literal({symbol})"), &[], 0));
                literals.into_iter().flatten().map(|it| Expression { symbol: symbol.into(), ..it }).collect()
            };
            let (mut owners, mut cases) = (Vec::new(), Vec::new());
            for index in active.drain(..) {
                let Case { expression, objects } = &findings[index].case;
                let variants = expression.variants(&mut literals).into_iter().flat_map(|it| [it.negated(), it]);
                let by_size: BTreeMap<_, _> = variants.map(|it| ((it.to_string().len(), it.to_string()), it)).collect();
                let smaller = by_size.into_iter().filter(|((size, _), _)| *size < expression.to_string().len());
                let smaller: Vec<_> = smaller.collect();
                for (_, expression) in smaller.iter().step_by(smaller.len() / MOST_VARIANTS + 1).cloned() {
                    owners.push(index);
                    cases.push(Case { expression, objects: objects.clone() });
                }
            }
            let answers =
                cases.chunks(2 * BATCH).map(|chunk| setting.ask(self.server, chunk)).collect::<Result<Vec<_>>>()?;
            for ((index, case), answers) in owners.into_iter().zip(cases).zip(answers.concat()) {
                let is_same = |it: &Finding| (it.mistake, it.side) == (findings[index].mistake, findings[index].side);
                let same =
                    answers.iter().flat_map(|it| findings_in(&case.expression, &case.objects[0], it)).find(is_same);
                if let Some(smaller) = same.filter(|_| !active.contains(&index)) {
                    findings[index] = smaller;
                    active.push(index);
                }
            }
        }
        Ok(())
    }
}

/// A schema cannot say most of what CEL can, so its misses are only counted.
fn findings_in(expression: &Expression, object: &Value, answers: &Answers) -> Vec<Finding> {
    let finding = |Disagreement { mistake, side, .. }| {
        let case = Case { expression: expression.clone(), objects: vec![object.clone()] };
        Finding { case, mistake, side, answers: answers.clone() }
    };
    let disagreements = answers.disagreements().into_iter().map(|(disagreement, _)| disagreement);
    disagreements.filter(|it| (it.mistake, it.side) != (Mistake::Miss, Side::Schema)).map(finding).collect()
}

/// The format is that of `tests/fixtures/cel/facts.txt`. `self` has the fields of inputs.yaml.
fn read_expressions(file: &std::path::Path, root: &str) -> Result<Vec<Expression>> {
    let text = workspace::read(file)?;
    let lines = text.lines().map(str::trim).filter(|line| !line.is_empty() && !line.starts_with('#'));
    let expression = |line: &str| line.trim_start_matches("error: ").replace("self.", &format!("{root}."));
    Ok(lines.map(|line| Expression::text("bool", expression(line))).collect())
}

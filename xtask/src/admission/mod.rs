//! Compares the schemas and `check` with a server's admission: its Pod Security levels, and ValidatingAdmissionPolicies.

mod install;
mod workloads;

use std::collections::{BTreeMap, BTreeSet};
use std::path::PathBuf;

use anyhow::{Result, ensure};
use fastrand::Rng;
use serde_json::Value;

use crate::differ::read_seeds;
use crate::lab::{Lab, NEWEST, Release, Server};
use crate::oracle::Verdict;
use crate::text::{abridged, brief};
use crate::tool::{Expect, Subject, Tool, output_of};

#[derive(clap::Args)]
pub(crate) struct Args {
    /// Files of policies, each tried by itself. With none, the Pod Security levels are tried
    #[arg(value_name = "POLICY")]
    policies: Vec<PathBuf>,
    /// Files with the policies' parameters, after any CRD of theirs
    #[arg(long, value_name = "FILE", num_args = 1..)]
    params: Vec<PathBuf>,
    /// Objects in place of the overlays' examples: JSON lines with an `object`
    #[arg(long = "seeds", value_name = "FILE", num_args = 1..)]
    seed_files: Vec<PathBuf>,
    /// How many hardened workloads to change one setting in
    #[arg(long, default_value_t = 700)]
    count: usize,
    /// The most objects to put to one policy, from those of the kinds that it is for
    #[arg(long, value_name = "N", default_value_t = 400)]
    sample: usize,
    #[arg(long, default_value_t = 1)]
    seed: u64,
    #[arg(long, default_value_t = NEWEST)]
    release: Release,
    #[command(flatten)]
    lab: Lab,
}

/// Of the objects that the server takes, and of those that it refuses.
#[derive(Default)]
struct Tally {
    taken: usize,
    refused: usize,
    /// By the schemas, and by `check`.
    falsely_rejected: [usize; 2],
    caught: [usize; 2],
}

impl Tally {
    fn add(&mut self, other: &Self) {
        (self.taken, self.refused) = (self.taken + other.taken, self.refused + other.refused);
        for side in 0..2 {
            self.falsely_rejected[side] += other.falsely_rejected[side];
            self.caught[side] += other.caught[side];
        }
    }

    fn print(&self, name: &str) {
        let Self { taken, refused, falsely_rejected: [schema_false, check_false], caught: [schema, check] } = self;
        say!(
            "{name}: of {taken} taken, the schemas refuse {schema_false} and check {check_false}; of {refused} refused, they catch {schema} and {check}"
        );
    }
}

pub(crate) fn run(args: &Args) -> Result<bool> {
    let (tool, server, rng) = (Tool::find()?, args.lab.server(args.release)?, &mut Rng::with_seed(args.seed));
    let mut subject = tool.on(&server)?;
    let mut seeds = args.seed_files.iter().map(|path| read_seeds(path)).collect::<Result<Vec<_>>>()?.concat();
    if args.seed_files.is_empty() {
        let examples = subject
            .examples()?
            .placed
            .into_iter()
            .filter(|example| example.applies && example.expect == Expect::Accept);
        seeds = rng.choose_multiple(examples.map(|example| example.object), args.count);
    }
    seeds.retain(|object| subject.spec.kind_of(object).is_some());
    // The request is for this namespace, and a policy may ask for it.
    seeds
        .iter_mut()
        .filter(|seed| seed["metadata"].is_object())
        .for_each(|seed| seed["metadata"]["namespace"] = "default".into());
    let mut objects = Vec::new();
    for object in workloads::variants(&seeds, args.count, rng)? {
        let pod = workloads::pod_of(&object).filter(|_| args.policies.is_empty());
        let is_wanted = pod.is_some() || !args.policies.is_empty();
        let is_taken = |one: &Value| server.oracle.ask(one).is_ok_and(|verdict| verdict == Verdict::Accept);
        if is_wanted && is_taken(&object) && pod.as_ref().is_none_or(is_taken) {
            objects.push(object);
        }
    }
    let total = match args.policies.is_empty() {
        true => try_levels(&server, &mut subject, &objects)?,
        false => try_policies(args, &server, &mut subject, &objects, rng)?,
    };
    total.print("In all");
    ensure!(total.taken > 0 && total.refused > 0, "the server gave every object the same verdict");
    // A schema can say all that Pod Security does.
    Ok(total.falsely_rejected == [0, 0] && (!args.policies.is_empty() || total.caught == [total.refused; 2]))
}

/// The server only warns of a workload, so it is asked about the workload's pod.
fn try_levels(server: &Server, subject: &mut Subject, objects: &[Value]) -> Result<Tally> {
    let mut total = Tally::default();
    for level in ["baseline", "restricted"] {
        install::level(&server.oracle, level)?;
        subject.options.push(format!("--pod-security={level}"));
        let tally =
            compare(server, subject, objects.iter().filter_map(|object| Some((object, workloads::pod_of(object)?))))?;
        subject.options.pop();
        tally.print(level);
        total.add(&tally);
    }
    install::level(&server.oracle, "privileged")?;
    Ok(total)
}

fn try_policies(
    args: &Args,
    server: &Server,
    subject: &mut Subject,
    objects: &[Value],
    rng: &mut Rng,
) -> Result<Tally> {
    let params = install::objects_in(&args.params)?;
    params.iter().try_for_each(|object| install::create(&server.oracle, object))?;
    subject.options.extend(args.params.iter().map(|file| format!("--policy={}", file.display())));
    let (mut total, mut levels) = (Tally::default(), BTreeMap::<&str, usize>::new());
    for (round, file) in args.policies.iter().enumerate() {
        install::policies(&server.oracle, &install::objects_in(std::slice::from_ref(file))?, &params, round)?;
        subject.options.push(format!("--policy={}", file.display()));
        let (kinds, level) = reach(subject)?;
        let (own, others): (Vec<_>, Vec<_>) =
            objects.iter().partition(|object| object["kind"].as_str().is_some_and(|kind| kinds.contains(kind)));
        let chosen = [rng.choose_multiple(own, args.sample), rng.choose_multiple(others, args.sample / 10)].concat();
        let tally = compare(server, subject, chosen.into_iter().map(|object| (object, object.clone())))?;
        subject.options.pop();
        tally.print(&format!("{} ({level})", file.display()));
        total.add(&tally);
        *levels.entry(level).or_default() += 1;
    }
    levels.iter().for_each(|(level, files)| say!("{files} {level}"));
    Ok(total)
}

/// The kinds that the policies have a rule for, and how far the schemas enforce those.
fn reach(subject: &Subject) -> Result<(BTreeSet<String>, &'static str)> {
    let account: Value = serde_json::from_slice(&output_of(subject.command(&["rules"]).arg("--json"))?)?;
    let (mut kinds, mut levels) = (BTreeSet::new(), BTreeSet::new());
    for kind in account["kinds"].as_array().into_iter().flatten() {
        let is_policy = |rule: &&Value| rule["id"].as_str().is_some_and(|id| id.starts_with("policy/"));
        for rule in kind["rules"].as_array().into_iter().flatten().filter(is_policy) {
            kinds.extend(kind["kind"].as_str().map(str::to_owned));
            levels.extend(rule["enforced"].as_str());
        }
    }
    let level = match Vec::from_iter(levels)[..] {
        [] => "for no built-in kind's creation",
        ["full"] => "enforced in full",
        ["no"] => "not enforced",
        _ => "enforced in part",
    };
    Ok((kinds, level))
}

/// Each pair is an object, and what the server is asked in its place.
fn compare<'o>(server: &Server, subject: &Subject, pairs: impl Iterator<Item = (&'o Value, Value)>) -> Result<Tally> {
    const SHOWN: usize = 1;
    let (schemas, checker, mut tally) = (subject.schemas()?, subject.checker()?, Tally::default());
    for (object, asked) in pairs {
        let verdict = server.oracle.ask(&asked)?;
        // A bare server took the object, so only admission can forbid it.
        if matches!(&verdict, Verdict::Unknown(answer) if !answer.starts_with("status 403")) {
            continue;
        }
        let is_taken = verdict == Verdict::Accept;
        *(if is_taken { &mut tally.taken } else { &mut tally.refused }) += 1;
        let objections = [
            schemas.objection(object)?.map(|objection| objection.to_string()),
            checker.complaints(object)?.first().map(ToString::to_string),
        ];
        for (side, (name, objection)) in ["the schema", "check"].into_iter().zip(objections).enumerate() {
            let count = if is_taken { &mut tally.falsely_rejected[side] } else { &mut tally.caught[side] };
            *count += usize::from(objection.is_some());
            match objection {
                Some(objection) if is_taken && *count <= SHOWN => {
                    say!(
                        "  FALSE REJECTION by {name}: {}\n    {}",
                        brief(&objection, 300),
                        brief(&abridged(object), 1500)
                    );
                }
                None if !is_taken && tally.refused - *count <= SHOWN => {
                    say!(
                        "  miss by {name}: {}\n    {}",
                        brief(&format!("{verdict:?}"), 300),
                        brief(&abridged(object), 600)
                    );
                }
                _ => {}
            }
        }
    }
    Ok(tally)
}

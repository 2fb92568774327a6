//! Checks `snapshot/gates.txt`, and which kinds are called off by default, against servers with no flag of either sort.

use std::collections::BTreeSet;

use anyhow::Result;
use kubeschema::internals::default_gates;
use regex::Regex;

use crate::lab::{PROVEN, Release, Server, Switches};
use crate::schema::Kind;
use crate::setup::{Admission, Setup};
use crate::tool::Tool;

#[derive(clap::Args)]
pub(crate) struct Args {
    /// A minor to check; the default is every proven one
    #[arg(long = "release", value_name = "MINOR", value_delimiter = ',')]
    releases: Vec<Release>,
}

pub(crate) fn run(args: &Args) -> Result<bool> {
    let (tool, mut passed) = (Tool::find()?, true);
    for &release in if args.releases.is_empty() { &PROVEN[..] } else { &args.releases } {
        let plain = Server::start(release, &Switches { feature_gates: None, has_all_apis: false })?;
        let (shown, recorded) = (gates_in_metrics(&plain)?, default_gates(&release.to_string()));
        let recorded: BTreeSet<String> =
            recorded.iter().map(|(name, stage, is_on)| format!("{name} {stage} {is_on}")).collect();
        let mut differences: Vec<String> =
            (&shown - &recorded).iter().map(|gate| format!("the server has {gate}")).collect();

        let plain_spec = plain.swagger()?;
        drop(plain);
        let whole = Server::start(release, &Switches::ALL)?;
        let setup = Setup::built_in(&tool, &whole)?;
        let (served, kinds, inventory) =
            (Kind::all_in(&plain_spec), setup.kinds(), setup.rules(&Admission::default())?);
        for kind in &kinds {
            let is_served = served.iter().any(|other| other.is_kind_of(&kind.bare()));
            let told = inventory
                .iter()
                .find(|it| it.kind == kind.name && it.group == kind.group && it.version == kind.version);
            if told.is_none_or(|told| told.off_by_default.is_none() != is_served) {
                let state = if is_served { "on" } else { "off" };
                differences.push(format!("{} {} is {state} by default", kind.api_version(), kind.name));
            }
        }
        say!("{release}: {} gates and {} kinds, of which {} disagree", shown.len(), kinds.len(), differences.len());
        differences.iter().for_each(|difference| say!("  {difference}"));
        passed &= differences.is_empty();
    }
    Ok(passed)
}

/// Such as `ImageVolume beta false`. A server before 1.26 shows none.
fn gates_in_metrics(server: &Server) -> Result<BTreeSet<String>> {
    let sample = Regex::new(r#"(?m)^kubernetes_feature_enabled\{name="(\w+)",stage="(\w*)"\} ([01])$"#)?;
    let metrics = server.oracle.get("/metrics")?;
    let samples =
        sample.captures_iter(metrics["message"].as_str().unwrap_or_default()).map(|found| found.extract::<3>().1);
    let gate = |[name, stage, value]: [&str; 3]| {
        let stage = if ["ALPHA", "BETA"].contains(&stage) { stage.to_lowercase() } else { "stable".to_owned() };
        format!("{name} {stage} {}", value == "1")
    };
    Ok(samples.filter(|[name, ..]| !["AllAlpha", "AllBeta"].contains(name)).map(gate).collect())
}

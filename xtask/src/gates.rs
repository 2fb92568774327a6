//! Checks `snapshot/gates.txt`, and which kinds are called off by default, against servers with no flag of either sort.

use std::collections::BTreeSet;

use anyhow::Result;
use kubeschema::internals::default_gates;
use regex_lite::Regex;
use serde_json::Value;

use crate::lab::{PROVEN, Release, Server, Switches};
use crate::spec::Spec;
use crate::tool::{Tool, output_of};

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
        let mut faults: Vec<String> =
            (&shown - &recorded).iter().map(|gate| format!("the server has {gate}")).collect();

        let served = Spec::new(&plain.swagger()?).kinds;
        drop(plain);
        let whole = Server::start(release, &Switches::ALL)?;
        let subject = tool.on(&whole)?;
        let account: Value = serde_json::from_slice(&output_of(subject.command(&["rules"]).arg("--json"))?)?;
        for kind in &subject.spec.kinds {
            let is_served = served.iter().any(|one| one.api_version == kind.api_version && one.name == kind.name);
            let version = kind.api_version.rsplit('/').next().unwrap_or_default();
            let is_it =
                |one: &&Value| one["kind"] == *kind.name && one["group"] == kind.group() && one["version"] == version;
            let told = account["kinds"].as_array().into_iter().flatten().find(is_it);
            if told.is_none_or(|told| told["offByDefault"].is_null() != is_served) {
                faults.push(format!(
                    "{} {} is {}by default",
                    kind.api_version,
                    kind.name,
                    if is_served { "on " } else { "off " }
                ));
            }
        }
        say!(
            "{release}: {} gates and {} kinds, of which {} disagree",
            shown.len(),
            subject.spec.kinds.len(),
            faults.len()
        );
        faults.iter().for_each(|fault| say!("  {fault}"));
        passed &= faults.is_empty();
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

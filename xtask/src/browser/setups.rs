//! Runs the set-ups that were copied from the site, on built-in and custom kinds together.

use std::fs;
use std::path::Path;
use std::process::Command;

use anyhow::{Result, ensure};
use serde::Deserialize;

use crate::consumers::language_server::LanguageServer;
use crate::peers;

const PROD: &str = "site/profiles/prod.html";
pub(super) const PAGES: [&str; 4] = ["index.html", "site/projects/kites.html", "site/profiles/lab.html", PROD];

#[derive(Deserialize)]
pub(super) struct Copied {
    page: String,
    /// The address of the tree.
    site: String,
    caption: String,
    text: String,
}

/// The manifests, each with whether a set-up should take it.
fn cases(copied: &Copied) -> [(String, bool); 8] {
    let object = |api_version: &str, kind: &str, spec: &str| {
        format!("apiVersion: {api_version}\nkind: {kind}\nmetadata: {{name: a}}\nspec: {spec}\n")
    };
    let has_first_version = copied.page == PROD || copied.caption.contains("v1.0.0");
    let is_unrendered = copied.text.contains("unrendered");
    // An editor passes a kind that it does not know.
    let needs_a_schema = copied.caption.starts_with("kubeconform");
    [
        (object("v1", "Service", "{ports: [{port: 80}]}"), true),
        (object("v1", "Service", "{}"), is_unrendered),
        (object("v1", "Service", "{ports: [{port: '${PORT}'}]}"), is_unrendered),
        (object("v1", "Pod", "{containers: [{name: a, image: a}]}"), copied.page != PROD),
        (object("toys.example.com/v1", "Kite", "{size: 10}"), has_first_version),
        (object("toys.example.com/v1", "Kite", "{size: 1, maker: a}"), !has_first_version),
        (object("toys.example.com/v1", "Kite", "{size: '${SIZE}'}"), is_unrendered),
        (object("toys.example.com/v1", "Yoyo", "{size: 1}"), !(has_first_version && needs_a_schema)),
    ]
}

pub(super) fn all_work(all: &[Copied], folder: &Path) -> Result<bool> {
    let (mut language_server, mut ran, mut wrong) = (LanguageServer::start()?, 0, 0);
    let has_kubeconform = peers::kubeconform().is_ok();
    for copied in all {
        let as_expected = match copied.caption.split(' ').next() {
            Some("kubeconform") if !has_kubeconform => continue,
            Some("kubeconform") => judges_rightly(copied, |manifest| shell_takes(&copied.text, manifest, folder))?,
            Some("Helm") => helm_checks_a_probe(&copied.text, folder)?,
            _ => judges_rightly(copied, |manifest| {
                let document = language_server.open_text(&format!("{}\n{manifest}", copied.text))?;
                Ok(language_server.diagnostics(document)?.is_empty())
            })?,
        };
        ran += 1;
        if !as_expected {
            wrong += 1;
            say!("a wrong verdict with this, from {}{}:\n{}", copied.site, copied.page, copied.text);
        }
    }
    ensure!(ran > 0, "the pages offer no set-up");
    say!("{} of {ran} copied set-ups give the right verdicts", ran - wrong);
    if !has_kubeconform {
        say!("{} more are for kubeconform, which is not on PATH", all.len() - ran);
    }
    Ok(wrong == 0)
}

fn judges_rightly(copied: &Copied, mut takes: impl FnMut(&str) -> Result<bool>) -> Result<bool> {
    let verdicts = cases(copied).into_iter().map(|(manifest, is_valid)| Ok(takes(&manifest)? == is_valid));
    Ok(verdicts.collect::<Result<Vec<bool>>>()?.into_iter().all(|is_right| is_right))
}

fn shell_takes(command: &str, manifest: &str, folder: &Path) -> Result<bool> {
    fs::create_dir_all(folder.join("manifests"))?;
    fs::write(folder.join("manifests/a.yaml"), manifest)?;
    Ok(Command::new("sh").args(["-c", command]).current_dir(folder).output()?.status.success())
}

fn helm_checks_a_probe(schema: &str, folder: &Path) -> Result<bool> {
    let (helm, chart) = (peers::from_conda("helm", "kubernetes-helm")?, folder.join("chart"));
    fs::create_dir_all(&chart)?;
    fs::write(chart.join("Chart.yaml"), "{apiVersion: v2, name: probe, version: 1.0.0}")?;
    fs::write(chart.join("values.schema.json"), schema)?;
    let takes = |period: &str| -> Result<bool> {
        fs::write(chart.join("values.yaml"), format!("livenessProbe: {{periodSeconds: {period}}}"))?;
        Ok(Command::new(&helm).arg("template").arg(&chart).output()?.status.success())
    };
    Ok(takes("10")? && !takes("often")?)
}

//! The speed goals of rendering, on a repository of overlays and charts that is made up here.

use std::fs;
use std::path::Path;
use std::process::Command;

use anyhow::Result;

use super::inputs::TIMES;
use super::measure::{Cost, once, side_by_side};
use super::{Bench, row, time};

/// Half are overlays, and half charts.
pub(super) const TARGETS: usize = 40;
const APPS_IN_A_TARGET: usize = 3;
const APP: &str = include_str!("app.yaml");

impl Bench<'_> {
    pub(super) fn rendering(&self) -> Result<()> {
        let [small, large] = [("repository", TARGETS), ("large-repository", TARGETS * TIMES)]
            .map(|(name, targets)| write_repository(&self.path(name), targets).map(|()| self.path(name)));
        let (small, large) = (small?, large?);
        let check =
            |folder: &Path| once(Command::new(&self.tool.binary).args(["check", "."]).current_dir(folder), &[0]);

        let [all, programs] = side_by_side(3, || check(&small), || run_renderers(&small))?;
        let own = Cost { seconds: all.processor_seconds - programs.processor_seconds, ..all };
        let other = format!("{} for kustomize and helm alone", time(programs));
        let what = format!("Processor time that `check` adds to rendering {TARGETS} targets");
        row(&what, time(own), other, own.seconds / programs.seconds, "at most 0.25");

        let large = check(&large)?;
        let other = format!("{} for them once", time(all));
        row(
            &format!("`check` of {TIMES} times the targets"),
            time(large),
            other,
            large.seconds / all.seconds,
            "about 10",
        );
        Ok(())
    }
}

pub(super) fn write_repository(root: &Path, targets: usize) -> Result<()> {
    let apps: String = (0..APPS_IN_A_TARGET).map(|number| APP.replace("NAME", &format!("app{number}"))).collect();
    let patch = r#"{target: {kind: Deployment}, patch: '[{"op": "add", "path": "/spec/replicas", "value": 2}]'}"#;
    for number in 0..targets / 2 {
        for (path, text) in [
            ("base/apps.yaml", apps.replace("IMAGE", "app")),
            ("base/kustomization.yaml", "resources: [apps.yaml]".to_owned()),
            ("overlay/kustomization.yaml", format!("{{resources: [../base], namePrefix: a-, patches: [{patch}]}}")),
            ("chart/Chart.yaml", "{apiVersion: v2, name: app, version: 1.0.0}".to_owned()),
            ("chart/values.yaml", "image: app".to_owned()),
            ("chart/templates/apps.yaml", apps.replace("IMAGE", "{{ .Values.image }}")),
        ] {
            let path = root.join(number.to_string()).join(path);
            path.parent().map_or(Ok(()), fs::create_dir_all)?;
            fs::write(path, text)?;
        }
    }
    Ok(())
}

/// Their processor time, one after another.
fn run_renderers(root: &Path) -> Result<Cost> {
    let mut seconds = 0.0;
    for number in 0..TARGETS / 2 {
        for (program, arguments) in [("kustomize", ["build", "overlay"]), ("helm", ["template", "./chart"])] {
            seconds += once(Command::new(program).args(arguments).current_dir(root.join(number.to_string())), &[0])?
                .processor_seconds;
        }
    }
    Ok(Cost { seconds, processor_seconds: seconds, megabytes: 0.0 })
}

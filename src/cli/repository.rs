//! The options that say how a repository is read and rendered, which `check`, `render` and `--for` share.

use std::path::{Path, PathBuf};

use crate::check::config::CheckConfig;
use crate::error::Result;
use crate::publish::Config;
use crate::read::config_values::{Name, Scalar};
use crate::render;
use crate::source::Exclusions;
use crate::source::stream::Opener;

pub(super) const CONFIG_FILE: &str = "kubeschema.yaml";

#[derive(clap::Args)]
pub(super) struct RepositoryArgs {
    /// Leave out the manifests that match, as in .gitignore: patches/ or '*.test.yaml'; repeatable
    #[arg(long, value_name = "PATTERN")]
    exclude: Vec<String>,
    /// Use the network, for remote charts and bases, and in `check` for the catalog's CRDs too
    #[arg(long, overrides_with = "no_fetch")]
    fetch: bool,
    /// Stay offline, whatever kubeschema.yaml says
    #[arg(long)]
    no_fetch: bool,
    /// The value of a ${NAME} that the repository does not show; repeatable
    #[arg(long = "var", value_name = "NAME=VALUE", value_parser = variable)]
    variables: Vec<(String, String)>,
    /// Take each file as it is written, and run neither kustomize nor helm
    #[arg(long, conflicts_with = "variables")]
    no_render: bool,
}

fn variable(text: &str) -> std::result::Result<(String, String), &'static str> {
    let is_name = |name: &str| crate::go::regex::is_match("^[_A-Za-z][_A-Za-z0-9]*$", name);
    let (name, value) = text.split_once('=').filter(|(name, _)| is_name(name)).ok_or("write it as NAME=VALUE")?;
    Ok((name.to_owned(), value.to_owned()))
}

impl RepositoryArgs {
    pub(super) fn opener(&self, config: &CheckConfig) -> Result<Opener> {
        let of_config = config.section.exclude.iter().flat_map(|patterns| &patterns.0);
        let of_config: Vec<String> = of_config.map(|Scalar(Name(pattern))| pattern.clone()).collect();
        let exclusions = Exclusions::default().with(&of_config, &config.way_to_working_folder())?;
        Ok(Opener::new(exclusions.with(&self.exclude, Path::new(""))?))
    }

    pub(super) fn options(&self, config: &CheckConfig) -> render::Options {
        let of_config = config.section.vars.iter().flatten().map(|(name, Scalar(value))| (name.clone(), value.clone()));
        render::Options {
            renders: !self.no_render,
            may_fetch: self.fetch || !self.no_fetch && config.section.fetch == Some(true),
            variables: of_config.chain(self.variables.clone()).collect(),
            ..render::Options::default()
        }
    }
}

/// The file that is named, or else the nearest in the working folder or above it, up to git's root.
pub(super) fn find_config(named: Option<&Path>) -> Result<CheckConfig> {
    let nearest = || {
        let working_folder = Path::new(".").canonicalize().ok()?;
        let levels = working_folder.ancestors().position(|folder| folder.join(".git").exists()).unwrap_or(0);
        (0..=levels).map(|up| PathBuf::from("../".repeat(up)).join(CONFIG_FILE)).find(|file| file.is_file())
    };
    named.map(Path::to_owned).or_else(nearest).map_or_else(|| Ok(CheckConfig::default()), Config::read_check)
}

//! `kubeschema catalog` lists the projects whose CRDs can be fetched by name.

use std::process::ExitCode;

use serde_json::json;

use crate::catalog::builtin;
use crate::catalog::project::Project;
use crate::error::{Error, Result};
use crate::terminal::{print_json, say};

const EXAMPLES: &str = "\
Examples:
  kubeschema catalog                         every project
  kubeschema catalog flux                    those with this text in their name, repository or groups
  kubeschema catalog s3.aws.upbound.io       the owner of an API group";

#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub(super) struct Args {
    /// List only the projects with this text in their name, repository or API groups
    text: Option<String>,
    /// Print JSON
    #[arg(long)]
    json: bool,
}

pub(super) fn run(args: Args) -> Result<ExitCode> {
    let (mut projects, text) = (builtin::all()?, args.text.unwrap_or_default().to_lowercase());
    let hint = crate::suggest::hint(&text, projects.iter().map(|project| project.name.as_str()));
    projects.retain(|project| {
        let mut words = [&project.name, &project.location].into_iter().chain(&project.groups);
        words.any(|word| word.to_lowercase().contains(&text)) || project.owns(&text)
    });
    if args.json {
        let entry = |project: &Project| json!({"name": project.name, "repository": project.location, "groups": project.groups, "unproven": project.unproven});
        print_json(&json!({"projects": projects.iter().map(entry).collect::<Vec<_>>()}))?;
    } else if projects.is_empty() {
        return Err(Error::new(format!("no project matches `{text}`{hint}")));
    } else {
        projects.iter().for_each(print_project);
    }
    Ok(ExitCode::SUCCESS)
}

fn print_project(project: &Project) {
    say!("{}  {}", project.name, project.location);
    say!("    {}", project.groups.join(", "));
    if let Some(reason) = &project.unproven {
        say!("    unproven: {reason}");
    }
}

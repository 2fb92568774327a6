//! Development tasks: `cargo xtask --help`. See docs/proving.md.

/// Prints a line of results. A closed pipe only means that the reader has seen enough.
macro_rules! say {
    ($($argument:tt)*) => {{
        let _ = std::io::Write::write_fmt(&mut std::io::stdout(), format_args!("{}\n", format_args!($($argument)*)));
    }};
}

mod admission;
mod bench;
mod browser;
mod catalog;
mod cel;
mod changes;
mod compare;
mod configs;
mod consumers;
mod crds;
mod differ;
mod examples;
mod facts;
mod flux;
mod gates;
mod json;
mod kills;
mod kustomize;
mod lab;
mod mutate;
mod next_release;
mod oracle;
mod peers;
mod prove;
mod schema;
mod setup;
mod snapshot;
mod text;
mod tool;
mod updates;
mod workspace;

use std::process::ExitCode;

use clap::Parser;

/// Development tasks for kubeschema
#[derive(Parser)]
#[command(bin_name = "cargo xtask")]
enum Task {
    /// Kill `publish` at random moments, and check that no file is torn
    Kills(kills::Args),
    /// Remake snapshot/ from a server of each proven release
    Snapshot(snapshot::Args),
    /// Add a release that no server can be had for to snapshot/, from its published spec
    NextRelease(next_release::Args),
    /// Remake overlays/generated/declared.yaml from the tags on upstream's Go types
    Declared(facts::declared::Args),
    /// Remake the types of Kubernetes' configuration files from upstream's Go types
    ConfigTypes(facts::config_types::Args),
    /// Compare `check` and the schemas of Kubernetes' configuration files with the programs that read them
    Configs(configs::Args),
    /// Check the table of feature gates, and the kinds that are off by default, against servers
    Gates(gates::Args),
    /// Check the overlays' examples against real servers and the emitted schemas
    Prove(prove::Args),
    /// Put the examples of `diff` to the servers of both sides
    Changes(changes::Args),
    /// Mutate valid objects and compare the schemas with a real server
    Differ(differ::Args),
    /// Apply mutated objects over stored ones, and compare `check` with a real server; needs kubectl on PATH
    DifferUpdates(updates::Args),
    /// Compare Pod Security and admission policies with a real server's
    Admission(admission::Args),
    /// Remake overlays/generated/enums.yaml from the enums that servers enforce
    Enums(facts::Args),
    /// Remake overlays/generated/pointers.yaml from what servers show
    Pointers(facts::Args),
    /// Remake overlays/generated/stored.yaml from what a server makes of the objects that it is sent
    Stored(facts::stored::Args),
    /// Load every emitted file, and validate the overlays' examples, in real validators and an editor
    Consumers(consumers::Args),
    /// Use a published site in Chromium, and run the set-ups that it offers in the real tools
    Browser(browser::Args),
    /// Build the catalog's entries from the real projects, and compile every schema with kubeconform
    Catalog(catalog::Args),
    /// Measure the speed goals beside openapi2jsonschema, cp and kubeconform
    Bench(bench::Args),
    /// Compare the schemas of given or random CRDs with a real server
    DifferCrds(crds::Args),
    /// Compare `check` and the schemas with a real server on random CEL expressions
    DifferCel(cel::Args),
    /// Run `build --cluster` against a real server; needs kubectl on PATH
    Cluster(crds::cluster::Args),
    /// Compare the schemas of Kustomization and Component with the kustomize on PATH
    Kustomize(kustomize::Args),
    /// Compare `render` of random Flux Kustomizations with `flux build`; needs kustomize on PATH
    Flux(flux::Args),
}

fn main() -> ExitCode {
    let task = Task::parse();
    // These validate with the library, which must read the checkout's overlays as the binary does.
    if let Task::Prove(_)
    | Task::Differ(_)
    | Task::DifferUpdates(_)
    | Task::DifferCrds(_)
    | Task::DifferCel(_)
    | Task::Configs(_)
    | Task::Admission(_) = task
        && let Ok(root) = workspace::root()
    {
        // SAFETY: no other thread has started.
        unsafe { std::env::set_var(tool::OVERLAYS_VARIABLE, root.join("overlays")) };
    }
    // Each task says whether its checks passed.
    let passed = match task {
        Task::Kills(args) => kills::run(&args),
        Task::Snapshot(args) => snapshot::run(&args),
        Task::NextRelease(args) => next_release::run(&args),
        Task::Declared(args) => facts::declared::run(&args),
        Task::ConfigTypes(args) => facts::config_types::run(&args),
        Task::Configs(args) => configs::run(&args),
        Task::Gates(args) => gates::run(&args),
        Task::Stored(args) => facts::stored::run(&args),
        Task::Admission(args) => admission::run(&args),
        Task::Prove(args) => prove::run(&args),
        Task::Changes(args) => changes::run(&args),
        Task::Differ(args) => differ::run(&args),
        Task::DifferUpdates(args) => updates::run(&args),
        Task::Enums(args) => facts::enums::run(&args),
        Task::Consumers(args) => consumers::run(&args),
        Task::Browser(args) => browser::run(&args),
        Task::Catalog(args) => catalog::run(&args),
        Task::Bench(args) => bench::run(&args),
        Task::Pointers(args) => facts::pointers::run(&args),
        Task::DifferCrds(args) => crds::run(&args),
        Task::DifferCel(args) => cel::run(&args),
        Task::Cluster(args) => crds::cluster::run(&args),
        Task::Flux(args) => flux::run(&args),
        Task::Kustomize(args) => kustomize::run(&args),
    };
    match passed {
        Ok(true) => ExitCode::SUCCESS,
        Ok(false) => ExitCode::FAILURE,
        Err(error) => {
            eprintln!("error: {error:#}");
            ExitCode::FAILURE
        }
    }
}

//! Kills `kubeschema publish` at random moments, and checks the tree after each kill and after the next run.

use std::collections::BTreeMap;
use std::fs;
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};
use std::time::{Duration, Instant};

use anyhow::{Context, Result, ensure};
use serde_json::json;
use walkdir::WalkDir;

#[derive(clap::Args)]
pub(crate) struct Args {
    /// The kubeschema binary to test
    #[arg(long, env = "KUBESCHEMA_BIN", default_value = "target/release/kubeschema")]
    binary: PathBuf,

    /// A spec with its release in the path; repeatable
    #[arg(long, required = true)]
    spec: Vec<PathBuf>,

    /// A file or folder of CRDs
    #[arg(long)]
    crds: PathBuf,

    #[arg(long, default_value_t = 50)]
    kills: usize,

    /// Decides the configs, and the share of a run's time at which each kill comes
    #[arg(long, default_value_t = 1)]
    seed: u64,
}

/// Every file that a host would serve, by its path in the tree.
type Files = BTreeMap<PathBuf, Vec<u8>>;

/// A config, and what an undisturbed run makes of it.
struct Goal {
    config: PathBuf,
    files: Files,
    duration: Duration,
}

pub(crate) fn run(args: &Args) -> Result<bool> {
    let folder = tempfile::tempdir()?;
    let out = folder.path().join("out");
    let specs = args.spec.iter().map(std::path::absolute).collect::<Result<Vec<_>, _>>()?;
    let crds = json!({"sample": [std::path::absolute(&args.crds)?]});
    // Going from either to the other adds, replaces and deletes files.
    let configs = [
        json!({"specs": specs, "crds": crds, "flavors": ["standalone-strict"]}),
        json!({"specs": specs[..1], "crds": crds, "flavors": ["standalone-strict", "local"], "descriptions": false}),
    ];
    let mut goals = Vec::new();
    for (number, text) in configs.iter().enumerate() {
        let config = folder.path().join(format!("{number}.yaml"));
        fs::write(&config, text.to_string())?;
        let start = Instant::now();
        succeed(&mut publish(&args.binary, &config))?;
        goals.push(Goal { config, duration: start.elapsed(), files: read_tree(&out)? });
        fs::remove_dir_all(&out)?;
    }

    let mut random = fastrand::Rng::with_seed(args.seed);
    let (mut kills, mut half_done, mut current) = (0, 0, 0);
    while kills < args.kills {
        if out.exists() && random.u8(..5) == 0 {
            fs::remove_dir_all(&out)?;
        }
        let before = read_tree(&out)?;
        let goal = &goals[1 - current];
        let mut child = publish(&args.binary, &goal.config).stdout(Stdio::null()).stderr(Stdio::null()).spawn()?;
        std::thread::sleep(goal.duration.mul_f64(random.f64()));
        child.kill()?;
        let was_killed = !child.wait()?.success();

        let after = read_tree(&out)?;
        for (path, bytes) in &after {
            let is_whole = before.get(path) == Some(bytes) || goal.files.get(path) == Some(bytes);
            ensure!(is_whole, "kill {kills}: {} is neither its old self nor its new one", path.display());
        }
        for path in before.keys().filter(|path| goal.files.contains_key(*path)) {
            ensure!(after.contains_key(path), "kill {kills}: {} is gone", path.display());
        }
        kills += usize::from(was_killed);
        half_done += usize::from(was_killed && after != before && after != goal.files);

        // The next run may finish the job, or go back to the config from before it.
        current = random.usize(..goals.len());
        succeed(&mut publish(&args.binary, &goals[current].config))?;
        succeed(Command::new(&args.binary).arg("verify").arg(&out))?;
        ensure!(
            read_tree(&out)? == goals[current].files,
            "kill {kills}: the next run left another tree than a fresh one"
        );
        ensure!(!out.join(".kubeschema-tmp").exists(), "kill {kills}: the next run left temporary files");
    }
    say!("{kills} kills, {half_done} of them with the tree half updated: no torn file, and every next run was clean");
    Ok(true)
}

fn publish(binary: &Path, config: &Path) -> Command {
    let mut command = Command::new(binary);
    command.args(["publish", "--prune", "--config"]).arg(config);
    command
}

fn succeed(command: &mut Command) -> Result<()> {
    let output = command.output().with_context(|| format!("cannot start {command:?}"))?;
    ensure!(output.status.success(), "{command:?} failed:\n{}", String::from_utf8_lossy(&output.stderr));
    Ok(())
}

fn read_tree(root: &Path) -> Result<Files> {
    let mut files = Files::new();
    if root.exists() {
        for entry in WalkDir::new(root).into_iter().filter_entry(|entry| entry.file_name() != ".kubeschema-tmp") {
            let entry = entry?;
            if entry.file_type().is_file() {
                files.insert(entry.path().strip_prefix(root)?.to_owned(), fs::read(entry.path())?);
            }
        }
    }
    Ok(files)
}

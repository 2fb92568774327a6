// The system allocator took a quarter of a build's instructions.
#[global_allocator]
static ALLOCATOR: mimalloc::MiMalloc = mimalloc::MiMalloc;

// git is asked here and not in build.rs, because each run of a build script compiles the whole library again. This way
// a commit compiles only this file. `--exclude` keeps the names of tags out.
#[cfg(own_repository)]
const COMMIT: &str =
    git_version::git_version!(args = ["--always", "--abbrev=12", "--dirty", "--exclude=*"], fallback = "");
#[cfg(not(own_repository))]
const COMMIT: &str = env!("KUBESCHEMA_PACKAGED_COMMIT");

fn main() -> std::process::ExitCode {
    kubeschema::cli::main(COMMIT)
}

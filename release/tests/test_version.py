"""The commit in `--version`, for each way in which cargo installs.

Compiling the library takes minutes. So these tests keep the real manifest, build.rs and main.rs, and put a library in
its place that prints the commit.
"""

import re
import shutil
import tarfile

import pytest
from conftest import ROOT, VERSION, commit, copy_source, git, run

LIBRARY = """pub mod cli {
    pub fn main(commit: &str) -> std::process::ExitCode { print!("{commit}"); std::process::ExitCode::SUCCESS }
}"""


def test_the_wheel_names_its_version_and_a_commit(binary):
    assert re.fullmatch(rf"kubeschema {VERSION} \([0-9a-f]{{12}}(-dirty)?\)\n", run(binary, "--version"))


@pytest.fixture
def source(tmp_path):
    source = tmp_path / "source"
    copy_source(source)
    (source / "src/lib.rs").write_text(LIBRARY)
    # Under its own version and name, it replaces none of the real crate's files in target/.
    for name in ["Cargo.toml", "Cargo.lock"]:
        text = (source / name).read_text().replace(f'"kubeschema"\nversion = "{VERSION}"', '"kubeschema"\nversion = "0.0.0"')
        text = text.replace('name = "kubeschema"\npath', 'name = "commit"\npath')
        (source / name).write_text(text.replace('default-run = "kubeschema"', ""))
    commit(source, {})
    git(source, "tag", "--annotate", "--message=release", "v0.0.0")
    return source


def head(source):
    return git(source, "rev-parse", "HEAD")[:12]


def install(tmp_path, *what):
    """The commit that the binary names, and what cargo printed."""
    options = ["--verbose", "--debug", "--locked", "--force", "--root", tmp_path, "--target-dir", ROOT / "target"]
    printed = run("cargo", "install", *options, *what, cwd=ROOT)
    return run(tmp_path / "bin/commit"), printed


def test_a_checkout_follows_its_commits_without_compiling_the_library_again(source, tmp_path):
    named, printed = install(tmp_path, "--path", source)
    assert named == head(source) and "--crate-name kubeschema" in printed
    commit(source, {})
    named, printed = install(tmp_path, "--path", source)
    assert named == head(source) and "--crate-name kubeschema" not in printed
    (source / "src/lib.rs").write_text(f"{LIBRARY}\n")
    assert install(tmp_path, "--path", source)[0] == f"{head(source)}-dirty"


def test_a_git_url_names_its_commit(source, tmp_path):
    # cargo takes its own checkouts for unchanging, so in a shared target/ it would reuse any earlier build of this version.
    manifests = {name: (source / name).read_text() for name in ["Cargo.toml", "Cargo.lock"]}
    unique = f'"kubeschema"\nversion = "0.0.0+{head(source)}"'
    commit(source, {name: text.replace('"kubeschema"\nversion = "0.0.0"', unique) for name, text in manifests.items()})
    assert install(tmp_path, "--git", source.as_uri(), "kubeschema")[0] == head(source)


def test_a_package_names_its_own_commit_inside_another_repository(source, tmp_path):
    run("cargo", "package", "--package", "kubeschema", "--no-verify", "--locked", "--target-dir", tmp_path, cwd=source)
    commit(tmp_path / "other", {})
    with tarfile.open(tmp_path / "package/kubeschema-0.0.0.crate") as package:
        package.extractall(tmp_path / "other")
    assert install(tmp_path, "--path", tmp_path / "other/kubeschema-0.0.0")[0] == head(source)


def test_a_copy_inside_another_repository_names_no_commit(source, tmp_path):
    shutil.rmtree(source / ".git")
    commit(tmp_path, {})
    assert install(tmp_path, "--path", source)[0] == ""

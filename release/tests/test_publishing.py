"""The step of publish.yml that chooses between a release's binary and a compile. Folders stand in for GitHub."""

import os

import pytest
import yaml
from conftest import ROOT, VERSION, commit, git, run, script

STEPS = yaml.safe_load((ROOT / ".github/workflows/publish.yml").read_text())["jobs"]["publish"]["steps"]
[LOOK_FOR_A_RELEASE] = [step["run"] for step in STEPS if step.get("id") == "release"]


@pytest.fixture
def fork(tmp_path):
    original, fork = tmp_path / "original", tmp_path / "fork"
    script(original / "release/version.sh", f"echo {VERSION}")
    commit(original, {})
    git(original, "tag", f"v{VERSION}")
    git(tmp_path, "clone", original, fork)
    commit(fork, {"kubeschema.yaml": "releases: [latest]"})
    return fork


def add_release(repository):
    script(repository / f"releases/download/v{VERSION}/SHA256SUMS", "")
    return f"releases={repository.as_uri()}/releases/download\n"


def look(fork):
    """The step's outputs, and what it prints."""
    gh, output = script(fork.parent / "bin/gh", "echo original"), fork.parent / "output"
    output.write_text("")
    env = {"GITHUB_SERVER_URL": fork.parent.as_uri(), "GITHUB_REPOSITORY": "fork", "GITHUB_OUTPUT": output}
    env["PATH"] = f"{gh.parent}:{os.environ['PATH']}"
    printed = run("bash", "-eo", "pipefail", "-c", LOOK_FOR_A_RELEASE, cwd=fork, env=env)
    return output.read_text(), printed


def test_a_fork_takes_its_own_release_or_else_the_originals_or_else_none(fork):
    assert look(fork) == ("", "")
    assert (add_release(fork.parent / "original"), "") == look(fork)
    assert (add_release(fork), "") == look(fork)


def test_a_rule_that_the_release_lacks_gives_a_warning(fork):
    add_release(fork.parent / "original")
    (fork / "overlays").mkdir()
    commit(fork, {"overlays/ours.yaml": "rules: []"})
    assert "::warning::" in look(fork)[1]

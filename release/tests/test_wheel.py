"""The wheel, the backend that takes a released one, and the pre-commit hook that rests on both."""

import shutil
import sys

import pytest
from conftest import INVALID, ROOT, VALID, VERSION, Release, commit, copy_source, git, run, script

sys.path.insert(0, str(ROOT / "release"))
import wheel_backend

WHEEL = f"kubeschema-{VERSION}-py3-none-any.whl"


def test_the_wheel_does_the_main_job_without_rust(binary, without_rust, tmp_path):
    run("sh", "-c", "command -v cargo", env=without_rust, status=None)
    run(binary, "build", cwd=tmp_path, env=without_rust)
    [schema] = tmp_path.glob("out/*-standalone-strict/service-v1.json")
    for manifest, status in [(VALID, 0), (INVALID, 1)]:
        (tmp_path / "web.yaml").write_text(manifest)
        run("check-jsonschema", "--schemafile", schema, tmp_path / "web.yaml", status=status)
        run(binary, "check", "web.yaml", cwd=tmp_path, env=without_rust, status=status)


def test_pre_commit_runs_the_hook_from_a_local_clone_without_rust(release, without_rust, tmp_path):
    clone, user = tmp_path / "clone", tmp_path / "user"
    copy_source(clone)
    released = commit(clone, {})
    git(clone, "tag", "--annotate", "--message=release", f"v{VERSION}")
    config = f"repos: [{{repo: '{clone}', rev: '{released}', hooks: [{{id: kubeschema}}]}}]"
    commit(user, {".pre-commit-config.yaml": config, "web.yaml": VALID})
    env = {**without_rust, "PRE_COMMIT_HOME": tmp_path / "home", "KUBESCHEMA_RELEASES": release.url}
    run("pre-commit", "install", cwd=user, env=env)

    # The hook is installed during a commit, whose index git names in the environment.
    git_commit = ["git", "-c", "user.name=test", "-c", "user.email=test@example.com", "commit", "--all", "--message=change"]
    (user / "web.yaml").write_text(INVALID)
    assert "65535" in run(*git_commit, cwd=user, env=env, status=1)
    assert "Failed" in run("pre-commit", "run", "--all-files", cwd=user, env=env, status=1)
    (user / "web.yaml").write_text(VALID.replace("80", "81"))
    assert "Passed" in run(*git_commit, cwd=user, env=env)


class Checkout:
    """A clone, over HTTP, of a repository with a release. `build` gives the wheel's name, or "compiled"."""

    def __init__(self, host, tmp_path):
        self.release = Release(host, f"{tmp_path.name}/kubeschema")
        (self.release.folder / WHEEL).write_text("for anyone")
        (self.release.folder / WHEEL.replace("any", "aix_7_2")).write_text("for another platform")
        self.release.assemble()
        source, self.folder, self.wheels = tmp_path / "source", tmp_path / "checkout", tmp_path / "wheels"
        commit(source, {"lib.rs": "released"})
        git(source, "tag", f"v{VERSION}")
        served = host[0] / f"{self.release.repository}.git"
        git(source, "clone", "--bare", source, served)
        git(served, "update-server-info")
        git(source, "clone", "--no-tags", f"{self.release.server}/{self.release.repository}.git", self.folder)
        self.wheels.mkdir()

    def build(self, settings=None):
        return wheel_backend.build_wheel(str(self.wheels), settings)


@pytest.fixture
def checkout(host, tmp_path, monkeypatch):
    checkout = Checkout(host, tmp_path)
    monkeypatch.chdir(checkout.folder)
    monkeypatch.setattr(wheel_backend.maturin, "build_wheel", lambda *_: "compiled")
    return checkout


def test_a_release_takes_this_platforms_wheel_from_its_origin(checkout):
    (checkout.folder / ".venv").touch()
    assert (checkout.wheels / checkout.build()).read_text() == "for anyone"


def test_a_wrong_checksum_stops_the_build(checkout):
    checkout.release.damage("wrong checksum")
    with pytest.raises(SystemExit, match="but SHA256SUMS says"):
        checkout.build()
    assert not list(checkout.wheels.iterdir())


@pytest.mark.parametrize("how", ["no checksum", "no SHA256SUMS", "no archive"])
def test_a_release_without_a_checked_wheel_is_compiled(checkout, how):
    checkout.release.damage(how)
    assert checkout.build() == "compiled"


@pytest.mark.parametrize(
    "change, reason",
    [
        (lambda folder: commit(folder, {}), "has no release's tag"),
        (lambda folder: (folder / "lib.rs").write_text("edited"), "has changes"),
        (lambda folder: script(folder / "overlays/new.yaml", ""), "has changes"),
        (lambda folder: shutil.rmtree(folder / ".git"), "no git checkout"),
        (lambda folder: git(folder, "remote", "remove", "origin"), "git ls-remote failed"),
    ],
)
def test_any_other_source_is_compiled(checkout, capsys, change, reason):
    change(checkout.folder)
    assert checkout.build() == "compiled"
    assert reason in capsys.readouterr().out


def test_options_for_the_build_are_not_dropped(checkout):
    assert checkout.build({"maturin.build-args": "--profile dev"}) == "compiled"


@pytest.mark.parametrize(
    "origin",
    [
        "https://git.example/a/b",
        "https://git.example/a/b.git/",
        "https://me:hunter2@git.example/a/b.git",
        "git@git.example:a/b.git",
        "ssh://git@git.example:22/a/b",
    ],
)
def test_each_spelling_of_a_remote_has_the_same_releases(origin):
    assert wheel_backend.releases_url(origin) == "https://git.example/a/b/releases/download"

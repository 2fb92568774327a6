"""A release on loopback, made by the scripts that make a real one. `.ci/package` runs these tests."""

import functools
import hashlib
import http.server
import os
import platform
import shutil
import subprocess
import threading
from pathlib import Path

import pytest

ROOT = Path(__file__).resolve().parents[2]
VERSION = subprocess.check_output(["bash", ROOT / "release/version.sh"], text=True).strip()
VALID = (ROOT / "release/tests/service.yaml").read_text()
INVALID = VALID.replace("port: 80", "port: 99999")
HOST_TARGET = {
    "Linux": f"{platform.machine()}-unknown-linux-musl",
    "Darwin": f"{platform.machine().replace('arm64', 'aarch64')}-apple-darwin",
}[platform.system()]


def run(*command, status=0, cwd=None, env=None, input=""):
    """What the command prints on both streams. `env` adds to the environment, and a status of None is any failure."""
    environment = {**os.environ, **{name: str(value) for name, value in (env or {}).items()}}
    done = subprocess.run(
        command, cwd=cwd, env=environment, input=input, text=True, stdout=subprocess.PIPE, stderr=subprocess.STDOUT
    )
    assert done.returncode != 0 if status is None else done.returncode == status, done.stdout
    return done.stdout


def git(folder, *arguments):
    settings = ["user.name=test", "user.email=test@example.com", "commit.gpgSign=false", "tag.gpgSign=false"]
    return run("git", *(word for setting in settings for word in ["-c", setting]), *arguments, cwd=folder).strip()


def commit(folder, files):
    """Writes and commits the files, in a new repository if there is none, and gives the commit."""
    folder.mkdir(exist_ok=True)
    if not (folder / ".git").exists():
        git(folder, "init", "--initial-branch=main")
    for name, text in files.items():
        (folder / name).write_text(text)
    git(folder, "add", "--all")
    git(folder, "commit", "--allow-empty", "--message=change")
    return git(folder, "rev-parse", "HEAD")


def copy_source(folder):
    """The checkout's files as they are now, committed or not."""
    for name in git(ROOT, "ls-files", "-z", "--cached", "--others", "--exclude-standard").split("\0"):
        if (ROOT / name).is_file():
            (folder / name).parent.mkdir(parents=True, exist_ok=True)
            shutil.copy(ROOT / name, folder / name)


def script(path, text):
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text(f"#!/bin/sh\n{text}\n")
    path.chmod(0o755)
    return path


class Release:
    """A folder of a release's files, under the path that GitHub gives it."""

    def __init__(self, host, repository):
        served, self.server = host
        self.repository = repository
        self.url = f"{self.server}/{repository}/releases/download"
        self.folder = served / repository / f"releases/download/v{VERSION}"
        self.folder.mkdir(parents=True)

    def add_archive(self, binary, target):
        run("bash", ROOT / "release/archive.sh", binary, target, self.folder)

    def assemble(self):
        run("bash", ROOT / "release/assemble.sh", self.folder, self.url)

    def damage(self, how):
        sums = self.folder / "SHA256SUMS"
        files = list(self.folder.glob("kubeschema-*"))
        if how == "wrong checksum":
            for file in files:
                file.write_bytes(file.read_bytes() + b"\0")
        elif how == "no checksum":
            sums.write_text("<html>Please log in</html>")
        elif how == "no SHA256SUMS":
            sums.unlink()
        elif how == "no archive":
            for file in files:
                file.unlink()
        else:
            assert how == "broken archive"
            for file in files:
                file.write_bytes(b"broken")
            sums.write_text("".join(f"{hashlib.sha256(b'broken').hexdigest()}  {file.name}\n" for file in files))


class QuietHandler(http.server.SimpleHTTPRequestHandler):
    def log_message(self, *_):
        pass


@pytest.fixture(scope="session", autouse=True)
def own_environment():
    """No setting of the user's, or of a runner's, leads a test away from loopback."""
    with pytest.MonkeyPatch.context() as patch:
        for name in list(os.environ):
            if name.startswith(("KUBESCHEMA_", "GITHUB_", "MATURIN_")) and name != "KUBESCHEMA_WHEEL":
                patch.delenv(name)
        patch.setenv("no_proxy", ",".join(filter(None, ["127.0.0.1", os.environ.get("no_proxy")])))
        patch.setenv("MATURIN_NO_INSTALL_RUST", "1")
        patch.setenv("POWERSHELL_TELEMETRY_OPTOUT", "1")
        patch.setenv("POWERSHELL_UPDATECHECK", "Off")
        yield


@pytest.fixture(scope="session")
def host(tmp_path_factory):
    served = tmp_path_factory.mktemp("served")
    server = http.server.ThreadingHTTPServer(("127.0.0.1", 0), functools.partial(QuietHandler, directory=served))
    threading.Thread(target=server.serve_forever, daemon=True).start()
    yield served, f"http://127.0.0.1:{server.server_port}"
    server.shutdown()


@pytest.fixture(scope="session")
def wheel():
    return Path(os.environ["KUBESCHEMA_WHEEL"])


@pytest.fixture(scope="session")
def without_rust():
    folders = os.environ["PATH"].split(os.pathsep)
    has_rust = lambda folder: any(shutil.which(program, path=folder) for program in ["cargo", "rustc", "rustup"])
    return {"PATH": os.pathsep.join(folder for folder in folders if not has_rust(folder))}


@pytest.fixture(scope="session")
def binary(tmp_path_factory, wheel, without_rust):
    """The wheel's, as installed into an empty environment."""
    environment = tmp_path_factory.mktemp("environment")
    run("python", "-m", "venv", "--without-pip", environment, env=without_rust)
    run("pip", "--python", environment / "bin/python", "install", "--no-index", wheel, env=without_rust)
    return environment / "bin/kubeschema"


@pytest.fixture(scope="session")
def release(host, wheel, binary):
    release = Release(host, "real/kubeschema")
    release.add_archive(binary, HOST_TARGET)
    shutil.copy(wheel, release.folder)
    release.assemble()
    return release


@pytest.fixture
def small_release(host, tmp_path):
    """Makes a release that a test may damage. Its binary is a script that prints its target, or else its arguments."""

    def make(target=HOST_TARGET, on_version=None):
        release = Release(host, f"{tmp_path.name}/kubeschema")
        on_version = on_version or f"echo kubeschema {target}"
        text = f"""if [ "$1" = --version ]; then {on_version}; else printf '[%s]' "$@"; fi"""
        name = "kubeschema.exe" if "windows" in target else "kubeschema"
        release.add_archive(script(tmp_path / "built" / name, text), target)
        release.assemble()
        return release

    return make

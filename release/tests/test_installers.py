"""install.sh, and install.ps1 on a PowerShell that is told it runs on Windows."""

import os
import shutil
import tarfile

import pytest
from conftest import HOST_TARGET, INVALID, ROOT, VERSION, run, script

WINDOWS = "x86_64-pc-windows-msvc"


class Installer:
    def __init__(self, shell, tmp_path):
        self.shell, self.tmp_path = shell, tmp_path
        self.target, name = (HOST_TARGET, "kubeschema") if shell == "sh" else (WINDOWS, "kubeschema.exe")
        self.binary = tmp_path / "my [own] bin" / name
        (tmp_path / "tmp").mkdir()

    def run(self, release, status=0, **env):
        """Pipes the script in, as the manual does."""
        env = {"KUBESCHEMA_INSTALL_DIR": self.binary.parent, "TMPDIR": self.tmp_path / "tmp", **env}
        if self.shell == "sh":
            return run(shutil.which("sh"), input=(release.folder / "install.sh").read_text(), status=status, env=env)
        pipe = f"Invoke-RestMethod {release.url}/v{VERSION}/install.ps1 | Invoke-Expression"
        command = f"try {{ {pipe} }} catch {{ $_.Exception.Message; exit 1 }}"
        env = {"OS": "Windows_NT", "PROCESSOR_ARCHITECTURE": "AMD64", **env}
        return run("pwsh", "-NoProfile", "-Command", command, status=status, env=env)

    def refuses(self, release, words, **env):
        """It fails with these words, and leaves an earlier binary as it was and no other file."""
        script(self.binary, "echo earlier")
        printed = self.run(release, status=1, **env)
        assert words in printed
        assert run(self.binary) == "earlier\n"
        assert os.listdir(self.binary.parent) == [self.binary.name]
        assert os.listdir(self.tmp_path / "tmp") == []
        return printed

    def path_with_platform(self, system, machine):
        uname = script(self.tmp_path / "platform/uname", f'if [ "$1" = -s ]; then echo {system}; else echo {machine}; fi')
        return f"{uname.parent}:{os.environ['PATH']}"

    def path_with_only(self, *programs):
        folder = self.tmp_path / "only"
        folder.mkdir()
        for program in "awk chmod cp gzip mkdir mktemp mv rm sed tar tr uname".split() + list(programs):
            if not shutil.which(program):
                pytest.skip(f"{program} is not on PATH")
            (folder / program).symlink_to(shutil.which(program))
        return folder


@pytest.fixture(params=["sh", "pwsh"])
def either(request, tmp_path):
    return Installer(request.param, tmp_path)


@pytest.fixture
def sh(tmp_path):
    return Installer("sh", tmp_path)


def test_the_real_binary_is_installed_in_the_home_folder_and_works(sh, release, tmp_path, without_rust):
    printed = sh.run(release, HOME=tmp_path, KUBESCHEMA_INSTALL_DIR="", **without_rust)
    assert f"Installed kubeschema {VERSION}" in printed and "not on PATH" in printed
    assert "65535" in run(tmp_path / ".local/bin/kubeschema", "check", "-", input=INVALID, status=1)


def test_an_archive_has_the_licence_and_completions(release):
    name = f"kubeschema-v{VERSION}-{HOST_TARGET}"
    with tarfile.open(release.folder / f"{name}.tar.gz") as archive:
        assert b"Apache License" in archive.extractfile(f"{name}/LICENSE").read()
        for file in ["kubeschema.bash", "kubeschema.elv", "kubeschema.fish", "_kubeschema.ps1", "_kubeschema"]:
            assert b"kubernetes-version" in archive.extractfile(f"{name}/completions/{file}").read()


def test_every_file_of_a_release_has_its_checksum(release):
    checked = run("sha256sum", "--check", "SHA256SUMS", cwd=release.folder)
    assert checked.count(": OK") == len(os.listdir(release.folder)) - 1 == 4


def test_a_second_run_replaces_the_binary(either, small_release):
    release = small_release(either.target)
    either.run(release)
    script(either.binary, "echo earlier")
    either.run(release, KUBESCHEMA_VERSION=f"v{VERSION}", KUBESCHEMA_RELEASES=f"{release.url}/")
    assert run(either.binary, "--version") == f"kubeschema {either.target}\n"
    assert os.listdir(either.binary.parent) == [either.binary.name]


@pytest.mark.parametrize(
    "system, machine, target, name",
    [
        ("Linux", "x86_64", "x86_64-unknown-linux-musl", "kubeschema"),
        ("Linux", "aarch64", "aarch64-unknown-linux-musl", "kubeschema"),
        ("Darwin", "x86_64", "x86_64-apple-darwin", "kubeschema"),
        ("Darwin", "arm64", "aarch64-apple-darwin", "kubeschema"),
        ("MINGW64_NT-10.0-26100", "x86_64", WINDOWS, "kubeschema.exe"),
    ],
)
def test_each_platform_gets_an_archive_that_the_workflow_builds(sh, small_release, system, machine, target, name):
    assert f"target: {target}" in (ROOT / ".github/workflows/release.yml").read_text()
    if target == WINDOWS and not shutil.which("unzip"):
        pytest.skip("unzip is not on PATH")
    sh.run(small_release(target), PATH=sh.path_with_platform(system, machine))
    assert run(sh.binary.parent / name, "--version") == f"kubeschema {target}\n"


@pytest.mark.parametrize(
    "how, words",
    [
        ("wrong checksum", "but SHA256SUMS says"),
        ("no checksum", "has no checksum for kubeschema-v"),
        ("no SHA256SUMS", "cannot download"),
        ("no archive", "cannot download"),
        ("broken archive", "cannot unpack"),
    ],
)
def test_a_damaged_release_installs_nothing(either, small_release, how, words):
    release = small_release(either.target)
    release.damage(how)
    either.refuses(release, words)


def test_a_binary_that_does_not_run_is_not_installed(either, small_release):
    either.refuses(small_release(either.target, on_version="exit 126"), "does not run here")


def test_an_unknown_platform_installs_nothing(either, small_release):
    path = either.path_with_platform("FreeBSD", "x86") if either.shell == "sh" else os.environ["PATH"]
    either.refuses(small_release(either.target), "there is no binary for", PATH=path, PROCESSOR_ARCHITECTURE="x86")


def test_a_version_cannot_lead_to_another_path(either, small_release):
    either.refuses(small_release(either.target), "must be a version", KUBESCHEMA_VERSION=f"{VERSION}/../other")


def test_no_message_has_a_password(either, small_release):
    release = small_release(either.target)
    with_password = release.url.replace("://", "://me:hunter2@")
    printed = either.refuses(release, "/v9.9.9/SHA256SUMS", KUBESCHEMA_RELEASES=with_password, KUBESCHEMA_VERSION="9.9.9")
    assert "hunter2" not in printed


def test_a_checksum_that_cannot_be_computed_installs_nothing(sh, small_release):
    sh.refuses(small_release(), "needs sha256sum or shasum", PATH=sh.path_with_only("curl"))


def test_wget_and_shasum_serve_too(sh, small_release):
    release, path = small_release(), sh.path_with_only("wget", "shasum")
    assert "Installed" in sh.run(release, PATH=path)
    release.damage("wrong checksum")
    sh.refuses(release, "but SHA256SUMS says", PATH=path)


def test_a_folder_that_cannot_be_made_is_named(sh, small_release):
    sh.refuses(small_release(), f"cannot write to {sh.binary}/below", KUBESCHEMA_INSTALL_DIR=sh.binary / "below")

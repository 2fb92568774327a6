"""A PEP 517 build backend that takes a release's wheel where there is one, and otherwise has maturin compile one.

pre-commit installs a hook with `pip install .` in a clone of the hook's repository. With maturin alone, that would
compile for minutes even at a release's tag.
"""

from __future__ import annotations

import hashlib
import http.client
import os
import re
import subprocess
import urllib.request
from pathlib import Path
from typing import Any, Mapping

import maturin
from maturin import build_editable, build_sdist, get_requires_for_build_editable, get_requires_for_build_wheel
from packaging.tags import sys_tags
from packaging.utils import parse_wheel_filename

__all__ = ["build_editable", "build_sdist", "build_wheel", "get_requires_for_build_editable", "get_requires_for_build_wheel"]

TIMEOUT_SECONDS = 60
EMBEDDED_FOLDERS = ["catalog", "overlays", "snapshot", "src"]
# git sets these for a hook, where they name the user's repository and not this one.
HOOK_VARIABLES = ["GIT_DIR", "GIT_INDEX_FILE", "GIT_WORK_TREE"]


class NoWheel(Exception):
    """Why no released wheel can stand for this checkout."""


def git(*arguments: str) -> str:
    environment = {**os.environ, "GIT_TERMINAL_PROMPT": "0"}
    try:
        return subprocess.check_output(["git", *arguments], env=environment, text=True, timeout=TIMEOUT_SECONDS).strip()
    except (OSError, subprocess.SubprocessError) as error:
        raise NoWheel(f"git {arguments[0]} failed") from error


def release_tag() -> str:
    """The tag of exactly this source. The remote is asked, since pre-commit's shallow clone has no tags."""
    if not Path(".git").exists():
        raise NoWheel("this is no git checkout")
    # Installers leave files of their own in a clone, so a new file counts only where the binary would embed it.
    if git("status", "--porcelain", "--untracked-files=no") or git("ls-files", "--others", "--", *EMBEDDED_FOLDERS):
        raise NoWheel("the checkout has changes")
    head = git("rev-parse", "HEAD")
    listing = git("ls-remote", "--tags", "origin")
    # An annotated tag has its commit on a second line, which ends in ^{}.
    tagged = re.search(rf"^{head}\trefs/tags/(v\d+\.\d+\.\d+[\w.+-]*)(\^\{{\}})?$", listing, re.MULTILINE)
    if not tagged:
        raise NoWheel(f"the commit {head} has no release's tag")
    return tagged[1]


def releases_url(origin: str) -> str:
    """Where GitHub keeps the releases of a repository that was cloned over HTTP or SSH."""
    path = r"(?P<path>.+?)(\.git)?/?"
    over_http = re.fullmatch(rf"(?P<scheme>https?)://([^/]*@)?(?P<host>[^/]+)/{path}", origin)
    if over_http:
        return "{scheme}://{host}/{path}/releases/download".format_map(over_http.groupdict())
    over_ssh = re.fullmatch(rf"(ssh://)?[^/@]+@(?P<host>[^:/]+)(:\d+/|[:/]){path}", origin)
    if over_ssh:
        return "https://{host}/{path}/releases/download".format_map(over_ssh.groupdict())
    raise NoWheel("origin is not on a host, and KUBESCHEMA_RELEASES is not set")


def download(release: str, name: str) -> bytes:
    try:
        with urllib.request.urlopen(f"{release}/{name}", timeout=TIMEOUT_SECONDS) as response:
            return bytes(response.read())
    except OSError as error:
        raise NoWheel(f"the release's {name} cannot be downloaded: {error}") from error
    # The text of these may hold the URL's password.
    except (ValueError, http.client.HTTPException) as error:
        raise NoWheel(f"the release's {name} cannot be downloaded: {type(error).__name__}") from None


def wheel_for_this_platform(sums: str) -> tuple[str, str]:
    """Its name and its checksum, from the text of SHA256SUMS."""
    supported = set(sys_tags())
    for checksum, name in re.findall(r"^([0-9a-fA-F]{64}) [ *](kubeschema-[\w.+-]+\.whl)\r?$", sums, re.MULTILINE):
        _, _, _, tags = parse_wheel_filename(name)
        if tags & supported:
            return name, checksum.lower()
    raise NoWheel("the release has no wheel for this platform")


def take_released_wheel(folder: Path) -> str:
    tag = release_tag()
    releases = os.environ.get("KUBESCHEMA_RELEASES") or releases_url(git("config", "remote.origin.url"))
    release = f"{releases.rstrip('/')}/{tag}"
    name, expected = wheel_for_this_platform(download(release, "SHA256SUMS").decode(errors="replace"))
    wheel = download(release, name)
    actual = hashlib.sha256(wheel).hexdigest()
    if actual != expected:
        raise SystemExit(f"error: the checksum of {name} is {actual}, but SHA256SUMS says {expected}; nothing was installed")
    (folder / name).write_bytes(wheel)
    return name


def build_wheel(
    wheel_directory: str, config_settings: Mapping[str, Any] | None = None, metadata_directory: str | None = None
) -> str:
    for variable in HOOK_VARIABLES:
        os.environ.pop(variable, None)
    try:
        if maturin.get_maturin_pep517_args(config_settings):
            raise NoWheel("options for the build were given")
        return take_released_wheel(Path(wheel_directory))
    except NoWheel as reason:
        print(f"Compiling kubeschema, because {reason}.", flush=True)
    os.environ["MATURIN_NO_MISSING_BUILD_BACKEND_WARNING"] = "1"
    return maturin.build_wheel(wheel_directory, config_settings, metadata_directory)

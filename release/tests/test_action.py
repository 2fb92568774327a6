"""Runs the scripts of action.yml with the environment that a runner would give them."""

import os
import re

import pytest
import yaml
from conftest import INVALID, ROOT, VALID, VERSION, commit, git, run

ACTION = yaml.safe_load((ROOT / "action.yml").read_text())
SCRIPT_STEPS = [step for step in ACTION["runs"]["steps"] if "run" in step]


def evaluate(expression, context):
    """As much of GitHub's expressions as action.yml uses."""
    expression = expression.removeprefix("${{").removesuffix("}}").replace("||", "or")
    python = re.sub(r"\b(inputs|github)\.[\w.-]+", lambda name: repr(context[name[0]]), expression)
    return eval(python, {"format": str.format})


class Job:
    def __init__(self, release, tmp_path):
        self.release, self.temp = release, tmp_path / "runner temp"
        self.temp.mkdir()
        for name in ["path", "env", "output"]:
            (self.temp / name).touch()

    def written(self, name):
        return (self.temp / name).read_text().splitlines()

    def run(self, workspace, inputs={}, status=0, event="push", sha="", base=""):
        """What its steps print, up to the first that fails."""
        context = {f"inputs.{name}": inputs.get(name, input["default"]) for name, input in ACTION["inputs"].items()}
        context |= {
            "github.server_url": self.release.server,
            "github.action_repository": self.release.repository,
            "github.repository": "someone/gitops",
            "github.event.pull_request.base.sha": base if event.startswith("pull_request") else "",
            "github.event.merge_group.base_sha": base if event == "merge_group" else "",
        }
        runner = {f"GITHUB_{name.upper()}": self.temp / name for name in ["path", "env", "output"]}
        runner |= {"GITHUB_ACTION_PATH": ROOT, "GITHUB_EVENT_NAME": event, "GITHUB_SHA": sha, "GITHUB_JOB": "lint"}
        runner |= {"RUNNER_TEMP": self.temp, "RUNNER_OS": "Linux"}
        printed = ""
        for step in SCRIPT_STEPS:
            if evaluate(step.get("if", "True"), context):
                env = runner | dict(line.split("=", 1) for line in self.written("env"))
                env |= {name: evaluate(value, context) for name, value in step["env"].items()}
                env["PATH"] = os.pathsep.join([*self.written("path"), os.environ["PATH"]])
                folder = workspace / evaluate(step.get("working-directory", "'.'"), context)
                output, last = run("bash", "-c", step["run"] + '; printf "\\n%s" $?', cwd=folder, env=env).rsplit("\n", 1)
                printed += output
                if last != "0":
                    break
        assert int(last) == status, printed
        return printed


@pytest.fixture
def job(release, tmp_path):
    return Job(release, tmp_path)


@pytest.fixture
def echoing_job(small_release, tmp_path):
    """Its binary prints each argument in brackets."""
    return Job(small_release(), tmp_path)


CRD = """apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata: {name: kites.toys.example.com}
spec:
  group: toys.example.com
  scope: Namespaced
  names: {kind: Kite, plural: kites}
  versions:
    - name: v1
      served: true
      storage: true
      schema:
        openAPIV3Schema:
          type: object
          properties:
            size: {type: integer, x-kubernetes-validations: [{rule: self == oldSelf, message: is fixed}]}
"""


def kite(size):
    return f"apiVersion: toys.example.com/v1\nkind: Kite\nmetadata: {{name: red}}\nsize: {size}\n"


class PullRequest:
    """It changes a field that cannot be changed. main has moved on since the event, and GitHub has merged the two."""

    def __init__(self, tmp_path):
        self.origin, self.workspace = tmp_path / "origin", tmp_path / "workspace"
        self.event_base = commit(self.origin, {"crd.yaml": CRD, "kite.yaml": kite(1)})
        git(self.origin, "switch", "--create", "change")
        self.head = commit(self.origin, {"kite.yaml": kite(2)})
        git(self.origin, "switch", "main")
        self.main = commit(self.origin, {"notes.txt": "later"})
        git(self.origin, "switch", "--create", "merge")
        git(self.origin, "merge", "--no-edit", "change")
        self.merge = git(self.origin, "rev-parse", "HEAD")

    def check_out(self, branch, *options):
        git(self.origin, "clone", "--branch", branch, *options, self.origin.as_uri(), self.workspace)
        return {"workspace": self.workspace, "event": "pull_request", "sha": self.merge, "base": self.event_base}


@pytest.fixture
def pull(tmp_path):
    return PullRequest(tmp_path)


def test_no_script_has_an_expression():
    assert len(SCRIPT_STEPS) == 2 and not any("${{" in step["run"] for step in SCRIPT_STEPS)


def test_a_mistake_is_annotated_and_fails_the_job(job, tmp_path):
    commit(tmp_path / "repo", {"good.yaml": VALID, "bad one.yaml": INVALID})
    inputs = {"working-directory": "repo"}
    assert "::error file=bad one.yaml,line=7," in job.run(tmp_path, inputs, status=1)
    assert "1 object" in job.run(tmp_path, inputs | {"args": "--exclude 'bad one.yaml'"})


def test_a_pull_request_is_checked_against_its_base(job, pull):
    event = pull.check_out("merge", "--depth=1")
    assert re.search(r"::error file=kite.yaml,line=4,.*is fixed", job.run(**event, status=1))
    job.run(**event, inputs={"base": "none"})


def test_install_only_checks_nothing_and_names_the_cache(job, tmp_path):
    commit(tmp_path / "repo", {"bad.yaml": INVALID})
    job.run(tmp_path / "repo", {"install-only": "true"})
    assert run(f"{job.written('path')[0]}/kubeschema", "--version").startswith(f"kubeschema {VERSION}")
    assert job.written("env") == [f"KUBESCHEMA_CACHE={job.temp}/kubeschema/cache"]
    outputs = {f"${{{{ steps.install.outputs.{name} }}}}": key for name, key in (line.split("=") for line in job.written("output"))}
    [cache] = [step["with"] for step in ACTION["runs"]["steps"] if "uses" in step]
    assert re.fullmatch(outputs[cache["restore-keys"]] + r"-\d\d", outputs[cache["key"]])


def test_the_base_of_a_test_merge_is_its_first_parent(echoing_job, pull):
    assert f"[--base][{pull.main}]" in echoing_job.run(**pull.check_out("merge", "--depth=1"))
    assert git(pull.workspace, "cat-file", "-t", pull.main) == "commit"


@pytest.mark.parametrize("name", ["pull_request", "merge_group"])
def test_otherwise_the_event_names_the_base(echoing_job, pull, name):
    event = pull.check_out("change", "--depth=1") | {"event": name}
    assert f"[--base][{pull.event_base}]" in echoing_job.run(**event)


def test_a_branch_in_a_whole_clone_is_checked_against_where_it_forked(echoing_job, pull):
    event = pull.check_out("change") | {"base": pull.main}
    assert f"[--base][{pull.event_base}]" in echoing_job.run(**event)


@pytest.mark.parametrize("name", ["push", "pull_request_target"])
def test_other_events_have_no_base(echoing_job, pull, name):
    assert echoing_job.run(**pull.check_out("main") | {"event": name}).endswith("[check][--output][github][--][.]")


@pytest.mark.parametrize("base", ["main", "origin/main"])
def test_a_named_base_is_fetched_and_a_whole_clone_stays_whole(echoing_job, pull, base):
    event = pull.check_out("change", "--single-branch")
    assert f"[--base][{pull.main}]" in echoing_job.run(**event, inputs={"base": base})
    assert git(pull.workspace, "rev-parse", "--is-shallow-repository") == "false"


@pytest.mark.parametrize("base", ["nowhere", "main:written", "--upload-pack=./ran", "$(touch ran)", "a\n::notice::ran"])
def test_a_base_that_cannot_be_had_fails_the_job(echoing_job, pull, base):
    printed = echoing_job.run(**pull.check_out("merge", "--depth=1"), inputs={"base": base}, status=1)
    assert "cannot be fetched from origin" in printed and "[check]" not in printed and "::notice" not in printed
    assert git(pull.workspace, "status", "--porcelain") == git(pull.workspace, "branch", "--list", "written") == ""


def test_inputs_stay_text(echoing_job, tmp_path):
    inputs = {"args": "--var 'A=b c'\r\n  $(touch ran) `touch ran`; $HOME", "paths": '* "it\'s"\n--fetch >ran\n'}
    words = "[--var][A=b c][$(touch][ran)][`touch][ran`;][$HOME][--][*][it's][--fetch][>ran]"
    assert echoing_job.run(tmp_path, inputs).endswith(words)
    assert not list(tmp_path.rglob("ran"))


def test_an_open_quote_fails_the_job(echoing_job, tmp_path):
    printed = echoing_job.run(tmp_path, {"paths": "apps 'infra"}, status=1)
    assert "paths has a quote that is not closed" in printed and "[check]" not in printed


@pytest.mark.parametrize("name", ["version", "releases", "install-only", "cache"])
def test_a_bad_input_installs_nothing_and_commands_no_runner(echoing_job, tmp_path, name):
    printed = echoing_job.run(tmp_path, {name: "1$(touch ran)\n::notice::a ##[notice]b"}, status=1)
    assert "must be" in printed and "\n::notice" not in printed and "##[" not in printed
    assert not list(tmp_path.rglob("ran")) and echoing_job.written("path") == []


def test_a_wrong_checksum_fails_the_job(echoing_job, tmp_path):
    echoing_job.release.damage("wrong checksum")
    assert "but SHA256SUMS says" in echoing_job.run(tmp_path, status=1)
    assert not (echoing_job.temp / "kubeschema").exists() and echoing_job.written("path") == []

//! Stores objects and tries updates, by server-side apply or through the real `kubectl apply`.

use std::collections::HashSet;
use std::fs;

use anyhow::{Context, Result};
use kubeschema::Method;
use rayon::prelude::*;
use serde_json::{Value, json};
use tempfile::TempDir;

use crate::crds::kubectl;
use crate::lab::Server;
use crate::oracle::{Oracle, Stored, Verdict, refusal};

pub(super) struct Sender<'s> {
    pub method: Method,
    oracle: &'s Oracle,
    /// kubectl's.
    home: TempDir,
}

impl<'s> Sender<'s> {
    pub(super) fn new(server: &'s Server, method: Method) -> Result<Self> {
        let home = TempDir::with_prefix("kubeschema-kubectl-")?;
        kubectl::configure(server, home.path())?;
        Ok(Self { method, oracle: &server.oracle, home })
    }

    /// None for each object that the server refuses. Their names must differ.
    pub(super) fn store(&self, objects: &[&Value]) -> Result<Vec<Option<Stored<'s>>>> {
        if self.method == Method::Server {
            return objects.iter().map(|object| Ok(Stored::apply(self.oracle, object)?.ok())).collect();
        }
        let mut reserved =
            objects.iter().map(|object| Stored::reserve(self.oracle, object)).collect::<Result<Vec<_>>>()?;
        let free: Vec<usize> = (0..objects.len()).filter(|index| reserved[*index].is_some()).collect();
        let verdicts = self.run_kubectl(&free.iter().map(|index| objects[*index]).collect::<Vec<_>>(), "none")?;
        for (index, verdict) in free.into_iter().zip(verdicts) {
            let stored = reserved[index].take().filter(|_| verdict == Verdict::Accept);
            reserved[index] = stored.map(|stored| stored.settled(objects[index])).transpose()?;
        }
        Ok(reserved)
    }

    pub(super) fn ask(&self, objects: &[&Value]) -> Result<Vec<Verdict>> {
        match self.method {
            Method::Server => objects.par_iter().map(|object| self.oracle.ask_to_apply(object)).collect(),
            _ => self.run_kubectl(objects, "server"),
        }
    }

    /// One run takes all the objects, since starting kubectl costs as much as a hundred of them.
    fn run_kubectl(&self, objects: &[&Value], dry_run: &str) -> Result<Vec<Verdict>> {
        let folder = TempDir::with_prefix("kubeschema-batch-")?;
        for (index, object) in objects.iter().enumerate() {
            fs::write(folder.path().join(file_name(index)), object.to_string())?;
        }
        let mut command = kubectl::apply(self.home.path());
        // The patch is the same without the server's spec, which kubectl would parse anew for each object.
        command.args(["--openapi-patch=false", "--output=name", &format!("--dry-run={dry_run}"), "--filename"]);
        let output = command.arg(folder.path()).output().context("cannot run kubectl; is it on PATH?")?;
        let (printed, errors) = (String::from_utf8_lossy(&output.stdout), String::from_utf8_lossy(&output.stderr));
        let applied: HashSet<&str> = printed.lines().filter_map(|line| Some(line.split_once('/')?.1)).collect();
        let verdict = |(index, object): (usize, &&Value)| match object["metadata"]["name"].as_str().unwrap_or_default()
        {
            name if applied.contains(name) => Verdict::Accept,
            name => refusal_in(&errors, &file_name(index), name),
        };
        Ok(objects.iter().enumerate().map(verdict).collect())
    }
}

fn file_name(index: usize) -> String {
    format!("object-{index}.json")
}

/// Finds what kubectl has said of one object. It names the file, or else only the object.
fn refusal_in(errors: &str, file: &str, name: &str) -> Verdict {
    const OF_THE_OBJECT: [&str; 5] = [
        " is invalid: ",
        "strict decoding error",
        "cannot be handled as",
        "unrecognized type",
        "does not contain declared merge key",
    ];
    let mentions = |line: &&str| {
        !line.starts_with("Warning") && (line.contains(file) || line.contains(&format!("\"{name}\" is invalid")))
    };
    let line = errors.lines().rfind(mentions).unwrap_or_default();
    let Some((words, start)) = OF_THE_OBJECT.iter().find_map(|words| Some((words, line.rfind(words)?))) else {
        return Verdict::Unknown(line.to_owned());
    };
    let said = line[start..]
        .strip_prefix(OF_THE_OBJECT[0])
        .map_or(("", *words), |causes| causes.trim_start_matches('[').split_once(": ").unwrap_or(("", causes)));
    refusal(422, &json!({"details": {"causes": [{"field": said.0, "message": said.1}]}}))
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::oracle::Cause;

    #[test]
    fn an_error_is_told_by_its_file_and_only_one_about_the_object_rejects_it() {
        let errors =
            "for: \"b/object-1.json\": Job \"u1\" is invalid: spec.x: too odd\nfor: \"b/object-2.json\": not allowed";
        let cause = Cause { field: "spec.x".into(), message: "too odd".into() };
        assert_eq!(refusal_in(errors, &file_name(1), "u1"), Verdict::Reject(vec![cause]));
        assert!(matches!(refusal_in(errors, &file_name(2), "u2"), Verdict::Unknown(_)));
    }
}

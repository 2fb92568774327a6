//! Runs `kubeschema check` as a process that validates one object after another.

use std::cell::RefCell;
use std::io::{BufRead, BufReader, Write};
use std::process::{Child, ChildStdout, Command, Stdio};

use anyhow::{Context, Result};
use serde_json::Value;

use crate::compare::Rejection;

pub(crate) struct Checker(RefCell<(Child, BufReader<ChildStdout>)>);

impl Checker {
    /// The command is `kubeschema check` with its sources.
    pub(crate) fn start(command: &mut Command) -> Result<Self> {
        let mut child = command.arg("--each-line").stdin(Stdio::piped()).stdout(Stdio::piped()).spawn()?;
        let answers = BufReader::new(child.stdout.take().context("`check` has no output")?);
        Ok(Self(RefCell::new((child, answers))))
    }

    pub(crate) fn rejections(&self, object: &Value) -> Result<Vec<Rejection>> {
        let (child, answers) = &mut *self.0.borrow_mut();
        let mut answer = String::new();
        child.stdin.as_mut().context("`check` has no input")?.write_all(format!("{object}\n").as_bytes())?;
        answers.read_line(&mut answer)?;
        serde_json::from_str(&answer).with_context(|| format!("`check` gave no answer on {object}"))
    }
}

impl Drop for Checker {
    /// Waiting closes its input, which ends it.
    fn drop(&mut self) {
        _ = self.0.get_mut().0.wait();
    }
}

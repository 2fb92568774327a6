//! Another program's output, within the size limit, or else what it gave as its reason for failing.

use std::io::{self, Read, Write};
use std::process::{Child, Command, Stdio};
use std::sync::LazyLock;
use std::thread;

use indexmap::IndexSet;
use regex_lite::Regex;

use super::text;
use crate::error::{Error, Result};

const MAX_COMPLAINT_BYTES: u64 = 1 << 20;
/// Of a long complaint, this many lines are kept from each end: a reason comes before its advice or after its trace.
const LINES_AT_EACH_END: usize = 6;
const MAX_LINE_LENGTH: usize = 500;

pub(super) struct Program<'a> {
    pub command: Command,
    /// What needs the program, such as "reading a cluster".
    pub purpose: &'a str,
    /// Its standard input. Without one, it shares ours.
    pub input: Option<&'a [u8]>,
    /// Whether its standard error goes straight to the user, and so into no message.
    pub may_prompt: bool,
}

impl<'a> Program<'a> {
    pub(super) fn new(command: Command, purpose: &'a str) -> Self {
        Self { command, purpose, input: None, may_prompt: false }
    }

    /// Runs it to its end. Any status but success is an error, for the caller to name the file of.
    pub(super) fn output(mut self) -> Result<Vec<u8>> {
        let name = self.command.get_program().display().to_string();
        let mut child = self.spawn().map_err(|error| match error.kind() {
            io::ErrorKind::NotFound => Error::new(format!("{} needs {name}, which is not on PATH", self.purpose)),
            _ => Error::new(format!("{name} cannot be run: {error}")),
        })?;
        let (output, complaint) = exchange(&mut child, self.input.unwrap_or_default());
        let status = child.wait().map_err(Error::new)?;
        let output = output.map_err(Error::new)?;
        if status.success() {
            return Ok(output);
        }
        let reason = reason_in(&String::from_utf8_lossy(&complaint)).unwrap_or_else(|| status.to_string());
        Err(Error::new(format!("{name} failed: {reason}")))
    }

    fn spawn(&mut self) -> io::Result<Child> {
        let stdin = if self.input.is_some() { Stdio::piped() } else { Stdio::inherit() };
        let stderr = if self.may_prompt { Stdio::inherit() } else { Stdio::piped() };
        self.command.stdin(stdin).stdout(Stdio::piped()).stderr(stderr).spawn()
    }
}

/// Gives standard output and standard error. Each pipe has a thread, since a full one would stall the others.
fn exchange(child: &mut Child, input: &[u8]) -> (io::Result<Vec<u8>>, Vec<u8>) {
    let (stdin, stdout, stderr) = (child.stdin.take(), child.stdout.take(), child.stderr.take());
    thread::scope(|scope| {
        // A program that stops reading says why in its status.
        scope.spawn(|| stdin.map(|mut stdin| stdin.write_all(input)));
        let complaint = scope.spawn(|| stderr.and_then(|stderr| read_start(stderr).ok()));
        let output = stdout.map_or(Ok(Vec::new()), |stdout| text::read(stdout, None));
        if output.is_err() {
            // It is past the size limit, and may have ended already.
            let _ = child.kill();
        }
        (output, complaint.join().ok().flatten().unwrap_or_default())
    })
}

fn read_start(mut pipe: impl Read) -> io::Result<Vec<u8>> {
    let mut start = Vec::new();
    pipe.by_ref().take(MAX_COMPLAINT_BYTES).read_to_end(&mut start)?;
    io::copy(&mut pipe, &mut io::sink())?;
    Ok(start)
}

/// Each distinct line once. The last is seldom enough: a login plugin's reason comes before kubectl's.
fn reason_in(complaint: &str) -> Option<String> {
    let distinct: IndexSet<String> = complaint.split(['\n', '\r']).map(tidy).filter(|line| !line.is_empty()).collect();
    let mut lines: Vec<String> = distinct.into_iter().collect();
    if lines.len() > 2 * LINES_AT_EACH_END {
        lines.splice(LINES_AT_EACH_END..lines.len() - LINES_AT_EACH_END, ["…".to_owned()]);
    }
    (!lines.is_empty()).then(|| lines.join("; "))
}

fn tidy(line: &str) -> String {
    const COLOUR: &str = r"\x1b\[[0-9;]*[A-Za-z]";
    const LOG_STAMP: &str = r"^[IWEF]\d{4} [\d:.]+ +\d+ \S+\] ";
    const URL: &str = r#"(://)(?:[^/\s]*@)?([^?\s'"]*)(?:\?[^\s'"\\]*)?"#;
    static NOISE: LazyLock<Regex> =
        LazyLock::new(|| Regex::new(&[COLOUR, LOG_STAMP, URL].join("|")).expect("the pattern is valid"));
    // Only the groups stay, which leaves a URL without its password and query.
    let line = NOISE.replace_all(line, "$1$2").replace('\t', " ");
    line.trim().chars().take(MAX_LINE_LENGTH).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_missing_program_is_reported_plainly() {
        let error = Program::new(Command::new("no-such-program"), "reading a chart").output().unwrap_err();
        assert_eq!(error.to_string(), "reading a chart needs no-such-program, which is not on PATH");
    }

    #[cfg(unix)]
    #[test]
    fn input_larger_than_a_pipe_goes_through_and_a_silent_failure_gives_its_status() {
        let input = vec![b'a'; 1 << 20];
        let run = |name| Program { input: Some(&input), ..Program::new(Command::new(name), "a test") }.output();
        assert_eq!(run("cat").unwrap(), input);
        assert_eq!(run("false").unwrap_err().to_string(), "false failed: exit status: 1");
    }

    #[test]
    fn a_reason_has_each_line_once_without_stamps_colours_or_secrets() {
        let complaint = "\x1b[31mtoken has expired\x1b[0m\n\
            E0102 09:01:10.462507    7682 memcache.go:265] no list\n\
            token has expired\n\n\
            E0102 09:01:10.471483    7682 memcache.go:265] no list\n\
            cannot reach 'https://me:p@ss@a.example/b?token=1': \x07\n";
        let expected = "token has expired; no list; cannot reach 'https://a.example/b': \x07";
        assert_eq!(reason_in(complaint).unwrap(), expected);
    }

    #[test]
    fn a_long_complaint_keeps_both_ends() {
        let complaint: String = (1..=99).map(|number| format!("{number}\n")).collect();
        assert_eq!(reason_in(&complaint).unwrap(), "1; 2; 3; 4; 5; 6; …; 94; 95; 96; 97; 98; 99");
    }
}

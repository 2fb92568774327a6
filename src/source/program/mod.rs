//! Runs git, helm, kubectl or kustomize, and gives its output within the limits on size and time that a download has.

mod process_group;
mod reason;

use std::io::{self, Read, Write};
use std::process::{Child, Command, ExitStatus, Stdio};
use std::sync::mpsc::{self, RecvTimeoutError, SyncSender};
use std::thread;
use std::time::{Duration, Instant};

use self::process_group::ProcessGroup;
use super::environment::{self, MAX_DURATION};
use super::text::{MAX_BYTES, too_large};
use crate::error::{Error, Result};

const MAX_STDERR_BYTES: usize = 1 << 20;

pub(super) struct Program<'a> {
    pub command: Command,
    /// What needs the program, such as "reading a cluster".
    pub purpose: &'a str,
    /// Its standard input.
    pub input: &'a [u8],
    pub prompts: Prompts,
    /// The passwords and tokens in its arguments, which are left out wherever it repeats them.
    pub secrets: Vec<String>,
}

/// Whether a program may ask the user something, as for a login.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Prompts {
    Never,
    /// Straight on the terminal, as ssh does.
    OnTerminal,
    /// It gets our standard input and error, and may be silent while the user logs in.
    OnStandardError,
}

#[derive(Debug)]
pub(super) enum ProgramError {
    /// The program ran and reported a failure, so asking it in another way may work.
    Failed(Error),
    /// It is not on PATH.
    Missing(Error),
    /// It could not be started, or it had to be stopped.
    Aborted(Error),
}

impl ProgramError {
    pub(super) fn in_file(self, file: impl std::fmt::Display) -> Self {
        match self {
            Self::Failed(error) => Self::Failed(error.in_file(file)),
            Self::Missing(error) => Self::Missing(error.in_file(file)),
            Self::Aborted(error) => Self::Aborted(error.in_file(file)),
        }
    }
}

impl From<ProgramError> for Error {
    fn from(error: ProgramError) -> Self {
        let (ProgramError::Failed(error) | ProgramError::Missing(error) | ProgramError::Aborted(error)) = error;
        error
    }
}

pub(super) struct Finished {
    pub status: ExitStatus,
    pub stdout: Vec<u8>,
    pub stderr: Vec<u8>,
}

enum Chunk {
    Stdout(Vec<u8>),
    Stderr(Vec<u8>),
}

impl<'a> Program<'a> {
    pub(super) fn new(command: Command, purpose: &'a str) -> Self {
        Self { command, purpose, input: b"", prompts: Prompts::Never, secrets: Vec::new() }
    }

    /// Runs it to its end, and gives its standard output.
    pub(super) fn output(mut self) -> std::result::Result<Vec<u8>, ProgramError> {
        let finished = self.finish()?;
        if finished.status.success() {
            return Ok(finished.stdout);
        }
        let reason = reason::summarize(&String::from_utf8_lossy(&finished.stderr), &self.secrets);
        let reason = reason.unwrap_or_else(|| finished.status.to_string());
        Err(ProgramError::Failed(Error::new(format!("{} failed: {reason}", self.name()))))
    }

    /// Runs it to its end, whether or not it reports a failure.
    pub(super) fn finish(&mut self) -> std::result::Result<Finished, ProgramError> {
        let silence_limit = self.silence_limit().map_err(ProgramError::Aborted)?;
        self.run(silence_limit)
    }

    fn name(&self) -> String {
        self.command.get_program().display().to_string()
    }

    /// helm prints nothing while it downloads, so a program gets the time that a stalled download has for all its tries.
    fn silence_limit(&self) -> Result<Duration> {
        if self.prompts == Prompts::OnStandardError {
            return Ok(MAX_DURATION);
        }
        let tries = environment::retries()?.saturating_add(1);
        Ok(environment::timeout()?.saturating_mul(tries).min(MAX_DURATION))
    }

    fn run(&mut self, silence_limit: Duration) -> std::result::Result<Finished, ProgramError> {
        // Only our own process group may read from our terminal.
        let needs_terminal = self.prompts != Prompts::Never && process_group::has_terminal();
        let group = if needs_terminal { None } else { ProcessGroup::new_for(&mut self.command) };
        let mut child = self.spawn()?;
        let finished = self.wait_for(&mut child, silence_limit);
        if finished.is_err() {
            group.into_iter().for_each(ProcessGroup::kill);
            // It may have ended already.
            let _ = child.kill().and_then(|()| child.wait());
        }
        finished.map_err(ProgramError::Aborted)
    }

    fn spawn(&mut self) -> std::result::Result<Child, ProgramError> {
        let stream = if self.prompts == Prompts::OnStandardError { Stdio::inherit } else { Stdio::piped };
        let spawned = self.command.stdin(stream()).stdout(Stdio::piped()).stderr(stream()).spawn();
        let name = self.name();
        spawned.map_err(|error| match error.kind() {
            io::ErrorKind::NotFound => {
                ProgramError::Missing(Error::new(format!("{} needs {name}, which is not on PATH", self.purpose)))
            }
            _ => ProgramError::Aborted(Error::new(format!("{name} cannot be run: {error}"))),
        })
    }

    fn wait_for(&self, child: &mut Child, silence_limit: Duration) -> Result<Finished> {
        const POLL: Duration = Duration::from_millis(1);
        let chunks = connect_pipes(child, self.input.to_vec());
        let (mut stdout, mut stderr) = (Vec::new(), Vec::new());
        let (started, mut last_output) = (Instant::now(), Instant::now());
        loop {
            let received = chunks.recv_timeout(silence_limit);
            if received.is_ok() {
                last_output = Instant::now();
            }
            match received {
                Ok(Chunk::Stdout(bytes)) => stdout.extend(bytes),
                Ok(Chunk::Stderr(bytes)) if stderr.len() < MAX_STDERR_BYTES => stderr.extend(bytes),
                Ok(Chunk::Stderr(_)) => {}
                // A time-out may also mean that the program has ended, and a daemon that it started holds a pipe.
                Err(RecvTimeoutError::Disconnected | RecvTimeoutError::Timeout) => {
                    match child.try_wait().map_err(Error::new)? {
                        Some(status) => return Ok(Finished { status, stdout, stderr }),
                        None => thread::sleep(POLL),
                    }
                }
            }
            if stdout.len() as u64 > MAX_BYTES {
                return Err(Error::new(too_large(MAX_BYTES)));
            }
            if last_output.elapsed() >= silence_limit {
                let (name, seconds) = (self.name(), silence_limit.as_secs());
                let advice = "KUBESCHEMA_HTTP_TIMEOUT allows more";
                return Err(Error::new(format!("{name} timed out after {seconds} s without an answer; {advice}")));
            }
            if started.elapsed() >= MAX_DURATION {
                let minutes = MAX_DURATION.as_secs() / 60;
                return Err(Error::new(format!("{} timed out after {minutes} minutes", self.name())));
            }
        }
    }
}

/// Each pipe gets a thread, since a full one would stall the others. A thread ends when its pipe is closed.
fn connect_pipes(child: &mut Child, input: Vec<u8>) -> mpsc::Receiver<Chunk> {
    let (sender, receiver) = mpsc::sync_channel(16);
    if let Some(mut stdin) = child.stdin.take() {
        // A program that stops reading says why in its status.
        thread::spawn(move || stdin.write_all(&input));
    }
    forward(child.stdout.take(), Chunk::Stdout, sender.clone());
    forward(child.stderr.take(), Chunk::Stderr, sender);
    receiver
}

fn forward(pipe: Option<impl Read + Send + 'static>, chunk: fn(Vec<u8>) -> Chunk, sender: SyncSender<Chunk>) {
    let Some(mut pipe) = pipe else { return };
    thread::spawn(move || {
        let mut buffer = vec![0; 64 << 10];
        while let Ok(length @ 1..) = pipe.read(&mut buffer)
            && sender.send(chunk(buffer[..length].to_vec())).is_ok()
        {}
    });
}

#[cfg(all(test, unix))]
mod tests {
    use super::*;

    fn shell(script: &str) -> Program<'static> {
        let mut command = Command::new("sh");
        command.args(["-c", script]);
        Program::new(command, "a test")
    }

    #[test]
    fn a_missing_program_is_reported_plainly() {
        let error = Program::new(Command::new("no-such-program"), "reading a chart").output().unwrap_err();
        assert_eq!(Error::from(error).to_string(), "reading a chart needs no-such-program, which is not on PATH");
    }

    #[test]
    fn input_larger_than_a_pipe_goes_through_and_a_silent_failure_gives_its_status() {
        let input = vec![b'a'; 1 << 20];
        let run = |script| Program { input: &input, ..shell(script) }.output().map_err(Error::from);
        assert_eq!(run("cat").unwrap(), input);
        assert_eq!(run("false").unwrap_err().to_string(), "sh failed: exit status: 1");
    }

    #[test]
    fn a_silent_program_is_stopped_even_if_it_has_closed_its_pipes() {
        for script in ["sleep 600", "exec >&- 2>&-; sleep 600"] {
            let error = Error::from(shell(script).run(Duration::from_millis(50)).err().unwrap());
            assert!(error.to_string().starts_with("sh timed out"), "{error}");
        }
    }
}

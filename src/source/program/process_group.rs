//! A process group for a program and whatever it starts, so that all of them can be ended together.
//!
//! git leaves the connection to a helper process, which would outlive git and wait for a stalled host for ever. The
//! group's leader is a shell that kills the group when its standard input closes. That happens when we ask for it, and
//! also when this process dies of any signal, so no signal handler is needed.

use std::process::{Child, Command, Stdio};

/// Dropping it leaves the members running, since a credential helper may have started a daemon on purpose.
pub(super) struct ProcessGroup {
    leader: Child,
}

/// A member that reads from the terminal gets the whole group stopped, which the leader must ignore.
const LEADER_SCRIPT: &str = "trap '' TTIN TTOU; read _; kill -s KILL 0";

impl ProcessGroup {
    /// Makes the command start in a new group. `None` where there is no Unix shell.
    #[cfg_attr(not(unix), allow(unused))]
    pub(super) fn new_for(member: &mut Command) -> Option<Self> {
        let mut shell = Command::new("/bin/sh");
        shell.args(["-c", LEADER_SCRIPT]).env_clear().stdin(Stdio::piped()).stdout(Stdio::null()).stderr(Stdio::null());
        #[cfg(unix)]
        {
            use std::os::unix::process::CommandExt;
            let group = Self { leader: shell.process_group(0).spawn().ok()? };
            member.process_group(group.leader.id().cast_signed());
            Some(group)
        }
        #[cfg(not(unix))]
        None
    }

    pub(super) fn kill(mut self) {
        // `wait` closes the leader's standard input first.
        let _ = self.leader.wait();
    }
}

impl Drop for ProcessGroup {
    fn drop(&mut self) {
        let _ = self.leader.kill().and_then(|()| self.leader.wait());
    }
}

/// Whether this process has a controlling terminal, on which a program could ask for a login.
pub(super) fn has_terminal() -> bool {
    std::fs::File::open("/dev/tty").is_ok()
}

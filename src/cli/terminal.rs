//! Results go to standard output; warnings and errors go to standard error.

use std::fmt::Display;
use std::io::Write;
use std::process::ExitCode;

use crate::error::Error;

/// `println!` would panic on a closed pipe.
macro_rules! say {
    ($($text:tt)*) => {{
        use std::io::Write as _;
        let _ = writeln!(std::io::stdout(), $($text)*);
    }};
}
pub(super) use say;

pub(super) fn warn(warning: impl Display) {
    let _ = writeln!(std::io::stderr(), "warning: {}", printable(warning));
}

pub(super) fn report(error: &Error) {
    let _ = writeln!(std::io::stderr(), "error: {}", printable(error));
}

/// Reports each failure, and gives the exit status that they call for.
pub(super) fn conclude(failures: &[Error]) -> ExitCode {
    failures.iter().for_each(report);
    if failures.is_empty() { ExitCode::SUCCESS } else { ExitCode::FAILURE }
}

/// Text from a CRD must not steer the terminal.
pub(super) fn printable(text: impl Display) -> String {
    text.to_string().chars().map(|letter| if letter.is_control() && letter != '\n' { ' ' } else { letter }).collect()
}

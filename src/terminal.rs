//! Prints to standard output and standard error. No other file does.
//!
//! Messages quote names and text from their input, and that input may come from a stranger's pull request. So output
//! is printed a line at a time and every line is escaped: it cannot start a second line, steer the terminal, or give
//! a command to a CI runner. Code that makes a message therefore need not escape anything.

use std::borrow::Cow;
use std::fmt::Display;
use std::io::{self, BufWriter, Write};

use crate::error::{Error, Result};

/// Prints one line, formatted as by `println!`, which would panic on a closed pipe.
#[cfg(feature = "cli")]
macro_rules! say {
    ($($text:tt)*) => {
        drop($crate::terminal::print_lines([format!($($text)*)]))
    };
}
#[cfg(feature = "cli")]
pub(crate) use say;

pub(crate) fn print_lines(lines: impl IntoIterator<Item = impl AsRef<str>>) -> Result<()> {
    write_lines(io::stdout().lock(), "", lines)
}

/// Prints indented JSON, which means the same after escaping.
pub(crate) fn print_json(value: &impl serde::Serialize) -> Result<()> {
    print_lines(serde_json::to_string_pretty(value).map_err(Error::new)?.lines())
}

/// Prints GitHub Actions' workflow commands, each given without its leading `::`.
pub(crate) fn print_workflow_commands(commands: impl IntoIterator<Item = String>) -> Result<()> {
    write_lines(io::stdout().lock(), "::", commands)
}

pub(crate) fn warn(warning: impl Display) {
    // A closed standard error is no reason to fail.
    drop(write_lines(io::stderr().lock(), "warning: ", [warning.to_string()]));
}

pub(crate) fn report(error: impl Display) {
    drop(write_lines(io::stderr().lock(), "error: ", [error.to_string()]));
}

/// A reader that has seen enough, such as `head`, is no error.
fn write_lines(out: impl Write, prefix: &str, lines: impl IntoIterator<Item = impl AsRef<str>>) -> Result<()> {
    let mut out = BufWriter::new(out);
    let written = lines.into_iter().try_for_each(|line| writeln!(out, "{prefix}{}", escape(line.as_ref())));
    match written.and_then(|()| out.flush()) {
        Err(error) if error.kind() != io::ErrorKind::BrokenPipe => Err(Error::new(error).in_file("standard output")),
        _ => Ok(()),
    }
}

/// Spells out whatever is not plain text. What JSON leaves unescaped is spelled as JSON would spell it.
pub(crate) fn escape(line: &str) -> Cow<'_, str> {
    // GitHub Actions obeys `::` at the start of a line. It and Azure Pipelines obey the others anywhere.
    let first = line.len() - line.trim_start().len();
    let starts_command = |at: usize| {
        let rest = &line[at..];
        (at == first && rest.starts_with("::")) || rest.starts_with("##[") || rest.starts_with("##vso[")
    };
    let needs_escape = |(at, letter): (usize, char)| match letter {
        ':' | '#' => starts_command(at),
        '\t' => false,
        // Line separators, and the marks that change the direction of text.
        '\u{61C}' | '\u{200E}' | '\u{200F}' | '\u{2028}'..='\u{202E}' | '\u{2066}'..='\u{2069}' => true,
        _ => letter.is_control(),
    };
    if !line.char_indices().any(needs_escape) {
        return line.into();
    }
    let spell = |(at, letter): (usize, char)| match letter {
        _ if !needs_escape((at, letter)) => letter.to_string(),
        '\n' => r"\n".to_owned(),
        ..' ' => format!(r"\x{:02x}", u32::from(letter)),
        _ => format!(r"\u{:04x}", u32::from(letter)),
    };
    line.char_indices().map(spell).collect::<String>().into()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_line_stays_one_line_and_gives_no_command() {
        assert_eq!(escape("a\n::notice::b\x1b[2J\u{202E}"), r"a\n::notice::b\x1b[2J\u202e");
        assert_eq!(escape("  ::error::a ###[b] ##vso[c]"), r"  \u003a:error::a #\u0023#[b] \u0023#vso[c]");
        assert_eq!(escape("é\t::1 ## a"), "é\t::1 ## a");
    }

    #[test]
    fn escaped_json_means_the_same() {
        let text = "\\\u{202E}\n\u{85}\u{7F}\\##[a]";
        let json = serde_json::to_string(text).unwrap();
        assert!(escape(&json).is_ascii());
        assert_eq!(serde_json::from_str::<String>(&escape(&json)).unwrap(), text);
    }
}

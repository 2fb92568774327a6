//! Finds the spellings that are valid YAML 1.2, but that kubectl refuses or reads in another way.
//!
//! kubectl's parser follows YAML 1.1, with some habits of its own. Ours follows 1.2, so this looks at the source of
//! each scalar that ours has read, and at the punctuation between them. `repair` covers the other direction.

use std::ops::Range;

use serde_saphyr::granit_parser::{Event, ScalarStyle, Span, StructureStyle};

use super::stream::{is_filler, is_separator};
use crate::read::syntax::error::Refusal;

pub(super) enum Difference {
    /// With its offset in the text.
    Refused(Refusal, usize),
    /// kubectl reads these bytes as ours would read the new text.
    Respell(Range<usize>, String),
}

use Difference::{Refused, Respell};

pub(super) const UNICODE_LINE_BREAKS: [char; 3] = ['\u{85}', '\u{2028}', '\u{2029}'];

/// kubectl passes over a tag that it does not know, so any one can stand for another.
pub(super) const UNKNOWN_TAG: &str = "!x";

/// What kubectl refuses before it parses anything, with its offset.
pub(super) fn in_lines(text: &str) -> Option<(Refusal, usize)> {
    let (mut offset, mut has_content) = (0, false);
    for line in text.split_inclusive('\n') {
        if line.starts_with("---") && !is_separator(line) {
            return Some((Refusal::TextAfterSeparator, offset));
        } else if !has_content && line.starts_with('%') {
            return Some((Refusal::Directive, offset));
        } else if !has_content && line.starts_with("...") && is_filler(line) && !text.starts_with("---") {
            return Some((Refusal::EndWithoutDocument, offset));
        }
        has_content = has_content || !is_filler(line);
        offset += line.len();
    }
    let is_forbidden = |letter: char| match letter {
        ' '..='~' | '\t' | '\n' | '\r' | '\u{85}' => false,
        _ => letter.is_control() || matches!(letter, '\u{FFFE}' | '\u{FFFF}'),
    };
    // Most texts are printable ASCII, which is much quicker to tell.
    let is_plain = text.bytes().fold(true, |so_far, byte| so_far & matches!(byte, b' '..=b'~' | b'\n'));
    (!is_plain).then(|| text.find(is_forbidden))?.map(|offset| (Refusal::ControlCharacter, offset))
}

/// Follows the parser's events through one document.
#[derive(Default)]
pub(super) struct Follower<'t> {
    text: &'t str,
    /// The bytes of the latest scalar. What comes before its end has been looked at.
    latest: Range<usize>,
    /// Its indentation, if it is a plain scalar.
    plain_indent: Option<usize>,
    /// For each open collection, the column that the text of its scalars must reach on their later lines.
    indents: Vec<usize>,
    open_brackets: usize,
    /// Whether the current entry of a flow collection began with `?`.
    has_explicit_key: bool,
}

impl<'t> Follower<'t> {
    pub(super) fn new(text: &'t str) -> Self {
        Self { text, ..Self::default() }
    }

    pub(super) fn follow(&mut self, event: &Event, span: &Span) -> Result<(), Difference> {
        let bytes = span.start.byte_offset().unwrap_or_default()..span.end.byte_offset().unwrap_or_default();
        match event {
            Event::Scalar { style: ScalarStyle::Plain { implicit: true, .. }, .. } => {}
            Event::Scalar { style, .. } => {
                self.punctuation(bytes.start)?;
                self.plain_indent = matches!(style, ScalarStyle::Plain { .. }).then(|| self.indent());
                self.latest = bytes;
                match style {
                    ScalarStyle::Plain { .. } if self.open_brackets > 0 => self.plain_scalar_in_flow()?,
                    ScalarStyle::DoubleQuoted { .. } => self.escapes()?,
                    _ => {}
                }
            }
            Event::MappingStart { style, .. } | Event::SequenceStart { style, .. } => {
                let is_flow = *style == StructureStyle::Flow;
                self.indents.push(if is_flow { self.indent() } else { span.start.col() + 1 });
            }
            Event::MappingEnd { .. } | Event::SequenceEnd { .. } => drop(self.indents.pop()),
            Event::StreamEnd { .. } => self.punctuation(self.text.len())?,
            _ => {}
        }
        Ok(())
    }

    fn indent(&self) -> usize {
        self.indents.last().copied().unwrap_or_default()
    }

    /// Looks at what stands between the latest scalar and `end`.
    fn punctuation(&mut self, end: usize) -> Result<(), Difference> {
        let (text, mut at) = (self.text, self.latest.end);
        // kubectl takes a tab only where no key can start, which is after a node's first token on the same line.
        let mut may_start_key = at == 0 || text[..at].ends_with('\n');
        // The blanks after a plain scalar are read as a part of it, and may hold tabs past its indentation.
        let (mut is_in_scalar, mut line_start) = (self.plain_indent.is_some(), None);
        while at < end {
            let byte = text.as_bytes()[at];
            let mut length = 1;
            match byte {
                b' ' => length = text.as_bytes()[at..end].iter().take_while(|byte| **byte == b' ').count(),
                b'\n' => (may_start_key, line_start) = (true, Some(at + 1)),
                b'\t' if is_in_scalar && line_start.is_none_or(|start| Some(at - start) >= self.plain_indent) => {}
                b'\t' if is_in_scalar || (may_start_key && self.open_brackets == 0) => {
                    return Err(Refused(Refusal::Tab, at));
                }
                b'#' => length = text[at..].find('\n').unwrap_or(text.len() - at),
                b'|' | b'>' => return self.block_scalar_start(at),
                b'&' | b'*' => (length, may_start_key) = (self.anchor(at)?, false),
                b'!' => (length, may_start_key) = (self.tag(at)?, false),
                b'[' | b'{' => (self.open_brackets, self.has_explicit_key) = (self.open_brackets + 1, false),
                b']' | b'}' => (self.open_brackets, may_start_key) = (self.open_brackets.saturating_sub(1), false),
                b',' => self.has_explicit_key = false,
                b'?' => self.has_explicit_key = true,
                b':' if self.open_brackets > 0
                    && !self.has_explicit_key
                    && text[self.latest.start..at].contains('\n') =>
                {
                    return Err(Refused(Refusal::MultilineKey, at));
                }
                _ => {}
            }
            is_in_scalar &= byte.is_ascii_whitespace();
            at += length;
        }
        Ok(())
    }

    /// Gives the length of the anchor or alias. To kubectl its name ends at the first odd character.
    fn anchor(&self, at: usize) -> Result<usize, Difference> {
        let rest = self.text[at + 1..].trim_start_matches(is_in_name);
        let end = self.text.len() - rest.len();
        match rest.chars().next() {
            _ if end == at + 1 => Err(Refused(Refusal::AnchorName, at)),
            None | Some(' ' | '\t' | '\n' | ',' | ']' | '}') => Ok(end - at),
            Some(':' | '?') => Err(Respell(end..end, " ".to_owned())),
            Some(_) => Err(Refused(Refusal::AnchorName, at)),
        }
    }

    /// Gives the length of the tag.
    fn tag(&self, at: usize) -> Result<usize, Difference> {
        match kubectl_tag(&self.text[at..]) {
            None => Err(Refused(Refusal::Tag, at)),
            Some(tag) if tag.contains([',', '[', ']']) && !tag.starts_with("!<") => {
                Err(Respell(at..at + tag.len(), UNKNOWN_TAG.to_owned()))
            }
            Some(tag) => Ok(tag.len()),
        }
    }

    /// Unless the header states the indentation, the first line's spaces do, and no tab may follow them.
    fn block_scalar_start(&self, at: usize) -> Result<(), Difference> {
        let (header, lines) = self.text[at..].split_once('\n').unwrap_or_default();
        let states_indentation = header.trim_start_matches(['|', '>', '+', '-']).starts_with(char::is_numeric);
        let content = lines.trim_start_matches([' ', '\n']);
        match content.starts_with('\t') && !states_indentation {
            true => Err(Refused(Refusal::Tab, self.text.len() - content.len())),
            false => Ok(()),
        }
    }

    fn plain_scalar_in_flow(&self) -> Result<(), Difference> {
        let (start, source) = (self.latest.start, &self.text[self.latest.clone()]);
        // To kubectl a colon with no space after it belongs to the scalar.
        let rest = self.text[self.latest.end..].trim_start_matches(' ');
        let colon = self.text.len() - rest.len();
        match source.find('?') {
            // It marks a key.
            Some(0) if !self.has_explicit_key && self.text[..start].trim_end().ends_with(['[', '{', ',']) => {
                Err(Respell(start..start + 1, "? ".to_owned()))
            }
            Some(at) => Err(Refused(Refusal::UnquotedInFlow, start + at)),
            None if source.starts_with(':') => Err(Refused(Refusal::UnquotedInFlow, start)),
            None if matches!(rest.as_bytes(), [b':', b',' | b']' | b'}', ..]) => {
                Err(Respell(start..colon + 1, format!("'{}'", self.text[start..=colon].replace('\'', "''"))))
            }
            None => Ok(()),
        }
    }

    fn escapes(&self) -> Result<(), Difference> {
        let mut at = self.latest.start;
        while let Some(found) = self.text.as_bytes()[at..self.latest.end].iter().position(|byte| *byte == b'\\') {
            at += found;
            match self.text.as_bytes()[at + 1..] {
                [b'/', ..] => return Err(Refused(Refusal::EscapedSlash, at)),
                [b'u', b'd' | b'D', b'8'..=b'f', ..] => return Err(Refused(Refusal::Surrogate, at)),
                _ => at += 2,
            }
        }
        Ok(())
    }
}

fn is_in_name(letter: char) -> bool {
    letter.is_ascii_alphanumeric() || "-_".contains(letter)
}

/// The tag at the start of the text, if kubectl takes it. Only a blank ends it, and never a bracket or a comma.
pub(super) fn kubectl_tag(text: &str) -> Option<&str> {
    let tag = text.split([' ', '\t', '\n']).next()?;
    let is_in_uri = |letter: char| is_in_name(letter) || ";/?:@&=+$,.!~*'()[]%".contains(letter);
    (tag.starts_with("!<") || tag.chars().all(is_in_uri)).then_some(tag)
}

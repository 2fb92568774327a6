//! The last step of a trace: a value that is written in a file, or as YAML inside a string, as an inline patch is.

use std::ops::Range;
use std::sync::Arc;

use serde_json::Value;

use super::{Certainty, Origin, Place, Query, Site, longest_prefix};
use crate::error::Position;
use crate::read::manifests::{self, Object, ParsedDocument};
use crate::render::files::File;
use crate::render::outcome::Problem;
use crate::source::{self, Document};

/// What a text is, or is a part of.
#[derive(Clone)]
enum Container {
    File { is_local: bool },
    String(Site),
}

struct Written {
    text: Arc<Document>,
    container: Container,
    /// Of its document within the text.
    bytes: Range<usize>,
    lines_before: u64,
    /// Its position in each list that holds it.
    items: Vec<usize>,
}

/// Those whose text is wanted.
pub(in crate::render) fn documents_of(file: &File, is_wanted: fn(&str) -> bool) -> Result<Vec<Site>, Problem> {
    if file.text().text.is_empty()
        && let Err(error) = source::decode(file.bytes.clone())
    {
        return Err(Problem::error("input/unreadable", file.at_line(1), error.cause()));
    }
    parse(file.text(), &Container::File { is_local: file.path.is_some() }, is_wanted)
}

impl Site {
    /// The YAML documents in this string, with lists taken apart into their items.
    pub(in crate::render) fn documents(&self) -> Result<Vec<Site>, Problem> {
        let text = Document { name: String::new(), text: self.to_text(), named: false };
        parse(&Arc::new(text), &Container::String(self.clone()), |_| true)
    }
}

fn parse(text: &Arc<Document>, container: &Container, is_wanted: fn(&str) -> bool) -> Result<Vec<Site>, Problem> {
    let of_document = |parsed: ParsedDocument| {
        if let Some(error) = parsed.errors().next() {
            let place = container.around(Place::in_file(text, true, error.position));
            return Err(Problem::error("input/syntax", place, error.problem.to_string()));
        }
        let (bytes, lines_before) = parsed.extent();
        let site = |Object { value, place }: Object| {
            let (text, container, bytes) = (Arc::clone(text), container.clone(), bytes.clone());
            Site::new(value, Written { text, container, bytes, lines_before, items: place.items })
        };
        Ok(parsed.objects.into_iter().map(site).collect::<Vec<_>>())
    };
    Ok(manifests::documents(text, is_wanted, of_document).into_iter().collect::<Result<Vec<_>, _>>()?.concat())
}

impl Origin for Written {
    fn place(&self, value: &Value, query: Query) -> Place {
        let document =
            Document { name: String::new(), text: self.text.text[self.bytes.clone()].to_owned(), named: false };
        let (found_path, found) = longest_prefix(value, query.path);
        let locate = |parsed: ParsedDocument| {
            let span = parsed.source_map()?.item(&self.items)?.span(query.path, query.is_about_key);
            let marked = parsed.text()[span.bytes].lines().next().unwrap_or_default();
            // A chart's values have no kind, which in a manifest would be a reason for doubt.
            let is_secret = parsed.may_hold_secret() && (parsed.has_manifest() || value.get("sops").is_some());
            Some(Place {
                width: marked.chars().count().max(1),
                quotable: if is_secret { 0..0 } else { self.bytes.clone() },
                certainty: if found_path.len() == query.path.len() { Certainty::Written } else { Certainty::Near },
                text: found.as_str().map(str::to_owned),
                ..Place::in_file(&self.text, true, Position::new(self.lines_before + span.line, span.column))
            })
        };
        let place = manifests::documents(&document, |_| true, locate).into_iter().flatten().next();
        let start = || Place::in_file(&self.text, true, Position::line(self.lines_before + 1));
        self.container.around(place.unwrap_or_else(start))
    }
}

impl Container {
    /// Turns a place in the text into one in a file.
    fn around(&self, inner: Place) -> Place {
        let outer = match self {
            Self::File { is_local } => return Place { is_local: *is_local, ..inner },
            Self::String(site) => site.place(),
        };
        let line_of =
            |place: &Place, line: u64| place.file.text.lines().nth(line.checked_sub(1)? as usize).map(str::to_owned);
        // A block of text starts on the line after its key, and has the same lines as its value. So has a whole file.
        let starts = [outer.line, 0];
        let start = |line: &str| line.trim().split(':').next().unwrap_or_default().to_owned();
        let same_line = starts.into_iter().find_map(|start_line| {
            let (own, in_file) = (line_of(&inner, inner.line)?, line_of(&outer, start_line + inner.line)?);
            let indent = |line: &str| (line.len() - line.trim_start().len()) as u64;
            let column = (inner.column + indent(&in_file)).saturating_sub(indent(&own)).max(1);
            (start(&own) == start(&in_file)).then_some((start_line + inner.line, column))
        });
        let quotable = if inner.quotable.is_empty() { 0..0 } else { outer.quotable.clone() };
        match same_line {
            Some((line, column)) => Place {
                line,
                column,
                quotable,
                width: inner.width,
                certainty: inner.certainty,
                text: inner.text,
                ..outer
            },
            None => Place { quotable, text: inner.text, ..outer },
        }
    }
}

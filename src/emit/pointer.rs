//! JSON pointers, as parts of URLs.

use std::rc::Rc;

/// A place in a file. Few are ever referred to, so the pointer is made only then.
pub(super) struct Place<'a> {
    pub base: Rc<str>,
    pub steps: Vec<&'a str>,
    pub further: &'a [String],
}

impl Place<'_> {
    pub(super) fn pointer(&self) -> String {
        let mut pointer = self.base.to_string();
        let steps = self.steps.iter().copied().chain(self.further.iter().map(String::as_str));
        steps.for_each(|step| push_step(&mut pointer, step));
        pointer
    }
}

/// Adds one step to a JSON pointer that is subschema of a URL.
fn push_step(pointer: &mut String, step: &str) {
    pointer.push('/');
    for byte in step.bytes() {
        match byte {
            b'~' => pointer.push_str("~0"),
            b'/' => pointer.push_str("~1"),
            b'-' | b'.' | b'_' | b'$' | b'0'..=b'9' | b'a'..=b'z' | b'A'..=b'Z' => pointer.push(byte.into()),
            other => pointer.push_str(&format!("%{other:02X}")),
        }
    }
}

pub(crate) fn fragment(name: &str) -> String {
    let mut fragment = "#/definitions".to_owned();
    push_step(&mut fragment, name);
    fragment
}

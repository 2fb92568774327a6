//! JSON pointers, written as the fragment of a `$ref`.

/// Adds one step to a pointer, escaped for both the pointer and the URL around it.
pub(super) fn push_step(pointer: &mut String, step: &str) {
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

/// The fragment that refers to the definition of this name.
pub(crate) fn fragment(name: &str) -> String {
    let mut fragment = "#/definitions".to_owned();
    push_step(&mut fragment, name);
    fragment
}

//! Indents compact JSON in one pass, with no limit on nesting.

pub(crate) fn indent(compact: &[u8], out: &mut Vec<u8>) {
    let (mut depth, mut in_string, mut is_escaped) = (0, false, false);
    let new_line = |out: &mut Vec<u8>, depth: usize| {
        out.push(b'\n');
        out.resize(out.len() + 2 * depth, b' ');
    };
    for (position, &byte) in compact.iter().enumerate() {
        if in_string {
            in_string = is_escaped || byte != b'"';
            is_escaped = !is_escaped && byte == b'\\';
            out.push(byte);
            continue;
        }
        let opens = |byte: u8| matches!(byte, b'{' | b'[');
        let closes = |byte: u8| matches!(byte, b'}' | b']');
        if closes(byte) && !opens(compact[position - 1]) {
            depth -= 1;
            new_line(out, depth);
        }
        out.push(byte);
        match byte {
            b'"' => in_string = true,
            b':' => out.push(b' '),
            b',' => new_line(out, depth),
            _ if opens(byte) && !compact.get(position + 1).copied().is_some_and(closes) => {
                depth += 1;
                new_line(out, depth);
            }
            _ => {}
        }
    }
}

#[cfg(test)]
mod tests {
    #[test]
    fn it_indents_as_serde_json_does() {
        let value = serde_json::json!({"a\\": ["{\",:", {}, [], {"b": [1, null]}], "c": {}});
        let mut indented = Vec::new();
        super::indent(value.to_string().as_bytes(), &mut indented);
        assert_eq!(String::from_utf8(indented).unwrap(), serde_json::to_string_pretty(&value).unwrap());
    }
}

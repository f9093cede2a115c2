//! Bytes as C string literals.

/// MSVC refuses string literals over 64 KiB, so longer data is an array of rows, which lie end to end.
const ROW: usize = 16 * 1024;
const LINE_WIDTH: usize = 112;

/// A one-line literal that holds only printable ASCII, whatever the bytes are.
pub fn string(bytes: &[u8]) -> String {
    quote(bytes, usize::MAX)
}

/// Defines `name` as an array that starts with the bytes.
pub fn array(name: &str, bytes: &[u8]) -> String {
    if bytes.len() <= ROW {
        return format!("static const u8 {name}[] =\n  {};\n", quote(bytes, LINE_WIDTH));
    }
    let rows: String = bytes.chunks(ROW).map(|row| format!("  {},\n", quote(row, LINE_WIDTH))).collect();
    format!("static const u8 {name}[][{ROW}] = {{\n{rows}}};\n")
}

fn quote(bytes: &[u8], line_width: usize) -> String {
    let mut text = String::from('"');
    let mut line_start = 0;
    for (at, &byte) in bytes.iter().enumerate() {
        if text.len() - line_start > line_width {
            text.push_str("\"\n  \"");
            line_start = text.len();
        }
        match byte {
            b'\n' => text.push_str("\\n"),
            // Two question marks could start a trigraph.
            b'"' | b'\\' | b'?' => text.extend(['\\', byte.into()]),
            b' '..=b'~' => text.push(byte.into()),
            _ => {
                let digit_follows = bytes.get(at + 1).is_some_and(u8::is_ascii_digit);
                text.push('\\');
                for shift in [6, 3, 0] {
                    if digit_follows || shift == 0 || byte >> shift != 0 {
                        text.push((b'0' + (byte >> shift & 7)).into());
                    }
                }
            }
        }
    }
    text + "\""
}

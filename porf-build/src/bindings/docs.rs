//! Carries a doc comment over to rustdoc.

/// The attribute for a JS comment, or else for `otherwise`.
pub fn attribute(comment: &str, otherwise: &str) -> String {
    format!("#[doc = {:?}]", without_doctests(if comment.is_empty() { otherwise } else { comment }))
}

/// Rustdoc takes any block of code for Rust, and runs it. So each fence gets a language, and nothing else can open one.
fn without_doctests(text: &str) -> String {
    let prose = |line: &str| {
        let words = line.split_whitespace().collect::<Vec<_>>().join(" ");
        words.replace("```", r"\`\`\`").replace("~~~", r"\~\~\~")
    };
    let (mut lines, mut is_fenced) = (Vec::new(), false);
    for line in text.split(['\n', '\r']) {
        let is_fence = ["```", "~~~"].iter().any(|fence| line.trim_start().starts_with(fence));
        is_fenced ^= is_fence;
        lines.push(match (is_fence, is_fenced) {
            (true, true) => "```text".into(),
            (true, false) => "```".into(),
            (false, true) => line.into(),
            (false, false) => prose(line),
        });
    }
    lines.extend(is_fenced.then(|| "```".into()));
    lines.join("\n")
}

#[test]
fn no_code_becomes_a_doctest() {
    let comment = "Adds.\n\n    add(1)\n> ```\n~~~js\n  add(2)\n~~~\n```rust\nadd(3)";
    assert_eq!(without_doctests(comment), "Adds.\n\nadd(1)\n> \\`\\`\\`\n```text\n  add(2)\n```\n```text\nadd(3)\n```");
}

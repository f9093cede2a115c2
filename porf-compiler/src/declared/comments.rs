//! Doc comments: their prose, and their JSDoc tags.

/// One `/** ... */`.
#[derive(Clone, Default)]
pub struct Comment {
    /// What comes before the first tag.
    prose: String,
    pub tags: Vec<Tag>,
}

/// As in `@param {number} [width=1] - In pixels.`
#[derive(Clone, Default)]
pub struct Tag {
    pub kind: String,
    pub r#type: Option<String>,
    pub name: String,
    pub is_optional: bool,
    pub text: String,
}

const PARAMETER: &[&str] = &["param", "arg", "argument"];
pub const RESULT: &[&str] = &["returns", "return"];
pub const PROPERTY: &[&str] = &["property", "prop"];

impl Comment {
    /// The one that `before` ends with, if it does and that defines no type of its own.
    pub fn ending(before: &str) -> Self {
        let inside = before.trim_end().strip_suffix("*/").and_then(|open| Some(open.rsplit_once("/**")?.1));
        let comment = inside.filter(|inside| !inside.contains("*/")).map(Self::parse);
        comment.filter(|it| it.tag(&["typedef", "callback", "license"]).is_none()).unwrap_or_default()
    }

    /// All that have a `@typedef`.
    pub fn with_typedefs(text: &str) -> impl Iterator<Item = Self> {
        let insides = text.split("*/").filter_map(|piece| Some(piece.rsplit_once("/**")?.1));
        insides.filter(|inside| inside.contains("@typedef")).map(Self::parse)
    }

    fn parse(inside: &str) -> Self {
        let (mut sections, mut is_fenced) = (vec![String::new()], false);
        for line in inside.lines().map(str::trim) {
            let line = line.strip_prefix('*').map_or(line, |rest| rest.strip_prefix(' ').unwrap_or(rest));
            is_fenced ^= line.trim_start().starts_with("```");
            let mut pieces = if is_fenced { vec![line] } else { split_at_tags(line) }.into_iter();
            sections.last_mut().into_iter().for_each(|last| last.extend(pieces.next()));
            sections.extend(pieces.map(str::to_owned));
            sections.last_mut().into_iter().for_each(|last| last.push('\n'));
        }
        Self { prose: sections[0].trim().to_owned(), tags: sections[1..].iter().map(|it| Tag::parse(it)).collect() }
    }

    pub fn tag(&self, kinds: &[&str]) -> Option<&Tag> {
        self.all(kinds).next()
    }

    pub fn all<'a>(&'a self, kinds: &[&str]) -> impl Iterator<Item = &'a Tag> {
        self.tags.iter().filter(move |tag| kinds.contains(&tag.kind.as_str()))
    }

    /// The tag of a parameter. A pattern has no name, and goes by its position.
    pub fn parameter(&self, name: Option<&str>, position: usize) -> Option<&Tag> {
        let mut tags = self.all(PARAMETER).filter(|tag| !tag.name.contains('.'));
        if let Some(name) = name { tags.find(|tag| tag.name == name) } else { tags.nth(position) }
    }

    /// The prose, and what the tags say of parameters and the result, as Markdown.
    pub fn doc(&self) -> String {
        let described = |tag: &&Tag| !tag.text.is_empty();
        let parameters = self.all(PARAMETER).filter(described).map(|tag| format!("- `{}`: {}", tag.name, tag.text));
        let result = self.tag(RESULT).filter(described).map(|tag| format!("Returns: {}", tag.text));
        let parts = [self.prose.clone(), parameters.collect::<Vec<_>>().join("\n"), result.unwrap_or_default()];
        parts.into_iter().filter(|part| !part.is_empty()).collect::<Vec<_>>().join("\n\n")
    }
}

/// The text before the first `@` that starts a word, and then the text after each.
fn split_at_tags(line: &str) -> Vec<&str> {
    let starts_tag = |&(at, _): &(usize, &str)| {
        line[..at].chars().next_back().is_none_or(char::is_whitespace)
            && line[at + 1..].starts_with(|c: char| c.is_ascii_alphabetic())
    };
    let (mut pieces, mut start) = (Vec::new(), 0);
    for (at, _) in line.match_indices('@').filter(starts_tag) {
        pieces.push(&line[std::mem::replace(&mut start, at + 1)..at]);
    }
    pieces.push(&line[start..]);
    pieces
}

impl Tag {
    fn parse(section: &str) -> Self {
        let (kind, rest) = section.split_at(section.find(|c: char| !c.is_alphanumeric()).unwrap_or(section.len()));
        let (r#type, mut rest) = bracketed(rest, ['{', '}']);
        let mut tag = Self { kind: kind.into(), r#type: r#type.map(|it| it.trim().into()), ..Self::default() };
        if !RESULT.contains(&kind) {
            let (optional, after) = bracketed(rest, ['[', ']']);
            let (name, after) = match optional {
                Some(inside) => (inside.split('=').next().unwrap_or(inside), after),
                None => after.split_once(char::is_whitespace).unwrap_or((after, "")),
            };
            (tag.name, tag.is_optional, rest) = (name.trim().into(), optional.is_some(), after);
        }
        tag.text = rest.trim().trim_start_matches("- ").into();
        tag
    }
}

/// What the brackets at the start of the text hold, if it starts with some, and the rest.
fn bracketed(text: &str, [open, close]: [char; 2]) -> (Option<&str>, &str) {
    let (text, mut depth) = (text.trim_start(), 0);
    let closes = |c| {
        depth += i32::from(c == open) - i32::from(c == close);
        depth == 0
    };
    let end = text.starts_with(open).then(|| text.find(closes)).flatten();
    end.map_or((None, text), |end| (Some(&text[1..end]), text[end + 1..].trim_start()))
}

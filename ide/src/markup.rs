//! Rich text that keeps a user's words apart from markup.
//!
//! Features build it from blocks, and only this file writes Markdown. A doc comment or a file name
//! therefore cannot turn into a link, an image or HTML.

use fmag_lang::Location;
use serde_json::{Value, json};

/// A sequence of blocks.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Markup(Vec<Block>);

#[derive(Clone, Debug, PartialEq)]
enum Block {
    /// Prose, in which only `code spans` have a meaning.
    Text(String),
    Strong(String),
    /// One line that leads to a place in the source.
    Link(String, Location),
    Code {
        language: &'static str,
        text: String,
    },
    Rule,
}

impl Markup {
    /// Adds paragraphs, unless `text` is blank.
    pub fn text(&mut self, text: impl Into<String>) -> &mut Self {
        let text = text.into();
        if !text.trim().is_empty() {
            self.0.push(Block::Text(text));
        }
        self
    }

    /// Adds one line in bold.
    pub fn strong(&mut self, text: impl Into<String>) -> &mut Self {
        self.0.push(Block::Strong(text.into()));
        self
    }

    /// Adds one line, which leads to the place if there is one.
    pub fn link(&mut self, text: impl Into<String>, place: Option<Location>) -> &mut Self {
        self.0.push(match place {
            Some(place) => Block::Link(text.into(), place),
            None => Block::Text(text.into()),
        });
        self
    }

    /// Adds lines in a fixed-width font, unless there are none.
    pub fn code(&mut self, language: &'static str, text: impl AsRef<str>) -> &mut Self {
        let text = text.as_ref().trim_end().to_owned();
        if !text.is_empty() {
            self.0.push(Block::Code { language, text });
        }
        self
    }

    pub fn rule(&mut self) -> &mut Self {
        self.0.push(Block::Rule);
        self
    }

    /// Puts these blocks before all others, with a rule between them.
    pub fn lead_with(&mut self, mut first: Self) {
        if !self.0.is_empty() {
            first.rule();
        }
        self.0.splice(..0, first.0);
    }

    pub fn to_plain_text(&self) -> String {
        let blocks = self.0.iter().filter_map(|block| match block {
            Block::Text(text)
            | Block::Strong(text)
            | Block::Link(text, _)
            | Block::Code { text, .. } => Some(&**text),
            Block::Rule => None,
        });
        blocks.collect::<Vec<_>>().join("\n\n")
    }

    /// Each block's `kind` and `text`, for a page that builds the elements itself.
    pub fn to_json(&self) -> Vec<Value> {
        let blocks = self.0.iter().map(|block| match block {
            Block::Text(text) | Block::Link(text, _) => ("text", &**text),
            Block::Strong(text) => ("strong", &**text),
            Block::Code { text, .. } => ("code", &**text),
            Block::Rule => ("rule", ""),
        });
        let objects = blocks.map(|(kind, text)| json!({ "kind": kind, "text": text }));
        objects.collect()
    }

    pub fn to_markdown(&self) -> String {
        self.to_linked_markdown(&|_| None)
    }

    /// With a link after each line that has a place, if `address` knows its percent-encoded URL.
    pub fn to_linked_markdown(&self, address: &dyn Fn(&Location) -> Option<String>) -> String {
        let blocks = self.0.iter().map(|block| match block {
            Block::Text(text) => text
                .split(['\n', '\r'])
                .map(escape_line)
                .collect::<Vec<_>>()
                .join("\n"),
            Block::Strong(text) => format!("**{}**", escape_line(text)),
            Block::Link(text, place) => {
                let link = address(place).map(|url| format!(" [Go there](<{url}>)"));
                escape_line(text) + &link.unwrap_or_default()
            }
            Block::Code { language, text } => {
                let longest = text.split(|c| c != '`').map(str::len).max().unwrap_or(0);
                let fence = "`".repeat(longest.max(2) + 1);
                format!("{fence}{language}\n{text}\n{fence}")
            }
            Block::Rule => "---".to_owned(),
        });
        blocks.collect::<Vec<_>>().join("\n\n")
    }
}

/// Escapes all but the code spans. It escapes little, as some editors show the backslashes.
fn escape_line(line: &str) -> String {
    let mut rest = line.trim();
    let mut escaped = String::new();
    let is_underline = !rest.is_empty() && rest.chars().all(|c| "-=: ".contains(c));
    if rest.starts_with(['#', '>']) || is_underline {
        escaped.push('\\');
    }
    while let Some(character) = rest.chars().next() {
        let after = &rest[character.len_utf8()..];
        if character == '`'
            && let Some(length @ 1..) = after.find('`')
            && !after[length + 1..].starts_with('`')
            && !escaped.ends_with('`')
        {
            escaped.push_str(&rest[..length + 2]);
            rest = &after[length + 1..];
            continue;
        }
        let is_markup = match character {
            '\\' | '`' | '*' | '~' | '|' | '&' | '<' | '$' => true,
            // A link needs one of these after its text, or a definition elsewhere.
            ']' => after.starts_with(['(', '[', ':']),
            '_' => {
                !(escaped.ends_with(char::is_alphanumeric)
                    && after.starts_with(char::is_alphanumeric))
            }
            _ => false,
        };
        if is_markup {
            escaped.push('\\');
        }
        escaped.push(character);
        rest = after;
    }
    escaped
}

#[cfg(test)]
mod tests {
    use super::*;

    fn markdown(text: &str) -> String {
        Markup::default().text(text).to_markdown()
    }

    #[test]
    fn prose_keeps_code_spans_and_nothing_else() {
        assert_eq!(
            markdown("`a * b` in [0, 1], max_x"),
            "`a * b` in [0, 1], max_x"
        );
        assert_eq!(
            markdown("![x](y) <b> _a_ *b*"),
            r"![x\](y) \<b> \_a\_ \*b\*"
        );
        assert_eq!(markdown("# a\n===\n```"), "\\# a\n\\===\n\\`\\`\\`");
        assert_eq!(markdown("`<b>``"), r"\`\<b>\`\`");
    }

    #[test]
    fn code_cannot_close_its_own_fence() {
        assert_eq!(
            Markup::default().code("sl", "```").to_markdown(),
            "````sl\n```\n````"
        );
    }
}

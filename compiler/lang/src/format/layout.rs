//! Where lines break, and how far each is indented.

use super::spacing::Word;
use crate::parse::TokenKind::{
    self, At, BlockComment, CloseBrace, CloseBracket, CloseParen, Colon, Comma, Const, Else, Fn,
    Import, Name, OpenBrace, OpenBracket, OpenParen, Question, Semicolon, Times,
};
use crate::parse::tokenize;

const INDENT: &str = "    ";

/// What stands between two tokens, from the least to the most.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Break {
    Nothing,
    Line,
    BlankLine,
}

impl Break {
    fn of(gap: &str) -> Self {
        match gap.matches(['\n', '\r']).count() - gap.matches("\r\n").count() {
            0 => Self::Nothing,
            1 => Self::Line,
            _ => Self::BlankLine,
        }
    }
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum Shape {
    File,
    /// `{`, a line for each statement, `}`.
    Block,
    /// `{ return x; }`
    InlineBlock,
    /// `{`, a line for each field, `}`.
    Fields,
    /// Brackets with their first element on a line of its own.
    List,
    /// Any other brackets.
    Brackets,
}

/// The file, or a pair of brackets that is still open.
#[derive(Clone, Copy)]
struct Group {
    shape: Shape,
    /// The indentation of the closing bracket.
    indent: usize,
    /// How many `?` still wait for their `:`.
    conditionals: usize,
}

/// The formatted text so far.
pub(super) struct Layout {
    text: String,
    line_ending: &'static str,
    group: Group,
    outer: Vec<Group>,
    /// The group that was closed last.
    closed: Shape,
    /// The indentation of the last line.
    indent: usize,
    /// Whether the next `{` is that of a struct.
    is_in_struct: bool,
    /// The last token that is not a comment.
    previous: Option<Word>,
    is_after_comment: bool,
    /// The break that comes before anything but a trailing comment or an `else`.
    owed: Break,
}

impl Layout {
    pub(super) fn new(line_ending: &'static str) -> Self {
        Self {
            text: String::new(),
            line_ending,
            group: Group {
                shape: Shape::File,
                indent: 0,
                conditionals: 0,
            },
            outer: Vec::new(),
            closed: Shape::File,
            indent: 0,
            is_in_struct: false,
            previous: None,
            is_after_comment: false,
            owed: Break::Nothing,
        }
    }

    pub(super) fn len(&self) -> usize {
        self.text.len()
    }

    pub(super) fn finish(self, mark: &str) -> String {
        let ending = if self.text.is_empty() {
            ""
        } else {
            self.line_ending
        };
        [mark, &self.text, ending].concat()
    }

    /// Adds a comment, which had `gap` before it.
    pub(super) fn comment(&mut self, kind: TokenKind, spelling: &str, gap: &str) {
        let is_to_line_end = kind != BlockComment;
        match Break::of(gap) {
            _ if self.text.is_empty() => {}
            // Its author may have lined it up with the comments around it.
            Break::Nothing if is_to_line_end && gap.starts_with(' ') => {
                self.text
                    .push_str(gap.split(['\t', '\x0C']).next().unwrap_or(" "));
            }
            Break::Nothing if is_to_line_end || !self.is_after(|word| word.clings_right) => {
                self.text.push(' ');
            }
            Break::Nothing => {}
            written => self.start_line(written.max(self.owed), self.indent_of(kind)),
        }
        self.text
            .push_str(spelling.trim_end_matches([' ', '\t', '\x0C']));
        self.is_after_comment = true;
        if is_to_line_end {
            self.owed = self.owed.max(Break::Line);
        }
    }

    /// Adds a token, which had `gap` before it and has `rest` after it.
    pub(super) fn token(&mut self, kind: TokenKind, spelling: &str, gap: &str, rest: &str) {
        let is_in_brackets = matches!(self.group.shape, Shape::List | Shape::Brackets);
        let kind = if kind == Semicolon && is_in_brackets {
            Times
        } else {
            kind
        };
        if self.outer.is_empty() && self.is_between_statements() {
            self.is_in_struct = spelling == "struct";
        }
        let word = Word::new(kind, spelling, self.previous, self.group.conditionals > 0);
        match self.break_before(word, Break::of(gap)) {
            _ if self.text.is_empty() => {}
            Break::Nothing if self.is_after_comment && word.clings_left => {}
            Break::Nothing if self.is_after(|last| !last.needs_space_before(word)) => {}
            Break::Nothing => self.text.push(' '),
            wanted => self.start_line(wanted, self.indent_of(kind)),
        }
        self.text.push_str(spelling);
        self.owed = self.pass(kind, rest);
        self.previous = Some(word);
        self.is_after_comment = false;
    }

    /// Whether the text ends in a token that passes the test.
    fn is_after(&self, test: impl FnOnce(Word) -> bool) -> bool {
        !self.is_after_comment && self.previous.is_some_and(test)
    }

    fn is_after_opening(&self) -> bool {
        self.is_after(|word| matches!(word.kind, OpenBrace | OpenParen | OpenBracket))
    }

    fn is_between_statements(&self) -> bool {
        self.previous.is_none_or(|word| match word.kind {
            Comma => self.group.shape == Shape::Fields,
            kind => matches!(kind, Semicolon | OpenBrace | CloseBrace),
        })
    }

    fn break_before(&self, word: Word, written: Break) -> Break {
        let least = written.max(self.owed);
        match word.kind {
            CloseBrace if self.group.shape == Shape::InlineBlock => Break::Nothing,
            CloseBrace => Break::Line,
            CloseParen | CloseBracket => least.min(Break::Line),
            _ if self.is_after_comment => least,
            // Arms of one line each may stand under one another.
            Else if self.closed == Shape::InlineBlock => written.min(Break::Line),
            Else => Break::Nothing,
            _ if self.is_between_statements() => least,
            OpenBrace | Semicolon | Times | Comma => Break::Nothing,
            OpenParen | OpenBracket | Colon if word.clings_left => Break::Nothing,
            _ => least,
        }
    }

    /// The indentation of a line that starts with this token.
    fn indent_of(&self, kind: TokenKind) -> usize {
        let Group { shape, indent, .. } = self.group;
        let follows = |kinds: &[_]| self.previous.is_some_and(|word| kinds.contains(&word.kind));
        match (shape, kind) {
            (_, CloseBrace | CloseParen | CloseBracket) => indent,
            (Shape::File, At | Fn | Const | Import | OpenBrace) => 0,
            (Shape::File, _) if kind.is_comment() && follows(&[CloseParen, Name]) => 0,
            (Shape::File, _) => usize::from(!self.is_between_statements()),
            (Shape::Brackets, _) | (_, OpenBrace) => indent + 1,
            (Shape::List, _) if kind.is_comment() || follows(&[Comma, OpenParen, OpenBracket]) => {
                indent + 1
            }
            // A field may stand below its attributes.
            (Shape::Fields, At | Name) if follows(&[CloseParen]) => indent + 1,
            (Shape::Fields, _) if kind.is_comment() => indent + 1,
            _ if self.is_between_statements() => indent + 1,
            _ => indent + 2,
        }
    }

    fn start_line(&mut self, wanted: Break, indent: usize) {
        let is_first_in_group = self.is_after_opening();
        if is_first_in_group && self.group.shape == Shape::Brackets {
            self.group.shape = Shape::List;
        }
        self.text.push_str(self.line_ending);
        if wanted == Break::BlankLine && !is_first_in_group {
            self.text.push_str(self.line_ending);
        }
        self.text.push_str(&INDENT.repeat(indent));
        self.indent = indent;
        self.owed = Break::Nothing;
    }

    /// Keeps track of the groups, and gives the break that must follow the token.
    fn pass(&mut self, kind: TokenKind, rest: &str) -> Break {
        match kind {
            Question => self.group.conditionals += 1,
            Colon => self.group.conditionals = self.group.conditionals.saturating_sub(1),
            OpenParen | OpenBracket => self.open(Shape::Brackets, self.indent),
            OpenBrace if stays_inline(rest) => self.open(Shape::InlineBlock, self.indent_of(kind)),
            OpenBrace => {
                let shape = if self.is_in_struct {
                    Shape::Fields
                } else {
                    Shape::Block
                };
                self.open(shape, self.indent_of(kind));
                return Break::Line;
            }
            CloseParen | CloseBracket => self.close(),
            CloseBrace => {
                self.close();
                let is_long_item = self.closed != Shape::InlineBlock && self.outer.is_empty();
                return if is_long_item {
                    Break::BlankLine
                } else {
                    Break::Line
                };
            }
            Semicolon if self.group.shape != Shape::InlineBlock => return Break::Line,
            Comma if self.group.shape == Shape::Fields => return Break::Line,
            _ => {}
        }
        Break::Nothing
    }

    fn open(&mut self, shape: Shape, indent: usize) {
        self.outer.push(self.group);
        self.group = Group {
            shape,
            indent,
            conditionals: 0,
        };
    }

    fn close(&mut self) {
        self.closed = self.group.shape;
        self.group = self.outer.pop().unwrap_or(self.group);
    }
}

/// Whether the block whose text starts `rest` is empty, or one plain statement on one line.
fn stays_inline(rest: &str) -> bool {
    if rest.trim_start().starts_with('}') {
        return true;
    }
    let (mut statements, mut brackets) = (0, 0);
    for token in tokenize(rest) {
        brackets += i32::from(token.kind == OpenBracket) - i32::from(token.kind == CloseBracket);
        statements += usize::from(token.kind == Semicolon && brackets == 0);
        let has_break = rest[token.span.range()].contains(['\n', '\r']);
        match token.kind {
            CloseBrace => return true,
            kind if kind == OpenBrace || has_break || statements > 1 => break,
            _ => {}
        }
    }
    false
}

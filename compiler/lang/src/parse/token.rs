//! The lexer. Every byte of a file belongs to exactly one token.

use logos::{Lexer, Logos};

use crate::Span;
use crate::source::mark_length;

/// The words that cannot be names.
pub const KEYWORDS: &[&str] = fmag_bytecode::text::KEYWORDS;

/// The names of the built-in types.
pub const TYPE_NAMES: &[&str] = &[
    "f32", "f32x2", "f32x3", "f32x4", "bool", "boolx2", "boolx3", "boolx4", "f32x2x2", "f32x2x3",
    "f32x2x4", "f32x3x2", "f32x3x3", "f32x3x4", "f32x4x2", "f32x4x3", "f32x4x4",
];

/// What a token is.
#[derive(Logos, Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[allow(missing_docs, reason = "each variant stands beside its spelling")]
pub enum TokenKind {
    /// Spaces, tabs, line endings, and the byte order mark that a file may start with.
    #[regex(r"[ \t\r\n\x0c]+")]
    Whitespace,
    /// `// …`, without its line ending.
    #[token("//", rest_of_line)]
    #[token("////", rest_of_line)]
    LineComment,
    /// `/// …`, without its line ending.
    #[token("///", rest_of_line)]
    DocComment,
    /// `/* … */`. These do not nest.
    BlockComment,
    /// `/*` with no end: the rest of the text.
    #[token("/*", rest_of_comment)]
    UnclosedComment,

    #[regex("[A-Za-z_]", rest_of_word)]
    Name,
    /// A number with any letters that cling to it. The parser judges them.
    #[regex(r"\.?[0-9]", rest_of_number)]
    Number,
    /// Quoted text, up to the closing quote or the end of the line.
    #[token("\"", rest_of_string)]
    String,

    Break,
    Const,
    Continue,
    Else,
    False,
    Fn,
    For,
    If,
    Import,
    In,
    Let,
    Return,
    True,
    Var,

    #[token("(")]
    OpenParen,
    #[token(")")]
    CloseParen,
    #[token("{")]
    OpenBrace,
    #[token("}")]
    CloseBrace,
    #[token("[")]
    OpenBracket,
    #[token("]")]
    CloseBracket,
    #[token(",")]
    Comma,
    #[token(";")]
    Semicolon,
    /// The `;` of `[f32; 8]`, which ends no statement. The lexer calls it a `Semicolon`.
    Times,
    #[token(":")]
    Colon,
    #[token(".")]
    Dot,
    #[token("..")]
    DotDot,
    #[token("->")]
    Arrow,
    #[token("@")]
    At,
    #[token("?")]
    Question,
    #[token("+")]
    Plus,
    #[token("-")]
    Minus,
    #[token("*")]
    Star,
    #[token("/")]
    Slash,
    #[token("%")]
    Percent,
    #[token("!")]
    Bang,
    #[token("<")]
    Less,
    #[token("<=")]
    LessEqual,
    #[token(">")]
    Greater,
    #[token(">=")]
    GreaterEqual,
    #[token("==")]
    EqualEqual,
    #[token("!=")]
    BangEqual,
    #[token("&&")]
    AndAnd,
    #[token("||")]
    OrOr,
    #[token("=")]
    Equal,
    #[token("+=")]
    PlusEqual,
    #[token("-=")]
    MinusEqual,
    #[token("*=")]
    StarEqual,
    #[token("/=")]
    SlashEqual,
    #[token("%=")]
    PercentEqual,

    /// An operator that only other languages have.
    #[regex(r"\^|\*\*|&|\||<<|>>|===|!==")]
    ForeignOperator,
    /// A character that has no meaning outside comments.
    Unknown,
}

impl TokenKind {
    /// Whether this is whitespace or a complete comment.
    pub fn is_trivia(self) -> bool {
        self == Self::Whitespace || self.is_comment()
    }

    /// Whether this is a complete comment.
    pub fn is_comment(self) -> bool {
        matches!(
            self,
            Self::LineComment | Self::DocComment | Self::BlockComment
        )
    }

    /// Whether this is one of the [`KEYWORDS`].
    pub fn is_keyword(self) -> bool {
        (Self::Break as u8..=Self::Var as u8).contains(&(self as u8))
    }

    fn of_word(word: &str) -> Self {
        match word {
            "break" => Self::Break,
            "const" => Self::Const,
            "continue" => Self::Continue,
            "else" => Self::Else,
            "false" => Self::False,
            "fn" => Self::Fn,
            "for" => Self::For,
            "if" => Self::If,
            "import" => Self::Import,
            "in" => Self::In,
            "let" => Self::Let,
            "return" => Self::Return,
            "true" => Self::True,
            "var" => Self::Var,
            _ => Self::Name,
        }
    }
}

/// A token and its bytes.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Token {
    /// What it is.
    pub kind: TokenKind,
    /// Where it is.
    pub span: Span,
}

impl Token {
    /// What a doc comment says, without its slashes.
    pub(crate) fn doc_line(self, text: &str) -> Option<&str> {
        let line = text[self.span.range()].strip_prefix("///");
        let line = line.filter(|_| self.kind == TokenKind::DocComment)?;
        Some(line.strip_prefix(' ').unwrap_or(line).trim_end())
    }
}

/// The tokens of a file, whitespace and comments included. Joined, they give the text back.
///
/// ```
/// use fmag_lang::internal::syntax::{TokenKind::*, tokenize};
/// let kinds: Vec<_> = tokenize("0..4 // rows").map(|token| token.kind).collect();
/// assert_eq!(kinds, [Number, DotDot, Number, Whitespace, LineComment]);
/// ```
pub fn tokenize(text: &str) -> impl Iterator<Item = Token> + '_ {
    let start = mark_length(text);
    let mark = (start > 0).then_some(Token {
        kind: TokenKind::Whitespace,
        span: Span::new(0, start),
    });
    mark.into_iter().chain(lex(text, start))
}

/// The tokens from `start` on. Here a byte order mark is an error like any invisible character.
pub(super) fn lex(text: &str, start: usize) -> impl Iterator<Item = Token> + '_ {
    let mut lexer = TokenKind::lexer(text);
    lexer.bump(start);
    std::iter::from_fn(move || {
        let kind = match lexer.next()? {
            Ok(TokenKind::Name) => TokenKind::of_word(lexer.slice()),
            Ok(TokenKind::UnclosedComment) if lexer.slice()[2..].ends_with("*/") => {
                TokenKind::BlockComment
            }
            Ok(kind) => kind,
            Err(()) if lexer.slice().starts_with(char::is_alphabetic) => {
                rest_of_word(&mut lexer);
                TokenKind::Name
            }
            Err(()) => TokenKind::Unknown,
        };
        let span = lexer.span().into();
        Some(Token { kind, span })
    })
}

/// It must stop at all bytes beyond ASCII, or at none.
fn bump_until(lexer: &mut Lexer<TokenKind>, stop: impl Fn(u8) -> bool) {
    let rest = lexer.remainder();
    lexer.bump(rest.bytes().position(stop).unwrap_or(rest.len()));
}

fn rest_of_line(lexer: &mut Lexer<TokenKind>) {
    bump_until(lexer, |c| c == b'\n' || c == b'\r');
}

fn rest_of_comment(lexer: &mut Lexer<TokenKind>) {
    let rest = lexer.remainder();
    lexer.bump(rest.find("*/").map_or(rest.len(), |end| end + 2));
}

/// Letters beyond ASCII are refused later, once for the whole name.
fn rest_of_word(lexer: &mut Lexer<TokenKind>) {
    loop {
        bump_until(lexer, |c| !(c.is_ascii_alphanumeric() || c == b'_'));
        match lexer.remainder().chars().next() {
            Some(letter) if letter.is_alphabetic() => lexer.bump(letter.len_utf8()),
            _ => return,
        }
    }
}

fn rest_of_string(lexer: &mut Lexer<TokenKind>) {
    bump_until(lexer, |c| matches!(c, b'"' | b'\n' | b'\r'));
    lexer.bump(usize::from(lexer.remainder().starts_with('"')));
}

fn rest_of_number(lexer: &mut Lexer<TokenKind>) {
    bump_until(lexer, |c| !c.is_ascii_digit());
    let rest = lexer.remainder();
    if rest.starts_with('.') && !rest.starts_with("..") && !lexer.slice().starts_with('.') {
        lexer.bump(1);
    }
    rest_of_word(lexer);
    if lexer.slice().ends_with(['e', 'E'])
        && let [b'+' | b'-', b'0'..=b'9', ..] = lexer.remainder().as_bytes()
    {
        lexer.bump(1);
        rest_of_word(lexer);
    }
}

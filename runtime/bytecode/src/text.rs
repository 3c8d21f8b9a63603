//! Text as people save it, for sources, assembly and tables alike.

use std::borrow::Cow;

use encoding_rs::{UTF_16BE, UTF_16LE, WINDOWS_1252};

/// The words that source cannot use as names.
#[doc(hidden)]
pub const KEYWORDS: &[&str] = &[
    "break", "const", "continue", "else", "false", "fn", "for", "if", "import", "in", "let",
    "return", "true", "var",
];

/// "1 row", "2 rows".
#[doc(hidden)]
pub fn counted(number: usize, noun: &str) -> String {
    format!("{number} {noun}{}", if number == 1 { "" } else { "s" })
}

/// Bytes that are not text.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum DecodeError {
    /// There is a NUL character at this byte offset.
    #[error("not a text file: it has a NUL character at byte {0}")]
    Binary(usize),
    /// The text stops in the middle of a character, or has a number that is none.
    #[error("the file is {0} text, but damaged or cut short")]
    Damaged(&'static str),
}

/// How text is stored.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Encoding {
    /// UTF-8, ASCII, or a one-byte code page.
    Utf8,
    /// What Windows calls Unicode.
    Utf16Le,
    /// UTF-16 with the high byte first.
    Utf16Be,
}

impl Encoding {
    /// The encoding of text that starts with these bytes, and the length of its byte order mark.
    pub fn detect(start: &[u8]) -> (Self, usize) {
        match start {
            [0xEF, 0xBB, 0xBF, ..] => (Self::Utf8, 3),
            [0xFF, 0xFE, ..] => (Self::Utf16Le, 2),
            [0xFE, 0xFF, ..] => (Self::Utf16Be, 2),
            // Without a mark, an ASCII first character gives UTF-16 away.
            [1..=0x7F, 0, ..] => (Self::Utf16Le, 0),
            [0, 1..=0x7F, ..] => (Self::Utf16Be, 0),
            _ => (Self::Utf8, 0),
        }
    }

    /// The decoder for either kind of UTF-16.
    #[doc(hidden)]
    pub fn utf16(self) -> Option<&'static encoding_rs::Encoding> {
        match self {
            Self::Utf8 => None,
            Self::Utf16Le => Some(UTF_16LE),
            Self::Utf16Be => Some(UTF_16BE),
        }
    }

    /// The text of bytes without a mark, unless they are damaged UTF-16.
    #[doc(hidden)]
    pub fn decode(self, bytes: &[u8]) -> Option<Cow<'_, str>> {
        if let Some(utf16) = self.utf16() {
            return utf16.decode_without_bom_handling_and_without_replacement(bytes);
        }
        let stray = |bytes| WINDOWS_1252.decode_without_bom_handling(bytes).0;
        let parts = bytes.utf8_chunks();
        let parts = parts.flat_map(|it| [it.valid().into(), stray(it.invalid())]);
        Some(str::from_utf8(bytes).map_or_else(|_| String::from_iter(parts).into(), Cow::Borrowed))
    }
}

/// Decodes UTF-8 or UTF-16, and drops a byte order mark. Line endings stay as they are.
///
/// A byte that is not UTF-8 is read as Windows-1252, so an accent in a comment does no harm.
pub fn decode(bytes: &[u8]) -> Result<String, DecodeError> {
    let (encoding, mark) = Encoding::detect(bytes);
    let nul = match encoding {
        Encoding::Utf8 => bytes.iter().position(|&byte| byte == 0),
        _ => bytes.chunks(2).position(|it| it == [0, 0]).map(|at| 2 * at),
    };
    nul.map_or(Ok(()), |offset| Err(DecodeError::Binary(offset)))?;
    let text = encoding.decode(&bytes[mark..]);
    Ok(text.ok_or(DecodeError::Damaged("UTF-16"))?.into())
}

/// Decodes UTF-8, reading each byte that does not belong in it as Windows-1252.
pub fn decode_utf8(bytes: &[u8]) -> String {
    Encoding::Utf8.decode(bytes).unwrap_or_default().into()
}

/// A character that arrives by pasting, and looks like another or like nothing.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Confusable {
    /// What it is called, without an article: "no-break space".
    pub name: &'static str,
    /// The ASCII text that was probably meant. It is empty for an invisible character.
    pub replacement: &'static str,
}

/// Recognizes smart quotes, dashes, odd spaces, invisible characters and the like.
pub fn confusable(character: char) -> Option<Confusable> {
    let (name, replacement) = match character {
        '\u{2018}' => ("left smart single quote", "'"),
        '\u{2019}' => ("right smart single quote", "'"),
        '\u{201A}' | '\u{201B}' => ("smart single quote", "'"),
        '\u{201C}' => ("left smart quote", "\""),
        '\u{201D}' => ("right smart quote", "\""),
        '\u{201E}' | '\u{201F}' => ("smart quote", "\""),
        '«' | '»' => ("angle quote", "\""),
        '\u{2212}' => ("Unicode minus sign", "-"),
        '\u{2010}' => ("Unicode hyphen", "-"),
        '\u{2011}' => ("no-break hyphen", "-"),
        '\u{2012}' => ("figure dash", "-"),
        '\u{2013}' => ("en dash", "-"),
        '\u{2014}' | '\u{2015}' => ("em dash", "-"),
        '\u{FF0D}' | '\u{FE63}' => ("full-width minus sign", "-"),
        '×' => ("multiplication sign", "*"),
        '·' | '\u{22C5}' | '\u{2219}' => ("multiplication dot", "*"),
        '\u{2217}' => ("asterisk operator", "*"),
        '÷' => ("division sign", "/"),
        '\u{2215}' | '\u{2044}' => ("division slash", "/"),
        '≤' => ("less-than-or-equal sign", "<="),
        '≥' => ("greater-than-or-equal sign", ">="),
        '≠' => ("not-equal sign", "!="),
        '→' => ("right arrow", "->"),
        '…' => ("ellipsis", ".."),
        '\u{37E}' => ("Greek question mark", ";"),
        '\u{FF1B}' => ("full-width semicolon", ";"),
        '\u{FF0C}' => ("full-width comma", ","),
        '\u{FF1A}' => ("full-width colon", ":"),
        '\u{FF08}' => ("full-width left parenthesis", "("),
        '\u{FF09}' => ("full-width right parenthesis", ")"),
        '\u{FF1D}' => ("full-width equals sign", "="),
        '\u{FF0B}' => ("full-width plus sign", "+"),
        '\u{A0}' => ("no-break space", " "),
        '\u{202F}' => ("narrow no-break space", " "),
        '\u{2007}' => ("figure space", " "),
        '\u{2009}' => ("thin space", " "),
        '\u{3000}' => ("ideographic space", " "),
        '\u{2000}'..='\u{200A}' | '\u{205F}' | '\u{1680}' => ("typographic space", " "),
        '\u{2028}' | '\u{85}' => ("Unicode line separator", "\n"),
        '\u{2029}' => ("Unicode paragraph separator", "\n"),
        '\u{200B}' => ("zero-width space", ""),
        '\u{200C}' => ("zero-width non-joiner", ""),
        '\u{200D}' => ("zero-width joiner", ""),
        '\u{2060}' => ("invisible word joiner", ""),
        '\u{FEFF}' => ("zero-width no-break space or byte order mark", ""),
        '\u{AD}' => ("soft hyphen", ""),
        '\u{200E}' | '\u{200F}' | '\u{61C}' | '\u{202A}'..='\u{202E}' | '\u{2066}'..='\u{2069}' => {
            ("invisible text direction mark", "")
        }
        '\u{2061}'..='\u{2064}' | '\u{FE00}'..='\u{FE0F}' | '\u{34F}' | '\u{180E}' | '\u{3164}' => {
            ("invisible character", "")
        }
        '\t' | '\n' | '\r' => return None,
        control if control.is_control() => ("control character", ""),
        _ => return None,
    };
    Some(Confusable { name, replacement })
}

/// Names a character for a message: "no-break space (U+00A0)", "character `é` (U+00E9)".
pub fn describe(character: char) -> String {
    let code = u32::from(character);
    match confusable(character) {
        Some(Confusable { name, .. }) => format!("{name} (U+{code:04X})"),
        None if character.is_ascii_graphic() => format!("character `{character}`"),
        None => format!("character `{}` (U+{code:04X})", character.escape_debug()),
    }
}

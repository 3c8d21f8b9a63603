use fmag_bytecode::text::{DecodeError, confusable, decode, describe};

const TEXT: &str = "; é 𝄞\r\nx";

fn utf16(text: &str, bytes: fn(u16) -> [u8; 2]) -> Vec<u8> {
    text.encode_utf16().flat_map(bytes).collect()
}

#[test]
fn encodings_give_the_same_text() {
    for text in [TEXT.to_owned(), format!("\u{FEFF}{TEXT}")] {
        assert_eq!(decode(text.as_bytes()).unwrap(), TEXT);
        assert_eq!(decode(&utf16(&text, u16::to_le_bytes)).unwrap(), TEXT);
        assert_eq!(decode(&utf16(&text, u16::to_be_bytes)).unwrap(), TEXT);
    }
    assert_eq!(
        decode(b"caf\xE9 \x93a\x94 \x80\x9F").unwrap(),
        "café “a” €Ÿ"
    );
    assert_eq!(decode(b"\xE9 and \xC3\xA9").unwrap(), "é and é");
}

#[test]
fn what_is_not_text_is_refused() {
    assert_eq!(decode(b"FMAG\x01\0"), Err(DecodeError::Binary(5)));
    assert_eq!(decode(b"\xFF\xFEa\0b"), Err(DecodeError::Damaged("UTF-16")));
    assert_eq!(
        decode(b"\xFF\xFE\0\xD8"),
        Err(DecodeError::Damaged("UTF-16"))
    );
}

#[test]
fn pasted_characters_have_names() {
    assert_eq!(describe('−'), "Unicode minus sign (U+2212)");
    assert_eq!(describe('\u{200B}'), "zero-width space (U+200B)");
    assert_eq!(describe('é'), "character `é` (U+00E9)");
    assert_eq!(confusable('“').unwrap().replacement, "\"");
    assert_eq!(confusable('\t'), None);
}

//! Numbers as they are typed and printed.

use std::fmt::Write;

use fmag_bytecode::text;

/// Reads a decimal number, `inf`, `nan`, `true` or `false`. The error completes a sentence that
/// quotes the text.
pub fn parse(word: &str) -> Result<f32, String> {
    match word.parse::<f32>() {
        Ok(value) if value.is_infinite() && word.contains(|c: char| c.is_ascii_digit()) => {
            Err("is too large for an f32".to_owned())
        }
        Ok(value) => Ok(value),
        Err(_) if word.eq_ignore_ascii_case("true") => Ok(1.0),
        Err(_) if word.eq_ignore_ascii_case("false") => Ok(0.0),
        Err(_) => Err(
            match word.chars().find(|&c| text::confusable(c).is_some()) {
                Some(pasted) => {
                    format!("is not a number, because of its {}", text::describe(pasted))
                }
                None => "is not a number".to_owned(),
            },
        ),
    }
}

/// Appends the shortest decimal that reads back as `value`.
fn push(text: &mut String, value: f32) {
    // Unlike `Display`, `Debug` uses an exponent for very large and very small numbers.
    write!(text, "{value:?}").expect("a string takes any text");
    if text.ends_with(".0") {
        text.truncate(text.len() - 2);
    }
}

/// Appends the values with a separator between them, and ends the line.
pub fn push_line(text: &mut String, values: &[f32], separator: char) {
    for (index, &value) in values.iter().enumerate() {
        if index > 0 {
            text.push(separator);
        }
        push(text, value);
    }
    text.push('\n');
}

/// The shortest decimal that reads back as `value`.
pub fn show(value: f32) -> String {
    let mut text = String::new();
    push(&mut text, value);
    text
}

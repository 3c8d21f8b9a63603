//! The statements of a function in the making, and the names that they have taken.

use super::Language;
use super::dialect::Type;
use super::identifiers::Identifiers;

pub(super) struct Writer {
    pub language: Language,
    pub identifiers: Identifiers,
    pub text: String,
}

impl Writer {
    pub fn line(&mut self, statement: &str) {
        self.text.extend(["    ", statement, "\n"]);
    }

    /// Gives the name that the variable got.
    pub fn declare(&mut self, wish: &str, kind: Type, value: &str) -> String {
        let name = self.identifiers.fresh(wish);
        self.line(&self.language.declaration(&name, kind, value));
        name
    }

    /// An expression for any number.
    pub fn number(&mut self, number: f32) -> String {
        let bits = format!("{:#x}u", number.to_bits());
        match self.language.casts() {
            _ if number.is_finite() => self.language.literal(number),
            None if number.is_nan() => "NAN".into(),
            None if number < 0.0 => "-INFINITY".into(),
            None => "INFINITY".into(),
            // WGSL refuses a constant expression that is not finite.
            Some([_, from_bits]) if self.language == Language::Wgsl => {
                let name = self.identifiers.fresh("not_finite");
                self.line(&format!("var {name} = {bits};"));
                format!("{from_bits}({name})")
            }
            Some([_, from_bits]) => format!("{from_bits}({bits})"),
        }
    }
}

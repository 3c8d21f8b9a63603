//! What a user can choose, as it arrives in `initializationOptions` or under `settings.fmag`.

use serde_json::Value;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Settings {
    pub fast_math: bool,
    pub code_lens: bool,
    pub cost_hints: bool,
    pub type_hints: bool,
}

impl Default for Settings {
    fn default() -> Self {
        Self {
            fast_math: false,
            code_lens: true,
            cost_hints: true,
            type_hints: true,
        }
    }
}

impl Settings {
    /// Takes over each setting that `json` has, and keeps the others. Tells if any changed.
    pub fn update(&mut self, json: &Value) -> bool {
        let before = *self;
        let json = json.get("fmag").unwrap_or(json);
        for (path, setting) in [
            ("/fastMath", &mut self.fast_math),
            ("/codeLens", &mut self.code_lens),
            ("/inlayHints/cost", &mut self.cost_hints),
            ("/inlayHints/types", &mut self.type_hints),
        ] {
            *setting = json
                .pointer(path)
                .and_then(Value::as_bool)
                .unwrap_or(*setting);
        }
        *self != before
    }
}

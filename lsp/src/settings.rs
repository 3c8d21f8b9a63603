//! The settings as they arrive in `initializationOptions` or under `settings.fmag`.

use fmag_ide::Settings;
use serde_json::Value;

/// Takes over each setting that `json` has, and keeps the others. Tells if any changed.
pub fn update(settings: &mut Settings, json: &Value) -> bool {
    let before = *settings;
    let json = json.get("fmag").unwrap_or(json);
    for (path, setting) in [
        ("/fastMath", &mut settings.fast_math),
        ("/codeLens", &mut settings.code_lens),
        ("/inlayHints/cost", &mut settings.cost_hints),
        ("/inlayHints/types", &mut settings.type_hints),
    ] {
        *setting = json
            .pointer(path)
            .and_then(Value::as_bool)
            .unwrap_or(*setting);
    }
    *settings != before
}

//! Turns any text into a name that is free in all five languages.

use rustc_hash::{FxHashMap, FxHashSet};

/// Keywords, reserved words, types, predefined macros, and the functions that an export calls.
/// A family such as `vec2`, `float4x4` or `samplerCube` is listed by its [`stem`].
const RESERVED: &str = include_str!("reserved.txt");

/// What else `math.h` declares, also with an `f` or an `l` after it. A variable may hide these, but
/// a function would clash with them.
const IN_MATH_H: &str = "INFINITY NAN MAXFLOAT drem finite fpclassify gamma isfinite isgreater \
    isgreaterequal isinf isless islessequal islessgreater isnan isnormal isunordered j0 j1 jn \
    lgamma_r lgammaf_r lgammal_r remainder scalb signbit signgam significand y0 y1 yn";
const MACRO_PREFIXES: [&str; 4] = ["FP_", "HUGE_VAL", "M_", "MATH_"];

/// GLSL allows 1,024 characters, and C promises to tell 63 apart.
pub(super) const LONGEST: usize = 56;

/// The part of a name before its first digit or capital.
fn stem(name: &str) -> &str {
    let end = name.find(|it: char| it.is_ascii_digit() || it.is_ascii_uppercase());
    &name[..end.unwrap_or(name.len())]
}

fn is_in_math_h(name: &str) -> bool {
    let mut declared = IN_MATH_H.split_ascii_whitespace();
    declared.any(|it| matches!(name.strip_prefix(it), Some("" | "f" | "l")))
        || MACRO_PREFIXES.iter().any(|it| name.starts_with(it))
}

pub(super) struct Identifiers {
    reserved: FxHashSet<&'static str>,
    taken: FxHashSet<String>,
    /// The last number that each name was given.
    counts: FxHashMap<String, usize>,
}

impl Identifiers {
    pub fn new() -> Self {
        Self {
            reserved: RESERVED.split_ascii_whitespace().collect(),
            taken: FxHashSet::default(),
            counts: FxHashMap::default(),
        }
    }

    /// Whether a user can give a function this name.
    pub fn allows(&self, name: &str) -> bool {
        let rest = name.strip_prefix(stem(name)).unwrap_or_default();
        let is_type = rest.starts_with(|it: char| it.is_ascii_digit()) && self.is_reserved(name);
        name == plain(name) && !self.reserved.contains(name) && !is_type && !is_in_math_h(name)
    }

    fn is_reserved(&self, name: &str) -> bool {
        let has_reserved_affix = ["packed_", "texture_", "atomic_", "simdgroup_"]
            .iter()
            .any(|prefix| name.starts_with(prefix))
            || name.ends_with("_t");
        // Macros and HLSL's types start with a capital, and a host may define more of them.
        let is_capitalized = stem(name).is_empty();
        // The last is for `f16vec2` and its like.
        let mut families = [
            name,
            stem(name),
            name.get(..3)
                .filter(|it| stem(it).len() == 1)
                .unwrap_or_default(),
        ]
        .into_iter();
        is_capitalized || has_reserved_affix || families.any(|it| self.reserved.contains(it))
    }

    /// Takes a name as it is.
    pub fn keep(&mut self, name: &str) {
        self.taken.insert(name.to_owned());
    }

    /// A new name that is as near to `wish` as can be.
    pub fn fresh(&mut self, wish: &str) -> String {
        let base = plain(wish);
        let mut name = base.clone();
        loop {
            if self.is_reserved(&name) {
                name.push('_');
            }
            if self.taken.insert(name.clone()) {
                return name;
            }
            let count = self.counts.entry(base.clone()).or_insert(1);
            *count += 1;
            name = format!("{base}_{count}");
        }
    }
}

/// Runs of ASCII letters and digits, joined by single underscores, with a letter first.
pub(super) fn plain(text: &str) -> String {
    let words = text.split(|it: char| !it.is_ascii_alphanumeric());
    let mut name = Vec::from_iter(words.filter(|word| !word.is_empty())).join("_");
    // GLSL keeps `gl_` and `GL_` for itself, and a suffix would make them of `gl` and `GL`.
    let first = name.split('_').next().unwrap_or_default();
    if !name.starts_with(|it: char| it.is_ascii_alphabetic()) || first.eq_ignore_ascii_case("gl") {
        name.insert(0, 'v');
    }
    name.truncate(LONGEST);
    name.trim_end_matches('_').to_owned()
}

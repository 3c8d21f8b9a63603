//! The stages of the compiler read downward, in the order that `lib.rs` lists them.

use std::fs;
use std::path::{Path, PathBuf};

fn sources(path: &Path) -> Vec<PathBuf> {
    match fs::read_dir(path) {
        Ok(entries) => entries
            .flat_map(|it| sources(&it.unwrap().path()))
            .collect(),
        Err(_) => vec![path.with_extension("rs")],
    }
}

fn words(text: &str) -> impl Iterator<Item = &str> {
    text.split(|c: char| !c.is_alphanumeric() && c != '_')
        .filter(|it| !it.is_empty())
}

#[test]
fn no_stage_imports_a_later_one() {
    let root = fs::read_to_string("src/lib.rs").unwrap();
    let mut stages = Vec::new();
    for (stage, paragraph) in root.split("\n\n").enumerate() {
        let modules = paragraph.lines().filter_map(|line| line.split_once("mod "));
        stages.extend(modules.map(|(_, name)| (name.trim_end_matches(';'), stage)));
    }
    let stage_of = |module: &str| stages.iter().find(|it| it.0 == module).map(|it| it.1);
    let exports = root
        .lines()
        .filter_map(|line| line.strip_prefix("pub use "));
    let home = |name: &str| {
        exports
            .clone()
            .find(|it| words(it).any(|word| word == name))
    };
    assert!(stage_of("parse") < stage_of("check") && stage_of("check") < stage_of("report"));

    for &(module, own) in &stages {
        for file in sources(&Path::new("src").join(module)) {
            let text = fs::read_to_string(&file).unwrap();
            for import in text.split("\nuse crate::").skip(1) {
                let count = if import.starts_with('{') {
                    usize::MAX
                } else {
                    1
                };
                for name in words(import.split(';').next().unwrap()).take(count) {
                    let used = stage_of(name).or_else(|| stage_of(words(home(name)?).next()?));
                    assert!(used <= Some(own), "{} uses `{name}`", file.display());
                }
            }
        }
    }
}

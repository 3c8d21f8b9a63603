//! A database of its own, for trying edits out.

use fmag_lang::{Database, File};
use salsa::Setter;

/// Copies some files and all that they import, each with a text. The files come in the same order.
pub fn copy(db: &Database, files: &[File], text: impl Fn(File) -> String) -> (Database, Vec<File>) {
    let mut copy = db.emptied();
    let mut put = |file: File| {
        let copied = copy.set_text(file.path(db), text(file));
        (copied.set_search_paths(&mut copy)).to(file.search_paths(db).to_vec());
        copied
    };
    for imported in files.iter().flat_map(|file| file.with_imports(db)) {
        put(imported);
    }
    let copies = files.iter().map(|&file| put(file)).collect();
    (copy, copies)
}

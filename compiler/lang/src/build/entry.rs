//! Choosing the function that a program is made of.

use crate::item::Place;
use crate::wording::list;
use crate::{Code, Db, Diagnostic, File, Item, spelling};

const MOST_LISTED: usize = 12;

impl File {
    /// The function with this name, or else `main`, or else the only function. A test is only
    /// found by its name.
    ///
    /// A name chooses among overloads with its parameter types, as in `shade(f32x2, f32)`.
    pub fn entry<'db>(
        self,
        db: &'db dyn Db,
        name: Option<&str>,
    ) -> Result<Item<'db>, Box<Diagnostic>> {
        find(db, self, name)
    }
}

fn find<'db>(
    db: &'db dyn Db,
    file: File,
    name: Option<&str>,
) -> Result<Item<'db>, Box<Diagnostic>> {
    let items = file.items(db).iter().copied();
    let is_offered = |item: &Item| item.is_function(db) && (name.is_some() || !item.is_test(db));
    let functions: Vec<_> = items.filter(is_offered).collect();
    let wanted = name.unwrap_or("main").replace(' ', "");
    let is_wanted = |item: &Item| {
        let name = item.name(db);
        name == wanted || wanted.starts_with(name) && item.full_name(db).replace(' ', "") == wanted
    };
    let matches: Vec<_> = functions.iter().copied().filter(is_wanted).collect();
    let error = match (&matches[..], &functions[..], name) {
        (&[only], ..) | (&[], &[only], None) => return Ok(only),
        ([], ..) => missing(db, file, &functions, name),
        ([first, others @ ..], ..) => {
            let message = format!("`{wanted}` is overloaded, so it is not clear which to compile");
            let mut error =
                Diagnostic::new(Code::Entry, first.name_place(db), message).label("one overload");
            for other in others.iter().take(MOST_LISTED) {
                error.add_cause(other.name_place(db), "another");
            }
            error.hint(format!(
                "choose one with `--entry '{}'`",
                first.full_name(db)
            ))
        }
    };
    Err(Box::new(error.map(|place| place.locate(db))))
}

fn missing<'db>(
    db: &'db dyn Db,
    file: File,
    functions: &[Item<'db>],
    name: Option<&str>,
) -> Diagnostic<Place<'db>> {
    let path = file.path(db).display();
    let error = |message| Diagnostic::new(Code::Entry, Place::Top(file), message);
    let Some(&first) = functions.first() else {
        return error(format!("`{path}` has no function to compile"))
            .hint("add one, such as `fn main(x: f32) -> f32 { return x; }`");
    };
    let wanted = name.unwrap_or("main");
    let more = if functions.len() > MOST_LISTED {
        ", …"
    } else {
        ""
    };
    let named = |name| {
        functions
            .iter()
            .copied()
            .filter(move |it| it.name(db) == name)
    };
    let as_entry = |function: Item<'db>| match named(function.name(db)).count() {
        1 => function.name(db).to_owned(),
        _ => function.full_name(db),
    };
    let listed = functions.iter().take(MOST_LISTED);
    let listed = list(listed.map(|&function| format!("`{}`", as_entry(function))));
    let stem = wanted.split('(').next().unwrap_or(wanted).trim();
    let closest = || spelling::closest(stem, functions.iter().map(|it| it.name(db)));
    let meant = named(stem).next().or_else(|| named(closest()?).next());
    let meant = as_entry(meant.unwrap_or(first));
    let quote = if meant.contains('(') { "'" } else { "" };
    error(format!("`{path}` has no function `{wanted}`"))
        .note(format!("its functions are {listed}{more}"))
        .hint(format!(
            "choose one, as with `--entry {quote}{meant}{quote}`"
        ))
}

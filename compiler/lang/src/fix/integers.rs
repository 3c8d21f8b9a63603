//! The integers of pasted code. Here `/` and `=` keep the fraction and `010` is ten, so those are rewritten.

use rustc_hash::FxHashMap;

use super::scan::Words;
use crate::parse::TokenKind as T;
use crate::{Span, habits};

/// What a number is in its own language. An expression is the greatest of its parts.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Class<'a> {
    /// Written without a point. In C and WGSL that makes an integer, but not here.
    Whole,
    Integer,
    Other,
    Struct(&'a str),
}

/// An operand with more tokens is taken for no integer, which keeps the time linear.
const LONGEST: usize = 256;

/// The octal literals, in decimal, if the text declares anything as C does.
pub(super) fn octals(words: &Words) -> Vec<(Span, String)> {
    let is_c = |at| habits::type_name(words.text(at)).is_some() && words.kind(at + 1) == T::Name;
    let decimal = |at| {
        let digits = words.text(at).trim_end_matches(['u', 'U']);
        let value = u32::from_str_radix(digits.strip_prefix('0')?, 8).ok()?;
        Some((words.span(at), value.to_string()))
    };
    match (0..words.len()).any(is_c) {
        true => (0..words.len()).filter_map(decimal).collect(),
        false => Vec::new(),
    }
}

/// Whether a spelling of WGSL's own starts at a token.
fn is_wgsl_spelling(words: &Words, at: usize) -> bool {
    let (text, is_generic) = (words.text(at), words.kind(at + 1) == T::Less);
    match text {
        "i32" | "u32" => true,
        "array" | "var" => is_generic,
        "for" => words.kind(at + 1) == T::OpenParen && words.kind(at + 2) == T::Var,
        "@" => matches!(
            words.text(at + 1),
            "location" | "builtin" | "group" | "must_use"
        ),
        _ if words.kind(at) == T::Number => text.ends_with(['u', 'i']),
        _ => {
            (text.starts_with("vec") || text.starts_with("mat"))
                && habits::type_name(text).is_some()
                && (is_generic || text.ends_with(['f', 'h', 'i', 'u']))
        }
    }
}

fn is_bare_vector(words: &Words, at: usize) -> bool {
    matches!(words.text(at), "vec2" | "vec3" | "vec4") && words.kind(at + 1) == T::OpenParen
}

/// Puts `trunc` around each value that loses its fraction in its own language.
pub(super) fn truncations(words: &Words) -> Vec<(Span, String)> {
    let has_conversions =
        (0..words.len()).any(|at| words.text(at) == "f32" && words.kind(at + 1) == T::OpenParen);
    let is_stage = |at| {
        words.kind(at) == T::At && matches!(words.text(at + 1), "fragment" | "vertex" | "compute")
    };
    // One stray `vec2f` must not change what `1 / 4` means.
    let is_wgsl =
        (0..words.len()).any(|at| is_stage(at) || has_conversions && is_wgsl_spelling(words, at));
    let mut scanner = Scanner {
        words,
        names: FxHashMap::default(),
        declared: Vec::new(),
        fields: FxHashMap::default(),
        parameters: FxHashMap::default(),
        result: Class::Other,
        braces: 0,
        parens: 0,
        end_of_c: 0,
        open_struct: None,
        has_conversions,
        is_wgsl,
        edits: Vec::new(),
    };
    (0..words.len()).for_each(|at| scanner.visit(at));
    scanner.edits
}

struct Scanner<'a> {
    words: &'a Words<'a>,
    /// Each declaration of a name that is in scope, the innermost last.
    names: FxHashMap<&'a str, Vec<Class<'a>>>,
    /// The same names in order, with their depth: two for each block, and one for a header.
    declared: Vec<(&'a str, usize)>,
    /// Of each struct.
    fields: FxHashMap<&'a str, FxHashMap<&'a str, Class<'a>>>,
    /// Of each function in C's style. Overloads with as many parameters share one list.
    parameters: FxHashMap<(&'a str, usize), Vec<Class<'a>>>,
    /// Of the latest such function.
    result: Class<'a>,
    braces: usize,
    parens: usize,
    /// The token after the latest item in C's style, as far as that is known.
    end_of_c: usize,
    open_struct: Option<&'a str>,
    /// Whether there is an `f32(…)`, without which WGSL can do little with an integer.
    has_conversions: bool,
    is_wgsl: bool,
    edits: Vec<(Span, String)>,
}

impl<'a> Scanner<'a> {
    fn before(&self, at: usize) -> T {
        self.words.kind(at.wrapping_sub(1))
    }

    fn visit(&mut self, at: usize) {
        match self.words.kind(at) {
            T::OpenParen => self.parens += 1,
            T::CloseParen => self.parens = self.parens.saturating_sub(1),
            T::OpenBrace => (self.braces, self.parens) = (self.braces + 1, 0),
            T::CloseBrace => {
                (self.braces, self.open_struct) = (self.braces.saturating_sub(1), None);
                self.end_statement(at);
            }
            T::Semicolon if self.parens == 0 => self.end_statement(at),
            T::Slash => self.divide(at).unwrap_or(()),
            T::Equal | T::PlusEqual | T::MinusEqual | T::StarEqual | T::SlashEqual => {
                self.assign(at).unwrap_or(());
            }
            T::Return => self.convert(at + 1, self.result),
            T::Name => self.name(at),
            _ => {}
        }
    }

    fn end_statement(&mut self, last: usize) {
        if self.braces == 0 {
            self.end_of_c = last;
        }
        let depth = 2 * self.braces + usize::from(self.words.kind(last + 1) == T::Else);
        while let Some((name, _)) = self.declared.pop_if(|it| it.1 > depth) {
            self.names.get_mut(name).and_then(Vec::pop);
        }
    }

    fn name(&mut self, at: usize) {
        let (words, previous) = (self.words, at.wrapping_sub(1));
        let class = match (self.before(at), words.kind(at + 1)) {
            (T::Name, _) if words.text(previous) == "struct" => {
                return self.open_struct = Some(words.text(at));
            }
            (T::Name, _) if words.text(previous) == "define" => {
                self.end_of_c = self.operand_end(at + 1);
                self.value(at + 1, self.end_of_c)
            }
            (T::Name, next) => {
                let (class, is_item) = (self.written(previous), self.braces + self.parens == 0);
                let is_type = habits::type_name(words.text(previous)).is_some();
                if is_item && (is_type || class != Class::Other) {
                    self.end_of_c = usize::MAX;
                }
                match is_item && next == T::OpenParen {
                    true => self.header(at),
                    false => return self.declare_each(at, class),
                }
            }
            (T::Fn, T::OpenParen) => self.written(words.partner(at + 1) + 2),
            (_, T::OpenParen) => return self.call(at),
            (T::CloseParen, _) if self.is_cast(at.wrapping_sub(3)) => return,
            (T::Let | T::Var | T::Const, T::Equal) => {
                let is_index =
                    words.kind(at.wrapping_sub(3)) == T::For && self.before(at) == T::Var;
                match self.value(at + 2, self.list_item_end(at + 2)) {
                    Class::Whole if is_index && self.has_conversions => Class::Integer,
                    // Only a constant stays abstract.
                    Class::Whole if self.is_wgsl && self.before(at) != T::Const => Class::Integer,
                    class => class,
                }
            }
            (
                T::Let | T::Var | T::Const | T::OpenParen | T::CloseParen | T::OpenBrace | T::Comma,
                T::Colon,
            ) => self.written(at + 2),
            _ => return,
        };
        self.declare(at, class);
    }

    /// Notes a function's parameters, and gives the class of a call.
    fn header(&mut self, name: usize) -> Class<'a> {
        let words = self.words;
        let class = |(start, end): (usize, usize)| {
            let written = (start..end).find(|&at| habits::type_name(words.text(at)).is_some());
            written.map_or(Class::Other, |at| self.written(at))
        };
        let own = Vec::from_iter(self.list(name + 1).into_iter().map(class));
        let shared = self.parameters.entry((words.text(name), own.len()));
        let shared = shared.or_insert_with(|| own.clone());
        (shared.iter_mut().zip(own)).for_each(|(shared, own)| *shared = own.max(*shared));
        self.result = self.written(name - 1);
        self.result.max(self.named(name).unwrap_or(Class::Whole))
    }

    fn named(&self, at: usize) -> Option<Class<'a>> {
        self.names.get(self.words.text(at))?.last().copied()
    }

    fn call(&mut self, name: usize) {
        let arguments = self.named(name).map_or(Vec::new(), |_| self.list(name + 1));
        let parameters = self
            .parameters
            .get(&(self.words.text(name), arguments.len()));
        for ((start, _), class) in arguments
            .into_iter()
            .zip(parameters.cloned().unwrap_or_default())
        {
            self.convert(start, class);
        }
    }

    /// The first token of each item in the parentheses that open here, and the one after it.
    fn list(&self, open: usize) -> Vec<(usize, usize)> {
        let item = |start| (start, self.list_item_end(start));
        let next = |&(_, end): &_| (self.words.kind(end) == T::Comma).then(|| item(end + 1));
        Vec::from_iter(std::iter::successors(Some(item(open + 1)), next).take(LONGEST))
    }

    /// Whether a cast such as `(int)` opens here.
    fn is_cast(&self, open: usize) -> bool {
        let words = self.words;
        words.kind(open) == T::OpenParen
            && words.partner(open) == open + 2
            && habits::type_name(words.text(open + 1)).is_some()
            && match words.kind(open + 3) {
                T::Minus | T::Plus => self.named(open + 1).is_none(),
                next => matches!(next, T::Name | T::Number | T::OpenParen),
            }
    }

    /// `int a = 1, b;` outside parentheses, where a comma starts a parameter instead.
    fn declare_each(&mut self, mut at: usize, class: Class<'a>) {
        self.declare(at, class);
        loop {
            let end = self.list_item_end(at);
            if self.parens > 0
                || self.words.kind(end) != T::Comma
                || self.words.kind(end + 2) == T::Name
            {
                return;
            }
            at = end + 1;
            self.declare(at, class);
        }
    }

    fn declare(&mut self, at: usize, class: Class<'a>) {
        let name = self.words.text(at);
        if let Some(owner) = self.open_struct {
            self.fields.entry(owner).or_default().insert(name, class);
        } else {
            // A parameter or a loop's index belongs to the statement that follows.
            self.declared
                .push((name, 2 * self.braces + usize::from(self.parens > 0)));
            self.names.entry(name).or_default().push(class);
        }
    }

    /// The class of a type's numbers, as in `int`, `vec2<i32>` or `array<u32, 4>`.
    fn written(&self, mut at: usize) -> Class<'a> {
        let words = self.words;
        let has_arguments =
            |at| words.text(at) == "array" || habits::type_name(words.text(at)).is_some();
        while words.kind(at + 1) == T::Less && has_arguments(at) {
            at += 2;
        }
        match words.text(at) {
            name if self.fields.contains_key(name) => Class::Struct(name),
            name if habits::is_integer(name) => Class::Integer,
            _ => Class::Other,
        }
    }

    fn list_item_end(&self, start: usize) -> usize {
        let mut at = start;
        while at < start + LONGEST
            && !matches!(
                self.words.kind(at),
                T::Comma
                    | T::Semicolon
                    | T::CloseParen
                    | T::CloseBracket
                    | T::OpenBrace
                    | T::Whitespace
            )
        {
            at = self.words.partner(at) + 1;
        }
        at
    }

    /// The class of the tokens from `start` up to `end`.
    fn value(&self, start: usize, end: usize) -> Class<'a> {
        let words = self.words;
        let (mut at, mut whole) = (start, Class::Whole);
        if end <= start || end - start >= LONGEST {
            return Class::Other;
        }
        while at < end {
            if at == start
                || matches!(
                    self.before(at),
                    T::OpenParen | T::Comma | T::Question | T::Colon
                )
            {
                at = self.past_conditions(at, end);
            }
            let text = words.text(at);
            let class = match words.kind(at) {
                T::OpenParen if self.is_cast(at) => {
                    let class = self.written(at + 1);
                    at = self.operand_end(at) - 1;
                    class
                }
                T::Number if text.ends_with(['u', 'U', 'i']) => Class::Integer,
                T::Number if text.parse::<u64>().is_ok() || text.starts_with("0x") => Class::Whole,
                T::Name if matches!(text, "abs" | "min" | "max" | "clamp" | "sign") => Class::Whole,
                // WGSL takes the type of `vec2(…)` from its arguments.
                T::Name if self.is_wgsl && is_bare_vector(words, at) => Class::Whole,
                T::Name if text == "select" && words.kind(at + 1) == T::OpenParen => {
                    let first = at + 2;
                    let choices_end = self.list_item_end(self.list_item_end(first) + 1);
                    at = words.partner(at + 1).max(choices_end);
                    self.value(first, choices_end.min(end))
                }
                T::Name => {
                    let last = self.operand_end(at) - 1;
                    let mut class = self.named(at).unwrap_or_else(|| self.written(at));
                    while at < last {
                        at = words.partner(at + 1).max(at + 1);
                        if let (T::Dot, Class::Struct(owner)) = (self.before(at), class) {
                            let field = self.fields[owner].get(words.text(at));
                            class = field.copied().unwrap_or(Class::Other);
                        }
                    }
                    class
                }
                T::Plus | T::Minus | T::Star | T::Slash | T::Percent => Class::Whole,
                T::OpenParen | T::CloseParen | T::Comma | T::Colon | T::Equal => Class::Whole,
                _ => Class::Other,
            };
            (whole, at) = (whole.max(class), at + 1);
        }
        whole
    }

    /// Past each `condition ?` that starts at a token. Only the arms give a `?:` its class.
    fn past_conditions(&self, mut start: usize, end: usize) -> usize {
        let mut at = start;
        while at < end {
            match self.words.kind(at) {
                T::Question => start = at + 1,
                T::Colon | T::Comma | T::CloseParen | T::CloseBracket => break,
                _ => {}
            }
            at = self.words.partner(at) + 1;
        }
        start
    }

    /// Past the operand that starts at a token, with its sign, its casts and its suffixes.
    fn operand_end(&self, start: usize) -> usize {
        let words = self.words;
        let mut first = start;
        while first < start + LONGEST {
            first += match words.kind(first) {
                T::Minus | T::Plus => 1,
                _ if self.is_cast(first) => 3,
                _ => break,
            };
        }
        let mut at = words.partner(first).max(first) + 1;
        if self.is_generic_end(at + 2) {
            at += 3;
        }
        loop {
            at = match words.kind(at) {
                T::OpenParen | T::OpenBracket if at < start + LONGEST => words.partner(at) + 1,
                T::Dot if at < start + LONGEST => at + 2,
                _ => return at,
            };
        }
    }

    /// Whether this is the `>` of `vec2<i32>(`.
    fn is_generic_end(&self, at: usize) -> bool {
        let words = self.words;
        words.kind(at) == T::Greater
            && words.kind(at.wrapping_sub(2)) == T::Less
            && habits::type_name(words.text(at.wrapping_sub(3))).is_some()
    }

    /// The first token of the operands before `end` that are joined by `joints`.
    fn chain_start(&self, end: usize, joints: &[T]) -> Option<usize> {
        let (words, mut at) = (self.words, end);
        while end - at < LONGEST {
            at = words.partner(at.checked_sub(1)?).min(at - 1);
            let is_suffix = matches!(words.kind(at), T::OpenParen | T::OpenBracket);
            match self.before(at) {
                T::Greater if is_suffix && self.is_generic_end(at - 1) => at -= 3,
                T::Name | T::CloseBracket if is_suffix => {}
                T::CloseParen if words.kind(at) == T::OpenBracket => {}
                T::CloseParen if self.is_cast(at.wrapping_sub(3)) => {}
                T::Minus | T::Plus if self.is_cast(at.wrapping_sub(4)) => at -= 1,
                T::Minus | T::Plus if joints.contains(&self.before(at - 1)) => at -= 2,
                kind if kind == T::Dot || joints.contains(&kind) => at -= 1,
                _ => return Some(at),
            }
        }
        None
    }

    fn divide(&mut self, sign: usize) -> Option<()> {
        let words = self.words;
        let start = self.chain_start(sign, &[T::Star, T::Slash, T::Percent])?;
        let end = self.operand_end(sign + 1);
        let is_done =
            words.text(start.wrapping_sub(2)) == "trunc" && words.partner(start - 1) == end;
        let truncates = match self.value(start, sign).max(self.value(sign + 1, end)) {
            Class::Whole => sign < self.end_of_c || self.is_wgsl,
            class => class == Class::Integer,
        };
        if truncates && !is_done {
            self.truncate(start, end);
        }
        Some(())
    }

    fn truncate(&mut self, start: usize, end: usize) {
        let (first, last) = (self.words.span(start), self.words.span(end - 1));
        self.edits.push((Span::at(first.start), "trunc(".into()));
        self.edits.push((Span::at(last.end), ")".into()));
    }

    /// The token after the value that starts here, unless that is too long to read.
    fn value_end(&self, start: usize) -> Option<usize> {
        let end = self.list_item_end(start);
        let is_end = matches!(
            self.words.kind(end),
            T::Semicolon | T::Comma | T::CloseParen
        );
        (is_end && start < end && end - start < LONGEST).then_some(end)
    }

    /// C and HLSL drop the fraction of a value that goes where an integer is wanted.
    fn convert(&mut self, start: usize, wanted: Class) {
        if start < self.end_of_c
            && wanted == Class::Integer
            && let Some(end) = self.value_end(start)
            && self.value(start, end) == Class::Other
        {
            self.truncate(start, end);
        }
    }

    fn assign(&mut self, sign: usize) -> Option<()> {
        let words = self.words;
        let start = self.chain_start(sign, &[])?;
        let (target, kind) = (self.value(start, sign), words.kind(sign));
        if kind == T::Equal {
            // The fix of a declaration converts its value.
            let is_declared = self.before(start) == T::Name;
            return (!is_declared).then(|| self.convert(sign + 1, target));
        }
        let end = self.value_end(sign + 1)?;
        let has_fraction = match self.value(sign + 1, end) {
            Class::Other => sign < self.end_of_c,
            _ => kind == T::SlashEqual,
        };
        if target == Class::Integer && has_fraction {
            let (open, close) = match self.operand_end(sign + 1) == end {
                true => ("", ")"),
                false => ("(", "))"),
            };
            let (target, operator) = (words.quote(start, sign - 1), &words.text(sign)[..1]);
            let span = Span::new(words.span(sign).start, words.span(sign + 1).start);
            self.edits
                .push((span, format!("= trunc({target} {operator} {open}")));
            self.edits
                .push((Span::at(words.span(end - 1).end), close.into()));
        }
        Some(())
    }
}

//! The header of a `for` loop in the style of C, as a range.

use super::Reader;
use crate::parse::{TokenKind as T, Tokens};

/// A loop of literals is counted by running it, up to this many rounds.
const MOST_ROUNDS: usize = 1 << 16;

/// What takes the place of the header.
pub(super) struct Counting {
    /// `i in 0..4`
    pub range: String,
    /// Statements for the start of the body, each after a space.
    pub prelude: String,
}

impl Reader<'_> {
    /// The tokens are those between `=`, the two `;` and the `)`.
    pub(super) fn counting(
        &self,
        index: &str,
        [from, test, step]: [Tokens; 3],
    ) -> Option<Counting> {
        let comparison = self
            .kind(test.start + 1)
            .filter(|_| self.word(test.start) == index)?;
        let to = self.sum_from(test.start + 2);
        let rest = Tokens::new(test.end.min(to.end + 1), test.end);
        let also = match self.kind(to.end)? {
            T::AndAnd if self.is_conjunction(rest) => {
                format!(" if !({}) {{ break; }}", self.quote(rest))
            }
            _ if to.end == test.end => String::new(),
            _ => return None,
        };
        if from.is_empty()
            || to.is_empty()
            || self.value_from(from.start) != from
            || !self.is_sum(from)
        {
            return None;
        }
        let (step, [start, end]) = (
            self.step(index, step)?,
            [from, to].map(|it| self.literal(it)),
        );
        let goes_on: fn(&f32, &f32) -> bool = match (comparison, step > 0.0) {
            (T::Less, true) => f32::lt,
            (T::LessEqual, true) => f32::le,
            (T::Greater, false) => f32::gt,
            (T::GreaterEqual, false) => f32::ge,
            _ => return None,
        };
        let bound = |tokens| {
            self.literal(tokens)
                .map_or(self.quote(tokens).into(), |it| it.to_string())
        };
        let (first, one_more) = (bound(from), if goes_on(&0.0, &0.0) { " + 1" } else { "" });
        let is_plain = step == 1.0 && start.is_none_or(|it| it.fract() == 0.0);
        let last = match (start, end) {
            (Some(start), Some(end)) => {
                let values = std::iter::successors(Some(start), |it| Some(it + step));
                let count = values
                    .take(MOST_ROUNDS)
                    .take_while(|it| goes_on(it, &end))
                    .count();
                match count {
                    MOST_ROUNDS if is_plain => format!("{end}{one_more}"),
                    MOST_ROUNDS => return None,
                    _ if is_plain => (start + count as f32).to_string(),
                    _ => count.to_string(),
                }
            }
            _ if is_plain => format!("{}{one_more}", bound(to)),
            (_, Some(0.0)) if step == -1.0 => format!("{first}{one_more}"),
            _ if step == -1.0 => format!("{first} - ({}){one_more}", bound(to)),
            _ => return None,
        };
        if is_plain {
            let range = format!("{index} in {first}..{last}");
            return Some(Counting {
                range,
                prelude: also,
            });
        }
        let sign = if step > 0.0 { '+' } else { '-' };
        let factor = if step.abs() == 1.0 {
            String::new()
        } else {
            format!(" * {}", step.abs())
        };
        Some(Counting {
            range: format!("{index} in 0..{last}"),
            prelude: format!(" let {index} = {first} {sign} {index}{factor};{also}"),
        })
    }

    fn literal(&self, tokens: Tokens) -> Option<f32> {
        number(&self.quote(tokens).replace(' ', ""))
    }

    /// What `i++`, `i -= 2` or `i = i + 1` adds.
    fn step(&self, index: &str, tokens: Tokens) -> Option<f32> {
        let text = self.quote(tokens).replace(char::is_whitespace, "");
        let by = |sign: char| {
            let amount = |head: String| number(text.strip_prefix(&head)?);
            let is_one = [
                format!("{index}{sign}{sign}"),
                format!("{sign}{sign}{index}"),
            ]
            .contains(&text);
            let amount =
                amount(format!("{index}{sign}=")).or(amount(format!("{index}={index}{sign}")));
            amount.or(is_one.then_some(1.0))
        };
        by('+').or(by('-').map(|it| -it)).filter(|&it| it != 0.0)
    }
}

fn number(text: &str) -> Option<f32> {
    let digits = text.strip_suffix(['u', 'U', 'i', 'f', 'F']).unwrap_or(text);
    digits.parse().ok().filter(|it: &f32| it.is_finite())
}

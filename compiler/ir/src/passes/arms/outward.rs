//! Moves a monotone routine out of a minimum or a maximum, so that it runs once.

use rustc_hash::FxHashMap;

use super::terms::{Kind, Role, Side, Term, Terms};
use crate::plan::Callee;

/// The square of anything larger may overflow.
const LARGEST_SQUARED: f32 = 1e18;

/// An arm that is `scale * routine(argument) + rest`.
struct Application {
    callee: Callee,
    role: Role,
    scale: f32,
    rest: Term,
    argument: Term,
}

/// `min(f(a) + r, f(b) + r)` is `f(min(a, b)) + r`.
pub(super) fn rule(terms: &mut Terms, side: Side, arms: &[Term]) -> Term {
    let origin = terms.origin;
    let (mut groups, mut indices) = (Vec::<Vec<_>>::new(), FxHashMap::default());
    let mut new = Vec::new();
    for &arm in arms {
        match application(terms, arm).or_else(|| with_companions(terms, arm)) {
            Some(it) => {
                let key = (it.callee, it.scale.to_bits(), it.rest);
                let index = *indices.entry(key).or_insert(groups.len());
                groups.resize_with(groups.len().max(index + 1), Vec::new);
                groups[index].push((arm, it));
            }
            None => new.push(arm),
        }
    }
    for group in groups {
        let (arm, first) = &group[0];
        if group.len() == 1 {
            new.push(*arm);
            continue;
        }
        let inner = match first.role {
            Role::Falling => side.scaled(-first.scale),
            _ => side.scaled(first.scale),
        };
        terms.origin = origin;
        let argument = terms.extremum(inner, group.iter().map(|it| it.1.argument));
        let call = terms.call(first.callee, first.role, &[argument]);
        new.push(terms.add(call, first.scale, first.rest));
    }
    terms.origin = origin;
    terms.extremum(side, new)
}

fn application(terms: &mut Terms, arm: Term) -> Option<Application> {
    let (multiples, _) = terms.as_sum(arm);
    let (part, scale) = *multiples.iter().rfind(|it| terms[it.0].has_call)?;
    match terms.kind(part).clone() {
        Kind::Call(callee, role, arguments) if role != Role::Quotient => Some(Application {
            callee,
            role,
            scale: scale.0,
            rest: terms.without(arm, part),
            argument: arguments[0],
        }),
        _ => None,
    }
}

/// `max(b, sqrt(q) - r)` is `sqrt(max((b + r)², q)) - r`, where a negative `b + r` is not squared.
/// That loses the slope where `b + r` is 0.
fn with_companions(terms: &mut Terms, arm: Term) -> Option<Application> {
    let (side, arms) = terms.as_extremum(arm).filter(|_| !terms.has_slopes)?;
    let (calls, plain): (Vec<_>, Vec<_>) = arms.iter().partition(|&&it| terms[it].has_call);
    let it = application(terms, *calls.first().filter(|_| calls.len() == 1)?)?;
    if it.role != Role::Root || side.scaled(it.scale) != Side::Max {
        return None;
    }
    let companions = terms.at(arm).extremum(side, plain);
    let offset = terms.scaled(it.rest, -1.0 / it.scale);
    let radius = terms.spread(companions, 1.0 / it.scale, offset);
    (terms[radius].bounds.size() < LARGEST_SQUARED).then(|| {
        let square = terms.unrooted(radius, 0.0);
        let argument = terms.extremum(Side::Max, [it.argument, square]);
        Application { argument, ..it }
    })
}

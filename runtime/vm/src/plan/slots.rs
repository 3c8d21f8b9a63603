//! The second half of planning: a slot for each variable.

use super::variables::Life;

/// Each variable's slot, and the number of slots.
///
/// A variable takes the slot that was freed last, since that is the likeliest to be in cache.
pub fn assign_slots(lives: &[Life], fast_slots: u32) -> (Vec<u32>, u32) {
    let births = sorted_by(lives, |life| life.first_store);
    let deaths = sorted_by(lives, |life| life.last_load);
    let mut deaths = deaths.into_iter().peekable();
    let is_fast = choose_fast(lives, &births, fast_slots as usize);
    // The slow pool, then the fast one.
    let mut pools = [fast_slots, 0].map(|next| (Vec::new(), next));
    let mut slots = vec![0; lives.len()];
    for variable in births {
        let now = lives[variable].first_store;
        while let Some(dead) = deaths.next_if(|&other| lives[other].last_load <= now) {
            pools[usize::from(is_fast[dead])].0.push(slots[dead]);
        }
        let (free, next) = &mut pools[usize::from(is_fast[variable])];
        slots[variable] = free.pop().unwrap_or_else(|| {
            *next += 1;
            *next - 1
        });
    }
    let count = slots.iter().max().map_or(0, |highest| highest + 1);
    (slots, count)
}

/// The sort is stable, and the lives come nearly in order.
fn sorted_by(lives: &[Life], time: impl Fn(&Life) -> u32) -> Vec<usize> {
    let mut variables: Vec<usize> = (0..lives.len()).collect();
    variables.sort_by_key(|&variable| time(&lives[variable]));
    variables
}

/// The largest set of variables of which at most `room` are ever alive at once: whenever there
/// are too many, the one that would stay longest goes.
fn choose_fast(lives: &[Life], births: &[usize], room: usize) -> Vec<bool> {
    let mut is_fast = vec![true; lives.len()];
    let mut alive: Vec<usize> = Vec::new();
    for &variable in births {
        alive.retain(|&other| lives[other].last_load > lives[variable].first_store);
        alive.push(variable);
        if alive.len() > room
            && let Some(longest) = (0..alive.len()).max_by_key(|&i| lives[alive[i]].last_load)
        {
            is_fast[alive.swap_remove(longest)] = false;
        }
    }
    is_fast
}

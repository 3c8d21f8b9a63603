//! Finds the earlier operation that equals a new one.
//!
//! Equal operations have the same latest operand, and most values have few readers. So the first
//! readers of each value are listed beside it, where they are in the cache, and only the rest go
//! to a hash map.

use rustc_hash::FxHashMap;

use crate::op::{Id, Op};

const LISTED_READERS: usize = 3;

/// How many values are given room at a time.
const GROWTH: usize = 256;

/// An operation, and a flag that must agree too.
pub(crate) type Key = (Op, bool);

#[derive(Default)]
pub(crate) struct Equals {
    /// Unused places hold a constant.
    listed: Vec<[Id; LISTED_READERS]>,
    others: FxHashMap<Key, Id>,
}

impl Equals {
    /// The first id that was given with this key, which is `id` if the key is new. `key_of` gives
    /// the key of an earlier id.
    #[inline]
    pub fn first(&mut self, key: Key, id: Id, key_of: impl Fn(usize) -> Key) -> Id {
        let mut latest = 0;
        key.0.for_each_read(|read| latest = latest.max(read));
        if self.listed.len() <= latest {
            self.listed
                .resize(id.index() + GROWTH, [Id::ZERO; LISTED_READERS]);
        }
        for place in &mut self.listed[latest] {
            match place.node() {
                Some(reader) if key_of(reader) == key => return *place,
                Some(_) => {}
                None => {
                    *place = id;
                    return id;
                }
            }
        }
        *self.others.entry(key).or_insert(id)
    }
}

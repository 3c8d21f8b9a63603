//! What passes can know about a program without changing it.

pub(crate) mod dependence;
pub(crate) mod dominators;
mod drift;
pub(crate) mod equals;
pub(crate) mod facts;
pub(crate) mod interval;
pub(crate) mod magnitude;

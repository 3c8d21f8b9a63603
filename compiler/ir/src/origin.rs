//! Where operations came from: a site, the chain of calls that led to it, and a value there.

use crate::Site;
use crate::op::Id;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Origin {
    /// An index into [`Origins`].
    link: u32,
    /// The node of the inlined program that the operation computes, or helps to. Its range and its
    /// label go by that.
    value: Id,
}

impl Origin {
    /// The root, for what belongs to no site.
    pub const NONE: Self = Self {
        link: u32::MAX,
        value: Id::ZERO,
    };

    pub fn value(self) -> Option<Id> {
        (!self.value.is_constant()).then_some(self.value)
    }

    /// The same place, on the way to another value.
    pub fn computing(self, value: Option<Id>) -> Self {
        let value = value.unwrap_or(Id::ZERO);
        Self { value, ..self }
    }
}

/// A site in a function.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Place<S = String> {
    /// The function's symbol.
    pub symbol: S,
    /// The site that the builder was given.
    pub site: Site,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
struct Link {
    call: u32,
    step: Step,
    entry_site: Site,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
enum Step {
    At {
        function: u32,
        site: Site,
    },
    /// A whole chain in a body that was inlined on its own.
    Through(u32),
}

/// A tree of call chains, so that an origin is one number however deep the calls go.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub(crate) struct Origins {
    symbols: Vec<String>,
    links: Vec<Link>,
}

impl Origins {
    /// Learns the symbols of the functions that were linked since the last call.
    pub fn name<'s, I: Iterator<Item = &'s str>>(&mut self, symbols_from: impl FnOnce(usize) -> I) {
        let new = symbols_from(self.symbols.len());
        self.symbols.extend(new.map(str::to_owned));
    }

    /// The origin for a site of the function with that index, which was inlined at `call`.
    pub fn add(&mut self, call: Origin, function: usize, site: Site) -> Origin {
        let function = function as u32;
        let entry_site = self.entry_site(call).unwrap_or(site);
        self.link(call, Step::At { function, site }, entry_site)
    }

    /// The origin that `inner` has once its body is put in the place of `call`.
    pub fn graft(&mut self, call: Origin, inner: Origin) -> Origin {
        match self.entry_site(call) {
            Some(entry_site) => self.link(call, Step::Through(inner.link), entry_site),
            None => Origin::NONE,
        }
    }

    fn link(&mut self, call: Origin, step: Step, entry_site: Site) -> Origin {
        let call = call.link;
        let link = Link {
            call,
            step,
            entry_site,
        };
        if self.links.last() != Some(&link) {
            self.links.push(link);
        }
        let link = self.links.len() as u32 - 1;
        Origin {
            link,
            ..Origin::NONE
        }
    }

    /// The site of the chain's first place.
    pub fn entry_site(&self, origin: Origin) -> Option<Site> {
        Some(self.links.get(origin.link as usize)?.entry_site)
    }

    /// The index of the function that has the chain's last place.
    pub fn function(&self, mut origin: Origin) -> Option<usize> {
        loop {
            match self.links.get(origin.link as usize)?.step {
                Step::At { function, .. } => return Some(function as usize),
                Step::Through(inner) => origin.link = inner,
            }
        }
    }

    pub fn len(&self) -> usize {
        self.links.len()
    }

    /// Forgets the latest origins, which nothing may refer to.
    pub fn truncate(&mut self, len: usize) {
        self.links.truncate(len);
    }

    /// The places from the innermost outward.
    pub fn outward(&self, origin: Origin) -> impl Iterator<Item = Place<&str>> {
        let mut pending = vec![origin.link];
        std::iter::from_fn(move || {
            loop {
                let Some(link) = self.links.get(pending.pop()? as usize) else {
                    continue;
                };
                pending.push(link.call);
                match link.step {
                    Step::Through(inner) => pending.push(inner),
                    Step::At { function, site } => return Some(self.place(function, site)),
                }
            }
        })
    }

    fn place(&self, function: u32, site: Site) -> Place<&str> {
        let symbol = self.symbols[function as usize].as_str();
        Place { symbol, site }
    }

    /// The places from the entry function inward.
    pub fn chain(&self, origin: Origin) -> Vec<Place<&str>> {
        let mut chain = Vec::from_iter(self.outward(origin));
        chain.reverse();
        chain
    }

    /// Folds the places of each of the `origins`, from the entry function inward. Chains share
    /// their beginnings, and so does the work.
    pub fn fold<T: Copy>(
        &self,
        origins: &[Origin],
        start: T,
        mut step: impl FnMut(T, Place<&str>) -> T,
    ) -> Vec<T> {
        let mut folded = Vec::with_capacity(self.links.len());
        let of = |folded: &[T], link: u32| *folded.get(link as usize).unwrap_or(&start);
        for link in &self.links {
            let outer = of(&folded, link.call);
            folded.push(match link.step {
                Step::At { function, site } => step(outer, self.place(function, site)),
                Step::Through(link) => {
                    let inner = self.chain(Origin {
                        link,
                        ..Origin::NONE
                    });
                    inner.into_iter().fold(outer, &mut step)
                }
            });
        }
        origins.iter().map(|it| of(&folded, it.link)).collect()
    }

    pub fn owned_chain(&self, origin: Origin) -> Vec<Place> {
        let owned = |Place { symbol, site }: Place<&str>| Place {
            symbol: symbol.to_owned(),
            site,
        };
        self.chain(origin).into_iter().map(owned).collect()
    }
}

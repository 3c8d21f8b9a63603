//! Where operations came from: a site, and the chain of calls that led to it.

use crate::Site;

/// A node of [`Origins`].
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Origin(u32);

impl Origin {
    /// The root, for what belongs to no site.
    pub const NONE: Self = Self(u32::MAX);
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
    call: Origin,
    function: u32,
    site: Site,
    entry_site: Site,
}

/// A tree of call chains, so that an origin is one number however deep the calls go.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub(crate) struct Origins {
    symbols: Vec<String>,
    links: Vec<Link>,
}

impl Origins {
    pub fn new(symbols: Vec<String>) -> Self {
        Self {
            symbols,
            links: Vec::new(),
        }
    }

    /// The origin for a site of the function with that index, which was inlined at `call`.
    pub fn add(&mut self, call: Origin, function: usize, site: Site) -> Origin {
        let link = Link {
            call,
            function: function as u32,
            site,
            entry_site: self.entry_site(call).unwrap_or(site),
        };
        if self.links.last() != Some(&link) {
            self.links.push(link);
        }
        Origin(self.links.len() as u32 - 1)
    }

    /// The site of the chain's first place.
    pub fn entry_site(&self, origin: Origin) -> Option<Site> {
        Some(self.links.get(origin.0 as usize)?.entry_site)
    }

    pub fn len(&self) -> usize {
        self.links.len()
    }

    /// Forgets the latest origins, which nothing may refer to.
    pub fn truncate(&mut self, len: usize) {
        self.links.truncate(len);
    }

    /// The places from the entry function inward.
    pub fn chain(&self, origin: Origin) -> Vec<Place<&str>> {
        let link = |origin: Origin| self.links.get(origin.0 as usize);
        let mut chain: Vec<_> = std::iter::successors(link(origin), |inner| link(inner.call))
            .map(|link| Place {
                symbol: self.symbols[link.function as usize].as_str(),
                site: link.site,
            })
            .collect();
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
        let of = |folded: &[T], origin: Origin| *folded.get(origin.0 as usize).unwrap_or(&start);
        for link in &self.links {
            let place = Place {
                symbol: self.symbols[link.function as usize].as_str(),
                site: link.site,
            };
            folded.push(step(of(&folded, link.call), place));
        }
        origins.iter().map(|&origin| of(&folded, origin)).collect()
    }

    pub fn owned_chain(&self, origin: Origin) -> Vec<Place> {
        let owned = |Place { symbol, site }: Place<&str>| Place {
            symbol: symbol.to_owned(),
            site,
        };
        self.chain(origin).into_iter().map(owned).collect()
    }
}

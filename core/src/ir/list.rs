//! Doubly linked lists of handles. The links live in a side table, so unlinking something leaves
//! the thing itself untouched.

use cranelift_entity::packed_option::{PackedOption, ReservedValue};
use cranelift_entity::{EntityRef, SecondaryMap};

/// The two ends of one list.
#[derive(Clone, Copy)]
pub struct List<K: ReservedValue> {
    first: PackedOption<K>,
    last: PackedOption<K>,
}

impl<K: ReservedValue> Default for List<K> {
    fn default() -> Self {
        Self {
            first: None.into(),
            last: None.into(),
        }
    }
}

impl<K: ReservedValue + Copy> List<K> {
    pub fn first(&self) -> Option<K> {
        self.first.expand()
    }

    pub fn last(&self) -> Option<K> {
        self.last.expand()
    }
}

#[derive(Clone, Copy)]
struct Link<K: ReservedValue> {
    previous: PackedOption<K>,
    next: PackedOption<K>,
}

/// The links of any number of lists, where each handle is in at most one.
#[derive(Clone)]
pub struct Links<K: EntityRef + ReservedValue>(SecondaryMap<K, Link<K>>);

impl<K: EntityRef + ReservedValue> Default for Links<K> {
    fn default() -> Self {
        Self(SecondaryMap::with_default(Link {
            previous: None.into(),
            next: None.into(),
        }))
    }
}

impl<K: EntityRef + ReservedValue> Links<K> {
    /// For a handle that is in no list, this is what followed it when it was last removed.
    pub fn next(&self, item: K) -> Option<K> {
        self.0[item].next.expand()
    }

    pub fn previous(&self, item: K) -> Option<K> {
        self.0[item].previous.expand()
    }

    /// Puts `item` before `before`, or last.
    pub fn insert(&mut self, list: &mut List<K>, item: K, before: Option<K>) {
        let previous = match before {
            Some(next) => std::mem::replace(&mut self.0[next].previous, item.into()),
            None => std::mem::replace(&mut list.last, item.into()),
        };
        match previous.expand() {
            Some(previous) => self.0[previous].next = item.into(),
            None => list.first = item.into(),
        }
        self.0[item] = Link {
            previous,
            next: before.into(),
        };
    }

    /// Takes `item` out, and gives what followed it.
    pub fn remove(&mut self, list: &mut List<K>, item: K) -> Option<K> {
        let Link { previous, next } = self.0[item];
        match previous.expand() {
            Some(previous) => self.0[previous].next = next,
            None => list.first = next,
        }
        match next.expand() {
            Some(next) => self.0[next].previous = previous,
            None => list.last = previous,
        }
        next.expand()
    }

    /// Makes a handle that is in no list forget what followed it.
    pub fn forget(&mut self, item: K) {
        self.0[item].next = None.into();
    }

    pub fn iter(&self, list: List<K>) -> Items<'_, K> {
        Items {
            links: self,
            rest: list,
        }
    }
}

#[derive(Clone)]
pub struct Items<'a, K: EntityRef + ReservedValue> {
    links: &'a Links<K>,
    rest: List<K>,
}

impl<K: EntityRef + ReservedValue> Iterator for Items<'_, K> {
    type Item = K;

    fn next(&mut self) -> Option<K> {
        let item = self.rest.first()?;
        if self.rest.last() == Some(item) {
            self.rest = List::default();
        } else {
            self.rest.first = self.links.next(item).into();
        }
        Some(item)
    }
}

impl<K: EntityRef + ReservedValue> DoubleEndedIterator for Items<'_, K> {
    fn next_back(&mut self) -> Option<K> {
        let item = self.rest.last()?;
        if self.rest.first() == Some(item) {
            self.rest = List::default();
        } else {
            self.rest.last = self.links.previous(item).into();
        }
        Some(item)
    }
}

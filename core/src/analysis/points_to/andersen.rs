//! Andersen's analysis (1994). Each pointer has a set of its own, and objects flow one way only: from the
//! right of an assignment to its left. That takes several rounds, and cubic time at worst.

use std::rc::Rc;

use indexmap::IndexSet;
use rustc_hash::{FxBuildHasher, FxHashMap, FxHashSet};

use super::{Constraint, Relation, Solver, Var};

/// The constraints that may be applied and the members of sets that may be looked at, all together.
const MOST_WORK: usize = 40_000_000;

/// What is done through a larger set than this is remembered.
const LARGE: usize = 16;

/// A set, by its number. Most pointers of a large program have one of a few.
type Set = usize;

const EMPTY: Set = 0;

pub struct Andersen {
    set_of: Vec<Set>,
    /// Each is in order.
    sets: IndexSet<Rc<[Var]>, FxBuildHasher>,
    unions: FxHashMap<(Set, Set), Set>,
    /// What the objects of a set held when it was first loaded through in this round.
    loaded: FxHashMap<Set, Set>,
    /// Pairs of a set that has been stored through, and what was stored.
    stored: FxHashSet<(Set, Set)>,
    work: usize,
}

impl Solver for Andersen {
    fn apply(
        &mut self,
        &Constraint {
            relation,
            left,
            right,
            ..
        }: &Constraint,
    ) -> bool {
        self.work += 1;
        match relation {
            _ if self.has_given_up() => false,
            Relation::Address => {
                let object = self.share(vec![right]);
                self.include(left, object)
            }
            Relation::Copy => self.include(left, self.set(right)),
            Relation::Load => {
                let contents = self.load(self.set(right));
                self.include(left, contents)
            }
            Relation::Store => self.store(self.set(left), self.set(right)),
        }
    }

    fn points_to(&self, var: Var) -> &[Var] {
        &self.sets[self.set(var)]
    }

    fn intersect(&self, first: Var, second: Var) -> bool {
        (self.points_to(first).iter()).any(|&object| self.contains(second, object))
    }

    fn contains(&self, var: Var, object: Var) -> bool {
        self.points_to(var).binary_search(&object).is_ok()
    }

    fn begin_round(&mut self) {
        self.loaded.clear();
    }

    fn has_given_up(&self) -> bool {
        self.work > MOST_WORK
    }
}

impl Andersen {
    /// `pts(var) ⊇ objects`
    fn include(&mut self, var: Var, objects: Set) -> bool {
        let old = self.set(var);
        let new = self.union(old, objects);
        self.set_of
            .resize(self.set_of.len().max(var.index() + 1), EMPTY);
        self.set_of[var.index()] = new;
        new != old
    }

    /// All that these objects point to.
    fn load(&mut self, objects: Set) -> Set {
        if let Some(&known) = self.loaded.get(&objects) {
            return known;
        }
        let members = self.members(objects);
        let contents = (members.iter()).fold(EMPTY, |all, &it| self.union(all, self.set(it)));
        if members.len() > LARGE {
            self.loaded.insert(objects, contents);
        }
        contents
    }

    fn store(&mut self, objects: Set, contents: Set) -> bool {
        if contents == EMPTY
            || self.sets[objects].len() > LARGE && !self.stored.insert((objects, contents))
        {
            return false;
        }
        let mut has_changed = false;
        for &object in self.members(objects).iter() {
            has_changed |= self.include(object, contents);
        }
        has_changed
    }

    fn union(&mut self, first: Set, second: Set) -> Set {
        let (first, second) = (first.min(second), first.max(second));
        if first == EMPTY || first == second {
            return second;
        } else if let Some(&known) = self.unions.get(&(first, second)) {
            return known;
        }
        let mut members = [self.members(first), self.members(second)].concat();
        members.sort();
        members.dedup();
        let union = self.share(members);
        self.unions.insert((first, second), union);
        union
    }

    fn set(&self, var: Var) -> Set {
        self.set_of.get(var.index()).copied().unwrap_or(EMPTY)
    }

    fn members(&mut self, set: Set) -> Rc<[Var]> {
        self.work += self.sets[set].len();
        self.sets[set].clone()
    }

    fn share(&mut self, members: Vec<Var>) -> Set {
        self.sets.insert_full(members.into()).0
    }
}

impl Default for Andersen {
    fn default() -> Self {
        Self {
            set_of: Vec::new(),
            sets: IndexSet::from_iter([Rc::from([])]),
            unions: FxHashMap::default(),
            loaded: FxHashMap::default(),
            stored: FxHashSet::default(),
            work: 0,
        }
    }
}

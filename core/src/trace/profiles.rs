//! The profiles that have been loaded. They are part of the state, so a rollback unloads them.

use std::rc::Rc;

use cranelift_entity::SecondaryMap;
use rustc_hash::FxHashMap;
use smallvec::SmallVec;

use crate::ir::{Block, Function, Global, Module};
use crate::journal::Stamp;

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Profiles {
    pub blocks: Option<Rc<Profile>>,
    pub edges: Option<Rc<Profile>>,
}

impl Profiles {
    /// An edge profile says all that a block profile does, and more.
    pub fn fullest(&self) -> Option<&Rc<Profile>> {
        self.edges.as_ref().or(self.blocks.as_ref())
    }
}

/// How often each part of a module ran.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Profile {
    functions: FxHashMap<Global, FunctionProfile>,
}

impl FromIterator<(Global, FunctionProfile)> for Profile {
    fn from_iter<I: IntoIterator<Item = (Global, FunctionProfile)>>(functions: I) -> Self {
        Self {
            functions: functions.into_iter().collect(),
        }
    }
}

impl Profile {
    /// A function's counts, unless its CFG has changed since they were taken.
    pub fn of(&self, module: &Module, function: Global) -> Option<&FunctionProfile> {
        let counts = self.functions.get(&function)?;
        (counts.cfg == module.body(function)?.cfg_stamp()).then_some(counts)
    }
}

/// How often each part of one function ran. An edge is known by its source and its slot among that
/// block's successors, since a branch may name one target twice.
///
/// A count is `None` where the profile does not tell: one of blocks cannot give every edge.
#[derive(Clone, Debug, PartialEq)]
pub struct FunctionProfile {
    cfg: Stamp,
    pub calls: u64,
    blocks: SecondaryMap<Block, Option<u64>>,
    edges: SecondaryMap<Block, Option<SmallVec<[u64; 2]>>>,
}

impl FunctionProfile {
    /// A profile that knows only how often the function was called.
    pub fn new(function: &Function, calls: u64) -> Self {
        Self {
            cfg: function.cfg_stamp(),
            calls,
            blocks: SecondaryMap::new(),
            edges: SecondaryMap::new(),
        }
    }

    pub fn set_block_count(&mut self, block: Block, count: u64) {
        self.blocks[block] = Some(count);
    }

    pub fn set_edge_counts(&mut self, source: Block, counts: &[u64]) {
        self.edges[source] = Some(counts.into());
    }

    /// How often the block was entered at its top.
    pub fn block_count(&self, block: Block) -> Option<u64> {
        self.blocks[block]
    }

    /// How often each edge that leaves the block was taken.
    pub fn edge_counts(&self, source: Block) -> Option<&[u64]> {
        self.edges[source].as_deref()
    }

    pub fn edge_count(&self, source: Block, slot: usize) -> Option<u64> {
        self.edge_counts(source)?.get(slot).copied()
    }

    /// Each edge's count over all the counts that leave its source. A block that was never left has none.
    pub fn edge_weights(&self, source: Block) -> Option<Vec<f64>> {
        let counts = self.edge_counts(source)?.iter().map(|&count| count as f64);
        let total: f64 = counts.clone().sum();
        (total > 0.0).then(|| counts.map(|count| count / total).collect())
    }
}

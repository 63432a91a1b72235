//! The places that a profile has counts for.

use crate::ir::{Block, Function, Global, Module};
use crate::trace::profiles::FunctionProfile;

/// All that a profiler adds to a module has a name that begins with this.
pub(super) const RESERVED_PREFIX: &str = "__passwalk_";

/// Somewhere that control passes. `B` names a block: a handle, or in a file its number.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Place<B = Block> {
    Block(B),
    /// From the caller to the first block.
    Entry,
    /// From a block to the successor in this slot.
    Edge(B, usize),
    /// From a block out of the function: by its `ret`, or by a call that does not come back.
    Leave(B),
}

impl<B> Place<B> {
    /// The same place, with its block named another way.
    pub(super) fn try_map<C>(self, convert: impl FnOnce(B) -> Option<C>) -> Option<Place<C>> {
        Some(match self {
            Self::Block(block) => Place::Block(convert(block)?),
            Self::Entry => Place::Entry,
            Self::Edge(block, slot) => Place::Edge(convert(block)?, slot),
            Self::Leave(block) => Place::Leave(convert(block)?),
        })
    }
}

impl Place {
    /// How often a counter here would have run.
    pub fn count_in(self, profile: &FunctionProfile) -> Option<u64> {
        match self {
            Self::Entry => Some(profile.calls),
            Self::Block(block) | Self::Leave(block) => profile.block_count(block),
            Self::Edge(source, slot) => profile.edge_count(source, slot),
        }
    }
}

/// The way in and every edge, each with the block that it leads to.
pub fn ways_in(function: &Function) -> impl Iterator<Item = (Place, Block)> {
    let edges_of = |source| {
        let targets = function.successors(source).enumerate();
        targets.map(move |(slot, target)| (Place::Edge(source, slot), target))
    };
    let entry = function.entry().map(|entry| (Place::Entry, entry));
    let edges = function.blocks().flat_map(edges_of);
    entry.into_iter().chain(edges)
}

/// The functions that a profile covers. A naked one may hold nothing but assembly.
pub fn profiled_functions(module: &Module) -> impl Iterator<Item = (Global, &Function)> {
    module.functions().filter(|&(global, _)| {
        !module.name_text(global).starts_with(RESERVED_PREFIX) && !module.has_attr(global, "naked")
    })
}

/// What a profile counts.
#[derive(Clone, Copy, Debug, PartialEq, Eq, strum::Display, strum::EnumString)]
#[strum(serialize_all = "lowercase")]
pub enum Kind {
    Blocks,
    Edges,
}

impl Kind {
    /// The word in the names of its passes and globals.
    pub(super) fn prefix(self) -> &'static str {
        match self {
            Self::Blocks => "bb",
            Self::Edges => "edge",
        }
    }

    /// What `-stats` calls the number of blocks or edges that are covered, and that number.
    pub(super) fn statistic(self, module: &Module) -> (&'static str, u64) {
        let functions = profiled_functions(module).map(|(_, function)| function);
        let blocks = functions.flat_map(|function| {
            let blocks = function.blocks();
            blocks.map(|block| function.successors(block).count() as u64)
        });
        match self {
            Self::Blocks => ("numBBs", blocks.count() as u64),
            Self::Edges => ("numEdges", blocks.sum()),
        }
    }
}

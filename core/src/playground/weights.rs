//! Counts and weights for the IR at the cursor: from a run of it, from a `.prof` file, or from its `!prof`.

use serde::{Deserialize, Serialize};

use super::Snapshot;
use super::check::why_unfinished;
use super::run::Execution;
use crate::analysis::weights as branch_weights;
use crate::exec::Ending;
use crate::history::check::Observation;
use crate::ir::{Block, Function, Global, Module};
use crate::passes::profile::format::ProfileFile;
use crate::passes::profile::places::{Kind, Place, ways_in};
use crate::passes::profile::{annotations, critical, spanning_tree};
use crate::trace::profiles::FunctionProfile;

/// Counts are capped here, since JavaScript holds no larger whole number exactly.
const LARGEST_COUNT: u64 = (1 << 53) - 1;

#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct WeightQuery {
    /// With or without its `@`.
    pub function: String,
    /// Take the counts of the run that [`advance_counts`] has made. Otherwise they come
    /// from a profile among the plan's data files, or else from `!prof`.
    pub from_run: bool,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub enum WeightSource {
    Run,
    /// A run that faulted or spent its fuel.
    PartialRun,
    /// The profile with this name.
    File(String),
    Annotations,
}

/// The counts of one function.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Weights {
    /// `None` if there are no counts. What follows from the CFG alone is there all the same.
    pub source: Option<WeightSource>,
    /// Why there are no counts, why a profile was refused, or why a run is partial.
    pub note: Option<String>,
    pub calls: Option<u64>,
    /// The largest count of a block.
    pub hottest: u64,
    /// In the function's order.
    pub blocks: Vec<BlockWeight>,
    /// What `edge-profiler` would cost in this function, without and with `<spanning-tree>`.
    pub every_edge: CounterCost,
    pub spanning_tree: CounterCost,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct BlockWeight {
    /// With its `%`.
    pub name: String,
    pub count: Option<u64>,
    /// By successor slot.
    pub edges: Vec<EdgeWeight>,
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct EdgeWeight {
    pub count: Option<u64>,
    /// Its part of all that leaves its source, from 0 to 1. A block that never ran gives none.
    pub share: Option<f64>,
    pub critical: bool,
    /// It is on the spanning tree, and so needs no counter.
    pub on_tree: bool,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct CounterCost {
    pub counters: u64,
    /// How often they would be incremented, all together.
    pub executed: Option<u64>,
}

/// What one function did in a run.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct FunctionCount {
    /// With its `@`.
    pub name: String,
    pub calls: u64,
    /// The instructions of each block that it entered, not counting those of its callees.
    pub instructions: u64,
}

/// The best counts that could be found for a function.
#[derive(Default)]
struct Found {
    source: Option<WeightSource>,
    profile: Option<FunctionProfile>,
    note: Option<String>,
}

/// Runs the IR at the cursor on the plan's input, for about `slice` more instructions. Gives
/// whether the run is over. A state that has been run once is not run again.
pub fn advance_counts(snapshot: Snapshot, slice: u64) -> bool {
    observation(snapshot, slice).is_some()
}

/// How many instructions that run took, if it is over and the program ran to its end.
pub fn executed(snapshot: Snapshot) -> Option<u64> {
    observation(snapshot, 0)?.executed()
}

/// A function that has no body at the cursor has no blocks. This runs nothing.
pub fn of(snapshot: Snapshot, query: &WeightQuery) -> Weights {
    let Some(global) = snapshot.module().function_named(&query.function) else {
        return Weights::default();
    };
    let found = find_counts(snapshot, global, query.from_run);
    let module = snapshot.module();
    let function = module.function(global);
    let arcs = spanning_tree::choose(module, global, &snapshot.history.recorder().analyses);
    let (on_tree, off_tree): (Vec<_>, Vec<_>) = arcs.into_iter().partition(|arc| arc.on_tree);
    let weigher = Weigher {
        function,
        found: &found,
        tree: on_tree.into_iter().map(|arc| arc.place).collect(),
    };
    let blocks: Vec<_> = function
        .blocks()
        .map(|block| weigher.block(block))
        .collect();
    Weights {
        calls: found.profile.as_ref().map(|profile| capped(profile.calls)),
        hottest: blocks
            .iter()
            .filter_map(|block| block.count)
            .max()
            .unwrap_or(0),
        blocks,
        every_edge: weigher.cost(ways_in(function).map(|(place, _)| place).collect()),
        spanning_tree: weigher.cost(off_tree.into_iter().map(|arc| arc.place).collect()),
        source: found.source,
        note: found.note,
    }
}

pub(super) fn profile_of(
    snapshot: Snapshot,
    global: Global,
    from_run: bool,
) -> Option<FunctionProfile> {
    find_counts(snapshot, global, from_run).profile
}

fn find_counts(snapshot: Snapshot, global: Global, from_run: bool) -> Found {
    match from_run {
        true => counts_from_run(snapshot, global),
        false => stored_counts(snapshot, global),
    }
}

fn observation(snapshot: Snapshot, slice: u64) -> Option<std::rc::Rc<Observation>> {
    let mut observer = snapshot.memo.observer.borrow_mut();
    let mut session = observer.session(snapshot.history, slice);
    session.count(snapshot.stretch().1).ok()
}

fn counts_from_run(snapshot: Snapshot, global: Global) -> Found {
    let Some(observation) = observation(snapshot, 0) else {
        return Found::default();
    };
    let module = snapshot.module();
    let (source, note) = match &observation.behaviour.ending {
        Ending::Exited(_) | Ending::Returned(_) => (WeightSource::Run, None),
        Ending::CannotRun(fault) if observation.instructions == 0 => {
            let note = Some(format!("No counts: {}.", fault.message));
            return Found {
                note,
                ..Found::default()
            };
        }
        _ => {
            let reason = why_unfinished(&observation);
            (
                WeightSource::PartialRun,
                Some(format!("The run stopped short: {reason}.")),
            )
        }
    };
    let counted = observation.counts.of(module, global).cloned();
    Found {
        source: Some(source),
        profile: Some(counted.unwrap_or_else(|| never_called(module.function(global)))),
        note,
    }
}

fn stored_counts(snapshot: Snapshot, global: Global) -> Found {
    let module = snapshot.module();
    let mut found = annotated(module, global);
    let mut best = None;
    for (name, content) in &snapshot.history.plan().data_files {
        let file = ProfileFile::read(&content.0);
        match file.and_then(|file| Ok((file.kind, file.for_function(module, global)?))) {
            Ok(_) if best == Some(Kind::Edges) => {}
            Ok((kind, profile)) => {
                best = Some(kind);
                found.source = Some(WeightSource::File(name.clone()));
                found.profile = Some(profile);
            }
            Err(reason) => found.note = Some(format!("{name} {reason}.")),
        }
    }
    found
}

impl Execution {
    /// The functions that have been called so far, the busiest first.
    pub fn function_counts(&self) -> Vec<FunctionCount> {
        let (run, module) = (self.run(), self.run().module());
        let count = |(global, instructions)| FunctionCount {
            name: module.spell(global),
            calls: run.counts(global).calls,
            instructions,
        };
        let mut called: Vec<_> = run.executed_by_function().into_iter().map(count).collect();
        called.sort_by_key(|function| std::cmp::Reverse(function.instructions));
        called
    }
}

fn annotated(module: &Module, global: Global) -> Found {
    let function = module.function(global);
    let profile = annotations::counts(module, global);
    let has_weights = |block| branch_weights::of(function, block).is_some();
    let is_annotated = profile.is_some() || function.blocks().any(has_weights);
    Found {
        source: is_annotated.then_some(WeightSource::Annotations),
        profile,
        note: None,
    }
}

fn never_called(function: &Function) -> FunctionProfile {
    let mut profile = FunctionProfile::new(function, 0);
    for block in function.blocks() {
        profile.set_block_count(block, 0);
        profile.set_edge_counts(block, &vec![0; function.successors(block).count()]);
    }
    profile
}

pub(super) fn capped(count: u64) -> u64 {
    count.min(LARGEST_COUNT)
}

struct Weigher<'a> {
    function: &'a Function,
    found: &'a Found,
    tree: rustc_hash::FxHashSet<Place>,
}

impl Weigher<'_> {
    fn count(&self, place: Place) -> Option<u64> {
        place.count_in(self.found.profile.as_ref()?).map(capped)
    }

    /// Annotations may give the odds of a branch without any count.
    fn shares(&self, block: Block) -> Option<Vec<f64>> {
        let profile = self.found.profile.as_ref();
        let counted = profile.and_then(|profile| profile.edge_weights(block));
        let is_annotated = self.found.source == Some(WeightSource::Annotations);
        let odds = || branch_weights::chances(self.function, block);
        counted.or_else(|| odds().filter(|_| is_annotated))
    }

    fn block(&self, block: Block) -> BlockWeight {
        let shares = self.shares(block);
        let edge = |(slot, target)| EdgeWeight {
            count: self.count(Place::Edge(block, slot)),
            share: shares.as_ref().and_then(|shares| shares.get(slot).copied()),
            critical: critical::is_critical(self.function, block, target),
            on_tree: self.tree.contains(&Place::Edge(block, slot)),
        };
        BlockWeight {
            name: self.function.spell(block),
            count: self.count(Place::Block(block)),
            edges: self
                .function
                .successors(block)
                .enumerate()
                .map(edge)
                .collect(),
        }
    }

    fn cost(&self, places: Vec<Place>) -> CounterCost {
        let add = |sum: u64, &place: &Place| Some(capped(sum + self.count(place)?));
        CounterCost {
            counters: places.len() as u64,
            executed: places
                .iter()
                .try_fold(0, add)
                .filter(|_| self.found.profile.is_some()),
        }
    }
}

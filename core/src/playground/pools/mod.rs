//! What pool allocation buys: the program is run before the pass and after it, with a model of the
//! cache, and the two heaps are mapped.
//!
//! Both runs make the same objects in the same order. So the pool that an object gets in the second
//! run also says which structure it belongs to in the first.

mod colours;
mod map;

use indexmap::IndexMap;
use rustc_hash::{FxBuildHasher, FxHashMap};
use serde::{Deserialize, Serialize};

pub use self::map::{HeapMap, MapPiece, ROW_BYTES};
use super::{Point, Snapshot};
use crate::exec::watch::{CacheShape, Descriptor, Traffic, Watch, WatchOptions};
use crate::exec::{Ending, Run, RunOptions};
use crate::ir::{Global, Module, Name};
use crate::passes::poolalloc;
use crate::playground::catalog;

/// The name of the pass.
pub const PASS: &str = poolalloc::NAME;

/// The length of a line of the simulated cache.
pub const LINE_BYTES: u32 = crate::exec::watch::LINE_BYTES;

/// A longer run is cut short, both times at the same access.
const MOST_ACCESSES: u64 = 2_000_000;
const MOST_INSTRUCTIONS: u64 = 50_000_000;
const LARGEST_CACHE: u32 = 1 << 26;

/// Two runs, which can be paused.
pub struct PoolStudy {
    before: Run,
    after: Run,
    colours: FxHashMap<Name, u8>,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct PoolReport {
    /// Why the program did not run to its end, if it did not.
    pub interruption: Option<String>,
    pub structures: Vec<PooledStructure>,
    /// The functions that used the heap, those with the most misses on `malloc` first.
    pub functions: Vec<HeapTraffic>,
    /// The function whose path the maps show, as an index of `functions`.
    pub shown: usize,
    /// Before the pass and after it.
    pub maps: [HeapMap; 2],
}

/// The objects of one pool, or all those that stay on `malloc`.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct PooledStructure {
    /// The pool's descriptor, as IR spells it.
    pub pool: Option<String>,
    /// The number of its [`Tag::Structure`](super::graphs::Tag::Structure) in the Heap view. Pools
    /// that point to each other share one.
    pub colour: Option<u8>,
    pub objects: u64,
    pub bytes: u64,
}

/// One function's own accesses to the heap. Each pair is before the pass and after it.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct HeapTraffic {
    pub function: String,
    pub accesses: u64,
    /// How many different cache lines they touched.
    pub lines: [u64; 2],
    pub misses: [u64; 2],
}

/// Begins a study of the branch's first `poolalloc`, on the plan's input, if that pass has run.
pub fn study(snapshot: Snapshot, cache_bytes: u32, ways: u32) -> Option<PoolStudy> {
    let is_success = |run: &crate::history::Run| {
        catalog::is_run_of(snapshot, &run.action, PASS) && run.failure.is_none()
    };
    let pass = snapshot.history.runs().position(is_success)?;
    let (start, end) = snapshot.history.stretch(Point {
        pass: Some(pass as u32),
        ..Point::default()
    });
    let sets = cache_bytes.min(LARGEST_CACHE) / LINE_BYTES / ways.max(1);
    let mut input = snapshot.plan().input.clone();
    input.fuel = None;
    let [before, after] = [start, end].map(|position| {
        let module = snapshot.state_at(position).module;
        let options = RunOptions {
            watch: Some(WatchOptions {
                cache: CacheShape { sets, ways },
                pool_functions: poolalloc::pool_functions(&module),
                most_accesses: MOST_ACCESSES,
            }),
            ..RunOptions::default()
        };
        Run::with_options(module, &input, options)
    });
    let colours = colours::of_pools(before.module());
    Some(PoolStudy {
        before,
        after,
        colours,
    })
}

fn watch(run: &Run) -> &Watch {
    run.watch().expect("a study's runs are watched")
}

impl PoolStudy {
    /// Runs about `slice` more instructions, and says whether the study is over.
    pub fn resume(&mut self, slice: u64) -> bool {
        let is_over = |run: &Run, most_instructions| {
            run.ending().is_some() || watch(run).is_full() || run.instructions() > most_instructions
        };
        if !is_over(&self.before, MOST_INSTRUCTIONS) {
            self.before.resume(slice);
            return false;
        }
        if self.before.ending().is_none() {
            self.after.stop_watching_at(watch(&self.before).accesses);
        }
        // The allocator's own instructions count in the second run.
        if !is_over(&self.after, 20 * MOST_INSTRUCTIONS) {
            self.after.resume(slice);
            return false;
        }
        true
    }

    /// The maps show the path of `function`, or else of the traversal that gains most.
    pub fn report(&self, function: Option<&str>) -> PoolReport {
        let (before, after) = (watch(&self.before), watch(&self.after));
        let mut pairs: Vec<(Global, [&Traffic; 2])> = (before.traffic.iter())
            .zip(after.traffic.values())
            .map(|((&function, before), after)| (function, [before, after]))
            .collect();
        pairs.sort_by_key(|(_, [before, _])| std::cmp::Reverse(before.misses));
        let describe = |&(function, pair): &(Global, [&Traffic; 2])| HeapTraffic {
            function: self.before.module().spell(function),
            accesses: pair[0].accesses,
            lines: pair.map(|traffic| traffic.lines.len() as u64),
            misses: pair.map(|traffic| traffic.misses),
        };
        let functions: Vec<HeapTraffic> = pairs.iter().map(describe).collect();
        let is_asked_for = |traffic: &HeapTraffic| Some(traffic.function.as_str()) == function;
        let shown = functions
            .iter()
            .position(is_asked_for)
            .or_else(|| best_traversal(&pairs))
            .unwrap_or(0);

        let mut structures = IndexMap::<_, PooledStructure, FxBuildHasher>::default();
        let mut structure_of = Vec::new();
        for object in &after.objects {
            let entry = structures.entry(object.pool);
            structure_of.push(entry.index() as u32);
            let structure = entry.or_insert_with(|| PooledStructure {
                pool: object.pool.map(|pool| spell(self.after.module(), pool)),
                colour: object.pool.map(|pool| self.colour(pool)),
                objects: 0,
                bytes: 0,
            });
            structure.objects += 1;
            structure.bytes += u64::from(object.size);
        }
        let maps = pairs.get(shown).map(|&(_, traffic)| {
            [(before, traffic[0]), (after, traffic[1])]
                .map(|(watch, traffic)| HeapMap::new(watch, traffic, &structure_of))
        });
        PoolReport {
            interruption: self.interruption(),
            structures: structures.into_values().collect(),
            functions,
            shown,
            maps: maps.unwrap_or_default(),
        }
    }

    fn colour(&self, descriptor: Descriptor) -> u8 {
        let module = self.after.module();
        let name = match descriptor {
            Descriptor::Local(function, slot) => module.function(function).name(slot),
            Descriptor::Global(global) => module.header(global).name,
        };
        self.colours.get(&name).copied().unwrap_or(1)
    }

    fn interruption(&self) -> Option<String> {
        match (self.before.ending(), self.after.ending()) {
            (Some(Ending::Fault(fault) | Ending::CannotRun(fault)), _) => {
                Some(fault.message.clone())
            }
            // A run that ends early misses less, which must not pass for a gain.
            (_, Some(Ending::Fault(fault) | Ending::CannotRun(fault))) => {
                Some(format!("the run with pools stopped: {}", fault.message))
            }
            (Some(_), _) if !watch(&self.before).is_full() => None,
            _ => Some("the run is long, so only its beginning is counted".to_owned()),
        }
    }
}

/// Of the functions that gain, one that walks objects made earlier if there is any. Of those, the one
/// that saves most misses, and then most cache lines.
fn best_traversal(functions: &[(Global, [&Traffic; 2])]) -> Option<usize> {
    let merit = |&index: &usize| {
        let [before, after] = functions[index].1;
        let misses = before.misses.saturating_sub(after.misses);
        let lines = before.lines.len().saturating_sub(after.lines.len());
        (
            misses > 0 || lines > 0,
            before.path.len() > 1,
            !before.builds,
            misses,
            lines,
        )
    };
    (0..functions.len()).rev().max_by_key(merit)
}

fn spell(module: &Module, descriptor: Descriptor) -> String {
    match descriptor {
        Descriptor::Local(function, slot) => module.function(function).spell(slot),
        Descriptor::Global(global) => module.spell(global),
    }
}

//! Watches a run's heap: where each object lies, and what the program's accesses do to a cache.
//!
//! An object is what the program asked for, whether `malloc` gave it or a pool cut it from a slab.
//! What an allocator does inside is not counted, since the interpreter's `malloc` has no inside.
//! So a program has the same objects and the same accesses, in the same order, with pools and
//! without, and only their addresses differ.
//!
//! The decoder adds an instruction for each access and each call to a pool, and only to a run that
//! is watched. The main loop knows nothing of it.

mod cache;

use std::collections::BTreeMap;

use indexmap::{IndexMap, IndexSet};
use rustc_hash::{FxBuildHasher, FxHashMap, FxHashSet};

pub use self::cache::{Cache, CacheShape, LINE_BYTES};
use crate::ir::{Global, Inst};

/// Later objects are not listed. Their accesses still count.
const MOST_OBJECTS: usize = 200_000;

/// A function's path is the first so many objects that it uses.
const PATH_LENGTH: usize = 32;

#[derive(Clone)]
pub struct WatchOptions {
    pub cache: CacheShape,
    /// The functions of a pool allocator that the module holds.
    pub pool_functions: FxHashMap<Global, PoolCall>,
    /// Later accesses are ignored.
    pub most_accesses: u64,
}

/// What a function of a pool allocator does. Its first argument is the pool.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum PoolCall {
    /// `(pool, size)`
    Allocate,
    /// `(pool, count, size of each)`
    AllocateZeros,
    /// `(pool, object, size)`
    Reallocate,
    /// `(pool, object)`
    Free,
    Other,
}

/// A pool, known by the variable that holds its descriptor.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Descriptor {
    Local(Global, Inst),
    Global(Global),
}

/// Times are counted in accesses.
#[derive(Clone, Copy, Debug)]
pub struct HeapObject {
    pub position: u32,
    pub size: u32,
    pub pool: Option<Descriptor>,
    born: u64,
    died: u64,
}

impl HeapObject {
    /// Whether it existed when the access with this number was made.
    pub fn is_alive_at(&self, time: u64) -> bool {
        self.born < time && time <= self.died
    }
}

/// What one function's own loads, stores and copies did to the heap.
#[derive(Default)]
pub struct Traffic {
    pub accesses: u64,
    pub misses: u64,
    pub lines: FxHashSet<u32>,
    /// Indices of [`Watch::objects`].
    pub path: IndexSet<usize, FxBuildHasher>,
    /// When the path got its last object.
    pub path_time: u64,
    /// It was the first to use some object on its path, straight after that was made.
    pub builds: bool,
}

pub struct Watch {
    /// In the order in which they were made.
    pub objects: Vec<HeapObject>,
    /// In the order of each function's first access.
    pub traffic: IndexMap<Global, Traffic, FxBuildHasher>,
    pub accesses: u64,
    pub(super) most_accesses: u64,
    cache: Cache,
    /// The index of the object that starts at each position.
    alive: BTreeMap<u32, usize>,
    /// The calls to the pool allocator that have not returned, with their arguments.
    pool_calls: Vec<(PoolCall, Option<Descriptor>, [u64; 2])>,
}

impl Watch {
    pub(super) fn new(options: &WatchOptions) -> Self {
        Self {
            objects: Vec::new(),
            traffic: IndexMap::default(),
            accesses: 0,
            most_accesses: options.most_accesses,
            cache: Cache::new(options.cache),
            alive: BTreeMap::new(),
            pool_calls: Vec::new(),
        }
    }

    pub fn is_full(&self) -> bool {
        self.accesses >= self.most_accesses
    }

    pub(super) fn touch(&mut self, function: Global, position: u32, size: u32) {
        if !self.pool_calls.is_empty() || self.is_full() || size == 0 {
            return;
        }
        self.accesses += 1;
        let traffic = self.traffic.entry(function).or_default();
        traffic.accesses += 1;
        for line in position / LINE_BYTES..=(position + size - 1) / LINE_BYTES {
            traffic.misses += u64::from(!self.cache.hits(line));
            traffic.lines.insert(line);
        }
        if traffic.path.len() < PATH_LENGTH
            && let Some((&start, &index)) = self.alive.range(..=position).next_back()
            && position - start < self.objects[index].size
            && traffic.path.insert(index)
        {
            traffic.path_time = self.accesses;
            traffic.builds |= self.objects[index].born + 1 == self.accesses;
        }
    }

    /// `malloc` gave a block. If a pool asked for it, it is a slab and no object.
    pub(super) fn block_made(&mut self, position: u32, size: u32) {
        if self.pool_calls.is_empty() {
            self.add_object(position, size, None);
        }
    }

    /// Ends an object, or all that were in a slab.
    pub(super) fn block_freed(&mut self, position: u32, size: u32) {
        let inside = position..position.saturating_add(size.max(1));
        for (_, index) in self.alive.extract_if(inside, |_, _| true) {
            self.objects[index].died = self.accesses;
        }
    }

    pub(super) fn enter_pool(
        &mut self,
        call: PoolCall,
        pool: Option<Descriptor>,
        arguments: [u64; 2],
    ) {
        self.pool_calls.push((call, pool, arguments));
    }

    pub(super) fn leave_pool(&mut self, result: u64) {
        let Some((call, pool, [first, second])) = self.pool_calls.pop() else {
            return;
        };
        if !self.pool_calls.is_empty() {
            return;
        }
        let (freed, size) = match call {
            PoolCall::Allocate => (0, first),
            PoolCall::AllocateZeros => (0, first.wrapping_mul(second)),
            PoolCall::Reallocate if result != 0 || second == 0 => (first, second),
            PoolCall::Free => (first, 0),
            PoolCall::Reallocate | PoolCall::Other => return,
        };
        if freed != 0 {
            self.block_freed(freed as u32, 1);
        }
        if result != 0 {
            self.add_object(result as u32, size as u32, pool);
        }
    }

    fn add_object(&mut self, position: u32, size: u32, pool: Option<Descriptor>) {
        if self.objects.len() < MOST_OBJECTS && !self.is_full() {
            self.alive.insert(position, self.objects.len());
            self.objects.push(HeapObject {
                position,
                size,
                pool,
                born: self.accesses,
                died: u64::MAX,
            });
        }
    }
}

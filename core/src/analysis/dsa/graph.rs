//! One function's graph: where its values point, and the calls that it makes.

use indexmap::IndexMap;
use rustc_hash::{FxBuildHasher, FxHashMap};

use super::node::Cell;
use crate::ir::{Global, Inst, Value};

/// A call node: a call whose effect is not in the Local graph.
#[derive(Clone, Debug)]
pub struct Call {
    pub inst: Inst,
    pub is_indirect: bool,
    /// The instruction calls a library function, which makes this call.
    pub is_callback: bool,
    /// Where the function pointer points.
    pub pointer: Option<Cell>,
    pub arguments: Vec<Option<Cell>>,
    pub result: Option<Cell>,
}

impl Call {
    /// The arguments, and then the result.
    pub fn roots(&self) -> Vec<Option<Cell>> {
        self.arguments
            .iter()
            .copied()
            .chain([self.result])
            .collect()
    }
}

/// Where the values of one function point. The nodes themselves are in a [`Heap`]; later phases
/// only merge those, so this serves them all.
#[derive(Clone, Debug)]
pub struct FunctionGraph {
    pub function: Global,
    /// In order of first mention.
    pub values: IndexMap<Value, Cell, FxBuildHasher>,
    pub parameters: Vec<Option<Cell>>,
    /// The memory that holds the arguments for `...`.
    pub varargs: Option<Cell>,
    pub result: Option<Cell>,
    pub calls: Vec<Call>,
    /// The arguments and result of each call, the library's too, unless it may return twice.
    pub passed: FxHashMap<Inst, Vec<Option<Cell>>>,
    /// What the library's functions allocate and free.
    pub heap_uses: Vec<HeapUse>,
    /// For each `getelementptr` that adds a number of bytes, its result and that number.
    pub(super) offsets: Vec<(Inst, Cell, Cell)>,
}

#[derive(Clone, Copy, Debug)]
pub struct HeapUse {
    pub call: Inst,
    pub object: Cell,
    /// If not, it frees.
    pub allocates: bool,
}

impl FunctionGraph {
    pub(super) fn new(function: Global) -> Self {
        Self {
            function,
            values: IndexMap::default(),
            parameters: Vec::new(),
            varargs: None,
            result: None,
            calls: Vec::new(),
            passed: FxHashMap::default(),
            heap_uses: Vec::new(),
            offsets: Vec::new(),
        }
    }

    /// What callers see: the parameters, the arguments for `...`, and then the result.
    pub fn roots(&self) -> Vec<Option<Cell>> {
        self.parameters
            .iter()
            .copied()
            .chain([self.varargs, self.result])
            .collect()
    }

    /// Every cell that the function mentions.
    pub fn cells(&self) -> impl Iterator<Item = Cell> {
        let of_calls = self.calls.iter().flat_map(Call::roots);
        let others = self.roots().into_iter().chain(of_calls).flatten();
        self.values.values().copied().chain(others)
    }
}

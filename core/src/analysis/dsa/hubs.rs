//! Calls through a pointer that have too many targets to clone each.

use rustc_hash::FxHashMap;

use super::binding::Binding;
use super::budget::share;
use super::events::{Action, Phase};
use super::graph::{Call, FunctionGraph};
use super::heap::Heap;
use super::inlining::Inliner;
use super::library::call_library;
use super::node::{Cell, NodeFlags};
use crate::analysis::library;
use crate::ir::Global;

/// Where the calls that have the same many targets meet those, in the globals graph. With it,
/// `m` calls of `n` targets take `m + n` merges, and not `m * n` clones.
pub struct Hub {
    /// As [`Call::roots`] has them.
    roots: Vec<Option<Cell>>,
    /// The targets that the library's table describes.
    described: Vec<Global>,
}

/// The first of the targets, and how the arguments are passed.
type HubKey = (Global, Binding, usize);

pub type Hubs = FxHashMap<HubKey, Hub>;

impl Inliner<'_, '_> {
    /// Does nothing unless the call is wide.
    pub fn meet_at_hub(
        &mut self,
        heap: &mut Heap,
        caller: &FunctionGraph,
        call: &Call,
        hubs: &Hubs,
    ) {
        let Some(hub) = self.hub_key(caller.function, call).map(|key| &hubs[&key]) else {
            return;
        };
        let (module, action) = (self.module, Action::ShareCallees(call.inst));
        self.perform(Phase::BottomUp, heap, caller, action, |heap| {
            for pair in call.roots().into_iter().zip(&hub.roots) {
                if let (Some(own), &Some(shared)) = pair {
                    heap.merge(own, shared);
                }
            }
            for &callee in &hub.described {
                call_library(module, heap, caller.function, call, callee);
            }
        });
    }

    fn hub_key(&self, caller: Global, call: &Call) -> Option<HubKey> {
        let callees = self.targets.callees(caller, call);
        callees.is_wide().then(|| {
            let binding = Binding::new(self.module, caller, call);
            (callees.functions[0], binding, call.arguments.len())
        })
    }

    pub fn make_hubs(&self, heap: &mut Heap) -> Hubs {
        let mut hubs = FxHashMap::default();
        for (&caller, graph) in &self.program.graphs {
            for call in &graph.calls {
                if let Some(key) = self.hub_key(caller, call) {
                    (hubs.entry(key))
                        .or_insert_with_key(|key| self.make_hub(heap, caller, call, &key.1));
                }
            }
        }
        hubs
    }

    fn make_hub(&self, heap: &mut Heap, caller: Global, call: &Call, binding: &Binding) -> Hub {
        (self.listener).begin(heap, caller, Action::ShareCallees(call.inst));
        let roots = (0..=call.arguments.len()).map(|_| Some(heap.add(NodeFlags::empty())));
        let (roots, mut described) = (Vec::from_iter(roots), Vec::new());
        share(heap, &roots);
        for &callee in self.targets.callees(caller, call).functions.iter() {
            if let Some(graph) = self.program.graphs.get(&callee) {
                binding.merge(heap, &graph.roots(), &roots);
            } else if library::describe(self.module, callee).is_some_and(|it| !it.is_opaque()) {
                described.push(callee);
            } else {
                for &root in roots.iter().flatten() {
                    heap.mark(root, NodeFlags::EXTERNAL);
                }
            }
        }
        Hub { roots, described }
    }
}

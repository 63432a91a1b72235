//! Which function needs the pool of which node, and where it gets it from.
//!
//! A function *needs* a node's pool if it allocates or frees that node's objects, or calls something
//! that does. Needs start at the calls to `malloc` and its kin, and climb from callee to caller,
//! along DSA's map of the callee's nodes to the caller's, until the node no longer escapes.

use rustc_hash::{FxHashMap, FxHashSet};

use super::calls::Calls;
use super::{C_ALLOCATOR, order, rules};
use crate::analysis::dsa::{Dsa, NodeFlags, NodeId};
use crate::ir::*;
use crate::trace::Rule;

/// Why a structure stays on `malloc`, and the function to blame.
pub type Obstacle = (&'static Rule, Global);

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Source {
    /// The node does not escape, so the function makes the pool itself.
    Own,
    Caller,
    Global,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Routine {
    Malloc,
    Calloc,
    Realloc,
    Free,
}

impl Routine {
    /// The routine that a call names, if it has the type that C gives it.
    pub fn of(module: &Module, body: &Function, inst: Inst) -> Option<Self> {
        let (Op::Call(signature), Some(callee)) = (body.op(inst), body.callee(inst)) else {
            return None;
        };
        let (routine, result, parameters): (_, _, &[Type]) = match module.name_text(callee) {
            "malloc" => (Self::Malloc, Type::PTR, &[Type::I64]),
            "calloc" => (Self::Calloc, Type::PTR, &[Type::I64, Type::I64]),
            "realloc" => (Self::Realloc, Type::PTR, &[Type::PTR, Type::I64]),
            "free" => (Self::Free, Type::VOID, &[Type::PTR]),
            _ => return None,
        };
        let (pool, data) = (module.pool(), module.pool().signature_data(signature));
        let is_plain = data.ty == pool.function_type(result, parameters, false)
            && data.bundles.is_empty()
            && !body.flags(inst).contains(Flags::MUSTTAIL);
        is_plain.then_some(routine)
    }

    pub fn allocates(self) -> bool {
        self != Self::Free
    }

    /// `realloc` is taken to keep the number of objects as it is.
    pub fn creates(self) -> bool {
        matches!(self, Self::Malloc | Self::Calloc)
    }

    pub fn frees(self) -> bool {
        matches!(self, Self::Realloc | Self::Free)
    }
}

/// One function's need of one node's pool.
pub struct Need {
    pub function: Global,
    pub node: NodeId,
    pub source: Source,
    pub sites: Vec<(Inst, Routine)>,
    /// Indices of [`Flow::links`]: to the needs of callees, and from those of callers.
    pub outgoing: Vec<usize>,
    pub incoming: Vec<usize>,
    pub obstacle: Option<Obstacle>,
    /// Some call has no pool to give for it.
    pub may_get_null: bool,
    /// What it does, or its callees do.
    pub allocates: bool,
    pub creates: bool,
    pub frees: bool,
    /// The sites and calls after which this function may allocate from the pool again.
    pub before_allocation: FxHashSet<Inst>,
    /// One of its sites or calls may create an object after one has been created already.
    pub creates_again: bool,
}

/// A call at which a caller's need stands for a callee's.
#[derive(Clone, Copy)]
pub struct Link {
    pub call: usize,
    pub caller: usize,
    pub callee: usize,
}

pub struct Flow {
    pub needs: Vec<Need>,
    pub links: Vec<Link>,
}

impl Flow {
    pub fn new(module: &Module, dsa: &Dsa, calls: &Calls) -> Self {
        let mut builder = Builder {
            module,
            dsa,
            calls,
            flow: Self {
                needs: Vec::new(),
                links: Vec::new(),
            },
            known: FxHashMap::default(),
            interfaces: FxHashMap::default(),
            maps: FxHashMap::default(),
        };
        builder.find_sites();
        let mut next = 0;
        while next < builder.flow.needs.len() {
            builder.climb(next);
            next += 1;
        }
        let mut flow = builder.flow;
        flow.summarize();
        order::find_later_allocations(module, calls, &mut flow);
        flow
    }

    pub fn outgoing(&self, need: usize) -> impl Iterator<Item = Link> {
        let links = self.needs[need].outgoing.iter();
        links.map(|&link| self.links[link])
    }

    pub fn incoming(&self, need: usize) -> impl Iterator<Item = Link> {
        let links = self.needs[need].incoming.iter();
        links.map(|&link| self.links[link])
    }

    /// These needs, and all that they hand their pool down to.
    pub fn below(&self, start: impl IntoIterator<Item = usize>) -> Vec<usize> {
        self.reach(start, |need| self.outgoing(need).map(|link| link.callee))
    }

    fn reach<Next: Iterator<Item = usize>>(
        &self,
        start: impl IntoIterator<Item = usize>,
        next: impl Fn(usize) -> Next,
    ) -> Vec<usize> {
        let mut seen = FxHashSet::default();
        let mut found: Vec<usize> = start.into_iter().filter(|&it| seen.insert(it)).collect();
        let mut done = 0;
        while let Some(&need) = found.get(done) {
            found.extend(next(need).filter(|&need| seen.insert(need)));
            done += 1;
        }
        found
    }

    fn summarize(&mut self) {
        let questions = [Routine::allocates, Routine::creates, Routine::frees];
        let [allocating, creating, freeing] = questions.map(|does| {
            let has_site = |&need: &usize| self.needs[need].sites.iter().any(|site| does(site.1));
            let start = (0..self.needs.len()).filter(has_site);
            self.reach(start, |need| self.incoming(need).map(|link| link.caller))
        });
        for need in allocating {
            self.needs[need].allocates = true;
        }
        for need in creating {
            self.needs[need].creates = true;
        }
        for need in freeing {
            self.needs[need].frees = true;
        }
    }
}

struct Builder<'a> {
    module: &'a Module,
    dsa: &'a Dsa,
    calls: &'a Calls,
    flow: Flow,
    known: FxHashMap<(Global, NodeId), usize>,
    interfaces: FxHashMap<Global, FxHashSet<NodeId>>,
    /// For a call and one of its targets, the caller's node for each of the callee's.
    maps: FxHashMap<(usize, Global), FxHashMap<NodeId, NodeId>>,
}

impl Builder<'_> {
    fn find_sites(&mut self) {
        let (module, graphs) = (self.module, self.dsa.bottom_up());
        let is_allocator = |callee: &Global| C_ALLOCATOR.contains(&module.name_text(*callee));
        for (function, body) in module.functions() {
            for inst in body.all_insts() {
                if let Some(routine) = Routine::of(module, body, inst) {
                    let object = match routine {
                        Routine::Free => body.operand(inst, 1),
                        _ => inst.into(),
                    };
                    if let Some(node) = graphs.node_of(function, object) {
                        let need = self.need(function, node);
                        self.flow.needs[need].sites.push((inst, routine));
                    }
                } else if body.callee(inst).as_ref().is_some_and(is_allocator) {
                    self.rule_out(function, inst);
                }
            }
        }
        for call in &self.calls.all {
            if call.targets.iter().any(is_allocator) {
                self.rule_out(call.caller, call.inst);
            }
        }
    }

    /// The call may allocate or free, and cannot be rewritten.
    fn rule_out(&mut self, function: Global, call: Inst) {
        let arguments = self.module.function(function).arguments(call);
        for &value in arguments.iter().chain([&call.into()]) {
            if let Some(node) = self.dsa.bottom_up().node_of(function, value) {
                let need = self.need(function, node);
                self.flow.needs[need].obstacle = Some((&rules::OTHER_ALLOCATOR, function));
            }
        }
    }

    fn need(&mut self, function: Global, node: NodeId) -> usize {
        if let Some(&need) = self.known.get(&(function, node)) {
            return need;
        }
        let graphs = self.dsa.bottom_up();
        let interface = (self.interfaces.entry(function))
            .or_insert_with(|| graphs.interface(function).into_iter().collect());
        let source = if graphs.flags(node).contains(NodeFlags::SHARED) {
            Source::Global
        } else if interface.contains(&node) {
            Source::Caller
        } else {
            Source::Own
        };
        self.known.insert((function, node), self.flow.needs.len());
        self.flow.needs.push(Need {
            function,
            node,
            source,
            sites: Vec::new(),
            outgoing: Vec::new(),
            incoming: Vec::new(),
            obstacle: None,
            may_get_null: source == Source::Caller && self.dsa.is_called_from_outside(function),
            allocates: false,
            creates: false,
            creates_again: false,
            frees: false,
            before_allocation: FxHashSet::default(),
        });
        self.flow.needs.len() - 1
    }

    /// Gives the need to each of its function's callers. A global pool is not passed, but its need
    /// climbs too, to tell in what order the program allocates and frees.
    fn climb(&mut self, callee: usize) {
        let Need {
            function,
            node,
            source,
            ..
        } = self.flow.needs[callee];
        let is_hopeless = source == Source::Global && self.dsa.bottom_up().flags(node).is_open();
        if source == Source::Own || is_hopeless {
            return;
        }
        for &index in self.calls.to(function) {
            let call = &self.calls.all[index];
            let callers_node = match source {
                Source::Global => Some(node),
                _ => self.callers_node(index, function, node),
            };
            let Some(callers_node) = callers_node else {
                self.flow.needs[callee].may_get_null = true;
                continue;
            };
            let caller = self.need(call.caller, callers_node);
            let Flow { needs, links } = &mut self.flow;
            if let (Source::Caller, Some(rule)) = (source, call.obstacle) {
                needs[caller].obstacle = Some((rule, function));
            }
            needs[caller].outgoing.push(links.len());
            needs[callee].incoming.push(links.len());
            links.push(Link {
                call: index,
                caller,
                callee,
            });
        }
    }

    fn callers_node(&mut self, index: usize, callee: Global, node: NodeId) -> Option<NodeId> {
        let (dsa, call) = (self.dsa, &self.calls.all[index]);
        if dsa.group_of(call.caller) == dsa.group_of(callee) {
            return Some(node);
        }
        let map = self.maps.entry((index, callee)).or_insert_with(|| {
            let pairs = dsa.map_call(call.caller, &dsa.calls(call.caller)[call.index], callee);
            pairs.into_iter().collect()
        });
        map.get(&node).copied()
    }
}

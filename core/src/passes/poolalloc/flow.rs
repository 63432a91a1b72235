//! Which function needs the pool of which node, and where it gets it from.
//!
//! A function *needs* a node's pool if it allocates or frees that node's objects, or calls something
//! that does. Needs start at the calls to `malloc` and its kin, and climb from callee to caller,
//! along DSA's map of the callee's nodes to the caller's, until the node no longer escapes.

use rustc_hash::{FxHashMap, FxHashSet};

use super::blame::Obstacle;
use super::calls::Calls;
use super::routine::Routine;
use super::rules;
use crate::analysis::dsa::{Cell, Dsa, HeapUse, NodeFlags, NodeId};
use crate::analysis::library::{self, Outcome};
use crate::ir::*;

/// How many links the needs of global pools may have, in any program and for each call. They only
/// tell the order of allocations and frees, and `n` globals under `n` levels of calls have `n * n`.
const GLOBAL_LINKS: usize = 10_000;
const GLOBAL_LINKS_PER_CALL: usize = 16;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Provider {
    /// The node does not escape, so the function makes the pool itself.
    Own,
    Caller,
    Global,
}

/// One function's need of one node's pool.
pub struct Need {
    pub function: Global,
    pub node: NodeId,
    pub provider: Provider,
    pub sites: Vec<(Inst, Routine)>,
    /// Indices of [`Flow::links`]: to the needs of callees, and from those of callers.
    pub outgoing: Vec<usize>,
    pub incoming: Vec<usize>,
    /// Its own, or else the nearest in its callees.
    pub obstacle: Option<Obstacle>,
    /// The calls that allocate, and that no pool can take over.
    pub other_sites: Vec<Inst>,
    /// It is of a global pool, and has not climbed to its function's callers.
    pub is_cut_off: bool,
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
    /// It does so in a loop, or by recursion.
    pub creates_many: bool,
}

impl Need {
    /// Says that a call which cannot be rewritten allocates its objects, or else frees them.
    fn rule_out(&mut self, obstacle: Obstacle, call: Inst, allocates: bool) {
        self.obstacle = Some(obstacle.at(self.function, call));
        self.other_sites.extend(allocates.then_some(call));
    }

    /// The calls that allocate.
    pub fn allocations(&self) -> impl Iterator<Item = Inst> {
        let plain = self
            .sites
            .iter()
            .filter(|it| it.1.allocates())
            .map(|it| it.0);
        plain.chain(self.other_sites.iter().copied())
    }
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
            global_links_left: GLOBAL_LINKS + GLOBAL_LINKS_PER_CALL * calls.all.len(),
        };
        builder.find_sites();
        let mut next = 0;
        while next < builder.flow.needs.len() {
            builder.climb(next);
            next += 1;
        }
        let mut flow = builder.flow;
        flow.summarize();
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

    /// For each need, whether the test holds for it or for any that it hands its pool down to.
    pub fn any_below(&self, test: impl Fn(usize, &Need) -> bool) -> Vec<bool> {
        let start = (0..self.needs.len()).filter(|&need| test(need, &self.needs[need]));
        let mut holds = vec![false; self.needs.len()];
        for need in self.above(start) {
            holds[need] = true;
        }
        holds
    }

    fn above(&self, start: impl IntoIterator<Item = usize>) -> Vec<usize> {
        self.reach(start, |need| self.incoming(need).map(|link| link.caller))
    }

    /// All that `next` leads to, nearest first.
    pub fn reach<Next: Iterator<Item = usize>>(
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
        let [allocating, creating, freeing] = questions
            .map(|does| self.any_below(|_, need| need.sites.iter().any(|site| does(site.1))));
        let allocating_otherwise = self.any_below(|_, need| !need.other_sites.is_empty());
        for (index, need) in self.needs.iter_mut().enumerate() {
            need.allocates = allocating[index] || allocating_otherwise[index];
            (need.creates, need.frees) = (creating[index], freeing[index]);
        }
        let blocked = (0..self.needs.len()).filter(|&need| self.needs[need].obstacle.is_some());
        for need in self.above(blocked) {
            let mut callees = self.outgoing(need).map(|link| link.callee);
            let inherited = callees.find_map(|callee| self.needs[callee].obstacle);
            drop(callees);
            self.needs[need].obstacle = self.needs[need].obstacle.or(inherited);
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
    global_links_left: usize,
}

impl Builder<'_> {
    fn find_sites(&mut self) {
        let (module, dsa) = (self.module, self.dsa);
        let allocator = |callee| {
            Some((
                callee,
                library::describe(module, callee).filter(|it| it.may_allocate() || it.frees())?,
            ))
        };
        for (function, body) in module.functions() {
            for &HeapUse {
                call,
                object,
                allocates,
            } in &dsa.graph(function).heap_uses
            {
                match Routine::of(Body::new(module, body), call) {
                    // This is the old object of a `realloc`, which is in the node of the new one.
                    Some(Routine::Realloc) if !allocates => {}
                    Some(routine) => self.need_at(function, object).sites.push((call, routine)),
                    None => {
                        let callee = body.callee(call).unwrap_or(function);
                        let fits = library::of_call(Body::new(module, body), call).is_some();
                        let rule = if fits {
                            &rules::OTHER_ALLOCATOR
                        } else {
                            &rules::MISDECLARED
                        };
                        self.need_at(function, object).rule_out(
                            Obstacle::new(rule, callee),
                            call,
                            allocates,
                        );
                    }
                }
            }
            for call in body.all_insts() {
                if let Some((callee, known)) = body.callee(call).and_then(allocator)
                    && library::of_old_call(Body::new(module, body), call).is_none()
                    && let Some(passed) = dsa.graph(function).passed.get(&call)
                    && let Some(&Some(object)) = match known.result {
                        Outcome::Value => passed.first(),
                        _ => passed.last(),
                    }
                {
                    let obstacle = Obstacle::new(&rules::MISDECLARED, callee);
                    self.need_at(function, object)
                        .rule_out(obstacle, call, known.may_allocate());
                }
            }
        }
        // Calls that share a target share all, so the first stands for the others.
        let mut allocators = FxHashMap::<Global, Vec<_>>::default();
        for call in self.calls.all.iter().filter(|call| !call.is_direct) {
            let made = &dsa.calls(call.caller)[call.index];
            let targets = &dsa.callees(call.caller, made).functions;
            let find = || targets.iter().copied().filter_map(allocator).collect();
            let Some(known) = targets
                .first()
                .map(|&it| allocators.entry(it).or_insert_with(find))
            else {
                continue;
            };
            for &(callee, description) in known.iter() {
                let allocates = description.may_allocate();
                let objects = [
                    made.result.filter(|_| allocates),
                    made.arguments
                        .first()
                        .copied()
                        .flatten()
                        .filter(|_| description.frees()),
                ];
                for (object, allocates) in objects.into_iter().zip([true, false]) {
                    if let Some(object) = object {
                        let obstacle = Obstacle::new(&rules::THROUGH_POINTER, callee);
                        self.need_at(call.caller, object)
                            .rule_out(obstacle, call.inst, allocates);
                    }
                }
            }
        }
    }

    fn need_at(&mut self, function: Global, object: Cell) -> &mut Need {
        let node = self.dsa.bottom_up().heap.representative(object.node);
        let need = self.need(function, node);
        &mut self.flow.needs[need]
    }

    fn need(&mut self, function: Global, node: NodeId) -> usize {
        if let Some(&need) = self.known.get(&(function, node)) {
            return need;
        }
        let graphs = self.dsa.bottom_up();
        let interface = (self.interfaces.entry(function))
            .or_insert_with(|| graphs.interface(function).into_iter().collect());
        let provider = if graphs.flags(node).contains(NodeFlags::SHARED) {
            Provider::Global
        } else if interface.contains(&node) {
            Provider::Caller
        } else {
            Provider::Own
        };
        self.known.insert((function, node), self.flow.needs.len());
        self.flow.needs.push(Need {
            function,
            node,
            provider,
            sites: Vec::new(),
            outgoing: Vec::new(),
            incoming: Vec::new(),
            obstacle: None,
            other_sites: Vec::new(),
            is_cut_off: false,
            may_get_null: provider == Provider::Caller && self.dsa.is_called_from_outside(function),
            allocates: false,
            creates: false,
            creates_again: false,
            creates_many: false,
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
            provider,
            ..
        } = self.flow.needs[callee];
        let is_hopeless = provider == Provider::Global
            && self
                .dsa
                .bottom_up()
                .flags(node)
                .intersects(NodeFlags::ESCAPED);
        if provider == Provider::Own || is_hopeless {
            return;
        }
        if provider == Provider::Global {
            let Some(left) = self
                .global_links_left
                .checked_sub(self.calls.to(function).len())
            else {
                self.flow.needs[callee].is_cut_off = true;
                return;
            };
            self.global_links_left = left;
        }
        for &index in self.calls.to(function) {
            let call = &self.calls.all[index];
            let callers_node = match provider {
                Provider::Global => Some(node),
                _ => (self.dsa).map_node((call.caller, call.inst), function, node),
            };
            let Some(callers_node) = callers_node else {
                self.flow.needs[callee].may_get_null = true;
                continue;
            };
            let caller = self.need(call.caller, callers_node);
            let Flow { needs, links } = &mut self.flow;
            if let (Provider::Caller, Some(obstacle)) = (provider, call.obstacle) {
                needs[caller].obstacle = Some(obstacle.as_seen_by(function));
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
}

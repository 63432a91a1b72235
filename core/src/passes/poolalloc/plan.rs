//! Decides everything before the first edit: the structures, what forbids a pool, and the kind of
//! each. So no decision depends on which steps are refused.

use indexmap::IndexMap;
use rustc_hash::{FxBuildHasher, FxHashSet};

use super::blame::Obstacle;
use super::calls::Calls;
use super::flow::{Flow, Need, Provider};
use super::names::Names;
use super::obstacles::Obstacles;
use super::routine::Routine;
use super::scope::Uses;
use super::{layout, order, rules};
use crate::analysis::dsa::{Dsa, NodeFlags, NodeId};
use crate::ir::*;
use crate::trace::Rule;

/// The runtime gets a larger object from `malloc`.
const LARGEST_OBJECT: u128 = 1024;

/// The runtime knows these by their numbers. Its routines for one also take the kinds before it.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Kind {
    Bump,
    OneSize,
    AnySize,
}

/// How long a pool lives. All but the first are as long as the program, each for its own reason.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Lifetime {
    Call,
    Global,
    Uncloned,
    Blurred,
}

/// A heap node, in the function that bounds its life.
pub struct Structure {
    /// Unique in the module.
    pub name: Symbol,
    /// For a global pool, `main`.
    pub home: Global,
    pub lifetime: Lifetime,
    /// The needs that get the pool from no caller, as indices of [`Flow::needs`].
    pub roots: Vec<usize>,
    pub obstacle: Option<Obstacle>,
    pub kind: Kind,
    pub alignment: u64,
    /// Why a pool would not pay, if it would not.
    pub doubt: Option<&'static Rule>,
    pub is_untimely: bool,
    /// The block where its pool is set up, if that is not the entry. See [`Uses::start`].
    pub start: Option<Block>,
    /// Its pool comes and goes often, and in one thread, so it keeps a slab for the next time.
    pub keeps_slab: bool,
}

impl Structure {
    pub fn descriptor_name(&self, pool: &Pool) -> Name {
        pool.derived_name(Name::text(self.name), ".pool")
    }

    pub fn is_global(&self) -> bool {
        self.lifetime != Lifetime::Call
    }
}

pub struct Plan {
    pub calls: Calls,
    pub flow: Flow,
    /// Those of callees first, so that a function gets its own pools before it is cloned.
    pub structures: Vec<Structure>,
    /// For each need, the most general kind of the pools that may reach it, if any may.
    pub kinds: Vec<Option<Kind>>,
    /// For each need, the name of its pool as a parameter.
    pub parameter_names: Vec<Name>,
    /// The needs of global pools in functions that may run at any time for all that is known, such
    /// as exit handlers.
    pub untimely: FxHashSet<usize>,
}

/// For each structure that could get a pool: the name of its descriptor, its home, and its node there.
pub fn descriptors(module: &Module, dsa: &Dsa) -> Vec<(Name, Global, NodeId)> {
    let plan = Plan::new(module, dsa);
    let possible = plan.structures.iter().filter(|it| it.obstacle.is_none());
    let describe = |structure: &Structure| {
        let node = plan.flow.needs[*structure.roots.first()?].node;
        Some((
            structure.descriptor_name(module.pool()),
            structure.home,
            node,
        ))
    };
    possible.filter_map(describe).collect()
}

impl Plan {
    pub fn new(module: &Module, dsa: &Dsa) -> Self {
        let calls = Calls::new(module, dsa);
        let mut flow = Flow::new(module, dsa, &calls);
        order::find_later_allocations(module, dsa, &calls, &mut flow);
        let main = module.function_named("main");
        let is_untimely = |&index: &usize| {
            let need = &flow.needs[index];
            need.provider == Provider::Global
                && Some(need.function) != main
                && (need.is_cut_off || dsa.is_called_from_outside(need.function))
        };
        let untimely = (0..flow.needs.len()).filter(is_untimely).collect();
        let mut planner = Planner {
            module,
            dsa,
            calls: &calls,
            flow: &flow,
            main,
            habits: Habits::new(&calls, &flow, &untimely),
            obstacles: Obstacles::new(module, dsa, &calls, &flow),
            counts_on_16: layout::counts_on_16(module),
            often_run: order::often_run(module, dsa, &calls),
            names: Names::new(module, dsa),
        };
        let structures: Vec<Structure> = (planner.roots().into_iter())
            .filter_map(|roots| planner.structure(roots))
            .collect();
        let mut kinds = vec![None; flow.needs.len()];
        for kind in [Kind::Bump, Kind::OneSize, Kind::AnySize] {
            let pools = (structures.iter()).filter(|it| it.obstacle.is_none() && it.kind == kind);
            for need in flow.below(pools.flat_map(|it| it.roots.iter().copied())) {
                kinds[need] = Some(kind);
            }
        }
        let parameter_names = (flow.needs.iter())
            .map(|need| planner.names.of_parameter(need.node))
            .collect();
        Self {
            calls,
            flow,
            structures,
            kinds,
            parameter_names,
            untimely,
        }
    }
}

/// For each need, what it or any of its callees does with the pool.
struct Habits {
    is_untimely: Vec<bool>,
    creates_again: Vec<bool>,
    creates_many: Vec<bool>,
    /// It allocates after a free.
    reuses: Vec<bool>,
    resizes: Vec<bool>,
}

impl Habits {
    fn new(calls: &Calls, flow: &Flow, untimely: &FxHashSet<usize>) -> Self {
        let reuses = |index, need: &Need| {
            let own = need.sites.iter().filter(|(_, routine)| routine.frees());
            let in_callees = (flow.outgoing(index))
                .filter(|link| flow.needs[link.callee].frees)
                .map(|link| calls.all[link.call].inst);
            let mut frees = own.map(|&(inst, _)| inst).chain(in_callees);
            frees.any(|inst| need.before_allocation.contains(&inst))
        };
        Self {
            is_untimely: flow.any_below(|index, _| untimely.contains(&index)),
            creates_again: flow.any_below(|_, need| need.creates_again),
            creates_many: flow.any_below(|_, need| need.creates_many),
            reuses: flow.any_below(reuses),
            resizes: flow.any_below(|_, it| it.sites.iter().any(|site| site.1 == Routine::Realloc)),
        }
    }
}

struct Planner<'a> {
    module: &'a Module,
    dsa: &'a Dsa,
    calls: &'a Calls,
    flow: &'a Flow,
    main: Option<Global>,
    habits: Habits,
    obstacles: Obstacles<'a>,
    counts_on_16: bool,
    often_run: FxHashSet<Global>,
    names: Names<'a>,
}

impl Planner<'_> {
    /// For each structure, the needs that get its pool from no caller.
    fn roots(&self) -> Vec<Vec<usize>> {
        let mut local = Vec::new();
        let mut global = IndexMap::<NodeId, Vec<usize>, FxBuildHasher>::default();
        for (index, need) in self.flow.needs.iter().enumerate() {
            match need.provider {
                Provider::Global => global.entry(need.node).or_default().push(index),
                Provider::Caller if !self.dsa.is_called_from_outside(need.function) => {}
                // The library's call has a link, along which the need has climbed.
                Provider::Caller if self.is_only_a_callback(index) => {}
                Provider::Own | Provider::Caller => local.push(vec![index]),
            }
        }
        // What is left is in functions that never run, which must be said too.
        let reached = (self.flow).below(local.iter().chain(global.values()).flatten().copied());
        let reached: FxHashSet<usize> = reached.into_iter().collect();
        let is_left = |&index: &usize| {
            let need = &self.flow.needs[index];
            !reached.contains(&index) && (!need.other_sites.is_empty() || !need.sites.is_empty())
        };
        local.extend(
            (0..self.flow.needs.len())
                .filter(is_left)
                .map(|it| vec![it]),
        );
        local.sort_by_key(|roots| self.dsa.group_of(self.flow.needs[roots[0]].function));
        local.into_iter().chain(global.into_values()).collect()
    }

    fn is_only_a_callback(&self, need: usize) -> bool {
        let mut links = self.flow.incoming(need);
        self.dsa.is_whole_program() && links.any(|link| self.calls.all[link.call].is_callback)
    }

    /// `None` if nothing is ever allocated there.
    fn structure(&mut self, roots: Vec<usize>) -> Option<Structure> {
        let (flow, habits) = (self.flow, &self.habits);
        let root = &flow.needs[*roots.iter().find(|&&root| flow.needs[root].allocates)?];
        let flags = self.dsa.bottom_up().flags(root.node);
        let lifetime = match root.provider {
            Provider::Own | Provider::Caller => Lifetime::Call,
            Provider::Global if flags.contains(NodeFlags::BLURRED) => Lifetime::Blurred,
            Provider::Global if flags.contains(NodeFlags::UNCLONED) => Lifetime::Uncloned,
            Provider::Global => Lifetime::Global,
        };
        let main = self.main.filter(|_| lifetime != Lifetime::Call);
        let home = main.unwrap_or(root.function);
        let obstacle: Option<Obstacle> = match root.provider {
            Provider::Caller if !self.dsa.is_called_from_outside(home) => {
                Some(Obstacle::new(&rules::NO_CALLER, home))
            }
            Provider::Caller if self.dsa.is_whole_program() => {
                Some(Obstacle::new(&rules::WIDELY_CALLED, home))
            }
            Provider::Caller => Some(Obstacle::new(&rules::OUTSIDE_CALLER, home)),
            _ => self.obstacles.find(&roots, home),
        };
        let has = |habit: &[bool]| roots.iter().any(|&root| habit[root]);
        let find_sizes = || {
            layout::sizes(
                self.module,
                self.calls,
                flow,
                &flow.below(roots.iter().copied()),
            )
        };
        let sizes = obstacle
            .is_none()
            .then(find_sizes)
            .flatten()
            .unwrap_or_default();
        let kind = if obstacle.is_some() || has(&habits.resizes) || has(&habits.is_untimely) {
            Kind::AnySize
        } else if !has(&habits.reuses) {
            Kind::Bump
        } else if sizes.len() == 1 && sizes.iter().all(|&size| size <= u32::MAX.into()) {
            Kind::OneSize
        } else {
            Kind::AnySize
        };
        let is_brief = lifetime == Lifetime::Call && self.often_run.contains(&home);
        let is_large = |&size: &u128| size > LARGEST_OBJECT;
        let are_rows = layout::are_rows(self.dsa.bottom_up().heap.node(root.node), &sizes);
        let uses = (is_brief && obstacle.is_none())
            .then(|| Uses::new(Body::of(self.module, home), self.dsa, root.node));
        let doubt = if !has(&habits.is_untimely) && !has(&habits.creates_again) {
            Some(&rules::SINGLE)
        } else if !has(&habits.is_untimely) && !has(&habits.creates_many) {
            Some(&rules::FEW)
        } else if !sizes.is_empty() && sizes.iter().all(is_large) {
            Some(&rules::LARGE)
        } else if is_brief && kind == Kind::AnySize {
            Some(&rules::BRIEF)
        } else if are_rows && kind == Kind::Bump {
            Some(&rules::ROWS)
        } else if uses.as_ref().is_some_and(Uses::can_be_hurried_past) {
            Some(&rules::HURRIED)
        } else {
            None
        };
        Some(Structure {
            doubt,
            start: uses.and_then(|it| it.start()),
            keeps_slab: is_brief
                && self.dsa.is_whole_program()
                && !self.obstacles.is_concurrent(home),
            is_untimely: has(&habits.is_untimely),
            alignment: layout::alignment(flags, self.counts_on_16 || are_rows),
            name: self.names.of_structure(home, root.node),
            home,
            lifetime,
            roots,
            obstacle,
            kind,
        })
    }
}

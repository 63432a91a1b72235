//! Soundness, judged by the interpreter, which shares no code with the analysis.
//!
//! Each program runs with a probe at every access, pointer argument, pointer result and call through
//! a pointer. What the probes see must agree with the graphs:
//!
//! 1. The object's allocation site is among the node's, unless the node has escaped or is blurred. It is
//!    also in the pointer's set, by Andersen and by Steensgaard.
//! 2. Two pointers that reach one object during one call are in one node, unless both are of that kind.
//! 3. Two accesses of one byte during one call are said to overlap, by all three analyses.
//! 4. A function that is called through a pointer is among the call's targets.
//! 5. A heap object in a node that no caller can reach is never seen after the call returns.

use std::collections::BTreeSet;

use rustc_hash::{FxHashMap, FxHashSet};

use crate::analysis::alias::Location;
use crate::analysis::dsa::query::Graphs;
use crate::analysis::dsa::*;
use crate::analysis::oracle::Oracle;
use crate::analysis::points_to::{Method, Place, PointsTo};
use crate::exec::{Birth, Ending, ProgramInput, Run, Sighting};
use crate::ir::*;
use crate::text;

const PROBE: &str = "define void @.probe(i64 %probe, ptr %pointer) {\n  ret void\n}\n";

struct Probe {
    function: Global,
    inst: Inst,
    pointer: Value,
    access: Option<Location>,
}

fn add_probes(module: &Module, callee: Global) -> (Module, Vec<Probe>) {
    let (mut probed, mut probes) = (module.clone(), Vec::new());
    let mut editor = Editor::new(&mut probed, None);
    for (function, body) in module.functions() {
        editor.focus_on(function);
        for inst in body.all_insts() {
            let places = match (body.op(inst), body.operands(inst)) {
                (Op::Load(_), &[pointer]) | (Op::Store(_), &[_, pointer]) => {
                    vec![(At::Before(inst), pointer)]
                }
                (Op::Call(_), operands) => {
                    let operands = &operands[usize::from(operands[0].as_const().is_some())..];
                    let before = operands.iter().map(|&operand| (At::Before(inst), operand));
                    before.chain([(At::After(inst), inst.into())]).collect()
                }
                _ => continue,
            };
            for (at, pointer) in places
                .into_iter()
                .filter(|&(_, it)| body.type_of(it) == Type::PTR)
            {
                let number = module.pool().int(Type::I64, probes.len() as i128);
                editor.build(at).call(callee, &[number.into(), pointer]);
                let access = Location::of(body, inst);
                probes.push(Probe {
                    function,
                    inst,
                    pointer,
                    access,
                });
            }
        }
    }
    (probed, probes)
}

/// The copy of a `byval` argument and the memory for `...` have no site. The interpreter puts them
/// down to the call, or to the callee's first instruction.
fn is_for_arguments(module: &Module, function: Global, inst: Inst) -> bool {
    let (pool, body) = (module.pool(), module.function(function));
    let signature = pool.signature_data(module.header(function).signature().unwrap());
    let has_byval = signature
        .param_attrs
        .iter()
        .any(|&set| pool.has_attr(set, "byval"));
    !matches!(body.op(inst), Op::Alloca(..)) || has_byval && body.all_insts().next() == Some(inst)
}

/// An object's first address, and how many heap objects have been there.
type Object = (u64, u32);

/// What one call has seen so far, each with the probes that saw it.
#[derive(Default)]
struct Activation {
    serial: u64,
    objects: FxHashMap<Object, Vec<usize>>,
    bytes: FxHashMap<(Object, u64), usize>,
}

struct Judge<'a> {
    module: &'a Module,
    dsa: &'a Dsa,
    graphs: Graphs<'a>,
    others: &'a [PointsTo],
    probes: &'a [Probe],
    stack: Vec<Activation>,
    generations: FxHashMap<u64, u32>,
    /// For a heap object, the call that it must not outlive.
    owners: FxHashMap<Object, u64>,
    sites: FxHashMap<NodeId, FxHashSet<Site>>,
    interfaces: FxHashSet<NodeId>,
    judged_births: FxHashSet<(usize, Birth)>,
    judged_overlaps: FxHashSet<(usize, usize)>,
    faults: BTreeSet<String>,
}

impl Judge<'_> {
    fn fault(&mut self, probe: usize, what: &str) {
        let Probe { function, inst, .. } = self.probes[probe];
        let line = text::view::inst(self.module, self.module.function(function), inst);
        self.faults.insert(format!(
            "{what}: {}: {}",
            self.module.spell(function),
            line.trim()
        ));
    }

    fn node(&self, probe: usize) -> Option<NodeId> {
        self.graphs
            .node_of(self.probes[probe].function, self.probes[probe].pointer)
    }

    fn has_escaped(&self, node: NodeId) -> bool {
        self.graphs
            .flags(node)
            .intersects(NodeFlags::ESCAPED | NodeFlags::BLURRED)
    }

    fn may_be_anything(&self, node: NodeId) -> bool {
        self.graphs.flags(node).contains(NodeFlags::ANYTHING)
    }

    fn see(&mut self, seen: Sighting) {
        let probe = &self.probes[seen.probe];
        let generation = self.generations.entry(seen.base).or_default();
        if probe.pointer == probe.inst.into()
            && seen.birth == Birth::Heap(probe.function, probe.inst)
        {
            *generation += 1;
        }
        let object = (seen.base, *generation);
        let Some(node) = self.node(seen.probe) else {
            return self.fault(seen.probe, "no node");
        };
        self.stack
            .resize_with(seen.calls.len(), Activation::default);
        let (activation, &serial) = self.stack.last_mut().zip(seen.calls.last()).unwrap();
        if activation.serial != serial {
            *activation = Activation {
                serial,
                ..Activation::default()
            };
        }
        if self.judged_births.insert((seen.probe, seen.birth)) {
            if !self.may_be_anything(node) {
                self.check_site(&seen, node);
            }
            self.check_sets(&seen);
            self.check_target(&seen);
        }
        if !self.may_be_anything(node) {
            self.check_one_node(&seen, object, node);
        }
        self.check_overlap(&seen, object);
        self.check_lifetime(&seen, object);
    }

    fn check_site(&mut self, seen: &Sighting, node: NodeId) {
        let (graphs, has_escaped) = (self.graphs, self.has_escaped(node));
        let sites = self
            .sites
            .entry(node)
            .or_insert_with(|| graphs.heap.sites(node).into_iter().collect());
        let is_listed = match seen.birth {
            Birth::Global(global) => sites.contains(&Site::Global(global)),
            Birth::Heap(function, inst) => sites.contains(&Site::Heap(function, inst)),
            Birth::Stack(function, inst) => {
                sites.contains(&Site::Stack(function, inst))
                    || is_for_arguments(self.module, function, inst)
            }
            Birth::Library => false,
        };
        if !is_listed && !has_escaped {
            self.fault(seen.probe, "missing site");
        }
    }

    fn check_sets(&mut self, seen: &Sighting) {
        let Probe {
            function, pointer, ..
        } = self.probes[seen.probe];
        let place = match seen.birth {
            Birth::Global(global) => Place::Object(Site::Global(global)),
            Birth::Heap(function, inst) => Place::Object(Site::Heap(function, inst)),
            Birth::Stack(function, inst) if is_for_arguments(self.module, function, inst) => return,
            Birth::Stack(function, inst) => Place::Object(Site::Stack(function, inst)),
            Birth::Library => Place::Outside,
        };
        for analysis in self.others {
            let pointer = analysis.system.pointer(function, pointer);
            let mut objects = pointer.iter().flat_map(|it| analysis.objects(it));
            // A variable of the library's, such as `stdin`, is an object of its own that has escaped.
            let outside = analysis.system.find(Place::Outside).unwrap();
            let is_librarys =
                |it| place == Place::Outside && analysis.solution.contains(outside, it);
            if !objects.any(|&it| analysis.system.place(it) == place || is_librarys(it)) {
                self.fault(
                    seen.probe,
                    &format!("missing object for {}", analysis.method),
                );
            }
        }
    }

    fn check_target(&mut self, seen: &Sighting) {
        let Probe {
            function,
            inst,
            pointer,
            ..
        } = self.probes[seen.probe];
        let call = self
            .dsa
            .calls(function)
            .iter()
            .find(|call| call.inst == inst && !call.is_callback);
        if let (Some(call), Birth::Global(callee)) = (call, seen.birth)
            && self.module.function(function).operand(inst, 0) == pointer
        {
            let callees = self.dsa.callees(function, call);
            let is_covered = callees.may_be_unknown && self.dsa.is_called_from_outside(callee);
            if !callees.functions.contains(&callee) && !is_covered {
                self.fault(seen.probe, "missing target");
            }
        }
    }

    fn check_one_node(&mut self, seen: &Sighting, object: Object, node: NodeId) {
        let earlier = self
            .stack
            .last_mut()
            .unwrap()
            .objects
            .entry(object)
            .or_default();
        if earlier.contains(&seen.probe) {
            return;
        }
        earlier.push(seen.probe);
        let first = earlier[0];
        let other = self.node(first).unwrap();
        if other != node && !(self.has_escaped(node) && self.has_escaped(other)) {
            self.fault(seen.probe, "two nodes for one object");
        }
    }

    fn check_overlap(&mut self, seen: &Sighting, object: Object) {
        let probes = self.probes;
        let Some(access) = &probes[seen.probe].access else {
            return;
        };
        for byte in seen.address..seen.address + access.size.unwrap_or(1).min(32) {
            if let Some(earlier) = self
                .stack
                .last_mut()
                .unwrap()
                .bytes
                .insert((object, byte), seen.probe)
                && self.judged_overlaps.insert((earlier, seen.probe))
                && let Some(other) = &probes[earlier].access
                && !self.all_see_overlap(probes[earlier].function, access, other)
            {
                self.fault(seen.probe, "missed overlap");
            }
        }
    }

    fn all_see_overlap(&self, function: Global, first: &Location, second: &Location) -> bool {
        let [these, those] = [first, second].map(|it| (&it.address, it.size));
        self.dsa.may_overlap(function, these, those)
            && self
                .others
                .iter()
                .all(|it| it.may_overlap(function, these, those))
    }

    fn check_lifetime(&mut self, seen: &Sighting, object: Object) {
        if !matches!(seen.birth, Birth::Heap(..)) {
            return;
        }
        if self
            .owners
            .get(&object)
            .is_some_and(|owner| seen.calls.binary_search(owner).is_err())
        {
            self.fault(seen.probe, "outlives its node");
        }
        let (graphs, probe) = (self.dsa.bottom_up(), &self.probes[seen.probe]);
        if let Some(node) = graphs.node_of(probe.function, probe.pointer)
            && !self.interfaces.contains(&node)
            && !graphs
                .flags(node)
                .intersects(NodeFlags::SHARED | NodeFlags::ESCAPED | NodeFlags::BLURRED)
        {
            self.owners.insert(object, *seen.calls.last().unwrap());
        }
    }
}

/// What is judged.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Subject {
    AllThree,
    ForPools,
    /// Bottom-up graphs, and sets with nothing in them. These are wrong.
    Unfinished,
}

/// All disagreements between a run and the analyses.
pub fn faults(ir: &str, stdin: Vec<u8>, subject: Subject) -> BTreeSet<String> {
    let source = format!("{ir}\n{PROBE}");
    let (module, _) = text::read_all(&[(&source, 0)]).expect("the IR is well formed");
    let dsa = if subject == Subject::ForPools {
        Dsa::for_pools(&module)
    } else {
        Dsa::new(&module)
    };
    let methods = [Method::Andersen, Method::Steensgaard]
        .into_iter()
        .filter(|_| subject != Subject::ForPools);
    let mut others = Vec::from_iter(methods.map(|it| PointsTo::new(it, &module, &dsa)));
    for analysis in others.iter_mut().filter(|_| subject == Subject::Unfinished) {
        analysis.solution = analysis.method.solver();
    }
    let callee = module.find(".probe").unwrap();
    let (probed, probes) = add_probes(&module, callee);
    let interfaces = module
        .functions()
        .flat_map(|(function, _)| dsa.bottom_up().interface(function));
    let mut judge = Judge {
        module: &module,
        dsa: &dsa,
        graphs: if subject == Subject::Unfinished {
            dsa.bottom_up()
        } else {
            dsa.top_down()
        },
        others: &others,
        probes: &probes,
        stack: Vec::new(),
        generations: FxHashMap::default(),
        owners: FxHashMap::default(),
        sites: FxHashMap::default(),
        interfaces: interfaces.collect(),
        judged_births: FxHashSet::default(),
        judged_overlaps: FxHashSet::default(),
        faults: BTreeSet::new(),
    };
    let mut input = ProgramInput::default();
    (input.fuel, input.stdin.0) = (None, stdin);
    let mut run = Run::new(probed, &input);
    run.finish_reporting(callee, |seen| judge.see(seen));
    assert_eq!(run.ending(), Some(&Ending::Exited(0)));
    assert!(!judge.judged_births.is_empty(), "no probe was seen");
    judge.faults
}

//! Soundness, judged by the interpreter, which shares no code with the analysis.
//!
//! Each program runs with a probe at every access, pointer argument, pointer result and call through
//! a pointer. What the probes see must agree with the graphs:
//!
//! 1. The object's allocation site is among the node's, unless the node has escaped.
//! 2. Two pointers that reach one object during one call are in one node, unless both have escaped.
//! 3. Two accesses of one byte during one call are said to overlap.
//! 4. A function that is called through a pointer is among the call's targets.
//! 5. A heap object in a node that no caller can reach is never seen after the call returns.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};
use std::process::Command;

use rustc_hash::{FxHashMap, FxHashSet};

use super::query::Graphs;
use super::solver::MOST_ROUNDS;
use super::*;
use crate::analysis::alias::Location;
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
        self.graphs.flags(node).intersects(NodeFlags::ESCAPED)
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
            self.check_site(&seen, node);
            self.check_target(&seen);
        }
        self.check_one_node(&seen, object, node);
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
                && !self.dsa.may_overlap(
                    probes[earlier].function,
                    (&access.address, access.size),
                    (&other.address, other.size),
                )
            {
                self.fault(seen.probe, "missed overlap");
            }
        }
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
                .intersects(NodeFlags::SHARED | NodeFlags::ESCAPED)
        {
            self.owners.insert(object, *seen.calls.last().unwrap());
        }
    }
}

/// All disagreements between a run and the graphs that `choose` picks.
fn faults(ir: &str, stdin: Vec<u8>, choose: fn(&Dsa) -> Graphs<'_>) -> BTreeSet<String> {
    let source = format!("{ir}\n{PROBE}");
    let (module, _) = text::read_all(&[(&source, 0)]).expect("the IR is well formed");
    let (dsa, callee) = (Dsa::new(&module), module.find(".probe").unwrap());
    let (probed, probes) = add_probes(&module, callee);
    let interfaces = module
        .functions()
        .flat_map(|(function, _)| dsa.bottom_up().interface(function));
    let mut judge = Judge {
        module: &module,
        dsa: &dsa,
        graphs: choose(&dsa),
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

fn test_path(name: &str) -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR"))
        .join("../tests")
        .join(name)
}

fn compile(file: &Path, level: &str) -> String {
    let mut clang = Command::new("clang-19");
    clang.args([
        level,
        "-w",
        "-S",
        "-emit-llvm",
        "-I/usr/share/duktape",
        "-o",
        "-",
    ]);
    let output = clang
        .arg(file)
        .output()
        .expect("`./x test` installs clang-19");
    assert!(
        output.status.success(),
        "{}",
        String::from_utf8_lossy(&output.stderr)
    );
    String::from_utf8(output.stdout).unwrap()
}

fn check_folder(name: &str, levels: &[&str]) {
    let entries = test_path(name).read_dir().unwrap();
    let mut files: Vec<PathBuf> = entries.map(|entry| entry.unwrap().path()).collect();
    files.retain(|file| file.extension() == Some("c".as_ref()));
    assert!(!files.is_empty());
    for file in files {
        for level in levels {
            let stdin = std::fs::read(file.with_extension("stdin")).unwrap_or_default();
            let faults = faults(&compile(&file, level), stdin, Dsa::top_down);
            assert!(
                faults.is_empty(),
                "{} at {level}: {faults:#?}",
                file.display()
            );
        }
    }
}

#[test]
fn graphs_cover_the_corners_of_c() {
    check_folder("dsa", &["-O0", "-O1", "-O2"]);
}

#[test]
fn graphs_cover_the_test_programs() {
    check_folder("programs", &["-O0", "-O2"]);
}

#[test]
fn graphs_cover_duktape_and_stb() {
    check_folder("large", &["-O0"]);
}

/// Bottom-up graphs know nothing of callers, so the judge must object to them.
#[test]
fn the_judge_notices_graphs_that_are_not_finished() {
    let faults = faults(
        &compile(&test_path("dsa/calls.c"), "-O0"),
        Vec::new(),
        Dsa::bottom_up,
    );
    for kind in ["missing site", "two nodes for one object"] {
        assert!(faults.iter().any(|fault| fault.starts_with(kind)), "{kind}");
    }
}

/// Each level calls the one below twice, which would double its graph.
#[test]
fn cloning_is_bounded() {
    let mut ir = "declare ptr @malloc(i64)\ndefine ptr @f0() {\n ret ptr null\n}\n".to_owned();
    for level in 1..=60 {
        let below = level - 1;
        ir += &format!(
            "define ptr @f{level}() {{
               %node = call ptr @malloc(i64 16)
               %left = call ptr @f{below}()
               store ptr %left, ptr %node
               %right = call ptr @f{below}()
               %field = getelementptr i8, ptr %node, i64 8
               store ptr %right, ptr %field
               ret ptr %node
             }}\n"
        );
    }
    let (module, _) = text::read_all(&[(&ir, 0)]).unwrap();
    let dsa = Dsa::new(&module);
    let nodes = |name| {
        let roots = dsa.graph(module.find(name).unwrap()).cells();
        dsa.bottom_up()
            .heap
            .reachable(roots, usize::MAX, |_| true)
            .len()
    };
    assert_eq!(nodes("f3"), 15);
    assert!(nodes("f60") < 10_000);
}

/// Each function pointer is found only once the call before it is resolved.
#[test]
fn a_long_chain_of_function_pointers_is_still_covered() {
    let length = 2 * MOST_ROUNDS;
    let mut ir = format!("@g = global i32 0\ndefine ptr @f{length}() {{\n ret ptr @g\n}}\n");
    let mut main = "define i32 @main() {\n %p0 = call ptr @f0()\n".to_owned();
    for (link, next) in (0..length).zip(1..) {
        ir += &format!("define ptr @f{link}() {{\n ret ptr @f{next}\n}}\n");
        main += &format!(" %p{next} = call ptr %p{link}()\n");
    }
    ir += &format!("{main} %status = load i32, ptr %p{length}\n ret i32 %status\n}}\n");
    assert_eq!(faults(&ir, Vec::new(), Dsa::top_down), BTreeSet::new());
}

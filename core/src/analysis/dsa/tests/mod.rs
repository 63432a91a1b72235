//! The three pointer analyses on whole programs, against what really happens in them.

#[path = "../../../../../tests/support/heaps.rs"]
mod heaps;
mod judge;

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};
use std::process::Command;

use self::judge::{Subject, faults};
use super::solver::MOST_ROUNDS;
use super::*;
use crate::c::{self, File, Language};
use crate::ir::Store;
use crate::playground::{Move, Plan, Playground, SourceFile};
use crate::text;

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
        "-Xclang=-disable-O0-optnone",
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

/// Only after `mem2reg` do a tag's test and an access share a pointer, and still have their types.
fn in_registers(name: &str, source: &str) -> String {
    let mut playground = Playground::open(&[SourceFile::new(name, source)]).unwrap();
    playground.set_plan(Plan::of_passes(["mem2reg"])).unwrap();
    playground.finish().unwrap();
    playground.go(Move::End);
    playground.text()
}

fn check_folder(name: &str, levels: &[&str]) {
    let entries = test_path(name).read_dir().unwrap();
    let mut files: Vec<PathBuf> = entries.map(|entry| entry.unwrap().path()).collect();
    files.retain(|file| file.extension() == Some("c".as_ref()));
    assert!(!files.is_empty());
    for file in files {
        for level in levels {
            let stdin = std::fs::read(file.with_extension("stdin")).unwrap_or_default();
            let ir = match *level {
                "mem2reg" => in_registers("heap.ll", &compile(&file, "-O0")),
                _ => compile(&file, level),
            };
            for subject in [Subject::AllThree, Subject::ForPools] {
                let faults = faults(&ir, stdin.clone(), subject);
                assert!(
                    faults.is_empty(),
                    "{file:?} at {level}, {subject:?}: {faults:#?}"
                );
            }
        }
    }
}

#[test]
fn graphs_cover_the_corners_of_c() {
    check_folder("dsa", &["-O0", "mem2reg", "-O1", "-O2"]);
}

#[test]
fn graphs_cover_the_test_programs() {
    check_folder("programs", &["-O0", "-O2"]);
}

#[test]
fn graphs_cover_duktape_and_stb() {
    check_folder("large", &["-O0"]);
}

/// A quarter go through clang's optimizer, and the others through our own front end, half of those with `mem2reg`.
fn check_generated(seeds: std::ops::Range<u64>) {
    let path = std::env::temp_dir().join(format!(
        "passwalk-heap-{}-{}.c",
        std::process::id(),
        seeds.start
    ));
    for seed in seeds {
        let source = heaps::program(seed);
        std::fs::write(&path, &source).unwrap();
        let file = File {
            name: "heap.c",
            text: &source,
            language: Language::C,
            defines: &[],
            no_strict_aliasing: seed % 2 == 1,
            included_by: &[],
            base: 0,
        };
        let ir = match seed % 8 {
            0 => compile(&path, "-O2"),
            1 => compile(&path, "-O1"),
            2..=4 => in_registers("heap.c", &source),
            _ => text::print(&c::read_all(&[file]).expect("it is C").0),
        };
        let subject = if seed % 3 == 0 {
            &[Subject::AllThree, Subject::ForPools][..]
        } else {
            &[Subject::AllThree]
        };
        for &subject in subject {
            let faults = faults(&ir, Vec::new(), subject);
            assert!(
                faults.is_empty(),
                "seed {seed} in {path:?}, {subject:?}: {faults:#?}"
            );
        }
    }
    std::fs::remove_file(path).unwrap();
}

#[test]
fn graphs_cover_500_generated_programs() {
    check_generated(0..500);
}

#[test]
fn graphs_cover_500_more() {
    check_generated(500..1000);
}

#[test]
fn the_members_of_a_tagged_union_stay_apart() {
    let ir = in_registers(
        "heap.c",
        include_str!("../../../../../tests/dsa/variants.c"),
    );
    let (module, _) = text::read_all(&[(&ir, 0)]).unwrap();
    for dsa in [Dsa::new(&module), Dsa::for_pools(&module)] {
        let heap = dsa.bottom_up().heap;
        let roots = dsa.graph(module.find("main").unwrap()).cells();
        let nodes = heap.reachable(roots, usize::MAX, |it| it.flags.contains(NodeFlags::HEAP));
        let flags: NodeFlags = nodes.iter().map(|&it| heap.node(it).flags).collect();
        assert!(!flags.is_vague() && !flags.contains(NodeFlags::COLLAPSED));
        assert_eq!(nodes.len(), 3);
    }
}

#[test]
fn wrappers_do_not_merge_the_globals_that_their_objects_lead_to() {
    let source = include_str!("../../../../../tests/dsa/wrappers.c");
    let (module, _) = text::read_all(&[(&in_registers("heap.c", source), 0)]).unwrap();
    for dsa in [Dsa::new(&module), Dsa::for_pools(&module)] {
        let heap = dsa.top_down().heap;
        let roots = dsa.graph(module.find("main").unwrap()).cells();
        let nodes = heap.reachable(roots, usize::MAX, |_| true);
        let flags = Vec::from_iter(nodes.iter().map(|&it| heap.node(it).flags));
        let is_lost = |it: &NodeFlags| it.is_vague() || it.contains(NodeFlags::COLLAPSED);
        assert!(!flags.iter().any(is_lost));
        assert_eq!(
            flags
                .iter()
                .filter(|it| it.contains(NodeFlags::HEAP))
                .count(),
            5
        );
    }
}

/// Another file may call `open(2)`, and then its last store is to `p`.
#[test]
fn a_tag_is_not_taken_from_the_calls_of_an_exported_function() {
    for (linkage, may_get_it) in [("static", false), ("", true)] {
        let source = format!(
            "struct box {{ int kind; union {{ int *one, *two; }} as; }};
             {linkage} int open(int kind) {{
                 int p = 0;
                 struct box b;
                 b.kind = kind, b.as.one = &p;
                 if (b.kind == 2) *b.as.two = 1;
                 return p;
             }}
             int first(void) {{ return open(1); }}"
        );
        let (module, _) = text::read_all(&[(&in_registers("box.c", &source), 0)]).unwrap();
        let (dsa, open) = (Dsa::new(&module), module.find("open").unwrap());
        let body = module.function(open);
        let stores = body.all_insts().filter_map(|it| Store::of(body, it));
        let nodes = Vec::from_iter(stores.map(|it| dsa.top_down().node_of(open, it.address)));
        assert_eq!(nodes.first() == nodes.last(), may_get_it);
    }
}

/// Bottom-up graphs know nothing of callers, so the judge must object to them.
#[test]
fn the_judge_notices_graphs_that_are_not_finished() {
    let faults = faults(
        &compile(&test_path("dsa/calls.c"), "-O0"),
        Vec::new(),
        Subject::Unfinished,
    );
    for kind in [
        "missing site",
        "two nodes for one object",
        "missing object for Andersen",
        "missing object for Steensgaard",
    ] {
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
    assert_eq!(faults(&ir, Vec::new(), Subject::AllThree), BTreeSet::new());
}

//! How sharp Data Structure Analysis is, and how it is drawn. Its soundness is tested beside it.

use passwalk_core::playground::analyses::{self, HeapNodeQuery};
use passwalk_core::playground::graphs::{self, GraphKind};
use passwalk_core::playground::reports;

use super::*;

const TWO_LISTS: &str = include_str!("../../static/examples/two_lists.c");

fn compiled(source: &str, options: &[&str]) -> String {
    let plain = [
        "-O0",
        "-S",
        "-emit-llvm",
        "-fno-discard-value-names",
        "-xc",
        "-",
        "-o",
        "-",
    ];
    text(pipe("clang-19", &[&plain, options].concat(), source))
}

fn graph(kind: &str, function: &str, ir: &str) -> Value {
    parsed(command(
        &format!("{kind} -passes=mem2reg --function {function} --format json"),
        ir,
    ))
}

fn nodes(graph: &Value) -> impl Iterator<Item = &Value> {
    graph["nodes"].as_array().unwrap().iter()
}

/// The flags of the nodes that are on the heap.
fn heap_flags(graph: &Value) -> Vec<&str> {
    let badges = nodes(graph).map(|node| node["badge"].as_str().unwrap());
    badges.filter(|badge| badge.contains('H')).collect()
}

#[test]
fn each_call_of_a_constructor_gets_its_own_node() {
    let ir = compiled(TWO_LISTS, &[]);
    assert_eq!(heap_flags(&graph("dsa-local", "push", &ir)), ["HM"]);
    assert_eq!(heap_flags(&graph("dsa-local", "main", &ir)), [""; 0]);
    assert_eq!(heap_flags(&graph("dsa-bu", "main", &ir)), ["HMRC", "HMRC"]);
    assert_eq!(heap_flags(&graph("dsa-bu", "sum", &ir)), [""; 0]);
    assert_eq!(heap_flags(&graph("dsa-td", "sum", &ir)), ["HMRC"]);
}

#[test]
fn without_a_main_what_is_passed_stays_incomplete() {
    let ir = compiled(&TWO_LISTS.replace("main", "start"), &[]);
    assert_eq!(heap_flags(&graph("dsa-td", "sum", &ir)), ["HMR"]);
    assert_eq!(heap_flags(&graph("dsa-td", "start", &ir)), ["HMRC", "HMRC"]);
    assert!(text(command("dsa-td --function sum --format svg", &ir)).contains("There is no main"));
}

#[test]
fn each_kind_of_use_has_its_flag() {
    let cases = [
        ("unknown(p);", "HMRE"),
        ("p[n].a = 0;", "HMAC"),
        ("p->a = 0; ((char *)p)[n] = 0;", "HMAOC"),
        ("p->name[n] = 0; p->b = 0;", "HMC"),
        ("p = realloc(p, 99); puts(p->name); free(p);", "HRC"),
        ("((struct s *)(long)p)->a = 0;", "HUM"),
        ("struct s copy = *p; copy.a = 0;", "HRC"),
        ("void (*f)(void *) = free; f(p);", "HC"),
    ];
    for (statements, flags) in cases {
        let source = format!(
            "#include <stdio.h>\n#include <stdlib.h>
             struct s {{ int *a; char name[8]; int *b; }};
             void unknown(void *);
             int main(int n) {{ struct s *p = malloc(99); {statements} }}"
        );
        let graph = graph("dsa-td", "main", &compiled(&source, &[]));
        assert_eq!(heap_flags(&graph), [flags], "{statements}");
    }
}

#[test]
fn fields_have_their_names_from_debug_information_and_edges_leave_from_them() {
    for (options, names) in [(&[][..], ["+0", "+8"]), (&["-g"], ["value", "next"])] {
        let graph = graph("dsa-bu", "main", &compiled(TWO_LISTS, options));
        let list = nodes(&graph)
            .find(|node| node["title"] == "%struct.node")
            .unwrap();
        assert_eq!(
            list["fields"],
            json!([[names[0], "i32"], [names[1], "ptr"]])
        );
        let mut edges = graph["edges"].as_array().unwrap().iter();
        let next = edges.find(|edge| edge["source"] == list["key"]).unwrap();
        assert_eq!((&next["target"], &next["field"]), (&list["key"], &json!(1)));
        let [x, width] = ["x", "width"].map(|field| list["frame"][field].as_i64().unwrap());
        assert!((x + width / 2..x + width).contains(&next["points"][0][0].as_i64().unwrap()));
    }
}

#[test]
fn a_tagged_union_has_a_row_for_each_member() {
    let source = "void *malloc(unsigned long);
        struct cell { int tag; union { double number; struct cell *next; }; };
        int main(int count, char **words) {
            struct cell *c = malloc(sizeof *c);
            c->tag = count;
            if (c->tag) c->next = c; else c->number = count;
        }";
    let graph = graph("dsa-bu", "main", source);
    let cell = nodes(&graph).find(|node| node["title"] == "struct cell");
    let rows = json!([
        ["tag", "int"],
        ["union if tag = 0", "double"],
        ["union if tag ≠ 0", "ptr"]
    ]);
    assert_eq!(cell.unwrap()["fields"], rows);
}

#[test]
fn graphviz_reads_records_whatever_their_names() {
    let ir = compiled(TWO_LISTS, &[]).replace("%struct.node", r#"%"a|{b}<c>&\22""#);
    let arguments = ["opt", "-analyze", "-dsa-bu", "-mem2reg"];
    let dot = text(pipe(env!("CARGO_BIN_EXE_passwalk"), &arguments, &ir));
    let svg = text(pipe("dot", &["-Tsvg"], &dot));
    assert!(svg.contains(r"a|{b}&lt;c&gt;&amp;\22"), "{svg}");
}

#[test]
fn stages_give_each_clone_and_merge_with_its_reason() {
    let mut playground = open(&compiled(TWO_LISTS, &[]), &["mem2reg"]);
    playground.go(Move::End);
    let mut query = GraphQuery::default();
    query.kind = GraphKind::DsaBottomUp;
    let mut stage = |stage| {
        query.stage = Some(stage);
        let drawing = graphs::draw(playground.snapshot(), &query).unwrap();
        let caption: String = drawing.caption.iter().map(|token| &*token.text).collect();
        let count = |prefix| {
            drawing
                .nodes
                .iter()
                .filter(|node| node.content.title.starts_with(prefix))
                .count()
        };
        (caption, count("call "), count("%struct.node"))
    };
    assert!(matches!(stage(0), (_, 4, 0)));
    assert!(
        matches!(stage(1), (caption, 4, 1) if caption.starts_with("The graph of @push is cloned"))
    );
    assert!(matches!(stage(2), (caption, 3, 1) if caption.contains("are merged")));
    assert!(
        matches!(stage(99), (caption, 0, 2) if caption.ends_with("2 disjoint heap structures."))
    );

    let mut about = HeapNodeQuery::default();
    (about.graph.kind, about.name) = (GraphKind::DsaBottomUp, "%call".to_owned());
    let node = analyses::heap_node(playground.snapshot(), &about).unwrap();
    assert_eq!(node.flags, "heap, modified, read, complete");
    assert_eq!(node.sites.listed[0].function.as_deref(), Some("@push"));
    assert_eq!((node.sites.count, node.accesses.count), (1, 4));
    assert!(
        node.merges
            .listed
            .iter()
            .any(|fact| fact.function.as_deref() == Some("@sum"))
    );
}

#[test]
fn every_stage_of_awkward_c_can_be_drawn() {
    let ir = compiled(include_str!("../dsa/calls.c"), &["-O1"]);
    let mut playground = open(&ir, &[]);
    for kind in [
        GraphKind::DsaLocal,
        GraphKind::DsaBottomUp,
        GraphKind::DsaTopDown,
    ] {
        for function in reports::functions(playground.snapshot()) {
            let mut query = GraphQuery::default();
            (query.kind, query.function) = (kind, Some(function.name));
            for stage in 0..=graphs::draw(playground.snapshot(), &query)
                .unwrap()
                .stage
                .unwrap()
                .count
            {
                query.stage = Some(stage);
                let drawing = graphs::draw(playground.snapshot(), &query).unwrap();
                let keys: std::collections::BTreeSet<_> =
                    drawing.nodes.iter().map(|node| &node.content.key).collect();
                assert_eq!(keys.len(), drawing.nodes.len(), "{query:?}");
                assert!(!drawing.caption.is_empty());
            }
        }
    }
}

//! Scalar evolution and dependences. The expected arrows were worked out from the subscripts.

use passwalk_core::playground::Token;
use passwalk_core::playground::analyses::nests::{self, NoTable};
use passwalk_core::playground::graphs::GraphKind;
use passwalk_core::playground::vector::{self, loops};

use super::*;

fn open_c(source: &str, passes: &[&str]) -> Playground {
    let mut playground = Playground::open(&[SourceFile::new("f.c", source)]).unwrap();
    let plan = Plan::of_passes(passes.iter().copied());
    playground.set_plan(plan).unwrap();
    playground.finish().unwrap();
    playground.go(Move::End);
    playground
}

fn nest(code: &str) -> Playground {
    let source = format!("void f(int n, int *a, int m[][50]) {{ {code} }}");
    open_c(&source, &["mem2reg"])
}

fn joined(tokens: &[Token]) -> String {
    tokens.iter().map(|token| token.text.as_str()).collect()
}

/// What `passwalk graph dependences` draws, as "source>sink kind".
fn arrows(code: &str) -> Vec<String> {
    let graph = parsed(command("dependences --format json", &nest(code).text()));
    let arrow = |edge: &Value| {
        let [source, target] = ["source", "target"].map(|end| edge[end].as_str().unwrap());
        let tags = edge["tags"].as_array().unwrap().iter();
        tags.fold(format!("{source}>{target}"), |text, tag| {
            format!("{text} {}", tag.as_str().unwrap())
        })
    };
    Vec::from_iter(graph["edges"].as_array().unwrap().iter().map(arrow))
}

#[test]
fn arrows_join_the_iterations_that_meet() {
    assert_eq!(
        arrows("for (int i = 0; i < n; i++) a[2 * i] = a[i];"),
        ["1>2 flow", "2>4 flow", "3>6 flow"]
    );
    assert_eq!(
        arrows("for (int i = 0; i < n; i++) a[i] = a[i + 16];"),
        ["0>16 anti", "1>17 anti", "2>18 anti"]
    );
    assert_eq!(
        arrows("for (int i = 0; i < 3; i++) a[i] = a[i + n];"),
        [
            "0>1 anti possible",
            "1>2 anti possible",
            "0>1 flow possible",
            "1>2 flow possible"
        ]
    );
    let triangle =
        "for (int i = 0; i < 3; i++) for (int j = 0; j <= i; j++) m[i + 1][j] = m[i][j];";
    assert_eq!(
        arrows(triangle),
        ["0,0>1,0 flow", "1,0>2,0 flow", "1,1>2,1 flow"]
    );
}

#[test]
fn three_directions_are_a_star_only_if_all_are_there() {
    let mut playground = nest("for (int i = 0; i < n; i++) for (int j = 0; j < n; j++) *a = j;");
    let table = nests::dependences(playground.snapshot(), &GraphQuery::default()).unwrap();
    assert_eq!(
        table.pairs[0].verdict[..2],
        ["output (<, *)", "output (=, <)"]
    );
}

#[test]
fn the_command_refuses_what_it_cannot_draw() {
    let source = "void f(int n, int *a) { for (int i = 0; i < n; i++) a[i] = 0; }";
    let [in_slots, promoted] = [&[][..], &["mem2reg"]].map(|it| open_c(source, it).text());
    for (arguments, ir, cause) in [
        ("dependences", &in_slots, "run mem2reg first"),
        ("dependences --loop entry", &promoted, "has %for.cond"),
        ("dependences --axes entry", &promoted, "two of %for.cond"),
        ("cfg --loop for.cond", &promoted, "are for `graph dep"),
    ] {
        let output = command(arguments, ir);
        let complaint = String::from_utf8_lossy(&output.stderr);
        assert!(
            !output.status.success() && complaint.contains(cause),
            "{complaint}"
        );
    }
}

#[test]
fn a_recurrence_and_a_trip_count_are_explained() {
    let mut playground = nest("for (int i = 0, s = 0; i < n; i++) { s += i; a[0] = s; }");
    let mut query = GraphQuery::default();
    let mut captions = String::new();
    let table = nests::evolution(playground.snapshot(), &query).unwrap();
    for stage in 0..table.stage.count {
        query.stage = Some(stage);
        captions += &joined(
            &nests::evolution(playground.snapshot(), &query)
                .unwrap()
                .caption,
        );
    }
    for words in [
        "%s.0 enters the loop as 0, and each iteration adds {0,+,1} to it. It goes 0, 0, 1, 3, …",
        "compares %i.0 = {0,+,1} with %n, and stays in the loop max(%n, 0) times",
    ] {
        assert!(captions.contains(words), "{captions}");
    }
    playground.go(Move::Start);
    let refusal = nests::evolution(playground.snapshot(), &query);
    assert!(matches!(refusal, Err(NoTable::InSlots(Some(_)))));
}

#[test]
fn a_nest_with_very_many_pairs_says_what_it_leaves_out() {
    let stores = String::from_iter((0..100).map(|it| format!("a[i + {it}] = a[i];")));
    let mut playground = nest(&format!("for (int i = 0; i < n; i++) {{ {stores} }}"));
    let table = nests::dependences(playground.snapshot(), &GraphQuery::default()).unwrap();
    assert!(table.notes[0].contains("first 1000 of 15050 pairs"));
    assert_eq!(table.pairs.len(), 50);
}

#[test]
fn the_reports_cope_with_every_sub_step_of_a_vectorized_program() {
    let source = include_str!("../../static/examples/lanes.c");
    let passes = ["mem2reg", "loop-rotate", "simplifycfg", "loop-vectorize"];
    let mut playground = open_c(source, &passes);
    let first = vector::next_region(playground.snapshot()).unwrap();
    let mut point = playground.go(Move::To(first)).point;
    let (mut treatments, mut hindrances) = (std::collections::BTreeSet::new(), 0);
    let mut query = GraphQuery::default();
    (query.kind, query.marks_changes) = (GraphKind::Dependences, true);
    loop {
        let snapshot = playground.snapshot();
        if let Some(step) = loops::current(snapshot) {
            hindrances += usize::from(step.hindrance.is_some());
            let rows = step.work.into_iter().flat_map(|work| work.rows);
            treatments.extend(rows.map(|row| row.treatment));
            query.function = step.row.function;
        }
        let tables = (
            nests::evolution(snapshot, &query).is_ok(),
            nests::dependences(snapshot, &query).is_ok(),
        );
        assert_eq!(tables.0, tables.1, "{point:?}");
        let next = playground.go(Move::Forward(Stride::SubStep)).point;
        if std::mem::replace(&mut point, next) == next {
            break;
        }
    }
    assert!(treatments.contains("reduction") && hindrances > 0);
    let rows = loops::verdicts_by_target(playground.snapshot(), "@echo");
    let widths = Vec::from_iter(rows.iter().map(|row| row.seed.as_str()));
    assert_eq!(widths, ["2 lanes", "4 lanes"]);
}

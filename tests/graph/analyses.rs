//! The analyses to look at. The expected sets were worked out from the equations.

use passwalk_core::playground::analyses::{self, AboutQuery};
use passwalk_core::playground::graphs::{self, GraphKind};

use super::*;

fn json_of(arguments: &str, ir: &str) -> Value {
    parsed(command(&format!("{arguments} --format json"), ir))
}

/// A set of each block, with its members joined by commas.
fn sets(blocks: &Value, field: &str) -> Vec<String> {
    let joined = |set: &Value| {
        let members = set
            .as_array()
            .unwrap()
            .iter()
            .map(|it| it.as_str().unwrap());
        members.collect::<Vec<_>>().join(", ")
    };
    column(blocks, field)
        .as_array()
        .unwrap()
        .iter()
        .map(joined)
        .collect()
}

#[test]
fn the_dominator_tree_has_its_frontiers() {
    let tree = json_of("dom", PROGRAM);
    let mut edges = edges(&tree);
    edges.sort();
    let expected = [
        "%body %step",
        "%body %then",
        "%entry %test",
        "%test %body",
        "%test %done",
    ];
    assert_eq!(edges, expected);
    let frontiers = ["∅", "%test", "%test", "%step", "%test", "∅"].map(|it| format!("DF   {it}"));
    assert_eq!(sets(&tree["nodes"], "lines"), frontiers);
}

#[test]
fn the_post_dominator_tree_hangs_from_the_exit() {
    let mut edges = edges(&json_of("postdom", PROGRAM));
    edges.sort();
    let expected = [
        "%done %test",
        "%step %body",
        "%step %then",
        "%test %entry",
        "%test %step",
        "(exit) %done",
    ];
    assert_eq!(edges, expected);
}

#[test]
fn blocks_have_their_roles_in_loops() {
    let graph = json_of("loops", PROGRAM);
    let roles = json!([
        "preheader",
        "header, exiting, depth 1",
        "depth 1",
        "depth 1",
        "latch",
        ""
    ]);
    assert_eq!(column(&graph["nodes"], "badge"), roles);
    assert_eq!(
        column(&graph["edges"], "tags"),
        json!([[], [], [], [], [], [], ["back"]])
    );
}

#[test]
fn the_call_graph_starts_at_main_and_names_recursion() {
    let ir = "
declare void @outside()
declare void @llvm.trap()
define void @walk(ptr %next) {
  call void @walk(ptr %next)
  call void %next()
  ret void
}
define void @main() {
  call void @walk(ptr @outside)
  call void @walk(ptr null)
  call void @llvm.trap()
  ret void
}";
    let graph = json_of("calls", ir);
    assert_eq!(
        column(&graph["nodes"], "key"),
        json!(["@main", "@walk", "@outside"])
    );
    assert_eq!(
        column(&graph["nodes"], "badge"),
        json!(["", "recursive, calls a pointer", "address taken"])
    );
    assert_eq!(edges(&graph), ["@walk @walk", "@main @walk ×2"]);
}

#[test]
fn variables_are_live_round_by_round() {
    let file = json_of("liveness", PROGRAM);
    let all = "%a, %sum, %i";
    assert_eq!(
        sets(&file["blocks"], "in"),
        ["", all, all, all, all, "%sum"]
    );
    assert_eq!(
        sets(&file["blocks"], "gen"),
        ["", "%a, %i", "%i", "%a, %sum", "%i", "%sum"]
    );
    assert_eq!(
        sets(&file["blocks"], "kill"),
        [all, "", "", "%sum", "%i", ""]
    );
    // The first round meets the latch before the header, so a second must carry facts round the loop.
    assert_eq!(
        file["rounds"][0][1],
        json!({ "block": "%step", "in": ["%i"], "out": [] })
    );
    assert_eq!(file["rounds"].as_array().unwrap().len(), 3);
    let entry = sets(&file["blocks"][0]["instructions"], "out");
    assert_eq!(entry, ["", "", "", "%a", "%a, %sum", all, all]);
}

#[test]
fn a_phi_reads_its_input_at_the_end_of_the_predecessor() {
    let ir = "
define i32 @f(i32 %x, i32 %y, i1 %c) {
entry:
  br i1 %c, label %left, label %join
left:
  br label %join
join:
  %r = phi i32 [ %x, %left ], [ %y, %entry ]
  ret i32 %r
}";
    let blocks = &json_of("liveness", ir)["blocks"];
    assert_eq!(sets(blocks, "in"), ["%x, %y, %c", "%x", ""]);
    assert_eq!(sets(blocks, "out"), ["%x, %y", "%x", ""]);
}

#[test]
fn a_store_kills_the_other_definitions_of_its_variable() {
    let blocks = &json_of("reaching", PROGRAM)["blocks"];
    let expected = [
        "%a#1, %sum#1, %i#1",
        "%a#1, %sum#1, %sum#2, %i#1, %i#2",
        "%a#1, %sum#1, %sum#2, %i#1, %i#2",
        "%a#1, %sum#2, %i#1, %i#2",
        "%a#1, %sum#1, %sum#2, %i#2",
        "%a#1, %sum#1, %sum#2, %i#1, %i#2",
    ];
    assert_eq!(sets(blocks, "out"), expected);
}

#[test]
fn an_expression_is_available_until_its_variable_is_stored_to() {
    let blocks = &json_of("available", PROGRAM)["blocks"];
    let [ins, outs] = ["in", "out"].map(|field| sets(blocks, field));
    assert_eq!(ins[1], "");
    assert_eq!(
        ins[3],
        "%a * 40, %i slt (%a * 40), %i srem 4, (%i srem 4) eq 0"
    );
    assert_eq!(outs[4], "%a * 40");
}

#[test]
fn a_load_from_before_a_store_no_longer_stands_for_its_variable() {
    let ir = "
define i32 @f() {
  %a = alloca i32
  %old = load i32, ptr %a
  store i32 1, ptr %a
  %r = add i32 %old, 2
  ret i32 %r
}";
    assert_eq!(
        sets(&json_of("available", ir)["blocks"], "out"),
        ["%old + 2"]
    );
}

#[test]
fn lattice_values_and_executable_edges_evolve() {
    let ir = "
define i32 @f(i32 %x) {
entry:
  %c = icmp slt i32 1, 2
  br i1 %c, label %join, label %never
never:
  br label %join
join:
  %r = phi i32 [ 7, %entry ], [ %x, %never ]
  %s = add i32 %r, %x
  ret i32 %s
}";
    let lattice = |graph: &Value| -> Vec<String> {
        let lines = graph["nodes"][2]["lines"].as_array().unwrap().iter();
        let value = |line: &Value| {
            line.as_str()
                .unwrap()
                .split('│')
                .next()
                .unwrap()
                .trim()
                .to_owned()
        };
        lines.map(value).collect()
    };
    let (first, last) = (json_of("sccp --stage 0", ir), json_of("sccp", ir));
    assert_eq!(lattice(&first), ["⊤", "⊤", ""]);
    assert_eq!(
        column(&first["nodes"], "tags"),
        json!([[], ["not-run"], ["not-run"]])
    );
    assert_eq!(lattice(&last), ["7", "⊥", ""]);
    assert_eq!(
        column(&last["edges"], "tags"),
        json!([[], ["not-run"], ["not-run"]])
    );
}

#[test]
fn pointing_tells_a_blocks_frontier_and_a_values_uses() {
    let mut playground = open(PROGRAM, &[]);
    let mut related = |name: &str| {
        let mut query = AboutQuery::default();
        (query.function, query.name) = ("@main".to_owned(), name.to_owned());
        analyses::about(playground.snapshot(), &query).map(|about| about.related.join(" "))
    };
    assert_eq!(related("%then").unwrap(), "%step");
    assert_eq!(related("%a").unwrap(), "%entry %test %then");
    assert_eq!(related("%nothing"), None);
}

/// Between two changes the IR is often broken: a block lacks its terminator, or a branch its target.
#[test]
fn every_graph_copes_with_the_ir_after_every_change() {
    use GraphKind::*;
    let passes = [
        "mem2reg",
        "loop-rotate",
        "break-crit-edges",
        "sccp",
        "simplifycfg",
        "adce",
    ];
    let mut playground = open(PROGRAM, &passes);
    let mut query = GraphQuery::default();
    query.marks_changes = true;
    query.overlays.spanning_tree = true;
    let (mut drawn, mut refused) = (0, 0);
    let mut point = playground.go(Move::Start).point;
    loop {
        query.kind = Cfg;
        graphs::draw(playground.snapshot(), &query).unwrap();
        let analyses = [Dominators, PostDominators, Loops, Calls, Constants];
        for kind in analyses
            .into_iter()
            .chain([Liveness, ReachingDefinitions, AvailableExpressions])
            .chain([UsedExpressions, ValueNumbers])
        {
            query.kind = kind;
            match graphs::draw(playground.snapshot(), &query) {
                Ok(_) => drawn += 1,
                Err(_) => refused += 1,
            }
        }
        let next = playground.go(Move::Forward(Stride::Change)).point;
        if std::mem::replace(&mut point, next) == next {
            break;
        }
    }
    assert!(
        drawn > 100 && refused > 10,
        "{drawn} drawn, {refused} refused"
    );
}

const PARTLY_REDUNDANT: &str = "
    define i32 @f(i1 %c, i32 %a, i32 %b) {
    entry: br i1 %c, label %then, label %else
    then:  %x = add i32 %a, %b
           br label %join
    else:  br label %join
    join:  %y = add i32 %a, %b
           ret i32 %y
    }";

#[test]
fn the_sets_of_lazy_code_motion_lead_to_the_edge_that_lacks_the_sum() {
    let holders = |kind: &str, field: &str| {
        let blocks = &json_of(kind, PARTLY_REDUNDANT)["blocks"];
        let named = blocks.as_array().unwrap().iter().zip(sets(blocks, field));
        let holding = named.filter(|(_, set)| set == "%a + %b");
        let names: Vec<_> = holding
            .map(|(it, _)| it["block"].as_str().unwrap())
            .collect();
        names.join(" ")
    };
    let below_entry = "%then %then.edge %else %else.edge %join";
    assert_eq!(
        holders("anticipated", "in"),
        format!("%entry {below_entry}")
    );
    assert_eq!(holders("will-be-available", "in"), below_entry);
    assert_eq!(holders("postponable", "earliest"), "%entry");
    assert_eq!(holders("postponable", "in"), "%then %else %else.edge");
    assert_eq!(holders("used", "latest"), "%then %else.edge");
    assert_eq!(holders("used", "out"), "%then %then.edge %else.edge");
}

#[test]
fn a_division_is_not_anticipated_above_a_call_nor_anything_above_its_operand() {
    let ir = "
        declare i32 @g()
        define void @f(i32 %a, i32 %b) {
          %r = call i32 @g()
          %q = sdiv i32 %a, %b
          %p = mul i32 %a, %b
          %s = add i32 %r, 1
          ret void
        }";
    assert_eq!(
        sets(&json_of("anticipated", ir)["blocks"], "in"),
        ["%a * %b"]
    );
}

#[test]
fn value_numbering_follows_variables_and_finds_what_is_redundant() {
    let ir = "
        define void @f(i32 %a, i32 %b) {
          %v = alloca i32
          store i32 %a, ptr %v
          %sum = add i32 %a, %b
          %old = load i32, ptr %v
          %same = add i32 %b, %old
          store i32 %sum, ptr %v
          %new = load i32, ptr %v
          %other = add i32 %b, %new
          ret void
        }";
    let mut playground = open(ir, &[]);
    let mut caption = |stage| {
        let mut query = GraphQuery::default();
        (query.kind, query.stage) = (GraphKind::ValueNumbers, Some(stage));
        let tokens = graphs::draw(playground.snapshot(), &query).unwrap().caption;
        tokens.into_iter().map(|it| it.text).collect::<String>()
    };
    assert!(caption(2).starts_with("%sum is add #1, #2, which is not in the table"));
    assert!(caption(4).ends_with("has as #3. It is redundant, since %sum holds that value."));
    assert!(caption(7).starts_with("%other is add #2, #3, which is not in the table"));
    assert!(caption(8).ends_with("are redundant: 1."));
}

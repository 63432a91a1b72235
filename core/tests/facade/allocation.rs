//! The back end's decisions are steps: they can be walked, drawn, vetoed and rolled back.

use passwalk_core::playground::machine::*;
use passwalk_core::playground::rollback::Sabotage;
use passwalk_core::playground::*;

const SOURCE: &str = include_str!("../../../static/examples/registers.c");
const COLORING: &str = "x86-isel,machine-scheduler,regalloc<coloring>,prologepilog";
const LINEAR_SCAN: &str = "x86-isel,regalloc<linear-scan>,prologepilog";

fn after(passes: &str) -> Playground {
    let mut playground = Playground::open(&[SourceFile::new("f.c", SOURCE)]).unwrap();
    let mut plan = Plan::of_passes(
        ["mem2reg", "instcombine"]
            .into_iter()
            .chain(passes.split(',')),
    );
    plan.options.insert(REGISTERS_OPTION.into(), "3".into());
    run(&mut playground, plan);
    playground
}

fn run(playground: &mut Playground, plan: Plan) {
    playground.set_plan(plan).unwrap();
    playground.finish().unwrap();
    playground.go(Move::End);
}

fn title(playground: &mut Playground) -> String {
    let tokens = moment::of(playground.snapshot()).title;
    tokens.into_iter().map(|it| it.text).collect()
}

/// Gives whether there is a further step or sub-step.
fn advance(playground: &mut Playground) -> bool {
    let here = playground.snapshot().point();
    playground.go(Move::Forward(Stride::SubStep)).point != here
}

fn go_to(playground: &mut Playground, words: &str) -> String {
    playground.go(Move::Start);
    while !title(playground).contains(words) {
        assert!(advance(playground), "no step has “{words}”");
    }
    title(playground)
}

/// Leaves the cursor on the vetoed step.
fn veto(playground: &mut Playground) {
    let here = playground.snapshot().point();
    let (plan, _) = playground.fork(Fork::Veto).unwrap();
    run(playground, plan);
    playground.go(Move::To(here));
}

fn final_code(playground: &mut Playground) -> String {
    playground.go(Move::End);
    assembly(playground.snapshot(), Syntax::Intel).unwrap()
}

fn shown(playground: &mut Playground, function: &str) -> Workings {
    let found = workings(playground.snapshot(), Some(function), Syntax::Intel);
    found.unwrap().unwrap()
}

#[test]
fn a_vetoed_coalescing_keeps_its_move() {
    let mut playground = after("x86-isel,regalloc<coloring>,prologepilog");
    let mut plan = playground.snapshot().plan().clone();
    plan.options.clear();
    run(&mut playground, plan);
    let moves = |it: &mut Playground| final_code(it).matches("\tmov r").count();
    let before = moves(&mut playground);
    go_to(&mut playground, "coalesce");
    veto(&mut playground);
    advance(&mut playground);
    assert!(title(&mut playground).contains("apart from"));
    assert!(moves(&mut playground) > before);
}

#[test]
fn a_vetoed_spill_passes_to_the_next_candidate_until_there_is_none() {
    for (passes, words) in [(COLORING, "to spill"), (LINEAR_SCAN, "spill v")] {
        let mut playground = after(passes);
        let mut titles = vec![go_to(&mut playground, words)];
        while playground.fork(Fork::Veto).is_ok() {
            veto(&mut playground);
            advance(&mut playground);
            let next = title(&mut playground);
            assert!(next.contains(words) && !titles.contains(&next), "{next}");
            titles.push(next);
        }
        assert!(titles.len() > 2, "{titles:?}");
        assert!(final_code(&mut playground).contains("main:"));
    }
}

#[test]
fn a_vetoed_schedule_keeps_the_order() {
    let mut playground = after("x86-isel,machine-scheduler,codegen");
    let cross = |it: &mut Playground| {
        let code = final_code(it);
        code[code.find("\ncross:").unwrap()..code.find(".size cross").unwrap()].to_owned()
    };
    let plain = cross(&mut after("codegen"));
    assert_ne!(cross(&mut playground), plain);
    go_to(&mut playground, "schedule %entry");
    veto(&mut playground);
    assert_eq!(cross(&mut playground), plain);
}

#[test]
fn every_decision_rolls_back_exactly_and_the_audit_misses_none() {
    for passes in [COLORING, LINEAR_SCAN] {
        let (first, rest) = passes.split_once(',').unwrap();
        for passes in [
            format!("checkpoint-save,{passes},checkpoint-rollback"),
            format!("{first},checkpoint-save,{rest},checkpoint-rollback"),
        ] {
            let mut playground = after(&passes);
            let mut is_exact = |it| {
                rollback::audit(playground.snapshot(), 0, it)
                    .unwrap()
                    .is_exact()
            };
            assert!(is_exact(None), "{passes}");
            assert!(!is_exact(Some(Sabotage::OneChange(10))), "{passes}");
        }
    }
}

#[test]
fn each_step_can_be_drawn_and_found_again() {
    for passes in [COLORING, LINEAR_SCAN] {
        let mut playground = after(passes);
        go_to(&mut playground, "select instructions");
        while advance(&mut playground) {
            for function in ["dot", "cross", "main"] {
                workings(playground.snapshot(), Some(function), Syntax::Att).unwrap();
            }
            let (point, bookmark) = (playground.snapshot().point(), playground.bookmark());
            playground.go(Move::Start);
            playground.go_to_bookmark(&bookmark);
            assert_eq!(playground.snapshot().point(), point);
        }
    }
}

#[test]
fn a_bookmark_that_knows_no_patterns_opens_at_its_function() {
    let mut playground = after("codegen");
    let mut bookmark = Bookmark::default();
    (bookmark.pass, bookmark.steps_on) = (Some(("x86-isel".into(), 0)), Some(2));
    playground.go(Move::End);
    bookmark.digest = playground.bookmark().digest;
    assert_eq!(playground.go_to_bookmark(&bookmark), Arrival::Exact);
    assert_eq!(title(&mut playground), "select instructions");
    assert!(shown(&mut playground, "main").title.contains("selection"));
}

#[test]
fn the_views_show_the_state_at_the_cursor() {
    let mut playground = after(COLORING);
    go_to(&mut playground, "becomes imul");
    let tree = shown(&mut playground, "dot").drawing.unwrap();
    assert!(
        tree.nodes
            .iter()
            .any(|it| it.content.title.ends_with("= load"))
    );

    go_to(&mut playground, "schedule %entry");
    advance(&mut playground);
    let tables = shown(&mut playground, "cross").tables;
    assert_eq!([tables[0].rows.len(), tables[1].rows.len()], [2, 1]);

    go_to(&mut playground, "build the interference graph");
    let stack = |it: &mut Playground| shown(it, "dot").tables[0].rows[0].cells[0].clone();
    assert_eq!(stack(&mut playground), "empty");
    let chosen = go_to(&mut playground, "to spill");
    let top = stack(&mut playground).split(',').next().unwrap().to_owned();
    assert!(chosen.contains(&format!("choose {top} ")), "{chosen}");
}

#[test]
fn the_comparison_has_this_branch_and_is_weighted_by_the_profile() {
    let rows = |passes: &str| {
        let compared = compare_allocators(after(passes).snapshot(), Some("dot")).unwrap();
        assert_eq!(compared.lacks_profile, !passes.contains("profile"));
        Vec::from_iter(
            compared.tables[0]
                .rows
                .iter()
                .map(|it| it.cells[1..].to_vec()),
        )
    };
    let (estimated, counted) = (
        rows(LINEAR_SCAN),
        rows(&format!("profile-run,{LINEAR_SCAN}")),
    );
    assert_eq!(estimated[1], estimated[3]);
    assert_ne!(estimated[0], estimated[3]);
    // The loop runs three times, and not ten.
    let reloads = |rows: &[Vec<String>]| rows[1][1].parse::<u32>().unwrap();
    assert!(reloads(&counted) < reloads(&estimated));
}

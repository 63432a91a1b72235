//! Counts on the CFG.

use super::*;

#[test]
fn a_run_puts_counts_and_shares_on_the_edges() {
    let graph = parsed(command("cfg --profile --format json", PROGRAM));
    let expected = [
        "%entry %test 1",
        "%test %body T 120 (99.2%)",
        "%test %done F 1 (0.8%)",
        "%body %then T 30 (25%)",
        "%body %step F 90 (75%) ◆",
        "%then %step 30",
        "%step %test 120",
    ];
    assert_eq!(edges(&graph), expected);
    assert_eq!(
        column(&graph["nodes"], "count"),
        json!([1, 121, 120, 30, 120, 1])
    );
    assert_eq!(graph["nodes"][0]["tags"], json!(["heat-1"]));
    assert_eq!(graph["nodes"][1]["tags"], json!(["heat-5"]));
    assert_eq!(graph["edges"][4]["tags"], json!(["heat-5", "critical"]));

    assert!(text(command("cfg --profile --format svg", PROGRAM)).contains(">120–121<"));
    let dot = text(command("cfg --profile --spanning-tree", PROGRAM));
    let drawn = pipe("dot", &["-Tsvg"], &dot);
    assert!(drawn.stderr.is_empty() && text(drawn).contains("99.2%"));
}

#[test]
fn branch_weights_in_the_input_show_unasked() {
    let annotated = PROGRAM.replace(
        "label %then, label %step",
        "label %then, label %step, !prof !0",
    ) + "!0 = !{!\"branch_weights\", i32 1, i32 7}";
    let edges = edges(&parsed(command("cfg --format json", &annotated)));
    assert!(edges[3].ends_with("(12.5%)"), "{edges:?}");
}

#[test]
fn each_edge_is_on_the_spanning_tree_or_has_a_counter() {
    let graph = parsed(command("cfg --spanning-tree --format json", PROGRAM));
    let on_tree = column(&graph["edges"], "tags");
    let on_tree = on_tree
        .as_array()
        .unwrap()
        .iter()
        .map(|tags| *tags == json!(["on-tree"]));
    let counted: Vec<bool> = edges(&graph).iter().map(|it| it.ends_with("++")).collect();
    assert!(on_tree.eq(counted.iter().map(|counted| !counted)));
    assert!(counted.contains(&true) && counted.contains(&false));
}

#[test]
fn a_profile_is_drawn_if_it_fits_and_refused_by_name_if_not() {
    let folder = tempfile::tempdir().unwrap();
    let mut run = Command::new(env!("CARGO_BIN_EXE_passwalk"));
    run.args(["run", "-passes=break-crit-edges,edge-profiler"]);
    text(feed(run.current_dir(&folder), PROGRAM));
    let file = folder.path().join("edge_info.prof");

    let arguments = format!("cfg --format json --profile={}", file.display());
    let graph = parsed(command(
        &format!("{arguments} -passes=break-crit-edges"),
        PROGRAM,
    ));
    assert_eq!(graph["nodes"][1]["count"], 121);
    let refusal = command(&arguments, "define i32 @main() {\n ret i32 0\n}");
    assert_eq!(refusal.status.code(), Some(1));
    assert!(String::from_utf8_lossy(&refusal.stderr).contains("edge_info.prof"));
}

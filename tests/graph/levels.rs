//! Levels of detail, on every graph of every function of some real programs.

use passwalk_core::playground::graphs::{Fold, FoldChoices, GraphKind, Level, Tag};

use super::*;

const PANE: [i32; 2] = [480, 440];

fn open_program(name: &str) -> Playground {
    let path = format!("{}/tests/programs/{name}", env!("CARGO_MANIFEST_DIR"));
    let source = std::fs::read_to_string(path).unwrap();
    let mut playground = Playground::open(&[SourceFile::new(name, &source)]).unwrap();
    playground.set_plan(Plan::of_passes(["mem2reg"])).unwrap();
    playground.finish().unwrap();
    playground.go(Move::End);
    playground
}

fn drawing(playground: &mut Playground, kind: GraphKind, function: &str) -> Drawing {
    let mut query = GraphQuery::default();
    (query.kind, query.function) = (kind, Some(function.to_owned()));
    graphs::draw(playground.snapshot(), &query).unwrap()
}

/// Those of the nodes, and of all that is folded into them.
fn keys(drawing: &Drawing) -> Vec<&String> {
    let nodes = drawing.nodes.iter().map(|node| &node.content);
    let mut keys: Vec<_> = nodes
        .flat_map(|it| it.holds.iter().chain([&it.key]))
        .collect();
    keys.sort();
    keys
}

#[test]
fn no_level_loses_a_node_or_puts_one_on_another() {
    use GraphKind::*;
    let subjects = [
        ("lalr.c", "build_tables"),
        ("graph.c", "main"),
        ("visitor.c", "main"),
    ];
    for (program, function) in subjects {
        let playground = &mut open_program(program);
        for kind in [
            Cfg,
            Dominators,
            PostDominators,
            Calls,
            Liveness,
            DsaLocal,
            DsaBottomUp,
        ] {
            let whole = drawing(playground, kind, function);
            for (level, _) in whole.levels(PANE) {
                let drawing = whole.at(level, &FoldChoices::new(), PANE);
                let context = format!("{program} {kind:?} {level:?}");
                assert_eq!(keys(&drawing), keys(&whole), "{context}");
                for (index, node) in drawing.nodes.iter().enumerate() {
                    let mut earlier = drawing.nodes[..index].iter();
                    assert!(
                        !earlier.any(|it| it.frame.overlaps(node.frame)),
                        "{context}"
                    );
                    let mut labels = drawing
                        .edges
                        .iter()
                        .filter(|it| !it.content.label.is_empty());
                    assert!(
                        !labels.any(|it| it.label_frame.overlaps(node.frame)),
                        "{context}"
                    );
                }
            }
            let &(_, least) = whole.levels(PANE).last().unwrap();
            assert!(least.width * least.height < whole.bounds.width * whole.bounds.height);
        }
    }
}

#[test]
fn a_folded_loop_keeps_its_ways_in_and_out() {
    let whole = draw(&mut open(PROGRAM, &[]), Detail::Names);
    let header = whole.nodes.iter().find(|it| it.fold.is_some()).unwrap();
    let choices = FoldChoices::from([(header.content.key.clone(), Fold::Closed)]);
    let folded = whole.at(Level::default(), &choices, PANE);
    let json = serde_json::from_str(&folded.export(GraphFormat::Json)).unwrap();
    assert_eq!(edges(&json), ["%entry %test", "%test %done F"]);
    assert_eq!(folded.nodes[1].content.badge, "loop of 4");
}

#[test]
fn the_heap_comes_first_and_is_packed_to_the_pane() {
    let whole = drawing(
        &mut open_program("visitor.c"),
        GraphKind::DsaBottomUp,
        "main",
    );
    let other = whole
        .nodes
        .iter()
        .find(|it| it.content.tags == [Tag::Folded])
        .unwrap();
    assert!(other.content.holds.contains(&"%argv".to_owned()));
    assert!(whole.nodes.iter().all(|node| node.frame.width < 300));

    let [wide, tall] = [[1600, 300], [300, 1600]]
        .map(|pane| whole.at(Level::default(), &FoldChoices::new(), pane));
    assert!(wide.bounds.width > 2 * wide.bounds.height && tall.bounds.height > tall.bounds.width);
    let records = tall
        .nodes
        .iter()
        .filter(|it| !it.content.tags.contains(&Tag::Scalar));
    assert_eq!(
        records.min_by_key(|it| it.frame.y).unwrap().content.title,
        "struct node"
    );
}

#[test]
fn a_saved_picture_says_which_round_it_is() {
    for format in ["svg", "dot"] {
        let file = text(command(
            &format!("liveness --stage 2 --visits 3 --format {format}"),
            PROGRAM,
        ));
        assert!(
            file.contains("Liveness of @main, round 2 of 3, block 3 of"),
            "{file}"
        );
        assert!(!file.contains("var("));
    }
    assert_eq!(
        parsed(command("sccp --stage 0 --format json", PROGRAM))["stage"]
            .as_str()
            .unwrap()[..6],
        *"move 0"
    );
    assert!(
        !command("cfg --stage 1 --visits 1", PROGRAM)
            .status
            .success()
    );
}

#[test]
fn what_a_call_is_given_is_not_folded_away() {
    let local = drawing(&mut open_program("lalr.c"), GraphKind::DsaLocal, "main");
    let calls = local
        .nodes
        .iter()
        .filter(|it| it.content.tags.contains(&Tag::Call));
    let ports: Vec<_> = calls.flat_map(|it| &it.content.fields).collect();
    assert!(!ports.is_empty() && ports.iter().all(|port| port.has_edge));
}

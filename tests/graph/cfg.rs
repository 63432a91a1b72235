//! The CFG, and the three formats.

use super::*;

const TERMINATORS: &str = r#"
declare void @may_throw()
declare i32 @personality(...)

define i32 @f(i32 %x, i1 %c) personality ptr @personality {
entry:
  switch i32 %x, label %done [
    i32 -1, label %loop
    i32 7, label %loop
  ]
loop:
  br i1 %c, label %loop, label %call
call:
  invoke void @may_throw() to label %done unwind label %pad
pad:
  %e = landingpad { ptr, i32 } cleanup
  resume { ptr, i32 } %e
dead:
  br label %done
done:
  ret i32 0
}
"#;

const MARKUP: &str = r#"
define void @"</title><script>"() {
"a\22];<b>&lt;\5Cl":
  call void asm "<i>\22&amp;", ""()
  br label %"]]>\0A"
"]]>\0A":
  ret void
}
"#;

#[test]
fn every_edge_is_drawn_with_its_label() {
    let graph = parsed(command("cfg --format json", TERMINATORS));
    let expected = [
        "%entry %done default",
        "%entry %loop -1",
        "%entry %loop 7",
        "%loop %loop T",
        "%loop %call F",
        "%call %done normal",
        "%call %pad unwind",
        "%dead %done",
    ];
    assert_eq!(edges(&graph), expected);
    assert_eq!(graph["version"], 1);
    assert_eq!(graph["edges"][3]["upward"], true);
    assert_eq!(graph["nodes"][3]["tags"], json!([]));
    assert_eq!(graph["nodes"][4]["tags"], json!(["unreachable"]));
    assert_eq!(graph["nodes"][5]["lines"], json!(["ret i32 0"]));
}

#[test]
fn graphviz_reads_names_full_of_markup_as_they_are() {
    let dot = text(command("cfg", MARKUP));
    let graph = parsed(pipe("dot", &["-Tjson"], &dot));
    let drawn = graph["objects"][0]["_ldraw_"].as_array().unwrap();
    let texts: Vec<&str> = drawn.iter().filter_map(|it| it["text"].as_str()).collect();
    let drawing = draw(&mut open(MARKUP, &[]), Detail::Full);
    let block = &drawing.nodes[0].content;
    assert!(block.title.contains("<b>&lt;"));
    assert_eq!(texts[0], format!("{}:", block.title));
    assert_eq!(texts[1].trim(), block.lines[0].text());
    assert_eq!(graph["edges"].as_array().unwrap().len(), 1);
}

#[test]
fn markup_stays_text_in_svg() {
    let svg = draw(&mut open(MARKUP, &[]), Detail::Full).export(GraphFormat::Svg);
    for markup in ["<script>", "<b>", "<i>", "]]>"] {
        assert!(!svg.contains(markup), "{markup}");
    }
    assert!(svg.contains("&lt;b&gt;&amp;lt;"));
}

#[test]
fn a_function_that_is_missing_or_unnamed_gets_a_list_of_those_there_are() {
    let two = "define void @a() {\n ret void\n}\ndefine void @b() {\n ret void\n}";
    for arguments in ["cfg", "cfg --function c"] {
        let output = command(arguments, two);
        assert_eq!(output.status.code(), Some(1));
        assert!(String::from_utf8_lossy(&output.stderr).contains("@a, @b"));
    }
    assert!(text(command("cfg --function b", two)).starts_with("digraph \"CFG of @b\""));
}

#[test]
fn a_step_marks_only_what_it_changed() {
    let ir = "define i32 @f() {\nentry:\n br label %a\na:\n %0 = add i32 1, 2\n ret i32 %0\n}";
    let mut playground = open(ir, &["instnamer"]);
    let marks = |drawing: &Drawing| -> Vec<Mark> {
        drawing.nodes.iter().map(|node| node.content.mark).collect()
    };
    assert_eq!(marks(&draw(&mut playground, Detail::Auto)), [Mark::Same; 2]);
    playground.go(Move::Forward(Stride::Step));
    for detail in [Detail::Auto, Detail::Names] {
        let drawing = draw(&mut playground, detail);
        assert_eq!(marks(&drawing), [Mark::Same, Mark::Changed]);
        assert_eq!(drawing.edges[0].content.mark, Mark::Same);
    }
    let drawing = draw(&mut playground, Detail::Auto);
    assert_eq!(drawing.nodes[1].content.lines[0].mark, Mark::Changed);
}

#[test]
fn abridged_blocks_wrap_lines_and_drop_alignments() {
    let ir = "
define i64 @f(ptr %p) {
the.first.block:
  %v = load i64, ptr %p, align 8
  br label %the.loop.header
the.loop.header:
  %i = phi i64 [ 0, %the.first.block ], [ %v, %the.loop.header ]
  br label %the.loop.header
}";
    let expected = [
        "%v = load i64, ptr %p",
        "br label %the.loop.header",
        "%i = phi i64 [ 0, %the.first.block ],",
        "  [ %v, %the.loop.header ]",
        "br label %the.loop.header",
    ];
    assert_eq!(rows(&draw(&mut open(ir, &[]), Detail::Abridged)), expected);
}

#[test]
fn long_blocks_and_names_are_cut_unless_all_is_asked_for() {
    let name = "n".repeat(500);
    let body = "  call void @f()\n".repeat(100);
    let ir = format!("define void @f() {{\n  %{name} = alloca i8\n{body}  ret void\n}}");
    let mut playground = open(&ir, &[]);
    let abridged = rows(&draw(&mut playground, Detail::Abridged));
    assert!(abridged.contains(&"… 90 more".to_owned()));
    assert!(abridged.len() < 20 && abridged.iter().all(|row| row.chars().count() <= 44));
    assert_eq!(rows(&draw(&mut playground, Detail::Full)).len(), 102);
}

#[test]
fn a_large_function_collapses_to_names() {
    let blocks = (0..100).map(|at| format!("b{at}:\n  br label %b{}\n", at + 1));
    let blocks: String = blocks.collect();
    let ir = format!("define void @f() {{\n{blocks}b100:\n  ret void\n}}");
    let drawing = draw(&mut open(&ir, &[]), Detail::Auto);
    assert_eq!((drawing.nodes.len(), rows(&drawing).len()), (101, 0));
}

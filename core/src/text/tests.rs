//! What the file tests in `tests/text` cannot reach: the view, hand edits, and the invalid IR that
//! only an edit can make.

use super::*;
use crate::ir::*;

const SOURCE: &str = "\
%pair = type { i32, i32 }
@g = global i32 0

define i32 @f(i32 %3, ptr %pair) #7 {
entry:
  %8 = add nsw i32 %3, 1, !note !40
  %field = getelementptr %pair, ptr %pair, i32 0, i32 1
  store i32 %8, ptr @g, align 4
  switch i32 %8, label %done [ i32 1, label %done ]
done:
  ret i32 %8
}

attributes #7 = { nounwind }
!40 = !{ptr @g}
";

/// The module of [`SOURCE`], its function, and the function's instructions.
fn sample() -> (Module, Global, Vec<Inst>) {
    let (module, _) = read(SOURCE).unwrap();
    let global = module.find("f").unwrap();
    let insts = module.function(global).all_insts().collect();
    (module, global, insts)
}

/// The text and the verifier's complaints after an edit.
fn after(edit: impl FnOnce(&mut Editor<&mut Module>, &[Inst])) -> (String, String) {
    let (mut module, global, insts) = sample();
    edit(&mut Editor::new(&mut module, Some(global)), &insts);
    let complaints: Vec<String> = verify::module(&module)
        .into_iter()
        .map(|complaint| complaint.message)
        .collect();
    (print(&module), complaints.join("\n"))
}

#[track_caller]
fn assert_contains(text: &str, part: &str) {
    assert!(text.contains(part), "`{part}` is not in:\n{text}");
}

#[test]
fn the_view_keeps_numbers_and_print_does_not() {
    let (module, global, insts) = sample();
    let function = module.function(global);
    assert_eq!(
        view::header(&module, global),
        "define i32 @f(i32 %3, ptr %pair) #7 {"
    );
    assert_eq!(
        view::inst(&module, function, insts[0]),
        "%8 = add nsw i32 %3, 1, !note !40"
    );
    assert_eq!(
        view::inst(&module, function, insts[3]),
        "switch i32 %8, label %done [\n    i32 1, label %done\n  ]"
    );
    assert_eq!(
        view::label(function, function.block_of(insts[4])),
        format!("{:50}; preds = %entry, %entry", "done:")
    );
    assert_eq!(view::preamble(&module), ["%pair = type { i32, i32 }"]);
    assert_eq!(view::trailer(&module), ["attributes #7 = { nounwind }"]);
    assert_contains(
        &print(&module),
        "(i32 %0, ptr %pair) #0 {\nentry:\n  %1 = add nsw i32 %0, 1, !note !0\n",
    );
}

#[test]
fn the_view_writes_a_new_node_in_place_even_if_it_holds_itself() {
    let (mut module, global, insts) = sample();
    let node = module.pool().reserve_node();
    let fields = vec![(Symbol::EMPTY, Meta::Node(node))];
    module.pool().define_node(
        node,
        NodeData {
            kind: Symbol::EMPTY,
            fields,
            distinct: true,
            number: None,
        },
    );
    Editor::new(&mut module, Some(global)).set_attachment(insts[4], "llvm.loop", Some(node));
    assert_eq!(
        view::inst(&module, module.function(global), insts[4]),
        "ret i32 %8, !llvm.loop distinct !{!{...}}"
    );
}

#[test]
fn spans_are_those_of_the_source() {
    let (module, global, insts) = sample();
    let function = module.function(global);
    let text = |span: Span| &SOURCE[span.start as usize..span.end as usize];
    assert_eq!(text(module.header(global).span), "define i32 @f");
    assert_eq!(
        text(function.inst(insts[0]).origin.span),
        "%8 = add nsw i32 %3, 1, !note !40"
    );
    assert_eq!(
        text(function.block_span(function.block_of(insts[4]))),
        "done:"
    );
}

#[test]
fn highlighting_covers_the_line_and_tells_a_struct_from_a_value() {
    let (module, ..) = sample();
    let classes = |line: &'static str| {
        let pieces = highlight(module.pool(), line)
            .into_iter()
            .map(|(class, range)| (class, &line[range]));
        let pieces: Vec<(Class, &str)> = pieces.collect();
        assert_eq!(
            pieces
                .iter()
                .map(|&(_, text)| text)
                .collect::<Vec<_>>()
                .concat(),
            line
        );
        pieces
            .into_iter()
            .map(|(class, _)| class)
            .filter(|&class| class != Class::Plain)
            .collect::<Vec<_>>()
    };
    use Class::*;
    assert_eq!(
        classes("%pair = getelementptr inbounds %pair, ptr %pair, i32 0"),
        [Local, Opcode, Keyword, Type, Type, Local, Type, Number]
    );
    assert_eq!(classes("done:   ; preds = %entry"), [Label, Comment]);
    assert_eq!(
        classes("@g = c\"<b>\", !dbg !1 é ?"),
        [Global, String, String, Metadata, Metadata]
    );
}

#[test]
fn hand_edits_use_the_names_of_the_view() {
    let (module, global, insts) = sample();
    let function = module.function(global);
    for &inst in &insts {
        let again = read_inst(&module, function, &view::inst(&module, function, inst)).unwrap();
        assert_eq!(
            again,
            InstData {
                origin: Origin::default(),
                ..function.inst(inst).clone()
            }
        );
    }
    let operand =
        |ty, text| read_operand(&module, function, ty, text).map_err(|error| error.message);
    assert_eq!(operand(Type::I32, "%8"), Ok(insts[0].into()));
    assert_eq!(
        operand(Type::I32, " i32 -2"),
        Ok(module.pool().int(Type::I32, -2).into())
    );
    assert_eq!(
        operand(Type::LABEL, "%done"),
        Ok(function.block_of(insts[4]).into())
    );
    assert_contains(&operand(Type::I64, "%8").unwrap_err(), "has type `i32`");
    assert_contains(&operand(Type::I32, "%9").unwrap_err(), "no value `%9`");
    assert_contains(
        &operand(Type::PTR, "@h").unwrap_err(),
        "no line defines or declares `@h`",
    );
    assert_contains(&operand(Type::I32, "1 2").unwrap_err(), "nothing more");
}

#[test]
fn what_has_been_erased_is_printed_and_reported() {
    let (text, complaints) = after(|editor, insts| editor.erase(insts[0]));
    assert_contains(&text, "ret i32 %<badref>");
    assert_contains(&complaints, "it uses `%8`, which has been erased");

    let (_, complaints) = after(|editor, insts| editor.erase(insts[3]));
    assert_contains(
        &complaints,
        "block `%entry` of `@f`: it does not end in a terminator",
    );

    let (_, complaints) =
        after(|editor, _| editor.erase_global(editor.module().find("g").unwrap()));
    assert_contains(&complaints, "it refers to `@g`, which has been erased");
}

#[test]
fn metadata_does_not_keep_a_global_alive() {
    let (text, complaints) = after(|editor, insts| {
        editor.erase(insts[2]);
        editor.erase_global(editor.module().find("g").unwrap());
    });
    assert_contains(&text, "!0 = !{ptr poison}");
    assert_eq!(complaints, "");
}

/// Every instruction of the file tests, with too few operands, too many, and the wrong ones.
#[test]
fn no_operands_upset_the_printer_or_the_verifier() {
    let sources = [
        include_str!("../../../tests/text/good/instructions.ll"),
        include_str!("../../../tests/text/good/exceptions.ll"),
        include_str!("../../../tests/text/good/metadata.ll"),
    ];
    for (module, _) in sources.map(|source| read(source).unwrap()) {
        for (global, function) in module.functions() {
            for inst in function.all_insts_and_records() {
                damage_operands(&module, global, inst);
            }
        }
    }
}

fn damage_operands(module: &Module, global: Global, inst: Inst) {
    let is_refused = |edit: &dyn Fn(&mut Editor<&mut Module>)| {
        let mut damaged = module.clone();
        edit(&mut Editor::new(&mut damaged, Some(global)));
        view::inst(&damaged, damaged.function(global), inst);
        !verify::function(&damaged, global).is_empty()
    };
    let function = module.function(global);
    let shown = view::inst(module, function, inst);
    let nonsense = module.pool().poison(Type::LABEL);
    assert!(
        is_refused(&|editor| editor.push_operand(inst, nonsense)),
        "an operand added to {shown}"
    );
    for index in 0..function.operands(inst).len() {
        assert!(
            is_refused(&|editor| editor.set_operand(inst, index, nonsense)),
            "operand {index} of {shown}"
        );
        // Some operands are optional, so here it is enough that nothing panics.
        is_refused(&|editor| {
            while editor.operands(inst).len() > index {
                editor.remove_operand(inst, index);
            }
        });
    }
}

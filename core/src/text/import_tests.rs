//! Tests of [`Editor::import`]. They stand here because they write their modules as text.

use super::{print, read};
use crate::ir::*;
use crate::journal::{Allocates, Cursor, Journal};

struct Journalled(Cursor<Module>, Journal<Change>);

impl Allocates for Module {
    type Arenas<'a> = Arenas<'a>;

    fn arenas(&mut self) -> Arenas<'_> {
        Module::arenas(self)
    }
}

impl Door for Journalled {
    fn module(&self) -> &Module {
        self.0.state()
    }

    fn commit(&mut self, change: Change) {
        self.0.record(&mut self.1, change);
    }

    fn arenas(&mut self) -> Arenas<'_> {
        self.0.arenas()
    }
}

fn editor(text: &str) -> Editor<Journalled> {
    let cursor = Cursor::new(read(text).unwrap().0);
    Editor::new(Journalled(cursor, Journal::default()), None)
}

fn donor(text: &str) -> Donor {
    Donor::new(read(text).unwrap().0)
}

fn import(editor: &mut Editor<Journalled>, donor: &mut Donor, name: &str) {
    let root = donor.module().find(name).unwrap();
    editor.import(donor, &[root]).unwrap();
}

/// The module's text, which must verify and read back as it is.
fn checked(editor: &Editor<Journalled>) -> String {
    assert_eq!(verify::module(editor.module()), []);
    let text = print(editor.module());
    assert_eq!(print(&read(&text).unwrap().0), text);
    text
}

fn assert_has(text: &str, lines: &[&str]) {
    for line in lines {
        assert!(text.contains(line), "no `{line}` in\n{text}");
    }
}

const HOST: &str = r#"
    %pair = type { i8, i8 }
    @count = internal global i32 1
    @hooks = global [1 x ptr] [ptr getelementptr (i8, ptr @work, i64 1)]
    @llvm.used = appending global [1 x ptr] [ptr @count], section "llvm.metadata"
    declare i32 @work(ptr)
    define internal void @puts() { ret void }
    define i32 @main() {
      call void @puts()
      %result = call i32 @work(ptr @count), !note !0
      ret i32 %result
    }
    !0 = !{!"host"}"#;

const GUEST: &str = r#"
    %inner = type { i64 }
    %pair = type { %inner, ptr }
    %idle = type { float }
    $work = comdat largest
    @count = internal global %pair { %inner { i64 7 }, ptr blockaddress(@work, %done) }
    @noted = internal global i8 0
    @unused = global %idle zeroinitializer
    @llvm.used = appending global [1 x ptr] [ptr @noted], section "llvm.metadata"
    declare i32 @puts(ptr) nounwind
    define i32 @work(ptr %p) comdat {
    entry:
      br label %loop
    loop:
      %i = phi i32 [ 0, %entry ], [ %next, %loop ]
      %whole = load %pair, ptr @count
      %number = extractvalue %pair %whole, 0, 0
      %0 = call i32 @puts(ptr byval(%pair) @count)
      fence syncscope("one") acquire
      %next = add nsw i32 %i, %0
      %more = icmp ult i32 %next, 9
      br i1 %more, label %loop, label %done, !llvm.loop !0
    done:
      ret i32 %next
    }
    !list = !{!1}
    !0 = distinct !{!0, !1}
    !1 = !{!"guest", ptr @noted, !{i32 3}}"#;

#[test]
fn a_whole_module_comes_over_as_it_is() {
    let mut editor = editor("");
    editor.import_all(&mut [donor(GUEST)]).unwrap();
    assert_eq!(checked(&editor), print(donor(GUEST).module()));
}

#[test]
fn a_function_brings_all_that_it_refers_to_and_no_more() {
    let mut editor = editor(HOST);
    import(&mut editor, &mut donor(GUEST), "work");
    let text = checked(&editor);
    assert_has(
        &text,
        &[
            "%pair.1 = type { %inner, ptr }",
            "$work = comdat largest",
            "@count.1 = internal global %pair.1 { %inner { i64 7 }, ptr blockaddress(@work, %done) }",
            "@noted = internal global i8 0",
            "call i32 @puts(ptr byval(%pair.1) @count.1)",
            // The definition has taken the declaration's place, and the library's name is free.
            "define i32 @work(ptr %p) comdat",
            "call void @puts.1()",
        ],
    );
    assert!(!text.contains("@unused") && !text.contains("%idle") && !text.contains("!list"));
    let (module, pool) = (editor.module(), editor.pool());
    let main = module.function(module.find("main").unwrap());
    let callee = main
        .all_insts()
        .filter_map(|it| main.callee(it))
        .next_back();
    assert_eq!(callee, module.find("work"));
    let hooks = module.header(module.find("hooks").unwrap()).constants()[0];
    let hook = pool.const_operands(pool.const_operands(hooks)[0])[0];
    assert_eq!(pool.as_global(hook), callee);
}

#[test]
fn a_later_import_shares_what_an_earlier_one_brought() {
    let (mut editor, mut guest) = (editor(HOST), donor(GUEST));
    import(&mut editor, &mut guest, "noted");
    import(&mut editor, &mut guest, "work");
    import(&mut editor, &mut guest, "llvm.used");
    let text = checked(&editor);
    assert_has(&text, &["[2 x ptr] [ptr @count, ptr @noted]"]);
    assert!(!text.contains("@noted.1"));
}

#[test]
fn a_rollback_is_exact_and_leaves_no_name_taken() {
    let other =
        "%inner = type { i1, i1 }\n @more = global %inner zeroinitializer, !note !0\n !0 = !{}";
    let mut direct = editor(HOST);
    direct.import_all(&mut [donor(other)]).unwrap();

    let mut editor = editor(HOST);
    let before = editor.module().clone();
    let Journalled(cursor, journal) = editor.door_mut();
    cursor.save(journal);
    editor.import_all(&mut [donor(GUEST)]).unwrap();
    let (imported, position) = (checked(&editor), editor.door().0.position());
    let Journalled(cursor, journal) = editor.door_mut();
    cursor.rollback(journal).unwrap();
    let after = editor.module();
    assert_eq!(print(after), print(&before));
    assert_eq!(after.preamble(), before.preamble());
    assert_eq!(
        (after.stamp(), after.size()),
        (before.stamp(), before.size())
    );
    assert!(after.globals().eq(before.globals()));

    editor.import_all(&mut [donor(other)]).unwrap();
    assert_eq!(checked(&editor), checked(&direct));
    let numbers = |editor: &Editor<Journalled>| editor.module().preamble().node_numbers;
    assert_eq!(numbers(&editor), numbers(&direct));
    let Journalled(cursor, journal) = editor.door_mut();
    cursor.seek(journal, position);
    assert_eq!(checked(&editor), imported);
}

#[test]
fn an_import_that_fails_changes_nothing() {
    let refusals = [
        ("define i32 @main() { ret i32 0 }", "`@main` is defined in"),
        ("@llvm.used = appending global [1 x i8] [i8 0]", "appended"),
        ("@hooks = appending global [1 x ptr] [ptr @new]", "appended"),
    ];
    for (line, cause) in refusals {
        let mut editor = editor(HOST);
        let start = editor.door().0.position();
        let text = format!("%new = type {{ i1 }}\n @new = global %new undef\n{line}");
        let errors = editor.import_all(&mut [donor(&text)]).unwrap_err();
        assert!(errors[0].message.contains(cause), "{errors:?}");
        assert_eq!(editor.door().0.position(), start);
    }
}

#[test]
fn an_opaque_struct_gets_fields_only_where_that_is_safe() {
    let (opaque, filled) = ("%a = type opaque", "%a = type { i8 }");
    let mut linked = editor("");
    (linked.import_all(&mut [donor(opaque), donor(filled)])).unwrap();
    assert_eq!(checked(&linked).trim(), filled);

    // No rollback could take the fields away again.
    let mut live = editor(opaque);
    live.import_all(&mut [donor(filled)]).unwrap();
    assert_has(&checked(&live), &[opaque, "%a.1 = type { i8 }"]);

    let mut cyclic = editor("");
    let first = donor("%a = type opaque\n %b = type { %a }");
    let second = donor("%a = type { %b }\n %b = type opaque");
    cyclic.import_all(&mut [first, second]).unwrap();
    assert_has(&checked(&cyclic), &[opaque, "%a.1 = type { %b }"]);
}

#[test]
fn a_long_chain_of_metadata_needs_no_deep_stack() {
    let link = |number: u32| format!("!{number} = !{{!{}}}\n", (number + 1) % 30_000);
    let chain: String = (0..30_000).map(link).collect();
    let mut editor = editor("");
    let text = format!("@g = global i8 0, !note !0\n{chain}");
    import(&mut editor, &mut donor(&text), "g");
    assert_has(&print(editor.module()), &["!29999 = !{!0}"]);
}

//! Random edits with nested saves, rollbacks and accepts, against a model that simply clones.

use std::fmt::Write;

use proptest::prelude::*;
use proptest::test_runner::RngSeed;
use strum::IntoEnumIterator;

use super::*;
use crate::history::explain::ChangeKind;
use crate::ir::*;
use crate::text::{self, view};
use crate::trace::{Recorder, Rule, Step, Workbench};

const INPUT: &str = r#"
@table = global [2 x i32] [i32 1, i32 2]

define i32 @f(i32 %n, i32 %0) #0 {
entry:
  %slot = alloca i32
  store i32 %n, ptr %slot, !note !1
    #dbg_value(i32 %n, !1, !DIExpression(), !2)
  switch i32 %n, label %loop [ i32 1, label %exit
                               i32 2, label %loop
                               i32 3, label %exit ]
loop:
  %i = phi i32 [ 0, %entry ], [ 0, %entry ], [ %1, %loop ]
  %1 = add nsw i32 %i, %i, !dbg !2
    #dbg_value(i32 %1, !1, !DIExpression(), !2)
  %more = icmp slt i32 %1, %0
  br i1 %more, label %loop, label %exit
exit:
  %2 = load i32, ptr %slot
  %sum = add i32 %2, %n
  ret i32 %sum
}

define internal i32 @g(i32 %x) {
  %1 = call i32 @f(i32 %x, i32 %x)
  ret i32 %1
}

attributes #0 = { nounwind }
!1 = !{!"note"}
!2 = !DILocation(line: 3, scope: !1)
"#;

/// One edit: which kind, and three numbers that choose what it applies to. They choose by
/// position, since the model's handles differ after a rollback.
type Edit = (usize, [usize; 3]);

const KINDS_OF_EDIT: usize = 23;

fn pick<T: Copy>(items: impl IntoIterator<Item = T>, choice: usize) -> Option<T> {
    let items: Vec<T> = items.into_iter().collect();
    items.get(choice % items.len().max(1)).copied()
}

fn make<D: Door>(editor: &mut Editor<D>, (kind, [a, b, c]): Edit) -> Option<()> {
    let pool = editor.pool().clone();
    let global = pick(editor.module().functions().map(|(global, _)| global), c)?;
    editor.focus_on(global);
    let (block, other_block) = (pick(editor.blocks(), a)?, pick(editor.blocks(), b)?);
    let (inst, other) = (pick(editor.all_insts(), a)?, pick(editor.all_insts(), b)?);
    let value = pick(editor.locals().chain([pool.int(Type::I32, 7).into()]), b)?;
    let operand = pick(0..editor.operands(inst).len(), c);
    let name = pool.name(["", "x", "i", "loop"][c % 4]);
    let node = (c % 3 > 0).then(|| pool.tuple([Meta::Const(pool.int(Type::I32, c as i128))]));
    match kind {
        0 => drop(editor.build(At::Before(inst)).name(name).op(
            Op::Freeze,
            Type::I32,
            &[value, value],
        )),
        1 => editor.erase(inst),
        2 => editor.move_inst(inst, At::After(other)),
        3 => editor.set_operand(inst, operand?, value),
        4 => editor.insert_operand(inst, operand?, value),
        5 => editor.remove_operand(inst, operand?),
        6 if editor.op(inst) == Op::Phi => return None,
        6 => editor.set_op(inst, Op::Binary(BinaryOp::Mul)),
        7 => editor.set_flags(inst, Flags::NUW),
        8 => editor.set_attachment(inst, "note", node),
        9 => editor.set_attachment(inst, "other", node),
        10 => editor.rename(value, name),
        11 => drop(editor.add_block(name, Some(block))),
        12 => editor.erase_block(block),
        13 => editor.move_inst(inst, At::End(other_block)),
        14 => drop(editor.add_global(
            editor.module().header(global).clone(),
            Some(Function::clone(editor)),
        )),
        15 => editor.erase_global(pick(editor.module().globals(), a)?),
        16 => editor.set_function_attrs(
            global,
            pool.with_attr(AttrSet::EMPTY, "align", AttrValue::Number(1 << (a % 4))),
        ),
        17 => editor.edit_preamble(|preamble| {
            preamble
                .named_metadata
                .push((pool.symbol("more"), node.into_iter().collect()))
        }),
        18 => editor.replace_all_uses(inst, value),
        19 => editor.replace(inst, value),
        20 => drop(editor.split_block(inst, name)),
        21 => drop(editor.split_edge(pick(editor.outgoing_edges(block), b)?, name)),
        _ => editor.edit_header(global, |header| header.name = name),
    }
    Some(())
}

/// All state, without handles.
fn dump(module: &Module) -> String {
    let mut out = format!(
        "{:?} {:?} {}\n",
        view::preamble(module),
        view::trailer(module),
        module.size()
    );
    for global in module.globals() {
        assert_eq!(module.named(module.header(global).name), Some(global));
        writeln!(out, "{}", view::header(module, global)).unwrap();
        let Some(function) = module.body(global) else {
            continue;
        };
        let order: Vec<Inst> = function.all_insts_and_records().collect();
        for &inst in &order {
            let data = function.inst(inst);
            let operands: Vec<String> = data
                .operands
                .iter()
                .map(|&value| view::value(module, function, value))
                .collect();
            let place = function.spell(function.block_of(inst));
            writeln!(
                out,
                "{place} {:?} {:?} {operands:?} {:?} {:?}",
                data.op, data.flags, data.attachments, data.origin
            )
            .unwrap();
        }
        for value in function
            .locals()
            .filter(|&value| function.name(value) != Name::NONE)
        {
            assert_eq!(function.named(function.name(value)), Some(value));
            let place = |operand| {
                (
                    order
                        .iter()
                        .position(|&inst| inst == function.user(operand)),
                    function.operand_index(operand),
                )
            };
            let uses: Vec<_> = function
                .uses(value)
                .chain(function.weak_uses(value))
                .map(place)
                .collect();
            writeln!(out, "{} {uses:?}", function.spell(value)).unwrap();
        }
        writeln!(out, "{} {}", function.counter(), function.size()).unwrap();
    }
    out
}

fn input() -> Module {
    text::read(INPUT).unwrap().0
}

static TEST: Rule = Rule {
    name: "test",
    facts: "",
    title: "test",
    why: "It is a test.",
};

fn in_step<T>(editor: &mut Workbench, edit: impl FnOnce(&mut Step) -> T) -> T {
    editor.context(None).required_step(&TEST, &[], edit)
}

#[derive(Clone, Debug)]
enum Command {
    Edit(Edit),
    Save,
    Rollback,
    Accept,
}

fn any_edit() -> impl Strategy<Value = Edit> {
    (0..KINDS_OF_EDIT, [0..100_usize, 0..100, 0..100])
}

fn any_command() -> impl Strategy<Value = Command> {
    prop_oneof![
        12 => any_edit().prop_map(Command::Edit),
        4 => Just(Command::Save),
        3 => Just(Command::Rollback),
        1 => Just(Command::Accept),
    ]
}

/// A recorder that has saved, made these edits, and rolled back.
fn rolled_back(edit: impl FnOnce(&mut Step)) -> (Workbench, Rollback) {
    let mut editor = Workbench::new(State::new(input()));
    let position = |step: &mut Step| step.context().now();
    let rollback = in_step(&mut editor, |step| {
        step.save();
        let save = position(step);
        edit(step);
        let turn = position(step);
        step.rollback().unwrap();
        Rollback {
            save,
            turn,
            end: position(step),
        }
    });
    (editor, rollback)
}

proptest! {
    #![proptest_config(ProptestConfig { cases: 400, rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..Default::default() })]

    #[test]
    fn transactions_agree_with_a_model_that_clones(commands in prop::collection::vec(any_command(), 1..70)) {
        let mut model = input();
        let mut editor = Workbench::new(State::new(model.clone()));
        let mut saved: Vec<(Module, State)> = Vec::new();
        let mut seen = Vec::new();
        for command in commands {
            match command {
                Command::Edit(edit) => {
                    make(&mut Editor::new(&mut model, None), edit);
                    in_step(&mut editor, |step| make(step, edit));
                }
                Command::Save => {
                    saved.push((model.clone(), editor.recorder().cursor.state().clone()));
                    in_step(&mut editor, Step::save);
                }
                Command::Accept => prop_assert_eq!(in_step(&mut editor, Step::accept).is_ok(), saved.pop().is_some()),
                Command::Rollback => {
                    prop_assert_eq!(in_step(&mut editor, Step::rollback).is_ok(), !saved.is_empty());
                    if let Some((clone, state)) = saved.pop() {
                        model = clone;
                        let recorder = editor.recorder();
                        prop_assert_eq!(differences(&state, recorder.cursor.state(), &recorder.analyses), []);
                        prop_assert_eq!(state.module.stamp(), editor.recorder().module().stamp());
                    }
                }
            }
            prop_assert_eq!(dump(editor.recorder().module()), dump(&model));
            seen.push((editor.recorder().cursor.position(), dump(&model), saved.len()));
        }
        // Seeking finds each of those states again, in any order.
        let Recorder { cursor, journal, .. } = editor.recorder_mut();
        for index in 0..seen.len() {
            let (position, expected, depth) = &seen[index * 7919 % seen.len()];
            cursor.seek(journal, *position);
            prop_assert_eq!(&dump(&cursor.state().module), expected);
            prop_assert_eq!(cursor.checkpoints().len(), *depth);
        }
    }

    #[test]
    fn a_broken_rollback_harms_nothing(edits in prop::collection::vec(any_edit(), 1..25), choice in 0..1000_usize) {
        let (editor, rollback) = rolled_back(|step| edits.iter().for_each(|&edit| _ = make(step, edit)));
        let kinds = ChangeKind::iter().map(Sabotage::Kind);
        let others = [Sabotage::UseOrder, Sabotage::CaseOrder, Sabotage::Analyses];
        let sabotage = pick(kinds.chain(others).chain((0..20).map(Sabotage::OneChange)), choice);
        let replay = replay(editor.recorder(), rollback, sabotage);
        // What is left can still be walked, printed and verified.
        text::print(&replay.result.module);
        verify::module(&replay.result.module);
        for difference in &replay.differences {
            prop_assert!(difference.facet == Facet::Analyses || !replay.culprits(&editor.recorder().journal, difference).is_empty());
        }
        prop_assert_eq!(dump(editor.recorder().module()), dump(&input()));
    }

    #[test]
    fn the_blame_agrees_with_forgetting_each_change_alone(edits in prop::collection::vec(any_edit(), 1..12)) {
        let (editor, rollback) = rolled_back(|step| edits.iter().for_each(|&edit| _ = make(step, edit)));
        let count = replay(editor.recorder(), rollback, None).undos.len() as u32;
        let alone = |index| replay(editor.recorder(), rollback, Some(Sabotage::OneChange(index))).differences;
        let truth: Vec<Vec<Difference>> = (0..count).map(alone).collect();
        for kind in ChangeKind::iter() {
            let broken = replay(editor.recorder(), rollback, Some(Sabotage::Kind(kind)));
            let forgotten = broken.undos.iter().rev().zip(&truth).filter(|(undo, _)| undo.fate == Fate::Untracked);
            for difference in &broken.differences {
                let guilty = forgotten.clone().filter(|(_, left)| left.contains(difference));
                let guilty: Vec<Position> = guilty.map(|(undo, _)| undo.made).collect();
                let blamed = broken.culprits(&editor.recorder().journal, difference);
                prop_assert!(!blamed.is_empty(), "{difference:?}");
                prop_assert!(guilty.is_empty() || (blamed.len() == 1 && guilty.contains(&blamed[0])), "{kind}: {difference:?}");
            }
        }
    }
}

/// Edits of which one, by itself, makes a change of this kind.
fn candidates() -> impl Iterator<Item = Edit> {
    (0..KINDS_OF_EDIT).flat_map(|kind| [(kind, [1, 2, 4]), (kind, [4, 1, 2]), (kind, [2, 1, 4])])
}

fn add_machine_code(step: &mut Step) {
    step.edit_machine_code(crate::machine::MachineChange::SetOutlined(
        0,
        Some(Default::default()),
    ));
}

#[test]
fn the_audit_names_each_kind_of_change_that_is_not_tracked() {
    for kind in ChangeKind::iter() {
        let of_kind = |editor: &Workbench, position| matches!(editor.recorder().journal.entry(position), Entry::Change { forward, .. } if ChangeKind::of(forward) == kind);
        let (editor, rollback) = match kind {
            ChangeKind::LoadProfile => {
                rolled_back(|step| step.set_profiles(crate::trace::profiles::Profiles::default()))
            }
            ChangeKind::SetMachineCode => rolled_back(add_machine_code),
            // It needs finished code to edit, so the outliner's tests sabotage it.
            ChangeKind::ReplaceMachineInstructions => continue,
            _ => candidates()
                .map(|edit| rolled_back(|step| _ = make(step, edit)))
                .find(|(editor, rollback)| of_kind(editor, rollback.turn))
                .unwrap_or_else(|| panic!("no edit makes a change of kind {kind}")),
        };
        assert_eq!(replay(editor.recorder(), rollback, None).differences, []);
        let broken = replay(editor.recorder(), rollback, Some(Sabotage::Kind(kind)));
        let difference = broken
            .differences
            .first()
            .unwrap_or_else(|| panic!("the audit missed {kind}"));
        assert!(
            of_kind(
                &editor,
                broken.culprits(&editor.recorder().journal, difference)[0]
            ),
            "{kind}"
        );
    }
}

#[test]
fn nested_rollbacks_do_not_multiply_the_journal() {
    const DEPTH: u32 = 30;
    let (editor, rollback) = rolled_back(|step| {
        for _ in 0..DEPTH {
            step.save();
            make(step, (0, [1, 1, 0]));
        }
        for _ in 0..DEPTH {
            step.rollback().unwrap();
        }
    });
    // A save, a change, its inverse and an end for each level.
    assert_eq!(rollback.end.since(rollback.save), 4 * DEPTH + 1);
    assert_eq!(dump(editor.recorder().module()), dump(&input()));
}

#[test]
fn a_rollback_revives_cached_analyses() {
    let mut found = Vec::new();
    let (mut editor, _) = rolled_back(|step| {
        step.focus_on(step.module().find("f").unwrap());
        found.push(step.analysis::<Dominators>());
        make(step, (7, [4, 0, 0]));
        found.push(step.analysis::<Dominators>());
        make(step, (20, [4, 0, 0]));
        found.push(step.analysis::<Dominators>());
    });
    let function = editor.recorder().module().find("f");
    found.push(editor.context(function).analysis::<Dominators>());
    let is_first: Vec<bool> = found
        .iter()
        .map(|tree| std::rc::Rc::ptr_eq(tree, &found[0]))
        .collect();
    assert_eq!(is_first, [true, true, false, true]);
}

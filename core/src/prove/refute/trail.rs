//! The values that a function computes in one run, in order. The interpreter keeps no such thing, so
//! a copy of the function writes each into a buffer.

use super::arguments::Argument;
use super::trial;
use crate::analysis::address::fixed_size;
use crate::ir::*;

const MOST_ENTRIES: u64 = 4096;
/// An entry holds the number of an instruction, counted from 1, and then its value.
const ENTRY_BYTES: u64 = 72;
const VALUE_START: u64 = 8;

pub type Trail = Vec<(Inst, String)>;

pub fn of_run(body: Body, arguments: &[Argument]) -> Trail {
    let pool = body.pool();
    let fits = |&inst: &Inst| {
        let ty = body.type_of(inst);
        pool.is_sized(ty)
            && fixed_size(pool, ty).is_some_and(|size| size <= ENTRY_BYTES - VALUE_START)
    };
    let has_room =
        |&inst: &Inst| !body.op(inst).is_terminator() && !body.module.must_be_last(&body, inst);
    let noted = Vec::from_iter(body.all_insts().filter(fits).filter(has_room));
    let mut module = body.module.clone();
    let buffer = add_notes(&mut module, body, &noted);
    let mut run = trial::start(module, body.global(), arguments, None);
    run.finish();
    let entry = |index: u64| {
        let number = run.number_in(buffer, index * ENTRY_BYTES, 4)?;
        let inst = *noted.get(number.checked_sub(1)? as usize)?;
        let value = run.value_in(
            buffer,
            index * ENTRY_BYTES + VALUE_START,
            body.type_of(inst),
            body.global(),
        );
        Some((inst, value?))
    };
    (0..MOST_ENTRIES).map_while(entry).collect()
}

fn add_notes(module: &mut Module, body: Body, noted: &[Inst]) -> Global {
    let pool = body.pool();
    let mut editor = Editor::new(module, Some(body.global()));
    let mut variable = |name: &str, ty| {
        let kind = GlobalKind::Variable {
            ty,
            is_constant: false,
            initializer: Some(pool.zero(ty)),
            attrs: AttrSet::EMPTY,
        };
        editor.add_global(Header::new(pool.name(name), Linkage::Internal, kind), None)
    };
    let entry_type = pool.array_type(Type::I8, ENTRY_BYTES);
    let buffer = variable(
        "passwalk.trail",
        pool.array_type(entry_type, MOST_ENTRIES + 1),
    );
    let has_begun = variable("passwalk.has_begun", Type::I1);
    let [entries, has_begun] = [buffer, has_begun].map(|it| editor.module().address(it));
    let number = |value: u64| pool.int(Type::I32, value.into());

    // The last entry takes what there is no room for, and all that a recursive call computes.
    let at = At::Before(
        body.all_insts()
            .next()
            .expect("a function has an instruction"),
    );
    let count = editor.build(at).alloca(Type::I32, Align::BYTE);
    let is_inner = editor.build(at).load(Type::I1, has_begun, Align::BYTE);
    let first = editor
        .build(at)
        .select(is_inner, number(MOST_ENTRIES), number(0));
    editor.build(at).store(first, count, Align::BYTE);
    editor
        .build(at)
        .store(pool.bool(true), has_begun, Align::BYTE);
    for (&inst, place) in noted.iter().zip(1..) {
        let mut later = std::iter::successors(body.next_inst(inst), |&it| body.next_inst(it));
        let is_past_phis = |&it: &Inst| body.op(it) != Op::Phi && !body.op(it).is_pad();
        let at = At::Before(later.find(is_past_phis).expect("a terminator comes last"));
        let index = editor.build(at).load(Type::I32, count, Align::BYTE);
        let entry = editor.build(at).gep(entry_type, entries, &[index.into()]);
        let value = editor
            .build(at)
            .gep(Type::I8, entry, &[number(VALUE_START).into()]);
        editor.build(at).store(number(place), entry, Align::BYTE);
        editor.build(at).store(inst, value, Align::BYTE);
        let is_full = editor
            .build(at)
            .icmp(IntPredicate::Eq, index, number(MOST_ENTRIES));
        let next = editor.build(at).binary(BinaryOp::Add, index, number(1));
        let next = editor.build(at).select(is_full, index, next);
        editor.build(at).store(next, count, Align::BYTE);
    }
    buffer
}

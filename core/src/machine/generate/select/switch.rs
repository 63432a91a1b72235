//! `switch`: dense runs of cases become jump tables, and a binary search finds the run.

use indexmap::IndexSet;
use rustc_hash::FxBuildHasher;

use super::control::Destination;
use super::integer::working_size;
use super::*;

const FEWEST_IN_TABLE: usize = 4;
/// At least one entry in this many is a case.
const SPARSEST_TABLE: u64 = 10;
const LARGEST_TABLE: u64 = 4096;

/// Consecutive values that lead to one block.
#[derive(Clone, Copy)]
struct Range {
    low: i64,
    high: i64,
    target: Block,
}

#[derive(Clone, Copy)]
struct Subject {
    value: VReg,
    size: Size,
    default: Block,
}

/// How far it is from the first value to the last.
fn span(ranges: &[Range]) -> u64 {
    ranges[ranges.len() - 1].high.abs_diff(ranges[0].low)
}

/// Cuts sorted ranges into tables, and ranges that stand alone.
fn clusters(mut ranges: &[Range]) -> Vec<&[Range]> {
    let mut clusters = Vec::new();
    while !ranges.is_empty() {
        let lengths =
            (FEWEST_IN_TABLE..=ranges.len()).take_while(|&it| span(&ranges[..it]) < LARGEST_TABLE);
        let dense = lengths.filter(|&it| span(&ranges[..it]) < it as u64 * SPARSEST_TABLE);
        let cluster;
        (cluster, ranges) = ranges.split_at(dense.last().unwrap_or(1));
        clusters.push(cluster);
    }
    clusters
}

pub fn lower(cx: &mut Selector, inst: Inst) {
    let (value, function) = (cx.ir.operand(inst, 0), cx.ir.function);
    let default = function
        .operand(inst, 1)
        .as_block()
        .unwrap_or(cx.emit.block);
    let Shape::Integer(bits) = cx.ir.shape(value.ty) else {
        for (case, target) in function.cases(inst) {
            let condition = compare::set_flags_for(
                cx,
                Question::Integers(IntPredicate::Eq, value, cx.ir.term(case)),
            );
            control::leave_if(cx, condition, Destination::Ir(target));
        }
        return control::go_to(cx, Destination::Ir(default));
    };
    // Values are compared as signed. A narrow one is zero-extended, as it mostly is already.
    let size = working_size(bits);
    let number = |case| match bits {
        32 | 64 => cx.ir.as_number(cx.ir.term(case)),
        _ => cx.ir.as_unsigned(cx.ir.term(case)).map(|it| it as i64),
    };
    let cases = function
        .cases(inst)
        .filter(|&(_, target)| target != default);
    let mut ranges: Vec<Range> = cases
        .filter_map(|(case, target)| {
            number(case).map(|low| Range {
                low,
                high: low,
                target,
            })
        })
        .collect();
    ranges.sort_by_key(|range| range.low);
    ranges.dedup_by(|next, range| {
        let continues = next.target == range.target && next.low - 1 == range.high;
        range.high += i64::from(continues);
        continues
    });
    let value = extend::extended(cx, value, false, size);
    search(
        cx,
        Subject {
            value,
            size,
            default,
        },
        &clusters(&ranges),
    );
}

fn search(cx: &mut Selector, subject: Subject, clusters: &[&[Range]]) {
    if clusters.len() > 3 {
        let (lower, upper) = clusters.split_at(clusters.len() / 2);
        let halves = [cx.emit.continuation(), cx.emit.continuation()];
        compare_with(&mut cx.emit, subject.value, upper[0][0].low, subject.size);
        control::branch_on(
            cx,
            Condition::Less,
            Destination::Local(halves[0]),
            Destination::Local(halves[1]),
        );
        for (label, half) in halves.into_iter().zip([lower, upper]) {
            cx.emit.start(label);
            search(cx, subject, half);
        }
        return;
    }
    let default = Destination::Ir(subject.default);
    let Some((&cluster, rest)) = clusters.split_first() else {
        return control::go_to(cx, default);
    };
    let next = if rest.is_empty() {
        default
    } else {
        Destination::Local(cx.emit.continuation())
    };
    match *cluster {
        [Range { low, high, target }] if low == high => {
            compare_with(&mut cx.emit, subject.value, low, subject.size);
            control::branch_on(cx, Condition::Equal, Destination::Ir(target), next);
        }
        [Range { low, target, .. }] => {
            let offset = offset_from(cx, subject, low);
            compare_with(&mut cx.emit, offset, span(cluster) as i64, subject.size);
            control::branch_on(cx, Condition::BelowOrEqual, Destination::Ir(target), next);
        }
        _ => jump_table(cx, subject, cluster, next),
    }
    if let Destination::Local(label) = next {
        cx.emit.start(label);
        search(cx, subject, rest);
    }
}

fn compare_with(emit: &mut Emitter, value: VReg, number: i64, size: Size) {
    let (mnemonic, other) = match number {
        0 => (Test, Read(value, size)),
        _ => (Cmp, emit.number_operand(number, size)),
    };
    emit.set_flags(mnemonic, Read(value, size), other);
}

fn offset_from(cx: &mut Selector, subject: Subject, low: i64) -> VReg {
    let ty = cx.ir.pool.int_type(8 * u32::from(subject.size));
    let value = cx.places.made(ty, [subject.value]);
    let offset = if low == 0 {
        value
    } else {
        integer::binary_with(cx, BinaryOp::Sub, value, low)
    };
    cx.register(offset)
}

fn jump_table(cx: &mut Selector, subject: Subject, ranges: &[Range], outside: Destination) {
    let low = ranges[0].low;
    let offset = offset_from(cx, subject, low);
    let default = Destination::Ir(subject.default);
    let is_impossible = outside == default
        && cx.ir.function.ends_in_unreachable(subject.default)
        && cx.ir.function.insts(subject.default).count() == 1;
    if !is_impossible {
        compare_with(&mut cx.emit, offset, span(ranges) as i64, subject.size);
        control::leave_if(cx, Condition::Above, outside);
    }
    let targets: IndexSet<Block, FxBuildHasher> = ranges.iter().map(|it| it.target).collect();
    if span(ranges) < 64 && targets.len() <= 2 {
        // The values that lead to one block are the bits of a word.
        for target in targets {
            let own = ranges.iter().filter(|range| range.target == target);
            let bits = own
                .flat_map(|range| range.low..=range.high)
                .map(|it| 1 << (it - low));
            let word = cx.emit.number(bits.sum());
            cx.emit.set_flags(Bt, Read(word, 8), Read(offset, 8));
            control::leave_if(cx, Condition::Below, Destination::Ir(target));
        }
        return control::go_to(cx, default);
    }
    let mut entries = vec![default; span(ranges) as usize + 1];
    for range in ranges {
        entries[(range.low - low) as usize..=(range.high - low) as usize]
            .fill(Destination::Ir(range.target));
    }
    let index =
        extend::extend_register(&mut cx.emit, offset, 8 * u32::from(subject.size), false, 8);
    let table = Reference::JumpTable(cx.emit.out.jump_tables.len() as u32);
    let start = address::in_register(&mut cx.emit, Address::at(Base::Symbol(table)));
    let entry = address::indexed(&mut cx.emit, Address::in_register(start), index, 4);
    let distance = cx.emit.compute(Movsxd, 8, [Memory(entry, 4)]);
    let target = cx.emit.update(Add, 8, distance, [Read(start, 8)]);
    let mut distinct = IndexSet::<Destination, FxBuildHasher>::default();
    let entries: Vec<usize> = entries
        .into_iter()
        .map(|it| distinct.insert_full(it).0)
        .collect();
    let edges = control::fork(
        cx,
        Action::IndirectJump,
        [Read(target, 8)],
        &Vec::from_iter(distinct),
    );
    (cx.emit.out.jump_tables).push(entries.into_iter().map(|it| edges[it]).collect());
}

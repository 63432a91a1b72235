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

impl Selector<'_> {
    pub(super) fn switch(&mut self, inst: Inst) {
        let (value, function) = (self.operand(inst, 0), self.function);
        let default = function.operand(inst, 1).as_block().unwrap_or(self.block);
        let Shape::Integer(bits) = self.shape(value.ty) else {
            for (case, target) in function.cases(inst) {
                let condition =
                    self.flags(Question::Integers(IntPredicate::Eq, value, self.term(case)));
                self.leave_if(condition, Destination::Ir(target));
            }
            return self.go_to(Destination::Ir(default));
        };
        // Values are compared as signed. A narrow one is zero-extended, as it mostly is already.
        let size = working_size(bits);
        let number = |case| match bits {
            32 | 64 => self.as_number(self.term(case)),
            _ => self.as_unsigned(self.term(case)).map(|it| it as i64),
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
        let value = self.extended(value, false, size);
        self.search(
            Subject {
                value,
                size,
                default,
            },
            &clusters(&ranges),
        );
    }

    fn search(&mut self, subject: Subject, clusters: &[&[Range]]) {
        if clusters.len() > 3 {
            let (lower, upper) = clusters.split_at(clusters.len() / 2);
            let halves = [self.continuation(), self.continuation()];
            self.compare_with(subject.value, upper[0][0].low, subject.size);
            self.branch_on(
                Condition::Less,
                Destination::Local(halves[0]),
                Destination::Local(halves[1]),
            );
            for (label, half) in halves.into_iter().zip([lower, upper]) {
                self.start(label);
                self.search(subject, half);
            }
            return;
        }
        let default = Destination::Ir(subject.default);
        let Some((&cluster, rest)) = clusters.split_first() else {
            return self.go_to(default);
        };
        let next = if rest.is_empty() {
            default
        } else {
            Destination::Local(self.continuation())
        };
        match *cluster {
            [Range { low, high, target }] if low == high => {
                self.compare_with(subject.value, low, subject.size);
                self.branch_on(Condition::Equal, Destination::Ir(target), next);
            }
            [Range { low, target, .. }] => {
                let offset = self.offset_from(subject, low);
                self.compare_with(offset, span(cluster) as i64, subject.size);
                self.branch_on(Condition::BelowOrEqual, Destination::Ir(target), next);
            }
            _ => self.table(subject, cluster, next),
        }
        if let Destination::Local(label) = next {
            self.start(label);
            self.search(subject, rest);
        }
    }

    fn compare_with(&mut self, value: VReg, number: i64, size: Size) {
        let (mnemonic, other) = match number {
            0 => (Test, Read(value, size)),
            _ => (Cmp, self.number_operand(number, size)),
        };
        self.set_flags(mnemonic, Read(value, size), other);
    }

    fn offset_from(&mut self, subject: Subject, low: i64) -> VReg {
        let ty = self.pool.int_type(8 * u32::from(subject.size));
        let value = self.made(ty, [subject.value]);
        let offset = if low == 0 {
            value
        } else {
            self.binary_with(BinaryOp::Sub, value, low)
        };
        self.register(offset)
    }

    fn table(&mut self, subject: Subject, ranges: &[Range], outside: Destination) {
        let low = ranges[0].low;
        let offset = self.offset_from(subject, low);
        let default = Destination::Ir(subject.default);
        let is_impossible = outside == default
            && self.function.ends_in_unreachable(subject.default)
            && self.function.insts(subject.default).count() == 1;
        if !is_impossible {
            self.compare_with(offset, span(ranges) as i64, subject.size);
            self.leave_if(Condition::Above, outside);
        }
        let targets: IndexSet<Block, FxBuildHasher> = ranges.iter().map(|it| it.target).collect();
        if span(ranges) < 64 && targets.len() <= 2 {
            // The values that lead to one block are the bits of a word.
            for target in targets {
                let own = ranges.iter().filter(|range| range.target == target);
                let bits = own
                    .flat_map(|range| range.low..=range.high)
                    .map(|it| 1 << (it - low));
                let word = self.number(bits.sum());
                self.set_flags(Bt, Read(word, 8), Read(offset, 8));
                self.leave_if(Condition::Below, Destination::Ir(target));
            }
            return self.go_to(default);
        }
        let mut entries = vec![default; span(ranges) as usize + 1];
        for range in ranges {
            entries[(range.low - low) as usize..=(range.high - low) as usize]
                .fill(Destination::Ir(range.target));
        }
        let index = self.extend_register(offset, 8 * u32::from(subject.size), false, 8);
        let table = Reference::JumpTable(self.out.jump_tables.len() as u32);
        let start = self.load_address(Address::at(Base::Symbol(table)));
        let entry = self.indexed(Address::in_register(start), index, 4);
        let distance = self.compute(Movsxd, 8, [Memory(entry, 4)]);
        let target = self.update(Add, 8, distance, [Read(start, 8)]);
        let mut distinct = IndexSet::<Destination, FxBuildHasher>::default();
        let entries: Vec<usize> = entries
            .into_iter()
            .map(|it| distinct.insert_full(it).0)
            .collect();
        let edges = self.fork(
            Action::IndirectJump,
            [Read(target, 8)],
            &Vec::from_iter(distinct),
        );
        (self.out.jump_tables).push(entries.into_iter().map(|it| edges[it]).collect());
    }
}

//! Decides which values of two versions of a function are the same. The surest evidence comes first,
//! and each stage pairs only what is still free.

use std::hash::{Hash, Hasher};
use std::mem::discriminant;

use cranelift_entity::SecondaryMap;
use fnv::FnvHasher;
use indexmap::IndexMap;
use rustc_hash::{FxBuildHasher, FxHashMap};

use super::{Matching, contents};
use crate::ir::*;
use crate::text::agreements;

/// How many levels of operands the deepest fingerprint covers.
const DEPTH: usize = 3;

type Fingerprints = SecondaryMap<Inst, u64>;

/// One version of the function.
struct Side<'a> {
    function: &'a Function,
    /// At depth 0, each instruction's *shape*: its operation, type, constants and parameters. Each
    /// further depth adds the fingerprints of its operands.
    fingerprints: Vec<Fingerprints>,
}

struct Pairer<'a> {
    old: Side<'a>,
    new: Side<'a>,
    matching: Matching,
}

impl Matching {
    /// The two must be [possible](super::is_possible) to turn into each other.
    pub fn of(old: &Function, new: &Function) -> Self {
        let mut pairer = Pairer {
            old: Side::new(old),
            new: Side::new(new),
            matching: Self::default(),
        };
        for (&was, &is) in old.address_taken().iter().zip(new.address_taken()) {
            pairer.pair(was.into(), is.into());
        }
        pairer.by_name();
        for depth in (0..=DEPTH).rev() {
            pairer.by_unique_fingerprint(depth);
            pairer.by_users();
        }
        pairer.blocks_by_contents();
        pairer.blocks_by_place();
        // One `alloca` is much like another, so those wait for their users.
        pairer.by_place(|side, inst| match side.function.op(inst) {
            Op::Alloca(..) => None,
            _ => Some(side.shape(inst)),
        });
        pairer.by_users();
        pairer.by_place(|side, inst| Some(side.shape(inst)));
        pairer.by_place(|side, inst| Some(side.kind(inst)));
        pairer.matching
    }
}

fn digest(value: impl Hash) -> u64 {
    let mut hasher = FnvHasher::default();
    value.hash(&mut hasher);
    hasher.finish()
}

impl<'a> Side<'a> {
    fn new(function: &'a Function) -> Self {
        let mut fingerprints: Vec<Fingerprints> = Vec::new();
        for _ in 0..=DEPTH {
            let mut level = Fingerprints::new();
            for inst in function.all_insts_and_records() {
                level[inst] = match fingerprints.last() {
                    None => shape(function, inst),
                    Some(below) => {
                        let operands = function.operands(inst).iter().filter_map(|it| it.as_inst());
                        operands.fold(below[inst], |sum, operand| digest((sum, below[operand])))
                    }
                };
            }
            fingerprints.push(level);
        }
        Self {
            function,
            fingerprints,
        }
    }

    fn shape(&self, inst: Inst) -> u64 {
        self.fingerprints[0][inst]
    }

    /// The weakest likeness. Values with different names of their own are different values.
    fn kind(&self, inst: Inst) -> u64 {
        let data = self.function.inst(inst);
        let callee = self.function.callee(inst);
        digest((discriminant(&data.op), data.ty, callee, data.name.symbol()))
    }

    fn block_shape(&self, block: Block) -> u64 {
        let insts = self.function.insts(block);
        insts.fold(0, |sum, inst| digest((sum, self.shape(inst))))
    }
}

fn shape(function: &Function, inst: Inst) -> u64 {
    let data = function.inst(inst);
    // Attributes and alignments change while the instruction stays what it was.
    let op = match data.op {
        Op::Call(_) | Op::Invoke(_) | Op::Load(_) | Op::Store(_) => digest(discriminant(&data.op)),
        Op::Alloca(ty, _) => digest(ty),
        op => digest(op),
    };
    let operands = data.operands.iter();
    operands.fold(digest((op, data.ty)), |sum, operand| match operand {
        Value::Arg(_) | Value::Const(_) => digest((sum, operand)),
        Value::Inst(_) | Value::Block(_) => digest(sum),
    })
}

/// What a value is compared by, when two lists are lined up.
#[derive(PartialEq, Eq, Hash)]
enum Key {
    /// It is paired, and this is its old version.
    Paired(Value),
    Free(u64),
}

impl Pairer<'_> {
    /// Pairs two values if both are free, and if edits can turn one into the other.
    fn pair(&mut self, old: Value, new: Value) -> bool {
        let nature = |function: &Function, value: Value| {
            let op = value.as_inst().map(|inst| function.op(inst));
            let role = op.map(|op| (op == Op::Phi, op.is_debug(), op.is_terminator()));
            (function.type_of(value), role)
        };
        let is_allowed = !self.matching.new_of.contains_key(&old)
            && !self.matching.old_of.contains_key(&new)
            && !matches!(old, Value::Arg(_))
            && !matches!(new, Value::Arg(_))
            && nature(self.old.function, old) == nature(self.new.function, new);
        if is_allowed {
            self.matching.join(old, new);
        }
        is_allowed
    }

    fn by_name(&mut self) {
        let (old, new) = (self.old.function, self.new.function);
        for value in contents(new).filter(|&value| new.name(value).symbol().is_some()) {
            if let Some(namesake) = old.named(new.name(value)) {
                self.pair(namesake, value);
            }
        }
    }

    /// Two instructions are the same if no other free one, on either side, has their fingerprint.
    /// Terminators are left to follow their blocks.
    fn by_unique_fingerprint(&mut self, depth: usize) {
        let owners = |side: &Side, paired: &FxHashMap<Value, Value>| {
            let mut owners = IndexMap::<u64, Option<Inst>, FxBuildHasher>::default();
            for inst in side.function.all_insts_and_records() {
                if !paired.contains_key(&inst.into()) && !side.function.op(inst).is_terminator() {
                    let entry = owners.entry(side.fingerprints[depth][inst]);
                    entry.and_modify(|it| *it = None).or_insert(Some(inst));
                }
            }
            owners
        };
        let old_owners = owners(&self.old, &self.matching.new_of);
        for (fingerprint, new) in owners(&self.new, &self.matching.old_of) {
            if let (Some(&Some(old)), Some(new)) = (old_owners.get(&fingerprint), new)
                && (depth > 0 || self.old.kind(old) == self.new.kind(new))
            {
                self.pair(old.into(), new.into());
            }
        }
    }

    /// Where two instructions are the same, so are their operands, if those have one shape.
    fn by_users(&mut self) {
        let (old, new) = (self.old.function, self.new.function);
        let with_partner = |inst: Inst| Some((self.matching.old(inst)?.as_inst()?, inst));
        let mut pending = Vec::from_iter(new.all_insts().filter_map(with_partner));
        while let Some((was, is)) = pending.pop() {
            for (was, is) in old.operands(was).iter().zip(new.operands(is)) {
                if let (&Value::Inst(was), &Value::Inst(is)) = (was, is)
                    && self.matching.old(is).is_none()
                    && self.old.shape(was) == self.new.shape(is)
                    && self.old.kind(was) == self.new.kind(is)
                    && self.pair(was.into(), is.into())
                {
                    pending.push((was, is));
                }
            }
        }
    }

    /// Each paired instruction is a vote for its two blocks.
    fn blocks_by_contents(&mut self) {
        let (old, new) = (self.old.function, self.new.function);
        if let (Some(was), Some(is)) = (old.entry(), new.entry()) {
            self.pair(was.into(), is.into());
        }
        let mut votes = IndexMap::<(Block, Block), u32, FxBuildHasher>::default();
        for is in new.all_insts() {
            if let Some(Value::Inst(was)) = self.matching.old(is) {
                let blocks = (old.block_of(was), new.block_of(is));
                *votes.entry(blocks).or_default() += 1;
            }
        }
        let mut votes = Vec::from_iter(votes);
        votes.sort_by_key(|&(_, count)| std::cmp::Reverse(count));
        for ((was, is), _) in votes {
            self.pair(was.into(), is.into());
        }
    }

    /// First blocks of one shape in the same place of the text, and then any in the same place of the CFG.
    fn blocks_by_place(&mut self) {
        let (old, new) = (self.old.function, self.new.function);
        let blocks = |side: &Side| {
            let with_shape = |block: Block| (block.into(), side.block_shape(block));
            Vec::from_iter(side.function.blocks().map(with_shape))
        };
        self.line_up(&blocks(&self.old), &blocks(&self.new));
        for block in new.blocks() {
            let Some(Value::Block(partner)) = self.matching.old(block) else {
                continue;
            };
            for (was, is) in old.successors(partner).zip(new.successors(block)) {
                if old.name(was).symbol() == new.name(is).symbol() {
                    self.pair(was.into(), is.into());
                }
            }
        }
    }

    /// Lines up the instructions of each two paired blocks. One with no `likeness` is left out.
    fn by_place(&mut self, likeness: fn(&Side, Inst) -> Option<u64>) {
        for block in self.new.function.blocks() {
            let Some(Value::Block(partner)) = self.matching.old(block) else {
                continue;
            };
            let insts = |side: &Side, block| {
                let with_likeness = |inst: Inst| Some((inst.into(), likeness(side, inst)?));
                let all = side.function.insts_and_records(block);
                Vec::from_iter(all.filter_map(with_likeness))
            };
            self.line_up(&insts(&self.old, partner), &insts(&self.new, block));
        }
    }

    /// Pairs the free values that a diff of the two lists would leave alone.
    fn line_up(&mut self, old: &[(Value, u64)], new: &[(Value, u64)]) {
        let old_key = |&(value, likeness): &(Value, u64)| match self.matching.new_of.get(&value) {
            Some(_) => Key::Paired(value),
            None => Key::Free(likeness),
        };
        let new_key = |&(value, likeness): &(Value, u64)| {
            (self.matching.old(value)).map_or(Key::Free(likeness), Key::Paired)
        };
        let new_keys = Vec::from_iter(new.iter().map(new_key));
        if new_keys.iter().all(|key| matches!(key, Key::Paired(_))) {
            return;
        }
        let old_keys = Vec::from_iter(old.iter().map(old_key));
        for (was, is) in agreements(&old_keys, &new_keys) {
            self.pair(old[was].0, new[is].0);
        }
    }
}

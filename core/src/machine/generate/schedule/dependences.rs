//! Which instructions of a block must stay before which.
//!
//! The code is in SSA form, so registers give only true dependences. Memory and the flags are
//! written again and again, and order what uses them.

use std::ops::Range;

use iced_x86::{Mnemonic, Register};
use regalloc2::RegClass;
use rustc_hash::FxHashMap;

use super::Node;
use super::latency::{latency, touches_memory};
use crate::machine::generate::virtual_code::{Action, Operand, VirtualInst};

/// Each choice looks through the ready list, so a longer stretch is cut.
const LONGEST_STRETCH: usize = 128;

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Dependence {
    pub to: usize,
    /// How many cycles later that may start.
    pub delay: u32,
    pub kind: Kind,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Kind {
    Value,
    Memory,
    Flags,
}

/// Nothing moves past a call, a jump, or an instruction that names a real register such as RSP.
pub fn stretches(insts: &[VirtualInst]) -> Vec<Range<usize>> {
    let is_barrier = |inst: &VirtualInst| {
        let is_real = |it: &Operand| matches!(*it, Operand::Physical(it) if it != Register::CL);
        !matches!(inst.action, Action::Plain(_) | Action::Undefined)
            || inst.operands.iter().any(is_real)
    };
    let (mut stretches, mut start) = (Vec::new(), 0);
    for between in insts.split(is_barrier) {
        for part in between.chunks(LONGEST_STRETCH) {
            stretches.extend((part.len() > 2).then_some(start..start + part.len()));
            start += part.len();
        }
        start += 1;
    }
    stretches
}

/// For each instruction, whether it lies between the setting of the flags and their last reader.
pub fn flags_in_use(insts: &[VirtualInst]) -> Vec<bool> {
    let (mut in_use, mut are_live) = (vec![false; insts.len()], false);
    for (index, inst) in insts.iter().enumerate().rev() {
        in_use[index] = are_live || inst.reads_flags();
        are_live = inst.reads_flags() || (are_live && !inst.sets_flags());
    }
    in_use
}

pub fn graph(insts: &[VirtualInst], flags_in_use: &[bool]) -> Vec<Node> {
    let node = |inst: &VirtualInst| Node {
        latency: latency(inst),
        successors: Vec::new(),
        path: 0,
    };
    let mut nodes: Vec<Node> = insts.iter().map(node).collect();
    let mut definitions = FxHashMap::default();
    let (mut memory, mut flags) = (Order::default(), Order::default());
    for (to, inst) in insts.iter().enumerate() {
        let mut depend = |from: usize, kind| {
            let from = &mut nodes[from];
            let delay = if kind == Kind::Value { from.latency } else { 1 };
            if from.successors.last().is_none_or(|last| last.to != to) {
                from.successors.push(Dependence { to, delay, kind });
            }
        };
        let reads = inst.operands.iter().flat_map(Operand::reads);
        for &from in reads.filter_map(|read| definitions.get(&read)) {
            depend(from, Kind::Value);
        }
        if inst.has_effect || touches_memory(inst) || may_trap(inst) {
            for from in memory.add(to, inst.has_effect) {
                depend(from, Kind::Memory);
            }
        }
        if inst.reads_flags() || may_change_flags(inst) {
            for from in flags.add(to, flags_in_use[to]) {
                depend(from, Kind::Flags);
            }
        }
        let writes = inst.operands.iter().filter_map(Operand::writes);
        definitions.extend(writes.map(|written| (written, to)));
    }
    nodes
}

/// The users of one resource. The *strict* ones, such as stores, keep their order. The others, such
/// as loads, may pass each other, but no strict one.
#[derive(Default)]
struct Order {
    last_strict: Option<usize>,
    since: Vec<usize>,
}

impl Order {
    /// Gives the instructions that it must follow.
    fn add(&mut self, inst: usize, is_strict: bool) -> Vec<usize> {
        if !is_strict {
            self.since.push(inst);
            return Vec::from_iter(self.last_strict);
        }
        let last = self.last_strict.replace(inst);
        match self.since.is_empty() {
            true => Vec::from_iter(last),
            false => std::mem::take(&mut self.since),
        }
    }
}

fn may_trap(inst: &VirtualInst) -> bool {
    matches!(inst.action, Action::Plain(Mnemonic::Div | Mnemonic::Idiv))
}

fn may_change_flags(inst: &VirtualInst) -> bool {
    use Mnemonic::*;
    let mut results = inst.operands.iter().filter_map(Operand::writes);
    match inst.action {
        Action::Plain(Mov | Movzx | Movsx | Movsxd | Lea | Not | Bswap | Cdq | Cqo) => false,
        Action::Plain(Movss | Movsd | Movaps | Movups | Movd | Movq) | Action::Undefined => false,
        _ => !results.any(|it| it.class() == RegClass::Float),
    }
}

//! Moves out of a vector loop what selection has made anew for each use: mostly constants.
//!
//! ```text
//! loop:                                  vmovaps v9, [constant]
//!   vmulps v2, v1, [constant]    =>    loop:
//!   vmulps v4, v3, [constant]            vmulps v2, v1, v9
//!                                        vmulps v4, v3, v9
//! ```
//!
//! Such a loop is mostly limited by how much it loads. Each thing that is moved out occupies a
//! register throughout the loop, so this stops when the loop has none to spare.

use iced_x86::Mnemonic;
use indexmap::IndexMap;
use regalloc2::{RegClass, VReg};
use rustc_hash::{FxBuildHasher, FxHashMap, FxHashSet};

use super::sink::sink;
use super::virtual_code::Operand::*;
use super::virtual_code::*;
use crate::analysis::loops::{Loop, Loops};
use crate::ir::{Block, Function};
use crate::machine::{Access, Reference};

/// The general-purpose and the vector registers that a loop may fill. A few are left for moves.
const USABLE: [usize; 2] = [12, 15];

/// The machine blocks of one innermost loop.
#[derive(Default)]
struct MachineLoop {
    blocks: Vec<usize>,
    /// The blocks outside it that jump into it.
    entries: Vec<usize>,
}

pub fn hoist(selected: &mut Selected, function: &Function, loops: &Loops) {
    let mut renamed = FxHashMap::default();
    for found in vector_loops(selected, function, loops).into_values() {
        let mut insts = found
            .blocks
            .iter()
            .flat_map(|&it| &selected.blocks[it].insts);
        // No vector register survives a call.
        let has_call = insts.any(|inst| matches!(inst.action, Action::Call(_)));
        if let [entry] = found.entries[..]
            && selected.blocks[entry].successors.len() == 1
            && !has_call
        {
            relieve(selected, &found.blocks);
            hoist_from(selected, &found.blocks, entry, &mut renamed);
        }
    }
    for block in selected.blocks.iter_mut().filter(|_| !renamed.is_empty()) {
        let reads = block.insts.iter_mut().flat_map(VirtualInst::reads_mut);
        rename(reads.chain(&mut block.arguments), &renamed);
    }
}

fn rename<'a>(reads: impl Iterator<Item = &'a mut VReg>, renamed: &FxHashMap<VReg, VReg>) {
    for read in reads {
        while let Some(&other) = renamed.get(read) {
            *read = other;
        }
    }
}

/// By their headers.
fn vector_loops(
    selected: &Selected,
    function: &Function,
    loops: &Loops,
) -> IndexMap<Block, MachineLoop, FxBuildHasher> {
    let has_vectors = |it: &&Loop| {
        let is_vector = |inst| function.pool().is_vector(function.type_of(inst));
        it.height == 0 && it.insts(function).any(is_vector)
    };
    let chosen = loops.all().iter().filter(has_vectors);
    let mut found: IndexMap<_, _, _> = chosen
        .map(|it| (it.header, MachineLoop::default()))
        .collect();
    let header_of = |number: usize| Some(loops.around(selected.blocks[number].origin?)?.header);
    for (number, block) in selected.blocks.iter().enumerate() {
        if let Some(own) = header_of(number).and_then(|it| found.get_mut(&it)) {
            own.blocks.push(number);
        }
        for successor in &block.successors {
            let header =
                header_of(successor.0 as usize).filter(|&it| Some(it) != header_of(number));
            if let Some(entered) = header.and_then(|it| found.get_mut(&it)) {
                entered.entries.push(number);
            }
        }
    }
    found
}

/// Reorders a loop that has hardly any registers to spare.
fn relieve(selected: &mut Selected, blocks: &[usize]) {
    /// For the constants that are about to be moved out.
    const WANTED: usize = 3;
    let (_, busiest) = pressure(selected, blocks);
    if (0..2).any(|class| busiest[class] + WANTED > USABLE[class]) {
        blocks.iter().for_each(|&it| sink(&mut selected.blocks[it]));
    }
}

fn hoist_from(
    selected: &mut Selected,
    blocks: &[usize],
    entry: usize,
    renamed: &mut FxHashMap<VReg, VReg>,
) {
    let (varying, busiest) = pressure(selected, blocks);
    let mut preheader = Preheader {
        insts: Vec::new(),
        room: [0, 1].map(|class| USABLE[class].saturating_sub(busiest[class])),
        varying,
    };
    let usual = selected.blocks[blocks[0]].heat.frequency / 2.0;
    for &number in blocks {
        if selected.blocks[number].heat.frequency < usual {
            continue;
        }
        for mut inst in std::mem::take(&mut selected.blocks[number].insts) {
            rename(inst.reads_mut(), renamed);
            if let Some(result) = preheader.invariant_result(&inst)
                && let Some(hoisted) = preheader.take(&inst, result)
            {
                renamed.extend((hoisted != result).then_some((result, hoisted)));
                continue;
            }
            preheader.take_constant(selected, &mut inst);
            selected.blocks[number].insts.push(inst);
        }
    }
    let insts = &mut selected.blocks[entry].insts;
    let jump = insts.len() - 1;
    insts.splice(jump..jump, preheader.insts.into_iter().map(|it| it.0));
}

struct Preheader {
    /// Each with its result.
    insts: Vec<(VirtualInst, VReg)>,
    /// How many more registers of each class may be taken.
    room: [usize; 2],
    /// The registers that the loop writes.
    varying: FxHashSet<VReg>,
}

impl Preheader {
    /// The result, if it is the same on each iteration, and is a vector or the address of a global.
    fn invariant_result(&self, inst: &VirtualInst) -> Option<VReg> {
        let (Action::Plain(mnemonic), false) = (inst.action, inst.has_effect) else {
            return None;
        };
        let result = inst.operands.first()?.writes()?;
        let is_steady = |operand: &Operand| match operand {
            Memory(..) | Physical(_) => constant_size(operand).is_some(),
            _ => operand.reads().iter().all(|it| !self.varying.contains(it)),
        };
        let is_invariant = match (result.class(), &inst.operands[1..]) {
            (RegClass::Float, _) => inst.operands.iter().all(is_steady),
            (_, [Memory(address, _)])
                if let Base::Symbol(Reference::Global { access, .. }) = address.base =>
            {
                mnemonic == Mnemonic::Lea || (mnemonic, access) == (Mnemonic::Mov, Access::Got)
            }
            _ => false,
        };
        is_invariant.then_some(result)
    }

    /// The register that holds the result from before the loop, unless there is no room for it.
    fn take(&mut self, inst: &VirtualInst, result: VReg) -> Option<VReg> {
        let is_alike = |(left, right): (&Operand, &Operand)| match (left, right) {
            (Write(_, size), Write(_, other)) => size == other,
            (Update(read, _, size), Update(other_read, _, other)) => {
                (read, size) == (other_read, other)
            }
            _ => left == right,
        };
        let is_equal = |earlier: &VirtualInst| {
            (earlier.action, earlier.operands.len()) == (inst.action, inst.operands.len())
                && earlier.operands.iter().zip(&inst.operands).all(is_alike)
        };
        if let Some(&(_, earlier)) = self.insts.iter().find(|it| is_equal(&it.0)) {
            return Some(earlier);
        }
        let room = &mut self.room[class_of(result)];
        *room = room.checked_sub(1)?;
        self.varying.remove(&result);
        self.insts.push((inst.clone(), result));
        Some(result)
    }

    /// Makes the instruction read a register in place of a whole vector from the constant pool.
    fn take_constant(&mut self, selected: &mut Selected, inst: &mut VirtualInst) {
        for operand in &mut inst.operands {
            let Some(size @ XMM..) = constant_size(operand) else {
                continue;
            };
            let fresh = VReg::new(selected.values.len(), RegClass::Float);
            let load = VirtualInst {
                action: Action::Plain(Mnemonic::Movaps),
                operands: smallvec::smallvec![Write(fresh, size), operand.clone()],
                has_effect: false,
                origin: inst.origin,
            };
            if let Some(register) = self.take(&load, fresh) {
                selected.values.extend((register == fresh).then_some(None));
                *operand = Read(register, size);
            }
        }
    }
}

fn constant_size(operand: &Operand) -> Option<Size> {
    match operand {
        Memory(address, size) if matches!(address.base, Base::Symbol(Reference::Constant(_))) => {
            Some(*size)
        }
        _ => None,
    }
}

fn class_of(register: VReg) -> usize {
    usize::from(register.class() == RegClass::Float)
}

/// The registers that the loop writes, and for each class the most that it needs at once. The
/// blocks are taken as one straight line, and what comes from outside is needed throughout.
fn pressure(selected: &Selected, blocks: &[usize]) -> (FxHashSet<VReg>, [usize; 2]) {
    let (mut written, mut live) = (FxHashSet::default(), FxHashSet::default());
    for block in blocks.iter().map(|&it| &selected.blocks[it]) {
        let operands = block.insts.iter().flat_map(|inst| &inst.operands);
        written.extend(
            operands
                .filter_map(Operand::writes)
                .chain(block.parameters.iter().copied()),
        );
    }
    let (mut now, mut most, mut outer) = ([0; 2], [0; 2], [0; 2]);
    let mut pass = |writes: &[VReg], reads: &[VReg]| {
        for register in writes.iter().filter(|it| live.remove(*it)) {
            now[class_of(*register)] -= 1;
        }
        for register in reads.iter().filter(|it| live.insert(**it)) {
            let counts = if written.contains(register) {
                &mut now
            } else {
                &mut outer
            };
            counts[class_of(*register)] += 1;
        }
        most = [0, 1].map(|class| now[class].max(most[class]));
    };
    for block in blocks.iter().rev().map(|&it| &selected.blocks[it]) {
        pass(&[], &block.arguments);
        for inst in block.insts.iter().rev() {
            let writes: Vec<VReg> = inst.operands.iter().filter_map(Operand::writes).collect();
            let reads: Vec<VReg> = inst.operands.iter().flat_map(Operand::reads).collect();
            pass(&writes, &reads);
        }
        pass(&block.parameters, &[]);
    }
    (written, [0, 1].map(|class| most[class] + outer[class]))
}

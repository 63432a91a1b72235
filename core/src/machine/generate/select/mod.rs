//! Instruction selection: each IR instruction in turn becomes x86 instructions.
//!
//! ```text
//! %p = getelementptr i32, ptr %a, i64 %i
//! %x = load i32, ptr %p                      =>      cmp dword ptr [v1+v2*4], 7
//! %c = icmp slt i32 %x, 7                            jl yes
//! br i1 %c, label %yes, label %no
//! ```
//!
//! An instruction looks at what computed its operands, and takes in what x86 can do at once. The
//! code of those is left for `prune`. What x86 lacks is written in terms of simpler operations on
//! [`Term`]s, so a vector is done lane by lane, and an `i128` word by word, by the same functions.
//!
//! | Part | Job |
//! | --- | --- |
//! | [`Input`] | Answers questions about the IR |
//! | [`Emitter`] | Adds machine instructions, virtual registers and blocks |
//! | [`Places`] | Says where each value is |
//! | [`Selector`] | Holds those three. It is the `cx` that most functions take |
//! | [`dispatch`] | Sends each instruction to its family. Start reading there |
//! | [`scalar`], [`vector`], [`memory`], [`abi`], [`control`], [`intrinsics`] | The families, as plain functions |

mod abi;
mod aggregate;
mod constants;
mod control;
mod dispatch;
mod emit;
mod input;
mod intrinsics;
mod memory;
mod places;
mod scalar;
mod selector;
mod switch;
mod terms;
mod vector;

// Named, so that it wins over the mnemonic `into`.
use std::convert::Into;

use cranelift_entity::SecondaryMap;
use iced_x86::Mnemonic::{self, *};
use iced_x86::Register;
use regalloc2::VReg;
use rustc_hash::FxHashMap;
use smallvec::{SmallVec, smallvec};

use self::abi::{calls, entry, varargs};
use self::emit::Emitter;
use self::input::Input;
use self::memory::{access, address, atomic, stack};
use self::places::Places;
use self::scalar::compare::Question;
use self::scalar::{
    bits, cast, compare, divide, extend, fixed_point, float, integer, long_double, wide,
};
use self::selector::Selector;
use self::terms::{Lanes, Parts, Shape, Term, TermKind};
use self::vector::masks::Mask;
use self::vector::{lanes, masked, masks, packed, packed_bits, packed_cast, shuffle};
use super::estimate::Estimate;
use super::hoist::hoist;
use super::prune::prune;
use super::virtual_code::Operand::*;
use super::virtual_code::*;
use crate::ir::*;
use crate::machine::{Label, Reference};
use crate::target::Target;

/// The code of more IR instructions than this falls through into a new block. An edit within a
/// block moves all the rest of it, so outlining from one very long block would take quadratic time.
const LONGEST_BLOCK: usize = 1024;

pub fn select(module: &Module, global: Global, target: Target) -> Result<Selected, Complaint> {
    let estimate = Estimate::new(module, global);
    let mut cx = Selector::new(Input {
        module,
        pool: module.pool(),
        global,
        function: module.function(global),
        target,
        estimate: &estimate,
    });
    enter(&mut cx);
    for &block in &estimate.order {
        select_block(&mut cx, block);
    }
    if let Some(complaint) = cx.complaint {
        return Err(complaint);
    }
    let mut selected = cx.emit.in_order();
    prune(&mut selected);
    hoist(&mut selected, module.function(global), &estimate.loops);
    let is_wide = (selected.insts().flat_map(|inst| &inst.operands)).any(Operand::is_256_bits_wide);
    selected.vector_size = if is_wide { YMM } else { XMM };
    Ok(selected)
}

fn enter(cx: &mut Selector) {
    let label = control::label_of(cx, cx.emit.block);
    cx.emit.start(label);
    entry::receive_parameters(cx);
    stack::place_allocas(cx);
}

fn select_block(cx: &mut Selector, block: Block) {
    // Nothing jumps to a block whose only work a tail call has taken over.
    let Some(label) = cx.labels[block] else {
        return;
    };
    if block != cx.emit.block {
        cx.emit.block = block;
        cx.emit.forget_loads();
        cx.places.built.clear();
        cx.emit.start(label);
    }
    for (inst, count) in cx.ir.function.insts(block).zip(1..) {
        if count % LONGEST_BLOCK == 0 {
            let onward = cx.emit.new_block(cx.ir.estimate.blocks[block]);
            cx.emit.jump(onward, Vec::new());
            cx.emit.start(onward);
        }
        cx.emit.inst = Some(inst);
        check_types(cx, inst);
        if cx.complaint.is_some() {
            return;
        }
        if calls::is_tail_call(cx, inst) {
            return calls::tail_call(cx, inst);
        }
        if let Some(result) = dispatch::instruction(cx, inst) {
            cx.define(inst.into(), result);
        }
    }
}

fn check_types(cx: &mut Selector, inst: Inst) {
    let data = cx.ir.function.inst(inst);
    let operand_types = data.operands.iter().map(|&it| cx.ir.function.type_of(it));
    for ty in operand_types.chain([data.ty]) {
        cx.sizes(ty);
    }
}

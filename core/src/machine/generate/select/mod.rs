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

mod address;
mod atomic;
mod bits;
mod calls;
mod cast;
mod compare;
mod constants;
mod control;
mod convention;
mod divide;
mod emit;
mod extend;
mod fixed_point;
mod float;
mod integer;
mod intrinsics;
mod lanes;
mod masks;
mod memory;
mod packed;
mod packed_cast;
mod shuffle;
mod switch;
mod terms;
mod varargs;
mod wide;

// Named, so that it wins over the mnemonic `into`.
use std::convert::Into;

use cranelift_entity::SecondaryMap;
use iced_x86::Mnemonic::{self, *};
use iced_x86::Register;
use regalloc2::VReg;
use rustc_hash::FxHashMap;
use smallvec::{SmallVec, smallvec};

use self::compare::Question;
use self::terms::{Lanes, Parts, Shape, Term};
use super::estimate::Estimate;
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
    let mut selector = Selector::new(module, global, target, &estimate);
    selector.enter();
    for &block in &estimate.order {
        selector.block(block);
    }
    if let Some(complaint) = selector.complaint {
        return Err(complaint);
    }
    let mut selected = selector.in_order();
    prune(&mut selected);
    let is_wide = (selected.insts().flat_map(|inst| &inst.operands)).any(Operand::is_256_bits_wide);
    selected.vector_size = if is_wide { YMM } else { XMM };
    Ok(selected)
}

struct Selector<'a> {
    module: &'a Module,
    pool: &'a Pool,
    global: Global,
    function: &'a Function,
    target: Target,
    estimate: &'a Estimate,
    out: Selected,
    /// The first thing that could not be done. Selection goes on with undefined values.
    complaint: Option<Complaint>,

    /// The IR being selected, and the block that its code goes to.
    inst: Option<Inst>,
    block: Block,
    current: Label,
    labels: SecondaryMap<Block, Option<Label>>,
    /// The blocks that have been started, each with a key that gives its place.
    started: Vec<(usize, Label)>,

    parts: FxHashMap<Value, Parts>,
    made: Vec<Parts>,
    /// What each phi gets from each predecessor. Searching the phi at each edge would be quadratic.
    incoming: FxHashMap<(Inst, Block), Value>,
    sizes: FxHashMap<Type, Option<SmallVec<[Size; 2]>>>,
    known: Vec<Option<extend::Known>>,
    /// The pointers that are worth more to a memory operand than a register would be.
    addresses: FxHashMap<Value, Address>,
    /// The loads of this block that nothing with an effect has followed yet.
    fresh_loads: FxHashMap<Inst, Address>,
    /// The lanes of the vectors that this block has put together, by their first register.
    built: FxHashMap<(VReg, Type), Vec<Term>>,
    /// The globals whose addresses the present block has loaded since its last call.
    symbols: FxHashMap<Reference, VReg>,
    frame_bytes: u64,
    entry: calls::Entry,
}

impl<'a> Selector<'a> {
    fn new(module: &'a Module, global: Global, target: Target, estimate: &'a Estimate) -> Self {
        let function = module.function(global);
        Self {
            module,
            pool: module.pool(),
            global,
            function,
            target,
            estimate,
            out: Selected {
                address_taken: vec![None; function.address_taken().len()],
                uses_vex: target != Target::Sse2,
                span: module.header(global).span,
                ..Selected::default()
            },
            complaint: None,
            inst: None,
            block: estimate.order[0],
            current: Label(0),
            labels: SecondaryMap::new(),
            started: Vec::new(),
            parts: FxHashMap::default(),
            made: Vec::new(),
            incoming: FxHashMap::default(),
            sizes: FxHashMap::default(),
            known: Vec::new(),
            addresses: FxHashMap::default(),
            fresh_loads: FxHashMap::default(),
            built: FxHashMap::default(),
            symbols: FxHashMap::default(),
            frame_bytes: 0,
            entry: calls::Entry::default(),
        }
    }

    fn enter(&mut self) {
        let label = self.label_of(self.block);
        self.start(label);
        self.receive_parameters();
        self.place_allocas();
    }

    fn block(&mut self, block: Block) {
        // Nothing jumps to a block whose only work a tail call has taken over.
        let Some(label) = self.labels[block] else {
            return;
        };
        if block != self.block {
            self.block = block;
            self.fresh_loads.clear();
            self.built.clear();
            self.start(label);
        }
        for (inst, count) in self.function.insts(block).zip(1..) {
            if count % LONGEST_BLOCK == 0 {
                let onward = self.new_block(self.estimate.blocks[block]);
                self.jump(onward, Vec::new());
                self.start(onward);
            }
            self.inst = Some(inst);
            self.check_types(inst);
            if self.complaint.is_some() {
                return;
            }
            if self.is_tail_call(inst) {
                return self.tail_call(inst);
            }
            if let Some(result) = self.instruction(inst) {
                self.define(inst.into(), result);
            }
        }
    }

    /// Gives the result, unless there is none or it is recorded already.
    fn instruction(&mut self, inst: Inst) -> Option<Term> {
        let data = self.function.inst(inst);
        let terms: SmallVec<[Term; 3]> = data.operands.iter().map(|&it| self.term(it)).collect();
        match data.op {
            Op::Phi => {}
            Op::Ret => self.leave(terms.first().copied()),
            Op::Br => self.branch_inst(inst),
            Op::Switch => self.switch(inst),
            Op::IndirectBr => self.indirect_branch(terms[0]),
            Op::Unreachable => self.push_effect(Action::Trap, []),
            Op::Call(_) => return self.call_inst(inst),
            Op::VaArg => return Some(self.next_variadic(terms[0], data.ty)),
            Op::Alloca(..) if self.is_static_alloca(inst) => {}
            Op::Alloca(ty, align) => return Some(self.dynamic_alloca(ty, align, terms[0])),
            Op::Load(_) => return Some(self.load_inst(inst)),
            Op::Store(_) => self.store_inst(inst),
            Op::Gep(stepped) if !self.pool.is_vector(data.ty) => {
                let address = self.element_address(stepped, &terms);
                self.define_address(inst.into(), address);
            }
            Op::AtomicLoad(_) | Op::AtomicStore(_) | Op::AtomicRmw(..) => {
                return self.atomic(inst, &terms);
            }
            Op::CmpXchg(..) | Op::Fence(_) => return self.atomic(inst, &terms),
            Op::ShuffleVector => {
                let mask = self.function.shuffle_mask(inst).unwrap_or_default();
                return Some(self.shuffle(terms[0], terms[1], &mask));
            }
            op => return Some(self.operation(op, data.ty, &terms)),
        }
        None
    }

    /// What both an instruction and a constant expression can be.
    fn operation(&mut self, op: Op, ty: Type, terms: &[Term]) -> Term {
        match (op, terms) {
            (Op::Binary(op), &[left, right]) => self.binary(op, left, right),
            (Op::FNeg, &[value]) => self.negate_float(value),
            (Op::Cast(op), &[value]) => self.cast(op, value, ty),
            (Op::ICmp(predicate), &[left, right]) => {
                self.answer(Question::Integers(predicate, left, right))
            }
            (Op::FCmp(predicate), &[left, right]) => {
                self.answer(Question::Floats(predicate, left, right))
            }
            (Op::Select, &[condition, yes, no]) => {
                let question = self.question(condition);
                self.choose(question, yes, no)
            }
            (Op::Freeze, &[value]) => self.reinterpret(value, ty),
            (Op::Gep(_), _) if self.pool.is_vector(ty) => {
                self.each_lane(ty, terms, |this, lanes| {
                    this.operation(op, Type::PTR, lanes)
                })
            }
            (Op::Gep(stepped), _) => {
                let address = self.element_address(stepped, terms);
                self.pointer_to(address)
            }
            (Op::ExtractElement, &[vector, lane]) => self.extract_element(vector, lane),
            (Op::InsertElement, &[vector, element, lane]) => {
                self.insert_element(vector, element, lane)
            }
            (Op::ExtractValue(path), &[whole]) => self.extract_value(whole, self.pool.path(path)),
            (Op::InsertValue(path), &[whole, field]) => {
                self.insert_value(whole, field, self.pool.path(path))
            }
            _ => self.unsupported(ty, "exceptions and asm goto are not supported"),
        }
    }

    fn binary(&mut self, op: BinaryOp, left: Term, right: Term) -> Term {
        match self.shape(left.ty) {
            Shape::Integer(bits) if op.is_division() => self.divide(op, bits, left, right),
            Shape::Integer(bits) => self.integer_binary(op, bits, left, right),
            Shape::Wide(bits) => self.wide_binary(op, bits, left, right),
            Shape::Float(_) => self.float_binary(op, left, right),
            _ => self.vector_binary(op, left, right),
        }
    }

    fn check_types(&mut self, inst: Inst) {
        let data = self.function.inst(inst);
        let operand_types = data.operands.iter().map(|&it| self.function.type_of(it));
        for ty in operand_types.chain([data.ty]) {
            self.sizes(ty);
        }
    }

    fn refuse(&mut self, reason: &str) {
        if self.complaint.is_some() {
            return;
        }
        let owner = self.module.spell(self.global);
        let (mut span, mut what) = (self.out.span, format!("the parameters of {owner}"));
        if let Some(inst) = self.inst {
            let data = self.function.inst(inst);
            let callee = self.function.callee(inst).map(|it| self.module.spell(it));
            let mut words = vec![data.op.mnemonic().to_owned()];
            words.extend(callee);
            if data.ty != Type::VOID {
                words.insert(0, format!("{} =", self.function.spell(inst)));
            }
            what = format!("`{}` in {owner}", words.join(" "));
            if data.origin.span.is_known() {
                span = data.origin.span;
            }
        }
        let message = format!("cannot generate x86-64 code for {what}: {reason}");
        self.complaint = Some(Complaint::new(span, message));
    }

    fn unsupported(&mut self, ty: Type, reason: &str) -> Term {
        self.refuse(reason);
        self.undefined(ty)
    }

    /// Numbers the blocks by their places.
    fn in_order(mut self) -> Selected {
        self.started.sort_by_key(|&(place, _)| place);
        let mut unordered = std::mem::take(&mut self.out.blocks);
        let mut renamed = vec![Label(0); unordered.len()];
        for (&(_, old), new) in self.started.iter().zip(0..) {
            renamed[old.0 as usize] = Label(new);
            (self.out.blocks).push(std::mem::take(&mut unordered[old.0 as usize]));
        }
        let successors = self.out.blocks.iter_mut().flat_map(|it| &mut it.successors);
        let tabled = self.out.jump_tables.iter_mut().flatten();
        for label in successors
            .chain(tabled)
            .chain(self.out.address_taken.iter_mut().flatten())
        {
            *label = renamed[label.0 as usize];
        }
        self.out
    }
}

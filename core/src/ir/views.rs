//! Typed views of the instructions that passes look into most, so that an operand has a name and
//! not a position. Each gives `None` for an instruction of another kind, or a malformed one.
//!
//! ```text
//! if let Some(store) = Store::of(function, inst) { ... store.value ... store.address ... }
//! ```

use super::*;

/// A `load` that is not atomic.
#[derive(Clone, Copy)]
pub struct Load {
    pub address: Value,
    pub ty: Type,
    pub align: Align,
    pub is_volatile: bool,
}

/// A `store` that is not atomic.
#[derive(Clone, Copy)]
pub struct Store {
    pub value: Value,
    pub address: Value,
    pub align: Align,
    pub is_volatile: bool,
}

/// What a [`Load`] and a [`Store`] have in common.
#[derive(Clone, Copy)]
pub struct LoadOrStore {
    pub address: Value,
    /// The operand slot that holds the address.
    pub address_use: Use,
    /// The type of what is loaded or stored.
    pub ty: Type,
    pub align: Align,
    pub is_volatile: bool,
}

/// Any instruction that reads or writes one value at one address: atomic or not.
#[derive(Clone, Copy)]
pub struct MemoryAccess {
    pub address: Value,
    pub align: Align,
}

/// A call that is known to be a `memcpy`, `memmove` or `memset`.
#[derive(Clone, Copy)]
pub struct Transfer {
    pub to: Value,
    /// The address that a copy reads, or the byte that a `memset` writes.
    pub from: Value,
    pub length: Value,
}

/// A `call`, `invoke` or `callbr`.
#[derive(Clone, Copy)]
pub struct Call<'a> {
    pub callee: Value,
    pub arguments: &'a [Value],
    pub signature: &'a SignatureData,
    /// The operand slot of each argument.
    pub argument_uses: &'a [Use],
    /// The operands of its bundles, and then any targets.
    pub rest: &'a [Value],
}

/// A conditional `br`.
#[derive(Clone, Copy)]
pub struct Branch {
    pub inst: Inst,
    pub condition: Value,
    pub if_true: Block,
    pub if_false: Block,
}

/// A `phi`.
#[derive(Clone, Copy)]
pub struct Phi<'a> {
    pub inst: Inst,
    function: &'a Function,
}

impl Load {
    #[inline]
    pub fn of(function: &Function, inst: Inst) -> Option<Self> {
        let data = function.inst(inst);
        let (Op::Load(align), &[address]) = (data.op, &data.operands[..]) else {
            return None;
        };
        let is_volatile = data.flags.contains(Flags::VOLATILE);
        Some(Self {
            address,
            ty: data.ty,
            align,
            is_volatile,
        })
    }
}

impl Store {
    #[inline]
    pub fn of(function: &Function, inst: Inst) -> Option<Self> {
        let data = function.inst(inst);
        let (Op::Store(align), &[value, address]) = (data.op, &data.operands[..]) else {
            return None;
        };
        let is_volatile = data.flags.contains(Flags::VOLATILE);
        Some(Self {
            value,
            address,
            align,
            is_volatile,
        })
    }
}

impl LoadOrStore {
    #[inline]
    pub fn of(function: &Function, inst: Inst) -> Option<Self> {
        let (address, ty, align) = match (Load::of(function, inst), Store::of(function, inst)) {
            (Some(load), _) => (load.address, load.ty, load.align),
            (_, Some(store)) => (store.address, function.type_of(store.value), store.align),
            (None, None) => return None,
        };
        let address_use = *function.operand_slots(inst).last()?;
        let is_volatile = function.flags(inst).contains(Flags::VOLATILE);
        Some(Self {
            address,
            address_use,
            ty,
            align,
            is_volatile,
        })
    }

    /// The access that goes through this operand, if it is the address of one.
    pub fn through(function: &Function, operand: Use) -> Option<Self> {
        Self::of(function, function.user(operand)).filter(|access| access.address_use == operand)
    }
}

impl MemoryAccess {
    pub fn of(function: &Function, inst: Inst) -> Option<Self> {
        let (address, align) = match (function.op(inst), function.operands(inst)) {
            (Op::Load(align), &[address]) | (Op::Store(align), &[_, address]) => (address, align),
            (Op::AtomicStore(atomic), &[_, address])
            | (Op::AtomicLoad(atomic) | Op::AtomicRmw(_, atomic), &[address, ..])
            | (Op::CmpXchg(_, atomic), &[address, ..]) => (address, atomic.align),
            _ => return None,
        };
        Some(Self { address, align })
    }
}

impl<'a> Call<'a> {
    pub fn of(function: &'a Function, inst: Inst) -> Option<Self> {
        let signature = function
            .pool()
            .signature_data(function.op(inst).signature()?);
        let (&callee, arguments) = (function.operands(inst).first()?, function.arguments(inst));
        let argument_uses = &function.operand_slots(inst)[1..][..arguments.len()];
        Some(Self {
            callee,
            arguments,
            signature,
            argument_uses,
            rest: &function.operands(inst)[1 + arguments.len()..],
        })
    }

    /// Which argument an operand is, counted from 0.
    pub fn position_of(self, operand: Use) -> Option<usize> {
        self.argument_uses.iter().position(|&slot| slot == operand)
    }

    /// What the call promises of the alignment of an argument.
    pub fn align_of(self, pool: &Pool, position: usize) -> Align {
        match pool.attr(self.signature.param(position), "align") {
            Some(AttrValue::Number(bytes)) => Align::new(bytes).unwrap_or(Align::BYTE),
            _ => Align::BYTE,
        }
    }
}

impl Transfer {
    /// The places of the two pointers among the arguments.
    pub const TO: usize = 0;
    pub const FROM: usize = 1;

    pub fn of(function: &Function, call: Inst) -> Self {
        let &[to, from, length, ..] = function.arguments(call) else {
            unreachable!("the verifier has checked the intrinsic's type");
        };
        Self { to, from, length }
    }
}

impl Branch {
    pub fn of(function: &Function, inst: Inst) -> Option<Self> {
        match (function.op(inst), function.operands(inst)) {
            (Op::Br, &[condition, Value::Block(if_true), Value::Block(if_false)]) => Some(Self {
                inst,
                condition,
                if_true,
                if_false,
            }),
            _ => None,
        }
    }

    /// The one that ends this block.
    pub fn ending(function: &Function, block: Block) -> Option<Self> {
        Self::of(function, function.terminator(block)?)
    }

    pub fn target(self, condition: bool) -> Block {
        if condition {
            self.if_true
        } else {
            self.if_false
        }
    }
}

impl<'a> Phi<'a> {
    pub fn of(function: &'a Function, inst: Inst) -> Option<Self> {
        (function.op(inst) == Op::Phi).then_some(Self { inst, function })
    }

    /// The value that comes by each edge.
    pub fn values(self) -> impl Iterator<Item = Value> + use<'a> {
        self.function.incoming(self.inst).map(|(value, _)| value)
    }

    /// The one value that it has on all its edges, apart from itself.
    pub fn only_value(self) -> Option<Value> {
        let mut others = self.values().filter(|&value| value != self.inst.into());
        let first = others.next()?;
        others.all(|value| value == first).then_some(first)
    }
}

impl Function {
    /// What a `store` stores, for an instruction that is known to be one.
    pub fn stored_value(&self, store: Inst) -> Value {
        Store::of(self, store).expect("it is a store").value
    }

    /// The address of an instruction that is known to be a `load` or a `store`.
    pub fn address(&self, access: Inst) -> Value {
        LoadOrStore::of(self, access)
            .expect("it is a load or a store")
            .address
    }

    /// What an instruction that is known to be a call calls: a function, a pointer or assembly.
    pub fn called_value(&self, call: Inst) -> Value {
        Call::of(self, call).expect("it is a call").callee
    }

    /// How many objects an instruction that is known to be an `alloca` makes room for.
    pub fn alloca_count(&self, alloca: Inst) -> Value {
        self.operand(alloca, 0)
    }

    /// What a conditional branch or a switch goes by.
    pub fn tested_value(&self, terminator: Inst) -> Option<Value> {
        match (self.op(terminator), self.operands(terminator)) {
            (Op::Br | Op::Switch, &[tested, _, ..]) => Some(tested),
            _ => None,
        }
    }

    /// Where a conditional branch or a switch goes if what it tests is this. `None` unless that is
    /// a known number.
    pub fn target_for(&self, terminator: Inst, tested: Value) -> Option<Block> {
        let number = self.pool().as_int(tested)?;
        if let Some(branch) = Branch::of(self, terminator) {
            return Some(branch.target(number == 1));
        }
        let case = self.cases(terminator).find(|&(case, _)| case == tested);
        let default = || self.operands(terminator).get(1)?.as_block();
        case.map(|(_, target)| target).or_else(default)
    }
}

impl<D: Door> Editor<D> {
    /// Gives a conditional branch this condition and these targets. Phis are not told.
    pub fn set_branch(&mut self, branch: Branch) {
        self.set_operand(branch.inst, 0, branch.condition);
        self.set_operand(branch.inst, 1, branch.if_true);
        self.set_operand(branch.inst, 2, branch.if_false);
    }

    pub fn set_callee(&mut self, call: Inst, callee: Global) {
        self.set_operand(call, 0, self.module().address(callee));
    }

    /// Lets a `call` say how its first arguments are aligned.
    pub fn promise_alignments(&mut self, call: Inst, aligns: &[Align]) {
        let (pool, Op::Call(signature)) = (self.pool(), self.op(call)) else {
            return;
        };
        let aligned = |align: &Align| {
            pool.with_attr(AttrSet::EMPTY, "align", AttrValue::Number(align.bytes()))
        };
        let signature = pool.signature(SignatureData {
            param_attrs: aligns.iter().map(aligned).collect(),
            ..pool.signature_data(signature).clone()
        });
        self.set_op(call, Op::Call(signature));
    }

    /// Arguments are counted from 0.
    pub fn set_argument(&mut self, call: Inst, position: usize, value: impl Into<Value>) {
        self.set_operand(call, 1 + position, value);
    }

    /// The call's signature is the caller's to change.
    pub fn insert_argument(&mut self, call: Inst, position: usize, value: impl Into<Value>) {
        self.insert_operand(call, 1 + position, value);
    }

    /// Changes the value of a phi's input, counted from 0.
    pub fn set_phi_value(&mut self, phi: Inst, input: usize, value: Value) {
        self.set_operand(phi, 2 * input, value);
    }
}

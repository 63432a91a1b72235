//! Adding machine instructions, virtual registers and blocks to the function.

use regalloc2::RegClass;

use super::*;

/// The code so far, and what is known at its end.
pub struct Emitter<'a> {
    pub out: Selected,
    /// The IR that new code stands for.
    pub inst: Option<Inst>,
    pub block: Block,
    /// The block that new code goes to.
    current: Label,
    /// The blocks that have been started, each with a key that gives its place.
    pub started: Vec<(usize, Label)>,
    estimate: &'a Estimate,
    pub frame_bytes: u64,
    /// By the number of the virtual register.
    known: Vec<Option<Known>>,
    /// The loads of this block that nothing with an effect has followed yet.
    pub fresh_loads: FxHashMap<Inst, Address>,
    /// Likewise the loads of vectors, however many users they have. A lane can be read on its own.
    pub fresh_vectors: FxHashMap<Inst, Address>,
    /// The globals whose addresses the present block has loaded since its last call.
    pub symbols: FxHashMap<Reference, VReg>,
    /// The two halves of each YMM register that was made by joining them.
    pub joined: FxHashMap<VReg, [VReg; 2]>,
}

/// The low `size` bytes of a register hold a number of at most `bits` bits.
#[derive(Clone, Copy)]
struct Known {
    bits: u32,
    size: Size,
}

impl<'a> Emitter<'a> {
    pub fn new(ir: Input<'a>) -> Self {
        Self {
            out: Selected {
                address_taken: vec![None; ir.function.address_taken().len()],
                uses_vex: ir.target != Target::Sse2,
                span: ir.module.header(ir.global).span,
                ..Selected::default()
            },
            inst: None,
            block: ir.estimate.order[0],
            current: Label(0),
            started: Vec::new(),
            estimate: ir.estimate,
            frame_bytes: 0,
            known: Vec::new(),
            fresh_loads: FxHashMap::default(),
            fresh_vectors: FxHashMap::default(),
            symbols: FxHashMap::default(),
            joined: FxHashMap::default(),
        }
    }

    pub fn end_with<const N: usize>(
        &mut self,
        action: Action,
        operands: [Operand; N],
        successors: &[Label],
    ) {
        // Unlike other effects, it changes no memory: a load may still be folded after it.
        self.push(action, operands);
        let block = self.here();
        block.successors = successors.to_vec();
        if let Some(last) = block.insts.last_mut() {
            last.has_effect = true;
        }
    }

    pub fn jump(&mut self, target: Label, arguments: Vec<VReg>) {
        self.here().arguments = arguments;
        self.end_with(Action::Jump, [], &[target]);
    }

    /// A block for the rest of a decision, which about half of the runs reach.
    pub fn continuation(&mut self) -> Label {
        let heat = self.here().heat;
        self.new_block(Heat {
            frequency: heat.frequency / 2.0,
            ..heat
        })
    }

    pub fn fresh(&mut self, size: Size) -> VReg {
        let class = if size < XMM {
            RegClass::Int
        } else {
            RegClass::Float
        };
        self.out.values.push(None);
        // Writing 32 bits of a register clears the other 32.
        self.known
            .push((size == 4).then_some(Known { bits: 32, size: 8 }));
        VReg::new(self.out.values.len() - 1, class)
    }

    pub fn is_in_first_block(&self) -> bool {
        self.current == Label(0)
    }

    pub fn here(&mut self) -> &mut VirtualBlock {
        &mut self.out.blocks[self.current.0 as usize]
    }

    pub fn push(&mut self, action: Action, operands: impl IntoIterator<Item = Operand>) {
        let mut operands: SmallVec<[Operand; 3]> = operands.into_iter().collect();
        // An instruction has room for one memory operand.
        let mut has_memory = operands.iter().any(|it| matches!(it, Memory(..)));
        for operand in &mut operands {
            if let ReadAnywhere(register, size) = *operand
                && std::mem::replace(&mut has_memory, true)
            {
                *operand = Read(register, size);
            }
        }
        if matches!(action, Action::Call(_)) {
            self.symbols.clear();
        }
        let origin = self.inst;
        self.here().insts.push(VirtualInst {
            action,
            operands,
            has_effect: false,
            origin,
        });
    }

    pub fn push_effect(&mut self, action: Action, operands: impl IntoIterator<Item = Operand>) {
        self.push(action, operands);
        let last = self.here().insts.len() - 1;
        self.keep_from(last);
    }

    /// Makes this block's instructions from `start` on run, and keeps loads from moving past them.
    pub fn keep_from(&mut self, start: usize) {
        for inst in &mut self.here().insts[start..] {
            inst.has_effect = true;
        }
        self.forget_loads();
    }

    pub fn forget_loads(&mut self) {
        self.fresh_loads.clear();
        self.fresh_vectors.clear();
    }

    /// An instruction that is there for its effect: `mov [a], b`.
    pub fn perform<const N: usize>(&mut self, mnemonic: Mnemonic, operands: [Operand; N]) {
        self.push_effect(Action::Plain(mnemonic), operands);
    }

    /// One that is there for its flags: `cmp a, b`.
    pub fn set_flags(&mut self, mnemonic: Mnemonic, left: Operand, right: Operand) {
        self.push(Action::Plain(mnemonic), [left, right]);
    }

    /// One that only writes its first operand: `movzx result, a`.
    pub fn compute<const N: usize>(
        &mut self,
        mnemonic: Mnemonic,
        size: Size,
        inputs: [Operand; N],
    ) -> VReg {
        let result = self.fresh(size);
        self.push(
            Action::Plain(mnemonic),
            [Write(result, size)].into_iter().chain(inputs),
        );
        result
    }

    /// One that overwrites its first input: `add a, b`.
    pub fn update<const N: usize>(
        &mut self,
        mnemonic: Mnemonic,
        size: Size,
        first: VReg,
        rest: [Operand; N],
    ) -> VReg {
        let result = self.fresh(size);
        self.push(
            Action::Plain(mnemonic),
            [Update(first, result, size)].into_iter().chain(rest),
        );
        result
    }

    /// One that overwrites its first input in SSE, and not in VEX: `vaddps result, a, b`.
    pub fn combine<const N: usize>(
        &mut self,
        mnemonic: Mnemonic,
        size: Size,
        first: VReg,
        rest: [Operand; N],
    ) -> VReg {
        if !self.out.uses_vex {
            return self.update(mnemonic, size, first, rest);
        }
        let result = self.fresh(size);
        let leading = [Write(result, size), Read(first, size)];
        self.push(Action::Plain(mnemonic), leading.into_iter().chain(rest));
        result
    }

    pub fn undefined_register(&mut self, size: Size) -> VReg {
        let result = self.fresh(size.max(8));
        self.push(Action::Undefined, [Write(result, size)]);
        result
    }

    /// Leaves the flags alone.
    pub fn number(&mut self, value: u64) -> VReg {
        let result = match u32::try_from(value) {
            Ok(_) => self.compute(Mov, 4, [Immediate(value as i64)]),
            Err(_) => self.compute(Mov, 8, [Immediate(value as i64)]),
        };
        self.note_bits(result, 64 - value.leading_zeros(), 8)
    }

    /// An immediate, if the instruction has room for it.
    pub fn number_operand(&mut self, value: i64, size: Size) -> Operand {
        match i32::try_from(value) {
            _ if size <= 4 => Immediate(sign_extend(value as u128, u32::from(size) * 8) as i64),
            Ok(_) => Immediate(value),
            Err(_) => Read(self.number(value as u64), 8),
        }
    }

    /// A vector register that begins with these bytes.
    pub fn vector_constant(&mut self, bytes: &[u8]) -> VReg {
        if bytes.iter().all(|&byte| byte == 0) {
            let size = if bytes.len() > 16 { YMM } else { XMM };
            return match self.out.uses_vex {
                true => self.compute(Xorps, size, [Same, Same]),
                false => self.compute(Xorps, size, [Same]),
            };
        }
        let (mnemonic, size) = match bytes.len() {
            4 => (Movss, XMM),
            8 => (Movsd, XMM),
            ..=16 => (Movaps, XMM),
            _ => (Movaps, YMM),
        };
        let length = if mnemonic == Movaps {
            size
        } else {
            bytes.len() as Size
        };
        self.compute(mnemonic, size, [pooled(bytes, length)])
    }

    pub fn new_block(&mut self, heat: Heat) -> Label {
        self.out.blocks.push(VirtualBlock {
            origin: Some(self.block),
            heat,
            ..VirtualBlock::default()
        });
        Label(self.out.blocks.len() as u32 - 1)
    }

    /// Code goes to this block from now on. It lies with the rest of the present IR block's.
    pub fn start(&mut self, label: Label) {
        self.current = label;
        self.symbols.clear();
        (self.started).push((2 * self.estimate.position[self.block] + 1, label));
    }

    pub fn note_bits(&mut self, register: VReg, bits: u32, size: Size) -> VReg {
        self.known[register.vreg()] = Some(Known { bits, size });
        register
    }

    /// How many of the low `size` bytes' bits may be set.
    pub fn bits_in(&self, register: VReg, size: Size) -> u32 {
        let all = 8 * u32::from(size);
        let known = self.known[register.vreg()].filter(|known| known.size >= size);
        known.map_or(all, |known| known.bits.min(all))
    }

    /// Where the term can be read from, if it is a load that may as well happen now.
    pub fn foldable_load(&self, term: Term) -> Option<Address> {
        self.fresh_loads.get(&term.inst()?).cloned()
    }

    /// Numbers the blocks by their places.
    pub fn in_order(mut self) -> Selected {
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

/// Read-only bytes as an operand, filled up with zeros.
pub(super) fn pooled(bytes: &[u8], size: Size) -> Operand {
    let mut bytes = bytes.to_vec();
    bytes.resize(size.into(), 0);
    Memory(
        Address::at(Base::Symbol(Reference::Constant(bytes.into()))),
        size,
    )
}

/// The low `lane` bytes of `value`, in every lane of a register.
pub(super) fn repeated(value: u64, lane: Size, size: Size) -> Operand {
    let bytes = value.to_le_bytes()[..lane.into()].repeat((size / lane).into());
    pooled(&bytes, size)
}

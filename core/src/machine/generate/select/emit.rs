//! Adding instructions and blocks to the function.

use regalloc2::RegClass;

use super::extend::Known;
use super::*;

impl Selector<'_> {
    pub(super) fn fresh(&mut self, size: Size) -> VReg {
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

    pub(super) fn here(&mut self) -> &mut VirtualBlock {
        &mut self.out.blocks[self.current.0 as usize]
    }

    pub(super) fn push(&mut self, action: Action, operands: impl IntoIterator<Item = Operand>) {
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

    pub(super) fn push_effect(
        &mut self,
        action: Action,
        operands: impl IntoIterator<Item = Operand>,
    ) {
        self.push(action, operands);
        let last = self.here().insts.len() - 1;
        self.keep_from(last);
    }

    /// Makes this block's instructions from `start` on run, and keeps loads from moving past them.
    pub(super) fn keep_from(&mut self, start: usize) {
        for inst in &mut self.here().insts[start..] {
            inst.has_effect = true;
        }
        self.fresh_loads.clear();
    }

    /// An instruction that is there for its effect: `mov [a], b`.
    pub(super) fn perform<const N: usize>(&mut self, mnemonic: Mnemonic, operands: [Operand; N]) {
        self.push_effect(Action::Plain(mnemonic), operands);
    }

    /// One that is there for its flags: `cmp a, b`.
    pub(super) fn set_flags(&mut self, mnemonic: Mnemonic, left: Operand, right: Operand) {
        self.push(Action::Plain(mnemonic), [left, right]);
    }

    /// One that only writes its first operand: `movzx result, a`.
    pub(super) fn compute<const N: usize>(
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
    pub(super) fn update<const N: usize>(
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
    pub(super) fn combine<const N: usize>(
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

    pub(super) fn undefined_register(&mut self, size: Size) -> VReg {
        let result = self.fresh(size.max(8));
        self.push(Action::Undefined, [Write(result, size)]);
        result
    }

    /// Leaves the flags alone.
    pub(super) fn number(&mut self, value: u64) -> VReg {
        let result = match u32::try_from(value) {
            Ok(_) => self.compute(Mov, 4, [Immediate(value as i64)]),
            Err(_) => self.compute(Mov, 8, [Immediate(value as i64)]),
        };
        self.note_bits(result, 64 - value.leading_zeros(), 8)
    }

    /// An immediate, if the instruction has room for it.
    pub(super) fn number_operand(&mut self, value: i64, size: Size) -> Operand {
        match i32::try_from(value) {
            _ if size <= 4 => Immediate(sign_extend(value as u128, u32::from(size) * 8) as i64),
            Ok(_) => Immediate(value),
            Err(_) => Read(self.number(value as u64), 8),
        }
    }

    /// A vector register that begins with these bytes.
    pub(super) fn vector_constant(&mut self, bytes: &[u8]) -> VReg {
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

    pub(super) fn new_block(&mut self, heat: Heat) -> Label {
        self.out.blocks.push(VirtualBlock {
            origin: Some(self.block),
            heat,
            ..VirtualBlock::default()
        });
        Label(self.out.blocks.len() as u32 - 1)
    }

    /// Code goes to this block from now on. It lies with the rest of the present IR block's.
    pub(super) fn start(&mut self, label: Label) {
        self.current = label;
        self.symbols.clear();
        (self.started).push((2 * self.estimate.position[self.block] + 1, label));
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

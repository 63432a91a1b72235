//! How many cycles pass until an instruction's result is there. The numbers are round figures for
//! a desktop processor.

use iced_x86::Mnemonic::*;

use crate::machine::generate::virtual_code::{Action, Operand, VirtualInst};

/// From the first level of the cache.
const LOAD: u32 = 4;

pub fn latency(inst: &VirtualInst) -> u32 {
    let Action::Plain(mnemonic) = inst.action else {
        return 1;
    };
    let has_result = inst.operands.iter().any(|it| it.writes().is_some());
    let is_loading = touches_memory(inst) && (has_result || !inst.has_effect);
    let own = match mnemonic {
        Mov | Movzx | Movsx | Movsxd | Movss | Movsd | Movaps | Movups if is_loading => 0,
        Imul | Mul | Bsf | Bsr | Popcnt | Movd | Movq | Ucomiss | Ucomisd => 3,
        Addss | Addsd | Addps | Addpd | Subss | Subsd | Subps | Subpd => 4,
        Mulss | Mulsd | Mulps | Mulpd | Minss | Minsd | Maxss | Maxsd => 4,
        Cvtsi2ss | Cvtsi2sd | Cvttss2si | Cvttsd2si | Cvtss2sd | Cvtsd2ss => 5,
        Pmullw | Pmuludq | Pmaddwd => 5,
        Pmulld => 10,
        Divss | Divsd | Divps | Divpd => 12,
        Sqrtss | Sqrtsd | Sqrtps | Sqrtpd => 15,
        Div | Idiv => 20,
        _ => 1,
    };
    own + if is_loading { LOAD } else { 0 }
}

pub fn touches_memory(inst: &VirtualInst) -> bool {
    let has_address = (inst.operands.iter()).any(|it| matches!(it, Operand::Memory(..)));
    has_address && inst.action != Action::Plain(Lea)
}

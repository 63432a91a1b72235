//! Erasing an instruction may leave its operands unused, and theirs in turn. These erase them too.

use smallvec::SmallVec;

use crate::analysis::effects;
use crate::ir::{Inst, Value};
use crate::trace::Step;

/// Erases an instruction, and then whatever was computed only for it.
pub fn erase(step: &mut Step, inst: Inst) {
    let operands = step.inst(inst).operands.clone();
    step.erase(inst);
    erase_if_dead(step, &operands);
}

/// As [`erase`], after giving the instruction's users another value.
pub fn replace(step: &mut Step, inst: Inst, value: impl Into<Value>) {
    let operands = step.inst(inst).operands.clone();
    step.replace(inst, value);
    erase_if_dead(step, &operands);
}

/// Erases those of the values that are dead, and then whatever was computed only for them.
pub fn erase_if_dead(step: &mut Step, values: &[Value]) {
    let mut pending = SmallVec::<[Value; 8]>::from_slice(values);
    while let Some(value) = pending.pop() {
        if let Value::Inst(inst) = value
            && step.contains(inst)
            && effects::is_dead(step.body(), inst)
        {
            pending.extend_from_slice(step.operands(inst));
            step.erase(inst);
        }
    }
}

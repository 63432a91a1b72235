//! Keeps a variable visible to a debugger as it leaves its stack slot.
//!
//! `#dbg_declare` says "the variable lives at this address". Once it has no address, a
//! `#dbg_value` must say "the variable is now this" wherever it changes.

use crate::ir::*;
use crate::trace::Step;

/// The `#dbg_declare` records of one slot.
pub struct Declarations(Vec<Inst>);

impl Declarations {
    pub fn of(function: &Function, slot: Inst) -> Self {
        let declare = Op::Debug {
            kind: DebugKind::DbgDeclare,
            list: None,
        };
        let records = function.debug_uses(slot).map(|weak| function.user(weak));
        Self(records.filter(|&record| function.op(record) == declare).collect())
    }

    /// Says that from `at` on, the slot's variables hold `value`.
    pub fn record_value(&self, step: &mut Step, value: Value, at: At) {
        for &declare in &self.0 {
            if fragment(step, declare).is_some() {
                let mut record = step.inst(declare).clone();
                record.op = Op::Debug {
                    kind: DebugKind::DbgValue,
                    list: None,
                };
                record.operands[0] = value;
                step.insert(at, record);
            }
        }
    }

    pub fn erase(&self, step: &mut Step) {
        for &declare in &self.0 {
            step.erase(declare);
        }
    }
}

/// Which bits of its variable a slot holds.
#[derive(Clone, Copy)]
enum Fragment {
    Whole,
    Part,
}

/// `None` if the record's expression computes something, which would be wrong for a value.
fn fragment(function: &Function, declare: Inst) -> Option<Fragment> {
    let pool = function.pool();
    let expression = node_operand(function, declare, 2)?;
    match pool.node_data(expression).fields[..] {
        [] => Some(Fragment::Whole),
        [(_, Meta::Word(word)), _, _] if pool.text(word) == "DW_OP_LLVM_fragment" => Some(Fragment::Part),
        _ => None,
    }
}

fn node_operand(function: &Function, record: Inst, index: usize) -> Option<MetaNode> {
    let operand = *function.operands(record).get(index)?;
    match *function.pool().as_const_kind(operand)? {
        ConstKind::Metadata(Meta::Node(node)) => Some(node),
        _ => None,
    }
}

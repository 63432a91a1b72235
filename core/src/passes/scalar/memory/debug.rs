//! Keeps a variable visible to a debugger as it leaves its stack slot.
//!
//! `#dbg_declare` says "the variable lives at this address". Once it has no address, a
//! `#dbg_value` must say "the variable is now this" wherever it changes.

use std::ops::Range;

use crate::ir::*;
use crate::trace::Step;

/// The `#dbg_declare` records of one slot.
pub struct Declarations(Vec<Inst>);

impl Declarations {
    pub fn of(function: &Function, slot: Inst) -> Self {
        let declare = Op::Debug {
            kind: DebugKind::Declare,
            list: None,
        };
        let records = function.weak_uses(slot).map(|weak| function.user(weak));
        Self(
            records
                .filter(|&record| function.op(record) == declare)
                .collect(),
        )
    }

    /// Says that from `at` on, the slot's variables hold `value`.
    pub fn record_value(&self, step: &mut Step, value: Value, at: At) {
        for &declare in &self.0 {
            if fragment(step, declare).is_some() {
                let mut record = step.inst(declare).clone();
                record.op = Op::Debug {
                    kind: DebugKind::Value,
                    list: None,
                };
                record.operands[0] = value;
                step.insert(at, record);
            }
        }
    }

    /// Says that the slot's variables hold this phi, if its block has room for a record.
    pub fn record_phi(&self, step: &mut Step, phi: Inst) {
        let block = step.block_of(phi);
        if !step
            .terminator(block)
            .is_some_and(|last| step.op(last).is_pad())
        {
            self.record_value(step, phi.into(), At::AfterPhis(block));
        }
    }

    /// Says that these bytes of the slot now live in `part`.
    pub fn declare_part(&self, step: &mut Step, part: Inst, bytes: Range<u64>) {
        for &declare in &self.0 {
            if let Some(expression) = expression_for_part(step, declare, &bytes) {
                let mut record = step.inst(declare).clone();
                record.operands[0] = part.into();
                record.operands[2] = step.pool().metadata_operand(Meta::Node(expression)).into();
                step.insert(At::Before(declare), record);
            }
        }
    }

    pub fn erase(&self, step: &mut Step) {
        for &declare in &self.0 {
            step.erase(declare);
        }
    }
}

const FRAGMENT: &str = "DW_OP_LLVM_fragment";

/// Which bits of its variable a slot holds.
enum Fragment {
    Whole,
    Bits(Range<u64>),
}

/// `None` if the record's expression computes something, which would be wrong for a value.
fn fragment(function: &Function, declare: Inst) -> Option<Fragment> {
    let pool = function.pool();
    match pool.node_data(node_operand(function, declare, 2)?).fields[..] {
        [] => Some(Fragment::Whole),
        [(_, Meta::Word(word)), (_, start), (_, size)] if pool.text(word) == FRAGMENT => {
            let start = number(pool, start)?;
            Some(Fragment::Bits(
                start..start.checked_add(number(pool, size)?)?,
            ))
        }
        _ => None,
    }
}

/// The expression for a slot that holds only these bytes of the declared one.
fn expression_for_part(function: &Function, declare: Inst, bytes: &Range<u64>) -> Option<MetaNode> {
    let pool = function.pool();
    let variable = 0..variable_bits(pool, node_operand(function, declare, 1)?)?;
    let held = match fragment(function, declare)? {
        Fragment::Whole => variable.clone(),
        Fragment::Bits(bits) => bits,
    };
    let bit = |byte: u64| {
        held.end
            .min(held.start.saturating_add(byte.saturating_mul(8)))
    };
    let bits = bit(bytes.start)..bit(bytes.end);
    let word = |text: &str| (Symbol::EMPTY, Meta::Word(pool.symbol(text)));
    let fields = if bits == variable {
        Vec::new()
    } else {
        let (start, size) = (bits.start.to_string(), (bits.end - bits.start).to_string());
        vec![word(FRAGMENT), word(&start), word(&size)]
    };
    (!bits.is_empty()).then(|| pool.node("DIExpression", fields))
}

/// The size of a variable's type, which a `typedef` or a `const` leaves to the type behind it.
fn variable_bits(pool: &Pool, variable: MetaNode) -> Option<u64> {
    const LONGEST_CHAIN: usize = 32;
    let follow = |node: MetaNode, field: &str| match pool.field(node, field)? {
        Meta::Node(next) => Some(next),
        _ => None,
    };
    std::iter::successors(follow(variable, "type"), |&ty| follow(ty, "baseType"))
        .take(LONGEST_CHAIN)
        .find_map(|ty| pool.field(ty, "size"))
        .and_then(|size| number(pool, size))
}

fn number(pool: &Pool, field: Meta) -> Option<u64> {
    match field {
        Meta::Word(digits) => pool.text(digits).parse().ok(),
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

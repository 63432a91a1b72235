//! What one block says of a tag, by a store or by the test that ends it. `tags` puts these together.

use super::tag_values::{Tag, TagValues};
use crate::analysis::address::Address;
use crate::ir::*;

/// A pointer to a struct, and where its tag lies from there.
pub type Subject = (Value, Tag);

/// The value that a pointer is a constant number of bytes past, and that number.
pub fn place_of(function: &Function, pointer: Value) -> Option<(Value, i64)> {
    let address = Address::of(function, pointer);
    let offset = i32::try_from(address.constant_offset()?).ok()?;
    Some((address.base, offset.into()))
}

/// What a load or a store of whole bytes of an integer accesses.
fn as_tag(function: &Function, inst: Inst) -> Option<Subject> {
    let access = LoadOrStore::of(function, inst)?;
    let bits = function.pool().int_bits(access.ty)?;
    let ((base, offset), size) = (place_of(function, access.address)?, i64::from(bits / 8));
    (bits % 8 == 0).then_some((base, Tag { offset, size }))
}

/// Each argument of a call that is a small number.
pub fn constants_of(function: &Function, call: Inst, own: &[Option<u128>]) -> Vec<Option<u128>> {
    let arguments = function.arguments(call).iter();
    arguments.map(|&it| number(function, it, own)).collect()
}

/// The small number that a value is. Such a one survives C's conversions between integer types.
fn number(function: &Function, value: Value, constants: &[Option<u128>]) -> Option<u128> {
    let found = match without_conversion(function, value) {
        Value::Arg(parameter) => *constants.get(parameter.position())?,
        constant => function.pool().as_int(constant),
    };
    found.filter(|&it| it < TagValues::MOST_TOLD_APART)
}

fn without_conversion(function: &Function, value: Value) -> Value {
    use CastOp::*;
    let is_wide = |value: Value| function.pool().int_bits(function.type_of(value)) >= Some(8);
    match value
        .as_inst()
        .map(|it| (function.op(it), function.operands(it)))
    {
        Some((Op::Cast(Trunc | ZExt | SExt), &[source])) if is_wide(source) && is_wide(value) => {
            source
        }
        _ => value,
    }
}

/// What the block's stores leave the tag to be.
pub fn stored_in(
    function: &Function,
    block: Block,
    subject: Subject,
    constants: &[Option<u128>],
) -> TagValues {
    let stored = function.insts(block).find_map(|inst| {
        let store =
            Store::of(function, inst).filter(|_| as_tag(function, inst) == Some(subject))?;
        number(function, store.value, constants)
    });
    stored.map_or(TagValues::ANY, TagValues::just)
}

/// A `switch`, or a branch on `==` or `!=`.
struct Choice {
    tested: Value,
    cases: Vec<(Value, Block)>,
    otherwise: Block,
}

impl Choice {
    fn ending(function: &Function, block: Block) -> Option<Self> {
        let last = function.terminator(block)?;
        let tested = function.tested_value(last)?;
        let Some(branch) = Branch::of(function, last) else {
            return Some(Self {
                tested,
                cases: function.cases(last).collect(),
                otherwise: function.successors(block).next()?,
            });
        };
        let comparison = tested.as_inst()?;
        let (Op::ICmp(predicate @ (IntPredicate::Eq | IntPredicate::Ne)), &[left, right]) =
            (function.op(comparison), function.operands(comparison))
        else {
            return None;
        };
        let (tested, case) = match left {
            Value::Const(_) => (right, left),
            _ => (left, right),
        };
        let if_equal = predicate == IntPredicate::Eq;
        Some(Self {
            tested,
            cases: vec![(case, branch.target(if_equal))],
            otherwise: branch.target(!if_equal),
        })
    }

    fn tag(&self, function: &Function) -> Option<Subject> {
        let load = without_conversion(function, self.tested).as_inst()?;
        // After a `trunc`, many values of the tag take each case.
        let is_whole =
            self.tested.as_inst().map(|it| function.op(it)) != Some(Op::Cast(CastOp::Trunc));
        let is_constant = |&(case, _): &(Value, Block)| function.pool().as_int(case).is_some();
        as_tag(function, load).filter(|_| is_whole && self.cases.iter().all(is_constant))
    }
}

pub fn tag_tested_by(function: &Function, block: Block) -> Option<Subject> {
    Choice::ending(function, block)?.tag(function)
}

/// The values of the tag for which control may take an edge.
pub fn taking(function: &Function, (from, to): (Block, Block), subject: Subject) -> TagValues {
    let Some(Choice {
        cases, otherwise, ..
    }) = Choice::ending(function, from).filter(|it| it.tag(function) == Some(subject))
    else {
        return TagValues::ANY;
    };
    let (mut chosen, mut others) = (TagValues::NONE, TagValues::ANY);
    for (case, target) in cases {
        let case = function.pool().as_int(case).unwrap_or_default();
        others = others.without(case);
        if target == to {
            chosen = chosen.or(TagValues::just(case));
        }
    }
    if otherwise == to {
        chosen.or(others)
    } else {
        chosen
    }
}

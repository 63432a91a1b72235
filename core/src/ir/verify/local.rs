//! Checks single instructions, for whoever knows what has changed since the function was valid.

use std::rc::Rc;

use super::*;

/// Whether it is right in itself: its operands have the types that its operation needs.
pub fn instruction(function: Body, inst: Inst) -> Result<(), String> {
    let pads = pads_for(&function, [inst]);
    Verifier::new(function.module).inst(BodyChecker::new(function, &pads), inst, &mut Vec::new())
}

/// Whether a function is valid in which only these instructions have changed, and no block or edge.
/// If in doubt it says no.
pub fn are_surely_valid(
    function: Body,
    suspects: impl IntoIterator<Item = Inst>,
    dominators: impl Fn() -> Rc<Dominators>,
) -> bool {
    let suspects = Vec::from_iter(suspects.into_iter().filter(|&it| function.contains(it)));
    let pads = pads_for(&function, suspects.iter().copied());
    let (body, mut verifier) = (
        BodyChecker::new(function, &pads),
        Verifier::new(function.module),
    );
    let is_available = |operand: Use| match function.used_value(operand) {
        Value::Inst(definition) => {
            let (user, block) = (function.user(operand), function.block_of(definition));
            match function.block_of_use(operand) {
                _ if function.op(definition).is_terminator() => false,
                same if same == block => {
                    function.op(user) == Op::Phi || function.comes_before(definition, user)
                }
                other => dominators().dominates(block, other),
            }
        }
        _ => true,
    };
    suspects.into_iter().all(|inst| {
        body.has_live_operands(inst).is_ok()
            && verifier.inst(body, inst, &mut Vec::new()).is_ok()
            && (function.op(inst).is_debug()
                || (body.fits_its_place(inst)
                    && function
                        .operand_slots(inst)
                        .iter()
                        .all(|&it| is_available(it))))
    })
}

/// Only the check of a terminator looks at the pads, and only at those of its targets.
fn pads_for(
    function: &Function,
    insts: impl IntoIterator<Item = Inst>,
) -> SecondaryMap<Block, Option<Op>> {
    let operands = insts.into_iter().flat_map(|inst| function.operands(inst));
    pads_of(function, operands.filter_map(|operand| operand.as_block()))
}

impl BodyChecker<'_> {
    fn fits_its_place(self, inst: Inst) -> bool {
        let function = self.function;
        let (op, previous) = (function.op(inst), function.previous_inst(inst));
        let must_be_last = previous.is_some_and(|it| self.module.must_be_last(function, it));
        let next = function.next_inst_or_record(inst);
        !must_be_last
            && self
                .is_in_place(inst, previous.map(|it| function.op(it)))
                .is_ok()
            && next.is_none_or(|next| self.is_in_place(next, Some(op)).is_ok())
            && (op != Op::Phi || {
                let edges = flow::edge_counts(function, function.block_of(inst));
                self.matches_edges(inst, &edges).is_ok()
            })
    }
}

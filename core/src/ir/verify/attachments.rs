//! The metadata that makes a claim about its instruction, and so suits only some.

use super::operations::{Family, family};
use super::*;

impl BodyChecker<'_> {
    pub(super) fn attachments_suit(self, inst: Inst) -> Check {
        let (pool, data) = (self.module.pool(), self.function.inst(inst));
        let is_load = matches!(data.op, Op::Load(_) | Op::AtomicLoad(_));
        let is_call = data.op.signature().is_some();
        let is_store = matches!(data.op, Op::Store(_) | Op::AtomicStore(_));
        for &(kind, node) in pool.attachment_list(data.attachments) {
            let kind = pool.text(kind);
            let suits = match kind {
                "range" => (is_load || is_call) && is_range(pool, node, data.ty),
                "nonnull" | "align" => is_load && pool.is_pointer(data.ty),
                "dereferenceable" | "dereferenceable_or_null" => {
                    (is_load || data.op == Op::Cast(CastOp::IntToPtr)) && pool.is_pointer(data.ty)
                }
                "tbaa" => {
                    is_load
                        || is_store
                        || is_call
                        || matches!(data.op, Op::VaArg | Op::AtomicRmw(..) | Op::CmpXchg(..))
                }
                "invariant.group" => is_load || is_store,
                "fpmath" => family(pool, data.ty) == Family::Float,
                "prof" => self.has_a_weight_for_each_edge(inst, node).map(|()| true)?,
                _ => true,
            };
            require!(suits, "its `!{kind}` does not suit it");
        }
        Ok(())
    }

    fn has_a_weight_for_each_edge(self, inst: Inst, node: MetaNode) -> Check {
        let pool = self.module.pool();
        let fields = &pool.node_data(node).fields;
        if !matches!(fields.first(), Some(&(_, Meta::String(kind))) if pool.text(kind) == "branch_weights")
        {
            return Ok(());
        }
        let weights = fields
            .iter()
            .filter(
                |(_, field)| matches!(*field, Meta::Const(weight) if pool.as_int(weight).is_some()),
            )
            .count();
        let needed = match self.function.op(inst) {
            Op::Br | Op::Switch | Op::IndirectBr | Op::CallBr(_) => self
                .function
                .successors(self.function.block_of(inst))
                .count(),
            Op::Invoke(_) => weights.clamp(1, 2),
            Op::Select => 2,
            Op::Call(_) => 1,
            _ => return Err("it cannot have branch weights".into()),
        };
        require!(
            weights == needed,
            "its `!prof` has {}, but needs {needed}",
            counted(weights, "branch weight")
        );
        Ok(())
    }
}

/// Whether the node is one pair of bounds or more, for a value of this type.
fn is_range(pool: &Pool, node: MetaNode, ty: Type) -> bool {
    let bounds = &pool.node_data(node).fields;
    let is_bound = |&(_, field): &(Symbol, Meta)| matches!(field, Meta::Const(bound) if pool.const_type(bound) == pool.scalar_type(ty));
    family(pool, ty) == Family::Integer
        && !bounds.is_empty()
        && bounds.len().is_multiple_of(2)
        && bounds.iter().all(is_bound)
}

//! The instructions whose operands include blocks, and those that handle exceptions.

use rustc_hash::FxHashSet;

use super::operations::Operation;
use super::*;

impl BodyChecker<'_> {
    /// The rules that depend on the function that an instruction is in.
    pub(super) fn in_context(self, inst: Inst, operation: Operation) -> Check {
        match operation.op {
            Op::Call(signature) | Op::Invoke(signature) | Op::CallBr(signature) => {
                self.call(inst, signature, operation)?
            }
            Op::Alloca(..) => return self.slot(inst, operation),
            Op::Ret => self.ret(operation)?,
            Op::Br if operation.operands.len() == 1 => are_blocks(operation.operands)?,
            Op::Br => match *operation.types {
                [condition, _, _] => operation
                    .same("the condition", condition, Type::I1)
                    .and(are_blocks(&operation.operands[1..]))?,
                _ => return Err("it needs one target, or a condition and two targets".into()),
            },
            Op::Switch => switch(operation)?,
            Op::IndirectBr => {
                let has_address = operation
                    .types
                    .first()
                    .is_some_and(|&address| operation.pool.is_pointer(address));
                require!(has_address, "its address must be a `ptr`");
                are_blocks(&operation.operands[1..])?;
            }
            Op::Unreachable => operation.exactly().map(|[]| ())?,
            Op::Phi => phi(operation)?,
            Op::Debug { kind, list } => return self.debug_record(inst, kind, list, operation),
            Op::LandingPad | Op::Resume => {
                self.has_personality().and_then(|()| landing(operation))?
            }
            Op::CatchSwitch { .. }
            | Op::CatchPad
            | Op::CleanupPad
            | Op::CatchRet
            | Op::CleanupRet => {
                self.has_personality()
                    .and_then(|()| self.funclet(operation))?;
            }
            _ => return Ok(()),
        }
        if operation.op.is_pad() {
            require!(
                self.function.entry() != Some(self.function.block_of(inst)),
                "an exception pad cannot be in the entry block"
            );
        }
        if operation.op.is_terminator() {
            self.edges(operation)
        } else {
            Ok(())
        }
    }

    fn ret(self, operation: Operation) -> Check {
        let signature = self.module.header(self.global).signature();
        let declared = signature.map_or(Type::VOID, |signature| {
            operation.pool.signature_type(signature).result
        });
        let returned = if operation.types.is_empty() {
            Type::VOID
        } else {
            operation.exactly().map(|[value]| value)?
        };
        require!(
            returned == declared,
            "it returns {}, but the function is defined to return {}",
            operation.show(returned),
            operation.show(declared)
        );
        Ok(())
    }

    fn debug_record(
        self,
        inst: Inst,
        kind: DebugKind,
        list: Option<u16>,
        operation: Operation,
    ) -> Check {
        let values = list.map_or(usize::from(kind != DebugKind::Label), usize::from);
        // After the values: whether each argument must be a node.
        let rest: &[bool] = match kind {
            DebugKind::Label => &[true],
            DebugKind::Assign => &[true, true, true, false, true],
            _ => &[true, true],
        };
        require!(
            operation.operands.len() == values + rest.len(),
            "it has the wrong number of arguments"
        );
        let is_node = |&operand: &Value| {
            matches!(
                operation.pool.as_const_kind(operand),
                Some(ConstKind::Metadata(Meta::Node(_)))
            )
        };
        let mut pairs = operation.operands[values..].iter().zip(rest);
        require!(
            pairs.all(|(operand, &must_be_node)| !must_be_node || is_node(operand)),
            "an argument must be a metadata node"
        );
        require!(
            !operation.types.contains(&Type::LABEL),
            "it cannot refer to a block"
        );
        require!(
            self.function.inst(inst).origin.location.is_some(),
            "it has no location"
        );
        Ok(())
    }

    fn has_personality(self) -> Check {
        let pool = self.module.pool();
        let has_one = matches!(&self.module.header(self.global).kind,
            GlobalKind::Function { extras, .. } if extras.iter().any(|&(keyword, _)| pool.text(keyword) == "personality"));
        require!(
            has_one,
            "a function that handles exceptions needs a `personality`"
        );
        Ok(())
    }

    /// The instructions of Windows' exception handling. Each begins with the pad that it belongs to.
    fn funclet(self, operation: Operation) -> Check {
        let Some((&parent, rest)) = operation.operands.split_first() else {
            return Err("it names no pad".into());
        };
        let parent_op = parent.as_inst().map(|pad| self.function.op(pad));
        let is_none = operation.types[0] == Type::TOKEN && operation.pool.is_zero(parent);
        let (is_right, wanted) = match operation.op {
            Op::CatchPad => (
                matches!(parent_op, Some(Op::CatchSwitch { .. })),
                "a `catchswitch`",
            ),
            Op::CatchRet => (parent_op == Some(Op::CatchPad), "a `catchpad`"),
            Op::CleanupRet => (parent_op == Some(Op::CleanupPad), "a `cleanuppad`"),
            _ => (
                is_none || matches!(parent_op, Some(Op::CatchPad | Op::CleanupPad)),
                "`none`, a `catchpad` or a `cleanuppad`",
            ),
        };
        require!(is_right, "its first operand must be {wanted}");
        let targets = match operation.op {
            Op::CatchSwitch { unwinds_to_caller } => {
                2 - usize::from(unwinds_to_caller)..=usize::MAX
            }
            Op::CatchRet => 1..=1,
            Op::CleanupRet => 0..=1,
            _ => return are_not_blocks(operation.types),
        };
        require!(
            targets.contains(&rest.len()),
            "it has the wrong number of targets"
        );
        are_blocks(rest)
    }

    /// An edge that an exception takes leads to a pad, and no other edge does.
    fn edges(self, terminator: Operation) -> Check {
        for (index, operand) in terminator.operands.iter().enumerate() {
            let Some(target) = operand.as_block() else {
                continue;
            };
            let pad = self.pads[target];
            let is_last = index + 1 == terminator.operands.len();
            let to_funclet = matches!(pad, Some(Op::CatchSwitch { .. } | Op::CleanupPad));
            let (is_right, wanted) = match terminator.op {
                Op::Invoke(_) if is_last => (
                    to_funclet || pad == Some(Op::LandingPad),
                    "a pad such as `landingpad`",
                ),
                Op::CatchSwitch { unwinds_to_caller } if unwinds_to_caller || !is_last => {
                    (pad == Some(Op::CatchPad), "a `catchpad`")
                }
                Op::CatchSwitch { .. } | Op::CleanupRet => {
                    (to_funclet, "a `cleanuppad` or a `catchswitch`")
                }
                _ => (pad.is_none(), "something other than an exception pad"),
            };
            require!(
                is_right,
                "its target {} must begin with {wanted}",
                self.spell(target)
            );
        }
        Ok(())
    }
}

pub fn are_blocks(targets: &[Value]) -> Check {
    require!(
        targets.iter().all(|target| target.as_block().is_some()),
        "its targets must be blocks"
    );
    Ok(())
}

pub fn are_not_blocks(types: &[Type]) -> Check {
    require!(
        !types.contains(&Type::LABEL) && !types.contains(&Type::VOID),
        "only a value can be an argument"
    );
    Ok(())
}

/// Operands that come in pairs of a value of type `ty` and a block.
fn pairs(operation: Operation, what: &str, ty: Type) -> Check {
    require!(
        operation.operands.len().is_multiple_of(2),
        "each of its values needs a block"
    );
    for (pair, types) in operation.operands.chunks(2).zip(operation.types.chunks(2)) {
        operation.same(what, types[0], ty)?;
        require!(
            pair[1].as_block().is_some(),
            "each of its values needs a block"
        );
    }
    Ok(())
}

fn phi(operation: Operation) -> Check {
    pairs(operation, "an input", operation.result)
}

fn switch(operation: Operation) -> Check {
    let pool = operation.pool;
    let Some(&tested) = operation.types.first() else {
        return Err("it needs a value and a default".into());
    };
    require!(
        pool.int_bits(tested).is_some(),
        "it tests an integer, not {}",
        operation.show(tested)
    );
    pairs(operation, "a case", tested)?;
    let mut seen = FxHashSet::default();
    for &case in operation.operands.iter().step_by(2).skip(1) {
        let is_number = matches!(
            pool.as_const_kind(case),
            Some(ConstKind::Int(_) | ConstKind::WideInt(_))
        );
        require!(is_number, "each case must be a constant integer");
        require!(
            seen.insert(case),
            "it has two cases for {}",
            pool.as_signed(case)
                .map_or("one value".into(), |value| value.to_string())
        );
    }
    Ok(())
}

/// A `landingpad` or a `resume`.
fn landing(operation: Operation) -> Check {
    if operation.op == Op::Resume {
        return operation.exactly().map(|[_]| ());
    }
    require!(
        operation.flags.contains(Flags::CLEANUP) || !operation.operands.is_empty(),
        "it needs a clause, or `cleanup`"
    );
    for (clause, &ty) in operation.operands.iter().zip(operation.types) {
        let is_filter = matches!(operation.pool.kind(ty), TypeKind::Array { .. });
        require!(
            clause.as_const().is_some() && (is_filter || operation.pool.is_pointer(ty)),
            "a clause must be a constant pointer or array"
        );
    }
    Ok(())
}

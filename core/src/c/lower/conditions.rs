//! Truth values. A comparison is an `i1` until something needs it as an `int`, and `&&`, `||` and
//! `!` in a condition become branches without any value.

use super::*;

impl Lowering<'_, '_> {
    pub(super) fn branch_on(&mut self, condition: ExprId, if_true: Block, if_false: Block) {
        self.at(self.unit.span(condition), |this| {
            match *this.unit.kind(condition) {
                ExprKind::Not(operand) => this.branch_on(operand, if_false, if_true),
                ExprKind::Binary(Operator::And, left, right) => {
                    let next = this.new_block();
                    this.branch_on(left, next, if_false);
                    this.begin(next, "land.lhs.true");
                    this.branch_on(right, if_true, if_false);
                }
                ExprKind::Binary(Operator::Or, left, right) => {
                    let next = this.new_block();
                    this.branch_on(left, if_true, next);
                    this.begin(next, "lor.lhs.false");
                    this.branch_on(right, if_true, if_false);
                }
                _ => {
                    let holds = this.truth(condition);
                    this.branch(holds, if_true, if_false);
                }
            }
        });
    }

    pub(super) fn truth(&mut self, expr: ExprId) -> Value {
        self.at(self.unit.span(expr), |this| match *this.unit.kind(expr) {
            ExprKind::Not(operand) => {
                let holds = this.truth(operand);
                this.with_constant("lnot", BinaryOp::Xor, holds, 1)
            }
            ExprKind::Binary(operator, left, right) if operator.is_comparison() => {
                this.comparison(operator, left, right)
            }
            ExprKind::Binary(operator, left, right) if operator.is_logical() => {
                this.short_circuit(operator == Operator::Or, left, right)
            }
            _ => {
                let value = this.scalar(expr);
                this.is_not_zero(value)
            }
        })
    }

    fn comparison(&mut self, operator: Operator, left: ExprId, right: ExprId) -> Value {
        use {FloatPredicate as Float, IntPredicate::*};
        let (signed, unsigned, float) = match operator {
            Operator::Less => (Slt, Ult, Float::Olt),
            Operator::Greater => (Sgt, Ugt, Float::Ogt),
            Operator::LessOrEqual => (Sle, Ule, Float::Ole),
            Operator::GreaterOrEqual => (Sge, Uge, Float::Oge),
            Operator::Equal => (Eq, Eq, Float::Oeq),
            _ => (Ne, Ne, Float::Une),
        };
        let op = match self.unit.ty(left) {
            ty if self.types.float(ty).is_some() => Op::FCmp(float),
            ty if self.types.is_signed(ty) => Op::ICmp(signed),
            _ => Op::ICmp(unsigned),
        };
        let operands = [self.scalar(left), self.scalar(right)];
        self.emit("cmp", op, Flags::empty(), Type::I1, &operands)
    }

    fn short_circuit(&mut self, is_or: bool, left: ExprId, right: ExprId) -> Value {
        let settled = self.pool.bool(is_or).into();
        if let Some(known) = self.unit.evaluate_integer(left) {
            return if (known != 0) == is_or {
                settled
            } else {
                self.truth(right)
            };
        }
        let (rest, end) = (self.new_block(), self.new_block());
        let (if_true, if_false, prefix) = if is_or {
            (end, rest, "lor")
        } else {
            (rest, end, "land")
        };
        self.branch_on(left, if_true, if_false);
        let mut incoming: Vec<_> = self
            .function()
            .predecessors(end)
            .map(|from| (settled, from))
            .collect();
        self.begin(rest, &format!("{prefix}.rhs"));
        incoming.push((self.truth(right), self.current_block()));
        self.begin(end, &format!("{prefix}.end"));
        self.phi("", Type::I1, &incoming)
    }

    /// Lowers the two arms of a `?:`. Gives what each made, with the block in which it ended.
    pub(super) fn either<T>(
        &mut self,
        condition: ExprId,
        arms: [ExprId; 2],
        lower: impl Fn(&mut Self, ExprId) -> T,
    ) -> [(T, Block); 2] {
        let (first, second, end) = (self.new_block(), self.new_block(), self.new_block());
        self.branch_on(condition, first, second);
        let results = [
            (first, "cond.true", arms[0]),
            (second, "cond.false", arms[1]),
        ]
        .map(|(block, name, arm)| {
            self.begin(block, name);
            let result = (lower(self, arm), self.current_block());
            self.jump(end);
            result
        });
        self.begin(end, "cond.end");
        results
    }

    pub(super) fn choice(&mut self, condition: ExprId, arms: [ExprId; 2], ty: Ty) -> Value {
        let ty = self.value_type(ty);
        let has_labels = |&arm: &ExprId| matches!(self.unit.kind(arm), ExprKind::Statements(..));
        if let Some(known) = self
            .unit
            .evaluate_integer(condition)
            .filter(|_| !arms.iter().any(has_labels))
        {
            return self.scalar(arms[usize::from(known == 0)]);
        }
        if arms
            .iter()
            .all(|&arm| self.unit.evaluate_integer(arm).is_some())
        {
            let operands = [
                self.truth(condition),
                self.scalar(arms[0]),
                self.scalar(arms[1]),
            ];
            return self.emit("cond", Op::Select, Flags::empty(), ty, &operands);
        }
        let incoming = self.either(condition, arms, Self::scalar);
        self.phi("cond", ty, &incoming)
    }
}

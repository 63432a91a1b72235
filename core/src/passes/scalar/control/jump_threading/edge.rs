//! What a block's values are when control comes along one edge.

use smallvec::SmallVec;

use crate::analysis::implication::Comparison;
use crate::ir::*;
use crate::transform::edges;

/// How many blocks up the only way to the edge an earlier test is looked for.
const FURTHEST_TEST: usize = 4;
/// How far a condition is followed into its operands.
const DEEPEST: u32 = 4;

pub struct Edge<'a> {
    function: Body<'a>,
    source: Block,
    block: Block,
    /// The values that the tests on the way have fixed.
    known: SmallVec<[(Value, Const); 8]>,
}

impl<'a> Edge<'a> {
    pub fn new(function: Body<'a>, source: Block, block: Block, uses_tests: bool) -> Self {
        let mut edge = Self {
            function,
            source,
            block,
            known: SmallVec::new(),
        };
        let mut way = Some((source, block)).filter(|_| uses_tests);
        for _ in 0..FURTHEST_TEST {
            let Some((from, to)) = way else { break };
            edge.learn_from_test(from, to);
            way = function.single_predecessor(from).map(|above| (above, from));
        }
        edge
    }

    fn learn_from_test(&mut self, from: Block, to: Block) {
        const MOST_CASES: usize = 256;
        let function = self.function;
        let last = edges::terminator(&function, from);
        if let Some(branch) = Branch::of(&function, last) {
            if branch.if_true != branch.if_false {
                self.learn(branch.condition, branch.if_true == to, DEEPEST);
            }
        } else if function.op(last) == Op::Switch
            && function.operands(last).len() <= 2 * MOST_CASES
            && function.successors(from).filter(|&it| it == to).count() == 1
            && let Some((Value::Const(case), _)) = function.cases(last).find(|case| case.1 == to)
        {
            self.known.push((function.operand(last, 0), case));
        }
    }

    fn learn(&mut self, condition: Value, holds: bool, depth: u32) {
        let function = self.function;
        self.known.push((condition, function.pool().bool(holds)));
        let Some(inst) = condition.as_inst().filter(|_| depth > 0) else {
            return;
        };
        let opposite = Value::from(function.pool().bool(!holds));
        let parts = match (function.op(inst), function.operands(inst), holds) {
            (Op::Binary(BinaryOp::And), &[left, right], true)
            | (Op::Binary(BinaryOp::Or), &[left, right], false) => [left, right],
            // These are `&&` and `||`.
            (Op::Select, &[left, right, other], true)
            | (Op::Select, &[left, other, right], false)
                if other == opposite =>
            {
                [left, right]
            }
            _ => return,
        };
        for part in parts {
            self.learn(part, holds, depth - 1);
        }
    }

    /// The constant that a value is at the end of the block.
    pub fn constant(&self, value: Value) -> Option<Const> {
        self.evaluate(value, DEEPEST).as_const()
    }

    /// A constant, or else the best name for the value.
    fn evaluate(&self, value: Value, depth: u32) -> Value {
        let function = self.function;
        let brought = edges::through_phis(&function, value, self.block, self.source);
        if let Some(&(_, constant)) = self.known.iter().find(|known| known.0 == brought) {
            return constant.into();
        }
        let computed = match brought {
            Value::Inst(inst) if brought == value && function.block_of(inst) == self.block => depth
                .checked_sub(1)
                .and_then(|depth| self.compute(inst, depth)),
            _ => Comparison::of(&function, brought).and_then(|asked| self.implied(asked)),
        };
        computed.map_or(brought, Value::from)
    }

    /// For an instruction of the block itself.
    fn compute(&self, inst: Inst, depth: u32) -> Option<Const> {
        let (function, pool) = (self.function, self.function.pool());
        let InstData { op, ty, flags, .. } = *function.inst(inst);
        if !matches!(op, Op::Binary(_) | Op::Cast(_) | Op::ICmp(_) | Op::Select) {
            return None;
        }
        let operands = function.operands(inst).iter();
        let operands: Operands = operands.map(|&it| self.evaluate(it, depth)).collect();
        let constants: Option<Vec<Const>> = operands.iter().map(|it| it.as_const()).collect();
        let either_is = |truth| operands.contains(&pool.bool(truth).into());
        match (op, &operands[..], constants) {
            (.., Some(constants)) => semantics::fold(function.module, op, flags, ty, &constants),
            (Op::ICmp(predicate), &[left, right], _) => self.implied(Comparison {
                predicate,
                operands: [left, right],
            }),
            (Op::Binary(BinaryOp::And), ..) if either_is(false) => Some(pool.bool(false)),
            (Op::Binary(BinaryOp::Or), ..) if either_is(true) => Some(pool.bool(true)),
            (Op::Select, &[test, if_true, if_false], _) => match pool.as_int(test) {
                Some(0) => if_false.as_const(),
                Some(_) => if_true.as_const(),
                None => if_true.as_const().filter(|_| if_true == if_false),
            },
            _ => None,
        }
    }

    fn implied(&self, asked: Comparison) -> Option<Const> {
        let (function, pool) = (&*self.function, self.function.pool());
        let decides = |&(test, outcome): &(Value, Const)| {
            let fact = Comparison::of(function, test)?.being(!pool.is_zero(outcome));
            fact.decides(function, asked)
        };
        Some(pool.bool(self.known.iter().find_map(decides)?))
    }
}

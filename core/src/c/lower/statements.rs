//! Statements, as blocks and branches.

use super::*;

/// A range of cases that is wider than this is tested by a comparison.
const WIDEST_LISTED_RANGE: i128 = 64;

/// Where a `break` or a `continue` goes.
#[derive(Clone, Copy)]
pub struct Exit {
    block: Block,
    arrays_alive: usize,
}

impl Lowering<'_, '_> {
    pub(super) fn statement(&mut self, statement: &Stmt) {
        self.at(statement.span, |this| match statement.kind {
            StmtKind::Expr(expr) => this.discard(expr),
            StmtKind::Declare(object) => this.declare(object),
            StmtKind::Block(ref statements) => {
                this.scoped(|this| statements.iter().for_each(|inner| this.statement(inner)));
            }
            StmtKind::If(ref arms, ref otherwise) => this.if_chain(arms, otherwise.as_deref()),
            StmtKind::Loop(ref whole) => this.any_loop(whole),
            StmtKind::Switch(value, ref cases, ref body) => this.switch(value, cases, body),
            StmtKind::Label(label) => {
                let block = this.label_block(label);
                this.begin(block, this.unit.labels[label].name);
            }
            StmtKind::Goto(label) => {
                let block = this.label_block(label);
                this.leave(Some(Exit {
                    block,
                    arrays_alive: this.unit.labels[label].arrays_alive,
                }));
            }
            StmtKind::GotoAddress(address) => this.go_to_address(address),
            StmtKind::Assembly(ref assembly) => this.assembly(assembly),
            StmtKind::Break => this.leave(this.frame.breaks.last().copied()),
            StmtKind::Continue => this.leave(this.frame.continues.last().copied()),
            StmtKind::Return(value) => this.return_with(value),
            StmtKind::TailCall(callee, ref arguments) => this.tail_call(callee, arguments),
        });
    }

    /// If each `goto *` branched to every label by itself, the edges would grow with the square of
    /// their number. So all go to one block, which branches on.
    fn go_to_address(&mut self, address: ExprId) {
        let arrival = (self.scalar(address), self.current_block());
        let started = self.frame.dispatch.take();
        let (block, mut incoming) = started.unwrap_or_else(|| (self.new_block(), Vec::new()));
        incoming.push(arrival);
        self.jump(block);
        self.frame.dispatch = Some((block, incoming));
    }

    pub(super) fn dispatch_block(&mut self) {
        if let Some((block, incoming)) = self.frame.dispatch.take() {
            self.begin(block, "indirectgoto");
            let mut operands = vec![self.phi("indirect.goto.dest", Type::PTR, &incoming)];
            operands.extend(self.frame.addressed.iter().map(|&it| Value::Block(it)));
            self.terminate(Op::IndirectBr, &operands);
        }
    }

    pub(super) fn label_block(&mut self, label: LabelId) -> Block {
        let block = self
            .frame
            .labels
            .get(&label)
            .copied()
            .unwrap_or_else(|| self.new_block());
        self.frame.labels.insert(label, block);
        block
    }

    /// The variable-length arrays that `lower` declares end with it.
    pub(super) fn scoped<T>(&mut self, lower: impl FnOnce(&mut Self) -> T) -> T {
        let arrays_alive = self.frame.saved_stacks.len();
        let result = lower(self);
        self.free_arrays(arrays_alive);
        self.frame.saved_stacks.truncate(arrays_alive);
        result
    }

    fn free_arrays(&mut self, kept: usize) {
        if let (Some(&saved), Some(_)) = (self.frame.saved_stacks.get(kept), self.frame.block) {
            let pointer = self.read(saved);
            self.intrinsic("llvm.stackrestore.p0", Type::VOID, &[pointer]);
        }
    }

    fn exit_to(&self, block: Block) -> Exit {
        Exit {
            block,
            arrays_alive: self.frame.saved_stacks.len(),
        }
    }

    fn leave(&mut self, exit: Option<Exit>) {
        if let Some(exit) = exit {
            self.free_arrays(exit.arrays_alive);
            self.jump(exit.block);
        }
    }

    fn return_with(&mut self, value: Option<ExprId>) {
        match (value, self.frame.result) {
            (Some(value), Some(result)) => self.evaluate_into(result, value),
            (Some(value), None) => self.discard(value),
            (None, _) => {}
        }
        let block = self.frame.return_block.unwrap_or_else(|| self.new_block());
        self.frame.return_block = Some(block);
        self.jump(block);
    }

    fn if_chain(&mut self, arms: &[(ExprId, Stmt)], otherwise: Option<&Stmt>) {
        let end = self.new_block();
        for (index, (condition, body)) in arms.iter().enumerate() {
            let has_else = index + 1 < arms.len() || otherwise.is_some();
            let (then, next) = (
                self.new_block(),
                if has_else { self.new_block() } else { end },
            );
            self.span = self.unit.span(*condition);
            self.branch_on(*condition, then, next);
            self.begin(then, "if.then");
            self.statement(body);
            self.jump(end);
            if has_else {
                self.begin(next, "if.else");
            }
        }
        if let Some(otherwise) = otherwise {
            self.statement(otherwise);
        }
        self.begin(end, "if.end");
    }

    fn any_loop(&mut self, Loop { form, body, hints }: &Loop) {
        let (before, head) = (self.frame.block, self.new_block());
        match *form {
            LoopForm::While(condition) => {
                self.leading_loop("while", head, Some(condition), None, body)
            }
            LoopForm::For { condition, step } => {
                self.leading_loop("for", head, condition, step, body)
            }
            LoopForm::DoWhile(condition) => self.do_loop(head, body, condition),
        }
        if !hints.is_empty() {
            let node = self.loop_node(hints);
            let mut editor = self.editor();
            let latches = editor
                .predecessors(head)
                .filter(|&from| Some(from) != before);
            let branches: Vec<Inst> = latches
                .filter_map(|latch| editor.terminator(latch))
                .collect();
            for branch in branches {
                editor.set_attachment(branch, "llvm.loop", Some(node));
            }
        }
    }

    fn loop_node(&self, hints: &[LoopHint]) -> MetaNode {
        let pool = self.pool;
        let field = |&LoopHint(name, number): &LoopHint| {
            let ty = if name.ends_with(".enable") {
                Type::I1
            } else {
                Type::I32
            };
            let name = Meta::String(pool.symbol(&format!("llvm.loop.{name}")));
            let number = number.map(|number| Meta::Const(pool.int(ty, number.into())));
            Meta::Node(pool.tuple([name].into_iter().chain(number)))
        };
        pool.loop_node(hints.iter().map(field))
    }

    fn loop_body(&mut self, body: &Stmt, on_break: Block, on_continue: Block) {
        self.frame.breaks.push(self.exit_to(on_break));
        self.frame.continues.push(self.exit_to(on_continue));
        self.statement(body);
        self.frame.breaks.pop();
        self.frame.continues.pop();
    }

    /// A `while` or a `for`: the test comes first.
    fn leading_loop(
        &mut self,
        keyword: &str,
        head: Block,
        condition: Option<ExprId>,
        step: Option<ExprId>,
        body: &Stmt,
    ) {
        let end = self.new_block();
        let latch = if step.is_some() {
            self.new_block()
        } else {
            head
        };
        self.begin(head, &format!("{keyword}.cond"));
        if let Some(condition) = condition {
            let inside = self.new_block();
            self.branch_on(condition, inside, end);
            self.begin(inside, &format!("{keyword}.body"));
        }
        self.loop_body(body, end, latch);
        if let Some(step) = step {
            self.begin(latch, "for.inc");
            self.discard(step);
        }
        self.jump(head);
        self.begin(end, &format!("{keyword}.end"));
    }

    fn do_loop(&mut self, head: Block, body: &Stmt, condition: ExprId) {
        let (test, end) = (self.new_block(), self.new_block());
        // Macros wrap statements in `do ... while (0)`, which needs no test.
        let runs_once = self.unit.evaluate_integer(condition) == Some(0);
        self.begin(head, "do.body");
        self.loop_body(body, end, if runs_once { end } else { test });
        if !runs_once {
            self.span = self.unit.span(condition);
            self.begin(test, "do.cond");
            self.branch_on(condition, head, end);
        }
        self.begin(end, "do.end");
    }

    fn switch(&mut self, expr: ExprId, cases: &Cases, body: &Stmt) {
        let (value, end) = (self.scalar(expr), self.new_block());
        let ty = self.type_of(value);
        let default = cases.default.map_or(end, |label| self.label_block(label));
        let mut operands = vec![value, default.into()];
        for &(low, high, label) in &cases.ranges {
            let target = self.label_block(label);
            if high.saturating_sub(low) < WIDEST_LISTED_RANGE {
                operands.extend((low..=high).flat_map(|case| [self.int(ty, case), target.into()]));
                continue;
            }
            let (above_low, next) = (
                self.with_constant("", BinaryOp::Sub, value, low),
                self.new_block(),
            );
            let is_inside = self.compare(
                "inbounds",
                IntPredicate::Ule,
                above_low,
                self.int(ty, high.wrapping_sub(low)),
            );
            self.branch(is_inside, target, next);
            self.begin(next, "sw.caserange");
        }
        self.terminate(Op::Switch, &operands);
        self.frame.breaks.push(self.exit_to(end));
        self.statement(body);
        self.frame.breaks.pop();
        self.begin(end, "sw.epilog");
    }
}

//! Cuts within one function: to its blocks, its branches, its instructions and their operands.

use super::{Cut, erase, zero};
use crate::analysis::loops::BlockSet;
use crate::ir::*;
use crate::passes::Registry;
use crate::trace::Step;
use crate::transform::edges;

/// Passes that often take away what no single cut can, such as a store together with its load.
const SIMPLIFIERS: [&str; 6] = [
    "sroa",
    "sccp",
    "early-cse",
    "instcombine",
    "adce",
    "simplifycfg",
];

#[derive(Clone, Copy)]
pub enum CodeCut {
    /// The block does nothing but return.
    Exit(Block),
    /// The function returns this instruction's result, as soon as it has it.
    ReturnAfter(Inst),
    /// The first block always goes to the second.
    Jump(Block, Block),
    /// The block becomes part of its only predecessor, or is jumped over if it is empty.
    Join(Block),
    Erase(Inst),
    /// The instruction gives way to its operand at this place.
    Shortcut(Inst, usize),
    /// The instruction gives way to 1.
    One(Inst),
    SetOperand(Inst, usize, Const),
    Simplify(&'static str),
}

/// The cuts that `list` gives for each function. They run from the end of the module to its start,
/// so that a user is cut before what it uses.
fn in_each_function(module: &Module, list: impl Fn(&Function) -> Vec<CodeCut>) -> Vec<Cut> {
    let mut cuts = Vec::new();
    for (global, function) in module.functions() {
        cuts.extend(list(function).into_iter().map(|cut| Cut::Code(global, cut)));
    }
    cuts.reverse();
    cuts
}

fn plain_insts(function: &Function) -> impl Iterator<Item = Inst> {
    (function.all_insts()).filter(|&inst| !function.op(inst).is_terminator())
}

pub fn exits(module: &Module) -> Vec<Cut> {
    in_each_function(module, |function| {
        function.blocks().map(CodeCut::Exit).collect()
    })
}

pub fn early_returns(module: &Module) -> Vec<Cut> {
    in_each_function(module, |function| {
        let ty = result_type(module, function.global());
        let results = plain_insts(function).filter(|&inst| function.type_of(inst) == ty);
        results.map(CodeCut::ReturnAfter).collect()
    })
}

/// The last target of a branch mostly skips an `if`, or leaves a loop.
pub fn jumps_to_last(module: &Module) -> Vec<Cut> {
    jumps(module, |targets| &targets[targets.len() - 1..])
}

pub fn jumps_to_others(module: &Module) -> Vec<Cut> {
    jumps(module, |targets| &targets[..targets.len() - 1])
}

fn jumps(module: &Module, choose: fn(&[Block]) -> &[Block]) -> Vec<Cut> {
    in_each_function(module, |function| {
        let mut cuts = Vec::new();
        for block in function.blocks() {
            let targets = Vec::from_iter(function.successors(block));
            if !targets.is_empty() && function.jump_target(block).is_none() {
                cuts.extend(choose(&targets).iter().map(|&it| CodeCut::Jump(block, it)));
            }
        }
        cuts
    })
}

pub fn joins(module: &Module) -> Vec<Cut> {
    in_each_function(module, |function| {
        function.blocks().map(CodeCut::Join).collect()
    })
}

pub fn erasures(module: &Module) -> Vec<Cut> {
    in_each_function(module, |function| {
        plain_insts(function).map(CodeCut::Erase).collect()
    })
}

pub fn shortcuts(module: &Module) -> Vec<Cut> {
    in_each_function(module, |function| {
        let mut cuts = Vec::new();
        for inst in plain_insts(function) {
            let ty = function.type_of(inst);
            let places = 0..function.operands(inst).len();
            let alike = places.filter(|&it| function.type_of(function.operand(inst, it)) == ty);
            cuts.extend(alike.map(|place| CodeCut::Shortcut(inst, place)));
            cuts.extend(function.pool().int_bits(ty).map(|_| CodeCut::One(inst)));
        }
        cuts
    })
}

pub fn operands(module: &Module) -> Vec<Cut> {
    let pool = module.pool();
    let simpler = |function: &Function, operand: Value| {
        let ty = function.type_of(operand);
        let one = pool.int_bits(ty).map(|_| pool.int(ty, 1));
        let choices = one
            .into_iter()
            .chain(zero(pool, ty).and_then(Value::as_const));
        let is_simpler = move |&it: &Const| !pool.is_zero(operand) && operand != it.into();
        choices.filter(is_simpler)
    };
    in_each_function(module, |function| {
        let mut cuts = Vec::new();
        for inst in function.all_insts() {
            let callee = usize::from(function.op(inst).signature().is_some());
            for (place, &operand) in function.operands(inst).iter().enumerate().skip(callee) {
                cuts.extend(
                    simpler(function, operand).map(|it| CodeCut::SetOperand(inst, place, it)),
                );
            }
        }
        cuts
    })
}

pub fn simplifications(module: &Module) -> Vec<Cut> {
    in_each_function(module, |_| {
        SIMPLIFIERS
            .into_iter()
            .rev()
            .map(CodeCut::Simplify)
            .collect()
    })
}

impl CodeCut {
    /// Whether the cut may also just change the function, which is no gain.
    pub fn must_shrink(self) -> bool {
        matches!(
            self,
            Self::Exit(_) | Self::ReturnAfter(_) | Self::Simplify(_)
        )
    }

    pub fn make(self, step: &mut Step) {
        match self {
            Self::Exit(block) if step.contains(block) => {
                let result = zero(step.pool(), result_type(step.module(), step.global()));
                return_after(step, block, None, result);
            }
            Self::ReturnAfter(inst) if step.contains(inst) => {
                let result = (step.type_of(inst) != Type::VOID).then_some(inst.into());
                return_after(step, step.block_of(inst), Some(inst), result);
            }
            Self::Jump(block, target) if step.contains(block) => jump(step, block, target),
            Self::Join(block) if step.contains(block) => join(step, block),
            Self::Erase(inst) if step.contains(inst) => erase(step, inst),
            Self::Shortcut(inst, place) if step.contains(inst) => {
                let operand = step.operands(inst).get(place).copied();
                if let Some(operand) = operand.filter(|&it| it != inst.into()) {
                    step.replace(inst, operand);
                }
            }
            Self::One(inst) if step.contains(inst) => {
                let one = step.pool().int(step.type_of(inst), 1);
                step.replace(inst, one);
            }
            Self::SetOperand(inst, place, constant) if step.contains(inst) => {
                let operand = step.operands(inst).get(place).copied();
                if operand.is_some_and(|it| !step.pool().is_zero(it)) {
                    step.set_operand(inst, place, constant);
                }
            }
            Self::Simplify(name) => {
                let registry = Registry::default();
                let pass = registry.find(name).expect("it is a built-in pass");
                // A pass that stops short has still left valid IR, which the trial judges.
                let _ = pass.run(&mut step.context());
            }
            // An earlier cut has taken it away.
            _ => {}
        }
    }
}

fn result_type(module: &Module, function: Global) -> Type {
    let signature = module
        .header(function)
        .signature()
        .expect("it is a function");
    module.pool().signature_type(signature).result
}

/// Replaces all of the block that comes after `last` by a `ret`.
fn return_after(step: &mut Step, block: Block, last: Option<Inst>, result: Option<Value>) {
    for successor in Vec::from_iter(step.successors(block)) {
        step.remove_phi_inputs(successor, block);
    }
    let backwards = step.insts_and_records(block).rev();
    for inst in Vec::from_iter(backwards.take_while(|&inst| Some(inst) != last)) {
        erase(step, inst);
    }
    step.build(At::End(block)).ret(result);
}

fn jump(step: &mut Step, block: Block, target: Block) {
    if step.jump_target(block).is_some() || !step.successors(block).any(|it| it == target) {
        return;
    }
    let terminator = edges::terminator(step, block);
    if let Some(zero) = zero(step.pool(), step.type_of(terminator)) {
        step.replace_all_uses(terminator, zero);
    }
    edges::jump_instead(step, block, target);
}

fn join(step: &mut Step, block: Block) {
    if edges::is_pinned(step, block) {
        return;
    }
    if let Some(source) = step.single_predecessor(block)
        && step.jump_target(source).is_some()
        && source != block
    {
        return edges::merge(step, source, block);
    }
    let is_empty = step.insts(block).nth(1).is_none();
    let Some(target) = step
        .jump_target(block)
        .filter(|&it| is_empty && it != block)
    else {
        return;
    };
    for edge in Vec::from_iter(step.incoming_edges(block)) {
        let source = step.block_of(step.user(edge));
        edges::copy_phi_inputs(step, target, block, source);
        step.set_use(edge, target);
    }
}

pub fn erase_unreachable(step: &mut Step) {
    let reachable = BlockSet::from_iter(step.reverse_postorder());
    let doomed = BlockSet::from_iter(step.blocks().filter(|it| !reachable.contains(it)));
    if !doomed.iter().any(|&block| edges::is_pinned(step, block)) {
        edges::erase_blocks(step, &doomed);
    }
}

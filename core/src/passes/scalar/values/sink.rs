//! Sinking: compute a value only on the paths that use it.
//!
//! ```text
//! entry:                                    entry:
//!   %x = mul i32 %a, %b                       br i1 %c, label %then, label %end
//!   br i1 %c, label %then, label %end  =>   then:
//! then:                                       %x = mul i32 %a, %b
//!   use(%x)                                   use(%x)
//! ```
//!
//! An instruction moves to the lowest block that dominates all its uses, if that runs less often: it
//! lies behind a branch, or after a loop. Going from the bottom up lets its operands follow.
//!
//! Never moves code into a loop. Leaves the CFG as it is.

use rustc_hash::FxHashMap;

use crate::analysis::effects::{self, KnownCall};
use crate::analysis::loops::Loops;
use crate::analysis::post_dominators::PostDominators;
use crate::ir::*;
use crate::trace::{Context, Rule, facts};

/// How many uses, and steps up the dominator tree, one instruction may take. It keeps the pass linear.
const BUDGET: u32 = 64;

static SINK: Rule = Rule {
    name: "sink",
    facts: "inst from to",
    title: "sink {inst} into {to}",
    why: "Every use of {inst} comes after {to}, which runs less often than {from}.",
};

static LOAD_STAYS: Rule = Rule {
    name: "load-stays",
    facts: "load to",
    title: "leave {load} where it is",
    why: "Only the paths through {to} use {load}, but memory may change on the way there.",
};

pub fn run(cx: &mut Context) {
    let (dominators, loops) = (cx.analysis::<Dominators>(), cx.analysis::<Loops>());
    let post_dominators = cx.analysis::<PostDominators>();
    // The instruction that each block was last given. What that uses must come before it.
    let mut newest = FxHashMap::<Block, Inst>::default();
    for &block in dominators.reverse_postorder().iter().rev() {
        let is_rarer = |&to: &Block| {
            let unavoidable = std::iter::successors(Some(block), |&it| post_dominators.parent(it));
            let on_the_way = unavoidable.take_while(|&it| dominators.dominates(it, to));
            loops.depth(to) < loops.depth(block) || on_the_way.last() != Some(to)
        };
        let mut is_written_below = false;
        for inst in cx.insts(block).rev().collect::<Vec<_>>() {
            is_written_below |= effects::of(cx.body(), inst).writes();
            let lowest =
                can_move(cx.body(), inst).then(|| lowest_block(cx, &dominators, &loops, inst));
            let Some(to) = lowest
                .flatten()
                .filter(|&to| to != block && !cx.is_pad(to))
                .filter(is_rarer)
            else {
                continue;
            };
            let is_next = cx.single_predecessor(to) == Some(block);
            if matches!(cx.op(inst), Op::Load(_)) && (is_written_below || !is_next) {
                if is_next {
                    cx.missed(&LOAD_STAYS, facts![inst, to]);
                }
                continue;
            }
            cx.step(&SINK, facts![inst, block, to], |step| {
                let place = newest
                    .insert(to, inst)
                    .map_or(At::AfterPhis(to), At::Before);
                step.move_inst(inst, place);
            });
        }
    }
}

fn can_move(function: Body, inst: Inst) -> bool {
    match function.op(inst) {
        Op::Binary(_) | Op::FNeg | Op::Cast(_) | Op::ICmp(_) | Op::FCmp(_) => true,
        Op::Gep(_) | Op::Select | Op::ExtractValue(_) | Op::ExtractElement => true,
        Op::Load(_) => !function.flags(inst).contains(Flags::VOLATILE),
        _ => effects::known_call(function, inst) == Some(KnownCall::Arithmetic),
    }
}

/// The lowest block that dominates all uses, and is in no loop that the instruction is not in.
fn lowest_block(
    function: &Function,
    dominators: &Dominators,
    loops: &Loops,
    inst: Inst,
) -> Option<Block> {
    let home = function.block_of(inst);
    let mut steps = 0..BUDGET;
    let mut lowest = None;
    for operand in function.uses(inst) {
        steps.next()?;
        let used_in = Some(function.block_of_use(operand));
        let used_in = used_in.filter(|&it| it != home && dominators.is_reachable(it))?;
        let common = lowest.get_or_insert(used_in);
        while !dominators.dominates(*common, used_in) {
            steps.next()?;
            *common = dominators.parent(*common)?;
        }
    }
    let mut lowest = lowest?;
    while let Some(around) = loops.around(lowest).filter(|it| !it.contains(home)) {
        steps.next()?;
        lowest = dominators.parent(around.header)?;
    }
    Some(lowest)
}

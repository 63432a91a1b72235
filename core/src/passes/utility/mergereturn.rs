//! Gives a function one way out.
//!
//! ```text
//! yes: ret i32 1          yes: br label %exit
//! no:  ret i32 %x    =>   no:  br label %exit
//!                         exit: %result = phi i32 [ 1, %yes ], [ %x, %no ]
//!                               ret i32 %result
//! ```

use crate::ir::{At, Block, Inst, Op};
use crate::trace::{Context, Rule, Step, facts};

static MERGE: Rule = Rule {
    name: "merge-returns",
    facts: "count exit",
    title: "merge {count} returns",
    why: "The function returns in {count} places, and now each of them jumps to {exit}.",
};

static REDIRECT: Rule = Rule {
    name: "redirect",
    facts: "block exit",
    title: "jump from {block} to {exit}",
    why: "{exit} returns what {block} did.",
};

static PINNED: Rule = Rule {
    name: "pinned",
    facts: "block",
    title: "keep the return in {block}",
    why: "It follows a call, such as a musttail one, that must be the function's last act.",
};

pub fn run(cx: &mut Context) {
    let returns = cx.all_insts().filter(|&inst| cx.op(inst) == Op::Ret);
    let (pinned, free): (Vec<Inst>, Vec<Inst>) = returns.partition(|&ret| is_pinned(cx, ret));
    for ret in pinned {
        cx.missed(&PINNED, facts![cx.block_of(ret)]);
    }
    if free.len() > 1 {
        cx.step(&MERGE, facts![free.len() as u32], |step| merge(step, &free));
    }
}

fn is_pinned(cx: &Context, ret: Inst) -> bool {
    // A cast of the result may lie between the two.
    let earlier = std::iter::successors(cx.previous_inst(ret), |&inst| cx.previous_inst(inst));
    earlier
        .take(2)
        .any(|call| cx.module().must_be_last(cx, call))
}

fn merge(step: &mut Step, returns: &[Inst]) {
    let name = step.pool().name("exit");
    let exit = step.add_block(name, None);
    step.note(exit);

    let input = |&ret: &Inst| Some((*step.operands(ret).first()?, step.block_of(ret)));
    let inputs: Vec<_> = returns.iter().filter_map(input).collect();
    let ty = inputs.first().map(|&(value, _)| step.type_of(value));
    let result = ty.map(|ty| step.build(At::End(exit)).named("result").phi(ty, inputs));
    step.build(At::End(exit)).ret(result.map(Into::into));

    for &ret in returns {
        redirect(step, ret, exit);
    }
}

fn redirect(step: &mut Step, ret: Inst, exit: Block) {
    step.sub_step(&REDIRECT, facts![step.block_of(ret), exit], |step| {
        step.build(At::Before(ret)).jump(exit);
        step.erase(ret);
    });
}

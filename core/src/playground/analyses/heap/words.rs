//! What each event did, and why, in a sentence.

use super::Study;
use crate::analysis::dsa::{Action, Event, Phase};
use crate::analysis::library::{self, Outcome, Parameter};
use crate::ir::Body;
use crate::ir::{CastOp, Function, Global, Inst, Module, Op, Value};
use crate::playground::{Token, tokens};
use crate::text::view;

/// Prose, with IR in place of each `{}`.
fn sentence(module: &Module, template: &str, code: &[String]) -> Vec<Token> {
    let mut code = code.iter();
    let mut sentence = Vec::new();
    for words in template.split("{}") {
        sentence.push(Token::plain(words));
        sentence.extend(
            code.next()
                .into_iter()
                .flat_map(|code| tokens::of_code(module.pool(), code)),
        );
    }
    sentence.retain(|token| !token.text.is_empty());
    sentence
}

pub fn summary(study: &Study, structures: usize) -> Vec<Token> {
    let what = match study.phase {
        Phase::Local => "What {} alone says of memory.",
        Phase::BottomUp => "{} with a clone of each callee's graph merged in.",
        Phase::TopDown => "{} with what all its callers pass merged in.",
    };
    let count = match structures {
        0 => String::new(),
        1 => " It has 1 heap structure.".to_owned(),
        count => format!(" It has {count} disjoint heap structures."),
    };
    sentence(
        study.module,
        &format!("{what}{count}"),
        &[study.module.spell(study.function)],
    )
}

/// `merges` is how many pairs of nodes it merged.
pub fn event(study: &Study, event: Event, merges: usize) -> Vec<Token> {
    let module = study.module;
    let (template, code) = wording(study, event);
    let ending = match merges {
        0 => String::new(),
        1 => " Two nodes become one.".to_owned(),
        count => format!(" That makes {count} merges, as fields' targets follow."),
    };
    sentence(module, &format!("{template}{ending}"), &code)
}

fn wording(study: &Study, Event { function, action }: Event) -> (&'static str, Vec<String>) {
    let module = study.module;
    let name = |global| module.spell(global);
    match action {
        Action::Start => match study.phase {
            Phase::Local => (
                "Each pointer parameter starts with a node of which nothing is known.",
                vec![],
            ),
            Phase::BottomUp => (
                "The Local graph, with its calls still to inline. Callees are done first.",
                vec![],
            ),
            Phase::TopDown => (
                "The Bottom-up graph, which knows nothing of callers yet.",
                vec![],
            ),
        },
        Action::Instruction(inst) => instruction(module, function, inst),
        Action::Initializer => (
            "The initializer of {} puts these in one field.",
            vec![name(function)],
        ),
        Action::CloneCallee(call, callee)
            if module.function(function).callee(call) != Some(callee) =>
        {
            (
                "The function pointer's node holds {}, so that is a target. Its graph is cloned.",
                vec![name(callee)],
            )
        }
        Action::CloneCallee(_, callee) => (
            "The graph of {} is cloned for this call alone, so no other call's objects mix with these.",
            vec![name(callee)],
        ),
        Action::MergeCallee(_, callee) => (
            "The parameters and result of {} are merged with those of the call.",
            vec![name(callee)],
        ),
        Action::CloneResult(_, callee) => (
            "{} is in the same cycle of calls, but what it returns is new and the cycle never sees it. So that alone is cloned.",
            vec![name(callee)],
        ),
        Action::MergeRecursive(_, callee) => (
            "{} is in the same cycle of calls, so its own graph is merged, not a clone. That makes recursion end.",
            vec![name(callee)],
        ),
        Action::CallLibrary(_, callee) => (
            "The function pointer may be {}, which has no body here.",
            vec![name(callee)],
        ),
        Action::CallUnknown(_) => (
            "The call may reach unknown code, so what it passes is external.",
            vec![],
        ),
        Action::ShareCallees(_) => (
            "The function pointer has too many targets to clone each, so what it passes meets their parameters in the globals graph.",
            vec![],
        ),
        Action::Unmask => (
            "The program reads a pointer from where it puts a computed number. That may be the address of any object whose address it looks at as a number.",
            vec![],
        ),
        Action::CloneCaller(caller, _) => (
            "What {} passes at one call is cloned into this graph.",
            vec![name(caller)],
        ),
        Action::MergeCaller(caller, _) => (
            "What {} passes is merged with the parameters: one graph must hold for every call.",
            vec![name(caller)],
        ),
        Action::TakeAnything => (
            "{} is given objects of different shapes, and follows no pointer in them. To merge them would collapse a global, so its parameter may be anything.",
            vec![name(function)],
        ),
        Action::KeepResult => (
            "{} allocates for unrelated uses. Those begin after it has returned, so its result is not merged with them.",
            vec![name(function)],
        ),
        Action::CalledFromOutside => (
            "Code outside the module may call {}, and pass anything.",
            vec![name(function)],
        ),
    }
}

fn instruction(module: &Module, global: Global, inst: Inst) -> (&'static str, Vec<String>) {
    let (function, pool) = (module.function(global), module.pool());
    let show = |values: &[Value]| {
        values
            .iter()
            .map(|&value| view::value(module, function, value))
            .collect()
    };
    let is_pointer = |value| pool.is_pointer(function.type_of(value));
    let result = Value::from(inst);
    let (template, values): (_, &[Value]) = match (function.op(inst), function.operands(inst)) {
        (Op::Alloca(..), _) => ("{} allocates a stack object, which gets a node.", &[result]),
        (Op::Gep(_), &[base, ref indices @ ..])
            if indices.iter().all(|index| index.as_const().is_some()) =>
        {
            (
                "{} points into the same node as {}, a fixed distance on.",
                &[result, base],
            )
        }
        (Op::Gep(_), &[base, ..]) => (
            "{} indexes {}, so all elements count as one.",
            &[result, base],
        ),
        (Op::Load(_), &[pointer]) if is_pointer(result) => (
            "{} is loaded from {}, so it points where that field does.",
            &[result, pointer],
        ),
        (Op::Load(_), &[pointer]) => (
            "A load through {} reads a field, and shows its type.",
            &[pointer],
        ),
        (Op::Store(_), &[value, pointer]) if is_pointer(value) && !pool.is_zero(value) => (
            "{} is stored at {}. A field has one edge, so it points where the value does.",
            &[value, pointer],
        ),
        (Op::Store(_), &[_, pointer]) => (
            "A store through {} modifies a field, and shows its type.",
            &[pointer],
        ),
        (Op::Phi | Op::Select, _) => (
            "{} may be any of its inputs, so they all point into one node.",
            &[result],
        ),
        (Op::Ret, &[value]) => (
            "{} is returned. All that the function returns is one node.",
            &[value],
        ),
        (Op::Cast(CastOp::IntToPtr), _) => (
            "{} is made from an integer, which is followed as a pointer.",
            &[result],
        ),
        (Op::Binary(_), _) => (
            "{} is the distance between two pointers, so they point into one node.",
            &[result],
        ),
        (op, &[callee, ..]) if op.signature().is_some() => {
            (call_wording(module, function, inst), &[callee])
        }
        _ if function.type_of(inst) == crate::ir::Type::VOID => {
            ("The instruction's pointers are followed.", &[])
        }
        _ => ("{} points where its operands do.", &[result]),
    };
    (template, show(values))
}

fn call_wording(module: &Module, function: &Function, call: Inst) -> &'static str {
    if function
        .callee(call)
        .is_none_or(|it| module.body(it).is_some())
    {
        return "The call of {} becomes a call node, for Bottom-up to resolve.";
    }
    let Some(known) =
        library::of_old_call(Body::new(module, function), call).filter(|it| !it.is_opaque())
    else {
        return "Nothing is known of {}, so what it gets and returns is external.";
    };
    match known.result {
        Outcome::Resized => {
            "{} may return the block that it gets, or a new one: they are one node."
        }
        Outcome::Allocated | Outcome::Duplicate => "{} allocates a heap object, which gets a node.",
        _ if known.parameters.contains(&Parameter::Copied) => {
            "{} copies memory, so both sides point to the same places."
        }
        _ => "What {} does to memory is in the table of library functions.",
    }
}

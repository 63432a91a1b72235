//! Gives every unnamed parameter, block and instruction a name.
//!
//! ```text
//! %3 = alloca i32                          %sum = alloca i32
//!   #dbg_declare(ptr %3, !"sum")     =>      #dbg_declare(ptr %sum, !"sum")
//! %4 = load i32, ptr %3                    %sum.val = load i32, ptr %sum
//! ```
//!
//! A value that holds a source variable gets that variable's name. Any other is named for what it does.

use rustc_hash::FxHashMap;

use crate::ir::*;
use crate::trace::{Context, Rule, facts};

static NAME_ALL: Rule = Rule {
    name: "name-all",
    facts: "function count",
    title: "name the values of {function}",
    why: "Names are easier to follow than numbers, and {function} has {count} values and blocks with only a number.",
};

static FROM_DEBUG_INFO: Rule = Rule {
    name: "from-debug-info",
    facts: "old new",
    title: "name {old} after its variable",
    why: "The debug information ties {old} to a variable of the source, so it becomes {new}.",
};

pub fn run(cx: &mut Context) {
    let unnamed: Vec<Value> = cx
        .locals()
        .filter(|&value| matches!(cx.name(value).kind(), NameKind::Number(_)))
        .collect();
    if unnamed.is_empty() {
        return;
    }
    let variables = variable_names(cx);
    let (from_source, others): (Vec<Value>, Vec<Value>) = unnamed
        .iter()
        .partition(|value| variables.contains_key(value));
    cx.step(&NAME_ALL, facts![cx.global(), unnamed.len()], |step| {
        // The source's names go first, so that they get no suffix.
        for value in from_source {
            step.sub_step(&FROM_DEBUG_INFO, facts![value], |step| {
                step.rename(value, variables[&value]);
                step.note(value);
            });
        }
        let mut taken = FxHashMap::<Name, u32>::default();
        for value in others {
            let base = descriptive_name(step, value);
            let count = taken
                .entry(base)
                .and_modify(|count| *count += 1)
                .or_default();
            let name = if *count == 0 {
                base
            } else {
                step.pool().derived_name(base, &count.to_string())
            };
            step.rename(value, name);
        }
    });
}

/// The name of the source variable that each value holds, or is the address of.
fn variable_names(function: &Function) -> FxHashMap<Value, Name> {
    let pool = function.pool();
    let mut names = FxHashMap::default();
    for record in function.all_insts_and_records() {
        if let (Op::Debug { list: None, .. }, &[value, variable, ..]) =
            (function.op(record), function.operands(record))
            && let Some(&ConstKind::Metadata(Meta::Node(variable))) = pool.as_const_kind(variable)
            && let Some(Meta::String(text)) = pool.field(variable, "name")
        {
            let name = pool.name(pool.text(text));
            // As clang names them: the parameter is %n, and its stack slot %n.addr.
            match parameter_stored_in(function, value)
                .filter(|_| pool.field(variable, "arg").is_some())
            {
                Some(parameter) => {
                    names.extend([(parameter, name), (value, pool.derived_name(name, ".addr"))])
                }
                None => drop(names.entry(value).or_insert(name)),
            }
        }
    }
    names.retain(|_, name| *name != Name::NONE);
    names
}

fn parameter_stored_in(function: &Function, slot: Value) -> Option<Value> {
    function.users(slot).find_map(|user| {
        let store = Store::of(function, user)?;
        (store.address == slot && matches!(store.value, Value::Arg(_))).then_some(store.value)
    })
}

fn descriptive_name(function: &Function, value: Value) -> Name {
    let pool = function.pool();
    let inst = match value {
        Value::Inst(inst) => inst,
        Value::Block(block) if function.entry() == Some(block) => return pool.name("entry"),
        Value::Block(_) => return pool.name("bb"),
        Value::Arg(_) | Value::Const(_) => return pool.name("arg"),
    };
    let is_variable = |address: Value| {
        address
            .as_inst()
            .is_some_and(|slot| matches!(function.op(slot), Op::Alloca(..)))
    };
    match (function.op(inst), function.operands(inst)) {
        (Op::Load(_), &[address])
            if is_variable(address) && function.name(address).symbol().is_some() =>
        {
            let slot = pool.name_text(function.name(address));
            pool.name(&format!(
                "{}.val",
                slot.strip_suffix(".addr").unwrap_or(slot)
            ))
        }
        (Op::Alloca(..), _) => pool.name("slot"),
        (Op::Gep(_), _) => pool.name("ptr"),
        (Op::ICmp(_) | Op::FCmp(_), _) => pool.name("cmp"),
        (Op::Cast(_), _) => pool.name("conv"),
        (op, _) => pool.name(&op.mnemonic().replace(' ', ".")),
    }
}

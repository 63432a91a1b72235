//! Runs both versions in the interpreter, on one input.

use passwalk_logic::Budget;
use strum::IntoEnumIterator;

use super::arguments::Argument;
use crate::exec::{
    Ending, FaultKind, Freedom, Leaning, ProgramInput, Run, RunOptions, Strictness, Variation,
};
use crate::ir::semantics::Intrinsic;
use crate::ir::*;
use crate::prove::{Question, contract};

const FUEL: u64 = 1 << 20;
/// So many instructions run in the time that it takes to tell the solver of a gate.
const INSTRUCTIONS_PER_GATE: u64 = 50;
const WORK_TO_START: u64 = 1000;
const LONGEST_VALUE: usize = 120;

pub enum Trial {
    Differs(Difference),
    Same,
    /// The old version faults or does not end, so it has no behaviour to keep.
    OldFails,
    /// The outcome hangs on something that the language leaves open.
    Undecided,
    CannotRun,
}

pub struct Difference {
    /// What each version does: "returns 3".
    pub endings: [String; 2],
    /// The instruction at which the new version faults.
    pub fault: Option<Inst>,
    /// It has nothing to do with undefined bits, of which the interpreter sees more than there are.
    pub is_plain: bool,
}

pub fn start(
    module: Module,
    function: Global,
    arguments: &[Argument],
    variation: Option<Variation>,
) -> Run {
    let input = ProgramInput {
        function: Some(module.spell(function)[1..].to_owned()),
        arguments: arguments
            .iter()
            .map(|it| it.spell(module.function(function)))
            .collect(),
        fuel: Some(FUEL),
        ..ProgramInput::default()
    };
    let options = RunOptions {
        variation,
        strictness: Strictness::all(),
        ..RunOptions::default()
    };
    Run::with_options(module, &input, options)
}

pub fn run(question: Question, arguments: &[Argument], budget: &mut Budget) -> Trial {
    let mut finish = |body: Body, variation| {
        let mut run = start(body.module.clone(), body.global(), arguments, variation);
        run.finish();
        let loading = u64::from(body.module.size()) / 8;
        budget
            .spend(WORK_TO_START + loading + run.instructions() / INSTRUCTIONS_PER_GATE)
            .then_some(run)
    };
    let Some(old) = finish(question.old, None) else {
        return Trial::CannotRun;
    };
    match old.ending() {
        Some(Ending::Returned(_) | Ending::Exited(_)) => {}
        Some(Ending::CannotRun(_)) => return Trial::CannotRun,
        _ => return Trial::OldFails,
    }
    let Some(new) = finish(question.new, None) else {
        return Trial::CannotRun;
    };
    match new.ending() {
        Some(Ending::Fault(fault)) if fault.kind.is_limit() => return Trial::CannotRun,
        Some(Ending::CannotRun(_) | Ending::FuelSpent) => return Trial::CannotRun,
        _ => {}
    }
    let Some(difference) = compare(question, &old, &new) else {
        return if new.freedoms_met().contains(&Freedom::Undefined) {
            Trial::Undecided
        } else {
            Trial::Same
        };
    };
    if difference.endings[0].contains("undef") || is_looser_than_interpreter(question.old) {
        return Trial::Undecided;
    }
    // The old version must do the same however it chooses. A few other choices show that only where
    // the program is not meant to look at the thing at all.
    let itself = Question {
        new: question.old,
        ..question
    };
    for freedom in old.freedoms_met() {
        let mut is_steady = |leaning| {
            let varied = finish(question.old, Some(Variation { freedom, leaning }));
            varied.is_some_and(|it| {
                compare(itself, &old, &it)
                    .or(compare(itself, &it, &old))
                    .is_none()
            })
        };
        let is_sampled = matches!(
            freedom,
            Freedom::Addresses | Freedom::NanBits | Freedom::Comparison
        );
        if !is_sampled || !Leaning::iter().all(&mut is_steady) {
            return Trial::Undecided;
        }
    }
    Trial::Differs(difference)
}

/// The first thing in which the new run does not refine the old.
fn compare(question: Question, old: &Run, new: &Run) -> Option<Difference> {
    let runs = [old, new];
    let differ = |what: &str, texts: [&str; 2]| Difference {
        endings: texts.map(|text| format!("{what} {}", clipped(text))),
        fault: None,
        is_plain: !texts[1].contains("undef"),
    };
    let values =
        |what: &str, texts: [&str; 2]| (!is_refined(question, texts)).then(|| differ(what, texts));
    match (old.ending()?, new.ending()?) {
        (Ending::Returned(before), Ending::Returned(after)) => {
            let arrays = before.arrays.iter().zip(&after.arrays);
            let mut arrays = arrays.filter_map(|((name, old), (_, new))| {
                values(&format!("leaves {name} ="), [old, new])
            });
            if let Some(difference) =
                values("returns", [&before.value, &after.value]).or_else(|| arrays.next())
            {
                return Some(difference);
            }
        }
        (before, after) if before == after => {}
        (before, after) => {
            let fault = if let Ending::Fault(fault) = after {
                Some(fault)
            } else {
                None
            };
            let mut sites = fault.iter().flat_map(|it| &it.stack);
            return Some(Difference {
                endings: [before, after].map(describe),
                fault: sites
                    .rfind(|it| it.function == question.new.global())
                    .map(|it| it.inst),
                is_plain: fault.is_none_or(|it| it.kind != FaultKind::Uninitialized),
            });
        }
    }
    if old.stdout() != new.stdout() {
        let same = old
            .stdout()
            .iter()
            .zip(new.stdout())
            .take_while(|(a, b)| a == b)
            .count();
        let line = old.stdout()[..same]
            .iter()
            .rposition(|&it| it == b'\n')
            .map_or(0, |end| end + 1);
        let [old, new] =
            runs.map(|it| format!("{:?}", String::from_utf8_lossy(&it.stdout()[line..])));
        return Some(differ("prints", [&old, &new]));
    }
    let module = question.old.module;
    module.globals().find_map(|global| {
        let header = module.header(global);
        let GlobalKind::Variable {
            ty,
            is_constant: false,
            initializer: Some(_),
            ..
        } = header.kind
        else {
            return None;
        };
        let is_kept = question.new.module.globals().any(|it| it == global)
            && question.new.module.header(global) == header;
        if !is_kept || question.knows_module && header.linkage.is_local() {
            return None;
        }
        let before = old.value_in(global, 0, ty, question.old.global())?;
        let after = new.value_in(global, 0, ty, question.new.global())?;
        values(
            &format!("leaves {} =", module.spell(global)),
            [&before, &after],
        )
    })
}

fn describe(ending: &Ending) -> String {
    match ending {
        Ending::Exited(status) => format!("exits with status {status}"),
        Ending::Returned(returned) => format!("returns {}", clipped(&returned.value))
            .trim_end()
            .to_owned(),
        Ending::Fault(fault) | Ending::CannotRun(fault) => format!("faults: {}", fault.message),
        Ending::FuelSpent => "does not end".to_owned(),
    }
}

fn clipped(text: &str) -> String {
    let end = text.floor_char_boundary(LONGEST_VALUE);
    [&text[..end], if end < text.len() { "…" } else { "" }].concat()
}

/// For two values of one type, as the interpreter spells them.
pub fn is_refined(question: Question, [old, new]: [&str; 2]) -> bool {
    let is_punctuation = |it: char| ",[]{}<>".contains(it);
    let old_names = question.old.args().map(|it| question.old.spell(it));
    let names = Vec::from_iter(old_names.zip(question.new.args().map(|it| question.new.spell(it))));
    let is_same_place = |old: &str, new: &str| {
        let offsets = |(before, after): &(String, String)| {
            (old.strip_prefix(before)?, new.strip_prefix(after)?).into()
        };
        names
            .iter()
            .filter_map(offsets)
            .any(|(one, other): (&str, &str)| one == other)
    };
    let may_be_merged = |text: &str| {
        let (module, name) = (question.old.module, text.split('+').next());
        let global = name.and_then(|it| module.find(it.strip_prefix('@')?));
        global.is_some_and(|it| contract::may_be_merged(module, it))
    };
    let mut pairs = old.split(is_punctuation).zip(new.split(is_punctuation));
    pairs.all(|(old, new)| match (old.trim(), new.trim()) {
        ("poison", _) => true,
        ("undef", new) => new != "poison",
        // The interpreter does not say which local or heap object it is.
        ("pointer", other) | (other, "pointer") => !matches!(other, "null" | "poison" | "undef"),
        (old, new) if old.starts_with('%') => is_same_place(old, new),
        (old, new) => old == new || may_be_merged(old) && new.starts_with('@'),
    })
}

/// Whether the function is free to do something else than it does in the interpreter, which does not notice.
fn is_looser_than_interpreter(function: Body) -> bool {
    let (module, pool) = (function.module, function.module.pool());
    let is_loose = |inst| match LoadOrStore::of(&function, inst) {
        Some(access) => pool.int_bits(access.ty).is_some_and(|it| it % 8 != 0),
        None => {
            matches!(function.op(inst), Op::Select | Op::Phi)
                && function.flags(inst).contains(Flags::NSZ)
                || matches!(
                    function
                        .callee(inst)
                        .and_then(|it| Intrinsic::of(module, it)),
                    Some(Intrinsic::LRint | Intrinsic::LRound)
                )
        }
    };
    ["returned", "dead_on_return"]
        .iter()
        .any(|key| module.has_param_attr(function.global(), key))
        || !semantics::keeps_denormals(module, function.global())
        || function.all_insts().any(is_loose)
}

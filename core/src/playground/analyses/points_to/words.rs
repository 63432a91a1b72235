//! Names for the variables, and what each constraint did.

use super::{Cast, Moment};
use crate::analysis::dsa::Site;
use crate::analysis::points_to::{Method, Place, Relation, Var};
use crate::ir::*;
use crate::playground::analyses::Sentence;
use crate::playground::{Token, tokens};
use crate::text::view;

/// No two variables have the same.
pub fn name(cast: &Cast, var: Var) -> String {
    let module = cast.module;
    let within = |function, name: String| match function == cast.function {
        true => name,
        false => format!("{name} in {}", module.spell(function)),
    };
    let spell = |function, value: Value| module.function(function).spell(value);
    match cast.analysis.system.place(var) {
        Place::Value(function, value) => within(function, spell(function, value)),
        Place::Result(function) => within(function, "return".to_owned()),
        Place::Object(Site::Global(global)) => module.spell(global),
        Place::Object(Site::Stack(function, slot)) => {
            within(function, spell(function, slot.into()))
        }
        Place::Object(Site::Heap(function, call))
            if module.function(function).type_of(call) != Type::VOID =>
        {
            within(function, format!("*{}", spell(function, call.into())))
        }
        Place::Object(Site::Heap(function, _)) => within(function, format!("heap {}", var.index())),
        Place::Varargs(function) => within(function, "...".to_owned()),
        Place::Outside => "outside".to_owned(),
        Place::Blurred => "blurred".to_owned(),
        Place::Temporary(number) => format!("t{number}"),
    }
}

pub fn summary(cast: &Cast) -> Vec<Token> {
    let words = match cast.analysis.method {
        Method::Andersen => {
            "Each pointer has an edge to each object that it may point to, in any call of the function."
        }
        Method::Steensgaard => {
            "Each pointer has one edge. The objects that one pointer may point to share a box."
        }
    };
    Sentence::default().words(words).0
}

/// The rule and its effect come first, since the instruction behind them can be long.
pub fn moment(cast: &Cast, moment: &Moment) -> Vec<Token> {
    let (module, sentence) = (cast.module, Sentence::default());
    let Some(constraint) = moment.constraint else {
        return sentence.words("At first nothing points anywhere. The constraints come in the order of the module's text.").0;
    };
    let [left, right] = [constraint.left, constraint.right].map(|it| name(cast, it));
    let sign = if cast.analysis.method == Method::Andersen {
        '⊇'
    } else {
        '='
    };
    let rule = match constraint.relation {
        Relation::Address => format!("{right} ∈ pts({left})."),
        Relation::Copy => format!("pts({left}) {sign} pts({right})."),
        Relation::Load => format!("pts({left}) {sign} pts(o) for each o in pts({right})."),
        Relation::Store => format!("pts(o) {sign} pts({right}) for each o in pts({left})."),
    };
    let sets = moment.before.targets.iter().zip(&moment.after.targets);
    let grown = cast
        .vars()
        .zip(sets)
        .filter(|(_, (before, after))| before != after);
    let grown = Vec::from_iter(grown.map(|(var, _)| name(cast, var)));
    let sentence = sentence.words(&format!("Round {}: {rule}", moment.round));
    let sentence = match grown.len() {
        0 => sentence.words(" That adds no edge here yet."),
        1 => sentence
            .words(" The set of ")
            .names(&grown, "")
            .words(" grows."),
        _ => sentence
            .words(" The sets of ")
            .names(&grown, "")
            .words(" grow."),
    };
    let Some((global, inst)) = constraint.origin else {
        return sentence
            .words(" The rule is for unseen code and for pointers in numbers.")
            .0;
    };
    let code = |text: &str| tokens::of_code(module.pool(), text.trim());
    let mut sentence = sentence.words(" The rule comes from ");
    if let Some(inst) = inst {
        let text = view::inst(module, module.function(global), inst);
        sentence = sentence.tokens(code(text.split(", align").next().unwrap_or(&text)));
        if global == cast.function {
            return sentence.words(".").0;
        }
        sentence = sentence.words(" in ");
    }
    sentence.tokens(code(&module.spell(global))).words(".").0
}

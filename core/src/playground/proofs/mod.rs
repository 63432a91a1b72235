//! Proofs: of a step, of two points, of `@src` against `@tgt`, and of a user's rules.
//!
//! ```
//! use passwalk_core::playground::proofs::{self, Verdict};
//! use passwalk_core::playground::{Plan, Playground, SourceFile};
//!
//! let source = "define i32 @f(i32 %x) {\n  %y = mul i32 %x, 8\n  ret i32 %y\n}\n";
//! let mut playground = Playground::open(&[SourceFile::new("f.ll", source)]).unwrap();
//! playground.set_plan(Plan::of_passes(["instcombine"])).unwrap();
//! playground.finish().unwrap();
//!
//! let step = proofs::steps(playground.snapshot())[0];
//! assert_eq!(proofs::of_step(playground.snapshot(), step).unwrap().verdict, Verdict::Proved);
//! ```

mod steps;

use serde::{Deserialize, Serialize};

pub(super) use self::steps::Known;
pub use self::steps::{of_step, steps};
use super::{
    Action, Diagnostic, Language, Pin, Playground, Severity, Snapshot, SourceFile, Sources,
};
use crate::analysis::oracle::OracleKind;
use crate::history::History;
use crate::ir::{Body, Global, Module};
use crate::passes::Scope;
use crate::passes::scalar::values::instcombine::OwnRules;
use crate::prove::modules::{self, Outlook};
use crate::prove::{Budget, Question};
pub use crate::prove::{Counterexample, Course, CourseLine, Proof, Verdict};

/// There are many steps, and a comparison is one that the user has asked for.
const WORK_FOR_STEP: Budget = Budget(1_500_000);
const WORK_FOR_COMPARISON: Budget = Budget(12_000_000);

/// A proof, with what it is about: a function or a rule.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct NamedProof {
    pub name: String,
    pub proof: Proof,
}

impl NamedProof {
    pub fn new(name: String, proof: Proof) -> Self {
        Self { name, proof }
    }
}

fn named((name, proof): (String, Proof)) -> NamedProof {
    NamedProof { name, proof }
}

/// How far the widest of these actions can see.
fn outlook_of<'a>(history: &History, actions: impl IntoIterator<Item = &'a Action>) -> Outlook {
    let mut passes = actions
        .into_iter()
        .filter_map(|action| history.invocation(action));
    match passes.any(|it| {
        it.pass.about().scope != Scope::EachFunction || OracleKind::is_named_in(&it.parameter)
    }) {
        true => Outlook::Program,
        false => Outlook::Function,
    }
}

/// Each function `@src` or `@srcNAME`, with its `@tgt` or `@tgtNAME`.
fn pairs_in(module: &Module) -> impl Iterator<Item = [Global; 2]> {
    module.functions().filter_map(|(source, _)| {
        let suffix = module.name_text(source).strip_prefix("src")?;
        let target = module.find(&format!("tgt{suffix}"))?;
        module.body(target).map(|_| [source, target])
    })
}

/// Whether a file looks as if it defines `@src` and `@tgt`. It is not read.
pub fn is_comparison(file: &SourceFile) -> bool {
    let defines = |name| {
        (file.text.lines()).any(|it| it.trim_start().starts_with("define ") && it.contains(name))
    };
    defines(" @src") && defines(" @tgt")
}

/// How many pairs the module at the cursor has.
pub fn count_pairs(snapshot: Snapshot) -> usize {
    pairs_in(snapshot.module()).count()
}

/// For the pair with this number, counted from 0, at the cursor.
pub fn of_pair(snapshot: Snapshot, number: usize) -> Option<NamedProof> {
    let module = snapshot.module();
    let pair = pairs_in(module).nth(number)?;
    let [old, new] = pair.map(|it| Body::of(module, it));
    let question = Question {
        old,
        new,
        knows_callers: false,
        knows_module: false,
    };
    let name = pair.map(|it| module.spell(it)).join(" => ");
    Some(named((
        name,
        modules::of_function(question, WORK_FOR_COMPARISON),
    )))
}

/// The state at the cursor against the input, as a whole.
pub fn of_result(snapshot: Snapshot) -> Proof {
    let outlook = outlook_of(snapshot.history, snapshot.history.actions());
    let input = snapshot.state_at(Default::default()).module;
    modules::in_one(modules::of_changes(
        &input,
        snapshot.module(),
        outlook,
        WORK_FOR_COMPARISON,
    ))
}

/// The same for each function, and for each other global that differs. It takes the state at the
/// cursor as another version of the input's file, whoever made it.
pub fn of_each_function(snapshot: Snapshot) -> Vec<NamedProof> {
    let (input, module) = (
        snapshot.state_at(Default::default()).module,
        snapshot.module(),
    );
    let mut proofs = modules::of_changes(&input, module, Outlook::Module, WORK_FOR_COMPARISON);
    for name in module.functions().map(|it| module.spell(it.0)) {
        if proofs.iter().all(|it| it.0 != name) {
            proofs.push((name, Proof::proved_because("it is the same in both")));
        }
    }
    proofs.into_iter().map(named).collect()
}

/// Whether the state at `new` refines that at `old`, in each global that differs.
pub fn between(
    playground: &mut Playground,
    [old, new]: [Pin; 2],
) -> Result<Vec<NamedProof>, Diagnostic> {
    let module_at = |snapshot: Snapshot| snapshot.module().clone();
    let (before, after) = (
        playground.visit(old, module_at)?,
        playground.visit(new, module_at)?,
    );
    let history = &playground.history;
    let outlook = outlook_of(
        history,
        [old, new]
            .iter()
            .flat_map(|it| history.actions_of(it.branch)),
    );
    let proofs = modules::of_changes(&before, &after, outlook, WORK_FOR_COMPARISON);
    Ok(proofs.into_iter().map(named).collect())
}

/// A file of rules, whose rules can be proved one by one.
pub struct Rules(OwnRules);

impl Rules {
    /// The places of the errors are in `file`.
    pub fn read(file: &SourceFile) -> Result<Self, Vec<Diagnostic>> {
        let sources = Sources::new([file.clone()].into()).map_err(|error| vec![error])?;
        let mut rules = OwnRules::named("", &file.name);
        let read = rules.read(&file.text, 0);
        read.map_err(|complaints| sources.diagnostics(Severity::Error, &complaints))?;
        Ok(Self(rules))
    }

    pub fn are_in(file: &SourceFile) -> bool {
        file.read_as() == Language::Rules
    }

    /// `None` for a file of another kind, or one with a mistake.
    pub fn in_file(file: &SourceFile) -> Option<Self> {
        if !Self::are_in(file) {
            return None;
        }
        crate::rare::require().ok()?;
        Self::read(file).ok()
    }

    pub fn count(&self) -> usize {
        self.0.list().count()
    }

    /// For the rule with this number, counted from 0.
    pub fn prove(&self, number: usize) -> Option<NamedProof> {
        crate::rare::require().ok()?;
        let (line, rule) = self.0.list().nth(number)?;
        Some(named((
            format!("line {line}: {rule}"),
            self.0.prove(number)?,
        )))
    }
}

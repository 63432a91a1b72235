//! The table of built-in passes. The page's list, the command and the docs all follow from it.

use super::{
    About, Pass, PassLevel, PassOption, Scope, poolalloc, profile, scalar, utility, vectorize,
    wrong,
};
use crate::ir::Complaint;
use crate::trace::Context;

/// Each family's name, with its passes.
pub(super) const FAMILIES: &[(&str, &[Builtin])] = &[
    ("Pipelines", super::pipeline::defaults::PASSES),
    ("Memory", scalar::memory::PASSES),
    ("Values", scalar::values::PASSES),
    ("Control flow", scalar::control::PASSES),
    ("Loops", scalar::loops::PASSES),
    ("Calls", scalar::calls::PASSES),
    ("Vectors", vectorize::PASSES),
    ("Heap", poolalloc::PASSES),
    ("Profiling", profile::PASSES),
    ("Machine code", super::machine::PASSES),
    ("Utilities", utility::PASSES),
    ("Printing and drawing", super::inspect::PASSES),
    ("Wrong on purpose", wrong::PASSES),
];

/// A row of the table: a pass that is a plain function.
#[derive(Clone, Copy)]
pub struct Builtin {
    about: About<'static>,
    work: Work,
}

#[derive(Clone, Copy)]
enum Work {
    Infallible(fn(&mut Context)),
    Fallible(fn(&mut Context) -> Result<(), Complaint>),
    Rare(fn(&mut Context) -> Result<(), Complaint>),
}

/// Wraps the row of a pass whose code is [rare](crate::rare). Every worker can list the pass.
macro_rules! rare_pass {
    ($row:expr) => {{
        const ROW: $crate::passes::Builtin = $row;
        ROW.behind(|cx| {
            $crate::rare::require()?;
            $crate::passes::Pass::run(&ROW, cx)
        })
    }};
}
pub(crate) use rare_pass;

impl Pass for Builtin {
    fn about(&self) -> About<'_> {
        self.about
    }

    fn run(&self, cx: &mut Context) -> Result<(), Complaint> {
        match self.work {
            Work::Infallible(run) => run(cx),
            Work::Fallible(run) | Work::Rare(run) => run(cx)?,
        }
        Ok(())
    }

    fn is_rare(&self) -> bool {
        matches!(self.work, Work::Rare(_))
    }
}

impl Builtin {
    const fn new(
        name: &'static str,
        summary: &'static str,
        scope: Scope<'static>,
        work: Work,
    ) -> Self {
        let about = About::new(name, summary, scope);
        Self { about, work }
    }

    pub const fn function(
        name: &'static str,
        run: fn(&mut Context),
        summary: &'static str,
    ) -> Self {
        Self::new(name, summary, Scope::EachFunction, Work::Infallible(run))
    }

    pub const fn module(
        name: &'static str,
        run: fn(&mut Context) -> Result<(), Complaint>,
        summary: &'static str,
    ) -> Self {
        Self::new(name, summary, Scope::Module, Work::Fallible(run))
    }

    pub const fn pipeline(
        name: &'static str,
        stages: &'static [&'static [&'static str]],
        summary: &'static str,
    ) -> Self {
        Self::new(
            name,
            summary,
            Scope::Pipeline(stages),
            Work::Infallible(|_| ()),
        )
    }

    /// For [`rare_pass!`]: the same row, which reaches its code only through `gate`.
    pub const fn behind(mut self, gate: fn(&mut Context) -> Result<(), Complaint>) -> Self {
        self.work = Work::Rare(gate);
        self
    }

    pub const fn with_parameters(mut self, parameters: &'static [&'static str]) -> Self {
        self.about.parameters = parameters;
        self
    }

    pub const fn at_level(mut self, level: PassLevel) -> Self {
        self.about.level = level;
        self
    }

    pub const fn with_options(mut self, options: &'static [PassOption]) -> Self {
        self.about.options = options;
        self
    }
}

//! Why a pass leaves a loop as it is. A deep check returns one, and the pass reports it as missed.

use std::any::Any;
use std::rc::Rc;

use crate::ir::Block;
use crate::trace::{Context, Fact, Rule};

/// Declares rules with one title. Each row has the name, the facts after the header, and the reason.
macro_rules! obstacles {
    ($title:expr; $($rule:ident $name:literal $facts:literal $why:literal)*) => {$(
        pub static $rule: $crate::trace::Rule = $crate::trace::Rule {
            name: $name,
            facts: concat!("header ", $facts),
            title: $title,
            why: $why,
        };
    )*};
}
pub(crate) use obstacles;

pub struct Obstacle {
    rule: &'static Rule,
    /// Those after the header.
    facts: Vec<Fact>,
    details: Option<Rc<dyn Any>>,
}

impl Obstacle {
    pub fn new(rule: &'static Rule, facts: &[Fact]) -> Self {
        Self {
            rule,
            facts: facts.to_vec(),
            details: None,
        }
    }

    /// Adds something for the pass's view to show.
    pub fn blaming(self, culprit: impl Any) -> Self {
        Self {
            details: Some(Rc::new(culprit)),
            ..self
        }
    }

    pub fn report(self, cx: &mut Context, header: Block) {
        let facts = [&[header.into()], &self.facts[..]].concat();
        match self.details {
            Some(details) => cx.missed_with(self.rule, &facts, details),
            None => cx.missed(self.rule, &facts),
        }
    }
}

//! A user's file of rules, as a pass. It is `instcombine`'s worklist with another table.

mod read;

use std::collections::VecDeque;
use std::fmt::Write;

use rustc_hash::FxHashMap;

use super::pattern::{Pattern, proof};
use super::{Rewrite, Site, Worklist, carry_out, table};
use crate::ir::{Complaint, Dominators, Inst, Span};
use crate::passes::{About, Pass, Scope};
use crate::prove::Proof;
use crate::trace::{Context, SharedRule};

/// Rules that rewrite one instruction more often than this are taken to go round in a circle.
const MOST_REWRITES_OF_ONE: u32 = 32;
/// How many of the latest steps are searched for the rules of a circle.
const STEPS_REMEMBERED: usize = 16;

pub struct OwnRules {
    name: String,
    summary: String,
    /// In the order of the file. The first that fits is taken.
    rules: Vec<OwnRule>,
}

struct OwnRule {
    rule: SharedRule,
    patterns: Vec<Pattern>,
    line: usize,
    span: Span,
}

impl Pass for OwnRules {
    fn about(&self) -> About<'_> {
        About::new(&self.name, &self.summary, Scope::EachFunction)
    }

    fn run(&self, cx: &mut Context) -> Result<(), Complaint> {
        let dominators = cx.analysis::<Dominators>();
        let mut worklist = Worklist::of_all(cx, &dominators);
        let mut rewrites = FxHashMap::<Inst, u32>::default();
        let mut latest = VecDeque::new();
        while let Some(inst) = worklist.next(cx) {
            let Some((own, rewrite)) = self.first_that_fits(&Site::new(cx.body(), inst, None))
            else {
                continue;
            };
            let before = cx.now();
            cx.cite(own.span);
            if carry_out(cx, inst, &own.rule, rewrite).is_none() {
                continue;
            }
            worklist.push_affected(cx, inst, before);
            latest.truncate(STEPS_REMEMBERED - 1);
            latest.push_front(own);
            let count = rewrites.entry(inst).or_default();
            *count += 1;
            if *count > MOST_REWRITES_OF_ONE || worklist.steps_left == 0 {
                return Err(endless(latest.into(), &cx.module().spell(cx.global())));
            }
        }
        Ok(())
    }
}

impl OwnRules {
    /// The line and the text of each rule.
    pub fn list(&self) -> impl Iterator<Item = (usize, &str)> {
        self.rules.iter().map(|own| (own.line, own.rule.name()))
    }

    /// For the rule at this place in [`Self::list`].
    pub fn prove(&self, index: usize) -> Option<Proof> {
        Some(proof::of(&self.rules.get(index)?.patterns))
    }

    fn first_that_fits(&self, site: &Site) -> Option<(&OwnRule, Rewrite)> {
        if site.pool().is_vector(site.data().ty) {
            return None;
        }
        let mut all =
            (self.rules.iter()).flat_map(|own| own.patterns.iter().map(move |it| (own, it)));
        all.find_map(|(own, pattern)| {
            let (bindings, edit) = pattern.apply(site)?;
            let facts = pattern
                .variables()
                .map(|it| bindings.get(it.0).into())
                .collect();
            Some((own, Rewrite { facts, edit }))
        })
    }
}

fn endless(mut culprits: Vec<&OwnRule>, function: &str) -> Complaint {
    culprits.sort_by_key(|it| it.line);
    culprits.dedup_by_key(|it| it.line);
    let named = |own: &&OwnRule| format!("`{}` (line {})", own.rule.name(), own.line);
    let message = match &Vec::from_iter(culprits.iter().map(named))[..] {
        [only] => format!(
            "the rule {only} applies to its own result again and again in {function}, so it was stopped"
        ),
        several => format!(
            "the rules {} undo each other in {function}, so they were stopped",
            several.join(" and ")
        ),
    };
    Complaint::new(culprits[0].span, message)
}

/// Those of `instcombine`'s rules that are patterns, as a file of rules.
pub fn builtin_rules() -> String {
    let mut text = "# The rules of instcombine that are patterns. Keep the ones that you want, and change them.\n".to_owned();
    for entry in table::entries().filter(|entry| entry.code.is_none()) {
        let _ = writeln!(text, "\n# {}", entry.name);
        for line in entry.lines {
            let _ = writeln!(text, "{line}  \"{}\" \"{}\"", entry.title, entry.why);
        }
    }
    text
}

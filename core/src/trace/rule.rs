//! Rules: the kinds of step that a pass can take, each with the words that explain it.

use std::hash::{Hash, Hasher};
use std::sync::Arc;

use super::{Captured, Piece, fill_in};
use crate::ir::Module;

/// One kind of step.
///
/// In `title` and `why`, `{slot}` stands for the fact of that name, and `{blocks..}` for a list of
/// that fact and all after it. An instruction with no result reads as "the store to %p".
#[derive(Debug)]
pub struct Rule<Text = &'static str> {
    /// Tells the step from the others of its pass. Links store it, so it must not change.
    pub name: Text,
    /// A name for each of the step's facts, in order, with spaces between. The first is its subject.
    pub facts: Text,
    /// A few words for the history list. It uses only the facts that the step starts with.
    pub title: Text,
    /// One plain sentence. For a missed step: what blocked it, and the cure if there is one.
    pub why: Text,
}

/// A rule as its steps hold it. They all share one copy of its text.
#[derive(Clone, Debug)]
pub enum SharedRule {
    Builtin(&'static Rule),
    /// Put together while the program runs.
    Made(Arc<Rule<String>>),
}

impl From<&'static Rule> for SharedRule {
    fn from(rule: &'static Rule) -> Self {
        Self::Builtin(rule)
    }
}

impl From<&SharedRule> for SharedRule {
    fn from(rule: &SharedRule) -> Self {
        rule.clone()
    }
}

impl From<Rule<String>> for SharedRule {
    fn from(rule: Rule<String>) -> Self {
        Self::Made(Arc::new(rule))
    }
}

impl SharedRule {
    pub fn text(&self) -> Rule<&str> {
        match self {
            Self::Builtin(rule) => Rule { ..**rule },
            Self::Made(rule) => Rule {
                name: &rule.name,
                facts: &rule.facts,
                title: &rule.title,
                why: &rule.why,
            },
        }
    }

    pub fn name(&self) -> &str {
        self.text().name
    }

    pub fn title(&self, module: &Module, facts: &[Captured]) -> Vec<Piece> {
        self.fill_in(module, self.text().title, facts)
    }

    pub fn why(&self, module: &Module, facts: &[Captured]) -> Vec<Piece> {
        self.fill_in(module, self.text().why, facts)
    }

    /// Any words in which this rule's facts are named.
    pub fn fill_in(&self, module: &Module, words: &str, facts: &[Captured]) -> Vec<Piece> {
        fill_in(module, words, |name| self.place_of(name), facts)
    }

    /// Whether the title shows the fact at this place on its own.
    pub fn has_in_title(&self, place: usize) -> bool {
        let Rule { facts, title, .. } = self.text();
        facts
            .split(' ')
            .nth(place)
            .is_some_and(|name| title.contains(&format!("{{{name}}}")))
    }

    fn place_of(&self, name: &str) -> Option<usize> {
        self.text().facts.split(' ').position(|known| known == name)
    }
}

/// Rules of one name are one kind of step, in different words.
impl PartialEq for SharedRule {
    fn eq(&self, other: &Self) -> bool {
        self.name() == other.name()
    }
}

impl Eq for SharedRule {}

impl Hash for SharedRule {
    fn hash<H: Hasher>(&self, state: &mut H) {
        self.name().hash(state);
    }
}

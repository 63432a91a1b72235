//! Turns the words that a script gives a step into a rule and facts, so that the names in them can
//! be hovered and the step can be found again.

use std::fmt::Write;

use rustc_hash::FxHashMap;

use super::turn::Turn;
use super::wire::{Argument, Error, Request, Thing};
use crate::ir::{Global, Module};
use crate::trace::{Fact, Rule, SharedRule};

const LONGEST_TITLE: usize = 200;
const LONGEST_REASON: usize = 1000;

#[derive(Clone)]
pub struct Words {
    title: String,
    why: String,
    /// What the script has lately turned into text, and so may have put into these.
    mentioned: Vec<Thing>,
}

/// All that a step begins with.
#[derive(Clone)]
pub struct Heading {
    pub function: Option<Global>,
    pub rule: SharedRule,
    /// The first is its subject.
    pub facts: Vec<Fact>,
}

impl Words {
    pub fn read(mut request: Request, module: &Module) -> Result<Self, Error> {
        let mut text = |longest| {
            let mut text = request.take().text(module)?.replace(['\n', '\r'], " ");
            if text.len() > longest {
                text.replace_range(text.floor_char_boundary(longest).., "…");
            }
            Ok(text)
        };
        let (title, why) = (text(LONGEST_TITLE)?, text(LONGEST_REASON)?);
        let mentioned = request.take().list(module)?.into_iter().rev();
        let mentioned = mentioned.filter_map(|argument| match argument {
            Argument::Thing(thing @ Thing::Local(..)) => Some(thing),
            _ => None,
        });
        Ok(Self {
            title,
            why,
            mentioned: mentioned.collect(),
        })
    }
}

/// The rules that a script has made, so that steps with the same words share one.
#[derive(Default)]
pub struct Rules(FxHashMap<(String, String, usize), SharedRule>);

impl Rules {
    fn with_words(&mut self, title: String, why: String, facts: usize) -> SharedRule {
        let made = self.0.entry((title, why, facts));
        let rule = made.or_insert_with_key(|(title, why, facts)| {
            let is_word = |word: &&str| word.chars().all(char::is_alphabetic);
            let words = Vec::from_iter(title.split_whitespace().filter(is_word).take(4));
            let names = Vec::from_iter((0..*facts).map(|index| format!("#{index}")));
            SharedRule::from(Rule {
                name: if words.is_empty() {
                    "step".to_owned()
                } else {
                    words.join("-")
                },
                facts: names.join(" "),
                title: title.clone(),
                why: why.clone(),
            })
        });
        rule.clone()
    }

    pub fn with_reason(&self, rule: &SharedRule, why: String) -> SharedRule {
        let Rule {
            name, facts, title, ..
        } = rule.text();
        let [name, facts, title] = [name, facts, title].map(str::to_owned);
        Rule {
            name,
            facts,
            title,
            why,
        }
        .into()
    }
}

impl Turn<'_, '_> {
    /// `cause` is the heading of the step's first edit, whose subject becomes the step's.
    pub fn heading(&mut self, words: &Words, cause: Option<&Heading>) -> Heading {
        let module = self.cx.module();
        let named = Vec::from_iter(words.mentioned.iter().map(|&it| (it.name(module), it)));
        let is_in_title = |(name, _): &&(String, Thing)| words.title.contains(name);
        let function = (cause.and_then(|it| it.function).or(self.home))
            .or_else(|| named.iter().find(is_in_title)?.1.function())
            .filter(|&it| module.body(it).is_some());
        let mut finder = Finder {
            module,
            function,
            named,
            facts: Vec::from_iter(cause.and_then(|it| it.facts.first().copied())),
        };
        let title = finder.with_placeholders(&words.title);
        let why = match words.why.trim() {
            "" => format!("{} gave no reason.", self.text.file),
            why => finder.with_placeholders(why),
        };
        let facts = finder.facts;
        Heading {
            function,
            rule: self.kept.rules.with_words(title, why, facts.len()),
            facts,
        }
    }
}

struct Finder<'a> {
    module: &'a Module,
    function: Option<Global>,
    named: Vec<(String, Thing)>,
    facts: Vec<Fact>,
}

impl Finder<'_> {
    fn with_placeholders(&mut self, mut rest: &str) -> String {
        let mut template = String::new();
        while let Some(letter) = rest.chars().next() {
            let Some((length, fact)) = self.fact_at(rest) else {
                template.push(letter);
                rest = &rest[letter.len_utf8()..];
                continue;
            };
            let index = self.facts.iter().position(|&it| it == fact);
            let _ = write!(template, "{{#{}}}", index.unwrap_or(self.facts.len()));
            self.facts.extend(index.is_none().then_some(fact));
            rest = &rest[length..];
        }
        template
    }

    /// What the text begins by naming, and the length of that name.
    fn fact_at(&self, text: &str) -> Option<(usize, Fact)> {
        let is_in_name = |letter: char| letter.is_alphanumeric() || "._$-".contains(letter);
        let after_sigil = text.strip_prefix(['%', '@']);
        let name = after_sigil.map(|rest| {
            let length = rest.find(|it| !is_in_name(it)).unwrap_or(rest.len());
            text[..=length].trim_end_matches(['.', '-'])
        });
        for (spelled, thing) in &self.named {
            let is_whole = name.is_none_or(|name| name.len() <= spelled.len());
            if let Thing::Local(function, value) = *thing
                && Some(function) == self.function
                && text.starts_with(spelled)
                && is_whole
            {
                return Some((spelled.len(), value.into()));
            }
        }
        let name = name.filter(|it| it.len() > 1)?;
        let parsed = self.module.pool().parse_name(name);
        let fact = match name.starts_with('@') {
            true => self.module.named(parsed)?.into(),
            false => self.module.function(self.function?).named(parsed)?.into(),
        };
        Some((name.len(), fact))
    }
}

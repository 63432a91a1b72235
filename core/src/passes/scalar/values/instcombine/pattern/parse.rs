//! Reads a rule's text. That is part of the program and never the user's, so a mistake is a panic,
//! which any test meets at once.

use std::iter::Peekable;
use std::vec::IntoIter;

use super::questions::Question;
use super::{InstTerm, Literal, Pattern, Term, Variable};
use crate::ir::{Flags, IntPredicate, Op};

/// Names for the lists of alternatives that many rules need.
const LISTS: &[(&str, &str)] = &[
    ("cmp", "eq|ne|ugt|uge|ult|ule|sgt|sge|slt|sle"),
    ("cmp_opposite", "ne|eq|ule|ult|uge|ugt|sle|slt|sge|sgt"),
    ("cmp_unsigned", "eq|ne|ugt|uge|ult|ule|ugt|uge|ult|ule"),
    ("signed", "eq|ne|sgt|sge|slt|sle"),
    ("unsigned", "eq|ne|ugt|uge|ult|ule"),
    ("bitwise", "and|or|xor"),
    ("shift", "shl|lshr|ashr"),
    // The low bits of these depend only on the low bits of their operands.
    ("modular", "add|sub|mul|and|or|xor"),
];

/// The patterns that a rule stands for: each alternative, with its operands in each order.
pub fn parse(text: &'static str) -> Vec<Pattern> {
    let words = words(text);
    let count = words
        .iter()
        .map(|word| word.split('|').count())
        .max()
        .unwrap_or(1);
    let alternative = |index: usize| {
        let choose = |word: &&'static str| match word.split('|').count() {
            1 => *word,
            length if length == count => word.split('|').nth(index).unwrap_or_default(),
            _ => panic!("the lists in {text} differ in length"),
        };
        let chosen: Vec<&str> = words.iter().map(choose).collect();
        Parser {
            words: chosen.into_iter().peekable(),
            text,
        }
        .rule()
    };
    (0..count)
        .map(alternative)
        .flat_map(in_every_order)
        .collect()
}

/// Each mark is a word of its own, so a flag belongs to a whole list: `add|sub.nsw`.
fn words(text: &'static str) -> Vec<&'static str> {
    let mut words = Vec::new();
    let mut rest = text.trim_start();
    while let Some(first) = rest.chars().next() {
        let is_number = first == '-' || first.is_ascii_digit();
        let ends_word = |next: char| " ()@:?".contains(next) || (next == '.' && !is_number);
        let (word, after) = rest.split_at(rest.find(ends_word).unwrap_or(rest.len()).max(1));
        let list = LISTS.iter().find(|&&(name, _)| name == word);
        words.push(list.map_or(word, |&(_, list)| list));
        rest = after.trim_start();
    }
    words
}

struct Parser {
    words: Peekable<IntoIter<&'static str>>,
    text: &'static str,
}

impl Parser {
    fn take(&mut self, word: &str) -> bool {
        self.words.next_if_eq(&word).is_some()
    }

    fn read<T>(&mut self, meaning: impl FnOnce(&str) -> Option<T>) -> T {
        let word = self.words.next().unwrap_or_default();
        meaning(word).unwrap_or_else(|| panic!("\"{word}\" is out of place in {}", self.text))
    }

    fn expect(&mut self, wanted: &str) {
        self.read(|word| (word == wanted).then_some(()));
    }

    /// rule = term ("if" term ("&&" term)*)? "=>" (term | "missed")
    fn rule(mut self) -> Pattern {
        let left = self.term();
        let mut conditions = Vec::new();
        while self.take("if") || self.take("&&") {
            conditions.push(self.term());
        }
        self.expect("=>");
        let right = (!self.take("missed")).then(|| self.term());
        self.expect("");
        Pattern {
            left,
            conditions,
            right,
        }
    }

    /// term = literal | variable | (variable "@")? "(" operation
    fn term(&mut self) -> Term {
        if self.take("(") {
            return self.operation(None);
        }
        match self.read(leaf) {
            Term::Variable(name) if self.take("@") => {
                self.expect("(");
                self.operation(Some(name))
            }
            leaf => leaf,
        }
    }

    /// operation = (question | op ("." flag "?"?)* (":" variable)?) term* ")"
    fn operation(&mut self, name: Option<Variable>) -> Term {
        if let Some(question) = self
            .words
            .peek()
            .and_then(|word| word.parse::<Question>().ok())
        {
            self.words.next();
            return Term::Question(question, self.operands());
        }
        let op = self.read(op);
        let (mut flags, mut inherited_flags) = (Flags::empty(), Flags::empty());
        while self.take(".") {
            let flag = self.read(|word| Flags::from_name(&word.to_uppercase()));
            if self.take("?") {
                inherited_flags |= flag;
            } else {
                flags |= flag;
            }
        }
        let type_of = self.take(":").then(|| self.read(Variable::named));
        let operands = self.operands();
        Term::Inst(Box::new(InstTerm {
            op,
            flags,
            inherited_flags,
            name,
            type_of,
            operands,
        }))
    }

    fn operands(&mut self) -> Vec<Term> {
        std::iter::from_fn(|| (!self.take(")")).then(|| self.term())).collect()
    }
}

fn leaf(word: &str) -> Option<Term> {
    Some(Term::Literal(match word {
        "true" | "false" => Literal::Bool(word == "true"),
        "MIN" => Literal::SignedMin,
        "MAX" => Literal::SignedMax,
        _ if word.contains('.') => Literal::Float(word.parse().ok()?),
        _ if let Ok(number) = word.parse() => Literal::Int(number),
        _ => return Variable::named(word).map(Term::Variable),
    }))
}

fn op(word: &str) -> Option<Op> {
    match word {
        "select" => Some(Op::Select),
        "fneg" => Some(Op::FNeg),
        "freeze" => Some(Op::Freeze),
        _ if let Ok(op) = word.parse() => Some(Op::Binary(op)),
        _ if let Ok(op) = word.parse() => Some(Op::Cast(op)),
        _ => word.parse().ok().map(Op::ICmp),
    }
}

/// Spelling the orders out here means that matching never has to backtrack.
fn in_every_order(pattern: Pattern) -> Vec<Pattern> {
    // Other passes ask for simplifications before any constant has been moved to the right.
    let lefts = orders(&pattern.left, pattern.makes_no_instruction());
    lefts
        .into_iter()
        .map(|left| Pattern {
            left,
            ..pattern.clone()
        })
        .collect()
}

fn orders(term: &Term, constant_may_come_first: bool) -> Vec<Term> {
    let Term::Inst(inst) = term else {
        return vec![term.clone()];
    };
    let mut lists = vec![Vec::new()];
    for operand in &inst.operands {
        let choices = orders(operand, false);
        let extend = |list: &Vec<Term>| -> Vec<Vec<Term>> {
            let with = |choice| [list.as_slice(), std::slice::from_ref(choice)].concat();
            choices.iter().map(with).collect()
        };
        lists = lists.iter().flat_map(extend).collect();
    }
    let commutes = match inst.op {
        Op::Binary(op) => op.is_commutative(),
        op => matches!(op, Op::ICmp(IntPredicate::Eq | IntPredicate::Ne)),
    };
    if commutes && (constant_may_come_first || !inst.operands[1].is_constant()) {
        for mut swapped in lists.clone() {
            swapped.reverse();
            if !lists.contains(&swapped) {
                lists.push(swapped);
            }
        }
    }
    let with_operands = |operands| Term::Inst(Box::new(InstTerm { operands, ..**inst }));
    lists.into_iter().map(with_operands).collect()
}

//! Reads a rule's text, and checks that it makes sense.

use std::ops::Range;

use strum::{IntoEnumIterator, VariantNames};

use super::questions::Question;
use super::{InstTerm, Literal, Pattern, Term, Variable};
use crate::ir::{BinaryOp, CastOp, Flags, IntPredicate, Op};
use crate::text;

/// On the left side of a rule. Each can double the orders in which its operands are tried.
const MOST_MATCHED: usize = 6;
/// In a whole rule. All code that walks them recurses.
const MOST_OPERATIONS: usize = 40;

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

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Author {
    /// The rule runs among all the others of `instcombine`. So it may count on constants standing
    /// on the right, and it must not make more instructions than it leaves unused.
    Passwalk,
    /// The rule applies wherever it matches.
    User,
}

#[derive(Debug)]
pub struct Mistake {
    /// The bytes of the rule's text that it is about.
    pub range: Range<usize>,
    pub message: String,
}

type Parsed<T> = Result<T, Mistake>;

#[derive(Clone)]
struct Word<'a> {
    /// Empty at the end of the rule.
    text: &'a str,
    range: Range<usize>,
}

impl Word<'_> {
    fn mistake<T>(&self, message: impl Into<String>) -> Parsed<T> {
        Err(Mistake {
            range: self.range.clone(),
            message: message.into(),
        })
    }

    fn is_not<T>(&self, expected: &str) -> Parsed<T> {
        match self.text {
            "" => self.mistake(format!("expected {expected}, but the rule ends here")),
            found => self.mistake(format!("expected {expected}, but found `{found}`")),
        }
    }
}

/// The patterns that a rule stands for: each alternative, with its operands in each order.
pub fn parse(text: &str, author: Author) -> Parsed<Vec<Pattern>> {
    const MOST_ALTERNATIVES: usize = 32;
    let words = words(text);
    let length = |word: &Word| word.text.split('|').count();
    let count = words.iter().map(length).max().unwrap_or(1);
    for word in &words {
        if length(word) > MOST_ALTERNATIVES {
            return word.mistake(format!(
                "a list can have at most {MOST_ALTERNATIVES} alternatives"
            ));
        } else if ![1, count].contains(&length(word)) {
            return word.mistake(format!(
                "the lists of a rule advance together, so this one needs {count} alternatives too"
            ));
        }
    }
    let mut patterns = Vec::new();
    for index in 0..count {
        let mut words = words.clone();
        for word in &mut words {
            word.text = word.text.split('|').nth(index).unwrap_or(word.text);
        }
        let parser = Parser {
            words,
            next: 0,
            author,
            names: vec![String::new()],
            is_on_left: true,
            operations: 0,
        };
        patterns.extend(in_every_order(parser.rule()?));
    }
    Ok(patterns)
}

/// Each mark is a word of its own, so a flag belongs to a whole list: `add|sub.nsw`.
fn words(text: &str) -> Vec<Word<'_>> {
    let mut words = Vec::<Word>::new();
    let mut rest = text.trim_start();
    while let Some(first) = rest.chars().next() {
        let is_number = first == '-' || first.is_ascii_digit();
        let is_inside = |next: char| {
            next.is_alphanumeric() || "_%|-".contains(next) || (next == '.' && is_number)
        };
        let length = match rest.find(|next| !is_inside(next)).unwrap_or(rest.len()) {
            0 if rest.starts_with("=>") || rest.starts_with("&&") => 2,
            0 => first.len_utf8(),
            length => length,
        };
        let (word, after) = rest.split_at(length);
        // Only an operation can be a named list, so a variable may have such a name too.
        let is_operation = words.last().is_some_and(|last| last.text == "(");
        let list = LISTS
            .iter()
            .find(|&&(name, _)| is_operation && name == word);
        let start = text.len() - rest.len();
        words.push(Word {
            text: list.map_or(word, |&(_, list)| list),
            range: start..start + length,
        });
        rest = after.trim_start();
    }
    let end = text.trim_end().len();
    words.push(Word {
        text: "",
        range: end..end,
    });
    words
}

struct Parser<'a> {
    /// The last is the end of the rule.
    words: Vec<Word<'a>>,
    next: usize,
    author: Author,
    names: Vec<String>,
    /// Only the left side brings in new variables.
    is_on_left: bool,
    operations: usize,
}

impl<'a> Parser<'a> {
    fn peek(&self) -> Word<'a> {
        self.words[self.next.min(self.words.len() - 1)].clone()
    }

    fn advance(&mut self) -> Word<'a> {
        let word = self.peek();
        self.next += 1;
        word
    }

    fn take(&mut self, text: &str) -> bool {
        let is_next = self.peek().text == text;
        self.next += usize::from(is_next);
        is_next
    }

    fn expect(&mut self, text: &str, expected: &str) -> Parsed<()> {
        match self.take(text) {
            true => Ok(()),
            false => self.peek().is_not(expected),
        }
    }

    /// rule = term ("if" term ("&&" term)*)? "=>" (term | "missed")
    fn rule(mut self) -> Parsed<Pattern> {
        let first = self.peek();
        let left = self.term()?;
        let Term::Inst(root) = &left else {
            return first.is_not("an instruction such as `(add x 0)`");
        };
        if self.operations > MOST_MATCHED {
            return first.mistake(format!(
                "a rule can match at most {MOST_MATCHED} instructions"
            ));
        }
        // The root is `r`, unless the rule has another use for that name.
        let is_taken = self.names.iter().any(|name| name == "r");
        self.names[0] = if is_taken { "(root)" } else { "r" }.to_owned();
        self.is_on_left = false;
        let mut conditions = Vec::new();
        while self.take("if") || self.take("&&") {
            conditions.push(self.term()?);
        }
        self.expect("=>", "`=>` or `if`")?;
        let start = self.peek();
        let right = (!self.take("missed")).then(|| self.term()).transpose()?;
        let mut roots = [Variable::ROOT].into_iter().chain(root.name);
        if roots.any(|root| right.as_ref().is_some_and(|it| it.uses_of(root) > 0)) {
            return start
                .mistake("the right side replaces the matched instruction, so it cannot use it");
        }
        if self.next + 1 < self.words.len() {
            return self.peek().is_not("the end of the rule");
        }
        Ok(Pattern {
            left,
            conditions,
            right,
            names: self.names,
            author: self.author,
        })
    }

    /// term = literal | variable | (variable "@")? "(" operation
    fn term(&mut self) -> Parsed<Term> {
        if self.take("(") {
            return self.operation(None);
        }
        let word = self.advance();
        if let Some(literal) = literal(word.text) {
            return Ok(Term::Literal(literal));
        }
        let variable = self.variable(&word)?;
        if !self.is_on_left || !self.take("@") {
            return Ok(Term::Variable(variable));
        }
        self.expect("(", "`(` and the instruction that gets this name")?;
        self.operation(Some(variable))
    }

    fn variable(&mut self, word: &Word) -> Parsed<Variable> {
        let name = word.text;
        let begins_as_name =
            name.starts_with(|first: char| first.is_alphabetic() || "_%".contains(first));
        if !begins_as_name || name.contains('-') || ["if", "missed"].contains(&name) {
            return word.is_not("a variable, a number or `(`");
        }
        let index = match self.names.iter().position(|known| known == name) {
            Some(index) => index,
            None if !self.is_on_left => {
                return word.mistake(format!(
                    "`{name}` is not on the left side, so it stands for nothing"
                ));
            }
            None if self.names.len() == Variable::MOST => {
                return word.mistake(format!(
                    "a rule can have at most {} variables",
                    Variable::MOST - 1
                ));
            }
            None => {
                self.names.push(name.to_owned());
                self.names.len() - 1
            }
        };
        Ok(Variable::new(index, name))
    }

    /// operation = (question | op ("." flag "?"?)* (":" variable)?) term* ")"
    fn operation(&mut self, name: Option<Variable>) -> Parsed<Term> {
        let word = self.advance();
        self.operations += 1;
        if self.operations > MOST_OPERATIONS {
            return word.mistake(format!(
                "a rule can have at most {MOST_OPERATIONS} operations"
            ));
        }
        if let Ok(question) = word.text.parse::<Question>() {
            if self.is_on_left {
                return word.mistake(format!(
                    "`{}` is a question and no instruction, so it belongs after `if` or `=>`",
                    word.text
                ));
            }
            return Ok(Term::Question(
                question,
                self.operands(&word, question.operand_count())?,
            ));
        }
        let op = op(&word)?;
        let (flags, inherited_flags) = self.flags(op)?;
        let mut type_of = None;
        if !self.is_on_left && matches!(op, Op::Cast(_)) && self.take(":") {
            let typed = self.advance();
            type_of = Some(self.variable(&typed)?);
        }
        let count = match op {
            Op::Select => 3,
            Op::Binary(_) | Op::ICmp(_) => 2,
            _ => 1,
        };
        let mut operands = self.operands(&word, count)?;
        // Nobody who writes `(sdiv x 2)` means the two bits of `i2 -2`.
        for operand in operands
            .iter_mut()
            .filter(|_| self.author == Author::User && is_signed(op))
        {
            if let Term::Literal(Literal::Int(value)) = *operand {
                *operand = Term::Literal(Literal::Signed(value));
            }
        }
        Ok(Term::Inst(Box::new(InstTerm {
            op,
            flags,
            inherited_flags,
            name,
            type_of,
            operands,
        })))
    }

    /// The plain ones, and those with a `?`.
    fn flags(&mut self, op: Op) -> Parsed<(Flags, Flags)> {
        let (mut plain, mut inherited) = (Flags::empty(), Flags::empty());
        while self.take(".") {
            let word = self.advance();
            let Some(flag) = Flags::from_name(&word.text.to_uppercase()) else {
                return word.is_not("a flag such as `nsw`");
            };
            if !self.is_on_left && self.take("?") {
                inherited |= flag;
            } else if op.allowed_flags().contains(flag) {
                plain |= flag;
            } else {
                return word.mistake(format!(
                    "`{}` cannot have the flag `{}`",
                    op.mnemonic(),
                    word.text
                ));
            }
        }
        Ok((plain, inherited))
    }

    fn operands(&mut self, operation: &Word, count: usize) -> Parsed<Vec<Term>> {
        let mut operands = Vec::new();
        while !self.take(")") {
            if ["", "=>", "if", "&&"].contains(&self.peek().text) {
                return self
                    .peek()
                    .is_not(&format!("`)` to close `({}`", operation.text));
            }
            operands.push(self.term()?);
        }
        if operands.len() != count {
            let (name, found) = (operation.text, operands.len());
            let noun = if count == 1 { "operand" } else { "operands" };
            return operation.mistake(format!(
                "`{name}` takes {count} {noun}, and has {found} here"
            ));
        }
        Ok(operands)
    }
}

fn is_signed(op: Op) -> bool {
    match op {
        Op::ICmp(predicate) => predicate.is_signed(),
        _ => matches!(op, Op::Binary(BinaryOp::SDiv | BinaryOp::SRem)),
    }
}

fn literal(word: &str) -> Option<Literal> {
    Some(match word {
        "true" | "false" => Literal::Bool(word == "true"),
        "MIN" => Literal::SignedMin,
        "MAX" => Literal::SignedMax,
        _ if let Some(digits) = word.strip_prefix("0x") => {
            Literal::Int(i128::from_str_radix(digits, 16).ok()?)
        }
        _ if word.contains('.') => Literal::Float(word.parse().ok()?),
        _ => Literal::Int(word.parse().ok()?),
    })
}

fn op(word: &Word) -> Parsed<Op> {
    let binary = BinaryOp::iter().map(Op::Binary);
    let plain =
        binary
            .chain(CastOp::iter().map(Op::Cast))
            .chain([Op::Select, Op::FNeg, Op::Freeze]);
    let comparisons = IntPredicate::iter().map(|it| (it.into(), Op::ICmp(it)));
    let all = plain.map(|op| (op.mnemonic(), op)).chain(comparisons);
    if let Some((_, op)) = all.clone().find(|it| it.0 == word.text) {
        return Ok(op);
    }
    let known = all.map(|it| it.0).chain(Question::VARIANTS.iter().copied());
    match text::nearest(word.text, known) {
        _ if word.text == "icmp" => {
            word.mistake("a comparison goes by its predicate, as in `(slt x y)`")
        }
        Some(near) => word.mistake(format!(
            "`{}` is no operation; the nearest is `{near}`",
            word.text
        )),
        None => word.is_not("an operation on numbers, such as `add`"),
    }
}

/// Spelling the orders out here means that matching never has to backtrack.
fn in_every_order(pattern: Pattern) -> Vec<Pattern> {
    // Other passes ask for simplifications before any constant has been moved to the right.
    let lefts = orders(
        &pattern.left,
        pattern.author,
        pattern.makes_no_instruction(),
    );
    lefts
        .into_iter()
        .map(|left| Pattern {
            left,
            ..pattern.clone()
        })
        .collect()
}

fn orders(term: &Term, author: Author, constant_may_come_first: bool) -> Vec<Term> {
    let Term::Inst(inst) = term else {
        return vec![term.clone()];
    };
    let mut lists = vec![Vec::new()];
    for operand in &inst.operands {
        let choices = orders(operand, author, false);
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
    if commutes
        && (author == Author::User || constant_may_come_first || !inst.operands[1].is_constant())
    {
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

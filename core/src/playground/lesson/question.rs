//! Questions: what they ask for, and which replies are right.

use std::collections::BTreeSet;

use serde::{Deserialize, Serialize};

use super::{Fault, Points, fields};

#[derive(Clone, Default)]
pub struct Question {
    pub line: u32,
    pub text: String,
    pub form: Form,
    pub choices: Vec<String>,
    pub key: Key,
    /// What is shown once the student has answered.
    pub explanation: String,
    /// A question with points is graded: the students' copy has no key and no explanation.
    pub points: Option<Points>,
}

/// What the student gives.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, strum::Display, strum::EnumString)]
#[strum(serialize_all = "lowercase")]
pub enum Form {
    #[default]
    One,
    Several,
    Number,
    Text,
    Set,
}

/// What is right.
#[derive(Clone, Debug, Default, PartialEq)]
pub enum Key {
    #[default]
    Withheld,
    /// Any of these where one is chosen, and else all of them.
    Choices(BTreeSet<usize>),
    Number {
        value: f64,
        within: f64,
    },
    /// Any of these, whatever the case and the spacing.
    Texts(Vec<String>),
    Members(Vec<String>),
    /// That set of this analysis, at the page's step.
    Analysis(String, SetName),
}

/// One of the sets that an analysis computes, written as `@f %loop in`.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct SetName {
    pub function: String,
    pub block: String,
    pub label: String,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Reply {
    Choices(Vec<usize>),
    Text(String),
}

impl Reply {
    pub fn is_empty(&self) -> bool {
        match self {
            Self::Choices(choices) => choices.is_empty(),
            Self::Text(text) => text.trim().is_empty(),
        }
    }
}

impl std::str::FromStr for SetName {
    type Err = String;

    fn from_str(text: &str) -> Result<Self, String> {
        match Vec::from_iter(text.split_whitespace())[..] {
            [function, block, ref label @ ..]
                if function.starts_with('@') && block.starts_with('%') && !label.is_empty() =>
            {
                Ok(Self {
                    function: function.to_owned(),
                    block: block.to_owned(),
                    label: label.join(" "),
                })
            }
            _ => Err("name a set by its function, its block and its label: `@f %loop in`".into()),
        }
    }
}

impl std::fmt::Display for SetName {
    fn fmt(&self, formatter: &mut std::fmt::Formatter) -> std::fmt::Result {
        let (function, block, label) = (&self.function, &self.block, &self.label);
        write!(formatter, "`{label}` of {block} in {function}")
    }
}

/// The members of a set that is written as `{%a, %b}`, with or without the braces.
pub fn members(text: &str) -> Vec<String> {
    let listed = text.trim().trim_matches(['{', '}', '∅']).split(',');
    let listed = listed.map(str::trim).filter(|member| !member.is_empty());
    listed.map(str::to_owned).collect()
}

/// What two spellings of one member have in common.
pub fn member_key(member: &str) -> String {
    member.replace(|it: char| it == '%' || it.is_whitespace(), "")
}

/// A decimal number or a fraction.
fn number(text: &str) -> Option<f64> {
    let part = |text: &str| text.trim().replace('−', "-").parse::<f64>().ok();
    let number = match text.split_once('/') {
        Some((above, below)) => part(above)? / part(below)?,
        None => part(text)?,
    };
    number.is_finite().then_some(number)
}

fn words(text: &str) -> Vec<String> {
    let words = text.split_whitespace();
    let bare = |word: &str| word.trim_matches(['`', '.']).to_lowercase();
    words.map(bare).collect()
}

impl Form {
    /// What is wrong with the way a reply is written, if anything is.
    pub fn objection(self, text: &str) -> Option<&'static str> {
        let is_no_number = self == Self::Number && number(text).is_none();
        is_no_number.then_some("Give a number, such as 12, 0.5 or 1/3.")
    }
}

impl Key {
    /// An analysis's set must have been looked up, and so have become [`Key::Members`].
    pub fn accepts(&self, form: Form, reply: &Reply) -> bool {
        match (self, reply) {
            (Self::Choices(right), Reply::Choices(chosen)) if form == Form::One => {
                matches!(chosen[..], [one] if right.contains(&one))
            }
            (Self::Choices(right), Reply::Choices(chosen)) => {
                *right == chosen.iter().copied().collect()
            }
            (&Self::Number { value, within }, Reply::Text(text)) => {
                // Decimals are not exact in binary, and the bound itself counts as within.
                let slack = (value.abs() + within) * 4.0 * f64::EPSILON;
                number(text).is_some_and(|given| (given - value).abs() <= within + slack)
            }
            (Self::Texts(right), Reply::Text(text)) => {
                right.iter().any(|it| words(it) == words(text))
            }
            (Self::Members(right), Reply::Text(text)) => {
                let keys =
                    |set: &[String]| BTreeSet::from_iter(set.iter().map(|it| member_key(it)));
                keys(right) == keys(&members(text))
            }
            _ => false,
        }
    }

    /// A right reply, if the key is known.
    pub fn reply(&self, form: Form) -> Option<Reply> {
        Some(match self {
            Self::Choices(right) => {
                let count = if form == Form::One { 1 } else { right.len() };
                Reply::Choices(right.iter().copied().take(count).collect())
            }
            Self::Number { value, .. } => Reply::Text(value.to_string()),
            Self::Texts(right) => Reply::Text(right.first()?.clone()),
            Self::Members(right) => Reply::Text(format!("{{{}}}", right.join(", "))),
            Self::Withheld | Self::Analysis(..) => return None,
        })
    }
}

/// A question that is being read.
#[derive(Default)]
pub(super) struct Unfinished {
    question: Question,
    marked: BTreeSet<usize>,
    form: Option<Form>,
    key: Option<Key>,
    within: Option<f64>,
    /// All further text is the explanation.
    is_asked: bool,
}

impl Unfinished {
    pub fn new(line: u32, text: String) -> Self {
        let mut new = Self::default();
        (new.question.line, new.question.text) = (line, text);
        new
    }

    /// Takes a block of Markdown, and says whether it is part of the answer.
    pub fn add(&mut self, source: &str) -> bool {
        let choice = |line: &str| {
            let (mark, text) = line
                .strip_prefix(['-', '*'])?
                .trim_start()
                .strip_prefix('[')?
                .split_once(']')?;
            Some((text.trim().to_owned(), mark.eq_ignore_ascii_case("x")))
        };
        let question = &mut self.question;
        if question.choices.is_empty() && self.key.is_none() && choice(source).is_some() {
            for line in source.trim_end().lines() {
                match (choice(line), question.choices.last_mut()) {
                    (Some((text, is_right)), _) => {
                        self.marked
                            .extend(is_right.then_some(question.choices.len()));
                        question.choices.push(text);
                    }
                    (None, Some(text)) => *text += &format!(" {}", line.trim()),
                    (None, None) => {}
                }
            }
            self.is_asked = true;
        } else if self.is_asked {
            question.explanation += &format!("{source}\n\n");
        } else {
            question.text += &format!("\n\n{source}");
        }
        self.is_asked
    }

    /// Reads an `answer` fence.
    pub fn read_answer(&mut self, fence: &str, first_line: u32) -> Result<(), Fault> {
        self.is_asked = true;
        fields::each(fence, first_line, |_, key, value| self.read(key, value))
    }

    fn read(&mut self, key: &str, value: &str) -> Result<(), String> {
        let number = || number(value).ok_or(format!("`{value}` is not a number"));
        let answer = match (key, &mut self.key) {
            ("points", _) => {
                return fields::set_once(&mut self.question.points, key, value.parse()?);
            }
            ("within", _) => return fields::set_once(&mut self.within, key, number()?.abs()),
            ("form", _) => {
                let form = value.parse();
                let form = form.map_err(|_| "the forms are one, several, number, text and set")?;
                return fields::set_once(&mut self.form, key, form);
            }
            ("text", Some(Key::Texts(texts))) => {
                texts.push(value.to_owned());
                return Ok(());
            }
            ("text", _) => Key::Texts(vec![value.to_owned()]),
            ("number", _) => Key::Number {
                value: number()?,
                within: 0.0,
            },
            ("set", _) if value.starts_with('{') => Key::Members(members(value)),
            ("set", _) => {
                let (analysis, name) = value.split_once(' ').ok_or(
                    "a set is its members, as in `{%a, %b}`, or an analysis's, as in `liveness @f %loop in`",
                )?;
                Key::Analysis(analysis.to_owned(), name.parse()?)
            }
            _ => {
                return Err(fields::unknown(
                    key,
                    "number, within, text, set, form, points",
                ));
            }
        };
        match self.key.replace(answer) {
            Some(_) => Err("the question has an answer already".into()),
            None => Ok(()),
        }
    }

    /// In format 1, any one of several right choices is right.
    pub fn finish(self, page: &str, version: u32, is_handout: bool) -> Result<Question, Fault> {
        let mut question = self.question;
        let line = question.line;
        let refuse = |cause: &str| {
            Err(Fault::new(
                line,
                format!("the question in “{page}” {cause}"),
            ))
        };
        let has_choices = !question.choices.is_empty();
        let natural = match &self.key {
            Some(_) if has_choices => return refuse("has both choices and another answer"),
            Some(Key::Number { .. }) => Form::Number,
            Some(Key::Texts(_)) => Form::Text,
            Some(_) => Form::Set,
            None if version > 1 && self.marked.len() > 1 => Form::Several,
            None => Form::One,
        };
        question.form = self.form.unwrap_or(natural);
        let is_choice = matches!(question.form, Form::One | Form::Several);
        question.key = match self.key {
            Some(key) if question.form == natural => key,
            None if is_choice && !self.marked.is_empty() => Key::Choices(self.marked),
            None if is_handout && question.points.is_some() && is_choice == has_choices => {
                Key::Withheld
            }
            None if is_choice => return refuse("needs a right choice, marked `- [x]`"),
            _ => return refuse(&format!("has no answer of the form `{}`", question.form)),
        };
        match (&mut question.key, self.within) {
            (Key::Number { within, .. }, Some(given)) => *within = given,
            (_, Some(_)) => return refuse("has `within`, which is only for a number"),
            (_, None) => {}
        }
        Ok(question)
    }
}

//! Puts the C beside the IR in a reason: "%48 (d[i][k]) must load again".

use super::sources::Sources;
use super::{Token, TokenClass};
use crate::ir::Pool;
use crate::trace::{Captured, Phrase};

/// A longer expression would bury the sentence.
const LONGEST: usize = 40;
const MOST_IN_A_SENTENCE: usize = 4;

/// Adds each instruction's source after its first mention.
pub fn add(sentence: &mut Vec<Token>, facts: &[Captured], pool: &Pool, sources: &Sources) {
    let mut said = Vec::new();
    for fact in facts {
        if said.len() < MOST_IN_A_SENTENCE
            && let Some(name) = fact.spelled_name(pool)
            && let Some(source) = expression(fact, sources)
            && !is_plain_from(&name, &source)
            && !said.contains(&source)
            && let Some(mention) = first_without_gloss(sentence, &name)
        {
            let gloss = Token {
                class: TokenClass::Comment,
                ..Token::plain(format!(" ({source})"))
            };
            sentence.insert(mention + 1, gloss);
            said.push(source);
        }
    }
}

/// The C that an instruction was made from, on one line.
pub fn expression(fact: &Captured, sources: &Sources) -> Option<String> {
    // A branch is named by its block and a call by its callee, which the source is not about.
    let is_expression = match fact {
        Captured::Nameless { phrase, .. } => {
            matches!(phrase, Phrase::StoreTo | Phrase::AddressAlone)
        }
        _ => true,
    };
    let text = sources.c_text(fact.span().filter(|_| is_expression)?)?;
    let words: Vec<&str> = text.split_whitespace().take(LONGEST).collect();
    let line = words.join(" ");
    // What a function does as it ends has the place of its closing brace.
    (line.chars().count() <= LONGEST && line != "}").then_some(line)
}

/// `%sum.0` says all that `sum` would.
fn is_plain_from(name: &str, source: &str) -> bool {
    name[1..].split('.').next() == Some(source)
}

fn first_without_gloss(sentence: &[Token], name: &str) -> Option<usize> {
    let has_gloss = |index: usize| {
        let next = sentence.get(index + 1);
        next.is_some_and(|it| it.class == TokenClass::Comment || it.text.starts_with(" = "))
    };
    (0..sentence.len()).find(|&index| sentence[index].text == name && !has_gloss(index))
}

//! The preprocessor: from a file and what it includes to one list of tokens for the parser.
//!
//! Tokens come from two stacks. `open` holds the files that are being read, and directives are
//! obeyed as they go by. `pending` holds what macros have expanded to, and is read first.

mod condition;
mod directives;
mod expand;
mod include;
mod macros;
mod pragmas;

use std::rc::Rc;

use rustc_hash::{FxHashMap, FxHashSet};

use self::macros::Macro;
pub use self::pragmas::Pragmas;
use super::diagnostics::{Diagnostics, Parsed, quoted};
use super::finders::Finder;
use super::lexer::{self, Whereabouts};
use super::token::{Kind, Texts, Token, keyword};
use super::{File, headers};
use crate::ir::Span;
use crate::text::ABOUT_BAD_BYTES;

/// How many tokens macros and repeated includes may make, beyond a few for each one in the input.
const TOKEN_BUDGET: usize = 3_000_000;
const BUDGET_FOR_EACH_TOKEN: usize = 16;
/// A long string counts as many tokens.
const BYTES_FOR_A_TOKEN: usize = 16;

/// A translation unit, ready for the parser.
pub struct Preprocessed<'a> {
    /// The last is [`Kind::End`].
    pub tokens: Vec<Token<'a>>,
    pub pragmas: Pragmas<'a>,
}

pub fn preprocess<'a>(
    file: File<'a>,
    finder: &mut dyn Finder<'a>,
    texts: &'a Texts,
    diagnostics: &mut Diagnostics,
) -> Preprocessed<'a> {
    let mut preprocessor = Preprocessor {
        finder,
        texts,
        diagnostics,
        open: Vec::new(),
        pending: Vec::new(),
        macros: FxHashMap::default(),
        pushed_macros: FxHashMap::default(),
        lexed: FxHashMap::default(),
        included_once: FxHashSet::default(),
        pragmas: Pragmas::default(),
        counter: 0,
        budget: TOKEN_BUDGET,
        nesting: 0,
    };
    let mut output = Vec::new();
    // An error that stops the preprocessor is fatal, so the parser will not look at the tokens.
    preprocessor.run(file, &mut output).ok();
    let end = output.last().map_or(Span::default(), |last| last.span);
    output.push(Token::new(Kind::End, "", end));
    Preprocessed {
        tokens: output,
        pragmas: preprocessor.pragmas,
    }
}

struct Preprocessor<'a, 'b> {
    finder: &'b mut dyn Finder<'a>,
    texts: &'a Texts,
    diagnostics: &'b mut Diagnostics,
    open: Vec<OpenFile<'a>>,
    /// The next token is the last.
    pending: Vec<Token<'a>>,
    macros: FxHashMap<&'a str, Rc<Macro<'a>>>,
    /// What `#pragma push_macro` has put aside.
    pushed_macros: FxHashMap<&'a str, Vec<Option<Rc<Macro<'a>>>>>,
    /// The tokens of each input file that has been read, by its name.
    lexed: FxHashMap<&'a str, Rc<[Token<'a>]>>,
    included_once: FxHashSet<&'a str>,
    pragmas: Pragmas<'a>,
    /// The next value of `__COUNTER__`.
    counter: u32,
    budget: usize,
    /// How many macro arguments are being expanded, one inside another.
    nesting: u32,
}

struct OpenFile<'a> {
    name: &'a str,
    tokens: Rc<[Token<'a>]>,
    position: usize,
    /// The `#if`s that are open in it.
    conditionals: Vec<directives::Conditional>,
    /// What `__FILE__` gives, and what is added for `__LINE__`. `#line` changes them.
    claimed_name: &'a str,
    line_shift: i64,
}

impl<'a> Preprocessor<'a, '_> {
    fn run(&mut self, file: File<'a>, output: &mut Vec<Token<'a>>) -> Parsed<()> {
        self.open_input(file, Span::default())?;
        let as_directive = |define: &String| {
            let (name, value) = define.split_once('=').unwrap_or((define, "1"));
            format!("#define {name} {value}\n")
        };
        let defines: String = file.defines.iter().map(as_directive).collect();
        self.open_text("<command line>", self.texts.keep(defines), Span::default());
        self.open_text("<built-in>", headers::PREDEFINED, Span::default());
        loop {
            let token = self.next_expanded()?;
            match token.kind {
                Kind::End => return Ok(()),
                Kind::Word if token.text == "_Pragma" => {
                    self.pragma_operator(token, output.len())?
                }
                Kind::Pragma => self.pragma(token.text, token.span, output.len())?,
                Kind::Word if let Some(plain) = keyword(token.text) => {
                    output.push(token.replaced_by(Kind::Keyword, plain));
                }
                Kind::Stray => {
                    let message = about_stray(token.text);
                    return Err(self.diagnostics.fatal(token.span, message));
                }
                _ => {
                    self.spend(token.text.len() / BYTES_FOR_A_TOKEN, token.span)?;
                    output.push(token);
                }
            }
        }
    }

    /// The next token as it is, with no macro expanded.
    fn next_raw(&mut self) -> Parsed<Token<'a>> {
        loop {
            match self.pending.pop() {
                Some(token) if token.kind == Kind::MacroEnd => {
                    if let Some(ended) = self.macros.get(token.text) {
                        ended.is_expanding.set(false);
                    }
                }
                Some(token) => return Ok(token),
                None => {
                    let Some(file) = self.open.last_mut() else {
                        return Ok(Token::new(Kind::End, "", Span::default()));
                    };
                    let Some(&token) = file.tokens.get(file.position) else {
                        self.close_file()?;
                        continue;
                    };
                    file.position += 1;
                    self.require_decoded(&[token])?;
                    if !(token.starts_line && token.text == "#") {
                        return Ok(token);
                    }
                    self.directive(token)?;
                }
            }
        }
    }

    /// Bytes that could not be decoded are harmless only in comments and in skipped groups.
    fn require_decoded(&mut self, tokens: &[Token]) -> Parsed<()> {
        match tokens.iter().find(|token| token.kind == Kind::BadBytes) {
            Some(bad) => Err(self.diagnostics.fatal(bad.span, ABOUT_BAD_BYTES)),
            None => Ok(()),
        }
    }

    fn file(&mut self) -> &mut OpenFile<'a> {
        self.open.last_mut().expect("a directive is in a file")
    }

    fn close_file(&mut self) -> Parsed<()> {
        match self.open.pop().and_then(|mut file| file.conditionals.pop()) {
            Some(open) => Err(self.diagnostics.fatal(open.span, "this has no `#endif`")),
            None => Ok(()),
        }
    }

    fn lex(&mut self, text: &'a str, whereabouts: Whereabouts) -> Vec<Token<'a>> {
        lexer::tokens(text, whereabouts, self.texts, self.diagnostics)
    }

    /// Counts work against the budget, so that a few lines cannot ask for hours of it.
    fn spend(&mut self, tokens: usize, span: Span) -> Parsed<()> {
        self.budget = self.budget.checked_sub(tokens).ok_or_else(|| {
            let message = format!(
                "macros and includes expand past the limit of {} million tokens here",
                TOKEN_BUDGET / 1_000_000
            );
            self.diagnostics.fatal(span, message)
        })?;
        Ok(())
    }
}

fn about_stray(text: &str) -> String {
    match text.chars().next().unwrap_or_default() {
        _ if text.len() > 1 && text.contains('\\') && !text.contains(['"', '\'']) => format!(
            "{} needs 4 digits after `\\u`, or 8 after `\\U`, that name a letter outside ASCII",
            quoted(text)
        ),
        '“' | '”' | '„' => "this is a curly quote; C needs the plain one, `\"`".into(),
        '‘' | '’' => "this is a curly quote; C needs the plain one, `'`".into(),
        '–' | '—' | '−' => "this is a dash; C needs the plain minus sign, `-`".into(),
        '"' | '\'' | 'L' | 'u' | 'U' => "this quote is not closed on its line".into(),
        letter if letter.is_control() => {
            format!("the character U+{:04X} cannot be in C", letter as u32)
        }
        _ => format!(
            "{} cannot be in C, outside strings and comments",
            quoted(text)
        ),
    }
}

/// The tokens as text, with a space wherever they had any.
fn spelled(tokens: &[Token]) -> String {
    let mut text = String::new();
    for token in tokens {
        if token.follows_space && !text.is_empty() {
            text.push(' ');
        }
        text += token.text;
    }
    text
}

//! Enums, trait objects, unwinding and wide integers, for rustc to turn into IR.

use std::fmt::Debug;

#[derive(Debug)]
enum Token {
    Number(i128),
    Word(String),
}

fn main() {
    let classify = |word: String| word.parse().map_or(Token::Word(word), Token::Number);
    let boxed = |token| Box::new(token) as Box<dyn Debug>;
    let tokens: Vec<_> = std::env::args().map(classify).map(boxed).collect();
    println!("{tokens:?} {}", (tokens.len() as f32).sqrt());
}

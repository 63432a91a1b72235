//! Shortens a block's instructions for a pane that is narrower than a listing.

use super::{GraphLine, Mark};
use crate::text::Class as TokenClass;
use crate::trace::Token;

/// A longer line is wrapped, and cut off after a few rows.
pub const MOST_COLUMNS: usize = 44;
const MOST_ROWS: usize = 4;
const CONTINUATION: &str = "  ";
/// A longer block shows only the lines at its two ends, and the first that are marked.
const MOST_LINES: usize = 24;
const LINES_AT_EACH_END: usize = 6;

pub fn abridge(lines: Vec<GraphLine>) -> Vec<GraphLine> {
    let count = lines.len();
    let middle = LINES_AT_EACH_END..count.saturating_sub(LINES_AT_EACH_END);
    let mut room_for_marked = MOST_LINES - 2 * LINES_AT_EACH_END;
    let mut shown = Vec::new();
    let mut hidden = Vec::new();
    for (index, line) in lines.into_iter().enumerate() {
        if count > MOST_LINES && middle.contains(&index) {
            if line.mark == Mark::Same || room_for_marked == 0 {
                hidden.push(line);
                continue;
            }
            room_for_marked -= 1;
        }
        shown.extend(stand_in(std::mem::take(&mut hidden)));
        shown.extend(shorten(line));
    }
    shown
}

/// What to show for a run of hidden lines.
fn stand_in(hidden: Vec<GraphLine>) -> Vec<GraphLine> {
    if hidden.len() < 2 {
        return hidden.into_iter().flat_map(shorten).collect();
    }
    let note = token(format!("… {} more", hidden.len()), TokenClass::Comment);
    vec![GraphLine {
        tokens: vec![note],
        ..GraphLine::default()
    }]
}

fn shorten(mut line: GraphLine) -> Vec<GraphLine> {
    let whole = line.text();
    drop_annotations(&mut line.tokens);
    line.unabridged = (line.text() != whole).then(|| whole.clone());
    let mut rows = Vec::new();
    while let Some(column) = wrapping_column(&line.text()) {
        if rows.len() + 1 == MOST_ROWS {
            split_off(&mut line.tokens, column.min(MOST_COLUMNS - 1));
            line.tokens.push(token("…".to_owned(), TokenClass::Comment));
            line.unabridged = Some(whole);
            break;
        }
        let mut rest = vec![token(CONTINUATION.to_owned(), TokenClass::Plain)];
        rest.extend(split_off(&mut line.tokens, column));
        rows.push(line.clone());
        line.tokens = rest;
    }
    rows.push(line);
    rows
}

/// Where to wrap a line that is too long: if possible between operands, else between words.
fn wrapping_column(text: &str) -> Option<usize> {
    let characters: Vec<char> = text.chars().take(MOST_COLUMNS + 1).collect();
    if characters.len() <= MOST_COLUMNS {
        return None;
    }
    let mut depth = 0;
    let mut best = (0, MOST_COLUMNS);
    for (index, pair) in characters.windows(2).enumerate() {
        let quality = match pair {
            ['[', _] | [']', _] => {
                depth += if pair[0] == '[' { 1 } else { -1 };
                continue;
            }
            [',', ' '] if depth <= 0 => 2,
            [_, ' '] if depth <= 0 => 1,
            _ => continue,
        };
        if index > CONTINUATION.len() {
            best = best.max((quality, index + 2));
        }
    }
    Some(best.1)
}

/// Takes the text from `column` on. A name that is cut in two stops being one, so that neither half
/// selects anything.
fn split_off(tokens: &mut Vec<Token>, mut column: usize) -> Vec<Token> {
    for (index, token) in tokens.iter_mut().enumerate() {
        match token.text.char_indices().nth(column) {
            None => column -= token.text.chars().count(),
            Some((0, _)) => return tokens.split_off(index),
            Some((offset, _)) => {
                if matches!(token.class, TokenClass::Local | TokenClass::Global) {
                    token.class = TokenClass::Plain;
                }
                let text = token.text.split_off(offset);
                let second_half = Token { text, ..*token };
                tokens.insert(index + 1, second_half);
                return tokens.split_off(index + 1);
            }
        }
    }
    Vec::new()
}

fn token(text: String, class: TokenClass) -> Token {
    Token {
        text,
        class,
        marked: false,
    }
}

/// Drops the alignment and the metadata that end many instructions, unless they are what changed.
fn drop_annotations(tokens: &mut Vec<Token>) {
    let starts_annotation = |pair: &[Token]| {
        let is_annotation = pair[1].text == "align" || pair[1].class == TokenClass::Metadata;
        pair[0].text.ends_with(", ") && is_annotation
    };
    let Some(comma) = tokens.windows(2).position(starts_annotation) else {
        return;
    };
    let is_argument = tokens[comma + 1..].iter().any(|it| it.text.contains(')'));
    if !is_argument && !tokens[comma + 1..].iter().any(|token| token.marked) {
        tokens.truncate(comma + 1);
        let text = &mut tokens[comma].text;
        text.truncate(text.len() - ", ".len());
    }
}

//! Numbers and outcomes, as the page spells them.

use passwalk_core::playground::Outcome;
use yew::prelude::*;

/// `1234567` as "1,234,567".
pub fn number(value: impl Into<u64>) -> String {
    let value: u64 = value.into();
    match value {
        0..1000 => value.to_string(),
        _ => format!("{},{:03}", number(value / 1000), value % 1000),
    }
}

/// "1 step", "2 steps".
pub fn counted(count: impl Into<u64>, noun: &str) -> String {
    let count: u64 = count.into();
    let ending = if count == 1 { "" } else { "s" };
    format!("{} {noun}{ending}", number(count))
}

/// A gain or loss of instructions, with its sign. Nothing for zero.
pub fn growth(instructions: i64) -> Html {
    let size = u32::try_from(instructions.unsigned_abs()).unwrap_or(u32::MAX);
    let (sign, class, verb) = match instructions {
        0 => return Html::default(),
        1.. => ('+', "grew", "added"),
        _ => ('−', "shrank", "removed"),
    };
    let title = format!("{} {verb}", counted(size, "instruction"));
    html! { <span class={classes!("growth", class)} {title}>{ sign }{ number(size) }</span> }
}

/// A message of the core's, with what it puts in backquotes set as code.
pub fn message(text: &str) -> Html {
    if !text.matches('`').count().is_multiple_of(2) {
        return text.into();
    }
    let piece = |(index, piece): (usize, &str)| match index % 2 {
        0 => Html::from(piece),
        _ => html! { <code>{ piece }</code> },
    };
    text.split('`').enumerate().map(piece).collect()
}

/// A badge for a step that was not kept.
pub fn outcome(outcome: Outcome) -> Html {
    let (word, title) = match outcome {
        Outcome::Reverted => ("reverted", "Tried, costed, and rolled back"),
        Outcome::Missed => ("missed", "Not legal here"),
        Outcome::Vetoed => ("vetoed", "You refused this step"),
        _ => return Html::default(),
    };
    html! { <span class={classes!("badge", word)} {title}>{ word }</span> }
}

/// How long ago something was.
pub fn ago(milliseconds: f64) -> String {
    let minutes = (milliseconds / 60_000.0) as u32;
    let span = match minutes {
        0 => return "just now".into(),
        1..60 => counted(minutes, "minute"),
        60..1440 => counted(minutes / 60, "hour"),
        _ => counted(minutes / 1440, "day"),
    };
    format!("{span} ago")
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn numbers_are_grouped_and_nouns_agree() {
        assert_eq!(number(999_u32), "999");
        assert_eq!(number(1_002_030_u32), "1,002,030");
        assert_eq!(counted(1_u32, "step"), "1 step");
        assert_eq!(counted(0_u32, "step"), "0 steps");
    }
}

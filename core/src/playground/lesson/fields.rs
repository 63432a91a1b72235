//! The `key: value` lines of a fence, and the values that several fences take.

use super::Fault;
use crate::playground::{Bytes, ProgramInput};

/// Gives each key and value between two fences to `read`, with its line.
pub fn each(
    fence: &str,
    first_line: u32,
    mut read: impl FnMut(u32, &str, &str) -> Result<(), String>,
) -> Result<(), Fault> {
    for (text, line) in fence.lines().zip(first_line..).skip(1) {
        if !text.trim().trim_matches(['-', '`', '~']).is_empty() {
            let field = text.split_once(':');
            let field = field.ok_or_else(|| Fault::new(line, "a setting is `key: value`"))?;
            read(line, field.0.trim(), field.1.trim()).map_err(|it| Fault::new(line, it))?;
        }
    }
    Ok(())
}

pub fn unknown(key: &str, known: &str) -> String {
    format!("`{key}` is no setting; they are {known}")
}

/// For a key that can be given only once.
pub fn set_once<T>(slot: &mut Option<T>, key: &str, value: T) -> Result<(), String> {
    match slot.replace(value) {
        Some(_) => Err(format!("`{key}` is given twice")),
        None => Ok(()),
    }
}

pub fn count(value: &str) -> Result<u64, String> {
    let number = value.replace([',', '_'], "").parse();
    number.map_err(|_| format!("`{value}` is not a whole number"))
}

pub fn names(value: &str) -> Vec<String> {
    let names = value.split([',', ' ']).filter(|name| !name.is_empty());
    names.map(str::to_owned).collect()
}

/// `main`, perhaps with arguments after spaces, or a call such as `sum([1, 2], 2)`.
pub fn run(value: &str) -> Result<ProgramInput, String> {
    let mut input = ProgramInput::default();
    let mut words = split_outside_brackets(value, ' ').into_iter();
    if words.next().as_deref() == Some("main") {
        input.arguments = words.map(|word| text(&word).unwrap_or(word)).collect();
        return Ok(input);
    }
    let call = value.strip_suffix(')').and_then(|it| it.split_once('('));
    let (function, arguments) = call
        .ok_or("a run is `main` and its arguments, as in `main 3 4`, or a call, as in `f(3, 4)`")?;
    input.function = Some(function.trim().trim_start_matches('@').to_owned());
    input.arguments = split_outside_brackets(arguments, ',');
    Ok(input)
}

/// One line, or any text in quotes.
pub fn stdin(value: &str) -> Bytes {
    Bytes(text(value).unwrap_or(format!("{value}\n")).into_bytes())
}

fn text(quoted: &str) -> Option<String> {
    serde_json::from_str(quoted).ok()
}

fn split_outside_brackets(list: &str, separator: char) -> Vec<String> {
    let (mut depth, mut is_quoted, mut is_escaped) = (0, false, false);
    let parts = list.split(|character| {
        match character {
            _ if is_escaped => is_escaped = false,
            '\\' => is_escaped = true,
            '"' => is_quoted = !is_quoted,
            _ if is_quoted => {}
            '[' | '{' | '<' => depth += 1,
            ']' | '}' | '>' => depth -= 1,
            _ => return character == separator && depth <= 0,
        }
        false
    });
    let parts = parts.map(str::trim).filter(|part| !part.is_empty());
    parts.map(str::to_owned).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_run_is_a_command_line_or_a_call() {
        let program = run(r#"main 3 "a b" f(x)"#).unwrap();
        assert_eq!(program.function, None);
        assert_eq!(program.arguments, ["3", "a b", "f(x)"]);
        let call = run(r#"@sum([1, 2], "a,\"b", 2)"#).unwrap();
        assert_eq!(call.function.as_deref(), Some("sum"));
        assert_eq!(call.arguments, ["[1, 2]", r#""a,\"b""#, "2"]);
        assert!(run("3 4").is_err());
    }
}

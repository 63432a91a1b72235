//! Monty's exceptions, in the words and lines of the user's script.

use monty_types::{ExcType, MontyException, StackFrame};

use crate::{Failure, Frame};

/// `script_input` is the number of the script among the texts that the session was fed.
pub fn of(exception: &MontyException, script_input: Option<usize>) -> Failure {
    let file = script_input.map(|number| format!("<python-input-{number}>"));
    let frames = exception.traceback().iter();
    let own = frames.filter(|frame| Some(&frame.filename) == file.as_ref());
    Failure {
        frames: own.map(frame_of).collect(),
        ..reworded(exception)
    }
}

pub fn frame_of(frame: &StackFrame) -> Frame {
    Frame {
        line: frame.start.line,
        bytes: None,
        function: frame.frame_name.clone().filter(|name| name != "<module>"),
    }
}

/// Monty tells its limits and its gaps from a script's own exceptions only by their messages.
pub fn reworded(exception: &MontyException) -> Failure {
    let (kind, message) = (exception.exc_type(), exception.message().unwrap_or(""));
    match kind {
        ExcType::TimeoutError | ExcType::SystemExit if message.contains("time limit") => {
            Failure::out_of_time()
        }
        ExcType::MemoryError if message.contains("limit") => Failure::out_of_memory(),
        ExcType::AttributeError if is_about_builtin_type(message) => Failure::new(
            "AttributeError",
            format!(
                "{message} (this Python lacks some methods, and can call the others but not pass them: use a lambda)"
            ),
        ),
        ExcType::RecursionError => Failure::new(
            "RecursionError",
            "the calls are nested deeper than the limit of 1000",
        ),
        _ => match message.split_once("parser does not yet support ") {
            Some((_, feature)) => Failure::new(
                "SyntaxError",
                format!("this Python does not have {feature}"),
            ),
            None => Failure::new(&kind.to_string(), crate::without_addresses(message)),
        },
    }
}

fn is_about_builtin_type(message: &str) -> bool {
    let class = message.split('\'').nth(1);
    matches!(
        class,
        Some("dict" | "list" | "set" | "str" | "int" | "float")
    )
}

//! What the format of a `printf` or a `scanf` does with the arguments after it.

use super::description::{Dialect, Extent, Parameter};

/// Flags, widths, precisions and lengths.
const MODIFIERS: &[u8] = b"-+ #'.*0123456789hlLqjztm";

/// One parameter for each argument that the format takes. `None` if it has anything unusual, such
/// as the numbered `%1$d`.
pub fn parameters(dialect: Dialect, mut format: &[u8]) -> Option<Vec<Parameter>> {
    let mut parameters = Vec::new();
    while let Some(start) = format.iter().position(|&byte| byte == b'%') {
        let rest = &format[start + 1..];
        let is_modifier = |byte| MODIFIERS.contains(byte);
        let (modifiers, rest) = rest.split_at(rest.iter().position(|byte| !is_modifier(byte))?);
        let (&letter, rest) = rest.split_first()?;
        format = rest;
        match dialect {
            _ if letter == b'%' && modifiers.is_empty() => {}
            Dialect::Print => {
                let stars = modifiers.iter().filter(|&&byte| byte == b'*');
                parameters.extend(stars.map(|_| Parameter::Number));
                parameters.push(printed(modifiers, letter)?);
            }
            Dialect::Scan => {
                let parameter = scanned(modifiers, letter)?;
                parameters.extend((!modifiers.contains(&b'*')).then_some(parameter));
                if letter == b'[' {
                    format = after_set(format)?;
                }
            }
        }
    }
    Some(parameters)
}

fn printed(modifiers: &[u8], letter: u8) -> Option<Parameter> {
    match letter {
        // Here `%m` is a whole conversion, which takes no argument.
        _ if modifiers.contains(&b'm') => None,
        b's' => Some(Parameter::Reads(Extent::Item)),
        b'n' => Some(Parameter::Writes(Extent::Item)),
        // `%p` takes a pointer as the number that it is.
        _ => (b"pcdiouxXaAeEfFgG".contains(&letter)).then_some(Parameter::Number),
    }
}

/// `%a` is left out, since glibc's `%as` once meant what `%ms` does now.
fn scanned(modifiers: &[u8], letter: u8) -> Option<Parameter> {
    match letter {
        b's' | b'c' | b'[' if modifiers.contains(&b'm') => Some(Parameter::Allocation),
        b'c' if modifiers.iter().any(u8::is_ascii_digit) => Some(Parameter::Writes(Extent::Whole)),
        _ => (b"sc[npdiouxXeEfFgG".contains(&letter)).then_some(Parameter::Writes(Extent::Item)),
    }
}

/// What follows the set that began with `%[`. Its first member may be `]`.
fn after_set(set: &[u8]) -> Option<&[u8]> {
    let members = set.strip_prefix(b"^").unwrap_or(set).get(1..)?;
    Some(&members[members.iter().position(|&byte| byte == b']')? + 1..])
}

#[cfg(test)]
mod tests {
    use super::*;
    use {Dialect::*, Extent::*, Parameter::*};

    #[test]
    fn each_conversion_is_matched_with_its_argument() {
        assert_eq!(
            parameters(Print, b"100%% %-*.*s %lld%n").unwrap(),
            [Number, Number, Reads(Item), Number, Writes(Item)]
        );
        assert_eq!(
            parameters(Scan, b"%*d %[^]%s] %9ms %8c").unwrap(),
            [Writes(Item), Allocation, Writes(Whole)]
        );
    }

    #[test]
    fn an_unusual_format_is_not_guessed_at() {
        for (dialect, format) in [
            (Print, "%2$s"),
            (Print, "%ms"),
            (Scan, "%as"),
            (Scan, "%[a"),
        ] {
            assert_eq!(parameters(dialect, format.as_bytes()), None, "{format}");
        }
    }
}

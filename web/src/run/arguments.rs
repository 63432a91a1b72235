//! A program's arguments as one line, quoted as a shell would have them.

/// Splits at spaces, except inside quotes or after a backslash.
pub fn split(line: &str) -> Vec<String> {
    let mut arguments = Vec::new();
    let mut argument: Option<String> = None;
    let mut quote = None;
    let mut characters = line.chars();
    while let Some(character) = characters.next() {
        match (character, quote) {
            (' ' | '\t', None) => arguments.extend(argument.take()),
            ('"' | '\'', None) => {
                quote = Some(character);
                argument.get_or_insert_default();
            }
            _ if quote == Some(character) => quote = None,
            ('\\', None | Some('"')) => {
                let escaped = characters.next().unwrap_or(character);
                argument.get_or_insert_default().push(escaped);
            }
            _ => argument.get_or_insert_default().push(character),
        }
    }
    arguments.extend(argument);
    arguments
}

pub fn join(arguments: &[String]) -> String {
    let quoted = |argument: &String| {
        let is_plain = !argument.is_empty() && !argument.contains([' ', '\t', '"', '\'', '\\']);
        match is_plain {
            true => argument.clone(),
            false => format!(
                "\"{}\"",
                argument.replace('\\', "\\\\").replace('"', "\\\"")
            ),
        }
    };
    arguments.iter().map(quoted).collect::<Vec<_>>().join(" ")
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn quotes_group_words_and_joining_undoes_splitting() {
        let arguments = split(r#" -n  "two words" '' it\'s 'a\b' "open"#);
        assert_eq!(arguments, ["-n", "two words", "", "it's", r"a\b", "open"]);
        assert_eq!(split(&join(&arguments)), arguments);
    }
}

//! The line above each dump, such as `; *** IR Dump After LICMPass on loop %2 in function f ***`.

use super::as_plain_text;

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Moment {
    Start,
    Before,
    After,
    /// The pass has run, and what it did is not printed.
    Unseen,
    NoChange,
}

pub struct Heading {
    pub moment: Moment,
    /// Fit to be the name of a pass of ours.
    pub pass: String,
    /// Those that the pass ran on, without `@`. None for the module, or if the line does not say.
    pub functions: Vec<String>,
    /// The loop or the function that the pass ran on is gone.
    pub is_gone: bool,
}

/// Whether a text that begins like this is a dump. One heading as a comment may be part of plain IR.
pub fn is_dump(text: &str) -> bool {
    /// Room for the command, and for the warnings that clang prints first.
    const LONGEST_PRELUDE: usize = 1 << 16;
    const HEADING: &str = "*** IR Dump ";
    let Some(first) = text[..text.floor_char_boundary(LONGEST_PRELUDE)].find(HEADING) else {
        return false;
    };
    let line = text[..first].rsplit('\n').next().unwrap_or_default();
    match as_plain_text(line).trim_start_matches('\u{feff}') {
        "" => true,
        "; " => text[first + 1..].contains(HEADING),
        _ => false,
    }
}

impl Heading {
    pub fn of(line: &str) -> Option<Self> {
        let line = line.trim_start_matches(['#', ';']).trim_start_matches(' ');
        let (words, after) = line.strip_prefix("*** IR ")?.rsplit_once(" ***")?;
        let (mut moment, mut rest) = [
            ("Dump At Start", Moment::Start),
            ("Dump Before ", Moment::Before),
            ("Dump After ", Moment::After),
            ("Deleted After ", Moment::Unseen),
            ("Pass ", Moment::Unseen),
        ]
        .into_iter()
        .find_map(|(start, moment)| Some((moment, words.strip_prefix(start)?)))?;
        let is_gone = rest.ends_with(" (invalidated)");
        for (ending, meaning) in [
            (" omitted because no change", Moment::NoChange),
            (" ignored", Moment::NoChange),
            (" filtered out", Moment::Unseen),
            (" invalidated", Moment::Unseen),
            (" (invalidated)", moment),
        ] {
            if let Some(shorter) = rest.strip_suffix(ending) {
                (moment, rest) = (meaning, shorter);
            }
        }
        let (pass, unit) = rest.rsplit_once(" on ").unwrap_or((rest, ""));
        // These only run other passes, which have headings of their own.
        let runs_others = ["PassManager", "PassAdaptor", "RepeatedPass", "WrapperPass"];
        if moment == Moment::Unseen && runs_others.iter().any(|it| pass.contains(it)) {
            moment = Moment::NoChange;
        }
        let legacy_unit = after.trim().strip_prefix("(function: ");
        Some(Self {
            moment,
            pass: name_of(pass),
            functions: functions_in(legacy_unit.unwrap_or(unit)),
            is_gone,
        })
    }

    /// For the module that the tool has written as its result.
    pub fn of_output() -> Self {
        Self {
            moment: Moment::After,
            pass: "Output".to_owned(),
            functions: Vec::new(),
            is_gone: false,
        }
    }
}

/// `f`, `(f, g)`, `loop %2 in function f` or `[module]`.
fn functions_in(unit: &str) -> Vec<String> {
    let names = unit.rsplit(" in function ").next().unwrap_or_default();
    let names = names.trim_matches(['(', ')']).split(", ");
    let is_name = |name: &&str| !matches!(*name, "" | "[module]" | "...");
    names.filter(is_name).map(String::from).collect()
}

/// `LICMPass` for `llvm::LICMPass<true>` or `12-LICMPass`, and `lsr` for `Some Words (lsr)`.
fn name_of(pass: &str) -> String {
    let flag = pass.strip_suffix(')').and_then(|it| it.rsplit_once('('));
    let class = pass.split('<').next().unwrap_or_default();
    let name = flag.map_or(class, |it| it.1).rsplit("::").next();
    let name = name.unwrap_or_default();
    let name = name.trim_start_matches(|it: char| it.is_ascii_digit() || it == '-');
    match name.replace(
        |it: char| !it.is_ascii_alphanumeric() && !"-_".contains(it),
        "",
    ) {
        name if name.is_empty() => "Pass".to_owned(),
        name => name,
    }
}

//! The lessons that come with the page.

pub struct BuiltIn {
    pub file: &'static str,
    pub text: &'static str,
}

macro_rules! lessons {
    ($($file:literal,)*) => {
        &[$(BuiltIn { file: $file, text: include_str!(concat!("../../../static/lessons/", $file)) }),*]
    };
}

pub const LESSONS: &[BuiltIn] = lessons! {
    "ssa.md",
    "constants.md",
    "loops.md",
    "rollback.md",
    "profiling.md",
    "vectors.md",
    "pools.md",
    "outlining.md",
};

impl BuiltIn {
    /// The title, and the paragraph after it.
    pub fn title_and_summary(&self) -> (&'static str, &'static str) {
        let mut lines = self
            .text
            .lines()
            .skip_while(|line| !line.starts_with("# "))
            .filter(|line| !line.is_empty());
        (
            lines.next().unwrap_or_default().trim_start_matches("# "),
            lines.next().unwrap_or_default(),
        )
    }
}

#[cfg(test)]
mod tests {
    use passwalk_core::playground::{LineQuery, Playground, Scope};

    use super::super::{format, markdown, places};
    use super::*;
    use crate::widgets::plain_text;

    /// The IR on the screen, with the lines that the step removes, and what is said of the step.
    fn screen(playground: &mut Playground) -> String {
        let moment = playground.moment();
        let mut text = plain_text(&moment.title) + " " + &plain_text(&moment.why);
        let functions = playground
            .functions()
            .into_iter()
            .map(|it| Scope::Function(it.name));
        for scope in functions.chain([Scope::Module]) {
            let mut query = LineQuery::default();
            (query.scope, query.first, query.count) = (scope, Some(0), 1000);
            for line in playground.lines(&query).lines {
                text += &format!(
                    "\n{} {}",
                    plain_text(&line.tokens),
                    line.block.unwrap_or_default()
                );
            }
        }
        text
    }

    #[test]
    fn every_page_finds_its_step_and_the_names_that_it_speaks_of() {
        for built_in in LESSONS {
            let lesson = format::parse(built_in.text).expect(built_in.file);
            assert!(
                lesson.pages.iter().any(|page| page.question.is_some()),
                "{}",
                built_in.file
            );
            let mut playground = Playground::open(&lesson.files).expect(built_in.file);
            assert_eq!(playground.notes(), []);
            for page in &lesson.pages {
                let place = format!("{}, {}", built_in.file, page.title);
                playground.set_plan(page.scene.plan()).expect(&place);
                let _ = playground.finish();
                assert!(
                    places::find(&mut playground, &page.scene.at).is_some(),
                    "{place}"
                );
                let screen = screen(&mut playground);
                let words: Vec<&str> = screen
                    .split([' ', '\n', ',', '(', ')', ':'])
                    .map(|it| it.trim_end_matches('.'))
                    .collect();
                let text = page.text.clone() + page.question.as_ref().map_or("", |it| &it.text);
                for name in text
                    .split('`')
                    .skip(1)
                    .step_by(2)
                    .filter(|code| markdown::is_name(code))
                {
                    assert!(words.contains(&name), "{place}: {name} is not in\n{screen}");
                }
            }
        }
    }

    #[test]
    fn a_faulty_lesson_is_refused_with_its_line() {
        let start = "---\nlesson: 1\n---\n```c\nint x;\n```\n## One\n";
        for (text, cause) in [
            (
                format!("{start}```show\nat: end\nveiws: IR\n```\n"),
                "line 10: `veiws` is no setting",
            ),
            (
                format!("{start}```show\nviews: Stack\n```\n"),
                "line 9: there is no view `Stack`",
            ),
            (
                format!("{start}### Why?\n- [ ] No\n"),
                "the question in “One” needs a right choice",
            ),
            (
                start.replace(": 1", ": 2"),
                "line 2: this release reads lessons of format 1",
            ),
            (start.replace("## One", ""), "it has no page"),
        ] {
            let error = format::parse(&text).err().unwrap();
            assert!(error.starts_with(cause), "{error}");
        }
        let from_windows = format!("\u{feff}{}", start.replace('\n', "\r\n"));
        assert_eq!(
            format::parse(&from_windows).unwrap().files[0].text,
            "int x;\n"
        );
    }
}

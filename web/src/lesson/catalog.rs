//! The lessons and assignments that come with the page.

pub struct BuiltIn {
    pub file: &'static str,
    pub text: &'static str,
}

macro_rules! lessons {
    ($folder:literal: $($file:literal,)*) => {
        &[$(BuiltIn { file: $file, text: include_str!(concat!("../../../static/", $folder, "/", $file)) }),*]
    };
}

pub const LESSONS: &[BuiltIn] = lessons! { "lessons":
    "ssa.md",
    "constants.md",
    "poison.md",
    "loops.md",
    "lazy-code-motion.md",
    "induction.md",
    "dependences.md",
    "rollback.md",
    "profiling.md",
    "vectors.md",
    "loop-vectors.md",
    "pointers.md",
    "pools.md",
    "registers.md",
    "outlining.md",
};

/// The students' copies of those in `assignments/`.
pub const ASSIGNMENTS: &[BuiltIn] = lessons! { "assignments":
    "peepholes.md",
    "dead-code.md",
    "value-numbering.md",
    "liveness.md",
    "licm.md",
    "profiler.md",
    "allocation.md",
};

pub fn all() -> impl Iterator<Item = &'static BuiltIn> {
    LESSONS.iter().chain(ASSIGNMENTS)
}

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
    use passwalk_core::playground::lesson::places;
    use passwalk_core::playground::{LineQuery, Playground, Scope, lines, moment, reports};

    use super::super::faults::CheckLesson;
    use super::super::{markdown, parse};
    use super::*;
    use crate::widgets::plain_text;

    /// The IR on the screen, with the lines that the step removes, and what is said of the step.
    fn screen(playground: &mut Playground) -> String {
        let moment = moment::of(playground.snapshot());
        let mut text = plain_text(&moment.title) + " " + &plain_text(&moment.why);
        let functions = reports::functions(playground.snapshot())
            .into_iter()
            .map(|it| Scope::Function(it.name));
        for scope in functions.chain([Scope::Module]) {
            let mut query = LineQuery::default();
            (query.scope, query.first, query.count) = (scope, Some(0), 1000);
            for line in lines::of(playground.snapshot(), &query).lines {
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
            let lesson = parse(built_in.text).expect(built_in.file);
            assert!(
                lesson.pages.iter().any(|page| page.question.is_some()),
                "{}",
                built_in.file
            );
            let mut playground = Playground::open(&lesson.files).expect(built_in.file);
            assert_eq!(playground.notes(), []);
            assert_eq!(lesson.faults, [], "{}", built_in.file);
            for (index, page) in lesson.pages.iter().enumerate() {
                let place = format!("{}, {}", built_in.file, page.title);
                playground.set_plan(page.scene.plan()).expect(&place);
                let _ = playground.finish();
                let faults = CheckLesson::new(&lesson, Some(index)).run(&mut playground);
                assert_eq!(faults, [], "{place}");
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
    fn no_two_have_one_file_name() {
        let names = std::collections::BTreeSet::from_iter(all().map(|it| it.file));
        assert_eq!(names.len(), all().count());
    }

    /// Its next line is number 10.
    const ONE_PAGE: &str =
        "\n---\nlesson: 1\n---\n```c\nint f(void) { return 1; }\n```\n## One\n```show\n";

    #[test]
    fn a_line_with_no_effect_is_a_fault_and_the_lesson_opens() {
        for (lines, line, cause) in [
            ("set count: true", 10, "`count` is not one of"),
            ("set page: {}", 10, "`page` is not one of"),
            ("set cfg: {critical: true}", 10, "is not JSON"),
            (
                "set cfg: {\"critcal\": true}",
                10,
                "`critcal` is not one of critical",
            ),
            ("set counts: 1", 10, "expected a boolean"),
            (
                "set analysis: \"dominators\"",
                10,
                "is not one of dom, postdom",
            ),
            (
                "set heap: {\"phase\": \"local\"}",
                10,
                "is not one of dsa-local",
            ),
            ("set outliner: \"all\"", 10, "unknown variant"),
            ("set pools: {\"cache\": 32}", 10, "from 0 to 2"),
            ("at: dce\npasses: dce", 10, "`passes` in line 11"),
            ("at: end\nat: input", 10, "line 11 sets it again"),
            ("views: CFG, Heap", 10, "tabs of one pane"),
            ("```\n\nat: end\n\n```", 12, "in a `show` fence"),
            ("```\n```Show\nat: end", 12, "in a `show` fence"),
            ("```\n# Two\n```", 11, "names the whole lesson"),
            ("passes: dce,mem2rag", 10, "there is no pass 'mem2rag'"),
            ("passes: dce\nat: gvn", 11, "no step “gvn”"),
            ("function: g", 10, "no function `@g`"),
        ] {
            let lesson = parse(&format!("{ONE_PAGE}{lines}\n```\n")).expect(lines);
            let mut playground = Playground::open(&lesson.files).unwrap();
            if playground.set_plan(lesson.pages[0].scene.plan()).is_ok() {
                playground.finish().unwrap();
            }
            let found = CheckLesson::new(&lesson, Some(0)).run(&mut playground);
            let faults = [lesson.faults, found].concat();
            let is_expected =
                matches!(&faults[..], [it] if it.line == line && it.cause.contains(cause));
            assert!(is_expected, "{lines}: {faults:?}");
        }
    }

    #[test]
    fn an_entry_of_a_saved_file_sets_the_state() {
        for (line, key, state) in [
            (
                r#""cfg":"{\"critical\":true}","#,
                "cfg",
                r#"{"critical":true}"#,
            ),
            (
                r#"set cfg: "{\"critical\":true}""#,
                "cfg",
                r#"{"critical":true}"#,
            ),
            (r#"set "analysis": "\"loops\"""#, "analysis", r#""loops""#),
            (r#"set counts: "true""#, "counts", "true"),
        ] {
            let lesson = parse(&format!("{ONE_PAGE}{line}\n```\n")).expect(line);
            assert_eq!(lesson.faults, []);
            assert_eq!(lesson.pages[0].scene.states[key], state);
        }
    }

    #[test]
    fn the_opening_block_sets_the_first_page() {
        let text = ONE_PAGE.replace("lesson: 1", "lesson: 1\nfunction: f\nset counts: true");
        let lesson = parse(&format!("{text}```\n## Two\n")).unwrap();
        let [first, second] = [0, 1].map(|page| &lesson.pages[page].scene);
        assert_eq!(
            (first.function.as_deref(), first.states.len()),
            (Some("@f"), 1)
        );
        assert_eq!((second.function.as_deref(), second.states.len()), (None, 0));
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
                "line 8: the question in “One” needs a right choice",
            ),
            (
                start.replace(": 1", ": 3"),
                "line 2: this release reads lessons up to format 2",
            ),
            (start.replace("## One", ""), "it has no page"),
        ] {
            let error = parse(&text).err().unwrap();
            assert!(error.starts_with(cause), "{error}");
        }
        let from_windows = format!("\u{feff}{}", start.replace('\n', "\r\n"));
        assert_eq!(parse(&from_windows).unwrap().files[0].text, "int x;\n");
    }
}

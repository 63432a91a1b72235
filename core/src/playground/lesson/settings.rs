//! Reads the `key: value` lines of a lesson, which set the scene of each page.
//!
//! A line that cannot be read at all is an error. One that can, but will not do what its author
//! meant, is a [`Fault`]: the lesson opens all the same, and shows it.

use std::collections::BTreeMap;

use serde_json::Value;

use super::{Fault, Lesson, Lines, Scene, fields};
use crate::playground::machine::REGISTER_COUNTS;

const VERSION: u32 = 2;

/// The settings that make a page's scene, in each format and since format 2.
const KEYS: [&str; 6] = ["passes", "target", "at", "function", "views", "set"];
const NEWER_KEYS: [&str; 4] = ["program", "run", "stdin", "registers"];

/// What the page knows about its views, and the core does not.
pub trait Views {
    /// The error refuses the lesson. Otherwise each text is a fault.
    fn check_names(&self, names: &[String]) -> Result<Vec<String>, String>;
    fn has_state(&self, key: &str) -> bool;
    /// The error is a fault.
    fn check_state(&self, key: &str, json: &str) -> Result<(), String>;
}

pub(super) struct AnyViews;

impl Views for AnyViews {
    fn check_names(&self, _: &[String]) -> Result<Vec<String>, String> {
        Ok(Vec::new())
    }

    fn has_state(&self, _: &str) -> bool {
        false
    }

    fn check_state(&self, _: &str, _: &str) -> Result<(), String> {
        Ok(())
    }
}

pub(super) struct Settings<'a> {
    views: &'a dyn Views,
    /// That of the page being read.
    pub scene: Scene,
    pub lines: Lines,
    pub version: Option<u32>,
    /// Its name.
    pub assignment: Option<String>,
    pub is_handout: bool,
    pub faults: Vec<Fault>,
    /// The line of each key that this page has set.
    given: BTreeMap<String, u32>,
}

impl<'a> Settings<'a> {
    pub fn new(views: &'a dyn Views) -> Self {
        Self {
            views,
            scene: Scene::default(),
            lines: Lines::default(),
            version: None,
            assignment: None,
            is_handout: false,
            faults: Vec::new(),
            given: BTreeMap::new(),
        }
    }

    /// The program, the pipeline, the place and the views carry over. To the first page, everything does.
    pub fn begin_page(&mut self, line: u32, lesson: &Lesson) {
        self.lines.title = line;
        if !lesson.pages.is_empty() {
            (self.scene.function, self.scene.states) = Default::default();
            return self.given.clear();
        }
        self.given.retain(|key, _| key == "at");
        if self.assignment.is_some() && self.scene.program.is_empty() {
            let first = lesson.files.iter().find(|it| it.pass_name().is_none());
            self.scene.program.extend(first.map(|it| it.name.clone()));
        }
    }

    /// Finds a setting in prose, such as one of a fence that is misnamed, or that is inside a list.
    pub fn find_strays(&mut self, prose: &str, first_line: u32) {
        let is_setting = |line: &str| {
            let line = line.trim_start_matches(['>', ' ']);
            let key = line.split_once(": ").map_or("", |(key, _)| key.trim());
            let state = key.strip_prefix("set ");
            KEYS.contains(&key) || state.is_some_and(|it| self.views.has_state(it))
        };
        let mut lines = prose.lines().zip(first_line..);
        if let Some((_, line)) = lines.find(|(text, _)| is_setting(text)) {
            let cause = "this setting has no effect here; put it in a `show` fence, outside any list or quote";
            self.fault(line, cause);
        }
    }

    pub fn fault(&mut self, line: u32, cause: impl Into<String>) {
        self.faults.push(Fault::new(line, cause));
    }

    pub fn read(&mut self, line: u32, key: &str, value: &str) -> Result<(), String> {
        // An entry of a saved file has its key in quotes.
        let state = key
            .strip_prefix("set ")
            .or(key.starts_with('"').then_some(key));
        let state = state.map(|key| key.trim().trim_matches('"'));
        let key = state.map_or(key.to_owned(), |state| format!("set {state}"));
        match (key.as_str(), state) {
            (_, Some(state)) => self.set_state(line, state, value),
            ("lesson", _) => return self.set_version(value),
            // A claim about the screen, which only tests read.
            ("expect", _) => return Ok(()),
            ("passes", _) => self.set_passes(line, value),
            ("target", _) => {
                let target = value.parse();
                self.scene.target = target.map_err(|_| "the targets are sse2, avx and avx2")?;
            }
            ("at", _) => (self.scene.at, self.lines.at) = (value.to_owned(), line),
            ("function", _) => {
                self.scene.function = Some(format!("@{}", value.trim_start_matches('@')));
                self.lines.function = line;
            }
            ("views", _) => self.set_views(line, value)?,
            ("copy", _) if value == "students" => self.is_handout = true,
            ("assignment" | "program" | "run" | "stdin" | "registers", _)
                if self.version < Some(2) =>
            {
                return Err(format!("`{key}` needs `lesson: 2` above it"));
            }
            ("assignment", _) if self.lines.title == 0 && !value.is_empty() => {
                self.assignment = Some(value.to_owned());
            }
            ("assignment", _) => return Err("give the assignment a name, below `lesson: 2`".into()),
            ("registers", _) => {
                let [fewest, most] = REGISTER_COUNTS;
                let count = value.parse().ok().filter(|it| (fewest..=most).contains(it));
                let refusal = || format!("`registers` takes a number from {fewest} to {most}");
                self.scene.registers = Some(count.ok_or_else(refusal)?);
            }
            ("program", _) => self.set_program(line, value)?,
            ("run", _) => {
                let mut run = fields::run(value)?;
                let earlier = self
                    .scene
                    .input
                    .take()
                    .filter(|_| self.given.contains_key("stdin"));
                run.stdin = earlier.unwrap_or_default().stdin;
                self.scene.input = Some(run);
            }
            ("stdin", _) => self.scene.input.get_or_insert_default().stdin = fields::stdin(value),
            _ => {
                let known = format!("expect, {}, {}", KEYS.join(", "), NEWER_KEYS.join(", "));
                return Err(fields::unknown(&key, &known));
            }
        }
        if let Some(earlier) = self.given.insert(key.clone(), line) {
            self.fault(
                earlier,
                format!("this `{key}` has no effect, since line {line} sets it again"),
            );
        }
        Ok(())
    }

    fn set_version(&mut self, value: &str) -> Result<(), String> {
        self.version = value.parse().ok().filter(|&version| version <= VERSION);
        let refusal =
            || format!("this release reads lessons up to format {VERSION}, and this has {value}");
        self.version.map(drop).ok_or_else(refusal)
    }

    /// The place and the input were those of the program before, unless this page has given them.
    fn set_program(&mut self, line: u32, value: &str) -> Result<(), String> {
        if self.assignment.is_none() {
            return Err(
                "only an assignment has several programs; a lesson links all its files".into(),
            );
        }
        let is_given = |key| self.given.contains_key(key);
        if !is_given("at") {
            self.scene.at.clear();
        }
        self.scene
            .input
            .take_if(|_| !is_given("run") && !is_given("stdin"));
        (self.scene.program, self.lines.program) = (fields::names(value), line);
        Ok(())
    }

    fn set_passes(&mut self, line: u32, value: &str) {
        if let Some(at) = self.given.remove("at") {
            let cause = format!(
                "this `at` has no effect, since `passes` in line {line} starts from the input again; put it after that"
            );
            self.fault(at, cause);
        }
        (self.scene.passes, self.scene.at) = (value.to_owned(), String::new());
        self.lines.passes = line;
    }

    fn set_views(&mut self, line: u32, value: &str) -> Result<(), String> {
        self.scene.views = value.split(',').map(|it| it.trim().to_owned()).collect();
        for cause in self.views.check_names(&self.scene.views)? {
            self.fault(line, cause);
        }
        Ok(())
    }

    fn set_state(&mut self, line: u32, key: &str, value: &str) {
        let value = unwrapped(value);
        if let Err(cause) = self.views.check_state(key, &value) {
            self.fault(line, format!("`set {key}`: {cause}"));
        }
        self.scene.states.insert(key.to_owned(), value);
    }
}

/// A saved file has each state's JSON inside a string, and a comma after all but the last.
fn unwrapped(value: &str) -> String {
    let value = value.trim_end_matches(',');
    let inner = serde_json::from_str::<String>(value).ok();
    let inner = inner.filter(|inner| serde_json::from_str::<Value>(inner).is_ok());
    inner.unwrap_or_else(|| value.to_owned())
}

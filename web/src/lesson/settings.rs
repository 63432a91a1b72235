//! Reads the `key: value` lines of a lesson, which set the scene of each page.
//!
//! A line that cannot be read at all is an error. One that can, but will not do what its author
//! meant, is a [`Fault`]: the lesson opens all the same, and shows it.

use std::collections::BTreeMap;

use serde_json::Value;

use super::format::{Fault, Lines, Scene};
use crate::VIEWS;
use crate::view::{Arrangement, StateFormat, ViewId, require_among};

const VERSION: u32 = 1;

/// The settings that make a page's scene.
const KEYS: [&str; 6] = ["passes", "target", "at", "function", "views", "set"];

#[derive(Default)]
pub struct Settings {
    /// That of the page being read.
    pub scene: Scene,
    pub lines: Lines,
    pub has_version: bool,
    pub faults: Vec<Fault>,
    /// The line of each key that this page has set.
    given: BTreeMap<String, u32>,
}

/// Whether a line of prose looks like a setting that has strayed from its fence.
pub fn is_setting(line: &str) -> bool {
    let key = line.split_once(": ").map_or("", |(key, _)| key.trim());
    let is_state = |key: &str| formats().any(|it| it.key == key);
    KEYS.contains(&key) || key.strip_prefix("set ").is_some_and(is_state)
}

impl Settings {
    /// The pipeline, the place and the views carry over. To the first page, everything does.
    pub fn begin_page(&mut self, is_first: bool) {
        if is_first {
            self.given.retain(|key, _| key == "at");
        } else {
            (self.scene.function, self.scene.states) = Default::default();
            self.given.clear();
        }
    }

    pub fn fault(&mut self, line: u32, cause: impl Into<String>) {
        self.faults.push(Fault {
            line,
            cause: cause.into(),
        });
    }

    pub fn read(&mut self, line: u32, text: &str) -> Result<(), String> {
        let (key, value) = text.split_once(':').ok_or("a setting is `key: value`")?;
        let (key, value) = (key.trim(), value.trim());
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
            _ => {
                return Err(format!(
                    "`{key}` is no setting; they are expect, {}",
                    KEYS.join(", ")
                ));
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
        self.has_version = value.parse().is_ok_and(|version: u32| version <= VERSION);
        let refusal =
            || format!("this release reads lessons of format {VERSION}, and this has {value}");
        self.has_version.then_some(()).ok_or_else(refusal)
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
        let view = |name: &str| {
            ViewId::named(name.trim()).ok_or_else(|| {
                let names = Vec::from_iter(VIEWS.iter().map(|view| view.id.name()));
                format!(
                    "there is no view `{}`; they are {}",
                    name.trim(),
                    names.join(", ")
                )
            })
        };
        let views: Vec<ViewId> = value.split(',').map(view).collect::<Result<_, _>>()?;
        for (index, view) in views.iter().enumerate() {
            let is_rival = |other: &&ViewId| other.home() == view.home() && *other != view;
            if let Some(rival) = views[..index].iter().find(is_rival) {
                let [one, other] = [rival, view].map(|it| it.name());
                self.fault(
                    line,
                    format!("{one} and {other} are tabs of one pane, so only one of them shows; `set layout` can move one"),
                );
            }
        }
        self.scene.views = views;
        Ok(())
    }

    fn set_state(&mut self, line: u32, key: &str, value: &str) {
        let value = unwrapped(value);
        if let Err(cause) = check_state(key, &value) {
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

/// All that a `set` can name.
fn formats() -> impl Iterator<Item = &'static StateFormat> {
    let of_views = VIEWS.iter().flat_map(|view| view.states);
    of_views.chain([&Arrangement::STATE, &crate::session::FILTER])
}

fn check_state(key: &str, value: &str) -> Result<(), String> {
    require_among(key, formats().map(|format| format.key))?;
    let json = serde_json::from_str(value);
    let json =
        json.map_err(|_| "its value is not JSON, in which words and keys have double quotes")?;
    formats()
        .filter(|it| it.key == key)
        .try_for_each(|it| (it.check)(&json))
}

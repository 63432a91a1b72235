//! Works out which state each dump shows, and whose work that is.
//!
//! A whole module is a state. A function or a loop is put into the last known one, unless that would
//! give a program that LLVM never had. Its pass then stays *unseen* until a later dump shows its work.

use indexmap::{IndexMap, IndexSet};
use rustc_hash::{FxBuildHasher, FxHashSet};

use super::super::delta::Delta;
use super::super::scan::{self, GlobalText, Parts};
use super::super::tracker::{Tracker, Unusable};
use super::heading::{Heading, Moment};
use super::{File, Record, Remark, is_module, remarks, splice};

/// It changes a function's parameters and all its callers, and prints only the function.
const PROMOTES_ARGUMENTS: &str = "ArgumentPromotionPass";

/// After these, a function may be right only together with the others' new versions.
const CHANGE_FUNCTIONS_TOGETHER: [&str; 3] =
    ["IPSCCPPass", "GlobalOptPass", "DeadArgumentEliminationPass"];

/// The key for passes on the whole module.
const MODULE: &str = "";

const EXACT: &str =
    "With -print-module-scope (for clang, -mllvm -print-module-scope), every state is exact.";

type Passes = IndexSet<String, FxBuildHasher>;

pub struct States {
    is_bare: bool,
    tracker: Tracker,
    /// The text of the first state.
    start: String,
    has_seen_module: bool,
    has_metadata: bool,
    records: Vec<(String, Record)>,
    /// For each function, the passes whose work on it no state holds yet.
    unseen: IndexMap<String, Passes, FxBuildHasher>,
    /// The pass of the last heading, if that came before it ran.
    running: Option<String>,
    /// Some headings do not say which function they are about.
    last_function: String,
    /// Functions with new parameters. They and their callers wait for the next whole module.
    promoted: FxHashSet<String>,
    /// Functions whose blocks are named from outside, by numbers that only a whole module has right.
    addressed: FxHashSet<String>,
    /// Those of states that changed nothing. A later one may need them.
    unused_definitions: Vec<String>,
    /// The pass after which a module was cut short. Nothing can follow that.
    cut_after: Option<String>,
    /// How many dumps gave no state.
    folded: usize,
    notes: Vec<String>,
}

/// `f` for `@f` or `@"f"`, as headings have it.
pub fn plain(name: &str) -> &str {
    name.trim_start_matches('@').trim_matches('"')
}

impl States {
    pub fn new(is_bare: bool) -> Self {
        Self {
            is_bare,
            tracker: Tracker::bare(),
            start: String::new(),
            has_seen_module: false,
            has_metadata: false,
            records: Vec::new(),
            unseen: IndexMap::default(),
            running: None,
            last_function: String::new(),
            promoted: FxHashSet::default(),
            addressed: FxHashSet::default(),
            unused_definitions: Vec::new(),
            cut_after: None,
            folded: 0,
            notes: Vec::new(),
        }
    }

    pub fn take(&mut self, heading: &Heading, body: &str) -> Result<(), String> {
        if let Some(pass) = &self.cut_after {
            return Err(format!(
                "a part of the module after {pass} is missing, and more dumps follow: did two programs write to this file?"
            ));
        }
        if let Some(function) = heading.functions.last() {
            self.last_function.clone_from(function);
        }
        let pass = &heading.pass;
        match heading.moment {
            Moment::NoChange => {}
            Moment::Unseen => self.leave_unseen(&self.functions_of(heading, false), pass),
            Moment::Start if is_module(body) => self.take_code(body, Some("NextModule"))?,
            Moment::Start => {}
            Moment::After => {
                if self.running.take().as_ref() == Some(pass) {
                    for function in self.functions_of(heading, is_module(body)) {
                        (self.unseen.get_mut(&function)).map(|passes| passes.shift_remove(pass));
                    }
                }
                self.take_code(body, Some(pass))?;
            }
            Moment::Before => {
                self.take_code(body, None)?;
                self.leave_unseen(&self.functions_of(heading, is_module(body)), pass);
                self.running = Some(pass.clone());
            }
        }
        Ok(())
    }

    fn functions_of(&self, heading: &Heading, shows_module: bool) -> Vec<String> {
        match heading.functions.as_slice() {
            [] if shows_module => vec![MODULE.to_owned()],
            [] => vec![self.last_function.clone()],
            functions => functions.to_vec(),
        }
    }

    fn leave_unseen(&mut self, functions: &[String], pass: &str) {
        for function in functions {
            let passes = self.unseen.entry(function.clone()).or_default();
            passes.shift_remove(pass);
            passes.insert(pass.to_owned());
        }
    }

    /// With no `pass`, this was printed before one, and so shows the work of an earlier one.
    fn take_code(&mut self, body: &str, pass: Option<&str>) -> Result<(), String> {
        const EARLIER: &str = "EarlierPasses";
        if is_module(body) {
            let pass = pass.or(self.running.as_deref()).unwrap_or(EARLIER);
            // The module's flags come last, and no pass removes them.
            let mut parts = Parts::of(body);
            parts.is_cut_short |= self.has_metadata && parts.nodes.is_empty();
            self.has_metadata |= parts
                .preamble
                .iter()
                .any(|it| it.starts_with("!llvm.module.flags"));
            return self.take_module(&parts, &String::from(pass));
        }
        if splice::is_loop(body) {
            pass.into_iter().for_each(|it| self.take_loop(body, it));
            return Ok(());
        }
        if body
            .lines()
            .any(|line| line.starts_with("+  ") || line.starts_with("-  "))
        {
            return Err("this dump shows differences, and IR cannot be rebuilt from those: give -print-changed with no =diff".into());
        }
        let parts = Parts::of(body);
        if parts.is_cut_short {
            self.note_cut(pass.unwrap_or(EARLIER));
        }
        for function in parts
            .globals
            .iter()
            .filter(|it| it.text.starts_with("define "))
        {
            plain(function.name).clone_into(&mut self.last_function);
            let last_on = |unit: &str| self.unseen.get(unit)?.last().map(String::as_str);
            let earlier = last_on(&self.last_function).or(last_on(MODULE));
            let pass = pass.or(earlier).unwrap_or(EARLIER).to_owned();
            self.take_function(function, &pass);
        }
        Ok(())
    }

    fn note_cut(&mut self, pass: &str) {
        let note = format!("The dump after {pass} is cut short, so it is left out.");
        self.notes
            .extend((!self.notes.contains(&note)).then_some(note));
    }

    pub fn take_module(&mut self, parts: &Parts, pass: &str) -> Result<(), String> {
        let taken = match self.has_seen_module {
            true => self.tracker.module(parts),
            false => self.begin(parts).map(|()| Delta::default()),
        };
        match taken {
            Ok(delta) => {
                let unseen = self.unseen.drain(..).flat_map(|it| it.1).collect();
                self.file(pass, delta, unseen);
                self.promoted.clear();
                self.find_addressed(parts);
            }
            Err(Unusable::CutShort) => {
                self.note_cut(pass);
                self.cut_after = Some(pass.to_owned());
            }
            Err(Unusable::Unsupported(cause)) => return Err(format!("after {pass}, {cause}")),
        }
        Ok(())
    }

    fn begin(&mut self, parts: &Parts) -> Result<(), Unusable> {
        if !self.start.is_empty() {
            let note = "The history begins at the first whole module. The functions that are printed before it are skipped.";
            self.notes.push(note.to_owned());
        }
        (self.tracker, self.start) = Tracker::begin(parts, self.is_bare, 0)?;
        (self.has_seen_module, self.folded) = (true, 0);
        self.records.clear();
        Ok(())
    }

    fn find_addressed(&mut self, parts: &Parts) {
        const KEYWORD: &str = "blockaddress(";
        self.addressed.clear();
        let texts = parts.globals.iter().map(|global| global.text);
        for text in texts.filter(|text| self.is_bare && text.contains(KEYWORD)) {
            let named = scan::globals(text).filter(|it| text[..it.start].ends_with(KEYWORD));
            self.addressed.extend(named.map(|it| text[it].to_owned()));
        }
    }

    fn take_function(&mut self, function: &GlobalText, pass: &str) {
        let mut delta = Delta::default();
        let text = self.tracker.lone_function(function, &mut delta);
        if !self.has_seen_module && self.tracker.listing.text(function.name).is_empty() {
            // With no module to begin with, each function begins as it is first seen.
            self.start += &format!("{text}\n\n");
            self.tracker.function(function.name, text, &mut delta);
            self.unseen.swap_remove(plain(function.name));
        } else {
            if pass == PROMOTES_ARGUMENTS && text != self.tracker.listing.text(function.name) {
                self.promoted.insert(function.name.to_owned());
            }
            self.take_text(function.name, Some(text), pass);
        }
        // A group may be new although its function has to wait, so it goes with the first state.
        for definition in delta.definitions {
            self.start += &format!("{definition}\n");
        }
    }

    fn take_loop(&mut self, body: &str, pass: &str) {
        let names = [
            format!("@{}", self.last_function),
            format!("@\"{}\"", self.last_function),
        ];
        let is_known = |name: &&String| !self.tracker.listing.text(name).is_empty();
        let name = names.iter().find(is_known).unwrap_or(&names[0]);
        let is_current = self.unseen.get(plain(name)).is_none_or(Passes::is_empty);
        let spliced = (is_current && !self.tracker.has_numbered_types())
            .then(|| splice::splice(self.tracker.listing.text(name), &scan::bare(body)));
        self.take_text(name, spliced.flatten(), pass);
    }

    fn take_text(&mut self, name: &str, text: Option<String>, pass: &str) {
        let Some(text) = text.filter(|text| self.fits_the_module(text)) else {
            self.folded += 1;
            return self.leave_unseen(&[plain(name).to_owned()], pass);
        };
        let mut delta = Delta {
            is_partial: true,
            ..Delta::default()
        };
        self.tracker.function(name, text, &mut delta);
        let unseen = self.unseen.swap_remove(plain(name)).unwrap_or_default();
        self.file(pass, delta, unseen);
    }

    /// A call says enough to declare its callee. Nothing says what a new variable holds.
    fn fits_the_module(&self, text: &str) -> bool {
        let mut unseen = self.unseen.get(MODULE).into_iter().flatten();
        let is_usable = |place: std::ops::Range<usize>| {
            let (is_called, name) = (text[place.end..].starts_with('('), &text[place]);
            let is_known = !self.tracker.listing.text(name).is_empty();
            (is_called || is_known || !self.has_seen_module) && !self.promoted.contains(name)
        };
        let own_name = scan::globals(text).next().map(|it| &text[it]);
        !unseen.any(|pass| CHANGE_FUNCTIONS_TOGETHER.contains(&pass.as_str()))
            && own_name.is_some_and(|name| !self.addressed.contains(name))
            && scan::globals(text).all(is_usable)
    }

    /// Dumps of one pass that follow each other are one pass of ours.
    fn file(&mut self, pass: &str, mut delta: Delta, unseen: Passes) {
        if delta.edits.is_empty() {
            return self.unused_definitions.append(&mut delta.definitions);
        }
        if !delta.is_partial {
            delta.definitions.append(&mut self.unused_definitions);
        }
        delta.includes = unseen.into_iter().filter(|it| it != pass).collect();
        match self.records.last_mut() {
            Some((last, record)) if last == pass => record.deltas.push(delta),
            _ => {
                let record = Record {
                    deltas: vec![delta],
                    remarks: Vec::new(),
                };
                self.records.push((pass.to_owned(), record));
            }
        }
    }

    /// Gives the stored form.
    pub fn finish(
        mut self,
        remarks: Vec<Remark>,
        more_notes: Vec<String>,
    ) -> Result<String, String> {
        if self.start.is_empty() {
            return Err(format!(
                "this dump shows no whole function or module. {EXACT}"
            ));
        }
        let mut notes = Vec::from_iter(self.about_fragments());
        let last: Passes = self.unseen.values().flatten().cloned().collect();
        if !last.is_empty() {
            let passes = Vec::from_iter(last.iter().take(6).map(String::as_str)).join(", ");
            let more = if last.len() > 6 { " and others" } else { "" };
            notes.push(format!(
                "The last state may not be LLVM's: no dump that can be rebuilt shows all the work of {passes}{more}."
            ));
        }
        notes.extend(self.notes.into_iter().chain(more_notes));
        remarks::distribute(remarks, &mut self.records);
        Ok(File::write(&notes, &self.start, &self.records))
    }

    fn about_fragments(&self) -> Option<String> {
        let folded = match self.folded {
            0 => String::new(),
            1 => " One state cannot be rebuilt, and is folded into the next.".to_owned(),
            count => {
                format!(" {count} states cannot be rebuilt, and each is folded into the next.")
            }
        };
        let first = match self.has_seen_module {
            true => "",
            false => " No module is printed, so each function begins as it is first seen.",
        };
        self.is_bare.then(|| {
            format!("This dump prints functions without their module, so their metadata and the attributes of their calls are left out.{first}{folded} {EXACT}")
        })
    }
}

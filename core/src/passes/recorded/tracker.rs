//! Follows a module's text from state to state, and gives the delta for each.

use rustc_hash::{FxHashMap, FxHashSet};

use super::delta::{Delta, Listing, ORDER, PREAMBLE};
use super::numbers::Numbers;
use super::scan::{self, GlobalText, Parts, Sort};
use crate::ir::cut;

#[derive(Default)]
pub struct Tracker {
    /// The latest state, with lasting numbers.
    pub listing: Listing,
    /// Whether metadata and the attribute groups of calls are left out. A function that is printed
    /// alone has only their numbers, and nothing tells what those stand for.
    is_bare: bool,
    numbers: Numbers,
    /// Each struct's line, by its name.
    types: FxHashMap<String, String>,
    /// As LLVM last wrote them: each global, the groups and the nodes. What is written the same
    /// again is not looked at.
    written: FxHashMap<String, String>,
    written_groups: Vec<(u32, String)>,
    written_nodes: Vec<(u32, String)>,
}

/// Why a text gives no state.
pub enum Unusable {
    /// Its end is missing.
    CutShort,
    /// No later text will give one either, for this reason.
    Unsupported(String),
}

impl Tracker {
    /// For functions with no module around them.
    pub fn bare() -> Self {
        Self {
            is_bare: true,
            ..Self::default()
        }
    }

    /// Begins with a whole module, and gives its text as later deltas expect it. New nodes will
    /// have numbers from `least_node` on.
    pub fn begin(
        parts: &Parts,
        is_bare: bool,
        least_node: u32,
    ) -> Result<(Self, String), Unusable> {
        let nodes = wanted_nodes(parts, is_bare);
        let numbers = Numbers::keeping(&parts.groups, &nodes, least_node);
        let mut tracker = Self {
            is_bare,
            numbers: numbers.ok_or(Unusable::CutShort)?,
            written_groups: owned(&parts.groups),
            written_nodes: owned(&nodes),
            ..Self::default()
        };
        let types = tracker.module(parts)?.definitions.join("\n");

        let preamble = tracker.listing.text(PREAMBLE).lines();
        let (lists, settings): (Vec<_>, Vec<_>) = preamble.partition(|it| it.starts_with('!'));
        let mut text = format!("{}\n{types}\n", settings.join("\n"));
        for (_, global) in tracker.listing.globals() {
            let gap = if global.starts_with('@') { "" } else { "\n" };
            text += &format!("{gap}{global}\n");
        }
        let groups =
            (parts.groups.iter()).map(|(number, it)| format!("attributes #{number} = {it}"));
        let nodes = nodes.iter().map(|(number, it)| format!("!{number} = {it}"));
        for line in groups
            .chain(lists.into_iter().map(String::from))
            .chain(nodes)
        {
            text += &format!("\n{line}");
        }
        Ok((tracker, text + "\n"))
    }

    /// Takes the next state, which is a whole module.
    pub fn module(&mut self, parts: &Parts) -> Result<Delta, Unusable> {
        if !is_complete(parts) {
            return Err(Unusable::CutShort);
        }
        let mut delta = Delta::default();
        self.follow_types(&parts.types, &mut delta)?;
        let is_renumbered = self.follow_numbers(parts, &mut delta)?;

        let names = Vec::from_iter(parts.globals.iter().map(|global| global.name));
        if let Some(edit) = self.listing.set(ORDER, names.join("\n")) {
            let listed: FxHashSet<&str> = names.into_iter().collect();
            self.written
                .retain(|name, _| listed.contains(name.as_str()));
            delta.edits.push(edit);
        }
        let preamble = self.with_lasting_numbers(&self.preamble(parts))?;
        delta.edits.extend(self.listing.set(PREAMBLE, preamble));
        for &GlobalText { name, text, .. } in &parts.globals {
            if is_renumbered || self.written.get(name).is_none_or(|last| last != text) {
                let clean = match self.is_bare {
                    true => scan::bare(text),
                    false => scan::without_comments(text),
                };
                let lasting = self.with_lasting_numbers(&clean)?;
                delta.edits.extend(self.listing.set(name, lasting));
                self.written.insert(name.to_owned(), text.to_owned());
            }
        }
        Ok(delta)
    }

    /// The text of a function that was printed alone. The comment above it tells most of its
    /// attributes, and those in quotes are taken to be the ones that it had.
    pub fn lone_function(&mut self, function: &GlobalText, delta: &mut Delta) -> String {
        let known = self.listing.text(function.name).lines().next();
        let group = scan::numbers(known.unwrap_or_default()).find(|it| it.sort == Sort::Group);
        let contents = group.and_then(|group| self.numbers.contents_of_group(group.value));
        let quoted = contents.and_then(|it| it.get(it.find('"')?..it.len() - " }".len()));
        let attributes = format!("{} {}", function.attributes, quoted.unwrap_or_default());
        let contents = format!("{{ {} }}", attributes.trim());
        let lasting = |sort, number| match sort {
            Sort::Group => Some(self.numbers.group(&contents, &mut delta.definitions)),
            _ => Some(number),
        };
        scan::renumbered(&scan::bare(function.text), lasting).unwrap_or_default()
    }

    /// Takes the next state of one function.
    pub fn function(&mut self, name: &str, text: String, delta: &mut Delta) {
        self.written.remove(name);
        delta.edits.extend(self.listing.set(name, text));
    }

    pub fn has_numbered_types(&self) -> bool {
        self.types.contains_key("%0")
    }

    fn with_lasting_numbers(&self, text: &str) -> Result<String, Unusable> {
        scan::renumbered(text, |sort, it| self.numbers.lasting(sort, it)).ok_or(Unusable::CutShort)
    }

    /// A tool that reads from a pipe gives the source another name, which is no change.
    fn preamble(&self, parts: &Parts) -> String {
        let names_source = |line: &&str| line.starts_with("source_filename");
        let mut lines = wanted_preamble(parts, self.is_bare);
        if !self.written.is_empty() {
            lines.retain(|line| !names_source(line));
            lines.splice(..0, self.listing.text(PREAMBLE).lines().find(names_source));
        }
        lines.join("\n")
    }

    fn follow_types(&mut self, lines: &[&str], delta: &mut Delta) -> Result<(), Unusable> {
        for &line in lines {
            let name = line.split(" = type ").next().unwrap_or_default();
            match self.types.get(name) {
                Some(known) if known == line => {}
                Some(_) => {
                    return Err(Unusable::Unsupported(format!(
                        "the struct `{}` has other fields than before, and Passwalk cannot follow that",
                        cut(name)
                    )));
                }
                None => {
                    self.types.insert(name.to_owned(), line.to_owned());
                    delta.definitions.push(line.to_owned());
                }
            }
        }
        Ok(())
    }

    /// Gives whether a number may mean something else than it did.
    fn follow_numbers(&mut self, parts: &Parts, delta: &mut Delta) -> Result<bool, Unusable> {
        let differ = |last: &[(u32, String)], now: &[(u32, &str)]| {
            let last = last.iter().map(|(number, text)| (*number, text.as_str()));
            !last.eq(now.iter().copied())
        };
        let nodes = wanted_nodes(parts, self.is_bare);
        let have_nodes_changed = differ(&self.written_nodes, &nodes);
        if have_nodes_changed {
            let versions = (parts.globals.iter().filter(|_| !self.is_bare))
                .filter_map(|global| Some((self.written.get(global.name)?.as_str(), global.text)));
            (self
                .numbers
                .follow_nodes(&nodes, versions, &mut delta.definitions))
            .ok_or(Unusable::CutShort)?;
            self.written_nodes = owned(&nodes);
        }
        let have_groups_changed = differ(&self.written_groups, &parts.groups);
        if have_groups_changed {
            (self.numbers).follow_groups(&parts.groups, &mut delta.definitions);
            self.written_groups = owned(&parts.groups);
        }
        Ok(have_nodes_changed || have_groups_changed)
    }
}

/// Groups and nodes come last. So a text that is cut short uses one that it does not have, and
/// nearly always in its last function or in its named metadata.
fn is_complete(parts: &Parts) -> bool {
    let has = |all: &[(u32, &str)], number| all.last().is_some_and(|last| last.0 >= number);
    let last_globals = parts.globals.iter().rev().take(3).map(|it| it.text);
    let last_nodes = parts.nodes.iter().rev().take(3).map(|it| it.1);
    let texts = last_globals.chain(parts.preamble.iter().copied());
    let mut used = texts.chain(last_nodes).flat_map(scan::numbers);
    !parts.is_cut_short
        && used.all(|number| match number.sort {
            Sort::Local => true,
            Sort::Node => has(&parts.nodes, number.value),
            Sort::Group => has(&parts.groups, number.value),
        })
}

fn owned(definitions: &[(u32, &str)]) -> Vec<(u32, String)> {
    let own = |&(number, text): &(u32, &str)| (number, text.to_owned());
    definitions.iter().map(own).collect()
}

fn wanted_preamble<'a>(parts: &Parts<'a>, is_bare: bool) -> Vec<&'a str> {
    let is_wanted = |line: &&str| !(is_bare && line.starts_with("!llvm.dbg.cu "));
    parts.preamble.iter().copied().filter(is_wanted).collect()
}

/// A bare module keeps the nodes that its flags need.
fn wanted_nodes<'a>(parts: &Parts<'a>, is_bare: bool) -> Vec<(u32, &'a str)> {
    let mut nodes = parts.nodes.clone();
    if is_bare {
        let texts: FxHashMap<u32, &str> = nodes.iter().copied().collect();
        let (mut reached, mut pending) = (FxHashSet::default(), wanted_preamble(parts, is_bare));
        while let Some(text) = pending.pop() {
            let new = scan::numbers(text).filter(|it| reached.insert(it.value));
            pending.extend(new.filter_map(|it| texts.get(&it.value)));
        }
        nodes.retain(|node| reached.contains(&node.0));
    }
    nodes
}

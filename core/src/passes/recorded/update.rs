//! Reads the pieces that a delta has touched, and works out what that does to the module.

use indexmap::IndexSet;
use rustc_hash::{FxBuildHasher, FxHashSet};

use super::delta::{Delta, Listing, PREAMBLE};
use super::scan;
use crate::ir::*;
use crate::text::{Revised, Vocabulary};
use crate::transform::matching::{self, Matching};

type Names<'a> = IndexSet<&'a str, FxBuildHasher>;

/// The way from a module to its next state.
pub struct Update {
    /// The next state, with the same pool and handles. Only its order, and what it still holds of
    /// `removed`, are not right.
    pub target: Module,
    /// The globals of the next state in their order, if that is known.
    pub order: Option<Vec<Global>>,
    pub added: Vec<Global>,
    /// Each with the matching of its body, if that has changed.
    pub changed: Vec<(Global, Option<Matching>)>,
    /// Functions that no edit can turn into their next version. That is among `added`.
    pub retired: Vec<Global>,
    pub removed: Vec<Global>,
}

/// What is needed to read one state.
pub struct Source<'a> {
    /// After the delta.
    pub listing: &'a Listing,
    pub delta: &'a Delta,
    pub vocabulary: &'a mut Vocabulary,
    /// Globals whose IR may not be what their text says, since an earlier delta could not be read.
    pub outdated: &'a [String],
}

impl<'a> Source<'a> {
    /// The error says why the state cannot be read.
    pub fn update(mut self, module: &Module) -> Result<Update, String> {
        let (listing, delta) = (self.listing, self.delta);
        let edited = delta.edits.iter().map(|edit| edit.piece.as_str());
        let outdated = self.outdated.iter().filter(|_| !delta.is_partial);
        let mut names: Names = edited.chain(outdated.map(String::as_str)).collect();
        names.retain(|name| name.starts_with('@') && !listing.text(name).is_empty());

        // What refers to a function that is made anew must be read again, to refer to the new one.
        let mut retired = Vec::new();
        loop {
            self.add_block_addresses(module, &mut names);
            let revised = self.read(module, &names, &retired)?;
            let unreachable = |&name: &&'a str| {
                let old = self.find(module, name).filter(|it| !retired.contains(it))?;
                (!can_become(module, &revised.module, old)).then_some((name, old))
            };
            let more = Vec::from_iter(names.iter().filter_map(unreachable));
            match more.first() {
                None => return self.compare(module, revised, &names, retired),
                Some((name, _)) if delta.is_partial => {
                    return Err(format!(
                        "{name} has other parameters, and its callers are not shown"
                    ));
                }
                Some(_) => {}
            }
            let wanted: FxHashSet<&str> = more.iter().map(|it| it.0).collect();
            let refers = |text: &str| scan::globals(text).any(|name| wanted.contains(&text[name]));
            names.extend(listing.globals().filter(|it| refers(it.1)).map(|it| it.0));
            retired.extend(more.iter().map(|it| it.1));
        }
    }

    fn find(&self, module: &Module, name: &str) -> Option<Global> {
        (self.vocabulary).global(module, module.pool().parse_name(name))
    }

    /// A `blockaddress` means a place in a list of its function. The reader makes that list, so it
    /// must read the function together with all such constants.
    fn add_block_addresses(&self, module: &Module, names: &mut Names<'a>) {
        const KEYWORD: &str = "blockaddress(";
        let is_involved = |name: &&str| {
            let body = self.find(module, name).and_then(|it| module.body(it));
            body.is_some_and(|it| !it.address_taken().is_empty())
                || self.listing.text(name).contains(KEYWORD)
        };
        if !names.iter().any(is_involved) {
            return;
        }
        for (name, text) in self.listing.globals() {
            let functions = scan::globals(text).filter(|it| text[..it.start].ends_with(KEYWORD));
            names.extend(functions.flat_map(|function| [name, &text[function]]));
            names.extend(is_involved(&name).then_some(name));
        }
    }

    fn read(
        &mut self,
        module: &Module,
        names: &Names,
        retired: &[Global],
    ) -> Result<Revised, String> {
        let has_preamble = self.delta.edits.iter().any(|edit| edit.piece == PREAMBLE);
        let pieces = has_preamble.then_some(&PREAMBLE).into_iter().chain(names);
        let definitions = self.delta.definitions.iter().map(String::as_str);
        let texts = definitions.chain(pieces.map(|piece| self.listing.text(piece)));
        let text = Vec::from_iter(texts).join("\n");
        let revised = self.vocabulary.revise(module, &text, has_preamble, retired);
        revised.map_err(|complaint| {
            let place = text.floor_char_boundary(complaint.span.start as usize);
            let start = text[..place].rfind('\n').map_or(0, |end| end + 1);
            let line = text[start..].lines().next().unwrap_or_default();
            format!("{}, in the line `{}`", complaint.message, cut(line.trim()))
        })
    }

    fn compare(
        &self,
        module: &Module,
        revised: Revised,
        names: &Names,
        retired: Vec<Global>,
    ) -> Result<Update, String> {
        let target = &revised.module;
        require_same_layout(module, target)?;
        let find = |name: &str| {
            let read = revised
                .globals
                .get(&module.pool().parse_name(name))
                .copied();
            let found = read.or_else(|| self.find(module, name));
            found.filter(|&global| target.contains(global))
        };
        let read = Vec::from_iter(names.iter().filter_map(|name| find(name)));
        if self.delta.is_partial
            && let Some(fault) = (read.iter()).find_map(|&it| verify::function(target, it).pop())
        {
            return Err(fault.message);
        }
        let order = (!self.delta.is_partial)
            .then(|| Vec::from_iter(self.listing.globals().filter_map(|it| find(it.0))));
        let listed: FxHashSet<Global> = order.iter().flatten().chain(&retired).copied().collect();
        let is_removed = |global: &Global| order.is_some() && !listed.contains(global);
        let kept = read.into_iter().filter(|&it| module.contains(it));
        Ok(Update {
            added: target
                .globals()
                .filter(|&it| !module.contains(it))
                .collect(),
            changed: kept
                .filter_map(|it| change_of(module, target, it))
                .collect(),
            removed: module.globals().filter(is_removed).collect(),
            retired,
            order,
            target: revised.module,
        })
    }
}

fn can_become(module: &Module, target: &Module, global: Global) -> bool {
    let has_like_body = match (module.body(global), target.body(global)) {
        (Some(old), Some(new)) => matching::is_possible(old, new),
        (old, new) => old.is_none() && new.is_none(),
    };
    has_like_body && module.header(global).address_space == target.header(global).address_space
}

/// The header that a global is to have. Its name and its place in the input stay.
pub fn next_header(module: &Module, target: &Module, global: Global) -> Header {
    let &Header { name, span, .. } = module.header(global);
    Header {
        name,
        span,
        ..target.header(global).clone()
    }
}

fn change_of(
    module: &Module,
    target: &Module,
    global: Global,
) -> Option<(Global, Option<Matching>)> {
    let bodies = module.body(global).zip(target.body(global));
    let matching = bodies.and_then(|(old, new)| {
        Some(Matching::of(old, new)).filter(|matching| !matching.finds_no_change(old, new))
    });
    (matching.is_some() || next_header(module, target, global) != *module.header(global))
        .then_some((global, matching))
}

/// The pool has worked out sizes by the layout, and cannot take another.
fn require_same_layout(module: &Module, target: &Module) -> Result<(), String> {
    match target.preamble().data_layout {
        Some(layout) if Some(layout) != module.preamble().data_layout => Err(format!(
            "the data layout changes; give the input the line `target datalayout = \"{}\"`",
            module.pool().text(layout)
        )),
        _ => Ok(()),
    }
}

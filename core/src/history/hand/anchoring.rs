//! Keeps a hand edit on what it was made on, when the source or the passes before it change.
//!
//! Each place and each name in an edit gets an anchor. To make the edit again, the anchors are
//! followed, and the edit is written anew with today's places and names.

use std::mem::take;
use std::ops::Range;

use super::{HandEdit, Spot, beginning};
use crate::history::History;
use crate::ir::{At, Module, Value};
use crate::text::{self, Class};
use crate::trace::anchor::{Anchor, Landmarks};

/// What an edit refers to.
#[derive(Default)]
struct References<'a> {
    function: String,
    spots: Vec<&'a mut Spot>,
    /// These may hold names.
    texts: Vec<&'a mut String>,
}

impl HandEdit {
    fn references(&mut self) -> References<'_> {
        let (function, spots, texts) = match self {
            Self::Insert { before: at, text } | Self::Retype { at, text } => {
                (at.function.clone(), vec![at], vec![text])
            }
            Self::Erase { at } | Self::Split { at } => (at.function.clone(), vec![at], vec![]),
            Self::Move { at, before } => (at.function.clone(), vec![at, before], vec![]),
            Self::Rename {
                function, value, ..
            } => (function.clone(), vec![], vec![value]),
            Self::ReplaceUses {
                function,
                value,
                with,
            } => (function.clone(), vec![], vec![value, with]),
            Self::Anchored { edit, .. } => return edit.references(),
            Self::Save | Self::Rollback | Self::Accept => return References::default(),
        };
        References {
            function,
            spots,
            texts,
        }
    }

    fn with_anchors(mut self, anchors: Vec<Anchor>) -> Self {
        match self.references().spots.first_mut() {
            Some(spot) => spot.anchors = anchors,
            None if anchors.is_empty() => {}
            None => {
                return Self::Anchored {
                    edit: Box::new(self),
                    anchors,
                };
            }
        }
        self
    }

    fn without_anchors(mut self) -> (Self, Vec<Anchor>) {
        if let Self::Anchored { edit, anchors } = self {
            return (*edit, anchors);
        }
        let anchors = self
            .references()
            .spots
            .first_mut()
            .map(|spot| take(&mut spot.anchors));
        (self, anchors.unwrap_or_default())
    }
}

impl History {
    /// Ties an edit that can be made in the present state to all that it refers to.
    pub(in crate::history) fn anchored(&self, mut edit: HandEdit) -> HandEdit {
        let module = self.module();
        let References {
            function,
            spots,
            texts,
        } = edit.references();
        let mut values = Vec::new();
        for spot in spots {
            let (global, block, place) = spot.place(module).expect("the edit can be made");
            if let At::Before(inst) = place {
                spot.expects = Some(beginning(module, module.function(global), inst));
                values.push(inst.into());
            } else {
                values.push(block.into());
            }
        }
        for text in texts {
            let names = names_in(module, text).into_iter();
            values.extend(names.filter_map(|name| value_named(module, &function, &text[name])));
        }
        let landmarks = self.landmarks(module, &function);
        let anchors = values
            .into_iter()
            .filter_map(|it| landmarks.anchor(it))
            .collect();
        edit.with_anchors(anchors)
    }

    /// The edit in the places and names of the present state. One with no anchors stays as it is.
    pub(in crate::history) fn relocated(&self, edit: &HandEdit) -> Result<HandEdit, String> {
        let (mut edit, anchors) = edit.clone().without_anchors();
        if anchors.is_empty() {
            return Ok(edit);
        }
        let module = self.module();
        let References {
            function,
            spots,
            texts,
        } = edit.references();
        let landmarks = self.landmarks(module, &function);
        let (of_spots, of_names) = anchors.split_at(spots.len().min(anchors.len()));
        for (spot, anchor) in spots.into_iter().zip(of_spots) {
            let found = landmarks
                .find(anchor)
                .and_then(|it| spot_of(module, &function, it));
            let named = spot.expects.as_ref().filter(|it| it.starts_with('%'));
            *spot = found.ok_or_else(|| lost(named.unwrap_or(&anchor.name), &function))?;
        }
        for text in texts {
            *text = respelled(module, &landmarks, of_names, text)
                .map_err(|name| lost(name, &function))?;
        }
        Ok(edit)
    }
}

fn lost(what: &str, function: &str) -> String {
    format!(
        "this edit no longer applies: `{what}` is no longer in {function} as it was when the edit was made"
    )
}

/// Where the names of values and globals are.
fn names_in(module: &Module, text: &str) -> Vec<Range<usize>> {
    let pieces = text::highlight(module.pool(), text).into_iter();
    let names = pieces.filter(|(class, _)| matches!(class, Class::Local | Class::Global));
    names.map(|(_, range)| range).collect()
}

fn value_named(module: &Module, function: &str, spelled: &str) -> Option<Value> {
    let name = module.pool().parse_name(spelled);
    if spelled.starts_with('@') {
        return Some(module.address(module.named(name)?).into());
    }
    module
        .function(module.function_named(function)?)
        .named(name)
}

/// The text with each anchored name replaced by its value's present one. The error is a lost name.
fn respelled<'a>(
    module: &Module,
    landmarks: &Landmarks,
    anchors: &'a [Anchor],
    text: &str,
) -> Result<String, &'a str> {
    let pool = module.pool();
    let mut respelled = text.to_owned();
    for range in names_in(module, text).into_iter().rev() {
        let written = &text[range.clone()];
        let sigil = if written.starts_with('@') { '@' } else { '%' };
        let name = pool.spell(sigil, pool.parse_name(written));
        if let Some(anchor) = anchors.iter().find(|anchor| anchor.name == name) {
            let present = landmarks.find(anchor).and_then(|it| landmarks.spell(it));
            respelled.replace_range(range, &present.ok_or(anchor.name.as_str())?);
        }
    }
    Ok(respelled)
}

/// The place of an instruction, or the end of a block.
fn spot_of(module: &Module, name: &str, value: Value) -> Option<Spot> {
    let function = module.function(module.function_named(name)?);
    let block = match value {
        Value::Inst(inst) => function.block_of(inst),
        _ => value.as_block()?,
    };
    let earlier = function
        .insts(block)
        .take_while(|&inst| Value::Inst(inst) != value);
    Some(Spot::new(
        name,
        function.spell(block),
        earlier.count() as u32,
    ))
}

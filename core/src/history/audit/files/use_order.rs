//! Compares the order of use lists. They are shown as LLVM has them, with the newest use first.

use indexmap::IndexMap;
use rustc_hash::{FxBuildHasher, FxHashMap};

use super::pairing::Pairs;
use super::{Audit, File, about, both, is_same};
use crate::history::audit::Facet;
use crate::history::audit::compare::{mention, sort_out};
use crate::ir::*;
use crate::text::{self, view};

/// A use, apart from where it is among its user's operands: the user, and how many of its earlier
/// operands hold the same value. So a phi whose inputs are reordered still has the same uses.
type Occurrence = (Inst, usize);

fn occurrences(function: &Function, uses: &[Use]) -> Vec<Occurrence> {
    let mut indices = FxHashMap::<Inst, Vec<usize>>::default();
    for &operand in uses {
        let of_user = indices.entry(function.user(operand)).or_default();
        of_user.push(function.operand_index(operand));
    }
    indices.values_mut().for_each(|it| it.sort_unstable());
    let occurrence = |&operand: &Use| {
        let (user, index) = (function.user(operand), function.operand_index(operand));
        (user, indices[&user].partition_point(|&it| it < index))
    };
    uses.iter().map(occurrence).collect()
}

fn describe(file: &File, body: Body, (user, earlier): Occurrence) -> String {
    let mut text = mention(body.module, body.global(), user.into());
    if body.name(user) == Name::NONE {
        text += &format!(" (line {})", file.line_of(body.inst(user).origin.span));
    }
    if earlier > 0 {
        text += &format!(" (its use {})", earlier + 1);
    }
    text
}

impl Audit<'_> {
    /// A use that only one side has is a difference of the text, and does not count again here.
    pub(super) fn uses_of_local(
        &mut self,
        bodies: [Body; 2],
        pair: [Value; 2],
        locals: &Pairs<Value>,
    ) {
        let lists = both(|side| {
            let uses = Vec::from_iter(bodies[side].uses(pair[side]).rev());
            let as_saved = |(user, earlier): Occurrence| {
                Some((locals.of[side].get(&user.into())?[0].as_inst()?, earlier))
            };
            Vec::from_iter(
                occurrences(&bodies[side], &uses)
                    .into_iter()
                    .filter_map(as_saved),
            )
        });
        let (shared, _) = sort_out(&lists);
        let (part, shown) = if shared[0] != shared[1] {
            let users = |list: Vec<Occurrence>| {
                Vec::from_iter(
                    list.into_iter()
                        .map(|it| describe(self.files[0], bodies[0], it)),
                )
                .join(", ")
            };
            ("users", shared.map(users))
        } else if let Some(comments) = self.reordered_comments(bodies, pair) {
            ("`preds` comment", comments)
        } else {
            return;
        };
        let what = about(bodies[0], part, pair[0]);
        self.comparison
            .report(Facet::UseOrder, Some(pair[0]), &what, shown);
    }

    /// The comment after a label lists the block's uses in order, even in a file with no directives.
    fn reordered_comments(&self, bodies: [Body; 2], pair: [Value; 2]) -> Option<[String; 2]> {
        let [saved, now] = both(|side| {
            let (file, label) = (
                self.files[side],
                bodies[side].block_span(pair[side].as_block()?),
            );
            let rest = file
                .text
                .get(label.end.checked_sub(file.base)? as usize..)?;
            let comment = rest
                .trim_start_matches([' ', '\t'])
                .strip_prefix("; preds = ")?;
            Some(comment.split(['\r', '\n']).next()?.trim_end())
        });
        let comments = [saved?, now?];
        let spelled = both(|side| self.spelling.of(side, &format!("label {}", comments[side])));
        let mut lists = both(|side| Vec::from_iter(spelled[side].split([',', ' '])));
        let is_in_order = lists[0] == lists[1];
        lists.iter_mut().for_each(|list| list.sort_unstable());
        (!is_in_order && is_same(lists)).then(|| comments.map(str::to_owned))
    }

    /// Equal text is read to equal lists, so it is enough to compare how the directives shuffle them.
    pub(super) fn uses_of_constants(&mut self) {
        let mut subjects =
            IndexMap::<String, [Option<(Const, Vec<u32>)>; 2], FxBuildHasher>::default();
        for side in [0, 1] {
            let module = self.module(side);
            for (constant, places) in &self.files[side].constant_orders {
                let ty = module.pool().show_type(module.pool().const_type(*constant));
                let text = format!("{ty} {}", view::constant(module, *constant));
                let slot = &mut subjects.entry(self.spelling.of(side, &text)).or_default()[side];
                let places = match slot.take() {
                    Some((_, earlier)) if earlier.len() == places.len() => {
                        earlier.iter().map(|&it| places[it as usize]).collect()
                    }
                    _ => places.clone(),
                };
                *slot = (!places.is_sorted()).then_some((*constant, places));
            }
        }
        let uses = both(|side| uses_of_globals(self.module(side)));
        for (subject, orders) in subjects {
            let places = both(|side| orders[side].as_ref().map(|(_, places)| &places[..]));
            if is_same(places) {
                continue;
            }
            let side = usize::from(orders[0].is_none());
            let module = self.module(side);
            let global = orders[side]
                .as_ref()
                .and_then(|it| module.pool().as_global(it.0));
            let users = |global| {
                let uses = uses[side].get(&global)?;
                let fits = |places: &&[u32]| places.len() == uses.len();
                let is_known = places.iter().flatten().all(fits);
                is_known
                    .then(|| places.map(|places| users_of(self.files[side], global, uses, places)))
            };
            let shown = global
                .and_then(users)
                .unwrap_or_else(|| places.map(directive));
            let what = format!("the users of {}", subject.trim_start_matches("ptr "));
            self.comparison.report(Facet::UseOrder, None, &what, shown);
        }
    }
}

/// The operands that hold each global, each with its function.
fn uses_of_globals(module: &Module) -> FxHashMap<Global, Vec<(Global, Use)>> {
    let mut uses = FxHashMap::<Global, Vec<_>>::default();
    for (owner, function) in module.functions() {
        for &slot in function
            .all_insts()
            .flat_map(|inst| function.operand_slots(inst))
        {
            if let Some(global) = module.pool().as_global(function.used_value(slot)) {
                uses.entry(global).or_default().push((owner, slot));
            }
        }
    }
    uses
}

/// For a global that only instructions use.
fn users_of(file: &File, global: Global, uses: &[(Global, Use)], places: Option<&[u32]>) -> String {
    let (module, mut uses) = (&file.module, uses.to_vec());
    let defined_at = module.header(global).span.end;
    text::uses_as_llvm_reads(&mut uses, defined_at, |&(owner, slot)| {
        (module.function(owner), slot)
    });
    let user = |(owner, slot): (Global, Use)| {
        let body = Body::of(module, owner);
        describe(file, body, (body.user(slot), 0)) + " in " + &module.spell(owner)
    };
    let uses = text::shuffled(&uses, places.unwrap_or_default());
    Vec::from_iter(uses.into_iter().map(user)).join(", ")
}

fn directive(places: Option<&[u32]>) -> String {
    match places {
        Some(places) => {
            let places = Vec::from_iter(places.iter().map(u32::to_string));
            format!("uselistorder {{ {} }}", places.join(", "))
        }
        None => "the order of the text".to_owned(),
    }
}

//! Settles what each top-level name of a file means, before anything is read.

use super::cursor::name_of;
use super::*;

/// What the names in one file mean.
#[derive(Default)]
pub struct Scope {
    /// Each struct, and each alias that has been read so far.
    pub types: FxHashMap<Name, Type>,
    pub globals: FxHashMap<Name, Global>,
    pub groups: FxHashMap<u32, AttrSet>,
    pub nodes: FxHashMap<u32, MetaNode>,
}

impl<'a> Reader<'a> {
    pub(super) fn declare_names(&mut self, items: &[Item<'a>]) {
        for (name, _) in self.named_items(items, ItemKind::Global) {
            // A global that is read again keeps its handle.
            if !self.scope.globals.contains_key(&name) {
                let global = self.editor(None).reserve_global();
                self.scope.globals.insert(name, global);
            }
        }
        for (name, item) in self.named_items(items, ItemKind::Type) {
            if is_struct(item) {
                let ty = self.pool.new_struct(name);
                self.scope.types.insert(name, ty);
                self.preamble.named_types.push(ty);
            }
        }
    }

    /// The items of one kind with their names. A name that comes twice in one file is an error.
    fn named_items<'i>(
        &mut self,
        items: &'i [Item<'a>],
        kind: ItemKind,
    ) -> Vec<(Name, &'i Item<'a>)> {
        let mut named = IndexMap::<Name, &Item, FxBuildHasher>::default();
        for item in items
            .iter()
            .filter(|item| item.kind == kind && item.name.kind != Kind::Word)
        {
            // An item whose name is malformed gets its error when it is read.
            let Some(name) = name_of(&self.pool, item.name)
                .ok()
                .filter(|&name| name != Name::NONE)
            else {
                continue;
            };
            let first = *named.entry(name).or_insert(item);
            if first.start != item.start {
                self.repeated.insert(item.start);
                self.errors.push(defined_twice(first, item));
            }
        }
        named.into_iter().collect()
    }
}

fn defined_twice(first: &Item, second: &Item) -> Complaint {
    let name = cut(second.name.text);
    let is_declare = |item: &Item| {
        item.words()
            .next()
            .is_some_and(|word| word.is_word("declare"))
    };
    let message = if is_declare(first) != is_declare(second) {
        format!(
            "`{name}` is both declared and defined; a function that is defined needs no `declare`"
        )
    } else {
        format!("`{name}` is defined twice")
    };
    Complaint::new(second.name.span(), message)
}

/// Whether a `type` line defines a struct, and not an alias.
fn is_struct(item: &Item) -> bool {
    let words: Vec<&str> = item.words().skip(3).take(2).map(|word| word.text).collect();
    matches!(words[..], ["opaque" | "{", ..] | ["<", "{"])
}

//! Settles what each top-level name means, before anything is read. With several files, this is
//! linking:
//!
//! - Globals that are not private share a name. The strongest definition wins, and two of the
//!   strongest kind are an error.
//! - A private global whose name another file has too is renamed.
//! - Structs of one name are one type if they have the same fields. If not, the later is renamed.

use super::cursor::name_of;
use super::*;

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Strength {
    Declaration,
    AvailableExternally,
    Linkonce,
    Weak,
    Strong,
}

fn strength(linkage: Linkage, is_definition: bool) -> Strength {
    match linkage {
        _ if !is_definition => Strength::Declaration,
        Linkage::AvailableExternally => Strength::AvailableExternally,
        Linkage::Linkonce | Linkage::LinkonceOdr => Strength::Linkonce,
        Linkage::Weak | Linkage::WeakOdr | Linkage::Common => Strength::Weak,
        _ => Strength::Strong,
    }
}

/// The best definition of a shared name so far.
struct Winner {
    global: Global,
    strength: Strength,

    start: u32,
}

struct GlobalNames {
    /// Those that a global of the linked module has.
    given: FxHashSet<Name>,
    /// Those that any file has, which no renamed global may take.
    written: FxHashSet<Name>,
}

/// The fields of each struct in the module as they were written, or nothing for an opaque one.
type Structs<'a> = FxHashMap<Name, Option<Vec<&'a str>>>;

impl<'a> Reader<'a> {
    /// A scope for each file.
    pub(super) fn link(&mut self, files: &[Vec<Item<'a>>]) -> Vec<Scope> {
        let globals: Vec<_> = files
            .iter()
            .map(|items| self.named_items(items, ItemKind::Global))
            .collect();
        let shared = self.link_shared_globals(&globals);
        let mut names = GlobalNames {
            given: shared.keys().copied().collect(),
            written: globals.iter().flatten().map(|&(name, _)| name).collect(),
        };
        let mut structs = Structs::default();
        let mut first_node_number = 0;
        let mut scopes = Vec::new();
        for (items, globals) in files.iter().zip(&globals) {
            let mut scope = Scope {
                first_node_number,
                ..Scope::default()
            };
            scope
                .globals
                .extend(shared.iter().map(|(&name, winner)| (name, winner.global)));
            self.link_private_globals(globals, &mut scope, &mut names);
            self.link_structs(items, &mut scope, &mut structs);
            scopes.push(scope);
            first_node_number = first_node_number
                .saturating_add(node_numbers_used(items))
                .min(Name::LARGEST_NUMBER);
        }
        scopes
    }

    fn link_private_globals(
        &mut self,
        globals: &[(Name, &Item)],
        scope: &mut Scope,
        names: &mut GlobalNames,
    ) {
        for &(name, _) in globals
            .iter()
            .filter(|(name, item)| is_private(*name, item))
        {
            scope
                .globals
                .insert(name, self.editor(None).reserve_global());
            if !names.given.insert(name) {
                let least_number = names.given.len();
                let claim = |name| !names.written.contains(&name) && names.given.insert(name);
                scope
                    .renamed
                    .insert(name, self.fresh_name(name, least_number, claim));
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
                self.overridden.insert(item.start);
                self.errors.push(defined_twice(first, item));
            }
        }
        named.into_iter().collect()
    }

    fn link_shared_globals(&mut self, files: &[Vec<(Name, &Item)>]) -> FxHashMap<Name, Winner> {
        let mut winners: FxHashMap<Name, Winner> = FxHashMap::default();
        for &(name, item) in files
            .iter()
            .flatten()
            .filter(|(name, item)| !is_private(*name, item))
        {
            let (linkage, is_definition) = item.linkage();
            let (strength, start) = (strength(linkage, is_definition), item.start);
            match winners.get_mut(&name) {
                None => {
                    let global = self.editor(None).reserve_global();
                    winners.insert(
                        name,
                        Winner {
                            global,
                            strength,
                            start,
                        },
                    );
                }
                Some(_) if linkage == Linkage::Appending => {}
                Some(winner) if strength > winner.strength => {
                    self.overridden.insert(winner.start);
                    (winner.strength, winner.start) = (strength, start);
                }
                Some(_) => {
                    self.overridden.insert(start);
                    if strength == Strength::Strong {
                        let message = format!(
                            "`{}` is defined in an earlier file too",
                            hints::cut(item.name.text)
                        );
                        self.errors.push(Complaint::new(item.name.span(), message));
                    }
                }
            }
        }
        winners
    }

    /// The first variant of `name` that `claim` accepts. Numbers begin at `least_number`.
    fn fresh_name(
        &self,
        name: Name,
        least_number: usize,
        mut claim: impl FnMut(Name) -> bool,
    ) -> Name {
        let variant = |suffix: u32| match name.symbol() {
            Some(_) => self.pool.derived_name(name, &format!(".{}", suffix + 1)),
            None => Name::number(least_number as u32 + suffix),
        };
        (0..)
            .map(variant)
            .find(|&name| claim(name))
            .expect("some suffix is free")
    }

    fn link_structs(&mut self, items: &[Item<'a>], scope: &mut Scope, known: &mut Structs<'a>) {
        let named = self.named_items(items, ItemKind::Type);
        let own: Vec<_> = named
            .into_iter()
            .filter_map(|(name, item)| Some((name, item, struct_fields(item)?)))
            .collect();
        let own_names: FxHashSet<Name> = own.iter().map(|(name, ..)| *name).collect();
        let clashing = self.clashing_structs(&own, known);
        for (name, _, fields) in own {
            // LLVM wants numbered structs in order, so theirs go on from the highest.
            let linked = if clashing.contains(&name) {
                let numbers = known
                    .keys()
                    .chain(&own_names)
                    .filter_map(|name| match name.kind() {
                        NameKind::Number(number) => Some(number as usize + 1),
                        _ => None,
                    });
                let least_number = if name.symbol().is_none() {
                    numbers.max().unwrap_or(0)
                } else {
                    0
                };
                self.fresh_name(name, least_number, |name| {
                    !known.contains_key(&name) && !own_names.contains(&name)
                })
            } else {
                name
            };
            let ty = self.pool.ty(TypeKind::Named(linked));
            scope.types.insert(name, ty);
            if !known.contains_key(&linked) {
                self.preamble.named_types.push(ty);
            }
            let entry = known.entry(linked).or_default();
            *entry = entry.take().or(fields);
        }
    }

    /// The structs that differ from an earlier one of their name, or that hold one that does.
    fn clashing_structs(
        &self,
        own: &[(Name, &Item, Option<Vec<&str>>)],
        known: &Structs,
    ) -> FxHashSet<Name> {
        let mut holders: FxHashMap<Name, Vec<Name>> = FxHashMap::default();
        let mut pending = Vec::new();
        for (name, item, fields) in own {
            let (Some(Some(earlier)), Some(fields)) = (known.get(name), fields) else {
                continue;
            };
            if earlier != fields {
                pending.push(*name);
            }
            let inner = item.words().skip(1).filter(|word| word.kind == Kind::Local);
            for inner in inner.filter_map(|word| name_of(&self.pool, word).ok()) {
                holders.entry(inner).or_default().push(*name);
            }
        }
        let mut clashing = FxHashSet::default();
        while let Some(name) = pending.pop() {
            clashing.insert(name);
            pending.extend(holders.remove(&name).unwrap_or_default());
        }
        clashing
    }

    /// Places a variable. Lists such as `@llvm.global_ctors` grow with each file that has one.
    pub(super) fn place_or_append(&mut self, global: Global, header: Header) -> Parsed<()> {
        if !self.module.contains(global) {
            self.editor(None).place_global(global, header, None, None);
            return Ok(());
        }
        let Some(joined) = joined_lists(&self.pool, self.module.header(global), &header) else {
            return Err(Complaint::new(
                header.span,
                "this cannot be appended to the earlier global of the same name",
            ));
        };
        let joined_type = self.pool.const_type(joined);
        self.editor(None).edit_header(global, |header| {
            if let GlobalKind::Variable {
                ty, initializer, ..
            } = &mut header.kind
            {
                (*ty, *initializer) = (joined_type, Some(joined));
            }
        });
        Ok(())
    }

    /// Lists of one name are joined. Of two module flags with one key, the first counts.
    pub(super) fn add_named_metadata(&mut self, name: Symbol, mut nodes: Vec<MetaNode>) {
        let lists = &mut self.preamble.named_metadata;
        let index = *self.metadata_lists.entry(name).or_insert_with(|| {
            lists.push((name, Vec::new()));
            lists.len() - 1
        });
        let earlier = &mut lists[index].1;
        if self.pool.text(name) == "llvm.module.flags" {
            let key =
                |&node: &MetaNode| self.pool.node_data(node).fields.get(1).map(|&(_, key)| key);
            let keys: FxHashSet<_> = earlier.iter().map(key).collect();
            nodes.retain(|node| !keys.contains(&key(node)));
        }
        earlier.extend(nodes);
    }
}

fn defined_twice(first: &Item, second: &Item) -> Complaint {
    let name = hints::cut(second.name.text);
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

fn is_private(name: Name, item: &Item) -> bool {
    name.symbol().is_none() || item.linkage().0.is_local()
}

fn node_numbers_used(items: &[Item]) -> u32 {
    let nodes = items.iter().filter(|item| item.kind == ItemKind::Node);
    let numbers = nodes.filter_map(|item| item.name.text[1..].parse::<u32>().ok());
    numbers.max().map_or(0, |last| last.saturating_add(1))
}

/// The words of a struct's definition, `Some(None)` if it is opaque, and `None` if it is an alias.
fn struct_fields<'a>(item: &Item<'a>) -> Option<Option<Vec<&'a str>>> {
    let words: Vec<&str> = item.words().skip(3).map(|word| word.text).collect();
    match words[..] {
        ["opaque", ..] => Some(None),
        ["{", ..] | ["<", "{", ..] => Some(Some(words)),
        _ => None,
    }
}

fn joined_lists(pool: &Pool, first: &Header, second: &Header) -> Option<Const> {
    let elements_of = |header: &Header| {
        let GlobalKind::Variable {
            ty,
            initializer: Some(list),
            ..
        } = header.kind
        else {
            return None;
        };
        let &TypeKind::Array { element, length } = pool.kind(ty) else {
            return None;
        };
        let elements = pool.const_operands(list);
        (header.linkage == Linkage::Appending && elements.len() as u64 == length)
            .then_some((element, elements))
    };
    let ((element, first), (other, second)) = (elements_of(first)?, elements_of(second)?);
    let joined = [first, second].concat();
    (element == other)
        .then(|| pool.aggregate(pool.array_type(element, joined.len() as u64), &joined))
}

//! Reads a new version of some of a module's globals. The result is a clone of the module, with the
//! same pool and the same handles, so the two can be compared without translating anything.

use super::edit::names_in;
use super::*;
use crate::text::print::print_with_numbers;

/// What the names of structs and the numbers of attribute groups and nodes mean in a series of
/// texts. Each text may define more of them, and none is ever defined anew.
pub struct Vocabulary {
    scope: Scope,
    /// The unnamed globals, if the texts number them otherwise than the module does.
    unnamed: Option<FxHashMap<Name, Global>>,
}

/// A clone of a module, in which some globals have been read again.
pub struct Revised {
    pub module: Module,
    /// The globals that the text names.
    pub globals: FxHashMap<Name, Global>,
}

impl Vocabulary {
    /// For texts that go on from the one that the module was read from.
    pub fn of_input(module: &Module) -> Self {
        let groups = module.preamble().attribute_groups.iter().copied();
        let is_own = |&(number, _): &(u32, MetaNode)| number < module.preamble().node_numbers;
        Self::new(
            module,
            groups,
            module.pool().numbered_nodes().filter(is_own),
        )
    }

    /// The module as it is written out, and the vocabulary for texts that go on from that.
    pub fn of_print(module: &Module) -> (String, Self) {
        let (text, numbering) = print_with_numbers(module);
        let nodes = (0..).map_while(|it| Some((it, numbering.node_with_number(it as usize)?)));
        let mut vocabulary = Self::new(module, numbering.groups().into_iter(), nodes);
        let numbered = module.globals().map(|it| (numbering.global(it), it));
        vocabulary.unnamed = Some(numbered.filter(|it| it.0 != Name::NONE).collect());
        (text, vocabulary)
    }

    fn new(
        module: &Module,
        groups: impl Iterator<Item = (u32, AttrSet)>,
        nodes: impl Iterator<Item = (u32, MetaNode)>,
    ) -> Self {
        let with_name = |&ty: &Type| Some((module.pool().struct_name(ty)?, ty));
        let types = module.preamble().named_types.iter().filter_map(with_name);
        let scope = Scope {
            types: types.collect(),
            globals: FxHashMap::default(),
            groups: groups.collect(),
            nodes: nodes.collect(),
        };
        let unnamed = None;
        Self { scope, unnamed }
    }

    /// The global of the module that the texts call by this name.
    pub fn global(&self, module: &Module, name: Name) -> Option<Global> {
        match (name.as_number(), &self.unnamed) {
            (Some(_), Some(unnamed)) => unnamed.get(&name).copied(),
            _ => module.named(name),
        }
    }

    /// Each global that `text` defines takes the place of its namesake. It takes its handle too,
    /// unless that is among `retired`. With `has_preamble`, the text has all settings, comdats and
    /// named metadata; without, it has none. Spans count from the start of `text`.
    pub fn revise(
        &mut self,
        module: &Module,
        text: &str,
        has_preamble: bool,
        retired: &[Global],
    ) -> Result<Revised, Complaint> {
        require_decoded(text, 0)?;
        let known = |name| Some((name, self.global(module, name)?));
        let named = names_in(module, text, Kind::Global).into_iter();
        let mut globals: FxHashMap<Name, Global> = named.filter_map(known).collect();

        let mut reader = Reader::new(module.pool().clone());
        reader.module = module.clone();
        reader.preamble = match has_preamble {
            true => Preamble::default(),
            false => module.preamble().clone(),
        };
        reader.preamble.named_types = module.preamble().named_types.clone();
        reader.preamble.node_numbers = module.preamble().node_numbers;
        reader.scope = std::mem::take(&mut self.scope);
        let mut items = outline::outline(text, 0);
        items.retain(|item| !reader.recalls(item));
        for item in items.iter().filter(|item| item.kind == ItemKind::Global) {
            let name = cursor::name_of(module.pool(), item.name).ok();
            if let Some(&old) = name.and_then(|name| globals.get(&name))
                && reader.module.contains(old)
            {
                reader.editor(None).erase_global(old);
            }
        }
        globals.retain(|_, global| !retired.contains(global));
        reader.scope.globals = globals;
        reader.file(&items);

        self.scope = std::mem::take(&mut reader.scope);
        let globals = std::mem::take(&mut self.scope.globals);
        let (module, _) = reader.finish().map_err(|mut errors| errors.remove(0))?;
        Ok(Revised { module, globals })
    }
}

impl Reader<'_> {
    /// Whether an item defines what is known already, as it is when a text is read a second time.
    fn recalls(&mut self, item: &Item) -> bool {
        let number = |word: Token| word.text.get(1..)?.parse::<u32>().ok();
        match item.kind {
            ItemKind::Node => {
                number(item.name).is_some_and(|it| self.scope.nodes.contains_key(&it))
            }
            ItemKind::Attributes => (item.words().nth(1).and_then(number))
                .is_some_and(|it| self.scope.groups.contains_key(&it)),
            ItemKind::Type => {
                let name = cursor::name_of(&self.pool, item.name).ok();
                let known = name.and_then(|name| self.scope.types.get(&name));
                let listed = &mut self.preamble.named_types;
                listed.extend(known.filter(|ty| !listed.contains(ty)));
                known.is_some()
            }
            _ => false,
        }
    }
}

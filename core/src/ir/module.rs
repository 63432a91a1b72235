//! A module: its globals in order, and the changes to that list.

use std::mem::replace;
use std::rc::Rc;

use cranelift_entity::PrimaryMap;
use rustc_hash::FxHashMap;

use super::list::{Links, List};
use super::*;
use crate::journal::{Reversible, Stamp, Ticket};

#[derive(Clone)]
struct GlobalData {
    header: Rc<Header>,
    body: Option<Rc<Function>>,
    attached: bool,
}

/// A clone has the same handles. It is cheap: it shares the pool, and each body until one of the
/// two writes to it.
#[derive(Clone)]
pub struct Module {
    pool: Rc<Pool>,
    preamble: Rc<Preamble>,
    globals: PrimaryMap<Global, GlobalData>,
    order: List<Global>,
    links: Links<Global>,
    by_name: FxHashMap<Name, Global>,
    size: u32,
    stamp: Stamp,
}

impl Module {
    pub fn new(pool: Rc<Pool>) -> Self {
        Self {
            pool,
            preamble: Rc::default(),
            globals: PrimaryMap::new(),
            order: List::default(),
            links: Links::default(),
            by_name: FxHashMap::default(),
            size: 0,
            stamp: Stamp::default(),
        }
    }

    /// Clone the `Rc` to keep using the pool while the module is being edited.
    #[inline]
    pub fn pool(&self) -> &Rc<Pool> {
        &self.pool
    }

    pub fn preamble(&self) -> &Preamble {
        &self.preamble
    }

    /// Functions, variables and aliases, in order.
    pub fn globals(&self) -> impl DoubleEndedIterator<Item = Global> + Clone {
        self.links.iter(self.order)
    }

    /// The functions that have a body, in order.
    pub fn functions(&self) -> impl Iterator<Item = (Global, &Function)> + Clone {
        self.globals()
            .filter_map(|global| Some((global, self.body(global)?)))
    }

    /// Whether the global is part of the module now. An erased one can still be read.
    pub fn contains(&self, global: Global) -> bool {
        self.globals.get(global).is_some_and(|data| data.attached)
    }

    pub fn header(&self, global: Global) -> &Header {
        &self.globals[global].header
    }

    #[inline]
    pub fn body(&self, global: Global) -> Option<&Function> {
        self.globals[global].body.as_deref()
    }

    /// The body of a function that is known to have one.
    #[inline]
    pub fn function(&self, global: Global) -> &Function {
        self.body(global)
            .expect("the global is a function with a body")
    }

    /// The functions that have a body, in order, each with this module.
    pub fn bodies(&self) -> impl Iterator<Item = Body<'_>> + Clone {
        (self.functions()).map(|(_, function)| Body::new(self, function))
    }

    pub fn named(&self, name: Name) -> Option<Global> {
        self.by_name.get(&name).copied()
    }

    /// The global with this name, given without the `@`.
    pub fn find(&self, name: &str) -> Option<Global> {
        self.named(Name::text(self.pool.find_symbol(name)?))
    }

    /// The function with a body that is spelled like this, with or without its `@`.
    pub fn function_named(&self, spelled: &str) -> Option<Global> {
        self.named(self.pool.parse_name(spelled))
            .filter(|&global| self.body(global).is_some())
    }

    /// The global's name without the `@`, or nothing if it only has a number.
    pub fn name_text(&self, global: Global) -> &str {
        self.pool.name_text(self.header(global).name)
    }

    /// The global's name as IR spells it: `@main`.
    pub fn spell(&self, global: Global) -> String {
        self.pool.spell('@', self.header(global).name)
    }

    /// The global as an operand.
    pub fn address(&self, global: Global) -> Const {
        let ty = self
            .pool
            .ty(TypeKind::Pointer(self.header(global).address_space));
        self.pool.constant(ty, ConstKind::Global(global))
    }

    /// The attributes of a function as a whole. Any other global has none.
    pub fn function_attrs(&self, global: Global) -> AttrSet {
        let signature = self.header(global).signature();
        signature.map_or(AttrSet::EMPTY, |signature| {
            self.pool.signature_data(signature).function_attrs
        })
    }

    /// Whether a function as a whole has this attribute.
    pub fn has_attr(&self, function: Global, key: &str) -> bool {
        self.pool.has_attr(self.function_attrs(function), key)
    }

    /// Whether any parameter of a function has this attribute.
    pub fn has_param_attr(&self, function: Global, key: &str) -> bool {
        self.header(function).signature().is_some_and(|signature| {
            let sets = &self.pool.signature_data(signature).param_attrs;
            sets.iter().any(|&set| self.pool.has_attr(set, key))
        })
    }

    /// Whether a definition that behaves differently may take this one's place, when the program is
    /// linked or when a shared library is loaded.
    pub fn is_replaceable(&self, global: Global) -> bool {
        let header = self.header(global);
        header.linkage.is_replaceable()
            || !self.binds_here(global) && self.has_flag("SemanticInterposition")
    }

    /// Whether its name is sure to mean something in the same executable or library.
    pub fn binds_here(&self, global: Global) -> bool {
        let header = self.header(global);
        let says_so =
            |&word: &Symbol| matches!(self.pool.text(word), "dso_local" | "hidden" | "protected");
        header.linkage.is_local() || header.qualifiers.iter().any(says_so)
    }

    /// Whether it is a function with no body, or a variable with no initial value.
    pub fn is_declaration(&self, global: Global) -> bool {
        match self.header(global).kind {
            GlobalKind::Function { .. } => self.body(global).is_none(),
            GlobalKind::Variable { initializer, .. } => initializer.is_none(),
            GlobalKind::Alias { .. } | GlobalKind::IFunc { .. } => false,
        }
    }

    /// Whether it is one of LLVM's own functions, whether or not we know what it does.
    pub fn is_intrinsic(&self, global: Global) -> bool {
        self.name_text(global).starts_with("llvm.") && self.header(global).signature().is_some()
    }

    /// What a variable holds throughout every run, if it is constant and this is its definition.
    pub fn fixed_contents(&self, global: Global) -> Option<Const> {
        let header = self.header(global);
        let GlobalKind::Variable {
            is_constant: true,
            initializer,
            ..
        } = header.kind
        else {
            return None;
        };
        let is_set_elsewhere = |&word: &Symbol| self.pool.text(word) == "externally_initialized";
        initializer.filter(|_| {
            !header.qualifiers.iter().any(is_set_elsewhere) && !self.is_replaceable(global)
        })
    }

    /// Whether `!llvm.module.flags` gives this key a number other than 0.
    fn has_flag(&self, key: &str) -> bool {
        let pool = &self.pool;
        let lists = self.preamble.named_metadata.iter();
        let mut flags = lists
            .filter(|(name, _)| pool.text(*name) == "llvm.module.flags")
            .flat_map(|(_, flags)| flags);
        flags.any(|&flag| {
            matches!(pool.node_data(flag).fields[..],
                [_, (_, Meta::String(name)), (_, Meta::Const(value))] if pool.text(name) == key && !pool.is_zero(value))
        })
    }

    /// Whether only a `ret` may follow this instruction.
    pub fn must_be_last(&self, function: &Function, inst: Inst) -> bool {
        let leaves = |callee| {
            self.name_text(callee)
                .starts_with("llvm.experimental.deoptimize")
        };
        function.flags(inst).contains(Flags::MUSTTAIL) || function.callee(inst).is_some_and(leaves)
    }

    /// Whether this is an intrinsic that only a function's first block may call.
    pub fn belongs_in_entry(&self, callee: Global) -> bool {
        matches!(
            self.name_text(callee),
            "llvm.localescape" | "llvm.experimental.convergence.entry"
        )
    }

    /// The processor that the module is for, as its triple begins, if it names one.
    pub fn architecture(&self) -> Option<&str> {
        let triple = self.pool.text(self.preamble.triple?);
        triple
            .split('-')
            .next()
            .filter(|&name| !matches!(name, "" | "unknown"))
    }

    /// A module that names no processor is taken to be for x86-64.
    pub fn is_for_x86_64(&self) -> bool {
        self.architecture()
            .is_none_or(|name| name.starts_with("x86_64") || name == "amd64")
    }

    /// How many instructions the module has.
    pub fn size(&self) -> u32 {
        self.size
    }

    /// Differs whenever anything in the module does.
    pub fn stamp(&self) -> Stamp {
        self.stamp
    }

    pub(super) fn handle_count(&self) -> usize {
        self.globals.len()
    }

    pub(super) fn reserve(&mut self) -> Global {
        self.globals.push(GlobalData {
            header: Rc::new(Header::blank()),
            body: None,
            attached: false,
        })
    }

    /// Fills in a global that has never been part of the module.
    pub(super) fn initialize(&mut self, global: Global, header: Header, body: Option<Function>) {
        debug_assert!(!self.contains(global));
        self.globals[global] = GlobalData {
            header: Rc::new(header),
            body: body.map(|mut body| {
                body.global = global.into();
                Rc::new(body)
            }),
            attached: false,
        };
    }

    pub(super) fn shared_body(&self, global: Global) -> Option<Rc<Function>> {
        self.globals[global].body.clone()
    }

    pub(super) fn function_mut(&mut self, global: Global) -> &mut Function {
        let body = self.globals[global].body.as_mut();
        Rc::make_mut(body.expect("the global is a function with a body"))
    }

    fn size_of(&self, global: Global) -> u32 {
        self.body(global)
            .filter(|_| self.contains(global))
            .map_or(0, Function::size)
    }

    fn perform(&mut self, change: &Change, ticket: Ticket) -> Change {
        match *change {
            Change::Body(global, edit) => {
                Change::Body(global, self.function_mut(global).apply(edit, ticket))
            }
            Change::AttachGlobal { global, before } => {
                self.links.insert(&mut self.order, global, before.expand());
                self.globals[global].attached = true;
                self.by_name.insert(self.header(global).name, global);
                Change::DetachGlobal(global)
            }
            Change::DetachGlobal(global) => {
                let before = self.links.remove(&mut self.order, global).into();
                self.globals[global].attached = false;
                self.by_name.remove(&self.globals[global].header.name);
                Change::AttachGlobal { global, before }
            }
            Change::SetHeader(global, ref header) => {
                let old = replace(&mut self.globals[global].header, header.clone());
                self.by_name.remove(&old.name);
                self.by_name.insert(header.name, global);
                Change::SetHeader(global, old)
            }
            Change::SetPreamble(ref preamble) => {
                Change::SetPreamble(replace(&mut self.preamble, preamble.clone()))
            }
        }
    }
}

/// For rollbacks that are broken on purpose.
impl Module {
    /// Why the change cannot be applied to the module as it is, if it cannot.
    pub fn obstacle(&self, change: &Change) -> Option<&'static str> {
        match *change {
            Change::Body(global, change) => self.function(global).obstacle(change),
            Change::AttachGlobal { global, .. } if self.contains(global) => {
                Some("it is already there")
            }
            Change::AttachGlobal { before, .. } => before
                .expand()
                .filter(|&next| !self.contains(next))
                .map(|_| "the global that it stood before is gone"),
            Change::DetachGlobal(global) | Change::SetHeader(global, _) => {
                (!self.contains(global)).then_some("it is not in the module")
            }
            Change::SetPreamble(_) => None,
        }
    }

    /// The change as a tracker would make it that forgets something.
    pub fn forgetting(
        &mut self,
        change: &Change,
        forget: fn(&mut Function, BodyChange) -> BodyChange,
    ) -> Change {
        match *change {
            Change::Body(global, change) => {
                Change::Body(global, forget(self.function_mut(global), change))
            }
            _ => change.clone(),
        }
    }
}

impl Reversible for Module {
    type Change = Change;

    fn apply(&mut self, change: &Change, ticket: Ticket) -> Change {
        let global = change.global();
        self.size -= global.map_or(0, |global| self.size_of(global));
        let inverse = self.perform(change, ticket);
        self.size += global.map_or(0, |global| self.size_of(global));
        self.stamp.toggle(ticket);
        inverse
    }
}

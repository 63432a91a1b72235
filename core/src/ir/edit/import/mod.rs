//! Brings code from one module into another. Linking is the import of whole modules into an empty
//! one.
//!
//! Each module has a pool of its own, since a pooled constant may name a [`Global`], and a struct's
//! name means one thing only within one module. So all that is imported is translated on the way.
//!
//! | File | Job |
//! | --- | --- |
//! | `reach` | Finds the globals that others refer to |
//! | `symbols` | The rules of linking: which definition of a name wins, and what is renamed |
//! | `structs` | Which structs are the same, and what the others are called |
//! | `translate` | Types, constants, attributes and metadata, from one pool to another |
//! | `preamble` | Joins all that is not a global |
//! | `append` | Joins lists with `appending` linkage |
//!
//! An import first only allocates, and makes its changes at the end. One that fails changes nothing.

mod append;
mod preamble;
mod reach;
mod structs;
mod symbols;
mod translate;

use std::slice;

use rustc_hash::{FxHashMap, FxHashSet};

use self::symbols::{Arrival, Role};
use self::translate::{Target, Translator};
use super::*;

/// A module to import from. It remembers what each of its parts has become, so that a later import
/// from it shares them. It serves one module, and is of no use once that is rolled back.
pub struct Donor {
    module: Module,
    /// The globals that it uses and does not declare, each with the name that it seeks.
    undeclared: Vec<(Name, Global)>,
    is_renumbered: bool,
    keeps_spans: bool,

    globals: FxHashMap<Global, Global>,
    types: FxHashMap<Type, Type>,
    constants: FxHashMap<Const, Const>,
    signatures: FxHashMap<Signature, Signature>,
    nodes: FxHashMap<MetaNode, MetaNode>,
    /// What is added to the numbers of its metadata nodes, once that is settled.
    first_node_number: Option<u32>,
}

impl Donor {
    pub fn new(module: Module) -> Self {
        Self {
            module,
            undeclared: Vec::new(),
            is_renumbered: false,
            keeps_spans: true,
            globals: FxHashMap::default(),
            types: FxHashMap::default(),
            constants: FxHashMap::default(),
            signatures: FxHashMap::default(),
            nodes: FxHashMap::default(),
            first_node_number: None,
        }
    }

    /// For a module that was never text. Its unnamed values, metadata nodes and groups of
    /// attributes are numbered in order, as they would be in a file.
    pub fn renumbered(mut self) -> Self {
        self.is_renumbered = true;
        self
    }

    /// For a module that is not part of the input, and so has no places in it.
    pub fn without_spans(mut self) -> Self {
        self.keeps_spans = false;
        self
    }

    /// Says which names its reserved globals stand for. One that no module has stays reserved.
    pub fn seeking(mut self, undeclared: Vec<(Name, Global)>) -> Self {
        self.undeclared = undeclared;
        self
    }

    pub fn module(&self) -> &Module {
        &self.module
    }

    /// What one of its globals has become, if that was imported.
    pub fn counterpart(&self, original: Global) -> Option<Global> {
        self.globals.get(&original).copied()
    }
}

impl<D: Door> Editor<D> {
    /// Imports these globals and all that they refer to, in the order of [`Donor::needed_for`].
    pub fn import(&mut self, donor: &mut Donor, roots: &[Global]) -> Result<(), Vec<Complaint>> {
        let needed = donor.needed_for(roots);
        self.import_parts(slice::from_mut(donor), &[needed], Extent::WhatIsUsed)
    }

    /// Imports whole modules, with their settings, structs and named metadata.
    pub fn import_all(&mut self, donors: &mut [Donor]) -> Result<(), Vec<Complaint>> {
        let missing = |donor: &Donor| -> Vec<Global> {
            let is_missing = |&global: &Global| donor.counterpart(global).is_none();
            donor.module.globals().filter(is_missing).collect()
        };
        let globals: Vec<_> = donors.iter().map(missing).collect();
        self.import_parts(donors, &globals, Extent::Whole)
    }

    /// Imports a type and the structs in it.
    pub fn import_type(&mut self, donor: &mut Donor, ty: Type) -> Type {
        let mut target = Target::new(self.door.arenas().0);
        let ty = Translator::new(donor, &mut target).ty(ty);
        let preamble = target.preamble;
        self.edit_preamble(|old| *old = preamble);
        ty
    }

    fn import_parts(
        &mut self,
        donors: &mut [Donor],
        globals: &[Vec<Global>],
        extent: Extent,
    ) -> Result<(), Vec<Complaint>> {
        let mut target = Target::new(self.door.arenas().0);
        let arrivals = symbols::resolve(target.module, donors, globals)?;
        let mut batch = Batch::default();
        for (donor, arrivals) in donors.iter_mut().zip(arrivals) {
            let mut translator = Translator::new(donor, &mut target);
            if extent == Extent::Whole {
                translator.join_preamble();
            }
            for arrival in arrivals {
                (batch.add(&mut translator, arrival)).map_err(|error| vec![error])?;
            }
        }
        let preamble = target.preamble;
        self.edit_preamble(|old| *old = preamble);
        self.commit_batch(batch);
        Ok(())
    }

    fn commit_batch(&mut self, batch: Batch) {
        for (global, header) in batch.edited {
            self.edit_header(global, |old| *old = header);
        }
        for &(weaker, _) in &batch.replaced {
            self.erase_global(weaker);
        }
        for (global, header, body) in batch.added {
            self.place_global(global, header, body, None);
        }
        if !batch.replaced.is_empty() {
            let mut substitution = Substitution::new(self.module(), batch.replaced);
            for global in self.module().globals().collect::<Vec<_>>() {
                self.substitute(global, &mut substitution, |_, _| true);
            }
        }
    }
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum Extent {
    WhatIsUsed,
    Whole,
}

/// The changes to globals that an import is going to make.
#[derive(Default)]
struct Batch {
    added: Vec<(Global, Header, Option<Function>)>,
    /// New headers for globals that the module has.
    edited: Vec<(Global, Header)>,
    /// Each global that gives way, with the one that takes its place.
    replaced: Vec<(Global, Global)>,
}

impl Batch {
    fn add(&mut self, translator: &mut Translator, arrival: Arrival) -> Result<(), Complaint> {
        let Arrival {
            original,
            global,
            name,
            role,
        } = arrival;
        let header = translator.header(original, name);
        let module = &*translator.target.module;
        match role {
            Role::Appended => {
                let list = self.header_mut(module, global);
                return append::append(module.pool(), list, &header);
            }
            Role::Replacing(weaker) => self.replaced.push((weaker, global)),
            Role::Displacing { private, new_name } => {
                self.header_mut(module, private).name = new_name;
            }
            Role::New => {}
        }
        self.added.push((global, header, translator.body(original)));
        Ok(())
    }

    /// The header that a global is going to have.
    fn header_mut(&mut self, module: &Module, global: Global) -> &mut Header {
        if let Some(place) = self.added.iter().position(|added| added.0 == global) {
            return &mut self.added[place].1;
        }
        let place = self.edited.iter().position(|edited| edited.0 == global);
        let place = place.unwrap_or_else(|| {
            self.edited.push((global, module.header(global).clone()));
            self.edited.len() - 1
        });
        &mut self.edited[place].1
    }
}

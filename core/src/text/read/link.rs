//! Links files. Each is read into a module of its own, and [`Editor::import_all`] has the rules by
//! which those become one. A file may use what another defines without declaring it.

use super::*;

/// A module that waits to be linked.
pub struct Unit {
    donor: Donor,
    undeclared: Undeclared,
}

impl Unit {
    pub fn compiled(module: Module) -> Self {
        Self {
            donor: Donor::new(module).renumbered(),
            undeclared: Undeclared::default(),
        }
    }

    pub fn module(&self) -> &Module {
        self.donor.module()
    }
}

impl Reader<'_> {
    /// Takes the file that has just been read, and makes ready for another.
    pub(super) fn take_unit(&mut self) -> Unit {
        self.pool = Pool::new(self.pool.layout().clone());
        let module = std::mem::replace(&mut self.module, Module::new(self.pool.clone()));
        let undeclared = std::mem::take(&mut self.undeclared);
        let sought = undeclared
            .iter()
            .map(|(&name, &(global, _))| (name, global));
        self.preamble = Preamble::default();
        self.scope = Scope::default();
        self.incomplete_nodes.clear();
        Unit {
            donor: Donor::new(module).seeking(sought.collect()),
            undeclared,
        }
    }

    /// Lets the next file start with the target that the files so far have given.
    pub(super) fn inherit_target(&mut self, earlier: &Module) {
        let inherit = |text| self.pool.symbol(earlier.pool().text(text));
        self.preamble.data_layout = earlier.preamble().data_layout.map(inherit);
        self.preamble.triple = earlier.preamble().triple.map(inherit);
    }

    /// Afterwards it is as if all the units had been read as one file.
    pub(super) fn link(&mut self, units: Vec<Unit>, outlines: &[Vec<Item>]) {
        let (mut donors, undeclared): (Vec<_>, Vec<_>) = (units.into_iter())
            .map(|unit| (unit.donor, unit.undeclared))
            .unzip();
        if let Err(errors) = self.editor(None).import_all(&mut donors) {
            let errors = errors.into_iter().take(MOST_COMPLAINTS);
            return (self.errors).extend(errors.map(|error| at_name(error, outlines)));
        }
        for (donor, undeclared) in donors.iter().zip(undeclared) {
            for (name, (original, span)) in undeclared {
                let global = donor.counterpart(original).expect("it was sought");
                if !self.module.contains(global) {
                    let text = donor.module().pool().name_text(name);
                    let name = name.symbol().map_or(name, |_| self.pool.name(text));
                    self.undeclared.entry(name).or_insert((global, span));
                }
            }
        }
        let named = |global| (self.module.header(global).name, global);
        self.scope.globals = self.module.globals().map(named).collect();
    }
}

/// A header's span ends with its name, which is what the linker complains of.
fn at_name(error: Complaint, outlines: &[Vec<Item>]) -> Complaint {
    let mut names = outlines.iter().flatten().map(|item| item.name.span());
    let span = names.find(|name| name.end == error.span.end);
    Complaint::new(span.unwrap_or(error.span), error.message)
}

//! Edits to the module's list of globals, and to their headers.

use std::rc::Rc;

use super::*;

impl<D: Door> Editor<D> {
    /// A global that can already be referred to, but is not in the module until it is placed.
    pub fn reserve_global(&mut self) -> Global {
        self.door.arenas().0.reserve()
    }

    /// Reserves the globals that a clone of the module has reserved since it was made. Handles then
    /// mean the same in both again.
    pub fn reserve_globals_of(&mut self, clone: &Module) {
        while self.module().handle_count() < clone.handle_count() {
            self.reserve_global();
        }
    }

    /// Puts a global before another, or last.
    pub fn move_global(&mut self, global: Global, before: Option<Global>) {
        self.door.commit(Change::DetachGlobal(global));
        self.door.commit(Change::AttachGlobal {
            global,
            before: before.into(),
        });
    }

    /// Puts a reserved global before another, or last. If its name is taken it gets a suffix.
    /// A body may be empty and be filled afterwards, or be a clone of another function's.
    pub fn place_global(
        &mut self,
        global: Global,
        mut header: Header,
        body: Option<Function>,
        before: Option<Global>,
    ) {
        header.name = self.free_global_name(header.name);
        self.door.arenas().0.initialize(global, header, body);
        self.door.commit(Change::AttachGlobal {
            global,
            before: before.into(),
        });
    }

    /// Adds a global at the end of the module.
    pub fn add_global(&mut self, header: Header, body: Option<Function>) -> Global {
        let global = self.reserve_global();
        self.place_global(global, header, body, None);
        global
    }

    fn free_global_name(&self, wanted: Name) -> Name {
        let is_free = |name: &Name| *name != Name::NONE && self.module().named(*name).is_none();
        std::iter::once(wanted)
            .chain(self.pool().variants(wanted, 0))
            .find(is_free)
            .expect("some suffix is free")
    }

    /// The function with this name, which is declared if the module lacks it.
    pub fn declare_function(&mut self, name: &str, signature: Signature) -> Global {
        self.module().find(name).unwrap_or_else(|| {
            let kind = GlobalKind::Function {
                signature,
                extras: Vec::new(),
            };
            let header = Header {
                address_space: self.pool().layout().spaces.code,
                ..Header::new(self.pool().name(name), Linkage::External, kind)
            };
            self.add_global(header, None)
        })
    }

    /// Takes a global out of the module, with its body. What refers to it is the caller's to remove.
    pub fn erase_global(&mut self, global: Global) {
        self.door.commit(Change::DetachGlobal(global));
    }

    pub fn edit_header(&mut self, global: Global, edit: impl FnOnce(&mut Header)) {
        let old = self.module().header(global);
        let mut header = old.clone();
        edit(&mut header);
        if header.name != old.name {
            header.name = self.free_global_name(header.name);
        }
        if header != *old {
            self.door.commit(Change::SetHeader(global, Rc::new(header)));
        }
    }

    /// Changes a function's attributes or convention. Its type must stay.
    pub fn edit_signature(&mut self, global: Global, edit: impl FnOnce(&mut SignatureData)) {
        let pool = self.pool().clone();
        self.edit_header(global, |header| {
            if let GlobalKind::Function { signature, .. } = &mut header.kind {
                let mut data = pool.signature_data(*signature).clone();
                edit(&mut data);
                *signature = pool.signature(data);
            }
        });
    }

    /// Sets the attributes of a function as a whole.
    pub fn set_function_attrs(&mut self, global: Global, function_attrs: AttrSet) {
        self.edit_signature(global, |signature| {
            signature.function_attrs = function_attrs
        });
    }

    pub fn edit_preamble(&mut self, edit: impl FnOnce(&mut Preamble)) {
        let mut preamble = self.module().preamble().clone();
        edit(&mut preamble);
        if preamble != *self.module().preamble() {
            self.door.commit(Change::SetPreamble(Rc::new(preamble)));
        }
    }
}

impl Editor<&mut Module> {
    /// Says which blocks of the function in focus the module's `blockaddress` constants mean.
    /// That is settled when the input is read.
    pub fn set_address_taken(&mut self, blocks: Vec<Block>) {
        self.function_arenas().initialize_address_taken(blocks);
    }
}

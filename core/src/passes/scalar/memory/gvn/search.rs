//! Searches backwards from a load, along every path, for what last wrote or read its bytes.

use rustc_hash::FxHashMap;

use crate::analysis::address::Address;
use crate::analysis::alias::{Aliases, Location};
use crate::analysis::effects::{self, KnownCall};
use crate::ir::*;
use crate::passes::scalar::memory::bits;

/// How many instructions one search may look at, which keeps the pass linear.
const BUDGET: u32 = 600;

/// An instruction after which the value of the load is known.
#[derive(Clone, Copy)]
pub struct Provider {
    pub inst: Inst,
    pub how: How,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum How {
    /// It stores a value that holds the bytes, at this offset.
    Stores(u64),
    /// It loads a value that holds the bytes, at this offset.
    Loads(u64),
    /// It is a `memset` over the bytes.
    Fills,
    /// It makes the slot.
    Allocates,
}

pub enum Found {
    /// In the load's own block, before it.
    Here(Provider),
    /// One on each path, each the last of its block.
    OnEveryPath(Vec<Provider>),
}

pub enum Failure {
    /// This instruction may change the bytes.
    Clobbered(Inst),
    /// A path comes from where the address was computed, or from the caller, with no provider.
    Unknown,
    TooFar,
}

pub struct Search<'a> {
    module: &'a Module,
    function: &'a Function,
    aliases: &'a Aliases,
    load: Inst,
    budget: u32,
    /// Those found so far. After a failure they show that the load is redundant on some paths.
    pub providers: Vec<Provider>,
}

impl<'a> Search<'a> {
    pub fn new(
        module: &'a Module,
        function: &'a Function,
        aliases: &'a Aliases,
        load: Inst,
    ) -> Self {
        Self {
            module,
            function,
            aliases,
            load,
            budget: BUDGET,
            providers: Vec::new(),
        }
    }

    pub fn run(&mut self, dominators: &Dominators, location: Location) -> Result<Found, Failure> {
        let function = self.function;
        if let Some(provider) = self.scan(function.previous_inst(self.load), &location)? {
            return Ok(Found::Here(provider));
        }
        let home = function.block_of(self.load);
        // What is looked for at the end of each block. One variable cannot stand for two addresses.
        let mut sought = FxHashMap::<Block, Location>::default();
        let mut transparent = vec![(home, location.clone())];
        while let Some((block, below)) = transparent.pop() {
            if Some(block) == function.entry() {
                return Err(Failure::Unknown);
            }
            for predecessor in function
                .predecessors(block)
                .filter(|&b| dominators.is_reachable(b))
            {
                self.spend()?;
                let above =
                    translate(function, &below, block, predecessor).ok_or(Failure::Unknown)?;
                match sought.insert(predecessor, above.clone()) {
                    Some(earlier) if earlier == above => continue,
                    Some(_) => return Err(Failure::Unknown),
                    None => {}
                }
                match self.scan(function.terminator(predecessor), &above)? {
                    Some(provider) => self.providers.push(provider),
                    None if predecessor != home => transparent.push((predecessor, above)),
                    None if above == location => {}
                    None => return Err(Failure::Unknown),
                }
            }
        }
        Ok(Found::OnEveryPath(std::mem::take(&mut self.providers)))
    }

    fn spend(&mut self) -> Result<(), Failure> {
        self.budget = self.budget.checked_sub(1).ok_or(Failure::TooFar)?;
        Ok(())
    }

    /// Goes up from `last` to the top of its block.
    fn scan(&mut self, last: Option<Inst>, sought: &Location) -> Result<Option<Provider>, Failure> {
        let function = self.function;
        for inst in std::iter::successors(last, |&inst| function.previous_inst(inst)) {
            self.spend()?;
            if let Some(how) = self.provides(inst, sought) {
                return Ok(Some(Provider { inst, how }));
            }
            let writes = effects::of(self.module, function, inst).writes();
            if writes && self.aliases.may_write(self.module, inst, sought) {
                return Err(Failure::Clobbered(inst));
            }
            if function.op(inst) == Op::Phi {
                break;
            }
            if sought.address.base == inst.into() {
                return Err(Failure::Unknown);
            }
        }
        Ok(None)
    }

    fn provides(&self, inst: Inst, sought: &Location) -> Option<How> {
        let (function, pool) = (self.function, self.module.pool());
        let wanted = function.type_of(self.load);
        let offset_in = |ty: Type| {
            let offset = Location::of(function, inst)?.offset_of(sought)?;
            bits::can_reinterpret(pool, ty, wanted).then_some(offset)
        };
        match function.op(inst) {
            _ if function.flags(inst).contains(Flags::VOLATILE) || inst == self.load => None,
            Op::Load(_) => offset_in(function.type_of(inst)).map(How::Loads),
            Op::Store(_) => offset_in(function.type_of(function.operand(inst, 0))).map(How::Stores),
            Op::Alloca(..) => (sought.address.base == inst.into()).then_some(How::Allocates),
            Op::Call(_)
                if effects::known_call(self.module, function, inst) == Some(KnownCall::Fill) =>
            {
                Location::of_transfer(function, inst, 0).offset_of(sought)?;
                bits::can_splat(pool, function.arguments(inst)[1], wanted).then_some(How::Fills)
            }
            _ => None,
        }
    }
}

/// The same bytes, in the terms of a predecessor: each phi of `block` gives way to its input.
/// `None` if the address needs anything else that `block` computes.
fn translate(function: &Function, below: &Location, block: Block, from: Block) -> Option<Location> {
    let on_edge = |value: Value| match value {
        Value::Inst(inst) if function.block_of(inst) == block => {
            (function.op(inst) == Op::Phi).then(|| function.incoming_from(inst, from))?
        }
        _ => Some(value),
    };
    let base = on_edge(below.address.base)?;
    let mut address = Address::at(base);
    if base != below.address.base {
        address = Address::of(function, base);
    }
    let pool = function.pool();
    address.add_offset(pool, below.address.offset);
    for &(index, scale) in &below.address.indices {
        address.add_scaled(pool, on_edge(index)?, scale as u64);
    }
    Some(Location { address, ..*below })
}

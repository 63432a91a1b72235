//! Searches backwards from a load, along every path, for what last wrote or read its bytes.

use rustc_hash::FxHashMap;

use crate::analysis::address::{Address, Term};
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
    OnEveryPath {
        /// One on each path, each the last of its block.
        providers: Vec<Provider>,
        /// The blocks that lead into those paths, but cannot be reached.
        never_run: Vec<Block>,
    },
}

pub enum Failure {
    /// This instruction may change the bytes.
    Clobbered(Inst),
    /// A path comes from where the address was computed, or from the caller, with no provider.
    Unknown,
    TooFar,
}

pub struct Search<'a> {
    function: Body<'a>,
    aliases: &'a Aliases,
    load: Inst,
    budget: u32,
    /// Those found so far. After a failure they show that the load is redundant on some paths.
    pub providers: Vec<Provider>,
}

impl<'a> Search<'a> {
    pub fn new(function: Body<'a>, aliases: &'a Aliases, load: Inst) -> Self {
        Self {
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
        let mut never_run = Vec::new();
        let mut transparent = vec![(home, location.clone())];
        while let Some((block, below)) = transparent.pop() {
            if Some(block) == function.entry() {
                return Err(Failure::Unknown);
            }
            for predecessor in function.predecessors(block) {
                if !dominators.is_reachable(predecessor) {
                    never_run.push(predecessor);
                    continue;
                }
                self.spend()?;
                let above =
                    translate(&function, &below, block, predecessor).ok_or(Failure::Unknown)?;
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
        let providers = std::mem::take(&mut self.providers);
        Ok(Found::OnEveryPath {
            providers,
            never_run,
        })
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
            if let Some(how) = self.look_at(inst, sought)? {
                return Ok(Some(Provider { inst, how }));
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

    /// How an instruction provides the bytes, or `None` if it leaves them alone.
    fn look_at(&self, inst: Inst, sought: &Location) -> Result<Option<How>, Failure> {
        let (module, function) = (self.function.module, self.function);
        let is_plain = !function.flags(inst).contains(Flags::VOLATILE);
        let may_write = if is_plain && let Some(accessed) = Location::of(&function, inst) {
            if let Some(how) = self.access_provides(inst, &accessed, sought) {
                return Ok(Some(how));
            }
            matches!(function.op(inst), Op::Store(_))
                && self.aliases.may_overlap(module, &accessed, sought)
        } else if matches!(function.op(inst), Op::Alloca(..)) {
            return Ok((sought.address.base == inst.into()).then_some(How::Allocates));
        } else if self.fills(inst, sought) {
            return Ok(Some(How::Fills));
        } else {
            effects::of(function, inst).writes() && self.aliases.may_write(module, inst, sought)
        };
        if may_write {
            return Err(Failure::Clobbered(inst));
        }
        Ok(None)
    }

    fn access_provides(&self, access: Inst, accessed: &Location, sought: &Location) -> Option<How> {
        let function = self.function;
        let offset = accessed.offset_of(sought).filter(|_| access != self.load)?;
        let (whole, how) = match Store::of(&function, access) {
            Some(store) => (store.value, How::Stores(offset)),
            None => (access.into(), How::Loads(offset)),
        };
        let (pool, held, wanted) = (
            function.pool(),
            function.type_of(whole),
            function.type_of(self.load),
        );
        // One byte of poison spoils a whole load, or a whole lane, but not a load of the other bytes.
        let is_as_fine = held == wanted
            || pool.scalar_type(held) == pool.scalar_type(wanted)
                && offset.is_multiple_of(pool.store_size(pool.scalar_type(held)).max(1))
            || accessed.size == sought.size && !pool.is_vector(wanted);
        let may_spread_poison = matches!(how, How::Loads(_))
            && !is_as_fine
            && function.attachment(access, "noundef").is_none();
        (bits::can_reinterpret(pool, held, wanted) && !may_spread_poison).then_some(how)
    }

    fn fills(&self, inst: Inst, sought: &Location) -> bool {
        let function = self.function;
        let wanted = function.type_of(self.load);
        effects::known_call(function, inst) == Some(KnownCall::Fill)
            && Location::of_transfer(&function, inst, Transfer::TO)
                .offset_of(sought)
                .is_some()
            && bits::can_splat(function.pool(), Transfer::of(&function, inst).from, wanted)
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
    for term in below.address.terms() {
        let index = on_edge(term.index)?;
        address.add_term(function, Term { index, ..term });
    }
    Some(Location { address, ..*below })
}

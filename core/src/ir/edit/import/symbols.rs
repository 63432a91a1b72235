//! The rules of linking, which settle what each global's name means:
//!
//! - Globals that are not private share a name. The strongest definition wins, and the first of
//!   those that are equally strong. Two of the strongest kind are an error.
//! - Lists with `appending` linkage, such as `@llvm.global_ctors`, are joined.
//! - A private global whose name another global has too is renamed.

use super::*;

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Strength {
    Declaration,
    AvailableExternally,
    Linkonce,
    Weak,
    Strong,
}

fn strength(module: &Module, global: Global) -> Strength {
    match module.header(global).linkage {
        _ if module.is_declaration(global) => Strength::Declaration,
        Linkage::AvailableExternally => Strength::AvailableExternally,
        Linkage::Linkonce | Linkage::LinkonceOdr => Strength::Linkonce,
        Linkage::Weak | Linkage::WeakOdr | Linkage::Common => Strength::Weak,
        _ => Strength::Strong,
    }
}

fn is_private(header: &Header) -> bool {
    header.name.symbol().is_none() || header.linkage.is_local()
}

/// A donor's global that comes into the module. One that loses to another does not.
pub struct Arrival {
    pub original: Global,
    pub global: Global,
    pub name: Name,
    pub role: Role,
}

pub enum Role {
    New,
    /// It takes the place of a weaker global of the module.
    Replacing(Global),
    /// It takes the name of a private global of the module.
    Displacing {
        private: Global,
        new_name: Name,
    },
    /// Its elements go at the end of the list that has its name.
    Appended,
}

/// The best definition of a shared name so far.
#[derive(Clone, Copy)]
struct Winner {
    global: Global,
    strength: Strength,
    /// Which donor has it, and as which global. `None` if the module had it before.
    from: Option<(usize, Global)>,
}

struct Linker<'a> {
    module: &'a mut Module,
    winners: FxHashMap<Name, Winner>,
    /// The names that arriving globals have been given.
    given: FxHashSet<Name>,
    /// The names that they had, which no renamed global may take.
    written: FxHashSet<Name>,
}

/// Gives each of the donors' `globals` its counterpart, and says which of them arrive.
pub fn resolve(
    module: &mut Module,
    donors: &mut [Donor],
    globals: &[Vec<Global>],
) -> Result<Vec<Vec<Arrival>>, Vec<Complaint>> {
    let mut linker = Linker {
        module,
        winners: FxHashMap::default(),
        given: FxHashSet::default(),
        written: FxHashSet::default(),
    };
    let mut errors = Vec::new();
    for (place, (donor, globals)) in donors.iter().zip(globals).enumerate() {
        let contend = |&original: &Global| linker.contend(donor, place, original).err();
        errors.extend(globals.iter().filter_map(contend));
    }
    if !errors.is_empty() {
        return Err(errors);
    }
    let mut unknown = FxHashMap::default();
    let mut arrivals = Vec::new();
    for (place, (donor, globals)) in donors.iter_mut().zip(globals).enumerate() {
        let settle = |&original: &Global| linker.settle(donor, place, original);
        arrivals.push(globals.iter().filter_map(settle).collect());
        for (name, original) in std::mem::take(&mut donor.undeclared) {
            let name = linker.name_of(donor, name);
            let global = (linker.winner(name).map(|winner| winner.global))
                .unwrap_or_else(|| *unknown.entry(name).or_insert(linker.module.reserve()));
            donor.globals.insert(original, global);
        }
    }
    Ok(arrivals)
}

impl Linker<'_> {
    fn name_of(&self, donor: &Donor, name: Name) -> Name {
        translate::name(donor.module.pool(), self.module.pool(), name)
    }

    fn winner(&self, name: Name) -> Option<Winner> {
        self.winners.get(&name).copied().or_else(|| {
            let global = self.module.named(name)?;
            (!is_private(self.module.header(global))).then(|| Winner {
                global,
                strength: strength(self.module, global),
                from: None,
            })
        })
    }

    /// Lets a global try for its name.
    fn contend(&mut self, donor: &Donor, place: usize, original: Global) -> Result<(), Complaint> {
        let header = donor.module.header(original);
        let name = self.name_of(donor, header.name);
        self.written.insert(name);
        if is_private(header) {
            return Ok(());
        }
        let strength = strength(&donor.module, original);
        let refuse = |cause: &str| {
            let message = format!("`{}` {cause}", cut(&donor.module.spell(original)));
            Err(Complaint::new(donor.span(header.span), message))
        };
        match self.winner(name) {
            Some(_) if header.linkage == Linkage::Appending => return Ok(()),
            Some(earlier)
                if earlier.strength == Strength::Strong && strength == Strength::Strong =>
            {
                return refuse("is defined in an earlier file too");
            }
            Some(earlier) if earlier.strength >= strength => return Ok(()),
            Some(earlier) if self.has_addressed_blocks(earlier.global) => {
                return refuse("cannot replace a function whose blocks have their address taken");
            }
            _ => {}
        }
        let winner = Winner {
            global: self.module.reserve(),
            strength,
            from: Some((place, original)),
        };
        self.winners.insert(name, winner);
        self.given.insert(name);
        Ok(())
    }

    fn has_addressed_blocks(&self, global: Global) -> bool {
        (self.module.body(global)).is_some_and(|body| !body.address_taken().is_empty())
    }

    /// Gives a global its counterpart, once all have contended.
    fn settle(&mut self, donor: &mut Donor, place: usize, original: Global) -> Option<Arrival> {
        let header = donor.module.header(original);
        let mut name = self.name_of(donor, header.name);
        let (global, role) = match self.winner(name).filter(|_| !is_private(header)) {
            None => {
                if self.module.named(name).is_some() || !self.given.insert(name) {
                    name = self.fresh_name(name);
                }
                (self.module.reserve(), Some(Role::New))
            }
            Some(winner) if winner.from == Some((place, original)) => {
                (winner.global, Some(self.role_of_winner(name)))
            }
            Some(winner) => {
                let is_appended = header.linkage == Linkage::Appending;
                (winner.global, is_appended.then_some(Role::Appended))
            }
        };
        donor.globals.insert(original, global);
        Some(Arrival {
            original,
            global,
            name,
            role: role?,
        })
    }

    fn role_of_winner(&mut self, name: Name) -> Role {
        match self.module.named(name) {
            None => Role::New,
            Some(private) if is_private(self.module.header(private)) => Role::Displacing {
                private,
                new_name: self.fresh_name(name),
            },
            Some(weaker) => Role::Replacing(weaker),
        }
    }

    fn fresh_name(&mut self, name: Name) -> Name {
        let is_free = |name: &Name| {
            self.module.named(*name).is_none()
                && !self.written.contains(name)
                && !self.given.contains(name)
        };
        let fresh = (self.module.pool().variants(name, self.given.len() as u32))
            .find(is_free)
            .expect("some suffix is free");
        self.given.insert(fresh);
        fresh
    }
}

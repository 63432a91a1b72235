//! The log of reversible changes, and checkpoints.
//!
//! The journal only grows. A rollback appends the inverses of what it undoes, so it is itself a
//! stretch of history that can be walked. Recording from an earlier position starts a branch, so
//! the positions form a tree, in which a parent always has a smaller number than its child.
//!
//! A [`Journal`] holds no state. Any number of [`Cursor`]s walk it, each with a state of its own.

/// A state that changes only through small values, each of which has an inverse.
pub trait Reversible {
    type Change: Clone;

    /// Makes the change, and gives the one that undoes it.
    fn apply(&mut self, change: &Self::Change, ticket: Ticket) -> Self::Change;
}

/// A state in which things can be made that are no part of it yet, until a change brings them in.
/// That is all that a cursor lets anyone do to its state without recording it.
pub trait Allocates {
    type Arenas<'a>
    where
        Self: 'a;

    fn arenas(&mut self) -> Self::Arenas<'_>;
}

/// Identifies a change. Tickets are never reused; undoing or redoing a change shows the same one.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Ticket(u32);

impl Ticket {
    /// For a change that no journal records. It leaves the stamps as they are.
    pub const NONE: Self = Self(0);

    /// Where the change was first made.
    pub fn position(self) -> Position {
        Position(self.0)
    }
}

/// Identifies a version of part of the state, as the set of the changes that are in effect on it.
///
/// The set is held as the exclusive or of its scrambled tickets. So undoing a change brings back
/// the earlier stamp at no cost, and two different sets share a stamp with a chance of 2^-64.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub struct Stamp(u64);

impl Stamp {
    /// Adds the change to the set, or takes it out again.
    pub fn toggle(&mut self, ticket: Ticket) {
        // The finalizer of SplitMix64, which maps only 0 to 0.
        let mut bits = u64::from(ticket.0).wrapping_mul(0x9e37_79b9_7f4a_7c15);
        bits = (bits ^ (bits >> 30)).wrapping_mul(0xbf58_476d_1ce4_e5b9);
        bits = (bits ^ (bits >> 27)).wrapping_mul(0x94d0_49bb_1331_11eb);
        self.0 ^= bits ^ (bits >> 31);
    }
}

/// The moment just after one entry. The default is the moment before any.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Position(u32);

impl Position {
    /// The position `count` entries on, where those were recorded one after another.
    pub fn plus(self, count: u32) -> Self {
        Self(self.0 + count)
    }

    pub fn minus(self, count: u32) -> Self {
        Self(self.0 - count)
    }

    /// How many entries were recorded since `earlier`.
    pub fn since(self, earlier: Self) -> u32 {
        self.0 - earlier.0
    }
}

#[derive(Clone, Debug)]
pub enum Entry<C> {
    Change {
        forward: C,
        inverse: C,
        ticket: Ticket,
    },
    /// Changes nothing. A branch begins with one, so that all its other positions follow in a row.
    Mark,
    /// Opens a checkpoint.
    Save,
    /// Closes the checkpoint opened at `save`, keeping its changes.
    Accept { save: Position },
    /// Closes the checkpoint opened at `save`. The `undone` inverses of its changes come just before.
    RolledBack { save: Position, undone: u32 },
}

/// There is no checkpoint to roll back to or to accept.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct NoCheckpoint;

pub struct Journal<C> {
    entries: Vec<Entry<C>>,
    /// Each position whose parent is not the one before it, with that parent. In order.
    forks: Vec<(Position, Position)>,
}

impl<C> Default for Journal<C> {
    fn default() -> Self {
        Self {
            entries: Vec::new(),
            forks: Vec::new(),
        }
    }
}

impl<C> Journal<C> {
    /// The position after the newest entry.
    pub fn end(&self) -> Position {
        Position(self.entries.len() as u32)
    }

    /// The entry that leads to `position`.
    pub fn entry(&self, position: Position) -> &Entry<C> {
        &self.entries[position.0 as usize - 1]
    }

    /// The changes recorded after `from`, up to `to`, each with its inverse.
    pub fn changes(&self, from: Position, to: Position) -> impl Iterator<Item = (&C, &C)> {
        let entries = &self.entries[from.0 as usize..to.0 as usize];
        entries.iter().filter_map(|entry| match entry {
            Entry::Change {
                forward, inverse, ..
            } => Some((forward, inverse)),
            _ => None,
        })
    }

    /// The position just before the entry that leads to `position`.
    pub fn parent(&self, position: Position) -> Position {
        match self
            .forks
            .binary_search_by_key(&position, |&(child, _)| child)
        {
            Ok(found) => self.forks[found].1,
            Err(_) => Position(position.0 - 1),
        }
    }

    fn append(&mut self, parent: Position, entry: Entry<C>) -> Position {
        if parent != self.end() {
            self.forks.push((self.end().plus(1), parent));
        }
        self.entries.push(entry);
        self.end()
    }
}

/// A state, at a position in a journal. This is the handle that transactions work on.
#[derive(Clone)]
pub struct Cursor<S> {
    state: S,
    position: Position,
    /// The position just after each open `Save`, outermost first.
    checkpoints: Vec<Position>,
}

impl<S: Reversible> Cursor<S> {
    pub fn new(state: S) -> Self {
        Self {
            state,
            position: Position::default(),
            checkpoints: Vec::new(),
        }
    }

    pub fn state(&self) -> &S {
        &self.state
    }

    pub fn arenas(&mut self) -> S::Arenas<'_>
    where
        S: Allocates,
    {
        self.state.arenas()
    }

    pub fn position(&self) -> Position {
        self.position
    }

    pub fn checkpoints(&self) -> &[Position] {
        &self.checkpoints
    }

    /// Makes a new change.
    pub fn record(&mut self, journal: &mut Journal<S::Change>, change: S::Change) {
        let ticket = Ticket(journal.end().plus(1).0);
        self.record_as(journal, change, ticket);
    }

    fn record_as(&mut self, journal: &mut Journal<S::Change>, forward: S::Change, ticket: Ticket) {
        let inverse = self.state.apply(&forward, ticket);
        self.position = journal.append(
            self.position,
            Entry::Change {
                forward,
                inverse,
                ticket,
            },
        );
    }

    pub fn mark(&mut self, journal: &mut Journal<S::Change>) {
        self.position = journal.append(self.position, Entry::Mark);
    }

    /// Opens a checkpoint, in constant time.
    pub fn save(&mut self, journal: &mut Journal<S::Change>) {
        self.position = journal.append(self.position, Entry::Save);
        self.checkpoints.push(self.position);
    }

    /// Closes the innermost checkpoint and keeps its changes. An outer rollback still undoes them.
    pub fn accept(&mut self, journal: &mut Journal<S::Change>) -> Result<(), NoCheckpoint> {
        let save = self.checkpoints.pop().ok_or(NoCheckpoint)?;
        self.position = journal.append(self.position, Entry::Accept { save });
        Ok(())
    }

    /// Closes the innermost checkpoint and undoes its changes, newest first.
    pub fn rollback(&mut self, journal: &mut Journal<S::Change>) -> Result<(), NoCheckpoint> {
        let save = self.checkpoints.pop().ok_or(NoCheckpoint)?;
        let turn = journal.end();
        let mut reached = self.position;
        while reached != save {
            match journal.entry(reached) {
                Entry::Change {
                    inverse, ticket, ..
                } => {
                    let (inverse, ticket) = (inverse.clone(), *ticket);
                    self.record_as(journal, inverse, ticket);
                }
                // That stretch already cancels out. Replaying it would double the journal for
                // each level of nesting.
                Entry::RolledBack { save: inner, .. } => reached = *inner,
                Entry::Mark | Entry::Save | Entry::Accept { .. } => {}
            }
            reached = journal.parent(reached);
        }
        let undone = journal.end().since(turn);
        self.position = journal.append(self.position, Entry::RolledBack { save, undone });
        Ok(())
    }

    /// Moves to any position: undoes back to the common ancestor, and redoes from there.
    pub fn seek(&mut self, journal: &Journal<S::Change>, target: Position) {
        let mut to_redo = Vec::new();
        let mut ancestor = target;
        while self.position != ancestor {
            if self.position > ancestor {
                self.undo(journal);
            } else {
                to_redo.push(ancestor);
                ancestor = journal.parent(ancestor);
            }
        }
        for &position in to_redo.iter().rev() {
            self.redo(journal, position);
        }
    }

    fn undo(&mut self, journal: &Journal<S::Change>) {
        match journal.entry(self.position) {
            Entry::Change {
                inverse, ticket, ..
            } => drop(self.state.apply(inverse, *ticket)),
            Entry::Mark => {}
            Entry::Save => drop(self.checkpoints.pop()),
            Entry::Accept { save } | Entry::RolledBack { save, .. } => self.checkpoints.push(*save),
        }
        self.position = journal.parent(self.position);
    }

    fn redo(&mut self, journal: &Journal<S::Change>, position: Position) {
        match journal.entry(position) {
            Entry::Change {
                forward, ticket, ..
            } => drop(self.state.apply(forward, *ticket)),
            Entry::Mark => {}
            Entry::Save => self.checkpoints.push(position),
            Entry::Accept { .. } | Entry::RolledBack { .. } => drop(self.checkpoints.pop()),
        }
        self.position = position;
    }
}

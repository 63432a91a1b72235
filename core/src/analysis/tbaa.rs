//! Type-based alias analysis (TBAA): C forbids reading an `int` through a `float *`, so a store of
//! one cannot change the other.
//!
//! An access carries a *tag* in its `!tbaa` metadata: a type, and an offset within that.
//!
//! ```text
//! !1 = !{!"omnipotent char", !0, i64 0}          ; A scalar type names its parent.
//! !2 = !{!"int", !1, i64 0}
//! !3 = !{!"point", !2, i64 0, !2, i64 4}         ; A struct lists its members.
//! !4 = !{!3, !2, i64 4}                          ; The tag of `p->y`: an int, at 4 in a point.
//! ```
//!
//! Going from each type to its member or its parent gives the tag's [`Path`]: `point` at 4, `int`,
//! `char`, the root. Two accesses may alias if the path of one passes the start of the other.
//!
//! Types are compared by name. Linked modules each have their own nodes, and two versions of clang
//! describe one struct in different ways.

use smallvec::SmallVec;

use crate::ir::*;

/// The kind of the metadata.
pub const KIND: &str = "tbaa";

/// A tag whose path is longer says nothing. It may well be a cycle.
const LONGEST_PATH: usize = 32;

/// A type by its name, and where in it the access lies.
type Part = (Symbol, u128);

/// All that an access is an access to, from the outermost struct to the root.
pub struct Path {
    parts: SmallVec<[Part; 6]>,
    /// The place in `parts` of the scalar that is read or written.
    scalar: usize,
}

impl Path {
    /// `None` for a tag of any other form, which may then alias anything.
    pub fn of(pool: &Pool, tag: MetaNode) -> Option<Self> {
        let (mut ty, accessed, mut offset) = match pool.node_data(tag).fields[..] {
            // In the oldest form a scalar type is its own tag.
            [(_, Meta::String(_)), ..] => (tag, tag, 0),
            [
                (_, Meta::Node(base)),
                (_, Meta::Node(accessed)),
                (_, at),
                ..,
            ] => (base, accessed, number(pool, at)?),
            _ => return None,
        };
        let mut parts = SmallVec::new();
        for _ in 0..LONGEST_PATH {
            parts.push((name_of(pool, ty)?, offset));
            let members = &pool.node_data(ty).fields[1..];
            if members.is_empty() {
                let accessed = (name_of(pool, accessed)?, 0);
                let scalar = parts.iter().rposition(|&part| part == accessed)?;
                return Some(Self { parts, scalar });
            }
            (ty, offset) = member_at(pool, members, offset)?;
        }
        None
    }

    /// Whether it is of a struct's member that is no `char`, and so no union either.
    pub fn is_member(&self) -> bool {
        self.scalar > 0 && self.scalar + 2 < self.parts.len()
    }

    pub fn is_pointer(&self, pool: &Pool) -> bool {
        (self.parts[self.scalar..].iter()).any(|&(name, _)| pool.text(name) == "any pointer")
    }

    pub fn may_alias(&self, other: &Self) -> bool {
        // Each language has a root of its own, and says nothing of the others.
        self.parts.last() != other.parts.last() || self.may_reach(other) || other.may_reach(self)
    }

    fn may_reach(&self, other: &Self) -> bool {
        self.parts.contains(&other.parts[0]) || self.refines(other)
    }

    /// Whether this scalar is a special kind of the other. One compiler says `p1 int` of a member
    /// where another says `any pointer`. Being a kind of `char` does not count, as all types are.
    fn refines(&self, other: &Self) -> bool {
        let below_char = self.parts.len().saturating_sub(2);
        let wider = self.parts.get(self.scalar + 1..below_char);
        wider.is_some_and(|wider| wider.contains(&other.parts[other.scalar]))
    }
}

fn name_of(pool: &Pool, ty: MetaNode) -> Option<Symbol> {
    match pool.node_data(ty).fields.first()? {
        &(_, Meta::String(name)) => Some(name),
        _ => None,
    }
}

fn number(pool: &Pool, field: Meta) -> Option<u128> {
    match field {
        Meta::Const(constant) => pool.as_int(constant),
        _ => None,
    }
}

/// The last member that starts at or before `offset`, and the offset within that member.
fn member_at(pool: &Pool, members: &[(Symbol, Meta)], offset: u128) -> Option<(MetaNode, u128)> {
    let mut found = None;
    for member in members.chunks(2) {
        let (ty, start) = match *member {
            [(_, Meta::Node(ty))] => (ty, 0),
            [(_, Meta::Node(ty)), (_, start)] => (ty, number(pool, start)?),
            _ => return None,
        };
        if start > offset {
            break;
        }
        found = Some((ty, offset - start));
    }
    found
}

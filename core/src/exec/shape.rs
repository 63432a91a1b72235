//! How a value of each type is cut into words.

use std::cell::RefCell;
use std::rc::Rc;

use rustc_hash::FxHashMap;

use super::code::Piece;
use super::problem::{Attempt, Problem};
use crate::ir::semantics::Format;
use crate::ir::{Pool, Type, TypeKind};

/// No value in registers has more words, or more elements at one level, than this.
const MOST_PIECES: u64 = 1 << 14;

pub struct Shapes {
    pool: Rc<Pool>,
    known: RefCell<FxHashMap<Type, Rc<[Piece]>>>,
}

/// The words of a scalar with this many bits, lowest first.
pub fn scalar_pieces(bits: u32) -> impl Iterator<Item = Piece> + Clone {
    (0..bits.div_ceil(64)).map(move |index| Piece {
        offset: 8 * index,
        width: (bits - 64 * index).min(64) as u8,
    })
}

/// Whether it is a vector whose lanes share bytes in memory, so that its pieces have no offsets.
pub fn is_packed(pool: &Pool, ty: Type) -> bool {
    pool.is_vector(ty) && !pool.bit_size(pool.scalar_type(ty)).is_multiple_of(8)
}

impl Shapes {
    pub fn new(pool: Rc<Pool>) -> Self {
        Self {
            pool,
            known: RefCell::default(),
        }
    }

    /// Each scalar in the type, in order, takes a word for every 64 bits or part of them.
    pub fn pieces(&self, ty: Type) -> Attempt<Rc<[Piece]>> {
        if let Some(known) = self.known.borrow().get(&ty) {
            return Ok(known.clone());
        }
        let pieces: Rc<[Piece]> = self.cut(ty)?.into();
        self.known.borrow_mut().insert(ty, pieces.clone());
        Ok(pieces)
    }

    fn cut(&self, ty: Type) -> Attempt<Vec<Piece>> {
        let pool = &self.pool;
        let too_large = || {
            Problem::unsupported(format!(
                "a value of more than {MOST_PIECES} words in registers"
            ))
        };
        let Some(count) = pool.element_count(ty) else {
            return match Format::of(pool, ty) {
                _ if pool.is_vector(ty) => Err(Problem::unsupported("scalable vectors")),
                Some(format) if u64::from(format.bits()) > 64 * MOST_PIECES => Err(too_large()),
                Some(format) => Ok(scalar_pieces(format.bits()).collect()),
                None => Ok(Vec::new()),
            };
        };
        let mut pieces = Vec::new();
        for index in 0..count {
            let element = pool.element_type(ty, index).unwrap_or(Type::VOID);
            let start = match pool.kind(ty) {
                TypeKind::Vector { .. } => index * pool.bit_size(element) / 8,
                _ => pool.element_offset(ty, index).unwrap_or(0),
            };
            if count.max(pieces.len() as u64) > MOST_PIECES || start >= 1 << 30 {
                return Err(too_large());
            }
            pieces.extend(self.pieces(element)?.iter().map(|&piece| Piece {
                offset: piece.offset + start as u32,
                ..piece
            }));
        }
        Ok(pieces)
    }
}

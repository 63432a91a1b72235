//! Values as text, in the way that the user types them.

use super::Array;
use crate::exec::code::Piece;
use crate::exec::image::Image;
use crate::exec::memory::{Memory, Object, Origin};
use crate::exec::problem::Attempt;
use crate::exec::word::Word;
use crate::ir::semantics::{Format, float};
use crate::ir::*;

/// For one of at most 128 bits.
pub fn spell_number(format: Format, bits: u128) -> String {
    match format {
        Format::Int(1) => (bits != 0).to_string(),
        Format::Int(width) => sign_extend(bits, width).to_string(),
        Format::Float(FloatKind::Float) => format!("{:?}", f32::from_bits(bits as u32)),
        Format::Float(kind) if kind.bits() <= 64 => format!("{:?}", float::to_f64(kind, bits)),
        Format::Float(kind) => float::widen(kind, bits).to_string(),
    }
}

pub struct Speller<'a> {
    pub image: &'a Image,
    pub memory: &'a Memory,
    pub function: &'a Function,
}

impl Speller<'_> {
    pub fn value(&self, ty: Type, mut words: &[Word]) -> Attempt<String> {
        let pool = self.image.module.pool();
        let Some(count) = pool.element_count(ty) else {
            return Ok(self.scalar(ty, words));
        };
        let mut elements = Vec::new();
        for element in (0..count).filter_map(|index| pool.element_type(ty, index)) {
            let (own, rest) = words.split_at(self.image.shapes.pieces(element)?.len());
            elements.push(self.value(element, own)?);
            words = rest;
        }
        let (open, close) = match pool.shape(ty) {
            TypeKind::Vector { .. } => ('<', '>'),
            TypeKind::Array { .. } => ('[', ']'),
            _ => ('{', '}'),
        };
        Ok(format!("{open}{}{close}", elements.join(", ")))
    }

    /// The value that lies at an address.
    pub fn stored(&self, address: u64, ty: Type) -> Attempt<String> {
        let load = |piece: &Piece| {
            let (address, size) = (address + u64::from(piece.offset), piece.width.div_ceil(8));
            Ok(self.memory.load(address, size.into())?.cut_to(piece.width))
        };
        let pieces = self.image.shapes.pieces(ty)?;
        self.value(ty, &pieces.iter().map(load).collect::<Attempt<Vec<_>>>()?)
    }

    fn scalar(&self, ty: Type, words: &[Word]) -> String {
        let pool = self.image.module.pool();
        let bits = words
            .iter()
            .take(2)
            .rev()
            .fold(0, |bits, word| bits << 64 | u128::from(word.bits));
        match *pool.kind(ty) {
            _ if words.iter().any(|word| word.has_poison()) => "poison".into(),
            _ if words.iter().any(|word| word.shadow != 0) => "undef".into(),
            TypeKind::Int(width @ ..=128) => spell_number(Format::Int(width), bits),
            TypeKind::Int(_) => words.iter().rev().fold("0x".into(), |text, word| {
                format!("{text}{:016x}", word.bits)
            }),
            TypeKind::Float(kind) => spell_number(Format::Float(kind), bits),
            TypeKind::Pointer(_) => self.pointer(bits as u64),
            _ => String::new(),
        }
    }

    fn pointer(&self, address: u64) -> String {
        let (name, base) = match self.memory.object(address) {
            _ if address == 0 => return "null".into(),
            Some(Object {
                origin: Origin::Global(global),
                base,
                ..
            }) => (self.image.module.spell(global), base),
            Some(Object {
                origin: Origin::Argument(position),
                base,
                ..
            }) if let Some(parameter) = self.function.args().nth(position as usize) => {
                (self.function.spell(parameter), base)
            }
            // A pass may move anything else.
            _ => return "pointer".into(),
        };
        if address == base {
            name
        } else {
            format!("{name}{:+}", address.wrapping_sub(base) as i64)
        }
    }

    pub(super) fn array(&self, array: &Array) -> Attempt<String> {
        if array.is_text {
            let (bytes, shadow) = self.memory.read_with_shadow(array.address, array.length)?;
            if shadow.iter().all(|&byte| byte == 0) {
                return Ok(format!(
                    "{:?}",
                    String::from_utf8_lossy(bytes.strip_suffix(&[0]).unwrap_or(bytes))
                ));
            }
        }
        let stride = self.image.module.pool().alloc_size(array.element);
        let element = |index: u64| self.stored(array.address + index * stride, array.element);
        Ok(format!(
            "[{}]",
            (0..array.length)
                .map(element)
                .collect::<Attempt<Vec<_>>>()?
                .join(", ")
        ))
    }
}

//! Reading and writing memory. Loads, stores and copies carry undefined bits along. What the C
//! library looks at must be defined.

use super::{Access, Memory, Origin, position_of};
use crate::exec::code::Piece;
use crate::exec::problem::{Attempt, Problem};
use crate::exec::word::Word;

impl Memory {
    /// Loads from one to eight bytes.
    #[inline(always)]
    pub fn load(&self, address: u64, size: usize) -> Attempt<Word> {
        let range = self.locate(address, size as u64, Access::Read)?;
        let (mut bits, mut shadow) = ([0; 8], [0; 8]);
        bits[..size].copy_from_slice(&self.bytes[range.clone()]);
        shadow[..size].copy_from_slice(&self.shadow[range]);
        Ok(Word {
            bits: u64::from_le_bytes(bits),
            shadow: u64::from_le_bytes(shadow),
        })
    }

    #[inline(always)]
    pub fn store(&mut self, address: u64, size: usize, word: Word) -> Attempt<()> {
        let range = self.locate(address, size as u64, Access::Write)?;
        self.bytes[range.clone()].copy_from_slice(&word.bits.to_le_bytes()[..size]);
        self.shadow[range].copy_from_slice(&word.shadow.to_le_bytes()[..size]);
        Ok(())
    }

    /// Stores a value of several words.
    pub fn store_pieces(
        &mut self,
        address: u64,
        words: impl Iterator<Item = (Piece, Word)>,
    ) -> Attempt<()> {
        for (piece, word) in words {
            self.note_work(8);
            self.store(
                address.wrapping_add(piece.offset.into()),
                piece.width.div_ceil(8).into(),
                word,
            )?;
        }
        Ok(())
    }

    /// The two may overlap. As with all that follows, no bytes at all is never a fault.
    pub fn copy(&mut self, to: u64, from: u64, size: u64) -> Attempt<()> {
        if size > 0 {
            let source = self.locate(from, size, Access::Read)?;
            let start = self.locate(to, size, Access::Write)?.start;
            self.note_work(source.len());
            self.bytes.copy_within(source.clone(), start);
            self.shadow.copy_within(source, start);
        }
        Ok(())
    }

    /// Sets every byte to the low byte of `byte`.
    pub fn fill(&mut self, to: u64, byte: Word, size: u64) -> Attempt<()> {
        if size > 0 {
            let range = self.locate(to, size, Access::Write)?;
            self.note_work(range.len());
            self.bytes[range.clone()].fill(byte.bits as u8);
            self.shadow[range].fill(byte.shadow as u8);
        }
        Ok(())
    }

    /// Rearranges an array, so that each place gets the element whose index `order` has there.
    pub fn permute(&mut self, base: u64, element_size: usize, order: &[u32]) -> Attempt<()> {
        let range = self.locate(base, (element_size * order.len()) as u64, Access::Write)?;
        self.note_work(range.len());
        for array in [&mut self.bytes, &mut self.shadow] {
            let old = array[range.clone()].to_vec();
            for (element, &from) in array[range.clone()]
                .chunks_exact_mut(element_size)
                .zip(order)
            {
                element.copy_from_slice(&old[from as usize * element_size..][..element_size]);
            }
        }
        Ok(())
    }

    pub fn write(&mut self, to: u64, bytes: &[u8]) -> Attempt<()> {
        if !bytes.is_empty() {
            let range = self.locate(to, bytes.len() as u64, Access::Write)?;
            self.note_work(range.len());
            self.bytes[range.clone()].copy_from_slice(bytes);
            self.shadow[range].fill(0);
        }
        Ok(())
    }

    /// Writes the bytes and a terminating zero.
    pub fn write_string(&mut self, to: u64, text: &[u8]) -> Attempt<()> {
        self.locate(to, text.len() as u64 + 1, Access::Write)?;
        self.write(to, text)?;
        self.write(to + text.len() as u64, &[0])
    }

    /// Writes an integer or a float of up to 16 bytes.
    pub fn write_number(&mut self, to: u64, size: usize, bits: u128) -> Attempt<()> {
        self.write(to, &bits.to_le_bytes()[..size])
    }

    /// A new object that holds these bytes.
    pub fn allocate_with(&mut self, bytes: &[u8], origin: Origin) -> Attempt<u64> {
        let base = self.allocate(bytes.len() as u64, 16, origin)?;
        self.write(base, bytes)?;
        Ok(base)
    }

    pub fn allocate_string(&mut self, text: &[u8], origin: Origin) -> Attempt<u64> {
        self.allocate_with(&[text, &[0]].concat(), origin)
    }

    /// Bytes with their shadows, defined or not.
    pub fn read_with_shadow(&self, from: u64, size: u64) -> Attempt<(&[u8], &[u8])> {
        let range = if size == 0 {
            0..0
        } else {
            self.locate(from, size, Access::Read)?
        };
        self.note_work(range.len());
        Ok((&self.bytes[range.clone()], &self.shadow[range]))
    }

    /// An integer of up to eight bytes, which must be defined.
    #[inline]
    pub fn read_number(&self, from: u64, size: usize) -> Attempt<u64> {
        self.load(from, size)?.require("the C library reads")
    }

    /// The bytes before the first that `stops` accepts, or `limit` bytes if there is none. Only
    /// those that are looked at need to exist and be defined.
    pub fn scan(&self, from: u64, limit: u64, mut stops: impl FnMut(u8) -> bool) -> Attempt<&[u8]> {
        if limit == 0 {
            return Ok(&[]);
        }
        let start = self.locate(from, 1, Access::Read)?.start;
        let bounds = self.bounds[super::tag_of(from)];
        let available = (position_of(bounds.base) + bounds.readable) as usize - start;
        let range = start..start + limit.min(available as u64) as usize;
        let (bytes, shadow) = (&self.bytes[range.clone()], &self.shadow[range]);
        let found = bytes
            .iter()
            .zip(shadow)
            .position(|(&byte, &shadow)| shadow != 0 || stops(byte));
        self.note_work(found.unwrap_or(bytes.len()));
        match found {
            Some(length) if shadow[length] == 0 => Ok(&bytes[..length]),
            Some(length) => {
                let byte = Word {
                    bits: bytes[length].into(),
                    shadow: shadow[length].into(),
                };
                Err(Problem::undefined(byte, "the C library reads"))
            }
            None if bytes.len() as u64 == limit => Ok(bytes),
            None => Err(self.explain_access(from + available as u64, 1, Access::Read)),
        }
    }

    /// A C string, without its terminating zero.
    pub fn string(&self, from: u64) -> Attempt<&[u8]> {
        self.scan(from, u64::MAX, |byte| byte == 0)
    }
}

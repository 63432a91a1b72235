//! A hash that links can store: it is the same natively and as wasm, and JSON holds it exactly.

use std::hash::Hasher;

use fnv::FnvHasher;

/// FNV-1a, fed one piece at a time.
#[derive(Clone, Copy)]
pub struct Digest(u64);

impl Digest {
    pub fn of(text: &str) -> Self {
        Self(FnvHasher::default().finish()).text(text)
    }

    pub fn text(self, text: &str) -> Self {
        self.number(text.len() as u32).bytes(text.as_bytes())
    }

    pub fn number(self, number: u32) -> Self {
        self.bytes(&number.to_le_bytes())
    }

    /// Takes in numbers whose order means nothing.
    pub fn unordered(self, numbers: impl Iterator<Item = u32>) -> Self {
        self.number(numbers.fold(0, u32::wrapping_add))
    }

    pub fn finish(self) -> u32 {
        (self.0 >> 32) as u32 ^ self.0 as u32
    }

    fn bytes(self, bytes: &[u8]) -> Self {
        let mut hasher = FnvHasher::with_key(self.0);
        hasher.write(bytes);
        Self(hasher.finish())
    }
}

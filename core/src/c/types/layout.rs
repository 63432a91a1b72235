//! Where the members of a struct or union lie, by the System V rules.
//!
//! Members are laid out in order, counting in bits. An ordinary member begins at the next multiple
//! of its alignment. A bit-field begins at the next bit, unless it would then cross a boundary of
//! its declared type.

use super::*;

pub struct Record {
    /// Its tag, or the typedef that names it. It may be empty.
    pub tag: String,
    pub has_own_tag: bool,
    pub may_alias: bool,
    pub is_union: bool,
    pub members: Vec<Member>,
    /// `None` until its members are known.
    pub size: Option<u64>,
    pub align: u64,
    pub depth: u32,
    pub holds_volatile: bool,
}

impl Record {
    pub fn incomplete(tag: &str, is_union: bool) -> Self {
        Self {
            tag: tag.to_owned(),
            has_own_tag: !tag.is_empty(),
            may_alias: false,
            is_union,
            members: Vec::new(),
            size: None,
            align: 1,
            depth: 1,
            holds_volatile: false,
        }
    }

    pub fn keyword(&self) -> &'static str {
        if self.is_union { "union" } else { "struct" }
    }
}

/// A member as it is declared.
pub struct Field<'a> {
    pub name: &'a str,
    pub ty: Ty,
    pub width: Option<u32>,
    pub is_packed: bool,
    /// What `_Alignas` or `aligned` asks for, or 0.
    pub least_align: u64,
}

/// A member in its place. Bit-fields with no name only pad, and are left out.
#[derive(Clone)]
pub struct Member {
    /// Empty for an anonymous struct or union.
    pub name: String,
    pub ty: Ty,
    /// In bytes. For a bit-field, of the bytes that an access reads.
    pub offset: u64,
    pub align: u64,
    pub bits: Option<Bits>,
}

/// Where a bit-field lies in the bytes that an access reads.
#[derive(Clone, Copy)]
pub struct Bits {
    pub bytes: u32,
    pub shift: u32,
    pub width: u32,
}

impl Types {
    /// Completes a record. `packing` is the limit that `#pragma pack` puts on alignments.
    pub fn lay_out(
        &mut self,
        index: usize,
        fields: &[Field],
        least_align: u64,
        packing: Option<u64>,
    ) {
        let is_union = self.records[index].is_union;
        let (mut next_bit, mut end, mut record_align) = (0u64, 0u64, least_align.max(1));
        let mut members = Vec::new();
        // Where the members after the last field of width 0 begin. They share no word with earlier ones.
        let mut unshared = 0;
        for field in fields {
            if field.width == Some(0) && !is_union {
                share_bytes(&mut members[unshared..]);
                unshared = members.len();
            }
            let natural = if field.is_packed {
                1
            } else {
                self.align(field.ty)
            };
            let align = natural
                .max(field.least_align)
                .min(packing.unwrap_or(u64::MAX));
            let size = self.size(field.ty).unwrap_or(0).min(LARGEST_OBJECT);
            let from = if is_union { 0 } else { next_bit };
            let start = match field.width.map(u64::from) {
                None => from.next_multiple_of(8 * align),
                Some(0) => from.next_multiple_of(8 * self.align(field.ty)),
                Some(width) => {
                    let may_cross = field.is_packed || packing.is_some();
                    let crosses = from % (8 * align) + width > 8 * size;
                    match (crosses && !may_cross, field.least_align) {
                        (true, _) => from.next_multiple_of(8 * align),
                        (false, 0) => from,
                        (false, asked) => from.next_multiple_of(8 * asked.min(align)),
                    }
                }
            };
            let length = field.width.map_or(8 * size, u64::from);
            next_bit = start.saturating_add(length).min(8 * LARGEST_OBJECT);
            end = end.max(next_bit);
            if field.width.is_some() && field.name.is_empty() {
                continue;
            }
            record_align = record_align.max(align);
            let shift = (start % 8) as u32;
            members.push(Member {
                name: field.name.to_owned(),
                ty: field.ty,
                offset: start / 8,
                align,
                bits: field.width.map(|width| Bits {
                    bytes: (shift + width).div_ceil(8),
                    shift,
                    width,
                }),
            });
        }
        if !is_union {
            share_bytes(&mut members[unshared..]);
        }
        let depth = fields.iter().map(|field| self.depth(field.ty)).max();
        let holds_volatile = members.iter().any(|member| self.holds_volatile(member.ty));
        let record = &mut self.records[index];
        record.holds_volatile = holds_volatile;
        record.members = members;
        record.size = Some(end.div_ceil(8).next_multiple_of(record_align));
        record.align = record_align;
        record.depth = depth.unwrap_or(0) + 1;
    }

    /// The index of each member on the way to the one with this name, through anonymous members.
    pub fn path_to_member(&self, ty: Ty, name: &str) -> Option<Vec<usize>> {
        self.members(ty)
            .iter()
            .enumerate()
            .find_map(|(index, member)| match member.name.as_str() {
                "" => Some([vec![index], self.path_to_member(member.ty, name)?].concat()),
                own => (own == name).then(|| vec![index]),
            })
    }

    /// Every member that can be named, with its offset.
    pub fn named_members(&self, ty: Ty) -> Vec<(&Member, u64)> {
        let mut named = Vec::new();
        for member in self.members(ty) {
            if member.name.is_empty() {
                let inner = self.named_members(member.ty).into_iter();
                named.extend(inner.map(|(inner, offset)| (inner, member.offset + offset)));
            } else {
                named.push((member, member.offset));
            }
        }
        named
    }
}

/// Lets neighbouring bit-fields read the same word, so that an optimizer sees one variable.
fn share_bytes(members: &mut [Member]) {
    let end = |member: &Member| member.offset + member.bits.map_or(0, |bits| bits.bytes.into());
    let are_neighbours = |first: &Member, second: &Member| {
        first.bits.is_some() && second.bits.is_some() && second.offset <= end(first)
    };
    for run in members.chunk_by_mut(are_neighbours) {
        let (start, bytes) = (run[0].offset, end(&run[run.len() - 1]) - run[0].offset);
        for member in run.iter_mut().filter(|_| bytes <= 8) {
            if let Some(bits) = &mut member.bits {
                bits.shift += 8 * (member.offset - start) as u32;
                bits.bytes = bytes as u32;
                member.offset = start;
            }
        }
    }
}

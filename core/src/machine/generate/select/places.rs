//! Where each value is: in which virtual registers, or at which address.

use super::*;

const MOST_PARTS: usize = 1024;
const MOST_LANES: u32 = 256;
pub const DEEPEST_TYPE: u32 = 64;

#[derive(Default)]
pub struct Places {
    /// The registers of each value of the IR.
    pub parts: FxHashMap<Value, Parts>,
    /// The registers of each term that selection has made.
    pub made: Vec<Parts>,
    /// The pointers that are worth more to a memory operand than a register would be.
    pub addresses: FxHashMap<Value, Address>,
    /// The vectors of `i1` that are held as masks, and so have no parts.
    pub masks: FxHashMap<Value, Mask>,
    /// The lanes of the vectors that this block has put together, by their registers.
    pub built: FxHashMap<(Parts, Type), Vec<Term>>,
    /// The stack slot that also holds each `long double` that the x87 has computed, by its registers.
    pub long_doubles: FxHashMap<Parts, Address>,
}

impl Places {
    pub fn made(&mut self, ty: Type, parts: impl IntoIterator<Item = VReg>) -> Term {
        self.made.push(parts.into_iter().collect());
        Term {
            ty,
            kind: TermKind::Made(self.made.len() - 1),
        }
    }
}

pub fn sizes_within(cx: &mut Selector, ty: Type, depth: u32) -> Option<SmallVec<[Size; 2]>> {
    if let Some(known) = cx.sizes.get(&ty) {
        return known.clone();
    }
    let sizes = work_out_sizes(cx, ty, depth.checked_sub(1)?);
    cx.sizes.insert(ty, sizes.clone());
    sizes
}

fn work_out_sizes(cx: &mut Selector, ty: Type, depth: u32) -> Option<SmallVec<[Size; 2]>> {
    match *cx.ir.pool.shape(ty) {
        TypeKind::Void | TypeKind::Label | TypeKind::Metadata => return Some(smallvec![]),
        TypeKind::Pointer(0) => return Some(smallvec![8]),
        TypeKind::Int(bits @ ..=4096) => return Some(smallvec![8; bits.div_ceil(64) as usize]),
        TypeKind::Float(FloatKind::Float | FloatKind::Double) => return Some(smallvec![XMM]),
        TypeKind::Float(FloatKind::X86Fp80) => return Some(smallvec![8, 8]),
        TypeKind::Vector {
            element,
            lanes: ..=MOST_LANES,
            scalable: false,
        } if !cx.ir.is_long_double(element) => {
            sizes_within(cx, element, depth)?;
        }
        TypeKind::Array { .. } | TypeKind::Struct { .. } => {}
        _ => return None,
    }
    if let Some(lanes) = cx.ir.packed(ty) {
        let step = if cx.emit.out.uses_vex { 32 } else { 16 };
        let size = |start| {
            if step > 16 && lanes.bytes() - start > 16 {
                YMM
            } else {
                XMM
            }
        };
        return Some((0..lanes.bytes()).step_by(step).map(size).collect());
    }
    let count = (cx.ir.pool.element_count(ty)).filter(|&count| count <= MOST_PARTS as u64)?;
    let mut sizes = SmallVec::new();
    for index in 0..count {
        sizes.extend(sizes_within(
            cx,
            cx.ir.pool.element_type(ty, index)?,
            depth,
        )?);
    }
    (sizes.len() <= MOST_PARTS).then_some(sizes)
}

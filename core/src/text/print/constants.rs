//! Constants and other operands.

use super::Writer;
use crate::ir::*;
use crate::text::{escape, float};

impl Writer<'_> {
    pub fn value(&mut self, function: &Function, value: Value) {
        match value {
            Value::Const(constant) => self.constant(constant),
            local => self.local_name("%", function, local),
        }
    }

    pub(super) fn typed_value(&mut self, function: &Function, value: Value) {
        self.ty(function.type_of(value));
        self.put(" ");
        self.value(function, value);
    }

    pub(super) fn typed_constant(&mut self, constant: Const) {
        self.ty(self.pool.const_type(constant));
        self.put(" ");
        self.constant(constant);
    }

    pub fn constant(&mut self, constant: Const) {
        let pool = self.pool;
        let ty = pool.const_type(constant);
        match pool.const_kind(constant) {
            &ConstKind::Int(bits) => self.integer(bits, pool.int_bits(ty).unwrap_or(128)),
            &ConstKind::WideInt(text) => self.symbol(text),
            &ConstKind::Float(bits) => self.put(&float::spell(
                bits,
                pool.float_kind(ty).unwrap_or(FloatKind::Double),
            )),
            ConstKind::Zero if pool.is_pointer(ty) => self.put("null"),
            ConstKind::Zero if ty == Type::TOKEN => self.put("none"),
            ConstKind::Zero => self.put("zeroinitializer"),
            ConstKind::Undef => self.put("undef"),
            ConstKind::Poison => self.put("poison"),
            ConstKind::Bytes(bytes) => {
                self.put("c\"");
                escape::push_escaped(&mut self.out, bytes);
                self.put("\"");
            }
            ConstKind::Splat(element) => self.enclosed("splat (", &[*element], ")"),
            ConstKind::Aggregate(elements) => match pool.shape(ty) {
                TypeKind::Array { .. } => self.enclosed("[", elements, "]"),
                TypeKind::Vector { .. } => self.enclosed("<", elements, ">"),
                TypeKind::Struct { packed: true, .. } => self.enclosed("<{ ", elements, " }>"),
                _ => self.enclosed("{ ", elements, " }"),
            },
            &ConstKind::Global(global) => self.global_name(global),
            ConstKind::Expr(expr) => self.expression(expr, ty),
            &ConstKind::BlockAddress(function, index) => self.block_address(function, index),
            ConstKind::Special(keyword, operands) => self.special(pool.text(*keyword), operands),
            &ConstKind::InlineAsm(text) => self.show(format_args!("asm {}", pool.text(text))),
            &ConstKind::Metadata(meta) => self.meta(meta),
        }
    }

    fn integer(&mut self, bits: u128, width: u32) {
        match sign_extend(bits, width) {
            value if width == 1 => self.put(if value == 0 { "false" } else { "true" }),
            value if let Ok(small) = u64::try_from(value) => self.number(small),
            value => self.show(value),
        }
    }

    fn enclosed(&mut self, open: &str, elements: &[Const], close: &str) {
        self.put(open);
        self.list(elements.iter().copied(), Self::typed_constant);
        self.put(close);
    }

    fn expression(&mut self, expr: &ConstExpr, ty: Type) {
        self.opcode(expr.op, expr.flags);
        if let Some((start, end)) = expr.in_range {
            self.show(format_args!(" inrange({start}, {end})"));
        }
        self.put(" (");
        if let Op::Gep(stepped) = expr.op {
            self.ty(stepped);
            self.put(", ");
        }
        self.list(expr.operands.iter().copied(), Self::typed_constant);
        self.target_or_path(expr.op, ty);
        self.put(")");
    }

    fn special(&mut self, keyword: &str, operands: &[Const]) {
        self.put(keyword);
        match operands {
            &[function] if keyword != "ptrauth" => {
                self.put(" ");
                self.constant(function);
            }
            _ => self.enclosed(" (", operands, ")"),
        }
    }

    fn block_address(&mut self, global: Global, index: u32) {
        let name_of = |function: &Function| {
            let block = *function.address_taken().get(index as usize)?;
            Some((block, function.name(block)))
        };
        let name = match (
            self.module.body(global).and_then(name_of),
            &mut self.numbering,
        ) {
            (Some((block, name)), Some(numbering)) if name.symbol().is_none() => {
                numbering.addressed_block(global, block)
            }
            (Some((_, name)), _) => name,
            (None, _) => Name::NONE,
        };
        self.put("blockaddress(");
        self.global_name(global);
        self.name(", %", name);
        self.put(")");
    }
}

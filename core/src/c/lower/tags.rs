//! The `!tbaa` tags of loads and stores, as clang 19 makes them. They tell the optimizer the type of
//! each access, and which member of which struct it is.

use super::*;

const KIND: &str = "tbaa";

/// What is known of the objects that a place may be part of.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Typing {
    /// Any that has the place's type.
    Own,
    /// It lies at this offset in a struct.
    Member(Ty, u64),
    /// Any at all, as for a `char`: it lies in a union, or in something that is `may_alias`.
    Any,
}

impl Lowering<'_, '_> {
    pub(super) fn member_typing(&self, whole: Place, offset: u64) -> Typing {
        let is_union = self.types.record(whole.ty).is_some_and(|it| it.is_union);
        match whole.typing {
            _ if is_union || self.may_alias_anything(whole) => Typing::Any,
            _ if !self.is_described_struct(whole.ty) => Typing::Own,
            Typing::Member(outer, start) => Typing::Member(outer, start + offset),
            Typing::Own | Typing::Any => Typing::Member(whole.ty, offset),
        }
    }

    pub(super) fn element_typing(&self, array: Place) -> Typing {
        match self.may_alias_anything(array) {
            true => Typing::Any,
            false => Typing::Own,
        }
    }

    /// An address that is plainly taken within a union, as in `*u.bytes`, still points into one.
    pub(super) fn pointed_typing(&self, mut expr: ExprId) -> Typing {
        loop {
            expr = match *self.unit.kind(expr) {
                ExprKind::Member(whole, _) => {
                    let ty = self.unit.ty(whole);
                    let is_union = self.types.record(ty).is_some_and(|it| it.is_union);
                    if is_union || self.types.may_alias(ty) {
                        return Typing::Any;
                    }
                    whole
                }
                ExprKind::AddressOf(inner)
                | ExprKind::Decay(inner)
                | ExprKind::Convert(inner)
                | ExprKind::Dereference(inner)
                | ExprKind::Offset(_, inner, _) => inner,
                _ => return Typing::Own,
            }
        }
    }

    /// Tags a load or store of a whole scalar. One of a bit-field has no tag.
    pub(super) fn tag(&mut self, access: Value, place: Place) {
        let is_wanted = !self.unit.no_strict_aliasing && place.bits.is_none();
        let Some(access) = access.as_inst().filter(|_| is_wanted) else {
            return;
        };
        let (base, scalar, offset) = match place.typing {
            _ if self.may_alias_anything(place) => (Ty::CHAR, Ty::CHAR, 0),
            Typing::Member(outer, offset) => (outer, place.ty, offset),
            Typing::Own | Typing::Any => (place.ty, place.ty, 0),
        };
        let [base, scalar] = [base, scalar].map(|ty| Meta::Node(self.type_node(ty)));
        let tag = self.pool.tuple([base, scalar, self.offset_field(offset)]);
        self.editor().set_attachment(access, KIND, Some(tag));
    }

    /// Nothing can alias a variable whose address is never taken, so its tags would be only noise.
    pub(super) fn untag_plain_variables(&mut self) {
        let mut editor = self.editor();
        let is_plain_variable = |&slot: &Inst| {
            let is_access = |operand| LoadOrStore::through(&editor, operand).is_some();
            matches!(editor.op(slot), Op::Alloca(..)) && editor.uses(slot).all(is_access)
        };
        let variables = editor.all_insts().filter(is_plain_variable);
        let accesses: Vec<Inst> = variables.flat_map(|slot| editor.users(slot)).collect();
        for access in accesses {
            editor.set_attachment(access, KIND, None);
        }
    }

    fn may_alias_anything(&self, place: Place) -> bool {
        place.typing == Typing::Any || self.types.may_alias(place.ty)
    }

    /// A struct that ends in an array of no length has no node of its own.
    fn is_described_struct(&self, ty: Ty) -> bool {
        self.types.record(ty).is_some_and(|record| {
            let has_size = |last: &Member| self.types.size(last.ty).is_some();
            !record.is_union && record.members.last().is_some_and(has_size)
        })
    }

    fn type_node(&mut self, ty: Ty) -> MetaNode {
        let ty = match self.types.may_alias(ty) {
            true => Ty::CHAR,
            false => ty.plain(),
        };
        if let Some(&known) = self.type_nodes.get(&ty) {
            return known;
        }
        let node = match self.types.record(ty) {
            Some(record) if self.is_described_struct(ty) => self.struct_node(record),
            _ => self.scalar_node(ty),
        };
        self.type_nodes.insert(ty, node);
        node
    }

    fn struct_node(&mut self, record: &Record) -> MetaNode {
        let name = if record.has_own_tag { &record.tag } else { "" };
        let mut fields = vec![self.name_field(&escaped(name))];
        for member in &record.members {
            if self.size(member.ty) > 0 {
                let skipped = member.bits.map_or(0, |bits| u64::from(bits.shift / 8));
                fields.push(Meta::Node(self.type_node(member.ty)));
                fields.push(self.offset_field(member.offset + skipped));
            }
        }
        self.pool.tuple(fields)
    }

    /// Signed and unsigned are one type, and so are all pointers. Arrays and unions count as `char`.
    fn scalar_node(&self, ty: Ty) -> MetaNode {
        let below = |parent, name| {
            let fields = [
                self.name_field(name),
                Meta::Node(parent),
                self.offset_field(0),
            ];
            self.pool.tuple(fields)
        };
        let root = self.pool.tuple([self.name_field("Simple C/C++ TBAA")]);
        let any = below(root, "omnipotent char");
        let name = match (self.types.integer(ty), self.types.float(ty)) {
            (Some(integer), _) if !integer.name.ends_with("char") => {
                integer.name.trim_start_matches("unsigned ")
            }
            (_, Some(FloatKind::Float)) => "float",
            (_, Some(FloatKind::Double)) => "double",
            (_, Some(_)) => "long double",
            _ if self.types.is_pointer(ty) => "any pointer",
            _ => return any,
        };
        below(any, name)
    }

    fn name_field(&self, name: &str) -> Meta {
        Meta::String(self.pool.symbol(name))
    }

    fn offset_field(&self, offset: u64) -> Meta {
        Meta::Const(self.pool.int(Type::I64, i128::from(offset)))
    }
}

//! Alias analysis: may two pointers reach the same bytes, and may an instruction touch them?
//!
//! Four facts answer nearly everything:
//!
//! - Addresses a known distance apart overlap only if the distance is small.
//! - Different objects never overlap: stack slots, globals, fresh allocations, `noalias` parameters.
//! - A local object whose address never escapes is out of reach of calls and of loaded pointers.
//!   A `static` one is out of reach of loaded pointers and of parameters.
//! - Accesses whose `!tbaa` tags name unrelated types do not overlap: see [`tbaa`].
//!
//! What those leave open is put to the analyses of the whole module that the pass was told to use.
//!
//! An SSA value that both addresses involve counts as one value. So do not compare an address from
//! one iteration of a loop with one from another, unless one of them is invariant in the loop.

use std::cell::{OnceCell, RefCell};
use std::rc::Rc;

use rustc_hash::{FxHashMap, FxHashSet};
use smallvec::{SmallVec, smallvec};

use super::address::{Address, fixed_size};
use super::effects::{self, KnownCall, signatures};
use super::oracle::Oracle;
use super::private_globals::PrivateGlobals;
use super::tbaa;
use crate::ir::semantics::Intrinsic;
use crate::ir::*;

/// How many phis and selects are looked through to find the objects behind one pointer.
const MOST_CHOICES: usize = 6;

/// Some bytes of memory.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Location {
    pub address: Address,
    /// `None` stands for any bytes of the object, before the address or after it.
    pub size: Option<u64>,
    /// The `!tbaa` tag that the bytes are accessed with.
    pub tag: Option<MetaNode>,
}

impl Location {
    pub fn new(function: &Function, pointer: Value, size: Option<u64>) -> Self {
        Self {
            address: Address::of(function, pointer),
            size,
            tag: None,
        }
    }

    /// What a load reads or a store writes.
    pub fn of(function: &Function, inst: Inst) -> Option<Self> {
        let LoadOrStore { address, ty, .. } = LoadOrStore::of(function, inst)?;
        let size = fixed_size(function.pool(), ty);
        Some(Self {
            tag: function.attachment(inst, tbaa::KIND),
            ..Self::new(function, address, size)
        })
    }

    /// What a load or a store may reach in any iteration of a loop: all of its object.
    pub fn anywhere_around(function: &Function, inst: Inst) -> Option<Self> {
        Some(Self {
            size: None,
            ..Self::of(function, inst)?
        })
    }

    /// What a `memcpy`, `memmove` or `memset` reaches through the argument at `position`.
    pub fn of_transfer(function: &Function, call: Inst, position: usize) -> Self {
        let length = function.pool().as_int(Transfer::of(function, call).length);
        let size = length.and_then(|length| u64::try_from(length).ok());
        Self::new(function, function.arguments(call)[position], size)
    }

    /// Where `inner` starts within this, if all of it surely lies within.
    pub fn offset_of(&self, inner: &Self) -> Option<u64> {
        let offset = u64::try_from(inner.address.distance_from(&self.address)?).ok()?;
        (offset.checked_add(inner.size?)? <= self.size?).then_some(offset)
    }
}

/// What a pointer was derived from.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Object {
    /// A stack slot, a fresh allocation or a `noalias` parameter: only this function can have
    /// given out its address.
    Local(Value),
    Global(Global),
    /// A plain parameter. It points to something that existed before the call.
    Parameter,
    /// A pointer that was loaded, returned by a call or made from an integer.
    Foreign,
    Unknown,
}

type Objects = SmallVec<[Object; 2]>;

/// Answers questions about one function. A pass keeps one for its whole run: what it remembers
/// stays true as long as no edit lets an address escape that did not before.
pub struct Aliases {
    function: Global,
    objects: RefCell<FxHashMap<Value, Objects>>,
    escapes: RefCell<FxHashMap<Value, bool>>,
    paths: RefCell<FxHashMap<MetaNode, Option<tbaa::Path>>>,
    calls_setjmp: OnceCell<bool>,
    oracles: Vec<Rc<dyn Oracle>>,
    private_globals: Rc<PrivateGlobals>,
    /// Answer as if this parameter were `noalias`.
    supposed_restrict: Option<Arg>,
}

impl Aliases {
    pub fn new(function: Global) -> Self {
        Self {
            function,
            supposed_restrict: None,
            objects: RefCell::default(),
            escapes: RefCell::default(),
            paths: RefCell::default(),
            calls_setjmp: OnceCell::new(),
            oracles: Vec::new(),
            private_globals: Rc::default(),
        }
    }

    /// They may be of the module as it was before the pass began: old values still point where they did.
    pub fn with_oracles(self, oracles: Vec<Rc<dyn Oracle>>) -> Self {
        Self { oracles, ..self }
    }

    pub fn with_private_globals(self, private_globals: Rc<PrivateGlobals>) -> Self {
        Self {
            private_globals,
            ..self
        }
    }

    pub fn may_overlap(&self, module: &Module, first: &Location, second: &Location) -> bool {
        match (first.address.base, second.address.base) {
            (base, other) if base == other => {
                // As in LLVM, a plain pun such as `*(int *)&x` does what its author meant.
                let is_plain = first.address.distance_from(&second.address).is_some();
                offsets_may_overlap(first, second)
                    && (is_plain || self.types_may_overlap(module, first, second))
            }
            (base, other) => {
                let [one, other_bytes] = [first, second].map(|it| (&it.address, it.size));
                let agrees =
                    |oracle: &Rc<dyn Oracle>| oracle.may_overlap(self.function, one, other_bytes);
                self.may_share_object(module, base, other)
                    && self.types_may_overlap(module, first, second)
                    && self.oracles.iter().all(agrees)
            }
        }
    }

    pub fn types_may_overlap(&self, module: &Module, first: &Location, second: &Location) -> bool {
        let Some((first, second)) = first.tag.zip(second.tag).filter(|(a, b)| a != b) else {
            return true;
        };
        let mut paths = self.paths.borrow_mut();
        for tag in [first, second] {
            paths
                .entry(tag)
                .or_insert_with(|| tbaa::Path::of(module.pool(), tag));
        }
        match (&paths[&first], &paths[&second]) {
            (Some(first), Some(second)) => first.may_alias(second),
            _ => true,
        }
    }

    /// What an instruction may do to a location.
    pub fn access(&self, module: &Module, inst: Inst, location: &Location) -> Access {
        let function = Body::of(module, self.function);
        let effects = effects::of(function, inst);
        let mut access = Access::empty();
        let base = location.address.base;
        if self.may_free_slot(module, inst, base) {
            return Access::WRITE;
        }
        let may_reach = |oracle: &Rc<dyn Oracle>| oracle.call_may_reach(self.function, inst, base);
        if !effects.elsewhere.is_empty()
            && !self.is_private(module, base)
            && self.oracles.iter().all(may_reach)
        {
            access |= effects.elsewhere;
        }
        if effects.sets_errno && self.may_be_errno(module, location) {
            access |= Access::WRITE;
        }
        if !access.contains(effects.operands) {
            access |= effects.operands & self.access_by_operands(module, inst, location);
        }
        if access.contains(Access::WRITE) && self.is_constant(module, location.address.base) {
            access -= Access::WRITE;
        }
        access
    }

    pub fn may_write(&self, module: &Module, inst: Inst, location: &Location) -> bool {
        self.access(module, inst, location).contains(Access::WRITE)
    }

    pub fn may_read(&self, module: &Module, inst: Inst, location: &Location) -> bool {
        self.access(module, inst, location).contains(Access::READ)
    }

    /// A parameter that is not `restrict`, and would show that an instruction leaves a location
    /// alone if it were. A reason should advise `restrict` only then.
    pub fn parameter_to_restrict(
        &self,
        module: &Module,
        inst: Inst,
        location: &Location,
    ) -> Option<Arg> {
        const MOST_TRIED: usize = 16;
        let is_left_alone = |supposed_restrict| {
            let supposing = Self {
                supposed_restrict,
                ..Self::new(self.function)
            };
            supposing.access(module, inst, location).is_empty()
        };
        let function = module.function(self.function);
        let is_pointer = |&arg: &Arg| module.pool().is_pointer(function.type_of(arg));
        let mut pointers = function.args().filter(is_pointer).take(MOST_TRIED);
        let helpful = pointers.find(|&arg| is_left_alone(Some(arg)));
        helpful.filter(|_| !is_left_alone(None))
    }

    /// Whether `base` points into local objects whose addresses never escape. No callee or other
    /// thread can see those. The caller can, if one is a `noalias` parameter.
    pub fn is_private(&self, module: &Module, base: Value) -> bool {
        self.objects(module, base)
            .iter()
            .all(|&object| matches!(object, Object::Local(local) if !self.escapes(module, local) && !self.must_survive_longjmp(module, local)))
    }

    /// `llvm.stackrestore` frees the slots that were made as the function ran, without naming them.
    fn may_free_slot(&self, module: &Module, inst: Inst, base: Value) -> bool {
        let function = Body::of(module, self.function);
        let is_short_lived = |object: &Object| match *object {
            Object::Local(Value::Inst(slot)) => {
                matches!(function.op(slot), Op::Alloca(..)) && !function.is_fixed_slot(slot)
            }
            Object::Local(_) | Object::Global(_) | Object::Parameter => false,
            Object::Foreign | Object::Unknown => true,
        };
        function
            .callee(inst)
            .and_then(|callee| Intrinsic::of(module, callee))
            == Some(Intrinsic::StackRestore)
            && self.objects(module, base).iter().any(is_short_lived)
    }

    /// A `longjmp` is an edge that the CFG lacks, so any call may lead to a use of the object, and
    /// `setjmp` may return with it changed. Only for stack slots does C promise nothing then.
    fn must_survive_longjmp(&self, module: &Module, object: Value) -> bool {
        let function = Body::of(module, self.function);
        let is_slot = object
            .as_inst()
            .is_some_and(|inst| matches!(function.op(inst), Op::Alloca(..)));
        let is_setjmp = |inst| effects::returns_twice(function, inst);
        !is_slot
            && *self
                .calls_setjmp
                .get_or_init(|| function.all_insts().any(is_setjmp))
    }

    /// `errno` is an `int` of the library's, so it is in no object that the program makes.
    fn may_be_errno(&self, module: &Module, location: &Location) -> bool {
        let may_be_the_librarys = |object: &Object| match *object {
            Object::Local(_) => false,
            Object::Global(global) => module.name_text(global).contains("errno"),
            Object::Parameter | Object::Foreign | Object::Unknown => true,
        };
        location.size.is_none_or(|size| size <= 4)
            && (self.objects(module, location.address.base).iter()).any(may_be_the_librarys)
    }

    fn is_constant(&self, module: &Module, base: Value) -> bool {
        module.pool().as_global(base).is_some_and(|global| {
            matches!(
                module.header(global).kind,
                GlobalKind::Variable {
                    is_constant: true,
                    ..
                }
            )
        })
    }

    fn access_by_operands(&self, module: &Module, inst: Inst, location: &Location) -> Access {
        let function = Body::of(module, self.function);
        let if_overlaps = |reached: Location, access: Access| {
            if self.may_overlap(module, &reached, location) {
                access
            } else {
                Access::empty()
            }
        };
        if let Some(reached) = Location::of(&function, inst) {
            return if_overlaps(reached, Access::all());
        }
        let transfer = |position: usize| Location::of_transfer(&function, inst, position);
        match effects::known_call(function, inst) {
            Some(KnownCall::Fill) => if_overlaps(transfer(Transfer::TO), Access::WRITE),
            Some(KnownCall::Copy) => {
                if_overlaps(transfer(Transfer::TO), Access::WRITE)
                    | if_overlaps(transfer(Transfer::FROM), Access::READ)
            }
            _ => {
                let skipped_callee = usize::from(function.op(inst).signature().is_some());
                let operands = function.operands(inst)[skipped_callee..].iter();
                let pool = module.pool();
                operands
                    .filter(|&&operand| {
                        pool.is_pointer(pool.scalar_type(function.type_of(operand)))
                    })
                    .map(|&pointer| {
                        if_overlaps(Location::new(&function, pointer, None), Access::all())
                    })
                    .collect()
            }
        }
    }

    fn may_share_object(&self, module: &Module, first: Value, second: Value) -> bool {
        let (first, second) = (self.objects(module, first), self.objects(module, second));
        let may_be_same = |one: Object, other: Object| match (one, other) {
            (Object::Unknown, _) | (_, Object::Unknown) => true,
            (Object::Local(local), Object::Foreign) | (Object::Foreign, Object::Local(local)) => {
                self.escapes(module, local)
            }
            (Object::Local(_), _) | (_, Object::Local(_)) => one == other,
            (Object::Global(one), Object::Global(other)) => one == other,
            (Object::Global(global), _) | (_, Object::Global(global)) => {
                !self.private_globals.contains(global)
            }
            _ => true,
        };
        first
            .iter()
            .any(|&one| second.iter().any(|&other| may_be_same(one, other)))
    }

    fn objects(&self, module: &Module, base: Value) -> Objects {
        let mut known = self.objects.borrow_mut();
        let find = || self.find_objects(module, base);
        known.entry(base).or_insert_with(find).clone()
    }

    fn escapes(&self, module: &Module, local: Value) -> bool {
        let function = Body::of(module, self.function);
        let mut known = self.escapes.borrow_mut();
        *known
            .entry(local)
            .or_insert_with(|| address_escapes(function, local))
    }

    /// The objects that a base may point into, looking through phis and selects.
    fn find_objects(&self, module: &Module, base: Value) -> Objects {
        let function = Body::of(module, self.function);
        let mut objects = Objects::new();
        let mut seen: SmallVec<[Value; 8]> = smallvec![base];
        let mut done = 0;
        while let Some(&value) = seen.get(done) {
            done += 1;
            let choices = match value.as_inst().map(|inst| (function.op(inst), inst)) {
                Some((Op::Phi, phi)) => function.operands(phi),
                Some((Op::Select, select)) => &function.operands(select)[1..],
                _ => {
                    objects.push(self.classify(module, value));
                    continue;
                }
            };
            for &choice in choices.iter().filter(|choice| choice.as_block().is_none()) {
                let base = Address::of(&function, choice).base;
                if !seen.contains(&base) {
                    seen.push(base);
                }
                if seen.len() > MOST_CHOICES {
                    return smallvec![Object::Unknown];
                }
            }
        }
        objects
    }

    fn classify(&self, module: &Module, base: Value) -> Object {
        let (function, pool) = (Body::of(module, self.function), module.pool());
        if !pool.is_pointer(function.type_of(base)) {
            return Object::Unknown;
        }
        match base {
            Value::Arg(arg) => {
                let attributes =
                    declared(module, self.function).map(|data| data.param(arg.position()));
                let has = |key| attributes.is_some_and(|set| pool.has_attr(set, key));
                if self.supposed_restrict == Some(arg) || has("noalias") || has("byval") {
                    Object::Local(base)
                } else {
                    Object::Parameter
                }
            }
            Value::Inst(inst) => match function.op(inst) {
                Op::Alloca(..) => Object::Local(base),
                Op::Call(_) | Op::Invoke(_) if is_allocation(function, inst) => Object::Local(base),
                Op::Call(_) | Op::Invoke(_) | Op::Load(_) | Op::Cast(CastOp::IntToPtr) => {
                    Object::Foreign
                }
                _ => Object::Unknown,
            },
            _ => match pool
                .as_global(base)
                .map(|named| (named, &module.header(named).kind))
            {
                Some((variable, GlobalKind::Variable { .. })) => Object::Global(variable),
                _ if is_offset_constant(pool, base) => Object::Unknown,
                _ => Object::Foreign,
            },
        }
    }
}

/// One that is left of a chain which was too long to look through.
fn is_offset_constant(pool: &Pool, base: Value) -> bool {
    matches!(pool.as_const_kind(base), Some(ConstKind::Expr(expr)) if matches!(expr.op, Op::Gep(_)))
}

/// For two locations with the same base.
fn offsets_may_overlap(first: &Location, second: &Location) -> bool {
    let (Some(first_size), Some(second_size)) = (first.size, second.size) else {
        return true;
    };
    if let Some(distance) = second.address.distance_from(&first.address) {
        let lower_size = if distance < 0 {
            second_size
        } else {
            first_size
        };
        return distance.unsigned_abs() < lower_size;
    }
    // `a[i].x` never meets `a[j].y`: whatever the indices are, they add a multiple of the stride.
    // Only a stride that is a power of two still divides a sum that has wrapped.
    let terms = first.address.terms().chain(second.address.terms());
    let stride_bits = terms.map(|term| term.scale.trailing_zeros()).min();
    let stride = 1_u64 << stride_bits.unwrap_or(0).min(16);
    let distance = second.address.offset.wrapping_sub(first.address.offset) as u64 % stride;
    distance < first_size || stride - distance < second_size
}

fn declared(module: &Module, function: Global) -> Option<&SignatureData> {
    let signature = module.header(function).signature()?;
    Some(module.pool().signature_data(signature))
}

/// Whether a call returns memory that no other pointer reaches, as `malloc` does.
pub fn is_allocation(function: Body, call: Inst) -> bool {
    signatures(function, call).any(|data| function.pool().has_attr(data.result_attrs, "noalias"))
}

/// Whether any copy of a pointer may get to where this function's SSA values do not show it.
pub fn address_escapes(function: Body, local: Value) -> bool {
    let uses = function.uses(local).collect();
    any_use_escapes(function, uses, |operand| keeps_no_copy(function, operand))
}

/// The same for some uses of a pointer, given the operands of calls that do no harm.
pub fn any_use_escapes(
    function: Body,
    mut pending: Vec<Use>,
    is_harmless_call: impl Fn(Use) -> bool,
) -> bool {
    let mut seen = FxHashSet::default();
    while let Some(operand) = pending.pop() {
        let user = function.user(operand);
        match function.op(user) {
            Op::Gep(_) | Op::Cast(CastOp::BitCast) | Op::Phi | Op::Select => {
                if seen.insert(user) {
                    pending.extend(function.uses(user));
                }
            }
            Op::Load(_) | Op::ICmp(_) => {}
            Op::Store(_) if LoadOrStore::through(&function, operand).is_some() => {}
            Op::Call(_) | Op::Invoke(_) if is_harmless_call(operand) => {}
            _ => return true,
        }
    }
    false
}

/// Whether a call promises to keep no copy of the pointer that is this operand of it.
fn keeps_no_copy(function: Body, operand: Use) -> bool {
    let call = function.user(operand);
    let Some(position) = Call::of(&function, call).and_then(|call| call.position_of(operand))
    else {
        return false;
    };
    let pool = function.pool();
    let promises = |data: &SignatureData| {
        let attributes = data.param(position);
        let captures_nothing = matches!(pool.attr(attributes, "captures"),
            Some(AttrValue::Arguments(list)) if pool.text(list) == "none");
        captures_nothing || pool.has_attr(attributes, "nocapture")
    };
    effects::is_memory_intrinsic(function, call) || signatures(function, call).any(promises)
}

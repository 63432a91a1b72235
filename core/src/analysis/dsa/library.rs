//! What the C library and LLVM's intrinsics do with pointers. A function that is declared and is
//! not in the table may do anything: all that it is given or gives back becomes external.

use std::sync::LazyLock;

use rustc_hash::FxHashMap;

use super::local::Call;
use super::memory::{pointer_size, size_of};
use super::{Cell, Heap, NodeFlags, Site};
use crate::ir::semantics::{Intrinsic, base_and_offset};
use crate::ir::*;
use Effect::*;

/// The numbers are positions of arguments.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Effect {
    Reads(usize),
    Writes(usize),
    /// Reads what every argument points to.
    ReadsAll,
    /// Writes through this argument and all after it.
    WritesFrom(usize),
    Allocates,
    /// Stores a pointer to a new object through the argument.
    AllocatesInto(usize),
    /// The result was allocated inside the library.
    Foreign,
    Frees(usize),
    Returns(usize),
    /// Returns a pointer to somewhere in the argument's object.
    ReturnsWithin(usize),
    /// Returns memory that the library keeps using.
    ReturnsOwn,
    /// Stores, through the second argument, a pointer to somewhere in the first.
    StoresEnd,
    Copies {
        to: usize,
        from: usize,
        length: usize,
    },
    /// Copies one `va_list` to another.
    CopiesList,
    /// Treats the argument as an array whose elements have this size.
    Indexes {
        array: usize,
        size: usize,
    },
    /// Calls the function with these arguments.
    CallsBack(usize, &'static [usize]),
}

const COPY: Effect = Copies {
    to: 0,
    from: 1,
    length: 2,
};

#[rustfmt::skip]
const TABLE: &[(&str, &[Effect])] = &[
    ("malloc calloc aligned_alloc memalign valloc", &[Allocates]),
    ("_Znwm _Znam __rust_alloc __rust_alloc_zeroed", &[Allocates, Foreign]),
    ("realloc reallocarray", &[Allocates, Frees(0), Returns(0)]),
    ("__rust_realloc", &[Allocates, Foreign, Frees(0), Returns(0)]),
    ("free _ZdlPv _ZdaPv _ZdlPvm _ZdaPvm __rust_dealloc", &[Frees(0)]),
    ("strdup strndup", &[Reads(0), Allocates, Foreign]),
    ("posix_memalign getline getdelim", &[AllocatesInto(0), WritesFrom(1)]),
    ("asprintf vasprintf", &[AllocatesInto(0), ReadsAll]),

    ("memcpy memmove", &[COPY, Returns(0)]),
    ("mempcpy", &[COPY, ReturnsWithin(0)]),
    ("bcopy", &[Copies { to: 1, from: 0, length: 2 }]),
    ("memset bzero explicit_bzero fgets", &[Writes(0), Returns(0)]),
    ("strcpy strncpy strcat strncat", &[Writes(0), Reads(1), Returns(0)]),
    ("stpcpy stpncpy", &[Writes(0), Reads(1), ReturnsWithin(0)]),
    ("strchr strrchr strstr strpbrk memchr memrchr strcasestr", &[ReadsAll, ReturnsWithin(0)]),
    ("strtol strtoul strtoll strtoull strtoimax strtoumax strtod strtof strtold", &[Reads(0), StoresEnd]),
    ("strlen strnlen strcmp strncmp strcasecmp strncasecmp strcoll strspn strcspn memcmp bcmp \
      atoi atol atoll atof", &[ReadsAll]),

    ("qsort", &[Reads(0), Writes(0), Indexes { array: 0, size: 2 }, CallsBack(3, &[0, 0])]),
    ("bsearch", &[Reads(1), Indexes { array: 1, size: 3 }, CallsBack(4, &[0, 1]), Returns(1)]),
    ("atexit", &[CallsBack(0, &[])]),

    ("printf fprintf dprintf vprintf vfprintf puts fputs fwrite write perror remove rename \
      __assert_fail", &[ReadsAll]),
    ("sprintf snprintf vsprintf vsnprintf strftime", &[Writes(0), ReadsAll]),
    ("scanf", &[WritesFrom(1)]),
    ("sscanf fscanf", &[Reads(0), WritesFrom(2)]),
    ("fread time gettimeofday setjmp _setjmp __sigsetjmp sigsetjmp", &[Writes(0)]),
    ("longjmp _longjmp siglongjmp", &[Reads(0)]),
    ("read clock_gettime frexp frexpf modf modff", &[Writes(1)]),
    ("fopen fdopen tmpfile getenv strerror __errno_location __ctype_b_loc __ctype_tolower_loc \
      __ctype_toupper_loc", &[ReadsAll, ReturnsOwn]),

    ("putchar putc fputc getchar getc fgetc ungetc fclose fflush feof ferror clearerr fseek ftell \
      rewind fileno exit _exit _Exit abort rand srand random srandom clock difftime abs labs llabs \
      toupper tolower isalpha isdigit isalnum isspace isupper islower ispunct isprint isxdigit \
      iscntrl isgraph __stack_chk_fail", &[]),
    ("sqrt cbrt pow exp exp2 expm1 log log2 log10 log1p sin cos tan asin acos atan atan2 sinh cosh \
      tanh hypot fabs floor ceil trunc round lround rint fmod fmin fmax ldexp copysign sqrtf powf \
      expf logf sinf cosf tanf atan2f fabsf floorf ceilf roundf fmodf fminf fmaxf ldexpf", &[]),
];

static BY_NAME: LazyLock<FxHashMap<&str, &[Effect]>> = LazyLock::new(|| {
    let rows = TABLE
        .iter()
        .flat_map(|&(names, effects)| names.split(' ').map(move |name| (name, effects)));
    rows.collect()
});

/// What a function without a body does, if that is known.
pub fn effects(module: &Module, callee: Global) -> Option<&'static [Effect]> {
    use Intrinsic::*;
    if module.body(callee).is_some() {
        return None;
    }
    let name = module.name_text(callee);
    match Intrinsic::named(name) {
        Some(MemCpy | MemMove) => Some(&[COPY]),
        Some(MemSet) => Some(&[Writes(0)]),
        Some(VaCopy) => Some(&[CopiesList]),
        Some(
            MemSetPattern | MaskedLoad | MaskedStore | MaskedGather | MaskedScatter | LoadRelative,
        ) => None,
        Some(_) => Some(&[]),
        None if name.starts_with("llvm.dbg.") => Some(&[]),
        None => {
            let plain = ["__isoc99_", "__isoc23_"]
                .iter()
                .find_map(|prefix| name.strip_prefix(prefix));
            BY_NAME.get(plain.unwrap_or(name)).copied()
        }
    }
}

/// Whether the call is known to keep none of the numbers that it is passed.
pub fn ignores_numbers(module: &Module, function: &Function, call: Inst) -> bool {
    function
        .callee(call)
        .is_some_and(|callee| effects(module, callee).is_some())
}

/// Does to the nodes what a call of unknown code may do.
pub fn apply_unknown(heap: &mut Heap, call: &Call) {
    for cell in call.roots().into_iter().flatten() {
        heap.mark(
            cell,
            NodeFlags::EXTERNAL | NodeFlags::MODIFIED | NodeFlags::READ,
        );
    }
}

/// One call of a known function.
pub struct LibraryCall<'a> {
    pub module: &'a Module,
    pub caller: Global,
    pub call: &'a Call,
}

impl LibraryCall<'_> {
    fn argument(&self, position: usize) -> Option<Cell> {
        *self.call.arguments.get(position)?
    }

    /// A callback's arguments are not those of the instruction.
    fn value(&self, position: usize) -> Option<Value> {
        let arguments = self.module.function(self.caller).arguments(self.call.inst);
        arguments
            .get(position)
            .copied()
            .filter(|_| !self.call.is_callback)
    }

    fn number(&self, position: usize) -> Option<u64> {
        self.module
            .pool()
            .as_int(self.value(position)?)?
            .try_into()
            .ok()
    }

    /// Whether the argument points into a constant that holds no pointer, such as a string.
    fn is_plain_data(&self, position: usize) -> bool {
        let pool = self.module.pool();
        let constant = self.value(position).and_then(Value::as_const);
        let Some((global, _)) = constant.and_then(|constant| base_and_offset(pool, constant))
        else {
            return false;
        };
        let header = self.module.header(global);
        !self.module.is_replaceable(global)
            && matches!(header.kind, GlobalKind::Variable { is_constant: true, initializer: Some(data), .. }
                if matches!(pool.const_kind(data), ConstKind::Bytes(_) | ConstKind::Zero))
    }

    /// Gives the calls that the library makes in turn.
    pub fn apply(&self, heap: &mut Heap, effects: &[Effect]) -> Vec<Call> {
        let mut callbacks = Vec::new();
        for &effect in effects {
            // An effect on an argument that is missing, or points nowhere, is no effect.
            self.apply_one(heap, effect, &mut callbacks);
        }
        callbacks
    }

    fn apply_one(&self, heap: &mut Heap, effect: Effect, callbacks: &mut Vec<Call>) -> Option<()> {
        let pool = self.module.pool();
        let site = Site::Heap(self.caller, self.call.inst);
        let mut mark_from = |first: usize, flags: NodeFlags| {
            for &cell in self.call.arguments.iter().skip(first).flatten() {
                heap.mark(cell, flags);
            }
        };
        match effect {
            ReadsAll => mark_from(0, NodeFlags::READ),
            WritesFrom(first) => mark_from(first, NodeFlags::MODIFIED),
            Reads(position) => heap.mark(self.argument(position)?, NodeFlags::READ),
            Writes(position) => heap.mark(self.argument(position)?, NodeFlags::MODIFIED),
            Frees(position) => heap.mark(self.argument(position)?, NodeFlags::FREED),
            Allocates => heap.allocate_in(self.call.result?, site),
            AllocatesInto(position) => {
                let object = heap.add_object(site);
                heap.mark(object, NodeFlags::FOREIGN | NodeFlags::FREED);
                self.store(heap, self.argument(position)?, object);
            }
            Foreign => heap.mark(self.call.result?, NodeFlags::FOREIGN),
            ReturnsOwn => heap.mark(self.call.result?, NodeFlags::FOREIGN | NodeFlags::EXTERNAL),
            Returns(position) => heap.merge(self.call.result?, self.argument(position)?),
            ReturnsWithin(position) => {
                heap.index(self.argument(position)?, 1);
                heap.merge(self.call.result?, self.argument(position)?);
            }
            StoresEnd if self.value(1).is_some_and(|end| pool.is_zero(end)) => {}
            StoresEnd => {
                heap.index(self.argument(0)?, 1);
                self.store(heap, self.argument(1)?, self.argument(0)?);
            }
            Copies { to, from, length } => {
                let (destination, source) = (self.argument(to)?, self.argument(from)?);
                heap.mark(destination, NodeFlags::MODIFIED);
                heap.mark(source, NodeFlags::READ);
                if !self.is_plain_data(from) {
                    heap.copy(pool, destination, source, self.number(length));
                }
            }
            CopiesList => heap.merge(self.argument(0)?, self.argument(1)?),
            Indexes { array, size } => {
                let size = self
                    .number(size)
                    .and_then(|size| size_of(pool, pool.array_type(Type::I8, size)));
                heap.index(self.argument(array)?, size.unwrap_or(1));
            }
            CallsBack(function, arguments) => callbacks.push(Call {
                inst: self.call.inst,
                is_indirect: true,
                is_callback: true,
                pointer: self.argument(function),
                arguments: arguments
                    .iter()
                    .map(|&position| self.argument(position))
                    .collect(),
                result: None,
            }),
        }
        Some(())
    }

    fn store(&self, heap: &mut Heap, address: Cell, pointee: Cell) {
        heap.mark(address, NodeFlags::MODIFIED);
        let link = heap.link(address, pointer_size(self.module.pool()), Some(Type::PTR));
        heap.merge(link, pointee);
    }
}

//! The attributes of LLVM 14 to 22: where each may stand, how it is written, and what it suits.
//!
//! One that is not listed is still read, kept and printed. It is just not checked.

use std::fmt;

use bitflags::bitflags;

bitflags! {
    #[derive(Clone, Copy, Debug, PartialEq, Eq)]
    pub struct Place: u8 {
        const FUNCTION = 1;
        const RESULT = 2;
        const PARAMETER = 4;
    }
}

impl fmt::Display for Place {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        out.write_str(match *self {
            Self::FUNCTION => "a function",
            Self::RESULT => "a result",
            _ => "a parameter",
        })
    }
}

/// What follows the attribute's name.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Form {
    Bare,
    /// `align 8`
    Alignment,
    /// `byval(%pair)`
    Type,
    /// `memory(read)`
    Arguments,
}

/// The values that an attribute says something about.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Subject {
    Any,
    Integer,
    Integers,
    Floats,
    Pointer,
    Pointers,
}

#[derive(Clone, Copy, Debug)]
pub struct Rule {
    pub places: Place,
    pub form: Form,
    pub subject: Subject,
}

macro_rules! rules {
    ($($($place:ident)|+, $form:ident, $subject:ident: $($name:literal)+;)*) => {
        pub fn attribute_rule(name: &str) -> Option<Rule> {
            match name {
                $($($name)|+ => Some(Rule { places: $(Place::$place)|+, form: Form::$form, subject: Subject::$subject }),)*
                _ => None,
            }
        }

        pub fn attribute_names() -> impl Iterator<Item = &'static str> {
            [$($($name,)+)*].into_iter()
        }
    };
}

rules! {
    RESULT | PARAMETER, Bare, Any: "noundef" "inreg";
    RESULT | PARAMETER, Bare, Integer: "signext" "zeroext" "noext";
    RESULT | PARAMETER, Bare, Pointer: "noalias" "nonnull";
    RESULT | PARAMETER, Arguments, Pointer: "dereferenceable" "dereferenceable_or_null";
    RESULT | PARAMETER, Arguments, Integers: "range";
    RESULT | PARAMETER, Arguments, Floats: "nofpclass";

    PARAMETER, Bare, Any: "returned" "immarg" "swiftself" "swiftasync";
    PARAMETER, Bare, Integer: "allocalign";
    PARAMETER, Bare, Pointer: "nocapture" "nest" "swifterror" "allocptr" "writable" "dead_on_unwind" "dead_on_return";
    PARAMETER, Arguments, Pointer: "captures" "initializes";
    PARAMETER, Type, Pointer: "byval" "byref" "sret" "inalloca" "elementtype";

    FUNCTION | RESULT | PARAMETER, Alignment, Pointers: "align";
    FUNCTION | RESULT | PARAMETER, Arguments, Any: "alignstack";
    FUNCTION | PARAMETER, Bare, Any: "nofree";
    FUNCTION | PARAMETER, Bare, Pointer: "readnone" "readonly" "writeonly";
    FUNCTION | PARAMETER, Type, Pointer: "preallocated";

    FUNCTION, Arguments, Any: "memory" "allocsize" "allockind" "vscale_range";
    FUNCTION, Bare, Any:
        "alwaysinline" "argmemonly" "builtin" "cold" "convergent" "coro_elide_safe" "coro_only_destroy_when_complete"
        "disable_sanitizer_instrumentation" "fn_ret_thunk_extern" "hot" "hybrid_patchable" "inaccessiblememonly"
        "inaccessiblemem_or_argmemonly" "inlinehint" "jumptable" "minsize" "mustprogress" "naked" "nobuiltin"
        "nocallback" "nocf_check" "nocreateundeforpoison" "nodivergencesource" "noduplicate" "noimplicitfloat"
        "noinline" "nomerge" "nonlazybind" "noprofile" "norecurse" "noredzone" "noreturn" "nosanitize_bounds"
        "nosanitize_coverage" "nosync" "nounwind" "null_pointer_is_valid" "optdebug" "optforfuzzing" "optnone"
        "optsize" "presplitcoroutine" "returns_twice" "safestack" "sanitize_address" "sanitize_alloc_token"
        "sanitize_hwaddress" "sanitize_memory" "sanitize_memtag" "sanitize_numerical_stability" "sanitize_realtime"
        "sanitize_realtime_blocking" "sanitize_thread" "sanitize_type" "shadowcallstack" "skipprofile" "speculatable"
        "speculative_load_hardening" "ssp" "sspreq" "sspstrong" "strictfp" "uwtable" "willreturn";
}

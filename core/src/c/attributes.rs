//! What each attribute of GCC and clang means here. It takes effect, or it cannot change what a
//! correct program does, or it is refused. A name in none of the tables gets a warning.

use self::Subject::*;

/// What an attribute stands on.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Subject {
    Function,
    StaticVariable,
    /// An automatic variable, or a parameter.
    LocalVariable,
    Member,
    Typedef,
    /// The definition of a struct or a union.
    Record,
    Enum,
    TypeName,
    Return,
    /// A label, another statement, an enumerator, or a declaration that declares no name.
    Other,
}

#[derive(Clone, Copy)]
pub enum Effect {
    /// The function gets these attributes in IR.
    InIr(&'static [&'static str]),
    Aligned,
    Packed,
    MayAlias,
    Mode,
    Weak,
    Common,
    Used,
    Section,
    Visibility,
    GnuInline,
    Constructor,
    Destructor,
    MustTail,
    /// It changes nothing unless it names [`NO_STRICT_ALIASING`], or one of [`OPTIONS_WITH_MEANING`].
    Optimize,
}

#[derive(Clone, Copy)]
pub enum Treatment {
    /// On any other subject it gets a warning, as it does from GCC and clang.
    TakesEffect(Effect, &'static [Subject]),
    Harmless,
    Refused,
}

const GLOBALS: &[Subject] = &[Function, StaticVariable];
#[rustfmt::skip]
pub const ALIGNABLE: &[Subject] = &[Function, StaticVariable, LocalVariable, Member, Typedef, Record, Enum];
/// On a pointer to a function, `noreturn` is a promise that need not be used.
#[rustfmt::skip]
const DECLARED: &[Subject] = &[Function, StaticVariable, LocalVariable, Member, Typedef, TypeName];

#[rustfmt::skip]
const EFFECTIVE: &[(&str, Effect, &[Subject])] = &[
    ("noinline",      Effect::InIr(&["noinline"]),            &[Function]),
    ("noipa",         Effect::InIr(&["noinline"]),            &[Function]),
    ("always_inline", Effect::InIr(&["alwaysinline"]),        &[Function]),
    ("nooutline",     Effect::InIr(&["nooutline"]),           &[Function]),
    ("optnone",       Effect::InIr(&["noinline", "optnone"]), &[Function]),
    ("minsize",       Effect::InIr(&["minsize", "optsize"]),  &[Function]),
    ("returns_twice", Effect::InIr(&["returns_twice"]),       &[Function]),
    ("cold",          Effect::InIr(&["cold"]),                &[Function, Other]),
    ("hot",           Effect::InIr(&["hot"]),                 &[Function, Other]),
    ("noreturn",      Effect::InIr(&["noreturn"]),            DECLARED),
    ("Noreturn",      Effect::InIr(&["noreturn"]),            DECLARED),
    ("gnu_inline",    Effect::GnuInline,                      &[Function]),
    ("optimize",      Effect::Optimize,                       &[Function]),
    ("constructor",   Effect::Constructor,                    &[Function]),
    ("destructor",    Effect::Destructor,                     &[Function]),
    ("musttail",      Effect::MustTail,                       &[Return]),
    ("weak",          Effect::Weak,                           GLOBALS),
    ("weak_import",   Effect::Weak,                           GLOBALS),
    ("section",       Effect::Section,                        GLOBALS),
    ("common",        Effect::Common,                         &[StaticVariable]),
    ("used",          Effect::Used,                           &[Function, StaticVariable, Typedef, Record, Enum]),
    ("retain",        Effect::Used,                           GLOBALS),
    ("visibility",    Effect::Visibility,                     &[Function, StaticVariable, Record, Enum]),
    ("aligned",       Effect::Aligned,                        ALIGNABLE),
    ("packed",        Effect::Packed,                         &[Member, Record, Enum]),
    ("may_alias",     Effect::MayAlias,                       &[Typedef, Record, Enum]),
    ("mode",          Effect::Mode,                           &[StaticVariable, LocalVariable, Member, Typedef, Enum, TypeName]),
];

/// Each row has one reason why a correct program does the same without its attributes.
#[rustfmt::skip]
const HARMLESS: &[&str] = &[
    // They ask for a diagnostic, or silence one.
    "unused maybe_unused deprecated unavailable warning error nodiscard warn_unused_result warn_unused fallthrough
     format format_arg format_matches sentinel nonstring designated_init warn_if_not_aligned diagnose_if
     diagnose_as_builtin availability flag_enum enum_extensibility null_terminated_string_arg fd_arg fd_arg_read
     fd_arg_write tainted_args analyzer_noreturn suppress noderef called_once argument_with_type_tag
     pointer_with_type_tag type_tag_for_datatype ownership_holds ownership_returns ownership_takes acquire_handle
     release_handle use_handle capability guarded_by pt_guarded_by acquire_capability release_capability
     requires_capability locks_excluded no_thread_safety_analysis enforce_tcb enforce_tcb_leaf nonblocking
     nonallocating unsafe_buffer_usage lifetimebound preferred_type",
    // They promise something, and an optimizer need not use a promise.
    "const pure unsequenced reproducible malloc alloc_size alloc_align assume_aligned align_value nonnull
     nonnull_if_nonzero returns_nonnull nothrow leaf access noescape assume counted_by counted_by_or_null sized_by
     sized_by_or_null strict_flex_array callback tls_model nocommon uninitialized",
    // It allows what is allowed anyway: there is no whole-program mode.
    "externally_visible",
    // They advise on speed or size, or forbid a transformation that keeps behaviour.
    "likely unlikely flatten noclone no_icf no_reorder nomerge noduplicate convergent not_tail_called
     disable_tail_calls noplt code_align target target_clones min_vector_width simd nodirect_extern_access",
    // They concern debuggers, profilers, sanitizers and hardening, none of which is on.
    "artificial nodebug annotate btf_decl_tag btf_type_tag no_instrument_function no_profile_instrument_function
     no_sanitize no_sanitize_address no_address_safety_analysis no_sanitize_thread no_sanitize_memory
     no_sanitize_undefined no_sanitize_coverage disable_sanitizer_instrumentation no_stack_protector stack_protect
     no_split_stack no_stack_limit nocf_check cf_check no_speculative_load_hardening xray_always_instrument
     xray_never_instrument nouwtable randomize_layout no_randomize_layout",
    // They name what x86-64 Linux does anyway, or GCC and clang ignore them there.
    "sysv_abi gcc_struct cdecl stdcall fastcall thiscall regparm sseregparm callee_pop_aggregate_return dllimport
     dllexport",
];

#[rustfmt::skip]
const REFUSED: &[&str] = &[
    // They make other types or layouts.
    "vector_size ext_vector_type neon_vector_type neon_polyvector_type matrix_type transparent_union ms_struct
     scalar_storage_order address_space hardbool blocks vector_mask signed_bool_precision",
    // They change how a function is called, or what its code must be.
    "ms_abi regcall vectorcall swiftcall swiftasynccall preserve_most preserve_all preserve_none intel_ocl_bicc
     no_caller_saved_registers no_callee_saved_registers interrupt naked force_align_arg_pointer ms_hook_prologue
     patchable_function_entry zero_call_used_regs function_return indirect_branch indirect_return fentry_name
     fentry_section speculative_load_hardening strub no_builtin pass_object_size pass_dynamic_object_size
     swift_context swift_error_result swift_indirect_result volatile",
    // They change what a name means, or what the linker does.
    "alias weakref ifunc symver copy overloadable enable_if cpu_specific cpu_dispatch target_version selectany
     internal_linkage noinit persistent loader_uninitialized model builtin_alias clang_builtin_alias",
    // It adds calls.
    "cleanup",
];

/// Those that `[[name]]` may have with no `gnu::` or `clang::` before it.
#[rustfmt::skip]
const STANDARD: &[&str] =
    &["deprecated fallthrough maybe_unused nodiscard noreturn Noreturn reproducible unsequenced"];

/// The options of `optimize` and `#pragma GCC optimize` that change what a program means.
#[rustfmt::skip]
const OPTIONS_WITH_MEANING: &[&str] = &[
    "wrapv", "trapv", "no-strict-overflow", "pack-struct", "short-enums", "rounding-math", "signaling-nans",
    "single-precision-constant", "no-delete-null-pointer-checks", "trivial-auto-var-init",
];

/// An option of `optimize` and `#pragma GCC optimize`. It holds for the whole file.
pub const NO_STRICT_ALIASING: &str = "no-strict-aliasing";

pub fn option_with_meaning(options: &str) -> Option<&'static str> {
    let mut known = OPTIONS_WITH_MEANING.iter().copied();
    known.find(|option| options.contains(option))
}

fn words(rows: &[&'static str]) -> impl Iterator<Item = &'static str> {
    rows.iter().flat_map(|row| row.split_ascii_whitespace())
}

/// `__name__` is `name`.
pub fn treatment(name: &str) -> Option<Treatment> {
    let name = name.trim_matches('_');
    let is_in = |rows| words(rows).any(|known| known == name);
    match EFFECTIVE.iter().find(|row| row.0 == name) {
        Some(&(_, effect, subjects)) => Some(Treatment::TakesEffect(effect, subjects)),
        None if is_in(HARMLESS) => Some(Treatment::Harmless),
        None => is_in(REFUSED).then_some(Treatment::Refused),
    }
}

/// Whether `[[namespace::name]]` means what `__attribute__((name))` does.
pub fn is_in_namespace(namespace: Option<&str>, name: &str) -> bool {
    match namespace.map(|namespace| namespace.trim_matches('_')) {
        Some(namespace) => matches!(namespace, "gnu" | "clang" | "Clang"),
        None => words(STANDARD).any(|known| known == name.trim_matches('_')),
    }
}

pub fn accepted_names() -> impl Iterator<Item = &'static str> {
    EFFECTIVE.iter().map(|row| row.0).chain(words(HARMLESS))
}

/// A visibility as IR spells it. `internal` is `hidden` with one more promise.
pub fn visibility(name: &str) -> Option<&'static str> {
    match name {
        "default" => Some("default"),
        "hidden" | "internal" => Some("hidden"),
        "protected" => Some("protected"),
        _ => None,
    }
}

impl Subject {
    /// For a message.
    pub fn place(self) -> &'static str {
        match self {
            Function => "on a function",
            StaticVariable => "on a variable",
            LocalVariable => "on a local variable",
            Member => "on a member",
            Typedef => "on a typedef",
            Record => "on a struct or union",
            Enum => "on an enum",
            TypeName => "in a type name",
            Return | Other => "here",
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn no_name_is_in_two_rows() {
        let mut seen = std::collections::HashSet::new();
        for name in accepted_names().chain(words(REFUSED)) {
            assert!(seen.insert(name), "{name}");
        }
    }
}

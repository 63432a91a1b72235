//! What the pass says about its steps.

use crate::trace::Rule;

pub static POOL: Rule = Rule {
    name: "pool",
    title: "pool for {0}",
    why: "The structure {0} shares no object with any other. {1} {2}; {3}.",
};

pub static SINGLE: Rule = Rule {
    name: "pool",
    title: "pool for {0}",
    why: "malloc or calloc makes at most one object of the structure {0}, so a pool would cost time and put nothing side by side.",
};

pub static RUNTIME: Rule = Rule {
    name: "runtime",
    title: "add the runtime's {0}",
    why: "The allocator is copied into the module as it is needed, so the result links with no library of ours.",
};

pub static RENAME: Rule = Rule {
    name: "rename",
    title: "rename {0}",
    why: "{0} is static and has the name of a C library function that the allocator calls, so it gets another.",
};

pub static CLONE: Rule = Rule {
    name: "clone",
    title: "clone {0}",
    why: "{0} allocates or frees objects that its callers can reach, so its clone takes their pools as arguments. A null pool means malloc.",
};

pub static CLONE_TARGET: Rule = Rule {
    name: "clone",
    title: "clone {0}",
    why: "A call through a pointer may reach {0} and must carry pools, so all its targets get clones with one signature. A null pool means malloc.",
};

pub static REDIRECT: Rule = Rule {
    name: "redirect",
    title: "call the clone of {0}",
    why: "All that called {0} now calls its clone, with null pools to begin with.",
};

pub static FORWARD: Rule = Rule {
    name: "forward",
    title: "keep {0} for other callers",
    why: "Some callers of {0} cannot pass pools, so it stays, and calls its clone with null ones.",
};

pub static CREATE: Rule = Rule {
    name: "create",
    title: "create the pool for {0}",
    why: "The pool is set up when {1} begins, and all its memory is given back wherever {1} returns.",
};

pub static CREATE_GLOBAL: Rule = Rule {
    name: "create",
    title: "create the pool for {0}",
    why: "The pool is set up when {1} begins. It is never destroyed, since exit handlers may still use it.",
};

pub static USE_POOL: Rule = Rule {
    name: "use-pool",
    title: "{1} becomes {2}",
    why: "The object of {0} belongs to the structure whose pool is {3}.",
};

pub static PASS_POOL: Rule = Rule {
    name: "pass-pool",
    title: "pass {1}",
    why: "The callee of {0} allocates or frees objects of the structure whose pool is {1}.",
};

pub static DROP_FREE: Rule = Rule {
    name: "drop-free",
    title: "drop {0}",
    why: "Nothing is allocated from the pool after {0}, so no object could reuse the memory before the whole pool goes.",
};

/// Each says why the structure `{0}` stays on `malloc`. `{1}` is what is to blame.
macro_rules! obstacles {
    ($($rule:ident $name:literal $why:literal)*) => {$(
        pub static $rule: Rule = Rule {
            name: $name,
            title: "leave {0} on malloc",
            why: $why,
        };
    )*};
}

obstacles! {
    EXTERNAL "external"
    "Code that is not in the module can reach the structure {0}, and might free or keep its objects. Link that code in."
    UNKNOWN "unknown"
    "A pointer to the structure {0} may have been made from an integer, so its objects cannot all be followed."
    OUTSIDE_CALLER "outside-caller"
    "The structure {0} escapes {1}, whose callers are not all in the module, and those might free it. Link them in, with a main."
    NO_CALLER "no-caller"
    "{1} allocates the structure {0} for its callers, and nothing that runs calls it."
    MISDECLARED "misdeclared"
    "The structure {0} is allocated or freed by a call that has a number where the C library's function has a pointer, or the other way round. Include the function's header."
    FOREIGN "foreign"
    "The structure {0} holds memory of the C library's own, as strdup, getline or scanf's %ms allocate, and a free could not tell whose an object is."
    OTHER_ALLOCATOR "other-allocator"
    "An object of {0} may be allocated or freed in {1} other than by a plain call to malloc, calloc, realloc or free."
    CALLBACK "callback"
    "The C library calls {1}, which allocates or frees objects of {0}, and would not pass it a pool."
    FIXED_SIGNATURE "fixed-signature"
    "{1} allocates or frees objects of {0} but cannot take a pool: it is variadic or replaceable, has a musttail call or a block address, or is called with another type."
    UNKNOWN_TARGETS "unknown-targets"
    "A call through a pointer may reach {1}, which needs the pool of {0}, but not all that the call may reach can be given one new signature."
    NO_EXIT "no-exit"
    "{1} bounds the life of {0}, but may be left by longjmp, an exception or a musttail call, with no place to destroy the pool."
    THREADS "threads"
    "A global reaches the structure {0}, and code that is not in the module may call {1}, which uses its pool, from another thread. A pool has no lock."
    NO_START "no-start"
    "A global reaches the structure {0}, and its pool needs a main that runs first and only once, to be set up in."
}

pub static OWN_ALLOCATOR: Rule = Rule {
    name: "own-allocator",
    title: "leave the heap as it is",
    why: "The module defines {0} itself, and the pool allocator needs the C library's.",
};

pub static ALREADY_POOLED: Rule = Rule {
    name: "already-pooled",
    title: "leave the heap as it is",
    why: "The module has {0}, so its pools have been made already.",
};

pub static NARROW_POINTERS: Rule = Rule {
    name: "narrow-pointers",
    title: "leave the heap as it is",
    why: "The pool allocator is written for 64-bit pointers, and this data layout has others.",
};

//! What the pass says about its steps.

use crate::trace::Rule;

pub static POOL: Rule = Rule {
    name: "pool",
    facts: "structure home lifetime layout",
    title: "pool for {structure}",
    why: "The structure {structure} shares no object with any other. {home} {lifetime}; {layout}.",
};

pub static SINGLE: Rule = Rule {
    name: "pool",
    facts: "structure",
    title: "pool for {structure}",
    why: "malloc or calloc makes at most one object of the structure {structure}, so a pool would cost time and put nothing side by side.",
};

pub static RUNTIME: Rule = Rule {
    name: "runtime",
    facts: "function",
    title: "add the runtime's {function}",
    why: "The allocator is copied into the module as it is needed, so the result links with no library of ours.",
};

pub static RENAME: Rule = Rule {
    name: "rename",
    facts: "global",
    title: "rename {global}",
    why: "{global} is static and has the name of a C library function that the allocator calls, so it gets another.",
};

pub static CLONE: Rule = Rule {
    name: "clone",
    facts: "function",
    title: "clone {function}",
    why: "{function} allocates or frees objects that its callers can reach, so its clone takes their pools as arguments. A null pool means malloc.",
};

pub static CLONE_TARGET: Rule = Rule {
    name: "clone",
    facts: "function",
    title: "clone {function}",
    why: "A call through a pointer may reach {function} and must carry pools, so all its targets get clones with one signature. A null pool means malloc.",
};

pub static REDIRECT: Rule = Rule {
    name: "redirect",
    facts: "function",
    title: "call the clone of {function}",
    why: "All that called {function} now calls its clone, with null pools to begin with.",
};

pub static FORWARD: Rule = Rule {
    name: "forward",
    facts: "function",
    title: "keep {function} for other callers",
    why: "Some callers of {function} cannot pass pools, so it stays, and calls its clone with null ones.",
};

pub static CREATE: Rule = Rule {
    name: "create",
    facts: "structure owner",
    title: "create the pool for {structure}",
    why: "The pool is set up when {owner} begins, and all its memory is given back wherever {owner} returns.",
};

pub static CREATE_GLOBAL: Rule = Rule {
    name: "create",
    facts: "structure owner",
    title: "create the pool for {structure}",
    why: "The pool is set up when {owner} begins. It is never destroyed, since exit handlers may still use it.",
};

pub static USE_POOL: Rule = Rule {
    name: "use-pool",
    facts: "call old new pool",
    title: "{old} becomes {new}",
    why: "The object of {call} belongs to the structure whose pool is {pool}.",
};

pub static PASS_POOL: Rule = Rule {
    name: "pass-pool",
    facts: "call pool",
    title: "pass {pool}",
    why: "The callee of {call} allocates or frees objects of the structure whose pool is {pool}.",
};

pub static DROP_FREE: Rule = Rule {
    name: "drop-free",
    facts: "call",
    title: "drop {call}",
    why: "Nothing is allocated from the pool after {call}, so no object could reuse the memory before the whole pool goes.",
};

/// Each says why a structure stays on `malloc`.
macro_rules! obstacles {
    ($($rule:ident $name:literal $why:literal)*) => {$(
        pub static $rule: Rule = Rule {
            name: $name,
            facts: "structure culprit",
            title: "leave {structure} on malloc",
            why: $why,
        };
    )*};
}

obstacles! {
    EXTERNAL "external"
    "Code that is not in the module can reach the structure {structure}, and might free or keep its objects. Link that code in."
    UNKNOWN "unknown"
    "A pointer to the structure {structure} may have been made from an integer, so its objects cannot all be followed."
    OUTSIDE_CALLER "outside-caller"
    "The structure {structure} escapes {culprit}, whose callers are not all in the module, and those might free it. Link them in, with a main."
    NO_CALLER "no-caller"
    "{culprit} allocates the structure {structure} for its callers, and nothing that runs calls it."
    MISDECLARED "misdeclared"
    "The structure {structure} is allocated or freed by a call that has a number where the C library's function has a pointer, or the other way round. Include the function's header."
    FOREIGN "foreign"
    "The structure {structure} holds memory of the C library's own, as strdup, getline or scanf's %ms allocate, and a free could not tell whose an object is."
    OTHER_ALLOCATOR "other-allocator"
    "An object of {structure} may be allocated or freed in {culprit} other than by a plain call to malloc, calloc, realloc or free."
    CALLBACK "callback"
    "The C library calls {culprit}, which allocates or frees objects of {structure}, and would not pass it a pool."
    FIXED_SIGNATURE "fixed-signature"
    "{culprit} allocates or frees objects of {structure} but cannot take a pool: it is variadic or replaceable, has a musttail call or a block address, or is called with another type."
    UNKNOWN_TARGETS "unknown-targets"
    "A call through a pointer may reach {culprit}, which needs the pool of {structure}, but not all that the call may reach can be given one new signature."
    NO_EXIT "no-exit"
    "{culprit} bounds the life of {structure}, but may be left by longjmp, an exception or a musttail call, with no place to destroy the pool."
    THREADS "threads"
    "A global reaches the structure {structure}, and code that is not in the module may call {culprit}, which uses its pool, from another thread. A pool has no lock."
    NO_START "no-start"
    "A global reaches the structure {structure}, and its pool needs a main that runs first and only once, to be set up in."
}

pub static OWN_ALLOCATOR: Rule = Rule {
    name: "own-allocator",
    facts: "function",
    title: "leave the heap as it is",
    why: "The module defines {function} itself, and the pool allocator needs the C library's.",
};

pub static ALREADY_POOLED: Rule = Rule {
    name: "already-pooled",
    facts: "function",
    title: "leave the heap as it is",
    why: "The module has {function}, so its pools have been made already.",
};

pub static NARROW_POINTERS: Rule = Rule {
    name: "narrow-pointers",
    facts: "",
    title: "leave the heap as it is",
    why: "The pool allocator is written for 64-bit pointers, and this data layout has others.",
};

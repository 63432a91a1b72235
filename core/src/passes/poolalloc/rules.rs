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

pub static LARGE: Rule = Rule {
    name: "pool",
    facts: "structure",
    title: "pool for {structure}",
    why: "Each object of the structure {structure} is so large that a pool would get it from malloc too, and only add time.",
};

pub static BRIEF: Rule = Rule {
    name: "pool",
    facts: "structure lifetime home",
    title: "pool for {structure}",
    why: "The objects of the structure {structure} differ in size, and {home} may run many times. To set up a list for each size in each call could cost more than the pool saves.",
};

pub static HURRIED: Rule = Rule {
    name: "pool",
    facts: "structure lifetime home",
    title: "pool for {structure}",
    why: "{home} may run many times, and can return after a few instructions with no use for the structure {structure}. A pool would make it save more registers on that way too.",
};

pub static ROWS: Rule = Rule {
    name: "pool",
    facts: "structure",
    title: "pool for {structure}",
    why: "The objects of the structure {structure} are arrays of numbers, and none takes the place of a freed one. An array is read along its length, so its neighbours matter little, and a pool would not pay.",
};

pub static FEW: Rule = Rule {
    name: "pool",
    facts: "structure",
    title: "pool for {structure}",
    why: "No loop or recursion makes the objects of the structure {structure}, so they are too few to pay for setting up a pool.",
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

pub static CREATE_LATER: Rule = Rule {
    name: "create",
    facts: "structure owner block",
    title: "create the pool for {structure}",
    why: "Only the part of {owner} from {block} on uses the structure. So the pool is set up there, and given back wherever that part is left.",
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

pub static WRAP: Rule = Rule {
    name: "wrap",
    facts: "functions",
    title: "wrap {functions..}",
    why: "The program calls {functions..} through a pointer, which could pass no pool. A small function in its place can take one. This is kept if it lets a structure have a pool.",
};

pub static SITE: Rule = Rule {
    name: "site",
    facts: "call structure",
    title: "leave {call} as it is",
    why: "{call} allocates for the structure {structure}, which has no pool.",
};

/// Each says why a structure stays on `malloc`. `place` is an instruction or a global, and `within`
/// says which function an instruction is in.
macro_rules! obstacles {
    ($($rule:ident $name:literal $why:literal)*) => {$(
        pub static $rule: Rule = Rule {
            name: $name,
            facts: "structure culprit place within",
            title: "leave {structure} on malloc",
            why: $why,
        };
    )*};
}

obstacles! {
    EXTERNAL "external"
    "Code that is not in the module can reach the structure {structure} through {place}{within}, and might free or keep its objects."
    EXPORTED "external"
    "Other files can reach the structure {structure} through {place}{within}, and might free or keep its objects. Link them in, with a main."
    AS_NUMBER "external"
    "An address in the structure {structure} may be a number for {place}{within}, and the program calls unseen code, which might make a pointer of that."
    UNKNOWN "unknown"
    "A pointer to the structure {structure} may be the fixed address that {place}{within} uses, so its objects cannot all be followed."
    CARVED "bump-allocator"
    "The structure {structure} is the blocks of the program's own bump allocator, {culprit}, as called by {place}{within}. Its objects lie side by side already."
    OUTSIDE_CALLER "outside-caller"
    "The structure {structure} escapes {culprit}, whose callers are not all in the module, and those might free it. Link them in, with a main."
    WIDELY_CALLED "outside-caller"
    "The structure {structure} escapes {culprit}, whose address goes where calls cannot be given a pool."
    NO_CALLER "no-caller"
    "{culprit} allocates the structure {structure} for its callers, and nothing that runs calls it."
    MISDECLARED "misdeclared"
    "The structure {structure} is allocated or freed by {place}{within}, whose type does not fit {culprit} and may cut the pointer short. Include the function's header."
    FOREIGN "foreign"
    "The structure {structure} holds memory of the C library's own, from {place}{within}, and a free could not tell whose an object is."
    OTHER_ALLOCATOR "other-allocator"
    "An object of {structure} is allocated or freed by {place}{within}, and a pool cannot stand in for that call of {culprit}."
    THROUGH_POINTER "other-allocator"
    "An object of {structure} is allocated or freed by {place}{within}, which calls {culprit} through a pointer."
    CALLBACK "callback"
    "{culprit} allocates or frees objects of {structure}. The C library calls it back for {place}{within}, and would not pass it a pool."
    REPLACEABLE "fixed-signature"
    "{culprit} allocates or frees objects of {structure} but cannot take a pool, since the linker may replace it."
    NAKED "fixed-signature"
    "{culprit} allocates or frees objects of {structure} but cannot take a pool, since it is naked."
    BLOCK_ADDRESS "fixed-signature"
    "{culprit} allocates or frees objects of {structure} but cannot be cloned to take a pool, since the address of one of its blocks is taken."
    MUST_TAIL "fixed-signature"
    "{culprit} allocates or frees objects of {structure} but cannot take a pool, since {place}{within} is musttail and fixes its parameters."
    VARIADIC "fixed-signature"
    "{culprit} allocates or frees objects of {structure} but cannot take a pool. It is variadic, and not all its callers can be changed. Make it static, and call it by name."
    MISMATCH "fixed-signature"
    "{culprit} allocates or frees objects of {structure} but cannot take a pool, since {place}{within} calls it with other types than it has."
    UNSEEN_TARGET "unknown-targets"
    "{culprit} needs the pool of {structure}, and is called through a pointer by {place}{within}. That call may also reach code that is not in the module."
    FIXED_TARGET "unknown-targets"
    "{culprit} needs the pool of {structure}, and shares a call through a pointer with {place}{within}, whose signature cannot change."
    JUMPED_OVER "no-exit"
    "{culprit} bounds the life of {structure}, but {place}{within} may leave it without returning, and so without destroying the pool."
    LEFT_BY_TAIL "no-exit"
    "{culprit} bounds the life of {structure}, but {place}{within} is musttail, and leaves no place to destroy the pool."
    THREADS "threads"
    "A global reaches the structure {structure}, and code that is not in the module may call {culprit}, which uses its pool, from another thread. A pool has no lock."
    NO_MAIN "no-start"
    "A global reaches the structure {structure}, and there is no main to set its pool up in."
    MAIN_AGAIN "no-start"
    "A global reaches the structure {structure}, so main would set its pool up, but {place}{within} calls main again."
    BEFORE_MAIN "no-start"
    "A global reaches the structure {structure}, so main would set its pool up, but the constructors in {place} run before main."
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

//! Makes C programs that build and rewire structures on the heap, from seeds.
//!
//! Every pointer in them is null or valid, and fuel ends their recursion. Each seed turns on some of
//! the [`Trick`]s, so that one which blurs the graphs does not hide the faults of all others.

const PRELUDE: &str = r#"
#include <stdarg.h>
#include <stddef.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#define GET(p, member) ((p) ? (p)->member : 0)
static int fuel = 60;
static unsigned state = 1, sum;
static int roll(int sides) { state = state * 1103515245u + 12345u; return (state >> 16) % sides; }
static void *same(void *p) { return p; }
static void *pick(int n, ...) {
    va_list list;
    va_start(list, n);
    void *p = va_arg(list, void *);
    if (n) p = va_arg(list, void *);
    va_end(list);
    return p;
}
static void fill(char *text, int n) { while (n--) *text++ = 'a' + n; }
static int order(const void *a, const void *b) { return !*(void **)a - !*(void **)b; }
struct link { struct link *next; };
struct box { int kind; union { long number; void *one, *two; } as; };
static struct box *box(int kind) { struct box *b = malloc(sizeof *b); b->kind = kind; return b; }
static void retag(struct box *b, int kind) { b->kind = kind; }
"#;

/// How many struct types, functions and variables of each type there are.
const TYPES: u64 = 3;
const FUNCTIONS: u64 = 6;
const VARIABLES: u64 = 2;

#[derive(Clone, Copy)]
enum Trick {
    Globals,
    Recursion,
    Callbacks,
    Hooks,
    Addresses,
    Members,
    Trailing,
    Copies,
    Containers,
    Prefixes,
    Varargs,
    Unions,
    Tags,
    Bits,
}

struct Writer {
    state: u64,
    tricks: u64,
    function: u64,
}

pub fn program(seed: u64) -> String {
    let mut writer = Writer {
        state: seed,
        tricks: 0,
        function: 0,
    };
    writer.tricks = writer.below(1 << 16) & (writer.below(1 << 16) | writer.below(1 << 11));
    let mut text = PRELUDE.to_owned() + &writer.declarations();
    for function in 0..FUNCTIONS {
        text += &writer.function(function);
    }
    text + &writer.main()
}

/// The type of a function's result and of its two parameters. Functions `n` and `n + TYPES` share one.
fn signature(function: u64) -> [u64; 3] {
    [function % TYPES, function % TYPES, (function + 1) % TYPES]
}

impl Writer {
    /// SplitMix64.
    fn below(&mut self, count: u64) -> u64 {
        self.state = self.state.wrapping_add(0x9e37_79b9_7f4a_7c15);
        let mixed = (self.state ^ self.state >> 30).wrapping_mul(0xbf58_476d_1ce4_e5b9);
        let mixed = (mixed ^ mixed >> 27).wrapping_mul(0x94d0_49bb_1331_11eb);
        (mixed ^ mixed >> 31) % count
    }

    fn has(&self, trick: Trick) -> bool {
        self.tricks >> trick as u32 & 1 == 1
    }

    fn declarations(&mut self) -> String {
        let mut text =
            String::from_iter((0..TYPES).map(|ty| format!("typedef struct s{ty} S{ty};\n")));
        for ty in 0..TYPES {
            let other = (ty + 1) % TYPES;
            let mut members = vec![
                format!("S{ty} *next"),
                format!("S{other} *other"),
                format!("S{ty} *kids[3]"),
                "char name[12]".to_owned(),
                "struct link link".to_owned(),
                format!("int tag; union {{ long number; S{ty} *pointer; }} value"),
                format!("S{ty} *(*method)(S{ty} *, S{other} *)"),
                "long weight".to_owned(),
            ];
            let shuffled = (0..members.len() as u64)
                .rev()
                .map(|left| members.remove(self.below(left + 1) as usize) + "; ");
            text += &format!(
                "struct s{ty} {{ int count; {}S{other} *rest[1]; }};\n",
                String::from_iter(shuffled)
            );
            text += &format!("static S{ty} *global{ty}, *table{ty}[4];\n");
            text += &format!("static void set{ty}(S{ty} **place, S{ty} *p) {{ *place = p; }}\n");
            text += &format!(
                "static S{ty} *apply{ty}(S{ty} *(*f)(S{ty} *, S{other} *), S{ty} *a, S{other} *b) {{ return f ? f(a, b) : a; }}\n"
            );
        }
        for function in 0..FUNCTIONS {
            let [result, first, second] = signature(function);
            text += &format!("static S{result} *f{function}(S{first} *, S{second} *);\n");
        }
        let collect = if self.has(Trick::Recursion) {
            "if (roll(9) == 0) f0(0, 0);"
        } else {
            ""
        };
        text + &format!("static void *get(size_t size) {{ {collect} return calloc(1, size); }}\n")
            + "static void *(*hook)(size_t, size_t) = calloc;\n"
            + "struct head { int kind; }; struct leaf { int kind; long number; }; struct twig { int kind; void *pointer; };\n"
    }

    fn variables(&mut self) -> String {
        let declare = |index| format!("  S{0} *v{0}_{1} = 0;\n", index % TYPES, index / TYPES);
        (0..TYPES * VARIABLES).map(declare).collect()
    }

    fn function(&mut self, function: u64) -> String {
        self.function = function;
        let [result, first, second] = signature(function);
        let (variables, count) = (self.variables(), 2 + self.below(5));
        let body = String::from_iter((0..count).map(|_| self.statement()));
        let returned = self.pointer(result, 1);
        format!(
            "static S{result} *f{function}(S{first} *a, S{second} *b) {{\n{variables}  if (--fuel < 0) return 0;\n  \
             v{first}_0 = a, v{second}_1 = b;\n{body}  return {returned};\n}}\n"
        )
    }

    fn main(&mut self) -> String {
        self.function = FUNCTIONS;
        let mut text = format!("int main(void) {{\n{}", self.variables());
        for index in 0..TYPES * VARIABLES {
            text += &format!(
                "  v{}_{} = {};\n",
                index % TYPES,
                index / TYPES,
                self.allocation(index % TYPES)
            );
        }
        let body = String::from_iter((0..10).map(|_| self.statement()));
        text + &format!(
            "  for (int round = 0; round < 3; round++) {{\n{body}  }}\n  printf(\"%u\\n\", sum);\n  return 0;\n}}\n"
        )
    }

    fn variable(&mut self, ty: u64) -> String {
        format!("v{ty}_{}", self.below(VARIABLES))
    }

    fn allocation(&mut self, ty: u64) -> String {
        let size = format!("sizeof(S{ty}) + 2 * sizeof(void *)");
        match self.below(4) {
            0 if self.has(Trick::Hooks) => format!("(S{ty} *)hook(1, {size})"),
            1 => format!("(S{ty} *)get({size})"),
            2 => format!("(S{ty} *)memset(realloc(malloc(8), {size}), 0, {size})"),
            _ => format!("(S{ty} *)calloc(1, {size})"),
        }
    }

    /// A function with this result that may be called from here.
    fn callee(&mut self, ty: u64) -> String {
        let function = ty + TYPES * self.below(FUNCTIONS / TYPES);
        match function < self.function || self.has(Trick::Recursion) {
            true => format!("f{function}"),
            false => "0".to_owned(),
        }
    }

    /// An expression of type `Sty *`. At most one part of it has an effect, so its order is fixed.
    fn pointer(&mut self, ty: u64, depth: u32) -> String {
        let (own, holder) = (self.variable(ty), self.variable((ty + TYPES - 1) % TYPES));
        let (other, callee) = (self.variable((ty + 1) % TYPES), self.callee(ty));
        let inner = if depth == 0 {
            own.clone()
        } else {
            self.pointer(ty, depth - 1)
        };
        match self.below(24) {
            0..=2 => self.allocation(ty),
            3 | 4 => format!("GET({own}, next)"),
            5 | 6 => format!("GET({holder}, other)"),
            7 => format!("(roll(2) ? {own} : {inner})"),
            8 => format!("(S{ty} *)same({inner})"),
            9..=11 if callee != "0" => format!("{callee}({inner}, {other})"),
            12 if self.has(Trick::Globals) => format!("global{ty}"),
            13 if self.has(Trick::Globals) => format!("table{ty}[roll(4)]"),
            14 | 15 if self.has(Trick::Callbacks) => {
                format!("apply{ty}({callee}, {inner}, {other})")
            }
            16 if self.has(Trick::Callbacks) => {
                format!("apply{ty}(GET({own}, method), {own}, {other})")
            }
            17 if self.has(Trick::Members) => format!("GET({own}, kids[{}])", self.index()),
            18 if self.has(Trick::Trailing) => format!("GET({holder}, rest[{}])", self.index()),
            19 if self.has(Trick::Containers) => {
                format!(
                    "(GET({own}, link.next) ? (S{ty} *)((char *){own}->link.next - offsetof(S{ty}, link)) : 0)"
                )
            }
            20 if self.has(Trick::Containers) => format!(
                "({own} ? (S{ty} *)((char *)same({own}->name) - offsetof(S{ty}, name)) : 0)"
            ),
            21 if self.has(Trick::Varargs) => {
                format!("(S{ty} *)pick(roll(2), {own}, {})", self.variable(ty))
            }
            22 if self.has(Trick::Unions) => {
                format!("(GET({own}, tag) ? {own}->value.pointer : 0)")
            }
            23 if self.has(Trick::Bits) => format!("(S{ty} *)(((uintptr_t){inner} | 1) - 1)"),
            _ => inner,
        }
    }

    fn index(&mut self) -> &'static str {
        ["0", "1", "2", "roll(3)"][self.below(4) as usize]
    }

    /// Puts `p` or `twin` into a tagged union, perhaps changes the tag, and takes what is there into `own`.
    fn boxing(&mut self, own: &str, twin: &str) -> String {
        let change = match self.below(8) {
            0 => "if (b->kind) b->kind = 3 - b->kind;",
            1 => "if (b->kind == 1) retag(b, 2);",
            2 => "if (b->kind == 2) memcpy(b, &(int){1}, 3 + roll(1));",
            3 => "if (b->kind) { struct box *c = box(2); c->as = b->as; b = c; }",
            _ => "",
        };
        let second = ["b->kind == 2", "b->kind", "b->kind > 0"][self.below(3) as usize];
        format!(
            "struct box *b; switch (roll(3)) {{ case 0: b = box(0); b->as.number = fuel * 3L; break; \
             case 1: b = box(1); b->as.one = p; break; default: b = box(2); b->as.two = {twin}; }} {change} \
             if (b->kind == 0) sum += b->as.number; else if (b->kind == 1) sum += !b->as.one; \
             else if ({second}) {own} = b->as.two;"
        )
    }

    fn statement(&mut self) -> String {
        let ty = self.below(TYPES);
        let (own, twin, holder) = (
            self.variable(ty),
            self.variable(ty),
            self.variable((ty + TYPES - 1) % TYPES),
        );
        let (value, index, callee) = (self.pointer(ty, 2), self.index(), self.callee(ty));
        let action = match self.below(32) {
            0..=2 => format!("if ({own}) {own}->next = p;"),
            3 | 4 => format!("if ({holder}) {holder}->other = p;"),
            5 | 6 => format!(
                "if (p && {own}) sum += p->count, {own}->count++, sum = sum * 31 + p->count;"
            ),
            7 => "for (int i = 0; p && i < 4; i++, p = p->next) sum += p->weight += i;".to_owned(),
            8 => format!(
                "S{ty} *t = calloc(1, sizeof *t); t->next = p; sum += GET(t->next, count); free(t);"
            ),
            9 if self.has(Trick::Globals) => format!("global{ty} = p;"),
            10 if self.has(Trick::Globals) => format!("table{ty}[roll(4)] = p;"),
            11 if self.has(Trick::Callbacks) => format!("if (p) p->method = {callee};"),
            12 if self.has(Trick::Addresses) => {
                format!("set{ty}({own} ? &{own}->next : &{twin}, p);")
            }
            13 if self.has(Trick::Addresses) => {
                format!("if ({own}) set{ty}(roll(2) ? &{own}->kids[1] : &{own}->next, p);")
            }
            14 if self.has(Trick::Members) => format!("if ({own}) {own}->kids[{index}] = p;"),
            15 if self.has(Trick::Members) => format!(
                "if ({own}) for (S{ty} **k = {own}->kids + 3; k > {own}->kids + 1;) *--k = p;"
            ),
            16 if self.has(Trick::Members) => {
                "if (p) fill(p->name, 1 + roll(11)), sum += p->name[1];".to_owned()
            }
            17 if self.has(Trick::Members) => {
                format!("if ({own}) set{ty}(roll(2) ? {own}->kids + 2 : &{twin}, p);")
            }
            18 if self.has(Trick::Members) => {
                "if (p) qsort(p->kids, 2 - (p->kids[0] && p->kids[1]), sizeof p, order);".to_owned()
            }
            19 if self.has(Trick::Trailing) => {
                format!("if ({holder}) {holder}->rest[{index}] = p;")
            }
            20 if self.has(Trick::Trailing) => {
                format!("if ({holder}) set{ty}({holder}->rest + roll(3), p);")
            }
            21 if self.has(Trick::Copies) => format!("if (p && {own} && p != {own}) *{own} = *p;"),
            22 if self.has(Trick::Copies) => {
                format!("if (p && {own}) memmove({own}->kids, p->kids, sizeof p * roll(4));")
            }
            23 if self.has(Trick::Copies) && self.has(Trick::Bits) => {
                format!(
                    "S{ty} *t = {own}; if (t) memcpy(t->name, &p, 8 + roll(1)), memcpy(&{twin}, t->name, 8 + roll(1)), fill(t->name, 9);"
                )
            }
            24 if self.has(Trick::Containers) => {
                format!("if (p && {own}) {own}->link.next = &p->link;")
            }
            25 if self.has(Trick::Unions) => {
                format!("if ({own}) {own}->tag = 1, {own}->value.pointer = p;")
            }
            26 if self.has(Trick::Unions) => {
                "if (p) p->value.number = p->tag ? 3 : p->value.number * 2 % 99, p->tag = 0;"
                    .to_owned()
            }
            27 if self.has(Trick::Prefixes) => format!(
                "struct head *h = calloc(1, 16); h->kind = roll(2); \
                 if (h->kind) ((struct twig *)h)->pointer = p; else ((struct leaf *)h)->number = fuel * 3L; \
                 if (h->kind) {own} = ((struct twig *)h)->pointer; else sum += ((struct leaf *)h)->number;"
            ),
            28 if self.has(Trick::Bits) => format!(
                "if ({own}) {own}->tag = 1, {own}->value.pointer = p, {own}->value.number += 8, {own}->value.number -= 8;"
            ),
            29 | 30 if self.has(Trick::Tags) => self.boxing(&own, &twin),
            _ => format!("{own} = p;"),
        };
        format!("  {{ S{ty} *p = {value}; {action} }}\n")
    }
}

//! The five heap programs, pooled by hand: an arena for each structure, and no frees.

use std::fs;

use super::programs::Program;
use super::scratch;

const ARENAS: &str = "#include <stdlib.h>
#include <string.h>
struct arena { char *next, *end; };
static struct arena arenas[3];
static inline void *take(struct arena *arena, size_t size) {
    if ((size_t)(arena->end - arena->next) < size) {
        arena->next = malloc(1 << 20);
        arena->end = arena->next + (1 << 20);
    }
    return (arena->next += size) - size;
}
";

/// For each program, what to replace with what.
#[rustfmt::skip]
const EDITS: [(&str, &[(&str, &str)]); 5] = [
    ("graph", &[
        ("malloc(sizeof *e)", "take(arenas, sizeof *e)"),
        ("malloc(sizeof *n)", "take(arenas + 1, sizeof *n)"),
        ("calloc(1, sizeof(struct vertex))", "memset(take(arenas + 2, sizeof(struct vertex)), 0, sizeof(struct vertex))"),
        ("free(e);", ""), ("free(n);", ""), ("free(world->vertices[v]);", ""),
    ]),
    ("hash_table", &[
        ("int resizes;", "int resizes; struct arena arena;"),
        ("malloc(sizeof *e)", "take(&t->arena, sizeof *e)"),
        ("malloc(sizeof *j)", "take(arenas, sizeof *j)"),
        ("free(e);", ""), ("free(journal);", ""),
    ]),
    ("tree", &[
        ("malloc(sizeof *t)", "take(arenas, sizeof *t)"),
        ("malloc(sizeof *a)", "take(arenas + 1, sizeof *a)"),
        ("free(trail);", ""), ("release(root);", ""),
    ]),
    ("two_lists", &[
        ("struct node *next) {", "struct node *next, struct arena *arena) {"),
        ("malloc(sizeof *n)", "take(arena, sizeof *n)"),
        ("amount, credits)", "amount, credits, arenas)"),
        ("amount, debits)", "amount, debits, arenas + 1)"),
        ("free(list);", ""),
    ]),
    ("visitor", &[
        ("malloc(sizeof *n)", "take(arenas, sizeof *n)"),
        ("malloc(sizeof *o)", "take(arenas + 1, sizeof *o)"),
        ("free(n);", ""), ("free(origins);", ""),
    ]),
];

/// `None` for any other program.
pub fn pooled(program: &Program) -> Option<Program> {
    let (_, edits) = EDITS.iter().find(|it| it.0 == program.name)?;
    let mut text = fs::read_to_string(&program.source).unwrap();
    for (old, new) in *edits {
        assert!(text.contains(old), "{} has no `{old}`", program.name);
        text = text.replace(old, new);
    }
    let name = format!("{}_by_hand", program.name);
    let source = scratch(&format!("{name}.c"));
    fs::write(&source, ARENAS.to_owned() + &text).unwrap();
    Some(Program { name, source })
}

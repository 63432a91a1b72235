#include <stddef.h>
#include <stdio.h>
#include <wchar.h>

struct point { int x, y; };
struct shape { char name[6]; struct point corners[2]; union { float area; short sides[2]; }; unsigned flag : 2, rest : 9; };
struct tail { int count; int items[]; };
union either { char letter; double number; int *pointer; };

#define SHAPES {"box", 1, 2, 3, 4, 1.5f, 3, 300, {.corners[1].y = 9, .sides = {4, 5}, 1, .name = "ab", .name[3] = 'z'}}

static struct shape fixed[] = SHAPES;
static int sparse[5000] = {[4000] = 1, 2, [2 ... 4] = 7};
static struct tail flexible = {2, {10, 20}};
static union either choices[] = {{'x'}, {.number = 2.5}, {.pointer = &sparse[4001]}};
static struct point *literal = &(struct point){.y = 8};
static const char *words[] = {"zero" + 1, &"one"[2]};
static const int limit = 3;
static long offsets[limit] = {offsetof(struct shape, corners[1].y), (char *)&fixed[1] - (char *)fixed};
static char exact[3] = "abc";

static void show(const struct shape *shape) {
    printf("%s %d %d %d %d %d\n", shape->name, shape->name[3], shape->corners[0].y, shape->corners[1].y, shape->flag, shape->rest);
}

int main(int count, char **arguments) {
    struct shape local[] = SHAPES;
    struct point start = {count, count + 1}, path[3] = {start, [2].x = count};
    for (int i = 0; i < 2; i++)
        show(&fixed[i]), show(&local[i]);
    printf("%zu %d %d %d %d\n", sizeof fixed, local[1].sides[1], path[0].y, path[1].x, path[2].x);
    printf("%d %d %d %d\n", sparse[3], sparse[5], *choices[2].pointer, flexible.items[1]);
    printf("%c %.1f %d %s %s\n", choices[0].letter, choices[1].number, literal->y, words[0], words[1]);
    printf("%ld %ld %ld %.3s\n", offsets[0], offsets[1], offsets[2], exact);
    start = (struct point){start.y, start.x};
    int scalar = {5}, zeros[100] = {0};
    wchar_t wide[] = L"é" "x";
    printf("%d %d %d %d %zu %d\n", start.x, start.y, scalar, zeros[99], sizeof wide, wide[0]);
}

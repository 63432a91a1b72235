// C and IR are linked by the same rules, and an error has its place in either.
// RUN: echo -e '%union.node = type { i8 }\n@own = internal global %union.node { i8 2 }\ndefine i32 @other() {\n %a = load i32, ptr @shared\n %b = call i32 @twice(i32 %a)\n ret i32 %b\n}\n' > b.ll && passwalk opt %s b.ll > out.ll 2> warnings && test ! -s warnings && grep -q '@own.1 = internal global %union.node.1' out.ll && passwalk run out.ll
// RUN: echo 'define i32 @twice() { ret i32 0 }' > b.ll && ! passwalk opt %s b.ll 2> errors && grep -q 'b.ll:1:12: error: `@twice` is defined in an earlier file too' errors
// RUN: echo 'int twice(int x) { return x; }' > b.c && ! passwalk opt %s b.c 2> errors && grep -q 'b.c:1:5: error: `@twice` is defined in an earlier file too' errors
static union node { long value; } own = {6};
int shared = 3;
int other(void);
int twice(int x) { return 2 * x; }
int main(void) { return other() != own.value; }

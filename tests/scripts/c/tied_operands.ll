; Empty assembly as clang writes it: several results, and an input that is tied to an output in memory.
; RUN: passwalk run %s && passwalk asm %s -O2 -o a.s && cc a.s && ./a.out
define i32 @main() {
  %cell = alloca i32
  %pair = call { i32, i32 } asm "", "=r,=*imr,={ax},{ax},1,0,~{flags}"(ptr elementtype(i32) %cell, i32 1, i32 20, i32 300)
  %first = extractvalue { i32, i32 } %pair, 0
  %second = extractvalue { i32, i32 } %pair, 1
  %stored = load i32, ptr %cell
  %some = sub i32 %first, %second
  %all = sub i32 %some, %stored
  %is_wrong = icmp ne i32 %all, 279
  %status = zext i1 %is_wrong to i32
  ret i32 %status
}

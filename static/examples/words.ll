; int printf(const char *format, ...);
;
; int count_words(const char *text) {
;   int words = 0, inside = 0;
;   for (; *text; text++) {
;     switch (*text) {
;     case ' ':
;     case '\n':
;       inside = 0;
;       break;
;     case '#':
;       return words;
;     default:
;       words += !inside;
;       inside = 1;
;     }
;   }
;   return words;
; }
;
; int main(void) {
;   printf("%d\n", count_words("to be or\nnot # to be"));
; }

target datalayout = "e-m:e-p270:32:32-p271:32:32-p272:64:64-i64:64-i128:128-f80:128-n8:16:32:64-S128"
target triple = "x86_64-unknown-linux-gnu"

@.str = private unnamed_addr constant [4 x i8] c"%d\0A\00", align 1
@.str.1 = private unnamed_addr constant [21 x i8] c"to be or\0Anot # to be\00", align 1

define i32 @count_words(ptr %text) {
entry:
  %retval = alloca i32, align 4
  %text.addr = alloca ptr, align 8
  %words = alloca i32, align 4
  %inside = alloca i32, align 4
  store ptr %text, ptr %text.addr, align 8
  store i32 0, ptr %words, align 4
  store i32 0, ptr %inside, align 4
  br label %for.cond

for.cond:
  %0 = load ptr, ptr %text.addr, align 8
  %1 = load i8, ptr %0, align 1
  %tobool = icmp ne i8 %1, 0
  br i1 %tobool, label %for.body, label %for.end

for.body:
  %2 = load ptr, ptr %text.addr, align 8
  %3 = load i8, ptr %2, align 1
  %conv = sext i8 %3 to i32
  switch i32 %conv, label %sw.default [
    i32 32, label %sw.bb
    i32 10, label %sw.bb
    i32 35, label %sw.bb1
  ]

sw.bb:
  store i32 0, ptr %inside, align 4
  br label %sw.epilog

sw.bb1:
  %4 = load i32, ptr %words, align 4
  store i32 %4, ptr %retval, align 4
  br label %return

sw.default:
  %5 = load i32, ptr %inside, align 4
  %tobool2 = icmp ne i32 %5, 0
  %lnot = xor i1 %tobool2, true
  %lnot.ext = zext i1 %lnot to i32
  %6 = load i32, ptr %words, align 4
  %add = add nsw i32 %6, %lnot.ext
  store i32 %add, ptr %words, align 4
  store i32 1, ptr %inside, align 4
  br label %sw.epilog

sw.epilog:
  br label %for.inc

for.inc:
  %7 = load ptr, ptr %text.addr, align 8
  %incdec.ptr = getelementptr inbounds i8, ptr %7, i32 1
  store ptr %incdec.ptr, ptr %text.addr, align 8
  br label %for.cond

for.end:
  %8 = load i32, ptr %words, align 4
  store i32 %8, ptr %retval, align 4
  br label %return

return:
  %9 = load i32, ptr %retval, align 4
  ret i32 %9
}

define i32 @main() {
entry:
  %call = call i32 @count_words(ptr @.str.1)
  %call1 = call i32 (ptr, ...) @printf(ptr @.str, i32 %call)
  ret i32 0
}

declare i32 @printf(ptr, ...)

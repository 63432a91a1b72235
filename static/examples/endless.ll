; int puts(const char *);
;
; int main(void) {
;   puts("Counting down...");
;   unsigned total = 0;
;   // An odd number never gets to 0 in steps of 2.
;   for (unsigned left = 9; left != 0; left -= 2)
;     total += left;
;   return total;
; }

target datalayout = "e-m:e-p270:32:32-p271:32:32-p272:64:64-i64:64-i128:128-f80:128-n8:16:32:64-S128"
target triple = "x86_64-unknown-linux-gnu"

@.str = private unnamed_addr constant [17 x i8] c"Counting down...\00", align 1

define i32 @main() {
entry:
  %retval = alloca i32, align 4
  %total = alloca i32, align 4
  %left = alloca i32, align 4
  store i32 0, ptr %retval, align 4
  %call = call i32 @puts(ptr @.str)
  store i32 0, ptr %total, align 4
  store i32 9, ptr %left, align 4
  br label %for.cond

for.cond:
  %0 = load i32, ptr %left, align 4
  %cmp = icmp ne i32 %0, 0
  br i1 %cmp, label %for.body, label %for.end

for.body:
  %1 = load i32, ptr %left, align 4
  %2 = load i32, ptr %total, align 4
  %add = add i32 %2, %1
  store i32 %add, ptr %total, align 4
  br label %for.inc

for.inc:
  %3 = load i32, ptr %left, align 4
  %sub = sub i32 %3, 2
  store i32 %sub, ptr %left, align 4
  br label %for.cond

for.end:
  %4 = load i32, ptr %total, align 4
  ret i32 %4
}

declare i32 @puts(ptr)

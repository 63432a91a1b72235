; RUN: opt -passes=mem2reg,sccp,gvn,licm,loop-rotate,loop-unroll,adce,simplifycfg
; A cycle with two entries has no header, so it needs phis at both entries and nothing may be hoisted to just one of them.
target datalayout = "e-m:e-p270:32:32-p271:32:32-p272:64:64-i64:64-i128:128-f80:128-n8:16:32:64-S128"
target triple = "x86_64-pc-linux-gnu"

@step = global i32 3

define i32 @zigzag(i1 %add_first, i32 %k, i32 %n) noinline {
entry:
  %acc = alloca i32
  %left = alloca i32
  store i32 1, ptr %acc
  store i32 %n, ptr %left
  br i1 %add_first, label %before_add, label %double
before_add:
  br label %add
add:
  %square = mul i32 %k, %k
  %a = load i32, ptr %acc
  %a.next = add i32 %a, %square
  store i32 %a.next, ptr %acc
  %p = load i32, ptr %left
  %p.next = sub i32 %p, 1
  store i32 %p.next, ptr %left
  %p.zero = icmp eq i32 %p.next, 0
  br i1 %p.zero, label %done, label %double
double:
  %d = load i32, ptr %acc
  %d.next = shl i32 %d, 1
  store i32 %d.next, ptr %acc
  %q = load i32, ptr %left
  %q.next = sub i32 %q, 1
  store i32 %q.next, ptr %left
  %q.zero = icmp eq i32 %q.next, 0
  br i1 %q.zero, label %done, label %add
done:
  %r = load i32, ptr %acc
  ret i32 %r
}

define i32 @main() {
  %k = load volatile i32, ptr @step
  %a = call i32 @zigzag(i1 true, i32 %k, i32 5)
  %b = call i32 @zigzag(i1 false, i32 %k, i32 5)
  %scaled = mul i32 %a, 1000
  %r = add i32 %scaled, %b
  %bad = icmp ne i32 %r, 67062
  %status = zext i1 %bad to i32
  ret i32 %status
}

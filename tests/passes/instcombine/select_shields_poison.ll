; RUN: opt -passes=instcombine,mem2reg,instcombine
; A select that does not choose its poison arm has a defined result, which a plain and/or of the same operands does not.
; FORBID: ^[^;]*(= (and|or) i1 .*poison|ret i1 poison)
target datalayout = "e-m:e-p270:32:32-p271:32:32-p272:64:64-i64:64-i128:128-f80:128-n8:16:32:64-S128"
target triple = "x86_64-pc-linux-gnu"

@no = global i1 false
@yes = global i1 true
@bits = global i32 85

define i1 @valid_and_set(i1 %valid) noinline {
entry:
  %slot = alloca i1
  store i1 poison, ptr %slot
  br label %test
test:
  %set = load i1, ptr %slot
  %r = select i1 %valid, i1 %set, i1 false
  ret i1 %r
}

define i1 @skipped_or_small(i1 %skipped, i32 %word) noinline {
entry:
  %slot = alloca i32
  store i32 33, ptr %slot
  br label %test
test:
  %position = load i32, ptr %slot
  %moved = shl i32 %word, %position
  %small = icmp ult i32 %moved, 1000
  %r = select i1 %skipped, i1 true, i1 %small
  ret i1 %r
}

define i32 @main() {
  %no = load volatile i1, ptr @no
  %yes = load volatile i1, ptr @yes
  %word = load volatile i32, ptr @bits
  %a = call i1 @valid_and_set(i1 %no)
  %b = call i1 @skipped_or_small(i1 %yes, i32 %word)
  %second = select i1 %b, i32 0, i32 2
  %status = select i1 %a, i32 1, i32 %second
  ret i32 %status
}

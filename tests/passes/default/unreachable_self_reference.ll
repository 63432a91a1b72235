; RUN: opt -passes=instcombine,early-cse,gvn,licm,sccp,dce,adce,simplifycfg
; Instructions in unreachable blocks may use their own results, and every pass must still finish and leave valid code.
target datalayout = "e-m:e-p270:32:32-p271:32:32-p272:64:64-i64:64-i128:128-f80:128-n8:16:32:64-S128"
target triple = "x86_64-pc-linux-gnu"

@input = global i32 12

define i32 @triple(i32 %x, ptr %p) noinline {
entry:
  %live = mul i32 %x, 3
  br label %join
orphan:
  %count = add i32 %count, 1
  %same = or i32 %same, 0
  %ping = xor i32 %pong, 5
  %pong = xor i32 %ping, 5
  %cursor = getelementptr i8, ptr %cursor, i64 4
  store i32 %same, ptr %p
  store i32 %pong, ptr %cursor
  %seen = load i32, ptr %p
  %again = icmp ult i32 %count, %seen
  br i1 %again, label %orphan, label %join
spin:
  %self = phi i32 [ %self, %spin ]
  br label %spin
join:
  %r = phi i32 [ %count, %orphan ], [ %live, %entry ]
  ret i32 %r
}

define i32 @main() {
  %x = load volatile i32, ptr @input
  %r = call i32 @triple(i32 %x, ptr @input)
  %bad = icmp ne i32 %r, 36
  %status = zext i1 %bad to i32
  ret i32 %status
}

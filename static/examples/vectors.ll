; void shift(long *restrict a, const long *restrict b, const long *restrict count) {
;     a[0] = b[0] >> count[0];
;     a[1] = b[1] >> count[1];
;     a[2] = b[2] >> count[2];
;     a[3] = b[3] >> count[3];
; }
;
; void overlap(int *a, const int *b) {
;     a[0] = b[0] + 1;
;     a[1] = b[1] + 2;
; }

target datalayout = "e-m:e-p270:32:32-p271:32:32-p272:64:64-i64:64-i128:128-f80:128-n8:16:32:64-S128"
target triple = "x86_64-unknown-linux-gnu"

define void @shift(ptr noalias %a, ptr noalias %b, ptr noalias %count) {
entry:
  %a.addr = alloca ptr, align 8
  %b.addr = alloca ptr, align 8
  %count.addr = alloca ptr, align 8
  store ptr %a, ptr %a.addr, align 8
  store ptr %b, ptr %b.addr, align 8
  store ptr %count, ptr %count.addr, align 8
  %0 = load ptr, ptr %b.addr, align 8
  %arrayidx = getelementptr inbounds i64, ptr %0, i64 0
  %1 = load i64, ptr %arrayidx, align 8
  %2 = load ptr, ptr %count.addr, align 8
  %arrayidx1 = getelementptr inbounds i64, ptr %2, i64 0
  %3 = load i64, ptr %arrayidx1, align 8
  %shr = ashr i64 %1, %3
  %4 = load ptr, ptr %a.addr, align 8
  %arrayidx2 = getelementptr inbounds i64, ptr %4, i64 0
  store i64 %shr, ptr %arrayidx2, align 8
  %5 = load ptr, ptr %b.addr, align 8
  %arrayidx3 = getelementptr inbounds i64, ptr %5, i64 1
  %6 = load i64, ptr %arrayidx3, align 8
  %7 = load ptr, ptr %count.addr, align 8
  %arrayidx4 = getelementptr inbounds i64, ptr %7, i64 1
  %8 = load i64, ptr %arrayidx4, align 8
  %shr5 = ashr i64 %6, %8
  %9 = load ptr, ptr %a.addr, align 8
  %arrayidx6 = getelementptr inbounds i64, ptr %9, i64 1
  store i64 %shr5, ptr %arrayidx6, align 8
  %10 = load ptr, ptr %b.addr, align 8
  %arrayidx7 = getelementptr inbounds i64, ptr %10, i64 2
  %11 = load i64, ptr %arrayidx7, align 8
  %12 = load ptr, ptr %count.addr, align 8
  %arrayidx8 = getelementptr inbounds i64, ptr %12, i64 2
  %13 = load i64, ptr %arrayidx8, align 8
  %shr9 = ashr i64 %11, %13
  %14 = load ptr, ptr %a.addr, align 8
  %arrayidx10 = getelementptr inbounds i64, ptr %14, i64 2
  store i64 %shr9, ptr %arrayidx10, align 8
  %15 = load ptr, ptr %b.addr, align 8
  %arrayidx11 = getelementptr inbounds i64, ptr %15, i64 3
  %16 = load i64, ptr %arrayidx11, align 8
  %17 = load ptr, ptr %count.addr, align 8
  %arrayidx12 = getelementptr inbounds i64, ptr %17, i64 3
  %18 = load i64, ptr %arrayidx12, align 8
  %shr13 = ashr i64 %16, %18
  %19 = load ptr, ptr %a.addr, align 8
  %arrayidx14 = getelementptr inbounds i64, ptr %19, i64 3
  store i64 %shr13, ptr %arrayidx14, align 8
  ret void
}

define void @overlap(ptr %a, ptr %b) {
entry:
  %a.addr = alloca ptr, align 8
  %b.addr = alloca ptr, align 8
  store ptr %a, ptr %a.addr, align 8
  store ptr %b, ptr %b.addr, align 8
  %0 = load ptr, ptr %b.addr, align 8
  %arrayidx = getelementptr inbounds i32, ptr %0, i64 0
  %1 = load i32, ptr %arrayidx, align 4
  %add = add nsw i32 %1, 1
  %2 = load ptr, ptr %a.addr, align 8
  %arrayidx1 = getelementptr inbounds i32, ptr %2, i64 0
  store i32 %add, ptr %arrayidx1, align 4
  %3 = load ptr, ptr %b.addr, align 8
  %arrayidx2 = getelementptr inbounds i32, ptr %3, i64 1
  %4 = load i32, ptr %arrayidx2, align 4
  %add3 = add nsw i32 %4, 2
  %5 = load ptr, ptr %a.addr, align 8
  %arrayidx4 = getelementptr inbounds i32, ptr %5, i64 1
  store i32 %add3, ptr %arrayidx4, align 4
  ret void
}

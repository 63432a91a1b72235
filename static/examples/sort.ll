; int printf(const char *format, ...);
;
; void swap(int *a, int *b) {
;   int held = *a;
;   *a = *b;
;   *b = held;
; }
;
; void sort(int *items, int count) {
;   for (int i = 1; i < count; i++)
;     for (int j = i; j > 0 && items[j - 1] > items[j]; j--)
;       swap(&items[j - 1], &items[j]);
; }
;
; int main(void) {
;   int items[] = {5, 2, 8, 1};
;   sort(items, 4);
;   printf("%d %d %d %d\n", items[0], items[1], items[2], items[3]);
; }

target datalayout = "e-m:e-p270:32:32-p271:32:32-p272:64:64-i64:64-i128:128-f80:128-n8:16:32:64-S128"
target triple = "x86_64-unknown-linux-gnu"

@__const.main.items = private unnamed_addr constant [4 x i32] [i32 5, i32 2, i32 8, i32 1], align 16
@.str = private unnamed_addr constant [13 x i8] c"%d %d %d %d\0A\00", align 1

define void @swap(ptr %a, ptr %b) {
entry:
  %a.addr = alloca ptr, align 8
  %b.addr = alloca ptr, align 8
  %held = alloca i32, align 4
  store ptr %a, ptr %a.addr, align 8
  store ptr %b, ptr %b.addr, align 8
  %0 = load ptr, ptr %a.addr, align 8
  %1 = load i32, ptr %0, align 4
  store i32 %1, ptr %held, align 4
  %2 = load ptr, ptr %b.addr, align 8
  %3 = load i32, ptr %2, align 4
  %4 = load ptr, ptr %a.addr, align 8
  store i32 %3, ptr %4, align 4
  %5 = load i32, ptr %held, align 4
  %6 = load ptr, ptr %b.addr, align 8
  store i32 %5, ptr %6, align 4
  ret void
}

define void @sort(ptr %items, i32 %count) {
entry:
  %items.addr = alloca ptr, align 8
  %count.addr = alloca i32, align 4
  %i = alloca i32, align 4
  %j = alloca i32, align 4
  store ptr %items, ptr %items.addr, align 8
  store i32 %count, ptr %count.addr, align 4
  store i32 1, ptr %i, align 4
  br label %for.cond

for.cond:
  %0 = load i32, ptr %i, align 4
  %1 = load i32, ptr %count.addr, align 4
  %cmp = icmp slt i32 %0, %1
  br i1 %cmp, label %for.body, label %for.end13

for.body:
  %2 = load i32, ptr %i, align 4
  store i32 %2, ptr %j, align 4
  br label %for.cond1

for.cond1:
  %3 = load i32, ptr %j, align 4
  %cmp2 = icmp sgt i32 %3, 0
  br i1 %cmp2, label %land.rhs, label %land.end

land.rhs:
  %4 = load ptr, ptr %items.addr, align 8
  %5 = load i32, ptr %j, align 4
  %sub = sub nsw i32 %5, 1
  %idxprom = sext i32 %sub to i64
  %arrayidx = getelementptr inbounds i32, ptr %4, i64 %idxprom
  %6 = load i32, ptr %arrayidx, align 4
  %7 = load ptr, ptr %items.addr, align 8
  %8 = load i32, ptr %j, align 4
  %idxprom3 = sext i32 %8 to i64
  %arrayidx4 = getelementptr inbounds i32, ptr %7, i64 %idxprom3
  %9 = load i32, ptr %arrayidx4, align 4
  %cmp5 = icmp sgt i32 %6, %9
  br label %land.end

land.end:
  %10 = phi i1 [ false, %for.cond1 ], [ %cmp5, %land.rhs ]
  br i1 %10, label %for.body6, label %for.end

for.body6:
  %11 = load ptr, ptr %items.addr, align 8
  %12 = load i32, ptr %j, align 4
  %sub7 = sub nsw i32 %12, 1
  %idxprom8 = sext i32 %sub7 to i64
  %arrayidx9 = getelementptr inbounds i32, ptr %11, i64 %idxprom8
  %13 = load ptr, ptr %items.addr, align 8
  %14 = load i32, ptr %j, align 4
  %idxprom10 = sext i32 %14 to i64
  %arrayidx11 = getelementptr inbounds i32, ptr %13, i64 %idxprom10
  call void @swap(ptr %arrayidx9, ptr %arrayidx11)
  br label %for.inc

for.inc:
  %15 = load i32, ptr %j, align 4
  %dec = add nsw i32 %15, -1
  store i32 %dec, ptr %j, align 4
  br label %for.cond1

for.end:
  br label %for.inc12

for.inc12:
  %16 = load i32, ptr %i, align 4
  %inc = add nsw i32 %16, 1
  store i32 %inc, ptr %i, align 4
  br label %for.cond

for.end13:
  ret void
}

define i32 @main() {
entry:
  %items = alloca [4 x i32], align 16
  call void @llvm.memcpy.p0.p0.i64(ptr align 16 %items, ptr align 16 @__const.main.items, i64 16, i1 false)
  %arraydecay = getelementptr inbounds [4 x i32], ptr %items, i64 0, i64 0
  call void @sort(ptr %arraydecay, i32 4)
  %arrayidx = getelementptr inbounds [4 x i32], ptr %items, i64 0, i64 0
  %0 = load i32, ptr %arrayidx, align 16
  %arrayidx1 = getelementptr inbounds [4 x i32], ptr %items, i64 0, i64 1
  %1 = load i32, ptr %arrayidx1, align 4
  %arrayidx2 = getelementptr inbounds [4 x i32], ptr %items, i64 0, i64 2
  %2 = load i32, ptr %arrayidx2, align 8
  %arrayidx3 = getelementptr inbounds [4 x i32], ptr %items, i64 0, i64 3
  %3 = load i32, ptr %arrayidx3, align 4
  %call = call i32 (ptr, ...) @printf(ptr @.str, i32 %0, i32 %1, i32 %2, i32 %3)
  ret i32 0
}

declare void @llvm.memcpy.p0.p0.i64(ptr noalias nocapture writeonly, ptr noalias nocapture readonly, i64, i1 immarg)

declare i32 @printf(ptr, ...)

; #include <stdio.h>
; #include <stdlib.h>
;
; struct node {
;     struct node *next;
;     int value;
; };
;
; static struct node *cons(int value, struct node *next) {
;     struct node *node = malloc(sizeof *node);
;     node->next = next;
;     node->value = value;
;     return node;
; }
;
; static int sum(struct node *list) {
;     int total = 0;
;     for (; list; list = list->next)
;         total += list->value;
;     return total;
; }
;
; static void release(struct node *list) {
;     while (list) {
;         struct node *next = list->next;
;         free(list);
;         list = next;
;     }
; }
;
; // The two lists grow by turns, so malloc mingles their nodes. Open the Pools tab.
; int main(void) {
;     struct node *evens = NULL, *odds = NULL;
;     for (int i = 0; i < 3000; i++) {
;         if (i % 2 == 0)
;             evens = cons(i, evens);
;         else
;             odds = cons(i, odds);
;     }
;     int total = 0;
;     for (int pass = 0; pass < 10; pass++)
;         total += sum(evens);
;     printf("%d %d\n", total, sum(odds));
;     release(evens);
;     release(odds);
;     return 0;
; }

target datalayout = "e-m:e-p270:32:32-p271:32:32-p272:64:64-i64:64-i128:128-f80:128-n8:16:32:64-S128"
target triple = "x86_64-unknown-linux-gnu"

%struct.node = type { ptr, i32 }

@.str = private unnamed_addr constant [7 x i8] c"%d %d\0A\00", align 1

define i32 @main() {
entry:
  %retval = alloca i32, align 4
  %evens = alloca ptr, align 8
  %odds = alloca ptr, align 8
  %i = alloca i32, align 4
  %total = alloca i32, align 4
  %pass = alloca i32, align 4
  store i32 0, ptr %retval, align 4
  store ptr null, ptr %evens, align 8
  store ptr null, ptr %odds, align 8
  store i32 0, ptr %i, align 4
  br label %for.cond

for.cond:
  %0 = load i32, ptr %i, align 4
  %cmp = icmp slt i32 %0, 3000
  br i1 %cmp, label %for.body, label %for.end

for.body:
  %1 = load i32, ptr %i, align 4
  %rem = srem i32 %1, 2
  %cmp1 = icmp eq i32 %rem, 0
  br i1 %cmp1, label %if.then, label %if.else

if.then:
  %2 = load i32, ptr %i, align 4
  %3 = load ptr, ptr %evens, align 8
  %call = call ptr @cons(i32 %2, ptr %3)
  store ptr %call, ptr %evens, align 8
  br label %if.end

if.else:
  %4 = load i32, ptr %i, align 4
  %5 = load ptr, ptr %odds, align 8
  %call2 = call ptr @cons(i32 %4, ptr %5)
  store ptr %call2, ptr %odds, align 8
  br label %if.end

if.end:
  br label %for.inc

for.inc:
  %6 = load i32, ptr %i, align 4
  %inc = add nsw i32 %6, 1
  store i32 %inc, ptr %i, align 4
  br label %for.cond

for.end:
  store i32 0, ptr %total, align 4
  store i32 0, ptr %pass, align 4
  br label %for.cond3

for.cond3:
  %7 = load i32, ptr %pass, align 4
  %cmp4 = icmp slt i32 %7, 10
  br i1 %cmp4, label %for.body5, label %for.end9

for.body5:
  %8 = load ptr, ptr %evens, align 8
  %call6 = call i32 @sum(ptr %8)
  %9 = load i32, ptr %total, align 4
  %add = add nsw i32 %9, %call6
  store i32 %add, ptr %total, align 4
  br label %for.inc7

for.inc7:
  %10 = load i32, ptr %pass, align 4
  %inc8 = add nsw i32 %10, 1
  store i32 %inc8, ptr %pass, align 4
  br label %for.cond3

for.end9:
  %11 = load i32, ptr %total, align 4
  %12 = load ptr, ptr %odds, align 8
  %call10 = call i32 @sum(ptr %12)
  %call11 = call i32 (ptr, ...) @printf(ptr @.str, i32 %11, i32 %call10)
  %13 = load ptr, ptr %evens, align 8
  call void @release(ptr %13)
  %14 = load ptr, ptr %odds, align 8
  call void @release(ptr %14)
  ret i32 0
}

define internal ptr @cons(i32 %value, ptr %next) {
entry:
  %value.addr = alloca i32, align 4
  %next.addr = alloca ptr, align 8
  %node = alloca ptr, align 8
  store i32 %value, ptr %value.addr, align 4
  store ptr %next, ptr %next.addr, align 8
  %call = call noalias ptr @malloc(i64 16)
  store ptr %call, ptr %node, align 8
  %0 = load ptr, ptr %next.addr, align 8
  %1 = load ptr, ptr %node, align 8
  %next1 = getelementptr inbounds %struct.node, ptr %1, i32 0, i32 0
  store ptr %0, ptr %next1, align 8
  %2 = load i32, ptr %value.addr, align 4
  %3 = load ptr, ptr %node, align 8
  %value2 = getelementptr inbounds %struct.node, ptr %3, i32 0, i32 1
  store i32 %2, ptr %value2, align 8
  %4 = load ptr, ptr %node, align 8
  ret ptr %4
}

define internal i32 @sum(ptr %list) {
entry:
  %list.addr = alloca ptr, align 8
  %total = alloca i32, align 4
  store ptr %list, ptr %list.addr, align 8
  store i32 0, ptr %total, align 4
  br label %for.cond

for.cond:
  %0 = load ptr, ptr %list.addr, align 8
  %tobool = icmp ne ptr %0, null
  br i1 %tobool, label %for.body, label %for.end

for.body:
  %1 = load ptr, ptr %list.addr, align 8
  %value = getelementptr inbounds %struct.node, ptr %1, i32 0, i32 1
  %2 = load i32, ptr %value, align 8
  %3 = load i32, ptr %total, align 4
  %add = add nsw i32 %3, %2
  store i32 %add, ptr %total, align 4
  br label %for.inc

for.inc:
  %4 = load ptr, ptr %list.addr, align 8
  %next = getelementptr inbounds %struct.node, ptr %4, i32 0, i32 0
  %5 = load ptr, ptr %next, align 8
  store ptr %5, ptr %list.addr, align 8
  br label %for.cond

for.end:
  %6 = load i32, ptr %total, align 4
  ret i32 %6
}

declare i32 @printf(ptr, ...)

define internal void @release(ptr %list) {
entry:
  %list.addr = alloca ptr, align 8
  %next = alloca ptr, align 8
  store ptr %list, ptr %list.addr, align 8
  br label %while.cond

while.cond:
  %0 = load ptr, ptr %list.addr, align 8
  %tobool = icmp ne ptr %0, null
  br i1 %tobool, label %while.body, label %while.end

while.body:
  %1 = load ptr, ptr %list.addr, align 8
  %next1 = getelementptr inbounds %struct.node, ptr %1, i32 0, i32 0
  %2 = load ptr, ptr %next1, align 8
  store ptr %2, ptr %next, align 8
  %3 = load ptr, ptr %list.addr, align 8
  call void @free(ptr %3)
  %4 = load ptr, ptr %next, align 8
  store ptr %4, ptr %list.addr, align 8
  br label %while.cond

while.end:
  ret void
}

declare noalias ptr @malloc(i64)

declare void @free(ptr)

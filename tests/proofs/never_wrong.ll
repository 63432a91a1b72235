; Each of these is right, though no proof need be found.
target datalayout = "e-i64:64-i128:128-n8:16:32:64"

@g = global i32 0
@h = global i32 0
@table = constant [4 x i8] c"abc\00"
declare void @other()
declare void @take(ptr)
declare void @use(i32)
declare i32 @get()
declare i32 @pure(i32) nounwind willreturn memory(none)
declare i32 @peek(ptr) nounwind willreturn memory(argmem: read)
declare noalias ptr @malloc(i64)
declare void @free(ptr)

; The loop has become a product.
define i32 @src_closed_form(i32 noundef %n) {
entry:
  br label %loop
loop:
  %i = phi i32 [ 0, %entry ], [ %j, %loop ]
  %s = phi i32 [ 0, %entry ], [ %t, %loop ]
  %t = add i32 %s, 4
  %j = add i32 %i, 1
  %c = icmp ult i32 %j, %n
  br i1 %c, label %loop, label %done
done:
  ret i32 %t
}
define i32 @tgt_closed_form(i32 noundef %n) {
  %m = call i32 @llvm.umax.i32(i32 %n, i32 1)
  %r = shl i32 %m, 2
  ret i32 %r
}

; The old freeze may choose 7.
define i8 @src_other_choice() {
  %r = freeze i8 poison
  ret i8 %r
}
define i8 @tgt_other_choice() {
  ret i8 7
}

; Floats are proved only by structure.
define float @src_times_one(float %x) {
  %r = fmul float %x, 1.0
  ret float %r
}
define float @tgt_times_one(float %x) {
  ret float %x
}

; The flags allow it.
define float @src_fast_math(float %x, float %y, float %z) {
  %s = fadd fast float %x, %y
  %r = fadd fast float %s, %z
  ret float %r
}
define float @tgt_fast_math(float %x, float %y, float %z) {
  %s = fadd fast float %y, %z
  %r = fadd fast float %x, %s
  ret float %r
}

; The first call cannot know of the slot.
define i32 @src_not_yet_escaped() {
  %s = alloca i32
  store i32 1, ptr %s
  call void @other()
  %r = load i32, ptr %s
  call void @take(ptr %s)
  ret i32 %r
}
define i32 @tgt_not_yet_escaped() {
  %s = alloca i32
  store i32 1, ptr %s
  call void @other()
  call void @take(ptr %s)
  ret i32 1
}

; Two globals have different addresses.
define i1 @src_distinct_addresses() {
  %r = icmp eq ptr @g, @h
  ret i1 %r
}
define i1 @tgt_distinct_addresses() {
  ret i1 false
}

; Nothing can tell that the object was made.
define void @src_unused_allocation() {
  %m = call ptr @malloc(i64 4)
  call void @free(ptr %m)
  ret void
}
define void @tgt_unused_allocation() {
  ret void
}

; Each entry of the table is small.
define i1 @src_table(i64 %i) {
  %p = getelementptr i8, ptr @table, i64 %i
  %v = load i8, ptr %p
  %r = icmp ult i8 %v, 100
  ret i1 %r
}
define i1 @tgt_table(i64 %i) {
  ret i1 true
}

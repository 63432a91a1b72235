; RUN: opt -passes=sroa
%Record = type { i32, float, [24 x i8] }

declare void @llvm.memcpy.p0.p0.i64(ptr, ptr, i64, i1)
declare void @llvm.memset.p0.i64(ptr, i8, i64, i1)

; %temporary is only copied, and learns where to be cut from %record. The array stays in memory.
define void @update(ptr %out, i8 %byte) {
  %temporary = alloca %Record, align 8
  %record = alloca %Record, align 8
  call void @llvm.memset.p0.i64(ptr %record, i8 %byte, i64 32, i1 false)
  %weight = getelementptr %Record, ptr %record, i32 0, i32 1
  store float 2.0, ptr %weight
  call void @llvm.memcpy.p0.p0.i64(ptr align 8 %temporary, ptr align 8 %record, i64 32, i1 false)
  call void @llvm.memcpy.p0.p0.i64(ptr align 4 %out, ptr align 8 %temporary, i64 32, i1 false)
  ret void
}

; Only one field of the copy is read.
define i32 @first_field(ptr %in) {
  %copy = alloca %Record
  call void @llvm.memcpy.p0.p0.i64(ptr %copy, ptr align 4 %in, i64 32, i1 false)
  %id = load i32, ptr %copy
  ret i32 %id
}

; The i64 only bundles two fields, so it is cut, and they are not glued together.
define i64 @swap(i64 %bundle) {
  %pair = alloca { i32, i32 }, align 8
  store i64 %bundle, ptr %pair
  %second = getelementptr i8, ptr %pair, i64 4
  %a = load i32, ptr %pair
  %b = load i32, ptr %second
  store i32 %b, ptr %pair
  store i32 %a, ptr %second
  %swapped = load i64, ptr %pair
  ret i64 %swapped
}

define { i32, ptr } @whole_struct({ i32, ptr } %in) {
  %slot = alloca { i32, ptr }
  store { i32, ptr } %in, ptr %slot
  store i32 9, ptr %slot
  %out = load { i32, ptr }, ptr %slot
  ret { i32, ptr } %out
}

define i32 @main() {
  %r = alloca %Record
  call void @update(ptr %r, i8 1)
  %id = call i32 @first_field(ptr %r)
  %last = getelementptr i8, ptr %r, i64 28
  %tail = load i32, ptr %last
  %swapped = call i64 @swap(i64 4294967298)
  %bad1 = icmp ne i32 %id, 16843009
  %bad2 = icmp ne i32 %tail, 16843009
  %bad3 = icmp ne i64 %swapped, 8589934593
  %bad12 = or i1 %bad1, %bad2
  %bad = or i1 %bad12, %bad3
  %status = zext i1 %bad to i32
  ret i32 %status
}

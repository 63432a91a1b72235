; Every kind of top-level line.
source_filename = "caf\C3\A9.c"
target datalayout = "e-m:e-p270:32:32-p271:32:32-p272:64:64-i64:64-i128:128-f80:128-n8:16:32:64-S128"
target triple = "x86_64-unknown-linux-gnu"
module asm ".globl marker"
module asm "marker: ret"

$shared = comdat any
$"odd name" = comdat largest

@plain = global i32 1
@0 = private unnamed_addr constant [3 x i8] c"\\\22\00", align 1
@5 = internal global ptr @0
@"two words" = weak_odr hidden global i8 0, section ".data.odd", comdat($"odd name"), align 16
@shared = linkonce_odr dso_local local_unnamed_addr constant i64 7, comdat
@tentative = common global [4 x i32] zeroinitializer
@elsewhere = external dllimport global i32
@maybe = extern_weak global i32
@per_thread = thread_local(initialexec) global i32 0
@far = addrspace(3) externally_initialized global float 1.5, code_model "large", no_sanitize_address
@tagged = global i32 0, partition "side", !note !0 #0
@llvm.used = appending global [1 x ptr] [ptr @plain], section "llvm.metadata"

@other_name = alias i32, ptr @plain
@second = internal alias i32, getelementptr (i32, ptr @tentative, i64 1)
@picked = ifunc void (), ptr @pick

define internal ptr @pick() {
  ret ptr @everything
}

define weak_odr protected fastcc void @everything() unnamed_addr nounwind align 32 "key"="value" section ".text.odd" comdat($shared) gc "shadow-stack" prefix i32 7 prologue i8 144 !note !0 {
  ret void
}

declare !note !0 extern_weak cc 10 noundef nonnull align 8 dereferenceable(16) ptr @attributes(ptr noalias align(8) %out, ptr byval([2 x i32]), i8 zeroext range(i8 0, 10), float nofpclass(nan inf), ptr captures(address) initializes((0, 4), (8, 12)) "custom") #1 #2
declare void @variadic(i64, ...) alignstack(8) allocsize(0) "lone"

attributes #0 = { "bss-section"="odd" }
attributes #1 = { nounwind memory(read, argmem: readwrite) uwtable(sync) }
attributes #2 = { alignstack=16 vscale_range(1,16) "no-builtins" }

!0 = !{}

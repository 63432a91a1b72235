; Every kind of type and constant.
%word = type i32
%0 = type { %word, %later }
%later = type <{ i8, i16 }>
%hidden = type opaque
%"with space" = type {}

@integers = global { i1, i1, i8, i8, i16, i16, i64, i128 } { i1 true, i1 0, i8 255, i8 -128, i16 u0xBEEF, i16 s0x7F, i64 18446744073709551615, i128 -170141183460469231731687303715884105728 }
@wide = global [2 x i256] [i256 -1, i256 57896044618658097711785492504343953926634992332820282019728792003956564819967]
@doubles = global [8 x double] [double 0.1, double -0.0, double 1.0e300, double 3.141592653589793, double 0x7FF0000000000000, double 0x7FF4000000000001, double 0x1, double +1234567.0]
@floats = global [4 x float] [float 0.5, float 0x3FB99999A0000000, float 0xFFF4000020000000, float 0x36A0000000000000]
@others = global { half, half, bfloat, x86_fp80, fp128, ppc_fp128 } { half 1.5, half 0xH7E01, bfloat 0xR3F80, x86_fp80 0xK4000C90FDAA22168C235, fp128 0xL00000000000000013FFF000000000000, ppc_fp128 0xM3FF00000000000000000000000000000 }
@structs = global %0 { %word 1, %later <{ i8 2, i16 undef }> }
@empty = global { %"with space", [0 x i8], <{}> } { %"with space" {}, [0 x i8] [], <{}> <{}> }
@unsized = external global %hidden
@bytes = global [3 x i8] [i8 104, i8 105, i8 10]
@unicode = global [2 x i8] c"é"
@vectors = global [4 x <2 x i32>] [<2 x i32> <i32 1, i32 poison>, <2 x i32> <i32 3, i32 3>, <2 x i32> splat (i32 4), <2 x i32> zeroinitializer]
@addresses = global <2 x ptr> <ptr @bytes, ptr @bytes>
@expressions = global { ptr, ptr, i32, ptr, ptr addrspace(1) } {
  ptr getelementptr inbounds nuw ([3 x i8], ptr @bytes, i64 0, i64 2),
  ptr getelementptr inrange(-1, 2) (i8, ptr @bytes, i64 1),
  i32 trunc (i64 sub nsw (i64 ptrtoint (ptr @bytes to i64), i64 ptrtoint (ptr @wide to i64)) to i32),
  ptr inttoptr (i64 4096 to ptr),
  ptr addrspace(1) addrspacecast (ptr @bytes to ptr addrspace(1))
}
@special = global [3 x ptr] [ptr dso_local_equivalent @jump, ptr no_cfi @jump, ptr ptrauth (ptr @jump, i32 0, i64 7)]
@labels = constant [2 x ptr] [ptr blockaddress(@jump, %9), ptr blockaddress(@jump, %named)]

define void @jump(ptr %to) {
  indirectbr ptr %to, [label %9, label %named]
9:
  ret void
named:
  ret void
}

declare <vscale x 4 x i32> @foreign(target("spirv.Image", float, 1, 0), ptr addrspace(5))

; RUN: opt -passes=sandbox-vectorizer -sbvec-passes=regions-from-bbs<pack-reuse,forget-region>
; A pack that is there already, and one of unpacks.
define <2 x i32> @f(i32 %x, i32 %y, <2 x i32> %v) {
  %p0 = insertelement <2 x i32> poison, i32 %x, i64 0
  %p = insertelement <2 x i32> %p0, i32 %y, i64 1
  %q0 = insertelement <2 x i32> poison, i32 %x, i64 0
  %q = insertelement <2 x i32> %q0, i32 %y, i64 1
  %v0 = extractelement <2 x i32> %v, i64 0
  %v1 = extractelement <2 x i32> %v, i64 1
  %r0 = insertelement <2 x i32> poison, i32 %v1, i64 0
  %r = insertelement <2 x i32> %r0, i32 %v0, i64 1
  %sum = add <2 x i32> %p, %q
  %product = mul <2 x i32> %sum, %r
  ret <2 x i32> %product
}

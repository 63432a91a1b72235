; Pointers of space 5 have 32 bits. So the second field lies at 4, and an offset of 2^32 is none.
; RUN: passwalk opt %s -passes=sroa,gvn > out.ll && grep 'ret i32 7' out.ll && ! grep 'ret i32 1' out.ll
; RUN: passwalk opt %s -passes=inline > out.ll && opt-22 -passes=verify -disable-output out.ll && grep 'llvm.memcpy.p5.p5' out.ll
; RUN: sed 's/, addrspace(5)//; s/ptr addrspace(5) %pair/ptr %pair/; s/ptr addrspace(5) %[af]t/ptr null/' %s > bad.ll && ! passwalk opt bad.ll 2> said && grep 'a slot must be' said
target datalayout = "e-p5:32:32-A5"
target triple = "amdgcn-amd-amdhsa"
define i32 @field() {
  %pair = alloca { ptr addrspace(5), i32 }, addrspace(5)
  %ft = getelementptr { ptr addrspace(5), i32 }, ptr addrspace(5) %pair, i32 0, i32 1
  store i32 7, ptr addrspace(5) %ft
  %at = getelementptr i8, ptr addrspace(5) %pair, i32 4
  %value = load i32, ptr addrspace(5) %at
  ret i32 %value
}
define i32 @wraps(ptr addrspace(5) %p) {
  store i32 1, ptr addrspace(5) %p
  %same = getelementptr i8, ptr addrspace(5) %p, i64 4294967296
  store i32 2, ptr addrspace(5) %same
  %value = load i32, ptr addrspace(5) %p
  ret i32 %value
}
define i32 @takes(ptr addrspace(5) byval(i32) %copy) {
  %value = load volatile i32, ptr addrspace(5) %copy
  ret i32 %value
}
define i32 @gives(ptr addrspace(5) %p) {
  %value = call i32 @takes(ptr addrspace(5) byval(i32) %p)
  ret i32 %value
}

; Every ordinary instruction, with its flags, and with no alignments.
define i32 @integers(i32 %a, i32 %b, <2 x i64> %v) {
  %add = add nsw nuw i32 %a, %b
  %sub = sub nsw i32 %add, -1
  %mul = mul i32 %sub, %sub
  %udiv = udiv exact i32 %mul, 2
  %sdiv = sdiv i32 %udiv, 3
  %urem = urem i32 %sdiv, 5
  %srem = srem i32 %urem, 7
  %shl = shl nuw i32 %srem, 1
  %lshr = lshr exact i32 %shl, 1
  %ashr = ashr i32 %lshr, 1
  %and = and i32 %ashr, 255
  %or = or disjoint i32 %and, 256
  %xor = xor <2 x i64> %v, <i64 1, i64 2>
  %less = icmp samesign ult i32 %or, %a
  %lanes = icmp eq <2 x i64> %xor, zeroinitializer
  %picked = select <2 x i1> %lanes, <2 x i64> %v, <2 x i64> %xor
  %frozen = freeze i32 poison
  %result = select i1 %less, i32 %frozen, i32 undef
  ret i32 %result
}

define double @floats(float %x, ptr %p) {
  %neg = fneg nnan float %x
  %add = fadd fast float %neg, 1.0
  %sub = fsub afn arcp nsz float %add, %x
  %mul = fmul reassoc nnan ninf nsz arcp contract afn float %sub, %x
  %div = fdiv float %mul, %x, !fpmath !{float 2.5}
  %rem = frem float %div, %x
  %cmp = fcmp ninf uno float %rem, 0.0
  %wide = fpext contract float %rem to double
  %narrow = fptrunc double %wide to half
  %signed = fptosi half %narrow to i16
  %unsigned = fptoui half %narrow to i16
  %short = trunc nuw nsw i16 %signed to i8
  %zero = zext nneg i8 %short to i64
  %sign = sext i8 %short to i64
  %back = uitofp nneg i64 %zero to double
  %again = sitofp i64 %sign to double
  %bits = bitcast double %again to <2 x i32>
  %number = ptrtoint ptr %p to i64
  %pointer = inttoptr i64 %number to ptr
  %far = addrspacecast ptr %pointer to ptr addrspace(1)
  %result = select nsz i1 %cmp, double %back, double %again
  ret double %result
}

define void @memory(i64 %n, <2 x i64> %offsets, ptr %list) {
  %one = alloca i64
  %many = alloca { i8, [2 x double] }, i64 %n
  %far = alloca i8, align 16, addrspace(5)
  %field = getelementptr inbounds { i8, [2 x double] }, ptr %many, i64 1, i32 1, i64 %n
  %same = getelementptr nusw nuw i8, ptr %one
  %spread = getelementptr i32, ptr %many, <2 x i64> %offsets
  %value = load volatile double, ptr %field, !nontemporal !{i32 1}
  store i64 1, ptr %one
  store volatile <3 x i8> zeroinitializer, ptr %one, align 1
  %seen = load atomic volatile i64, ptr %one syncscope("singlethread") acquire, align 8
  store atomic i64 %seen, ptr %one release, align 8
  %old = atomicrmw volatile umax ptr %one, i64 2 monotonic
  %sum = atomicrmw fadd ptr %field, double 1.0 acq_rel, align 8
  %pair = cmpxchg weak ptr %one, i64 %old, i64 3 seq_cst acquire
  fence syncscope("agent") seq_cst
  %next = va_arg ptr %list, i32
  ret void
}

define { i8, [2 x i32] } @parts(<4 x i32> %v, <vscale x 2 x i8> %s) {
  %lane = extractelement <4 x i32> %v, i8 3
  %new = insertelement <4 x i32> %v, i32 %lane, i64 0
  %mixed = shufflevector <4 x i32> %v, <4 x i32> %new, <3 x i32> <i32 7, i32 poison, i32 0>
  %all = shufflevector <vscale x 2 x i8> %s, <vscale x 2 x i8> poison, <vscale x 2 x i32> zeroinitializer
  %whole = insertvalue { i8, [2 x i32] } undef, i32 %lane, 1, 0
  %part = extractvalue { i8, [2 x i32] } %whole, 1, !note !{}
  ret { i8, [2 x i32] } %whole
}

declare i32 @printf(ptr, ...)

define i32 @calls(ptr %f, ...) {
  %direct = tail call i32 (ptr, ...) @printf(ptr noundef null, double 1.0) nounwind
  %indirect = notail call fast coldcc nofpclass(nan) float %f(i8 signext 1) [ "deopt"(i32 %direct, ptr %f), "other"() ]
  %assembly = call i32 asm sideeffect inteldialect "mov $0, $1", "=r,r"(i32 %direct)
  callbr void asm "", "!i"() to label %on [label %off]
on:
  %last = musttail call i32 (ptr, ...) @printf(ptr %f, ...)
  ret i32 %last
off:
  unreachable
}

define i8 @branches(i8 %x) {
entry:
  switch i8 %x, label %loop [ i8 0, label %done
                              i8 1, label %done ]
loop:
  %i = phi i8 [ %x, %entry ], [ %next, %loop ]
  %next = add i8 %i, 1
  br i1 true, label %loop, label %done, !prof !{!"branch_weights", i32 9, i32 1}
dead:
  %itself = add i8 %itself, %i
  br label %dead
done:
  %result = phi i8 [ 0, %entry ], [ %next, %loop ], [ 0, %entry ]
  ret i8 %result
}

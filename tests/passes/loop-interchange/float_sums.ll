; RUN: opt -passes=loop-interchange
; Under reassoc, s += a * a and s -= a are sums. s = a - s is not: it changes sign each time.
define float @energy(ptr noalias %a) {
entry:
  br label %for.cond
for.cond:
  %j.0 = phi i32 [ 0, %entry ], [ %inc11, %for.end ]
  %s.0 = phi float [ 0.000000e+00, %entry ], [ %s.1, %for.end ]
  %cmp = icmp slt i32 %j.0, 256
  br i1 %cmp, label %for.cond1, label %for.end12
for.cond1:
  %i.0 = phi i32 [ %inc, %for.body3 ], [ 0, %for.cond ]
  %s.1 = phi float [ %2, %for.body3 ], [ %s.0, %for.cond ]
  %cmp2 = icmp slt i32 %i.0, 256
  br i1 %cmp2, label %for.body3, label %for.end
for.body3:
  %idxprom = sext i32 %i.0 to i64
  %idxprom4 = sext i32 %j.0 to i64
  %arrayidx5 = getelementptr inbounds [256 x float], ptr %a, i64 %idxprom, i64 %idxprom4
  %0 = load float, ptr %arrayidx5, align 4
  %idxprom6 = sext i32 %i.0 to i64
  %idxprom8 = sext i32 %j.0 to i64
  %arrayidx9 = getelementptr inbounds [256 x float], ptr %a, i64 %idxprom6, i64 %idxprom8
  %1 = load float, ptr %arrayidx9, align 4
  %2 = call reassoc float @llvm.fmuladd.f32(float %0, float %1, float %s.1)
  %inc = add nsw i32 %i.0, 1
  br label %for.cond1
for.end:
  %inc11 = add nsw i32 %j.0, 1
  br label %for.cond
for.end12:
  ret float %s.0
}
define float @debt(ptr noalias %a) {
entry:
  br label %for.cond
for.cond:
  %j.0 = phi i32 [ 0, %entry ], [ %inc7, %for.end ]
  %s.0 = phi float [ 0.000000e+00, %entry ], [ %s.1, %for.end ]
  %cmp = icmp slt i32 %j.0, 256
  br i1 %cmp, label %for.cond1, label %for.end8
for.cond1:
  %i.0 = phi i32 [ %inc, %for.body3 ], [ 0, %for.cond ]
  %s.1 = phi float [ %sub, %for.body3 ], [ %s.0, %for.cond ]
  %cmp2 = icmp slt i32 %i.0, 256
  br i1 %cmp2, label %for.body3, label %for.end
for.body3:
  %idxprom = sext i32 %i.0 to i64
  %idxprom4 = sext i32 %j.0 to i64
  %arrayidx5 = getelementptr inbounds [256 x float], ptr %a, i64 %idxprom, i64 %idxprom4
  %0 = load float, ptr %arrayidx5, align 4
  %sub = fsub reassoc float %s.1, %0
  %inc = add nsw i32 %i.0, 1
  br label %for.cond1
for.end:
  %inc7 = add nsw i32 %j.0, 1
  br label %for.cond
for.end8:
  ret float %s.0
}
define float @seesaw(ptr noalias %a) {
entry:
  br label %for.cond
for.cond:
  %j.0 = phi i32 [ 0, %entry ], [ %inc7, %for.end ]
  %s.0 = phi float [ 0.000000e+00, %entry ], [ %s.1, %for.end ]
  %cmp = icmp slt i32 %j.0, 256
  br i1 %cmp, label %for.cond1, label %for.end8
for.cond1:
  %i.0 = phi i32 [ %inc, %for.body3 ], [ 0, %for.cond ]
  %s.1 = phi float [ %sub, %for.body3 ], [ %s.0, %for.cond ]
  %cmp2 = icmp slt i32 %i.0, 256
  br i1 %cmp2, label %for.body3, label %for.end
for.body3:
  %idxprom = sext i32 %i.0 to i64
  %idxprom4 = sext i32 %j.0 to i64
  %arrayidx5 = getelementptr inbounds [256 x float], ptr %a, i64 %idxprom, i64 %idxprom4
  %0 = load float, ptr %arrayidx5, align 4
  %sub = fsub reassoc float %0, %s.1
  %inc = add nsw i32 %i.0, 1
  br label %for.cond1
for.end:
  %inc7 = add nsw i32 %j.0, 1
  br label %for.cond
for.end8:
  ret float %s.0
}
declare float @llvm.fmuladd.f32(float, float, float)

; RUN: opt -passes=loop-interchange
; The record of the outer counter follows it into the new inner loop. The pointer starts anew for each column.
define void @f(ptr %a) !dbg !3 {
entry:
  br label %columns
columns:
  %j = phi i32 [ 0, %entry ], [ %j.next, %latch ]
    #dbg_value(i32 %j, !4, !DIExpression(), !5)
  %top = getelementptr inbounds i32, ptr %a, i32 %j
  %unused = mul i32 %j, %j
  br label %rows
rows:
  %i = phi i32 [ 0, %columns ], [ %i.next, %rows ]
  %p = phi ptr [ %top, %columns ], [ %below, %rows ]
    #dbg_value(i32 %unused, !4, !DIExpression(), !5)
  store i32 %j, ptr %p
  %below = getelementptr inbounds i32, ptr %p, i64 64
  %i.next = add nsw i32 %i, 1
  %more.rows = icmp slt i32 %i.next, 64
  br i1 %more.rows, label %rows, label %latch
latch:
  %j.next = add nsw i32 %j, 1
  %more.columns = icmp slt i32 %j.next, 64
  br i1 %more.columns, label %columns, label %done
done:
  ret void
}

!llvm.dbg.cu = !{!0}
!llvm.module.flags = !{!2}
!0 = distinct !DICompileUnit(language: DW_LANG_C11, file: !1, emissionKind: FullDebug)
!1 = !DIFile(filename: "loop.c", directory: "")
!2 = !{i32 2, !"Debug Info Version", i32 3}
!3 = distinct !DISubprogram(name: "f", file: !1, line: 1, type: !DISubroutineType(types: !{}), spFlags: DISPFlagDefinition, unit: !0)
!4 = !DILocalVariable(name: "j", scope: !3, file: !1, line: 2, type: !DIBasicType(name: "int", size: 32, encoding: DW_ATE_signed))
!5 = !DILocation(line: 2, scope: !3)

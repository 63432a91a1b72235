; RUN: opt -passes=indvars
; The records follow the counter, and do not keep the narrow one alive.
define i32 @f(ptr %a, i32 %n) !dbg !3 {
entry:
  br label %loop
loop:
  %i = phi i32 [ 0, %entry ], [ %next, %loop ]
    #dbg_value(i32 %i, !4, !DIExpression(), !5)
  %p = getelementptr inbounds i32, ptr %a, i32 %i
  store i32 %n, ptr %p
  %next = add nsw i32 %i, 1
  %more = icmp slt i32 %next, %n
  br i1 %more, label %loop, label %done
done:
    #dbg_value(i32 %next, !4, !DIExpression(), !5)
  ret i32 0
}

!llvm.dbg.cu = !{!0}
!llvm.module.flags = !{!2}
!0 = distinct !DICompileUnit(language: DW_LANG_C11, file: !1, emissionKind: FullDebug)
!1 = !DIFile(filename: "loop.c", directory: "")
!2 = !{i32 2, !"Debug Info Version", i32 3}
!3 = distinct !DISubprogram(name: "f", file: !1, line: 1, type: !DISubroutineType(types: !{}), spFlags: DISPFlagDefinition, unit: !0)
!4 = !DILocalVariable(name: "i", scope: !3, file: !1, line: 2, type: !DIBasicType(name: "int", size: 32, encoding: DW_ATE_signed))
!5 = !DILocation(line: 2, scope: !3)

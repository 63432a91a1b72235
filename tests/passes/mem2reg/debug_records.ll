; RUN: opt -passes=mem2reg
; The declaration becomes a value record at each store and at each phi.
define i32 @f(i1 %c) !dbg !3 {
entry:
  %x = alloca i32
    #dbg_declare(ptr %x, !6, !DIExpression(), !5)
  store i32 0, ptr %x
  br i1 %c, label %then, label %end
then:
  store i32 1, ptr %x
  br label %end
end:
  %v = load i32, ptr %x
  ret i32 %v
}

!llvm.dbg.cu = !{!0}
!llvm.module.flags = !{!2}
!0 = distinct !DICompileUnit(language: DW_LANG_C11, file: !1, emissionKind: FullDebug)
!1 = !DIFile(filename: "f.c", directory: "")
!2 = !{i32 2, !"Debug Info Version", i32 3}
!3 = distinct !DISubprogram(name: "f", file: !1, line: 1, type: !4, spFlags: DISPFlagDefinition, unit: !0)
!4 = !DISubroutineType(types: !{})
!5 = !DILocation(line: 2, scope: !3)
!6 = !DILocalVariable(name: "x", scope: !3, type: !7)
!7 = !DIBasicType(name: "int", size: 32, encoding: DW_ATE_signed)

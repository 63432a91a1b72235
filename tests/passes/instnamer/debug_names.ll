; RUN: opt -passes=instnamer
define i32 @twice(i32 %0) !dbg !3 {
  %2 = alloca i32
  %3 = alloca i32
  %4 = alloca i32
  store i32 %0, ptr %2
    #dbg_declare(ptr %2, !6, !DIExpression(), !8)
    #dbg_declare(ptr %3, !7, !DIExpression(), !8)
  %5 = load i32, ptr %2
  %6 = load i32, ptr %2
  %7 = add i32 %5, %6
  store i32 %7, ptr %3
  br label %8

8:
  %9 = load i32, ptr %3
  ret i32 %9
}

!llvm.dbg.cu = !{!0}
!llvm.module.flags = !{!2}
!0 = distinct !DICompileUnit(language: DW_LANG_C11, file: !1, emissionKind: FullDebug)
!1 = !DIFile(filename: "twice.c", directory: ".")
!2 = !{i32 2, !"Debug Info Version", i32 3}
!3 = distinct !DISubprogram(name: "twice", file: !1, type: !4, spFlags: DISPFlagDefinition, unit: !0)
!4 = !DISubroutineType(types: !{!5, !5})
!5 = !DIBasicType(name: "int", size: 32, encoding: DW_ATE_signed)
!6 = !DILocalVariable(name: "n", arg: 1, scope: !3, type: !5)
!7 = !DILocalVariable(name: "sum", scope: !3, type: !5)
!8 = !DILocation(line: 1, scope: !3)

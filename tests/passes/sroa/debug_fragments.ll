; RUN: opt -passes=sroa
; Each part describes its own bits of the variable.
define i32 @f(i32 %a, i32 %b) !dbg !3 {
  %pair = alloca { i32, i32 }
    #dbg_declare(ptr %pair, !6, !DIExpression(), !5)
  %second = getelementptr i8, ptr %pair, i64 4
  store i32 %a, ptr %pair
  store i32 %b, ptr %second
  %x = load i32, ptr %pair
  %y = load i32, ptr %second
  %sum = add i32 %x, %y
  ret i32 %sum
}

!llvm.dbg.cu = !{!0}
!llvm.module.flags = !{!2}
!0 = distinct !DICompileUnit(language: DW_LANG_C11, file: !1, emissionKind: FullDebug)
!1 = !DIFile(filename: "f.c", directory: "")
!2 = !{i32 2, !"Debug Info Version", i32 3}
!3 = distinct !DISubprogram(name: "f", file: !1, line: 1, type: !4, spFlags: DISPFlagDefinition, unit: !0)
!4 = !DISubroutineType(types: !{})
!5 = !DILocation(line: 2, scope: !3)
!6 = !DILocalVariable(name: "pair", scope: !3, type: !7)
!7 = !DIDerivedType(tag: DW_TAG_typedef, name: "Pair", baseType: !8)
!8 = !DICompositeType(tag: DW_TAG_structure_type, size: 64, elements: !{})

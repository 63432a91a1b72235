; Declarations, attribute groups, comdats and metadata were all left behind.
@.str = private constant [3 x i8] c"%d\00", !dbg !0

define linkonce_odr void @show(i32 noundef %x) #0 comdat personality ptr @__gxx_personality_v0 !dbg !10 {
    #dbg_value(i32 %x, !11, !DIExpression(), !12)
  call void @llvm.dbg.value(metadata i32 %x, metadata !11, metadata !DIExpression()), !dbg !12
  call void @llvm.experimental.noalias.scope.decl(metadata !13)
  %out = load ptr, ptr @stdout, !tbaa !1, !nonnull !2
  %size = call i32 @llvm.abs.i32(i32 %x, i1 false)
  %small = call i8 @llvm.smax(i8 1, i8 2)
  %large = call i64 @llvm.smax(i64 1, i64 2)
  call i32 (ptr, ptr, ...) @fprintf(ptr %out, ptr @.str, i32 %size) #1, !dbg !12
  call void @qsort(ptr null, i64 0, i64 1, ptr @strcmp)
  ret void
}

!notes = !{!2, !20}
!1 = !{!21, !{!2}}
!2 = !{}

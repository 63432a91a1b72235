%same = type { i32 }
%differs = type { i8 }
%holder = type { %differs }
%later = type opaque

$inline = comdat any

@.str = private constant [2 x i8] c"a\00"
@0 = private constant i8 0
@choice = weak global i32 1
@llvm.global_ctors = appending global [1 x { i32, ptr, ptr }] [{ i32, ptr, ptr } { i32 1, ptr @helper, ptr null }]

declare i32 @from_b(ptr, ptr)

define internal void @helper() #0 {
  %a = alloca { %same, %holder }
  call i32 @from_b(ptr @.str, ptr @0), !note !1
  ret void
}

define linkonce_odr i32 @inline() comdat {
  ret i32 1
}

attributes #0 = { nounwind }

!llvm.module.flags = !{!0}
!0 = !{i32 1, !"wchar_size", i32 4}
!1 = !{!"from a"}

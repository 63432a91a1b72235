%same = type { i32 }
%differs = type { i64 }
%holder = type { %differs }
%later = type { double }

$inline = comdat any

@.str = private constant [2 x i8] c"b\00"
@0 = private constant i8 1
@choice = global i32 2
@llvm.global_ctors = appending global [1 x { i32, ptr, ptr }] [{ i32, ptr, ptr } { i32 2, ptr @helper, ptr null }]

define void @helper() #0 {
  %b = alloca { %same, %holder, %later }
  call i32 @from_b(ptr @.str, ptr @0), !note !1
  ret void
}

define i32 @from_b(ptr %p, ptr %q) {
  %result = call i32 @inline()
  ret i32 %result
}

define linkonce_odr i32 @inline() comdat {
  ret i32 2
}

attributes #0 = { cold }

!llvm.module.flags = !{!0}
!0 = !{i32 1, !"wchar_size", i32 4}
!1 = !{!"from b"}

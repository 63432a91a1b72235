@vtable for Shape = constant ptr null

define dso_local noundef i32 @square(int)(i32 noundef %0) {
  ret i32 %0
}

define i32 @main() {
  %1 = call i32 @std::max<int>(int const&, int const&)(ptr null, ptr null)
  %2 = call i32 @square(int)(i32 3)
  ret i32 %1
}

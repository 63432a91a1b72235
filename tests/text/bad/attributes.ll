declare void @misplaced(i32 nounwind)
declare void @untyped(ptr byval)
declare void @sizeless(ptr dereferenceable(many))
declare void @backwards() memory(read: argmem)
declare range(0, 10) i32 @no_type()
@local = thread_local(fast) global i32 0

attributes #0 = { nounwnid }
declare void @crooked() alignstack(3)

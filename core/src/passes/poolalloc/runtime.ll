; The pool allocator. The pass copies the functions that a program needs into its module.
;
; A pool takes memory from malloc in slabs, each larger than the last, and hands it out side
; by side, with no header between objects. The pass picks one of three kinds for each pool:
;
;   nothing is freed      poolalloc_bump    moves a pointer along the slab
;   one size              poolalloc         reuses a freed object, or else does the same
;   many sizes, realloc   poolalloc_any     cuts slabs into pages, each for objects of one size
;
; An object that is too large for this comes from malloc. The first two kinds keep it on a list, since
; the pass may have dropped its free.
;
; One function of the program may serve several pools. So the routines for each kind also take pools
; of the kinds above it, and a null pool, which stands for the C library's own heap.

; 0 next    the first unused byte of the newest slab
; 1 end     where that slab ends
; 2 free    the last object freed, which holds the one before; for many sizes, the table of bins
; 3 slabs   the newest slab
; 4 large   the newest large block
; 5 mask    the objects' alignment, less one
; 6 kind    0, 1 or 2, in the order above
%passwalk.pool = type { ptr, ptr, ptr, ptr, ptr, i64, i64 }

; The older slab, and how many bytes follow this header.
%passwalk.slab = type { ptr, i64 }

; The older large block, and padding.
%passwalk.block = type { ptr, i64 }

; `next`, `end` and `free` as in a pool, for the objects of one size.
%passwalk.bin = type { ptr, ptr, ptr }

declare ptr @malloc(i64)
declare ptr @calloc(i64, i64)
declare ptr @realloc(ptr, i64)
declare void @free(ptr)
declare void @llvm.memset.p0.i64(ptr, i8, i64, i1)
declare void @llvm.memcpy.p0.p0.i64(ptr, ptr, i64, i1)

; ---- A pool's life ----

define internal void @poolinit(ptr %pool, i64 %kind, i64 %alignment) nounwind {
entry:
  call void @llvm.memset.p0.i64(ptr %pool, i8 0, i64 40, i1 false)
  %mask = sub i64 %alignment, 1
  %mask.field = getelementptr %passwalk.pool, ptr %pool, i32 0, i32 5
  store i64 %mask, ptr %mask.field, align 8
  %kind.field = getelementptr %passwalk.pool, ptr %pool, i32 0, i32 6
  store i64 %kind, ptr %kind.field, align 8
  ret void
}

define internal i1 @pool.is_kind(ptr %pool, i64 %wanted) nounwind {
entry:
  %is.system = icmp eq ptr %pool, null
  br i1 %is.system, label %system, label %pooled
system:
  ret i1 false
pooled:
  %kind.field = getelementptr %passwalk.pool, ptr %pool, i32 0, i32 6
  %kind = load i64, ptr %kind.field, align 8
  %is.wanted = icmp eq i64 %kind, %wanted
  ret i1 %is.wanted
}

define internal void @pooldestroy(ptr %pool) nounwind {
entry:
  %slabs.field = getelementptr %passwalk.pool, ptr %pool, i32 0, i32 3
  call void @pool.free_chain(ptr %slabs.field)
  %large.field = getelementptr %passwalk.pool, ptr %pool, i32 0, i32 4
  call void @pool.free_chain(ptr %large.field)
  ret void
}

; A pool that comes and goes many times keeps its newest slab in a spare variable. Giving that back to
; malloc each time, and perhaps to the system, would cost more than the pool saves.
define internal void @pooladopt(ptr %pool, ptr %spare) nounwind {
entry:
  %slab = load ptr, ptr %spare, align 8
  %is.none = icmp eq ptr %slab, null
  br i1 %is.none, label %done, label %adopt
adopt:
  store ptr null, ptr %spare, align 8
  %slabs.field = getelementptr %passwalk.pool, ptr %pool, i32 0, i32 3
  store ptr %slab, ptr %slabs.field, align 8
  %length.field = getelementptr %passwalk.slab, ptr %slab, i32 0, i32 1
  %length = load i64, ptr %length.field, align 8
  %next = getelementptr %passwalk.slab, ptr %slab, i32 1
  store ptr %next, ptr %pool, align 8
  %end = getelementptr i8, ptr %next, i64 %length
  %end.field = getelementptr %passwalk.pool, ptr %pool, i32 0, i32 1
  store ptr %end, ptr %end.field, align 8
  br label %done
done:
  ret void
}

define internal void @poolspare(ptr %pool, ptr %spare) nounwind {
entry:
  %slabs.field = getelementptr %passwalk.pool, ptr %pool, i32 0, i32 3
  %slab = load ptr, ptr %slabs.field, align 8
  %other = load ptr, ptr %spare, align 8
  %has.slab = icmp ne ptr %slab, null
  %has.room = icmp eq ptr %other, null
  %keeps = and i1 %has.slab, %has.room
  br i1 %keeps, label %keep, label %done
keep:
  %older = load ptr, ptr %slab, align 8
  store ptr %older, ptr %slabs.field, align 8
  store ptr null, ptr %slab, align 8
  store ptr %slab, ptr %spare, align 8
  br label %done
done:
  ret void
}

; Slabs and large blocks both begin with a pointer to the older one.
define internal void @pool.free_chain(ptr %field) nounwind {
entry:
  %newest = load ptr, ptr %field, align 8
  br label %test
test:
  %link = phi ptr [ %newest, %entry ], [ %older, %release ]
  %is.end = icmp eq ptr %link, null
  br i1 %is.end, label %done, label %release
release:
  %older = load ptr, ptr %link, align 8
  call void @free(ptr %link)
  br label %test
done:
  ret void
}

; ---- Pools in which nothing is freed ----

define internal ptr @poolalloc_bump(ptr %pool, i64 %size) nounwind {
entry:
  %is.system = icmp eq ptr %pool, null
  br i1 %is.system, label %system, label %pooled
system:
  %plain = call ptr @malloc(i64 %size)
  ret ptr %plain
pooled:
  %aligned = call i64 @pool.round(ptr %pool, i64 %size)
  %rounded = call i64 @pool.stagger(i64 %aligned)
  %object = call ptr @pool.take(ptr %pool, i64 %rounded)
  %is.full = icmp eq ptr %object, null
  br i1 %is.full, label %full, label %done
done:
  ret ptr %object
full:
  %fresh = call ptr @pool.grow(ptr %pool, i64 %rounded)
  ret ptr %fresh
}

; Rounds up to the alignment. As with malloc, a size of 0 still gets an address of its own. A size
; so large that rounding would wrap around stays as it is, and malloc then refuses it.
define internal i64 @pool.round(ptr %pool, i64 %size) nounwind {
entry:
  %mask.field = getelementptr %passwalk.pool, ptr %pool, i32 0, i32 5
  %mask = load i64, ptr %mask.field, align 8
  %is.empty = icmp eq i64 %size, 0
  %wanted = select i1 %is.empty, i64 1, i64 %size
  %last = sub i64 %wanted, 1
  %last.padded = or i64 %last, %mask
  %rounded = add i64 %last.padded, 1
  %wraps = icmp eq i64 %rounded, 0
  %result = select i1 %wraps, i64 %size, i64 %rounded
  ret i64 %result
}

; Objects a multiple of 128 bytes apart would compete for few sets of the cache, so such a size grows
; by 16, as it does with malloc's header.
define internal i64 @pool.stagger(i64 %size) nounwind {
entry:
  %rest = and i64 %size, 127
  %is.round = icmp eq i64 %rest, 0
  %gap = select i1 %is.round, i64 16, i64 0
  %result = or i64 %size, %gap
  ret i64 %result
}

; The next unused bytes of a pool or a bin, or null if too few are left.
define internal ptr @pool.take(ptr %from, i64 %size) nounwind {
entry:
  %next = load ptr, ptr %from, align 8
  %end.field = getelementptr %passwalk.bin, ptr %from, i32 0, i32 1
  %end = load ptr, ptr %end.field, align 8
  %next.address = ptrtoint ptr %next to i64
  %end.address = ptrtoint ptr %end to i64
  %room = sub i64 %end.address, %next.address
  %fits = icmp ule i64 %size, %room
  br i1 %fits, label %take, label %full
take:
  %after = getelementptr i8, ptr %next, i64 %size
  store ptr %after, ptr %from, align 8
  ret ptr %next
full:
  ret ptr null
}

define internal ptr @pool.grow(ptr %pool, i64 %size) nounwind noinline {
entry:
  %is.large = icmp ugt i64 %size, 1024
  br i1 %is.large, label %large, label %small
large:
  %block = call ptr @pool.large(ptr %pool, i64 %size)
  ret ptr %block
small:
  %object = call ptr @pool.slab(ptr %pool, i64 %size)
  ret ptr %object
}

; Starts a slab, and gives its first object. Slabs double from 256 bytes to 64 MiB, so a small pool
; stays small and a large one has few slabs. A pool of many sizes starts with 16 pages and grows
; fourfold: each free searches its slabs, and among several small ones the processor would guess wrong.
define internal ptr @pool.slab(ptr %pool, i64 %size) nounwind {
entry:
  %slabs.field = getelementptr %passwalk.pool, ptr %pool, i32 0, i32 3
  %older = load ptr, ptr %slabs.field, align 8
  %has.pages = call i1 @pool.is_kind(ptr %pool, i64 2)
  %is.first = icmp eq ptr %older, null
  br i1 %is.first, label %first, label %grow
first:
  %least = select i1 %has.pages, i64 66560, i64 256
  br label %allocate
grow:
  %older.length.field = getelementptr %passwalk.slab, ptr %older, i32 0, i32 1
  %older.length = load i64, ptr %older.length.field, align 8
  %factor = select i1 %has.pages, i64 4, i64 2
  %grown = mul i64 %older.length, %factor
  %is.huge = icmp ugt i64 %grown, 67108864
  %capped = select i1 %is.huge, i64 67108864, i64 %grown
  br label %allocate
allocate:
  %usual = phi i64 [ %least, %first ], [ %capped, %grow ]
  %is.short = icmp ult i64 %usual, %size
  %length = select i1 %is.short, i64 %size, i64 %usual
  %with.header = add i64 %length, 16
  %slab = call ptr @malloc(i64 %with.header)
  %has.failed = icmp eq ptr %slab, null
  br i1 %has.failed, label %failed, label %link
link:
  store ptr %older, ptr %slab, align 8
  %length.field = getelementptr %passwalk.slab, ptr %slab, i32 0, i32 1
  store i64 %length, ptr %length.field, align 8
  store ptr %slab, ptr %slabs.field, align 8
  %object = getelementptr %passwalk.slab, ptr %slab, i32 1
  %next = getelementptr i8, ptr %object, i64 %size
  store ptr %next, ptr %pool, align 8
  %end = getelementptr i8, ptr %object, i64 %length
  %end.field = getelementptr %passwalk.pool, ptr %pool, i32 0, i32 1
  store ptr %end, ptr %end.field, align 8
  ret ptr %object
failed:
  ret ptr null
}

; ---- Pools of objects of one size ----

define internal ptr @poolalloc(ptr %pool, i64 %size) nounwind {
entry:
  %is.system = icmp eq ptr %pool, null
  br i1 %is.system, label %system, label %pooled
system:
  %plain = call ptr @malloc(i64 %size)
  ret ptr %plain
pooled:
  %reused = call ptr @pool.pop(ptr %pool)
  %is.none = icmp eq ptr %reused, null
  br i1 %is.none, label %new, label %done
done:
  ret ptr %reused
new:
  %object = call ptr @poolalloc_bump(ptr %pool, i64 %size)
  ret ptr %object
}

; What frees is never inlined. The bytes may come back as another type, and only a call keeps
; type-based alias analysis from moving an access of the old object past one of the new.
define internal void @poolfree(ptr %pool, ptr %object) nounwind noinline {
entry:
  %is.system = icmp eq ptr %pool, null
  br i1 %is.system, label %system, label %pooled
system:
  call void @free(ptr %object)
  ret void
pooled:
  %is.null = icmp eq ptr %object, null
  %only.bumps = call i1 @pool.is_kind(ptr %pool, i64 0)
  %is.needless = or i1 %is.null, %only.bumps
  br i1 %is.needless, label %done, label %push
push:
  call void @pool.push(ptr %pool, ptr %object)
  br label %done
done:
  ret void
}

; A freed object holds the link of the free list itself.
define internal void @pool.push(ptr %onto, ptr %object) nounwind {
entry:
  %free.field = getelementptr %passwalk.bin, ptr %onto, i32 0, i32 2
  %rest = load ptr, ptr %free.field, align 8
  store ptr %rest, ptr %object, align 8
  store ptr %object, ptr %free.field, align 8
  ret void
}

define internal ptr @pool.pop(ptr %from) nounwind {
entry:
  %free.field = getelementptr %passwalk.bin, ptr %from, i32 0, i32 2
  %object = load ptr, ptr %free.field, align 8
  %is.none = icmp eq ptr %object, null
  br i1 %is.none, label %done, label %unlink
unlink:
  %rest = load ptr, ptr %object, align 8
  store ptr %rest, ptr %free.field, align 8
  br label %done
done:
  ret ptr %object
}

; ---- Pools of objects of many sizes ----
;
; A page is 4160 bytes, and its first 16 say how large its objects are. (With 4096, all those would
; compete for one set of the cache.) There is a bin for each multiple of 8 up to 256, and of 64 up to
; 1024. The table of those 45 is made when it is first needed.

define internal ptr @poolalloc_any(ptr %pool, i64 %size) nounwind {
entry:
  %is.mine = call i1 @pool.is_kind(ptr %pool, i64 2)
  br i1 %is.mine, label %pooled, label %simpler
simpler:
  %plain = call ptr @poolalloc(ptr %pool, i64 %size)
  ret ptr %plain
pooled:
  %is.large = icmp ugt i64 %size, 1024
  br i1 %is.large, label %large, label %small
large:
  %block = call ptr @malloc(i64 %size)
  ret ptr %block
small:
  %bins.field = getelementptr %passwalk.pool, ptr %pool, i32 0, i32 2
  %bins = load ptr, ptr %bins.field, align 8
  %lacks.bins = icmp eq ptr %bins, null
  br i1 %lacks.bins, label %make.bins, label %reuse
make.bins:
  %new.bins = call ptr @pool.large_zeros(ptr %pool, i64 1080)
  store ptr %new.bins, ptr %bins.field, align 8
  %bins.failed = icmp eq ptr %new.bins, null
  br i1 %bins.failed, label %done, label %reuse
reuse:
  %rounded = call i64 @pool.size_class(ptr %pool, i64 %size)
  %bin = call ptr @pool.bin(ptr %pool, i64 %rounded)
  %reused = call ptr @pool.pop(ptr %bin)
  %is.none = icmp eq ptr %reused, null
  br i1 %is.none, label %take, label %done
take:
  %taken = call ptr @pool.take(ptr %bin, i64 %rounded)
  %is.full = icmp eq ptr %taken, null
  br i1 %is.full, label %make.page, label %done
make.page:
  %page = call ptr @pool.page(ptr %pool)
  %page.failed = icmp eq ptr %page, null
  br i1 %page.failed, label %done, label %start.page
start.page:
  store i64 %rounded, ptr %page, align 8
  %first = getelementptr i8, ptr %page, i64 16
  %next = getelementptr i8, ptr %first, i64 %rounded
  store ptr %next, ptr %bin, align 8
  %end = getelementptr i8, ptr %page, i64 4160
  %end.field = getelementptr %passwalk.bin, ptr %bin, i32 0, i32 1
  store ptr %end, ptr %end.field, align 8
  br label %done
done:
  %object = phi ptr [ null, %make.bins ], [ %reused, %reuse ], [ %taken, %take ], [ null, %make.page ], [ %first, %start.page ]
  ret ptr %object
}

define internal void @poolfree_any(ptr %pool, ptr %object) nounwind noinline {
entry:
  %is.mine = call i1 @pool.is_kind(ptr %pool, i64 2)
  br i1 %is.mine, label %pooled, label %simpler
simpler:
  call void @poolfree(ptr %pool, ptr %object)
  ret void
pooled:
  %is.null = icmp eq ptr %object, null
  br i1 %is.null, label %done, label %measure
measure:
  %size = call i64 @pool.size_of(ptr %pool, ptr %object)
  %is.large = icmp eq i64 %size, 0
  br i1 %is.large, label %large, label %small
small:
  %bin = call ptr @pool.bin(ptr %pool, i64 %size)
  call void @pool.push(ptr %bin, ptr %object)
  br label %done
large:
  call void @free(ptr %object)
  br label %done
done:
  ret void
}

; As glibc's realloc: null is a new object, a size of 0 frees, and a failure keeps the old object.
define internal ptr @poolrealloc(ptr %pool, ptr %old, i64 %size) nounwind noinline {
entry:
  %is.system = icmp eq ptr %pool, null
  br i1 %is.system, label %system, label %pooled
system:
  %plain = call ptr @realloc(ptr %old, i64 %size)
  ret ptr %plain
pooled:
  %is.null = icmp eq ptr %old, null
  br i1 %is.null, label %new, label %exists
new:
  %object = call ptr @poolalloc_any(ptr %pool, i64 %size)
  ret ptr %object
exists:
  %is.empty = icmp eq i64 %size, 0
  br i1 %is.empty, label %release, label %measure
release:
  call void @poolfree_any(ptr %pool, ptr %old)
  ret ptr null
measure:
  %old.size = call i64 @pool.size_of(ptr %pool, ptr %old)
  %is.large = icmp eq i64 %old.size, 0
  br i1 %is.large, label %large, label %small
small:
  %fits = icmp ule i64 %size, %old.size
  br i1 %fits, label %stay, label %move
stay:
  ret ptr %old
move:
  %moved = call ptr @poolalloc_any(ptr %pool, i64 %size)
  %move.failed = icmp eq ptr %moved, null
  br i1 %move.failed, label %failed, label %copy
copy:
  call void @llvm.memcpy.p0.p0.i64(ptr %moved, ptr %old, i64 %old.size, i1 false)
  call void @poolfree_any(ptr %pool, ptr %old)
  ret ptr %moved
large:
  %resized = call ptr @realloc(ptr %old, i64 %size)
  ret ptr %resized
failed:
  ret ptr null
}

define internal ptr @pool.page(ptr %pool) nounwind noinline {
entry:
  %page = call ptr @pool.take(ptr %pool, i64 4160)
  %is.full = icmp eq ptr %page, null
  br i1 %is.full, label %full, label %done
done:
  ret ptr %page
full:
  %fresh = call ptr @pool.slab(ptr %pool, i64 4160)
  ret ptr %fresh
}

define internal i64 @pool.size_class(ptr %pool, i64 %size) nounwind {
entry:
  %fine = call i64 @pool.round(ptr %pool, i64 %size)
  %padded = add i64 %size, 63
  %coarse = and i64 %padded, -64
  %is.small = icmp ule i64 %size, 256
  %class = select i1 %is.small, i64 %fine, i64 %coarse
  ret i64 %class
}

define internal ptr @pool.bin(ptr %pool, i64 %rounded) nounwind {
entry:
  %bins.field = getelementptr %passwalk.pool, ptr %pool, i32 0, i32 2
  %bins = load ptr, ptr %bins.field, align 8
  %fine = lshr i64 %rounded, 3
  %steps = lshr i64 %rounded, 6
  %coarse = add i64 %steps, 28
  %is.small = icmp ule i64 %rounded, 256
  %index = select i1 %is.small, i64 %fine, i64 %coarse
  %bin = getelementptr %passwalk.bin, ptr %bins, i64 %index
  ret ptr %bin
}

; What the object's page says, or 0 for a large object, which is in no slab. The newest slab is
; most of the pool, so the search is short.
define internal i64 @pool.size_of(ptr %pool, ptr %object) nounwind {
entry:
  %address = ptrtoint ptr %object to i64
  %slabs.field = getelementptr %passwalk.pool, ptr %pool, i32 0, i32 3
  br label %advance
advance:
  %link = phi ptr [ %slabs.field, %entry ], [ %slab, %test ]
  %slab = load ptr, ptr %link, align 8
  %is.end = icmp eq ptr %slab, null
  br i1 %is.end, label %large, label %test
test:
  %pages = getelementptr %passwalk.slab, ptr %slab, i32 1
  %pages.address = ptrtoint ptr %pages to i64
  %offset = sub i64 %address, %pages.address
  %length.field = getelementptr %passwalk.slab, ptr %slab, i32 0, i32 1
  %length = load i64, ptr %length.field, align 8
  %is.inside = icmp ult i64 %offset, %length
  br i1 %is.inside, label %found, label %advance
found:
  %in.page = urem i64 %offset, 4160
  %page.offset = sub i64 %offset, %in.page
  %page = getelementptr i8, ptr %pages, i64 %page.offset
  %size = load i64, ptr %page, align 8
  ret i64 %size
large:
  ret i64 0
}

; ---- Large objects ----

define internal ptr @pool.large(ptr %pool, i64 %size) nounwind {
entry:
  %with.header = call i64 @pool.with_header(i64 %size)
  %block = call ptr @malloc(i64 %with.header)
  %object = call ptr @pool.link(ptr %pool, ptr %block)
  ret ptr %object
}

; The system's calloc can give zeros without touching them.
define internal ptr @pool.large_zeros(ptr %pool, i64 %size) nounwind {
entry:
  %with.header = call i64 @pool.with_header(i64 %size)
  %block = call ptr @calloc(i64 1, i64 %with.header)
  %object = call ptr @pool.link(ptr %pool, ptr %block)
  ret ptr %object
}

define internal i64 @pool.with_header(i64 %size) nounwind {
entry:
  %sum = add i64 %size, 16
  %wraps = icmp ult i64 %sum, %size
  %result = select i1 %wraps, i64 %size, i64 %sum
  ret i64 %result
}

; Puts a block first on the pool's list, and gives its object. Null stays null.
define internal ptr @pool.link(ptr %pool, ptr %block) nounwind {
entry:
  %has.failed = icmp eq ptr %block, null
  br i1 %has.failed, label %failed, label %link
link:
  %large.field = getelementptr %passwalk.pool, ptr %pool, i32 0, i32 4
  %older = load ptr, ptr %large.field, align 8
  store ptr %older, ptr %block, align 8
  store ptr %block, ptr %large.field, align 8
  %object = getelementptr %passwalk.block, ptr %block, i32 1
  ret ptr %object
failed:
  ret ptr null
}

; ---- calloc, for each kind of pool ----

define internal ptr @poolcalloc(ptr %pool, i64 %count, i64 %each) nounwind {
entry:
  %is.mine = call i1 @pool.is_kind(ptr %pool, i64 1)
  br i1 %is.mine, label %pooled, label %simpler
simpler:
  %plain = call ptr @poolcalloc_bump(ptr %pool, i64 %count, i64 %each)
  ret ptr %plain
pooled:
  %size = mul i64 %count, %each
  %object = call ptr @poolalloc(ptr %pool, i64 %size)
  call void @pool.clear(ptr %object, i64 %size)
  ret ptr %object
}

define internal ptr @poolcalloc_bump(ptr %pool, i64 %count, i64 %each) nounwind {
entry:
  %is.system = icmp eq ptr %pool, null
  br i1 %is.system, label %system, label %pooled
system:
  %plain = call ptr @calloc(i64 %count, i64 %each)
  ret ptr %plain
pooled:
  %size = call i64 @pool.product(i64 %count, i64 %each)
  %is.large = icmp ugt i64 %size, 1024
  br i1 %is.large, label %large, label %small
large:
  %block = call ptr @pool.large_zeros(ptr %pool, i64 %size)
  ret ptr %block
small:
  %object = call ptr @poolalloc_bump(ptr %pool, i64 %size)
  call void @pool.clear(ptr %object, i64 %size)
  ret ptr %object
}

define internal ptr @poolcalloc_any(ptr %pool, i64 %count, i64 %each) nounwind {
entry:
  %is.mine = call i1 @pool.is_kind(ptr %pool, i64 2)
  br i1 %is.mine, label %pooled, label %simpler
simpler:
  %plain = call ptr @poolcalloc(ptr %pool, i64 %count, i64 %each)
  ret ptr %plain
pooled:
  %size = call i64 @pool.product(i64 %count, i64 %each)
  %is.large = icmp ugt i64 %size, 1024
  br i1 %is.large, label %large, label %small
large:
  %block = call ptr @calloc(i64 %count, i64 %each)
  ret ptr %block
small:
  %object = call ptr @poolalloc_any(ptr %pool, i64 %size)
  call void @pool.clear(ptr %object, i64 %size)
  ret ptr %object
}

; A product that overflows becomes the largest size, which cannot be had.
define internal i64 @pool.product(i64 %count, i64 %each) nounwind {
entry:
  %product = mul i64 %count, %each
  %either = or i64 %count, %each
  %are.small = icmp ult i64 %either, 4294967296
  %is.none = icmp eq i64 %count, 0
  %is.safe = or i1 %are.small, %is.none
  br i1 %is.safe, label %done, label %check
check:
  %quotient = udiv i64 %product, %count
  %is.exact = icmp eq i64 %quotient, %each
  br i1 %is.exact, label %done, label %overflow
overflow:
  ret i64 -1
done:
  ret i64 %product
}

define internal void @pool.clear(ptr %object, i64 %size) nounwind {
entry:
  %has.failed = icmp eq ptr %object, null
  br i1 %has.failed, label %done, label %clear
clear:
  call void @llvm.memset.p0.i64(ptr %object, i8 0, i64 %size, i1 false)
  br label %done
done:
  ret void
}

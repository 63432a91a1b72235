//! Whether two accesses may touch the same memory.

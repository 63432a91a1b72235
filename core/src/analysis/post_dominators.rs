//! The post-dominator tree.

//! Recipes, the tree of steps that a recipe gives, and seeking in it.

pub mod recipe;

//! Graphs, their layout, DOT and SVG.

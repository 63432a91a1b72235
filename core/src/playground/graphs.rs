//! Graphs of the state at the cursor.

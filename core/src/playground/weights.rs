//! Counts and weights at the cursor.

//! Running the program at the cursor.

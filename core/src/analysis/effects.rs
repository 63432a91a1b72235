//! What an instruction may do besides giving its result.

//! The tags, layouts and function signatures that porf's compiler and runtime share.

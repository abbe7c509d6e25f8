//! Each target with each of its linkers, in both modes.

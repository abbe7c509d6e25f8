//! The stand-in and the `runtime` module, held against real ICD loaders.

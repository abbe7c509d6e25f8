//! The built-in loader, on real drivers and on machines without an ICD loader.

//! Build scripts that need the C headers or an SDK folder.

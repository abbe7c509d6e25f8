//! Other people's projects, built unchanged on a machine with no SDK.

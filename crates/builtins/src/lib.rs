//! The standard library of Tack.

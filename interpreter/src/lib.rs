//! The bytecode interpreter of Tack.

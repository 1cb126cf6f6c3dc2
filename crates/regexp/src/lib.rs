//! The regular expression engine of Tack.

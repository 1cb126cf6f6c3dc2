//! The JavaScript parser of Tack.

//! The feedback types, tiering policy and events of Tack.

//! The generational, non-moving collector of Tack.

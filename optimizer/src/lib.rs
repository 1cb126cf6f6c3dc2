//! The optimizing compiler of Tack.

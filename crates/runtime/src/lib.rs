//! The values, objects and abstract operations of Tack.

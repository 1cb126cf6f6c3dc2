//! The `tack` command.

fn main() {}

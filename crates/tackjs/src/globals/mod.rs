//! The globals that a host can choose to give its scripts.

mod console;
mod performance;
mod shell;
mod test262;

pub use console::Level;

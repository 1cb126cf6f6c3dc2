//! The globals that a host can choose to give its scripts.

mod agent;
mod console;
mod performance;
mod shell;
mod test262;

pub(crate) use agent::has_other_agents;
pub use console::Level;

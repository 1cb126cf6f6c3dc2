//! A JavaScript engine that adapts when the workload changes.

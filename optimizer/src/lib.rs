//! The optimizing compiler of Tack.
//!
//! When a function is hot, its runtime's thread turns its bytecode and feedback into a graph (`build`). That graph is
//! the snapshot: a compile thread optimizes it (`passes`) and lowers it to machine code (`lower`, `backend`) without
//! reading the heap. The runtime's thread installs the code at a poll (`tier`), and a failed guard leaves it (`deopt`).

mod adapters;
mod backend;
mod breadth;
mod build;
mod compiled;
mod deopt;
mod helpers;
mod ir;
mod lower;
mod passes;
mod pool;
mod sampler;
mod tier;
mod window;

use tackjs_runtime::Vm;

/// How the optimizing tier of one runtime behaves.
#[derive(Clone, Copy, Debug)]
pub struct Options {
    /// Compile on the script's thread, so that runs are repeatable.
    pub synchronous: bool,
    /// Fail guards at seeded random.
    pub stress_deopt: bool,
    /// Sample running code, and compile it again when it meets fewer cases than it was compiled for.
    pub respecialize: bool,
    /// The most bytes of machine code to hold.
    pub code_limit: u64,
}

/// Gives a runtime its optimizing tier. No thread starts until a function is hot.
pub fn attach(vm: &Vm, options: Options) {
    vm.set_tiering(Box::new(tier::Optimizer::new(vm, options)));
}

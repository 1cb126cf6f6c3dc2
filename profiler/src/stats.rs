//! The counters of one runtime.

use std::cell::Cell;

/// A number that only its runtime's thread changes.
#[derive(Debug, Default)]
pub struct Counter(Cell<u64>);

impl Counter {
    #[inline]
    pub fn get(&self) -> u64 {
        self.0.get()
    }

    #[inline]
    pub fn add(&self, amount: u64) {
        self.0.set(self.0.get() + amount);
    }

    pub fn subtract(&self, amount: u64) {
        self.0.set(self.0.get() - amount);
    }

    pub fn raise_to(&self, value: u64) {
        self.0.set(self.0.get().max(value));
    }
}

macro_rules! define_stats {
    ($($(#[$doc:meta])* $name:ident,)*) => {
        /// What a runtime has done so far.
        #[derive(Debug, Default)]
        pub struct Stats {
            $($(#[$doc])* pub $name: Counter,)*
        }

        impl Stats {
            /// Each counter with its name.
            pub fn all(&self) -> impl Iterator<Item = (&'static str, u64)> {
                [$((stringify!($name), self.$name.get()),)*].into_iter()
            }
        }
    };
}

define_stats! {
    /// Functions and loops that were sent to the compiler.
    queued,
    /// Compilations that were installed, OSR ones included.
    tier_ups,
    /// Of those, the entries at a loop or a resume point.
    osr_tier_ups,
    /// Compilations that were out of date when they finished.
    compiles_dropped,
    /// Compilations that the compiler gave up on.
    compiles_failed,
    /// Times that an interpreted frame went on in compiled code.
    osr_entries,
    /// Calls that were inlined in installed code.
    inlined_calls,
    /// Exits from compiled code.
    deopts,
    /// Compiled code that was discarded.
    invalidations,
    /// Recompiles that were put off.
    backoffs,
    /// Times that the sampler found compiled code running.
    samples,
    /// Windows in which hot code was interpreted again.
    reprofiles,
    /// Of those, the ones that led to a narrower version.
    respecializations,
    /// Changes of an inline cache's state.
    ic_transitions,
    /// Time on the script's thread for taking snapshots, in microseconds.
    snapshot_us,
    /// Time on the compile thread, in microseconds.
    compile_us,
    /// Machine code that is held now.
    code_bytes,
    /// The most machine code that was held at once.
    peak_code_bytes,
    minor_collections,
    major_collections,
    /// All pauses for collection, in microseconds.
    gc_pause_us,
    /// The longest of them.
    longest_gc_pause_us,
}

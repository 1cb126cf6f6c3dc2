//! Every number that tiering depends on.

/// What a call takes from a function's budget. A loop iteration takes one.
pub const CALL_COST: i32 = 8;
/// The budget before a function gets feedback of its own: code that runs once never pays for caches.
pub const WARM_BUDGET: i32 = 12;
/// The budget between two reports to the tiering policy.
pub const HOT_BUDGET: i32 = 1_000;

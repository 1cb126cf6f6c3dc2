//! `Math.random`, from one xoroshiro128+ generator in each realm.

use std::cell::Cell;
use std::hash::{BuildHasher, RandomState};

use tackjs_runtime::{Arguments, JsResult, RealmSlot, Record, Value, Vm, record_class, trace_fields};

struct Generator(Cell<(u64, u64)>);
trace_fields!(Generator {});
record_class!(Generator);

impl Generator {
    fn seeded() -> Generator {
        let entropy = RandomState::new();
        // A state of all zeros would never change.
        Generator(Cell::new((entropy.hash_one(0), entropy.hash_one(1) | 1)))
    }

    fn next_bits(&self) -> u64 {
        let (first, second) = self.0.get();
        let mixed = first ^ second;
        self.0.set((first.rotate_left(24) ^ mixed ^ (mixed << 16), mixed.rotate_left(37)));
        first.wrapping_add(second)
    }
}

/// <https://tc39.es/ecma262/#sec-math.random>
pub(super) fn random(vm: &Vm, _: &Arguments<'_>) -> JsResult<Value> {
    static GENERATOR: RealmSlot = RealmSlot::new();
    let generator = GENERATOR.get_or_init(vm, || Record::new(vm, Generator::seeded()).to_value());
    let bits = Record::<Generator>::from_value(generator).expect("a slot holds one type").next_bits();
    Ok(Value::double((bits >> 11) as f64 / (1u64 << 53) as f64))
}

//! Runs a script and records its events.

use std::collections::BTreeMap;
use std::fmt::Debug;
use std::sync::{Arc, Mutex};
use std::time::Duration;

use tackjs::{Call, Runtime, RuntimeBuilder, Stats, Value};
use tackjs_tests::Watchdog;
use tracing::field::{Field, Visit};
use tracing_subscriber::layer::{Context, Layer, SubscriberExt};

/// Gives scripts `hot(f)`, which calls `f` until it has been compiled, and is never compiled itself. Scripts
/// also get `stat(name)`.
const PRELUDE: &str = "function hot(f) { let last; Array(6000).fill(0).sort(() => void (last = f())); return last; }";

#[derive(Clone, Debug, Default)]
pub struct Event(BTreeMap<&'static str, String>);

impl Event {
    pub fn get(&self, field: &str) -> &str {
        self.0.get(field).map_or("", String::as_str)
    }
}

impl Visit for Event {
    fn record_str(&mut self, field: &Field, value: &str) {
        self.0.insert(field.name(), value.into());
    }

    fn record_debug(&mut self, field: &Field, value: &dyn Debug) {
        self.0.insert(field.name(), format!("{value:?}"));
    }
}

struct Recorder(Arc<Mutex<Vec<Event>>>);

impl<S: tracing::Subscriber> Layer<S> for Recorder {
    fn on_event(&self, event: &tracing::Event<'_>, _: Context<'_, S>) {
        let mut fields = Event::default();
        event.record(&mut fields);
        self.0.lock().unwrap().push(fields);
    }
}

pub struct Run {
    pub result: String,
    pub events: Vec<Event>,
    pub stats: Stats,
}

impl Run {
    /// The events with this name in this function.
    pub fn of<'a>(&'a self, name: &'a str, function: &'a str) -> impl Iterator<Item = &'a Event> {
        self.events.iter().filter(move |event| event.get("event") == name && event.get("function") == function)
    }

    /// One field of each of those.
    pub fn field<'a>(&'a self, name: &'a str, function: &'a str, field: &'a str) -> Vec<&'a str> {
        self.of(name, function).map(|event| event.get(field)).collect()
    }

    pub fn stat(&self, name: &str) -> u64 {
        self.stats.get(name).expect("the counter exists")
    }
}

fn evaluate(builder: RuntimeBuilder, script: &str) -> (String, Stats) {
    let runtime = builder.build();
    let context = runtime.context();
    context.install_shell(|_| ()).unwrap();
    let stat = |call: &Call<'_>| {
        let name = call.argument(0).to_string(call.context())?;
        Ok(Value::from(call.context().runtime().stats().get(&name).expect("the counter exists") as f64))
    };
    context.define_function("stat", stat).unwrap();
    // Only there so that waiting for an event that never comes fails with a name.
    let _watchdog = Watchdog::start(runtime.interrupt_handle(), Duration::from_secs(120));
    context.eval("prelude.js", PRELUDE).unwrap();
    let value = context.eval("test.js", script).unwrap_or_else(|error| panic!("{error}\n{}", error.stack()));
    (value.to_string(&context).unwrap(), runtime.stats())
}

pub fn record(builder: RuntimeBuilder, script: &str) -> Run {
    let events = Arc::default();
    let subscriber = tracing_subscriber::registry().with(Recorder(Arc::clone(&events)));
    let (result, stats) = tracing::subscriber::with_default(subscriber, || evaluate(builder, script));
    Run { result, events: std::mem::take(&mut events.lock().unwrap()), stats }
}

pub fn run_with(builder: RuntimeBuilder, script: &str) -> Run {
    let run = record(builder, script);
    assert_eq!(run.result, evaluate(Runtime::builder().jit(false), script).0, "the tiers disagree");
    assert_eq!(run.stat("compiles_failed"), 0);
    run
}

pub fn run(script: &str) -> Run {
    run_with(Runtime::builder().synchronous_compilation(true), script)
}

//! The engine's events, as lines for people (`--log`) and as JSON Lines (`--trace`).

use std::fmt::Debug;
use std::fs::File;
use std::io::{self, BufWriter, Write};
use std::path::Path;
use std::time::Instant;

use parking_lot::Mutex;
use serde_json::{Map, Value};
use tackjs::{Error, Result};
use tracing::field::{Field, Visit};
use tracing::{Event, Level, Subscriber};
use tracing_subscriber::filter::Targets;
use tracing_subscriber::layer::{Context, SubscriberExt};
use tracing_subscriber::{EnvFilter, Layer};

use crate::options::Options;
use crate::output;
use crate::report::escape_controls;

/// The trace file while it is open, or the first failure to write it.
static TRACE: Mutex<Option<io::Result<BufWriter<File>>>> = Mutex::new(None);

/// Installs a subscriber, if the options or `TACK_LOG` ask for events.
pub fn subscribe(options: &Options) -> Result<()> {
    let filter = std::env::var("TACK_LOG").ok().filter(|filter| !filter.is_empty());
    let filter = filter.or_else(|| options.log.then(|| "tack=info".into()));
    if filter.is_none() && options.trace.is_none() {
        return Ok(());
    }
    let start = Instant::now();
    let filter = filter.map(EnvFilter::try_new).transpose();
    let filter = filter.map_err(|cause| Error::host(format!("TACK_LOG is no valid filter: {cause}")))?;
    let log = filter.map(|filter| Printer { start, print: log_event }.with_filter(filter));
    let trace = options.trace.as_deref().map(open_trace).transpose()?;
    let everything = Targets::new().with_target("tack", Level::TRACE);
    let trace = trace.map(|()| Printer { start, print: trace_event }.with_filter(everything));
    tracing::subscriber::set_global_default(tracing_subscriber::registry().with(log).with(trace)).map_err(Error::host)
}

fn open_trace(path: &Path) -> Result<()> {
    let file = File::create(path).map_err(|cause| Error::host(format!("cannot write {}: {cause}", path.display())))?;
    *TRACE.lock() = Some(Ok(BufWriter::new(file)));
    Ok(())
}

/// Writes the rest of the trace, if there is one.
pub fn finish_trace() -> io::Result<()> {
    TRACE.lock().take().map_or(Ok(()), |file| file?.flush())
}

struct Printer {
    start: Instant,
    print: fn(u64, Fields),
}

impl<S: Subscriber> Layer<S> for Printer {
    fn on_event(&self, event: &Event<'_>, _: Context<'_, S>) {
        let mut fields = Fields(Map::new());
        event.record(&mut fields);
        (self.print)(self.start.elapsed().as_micros() as u64, fields);
    }
}

fn log_event(time_us: u64, fields: Fields) {
    let [event, function, file, line, column, message] =
        ["event", "function", "file", "line", "column", "message"].map(|name| fields.text(name));
    let place = if file.is_empty() { file } else { format!("{file}:{line}:{column}") };
    let time = time_us as f64 / 1e3;
    output::print_error(&format!("{time:>9.1} ms  {event:<11}  {function:<16}  {place:<32}  {message}"));
}

fn trace_event(time_us: u64, Fields(mut fields): Fields) {
    fields.insert("time_us".into(), time_us.into());
    let mut trace = TRACE.lock();
    if let Some(Ok(file)) = &mut *trace
        && let Err(cause) = writeln!(file, "{}", Value::Object(fields))
    {
        *trace = Some(Err(cause));
    }
}

struct Fields(Map<String, Value>);

impl Fields {
    fn text(&self, name: &str) -> String {
        match self.0.get(name) {
            Some(Value::String(text)) => escape_controls(text),
            other => other.map(Value::to_string).unwrap_or_default(),
        }
    }

    fn insert(&mut self, field: &Field, value: impl Into<Value>) {
        self.0.insert(field.name().into(), value.into());
    }
}

impl Visit for Fields {
    fn record_bool(&mut self, field: &Field, value: bool) {
        self.insert(field, value);
    }

    fn record_i64(&mut self, field: &Field, value: i64) {
        self.insert(field, value);
    }

    fn record_u64(&mut self, field: &Field, value: u64) {
        self.insert(field, value);
    }

    fn record_f64(&mut self, field: &Field, value: f64) {
        self.insert(field, value);
    }

    fn record_str(&mut self, field: &Field, value: &str) {
        self.insert(field, value);
    }

    fn record_debug(&mut self, field: &Field, value: &dyn Debug) {
        self.insert(field, format!("{value:?}"));
    }
}

//! Uses the engine as an embedder does.

use std::cell::{Cell, RefCell};
use std::rc::Rc;
use std::sync::mpsc;

use tackjs::{Context, Error, ErrorKind, Level, ModuleLoader, Runtime, Stress, Value};

/// Collects very often, so that a handle which is no root shows.
fn new_context() -> Context {
    Runtime::builder().stress(Stress { gc: true, ..Stress::default() }).build().context()
}

fn text(context: &Context, source: &str) -> String {
    context.eval("test.js", source).unwrap().display(context).unwrap()
}

#[test]
fn a_new_context_reaches_nothing_and_shares_nothing() {
    let first = new_context();
    assert_eq!(text(&first, "var x = 1; typeof console + typeof read + typeof performance"), "undefined".repeat(3));
    assert_eq!(text(&first.runtime().context(), "typeof x"), "undefined");
}

#[test]
fn values_cross_in_both_directions() {
    let context = &new_context();
    let object = context.object();
    let list = context.array(&[1.into(), 0.5.into(), true.into(), Value::NULL, context.string("\u{e9}").unwrap()]);
    object.set(context, "list", &list.unwrap()).unwrap();
    let join = context.eval("test.js", "(function (mark) { return this.list.join(mark) })").unwrap();
    context.runtime().collect_garbage();
    let joined = join.call(context, &object, &[context.string("|").unwrap()]).unwrap();
    assert_eq!(joined.to_string(context).unwrap(), "1|0.5|true||\u{e9}");
    assert_eq!(joined.get(context, "length").unwrap().as_number(), Some(13.0));
    assert_eq!(join.type_of(context).unwrap(), "function");
}

#[test]
fn every_nan_stays_a_number() {
    let context = &new_context();
    assert_eq!(Value::from(f64::from_bits(u64::MAX)).display(context).unwrap(), "NaN");
}

#[test]
fn a_value_of_another_runtime_is_refused_and_may_outlive_its_own() {
    let stranger = new_context().object();
    let error = new_context().define_global("stranger", &stranger).unwrap_err();
    assert_eq!(error.summary(), "TypeError: The value belongs to another runtime");
}

#[test]
fn an_error_has_its_place_and_leaves_the_thread() {
    let error = new_context().eval("rules.js", "function f() {\n  throw new RangeError('low');\n}\nf()").unwrap_err();
    let error = std::thread::spawn(move || error).join().unwrap();
    assert_eq!((error.kind(), error.name(), error.message()), (ErrorKind::Exception, "RangeError", "low"));
    assert_eq!(error.location().unwrap().source_line, "  throw new RangeError('low');");
    assert_eq!(error.stack(), "    at f (rules.js:2:9)\n    at rules.js:4:1");
    let boxed: Box<dyn std::error::Error + Send + Sync> = error.into();
    assert_eq!(boxed.to_string(), "RangeError: low (at rules.js:2:9)");
}

#[test]
fn a_host_error_is_thrown_with_its_name() {
    let context = new_context();
    context.define_function("fail", |call| Err(Error::new(call.argument(0).to_string(call.context())?, "no"))).unwrap();
    assert_eq!(text(&context, "try { fail('TypeError') } catch (e) { e instanceof TypeError }"), "true");
    assert_eq!(text(&context, "try { fail('QuotaError') } catch (e) { `${e}` }"), "QuotaError: no");
}

fn define_relay(context: &Context) {
    context.define_function("relay", |call| call.argument(0).call(call.context(), &call.this(), &[])).unwrap();
}

#[test]
fn an_exception_keeps_its_identity_through_a_host_function() {
    let context = new_context();
    define_relay(&context);
    assert_eq!(text(&context, "const o = {}; try { relay(() => { throw o }) } catch (e) { e === o }"), "true");
}

#[test]
fn recursion_through_a_host_function_is_a_range_error() {
    let context = Runtime::new().context();
    define_relay(&context);
    assert_eq!(context.eval("test.js", "function f() { relay(f) } f()").unwrap_err().name(), "RangeError");
}

#[test]
fn a_panic_ends_the_script_and_spares_the_runtime() {
    let context = new_context();
    define_relay(&context);
    context.define_function("explode", |_| panic!("boom")).unwrap();
    let error = context.eval("test.js", "var ran = false; try { relay(explode) } finally { ran = true }").unwrap_err();
    assert_eq!((error.kind(), error.message()), (ErrorKind::Panic, "a host function panicked: boom"));
    assert_eq!(text(&context, "ran"), "false");
}

#[test]
fn another_thread_interrupts_and_nothing_can_swallow_that() {
    let context = new_context();
    let (started, has_started) = mpsc::channel();
    let swallow = move |call: &tackjs::Call<'_>| {
        started.send(()).unwrap();
        _ = call.context().eval("inner.js", "for (;;) try { for (;;); } catch {}");
        Ok(Value::UNDEFINED)
    };
    context.define_function("swallow", swallow).unwrap();
    let handle = context.runtime().interrupt_handle();
    std::thread::spawn(move || has_started.recv().map(|()| handle.interrupt()));
    assert_eq!(context.eval("test.js", "swallow(); 1").unwrap_err().kind(), ErrorKind::Interrupted);
    assert_eq!(text(&context, "1 + 1"), "2");
}

#[test]
fn jobs_wait_for_the_host_and_rejections_reach_it() {
    let context = new_context();
    assert_eq!(text(&context, "var x = 0; (async () => { await 0; x = 1; null.y })(); x"), "0");
    context.runtime().run_jobs().unwrap();
    assert_eq!(text(&context, "x"), "1");
    assert_eq!(context.runtime().take_unhandled_rejection().unwrap().name(), "TypeError");
    assert!(context.runtime().take_unhandled_rejection().is_none());
}

#[test]
fn the_console_writes_to_the_sink() {
    let context = new_context();
    let messages = Rc::new(RefCell::new(Vec::new()));
    let sink = Rc::clone(&messages);
    context.install_console(move |level, text| sink.borrow_mut().push((level, text.to_owned()))).unwrap();
    context.eval("test.js", "console.warn('%d!', 1, [2])").unwrap();
    assert_eq!(*messages.borrow(), [(Level::Warn, "1! [ 2 ]".to_owned())]);
}

#[test]
fn closures_are_dropped_with_their_runtime() {
    let calls = Rc::new(Cell::new(0));
    let context = new_context();
    let counter = Rc::clone(&calls);
    context.define_function("count", move |call| Ok(counter.replace(call.arguments().len() as i32).into())).unwrap();
    assert_eq!(text(&context, "count(1, 2, 3); count()"), "3");
    drop(context);
    assert_eq!(Rc::strong_count(&calls), 1);
}

#[test]
fn stats_count_collections() {
    let runtime = Runtime::new();
    runtime.collect_garbage();
    assert_eq!((runtime.stats().get("major_collections"), runtime.stats().get("unknown")), (Some(1), None));
}

/// Each module exports its own name.
struct Echo;

impl ModuleLoader for Echo {
    fn resolve(&self, specifier: &str, _: &str) -> tackjs::Result<String> {
        assert_ne!(specifier, "explode");
        Ok(specifier.to_uppercase())
    }

    fn read(&self, name: &str) -> tackjs::Result<String> {
        Ok(format!("export default '{name}'"))
    }
}

#[test]
fn a_module_imports_through_the_loader_and_finishes_with_the_jobs() {
    let context = &new_context();
    let source = "import name from 'first'; export const both = name + (await import('second')).default";
    assert_eq!(context.eval_module("refused", source).unwrap_err().name(), "TypeError");

    context.runtime().set_module_loader(Echo);
    let module = context.eval_module("main", source).unwrap();
    assert!(!module.is_finished(context).unwrap());
    context.runtime().run_jobs().unwrap();
    assert!(module.is_finished(context).unwrap());
    assert_eq!(module.exports().get(context, "both").unwrap().to_string(context).unwrap(), "FIRSTSECOND");
}

#[test]
fn a_panic_in_a_loader_is_contained() {
    let context = new_context();
    context.runtime().set_module_loader(Echo);
    context.eval("test.js", "import('explode').catch(() => {})").unwrap();
    assert_eq!(context.runtime().run_jobs().unwrap_err().kind(), ErrorKind::Panic);
    assert_eq!(text(&context, "1 + 1"), "2");
}

#[test]
fn weakly_held_objects_die_once_the_jobs_have_run() {
    let context = &new_context();
    let setup = "
        var map = new WeakMap(), references = [], cleaned = [], token = {};
        var registry = new FinalizationRegistry((index) => cleaned.push(index));
        var countAlive = () => references.filter((reference) => reference.deref()).length;
        for (let index = 0; index < 100; index++) {
            const key = {}, value = { key };
            map.set(key, value);
            references.push(new WeakRef(value));
            registry.register(key, index, index % 2 ? token : undefined);
        }";
    context.eval("setup.js", setup).unwrap();
    context.runtime().collect_garbage();
    assert_eq!(text(context, "countAlive()"), "100");

    context.runtime().run_jobs().unwrap();
    context.runtime().collect_garbage();
    // Stale words on the native stack may keep a few alive.
    assert_eq!(text(context, "countAlive() < 10 && registry.unregister(token)"), "true");
    context.runtime().run_jobs().unwrap();
    assert_eq!(text(context, "cleaned.length > 40 && cleaned.every((index) => index % 2 === 0)"), "true");
}

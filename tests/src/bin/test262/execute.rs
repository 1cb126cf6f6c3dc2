//! Runs one test, in each of the modes that it asks for.

use std::cell::RefCell;
use std::rc::Rc;
use std::time::Duration;

use tackjs::{Context, Error, ErrorKind, FileLoader, Runtime, read_source};
use tackjs_tests::Watchdog;

use crate::metadata::Metadata;
use crate::options::Options;
use crate::results::Verdict;
use crate::suite::Suite;

#[derive(Clone, Copy, Debug)]
enum Mode {
    Sloppy,
    Strict,
    Module,
}

struct Test<'a> {
    path: &'a str,
    source: &'a str,
    metadata: Metadata<'a>,
}

pub fn run_test(suite: &mut Suite, options: &Options, name: &str) -> Verdict {
    let path = FileLoader::name_of(suite.path_of(name));
    let source = match read_source(&path) {
        Ok(source) => source,
        Err(error) => return Verdict::Failed(error.to_string()),
    };
    let test = Test { path: &path, source: &source, metadata: Metadata::parse(&source) };
    if suite.excludes(name, &test.metadata) {
        return Verdict::Excluded;
    }
    let outcome = test.modes().iter().try_for_each(|&mode| {
        test.run(suite, options, mode).map_err(|reason| format!("[{mode:?}] {}", reason.replace(test.path, "test")))
    });
    outcome.map_or_else(Verdict::Failed, |()| Verdict::Passed)
}

impl Test<'_> {
    fn modes(&self) -> &'static [Mode] {
        match |flag| self.metadata.has_flag(flag) {
            has if has("module") => &[Mode::Module],
            has if has("raw") || has("noStrict") => &[Mode::Sloppy],
            has if has("onlyStrict") => &[Mode::Strict],
            _ => &[Mode::Sloppy, Mode::Strict],
        }
    }

    fn run(&self, suite: &mut Suite, options: &Options, mode: Mode) -> Result<(), String> {
        let runtime = Runtime::builder().jit(!options.no_jit).stress(options.stress.unwrap_or_default()).build();
        let _watchdog = Watchdog::start(runtime.interrupt_handle(), Duration::from_secs(options.timeout));
        runtime.set_module_loader(FileLoader);
        let context = runtime.context();
        let printed = Rc::new(RefCell::new(Vec::new()));
        self.prepare(suite, &context, Rc::clone(&printed)).map_err(|error| format!("in the harness: {error}"))?;

        match (self.evaluate(&context, mode, &printed), self.metadata.expected_error) {
            (Err(error), _) if error.kind() == ErrorKind::Interrupted => Err("ran out of time".into()),
            (Err(error), Some(expected)) if error.name() == expected => Ok(()),
            (Err(error), Some(expected)) => Err(format!("expected a {expected}, got {error}")),
            (Err(error), None) => Err(describe(&error, self.path)),
            (Ok(()), Some(expected)) => Err(format!("expected a {expected}, but nothing was thrown")),
            (Ok(()), None) if self.metadata.has_flag("async") => async_outcome(&printed.borrow()),
            (Ok(()), None) => Ok(()),
        }
    }

    fn prepare(&self, suite: &mut Suite, context: &Context, printed: Rc<RefCell<Vec<String>>>) -> tackjs::Result<()> {
        context.install_shell(move |line| printed.borrow_mut().push(line.into()))?;
        if self.metadata.has_flag("raw") {
            return Ok(());
        }
        let done = self.metadata.has_flag("async").then_some("doneprintHandle.js");
        for name in ["assert.js", "sta.js"].into_iter().chain(done).chain(self.metadata.includes.iter().copied()) {
            context.eval(name, suite.harness(name)?)?;
        }
        Ok(())
    }

    fn evaluate(&self, context: &Context, mode: Mode, printed: &RefCell<Vec<String>>) -> tackjs::Result<()> {
        let module = match mode {
            Mode::Sloppy => context.eval(self.path, self.source).map(|_| None)?,
            // On the first line, so that line numbers stay those of the file.
            Mode::Strict => context.eval(self.path, format!("\"use strict\";{}", self.source)).map(|_| None)?,
            Mode::Module => Some(context.eval_module(self.path, self.source)?),
        };
        let runtime = context.runtime();
        runtime.run_jobs()?;
        while self.metadata.has_flag("async") && printed.borrow().is_empty() && runtime.wait_for_jobs()? {
            runtime.run_jobs()?;
        }
        match module {
            Some(module) if !module.is_finished(context)? => Err(Error::host("the module never finished")),
            _ => Ok(()),
        }
    }
}

/// An error, with the line of the test itself if it came from the harness.
fn describe(error: &Error, path: &str) -> String {
    match error.stack().lines().find(|line| line.contains(path)) {
        Some(line) => format!("{} ({})", error.summary(), line.trim()),
        None => error.to_string(),
    }
}

fn async_outcome(printed: &[String]) -> Result<(), String> {
    match printed.iter().find_map(|line| line.strip_prefix("Test262:AsyncTestFailure:")) {
        Some(reason) => Err(reason.into()),
        None if printed.iter().any(|line| line == "Test262:AsyncTestComplete") => Ok(()),
        None => Err("$DONE was never called".into()),
    }
}

//! Runs every script under `scripts/` in every mode of the engine. Its `// expect: ` comments are its output.
//!
//! A script has `console`, `performance` and the shell's globals. A `.mjs` file is a module. Files in a `fixtures`
//! folder are not run.

use std::cell::RefCell;
use std::path::Path;
use std::process::ExitCode;
use std::rc::Rc;
use std::time::Duration;

use libtest_mimic::{Arguments, Failed, Trial};
use tackjs::{FileLoader, Runtime, RuntimeBuilder, Stress, read_source};
use tackjs_tests::{Watchdog, files_under};

/// Only there so that an endless loop fails with a name.
const TIME_LIMIT: Duration = Duration::from_secs(300);

fn modes() -> [(&'static str, RuntimeBuilder); 6] {
    let stress = |list: &str| Runtime::builder().stress(list.parse::<Stress>().expect("the modes exist"));
    [
        ("default", Runtime::builder()),
        ("no-jit", Runtime::builder().jit(false)),
        ("stress-jit", stress("jit")),
        ("stress-jit-deopt", stress("jit,deopt")),
        ("stress-deopt", stress("deopt")),
        ("stress-gc", stress("gc")),
    ]
}

fn main() -> ExitCode {
    let root = Path::new(env!("CARGO_MANIFEST_DIR")).join("scripts");
    let is_script = |path: &Path, is_folder| match is_folder {
        true => !path.ends_with("fixtures"),
        false => path.extension().is_some_and(|extension| extension == "js" || extension == "mjs"),
    };
    let mut trials = Vec::new();
    for path in files_under(&root, &is_script).expect("the scripts can be listed") {
        let name = path.strip_prefix(&root).unwrap_or(&path).display();
        for (mode, builder) in modes() {
            let path = path.clone();
            trials.push(Trial::test(format!("{name}::{mode}"), move || check(&path, builder)));
        }
    }
    libtest_mimic::run(&Arguments::from_args(), trials).exit_code()
}

fn check(path: &Path, builder: RuntimeBuilder) -> Result<(), Failed> {
    let source = read_source(path)?;
    let expectations = source.lines().zip(1..).filter_map(|(line, number)| {
        let (_, text) = line.split_once("// expect:")?;
        Some((text.strip_prefix(' ').unwrap_or(text), number))
    });
    let output = Rc::new(RefCell::new(String::new()));
    let outcome = run(path, &source, builder, &output);
    let ending = outcome.as_ref().err().map(|error| format!("\n{error}\n{}", error.stack())).unwrap_or_default();

    let output = output.borrow();
    let mut printed = output.lines();
    for (expected, number) in expectations {
        match printed.next() {
            Some(line) if line.trim_end() == expected.trim_end() => {}
            Some(line) => return Err(format!("line {number}\nexpected: {expected}\n printed: {line}{ending}").into()),
            None => return Err(format!("line {number}\nexpected: {expected}\nbut the script ended{ending}").into()),
        }
    }
    match printed.next() {
        Some(line) => Err(format!("printed more than expected: {line}{ending}").into()),
        None if outcome.is_err() => Err(ending.into()),
        None if output.is_empty() => Err("the script has no `// expect: ` line".into()),
        None => Ok(()),
    }
}

fn run(path: &Path, source: &str, builder: RuntimeBuilder, output: &Rc<RefCell<String>>) -> tackjs::Result<()> {
    let runtime = builder.build();
    let _watchdog = Watchdog::start(runtime.interrupt_handle(), TIME_LIMIT);
    let context = runtime.context();
    let output = Rc::clone(output);
    let print = move |line: &str| output.borrow_mut().extend([line, "\n"]);
    context.install_shell(print.clone())?;
    context.install_console(move |_, line| print(line))?;
    context.install_performance()?;
    runtime.set_module_loader(FileLoader);
    let name = FileLoader::name_of(path);
    let module = match name.ends_with(".mjs") {
        true => Some(context.eval_module(&name, source)?),
        false => context.eval(&name, source).map(|_| None)?,
    };
    runtime.run_jobs()?;
    while runtime.wait_for_jobs()? {
        runtime.run_jobs()?;
    }
    module.map(|module| module.is_finished(&context)).transpose()?;
    runtime.take_unhandled_rejection().map_or(Ok(()), Err)
}

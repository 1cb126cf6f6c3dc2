//! Sets up a runtime as the options say, and runs the program in it.

use std::io::Read;
use std::mem::ManuallyDrop;
use std::path::Path;

use tackjs::{Context, Error, FileLoader, Level, Result, Runtime, decode_source, read_source};

use crate::options::Options;
use crate::{events, output};

/// The code to run.
struct Program {
    name: String,
    text: String,
    is_module: bool,
}

impl Program {
    fn from_options(options: &Options) -> Result<Program> {
        let mut is_module = options.module;
        let (name, text) = match (options.eval.as_ref().or(options.print.as_ref()), options.operands.first()) {
            (Some(code), _) => ("[eval]".into(), code.clone()),
            (None, Some(path)) if path != Path::new("-") => {
                is_module |= !options.script && path.extension().is_some_and(|extension| extension == "mjs");
                let name = if is_module { FileLoader::name_of(path) } else { path.to_string_lossy().into() };
                (name, read_source(path)?)
            }
            (None, _) => ("[stdin]".into(), read_stdin()?),
        };
        Ok(Program { name, text, is_module })
    }
}

fn read_stdin() -> Result<String> {
    let mut bytes = Vec::new();
    let read = std::io::stdin().read_to_end(&mut bytes);
    read.map_err(|cause| Error::host(format!("cannot read standard input: {cause}")))?;
    decode_source("standard input", &bytes)
}

/// Runs the program and its jobs.
pub fn run(options: &Options) -> Result<()> {
    let program = Program::from_options(options)?;
    events::subscribe(options)?;
    let runtime = Runtime::builder()
        .jit(!options.no_jit)
        .respecialize(!options.no_respecialize)
        .stress(options.stress.unwrap_or_default())
        .build();
    runtime.set_module_loader(FileLoader);
    // The process ends right after this, which frees the heap faster than dropping it would.
    let context = ManuallyDrop::new(runtime.context());
    let result = install_globals(&context, options).and_then(|()| evaluate(&context, program, options));
    if options.stats {
        let lines: Vec<String> = runtime.stats().iter().map(|(name, count)| format!("{name:<24}{count:>12}")).collect();
        output::print_error(&lines.join("\n"));
    }
    result
}

fn install_globals(context: &Context, options: &Options) -> Result<()> {
    context.install_console(
        |level, text| if level < Level::Warn { output::print(text) } else { output::print_error(text) },
    )?;
    context.install_performance()?;
    let arguments = options.operands.iter().map(|operand| context.string(&operand.to_string_lossy()));
    context.define_global("scriptArgs", &context.array(&arguments.collect::<Result<Vec<_>>>()?)?)?;
    if options.shell {
        context.install_shell(output::print)?;
    }
    Ok(())
}

fn evaluate(context: &Context, program: Program, options: &Options) -> Result<()> {
    for path in &options.preload {
        context.eval(&path.to_string_lossy(), read_source(path)?)?;
    }
    if program.is_module {
        let module = context.eval_module(&program.name, program.text)?;
        finish_jobs(context.runtime(), || module.is_finished(context).map(drop))?;
        let is_stuck = || Error::new("", format!("{}: a top-level await was never settled", program.name));
        return module.is_finished(context)?.then_some(()).ok_or_else(is_stuck);
    }
    let result = context.eval(&program.name, program.text)?;
    finish_jobs(context.runtime(), || Ok(()))?;
    if options.print.is_some() {
        output::print(&result.display(context)?);
    }
    Ok(())
}

/// Runs jobs until no more can come. `check` runs whenever the queue is empty, and may fail the program.
fn finish_jobs(runtime: &Runtime, check: impl Fn() -> Result<()>) -> Result<()> {
    loop {
        runtime.run_jobs()?;
        check()?;
        runtime.take_unhandled_rejection().map_or(Ok(()), Err)?;
        if !runtime.wait_for_jobs()? {
            return Ok(());
        }
    }
}

//! Sets up a runtime as the options say, and runs the program in it.

use std::io::Read;
use std::mem::ManuallyDrop;
use std::path::Path;

use tackjs::{Context, Error, Level, Result, Runtime, decode_source, read_source};

use crate::options::Options;
use crate::{events, output};

/// The code to run.
struct Program {
    name: String,
    text: String,
}

impl Program {
    fn from_options(options: &Options) -> Result<Program> {
        match (options.eval.as_ref().or(options.print.as_ref()), options.operands.first()) {
            (Some(code), _) => Ok(Program { name: "[eval]".into(), text: code.clone() }),
            (None, Some(path)) if path != Path::new("-") => Program::from_file(path),
            (None, _) => Program::from_stdin(),
        }
    }

    fn from_file(path: &Path) -> Result<Program> {
        Ok(Program { name: path.to_string_lossy().into(), text: read_source(path)? })
    }

    fn from_stdin() -> Result<Program> {
        let mut bytes = Vec::new();
        let read = std::io::stdin().read_to_end(&mut bytes);
        read.map_err(|cause| Error::host(format!("cannot read standard input: {cause}")))?;
        Ok(Program { name: "[stdin]".into(), text: decode_source("standard input", &bytes)? })
    }
}

/// Runs the program and its jobs.
pub fn run(options: &Options) -> Result<()> {
    let program = Program::from_options(options)?;
    events::subscribe(options)?;
    let runtime = Runtime::builder().jit(!options.no_jit).stress(options.stress.unwrap_or_default()).build();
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
        let preload = Program::from_file(path)?;
        context.eval(&preload.name, preload.text)?;
    }
    let result = context.eval(&program.name, program.text)?;
    context.runtime().run_jobs()?;
    context.runtime().take_unhandled_rejection().map_or(Ok(()), Err)?;
    if options.print.is_some() {
        output::print(&result.display(context)?);
    }
    Ok(())
}

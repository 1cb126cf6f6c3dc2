//! The options that choose what runs, and how.

use crate::{Folder, Run, tack};

#[test]
fn a_file_gets_the_arguments_after_it() {
    let folder = Folder::new().with("a.js", "console.log(scriptArgs)");
    folder.tack(&["a.js", "--stats", "-e", "x y"]).prints("[ 'a.js', '--stats', '-e', 'x y' ]\n");
}

#[test]
fn eval_prints_nothing_and_print_shows_the_result() {
    tack(&["-e", "1 + 1"]).prints("");
    tack(&["-p", "({ a: [1, 'b'] })"]).prints("{ a: [ 1, 'b' ] }\n");
    tack(&["-p", "'text'"]).prints("text\n");
    tack(&["-p", "-1"]).prints("-1\n");
}

#[test]
fn a_dash_reads_standard_input() {
    Run::of(&mut Folder::new().command(&["-", "x"]), b"console.log(scriptArgs[1])").prints("x\n");
}

#[test]
fn jobs_run_after_the_script() {
    tack(&["-e", "Promise.resolve(2).then(console.log); console.log(1)"]).prints("1\n2\n");
}

#[test]
fn only_a_wait_that_can_end_keeps_the_process_alive() {
    let wait = "const wait = (ms) => Atomics.waitAsync(new Int32Array(new SharedArrayBuffer(4)), 0, 0, ms).value;";
    tack(&["-e", &format!("{wait} wait(Infinity).then(console.log); wait(20).then(console.log)")])
        .prints("timed-out\n");
}

#[test]
fn preloads_run_first_and_in_order() {
    let folder = Folder::new().with("a.js", "let seen = 'a'").with("b.js", "seen += 'b'");
    folder.tack(&["--preload", "a.js", "--preload", "b.js", "-p", "seen"]).prints("ab\n");
    folder.tack(&["--preload", "missing.js", "-p", "1"]).fails(2, "missing.js");
}

#[test]
fn only_the_shell_has_its_globals() {
    let probe = "[typeof print, typeof load, typeof read, typeof gc, typeof $262, typeof performance.now()].join()";
    tack(&["-p", probe]).prints("undefined,undefined,undefined,undefined,undefined,number\n");
    tack(&["--shell", "-p", probe]).prints("function,function,function,function,object,number\n");
}

#[test]
fn the_shell_loads_and_reads_files() {
    let folder = Folder::new().with("lib.js", "var x = 1");
    folder
        .tack(&["--shell", "-e", "load('lib.js'); print(x, read('lib.js'), {})"])
        .prints("1 var x = 1 [object Object]\n");
    folder.tack(&["--shell", "-e", "try { read('no.js') } catch (e) { print(e.name) }"]).prints("Error\n");
    folder.tack(&["--shell", "-e", "load('no.js')"]).fails(1, "cannot read no.js");
}

#[test]
fn every_mode_gives_the_same_result() {
    let code = "let sum = 0; for (let i = 0; i < 3000; i++) sum += [i][0]; sum";
    for mode in ["--no-jit", "--stress=jit", "--stress=deopt", "--stress=gc", "--stress=jit,deopt,gc"] {
        tack(&[mode, "-p", code]).prints("4498500\n");
    }
}

#[test]
fn version_and_help() {
    tack(&["--version"]).prints(concat!("tack ", env!("CARGO_PKG_VERSION"), "\n"));
    let help = tack(&["--help"]);
    assert!(help.status == Some(0) && help.stdout.contains("Exit status"), "{help:?}");
}

#[test]
fn wrong_usage_gives_status_2() {
    tack(&["--no-such-option", "a.js"]).fails(2, "--no-such-option");
    tack(&["--stress", "jit,heat", "-e", "1"]).fails(2, "'heat' is no stress mode");
    tack(&["--script", "--module", "a.js"]).fails(2, "cannot be used with");
    tack(&["--stats"]).fails(2, "FILE");
}

//! Standard output and standard error.

use std::io::{BufRead, BufReader, Read};

use crate::{Folder, tack};

#[test]
fn warnings_and_errors_go_to_stderr() {
    let run = tack(&["-e", "for (const level of ['log', 'warn', 'info', 'error', 'debug']) console[level](level)"]);
    assert_eq!((run.status, &*run.stdout, &*run.stderr), (Some(0), "log\ninfo\ndebug\n", "warn\nerror\n"));
}

#[test]
fn both_streams_keep_their_order_in_one_pipe() {
    let (mut reader, writer) = std::io::pipe().unwrap();
    let code = "for (let i = 0; i < 3000; i++) (i % 100 == 50 ? console.error : console.log)(i)";
    let mut child =
        Folder::new().command(&["-e", code]).stdout(writer.try_clone().unwrap()).stderr(writer).spawn().unwrap();
    let mut text = String::new();
    reader.read_to_string(&mut text).unwrap();
    assert!(child.wait().unwrap().success());
    assert!(text.lines().map(|line| line.parse::<u32>().unwrap()).eq(0..3000));
}

#[test]
fn output_arrives_while_the_script_still_runs() {
    let code = "for (let i = 0; i <= 1000; i++) console.log(i); for (;;);";
    let mut child = Folder::new().command(&["-e", code]).spawn().unwrap();
    let last = BufReader::new(child.stdout.take().unwrap()).lines().nth(1000);
    child.kill().unwrap();
    child.wait().unwrap();
    assert_eq!(last.unwrap().unwrap(), "1000");
}

#[test]
fn a_closed_pipe_ends_the_script_quietly() {
    let mut child = Folder::new().command(&["-e", "for (;;) console.log('y')"]).spawn().unwrap();
    child.stdout.take().unwrap().read_exact(&mut [0; 2]).unwrap();
    let output = child.wait_with_output().unwrap();
    assert_eq!((output.status.code(), &*output.stderr), (Some(0), &b""[..]));
}

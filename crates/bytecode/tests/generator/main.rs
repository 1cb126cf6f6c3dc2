//! Tests of the generated code. `INSTA_UPDATE=always cargo test -p tackjs-bytecode` rewrites the snapshots.

mod verifier;

use std::rc::Rc;

use tackjs_bytecode::*;
use tackjs_syntax::Source;
use verifier::verify_tree;

fn source(text: &str) -> Rc<Source> {
    Rc::new(Source::new("test.js", text.to_owned()))
}

fn script(text: &str) -> Rc<FunctionTemplate> {
    let template = compile_script(&source(text), 0).unwrap();
    verify_tree(&template).unwrap_or_else(|problem| panic!("{problem}"));
    template
}

/// The code of the first function in a script.
fn function(text: &str) -> Rc<Bytecode> {
    script(text).bytecode(0).unwrap().functions[0].bytecode(0).unwrap()
}

/// A source, followed by the code of its first function and of the functions directly inside that.
fn listing(text: &str) -> String {
    let code = function(text);
    let inner: String = code.functions.iter().map(|inner| disassemble(&inner.bytecode(0).unwrap())).collect();
    format!("{text}\n\n{}{inner}", disassemble(&code))
}

#[test]
fn counting_loop() {
    insta::assert_snapshot!(listing(
        "function f(a) { let sum = 0; for (let i = 0; i < a.length; i++) { if (a[i] == null) continue; sum += 2 * a[i]; } return sum; }"
    ));
}

#[test]
fn operands_are_copied_only_if_assigned_later() {
    insta::assert_snapshot!(listing("function f(a, b) { b = b || {}; return a + b.x + (a + (a = 1 << 4)); }"));
}

#[test]
fn closures_check_the_dead_zone_only_if_made_early() {
    insta::assert_snapshot!(listing("function f(n) { const early = () => x; const x = 1; return () => x + n++; }"));
}

#[test]
fn for_of_with_an_early_exit() {
    insta::assert_snapshot!(listing("function f(list) { for (const x of list) if (typeof x === 'string') return x; }"));
}

#[test]
fn dense_switch_in_finally() {
    insta::assert_snapshot!(listing(
        "function f(x) { try { switch (x) { case 1: case 2: return g(); case 3: break; case 5: x = 0; } } finally { h(x); } }"
    ));
}

#[test]
fn forwarded_arguments() {
    insta::assert_snapshot!(listing("function f() { return g.apply(this, arguments); }"));
}

#[test]
fn builtin_intrinsics() {
    let text = "function each(f) { if (!$isCallable(f)) $fail(); return $call(f, this, $argumentCount()); }";
    let template = compile_builtin(&source(text), 0).unwrap();
    assert_eq!(template.flags(), FunctionFlags::STRICT | FunctionFlags::BUILTIN);
    insta::assert_snapshot!(disassemble(&template.bytecode(0).unwrap()));
}

#[test]
fn tangled_control_flow_obeys_the_rules() {
    for text in [
        "async function* f(a) { x: for await (const [b = yield, ...c] of a) try { yield* b; continue x; } finally { if (c) break; } }",
        "async function f(a) { for (await using r of a) { using s = r; if (await s) return 1; } }",
        "function f() { for (;;) for (;;) do { if (a) break; if (b) return; } while (c); }",
        "function f(a, { b = eval('a') }) { with (a) { var b = c?.(b)?.[arguments[0]]; { function g() {} } } }",
        "class A extends B { #x = 1; static #y() {} [k] = super.z; constructor() { try { return; } finally { super(); } } }",
        "function f(x) { switch (x) { case 0: let y = 1; case y: return y; } }",
    ] {
        assert_eq!(verify_tree(&compile_script(&source(text), 0).unwrap()), Ok(()), "{text}");
    }
}

#[test]
fn long_chains_and_lists_need_few_registers() {
    let count = 10_000;
    for (start, repeated, end) in [
        ("a", " + a.b", ""),
        ("a", " && a", ""),
        ("a", ".b(1)[a]", ""),
        ("a", ", a()", ""),
        ("", "a ? 1 : ", "2"),
        ("", "if (a) a(); else ", ";"),
        ("a(", "a.b, ", ")"),
        ("[", "{}, ", "]"),
        ("`", "${a}-", "`"),
    ] {
        let code = function(&format!("function f(a) {{ {start}{}{end} }}", repeated.repeat(count)));
        assert!(code.register_count < 300, "{repeated} takes {}", code.register_count);
    }
    let variables: String = (0..count).map(|index| format!("let v{index} = a;")).collect();
    assert!(function(&format!("function f(a) {{ {variables} }}")).register_count < 5000);
}

#[test]
fn a_stack_limit_is_an_error() {
    let outer = script("function f() { return 1; }").bytecode(0).unwrap();
    assert!(outer.functions[0].bytecode(usize::MAX).is_ok(), "the code has been cached");
    let fresh = compile_script(&source("function f() { return 1; }"), 0).unwrap().bytecode(0).unwrap();
    assert_eq!(fresh.functions[0].bytecode(usize::MAX).err().map(|error| error.kind), Some(CompileErrorKind::Limit));
}

#[test]
fn a_call_knows_its_position_and_its_callee() {
    let text = "function f(user) { return user.save(1); }";
    let code = function(text);
    let (pc, _) = code.instructions().find(|(_, instruction)| instruction.opcode() == Opcode::Call).unwrap();
    let subject = code.subject_at(pc).unwrap();
    assert_eq!(&text[subject.start as usize..subject.end as usize], "user.save");
    assert_eq!(code.position_at(pc) as usize, text.find("save").unwrap());
}

#[test]
fn liveness_follows_loops_and_handlers() {
    let code = function("function f(looped, caught, unused) { try { for (;;) g(looped); } catch { return caught; } }");
    let (pc, _) = code.instructions().find(|(_, instruction)| instruction.opcode() == Opcode::Loop).unwrap();
    assert_eq!(Liveness::new(&code).live_before(pc).iter().collect::<Vec<_>>(), [Reg(4), Reg(5)]);
}

#[test]
fn module_tables_turn_exported_imports_into_indirect_exports() {
    let template = compile_module(&source("import { a } from 'm'; export { a as b }; export let c;"), 0).unwrap();
    assert_eq!(verify_tree(&template), Ok(()));
    let tables = template.module().unwrap();
    assert_eq!(tables.indirect_exports[0].exported, "b".into());
    assert_eq!(tables.indirect_exports[0].imported.name, Some("a".into()));
    assert_ne!(tables.local_exports[0].slot, tables.imports[0].slot);
}

//! Code that was compiled for a varied past gets a narrower version. These runs use the real compile thread and
//! timer, and go on until the counters show what they wait for.

use tackjs::Runtime;

use crate::recorder::{Run, record, run_with};

/// `during(counter, count, f)` calls `f` until the counter has risen by `count`. It never inlines `f`.
const WAITING: &str = "function during(counter, count, f) {
    const end = stat(counter) + count, call = new Proxy(f, {});
    while (stat(counter) < end) call();
}
const range = (make) => Array.from({ length: 2000 }, (_, i) => make(i));
const mixed = range((i) => ({ ['key' + i % 9]: 0, x: i })), uniform = range((i) => ({ x: i }));
function sum(rows) { let total = 0; for (let i = 0; i < rows.length; i++) total += rows[i].x; return total; }";

/// Compiles for a varied past, runs `steady` until a narrower version is on its way, and then meets the past again.
#[track_caller]
fn assert_narrows(definitions: &str, varied: &str, steady: &str, expected: &str) -> Run {
    let script = format!(
        "{WAITING} {definitions}
        during('samples', 4, () => {varied});
        during('respecializations', 1, () => {steady});
        during('samples', 4, () => {steady});
        [{steady}, {varied}].join()"
    );
    let run = record(Runtime::builder(), &script);
    assert_eq!(run.result, expected);
    assert!(run.events.iter().any(|event| event.get("outcome") == "narrower"));
    run
}

#[test]
fn shapes() {
    assert_narrows("", "sum(mixed)", "sum(uniform)", "1999000,1999000");
}

#[test]
fn call_targets() {
    let definitions =
        "function fold(fs) { let n = 0; for (let i = 0; i < 2000; i++) n = fs[i % fs.length](n); return n; }
        const many = [1, 2, 3, 4, 5, 6, 7, 8].map((k) => new Function('n', 'return n + ' + k)), one = [(n) => n + 1];";
    assert_narrows(definitions, "fold(many)", "fold(one)", "2000,9000");
}

#[test]
fn value_types() {
    let definitions = "function add(a) { let n = 0; for (let i = 0; i < a.length; i++) n += a[i] * 2; return n; }
        const texts = range((i) => i % 2 ? '1' : 1), ints = range(() => 2);";
    assert_narrows(definitions, "add(texts)", "add(ints)", "8000,4000");
}

#[test]
fn element_kinds() {
    let definitions = "function add(a) { let n = 0; for (let i = 0; i < 2000; i++) n += a[i]; return n; }
        const kinds = [Int8Array, Uint8Array, Int16Array, Int32Array].map((Kind) => new Kind(2000).fill(1));";
    assert_narrows(definitions, "kinds.map(add).length", "add(kinds[3])", "2000,4");
}

#[test]
fn constant_keys() {
    let definitions = "const rows = range((i) => ({ a: 1, b: 2 }));
        function column(key) { let n = 0; for (let i = 0; i < rows.length; i++) n += rows[i][key]; return n; }";
    assert_narrows(definitions, "column('a') + column('b')", "column('b')", "4000,6000");
}

#[test]
fn branch_frequencies_and_exception_rates() {
    let definitions = "const good = range(() => 1), bad = range((i) => (i % 4 ? 1 : -1));
        function check(x) { if (x < 0) throw x; return x; }
        function add(a) { let n = 0; for (const x of a) try { n += check(x); } catch { n += 3; } return n; }";
    assert_narrows(definitions, "add(bad)", "add(good)", "2000,3000");
}

#[test]
fn a_site_in_an_inlined_callee() {
    let definitions = "const read = (row) => row.x;
        function outer(rows) { let n = 0; for (let i = 0; i < rows.length; i++) n += read(rows[i]); return n; }";
    assert_narrows(definitions, "outer(mixed)", "outer(uniform)", "1999000,1999000");
}

#[test]
fn a_loop_that_never_returns() {
    let script = "function forever() {
            let rows = mixed, total = 0;
            for (let i = 0; ; i++) {
                total = (total + rows[i % 2000].x) | 0;
                if (i % 1000 != 0) continue;
                if (stat('samples') > 4) rows = uniform;
                if (stat('respecializations') > 0 && rows == uniform) return i > 0;
                if (i > 1e9) i = 0;
            }
        }
        forever()";
    let run = record(Runtime::builder(), &format!("{WAITING} {script}"));
    assert_eq!(run.result, "true");
    assert!(run.field("reprofile", "forever", "outcome").contains(&"narrower"));
}

#[test]
fn a_site_that_stays_megamorphic_keeps_its_code() {
    let run = record(Runtime::builder(), &format!("{WAITING} during('reprofiles', 4, () => sum(mixed)); sum(mixed)"));
    assert_eq!(run.result, "1999000");
    assert!(!run.field("reprofile", "sum", "outcome").contains(&"narrower"));
}

#[test]
fn a_watchpoint_that_gave_up_is_armed_again() {
    let script = "class A {} const all = range(() => new A());
        function total() { let n = 0; for (let i = 0; i < all.length; i++) n += all[i].m(); return n; }
        const patch = (k) => { A.prototype.m = () => k; };
        for (let k = 0; k < 40; k++) patch(k);
        during('respecializations', 1, total);
        during('tier_ups', 1, total);
        const before = total();
        patch(1);
        [before, total()].join()";
    let run = record(Runtime::builder(), &format!("{WAITING} {script}"));
    assert_eq!(run.result, "78000,2000");
    assert!(run.events.iter().any(|event| event.get("reason").contains("`m` was changed")));
}

#[test]
fn samples_agree_with_exact_counts_of_work() {
    // The two functions are alike, and one is given nine times the iterations of the other.
    let script = "const heavy = new Function('rows', `return (${sum})(rows)`.replace('sum', 'heavier'));
        const light = new Function('rows', `return (${sum})(rows)`.replace('sum', 'lighter'));
        const long = Array(9).fill(mixed).flat();
        during('reprofiles', 16, () => new Proxy(heavy, {})(long) + new Proxy(light, {})(mixed))";
    let run = record(Runtime::builder(), &format!("{WAITING} {script}"));
    assert!(run.of("reprofile", "heavier").count() > run.of("reprofile", "lighter").count());
}

#[test]
fn without_respecialization_nothing_is_sampled() {
    let script =
        format!("{WAITING} during('tier_ups', 1, () => sum(mixed)); for (let i = 0; i < 5000; i++) sum(uniform)");
    assert_eq!(record(Runtime::builder().respecialize(false), &script).stat("samples"), 0);
}

#[test]
fn shapes_may_die_while_caches_and_queued_jobs_refer_to_them() {
    let script = "let right = 0;
        for (let n = 0; n < 60; n++) {
            const read = new Function('o', 'let s = 0; for (let i = 0; i < 15000; i++) s += o.x; return s;');
            right += read({ ['gone' + n]: 0, x: 1 }) == 15000;
            gc();
            right += read({ ['other' + n]: 0, pad: 0, x: 2 }) == 30000;
        }
        right";
    assert_eq!(record(Runtime::builder(), script).result, "120");
}

#[test]
fn cold_code_is_evicted_at_the_limit() {
    let script = "let total = 0;
        for (let n = 0; n < 40; n++) total += hot(new Proxy(new Function('return [' + n + ', 1].length'), {}));
        total";
    let run = run_with(Runtime::builder().synchronous_compilation(true).code_limit(4096), script);
    assert!(run.events.iter().any(|event| event.get("reason").contains("limit on code memory")));
    assert!(run.stat("peak_code_bytes") <= 4096, "{} bytes were held", run.stat("peak_code_bytes"));
}

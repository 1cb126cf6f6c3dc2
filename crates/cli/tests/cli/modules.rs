//! ES modules.

use crate::{Folder, tack};

#[test]
fn the_extension_or_an_option_chooses_the_goal() {
    let probe = "console.log(typeof this)";
    let folder = Folder::new().with("a.js", probe).with("a.mjs", probe);
    folder.tack(&["a.js"]).prints("object\n");
    folder.tack(&["a.mjs"]).prints("undefined\n");
    folder.tack(&["--module", "a.js"]).prints("undefined\n");
    folder.tack(&["--script", "a.mjs"]).prints("object\n");
}

#[test]
fn paths_are_relative_to_the_importer_and_a_cycle_loads_once() {
    let folder = Folder::new()
        .with("app/main.mjs", "import { n } from './lib/n.js'; console.log(n)")
        .with(
            "app/lib/n.js",
            "import '../main.mjs'; import d from '../d.json' with { type: 'json' }; export let n = d.n",
        )
        .with("app/d.json", "\u{feff}{ \"n\": 7 }");
    folder.tack(&["app/main.mjs"]).prints("7\n");
}

#[test]
fn scripts_and_inline_code_can_import() {
    let folder =
        Folder::new().with("lib/b.js", "export const b = 1").with("lib/a.js", "import('./b.js').then(console.log)");
    folder.tack(&["lib/a.js"]).prints("[Module: null prototype] { b: 1 }\n");
    folder.tack(&["--module", "-e", "console.log((await import('./lib/b.js')).b)"]).prints("1\n");
}

#[test]
fn a_module_can_be_imported_by_its_own_url() {
    let source = "import * as self from './a b%23.mjs'; const { url, filename, dirname } = import.meta;
        import(url).then((again) => console.log(again === self, url.split('/').pop(), filename.slice(dirname.length)))";
    Folder::new().with("a b#.mjs", source).tack(&["a b#.mjs"]).prints("true a%20b%23.mjs /a b#.mjs\n");
}

#[test]
fn a_failed_import_names_both_sides() {
    let folder = Folder::new().with("a.mjs", "import './missing.js'").with("b.mjs", "import 'lodash'");
    folder.tack(&["a.mjs"]).fails(1, "Cannot import './missing.js' from ");
    folder.tack(&["b.mjs"]).fails(1, "b.mjs: only paths that start with");
}

#[test]
fn an_error_in_a_dependency_shows_its_place() {
    let folder = Folder::new().with("a.mjs", "import './b.js'").with("b.js", "\nexport let x = ;");
    folder.tack(&["a.mjs"]).fails(1, "b.js:2:16\nexport let x = ;\n");
}

#[test]
fn top_level_await_can_fail_or_get_stuck() {
    tack(&["--module", "-e", "await 0; null.x"]).fails(1, "TypeError: Cannot read properties of null");
    tack(&["--module", "-e", "await new Promise(() => {})"]).fails(1, "a top-level await was never settled");
}

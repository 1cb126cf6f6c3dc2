//! What patterns match. Each case runs optimized and plain, on UTF-16 and, if it fits, on Latin-1.

use super::{compile, exec, narrow, regex, wide};
use crate::{Scratch, Tuning, UNSET};

const NO_MATCH: &str = "no match";

/// A case is pattern, flags, input, and the groups joined by commas, with `~` for an unset one.
fn check(cases: &[(&str, &str, &str, &str)]) {
    for &(pattern, flags, text, expected) in cases {
        let input = wide(text);
        let show = |slots: &[u32]| match *slots {
            [start, end] if start != UNSET => String::from_utf16_lossy(&input[start as usize..end as usize]),
            _ => "~".to_owned(),
        };
        for tuning in [Tuning::Optimized, Tuning::Plain] {
            let regex = compile(pattern, flags, tuning).unwrap();
            let found = exec(&regex, &input, 0, u32::MAX).unwrap();
            if let Some(bytes) = narrow(&input) {
                assert_eq!(exec(&regex, &bytes, 0, u32::MAX).unwrap(), found, "/{pattern}/{flags} on {text:?}");
            }
            let shown = found.map(|slots| slots.chunks(2).map(show).collect::<Vec<_>>().join(","));
            assert_eq!(shown.as_deref().unwrap_or(NO_MATCH), expected, "/{pattern}/{flags} on {text:?}");
        }
    }
}

#[test]
fn repeats_and_alternatives() {
    check(&[
        ("in|int", "", "print", "in"),
        ("(?:if|in|int|do|for);", "", "x int;", "int;"),
        ("<.*>", "", "<a><b>c", "<a><b>"),
        ("<.*?>", "", "<a><b>c", "<a>"),
        (r"\d{2,3}?4", "", "123456", "1234"),
        ("(?:ab){2,3}", "", "ab abababab", "ababab"),
        ("(?:ab){2,}?", "", "abababab", "abab"),
        ("(?:(x)|(y))+", "", "xy", "xy,~,y"),
        ("(x*)*", "", "y", ",~"),
        ("(x*)+", "", "y", ","),
        ("(?:x??){2,}y", "", "xxxy", "xxxy"),
        ("(?:|x)?", "", "x", "x"),
        (r#""(?:[^"\\]|\\.)*""#, "", r#"x "a\"b" "c""#, r#""a\"b""#),
        ("x{99999999999999999999}", "", "xx", NO_MATCH),
        ("[]|[^]", "", "\n", "\n"),
    ]);
}

#[test]
fn assertions() {
    check(&[
        ("^b", "", "a\nb", NO_MATCH),
        ("^b$", "m", "ab\u{2028}b\rc", "b"),
        (r"\.js$", "", "a.js.js", ".js"),
        (r"\bis\B.", "", "this is island", "isl"),
        ("b", "y", "ab", NO_MATCH),
        (r"(?=(\w+))\1x", "", "aax", NO_MATCH),
        (r"(?!(a)b)\w", "", "abc", "b,~"),
        (r"(?:(?=(a))ax|ab)", "", "ab", "ab,~"),
        (r"(?<=(\w+)(\w+))!", "", "abcd!", "!,a,bcd"),
        (r"(?<!\$\d*)\d+", "", "$12 34", "34"),
        (r"(?<=\1(.))!", "", "ab!cc!", "!,c"),
        ("(?=(a))*", "", "a", ",~"),
    ]);
}

#[test]
fn back_references() {
    check(&[
        (r#"(['"]).*?\1"#, "", r#"'a"b'"#, r#"'a"b','"#),
        (r"\1(a\1)", "", "aa", "a,a"),
        (r"(é)\1", "i", "éÉ", "éÉ,é"),
        (r"(.)\1", "iu", "𐐀𐐨", "𐐀𐐨,𐐀"),
        (r"(?:(?<q>a)|(?<q>b))\k<q>", "", "abb", "bb,~,b"),
        (r"(\w+)-\1", "", "abc-bc", "bc-bc,bc"),
    ]);
}

#[test]
fn annex_b_escapes() {
    check(&[
        (r"\101\400\8", "", "A 08", "A 08"),
        (r"\c1[\c1]\cj", "", "\\c1\u{11}\n", "\\c1\u{11}\n"),
        (r"\u{2}\p{L}", "", "uup{L}", "uup{L}"),
        (r"[\d-x]+", "", "a1-x", "1-x"),
    ]);
}

#[test]
fn ignoring_case() {
    check(&[
        ("[a-c]+é", "i", "xAbCÉ", "AbCÉ"),
        ("σ+", "i", "Σςσ", "Σςσ"),
        ("ÿµ", "i", "ŸΜ", "ŸΜ"),
        ("[ks]", "i", "\u{212A}ſ", NO_MATCH),
        ("[ks]+", "iu", "\u{212A}ſ", "\u{212A}ſ"),
        ("ß", "i", "ẞ", NO_MATCH),
        ("ß", "iu", "ẞ", "ẞ"),
        (r"\W", "iu", "Sſ", NO_MATCH),
        (r"a\b", "iu", "aſ", NO_MATCH),
        ("[^a]", "i", "Ab", "b"),
        (r"\P{Lu}", "iu", "A", "A"),
        (r"\P{Lu}", "iv", "Aa", NO_MATCH),
    ]);
}

#[test]
fn modifiers() {
    check(&[
        ("a(?i:b)c", "", "aBC ABc aBc", "aBc"),
        ("a(?-i:b)", "i", "AB Ab", "Ab"),
        ("(?s:.).", "", "\n\na", "\na"),
        ("(?m:^)b(?-m:$)", "", "a\nb", "b"),
        (r"(a)(?i:\1)", "", "aA", "aA,a"),
    ]);
}

#[test]
fn code_points_and_properties() {
    check(&[
        ("^.$", "", "😀", NO_MATCH),
        ("^.$", "u", "😀", "😀"),
        (r"\ud83d\ude00{2}", "u", "😀😀", "😀😀"),
        (r"\ude00|\ud83d", "u", "😀", NO_MATCH),
        ("(.+)(.)", "u", "😀😁", "😀😁,😀,😁"),
        ("(?<=(.))a", "u", "😀a", "a,😀"),
        (r"\p{Lu}\p{gc=digit}\p{space}", "u", "aÉ٣ ", "É٣ "),
        (r"\p{sc=Hira}", "u", "ーあ", "あ"),
        (r"\p{Script_Extensions=Hiragana}+", "u", "ーあ", "ーあ"),
        (r"\P{Assigned}", "u", "a\u{378}", "\u{378}"),
        (r"\p{Script=Sidetic}", "u", "\u{10940}", "\u{10940}"),
    ]);
}

#[test]
fn set_operations() {
    check(&[
        (r"[\w--[a-c]--\d]+", "v", "a1de", "de"),
        (r"[\p{L}&&\p{ASCII}]+", "v", "éab1", "ab"),
        (r"[[a-c]--B]+", "iv", "bAc", "Ac"),
        (r"[\q{a|abc|ab|}]", "v", "abcd", "abc"),
        (r"[\q{abc|}]x", "v", "abx", "x"),
        (r"(?<=([\q{bc|abc|bbc}]))!", "v", "bbc!", "!,bbc"),
        (r"[\q{ab|cd}--\q{AB}]", "iv", "abCD", "CD"),
        (r"\p{RGI_Emoji}", "v", "1👩🏽\u{200D}🚀", "👩🏽\u{200D}🚀"),
        (r"[\p{RGI_Emoji}&&\p{RGI_Emoji_Flag_Sequence}]", "v", "😀🇸🇪", "🇸🇪"),
    ]);
}

#[test]
fn start_index() {
    let input = wide("a😀a");
    assert_eq!(exec(&regex("a", ""), &input, 1, 1), Ok(Some(vec![3, 4])));
    assert_eq!(exec(&regex("^a", ""), &input, 3, 1), Ok(None));
    assert_eq!(exec(&regex("", ""), &input, 5, 1), Ok(None));
    assert_eq!(exec(&regex(".", "uy"), &input, 2, 1), Ok(Some(vec![1, 3])));
}

#[test]
fn the_capture_buffer_may_have_any_length() {
    let (regex, mut scratch) = (regex("(b)", ""), Scratch::new());
    let mut captures = [9; 5];
    assert_eq!(regex.search(b"ab", 0, &mut [], &mut scratch, &mut || false), Ok(true));
    assert_eq!(regex.search(b"aa", 0, &mut captures, &mut scratch, &mut || false), Ok(false));
    assert_eq!(captures, [9; 5]);
    assert_eq!(regex.search(b"ab", 0, &mut captures, &mut scratch, &mut || false), Ok(true));
    assert_eq!(captures, [1, 2, 1, 2, 9]);
}

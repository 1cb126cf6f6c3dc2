//! Flags, early errors and group names.

use super::{regex, wide};
use crate::SyntaxError::*;
use crate::{Flags, SyntaxError, validate};

fn check(pattern: &str, flags: &str) -> Result<(), SyntaxError> {
    validate(&wide(pattern), Flags::parse(flags).unwrap())
}

#[test]
fn flags_parse_and_print_in_order() {
    assert_eq!(Flags::parse("yusmigd").unwrap().to_string(), "dgimsuy");
    assert_eq!(Flags::parse(""), Some(Flags::empty()));
    for text in ["gg", "uv", "x", "G", "é"] {
        assert_eq!(Flags::parse(text), None, "{text}");
    }
}

#[test]
fn early_errors() {
    let cases = [
        ("\\", "", BackslashAtEnd),
        ("(a", "", UnterminatedGroup),
        ("a)", "", UnmatchedParenthesis),
        ("[a", "", UnterminatedClass),
        ("[[a]", "v", UnterminatedClass),
        ("a**", "", NothingToRepeat),
        ("{1}", "", NothingToRepeat),
        ("^*", "", NothingToRepeat),
        ("(?<=a)?", "", NothingToRepeat),
        ("a{2,1}", "", QuantifierOutOfOrder),
        ("[b-a]", "", RangeOutOfOrder),
        ("(?x)", "", InvalidGroup),
        ("(?i)", "", InvalidGroup),
        ("(?-:a)", "", InvalidModifiers),
        ("(?ii:a)", "", RepeatedModifier),
        ("(?i-i:a)", "", RepeatedModifier),
        ("(?<1>a)", "", InvalidGroupName),
        ("(?<>a)", "", InvalidGroupName),
        ("(?<a>.)(?<a>.)", "", DuplicateGroupName),
        ("(?<a>x|(?<a>.))", "", DuplicateGroupName),
        ("(?:(?<a>.)|(?<a>.))(?:x|(?<a>.))", "", DuplicateGroupName),
        (r"(?<a>.)\k<b>", "", UnknownGroupName),
        (r"\k(?<a>.)", "", InvalidNamedReference),
        (r"[\k](?<a>.)", "", InvalidEscape),
        (r"\u{110000}", "u", InvalidUnicodeEscape),
        (r"\p{lu}", "u", InvalidPropertyName),
        (r"\p{Greek}", "u", InvalidPropertyName),
        (r"\p{sc=Zsye}", "u", InvalidPropertyName),
        (r"\p{ASCII=Y}", "u", InvalidPropertyName),
        (r"\p{RGI_Emoji}", "u", InvalidPropertyName),
        (r"\P{RGI_Emoji}", "v", InvalidPropertyName),
        (r"[^\q{ab}]", "v", NegatedClassWithStrings),
        ("[(]", "v", InvalidCharacterInClass),
        ("[a&&&b]", "v", InvalidCharacterInClass),
        ("[a!!]", "v", InvalidSetOperation),
        ("[ab--c]", "v", InvalidSetOperation),
        ("[a-z&&b]", "v", InvalidSetOperation),
        ("[a&&b--c]", "v", InvalidSetOperation),
    ];
    for (pattern, flags, error) in cases {
        assert_eq!(check(pattern, flags), Err(error), "/{pattern}/{flags}");
    }
    assert_eq!(QuantifierOutOfOrder.to_string(), "numbers out of order in {} quantifier");
}

#[test]
fn annex_b_syntax_needs_the_absence_of_unicode_flags() {
    let patterns = [
        "]", "}", "a{", "a{1,x}", "(?=a)*", r"\a", r"\-", r"\1", r"\8", r"\00", r"\c", r"[\c_]", r"\x1", r"\u12",
        r"\k<a>", r"\p", r"[\w-a]",
    ];
    for pattern in patterns {
        assert_eq!(check(pattern, ""), Ok(()), "{pattern}");
        assert!(check(pattern, "u").is_err() && check(pattern, "v").is_err(), "{pattern}");
    }
}

#[test]
fn names_list_their_groups_in_order() {
    let regex = regex(r"(?<b>.)(x)|(?<\u{61}>.)(?<b>.)", "");
    let names: Vec<_> = regex.named_groups().iter().map(|named| (named.name.to_vec(), named.groups.clone())).collect();
    assert_eq!(names, [(wide("b"), vec![1, 4]), (wide("a"), vec![3])]);
    assert_eq!(regex.capture_count(), 5);
}

//! `localeCompare`, as a small model of Unicode's root collation.
//!
//! Texts are compared by their base characters, then by their accents, then by case with lower case first. Spaces
//! come before punctuation, symbols, digits and letters. Letters other than Latin ones go by code point.

use std::cmp::Ordering;

use icu_normalizer::DecomposingNormalizerBorrowed as Decomposer;
use icu_normalizer::properties::CanonicalCombiningClassMapBorrowed;
use smallvec::{SmallVec, smallvec};
use tackjs_runtime::{Arguments, JsResult, StrView, Value, Vm};

use super::this_string;
use super::unicode::lossy_chars;

/// The common characters that are neither letters nor digits, in order. Others come between the two lists.
const PUNCTUATION: &str =
    "\t\n\x0b\x0c\r\u{85}\u{2028}\u{2029} _-‐‒–—,、;:!¡?¿.。·'‘’‚‹›\"“”„«»()[]{}§¶@*/\\&#%‰†‡•`´¨^¯°©®←→↑↓+±÷×<=>¬|¦~";
const CURRENCIES: &str = "¤¢$£¥₩€₹";

/// The common accents, in order. Others follow.
const ACCENTS: &str = "\u{313}\u{314}\u{301}\u{300}\u{306}\u{302}\u{30c}\u{30a}\u{308}\u{30b}\u{303}\u{307}\u{338}\u{327}\u{328}\u{304}\u{335}";

/// The base weights of one class of characters start at a multiple of this, which is above every code point.
const CLASS: u32 = 1 << 21;
const OTHER_SYMBOLS: u32 = CLASS;
const CURRENCY: u32 = 2 * CLASS;
const DIGITS: u32 = 3 * CLASS;
const LETTERS: u32 = 4 * CLASS;

/// The weights of a character at each level: base, accent, and case or variant. A zero is skipped.
type Weights = [u32; 3];

/// <https://tc39.es/ecma262/#sec-string.prototype.localecompare>
pub(super) fn locale_compare(vm: &Vm, args: &Arguments<'_>) -> JsResult<Value> {
    let (left, right) = (this_string(vm, args)?, args.get(0).to_string(vm)?);
    let (left, right) = (left.view(vm), right.view(vm));
    let order = match (left, right) {
        (StrView::Latin1(left), StrView::Latin1(right)) if left.is_ascii() && right.is_ascii() => {
            compare_ascii(left, right)
        }
        _ => by_levels(|| weights_of(left), || weights_of(right)),
    };
    Ok(Value::int32(order as i32))
}

fn by_levels<L, R>(left: impl Fn() -> L, right: impl Fn() -> R) -> Ordering
where
    L: Iterator<Item = Weights>,
    R: Iterator<Item = Weights>,
{
    let at_level = |level: usize| {
        let weight = |weights: Weights| Some(weights[level]).filter(|&weight| weight != 0);
        left().filter_map(weight).cmp(right().filter_map(weight))
    };
    at_level(0).then_with(|| at_level(1)).then_with(|| at_level(2))
}

fn compare_ascii(left: &[u8], right: &[u8]) -> Ordering {
    static TABLE: std::sync::LazyLock<[Weights; 128]> =
        std::sync::LazyLock::new(|| std::array::from_fn(|byte| weigh(char::from(byte as u8), false)));
    let table = &*TABLE;
    let shared = left.iter().zip(right).take_while(|(left, right)| left == right).count();
    let weights = |&byte: &u8| table[usize::from(byte)];
    by_levels(|| left[shared..].iter().map(weights), || right[shared..].iter().map(weights))
}

/// Decomposing first makes canonically equivalent texts equal.
fn weights_of(text: StrView<'_>) -> impl Iterator<Item = Weights> {
    Decomposer::new_nfd().normalize_iter(lossy_chars(text)).flat_map(|character| -> SmallVec<[Weights; 3]> {
        if character.is_ascii() {
            return smallvec![weigh(character, false)];
        }
        match latin_spelling(character) {
            Some(spelling) => spelling.chars().map(|part| weigh(part, false)).collect(),
            None => {
                let parts = Decomposer::new_nfkd().normalize_iter(std::iter::once(character));
                parts.map(|part| weigh(part, part != character)).collect()
            }
        }
    })
}

/// Letters that Unicode does not decompose, but that sort as plain ones with an accent.
fn latin_spelling(letter: char) -> Option<&'static str> {
    Some(match letter {
        'ß' => "s\u{35c}s",
        'æ' => "a\u{35c}e",
        'Æ' => "A\u{35c}E",
        'œ' => "o\u{35c}e",
        'Œ' => "O\u{35c}E",
        'ø' => "o\u{338}",
        'Ø' => "O\u{338}",
        'đ' => "d\u{335}",
        'Đ' => "D\u{335}",
        'ð' => "d\u{35c}",
        'Ð' => "D\u{35c}",
        'ħ' => "h\u{335}",
        'Ħ' => "H\u{335}",
        'ł' => "l\u{335}",
        'Ł' => "L\u{335}",
        _ => return None,
    })
}

/// `is_variant` says that the character stands for a ligature, a wide form or the like.
fn weigh(character: char, is_variant: bool) -> Weights {
    let rank = |list: &str| list.find(character).map(|offset| offset as u32 + 1);
    let code = u32::from(character);
    if CanonicalCombiningClassMapBorrowed::new().get_u8(character) != 0 {
        return [0, 1 + rank(ACCENTS).unwrap_or(code), 1];
    }
    let is_katakana = ('ァ'..='ヶ').contains(&character);
    let base = match character {
        _ if is_katakana => LETTERS + code - u32::from('ァ') + u32::from('ぁ'),
        'ς' => LETTERS + u32::from('σ'),
        _ if character.is_alphabetic() => LETTERS + character.to_lowercase().next().map_or(code, u32::from),
        _ if character.is_numeric() => DIGITS + code,
        _ if let Some(rank) = rank(PUNCTUATION) => rank,
        _ if let Some(rank) = rank(CURRENCIES) => CURRENCY + rank,
        _ if character.is_control() || is_invisible(character) => return [0; 3],
        _ => OTHER_SYMBOLS + code,
    };
    [base, 1, 1 + u32::from(is_variant || character == 'ς') + 2 * u32::from(is_katakana || character.is_uppercase())]
}

/// Hints for layout, which do not affect the order.
fn is_invisible(character: char) -> bool {
    matches!(character, '\u{ad}' | '\u{200b}'..='\u{200f}' | '\u{2060}' | '\u{fe00}'..='\u{fe0f}' | '\u{feff}')
}

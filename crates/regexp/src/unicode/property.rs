//! The names that `\p{...}` accepts, and their code points.

use icu_properties::props::{GeneralCategory, GeneralCategoryGroup, Script};
use icu_properties::script::ScriptWithExtensions;
use icu_properties::{CodePointMapData, CodePointSetData, CodePointSetDataBorrowed, PropertyParser};

use super::MAX_CODE_POINT;
use super::char_set::CharSet;
use super::emoji::EmojiProperty;

#[derive(Clone, Copy)]
pub(crate) enum Property {
    /// Every code point up to and including this one.
    UpTo(u32),
    Binary(CodePointSetDataBorrowed<'static>),
    Category(GeneralCategoryGroup),
    Script(Script),
    ScriptExtensions(Script),
    Emoji(EmojiProperty),
}

impl Property {
    /// Looks up the text between the braces. Spelling and case must be exact.
    pub(crate) fn parse(expression: &str) -> Option<Property> {
        match expression.split_once('=') {
            Some(("General_Category" | "gc", value)) => category(value),
            Some(("Script" | "sc", value)) => script(value).map(Property::Script),
            Some(("Script_Extensions" | "scx", value)) => script(value).map(Property::ScriptExtensions),
            Some(_) => None,
            None => category(expression)
                .or_else(|| binary(expression))
                .or_else(|| EmojiProperty::parse(expression).map(Property::Emoji)),
        }
    }

    /// The members that are one code point long.
    pub(crate) fn chars(self) -> CharSet {
        match self {
            Property::UpTo(last) => CharSet::new([(0, last)]),
            Property::Binary(set) => set.iter_ranges().collect(),
            Property::Category(group) => {
                CodePointMapData::<GeneralCategory>::new().iter_ranges_for_group(group).collect()
            }
            Property::Script(script) => CodePointMapData::<Script>::new().iter_ranges_for_value(script).collect(),
            Property::ScriptExtensions(script) => {
                ScriptWithExtensions::new().get_script_extensions_ranges(script).collect()
            }
            Property::Emoji(property) => property.chars(),
        }
    }
}

fn category(name: &str) -> Option<Property> {
    PropertyParser::<GeneralCategoryGroup>::new().get_strict(name).map(Property::Category)
}

fn script(name: &str) -> Option<Script> {
    let script = PropertyParser::<Script>::new().get_strict(name)?;
    // ICU also knows the ISO 15924 codes that Unicode gives to no character, and those are no property values.
    CodePointMapData::<Script>::new().iter_ranges_for_value(script).next().map(|_| script)
}

fn binary(name: &str) -> Option<Property> {
    let name = match name {
        "Any" => return Some(Property::UpTo(MAX_CODE_POINT)),
        "ASCII" => return Some(Property::UpTo(0x7F)),
        "Assigned" => return Some(Property::Category(GeneralCategoryGroup::Unassigned.complement())),
        // This is the one property whose alias in ECMAScript is not its short name in Unicode.
        "space" => "White_Space",
        "WSpace" => return None,
        _ => name,
    };
    CodePointSetData::new_for_ecma262(name.as_bytes()).map(Property::Binary)
}

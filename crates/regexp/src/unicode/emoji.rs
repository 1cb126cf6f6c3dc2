//! The properties of strings, all of which are sets of emoji.

use icu_properties::EmojiSetData;
use icu_properties::props::BasicEmoji;

use super::char_set::CharSet;

/// Every recommended emoji, one a line.
const RECOMMENDED: &str = include_str!(concat!(env!("OUT_DIR"), "/emoji.txt"));

#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum EmojiProperty {
    Basic,
    Keycap,
    Modifier,
    Flag,
    Tag,
    Zwj,
    /// The union of the other six.
    All,
}

impl EmojiProperty {
    pub(crate) fn parse(name: &str) -> Option<Self> {
        Some(match name {
            "Basic_Emoji" => Self::Basic,
            "Emoji_Keycap_Sequence" => Self::Keycap,
            "RGI_Emoji_Modifier_Sequence" => Self::Modifier,
            "RGI_Emoji_Flag_Sequence" => Self::Flag,
            "RGI_Emoji_Tag_Sequence" => Self::Tag,
            "RGI_Emoji_ZWJ_Sequence" => Self::Zwj,
            "RGI_Emoji" => Self::All,
            _ => return None,
        })
    }

    /// The kind of a recommended emoji shows in its joiners or in its last code point.
    fn of(emoji: &str) -> Self {
        match emoji.chars().next_back() {
            _ if emoji.contains('\u{200D}') => Self::Zwj,
            Some('\u{20E3}') => Self::Keycap,
            Some('\u{1F3FB}'..='\u{1F3FF}') => Self::Modifier,
            Some('\u{1F1E6}'..='\u{1F1FF}') => Self::Flag,
            Some('\u{E007F}') => Self::Tag,
            _ => Self::Basic,
        }
    }

    /// The members that are one code point long.
    pub(crate) fn chars(self) -> CharSet {
        if !matches!(self, Self::Basic | Self::All) {
            return CharSet::default();
        }
        let basic = EmojiSetData::new::<BasicEmoji>().static_to_owned();
        basic.to_code_point_inversion_list_string_list().code_points().iter_ranges().collect()
    }

    /// The longer members.
    pub(crate) fn sequences(self) -> impl Iterator<Item = &'static str> {
        let sequences = RECOMMENDED.lines().filter(|emoji| emoji.chars().nth(1).is_some());
        sequences.filter(move |emoji| self == Self::All || self == Self::of(emoji))
    }
}

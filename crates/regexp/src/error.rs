//! The ways in which compiling and matching fail.

/// Why a pattern was rejected. It prints as the part that follows `Invalid regular expression: /source/flags: `.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
pub enum SyntaxError {
    #[error("\\ at end of pattern")]
    BackslashAtEnd,
    #[error("Duplicate capture group name")]
    DuplicateGroupName,
    #[error("Incomplete quantifier")]
    IncompleteQuantifier,
    #[error("Invalid character in character class")]
    InvalidCharacterInClass,
    #[error("Invalid character class")]
    InvalidClassRange,
    #[error("Invalid decimal escape")]
    InvalidDecimalEscape,
    #[error("Invalid escape")]
    InvalidEscape,
    #[error("Invalid group")]
    InvalidGroup,
    #[error("Invalid capture group name")]
    InvalidGroupName,
    #[error("Invalid flag group")]
    InvalidModifiers,
    #[error("Invalid named reference")]
    InvalidNamedReference,
    #[error("Invalid property name")]
    InvalidPropertyName,
    #[error("Invalid set operation in character class")]
    InvalidSetOperation,
    #[error("Invalid Unicode escape")]
    InvalidUnicodeEscape,
    #[error("Lone quantifier brackets")]
    LoneQuantifierBrackets,
    #[error("Negated character class may contain strings")]
    NegatedClassWithStrings,
    #[error("Nothing to repeat")]
    NothingToRepeat,
    #[error("numbers out of order in {{}} quantifier")]
    QuantifierOutOfOrder,
    #[error("Range out of order in character class")]
    RangeOutOfOrder,
    #[error("Repeated flag in flag group")]
    RepeatedModifier,
    #[error("Regular expression too deeply nested")]
    TooDeeplyNested,
    #[error("Regular expression too large")]
    TooLarge,
    #[error("Too many captures")]
    TooManyCaptures,
    #[error("Invalid named capture referenced")]
    UnknownGroupName,
    #[error("Unmatched ')'")]
    UnmatchedParenthesis,
    #[error("Unterminated character class")]
    UnterminatedClass,
    #[error("Unterminated group")]
    UnterminatedGroup,
}

/// Why a match ended without an answer.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
pub enum MatchError {
    /// The poll callback returned `true`.
    #[error("Regular expression interrupted")]
    Interrupted,
    /// The backtrack stack reached its limit, or the allocator refused to grow it.
    #[error("Regular expression backtrack stack overflow")]
    StackOverflow,
    /// Positions are 32 bits wide, and the input is longer than they can count.
    #[error("Regular expression input too long")]
    InputTooLong,
}

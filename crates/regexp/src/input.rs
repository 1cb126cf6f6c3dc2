//! The two widths of input text.

/// A code unit of the input: `u8` for Latin-1, or `u16` for UTF-16.
pub trait CodeUnit: Copy + Eq + Into<u32> + sealed::Width {}

impl CodeUnit for u8 {}
impl CodeUnit for u16 {}

mod sealed {
    pub trait Width: Sized {
        const IS_WIDE: bool;
        fn as_latin1(input: &[Self]) -> Option<&[u8]>;
    }

    impl Width for u8 {
        const IS_WIDE: bool = false;

        #[inline(always)]
        fn as_latin1(input: &[u8]) -> Option<&[u8]> {
            Some(input)
        }
    }

    impl Width for u16 {
        const IS_WIDE: bool = true;

        #[inline(always)]
        fn as_latin1(_: &[u16]) -> Option<&[u8]> {
            None
        }
    }
}

/// Searches for any of up to three bytes. Unused places repeat the first byte.
#[inline]
pub(crate) fn find_any_byte([first, second, third]: [u8; 3], haystack: &[u8]) -> Option<usize> {
    if second == first {
        memchr::memchr(first, haystack)
    } else if third == first {
        memchr::memchr2(first, second, haystack)
    } else {
        memchr::memchr3(first, second, third, haystack)
    }
}

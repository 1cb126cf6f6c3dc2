//! The cell sizes that blocks come in.

/// Steps of one word for objects, then sizes that divide a block with little left over.
const SIZES: [u16; 36] = [
    16, 24, 32, 40, 48, 56, 64, 72, 80, 88, 96, 104, 112, 120, 128, 144, 160, 176, 192, 224, 272, 320, 384, 448, 536,
    656, 800, 1072, 1336, 1688, 2144, 2680, 3216, 4024, 5360, 8048,
];

const LARGEST: usize = SIZES[SIZES.len() - 1] as usize;

const CLASS_BY_WORDS: [u8; LARGEST / 8 + 1] = {
    let mut table = [0; LARGEST / 8 + 1];
    let (mut words, mut class) = (0, 0);
    while words < table.len() {
        if words * 8 > SIZES[class] as usize {
            class += 1;
        }
        table[words] = class as u8;
        words += 1;
    }
    table
};

/// One of the sizes of small cells.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[repr(transparent)]
pub struct SizeClass(u8);

impl SizeClass {
    pub(crate) const COUNT: usize = SIZES.len();

    /// The smallest class that holds `bytes`, unless the cell is large.
    #[inline(always)]
    pub const fn of(bytes: usize) -> Option<SizeClass> {
        if bytes <= LARGEST { Some(SizeClass(CLASS_BY_WORDS[bytes.div_ceil(8)])) } else { None }
    }

    /// The bytes that a request for `bytes` really gets.
    #[inline]
    pub const fn round_up(bytes: usize) -> usize {
        match SizeClass::of(bytes) {
            Some(class) => class.bytes(),
            None => bytes,
        }
    }

    #[inline(always)]
    pub const fn bytes(self) -> usize {
        SIZES[self.index()] as usize
    }

    #[inline(always)]
    pub const fn index(self) -> usize {
        // SAFETY: a class comes only from the table, whose entries index `SIZES`.
        unsafe { std::hint::assert_unchecked((self.0 as usize) < SizeClass::COUNT) };
        self.0 as usize
    }
}

//! The flags of a regular expression.

/// Bits, in the order of [`Flags::LETTERS`].
#[derive(Clone, Copy, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct Flags(pub u8);

impl Flags {
    pub const LETTERS: &[u8; 8] = b"dgimsuvy";
    pub const INDICES: u8 = 1;
    pub const GLOBAL: u8 = 2;
    pub const IGNORE_CASE: u8 = 4;
    pub const MULTILINE: u8 = 8;
    pub const DOT_ALL: u8 = 16;
    pub const UNICODE: u8 = 32;
    pub const UNICODE_SETS: u8 = 64;
    pub const STICKY: u8 = 128;

    pub(crate) fn bit(letter: u16) -> Option<u8> {
        Self::LETTERS.iter().position(|&known| u16::from(known) == letter).map(|position| 1 << position)
    }

    pub fn parse(text: impl IntoIterator<Item = u16>) -> Option<Self> {
        let add = |bits: u8, letter| Some(bits | Self::bit(letter).filter(|bit| bits & bit == 0)?);
        let flags = Self(text.into_iter().try_fold(0, add)?);
        (!(flags.has(Self::UNICODE) && flags.has(Self::UNICODE_SETS))).then_some(flags)
    }

    /// The flags that `text` mentions, whatever else it holds.
    pub fn mentioned(text: impl IntoIterator<Item = u16>) -> Self {
        Self(text.into_iter().filter_map(Self::bit).fold(0, |bits, bit| bits | bit))
    }

    /// Whether it has any of these.
    #[inline]
    pub fn has(self, bits: u8) -> bool {
        self.0 & bits != 0
    }

    /// Whether a surrogate pair is one character.
    #[inline]
    pub fn is_unicode(self) -> bool {
        self.has(Self::UNICODE | Self::UNICODE_SETS)
    }

    /// Those that the instructions depend on.
    #[inline]
    pub fn of_pattern(self) -> Self {
        Self(self.0 & !(Self::INDICES | Self::GLOBAL | Self::STICKY))
    }
}

impl From<Flags> for regress::Flags {
    fn from(flags: Flags) -> Self {
        Self {
            icase: flags.has(Flags::IGNORE_CASE),
            multiline: flags.has(Flags::MULTILINE),
            dot_all: flags.has(Flags::DOT_ALL),
            unicode: flags.is_unicode(),
            unicode_sets: flags.has(Flags::UNICODE_SETS),
            no_opt: false,
        }
    }
}

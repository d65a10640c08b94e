//! The published sizes of ESM-2 that have a name here.

/// A published ESM-2 model.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum EsmVariant {
    /// 8 million parameters: 6 layers, 320 wide.
    Esm2_8m,
    /// 35 million parameters: 12 layers, 480 wide.
    Esm2_35m,
}

impl EsmVariant {
    /// Every variant, smallest first.
    pub const ALL: [Self; 2] = [Self::Esm2_8m, Self::Esm2_35m];

    /// The variant that users call `name`.
    pub fn from_name(name: &str) -> Option<Self> {
        Self::ALL.into_iter().find(|variant| variant.name() == name)
    }

    /// What users call it.
    pub fn name(self) -> &'static str {
        match self {
            Self::Esm2_8m => "esm2-8m",
            Self::Esm2_35m => "esm2-35m",
        }
    }

    /// Its repository on Hugging Face.
    pub fn repository(self) -> &'static str {
        match self {
            Self::Esm2_8m => "facebook/esm2_t6_8M_UR50D",
            Self::Esm2_35m => "facebook/esm2_t12_35M_UR50D",
        }
    }

    /// Its number of layers, and its width.
    pub(super) fn shape(self) -> (usize, usize) {
        match self {
            Self::Esm2_8m => (6, 320),
            Self::Esm2_35m => (12, 480),
        }
    }
}

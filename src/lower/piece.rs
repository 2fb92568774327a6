//! One demand on a value, with its words.

use super::cond::Cond;

pub(super) struct Piece {
    pub valid: Cond,
    /// Follows "value must be".
    pub message: String,
    /// Whether a validator's own words for it are as good.
    pub is_plain: bool,
}

//! Constraints such as `maxLength` and `pattern` as conditions, whether a CRD or an overlay states them.

pub(super) mod lint;
pub(super) mod overlay;
pub(super) mod source;

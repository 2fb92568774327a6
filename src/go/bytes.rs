//! Base64.

use base64::Engine;
use base64::engine::{GeneralPurpose, GeneralPurposeConfig};

const AS_GO: GeneralPurpose =
    GeneralPurpose::new(&base64::alphabet::STANDARD, GeneralPurposeConfig::new().with_decode_allow_trailing_bits(true));

/// It needs its padding, and may hold line breaks anywhere.
pub(crate) fn decode(text: &str) -> Option<Vec<u8>> {
    AS_GO.decode(text.replace(['\r', '\n'], "")).ok()
}

pub(crate) fn encode(bytes: &[u8]) -> String {
    AS_GO.encode(bytes)
}

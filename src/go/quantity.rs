//! Kubernetes' quantities, such as `500m` and `1.5Gi`.

pub(crate) const ONE: i128 = 1_000_000_000;
const THOUSANDTH: i128 = ONE / 1000;
/// No more digits than this are read, so that they fit beside any binary suffix.
const MOST_DIGITS: usize = 20;

#[derive(Debug, Clone, Copy)]
pub(crate) struct Quantity {
    /// In billionths, rounded away from zero. It stops growing near 10^29.
    pub nanos: i128,
    /// Whether it was written as a short whole number. Of other whole amounts, the server takes only some for integers.
    pub is_plain: bool,
}

impl Quantity {
    /// Every part may be missing, so `.`, `+` and `Gi` are quantities, but the whole may not be empty.
    pub(crate) fn parse(text: &str) -> Option<Self> {
        let unsigned = text.strip_prefix(['+', '-']).unwrap_or(text);
        let (whole, rest) = split_digits(unsigned);
        let (fraction, suffix) = rest.strip_prefix('.').map_or(("", rest), split_digits);
        let (binary, decimal) = multiplier(suffix).filter(|_| !text.is_empty())?;

        let digits = [whole, fraction].concat();
        let digits = digits.trim_start_matches('0');
        let (read, unread) = digits.split_at(digits.len().min(MOST_DIGITS));
        let has_more = unread.bytes().any(|digit| digit != b'0');
        let mantissa = (read.parse::<i128>().unwrap_or(0) + i128::from(has_more)).saturating_mul(1 << binary);
        let power = decimal + 9 + unread.len() as i64 - fraction.len() as i64;
        let scale = 10_i128.saturating_pow(power.unsigned_abs().min(40) as u32);
        let mut nanos = if power < 0 { divide_away_from_zero(mantissa, scale) } else { mantissa.saturating_mul(scale) };
        if binary > 0 {
            nanos = nanos.min(i128::from(i64::MAX) * ONE);
        }
        let is_short = digits.len() + binary as usize * 3 / 10 < if binary > 0 { 15 } else { 19 };
        let is_plain = fraction.is_empty() && decimal >= 0 && is_short;
        Some(Self { nanos: if text.starts_with('-') { -nanos } else { nanos }, is_plain })
    }

    /// As a field of a built-in kind is decoded, which trims the raw JSON. A tab or a line break is still an escape there.
    pub(crate) fn decode(text: &str) -> Option<Self> {
        Self::parse(text.trim_matches(|letter: char| letter.is_whitespace() && letter >= ' '))
    }

    /// How the server prints it: `1536Mi` for `1.5Gi`, and `500m` for `0.5`. None for the rarer spellings, some of which
    /// it keeps and some of which it rounds.
    pub(crate) fn canonical(text: &str) -> Option<String> {
        let is_common = super::regex::is_match(r"^(0\.\d{1,3}|(0|[1-9]\d{0,11})(\.\d\d?)?)([mkMGT]|[KMGT]i)?$", text);
        let nanos =
            Self::parse(text).filter(|own| is_common && own.nanos % THOUSANDTH == 0 && own.units() < 1 << 60)?.nanos;
        let is_binary = text.ends_with('i') && nanos % ONE == 0 && nanos >= 1024 * ONE;
        let (mut number, base, suffixes) = match is_binary {
            _ if nanos == 0 => return Some("0".into()),
            true => (nanos / ONE, 1024, ["", "Ki", "Mi", "Gi", "Ti", "Pi", "Ei"].as_slice()),
            false => (nanos / THOUSANDTH, 1000, ["m", "", "k", "M", "G", "T", "P", "E"].as_slice()),
        };
        let mut power = 0;
        while number % base == 0 {
            (number, power) = (number / base, power + 1);
        }
        Some(format!("{number}{}", suffixes[power]))
    }

    /// The server rounds a list of resources to thousandths before it looks at them.
    pub(crate) fn rounded(self) -> Self {
        Self { nanos: divide_away_from_zero(self.nanos, THOUSANDTH).saturating_mul(THOUSANDTH), ..self }
    }

    pub(crate) fn units(self) -> i128 {
        divide_away_from_zero(self.nanos, ONE)
    }

    pub(crate) fn approximately(self) -> f64 {
        if self.nanos % ONE == 0 { self.units() as f64 } else { self.nanos as f64 / ONE as f64 }
    }
}

fn divide_away_from_zero(number: i128, divisor: i128) -> i128 {
    number / divisor + (number % divisor).signum()
}

fn split_digits(text: &str) -> (&str, &str) {
    text.split_at(text.bytes().take_while(u8::is_ascii_digit).count())
}

/// The powers of two and of ten that a suffix stands for.
fn multiplier(suffix: &str) -> Option<(u32, i64)> {
    let binary = ["Ki", "Mi", "Gi", "Ti", "Pi", "Ei"].into_iter().zip(1..).map(|(name, step)| (name, (10 * step, 0)));
    let decimal = ["n", "u", "m", "", "k", "M", "G", "T", "P", "E"].into_iter().zip(-3..);
    let mut named = binary.chain(decimal.map(|(name, step)| (name, (0, 3 * step))));
    // Go cuts the exponent to 32 bits.
    let exponent = || Some((0, i64::from(suffix.strip_prefix(['e', 'E'])?.parse::<i64>().ok()? as i32)));
    named.find(|(name, _)| *name == suffix).map(|(_, powers)| powers).or_else(exponent)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn common_spellings_are_printed_as_the_server_does() {
        for (text, printed) in [
            ("1.5Gi", "1536Mi"),
            ("0.5", "500m"),
            ("1000m", "1"),
            ("2048", "2048"),
            ("1024Mi", "1Gi"),
            ("0.5Ki", "512"),
            ("2000", "2k"),
            ("0Gi", "0"),
        ] {
            assert_eq!(Quantity::canonical(text).unwrap(), printed);
        }
        assert_eq!(["1.500", "+1", "1e3", "0.5m"].map(Quantity::canonical), [None, None, None, None]);
    }

    #[test]
    fn every_spelling_has_its_amount() {
        for (text, nanos) in [
            ("1536Mi", (3 << 29) * ONE),
            ("1.5Gi", (3 << 29) * ONE),
            ("500m", ONE / 2),
            ("-.5", -ONE / 2),
            ("1E", 10_i128.pow(27)),
            ("12e-1", 1_200_000_000),
            ("0.0000000001", 1),
            ("1e-999", 1),
            ("Gi", 0),
            ("1e999", i128::MAX),
        ] {
            assert_eq!(Quantity::parse(text).unwrap().nanos, nanos, "{text}");
        }
        for text in ["", " 1", "1GB", "1K", "1.2.3", "1e", "1e1.5", "--1"] {
            assert!(Quantity::parse(text).is_none(), "{text}");
        }
        assert_eq!(Quantity::decode(" 0.9999\u{a0}").unwrap().rounded().nanos, ONE);
    }
}

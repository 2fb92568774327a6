//! Kubernetes' quantities, such as `500m` and `1.5Gi`.

pub(crate) const ONE: i128 = 1_000_000_000;
const THOUSANDTH: i128 = ONE / 1000;
/// No more digits than this are read, so that they fit beside any binary suffix.
const MOST_DIGITS: usize = 20;

#[derive(Debug, Clone, Copy)]
pub(crate) struct Quantity {
    /// In billionths, rounded away from zero. It stops growing near 10^29.
    pub nanos: i128,
    /// Whether `nanos` is the whole truth, which it is not for more than 20 digits or beyond its range.
    pub is_exact: bool,
    /// The server keeps a whole number and this power of ten: `700m` is 700 and -3. Its rounding to a float depends on that.
    scale: i64,
    /// Whether it keeps that number in 64 bits. Only such a quantity can be an integer to it.
    is_small: bool,
    /// Whether CEL's `add` or `sub` made it.
    pub is_sum: bool,
}

impl Quantity {
    /// Any part may be missing, so `.`, `+` and `Gi` are quantities, but the whole may not be empty.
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
        let factor = 10_i128.saturating_pow(power.unsigned_abs().min(40) as u32);
        let mut nanos =
            if power < 0 { divide_away_from_zero(mantissa, factor) } else { mantissa.saturating_mul(factor) };
        let is_capped = binary > 0 && nanos > i128::from(i64::MAX) * ONE;
        if is_capped {
            nanos = i128::from(i64::MAX) * ONE;
        }
        let (length, written_scale) = (whole.trim_start_matches('0').len().max(1), decimal - fraction.len() as i64);
        let is_small = match binary {
            0 => length + fraction.len() <= 18 && written_scale >= -9,
            _ => fraction.is_empty() && length + binary as usize * 3 / 10 <= 14,
        };
        let scale = if is_capped {
            0
        } else if is_small || nanos == 0 {
            written_scale.clamp(-9, 20)
        } else {
            -9
        };
        let is_exact = is_capped || !has_more && nanos < i128::MAX;
        let nanos = if text.starts_with('-') { -nanos } else { nanos };
        // The server's parser for large numbers needs a digit.
        (is_small || whole.len() + fraction.len() > 0).then_some(Self {
            nanos,
            is_exact,
            scale,
            is_small,
            is_sum: false,
        })
    }

    pub(crate) fn of_integer(number: i64) -> Self {
        Self { nanos: i128::from(number) * ONE, is_exact: true, scale: 0, is_small: true, is_sum: false }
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

    pub(crate) fn plus(self, other: Self) -> Self {
        let are_small = self.is_small && other.is_small;
        let scale = match (self.nanos, other.nanos) {
            (_, 0) if are_small => self.scale,
            (0, _) if are_small => other.scale,
            _ => self.scale.min(other.scale),
        };
        let nanos = self.nanos.saturating_add(other.nanos);
        let fits = [self.nanos, other.nanos, nanos].iter().all(|nanos| i64::try_from(nanos / unit(scale)).is_ok());
        let is_exact = self.is_exact && other.is_exact && self.nanos.checked_add(other.nanos).is_some();
        Self { nanos, is_exact, scale, is_small: are_small && fits, is_sum: true }
    }

    pub(crate) fn negated(self) -> Self {
        Self { nanos: self.nanos.saturating_neg(), ..self }
    }

    /// Whether the server would call it an integer if it is one. It does not for `1000m` or `1.0`.
    pub(crate) fn is_kept_as_integer(self) -> bool {
        self.is_small && self.scale >= 0
    }

    /// With the server's rounding, by which `700m` is a little more than 0.7.
    pub(crate) fn as_servers_float(self) -> f64 {
        let power = 10_i128.pow(self.scale.unsigned_abs() as u32) as f64;
        (self.nanos / unit(self.scale)) as f64 * if self.scale < 0 { 1.0 / power } else { power }
    }

    pub(crate) fn approximately(self) -> f64 {
        if self.nanos % ONE == 0 { self.units() as f64 } else { self.nanos as f64 / ONE as f64 }
    }
}

/// A power of ten, in billionths.
fn unit(scale: i64) -> i128 {
    10_i128.pow((scale + 9) as u32)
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
        for text in ["", " 1", "1GB", "1K", "1.2.3", "1e", "1e1.5", "--1", "Ei", "e-12"] {
            assert!(Quantity::parse(text).is_none(), "{text}");
        }
        assert_eq!(Quantity::decode(" 0.9999\u{a0}").unwrap().rounded().nanos, ONE);
    }
}

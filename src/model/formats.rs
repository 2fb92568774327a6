//! The string formats that the API server checks, as portable patterns.
//!
//! Each pattern matches at least what the server's parser takes, which is often more than the format's name
//! suggests. What a short pattern cannot check (leap days, check digits, total length) passes.

use std::borrow::Cow;

use crate::cel::Function;

#[derive(Debug, Clone)]
pub(crate) struct StringFormat {
    pub pattern: Cow<'static, str>,
    /// A pattern for the matches that the server refuses all the same. Only CEL's functions have one.
    pub except: Option<&'static str>,
    /// Whether nothing else that the server refuses is a match.
    pub exact: bool,
    /// Follows "value must be".
    pub message: &'static str,
}

/// Names pieces of patterns. They are macros because `concat!` takes no constants.
macro_rules! pieces {
    ($($name:ident = $($part:expr),+;)+) => { $(macro_rules! $name { () => { concat!($($part),+) } })+ };
}

pieces! {
    hex = "[0-9A-Fa-f]";
    base64 = "[A-Za-z0-9+/]";
    blanks = r"[\t\n\f\r ]*";
    suffix = "[KMGTPE]i|[numkMGTPE]|[eE][-+]?[0-9]+";
    // Every part may be missing, so `.`, `+` and `Gi` are quantities, but the whole may not be empty.
    quantity = r"(([-+0-9][0-9]*(\.[0-9]*)?|\.[0-9]*)(", suffix!(), ")?|", suffix!(), ")";
    // The decoder trims Unicode spaces from the raw JSON, where a tab or a line break is still an escape.
    spaces = "[ \\x85\\xA0\u{1680}-\u{3000}]*";
    rough_date = "[0-9]{4}-(0[1-9]|1[0-2])-(0[1-9]|[12][0-9]|3[01])";
    date = "[0-9]{4}-((0[1-9]|1[0-2])-(0[1-9]|[12][0-9])|(0[13-9]|1[0-2])-30|(0[13578]|1[02])-31)";
    clock = "([01]?[0-9]|2[0-3]):[0-5][0-9]:[0-5][0-9]";
    offset = "[-+][0-9]{2}:[0-9]{2}";
    octet = "(25[0-5]|2[0-4][0-9]|1[0-9]{2}|[1-9]?[0-9])";
    ipv4 = "(", octet!(), r"\.){3}", octet!();
    padded_ipv4 = "(0*", octet!(), r"\.){3}0*", octet!();
    // The groups around `::` are not counted, and of a dotted tail only the shape is checked.
    ipv6 = "((", hex!(), "{1,4}:){7}", hex!(), "{1,4}|(", hex!(), "{1,4}(:", hex!(), "{1,4}){0,6})?::(", hex!(),
        "{1,4}(:", hex!(), "{1,4}){0,6})?|[0-9A-Fa-f:]*:[0-9]+(\\.[0-9]+){3})";
    padded_ipv6 = "((", hex!(), "+:){7}", hex!(), "+|(", hex!(), "+(:", hex!(), "+){0,6})?::(", hex!(), "+(:", hex!(),
        "+){0,6})?|[0-9A-Fa-f:]*:[0-9]+(\\.[0-9]+){3})";
    group = hex!(), "{1,4}";
    group_colon = "(", group!(), ":)";
    // RFC 3986's grammar, by the number of groups after `::`. The last two groups may be written as an IPv4 address.
    before_last_two = "(", group_colon!(), "{6}|::", group_colon!(), "{5}|(", group!(), ")?::", group_colon!(), "{4}|(",
        group_colon!(), "?", group!(), ")?::", group_colon!(), "{3}|(", group_colon!(), "{0,2}", group!(), ")?::",
        group_colon!(), "{2}|(", group_colon!(), "{0,3}", group!(), ")?::", group_colon!(), "|(", group_colon!(), "{0,4}",
        group!(), ")?::)";
    exact_ipv6 = "(", before_last_two!(), "(", group!(), ":", group!(), "|", ipv4!(), ")|(", group_colon!(), "{0,5}", group!(),
        ")?::", group!(), "|(", group_colon!(), "{0,6}", group!(), ")?::)";
    escape = "%", hex!(), "{2}";
    url_path = "/([!$&-;=@-Z_a-z~]|", escape!(), ")*";
    // Go drops a pair with a semicolon.
    url_query = r"\?([!$&-:=?-Z_a-z~]|", escape!(), ")*";
    // `isURL` reads a fragment as more of what precedes it, which a host cannot take.
    plain_url = "[A-Za-z][-+.A-Za-z0-9]*://([-.0-:A-Z_a-z~]*@)?[-.0-9A-Z_a-z]*(:[0-9]*)?((", url_path!(), "(", url_query!(),
        ")?|", url_query!(), ")(#[-./0-9A-Z_a-z~]*)?)?";
    short_label = "[a-z0-9]([-a-z0-9]{0,38}[a-z0-9])?";
    up_to_32 = "(3[0-2]|[12]?[0-9])";
    up_to_128 = "(12[0-8]|1[01][0-9]|[1-9]?[0-9])";
    label = "[a-z0-9]([-a-z0-9]*[a-z0-9])?";
    subdomain = label!(), r"(\.", label!(), ")*";
    name = "[A-Za-z0-9]([-A-Za-z0-9_.]{0,61}[A-Za-z0-9])?";
    // Of a prefix that ends in a dash, the last two bytes are not checked.
    masked = r"[\s\S]-";
    // Letters, digits and symbols such as `+` and `$`; anything beyond ASCII may be one.
    host = r"[^\x00-#%-*,-/:;?@\[-\]_{}]";
    printable = r"[^\x00-\x1F]*";
    isbn10 = r"([\t\n\f\r -]*[0-9]){9}[\t\n\f\r -]*[0-9X]";
    isbn13 = r"([\t\n\f\r -]*[0-9]){13}";
    number = "(0|[1-9][0-9]*)";
}

/// A `resource.Quantity` written as a string.
pub(crate) const QUANTITY: &str = concat!("^", spaces!(), quantity!(), spaces!(), "$");
/// A `[]byte`: padded, perhaps empty, with line breaks anywhere.
pub(crate) const BASE64: &str = concat!(
    r"^[\r\n]*(?:(?:",
    base64!(),
    r"[\r\n]*){4})*((",
    base64!(),
    r"[\r\n]*){2}[A-Za-z0-9+/=][\r\n]*=[\r\n]*)?$"
);
/// A `metav1.Time`. Go also takes a one-digit hour and a decimal comma.
pub(crate) const TIME: &str = concat!("^", rough_date!(), "T", clock!(), "([.,][0-9]+)?(Z|", offset!(), ")$");
/// A `metav1.MicroTime`. Go reads the six places of the fraction as a number that may have a sign.
pub(crate) const MICRO_TIME: &str =
    concat!("^", rough_date!(), "T", clock!(), "[.,][-+0-9][0-9]{5}(Z|", offset!(), ")$");

/// A URL that Go is sure to take, and whose host, port and path it gives back as they are written.
pub(crate) const PLAIN_URL: &str = concat!("^", plain_url!(), "$");
/// Among valid addresses and ranges, those in `::ffff:0:0/96`. CEL refuses an IPv4 address inside an IPv6 one.
const MAPPED_IPV4: &str = concat!(
    "^([0:]*:[Ff]{4}:(",
    group!(),
    ":",
    group!(),
    r"|[0-9]+\.[.0-9]+)|(0+:){5}[Ff]{4}(::(",
    group!(),
    ")?|:",
    group!(),
    "::))(/|$)"
);

const URI: &str = concat!(
    r"^(\*|/",
    printable!(),
    r"|[A-Za-z][-+.A-Za-z0-9]*:(//[^\x00- /?]*([/?]",
    printable!(),
    r")?|/?([^\x00-\x1F/]",
    printable!(),
    ")?))$"
);
/// Any character may stand for the decimal point, and whatever follows a second `T` is ignored.
const DATE_TIME: &str = concat!(
    "^",
    date!(),
    r"[Tt]([01][0-9]|2[0-3]):[0-5][0-9]:[0-5][0-9]([^\nTt][0-9]+)?([Zz]|",
    offset!(),
    ")($|[Tt])"
);
/// One number with a known unit, anywhere in the text, is enough.
const DURATION: &str = concat!(
    r"^[-+]?0$|[0-9][\t\n\f\r .]*(([NnUuµμMm]?[Ss]|[MmHhDdWw]|[Hh][Rr]|[Ww][Kk])([^A-Za-z]|$)|[Nn][Aa][Nn][Oo]|",
    "[Mm][Ii]([Cc][Rr][Oo]|[Ll][Ll][Ii]|[Nn])|[Ss][Ee][Cc]|[Hh][Oo][Uu][Rr]|[Dd][Aa][Yy]|[Ww][Ee][Ee][Kk])"
);
/// A name without dots may have a dash in second place only.
const HOSTNAME: &str =
    concat!("^(", host!(), "-?", host!(), "{0,62}|(", host!(), "+(-+", host!(), r"+)*\.)+[^\x00-@\[-`{-~]{2,63})$");
/// Servers built with Go 1.26 also take the digits without separators.
const MAC: &str = concat!(
    "^(",
    hex!(),
    "{2}([-:]",
    hex!(),
    "{2}){5}(([-:]",
    hex!(),
    "{2}){2}|([-:]",
    hex!(),
    "{2}){14})?|",
    hex!(),
    r"{4}(\.?",
    hex!(),
    "{4}){2,9})$"
);
const CIDR: &str = concat!("^(", padded_ipv4!(), "/0*", up_to_32!(), "|", padded_ipv6!(), "/0*", up_to_128!(), ")$");
const RGB: &str = concat!(r"^rgb\((", blanks!(), octet!(), blanks!(), ",){2}", blanks!(), octet!(), blanks!(), r"\)$");
const SEMVER: &str = concat!(
    "^(",
    number!(),
    r"\.){2}",
    number!(),
    r"(-[-0-9A-Za-z]+(\.[-0-9A-Za-z]+)*)?(\+[-0-9A-Za-z]+(\.[-0-9A-Za-z]+)*)?$"
);

fn exactly(pattern: impl Into<Cow<'static, str>>, message: &'static str) -> StringFormat {
    StringFormat { pattern: pattern.into(), except: None, exact: true, message }
}

fn at_least(pattern: &'static str, message: &'static str) -> StringFormat {
    StringFormat { pattern: pattern.into(), except: None, exact: false, message }
}

fn address(pattern: &'static str, message: &'static str) -> StringFormat {
    StringFormat { except: Some(MAPPED_IPV4), ..exactly(pattern, message) }
}

fn uuid(version: &str, variant: &str, message: &'static str) -> StringFormat {
    let hex = hex!();
    exactly(format!("^{hex}{{8}}-?{hex}{{4}}-?{version}{hex}{{3}}-?{variant}{hex}{{3}}-?{hex}{{12}}$"), message)
}

/// A CRD's `format` on a string. The server ignores dashes in the name, and names that it does not know.
pub(crate) fn crd_format(format: &str) -> Option<StringFormat> {
    Some(match format.replace('-', "").as_str() {
        "bsonobjectid" => exactly(concat!("^", hex!(), "{24}$"), "24 hexadecimal digits"),
        "uri" => at_least(URI, "an absolute URI or path, such as https://example.com/a or /a"),
        "email" => at_least("[^@]@[^@]", "an email address"),
        "hostname" => at_least(HOSTNAME, "a host name, such as example.com"),
        "ipv4" => at_least(concat!("^([0-9A-Fa-f:]*:)?", padded_ipv4!(), "$"), "an IPv4 address"),
        "ipv6" => at_least(concat!("^", ipv6!(), "$"), "an IPv6 address"),
        "cidr" => at_least(CIDR, "an address with a prefix length, such as 10.0.0.0/8"),
        "mac" => at_least(MAC, "a MAC address, such as 00:00:5e:00:53:01"),
        "uuid" => uuid(hex!(), hex!(), "a UUID"),
        "uuid3" => uuid("3", hex!(), "a version 3 UUID"),
        "uuid4" => uuid("4", "[89ABab]", "a version 4 UUID"),
        "uuid5" => uuid("5", "[89ABab]", "a version 5 UUID"),
        "isbn" => at_least(concat!("^(", isbn10!(), "|", isbn13!(), r")[\t\n\f\r -]*$"), "an ISBN"),
        "isbn10" => at_least(concat!("^", isbn10!(), r"[\t\n\f\r -]*$"), "a 10-digit ISBN"),
        "isbn13" => at_least(concat!("^", isbn13!(), r"[\t\n\f\r -]*$"), "a 13-digit ISBN"),
        "creditcard" => at_least("^[^0-9]*[1-6]([^0-9]*[0-9]){12,15}[^0-9]*$", "a credit card number"),
        "ssn" => exactly("^[0-9]{3}[- ][0-9]{2}[- ][0-9]{4}$", "a social security number, such as 123-45-6789"),
        "hexcolor" => exactly(concat!("^#?(", hex!(), "{3}){1,2}$"), "a colour such as #ff8800"),
        "rgbcolor" => exactly(RGB, "a colour such as rgb(255,128,0)"),
        "byte" => exactly(
            concat!("^(?:", base64!(), "{4})*", base64!(), "{2}(==|", base64!(), "[A-Za-z0-9+/=])$"),
            "padded base64 on one line",
        ),
        "date" => at_least(concat!("^", date!(), "$"), "a date, such as 2030-01-31"),
        "datetime" => at_least(DATE_TIME, "a date and time, such as 2030-01-31T12:00:00Z"),
        "duration" => at_least(DURATION, "a duration, such as 90s, 1h30m or 2d"),
        // 1.34 lists `k8s-short-name` and `k8s-long-name`, but its server does not check them.
        _ => return None,
    })
}

/// The strings that a CEL function such as `isIP`, or a named format such as `format.uuid`, takes.
pub(crate) fn cel_function(function: Function) -> Option<StringFormat> {
    const PREFIX: &str = "the start of a name: lower-case letters, digits and dashes";
    Some(match function {
        Function::IsIp => address(concat!("^(", ipv4!(), "|", exact_ipv6!(), ")$"), "an IP address"),
        Function::IsCidr => address(
            concat!("^(", ipv4!(), "/", up_to_32!(), "|", exact_ipv6!(), "/", up_to_128!(), ")$"),
            "an address with a prefix length, such as 10.0.0.0/8",
        ),
        Function::IsQuantity => at_least(concat!("^", quantity!(), "$"), "a quantity, such as 500m or 2Gi"),
        Function::IsSemver => at_least(SEMVER, "a semantic version, such as 1.2.3"),
        Function::IsUrl | Function::FormatUri => return crd_format("uri"),
        Function::FormatDns1123Label => {
            exactly("^[a-z0-9]([-a-z0-9]{0,61}[a-z0-9])?$", "at most 63 lower-case letters, digits and inner dashes")
        }
        Function::FormatDns1123Subdomain => {
            at_least(concat!("^", subdomain!(), "$"), "lower-case letters, digits, and inner dashes and dots")
        }
        Function::FormatDns1035Label => exactly(
            "^[a-z]([-a-z0-9]{0,61}[a-z0-9])?$",
            "at most 63 lower-case letters, digits and inner dashes, starting with a letter",
        ),
        Function::FormatDns1123LabelPrefix => {
            at_least(concat!("^(", label!(), "|([a-z0-9][-a-z0-9]*)?", masked!(), ")$"), PREFIX)
        }
        Function::FormatDns1035LabelPrefix => {
            at_least(concat!("^([a-z]([-a-z0-9]*[a-z0-9])?|([a-z][-a-z0-9]*)?", masked!(), ")$"), PREFIX)
        }
        Function::FormatDns1123SubdomainPrefix => {
            at_least(concat!("^(", subdomain!(), "|([a-z0-9][-.a-z0-9]*)?", masked!(), ")$"), PREFIX)
        }
        Function::FormatQualifiedName => at_least(
            concat!("^(", subdomain!(), "/)?", name!(), "$"),
            "a name with an optional prefix, as in example.com/name",
        ),
        Function::FormatLabelValue => {
            exactly(concat!("^(", name!(), ")?$"), "at most 63 letters, digits and inner - _ .")
        }
        Function::FormatUuid => return crd_format("uuid"),
        Function::FormatByte => return crd_format("byte"),
        Function::FormatDate => return crd_format("date"),
        Function::FormatDatetime => return crd_format("datetime"),
        _ => return None,
    })
}

/// For an inexact CEL function, a pattern for everyday strings that it is sure to take. `!isURL(x)` needs that.
pub(crate) fn surely_taken(function: Function) -> Option<&'static str> {
    Some(match function {
        Function::IsUrl | Function::FormatUri => concat!("^(", plain_url!(), "|/[-./0-9A-Z_a-z~]*)$"),
        Function::IsQuantity => r"^[-+]?[0-9]+(\.[0-9]+)?([KMGTPE]i|[numkMGTPE])?$",
        Function::IsSemver => r"^((0|[1-9][0-9]{0,8})\.){2}(0|[1-9][0-9]{0,8})$",
        Function::FormatDns1123Subdomain => concat!("^(", short_label!(), r"\.){0,5}", short_label!(), "$"),
        Function::FormatQualifiedName => {
            concat!("^((", short_label!(), r"\.){0,5}", short_label!(), "/)?", name!(), "$")
        }
        _ => return None,
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    const UUID: &str = "123e4567-e89b-42d3-a456-426614174000";

    /// A name, then strings that kube-apiserver 1.34 takes, then strings that it refuses.
    const VERDICTS: &[(&str, &[&str], &[&str])] = &[
        ("bsonobjectid", &["507f1f77bcf86cd799439011"], &["507f"]),
        ("uri", &["https://a.b/c d?e", "/a/b", "*", "a:"], &["", "a.b/c", "http://a b", "/a\n"]),
        ("email", &["a@b", "A <a@b.c>"], &["a", "@b", "a@"]),
        ("hostname", &["a-b", "é.com", "a--b.org"], &["a.b", "my-host", "a_b.com", ""]),
        ("ipv4", &["010.1.1.1", "::ffff:1.2.3.4"], &["1.2.3", "1.2.3.256", "::1"]),
        ("ipv6", &["::", "1:2:3:4:5:6:7::", "::ffff:1.2.3.4"], &["1.2.3.4", "1::2::3", "1:2", "::1%a"]),
        ("cidr", &["10.0.0.1/032", "::/0"], &["10.0.0.0", "10.0.0.0/33", "::/129"]),
        ("mac", &["00-00-5e-00-53-01", "0000.5e00.5301"], &["00:00:5e:00:53"]),
        ("uuid", &[UUID, "123E4567E89B42D3A456426614174000"], &["123e4567"]),
        ("uuid3", &["123e4567-e89b-32d3-a456-426614174000"], &[UUID]),
        ("uuid4", &[UUID], &["123e4567-e89b-42d3-c456-426614174000"]),
        ("uuid5", &["123e4567-e89b-52d3-a456-426614174000"], &[UUID]),
        ("isbn", &["0-8044-2957-X ", "978-0321751041"], &["032175104"]),
        ("isbn10", &["0321751043"], &["978-0321751041"]),
        ("isbn13", &["978-0321751041"], &["0321751043"]),
        ("creditcard", &["4111 1111 1111 1111"], &["4111"]),
        ("ssn", &["123-45 6789"], &["123456789"]),
        ("hex-color", &["#fff", "A0b1c2"], &["#ffff"]),
        ("rgbcolor", &["rgb(0, 10 ,255)"], &["rgb(0,0,256)"]),
        ("byte", &["YQ==", "YWI=", "YWJj"], &["", "YQ", "YWJj\n"]),
        ("date", &["2020-02-29"], &["2020-02-30", "2021-04-31", "2020-1-01"]),
        ("date-time", &["2021-12-31t00:00:00,5+01:00"], &["2020-01-01T00:00:00", "2020-01-01T24:00:00Z"]),
        ("duration", &["0", "1h30m", "3w", "5 minutes", "1.s"], &["", "5", "1y", "1 month"]),
        ("isIP", &["1.2.3.4", "::1"], &["010.1.1.1", "a.b"]),
        ("isCIDR", &["10.0.0.1/8", "::/0"], &["10.0.0.0/08", "10.0.0.0"]),
        ("isQuantity", &["500m", "."], &[" 1", "1GB"]),
        ("isSemver", &["1.2.3", "0.10.0-a.1+b-2"], &["v1.2.3", "1.2", "01.2.3"]),
        ("isURL", &["https://a.b"], &["a.b"]),
        ("format.dns1123Label", &["0a"], &["a.b", "a-"]),
        ("format.dns1123Subdomain", &["a.b"], &["a..b"]),
        ("format.dns1035Label", &["a-0"], &["0a"]),
        ("format.dns1123LabelPrefix", &["0a-", "ab_-"], &["-", "A"]),
        ("format.dns1035LabelPrefix", &["ab-"], &["0a-"]),
        ("format.dns1123SubdomainPrefix", &["a.b-"], &["a."]),
        ("format.qualifiedName", &["a.b/C_d"], &["a/b/c", ""]),
        ("format.labelValue", &["", "A_b"], &["a/b"]),
        ("format.date", &["2021-12-31"], &["today"]),
    ];

    fn check(pattern: &str, taken: &[&str], refused: &[&str]) {
        let compiled = regex::Regex::new(pattern).unwrap();
        taken.iter().for_each(|text| assert!(compiled.is_match(text), "{pattern} refuses {text:?}"));
        refused.iter().for_each(|text| assert!(!compiled.is_match(text), "{pattern} takes {text:?}"));
        assert_eq!(crate::lower::pattern::portable(pattern).as_deref(), Ok(pattern));
    }

    #[test]
    fn named_formats_are_portable_and_agree_with_the_server() {
        for (name, taken, refused) in VERDICTS {
            check(&crd_format(name).or(Function::named(name).and_then(cel_function)).unwrap().pattern, taken, refused);
        }
    }

    #[test]
    fn what_is_surely_taken_holds_a_usual_string_and_no_refused_one() {
        for (name, taken, refused) in VERDICTS {
            Function::named(name)
                .and_then(surely_taken)
                .into_iter()
                .for_each(|pattern| check(pattern, &taken[..1], refused));
        }
    }

    /// Rust's parser and Go's take the same addresses. Each text is some groups, with a gap or a dotted tail anywhere.
    #[test]
    fn the_patterns_for_addresses_are_exact() {
        let format = cel_function(Function::IsIp).unwrap();
        let [is_address, is_mapped] = [&format.pattern, MAPPED_IPV4].map(|pattern| regex::Regex::new(pattern).unwrap());
        let mut random = fastrand::Rng::with_seed(1);
        let mut verdicts = std::collections::HashSet::new();
        for _ in 0..20_000 {
            let groups = ["0", "0", "0", "0", "0", "000", "fFff", "fFff", "1", "", "", "1.2.3.4", "1.2.3.04", "00000"];
            let groups: Vec<&str> = (0..random.usize(1..11)).map(|_| groups[random.usize(..groups.len())]).collect();
            let text = groups.join(":");
            let is_canonical = text.parse::<std::net::IpAddr>().ok().map(|address| address.to_canonical() == address);
            assert_eq!(is_address.is_match(&text).then(|| !is_mapped.is_match(&text)), is_canonical, "{text}");
            verdicts.insert(is_canonical);
        }
        assert_eq!(verdicts.len(), 3);
        check(
            MAPPED_IPV4,
            &["0:0:0:0:0:ffff::", "0:0:0:0:0:ffff::1", "0:0:0:0:0:ffff:1::/64"],
            &["::ffff:1", "ffff::1"],
        );
    }

    #[test]
    fn decoders_of_built_in_kinds_are_matched() {
        check(
            QUANTITY,
            &["1", "0.5", "-1.e3", " 1Gi\u{A0}", ".", "Gi"],
            &["", " ", "1GB", "1K", "1 Gi", "1.2.3", "1\n"],
        );
        check(BASE64, &["", "YQ==", "YW\nJj\r\nYQ=\n=\n"], &["YQ", "YQ=", "YQ==YQ==", "YW Jj", "a-_b"]);
        check(TIME, &["2020-01-30T1:00:00,5+01:00"], &["", "2020-01-30", "2020-01-30t10:00:00z"]);
        check(MICRO_TIME, &["2020-01-30T10:00:00.123456Z"], &["2020-01-30T10:00:00Z", "2020-01-30T10:00:00.123Z"]);
    }

    #[test]
    fn formats_that_the_server_does_not_check_have_no_pattern() {
        for name in ["password", "int32", "url", "IPv4", "date_time", "k8s-short-name"] {
            assert!(crd_format(name).is_none(), "{name}");
        }
    }
}

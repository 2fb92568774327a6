//! IP addresses, their ranges, and URLs.

use std::collections::BTreeMap;
use std::net::{IpAddr, Ipv4Addr, Ipv6Addr};
use std::rc::Rc;

use percent_encoding::{AsciiSet, NON_ALPHANUMERIC, percent_decode_str, percent_encode};

use super::{Call, Library};
use crate::cel::Function;
use crate::cel::value::{Map, Outcome, Stop, Value, error};
use crate::go::regex;
use crate::go::url::{Url, has_valid_escapes};

pub(super) const FUNCTIONS: Library = &[
    (Function::IsIp, |call| Ok(parse_ip(call.text(0)?).is_some().into())),
    (Function::Ip, |call| match call.arg(0)? {
        Value::Cidr(address, _) => Ok(Value::Ip(*address)),
        other => ip(other).map(Value::Ip),
    }),
    (Function::IpIsCanonical, |call| Ok((ip(call.arg(0)?)?.to_string() == call.text(0)?).into())),
    (Function::Family, |call| Ok(Value::Int(if ip(call.arg(0)?)?.is_ipv4() { 4 } else { 6 }))),
    (Function::IsUnspecified, |call| Ok(ip(call.arg(0)?)?.is_unspecified().into())),
    (Function::IsLoopback, |call| Ok(ip(call.arg(0)?)?.is_loopback().into())),
    (Function::IsLinkLocalUnicast, |call| Ok(is_link_local(ip(call.arg(0)?)?).into())),
    (Function::IsLinkLocalMulticast, |call| {
        Ok(Value::Bool(match ip(call.arg(0)?)? {
            IpAddr::V4(address) => address.octets()[..3] == [224, 0, 0],
            IpAddr::V6(address) => address.segments()[0] & 0xff0f == 0xff02,
        }))
    }),
    (Function::IsGlobalUnicast, |call| {
        let address = ip(call.arg(0)?)?;
        let is_special = address.is_unspecified() || address.is_loopback() || address.is_multicast();
        Ok((!is_special && !is_link_local(address) && address != Ipv4Addr::BROADCAST).into())
    }),
    (Function::IsCidr, |call| Ok(parse_cidr(call.text(0)?).is_some().into())),
    (Function::Cidr, |call| cidr(call.arg(0)?).map(|(address, prefix)| Value::Cidr(address, prefix))),
    (Function::Masked, |call| cidr(call.arg(0)?).map(|(address, prefix)| Value::Cidr(masked(address, prefix), prefix))),
    (Function::PrefixLength, |call| Ok(i64::from(cidr(call.arg(0)?)?.1).into())),
    (Function::ContainsIp, |call| {
        let (network, prefix) = cidr(call.arg(0)?)?;
        Ok((masked(network, prefix) == masked(ip(call.arg(1)?)?, prefix)).into())
    }),
    (Function::ContainsCidr, |call| {
        let ((network, prefix), (inner, inner_prefix)) = (cidr(call.arg(0)?)?, cidr(call.arg(1)?)?);
        Ok((prefix <= inner_prefix && masked(network, prefix) == masked(inner, prefix)).into())
    }),
    (Function::IsUrl, |call| Ok(Url::is_request_target(url_text(call.arg(0)?)?).into())),
    (Function::Url, |call| {
        Url::parse(url_text(call.arg(0)?)?).map(|url| Value::Url(Rc::new(url))).ok_or(error("a text is no URL"))
    }),
    (Function::GetScheme, |call| Ok(url(call)?.scheme.clone().into())),
    (Function::GetHost, |call| decoded(&url(call)?.host).map(Value::from)),
    (Function::GetHostname, |call| decoded(url(call)?.hostname_and_port().0).map(Value::from)),
    (Function::GetPort, |call| Ok(url(call)?.hostname_and_port().1.to_owned().into())),
    (Function::GetEscapedPath, |call| Ok(escaped_path(&url(call)?.path).into())),
    (Function::GetQuery, |call| {
        let mut values: BTreeMap<String, Vec<String>> = BTreeMap::new();
        // Go drops the pairs that it cannot read.
        let is_readable = |pair: &&str| !pair.is_empty() && !pair.contains(';') && has_valid_escapes(pair);
        for pair in url(call)?.query.replace('+', " ").split('&').filter(is_readable) {
            let (key, value) = pair.split_once('=').unwrap_or((pair, ""));
            values.entry(decoded(key)?).or_default().push(decoded(value)?);
        }
        Ok(Map::new(values.into_iter().map(|(key, values)| (key.into(), values.into_iter().collect())).collect())
            .into())
    }),
];

/// With no leading zeros, no zone, and no IPv4 address inside an IPv6 one.
fn parse_ip(text: &str) -> Option<IpAddr> {
    text.parse().ok().filter(|address: &IpAddr| address.to_canonical() == *address)
}

fn parse_cidr(text: &str) -> Option<(IpAddr, u8)> {
    let (address, digits) = text.split_once('/')?;
    let (address, prefix) = (parse_ip(address)?, digits.parse::<u8>().ok()?);
    (prefix.to_string() == digits && prefix <= if address.is_ipv4() { 32 } else { 128 }).then_some((address, prefix))
}

fn ip(value: &Value) -> Outcome<IpAddr> {
    match value {
        Value::Ip(address) => Ok(*address),
        other => parse_ip(other.text()?).ok_or(error("a text is no IP address")),
    }
}

fn cidr(value: &Value) -> Outcome<(IpAddr, u8)> {
    match value {
        Value::Cidr(address, prefix) => Ok((*address, *prefix)),
        other => parse_cidr(other.text()?).ok_or(error("a text is no CIDR range")),
    }
}

fn masked(address: IpAddr, prefix: u8) -> IpAddr {
    let mask = !u128::MAX.unbounded_shr(prefix.into());
    match address {
        IpAddr::V4(address) => Ipv4Addr::from_bits(address.to_bits() & (mask >> 96) as u32).into(),
        IpAddr::V6(address) => Ipv6Addr::from_bits(address.to_bits() & mask).into(),
    }
}

fn is_link_local(address: IpAddr) -> bool {
    match address {
        IpAddr::V4(address) => address.is_link_local(),
        IpAddr::V6(address) => address.is_unicast_link_local(),
    }
}

fn url<'c>(call: &Call<'c, '_>) -> Outcome<&'c Url> {
    if let Value::Url(url) = call.arg(0)? { Ok(url) } else { Err(call.arg(0)?.is_not("a URL")) }
}

pub(super) fn url_text<'v>(value: &'v Value) -> Outcome<&'v str> {
    Some(value.text()?).filter(|text| !Url::is_disputed(text)).ok_or(Stop::Unknown)
}

/// Go's strings may hold any bytes, and ours cannot.
fn decoded(text: &str) -> Outcome<String> {
    percent_decode_str(text).decode_utf8().map(Into::into).map_err(|_| Stop::Unknown)
}

/// A path that needs no more escapes stays as it was written.
fn escaped_path(path: &str) -> String {
    const UNRESERVED: AsciiSet = NON_ALPHANUMERIC.remove(b'-').remove(b'_').remove(b'.').remove(b'~');
    const DELIMITERS: AsciiSet = UNRESERVED.remove(b'/').remove(b':').remove(b'@').remove(b',').remove(b';');
    const ESCAPED: &AsciiSet = &DELIMITERS.remove(b'$').remove(b'&').remove(b'+').remove(b'=');
    if regex::is_match(r"^[-\w.~!$&'()*+,;=:@\[\]%/]*$", path) {
        return path.to_owned();
    }
    percent_encode(&percent_decode_str(path).collect::<Vec<u8>>(), ESCAPED).to_string()
}

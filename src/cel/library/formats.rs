//! The server's named formats, as in `format.dns1123Label().validate(self)`.

use crate::cel::call::Library;
use crate::cel::scalars::url::Url;
use crate::cel::scalars::{bytes, re2, times};
use crate::cel::value::Value;

macro_rules! with_formats {
    ($($name:literal)+; $($other:expr,)+) => {
        const NAMES: &[&str] = &[$($name),+];
        pub(in crate::cel) const FUNCTIONS: Library =
            &[$((concat!("format.", $name), |_| Ok(Value::Format($name))),)+ $($other),+];
    };
}

with_formats! {
    "dns1123Label" "dns1123Subdomain" "dns1035Label" "dns1123LabelPrefix" "dns1123SubdomainPrefix" "dns1035LabelPrefix"
    "qualifiedName" "labelValue" "uri" "uuid" "byte" "date" "datetime";
    ("format.named", |call| {
        let wanted = call.text(0)?;
        Ok(Value::optional(NAMES.iter().find(|name| **name == wanted).map(|name| Value::Format(name))))
    }),
    ("validate", |call| {
        let Value::Format(name) = call.arg(0)? else { return Err(call.arg(0)?.is_not("a format")) };
        let complaints = (!has_format(name, call.text(1)?)).then(|| [format!("must have the format {name}")]);
        Ok(Value::optional(complaints.map(Value::from_iter)))
    }),
}

fn has_format(name: &str, text: &str) -> bool {
    if let Some(whole) = name.strip_suffix("Prefix") {
        // The server puts one letter in place of a final dash and the byte before it.
        let masked = text.strip_suffix('-').filter(|rest| !rest.is_empty()).and_then(|rest| rest.get(..rest.len() - 1));
        return has_format(whole, &masked.map_or(text.to_owned(), |rest| format!("{rest}a")));
    }
    let fits = |longest: usize, re2: &'static str| text.len() <= longest && re2::is_match(re2, text);
    match name {
        "dns1123Label" => fits(63, "^[a-z0-9]([-a-z0-9]*[a-z0-9])?$"),
        "dns1035Label" => fits(63, "^[a-z]([-a-z0-9]*[a-z0-9])?$"),
        "dns1123Subdomain" => fits(253, r"^[a-z0-9]+((-+|\.)[a-z0-9]+)*$"),
        "labelValue" => fits(63, r"^([[:alnum:]]([-\w.]*[[:alnum:]])?)?$"),
        "qualifiedName" => {
            let (prefix, own) = text.split_once('/').map_or((None, text), |(prefix, own)| (Some(prefix), own));
            let has_valid_prefix = prefix.is_none_or(|prefix| has_format("dns1123Subdomain", prefix));
            has_valid_prefix && !own.is_empty() && has_format("labelValue", own)
        }
        "uri" => Url::is_request_target(text),
        "uuid" => fits(36, "^[[:xdigit:]]{8}(-?[[:xdigit:]]{4}){3}-?[[:xdigit:]]{12}$"),
        "byte" => !text.is_empty() && !text.contains(['\r', '\n']) && bytes::decode(text).is_some(),
        "date" => times::date(text).is_some(),
        _ => times::is_loose_timestamp(text),
    }
}

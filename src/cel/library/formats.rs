//! The server's named formats, as in `format.dns1123Label().validate(self)`.

use super::Library;
use super::addresses::url_text;
use crate::cel::Function;
use crate::cel::value::{List, Value};
use crate::go::url::Url;
use crate::go::{bytes, regex, times};

macro_rules! with_formats {
    ($($format:ident)+; $($other:expr,)+) => {
        const FORMATS: &[Function] = &[$(Function::$format),+];
        pub(super) const FUNCTIONS: Library =
            &[$((Function::$format, |_| Ok(Value::Format(Function::$format))),)+ $($other),+];
    };
}

with_formats! {
    FormatDns1123Label FormatDns1123Subdomain FormatDns1035Label FormatDns1123LabelPrefix FormatDns1123SubdomainPrefix
    FormatDns1035LabelPrefix FormatQualifiedName FormatLabelValue FormatUri FormatUuid FormatByte FormatDate
    FormatDatetime;
    (Function::FormatNamed, |call| {
        let format = Function::named(&format!("format.{}", call.text(0)?));
        Ok(Value::optional(format.filter(|format| FORMATS.contains(format)).map(Value::Format)))
    }),
    (Function::Validate, |call| {
        let Value::Format(format) = *call.arg(0)? else { return Err(call.arg(0)?.is_not("a format")) };
        // The server gives its own sentences, whose words and number we do not know.
        let reasons = List { is_open: true, ..List::new(vec![Value::Unknown]) };
        let text = if format == Function::FormatUri { url_text(call.arg(1)?)? } else { call.text(1)? };
        Ok(Value::optional((!has_format(format, text)).then(|| reasons.into())))
    }),
}

fn has_format(format: Function, text: &str) -> bool {
    let is_prefix_of = |whole: Function| {
        // The server puts one letter in place of a final dash and the byte before it.
        let masked = text.strip_suffix('-').filter(|rest| !rest.is_empty()).and_then(|rest| rest.get(..rest.len() - 1));
        has_format(whole, &masked.map_or(text.to_owned(), |rest| format!("{rest}a")))
    };
    let fits = |longest: usize, re2: &'static str| text.len() <= longest && regex::is_match(re2, text);
    match format {
        Function::FormatDns1123LabelPrefix => is_prefix_of(Function::FormatDns1123Label),
        Function::FormatDns1123SubdomainPrefix => is_prefix_of(Function::FormatDns1123Subdomain),
        Function::FormatDns1035LabelPrefix => is_prefix_of(Function::FormatDns1035Label),
        Function::FormatDns1123Label => fits(63, "^[a-z0-9]([-a-z0-9]*[a-z0-9])?$"),
        Function::FormatDns1035Label => fits(63, "^[a-z]([-a-z0-9]*[a-z0-9])?$"),
        Function::FormatDns1123Subdomain => fits(253, r"^[a-z0-9]+((-+|\.)[a-z0-9]+)*$"),
        Function::FormatLabelValue => fits(63, r"^([[:alnum:]]([-\w.]*[[:alnum:]])?)?$"),
        Function::FormatQualifiedName => {
            let (prefix, own) = text.split_once('/').map_or((None, text), |(prefix, own)| (Some(prefix), own));
            let has_valid_prefix = prefix.is_none_or(|prefix| has_format(Function::FormatDns1123Subdomain, prefix));
            has_valid_prefix && !own.is_empty() && has_format(Function::FormatLabelValue, own)
        }
        Function::FormatUri => Url::is_request_target(text),
        Function::FormatUuid => fits(36, "^[[:xdigit:]]{8}(-?[[:xdigit:]]{4}){3}-?[[:xdigit:]]{12}$"),
        Function::FormatByte => !text.is_empty() && !text.contains(['\r', '\n']) && bytes::decode(text).is_some(),
        Function::FormatDate => times::date(text).is_some(),
        _ => times::is_loose_timestamp(text),
    }
}

//! The verdict on a manifest that is sent in a given way, and perhaps over an earlier one.
//!
//! The server validates the same in each case. What differs is what reaches it: [`client`] and [`server`] have what each
//! kind of apply changes and refuses first, and [`merge`] has what each keeps of the stored object.

mod client;
mod merge;
mod server;
mod unowned;

use std::borrow::Cow;
use std::cell::LazyCell;

use serde_json::Value as Json;

use self::merge::Merge;
use super::KindSchema;
use super::decode::Decoded;
use super::diagnostic::{Diagnostic, Severity, has_error};
use super::message::Message;
use super::remark::Remark;
use super::update::Update;
use crate::field_path::Step;
use crate::model::release::Minor;
use crate::overlay::policy::Operation;

/// How a manifest is sent to the API server.
#[derive(Debug, Clone, Copy, PartialEq, Eq, serde::Deserialize)]
#[serde(rename_all = "lowercase")]
#[cfg_attr(feature = "cli", derive(clap::ValueEnum))]
pub enum Method {
    /// As it is written, like kubectl create and kubectl replace
    Create,
    /// Client-side apply, like kubectl apply and Argo CD
    Client,
    /// Server-side apply, like Flux and Helm 4
    Server,
}

#[derive(Clone, Copy, Default)]
pub(crate) struct Request<'r> {
    /// With none, only what every method refuses is an error.
    pub method: Option<Method>,
    /// Helm 3 patches as kubectl does, but keeps the earlier manifest elsewhere than in an annotation.
    pub is_sent_by_helm: bool,
    pub earlier: Option<Earlier<'r>>,
}

/// The manifest that was applied before.
#[derive(Clone, Copy)]
pub(crate) struct Earlier<'r> {
    pub object: &'r Json,
    pub standing: Standing,
}

#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Standing {
    Stored,
    /// With the reason why it may not be stored.
    Doubtful(&'static str),
    /// It is deleted and made anew if the update is refused.
    Replaceable,
}

impl Method {
    pub(super) fn in_words(self) -> &'static str {
        match self {
            Self::Create => "a plain create",
            Self::Client => "client-side apply",
            Self::Server => "server-side apply",
        }
    }
}

impl Request<'_> {
    pub(crate) const CREATE: Self = Self { method: Some(Method::Create), is_sent_by_helm: false, earlier: None };
}

/// One request for an object of one kind.
#[derive(Clone, Copy)]
struct Sending<'s> {
    schema: KindSchema<'s>,
    request: Request<'s>,
    release: Minor,
}

impl KindSchema<'_> {
    /// Every diagnostic, also those that only echo another.
    pub(crate) fn validate_request(self, written: &Json, request: Request, release: Minor) -> Vec<Diagnostic> {
        // A kustomization, for one, is never sent to a server.
        let is_resource = self.node(self.root).kind.is_some_and(|kind| kind.scope.is_some());
        let sending = Sending { schema: self, request: if is_resource { request } else { Request::CREATE }, release };
        let mut diagnostics = match sending.request.earlier {
            Some(earlier) => sending.change(written, earlier),
            None => sending.create(written),
        };
        if sending.request.method == Some(Method::Client) && !request.is_sent_by_helm {
            diagnostics = client::forgiving_lost_annotations(written, diagnostics);
        }
        self.without_secrets(diagnostics)
    }
}

impl Sending<'_> {
    fn change(self, written: &Json, earlier: Earlier) -> Vec<Diagnostic> {
        let as_update = self.update(written, earlier.object);
        if !has_error(&as_update) {
            return as_update;
        }
        let doubt = match earlier.standing {
            // A change often mends a manifest that the server has refused.
            Standing::Stored if has_error(&self.create(earlier.object)) => {
                Some("the server may have refused its earlier state")
            }
            Standing::Stored => return as_update,
            Standing::Doubtful(reason) => Some(reason),
            Standing::Replaceable => None,
        };
        let mut as_create = self.create(written);
        if has_error(&as_create) {
            return if doubt.is_some() { as_update } else { as_create };
        }
        for (mut error, reason) in as_update.into_iter().filter(Diagnostic::is_error).zip(doubt.iter().cycle()) {
            error.add_remark(Remark::MayBeNew(reason));
            as_create.push(error.into_warning());
        }
        as_create
    }

    fn create(self, written: &Json) -> Vec<Diagnostic> {
        let as_written = self.schema.validate_create(written);
        let without_nulls = LazyCell::new(|| match client::without_nulls(written) {
            Cow::Borrowed(_) => as_written.clone(),
            Cow::Owned(sent) => self.schema.validate_create(&sent),
        });
        self.by_method(&[Method::Create, Method::Client, Method::Server], |method| {
            let diagnostics = match method {
                Method::Client => without_nulls.clone(),
                _ if has_error(&as_written) => client::blaming_nulls(as_written.clone(), &without_nulls, written),
                _ => as_written.clone(),
            };
            let diagnostics = match method {
                Method::Server => {
                    let diagnostics = server::forgiving_empty_structs(self.schema, diagnostics);
                    server::with_wrapped_numbers(self.schema, written, diagnostics, |sent| {
                        self.schema.validate_create(sent)
                    })
                }
                _ => diagnostics,
            };
            self.with_refusals(method, written, written, diagnostics)
        })
    }

    fn update(self, written: &Json, earlier: &Json) -> Vec<Diagnostic> {
        let schema = self.schema;
        let ratchets = schema.overlays.is_gate_on("CRDValidationRatcheting", self.release);
        schema.with_decoded(written, Operation::Update, |new| {
            if std::ptr::eq(written, earlier) || written == earlier {
                return self.update_by_method(&Update { schema, old: new, new, ratchets });
            }
            schema.with_decoded(earlier, Operation::Update, |old| {
                self.update_by_method(&Update { schema, old, new, ratchets })
            })
        })
    }

    /// `update` has the new manifest as it is written, which is mostly what each method makes of it too.
    fn update_by_method(self, update: &Update) -> Vec<Diagnostic> {
        let (schema, written) = (self.schema, update.new.written);
        let as_written = LazyCell::new(|| schema.diagnostics_of(update.new, Some(update)));
        let validate = |new: &Json, old: &Json| {
            schema.with_decoded(new, Operation::Update, |new| {
                let over = |old: &Decoded| {
                    schema.diagnostics_of(new, Some(&Update { schema, old, new, ratchets: update.ratchets }))
                };
                if std::ptr::eq(old, update.old.written) {
                    over(update.old)
                } else {
                    schema.with_decoded(old, Operation::Update, over)
                }
            })
        };
        let by_client = |merged: &Json| match (client::without_nulls(merged), client::without_nulls(update.old.written))
        {
            (Cow::Borrowed(new), Cow::Borrowed(_)) if std::ptr::eq(new, written) => as_written.clone(),
            (new, old) => validate(&new, &old),
        };
        self.by_method(&[Method::Client, Method::Server], |method| {
            let merge = Merge::of(update, method, self.release);
            let merged = merge.applied_to(written);
            let mut diagnostics = match (method, &merged) {
                (Method::Client, _) => {
                    client::forgiving_sent_nulls(&merged, &merge.replaced, by_client(&merged), |sent| {
                        validate(sent, &client::without_nulls(update.old.written))
                    })
                }
                (_, Cow::Borrowed(_)) => as_written.clone(),
                (_, Cow::Owned(merged)) => validate(merged, update.old.written),
            };
            // Each kind of patch reaches Go's types by the same conversion.
            diagnostics = match method {
                Method::Create => diagnostics,
                Method::Client => server::with_wrapped_numbers(schema, &merged, diagnostics, by_client),
                Method::Server => server::with_wrapped_numbers(schema, &merged, diagnostics, |sent| {
                    validate(sent, update.old.written)
                }),
            };
            if method == Method::Server {
                diagnostics.retain(|found| !server::is_lost_in_merge(found, written));
                diagnostics =
                    unowned::forgiving(update.root(), &merged, diagnostics, |sent| validate(sent, update.old.written));
                diagnostics = server::forgiving_empty_structs(schema, diagnostics);
            }
            if method != Method::Client && has_error(&diagnostics) {
                diagnostics = client::blaming_nulls(diagnostics, &by_client(&merged), &merged);
            }
            self.with_refusals(method, written, &merged, merge.explain(diagnostics, || &as_written))
        })
    }

    /// Adds what the method refuses by itself, unless there is an error for that already.
    fn with_refusals(
        self,
        method: Method,
        written: &Json,
        merged: &Json,
        mut diagnostics: Vec<Diagnostic>,
    ) -> Vec<Diagnostic> {
        let mut refusals = match method {
            Method::Create => return diagnostics,
            Method::Client if self.request.is_sent_by_helm => Vec::new(),
            Method::Client => client::too_large(written).into_iter().collect(),
            Method::Server => server::refusals(self.schema, written, merged, &diagnostics),
        };
        refusals.extend(without_name(written));
        refusals.retain(|refusal| !self.schema.overlays.skips(&refusal.rule));
        diagnostics.extend(refusals);
        diagnostics
    }

    /// The verdict of the request's method, or else of all those that may be used.
    fn by_method(self, possible: &[Method], verdict: impl Fn(Method) -> Vec<Diagnostic>) -> Vec<Diagnostic> {
        let mut diagnostics = match self.request.method {
            Some(method) => verdict(method),
            None => combined(possible.iter().map(|method| (*method, verdict(*method))).collect()),
        };
        server::drop_echoes_of_repeats(&mut diagnostics);
        diagnostics
    }
}

fn without_name(written: &Json) -> Option<Diagnostic> {
    let is_set = |field: &str| written["metadata"][field].as_str().is_some_and(|text| !text.is_empty());
    let path = ["metadata", "generateName"].map(|name| Step::Field(name.into()));
    let message = Message::from("an object that is applied needs a name; only a create can generate one");
    (is_set("generateName") && !is_set("name"))
        .then(|| Diagnostic::error(path.into(), "apply/generated-name", message).about_key())
}

/// What every method refuses is an error. What only some refuse is a warning that names them.
fn combined(verdicts: Vec<(Method, Vec<Diagnostic>)>) -> Vec<Diagnostic> {
    let (count, all_refuse) = (verdicts.len(), verdicts.iter().all(|(_, diagnostics)| has_error(diagnostics)));
    let mut found = indexmap::IndexMap::new();
    for (method, diagnostic) in
        verdicts.into_iter().flat_map(|(method, all)| all.into_iter().map(move |one| (method, one)))
    {
        let key =
            (diagnostic.path.clone(), diagnostic.rule.clone(), diagnostic.message.to_string(), diagnostic.is_error());
        let (_, methods) = found.entry(key).or_insert((diagnostic, Vec::new()));
        if methods.last() != Some(&method) {
            methods.push(method);
        }
    }
    // Where each method has a reason of its own, the object is still refused however it is sent.
    let has_common_error = found.values().any(|(diagnostic, methods)| diagnostic.is_error() && methods.len() == count);
    let name_methods = |(mut diagnostic, methods): (Diagnostic, Vec<Method>)| {
        if diagnostic.is_error() && methods.len() < count {
            diagnostic.add_remark(Remark::RefusedBy(methods));
            let stays = all_refuse && !has_common_error || is_malformed_key(&diagnostic);
            diagnostic.severity = if stays { Severity::Error } else { Severity::Warning };
        }
        diagnostic
    };
    found.into_values().map(name_methods).collect()
}

/// YAML reads `{password:abc}` as one key without a value. kubectl drops that with the other nulls, but nobody means it.
fn is_malformed_key(diagnostic: &Diagnostic) -> bool {
    match &*diagnostic.message {
        Message::KeyMustBe(_) => true,
        Message::UnknownField(name) => name.as_ref().is_some_and(|name| name.contains(':')),
        _ => false,
    }
}

//! How an object gets to the server: by which method, and whether it is updated or made anew.
//!
//! The target that deploys it says so, and so do the annotations that Flux, Argo CD and Helm read.

use serde_json::Value;

use crate::render::RenderedTarget;
use crate::validate::{Earlier, Method, Request, Standing};

/// `named` is the method that the user has asked for, and `earlier` is the object's partner in the earlier state.
pub(super) fn request<'r>(
    object: &Value,
    target: Option<&RenderedTarget>,
    named: Option<Method>,
    earlier: Option<Earlier<'r>>,
) -> Request<'r> {
    let settings = Settings { object, declaration: target.map_or(&Value::Null, |target| target.declaration.value()) };
    let earlier = earlier.filter(|_| !settings.is_hook() && !settings.is_never_updated());
    let is_replaceable =
        settings.is_forced_by_flux() || settings.sync_option("Force") && settings.sync_option("Replace");
    Request {
        // A hook may leave its name to the server, and is then sent by a plain create.
        method: if settings.is_hook() && object["metadata"]["name"].is_null() {
            Some(Method::Create)
        } else {
            named.or(settings.method())
        },
        is_sent_by_helm: named.is_none() && target.is_some_and(|target| target.is_release),
        earlier: earlier.map(|earlier| {
            if is_replaceable { Earlier { standing: Standing::Replaceable, ..earlier } } else { earlier }
        }),
    }
}

struct Settings<'s> {
    object: &'s Value,
    /// The object of Flux or Argo CD that deploys it, or else null.
    declaration: &'s Value,
}

impl Settings<'_> {
    fn method(&self) -> Option<Method> {
        match self.declaration["kind"].as_str()? {
            "Kustomization" => Some(Method::Server),
            "ApplicationSet" => Some(Method::Create),
            "Application" if self.sync_option("Replace") => Some(Method::Create),
            "Application" if self.sync_option("ServerSideApply") => Some(Method::Server),
            "Application" => Some(Method::Client),
            _ => None,
        }
    }

    fn annotation(&self, key: &str) -> Option<&str> {
        self.object["metadata"]["annotations"][key].as_str()
    }

    /// A hook is deleted before it is made again.
    fn is_hook(&self) -> bool {
        // To Flux's Kustomization, these annotations mean nothing.
        self.declaration["kind"] != "Kustomization"
            && ["helm.sh/hook", "argocd.argoproj.io/hook"].iter().any(|key| self.annotation(key).is_some())
    }

    /// Flux reads its settings from annotations and labels alike.
    fn flux_says(&self, key: &str, wanted: &str) -> bool {
        let key = format!("kustomize.toolkit.fluxcd.io/{key}");
        let stated = ["annotations", "labels"].map(|field| self.object["metadata"][field][&key].as_str());
        stated.iter().flatten().any(|value| value.eq_ignore_ascii_case(wanted))
    }

    fn is_never_updated(&self) -> bool {
        self.flux_says("ssa", "IfNotPresent")
            || self.flux_says("ssa", "Ignore")
            || self.flux_says("reconcile", "disabled")
    }

    fn is_forced_by_flux(&self) -> bool {
        self.flux_says("force", "enabled")
            || self.declaration["kind"] == "Kustomization" && self.declaration["spec"]["force"] == true
    }

    /// One of Argo CD's. The object's own word wins over its Application's.
    fn sync_option(&self, name: &str) -> bool {
        let of_object =
            self.annotation("argocd.argoproj.io/sync-options").into_iter().flat_map(|options| options.split(','));
        let of_application = self.declaration["spec"]["syncPolicy"]["syncOptions"].as_array().into_iter().flatten();
        let mut options = of_object.chain(of_application.filter_map(Value::as_str));
        options.find_map(|option| option.trim().strip_prefix(name)?.strip_prefix('=')) == Some("true")
    }
}

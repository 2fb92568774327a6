//! Kubernetes' releases and their specs, from its repository on GitHub or from a mirror.

use std::collections::{BTreeMap, BTreeSet};
use std::str::FromStr;
use std::sync::Arc;

use serde::Deserialize;
use serde::de::IgnoredAny;
use ureq::http::HeaderMap;

use super::address::Address;
use super::cache::Cache;
use super::document::Document;
use super::environment::variable;
use super::http::Client;
use crate::error::{Error, Result};
use crate::model::release::{Minor, Release};
use crate::terminal::warn;

const API: &str = "https://api.github.com";
const FILES: &str = "https://raw.githubusercontent.com/kubernetes/kubernetes";
/// One request lists every tag, where the list of releases takes a request for each hundred.
const TAGS: &str = "/repos/kubernetes/kubernetes/git/matching-refs/tags/v";
const MAX_PAGES: usize = 200;
const FIRST_WITH_V3: Minor = Minor { major: 1, minor: 23 };
const CORE_V3: &str = "api__v1_openapi.json";
/// All that OpenAPI 3 adds to the output is defaults. Outside the core group, these types have them.
const TYPES_WITH_DEFAULTS: [&str; 2] = ["DeviceToleration", "PodCertificateRequestSpec"];

pub(crate) struct Upstream {
    /// A bad setting is reported by the first download, so that it does not stop work that needs none.
    client: Result<Arc<Client>>,
    api: String,
    files: String,
    token: Option<String>,
    cache: Cache,
}

#[derive(Debug, Clone, Copy)]
pub(crate) enum ReleaseChoice {
    Exact(Release),
    NewestPatch(Minor),
    Latest,
}

impl FromStr for ReleaseChoice {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self> {
        let minor = Minor::parse(text).filter(|minor| minor.to_string() == text.trim_start_matches('v'));
        match (final_release(text), minor) {
            (Some(release), _) => Ok(Self::Exact(release)),
            (_, Some(minor)) => Ok(Self::NewestPatch(minor)),
            _ if text == "latest" => Ok(Self::Latest),
            _ => Err(Error::new(format!("`{text}` is not a final release; write 1.34.3, 1.34 or latest"))),
        }
    }
}

#[derive(Deserialize)]
struct Tag {
    #[serde(rename = "ref")]
    name: String,
}

#[derive(Deserialize)]
struct Spec {
    paths: BTreeMap<String, IgnoredAny>,
    #[serde(default)]
    definitions: BTreeMap<String, IgnoredAny>,
    #[serde(default)]
    components: BTreeMap<String, IgnoredAny>,
}

impl Spec {
    fn of(document: &Document) -> Result<Self> {
        let spec: Self = document.json("an OpenAPI document")?;
        if spec.definitions.is_empty() && !spec.components.contains_key("schemas") {
            return Err(Error::new("it is not an OpenAPI document: it defines no type").in_file(&document.name));
        }
        Ok(spec)
    }

    /// The OpenAPI 3 files that add to this Swagger 2 spec, the core group's first.
    fn useful_v3_files(&self) -> BTreeSet<String> {
        let with_defaults: Vec<String> = self.definitions.keys().filter_map(|name| file_with_defaults(name)).collect();
        let files = self.paths.keys().filter_map(|path| v3_file(path));
        files.filter(|file| file == CORE_V3 || with_defaults.contains(file)).collect()
    }
}

impl Upstream {
    pub(crate) fn from_env() -> Self {
        let base = |name, default: &str| variable(name).as_deref().unwrap_or(default).trim_end_matches('/').into();
        Self {
            client: Client::from_env(),
            api: base("KUBESCHEMA_UPSTREAM_API", API),
            files: base("KUBESCHEMA_UPSTREAM_FILES", FILES),
            token: variable("GITHUB_TOKEN"),
            cache: Cache::from_env(),
        }
    }

    fn client(&self) -> Result<&Client> {
        self.client.as_deref().map_err(Error::clone)
    }

    /// Every final release, oldest first. Alphas, betas and release candidates are left out.
    pub(crate) fn releases(&self) -> Result<Vec<Release>> {
        let first: Address = format!("{}{TAGS}", self.api).parse()?;
        let failed = |cause: &str| Error::new(cause).in_file(&first);
        let mut releases = BTreeSet::new();
        let mut url = first.clone();
        for _ in 0..MAX_PAGES {
            let page = self.client()?.get(&url, self.token.as_deref())?;
            let tags: Vec<Tag> = page.document.json("a list of tags")?;
            releases.extend(tags.iter().filter_map(|tag| final_release(tag.name.strip_prefix("refs/tags/")?)));
            match next_page(&page.headers) {
                // The token must reach no other server.
                Some(next) if next.starts_with(&format!("{}/", self.api)) => url = next.parse()?,
                Some(_) => return Err(failed("its next page is not under the API's base URL")),
                None if releases.is_empty() => return Err(failed("it lists no release")),
                None => return Ok(releases.into_iter().collect()),
            }
        }
        Err(failed(&format!("it has more than {MAX_PAGES} pages")))
    }

    /// An exact release needs no request.
    pub(super) fn resolve(&self, choice: ReleaseChoice) -> Result<Release> {
        let minor = match choice {
            ReleaseChoice::Exact(release) => return Ok(release),
            ReleaseChoice::NewestPatch(minor) => Some(minor),
            ReleaseChoice::Latest => None,
        };
        let releases = self.releases()?;
        let newest = releases.last().map(Release::to_string).unwrap_or_default();
        let found = releases.into_iter().rfind(|release| minor.is_none_or(|minor| minor == release.minor));
        let wanted = minor.map(|minor| minor.to_string()).unwrap_or_default();
        found.ok_or_else(|| Error::new(format!("upstream has no release of {wanted}; its newest is {newest}")))
    }

    /// The release's `swagger.json`, and those of its OpenAPI 3 documents that change the output.
    pub(super) fn spec(&self, release: Release) -> Result<Vec<Document>> {
        let url = self.address(release, "swagger.json")?;
        let missing = || Error::new(format!("upstream has no spec for {release}")).in_file(&url);
        let (swagger, spec) = self.file(release, &url)?.ok_or_else(missing)?;
        let mut documents = vec![swagger];
        let v3_files = if release.minor < FIRST_WITH_V3 { BTreeSet::new() } else { spec.useful_v3_files() };
        for name in v3_files {
            let url = self.address(release, &format!("v3/{name}"))?;
            if let Some((document, _)) = self.file(release, &url)? {
                documents.push(document);
                continue;
            }
            warn(format_args!("{url}: it is missing, so the schemas of {release} show fewer defaults"));
            // A mirror without the core group has no OpenAPI 3 at all.
            if name == CORE_V3 {
                break;
            }
        }
        Ok(documents)
    }

    fn address(&self, release: Release, path: &str) -> Result<Address> {
        format!("{}/{release}/api/openapi-spec/{path}", self.files).parse()
    }

    /// A tag never moves, so a spec is cached as soon as it has come. A 404 or any other answer may pass, and is not.
    fn file(&self, release: Release, url: &Address) -> Result<Option<(Document, Spec)>> {
        let label = release.to_string();
        if let Some(document) = self.cache.get(&label, &url.to_string()).and_then(|mut only| only.pop())
            && let Ok(spec) = Spec::of(&document)
        {
            return Ok(Some((Document { named: true, ..document }, spec)));
        }
        let Some(download) = self.client()?.find(url, None)? else { return Ok(None) };
        let spec = Spec::of(&download.document)?;
        self.cache.put(&label, &url.to_string(), std::slice::from_ref(&download.document));
        Ok(Some((download.document, spec)))
    }
}

/// `io.k8s.api.resource.v1.DeviceToleration` has its defaults in `apis__resource.k8s.io__v1_openapi.json`.
fn file_with_defaults(type_name: &str) -> Option<String> {
    match type_name.strip_prefix("io.k8s.api.")?.split('.').collect::<Vec<_>>()[..] {
        [group, version, name] if TYPES_WITH_DEFAULTS.contains(&name) => {
            v3_file(&format!("/apis/{group}.k8s.io/{version}"))
        }
        _ => None,
    }
}

fn final_release(text: &str) -> Option<Release> {
    Release::parse(text).filter(|release| release.to_string()[1..] == *text.strip_prefix('v').unwrap_or(text))
}

/// `/apis/apps/v1/deployments` is described in `apis__apps__v1_openapi.json`.
fn v3_file(path: &str) -> Option<String> {
    let parts: Vec<&str> = path.split('/').skip(1).collect();
    let group_version = parts.get(..if *parts.first()? == "api" { 2 } else { 3 })?;
    let is_name = |part: &&str| !part.is_empty() && part.chars().all(|c| c.is_ascii_alphanumeric() || ".-".contains(c));
    let is_api = matches!(group_version[0], "api" | "apis") && group_version.iter().all(is_name);
    is_api.then(|| format!("{}_openapi.json", group_version.join("__")))
}

/// Reads `Link: <URL>; rel="next", <URL>; rel="last"`.
fn next_page(headers: &HeaderMap) -> Option<&str> {
    let mut links =
        headers.get_all("link").iter().filter_map(|value| value.to_str().ok()).flat_map(|all| all.split('<'));
    links.find_map(|link| link.split_once('>').filter(|(_, rest)| rest.contains(r#"rel="next""#)).map(|(url, _)| url))
}

#[cfg(test)]
mod tests {
    use std::fs;
    use std::path::Path;

    use super::super::http::mock::{Mock, reply};
    use super::*;

    const SWAGGER: &str = r#"{"paths": {"/api/": {}, "/api/v1/pods": {}, "/apis/apps/v1/": {}, "/logs/{path}": {},
        "/apis/resource.k8s.io/v1/": {}, "/apis/resource.k8s.io/v1alpha3/": {}},
        "definitions": {"io.k8s.api.resource.v1.DeviceToleration": {}}}"#;
    const V3: &str = r#"{"paths": {}, "components": {"schemas": {}}}"#;

    fn upstream(mock: &Mock, cache: Option<&Path>) -> Upstream {
        let (api, files, cache) = (mock.url.clone(), mock.url.clone(), Cache { folder: cache.map(Into::into) });
        Upstream { client: Ok(Client::for_tests().into()), api, files, token: Some("secret".into()), cache }
    }

    fn tags(headers: &str, names: &[&str]) -> String {
        let tags: Vec<_> = names.iter().map(|name| serde_json::json!({"ref": format!("refs/tags/{name}")})).collect();
        reply(200, headers, &serde_json::to_string(&tags).unwrap())
    }

    fn repository() -> Mock {
        Mock::start(|path| match path {
            TAGS => tags("Link: <{url}/z>; rel=\"last\", <{url}/2>; rel=\"next\"\r\n", &["v1.34.10", "v1.35.0-rc.1"]),
            "/2" => tags("", &["v1.34.2", "v1.9.0", "v0.2"]),
            "/v1.34.2/api/openapi-spec/swagger.json" | "/v1.9.0/api/openapi-spec/swagger.json" => {
                reply(200, "", SWAGGER)
            }
            "/v1.34.10/api/openapi-spec/swagger.json" => reply(200, "", &SWAGGER[..20]),
            _ if path.starts_with("/v1.34.2/api/openapi-spec/v3/") => reply(200, "", V3),
            _ => reply(404, "", ""),
        })
    }

    fn files(upstream: &Upstream, release: &str) -> Result<Vec<String>> {
        let documents = upstream.spec(Release::parse(release).unwrap())?;
        Ok(documents.iter().map(|document| document.name.rsplit('/').next().unwrap().into()).collect())
    }

    #[test]
    fn releases_are_gathered_from_all_pages_without_pre_releases() {
        let mock = repository();
        let releases = upstream(&mock, None).releases().unwrap();
        assert_eq!(releases.iter().map(Release::to_string).collect::<Vec<_>>(), ["v1.9.0", "v1.34.2", "v1.34.10"]);
        assert!(mock.requests().iter().all(|request| request.contains("Bearer secret")));
    }

    #[test]
    fn a_minor_and_latest_resolve_to_their_newest_patch() {
        let upstream = upstream(&repository(), None);
        for (wanted, expected) in
            [("latest", "v1.34.10"), ("v1.9", "v1.9.0"), ("1.34", "v1.34.10"), ("1.2.3", "v1.2.3")]
        {
            assert_eq!(wanted.parse().and_then(|choice| upstream.resolve(choice)).unwrap().to_string(), expected);
        }
        for (wanted, cause) in [("1.35", "newest is v1.34.10"), ("1.35.0-rc.1", "not a final"), ("../x", "not a final")]
        {
            assert!(
                wanted.parse().and_then(|choice| upstream.resolve(choice)).unwrap_err().to_string().contains(cause),
                "{wanted}"
            );
        }
    }

    #[test]
    fn a_listing_that_cannot_be_trusted_is_an_error() {
        let other = Mock::start(|_| tags("", &["v1.1.0"]));
        for (answer, cause) in [
            (tags(&format!("Link: <{}/2>; rel=\"next\"\r\n", other.url), &["v1.2.0"]), "not under the API's base URL"),
            (tags("Link: <{url}/again>; rel=\"next\"\r\n", &["v1.2.0"]), "more than 200 pages"),
            (tags("", &[]), "lists no release"),
            (reply(200, "", "{}"), "not a list of tags"),
        ] {
            let error = upstream(&Mock::start(move |_| answer.clone()), None).releases().unwrap_err();
            assert!(error.to_string().contains(cause), "{error}");
        }
        assert!(other.requests().is_empty());
    }

    #[test]
    fn only_v3_with_defaults_is_fetched_and_without_the_token() {
        let mock = repository();
        let upstream = upstream(&mock, None);
        assert_eq!(files(&upstream, "1.9.0").unwrap(), ["swagger.json"]);
        assert_eq!(mock.requests().len(), 1);
        let expected = ["swagger.json", "api__v1_openapi.json", "apis__resource.k8s.io__v1_openapi.json"];
        assert_eq!(files(&upstream, "1.34.2").unwrap(), expected);
        assert!(files(&upstream, "1.2.3").unwrap_err().to_string().ends_with("upstream has no spec for v1.2.3"));
        assert!(mock.requests().iter().all(|request| !request.contains("secret")));
    }

    #[test]
    fn an_answer_that_is_no_spec_is_asked_for_again_and_what_came_before_it_is_not() {
        let bodies = [r#"{"message": "API rate limit exceeded"}"#, "[]", "<html>", r#"{"paths": {}}"#];
        for bad in bodies.map(|body| reply(200, "", body)).into_iter().chain([reply(404, "", "")]) {
            let answers = vec![bad.clone(), reply(200, "", SWAGGER), reply(200, "", V3), bad, reply(200, "", V3)];
            let (mock, cache) = (Mock::in_turn(answers), tempfile::tempdir().unwrap());
            let upstream = upstream(&mock, Some(cache.path()));
            let is_whole = || files(&upstream, "1.34.2").is_ok_and(|files| files.len() == 3);
            assert_eq!([is_whole(), is_whole(), is_whole()], [false, false, true]);
            assert_eq!(mock.requests().len(), 5);
        }
    }

    #[test]
    fn only_whole_specs_are_cached_and_a_damaged_entry_is_fetched_again() {
        let (mock, cache) = (repository(), tempfile::tempdir().unwrap());
        let upstream = upstream(&mock, Some(cache.path()));
        assert!(files(&upstream, "1.34.10").unwrap_err().to_string().contains("not an OpenAPI document"));
        let release = Release::parse("1.34.2").unwrap();
        let (fetched, requests) = (upstream.spec(release).unwrap(), mock.requests().len());
        assert_eq!((upstream.spec(release).unwrap(), mock.requests().len()), (fetched.clone(), requests));

        let entries: Vec<_> = fs::read_dir(cache.path()).unwrap().map(|entry| entry.unwrap().path()).collect();
        assert_eq!(entries.len(), 3);
        fs::write(&entries[0], &fs::read(&entries[0]).unwrap()[..40]).unwrap();
        assert_eq!(upstream.spec(release).unwrap(), fetched);
        // The entry is a file, so nothing can be cached under it.
        assert_eq!(self::upstream(&mock, Some(&entries[0])).spec(release).unwrap(), fetched);
    }
}

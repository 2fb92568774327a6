//! Tests the schemas in yaml-language-server: its verdicts, completion, hover text and messages.

use std::collections::BTreeMap;
use std::fs;
use std::path::Path;

use anyhow::{Result, ensure};
use serde_json::Value;

use super::language_server::LanguageServer;
use super::{Job, Outcome, unrendered};

pub(super) const SERVICE: &str = "apiVersion: v1\nkind: Service\nmetadata:\n  name: web\nspec:\n";
pub(super) const POD: &str =
    "apiVersion: v1\nkind: Pod\nmetadata:\n  name: web\nspec:\n  containers:\n  - {name: a, image: a}\n";
pub(super) const KITE: &str = "apiVersion: toys.example.com/v1\nkind: Kite\nmetadata:\n  name: red\nspec:\n  size: 3\n";

/// Fields of a container that conditions with many alternatives test.
const FIELDS_IN_RULES: &str = "resources:
      limits:
        cpu: 1
      requests:
        cpu: 500m
    env:
    - name: A
      valueFrom:
        resourceFieldRef:
          resource: limits.cpu
          divisor: 1";

pub(super) fn run(job: &Job) -> Result<Outcome> {
    // The server waits a moment before it checks a document, so many are opened at once.
    const AT_ONCE: usize = 100;
    let mut outcome = Outcome::default();
    for files in job.files.chunks(AT_ONCE) {
        // It keeps every schema that it has loaded.
        let mut server = LanguageServer::start()?;
        let documents = files.iter().map(|file| server.open(file, "a: 1")).collect::<Result<Vec<_>>>()?;
        for (file, document) in files.iter().zip(documents) {
            // A mistake in a schema is shown on the first line, and no diagnostic about this document can be there.
            let is_about_schema = |text: &str| {
                ["$ref", "load schema", "parse content", "is not valid"].iter().any(|words| text.contains(words))
            };
            let mistake =
                server.diagnostics(document)?.into_iter().find(|(line, text)| *line == 0 || is_about_schema(text));
            outcome.unloaded.extend(mistake.map(|(_, text)| format!("{}: {text}", file.display())));
        }
    }
    let mut server = LanguageServer::start()?;
    for cases in job.cases.chunks(AT_ONCE) {
        let documents = cases.iter().map(|case| server.open(&case.schema, &case.example.object.to_string()));
        for (case, document) in cases.iter().zip(documents.collect::<Result<Vec<_>>>()?) {
            let (found, schema) = (server.diagnostics(document)?, fs::read_to_string(&case.schema)?);
            let is_deprecation = |text: &str| schema.contains(&format!("\"deprecationMessage\":{}", Value::from(text)));
            outcome.verdicts.push(Some(found.iter().all(|(_, text)| is_deprecation(text))));
        }
    }
    outcome.left_out =
        (0..job.cases.len()).filter(|index| repeats_an_object(&job.cases[*index].example.object)).collect();
    Ok(outcome)
}

/// Its `uniqueItems` compares scalars only.
fn repeats_an_object(value: &Value) -> bool {
    match value {
        Value::Object(fields) => fields.values().any(repeats_an_object),
        Value::Array(items) => items
            .iter()
            .enumerate()
            .any(|(index, item)| (item.is_object() && items[..index].contains(item)) || repeats_an_object(item)),
        _ => false,
    }
}

pub(super) struct Editor(LanguageServer);

impl Editor {
    /// What is offered at the end of the text, with each offer's documentation.
    fn offers(&mut self, schema: &Path, text: &str) -> Result<Vec<(String, String)>> {
        let document = self.0.open(schema, text)?;
        let last_line = text.lines().last().unwrap_or_default();
        let answer = self.0.ask("completion", &document, text.lines().count(), last_line.len())?;
        let words = |value: &Value| value.get("value").unwrap_or(value).as_str().unwrap_or_default().to_owned();
        let mut offers: Vec<_> = answer["items"]
            .as_array()
            .into_iter()
            .flatten()
            .map(|item| (words(&item["label"]), words(&item["documentation"])))
            .collect();
        offers.sort();
        Ok(offers)
    }

    pub(super) fn completes(&mut self, schema: &Path, text: &str, wanted: &[&str]) -> Result<()> {
        let offered: Vec<String> = self.offers(schema, text)?.into_iter().map(|(label, _)| label).collect();
        ensure!(offered == wanted, "{} offers {offered:?}, not {wanted:?}, after:\n{text}", schema.display());
        Ok(())
    }

    /// But for null, with which a patch may delete any field.
    pub(super) fn offers_the_same(&mut self, schemas: [&Path; 2], text: &str) -> Result<()> {
        // A field that a rule tests may be offered again without its description, which sorts first.
        let mut by_label = |schema: &Path| -> Result<BTreeMap<String, String>> {
            Ok(self.offers(schema, text)?.into_iter().filter(|(label, _)| label != "null").collect())
        };
        let (first, second) = (by_label(schemas[0])?, by_label(schemas[1])?);
        ensure!(!first.is_empty() && first == second, "{first:?} and {second:?} differ, after:\n{text}");
        Ok(())
    }

    /// A rule's message rides on a `const`, which must not pass for a value.
    fn offers_no_sentence(&mut self, schema: &Path, text: &str) -> Result<()> {
        let offers = self.offers(schema, text)?;
        ensure!(offers.iter().all(|(label, _)| !label.contains(' ')), "{} offers {offers:?}", schema.display());
        Ok(())
    }

    pub(super) fn explains_offers(&mut self, schema: &Path, text: &str) -> Result<()> {
        let offers = self.offers(schema, text)?;
        ensure!(
            !offers.is_empty() && offers.iter().all(|(_, meaning)| !meaning.is_empty()),
            "some of {offers:?} have no meaning"
        );
        Ok(())
    }

    pub(super) fn hovers(&mut self, schema: &Path, text: &str, line: usize, wanted: &str) -> Result<()> {
        let document = self.0.open(schema, text)?;
        let shown = self.0.ask("hover", &document, line, 3)?["contents"]["value"]
            .as_str()
            .unwrap_or_default()
            .replace('\\', "");
        ensure!(
            shown.contains(wanted) && !shown.contains("||"),
            "hover on line {line} shows {shown:?}, not {wanted:?}"
        );
        Ok(())
    }

    /// A rule's `anyOf` or `enum` would show on the fields that it tests, none of which has an enum of its own.
    fn hovers_over_no_rule(&mut self, schema: &Path, text: &str) -> Result<()> {
        let document = self.0.open(schema, text)?;
        for (index, line) in text.lines().enumerate().skip(2) {
            let column = line.find(char::is_alphabetic).unwrap_or_default() + 1;
            let shown = self.0.ask("hover", &document, index + 1, column)?["contents"]["value"].to_string();
            ensure!(!shown.contains("||") && !shown.contains("Allowed Values"), "hover on {line:?} shows {shown}");
        }
        Ok(())
    }

    /// The diagnostics are exactly these: a line, and some of its words.
    pub(super) fn complains(&mut self, schema: &Path, text: &str, wanted: &[(u64, &str)]) -> Result<()> {
        let document = self.0.open(schema, text)?;
        let found = self.0.diagnostics(document)?;
        let agree = found.len() == wanted.len()
            && found.iter().zip(wanted).all(|(found, wanted)| found.0 == wanted.0 && found.1.contains(wanted.1));
        ensure!(agree, "{} complains {found:?}, not {wanted:?}, of:\n{text}", schema.display());
        Ok(())
    }
}

pub(super) fn what_people_see(job: &Job) -> Result<Vec<Result<()>>> {
    let mut editor = Editor(LanguageServer::start()?);
    let mut checks = Vec::new();
    let (service_type, protocol) =
        (format!("{SERVICE}  type: "), format!("{SERVICE}  ports:\n  - port: 80\n    protocol: "));
    for (flavor, crds) in [("standalone-strict", "crds"), ("editor", "crds-editor")] {
        let (all, kite) =
            (job.folder(flavor).join("all.json"), job.tree.path().join(crds).join("toys.example.com/kite_v1.json"));
        let pod = job.folder(flavor).join("pod-v1.json");
        let init = |fields: &str| format!("{POD}  initContainers:\n  - name: b\n    image: b\n    {fields}");
        for service in [&job.folder(flavor).join("service-v1.json"), &all] {
            checks.extend([
                editor.completes(service, &service_type, &["ClusterIP", "ExternalName", "LoadBalancer", "NodePort"]),
                editor.completes(service, &protocol, &["SCTP", "TCP", "UDP"]),
                editor.offers_no_sentence(
                    service,
                    &format!("{SERVICE}  type: ExternalName\n  externalName: a\n  clusterIP: "),
                ),
                editor.complains(service, &format!("{protocol}TCP"), &[]),
                editor.complains(service, &format!("{protocol}tcp"), &[(8, "\"TCP\"")]),
                editor.complains(
                    service,
                    &format!("{SERVICE}  selector: {{app: web}}"),
                    &[(5, "needed unless type is ExternalName")],
                ),
                editor.complains(
                    service,
                    &format!("{SERVICE}  type: ExternalName\n  externalName: a\n  clusterIP: 10.0.0.1"),
                    &[(8, "unset when type is ExternalName")],
                ),
            ]);
        }
        checks.extend([
            editor.complains(&all, &format!("{POD}---\n{protocol}TCP\n---\n{KITE}"), &[]),
            editor.complains(
                &all,
                &format!("{POD}  initContainers:\n  - name: Init\n    image: a"),
                &[(9, "lower-case")],
            ),
            editor.complains(&all, &init("resources: {limits: {memory: 512MB}}"), &[(11, "such as 500m")]),
            editor.complains(&all, &init("resources: {limits: {memroy: 1Gi}}"), &[(11, "its key must be cpu")]),
            editor.complains(&all, &init("env: [{name: A, value: 80}]"), &[(11, "in quotes")]),
            editor.complains(
                &pod,
                &init("resources:\n      limits: {cpu: 250m}\n      requests: {cpu: 0.5}"),
                &[(13, "no greater than the limit")],
            ),
            editor.complains(
                &pod,
                &init("volumeMounts:\n    - {name: log, mountPath: /a}\n  volumes: [{name: logs}]"),
                &[(12, "one of the volumes")],
            ),
            editor.hovers_over_no_rule(&pod, &init(FIELDS_IN_RULES)),
            editor.completes(&kite, &format!("{KITE}  shape: "), &["box", "delta", "diamond"]),
            editor.hovers(&kite, KITE, 6, "The wingspan, in metres."),
            editor.hovers(&kite, &format!("{KITE}  shape: box"), 7, "How it is built."),
            editor.complains(
                &kite,
                &format!("{KITE}  shape: box\n  tail: {{length: 5}}"),
                &[(6, "a box kite has no tail")],
            ),
        ]);
    }
    for schema in ["service-v1.json", "all.json"].map(|name| job.folder("editor").join(name)) {
        checks.extend([editor.explains_offers(&schema, &service_type), editor.explains_offers(&schema, &protocol)]);
    }
    checks.extend(unrendered::what_people_see(&mut editor, job));
    Ok(checks)
}

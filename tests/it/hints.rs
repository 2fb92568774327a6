//! What a build says to point validators and editors at, and what they then find.

use serde_json::{Value, json};

use crate::operator::crd;
use crate::sandbox::Sandbox;

/// The file that kubeconform takes for a kind, given the printed command.
fn found_by(sandbox: &Sandbox, printed: &str, group: &str, kind: &str) -> String {
    let command = printed.lines().find(|line| line.trim().starts_with("kubeconform")).unwrap();
    let suffix = format!("-{}-v1", group.split('.').next().unwrap());
    let fill = |template: &str| {
        let values = [("Group", group), ("ResourceKind", kind), ("ResourceAPIVersion", "v1"), ("KindSuffix", &suffix)];
        values.iter().fold(template.to_owned(), |path, (name, value)| path.replace(&format!("{{{{.{name}}}}}"), value))
    };
    let words: Vec<&str> = command.split(' ').map(|word| word.trim_matches('\'')).collect();
    let values_of = |option: &'static str| words.windows(2).filter(move |pair| pair[0] == option).map(|pair| pair[1]);
    let version = values_of("-kubernetes-version").next().unwrap();
    let in_folder = |folder: &str| format!("{folder}/v{version}-standalone-strict/{kind}{suffix}.json");
    let paths = values_of("-schema-location")
        .map(|place| if place.ends_with(".json") { fill(place) } else { in_folder(place) });
    paths.into_iter().find(|path| sandbox.path(path).exists()).unwrap()
}

fn with_namesake() -> Sandbox {
    Sandbox::with(&[("crd.yaml", &crd("apps.pingcap.example", "StatefulSet", "size"))])
}

#[test]
fn the_printed_command_tells_a_custom_kind_from_its_built_in_namesake() {
    let sandbox = with_namesake();
    let before_the_release = sandbox.run("build crd.yaml").stdout;
    assert!(before_the_release.contains("kubeschema build -o out"));
    let of_the_release = sandbox.run("build --flavor standalone-strict").stdout;
    let after_it = sandbox.run("build crd.yaml").stdout;
    assert!(!after_it.contains("kubeschema build"));
    for printed in [before_the_release, of_the_release, after_it] {
        assert!(found_by(&sandbox, &printed, "apps.pingcap.example", "statefulset").starts_with("out/crds/"));
        assert!(found_by(&sandbox, &printed, "apps", "statefulset").ends_with("-strict/statefulset-apps-v1.json"));
    }
}

struct InTree(std::path::PathBuf);

impl jsonschema::Retrieve for InTree {
    fn retrieve(&self, uri: &jsonschema::Uri<String>) -> Result<Value, Box<dyn std::error::Error + Send + Sync>> {
        Ok(serde_json::from_slice(&std::fs::read(self.0.join(uri.path().as_str().trim_start_matches('/')))?)?)
    }
}

#[test]
fn one_file_checks_built_in_kinds_custom_kinds_and_lists_of_them() {
    let sandbox = with_namesake();
    sandbox.run("build --flavor standalone-strict");
    assert!(!sandbox.path("out/all.json").exists());
    assert!(
        sandbox.run("build crd.yaml").stdout.trim_end().ends_with(&*sandbox.path("out/all.json").to_string_lossy())
    );
    let options =
        jsonschema::draft7::options().with_base_uri("tree:///all.json").with_retriever(InTree(sandbox.path("out")));
    let all = options.build(&sandbox.json("out/all.json")).unwrap();
    let object = |version: &str, kind: &str, more: Value| {
        let mut object = json!({"apiVersion": version, "kind": kind, "metadata": {"name": "a"}});
        object.as_object_mut().unwrap().extend(more.as_object().unwrap().clone());
        object
    };
    for (object, is_valid) in [
        (object("v1", "ConfigMap", json!({"data": {"a": "b"}})), true),
        (object("v1", "ConfigMap", json!({"data": {"a": 1}})), false),
        (object("v1", "Servce", json!({})), false),
        (object("v1", "Deployment", json!({})), false),
        (object("other.example/v1", "Anything", json!({"a": 1})), true),
        (object("apps.pingcap.example/v1", "StatefulSet", json!({"spec": {"size": 1}})), true),
        (object("apps.pingcap.example/v1", "StatefulSet", json!({"spec": {"size": "1"}})), false),
    ] {
        assert_eq!(all.is_valid(&object), is_valid, "{object}");
        assert_eq!(all.is_valid(&json!({"apiVersion": "v1", "kind": "List", "items": [object]})), is_valid, "{object}");
    }
    sandbox.run("verify");

    sandbox.write("out/all.json", "{}");
    sandbox.run("build crd.yaml");
    assert_eq!(sandbox.json("out/all.json"), json!({}));
}

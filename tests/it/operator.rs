//! Git repositories of made-up operators, and a sandbox whose git finds them in place of GitHub's.

use std::process::Command;

use serde_json::json;

use crate::sandbox::Sandbox;

/// A CRD whose `spec` has this one field.
pub fn crd(group: &str, kind: &str, field: &str) -> String {
    let spec = json!({"type": "object", "properties": {field: {"type": "integer"}}});
    let schema = json!({"openAPIV3Schema": {"type": "object", "properties": {"spec": spec}}});
    let plural = format!("{}s", kind.to_lowercase());
    json!({
        "apiVersion": "apiextensions.k8s.io/v1", "kind": "CustomResourceDefinition",
        "metadata": {"name": format!("{plural}.{group}")},
        "spec": {
            "group": group, "names": {"kind": kind, "plural": plural}, "scope": "Namespaced",
            "versions": [{"name": "v1", "served": true, "storage": true, "schema": schema}],
        },
    })
    .to_string()
}

/// The tests must pass with only Rust installed. CI has the programs, and sets the variable so that nothing is skipped.
pub fn has_program(name: &str) -> bool {
    let is_there = Command::new(name).arg("version").output().is_ok();
    assert!(is_there || std::env::var_os("KUBESCHEMA_TEST_EVERYTHING").is_none(), "{name} is not on PATH");
    if !is_there {
        eprintln!("skipped, since {name} is not on PATH");
    }
    is_there
}

impl Sandbox {
    /// `https://github.com/OWNER/NAME` is the folder `hub/OWNER/NAME`, and git may use no network.
    pub fn with_git(files: &[(&str, &str)]) -> Option<Self> {
        let mut sandbox = has_program("git").then(|| Self::with(files))?;
        let hub = sandbox.path("hub").display().to_string().replace('\\', "/");
        let identity = "[user]\nname = a\nemail = a@example.com";
        sandbox.write("gitconfig", format!("{identity}\n[url \"{hub}/\"]\ninsteadOf = https://github.com/\n"));
        sandbox.set("GIT_CONFIG_GLOBAL", sandbox.path("gitconfig").display());
        sandbox.set("GIT_ALLOW_PROTOCOL", "file");
        Some(sandbox)
    }

    pub fn git(&self, repository: &str, arguments: &[&str]) {
        let mut git = Command::new("git");
        git.current_dir(self.path(&format!("hub/{repository}"))).env("GIT_CONFIG_GLOBAL", self.path("gitconfig"));
        let output = git.env_remove("GIT_DIR").env_remove("GIT_INDEX_FILE").args(arguments).output().unwrap();
        assert!(output.status.success(), "{}", String::from_utf8_lossy(&output.stderr));
    }

    /// Commits these files and no others, and tags them.
    pub fn release(&self, repository: &str, tag: &str, files: &[(&str, &str)]) {
        self.write(&format!("hub/{repository}/VERSION"), tag);
        self.git(repository, &["init", "--quiet"]);
        self.git(repository, &["read-tree", "--empty"]);
        for (path, text) in files {
            self.write(&format!("hub/{repository}/{path}"), text);
            self.git(repository, &["add", "--", path]);
        }
        self.git(repository, &["commit", "--quiet", "--allow-empty", "--message", tag]);
        self.git(repository, &["tag", "--force", "--annotate", "--message", tag, tag]);
    }

    /// The one field in the `spec` of a schema made from [`crd`].
    #[track_caller]
    pub fn field_of(&self, path: &str) -> String {
        self.json(path)["properties"]["spec"]["properties"].as_object().unwrap().keys().next().unwrap().clone()
    }
}

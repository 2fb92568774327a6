//! A temporary folder to run the binary in, and the schemas that it writes there.

use std::collections::BTreeMap;
use std::fs;
use std::path::PathBuf;

use serde_json::Value;

pub const KITE: &str = include_str!("../fixtures/crds/kite.yaml");
pub const TOYS: &str = include_str!("../fixtures/specs/toys.yaml");
pub const SNAPSHOT: &str = include_str!("../../snapshot/swagger.json");

pub struct Sandbox(tempfile::TempDir, Vec<(String, String)>);

pub struct Printed {
    pub stdout: String,
    pub stderr: String,
}

pub fn yaml(text: &str) -> Value {
    serde_saphyr::from_str(text).unwrap()
}

impl Sandbox {
    pub fn with(files: &[(&str, &str)]) -> Self {
        let sandbox = Self(tempfile::tempdir().unwrap(), Vec::new());
        files.iter().for_each(|(path, text)| sandbox.write(path, text));
        sandbox
    }

    /// Sets an environment variable for every later run.
    pub fn set(&mut self, name: &str, value: impl ToString) {
        self.1.push((name.to_owned(), value.to_string()));
    }

    pub fn path(&self, path: &str) -> PathBuf {
        self.0.path().join(path)
    }

    pub fn write(&self, path: &str, bytes: impl AsRef<[u8]>) {
        fs::create_dir_all(self.path(path).parent().unwrap()).unwrap();
        fs::write(self.path(path), bytes).unwrap();
    }

    /// `words` are split at spaces.
    pub fn command(&self, words: &str) -> assert_cmd::Command {
        let mut command = assert_cmd::Command::new(env!("CARGO_BIN_EXE_kubeschema"));
        command.env("KUBESCHEMA_CACHE", self.path(".cache")).envs(self.1.clone());
        command.current_dir(self.0.path()).args(words.split(' '));
        command
    }

    #[track_caller]
    pub fn exits(&self, status: i32, words: &str, stdin: &str) -> Printed {
        let output = self.command(words).write_stdin(stdin).output().unwrap();
        let [stdout, stderr] = [output.stdout, output.stderr].map(|bytes| String::from_utf8(bytes).unwrap());
        assert_eq!(output.status.code(), Some(status), "{words}\n{stdout}{stderr}");
        Printed { stdout, stderr }
    }

    #[track_caller]
    pub fn run(&self, words: &str) -> Printed {
        self.exits(0, words, "")
    }

    /// It exits with 1, and its error has each of these parts.
    #[track_caller]
    pub fn fails(&self, words: &str, parts: &[&str]) {
        let stderr = self.exits(1, words, "").stderr;
        parts.iter().for_each(|part| assert!(stderr.contains(part), "no {part:?} in: {stderr}"));
    }

    pub fn tree(&self, folder: &str) -> BTreeMap<String, Vec<u8>> {
        let root = self.path(folder);
        let files = walkdir::WalkDir::new(&root).into_iter().flatten().filter(|entry| entry.file_type().is_file());
        let name = |path: &std::path::Path| path.strip_prefix(&root).unwrap().to_string_lossy().replace('\\', "/");
        files.map(|entry| (name(entry.path()), fs::read(entry.path()).unwrap())).collect()
    }

    /// `path` may hold one `*`, for the bundled release's number.
    pub fn json(&self, path: &str) -> Value {
        let version = serde_json::from_str::<Value>(SNAPSHOT).unwrap()["info"]["version"].as_str().unwrap().to_owned();
        let path = self.path(&path.replace('*', &version));
        serde_json::from_slice(&fs::read(&path).unwrap_or_else(|_| panic!("no {}", path.display()))).unwrap()
    }

    pub fn schema(&self, path: &str) -> Schema {
        Schema::new(&self.json(path))
    }
}

pub struct Schema {
    validator: jsonschema::Validator,
    base: Value,
}

impl Schema {
    pub fn new(schema: &Value) -> Self {
        let pinned = |name: &str| Some((name.to_owned(), schema["properties"][name]["enum"].get(0)?.clone()));
        let mut base: serde_json::Map<_, _> = ["apiVersion", "kind"].into_iter().filter_map(pinned).collect();
        base.extend(schema["properties"].get("metadata").map(|_| ("metadata".to_owned(), yaml("{name: a}"))));
        Self { validator: jsonschema::draft7::new(schema).unwrap(), base: base.into() }
    }

    /// `fields` go into an object with the schema's own `apiVersion` and `kind`, and a name.
    pub fn errors(&self, fields: &str) -> Vec<String> {
        let mut object = self.base.clone();
        object.as_object_mut().unwrap().extend(yaml(&format!("{{{fields}}}")).as_object().unwrap().clone());
        self.validator.iter_errors(&object).map(|error| format!("{}: {error}", error.instance_path())).collect()
    }

    #[track_caller]
    pub fn passes(&self, fields: &str) -> &Self {
        assert_eq!(self.errors(fields), [""; 0], "{fields}");
        self
    }

    #[track_caller]
    pub fn refuses(&self, fields: &str, words: &str) -> &Self {
        let errors = self.errors(fields);
        assert!(errors.iter().any(|error| error.contains(words)), "{fields}: no {words:?} in {errors:?}");
        self
    }
}

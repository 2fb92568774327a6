//! The source keeps the order of `docs/architecture.md`: a folder knows only those above it, and no files import each
//! other.

use std::collections::{BTreeMap, BTreeSet};
use std::path::Path;

use syn::visit::Visit;

/// Files at the top of `src/` come before all of these.
const FOLDERS: &str = "go cel model source read overlay graph lower judge emit store pipeline account catalog check \
                       diff site publish convert cli internals";

type Module = Vec<String>;

/// The paths that a file names outside its tests, and those that it re-exports.
#[derive(Default)]
struct Paths {
    named: Vec<Module>,
    exported: Vec<Module>,
}

fn flatten(tree: &syn::UseTree, prefix: &[String]) -> Vec<Module> {
    let with = |name: &syn::Ident| [prefix, &[name.to_string()]].concat();
    match tree {
        syn::UseTree::Path(path) => flatten(&path.tree, &with(&path.ident)),
        syn::UseTree::Name(syn::UseName { ident }) | syn::UseTree::Rename(syn::UseRename { ident, .. }) => {
            vec![with(ident)]
        }
        syn::UseTree::Glob(_) => vec![prefix.to_vec()],
        syn::UseTree::Group(group) => group.items.iter().flat_map(|tree| flatten(tree, prefix)).collect(),
    }
}

impl Visit<'_> for Paths {
    fn visit_item_mod(&mut self, _: &syn::ItemMod) {}

    fn visit_vis_restricted(&mut self, _: &syn::VisRestricted) {}

    fn visit_item_use(&mut self, item: &syn::ItemUse) {
        let is_private = matches!(item.vis, syn::Visibility::Inherited);
        if is_private { &mut self.named } else { &mut self.exported }.extend(flatten(&item.tree, &[]));
    }

    fn visit_path(&mut self, path: &syn::Path) {
        if path.segments.len() > 1 {
            self.named.push(path.segments.iter().map(|segment| segment.ident.to_string()).collect());
        }
        syn::visit::visit_path(self, path);
    }
}

struct Sources(BTreeMap<Module, Paths>);

impl Sources {
    fn new<'a>(files: impl IntoIterator<Item = (&'a str, &'a str)>) -> Self {
        let read = |(name, text): (&str, &str)| {
            let steps = name.trim_end_matches(".rs").split(['/', '\\']).filter(|step| !["mod", "lib"].contains(step));
            let mut paths = Paths::default();
            paths.visit_file(&syn::parse_file(text).unwrap());
            (steps.map(str::to_owned).collect(), paths)
        };
        Self(files.into_iter().map(read).collect())
    }

    /// The file that defines what `path` names, or `None` for another crate's.
    fn resolve(&self, from: &Module, path: &Module) -> Option<Module> {
        let mut module = from.clone();
        for (position, step) in path.iter().enumerate() {
            let child = [&module[..], std::slice::from_ref(step)].concat();
            match step.as_str() {
                "crate" => module.clear(),
                "super" => drop(module.pop()),
                "self" => {}
                _ if self.0.contains_key(&child) => module = child,
                _ if position == 0 => return None,
                _ => {
                    let export = self.0.get(&module)?.exported.iter().find(|export| export.last() == Some(step));
                    return export.map_or(Some(module.clone()), |export| self.resolve(&module, export));
                }
            }
        }
        Some(module)
    }

    fn imports(&self, from: &Module) -> BTreeSet<Module> {
        self.0[from].named.iter().filter_map(|path| self.resolve(from, path)).filter(|to| to != from).collect()
    }

    fn faults(&self) -> Vec<String> {
        let rank =
            |module: &Module| FOLDERS.split(' ').position(|folder| module.first().is_some_and(|top| top == folder));
        let mut faults = Vec::new();
        for from in self.0.keys().filter(|module| !module.is_empty()) {
            let name = from.join("/");
            if from.len() > 1 && rank(from).is_none() {
                faults.push(format!("{name} is in no known folder"));
            }
            let later = self.imports(from).into_iter().filter(|to| rank(to) > rank(from));
            faults.extend(later.map(|to| format!("{name} imports {}", to.join("/"))));
            let (mut pending, mut reached) = (Vec::from_iter(self.imports(from)), BTreeSet::new());
            while let Some(next) = pending.pop() {
                if reached.insert(next.clone()) {
                    pending.extend(self.imports(&next));
                }
            }
            faults.extend(reached.contains(from).then(|| format!("{name} is in a circle")));
        }
        faults
    }
}

#[test]
fn folders_keep_their_order_and_no_files_import_each_other() {
    let root = Path::new(env!("CARGO_MANIFEST_DIR")).join("src");
    let mut files = Vec::new();
    for entry in walkdir::WalkDir::new(&root) {
        let path = entry.unwrap().into_path();
        let name = path.strip_prefix(&root).unwrap().to_str().unwrap().to_owned();
        if name.ends_with(".rs") && name != "main.rs" {
            files.push((name, std::fs::read_to_string(path).unwrap()));
        }
    }
    let sources = Sources::new(files.iter().map(|(name, text)| (name.as_str(), text.as_str())));
    assert_eq!(sources.faults(), [""; 0]);
}

#[test]
fn a_circle_through_a_re_export_and_an_import_from_below_are_found() {
    let sources = Sources::new([
        ("read/mod.rs", "pub use self::a::A;"),
        ("read/a.rs", "fn a() { super::b::b(); crate::cli::run() }"),
        ("read/b.rs", "use crate::{read::A};"),
        ("cli/mod.rs", ""),
    ]);
    assert_eq!(sources.faults(), ["read/a imports cli", "read/a is in a circle", "read/b is in a circle"]);
}

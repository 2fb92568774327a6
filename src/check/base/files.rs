//! Opens and renders the files of the earlier state, and tells which of the present ones they stand for.

use std::collections::HashSet;
use std::fs;
use std::path::{Component, Path, PathBuf};

use rayon::prelude::*;
use tempfile::TempDir;

use crate::error::{Error, Result};
use crate::render::{Capabilities, Options, Rendering, Survey};
use crate::source::git::Revision;
use crate::source::stream::{Opener, Stream};
use crate::source::work_tree::WorkTree;
use crate::source::{Exclusions, has_known_extension};

/// What the user has named.
#[derive(Clone, Copy)]
pub(crate) struct Named<'n> {
    /// A file, a folder, `-` or a git revision.
    pub base: &'n str,
    pub paths: &'n [String],
    /// The folder of `--find-crds`.
    pub nearby: Option<&'n Path>,
}

pub(crate) struct Base {
    pub(in crate::check) name: String,
    /// A file's *key* is its path from the root of its state, so it is the same in both.
    pub(super) old_root: PathBuf,
    pub(super) new_root: PathBuf,
    /// The keys of the files that are the same in both states.
    pub(super) unchanged: HashSet<PathBuf>,
    pub(super) rendering: Rendering,
    checked: Vec<Stream>,
    repository: Option<WorkTree>,
    _checkout: Option<TempDir>,
}

fn real(path: impl AsRef<Path>) -> PathBuf {
    Path::new(".").join(&path).canonicalize().unwrap_or_else(|_| path.as_ref().to_owned())
}

/// What is outside the root, or no file at all, is known by its name.
pub(super) fn key(root: &Path, name: impl AsRef<Path>) -> PathBuf {
    let path = real(name);
    path.strip_prefix(root).map(Path::to_owned).unwrap_or(path)
}

/// `root.join("")` would name a file as if it were a folder.
pub(super) fn beneath(root: &Path, key: &Path) -> PathBuf {
    root.iter().chain(key).collect()
}

impl Named<'_> {
    /// A file or a folder wins over a revision of its name.
    fn is_path(self) -> bool {
        self.base == "-" || Path::new(self.base).exists()
    }

    /// Leaves out the files of a base that lies inside a folder which is checked.
    pub(crate) fn drop_own_files(self, streams: &mut Vec<Stream>) {
        let base = real(self.base);
        let is_inside = |folder: &Path| base.starts_with(real(folder)) && base != real(folder);
        if self.is_path() && self.paths.iter().map(Path::new).chain(self.nearby).any(is_inside) {
            streams.retain(|stream| !real(&stream.name).starts_with(&base));
        }
    }
}

impl Base {
    /// `present` is what the named paths have been rendered to, and `opener` knows the files to leave out.
    pub(crate) fn read(
        named: Named,
        present: &Rendering,
        opener: &mut Opener,
        options: &Options,
        capabilities: &Capabilities,
    ) -> Result<Self> {
        let base =
            if named.is_path() { Self::of_path(named) } else { Self::of_revision(named, present, options.may_fetch) };
        let mut base = base.map_err(|error| error.in_file("--base"))?;
        let folder = named.nearby.and_then(|folder| base.counterpart(folder));
        let mut nearby = folder
            .map(|folder| Opener::new(Exclusions::default()).open_repository(&folder))
            .transpose()?
            .unwrap_or_default();
        base.note_unchanged(&nearby);

        // The targets that used a file which has changed count too, though that file may be gone.
        let changed = nearby.extract_if(.., |stream| !base.unchanged.contains(&key(&base.old_root, &stream.name)));
        let mut checked: Vec<Stream> = std::mem::take(&mut base.checked).into_iter().chain(changed).collect();
        let mut seen = HashSet::new();
        checked.retain(|stream| seen.insert(key(&base.old_root, &stream.name)));
        for streams in [&mut checked, &mut nearby] {
            streams.retain(|stream| !base.is_excluded(stream, opener));
        }
        let options = Options { repository: base.repository.take(), ..options.clone() };
        base.rendering = Survey::of(&checked, &nearby, &options).render(capabilities);
        Ok(base)
    }

    fn new(named: Named, old_root: PathBuf, new_root: PathBuf) -> Self {
        Self {
            name: named.base.to_owned(),
            old_root,
            new_root,
            unchanged: HashSet::new(),
            rendering: Rendering::default(),
            checked: Vec::new(),
            repository: None,
            _checkout: None,
        }
    }

    /// A folder is a copy of the working folder if it has one of the named paths. Otherwise it stands for those paths.
    fn of_path(named: Named) -> Result<Self> {
        let (old_root, working_folder) = (real(named.base), real(""));
        let stays_inside = |path: &&String| {
            Path::new(path).components().all(|part| matches!(part, Component::Normal(_) | Component::CurDir))
        };
        let is_copy = named.paths.iter().filter(stays_inside).any(|path| old_root.join(path).exists());
        let new_root = match named.paths {
            [only] if !is_copy && Path::new(only).exists() => real(only),
            _ => working_folder,
        };
        let mut base = Self::new(named, old_root, new_root);
        let present = WorkTree::around(&base.new_root);
        base.repository = (present.root() == base.new_root && base.old_root.is_dir())
            .then(|| present.copied_to(base.old_root.clone()));
        let paths = if is_copy { base.counterparts(named.paths) } else { vec![named.base.into()] };
        base.open(&paths)?;
        Ok(base)
    }

    fn of_revision(named: Named, present: &Rendering, may_fetch: bool) -> Result<Self> {
        let Some((_, folder)) = present.files.iter().find_map(|file| file.stream.path_and_folder()) else {
            return Err(Error::new(format!(
                "there is no file or folder `{}`, and a git revision needs files to check",
                named.base
            )));
        };
        let work_tree = WorkTree::around(folder);
        let root = work_tree.root();
        let revision = Revision::find(root, named.base, may_fetch)?;
        let (files, changed) = (revision.files()?, revision.changed_files()?);
        // A target may read any file. A loose manifest needs only its own earlier state, or that of the file it came from.
        let manifests: Vec<String> =
            changed.iter().filter(|path| has_known_extension(path.as_ref())).cloned().collect();
        let (checkout, old_root) = revision.check_out(if present.targets.is_empty() { &changed } else { &files })?;

        let mut base = Self { _checkout: Some(checkout), ..Self::new(named, old_root, root.to_owned()) };
        let changed: HashSet<&String> = changed.iter().collect();
        base.unchanged = files.iter().filter(|path| !changed.contains(path)).map(PathBuf::from).collect();
        base.repository = Some(work_tree.copied_to(base.old_root.clone()));
        // An object may have moved out of a file that is gone, and a link may lead to a file outside the named paths.
        let present_keys: HashSet<PathBuf> = present.files.iter().map(|file| key(root, &file.stream.name)).collect();
        let elsewhere =
            manifests.iter().filter(|path| !root.join(path).exists() || present_keys.contains(Path::new(path)));
        let elsewhere =
            elsewhere.map(|path| base.old_root.join(path)).filter(|path| !path.is_symlink() && path.is_file());
        let paths: Vec<PathBuf> = base.counterparts(named.paths).into_iter().chain(elsewhere).collect();
        base.open(&paths)?;
        Ok(base)
    }

    /// The place of a present file or folder in the earlier state, if it was there.
    fn counterpart(&self, path: &Path) -> Option<PathBuf> {
        let earlier = beneath(&self.old_root, real(path).strip_prefix(&self.new_root).ok()?);
        real(&earlier).starts_with(&self.old_root).then_some(earlier).filter(|path| path.exists())
    }

    fn counterparts(&self, paths: &[String]) -> Vec<PathBuf> {
        paths.iter().filter_map(|path| self.counterpart(path.as_ref())).collect()
    }

    fn open(&mut self, paths: &[PathBuf]) -> Result<()> {
        let paths: Vec<String> = paths.iter().map(|path| path.display().to_string()).collect();
        let mut streams = Opener::new(Exclusions::default()).open(&paths)?.streams;
        // A folder may have had no manifest yet.
        streams.retain(|stream| !Path::new(&stream.name).is_dir());
        self.note_unchanged(&streams);
        self.checked = streams;
        Ok(())
    }

    fn note_unchanged(&mut self, streams: &[Stream]) {
        let if_same = |stream: &Stream| {
            let (path, _) = stream.path_and_folder()?;
            let key = Some(key(&self.old_root, path)).filter(|key| !self.unchanged.contains(key))?;
            let present = beneath(&self.new_root, &key);
            let is_as_long = present.metadata().ok().filter(|own| own.is_file())?.len() == path.metadata().ok()?.len();
            (is_as_long && fs::read(path).ok()? == fs::read(present).ok()?).then_some(key)
        };
        let same: Vec<PathBuf> = streams.par_iter().filter_map(if_same).collect();
        self.unchanged.extend(same);
    }

    fn is_excluded(&self, stream: &Stream, opener: &mut Opener) -> bool {
        let key = key(&self.old_root, &stream.name);
        let present = beneath(&self.new_root, &key);
        opener.excludes(&present.strip_prefix(real("")).unwrap_or(&key).display().to_string())
    }
}

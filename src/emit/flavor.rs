//! The forms in which a schema can be written.

use std::fmt;
use std::str::FromStr;

use crate::error::Error;

/// One form of a release's schemas. Each gets a folder of its own.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
#[non_exhaustive]
pub enum Flavor {
    /// Self-contained files in which unknown fields pass.
    Standalone,
    /// Self-contained files that refuse unknown fields, as the server does.
    StandaloneStrict,
    /// Small files with relative references into `_definitions.json`.
    Local,
    /// The same, with references under the base URL.
    Remote,
    /// Field names and types only.
    Structural,
    /// Strict, with the annotations that editors show and that some validators refuse.
    Editor,
    /// For editors, on patches and on files with variables or encrypted values. It checks each value on its own.
    Unrendered,
}

impl Flavor {
    pub(crate) const ALL: [Self; 7] = [
        Self::Standalone,
        Self::StandaloneStrict,
        Self::Local,
        Self::Remote,
        Self::Structural,
        Self::Editor,
        Self::Unrendered,
    ];
    /// The best first.
    pub(crate) const FOR_EDITORS: [Self; 4] =
        [Self::Editor, Self::StandaloneStrict, Self::Standalone, Self::Unrendered];
    pub(crate) const DEFAULT: [Self; 2] = [Self::Standalone, Self::StandaloneStrict];

    pub(crate) fn name(self) -> &'static str {
        match self {
            Self::Standalone => "standalone",
            Self::StandaloneStrict => "standalone-strict",
            Self::Local => "local",
            Self::Remote => "remote",
            Self::Structural => "structural",
            Self::Editor => "editor",
            Self::Unrendered => "unrendered",
        }
    }

    pub(crate) fn folder(self, version: &str) -> String {
        if self == Self::Remote { version.to_owned() } else { format!("{version}-{self}") }
    }

    /// The folder of custom kinds, whatever the release.
    pub(crate) fn custom_folder(self) -> String {
        if self == Self::StandaloneStrict { "crds".to_owned() } else { format!("crds-{self}") }
    }

    /// The flavour whose tree of schemas this one is printed from.
    pub(crate) fn of_tree(self) -> Self {
        if matches!(self, Self::Structural | Self::Editor | Self::Unrendered) { self } else { Self::StandaloneStrict }
    }

    pub(crate) fn is_strict(self) -> bool {
        matches!(self, Self::StandaloneStrict | Self::Structural | Self::Editor | Self::Unrendered)
    }

    /// Whether it has the annotations that only editors read.
    pub(crate) fn is_annotated(self) -> bool {
        matches!(self, Self::Editor | Self::Unrendered)
    }

    pub(crate) fn is_self_contained(self) -> bool {
        !matches!(self, Self::Local | Self::Remote)
    }
}

impl fmt::Display for Flavor {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.write_str(self.name())
    }
}

impl FromStr for Flavor {
    type Err = Error;

    fn from_str(name: &str) -> Result<Self, Error> {
        let names = Self::ALL.map(Self::name);
        let unknown =
            || Error::new(format!("`{name}` is not one of {}{}", names.join(", "), crate::suggest::hint(name, names)));
        Self::ALL.into_iter().find(|flavor| flavor.name() == name).ok_or_else(unknown)
    }
}

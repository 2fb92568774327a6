//! What the set-up snippets on a page point at.

use serde::Serialize;

#[derive(Serialize)]
pub(super) struct Setup<'a> {
    /// Without it, the page's script fills in the address that the page was opened at.
    pub base_url: Option<&'a str>,
    pub built_in: Option<Folders>,
    pub custom: Option<Folders>,
    /// The schema of the page's kind, on a kind's page.
    pub file: Option<&'a str>,
}

/// The best of the published flavours for each use.
#[derive(Serialize)]
pub(super) struct Folders {
    pub validator: String,
    pub editor: String,
}

impl Folders {
    pub(super) fn choose(folders: &[String]) -> Option<Self> {
        let ending = |suffix: &str| folders.iter().find(|folder| folder.ends_with(suffix));
        let preferred = ["crds", "-standalone-strict", "-standalone", "-editor", "-local"].into_iter().find_map(ending);
        let validator = preferred.or(folders.first())?;
        Some(Self { validator: validator.clone(), editor: ending("-editor").unwrap_or(validator).clone() })
    }
}

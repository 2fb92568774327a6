//! Puts a file together: its root schema, and where the parts that it refers to are kept.

use super::pretty;
use super::printer::{Printer, Style};
use crate::emit::dispatch;
use crate::emit::flavor::Flavor;
use crate::emit::from_shapes::or_placeholder;
use crate::emit::passes::{Definitions, Position, Sharing};
use crate::emit::tree::Applicator::{AllOf, If, Properties, Then};
use crate::emit::tree::{Assertion, Cycles, Described, Keywords, Subschema};
use crate::model::types::Types;
use crate::model::{GroupVersionKind, Kind};

/// What one file holds.
pub(crate) enum FileBody<'a> {
    One(&'a Described),
    /// Picks among the API versions of one kind.
    Versions(Vec<(&'a GroupVersionKind, &'a Described)>),
    /// Nothing but the definitions.
    Empty,
    /// Picks a kind's schema among the definitions, by `apiVersion` and `kind`.
    Dispatch(Vec<&'a Kind>),
}

/// Where the types that a file uses are written.
#[derive(Clone, Copy)]
pub(crate) enum Placement<'a> {
    /// In place, but for recursion.
    Inlined,
    /// In place, but for the parts that the `sharing` pass picks.
    Shared,
    /// In the file's own `definitions`.
    Defined(&'a Definitions),
    /// In the `definitions` of the file at this address.
    Elsewhere(&'a Definitions, &'a str),
}

/// Appends the file's bytes.
pub(crate) fn write(cycles: &Cycles, body: &FileBody, placement: Placement, style: Style, out: &mut Vec<u8>) {
    let address = if let Placement::Elsewhere(_, address) = placement { address } else { "" };
    let root = root_of(body, style.flavor, address);
    let sharing = if let Placement::Shared = placement { Sharing::of(cycles, &root) } else { Sharing::default() };
    let (definitions, own_definitions) = match placement {
        Placement::Inlined | Placement::Shared => {
            (&sharing.conditions, (!sharing.conditions.entries.is_empty()).then_some(Position::CONDITION))
        }
        Placement::Defined(definitions) => (definitions, Some(Position::default())),
        Placement::Elsewhere(definitions, _) => (definitions, None),
    };
    let print = |out: &mut Vec<u8>| {
        Printer::new(cycles, style, definitions, address, &sharing.repeated, out).file(&root, own_definitions);
    };
    if style.is_pretty {
        let mut compact = Vec::new();
        print(&mut compact);
        pretty::indent(&compact, out);
    } else {
        print(out);
    }
    out.push(b'\n');
}

fn root_of(body: &FileBody, flavor: Flavor, address: &str) -> Described {
    let keywords = match body {
        FileBody::One(root) => return Described::clone(root),
        FileBody::Versions(versions) => by_api_version(versions, flavor),
        FileBody::Dispatch(kinds) if !kinds.is_empty() => {
            Assertion::other("allOf", dispatch::within_release(kinds, address, flavor)).into()
        }
        FileBody::Dispatch(_) | FileBody::Empty => Keywords::default(),
    };
    Described { schema: keywords.into(), description: None }
}

fn by_api_version(versions: &[(&GroupVersionKind, &Described)], flavor: Flavor) -> Keywords {
    const FIELD: &str = "apiVersion";
    let branch = |(name, root): &(&GroupVersionKind, &Described)| {
        let pinned = Assertion::constant(name.api_version());
        let mut branch =
            Keywords::applying(If, Keywords::from(Assertion::required(FIELD)).with_named(Properties, FIELD, pinned));
        branch.push(Subschema {
            description: root.description.clone(),
            ..Subschema::new(Then, None, root.schema.clone())
        });
        branch
    };
    let mut listed: Vec<String> = versions.iter().map(|(name, _)| name.api_version()).collect();
    listed.sort();
    listed.dedup();
    let mut is_listed = Keywords::from(Assertion::Enum(listed.into_iter().map(Into::into).collect()));
    if flavor == Flavor::Unrendered {
        is_listed = or_placeholder(is_listed);
    }
    let keywords = Keywords::from(Assertion::Type(Types::OBJECT))
        .with_named(Properties, FIELD, is_listed)
        .with_each(AllOf, versions.iter().map(branch));
    let takes_patches = matches!(flavor, Flavor::Structural | Flavor::Unrendered);
    if takes_patches { keywords } else { keywords.asserting(Assertion::required(FIELD)) }
}

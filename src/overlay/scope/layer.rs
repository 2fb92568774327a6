//! Whose an overlay is.

/// Overlays apply in this order. A later layer overrides an earlier one, and sees its named sets and formats.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(crate) enum Layer {
    /// What the API server itself checks.
    BuiltIn,
    PodSecurity,
    /// ValidatingAdmissionPolicies.
    Policy,
    User,
}

impl Layer {
    pub(crate) const ALL: [Self; 4] = [Self::BuiltIn, Self::PodSecurity, Self::Policy, Self::User];
    pub(crate) const LAST: Self = Self::ALL[Self::ALL.len() - 1];

    /// Only this layer describes the server, so only it depends on which releases are proven.
    pub(crate) fn is_builtin(self) -> bool {
        self == Self::BuiltIn
    }

    /// Where a name is looked up, nearest first.
    pub(crate) fn and_earlier(self) -> impl Iterator<Item = Self> {
        Self::ALL.into_iter().rev().filter(move |layer| *layer <= self)
    }
}

//! The ways in which YAML is read.

#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Dialect {
    /// `yes` and `on` are booleans, even as keys, and the last of a repeated key wins.
    Kubectl,
    /// The same, but keys stay as they are written: no kubectl reads an OpenAPI document.
    OpenApi,
    /// Only `true` and `false` are booleans, and a repeated key is an error.
    Strict,
}

//! Where a value stands in the object that is validated, so that a rule which fails can point at it.

use std::rc::Rc;

use super::value::Text;
use crate::field_path::{FieldPath, Step};

/// A field path that shares its start with those of its neighbours. The default is the object itself.
#[derive(Debug, Clone, Default)]
pub(crate) struct Origin<'a>(Option<Rc<(Origin<'a>, Step<Text<'a>>)>>);

impl<'a> Origin<'a> {
    pub(crate) fn then(&self, step: Step<impl Into<Text<'a>>>) -> Self {
        Self(Some(Rc::new((self.clone(), step.map(Into::into)))))
    }

    pub(crate) fn path(&self) -> FieldPath {
        let links = std::iter::successors(self.0.as_ref(), |link| link.0.0.as_ref());
        let mut steps: Vec<Step> = links.map(|link| link.1.clone().map(|name| name.to_string())).collect();
        steps.reverse();
        FieldPath(steps)
    }
}

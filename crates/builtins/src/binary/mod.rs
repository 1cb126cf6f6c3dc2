use tackjs_runtime::{Blueprint, Intrinsic, Member};

pub(crate) const GLOBALS: &[Member] = &[];
pub(crate) const HELPERS: &[Member] = &[];

pub(crate) fn blueprint(_id: Intrinsic) -> Option<&'static Blueprint> {
    None
}

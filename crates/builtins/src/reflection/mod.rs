//! `Reflect` and `Proxy`.

mod proxy;
mod reflect;
mod traps;

use tackjs_runtime::{Blueprint, Intrinsic, Member};

pub(crate) use self::proxy::is_proxy;
pub use self::proxy::proxy_target;

pub(crate) const GLOBALS: &[Member] =
    &[Member::intrinsic("Proxy", Intrinsic::Proxy), Member::intrinsic("Reflect", Intrinsic::Reflect)];
pub(crate) const HELPERS: &[Member] = &[];

pub(crate) fn blueprint(id: Intrinsic) -> Option<&'static Blueprint> {
    match id {
        Intrinsic::Proxy => Some(&proxy::CONSTRUCTOR),
        Intrinsic::Reflect => Some(&reflect::NAMESPACE),
        _ => None,
    }
}

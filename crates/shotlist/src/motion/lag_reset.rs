//! Starting film-wide lags afresh at a cut, where what they follow has been put somewhere else.

use crate::data::RoleId;
use crate::kit::Reader;
use shotlist_text::Node;
use shotlist_text::schema::Ty;

pub(crate) const LAG_RESET: Ty = Ty::Any(&[Ty::Flag, Ty::Text, Ty::List(&Ty::Text)]);

#[derive(Default)]
pub(crate) struct LagReset {
    everyone: bool,
    /// They are sorted.
    named: Vec<RoleId>,
}

impl LagReset {
    pub fn includes(&self, id: RoleId) -> bool {
        self.everyone || self.named.binary_search(&id).is_ok()
    }
}

pub(crate) fn read_lag_reset(c: &mut Reader, node: &Node) -> Option<LagReset> {
    if let Some(everyone) = node.flag() {
        return Some(LagReset { everyone, named: Vec::new() });
    }
    let read = |c: &mut Reader, name: &Node| match name.text() {
        Some("camera") => Some(vec![RoleId::CAMERA]),
        _ => Some(c.members(name)?.into_iter().map(RoleId::actor).collect()),
    };
    let mut named = c.each(node.items(), read)?.concat();
    named.sort_unstable();
    Some(LagReset { everyone: false, named })
}

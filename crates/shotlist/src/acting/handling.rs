//! A prop that characters take, give and put down. It changes hands without a jump, because preparing records exactly
//! how it lies in each new hand at the instant that the hand closes on it.

use super::ACTION_CLOCK;
use crate::data::RoleId;
use crate::kit::Sampler;
use glam::DVec3;
use shotlist_math::{Pose, Time, rotation};
use shotlist_pose::{Bone, Side, smooth};

/// One character's hand.
pub(crate) type Hand = (RoleId, Side);

#[derive(Clone, Default)]
pub(crate) struct Handling {
    /// Where it is before the first transfer.
    pub first: Option<Keeper>,
    pub transfers: Vec<Transfer>,
}

#[derive(Clone, Copy)]
pub(crate) enum Keeper {
    Hand(Hand),
    /// It lies somewhere in the world.
    Nobody(Pose),
}

#[derive(Clone, Copy)]
pub(crate) struct Transfer {
    /// Its index among all the film's transfers, and so among the [`Grips`].
    pub index: usize,
    pub at: Time,
    pub to: Keeper,
    /// How many seconds it then takes to settle into that hand, or onto that surface.
    pub settling: f64,
}

/// For each transfer that has been solved, the prop's pose in its keeper's axes: at first, and once it has settled.
#[derive(Default)]
pub(crate) struct Grips(pub Vec<[Pose; 2]>);

impl Keeper {
    pub fn holder(self) -> Option<RoleId> {
        if let Self::Hand((id, _)) = self { Some(id) } else { None }
    }

    fn axes(self, cx: &mut impl Sampler) -> Pose {
        match self {
            Self::Hand((id, side)) => cx.bone(id, Bone::Hand(side).name()),
            Self::Nobody(_) => Pose::IDENTITY,
        }
    }
}

impl Handling {
    /// Everyone who ever holds it, some more than once.
    pub fn holders(&self) -> impl Iterator<Item = RoleId> {
        self.first.into_iter().chain(self.transfers.iter().map(|transfer| transfer.to)).filter_map(Keeper::holder)
    }

    /// The latest transfer that has happened and been solved.
    pub fn latest(&self, cx: &impl Sampler) -> Option<&Transfer> {
        let (time, solved) = (cx.clock(ACTION_CLOCK), cx.prepared().get::<Grips>().0.len());
        self.transfers[..self.transfers.partition_point(|transfer| transfer.at <= time && transfer.index < solved)]
            .last()
    }

    /// Its pose in the world, from its first transfer on.
    pub fn pose(&self, cx: &mut impl Sampler) -> Option<Pose> {
        let transfer = self.latest(cx)?;
        let [first, settled] = cx.prepared().get::<Grips>().0[transfer.index];
        let share = smooth((cx.clock(ACTION_CLOCK) - transfer.at).seconds() / transfer.settling);
        Some(transfer.to.axes(cx).carry(&first.mix(&settled, share)))
    }

    /// About where it is, which needs nobody's final pose.
    pub fn rough_place(&self, cx: &mut impl Sampler) -> DVec3 {
        match self.latest(cx).map(|transfer| transfer.to).or(self.first) {
            Some(Keeper::Hand((id, side))) => cx.rough_place(id, Some(Bone::Hand(side))),
            Some(Keeper::Nobody(pose)) => pose.position.into(),
            None => DVec3::ZERO,
        }
    }

    /// Works out a transfer's entry in the grips, from a sampler at its instant. All earlier ones must be there.
    pub fn solve(&self, prop: RoleId, transfer: &Transfer, cx: &mut impl Sampler) -> [Pose; 2] {
        let pose = Pose::new(cx.position(prop).into(), cx.aim(prop));
        let within = |axes: Pose| {
            Pose::new(axes.to_local(pose.position), rotation::compose(rotation::inverse(axes.rotation), pose.rotation))
        };
        let first = within(transfer.to.axes(cx));
        let settled = match (self.latest(cx).map(|last| last.to).or(self.first), transfer.to) {
            (_, Keeper::Nobody(rest)) => rest,
            // A gift ends up held as the giver held it.
            (Some(giver @ Keeper::Hand(_)), _) => within(giver.axes(cx)),
            _ => Pose::new([0.0; 3], first.rotation),
        };
        [first, settled]
    }
}

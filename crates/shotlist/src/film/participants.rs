//! Gives each participant the position, overlay or effect that it asked for.

use crate::actors::role::Role;
use crate::data::{Positioned, RoleId};
use crate::kit::{Channel, Provenance, Reader, Sampler};
use crate::motion::aim::{Aim, AimForm};
use crate::motion::overlay::{Overlay, Overlays};
use crate::motion::participant::{Code, Moment, Participant, Work, finite_or_zero};
use crate::motion::position::{Position, PositionForm};
use crate::staging::effect::Effect;
use shotlist_math::Pose;
use shotlist_text::{Place, suggest};
use std::sync::Arc;

fn refuse<T>(c: &mut Reader, participant: &Participant, problem: String, hint: impl Into<String>) -> Option<T> {
    c.error(Place::default(), format!("participant `{}` {problem}", participant.name), hint)
}

fn actor_of(c: &mut Reader, participant: &Participant) -> Option<RoleId> {
    c.find_actor(&participant.channel).or_else(|| {
        let hint = suggest(&participant.channel, c.outline.actor_names.iter().chain(["camera"]), "actor");
        refuse(c, participant, format!("names the unknown actor `{}`", participant.channel), hint)
    })
}

pub(crate) fn apply_to_roles(
    c: &mut Reader,
    participants: &[Participant],
    roles: &mut [Role],
    overlays: &mut Overlays,
) {
    for (index, participant) in participants.iter().enumerate() {
        let earlier = &participants[..index];
        if earlier.iter().any(|other| other.name == participant.name)
            || overlays.by_name.contains_key(&participant.name)
        {
            refuse::<()>(c, participant, "has the name of another participant or overlay".into(), "rename one of them");
        }
        let same_work =
            |other: &&Participant| std::mem::discriminant(&other.work) == std::mem::discriminant(&participant.work);
        let rival = earlier.iter().filter(same_work).find(|other| other.channel == participant.channel);
        match (&participant.work, rival, participant.after.first()) {
            (Work::Add(code), ..) => {
                let Some(on) = actor_of(c, participant) else { continue };
                let overlay = Overlay::from_code(&participant.name, on, &participant.after, code.clone());
                overlays.by_name.insert(participant.name.clone(), overlay);
            }
            (_, Some(rival), _) => {
                refuse::<()>(
                    c,
                    participant,
                    format!("and `{}` both own `{}`", rival.name, rival.channel),
                    "a channel has one owner; let the other add to it",
                );
            }
            (_, _, Some(after)) => {
                refuse::<()>(
                    c,
                    participant,
                    format!("owns its channel, so it cannot come after `{after}`"),
                    "an owner always comes first",
                );
            }
            (Work::Own(code), ..) => {
                let Some(id) = actor_of(c, participant) else { continue };
                let role = &mut roles[id.slot()];
                role.position = Arc::new(Position::generated(Owned(code.clone()), Provenance::default()));
                role.aim = Some(Arc::new(Aim::generated(
                    AsPlaced,
                    Provenance { needs: vec![Channel::Position(id)], ..Provenance::default() },
                )));
            }
            (Work::Drive(_), ..) => {}
        }
    }
    for (participant, name) in
        participants.iter().flat_map(|participant| participant.takes_over.iter().map(move |name| (participant, name)))
    {
        if let Some(overlay) = overlays.by_name.get_mut(name) {
            overlay.enabled = false;
        } else {
            let hint = suggest(name, overlays.by_name.keys().map(String::as_str), "overlay");
            refuse::<()>(c, participant, format!("takes over the unknown overlay `{name}`"), hint);
        }
    }
}

pub(crate) fn add_driven_effects(c: &mut Reader, participants: &[Participant], effects: &mut Vec<(usize, Effect)>) {
    for participant in participants {
        if let Work::Drive(code) = &participant.work {
            let (index, _) = c.outline.effect_names.add(&participant.channel);
            effects.push((index, Effect::from_code(code.clone())));
        }
    }
}

/// A position and facing that a participant's code gives.
struct Owned(Code<Pose>);

impl PositionForm for Owned {
    fn eval(&self, cx: &mut dyn Sampler, _: RoleId) -> Positioned {
        let pose = self.0(&mut Moment::new(cx));
        let rotation = glam::DVec4::from(pose.rotation).normalize_or(glam::DVec4::W);
        Positioned::facing(pose.position.map(finite_or_zero), rotation.into())
    }

    fn is_carried(&self) -> bool {
        true
    }

    fn has_facing(&self) -> bool {
        true
    }
}

/// The facing that comes with an [`Owned`] position. Without it the checker would take the aim for unwritten.
struct AsPlaced;

impl AimForm for AsPlaced {
    fn eval(&self, cx: &mut dyn Sampler, id: RoleId) -> [f64; 4] {
        cx.default_aim(id)
    }
}

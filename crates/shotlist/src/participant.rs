//! Rust code that takes part in a film.

use crate::aim::{Aim, AimForm};
use crate::compile::{Channel, Compiler, Fields, Provenance};
use crate::effect::Effect;
use crate::inspect::{AimKind, PositionKind};
use crate::limits::NUMBER;
use crate::overlay::Overlay;
use crate::position::{Position, PositionForm, Spot};
use crate::role::Who;
use crate::signal::Signals;
use crate::stage::{At, Sampler};
use crate::{Pose, Recoil, Time};
use shotlist_text::{Place, suggest};
use std::fmt;
use std::sync::Arc;

type Code<T> = Arc<dyn Fn(&mut Moment) -> T + Send + Sync>;
pub(crate) type Adder = Code<Nudge>;
pub(crate) type Driver = Code<f64>;

/// Logic that data cannot say, given to [`Film::compile_with`](crate::Film::compile_with).
///
/// A channel has one owner, the film or a participant, which writes it afresh at every instant. Others may only add to
/// it, after the owner. Its code must be a pure function of the [`Moment`]; a value that is not finite counts as zero.
///
/// ```
/// use shotlist::{Document, Film, Nudge, Participant};
///
/// let document = Document::parse("film.toml", "format = 1\nshots = [{ name = 'walk', length = 4 }]")?;
/// let bob = Participant::adding("bob", "camera", |moment| {
///     Nudge::new([0.0, 0.02 * (moment.time().seconds() * 9.0).sin(), 0.0], [0.0; 3])
/// });
/// let film = Film::compile_with(&document, &[bob])?;
/// # Ok::<(), shotlist::Errors>(())
/// ```
#[derive(Clone)]
pub struct Participant {
    name: String,
    /// The actor or effect.
    channel: String,
    work: Work,
    after: Vec<String>,
    takes_over: Vec<String>,
}

#[derive(Clone)]
enum Work {
    Own(Code<Pose>),
    Add(Adder),
    Drive(Driver),
}

impl fmt::Debug for Participant {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.debug_struct("Participant").field("name", &self.name).field("channel", &self.channel).finish_non_exhaustive()
    }
}

impl Participant {
    fn new(name: &str, channel: &str, work: Work) -> Self {
        Self { name: name.into(), channel: channel.into(), work, after: Vec::new(), takes_over: Vec::new() }
    }

    /// Owns the position and aim of an actor or of `"camera"`, in its parent's axes. The film must not set them.
    pub fn owning(name: &str, actor: &str, pose: impl Fn(&mut Moment) -> Pose + Send + Sync + 'static) -> Self {
        Self::new(name, actor, Work::Own(Arc::new(pose)))
    }

    /// Adds to the pose of an actor or of `"camera"`, as an overlay of this name.
    pub fn adding(name: &str, actor: &str, nudge: impl Fn(&mut Moment) -> Nudge + Send + Sync + 'static) -> Self {
        Self::new(name, actor, Work::Add(Arc::new(nudge)))
    }

    /// Owns an effect. The film must not set it.
    pub fn driving(name: &str, effect: &str, value: impl Fn(&mut Moment) -> f64 + Send + Sync + 'static) -> Self {
        Self::new(name, effect, Work::Drive(Arc::new(value)))
    }

    /// Adds after another overlay or participant of the same actor has been applied.
    pub fn after(mut self, name: &str) -> Self {
        self.after.push(name.into());
        self
    }

    /// Switches off a film-wide overlay, so that this participant can read its [recoil](Moment::recoil) and apply it.
    pub fn taking_over(mut self, overlay: &str) -> Self {
        self.takes_over.push(overlay.into());
        self
    }
}

/// What a [`Participant`] adds to a pose, in that pose's own axes.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct Nudge {
    /// A slide, in metres.
    pub offset: [f64; 3],
    /// `[yaw, pitch, roll]`.
    pub angles: [f64; 3],
}

pub(crate) fn finite(value: f64) -> f64 {
    if value.is_finite() { value.clamp(-NUMBER, NUMBER) } else { 0.0 }
}

impl Nudge {
    /// A nudge.
    pub fn new(offset: [f64; 3], angles: [f64; 3]) -> Self {
        Self { offset, angles }
    }

    pub(crate) fn finite(self) -> Self {
        Self::new(self.offset.map(finite), self.angles.map(finite))
    }
}

/// All that a [`Participant`] may depend on.
pub struct Moment<'a, 'b> {
    signals: &'a mut Signals<'b>,
}

impl fmt::Debug for Moment<'_, '_> {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.debug_struct("Moment").field("time", &self.time()).finish_non_exhaustive()
    }
}

impl<'a, 'b> Moment<'a, 'b> {
    pub(crate) fn new(signals: &'a mut Signals<'b>) -> Self {
        Self { signals }
    }

    /// The film time.
    pub fn time(&self) -> Time {
        self.signals.time
    }

    /// A signal's value now.
    pub fn signal(&mut self, name: &str) -> Option<f64> {
        self.signals.plan.signal_names.find(name).map(|signal| self.signals.get(signal))
    }

    /// The kick of a film-wide overlay now. `None` if there is no such kick, or if it has not been
    /// [taken over](Participant::taking_over) or switched off: it would then be applied twice.
    pub fn recoil(&self, overlay: &str) -> Option<Recoil> {
        let plan = self.signals.plan;
        plan.overlays.get(overlay).filter(|overlay| !overlay.enabled).and_then(|_| plan.recoil(overlay, self.time()))
    }
}

struct Owned(Code<Pose>);

impl PositionForm for Owned {
    fn eval(&self, cx: &mut Sampler, _: At) -> Spot {
        let pose = self.0(&mut Moment::new(&mut cx.signals));
        let rotation = glam::DVec4::from(pose.rotation).normalize_or(glam::DVec4::W);
        Spot::facing(pose.position.map(finite), rotation.into())
    }

    fn kind(&self) -> PositionKind {
        PositionKind::Generated
    }

    fn is_carried(&self) -> bool {
        true
    }

    fn has_heading(&self) -> bool {
        true
    }
}

/// An aim that is the position's own facing, so that the film cannot be said to have left it out.
struct AsPlaced;

impl AimForm for AsPlaced {
    fn eval(&self, cx: &mut Sampler, at: At) -> [f64; 4] {
        cx.default_aim(at.who)
    }

    fn kind(&self) -> AimKind {
        AimKind::Generated
    }
}

impl Compiler<'_> {
    fn refuse<T>(&mut self, participant: &Participant, problem: String, hint: impl Into<String>) -> Option<T> {
        self.error(Place::default(), format!("participant `{}` {problem}", participant.name), hint)
    }

    fn actor_of(&mut self, participant: &Participant) -> Option<Who> {
        self.find_actor(&participant.channel).or_else(|| {
            let hint = suggest(&participant.channel, self.actors.iter().chain(["camera"]), "actor");
            self.refuse(participant, format!("names the unknown actor `{}`", participant.channel), hint)
        })
    }

    pub(crate) fn is_owner(&self, name: &str) -> bool {
        self.participants.iter().any(|participant| participant.name == name && matches!(participant.work, Work::Own(_)))
    }

    /// Reports a position or aim in the film that a participant owns.
    pub(crate) fn refuse_second_owner(&mut self, fields: Fields) {
        let owns = |participant: &&Participant| {
            matches!(participant.work, Work::Own(_)) && self.find_actor(&participant.channel) == Some(self.who())
        };
        if let Some((owner, node)) =
            self.participants.iter().find(owns).zip(fields.get("position").or(fields.get("aim")))
        {
            let message = format!("`{}` has two owners: this, and participant `{}`", owner.channel, owner.name);
            self.error::<()>(node.place, message, "remove one of them, or make this an overlay");
        }
    }

    pub(crate) fn participant_overlays(&mut self) {
        let participants = self.participants;
        for (index, participant) in participants.iter().enumerate() {
            let earlier = &participants[..index];
            if earlier.iter().any(|other| other.name == participant.name)
                || self.plan.overlays.contains_key(&participant.name)
            {
                self.refuse::<()>(
                    participant,
                    "has the name of another participant or overlay".into(),
                    "rename one of them",
                );
            }
            let same_work =
                |other: &&Participant| std::mem::discriminant(&other.work) == std::mem::discriminant(&participant.work);
            let rival = earlier.iter().filter(same_work).find(|other| other.channel == participant.channel);
            match (&participant.work, rival, participant.after.first()) {
                (Work::Add(code), ..) => {
                    let Some(on) = self.actor_of(participant) else { continue };
                    let overlay = Overlay::from_code(&participant.name, on, &participant.after, code.clone());
                    self.plan.overlays.insert(participant.name.clone(), overlay);
                }
                (_, Some(rival), _) => {
                    self.refuse::<()>(
                        participant,
                        format!("and `{}` both own `{}`", rival.name, rival.channel),
                        "a channel has one owner; let the other add to it",
                    );
                }
                (_, _, Some(after)) => {
                    self.refuse::<()>(
                        participant,
                        format!("owns its channel, so it cannot come after `{after}`"),
                        "an owner always comes first",
                    );
                }
                (Work::Own(code), ..) => {
                    let Some(who) = self.actor_of(participant) else { continue };
                    let role = &mut self.plan.roles[who.slot()];
                    role.position = Arc::new(Position::generated(Owned(code.clone()), Provenance::default()));
                    role.aim = Some(Arc::new(Aim::generated(
                        AsPlaced,
                        Provenance { needs: vec![Channel::Position(who)], ..Provenance::default() },
                    )));
                }
                (Work::Drive(_), ..) => {}
            }
        }
        for (participant, name) in participants
            .iter()
            .flat_map(|participant| participant.takes_over.iter().map(move |name| (participant, name)))
        {
            if let Some(overlay) = self.plan.overlays.get_mut(name) {
                overlay.enabled = false;
            } else {
                let hint = suggest(name, self.plan.overlays.keys().map(String::as_str), "overlay");
                self.refuse::<()>(participant, format!("takes over the unknown overlay `{name}`"), hint);
            }
        }
    }

    /// The participant that owns an effect.
    pub(crate) fn driver_of(&self, effect: &str) -> Option<&str> {
        let drives =
            |participant: &&Participant| matches!(participant.work, Work::Drive(_)) && participant.channel == effect;
        self.participants.iter().find(drives).map(|participant| participant.name.as_str())
    }

    pub(crate) fn participant_effects(&mut self) {
        for participant in self.participants {
            if let Work::Drive(code) = &participant.work {
                let (index, _) = self.plan.effect_names.add(&participant.channel);
                self.plan.effects.push((index, Effect::from_code(code.clone())));
            }
        }
    }
}

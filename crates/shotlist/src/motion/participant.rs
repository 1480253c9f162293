//! Rust code that takes part in a film.

use crate::data::Recoil;
use crate::kit::{Clock, Fields, Reader, Sampler};
use crate::limits::NUMBER;
use shotlist_math::{Pose, Time};
use std::fmt;
use std::sync::Arc;

pub(crate) type Code<T> = Arc<dyn Fn(&mut Moment) -> T + Send + Sync>;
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
    pub(crate) name: String,
    /// The name of the actor or effect that it works on.
    pub(crate) channel: String,
    pub(crate) work: Work,
    pub(crate) after: Vec<String>,
    pub(crate) takes_over: Vec<String>,
}

#[derive(Clone)]
pub(crate) enum Work {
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

/// A number from a participant, made safe to use.
pub(crate) fn finite_or_zero(value: f64) -> f64 {
    if value.is_finite() { value.clamp(-NUMBER, NUMBER) } else { 0.0 }
}

impl Nudge {
    /// A nudge.
    pub fn new(offset: [f64; 3], angles: [f64; 3]) -> Self {
        Self { offset, angles }
    }

    pub(crate) fn finite(self) -> Self {
        Self::new(self.offset.map(finite_or_zero), self.angles.map(finite_or_zero))
    }
}

/// All that a [`Participant`] may depend on.
pub struct Moment<'a, 'b> {
    cx: &'a mut (dyn Sampler + 'b),
}

impl fmt::Debug for Moment<'_, '_> {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.debug_struct("Moment").field("time", &self.time()).finish_non_exhaustive()
    }
}

impl<'a, 'b> Moment<'a, 'b> {
    pub(crate) fn new(cx: &'a mut (dyn Sampler + 'b)) -> Self {
        Self { cx }
    }

    /// The film time.
    pub fn time(&self) -> Time {
        self.cx.clock(Clock::Screen)
    }

    /// A signal's value now.
    pub fn signal(&mut self, name: &str) -> Option<f64> {
        self.cx.outline().signal_names.find(name).map(|signal| self.cx.signal(signal))
    }

    /// The kick of a film-wide overlay now. `None` if there is no such kick, or if it has not been
    /// [taken over](Participant::taking_over) or switched off: it would then be applied twice.
    pub fn recoil(&self, overlay: &str) -> Option<Recoil> {
        self.cx.released_kick(overlay)
    }
}

/// The participants of the film being read, for the features that must not write what a participant owns.
#[derive(Default)]
pub(crate) struct Participants(pub Arc<[Participant]>);

fn participants(c: &mut Reader) -> Arc<[Participant]> {
    c.tables.entry::<Participants>().0.clone()
}

/// Whether this is the name of a participant that owns a position and aim.
pub(crate) fn is_owner(c: &mut Reader, name: &str) -> bool {
    participants(c).iter().any(|participant| participant.name == name && matches!(participant.work, Work::Own(_)))
}

/// Reports a position or aim in the film that a participant owns.
pub(crate) fn refuse_second_owner(c: &mut Reader, fields: Fields) {
    let participants = participants(c);
    let owns = |participant: &&Participant| {
        matches!(participant.work, Work::Own(_)) && c.find_actor(&participant.channel) == Some(c.role())
    };
    if let Some((owner, node)) = participants.iter().find(owns).zip(fields.get("position").or(fields.get("aim"))) {
        let message = format!("`{}` has two owners: this, and participant `{}`", owner.channel, owner.name);
        c.error::<()>(node.place, message, "remove one of them, or make this an overlay");
    }
}

/// The name of the participant that owns an effect.
pub(crate) fn driver_of(c: &mut Reader, effect: &str) -> Option<String> {
    let drives =
        |participant: &&Participant| matches!(participant.work, Work::Drive(_)) && participant.channel == effect;
    participants(c).iter().find(drives).map(|participant| participant.name.clone())
}

//! Every character's `do` list, planned one action at a time in the order that they happen.

use super::actions::{ANY_ACTION, AnyAction, Facing, read_action, start_seated};
use super::conversation::Share;
use super::edges::Edges;
use super::gaze::LIMITS;
use super::handling::Handling;
use super::performance::Performance;
use super::performer::Performer;
use super::scene::{Planned, Refusal, Scene, Spot};
use super::survey::PassageSurvey;
use crate::data::{ActionInfo, RoleId};
use crate::kit::{Fields, MarkerTime, Reader, Scope, Wait};
use crate::motion::path::marker_names;
use shotlist_math::Time;
use shotlist_text::{Node, Place, form};
use std::collections::{BTreeMap, VecDeque};
use std::sync::Arc;

form! { BUSINESS "Actions of an actor", "What a character does over the whole film." {
    "do": List(&ANY_ACTION) => "Its actions, one after another. They take over its position and aim, which then say only how it starts.",
    "seated": Text => "A seat that it starts on. It faces as the seat does, unless it has an `aim`.",
}}

/// What an action is taken to last until the bodies have been measured.
const ROUGH_SECONDS: f64 = 2.0;

/// The most degrees that someone stands turned away from whoever they are talking with.
const TALKING_ANGLE: f64 = 55.0;

/// What planning gives, for the roles to take.
#[derive(Default)]
pub(crate) struct Performances {
    pub characters: BTreeMap<RoleId, Arc<Performance>>,
    pub props: BTreeMap<RoleId, Handling>,
}

struct Entry<'d> {
    node: &'d Node,
    kind: &'static str,
    name: Option<&'d str>,
    action: AnyAction,
}

/// What one character has still to do.
struct Part<'d> {
    id: RoleId,
    fields: Fields<'d>,
    actions: VecDeque<Entry<'d>>,
    /// The first action that is written, on whichever route that is.
    opening: Option<(AnyAction, Place)>,
    /// Its written looks, each of which may make it turn round.
    looks: &'d [Node],
    /// When its last action ended. Here and below, times are the action's.
    free: Time,
    /// Whether the author has last said where it is to look, and which way it is to face.
    is_gazing: bool,
    is_facing: bool,
}

pub(crate) struct Company<'d> {
    parts: Vec<Part<'d>>,
    /// It is `None` in a rehearsal, which gives actions only rough times.
    scene: Option<Scene<'d>>,
    /// How many lines have been turned to.
    heard: usize,
    /// One for each passage, or one for them all.
    surveys: &'d [PassageSurvey],
    pub edges: Edges,
}

fn in_part<'d, T>(c: &mut Reader<'d>, id: RoleId, read: impl FnOnce(&mut Reader<'d>) -> T) -> T {
    let owner = id.index().and_then(|actor| c.outline.actors[actor].owner);
    c.within(Scope { role: Some(id), owner, ..c.film_scope() }, read)
}

fn read_entry<'d>(c: &mut Reader<'d>, node: &'d Node) -> Option<Entry<'d>> {
    let name = node.get("name").and_then(|name| c.text(name).filter(|text| c.name_span(text, "action", name.place)));
    let (kind, action) = read_action(c, node)?;
    for marker in action.path().into_iter().flat_map(|path| marker_names(c, path)).collect::<Vec<_>>() {
        c.moments.markers.insert(marker, MarkerTime::Awaited);
    }
    Some(Entry { node, kind, name, action })
}

impl<'d> Company<'d> {
    /// Reads the actions of the actors that are characters. The times in them are read later, as each comes up.
    pub fn read(
        c: &mut Reader<'d>,
        characters: &[(RoleId, Fields<'d>)],
        speakers: &[usize],
        surveys: &'d [PassageSurvey],
    ) -> Self {
        let mut handled = std::collections::BTreeSet::new();
        let read_part = |&(id, fields): &(RoleId, Fields<'d>)| {
            // What holds before any choice must not depend on the route, so it goes by all the actions that are written.
            let written = id
                .index()
                .and_then(|actor| c.written_actors?.get(&c.outline.actors[actor].name))
                .unwrap_or(fields.node);
            let written = written.get("do").map_or(&[][..], Node::items);
            let written: Vec<_> = written
                .iter()
                .filter_map(|node| Some((in_part(c, id, |c| read_action(c, node))?.1, node.place)))
                .collect();
            handled.extend(written.iter().filter_map(|action| action.0.prop()));
            let actions = in_part(c, id, |c| c.optional(fields, "do", |c, node| c.each(node.items(), read_entry)));
            let looks = fields.get("gaze").map_or(&[][..], Node::items);
            Part {
                id,
                fields,
                actions: actions.unwrap_or_default().into(),
                looks,
                opening: written.into_iter().next(),
                free: Time::ZERO,
                is_gazing: false,
                is_facing: false,
            }
        };
        let parts: Vec<Part> = characters.iter().map(read_part).collect();
        c.outline.needs_rehearsal |= parts.iter().any(|part| part.is_directed() || !part.looks.is_empty());
        let scene = surveys.first().filter(|_| !c.has_errors()).map(|(survey, _)| Scene {
            survey: &**survey,
            delay: 0.0,
            names: ["camera"].into_iter().chain(c.outline.actor_names.iter()).map(str::to_owned).collect(),
            others: survey.characters().into_iter().map(|entrance| (entrance.id, Performer::new(entrance))).collect(),
            props: BTreeMap::new(),
            handled,
            transfers: 0,
            passings: Vec::new(),
        });
        let mut company = Self { parts, scene, heard: 0, surveys, edges: Edges::default() };
        company.enter(c);
        company.place_speakers(speakers);
        // Whoever might take a step after a choice must be posed in the same way before it.
        let everyone = company.scene.iter_mut().flat_map(|scene| scene.others.values_mut());
        for one in everyone.filter(|one| c.outline.is_interactive && one.can_step && one.performance.root.is_empty()) {
            one.start_at(one.position, one.yaw);
        }
        company
    }

    /// When everyone has finished all that has been planned.
    pub fn rest(&self) -> Time {
        self.parts.iter().map(|part| part.free).max().unwrap_or_default()
    }

    /// Goes on to the outline's last passage, which starts at a choice.
    pub fn enter_passage(&mut self, c: &Reader) -> Option<()> {
        let (scene, start) = (self.scene.as_mut()?, c.outline.speeds.action(c.outline.passages.last()?.start));
        scene.others.values_mut().for_each(|one| one.shown = start.seconds());
        let (survey, surveyed_start) = self.surveys.get(c.outline.passages.len() - 1)?;
        (scene.survey, scene.delay) = (&**survey, (start - *surveyed_start).seconds());
        Some(())
    }

    /// Lends one character and the rest of the scene to some planning, and reports it if that is refused.
    fn with_performer(
        scene: &mut Option<Scene>,
        c: &mut Reader,
        id: RoleId,
        place: Place,
        plan: impl FnOnce(&mut Performer, &mut Scene) -> Planned,
    ) -> Option<f64> {
        let scene = scene.as_mut()?;
        let mut me = scene.others.remove(&id)?;
        let keys = me.performance.root.len();
        me.place = place;
        if let Err(Refusal(message, hint)) = plan(&mut me, scene) {
            c.defer_error(place, message, hint);
        }
        c.count_items(me.performance.root.len().saturating_sub(keys), place);
        Some(scene.others.entry(id).or_insert(me).now)
    }

    /// Puts the characters where they start. Sitters are seated last, since they may face any of the others.
    fn enter(&mut self, c: &mut Reader<'d>) {
        let mut sitters = Vec::new();
        for part in &self.parts {
            let seat =
                in_part(c, part.id, |c| c.optional(part.fields, "seated", Reader::actor_index)).map(RoleId::actor);
            let (first, has_position) =
                (part.opening.as_ref(), part.fields.has("position") || part.fields.has("world"));
            let place = part
                .fields
                .get("seated")
                .map(|seat| seat.place)
                .or(first.map(|first| first.1))
                .unwrap_or(part.fields.node.place);
            Self::with_performer(&mut self.scene, c, part.id, place, |me, scene| {
                me.can_step |= part.is_directed();
                if let Some(seat) = seat {
                    sitters.push((part, seat, has_position.then_some(me.position.y), place));
                    let [low, high] = scene.bounds(seat, 0.0);
                    me.position = low.midpoint(high).with_y(low.y);
                }
                first
                    .filter(|_| !has_position && seat.is_none())
                    .map_or(Ok(()), |first| first.0.place_at_start(me, scene))
            });
        }
        for (part, seat, ground, place) in sitters {
            let aim = part.fields.get("aim").filter(|aim| aim.is_table());
            let towards = aim.and_then(|aim| spot_of(c, part.id, aim.get("look_at")?)).map(Facing::Spot);
            Self::with_performer(&mut self.scene, c, part.id, place, |me, scene| {
                start_seated(me, scene, seat, towards.or(aim.map(|_| Facing::Yaw(me.yaw))), ground)
            });
        }
    }

    /// Finds places for the speakers that nothing has given one.
    fn place_speakers(&mut self, speakers: &[usize]) -> Option<()> {
        let scene = self.scene.as_mut()?;
        let parts = speakers.iter().filter_map(|&actor| self.parts.iter().find(|part| part.id == RoleId::actor(actor)));
        let is_unplaced = |part: &&Part| {
            let is_free = scene.others.get(&part.id).is_some_and(|one| one.can_step && one.performance.root.is_empty());
            is_free && !["position", "world", "seated"].iter().any(|key| part.fields.has(key))
        };
        let (unplaced, placed): (Vec<&Part>, Vec<&Part>) = parts.partition(is_unplaced);
        let (unplaced, host) = (
            Vec::from_iter(unplaced.iter().map(|part| part.id)),
            placed.iter().min_by_key(|part| part.opening.is_some()).map(|part| part.id),
        );
        (unplaced.len() + placed.len() > 1).then(|| scene.place_speakers(&unplaced, host))
    }

    /// Plans whatever comes next of all that is no longer waiting for a moment. It returns false if nothing is ready.
    pub fn plan_next(&mut self, c: &mut Reader<'d>) -> bool {
        // Of things that are due at once, a gift goes after what its receiver starts, and a look goes last.
        let mut due = Vec::new();
        for (index, part) in self.parts.iter().enumerate() {
            let start = part.next_start(c).ok().flatten().zip(part.actions.front());
            due.extend(start.map(|(start, entry)| (start, u8::from(entry.action.partner().is_some()), index)));
            let look = part.looks.first().filter(|_| self.scene.is_some()).and_then(|look| time_of(c, look).ok());
            due.extend(look.map(|at| (at, 2, index)));
        }
        due.extend(
            c.outline
                .lines
                .get(self.heard)
                .filter(|_| self.scene.is_some())
                .map(|line| (c.outline.speeds.action(line.start), 3, 0)),
        );
        let next = due.into_iter().min();
        if self.edges.settle_one(c, next.map(|next| next.0)) {
            return true;
        }
        match next {
            Some((_, 3, _)) => _ = self.turn_to_talk(c),
            Some((at, 2, part)) => self.turn_to_look(c, part, at),
            Some((start, _, part)) => _ = self.perform(c, part, start),
            None => return false,
        }
        true
    }

    fn perform(&mut self, c: &mut Reader<'d>, index: usize, start: Time) -> Option<()> {
        let (id, Entry { node, kind, name, action }) = (self.parts[index].id, self.parts[index].actions.pop_front()?);
        // Whole frames keep whatever is timed from its end on the film's frames.
        let (rate, mut end) = (c.outline.rate, start + Time::from_seconds(ROUGH_SECONDS));
        Self::with_performer(&mut self.scene, c, id, node.place, |me, scene| {
            me.now = me.now.max(start.seconds());
            let planned = action.plan(me, scene);
            end = start + rate.time_of(rate.frames_before(Time::from_seconds(me.now) - start).max(1));
            planned
        });
        let partner = action.partner();
        self.parts[index].is_facing = kind == "face";
        self.parts
            .iter_mut()
            .filter(|part| part.id == id || Some(part.id) == partner)
            .for_each(|part| part.free = part.free.max(end));
        name.into_iter().for_each(|name| self.edges.add_action(c, name, [start, end]));

        let passings = self.scene.iter_mut().flat_map(|scene| scene.passings.drain(..));
        let passings: Vec<(Arc<str>, Time)> =
            passings.map(|(marker, seconds)| (marker, Time::from_seconds(seconds))).collect();
        let unpassed = action
            .path()
            .into_iter()
            .flat_map(|path| marker_names(c, path))
            .map(|marker| (marker, start))
            .collect::<Vec<_>>();
        passings.iter().cloned().chain(unpassed).for_each(|(marker, time)| self.edges.add_marker(c, marker, time));
        let (actor, partner, prop) =
            (id.index()?, partner.and_then(RoleId::index), action.prop().and_then(RoleId::index));
        c.outline.actions.push(ActionInfo {
            actor,
            kind,
            name: name.map(str::to_owned),
            span: [start, end],
            partner,
            prop,
            passings,
            place: node.place,
        });
        Some(())
    }

    /// A standing character with time to spare turns round to a thing that its neck will not reach.
    fn turn_to_look(&mut self, c: &mut Reader<'d>, index: usize, at: Time) {
        let part = &mut self.parts[index];
        let Some(look) = part.looks.split_off_first() else { return };
        let spot = look.get("to").and_then(|to| spot_of(c, part.id, to));
        part.is_gazing = look.get("to").is_some_and(|to| to.flag().is_none());
        spot.into_iter().for_each(|spot| self.turn(c, index, spot, at, LIMITS.x));
    }

    /// The two who are talking turn to each other, unless the author has them otherwise engaged.
    fn turn_to_talk(&mut self, c: &mut Reader<'d>) -> Option<()> {
        let line = &c.outline.lines[self.heard];
        self.heard += 1;
        let (speaker, listener, start) =
            (RoleId::actor(line.actor?), RoleId::actor(line.to?), c.outline.speeds.action(line.start));
        // A live line comes unannounced, and the game has told where its two really stand.
        let spots = line
            .delivery
            .live
            .map_or([speaker, listener].map(Spot::Actor), |live| live.places.map(|place| Spot::Point(place.into())));
        let lead = if line.delivery.live.is_some() { 0.1 } else { -0.1 };
        for (id, spot, delay) in [(speaker, spots[1], lead), (listener, spots[0], 0.3)] {
            let is_free =
                |part: &Part| part.id == id && !part.is_gazing && !part.is_facing && !part.fields.has("clips");
            self.parts
                .iter()
                .position(is_free)
                .into_iter()
                .for_each(|index| self.turn(c, index, spot, start + Time::from_seconds(delay), TALKING_ANGLE));
        }
        Some(())
    }

    /// Steps round to a thing that is over some degrees aside, if there is time before its next action or gift.
    fn turn(&mut self, c: &mut Reader<'d>, index: usize, spot: Spot, at: Time, most: f64) {
        let part = &self.parts[index];
        let gifts = self.parts.iter().filter_map(|giver| {
            Some((giver, giver.actions.iter().find(|entry| entry.action.partner() == Some(part.id))?))
        });
        let gifts: Vec<Time> =
            gifts.filter_map(|(giver, entry)| Some(time_of(c, entry.node).ok()?.max(giver.free))).collect();
        let next =
            part.next_start(c).ok().flatten().into_iter().chain(gifts).min().map_or(f64::MAX, |next| next.seconds());
        let until = Self::with_performer(&mut self.scene, c, part.id, part.fields.node.place, |me, scene| {
            me.turn_if_beyond(most, scene.locate(spot, at.seconds()), [at.seconds(), next]);
            Ok(())
        });
        self.parts[index].free = self.parts[index].free.max(until.map_or(Time::ZERO, Time::from_seconds));
    }

    /// What each character that cannot go on is waiting for.
    pub fn waits(&self, c: &mut Reader<'d>) -> Vec<Wait> {
        let wait = |part: &Part| {
            let (links, next) = (part.next_start(c).err()?, part.actions.front()?);
            let actor = &c.outline.actors[part.id.index()?].name;
            let who = next
                .name
                .map_or_else(|| format!("the `{}` of `{actor}`", next.kind), |name| format!("action `{name}`"));
            let named = part.actions.iter().filter_map(|entry| entry.name.map(Arc::from));
            let markers: Vec<_> = part
                .actions
                .iter()
                .filter_map(|entry| entry.action.path())
                .flat_map(|path| marker_names(c, path))
                .collect();
            Some(Wait { who, place: next.node.get("at")?.place, links, holds_up: named.chain(markers).collect() })
        };
        self.parts.iter().filter_map(wait).collect()
    }

    /// From here on, the outline's actions have their times on screen.
    pub fn finish(self, c: &mut Reader<'d>) -> Performances {
        let performances = self.perform_lines(c);
        let speeds = &c.outline.speeds;
        for action in &mut c.outline.actions {
            action
                .span
                .iter_mut()
                .chain(action.passings.iter_mut().map(|passing| &mut passing.1))
                .for_each(|time| *time = speeds.screen(*time));
        }
        performances
    }

    fn perform_lines(self, c: &mut Reader<'d>) -> Performances {
        let Some(mut scene) = self.scene else { return Performances::default() };
        let lines = std::mem::take(&mut c.outline.lines);
        for part in self.parts.iter().filter(|_| !lines.is_empty()) {
            let Some(mut me) = scene.others.remove(&part.id) else { continue };
            Share { c, scene: &scene, me: &mut me, has_clips: part.fields.has("clips") }.perform(&lines);
            scene.others.insert(part.id, me);
        }
        c.outline.lines = lines;
        let characters =
            scene.others.into_iter().map(|(id, performer)| (id, Arc::new(performer.performance))).collect();
        Performances { characters, props: scene.props }
    }
}

/// A target, if it is one actor or a plain point. It reports nothing, since the role reads the same text in full.
fn spot_of(c: &mut Reader, own: RoleId, target: &Node) -> Option<Spot> {
    match target.get("actor").unwrap_or(target).text() {
        Some(name) => in_part(c, own, |c| c.find_actor(name)).filter(|&id| id != own).map(Spot::Actor),
        None => {
            let numbers: Vec<f64> =
                target.items().iter().filter_map(Node::number).filter(|number| number.abs() < 1e12).collect();
            Some(Spot::Point(<[f64; 3]>::try_from(numbers).ok()?.into()))
        }
    }
}

/// The `at` of a table, or the chain of names that it is waiting for.
fn time_of(c: &mut Reader, table: &Node) -> Result<Time, Vec<String>> {
    Ok(table
        .get("at")
        .map(|at| c.within(Scope::default(), |c| c.moment_if_settled(at)))
        .transpose()?
        .flatten()
        .unwrap_or(Time::ZERO))
}

impl Part<'_> {
    fn is_directed(&self) -> bool {
        self.fields.has("do") || self.fields.has("seated")
    }

    fn next_start(&self, c: &mut Reader) -> Result<Option<Time>, Vec<String>> {
        self.actions.front().map(|entry| Ok(time_of(c, entry.node)?.max(self.free))).transpose()
    }
}

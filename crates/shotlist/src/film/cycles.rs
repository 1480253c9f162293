//! Finds cycles among positions, aims and lenses, so that sampling can follow them without checking.

use super::plan::{Plan, ShotPlan};
use crate::actors::role::Parent;
use crate::data::{RoleId, Shot};
use crate::kit::{Channel, Reader};
use crate::limits;
use shotlist_text::Place;
use std::collections::{HashMap, HashSet};

enum Fault {
    Cycle(Vec<Channel>),
    TooDeep(Channel),
}

/// A depth-first search through the channels of one shot.
struct Walk<'a> {
    plan: &'a Plan,
    shot: &'a ShotPlan,
    /// The length of the longest chain under each finished channel.
    heights: HashMap<Channel, usize>,
    /// The channels that the search is inside of. Meeting one of them again is a cycle.
    open: Vec<Channel>,
}

impl Walk<'_> {
    fn needs(&self, channel: Channel) -> Vec<Channel> {
        let role = |id| self.plan.role(self.shot, id);
        let link =
            |parent: &Parent| if parent.bone.is_some() { self.body(parent.id) } else { Channel::Pose(parent.id) };
        let parent = |id, used: bool| role(id).parent.as_ref().filter(|_| used).map(link);
        let holders = |id| role(id).handling.iter().flat_map(|handling| handling.holders());
        let mut needs = match channel {
            Channel::Position(id) => {
                let position = &role(id).position;
                let mut needs = position.source.needs.clone();
                needs.extend(parent(id, position.form.is_carried()));
                let is_steered = role(id).travelling_clips().next().is_some() && !role(id).faces_by_position();
                needs.extend(is_steered.then_some(Channel::Aim(id)));
                if position.form.opening() == Some(self.shot.index) {
                    needs.extend(Channel::STEADY_CAMERA);
                }
                needs
            }
            Channel::Aim(id) => match &role(id).aim {
                // An aim that finds its target at the eye falls back on the parent's, so any aim may need it.
                Some(aim) => aim.source.needs.iter().copied().chain(parent(id, true)).collect(),
                None if role(id).position.form.has_facing() => vec![Channel::Position(id)],
                None => parent(id, true).into_iter().collect(),
            },
            Channel::Pose(id) => {
                let mut needs = vec![Channel::Position(id), Channel::Aim(id)];
                needs.extend(parent(id, true));
                needs.extend(role(id).overlays.iter().flat_map(|overlay| &overlay.source.needs));
                if id == RoleId::CAMERA {
                    needs.push(Channel::Lens);
                    needs.extend(self.shot.blend.and_then(|blend| blend.around).map(Channel::Position));
                    needs.extend(role(id).keep_in_view.map(|keep| Channel::Position(keep.subject)));
                }
                needs
            }
            Channel::Lens => self.plan.lens(self.shot).needs(),
            Channel::KeyLight => self.plan.key_light(self.shot).source.needs.clone(),
            Channel::Body(id) => {
                role(id).appearance.acting.iter().flat_map(|acting| acting.needs()).chain([Channel::Pose(id)]).collect()
            }
            Channel::Rough(RoleId::CAMERA) => vec![Channel::Position(RoleId::CAMERA)],
            Channel::Rough(id) if role(id).handling.is_some() => holders(id).map(Channel::Rough).collect(),
            Channel::Rough(id) => {
                vec![role(id).standard_socket().map_or(Channel::Pose(id), |(holder, _)| Channel::Rough(holder))]
            }
        };
        if let Channel::Position(id) | Channel::Aim(id) = channel {
            needs.extend(holders(id).map(Channel::Body));
        }
        needs
    }

    /// The channel of an actor's nodes. For one that does not act, its pose is all that they need.
    fn body(&self, id: RoleId) -> Channel {
        if self.plan.role(self.shot, id).appearance.acting.is_some() { Channel::Body(id) } else { Channel::Pose(id) }
    }

    fn visit(&mut self, channel: Channel) -> Result<usize, Fault> {
        if let Some(&height) = self.heights.get(&channel) {
            return Ok(height);
        }
        if let Some(first) = self.open.iter().position(|&open| open == channel) {
            return Err(Fault::Cycle(self.open[first..].to_vec()));
        }
        if self.open.len() > limits::CHAIN {
            return Err(Fault::TooDeep(channel));
        }
        self.open.push(channel);
        let mut height = 0;
        for need in self.needs(channel) {
            height = height.max(self.visit(need)? + 1);
        }
        self.open.pop();
        if height > limits::CHAIN {
            return Err(Fault::TooDeep(channel));
        }
        self.heights.insert(channel, height);
        Ok(height)
    }

    fn describe(&self, channel: Channel) -> (String, Option<Place>) {
        let name = |id: RoleId| id.index().map_or("camera", |index| &self.plan.outline.actors[index].name);
        let role = |id| self.plan.role(self.shot, id);
        match channel {
            Channel::Position(id) => (format!("{}.position", name(id)), role(id).position.source.place),
            Channel::Aim(id) => (format!("{}.aim", name(id)), role(id).aim.as_ref().and_then(|aim| aim.source.place)),
            Channel::Pose(id) => (name(id).to_owned(), role(id).parent.as_ref().map(|parent| parent.place)),
            Channel::Body(id) => {
                let reach = role(id).appearance.acting.as_ref().and_then(|acting| acting.reaches.first());
                (format!("{}'s bones", name(id)), reach.map(|reach| reach.place))
            }
            Channel::Rough(id) => (format!("{}'s place", name(id)), None),
            Channel::Lens => ("lens".to_owned(), None),
            Channel::KeyLight => ("light.key".to_owned(), self.plan.key_light(self.shot).source.place),
        }
    }

    fn report(&self, fault: Fault, shot: &Shot) -> (Place, String, &'static str) {
        match fault {
            Fault::TooDeep(channel) => {
                let (name, place) = self.describe(channel);
                let message = format!("`{name}` is in a chain of more than {} dependencies", limits::CHAIN);
                (place.unwrap_or(shot.place), message, "tie these actors to one common actor instead of to each other")
            }
            Fault::Cycle(channels) => {
                let (mut names, places): (Vec<_>, Vec<_>) =
                    channels.into_iter().map(|channel| self.describe(channel)).unzip();
                names.push(names[0].clone());
                let message = format!("cycle in shot `{}`: {}", shot.name, names.join(" needs "));
                let hint = "give one of these a value of its own; the camera cannot follow or look at what is placed on screen";
                (places.into_iter().flatten().max().unwrap_or(shot.place), message, hint)
            }
        }
    }
}

impl Plan {
    /// The camera, and every actor that its pose depends on in any shot.
    pub fn camera_dependencies(&self) -> HashSet<RoleId> {
        let mut found = HashSet::new();
        for shot in &self.shot_plans {
            let mut walk = Walk { plan: self, shot, heights: HashMap::new(), open: Vec::new() };
            _ = walk.visit(Channel::Pose(RoleId::CAMERA));
            found.extend(walk.heights.into_keys().filter_map(|channel| match channel {
                Channel::Position(id)
                | Channel::Aim(id)
                | Channel::Pose(id)
                | Channel::Body(id)
                | Channel::Rough(id) => Some(id),
                Channel::Lens | Channel::KeyLight => None,
            }));
        }
        found
    }

    /// Whether an actor's position depends on the camera's final pose in any shot.
    pub fn waits_on_camera(&self, id: RoleId) -> bool {
        self.shot_plans.iter().any(|shot| {
            let mut walk =
                Walk { plan: self, shot, heights: HashMap::new(), open: vec![Channel::Pose(RoleId::CAMERA)] };
            walk.visit(Channel::Position(id)).is_err()
        })
    }
}

pub(super) fn check_for_cycles(c: &mut Reader, plan: &Plan) {
    let walk = |shot| Walk { plan, shot, heights: HashMap::new(), open: Vec::new() };
    let bare = ShotPlan::default();
    let mut film_wide = walk(&bare);
    // A cycle among the film-wide roles is an error only in the shots that replace no part of it.
    let mut suspects = vec![Channel::Pose(RoleId::CAMERA), Channel::KeyLight];
    for actor in 0..plan.outline.actors.len() {
        let root = film_wide.body(RoleId::actor(actor));
        if film_wide.visit(root).is_err() {
            film_wide.open.clear();
            suspects.push(root);
        }
    }
    let mut reports: Vec<(Place, String, &str)> = Vec::new();
    for (shot, described) in plan.shot_plans.iter().zip(&plan.outline.shots) {
        let mut walk = walk(shot);
        let overridden: Vec<Channel> = shot.roles.iter().map(|&(id, _)| walk.body(id)).collect();
        if let Some(fault) = suspects.iter().copied().chain(overridden).find_map(|root| walk.visit(root).err()) {
            let report = walk.report(fault, described);
            if !reports.iter().any(|(place, ..)| *place == report.0) && reports.len() < limits::ERRORS {
                reports.push(report);
            }
        }
    }
    for (place, message, hint) in reports {
        c.error::<()>(place, message, hint);
    }
}

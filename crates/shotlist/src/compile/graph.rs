//! Finds cycles among positions, aims and lenses, so that sampling can follow them without checking.

use super::Compiler;
use crate::film::{Plan, ShotPlan};
use crate::limits;
use crate::role::Who;
use shotlist_text::Place;
use std::collections::HashMap;

/// Something that sampling works out once for each frame.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) enum Channel {
    Position(Who),
    Aim(Who),
    /// Position and aim together, with overlays.
    Pose(Who),
    Lens,
    KeyLight,
}

impl Channel {
    /// The camera and lens before overlays and blends.
    pub const STEADY_CAMERA: [Self; 3] = [Self::Position(Who::CAMERA), Self::Aim(Who::CAMERA), Self::Lens];
}

enum Tangle {
    Cycle(Vec<Channel>),
    TooDeep(Channel),
}

struct Walk<'a> {
    plan: &'a Plan,
    shot: &'a ShotPlan,
    /// The length of the longest chain under each finished channel.
    heights: HashMap<Channel, usize>,
    open: Vec<Channel>,
}

impl Walk<'_> {
    fn needs(&self, channel: Channel) -> Vec<Channel> {
        let role = |who| self.plan.role(self.shot, who);
        let parent =
            |who, used: bool| role(who).parent.as_ref().filter(|_| used).map(|parent| Channel::Pose(parent.who));
        match channel {
            Channel::Position(who) => {
                let position = &role(who).position;
                let mut needs = position.source.needs.clone();
                needs.extend(parent(who, position.form.is_carried()));
                if position.form.opening() == Some(self.shot.index) {
                    needs.extend(Channel::STEADY_CAMERA);
                }
                needs
            }
            Channel::Aim(who) => match &role(who).aim {
                // An aim that finds its target at the eye falls back on the parent's, so any aim may need it.
                Some(aim) => aim.source.needs.iter().copied().chain(parent(who, true)).collect(),
                None if role(who).position.form.has_heading() => vec![Channel::Position(who)],
                None => parent(who, true).into_iter().collect(),
            },
            Channel::Pose(who) => {
                let mut needs = vec![Channel::Position(who), Channel::Aim(who)];
                needs.extend(parent(who, true));
                needs.extend(role(who).overlays.iter().flat_map(|overlay| &overlay.source.needs));
                if who == Who::CAMERA {
                    needs.push(Channel::Lens);
                    needs.extend(self.shot.blend.and_then(|blend| blend.around).map(Channel::Position));
                    needs.extend(role(who).keep_in_view.map(|keep| Channel::Position(keep.subject)));
                }
                needs
            }
            Channel::Lens => self.plan.lens(self.shot).needs(),
            Channel::KeyLight => self.plan.key_light(self.shot).source.needs.clone(),
        }
    }

    fn visit(&mut self, channel: Channel) -> Result<usize, Tangle> {
        if let Some(&height) = self.heights.get(&channel) {
            return Ok(height);
        }
        if let Some(first) = self.open.iter().position(|&open| open == channel) {
            return Err(Tangle::Cycle(self.open[first..].to_vec()));
        }
        if self.open.len() > limits::CHAIN {
            return Err(Tangle::TooDeep(channel));
        }
        self.open.push(channel);
        let mut height = 0;
        for need in self.needs(channel) {
            height = height.max(self.visit(need)? + 1);
        }
        self.open.pop();
        if height > limits::CHAIN {
            return Err(Tangle::TooDeep(channel));
        }
        self.heights.insert(channel, height);
        Ok(height)
    }

    fn describe(&self, channel: Channel) -> (String, Option<Place>) {
        let name = |who: Who| who.index().map_or("camera", |index| &self.plan.actors[index].name);
        let role = |who| self.plan.role(self.shot, who);
        match channel {
            Channel::Position(who) => (format!("{}.position", name(who)), role(who).position.source.place),
            Channel::Aim(who) => {
                (format!("{}.aim", name(who)), role(who).aim.as_ref().and_then(|aim| aim.source.place))
            }
            Channel::Pose(who) => (name(who).to_owned(), role(who).parent.as_ref().map(|parent| parent.place)),
            Channel::Lens => ("lens".to_owned(), None),
            Channel::KeyLight => ("light.key".to_owned(), self.plan.key_light(self.shot).source.place),
        }
    }

    fn report(&self, tangle: Tangle, shot: &crate::Shot) -> (Place, String, &'static str) {
        match tangle {
            Tangle::TooDeep(channel) => {
                let (name, place) = self.describe(channel);
                let message = format!("`{name}` is in a chain of more than {} dependencies", limits::CHAIN);
                (place.unwrap_or(shot.place), message, "tie these actors to one common actor instead of to each other")
            }
            Tangle::Cycle(channels) => {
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
    /// Whether an actor's position depends on the camera's final pose in any shot.
    pub fn waits_on_camera(&self, who: Who) -> bool {
        self.shot_plans.iter().any(|shot| {
            let mut walk = Walk { plan: self, shot, heights: HashMap::new(), open: vec![Channel::Pose(Who::CAMERA)] };
            walk.visit(Channel::Position(who)).is_err()
        })
    }
}

impl Compiler<'_> {
    pub(super) fn check_for_cycles(&mut self) {
        let plan = &self.plan;
        let walk = |shot| Walk { plan, shot, heights: HashMap::new(), open: Vec::new() };
        let bare = ShotPlan::default();
        let mut film_wide = walk(&bare);
        // A film-wide tangle matters only in shots that leave it standing.
        let mut suspects = vec![Channel::Pose(Who::CAMERA), Channel::KeyLight];
        for actor in 0..plan.actors.len() {
            let root = Channel::Pose(Who::actor(actor));
            if film_wide.visit(root).is_err() {
                film_wide.open.clear();
                suspects.push(root);
            }
        }
        let mut reports: Vec<(Place, String, &str)> = Vec::new();
        for (shot, described) in plan.shot_plans.iter().zip(&plan.shots) {
            let mut walk = walk(shot);
            let recast = shot.roles.iter().map(|&(who, _)| Channel::Pose(who));
            if let Some(tangle) = suspects.iter().copied().chain(recast).find_map(|root| walk.visit(root).err()) {
                let report = walk.report(tangle, described);
                if !reports.iter().any(|(place, ..)| *place == report.0) && reports.len() < limits::ERRORS {
                    reports.push(report);
                }
            }
        }
        for (place, message, hint) in reports {
            self.error::<()>(place, message, hint);
        }
    }
}

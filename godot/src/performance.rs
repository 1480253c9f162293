//! One playing of a film in a scene: it does what the host layer asks.

use crate::actors::{Borrowed, Spawned};
use crate::camera::FilmCamera;
use crate::convert::{self, add_hidden, all_of, discard};
use crate::film::Opened;
use crate::lights::Lights;
use crate::overlay::Overlay;
use crate::sounds::Sounds;
use godot::classes::node::PhysicsInterpolationMode;
use godot::classes::{CollisionObject3D, PhysicsRayQueryParameters3D};
use godot::prelude::*;
use shotlist::inspect::BodyPose;
use shotlist::{Reel, Sightline, View};
use shotlist_host::{ActorChange, Binding, Cast, Clock, Playback, Update};
use std::collections::HashMap;

enum Actor {
    Borrowed(Borrowed),
    Spawned(Spawned),
}

pub struct Performance {
    pub host: Playback,
    /// What the last update asked for.
    pub update: Update,
    pub subtitles: String,
    pub sounds: Sounds,
    pub overlay: Overlay,
    pub collision_mask: u32,
    /// Whether the game's nodes go back to where they were, as they must in the editor.
    pub is_rehearsal: bool,
    film: Opened,
    camera: FilmCamera,
    /// The parent of everything spawned. It stays at the world's origin.
    root: Gd<Node3D>,
    actors: HashMap<usize, Actor>,
    lights: Lights,
    room: [BodyPose; 2],
}

/// What a performance is made in.
pub struct Venue {
    pub parent: Gd<Node>,
    pub camera: FilmCamera,
    pub overlay: Overlay,
    /// The game's nodes, by the names of their actors and landmarks.
    pub nodes: HashMap<String, Gd<Node3D>>,
}

impl Performance {
    /// `from` is the last view of a film that this one takes over from.
    pub fn start(film: Opened, mut host: Playback, reel: Reel, venue: Venue, from: Option<View>) -> Self {
        let (Venue { parent, camera, overlay, nodes }, stage) = (venue, reel.stage().clone());
        let (cast, first) = (Cast::bind(stage.film(), |name| nodes.contains_key(name)), stage.frame());
        let bound =
            stage.film().actors().iter().enumerate().filter(|&(index, _)| cast.binding(index) == Binding::Borrowed);
        let borrow = |(index, actor): (usize, &shotlist::Actor)| {
            (index, Actor::Borrowed(Borrowed::take(nodes[&actor.name].clone(), &stage, first.actors[index].body)))
        };
        let (actors, mut root) = (bound.map(borrow).collect(), add_hidden(&parent, Node3D::new_alloc()));
        root.set_as_top_level(true);
        root.set_transform(Transform3D::IDENTITY);
        root.set_physics_interpolation_mode(PhysicsInterpolationMode::OFF);
        host.start(reel, cast, from.or_else(|| camera.game_view(stage.film().aspect())));
        let (update, subtitles, sounds, lights, room) = Default::default();
        Self {
            host,
            update,
            subtitles,
            sounds,
            overlay,
            collision_mask: 0,
            is_rehearsal: false,
            film,
            camera,
            root,
            actors,
            lights,
            room,
        }
    }

    pub fn node_of(&self, actor: usize) -> Option<Gd<Node3D>> {
        let (Actor::Borrowed(Borrowed { node, .. }) | Actor::Spawned(Spawned { node, .. })) =
            self.actors.get(&actor)?;
        Some(node.clone()).filter(|node| node.is_instance_valid())
    }

    /// Plays up to the game's clock, and says whether the film still has a use for the camera.
    pub fn advance(&mut self, clock: Clock) -> bool {
        let film = self.host.stage().film().clone();
        self.camera.game_view(film.aspect()).into_iter().for_each(|view| self.host.player.set_gameplay(view));
        for (index, actor) in film.actors().iter().enumerate().filter(|(_, actor)| actor.live && !self.is_rehearsal) {
            if let Some(Actor::Borrowed(own)) = self.actors.get(&index)
                && (!own.is_there() || self.host.player.report(&actor.name, clock.now, own.pose()).is_err())
            {
                self.host.player.vanish(&actor.name);
            }
        }

        // Shotlist knows the shapes of its characters better than their colliders do.
        let mut query: Option<(usize, Gd<PhysicsRayQueryParameters3D>)> = None;
        let cast = |line: &Sightline| {
            query.take_if(|(subject, _)| *subject != line.subject);
            let (_, query) = query.get_or_insert_with(|| {
                let passed =
                    self.actors.iter().filter(|&(&actor, _)| actor == line.subject || film.is_character(actor));
                let nodes = passed
                    .map(|(_, Actor::Borrowed(Borrowed { node, .. }) | Actor::Spawned(Spawned { node, .. }))| node);
                let colliders = nodes.filter(|node| node.is_instance_valid()).flat_map(all_of::<CollisionObject3D>);
                let mut query = PhysicsRayQueryParameters3D::new_gd();
                query.set_exclude(&colliders.map(|collider| collider.get_rid()).collect::<Array<Rid>>());
                query.set_collision_mask(self.collision_mask);
                (line.subject, query)
            });
            query.set_from(convert::vector(line.from));
            query.set_to(convert::vector(line.to));
            let hit = self.root.get_world_3d()?.get_direct_space_state()?.intersect_ray(&*query).get("position")?;
            Some(hit.try_to::<Vector3>().ok()?.distance_to(convert::vector(line.from)).into())
        };
        self.update.clear();
        self.host.update(clock, cast, &mut self.update);
        self.make_changes();

        let Some(shown) = self.host.shown() else { return false };
        self.subtitles = shown.subtitles();
        self.camera.show(&shown);
        self.lights.show(&mut self.root, &shown);
        self.overlay.show(&self.film, &shown, &self.subtitles, self.host.player.choice(), self.camera.display());
        true
    }

    fn make_changes(&mut self) {
        let (stage, frame) = (self.host.stage(), self.host.player.frame());
        for &(id, change) in &self.update.sounds {
            self.sounds.change(&mut self.root, &self.film, stage, id, change);
        }
        for &(actor, change) in &self.update.actors {
            match (change, self.actors.get_mut(&actor), frame) {
                (ActorChange::Draw(body), ..) => {
                    let Some(mut spawned) = Spawned::new(&self.film, stage, body) else { continue };
                    spawned.node.set_name(&stage.film().actors()[actor].name);
                    self.root.add_child(&spawned.node);
                    self.actors.insert(actor, Actor::Spawned(spawned));
                }
                (ActorChange::Erase | ActorChange::Restore, ..) => match self.actors.remove(&actor) {
                    Some(Actor::Spawned(spawned)) => discard(spawned.node),
                    Some(Actor::Borrowed(borrowed)) => borrowed.restore(stage, self.is_rehearsal),
                    None => {}
                },
                (ActorChange::Place, Some(Actor::Spawned(own)), Some(frame)) if own.node.is_instance_valid() => {
                    own.place(&frame.actors[actor], frame.basis(actor));
                }
                (ActorChange::Place, Some(Actor::Borrowed(own)), Some(frame)) if own.is_there() => {
                    own.place(&frame.actors[actor])
                }
                (ActorChange::Pose(moves), Some(own), Some(frame)) => {
                    let rig = frame.actors[actor].body.and_then(|body| stage.rig(body));
                    match (own, rig.zip(stage.whole_pose(frame, actor, &mut self.room))) {
                        (Actor::Spawned(Spawned { figure: Some(figure), .. }), Some((rig, pose))) => {
                            figure.pose(rig, pose, moves)
                        }
                        (Actor::Borrowed(own), Some((rig, pose))) if own.is_there() => own.pose_model(rig, pose, moves),
                        _ => {}
                    }
                }
                _ => {}
            }
        }
    }

    /// Leaves the game as it was found. It gives the playback, and what ending it asked for.
    pub fn close(mut self) -> (Playback, Update) {
        self.update.clear();
        self.host.close(&mut self.update);
        self.make_changes();
        self.camera.give_back();
        self.overlay.remove();
        discard(self.root);
        (self.host, self.update)
    }
}

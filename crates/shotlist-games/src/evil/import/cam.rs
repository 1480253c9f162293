//! A CAM as a shot.

use glam::Vec3;
use shotlist::Ease;
use shotlist::build::{self, Table};

use super::{Draft, angles};
use crate::convert::{decimal, rounded};
use crate::evil::transition::BFBB_CUBIC;
use crate::evil::{AssetId, Cam, FollowRig, Game, Level, Rig, Scooby, ShoulderRig, Transition, View};

const PLAYER: &str = "player";
/// How long a camera is shown for, besides its transition and fades.
const HOLD_SECONDS: f64 = 2.0;
const MAX_SECONDS: f32 = 600.0;
/// How far in front of a watching camera the stand-in player is put.
const WATCH_DISTANCE: f32 = 8.0;
/// The speed that turns the look-ahead's distance into a film's seconds.
const WALKING_SPEED: f64 = 5.0;

impl Draft {
    pub(super) fn camera(&mut self, cam: &Cam, name: &str, level: &Level, game: Game) {
        let times = [cam.transition_time, cam.fade_up, cam.fade_down];
        if times.iter().any(|&seconds| seconds > MAX_SECONDS) {
            self.warn(
                "left-out",
                format!("camera {name} has a transition or fade that is cut to {MAX_SECONDS} seconds"),
            );
        }
        let [time, fade_up, fade_down] = times.map(|seconds| decimal(seconds.clamp(0.0, MAX_SECONDS)));
        let ease = match game {
            Game::Bfbb => Some(Ease::Cubic(BFBB_CUBIC)),
            _ if cam.transition == Transition::LINEAR => Some(Ease::Linear),
            _ => cam.transition.cubic().map(|cubic| Ease::Cubic(cubic.map(|term| rounded(term, 8)))),
        };
        let ease = ease.filter(|_| time > 0.0);
        let length = rounded(ease.map_or(0.0, |_| time).max(fade_up) + HOLD_SECONDS + fade_down, 6);
        let name = self.names.claim(name, &cam.header.id.to_string());
        let mut shot = build::shot(&name, length).comment(&format!("CAM {}", cam.header.id));
        if let Some(ease) = ease {
            shot = shot.set("blend.length", time).set("blend.ease", ease);
        }
        for (key, seconds) in [("fade_up", fade_up), ("fade_down", fade_down)].into_iter().filter(|fade| fade.1 > 0.0) {
            shot = shot.set(key, seconds);
        }
        shot = shot.set("lens.hfov", decimal(cam.fov.clamp(0.1, 179.9)));
        let rig = if game == Game::Scooby { cam.rig() } else { Rig::Static };
        shot = match rig {
            Rig::Follow(settings) | Rig::FollowWithOffset(settings) => {
                let rail = level.rail(cam);
                if rail.is_none() && !cam.markers.contains(&AssetId::NONE) {
                    self.warn("no-rail", format!("camera {name} has no rail here, because its markers are elsewhere"));
                }
                follow(shot, cam, &settings, rail)
            }
            Rig::Shoulder(settings) => {
                if cam.flags & Cam::COLLIDE != 0 || cam.view_offset[0] != 0.0 || cam.view_offset[2] != 0.0 {
                    self.warn("left-out", format!("camera {name} loses its collision and its look-ahead by the stick"));
                }
                shoulder(shot, cam, &settings)
            }
            Rig::StaticFollow { .. } => {
                let watched = Vec3::from(cam.position) + Vec3::from(cam.view().forward()) * WATCH_DISTANCE;
                let shot =
                    shot.set("camera.position", cam.position.map(decimal)).set("camera.aim", build::look_at(PLAYER));
                with_player(shot, Table::new().set("position", point(watched)))
            }
            _ => shot.set("camera.position", cam.position.map(decimal)).set("camera.aim", aim(&cam.view())),
        };
        if !matches!(rig, Rig::Static | Rig::Path { .. } | Rig::Unknown(_)) {
            let player =
                Table::new().set("shape.sphere", 0.5).set("color", "#e0a040").set("visible", false).set("live", true);
            let player = player.comment("A stand-in. Give it a move to see how the cameras follow.");
            self.film = std::mem::take(&mut self.film).entry("actors", PLAYER, player);
        }
        self.shots.push(shot);
    }
}

fn follow(shot: Table, cam: &Cam, rig: &FollowRig, rail: Option<[[f32; 3]; 2]>) -> Table {
    let (mut view, boom) = (cam.view(), Vec3::from(rig.offset()));
    view.look_along(-boom);
    let looks_ahead = matches!(cam.rig(), Rig::FollowWithOffset(_));
    let sideways = if looks_ahead { 0.0 } else { cam.view_offset[0] };
    let offset = boom - sideways * Vec3::from(view.left()) + cam.view_offset[1] * Vec3::from(view.up());
    let mut position = build::follow(PLAYER, point(offset), rounded(lag(cam, rig), 6));
    if looks_ahead {
        position =
            position.set("look_ahead", rounded(f64::from(cam.view_offset[0].abs()) / WALKING_SPEED, 4).min(10.0));
    }
    let mut rest = offset;
    for (axis, key) in ["lock.x", "lock.y", "lock.z"].into_iter().enumerate() {
        if cam.flags & Cam::LOCK_AXES[axis] != 0 {
            rest[axis] = cam.position[axis];
            position = position.set(key, decimal(cam.position[axis]));
        }
    }
    if let Some(ends) = rail {
        rest = crate::evil::scooby::onto_rail(rest, ends);
        position = position.set("rail", ends.map(|end| end.map(decimal)));
    }
    // The player stays at the origin unless the rail or the locks would then keep the camera far away.
    let is_far = rest.distance(offset) > boom.length();
    let player = if is_far { Table::new().set("position", point(rest - offset)) } else { Table::new() };
    with_player(shot.set("camera.position", position).set("camera.aim", aim(&view)), player)
}

/// The lag that trails a steady player as far as the game's two per-frame filters do.
fn lag(cam: &Cam, rig: &FollowRig) -> f64 {
    let pull = f64::from(rig.capped_rubber_band()).max(1e-3);
    let smoothing = if cam.flags & Cam::SMOOTH_TARGET == 0 { 0.0 } else { 1.0 };
    ((1.0 - pull) / pull + smoothing) / f64::from(Scooby::RATE)
}

fn shoulder(shot: Table, cam: &Cam, rig: &ShoulderRig) -> Table {
    let position = Table::new()
        .set("shoulder", PLAYER)
        .set("distance", decimal(rig.distance))
        .set("height", decimal(rig.height))
        .set("side", 0)
        .set("look_height", decimal(cam.view_offset[1]))
        .set("realign_delay", decimal(rig.realign_delay.clamp(0.0, MAX_SECONDS)))
        .set("realign_angle", 60)
        .set("realign_speed", rounded(decimal(rig.realign_speed.max(1e-3)) * f64::from(Scooby::RATE), 4));
    with_player(shot.set("camera.position", position), Table::new().set("aim.yaw", angles(&cam.view())[0]))
}

fn with_player(shot: Table, player: Table) -> Table {
    shot.entry("actors", PLAYER, player.set("visible", true))
}

fn aim(view: &View) -> Table {
    let [yaw, pitch, roll] = angles(view);
    let aim = Table::new().set("yaw", yaw).set("pitch", pitch);
    if roll == 0.0 { aim } else { aim.set("roll", roll) }
}

fn point(point: Vec3) -> [f64; 3] {
    point.to_array().map(|coordinate| rounded(coordinate.into(), 5))
}

//! A camera for each shot, and the node that makes the cuts.

use super::Sample;
use super::animation::{Animation, PoseChannels, Property};
use super::document::Document;
use super::origin::Origin;
use super::timeline::Instant;
use super::usage::Usage;
use serde_json::json;
use shotlist::{Film, Time};
use std::collections::BTreeMap;
use std::ops::Range;

pub(super) struct Cameras {
    shots: BTreeMap<usize, Camera>,
    /// The node named `camera`, which is always where the film's camera is. It carries the rig, and may have a lens.
    mount: Option<Camera>,
}

struct Camera {
    node: usize,
    pose_channels: PoseChannels,
    /// The field of view and the near plane.
    lens: Option<[Property; 2]>,
    /// Each key's time and the origin then, four numbers to a key.
    origins: Vec<f64>,
}

impl Cameras {
    pub fn new(
        film: &Film,
        shots: Range<usize>,
        cut_camera: bool,
        usage: &Usage,
        document: &mut Document,
        animation: &mut Animation,
    ) -> Self {
        let mut camera = |name: &str, has_lens: bool| {
            let node = document.child(name, None);
            let lens = has_lens.then(|| {
                let camera =
                    json!({ "name": name, "type": "perspective", "perspective": { "aspectRatio": film.aspect() } });
                let index = document.push("/cameras", camera);
                document.root["nodes"][node]["camera"] = index.into();
                ["yfov", "znear"].map(|key| animation.property(format!("/cameras/{index}/perspective/{key}")))
            });
            Camera { node, pose_channels: animation.pose_channels(node), lens, origins: Vec::new() }
        };
        let of_shot = |index: usize| {
            let name = &film.shots()[index].name;
            let is_taken = film.actor(name).is_some();
            (index, camera(&if is_taken { format!("{name} camera") } else { name.clone() }, true))
        };
        let shots = shots.map(of_shot).collect();
        let has_rig = usage.actors.iter().any(|used| !used.leaves_rig || used.squeezed);
        Self { shots, mount: (cut_camera || has_rig).then(|| camera("camera", cut_camera)) }
    }

    pub fn mount(&self) -> Option<usize> {
        self.mount.as_ref().map(|mount| mount.node)
    }

    pub fn record(&mut self, sample: &Sample, instant: &Instant, animation: &mut Animation) {
        for camera in self.shots.get_mut(&instant.shot).into_iter().chain(&mut self.mount) {
            animation.place(camera.pose_channels, &sample.frame.camera, &sample.origin, sample.tolerance);
            camera.origins.extend([instant.time.seconds()].into_iter().chain(sample.origin.position));
            if let Some([fov, near]) = camera.lens {
                // Blender runs straight in focal length rather than in angle, so a zoom keeps every key.
                animation.set(fov, &[sample.frame.lens.fov.to_radians()], 0.0);
                animation.set(near, &[sample.frame.lens.near.max(1e-6)], 0.0);
            }
        }
    }

    /// Says on each shot's camera when it is live, and where its origin is.
    pub fn describe(self, film: &Film, zero: Time, origins: &BTreeMap<usize, Origin>, document: &mut Document) {
        for (index, mut camera) in self.shots {
            let shot = &film.shots()[index];
            let [start, end] = [shot.start, shot.end].map(|time| (time - zero).seconds());
            let mut about = json!({ "shot": shot.name, "start": start, "end": end });
            match origins[&index] {
                Origin::Fixed(origin) => about["origin"] = json!(origin),
                Origin::Riding => {
                    camera.origins.iter_mut().step_by(4).for_each(|time| *time -= zero.seconds());
                    about["origins"] = camera.origins.into();
                }
            }
            document.root["nodes"][camera.node]["extras"] = json!({ "shotlist": about });
        }
    }
}

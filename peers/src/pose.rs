//! Posing characters, against `bevy_animation`: fifty joints each, mixing two clips that turn every joint.

use crate::bodies::{Bodies, RECIPES};
use crate::{median, report, seconds};
use anyhow::{Context, Result, ensure};
use bevy_animation::prelude::*;
use bevy_animation::{AnimatedBy, AnimationTargetId, animated_field};
use bevy_app::{App, TaskPoolPlugin};
use bevy_asset::{AssetPlugin, Assets};
use bevy_ecs::prelude::*;
use bevy_math::Quat;
use bevy_transform::components::Transform;
use shotlist::{Film, Model, Stage, Time};
use std::hint::black_box;

const CLIPS: [&str; 2] = ["Sway", "Shiver"];
const JOINTS: std::ops::RangeInclusive<usize> = 1..=50;
const CROWD: usize = 100;
const FRAMES: u32 = 60;
const ROUNDS: usize = 15;

/// Characters whose two clips have equal shares at 500 s.
fn ours(count: usize, more: &str) -> Result<Stage> {
    let (body, [first, second]) = (RECIPES[2].file, CLIPS);
    let text = format!(
        "format = 1\ncharacters.a.model = '{body}'\nshots = [{{ name = 'a', length = 999 }}]
        [actors.a]\ncharacter = 'a'\narray = {{ count = {count}, step = [0.001, 0, 0] }}
        clips = [{{ clip = '{first}' }}, {{ clip = '{second}', at = '1f', fade = 999.9166, offset = '1f' }}]\n{more}"
    );
    Ok(Film::parse(&text)?.prepare(&Bodies)?)
}

/// An app with a crowd, and the entity of the first one's first joint. The clips play only if `plays`.
fn theirs(plays: bool) -> Result<(App, Entity)> {
    let (mut app, body) = (App::new(), RECIPES[2].build());
    app.add_plugins((
        TaskPoolPlugin::default(),
        bevy_time::TimePlugin,
        AssetPlugin::default(),
        bevy_animation::AnimationPlugin,
    ));
    let (world, skeleton) = (app.world_mut(), &body.rig.skeleton);
    let target = |joint: usize| AnimationTargetId::from_name(&Name::new(skeleton.names[joint].clone()));
    let mut handles = Vec::new();
    for name in CLIPS {
        let index = body.clips().iter().position(|clip| clip.0 == name).context("the body lacks a clip")?;
        let (keys, mut clip) =
            (body.keys(index).and_then(Result::ok).context("the clip has no keys")?, AnimationClip::default());
        for joint in JOINTS {
            let key = |time: f64| {
                (
                    time as f32,
                    Quat::from_array(
                        keys.transform(joint, time, skeleton.rest[joint]).rotation.to_array().map(|part| part as f32),
                    ),
                )
            };
            let curve = AnimatableKeyframeCurve::new((0..=30).map(|step| key(f64::from(step) / 30.0)))?;
            clip.add_curve_to_target(target(joint), AnimatableCurve::new(animated_field!(Transform::rotation), curve));
        }
        handles.push(world.resource_mut::<Assets<AnimationClip>>().add(clip));
    }
    let (graph, nodes) = AnimationGraph::from_clips(handles);
    let (graph, mut joints) = (world.resource_mut::<Assets<AnimationGraph>>().add(graph), Vec::new());
    for _ in 0..CROWD {
        let mut player = AnimationPlayer::default();
        nodes
            .iter()
            .filter(|_| plays)
            .for_each(|&node| _ = player.play(node).set_weight(0.5).set_seek_time(0.1).pause());
        let player = world.spawn((player, AnimationGraphHandle(graph.clone()))).id();
        joints.extend(
            JOINTS
                .filter(|_| plays)
                .map(|joint| world.spawn((Transform::IDENTITY, target(joint), AnimatedBy(player))).id()),
        );
    }
    (0..3).for_each(|_| app.update());
    Ok((app, joints.first().copied().unwrap_or(Entity::PLACEHOLDER)))
}

/// The seconds that one frame takes.
fn frame_of(stage: &Stage) -> f64 {
    let mut frame = stage.frame();
    let time = |step: u32| Time::from_seconds(500.0 + f64::from(step) / 60.0);
    seconds(|| (0..FRAMES).for_each(|step| stage.sample(time(step), black_box(&mut frame)))) / f64::from(FRAMES)
}

pub fn measure() -> Result<()> {
    let acting = "gaze = [{ to = [-2, 1, -3] }]\nreach = [{ to = [0.2, 1.6, -0.5] }]";
    let stages = [ours(CROWD, "")?, ours(CROWD, acting)?, ours(10, acting)?];
    let ((mut playing, hips), (mut empty, _)) = (theirs(true)?, theirs(false)?);

    // Both must be doing the same work.
    let mut frame = stages[0].frame();
    stages[0].sample(Time::from_seconds(500.1), &mut frame);
    let our = Quat::from_array(frame.body_poses[0].1.locals[1].rotation.to_array().map(|part| part as f32));
    let their = playing.world().get::<Transform>(hips).context("the joint is gone")?.rotation;
    ensure!(our.angle_between(their) < 2e-3 && their.angle_between(Quat::IDENTITY) > 0.01, "the two poses differ");

    // What an app costs with nothing to animate is taken off, and Bevy's joints are not placed in the world as ours are.
    let update = |app: &mut App| seconds(|| (0..FRAMES).for_each(|_| app.update())) / f64::from(FRAMES);
    let round = |_| {
        [frame_of(&stages[0]), frame_of(&stages[1]), frame_of(&stages[2]), update(&mut playing) - update(&mut empty)]
    };
    let rounds: Vec<[f64; 4]> = (0..ROUNDS).map(round).collect();
    let [plain, solved, ten, bevy] =
        [0, 1, 2, 3].map(|column| 1e6 * median(rounds.iter().map(|round| round[column]).collect()));
    let each = |micros: f64| format!("{:.1} µs", micros / CROWD as f64);
    report(
        [
            "A character of 50 joints, mixing two clips",
            &each(plain),
            &format!("`bevy_animation`, {}", each(bevy)),
            &format!("{:.2}×", bevy / plain),
            "2×",
        ],
        bevy >= 2.0 * plain,
    );
    report(
        [
            "The same with gaze and reach",
            &each(solved),
            "The row above",
            &format!("{:.2} times as long", solved / plain),
            "At most 2",
        ],
        solved <= 2.0 * plain,
    );
    report(["A frame of ten such characters", &format!("{:.3} ms", ten / 1e3), "", "", "Under 0.3 ms"], ten < 300.0);
    Ok(())
}

//! Sampling the camera, against `cine`: shots of eight Catmull-Rom keys that look at a point.

use crate::{median, report, seconds};
use anyhow::{Result, ensure};
use cine::{CameraSnapshot, CompiledSequence, EvalCtx, KeyInterp, Look, Quat, Rig, SequenceAsset, TargetRef, Vec3};
use shotlist::build::{self, Table};
use shotlist::{Stage, Time};
use shotlist_math::noise;
use std::hint::black_box;

const KEYS: usize = 8;
const SHOT_SECONDS: f64 = 3.5;
const TARGET: [f64; 3] = [0.0, 1.0, 0.0];
/// Enough that a shuffled pass visits every shot of the longest film.
const SAMPLES: usize = 50_000;
const ROUNDS: usize = 15;

fn keys(shot: usize) -> impl Iterator<Item = (f64, [f64; 3])> {
    (0..KEYS).map(move |key| {
        let place = [0, 1, 2].map(|axis| 20.0 * noise::signed(noise::hash((shot * KEYS + key) as u64, axis)));
        (SHOT_SECONDS * key as f64 / (KEYS - 1) as f64, place)
    })
}

fn narrow(point: [f64; 3]) -> Vec3 {
    point.map(|axis| axis as f32).into()
}

fn ours(shots: usize) -> Result<Stage> {
    let shot = |shot: usize| {
        let position = build::keys(keys(shot)).set("spline", "catmull-rom");
        let camera = Table::new().set("position", position).set("aim", build::look_at(TARGET));
        build::shot(&format!("s{shot}"), SHOT_SECONDS).set("camera", camera)
    };
    Ok((0..shots).map(shot).fold(build::film(), Table::shot).compile()?.prepare(&())?)
}

fn theirs(shots: usize) -> Result<CompiledSequence> {
    let shot = |shot: usize| {
        let keys = keys(shot).map(|(time, place)| cine::Key::at(time as f32).pos(narrow(place))).collect();
        let empty = cine::Shot::keys((shot as f64 * SHOT_SECONDS) as f32, SHOT_SECONDS as f32, []);
        cine::Shot { rig: Rig::Keys { keys, interp: KeyInterp::CatmullRom }, ..empty }
            .look(Look::At { target: TargetRef::Point(narrow(TARGET)), damping: None })
    };
    Ok(cine::bake(&SequenceAsset { shots: (0..shots).map(shot).collect(), ..SequenceAsset::empty("peer") })?)
}

/// Times a second pass, so that neither pays for the other having emptied the caches.
fn warm(mut pass: impl FnMut()) -> f64 {
    pass();
    seconds(pass)
}

pub fn measure() -> Result<()> {
    let live = CameraSnapshot { position: Vec3::ZERO, rotation: Quat::IDENTITY, fov_y: 1.0 };
    let context = EvalCtx::still(&live);
    for (shots, target) in [(14, 1.0), (10_000, 20.0)] {
        let (stage, sequence) = (ours(shots)?, theirs(shots)?);
        let mut frame = stage.frame();
        // Both must be doing the same work.
        for time in (0..100).map(|step| f64::from(step) * 0.125) {
            let (our, their) = (
                stage.sample_view(Time::from_seconds(time), &mut frame).camera,
                sequence.pose_at(time as f32, &context),
            );
            let (apart, turned) = (
                narrow(our.position).distance(their.position),
                narrow(our.forward()).distance(their.rotation * Vec3::NEG_Z),
            );
            ensure!(apart < 1e-3 && turned < 1e-3, "the two cameras differ at {time} s");
        }
        for order in ["in order", "shuffled"] {
            let share = |index: usize| match order {
                "in order" => index as f64 / SAMPLES as f64,
                _ => 0.5 + 0.5 * noise::signed(noise::hash(7, index as u64)),
            };
            let times = (0..SAMPLES).map(|index| share(index) * shots as f64 * SHOT_SECONDS);
            let (ticks, floats): (Vec<Time>, Vec<f32>) =
                times.map(|time| (Time::from_seconds(time), time as f32)).unzip();
            // Taking turns shares any drift in the machine's speed.
            let round = |_| {
                (
                    warm(|| ticks.iter().for_each(|&time| _ = black_box(stage.sample_view(time, &mut frame)))),
                    warm(|| floats.iter().for_each(|&time| _ = black_box(sequence.pose_at(time, &context)))),
                )
            };
            let rounds: (Vec<f64>, Vec<f64>) = (0..ROUNDS).map(round).unzip();
            let [our, their] = [rounds.0, rounds.1].map(|rounds| median(rounds) * 1e9 / SAMPLES as f64);
            report(
                [
                    &format!("Camera, {shots} shots, {order}"),
                    &format!("{our:.0} ns"),
                    &format!("`cine`, {their:.0} ns"),
                    &format!("{:.2}×", their / our),
                    &format!("{target}×"),
                ],
                their / our >= target,
            );
        }
    }
    Ok(())
}

//! Writes a whole frame from a sampler.

use super::sampler::ShotSampler;
use crate::data::{Bus, Sound};
use crate::data::{EffectState, Frame, RoleId, SoundState, TitleState};
use crate::kit::Outline;
use crate::kit::{Sampler, Timed};
use shotlist_math::Time;
use shotlist_math::envelope::ramp;

/// Fills a frame that [`Stage::frame`](crate::Stage::frame) has sized, without allocating. If `only` lists some
/// actors, the rest are left as they are.
pub(super) fn fill(cx: &mut ShotSampler, only: Option<&[usize]>, frame: &mut Frame) {
    let (plan, time, shot) = (cx.plan, cx.time(), &cx.plan.outline.shots[cx.shot.index]);
    view(cx, frame);

    frame.lights.clear();
    frame.lights.extend(plan.lighting(cx.shot).eval(cx, frame.camera.forward().into()).into_iter().flatten());
    frame.clips.clear();
    match only {
        Some(actors) => super::actors::fill_some(cx, actors, frame),
        None => super::actors::fill(cx, frame),
    }
    for (signal, value) in frame.signals.iter_mut().enumerate() {
        *value = cx.signal(signal);
    }
    effects(cx, frame);
    frame.titles.fill(TitleState::default());
    for title in plan.title_index.at(time) {
        frame.titles[title] = plan.titles[title].eval(cx);
    }
    frame.sky = cx.shot.sky.as_ref().unwrap_or(&plan.sky).eval(cx);
    frame.transmission = 1.0;
    frame.visor.clear();
    if let Some(visor) = cx.shot.visor.as_ref().or(plan.visor.as_ref()) {
        visor.eval(cx, frame);
    }
    let dissolving = cx.shot.index > 0 && time - shot.start < shot.dissolve;
    frame.dissolve = if dissolving { 1.0 - (time - shot.start).seconds() / shot.dissolve.seconds() } else { 0.0 };
    sounds(cx, frame);
    frame.subtitles.clear();
    frame.subtitles.extend(plan.subtitle_index.holding(time));
    frame.notes.clear();
    frame.notes.extend_from_slice(&cx.work.notes);
}

/// Writes the instant, the camera and the lens.
#[inline]
pub(super) fn view(cx: &mut ShotSampler, frame: &mut Frame) {
    let camera = cx.placed(RoleId::CAMERA).pose;
    (frame.time, frame.shot, frame.camera, frame.lens) = (cx.time(), cx.shot.index, camera, cx.view(camera).lens);
}

fn effects(cx: &mut ShotSampler, frame: &mut Frame) {
    frame.effects.fill(EffectState::default());
    // A shot's effect comes later, and so replaces the film's.
    for (index, effect) in cx.plan.effects.iter().chain(&cx.shot.effects) {
        frame.effects[*index] = effect.eval(cx, frame);
    }
    if cx.shot.fades != [0.0; 2]
        && let Some(blackout) = cx.plan.outline.effect_names.find("blackout")
    {
        let (shot, [up, down]) = (&cx.plan.outline.shots[cx.shot.index], cx.shot.fades);
        let light = ramp((cx.time() - shot.start).seconds(), up).min(ramp((shot.end - cx.time()).seconds(), down));
        frame.effects[blackout].value = frame.effects[blackout].value.max(1.0 - light);
    }
}

fn sounds(cx: &mut ShotSampler, frame: &mut Frame) {
    frame.sounds.clear();
    for index in cx.prepared.sound_index.holding(cx.time()) {
        let sound = &cx.prepared.sounds[index];
        let (played, rate) = played(&cx.plan.outline, sound, cx.time());
        let position = cx.prepared.sound_lengths[index]
            .filter(|&length| sound.looped && length > 0.0)
            .map_or(played, |length| played % length);
        frame.sounds.push(SoundState {
            sound: index,
            position,
            rate,
            gain: cx.plan.sounds[index].gain(cx, sound.end, &cx.prepared.speech),
        });
    }
}

/// How many seconds of its file a sound has got through, before any looping, and how fast it is going.
pub(super) fn played(outline: &Outline, sound: &Sound, time: Time) -> (f64, f64) {
    let speeds = &outline.speeds;
    match sound.bus {
        Bus::Effect => (sound.offset + (speeds.action(time) - speeds.action(sound.start)).seconds(), speeds.rate(time)),
        _ => (sound.offset + (time - sound.start).seconds(), 1.0),
    }
}

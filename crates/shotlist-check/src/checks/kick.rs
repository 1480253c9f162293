//! A kick that reaches the eye twice, or the wrong way round.

use crate::code::Code;
use crate::sample::Sample;
use crate::shot_check::{Log, ShotCheck};
use crate::shot_context::ShotContext;
use glam::DVec3;
use shotlist::Time;
use shotlist::inspect::{OverlayInfo, SignalKind};
use std::collections::HashSet;

pub struct Kicks;

impl ShotCheck for Kicks {
    fn observe(&mut self, context: &ShotContext, now: &Sample, before: Option<&Sample>, log: &mut Log) {
        if before.is_some() {
            return;
        }
        let chain: Vec<Option<usize>> = std::iter::once(None).chain(context.camera_mounts().map(Some)).collect();
        let mut felt: Vec<&OverlayInfo> = Vec::new();
        for &who in &chain {
            for overlay in context.blocking(who).overlays.iter().filter(|overlay| overlay.enabled) {
                let Some((cue, time)) = overlay.kick.and_then(|cue| Some((cue, first_entry(context, cue)?))) else {
                    continue;
                };
                let fault = |code| context.fault(code, time, overlay.place.unwrap_or(context.shot.place));
                let name = &overlay.name;

                let shared = felt
                    .iter()
                    .find(|other| other.kick_id == overlay.kick_id)
                    .map(|other| format!("overlay `{}`", other.name));
                let owner = || chain.iter().find(|&&owner| reads_pulse(context, &context.blocking(owner).reads, cue));
                if let Some(other) =
                    shared.or_else(|| Some(format!("a pulse in the pose of {}", context.name(*owner()?))))
                {
                    log.report.add(fault(Code::DoubleKick), || {
                        (
                            format!("`{}` kicks the eye twice: through overlay `{name}`, and through {other}", context.film.cues()[cue].name),
                            format!("keep one of them: `enabled = false` switches `{name}` off, and others can still share its kick"),
                        )
                    });
                }
                felt.push(overlay);

                let faces_away = |head: &usize| {
                    DVec3::from(now.frame.actors[*head].pose.forward()).dot(now.steady.0.forward().into()) < -0.9
                };
                if let Some(head) =
                    who.filter(|head| overlay.kicks_back && context.camera.parent == Some(who) && faces_away(head))
                {
                    log.report.add(fault(Code::KickReversed), || {
                        (
                            format!("overlay `{name}` kicks the eye forwards, because the camera faces the other way from {}", context.name(head)),
                            "put the overlay on the camera, whose axes are the view's",
                        )
                    });
                }
            }
        }
    }
}

fn first_entry(context: &ShotContext, cue: usize) -> Option<Time> {
    let times = &context.film.cues()[cue].times;
    times.get(times.partition_point(|&time| time < context.shot.start)).copied().filter(|&time| time < context.shot.end)
}

/// Whether any of these signals is, or is made of, a pulse of the cue.
fn reads_pulse(context: &ShotContext, signals: &[usize], wanted: usize) -> bool {
    let (mut open, mut seen) = (signals.to_vec(), HashSet::new());
    while let Some(signal) = open.pop() {
        let info = &context.film.signal_info()[signal];
        if matches!(info.kind, SignalKind::Pulse { cue, .. } if cue == wanted) {
            return true;
        }
        open.extend(info.reads.iter().filter(|&&read| seen.insert(read)));
    }
    false
}

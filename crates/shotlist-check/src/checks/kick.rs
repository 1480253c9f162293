//! A kick that reaches the eye twice, or the wrong way round.

use crate::code::Code;
use crate::staging::Staging;
use crate::sweep::{Log, Watch};
use crate::view::View;
use glam::DVec3;
use shotlist::Time;
use shotlist::inspect::{OverlayInfo, SignalKind};
use std::collections::HashSet;

pub struct Kicks;

impl Watch for Kicks {
    fn see(&mut self, staging: &Staging, now: &View, before: Option<&View>, log: &mut Log) {
        if before.is_some() {
            return;
        }
        let chain: Vec<Option<usize>> = std::iter::once(None).chain(staging.camera_mounts().map(Some)).collect();
        let mut felt: Vec<&OverlayInfo> = Vec::new();
        for &who in &chain {
            for overlay in staging.blocking(who).overlays.iter().filter(|overlay| overlay.enabled) {
                let Some((cue, time)) = overlay.kick.and_then(|cue| Some((cue, first_entry(staging, cue)?))) else {
                    continue;
                };
                let fault = |code| staging.fault(code, time, overlay.place.unwrap_or(staging.shot.place));
                let name = &overlay.name;

                let shared = felt
                    .iter()
                    .find(|other| other.kick_id == overlay.kick_id)
                    .map(|other| format!("overlay `{}`", other.name));
                let owner = || chain.iter().find(|&&owner| reads_pulse(staging, &staging.blocking(owner).reads, cue));
                if let Some(other) =
                    shared.or_else(|| Some(format!("a pulse in the pose of {}", staging.name(*owner()?))))
                {
                    log.report.add(fault(Code::DoubleKick), || {
                        (
                            format!("`{}` kicks the eye twice: through overlay `{name}`, and through {other}", staging.film.cues()[cue].name),
                            format!("keep one of them: `enabled = false` switches `{name}` off, and others can still share its kick"),
                        )
                    });
                }
                felt.push(overlay);

                let faces_away = |head: &usize| {
                    DVec3::from(now.frame.actors[*head].pose.forward()).dot(now.steady.0.forward().into()) < -0.9
                };
                if let Some(head) =
                    who.filter(|head| overlay.kicks_back && staging.camera.parent == Some(who) && faces_away(head))
                {
                    log.report.add(fault(Code::KickReversed), || {
                        (
                            format!("overlay `{name}` kicks the eye forwards, because the camera faces the other way from {}", staging.name(head)),
                            "put the overlay on the camera, whose axes are the view's",
                        )
                    });
                }
            }
        }
    }
}

fn first_entry(staging: &Staging, cue: usize) -> Option<Time> {
    let times = &staging.film.cues()[cue].times;
    times.get(times.partition_point(|&time| time < staging.shot.start)).copied().filter(|&time| time < staging.shot.end)
}

/// Whether any of these signals is, or is made of, a pulse of the cue.
fn reads_pulse(staging: &Staging, signals: &[usize], wanted: usize) -> bool {
    let (mut open, mut seen) = (signals.to_vec(), HashSet::new());
    while let Some(signal) = open.pop() {
        let info = &staging.film.signal_info()[signal];
        if matches!(info.kind, SignalKind::Pulse { cue, .. } if cue == wanted) {
            return true;
        }
        open.extend(info.reads.iter().filter(|&&read| seen.insert(read)));
    }
    false
}

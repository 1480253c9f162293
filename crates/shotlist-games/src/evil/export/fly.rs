//! A film as a FLY.

use glam::DVec3;
use shotlist::{Rate, Stage, Time};
use shotlist_math::rotation;

use crate::convert::Exported;
use crate::error::{Error, Warning};
use crate::evil::view::GAMEPLAY_FOV;
use crate::evil::{Fly, FlyKey, View};

/// A flight with key `n` at `n / 30` seconds of the film, or of its shot number `shot`, through to its end.
pub fn export_fly(stage: &Stage, shot: Option<usize>) -> Result<Exported<Fly>, Error> {
    let film = stage.film();
    let shots = match shot {
        None => film.shots(),
        Some(shot) => {
            film.shots().get(shot..=shot).ok_or_else(|| Error::new(format!("the film has no shot number {shot}")))?
        }
    };
    let (start, end) = (shots[0].start, shots[shots.len() - 1].end);
    let (rate, mut frame) = (Rate::new(Fly::RATE, 1).unwrap_or(film.rate()), stage.frame());
    let key = |key: i64| {
        let time = start + rate.time_of(key);
        stage.sample_shot(shot.unwrap_or(film.shot_at(time)), time, &mut frame);
        (FlyKey::new(key as i32 + 1, View::of_frame(&frame)), (frame.shot, frame.camera, frame.lens.fov))
    };
    let (keys, frames): (Vec<_>, Vec<_>) = (0..=rate.frames_before(end - start)).map(key).unzip();
    let fly = Fly::new(keys);
    fly.check().map_err(|error| error.within("the FLY"))?;
    let mut warnings = Vec::new();
    for (key, pair) in frames.windows(2).enumerate() {
        let [(before, from, _), (after, to, _)] = [pair[0], pair[1]];
        let is_cut = before != after && film.shots()[after].blend == Time::ZERO;
        let jumps = DVec3::from(from.position).distance(to.position.into()) > 1.0 / 3.0
            || rotation::between(from.rotation, to.rotation) > 5.0;
        let name = &film.shots()[after].name;
        if is_cut && jumps && !fly.cuts_after(key) {
            let message = format!(
                "the game will not see the cut to shot {name:?}, and sweeps across it in a thirtieth of a second"
            );
            warnings.push(Warning::new("soft-cut", message));
        } else if !is_cut && fly.cuts_after(key) {
            warnings.push(Warning::new(
                "false-cut",
                format!("the game takes the jolt at key {key}, in shot {name:?}, for a cut"),
            ));
        }
    }
    let gameplay = f64::from(View { fov: GAMEPLAY_FOV, ..View::default() }.vertical_fov());
    if frames.iter().any(|(.., fov)| (fov - gameplay).abs() > 0.01) {
        let message =
            "the FLY stores the film's lens, but the game ignores that, and keeps 75 degrees across a 4:3 picture";
        warnings.push(Warning::new("ignored-lens", message));
    }
    Ok(Exported { made: fly, warnings })
}

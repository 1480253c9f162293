//! The answers that are pictures, sound and video.

use super::App;
use super::api::{Ask, Reply, found, invalid, parse};
use crate::edit::{self, Edit};
use crate::report::instant::{self, PictureFacts};
use crate::version::Version;
use crate::video::Video;
use crate::{fault, lock, picture, report};
use axum::http::{StatusCode, header};
use axum::response::IntoResponse;
use shotlist::{Frame, Pose, Time};
use shotlist_math::rotation;
use std::sync::Arc;

fn time(version: &Version, ask: &Ask) -> Time {
    let film = version.film();
    film.rate().time_of(i64::from(ask.frame).min(film.frame_count()))
}

/// Turns a frame into the free view's, if that is what is asked for.
fn look_as_asked(frame: &mut Frame, ask: &Ask) -> Result<(), (StatusCode, String)> {
    if let Some(eye) = &ask.eye {
        let [x, y, z, yaw, pitch, fov] = parse::<[f64; 6]>(eye)?.map(|part| part.clamp(-1e24, 1e24));
        picture::look_from(frame, Pose::new([x, y, z], rotation::from_angles([yaw, pitch, 0.0])), fov);
        frame.lens.near = frame.lens.near.max(ask.near.min(1e24));
    }
    Ok(())
}

/// The length of some JSON in four bytes, that JSON, then RGB. Loopback moves pixels faster than a codec packs them.
pub fn picture(app: &App, version: &Arc<Version>, ask: &Ask) -> Reply {
    let mut frame = version.frame_at(time(version, ask));
    let instant = instant::instant(version, &frame, &app.reference);
    look_as_asked(&mut frame, ask)?;
    let draw = || {
        version.renderers.draw(
            &version.stage,
            &version.workshop.assets,
            &frame,
            ask.width,
            ask.blur && ask.eye.is_none(),
        )
    };
    let picture = if ask.idle { app.chores.install(draw) } else { draw() }.map_err(invalid)?;
    let about =
        serde_json::to_vec(&PictureFacts { version: version.id, frame: ask.frame, size: picture.size(), instant })
            .map_err(invalid)?;
    Ok([&(about.len() as u32).to_le_bytes(), &about[..], picture.rgb()].concat().into_response())
}

/// A picture of the film as it would be with a shot pinned to one of its alternatives.
pub fn alternative(app: &App, version: &Arc<Version>, ask: &Ask) -> Reply {
    let pin = Edit::PinShot { shot: ask.index, alternative: Some(ask.alternative) };
    let texts = edit::apply(version, &version.workshop, &pin, None).map_err(invalid)?.texts;
    let pinned = app.chores.install(|| version.workshop.rebuild(texts.clone()));
    picture(
        app,
        &Arc::new(pinned.map_err(|faults| invalid(fault::explain(&faults, &version.workshop.film, &texts)))?),
        ask,
    )
}

pub fn pick(_: &App, version: &Arc<Version>, ask: &Ask) -> Reply {
    let mut frame = version.frame_at(time(version, ask));
    look_as_asked(&mut frame, ask)?;
    found(instant::pick(version, &frame, parse(&ask.mark)?))
}

pub fn sound(_: &App, version: &Arc<Version>, ask: &Ask) -> Reply {
    let [from, to] = [ask.from, ask.to].map(|seconds| seconds.min(version.film().length().seconds() + 60.0) as u32);
    let wav = report::sound::mix(version, from, to.saturating_sub(from)).map_err(invalid)?;
    Ok(([(header::CONTENT_TYPE, "audio/wav")], wav).into_response())
}

pub fn reference(app: &App, version: &Arc<Version>, ask: &Ask) -> Reply {
    Ok(match app.reference.picture(version.film(), time(version, ask)) {
        Some((bytes, media_type)) => ([(header::CONTENT_TYPE, media_type)], bytes).into_response(),
        None => StatusCode::NO_CONTENT.into_response(),
    })
}

/// Starts a video in place of any other. A width of 0 only stops that one.
pub fn render(app: &App, version: &Arc<Version>, ask: &Ask) -> Reply {
    let video = (ask.width > 0).then(|| Video::start(version.clone(), ask.width, app.chores.clone()));
    *lock(&app.video) = video.transpose().map_err(|error| invalid(format!("cannot start the video: {error}")))?;
    progress(app, version, ask)
}

pub fn progress(app: &App, _: &Arc<Version>, _: &Ask) -> Reply {
    found(lock(&app.video).as_ref().map(Video::progress))
}

pub fn video(app: &App, _: &Arc<Version>, _: &Ask) -> Reply {
    let bytes =
        lock(&app.video).as_ref().and_then(|video| video.bytes().ok()).ok_or_else(|| invalid("no video is ready"))?;
    Ok(([(header::CONTENT_TYPE, "video/mp4")], bytes).into_response())
}

//! What the page can ask for. No request names a file on disk: only versions, frames and places in the film.

use super::App;
use crate::address::Address;
use crate::edit::Edit;
use crate::files::Refusal;
use crate::history::Way;
use crate::session::{Outcome, Session};
use crate::version::Version;
use crate::{lock, picture, report};
use axum::extract::{Query, State};
use axum::http::{StatusCode, header};
use axum::response::{IntoResponse, Response};
use axum::routing::{MethodRouter, get, post};
use axum::{Json, Router};
use serde::Deserialize;
use serde_json::{Value, json};
use shotlist::{Pose, Time};
use shotlist_math::rotation;
use std::sync::Arc;
use std::time::Duration;

/// How long a page's wait for news lasts before it is answered with none.
const PATIENCE: Duration = Duration::from_secs(25);
const PREVIEWS: usize = 4;

type Reply = Result<Response, (StatusCode, String)>;

/// Every read's parameters; each uses a few.
#[derive(Default, Deserialize)]
#[serde(default)]
struct Ask {
    version: u64,
    index: usize,
    frame: u32,
    from: f64,
    to: f64,
    width: u32,
    /// Whether it can wait.
    idle: bool,
    blur: bool,
    /// JSON: position, then yaw, pitch and field of view.
    eye: Option<String>,
    /// JSON.
    target: String,
}

#[derive(Deserialize)]
struct Change {
    base: u64,
    edit: Option<Edit>,
}

pub fn routes() -> Router<Arc<App>> {
    Router::new()
        .route("/status", get(status))
        .route("/text", get(text))
        .route("/schema", get(|| async { ([(header::CONTENT_TYPE, "application/json")], shotlist::json_schema()) }))
        .route("/picture", read(picture))
        .route("/outline", read(|_, version, _| found(Some(report::outline::outline(version)))))
        .route(
            "/levels",
            read(|_, v, ask| found(Some(report::outline::levels(v, [ask.from, ask.to], ask.width as usize)))),
        )
        .route("/shot", read(|app, version, ask| found(report::shot::shot(version, ask.index, &app.reference))))
        .route("/curve", read(|_, version, ask| found(report::curve::curve(version, ask.index))))
        .route(
            "/fields",
            read(|_, version, ask| found(report::fields::fields(version, &parse::<Address>(&ask.target)?))),
        )
        .route("/findings", read(|app, version, _| found(Some(app.chores.install(|| report::findings(version))))))
        .route("/sound", read(sound))
        .route("/reference", read(reference))
        .route("/preview", write(preview))
        .route("/edit", write(|_, session, change| session.edit(change.base, change.edit()?)))
        .route("/undo", write(|_, session, change| session.travel(change.base, Way::Undo)))
        .route("/redo", write(|_, session, change| session.travel(change.base, Way::Redo)))
}

impl Change {
    fn edit(&self) -> Result<&Edit, Refusal> {
        self.edit.as_ref().ok_or_else(|| "the request holds no edit".to_owned().into())
    }
}

fn invalid(cause: impl ToString) -> (StatusCode, String) {
    (StatusCode::UNPROCESSABLE_ENTITY, cause.to_string())
}

fn parse<T: serde::de::DeserializeOwned>(text: &str) -> Result<T, (StatusCode, String)> {
    serde_json::from_str(text).map_err(invalid)
}

/// What is not there is `null`: the page may ask about something that an edit has just removed.
fn found(value: Option<Value>) -> Reply {
    Ok(Json(value).into_response())
}

async fn off_thread(work: impl FnOnce() -> Reply + Send + 'static) -> Reply {
    let failed = |error| Err((StatusCode::INTERNAL_SERVER_ERROR, format!("the studio failed: {error}")));
    tokio::task::spawn_blocking(work).await.unwrap_or_else(failed)
}

/// Answers from the preview that is asked for, or else from the latest version that works.
fn read(answer: fn(&App, &Version, &Ask) -> Reply) -> MethodRouter<Arc<App>> {
    get(move |State(app): State<Arc<App>>, Query(ask): Query<Ask>| {
        off_thread(move || {
            let preview = lock(&app.previews).iter().find(|preview| preview.id == ask.version).cloned();
            let version = preview.or_else(|| app.status.borrow().version.clone());
            answer(&app, &*version.ok_or((StatusCode::CONFLICT, "the film has errors".to_owned()))?, &ask)
        })
    })
}

fn write(make: fn(&App, &mut Session, &Change) -> Result<Outcome, Refusal>) -> MethodRouter<Arc<App>> {
    post(move |State(app): State<Arc<App>>, Json(change): Json<Change>| {
        off_thread(move || {
            let mut session = lock(&app.session);
            let outcome = make(&app, &mut session, &change);
            app.publish(&session);
            let mut reply = report::outcome(&outcome.map_err(|refusal| match refusal {
                Refusal::Conflict(cause) => (StatusCode::CONFLICT, cause),
                Refusal::Invalid(cause) => invalid(cause),
            })?);
            reply["status"] = report::status(&session.status(), &app.reference);
            found(Some(reply))
        })
    })
}

fn preview(app: &App, session: &mut Session, change: &Change) -> Result<Outcome, Refusal> {
    let outcome = session.preview(change.base, change.edit()?)?;
    let mut previews = lock(&app.previews);
    previews.insert(0, outcome.after.clone());
    previews.truncate(PREVIEWS);
    Ok(outcome)
}

#[derive(Deserialize)]
struct Seen {
    #[serde(default)]
    seen: u64,
}

/// Waits until there is something newer than what the page has seen.
async fn status(State(app): State<Arc<App>>, Query(Seen { seen }): Query<Seen>) -> Json<Value> {
    let mut news = app.status.subscribe();
    _ = tokio::time::timeout(PATIENCE, async { news.wait_for(|status| status.serial != seen).await.is_ok() }).await;
    let status = news.borrow().clone();
    Json(report::status(&status, &app.reference))
}

/// One of the status's `files`, as it is now, broken or not.
async fn text(State(app): State<Arc<App>>, Query(ask): Query<Ask>) -> Reply {
    let bytes = app.status.borrow().texts.values().nth(ask.index).cloned();
    let decode =
        |bytes: Arc<[u8]>| shotlist::decode_text(&bytes).unwrap_or_else(|_| String::from_utf8_lossy(&bytes).into());
    found(bytes.map(decode).map(Value::from))
}

fn time(version: &Version, ask: &Ask) -> Time {
    let film = version.film();
    film.rate().time_of(i64::from(ask.frame).min(film.frame_count()))
}

/// The length of some JSON in four bytes, that JSON, then RGB. Loopback moves pixels faster than a codec packs them.
fn picture(app: &App, version: &Version, ask: &Ask) -> Reply {
    let mut frame = version.stage.frame();
    version.stage.sample(time(version, ask), &mut frame);
    let instant = report::instant::instant(version, &frame, &app.reference);
    if let Some(eye) = &ask.eye {
        let [x, y, z, yaw, pitch, fov] = parse::<[f64; 6]>(eye)?.map(|part| part.clamp(-1e24, 1e24));
        picture::look_from(&mut frame, Pose::new([x, y, z], rotation::from_angles([yaw, pitch, 0.0])), fov);
    }
    let draw =
        || version.renderers.draw(&version.stage, &version.assets, &frame, ask.width, ask.blur && ask.eye.is_none());
    let picture = if ask.idle { app.chores.install(draw) } else { draw() }.map_err(invalid)?;
    let about =
        json!({ "version": version.id, "frame": ask.frame, "size": picture.size(), "instant": instant }).to_string();
    Ok([&(about.len() as u32).to_le_bytes(), about.as_bytes(), picture.rgb()].concat().into_response())
}

fn sound(_: &App, version: &Version, ask: &Ask) -> Reply {
    let [from, to] = [ask.from, ask.to].map(|seconds| seconds.min(version.film().length().seconds() + 60.0) as u32);
    let wav = report::sound::mix(version, from, to.saturating_sub(from)).map_err(invalid)?;
    Ok(([(header::CONTENT_TYPE, "audio/wav")], wav).into_response())
}

fn reference(app: &App, version: &Version, ask: &Ask) -> Reply {
    Ok(match app.reference.picture(version.film(), time(version, ask)) {
        Some((bytes, media_type)) => ([(header::CONTENT_TYPE, media_type)], bytes).into_response(),
        None => StatusCode::NO_CONTENT.into_response(),
    })
}

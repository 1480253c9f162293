//! What the page can ask for. A request names no file on disk, other than those that the project's library lists.

use super::{App, media};
use crate::address::Address;
use crate::edit::{Edit, Mend};
use crate::files::Refusal;
use crate::history::Way;
use crate::session::{Outcome, Session};
use crate::version::Version;
use crate::view::View;
use crate::{lock, report};
use axum::extract::{Query, State};
use axum::http::{StatusCode, header};
use axum::response::{IntoResponse, Response};
use axum::routing::{MethodFilter, MethodRouter, get, on, post};
use axum::{Json, Router};
use serde::{Deserialize, Serialize};
use std::sync::Arc;
use std::time::Duration;

/// How long a page's wait for news lasts before it is answered with none.
const PATIENCE: Duration = Duration::from_secs(25);
const PREVIEWS: usize = 4;

pub(super) type Reply = Result<Response, (StatusCode, String)>;

/// Every read's parameters; each uses a few.
#[derive(Default, Deserialize)]
#[serde(default)]
pub(super) struct Ask {
    pub version: u64,
    pub index: usize,
    pub alternative: usize,
    pub frame: u32,
    pub from: f64,
    pub to: f64,
    pub width: u32,
    /// Whether it can wait.
    pub idle: bool,
    pub blur: bool,
    /// JSON: position, then yaw, pitch and field of view. Whatever is closer to it than `near` is cut away.
    pub eye: Option<String>,
    pub near: f64,
    /// Both are JSON.
    pub target: String,
    pub mark: String,
    /// A time as a film would write it, or a file in the library.
    pub name: String,
}

type Answer = fn(&App, &Arc<Version>, &Ask) -> Reply;

#[derive(Deserialize)]
struct Change {
    base: u64,
    edit: Option<Edit>,
    mend: Option<Mend>,
    view: Option<View>,
}

pub fn routes() -> Router<Arc<App>> {
    Router::new()
        .route("/status", get(status))
        .route("/text", get(text))
        .route("/schema", get(|| async { ([(header::CONTENT_TYPE, "application/json")], shotlist::json_schema()) }))
        .route("/picture", read(media::picture))
        .route("/alternative", read(media::alternative))
        .route("/pick", read(media::pick))
        .route("/outline", read(|_, version, _| found(report::outline::outline(version))))
        .route("/levels", read(|_, v, ask| found(report::outline::levels(v, [ask.from, ask.to], ask.width as usize))))
        .route("/shot", read(|app, version, ask| found(report::shot::shot(version, ask.index, &app.reference))))
        .route("/curve", read(|_, version, ask| found(report::curve::curve(version, ask.index))))
        .route(
            "/fields",
            read(|_, version, ask| found(report::fields::fields(version, &parse::<Address>(&ask.target)?))),
        )
        .route("/findings", read(|app, version, _| found(app.chores.install(|| report::findings(version)))))
        .route("/follow", read(|app, _, ask| found(follow(app, ask.version, &parse(&ask.target)?))))
        .route("/time", read(|_, version, ask| found(version.film().time(&ask.name).map_err(invalid)?.seconds())))
        .route("/library", read(|_, version, _| found(version.workshop.project.library(&version.workshop.film))))
        .route(
            "/contents",
            read(|_, version, ask| found(report::assets::contents(version, &ask.name).map_err(invalid)?)),
        )
        .route("/voice", read(|_, version, ask| found(report::assets::voice(version, &ask.name))))
        .route("/sound", read(media::sound))
        .route("/reference", read(media::reference))
        .route("/render", read(media::progress).merge(with_version(MethodFilter::POST, media::render)))
        .route("/video", read(media::video))
        .route("/view", write(|_, session, change| session.look_at(&change.view.clone().unwrap_or_default())))
        .route("/preview", write(preview))
        .route("/edit", write(|_, session, change| session.edit(change.base, change.edit()?, change.mend)))
        .route("/undo", write(|_, session, change| session.travel(change.base, Way::Undo)))
        .route("/redo", write(|_, session, change| session.travel(change.base, Way::Redo)))
}

impl Change {
    fn edit(&self) -> Result<&Edit, Refusal> {
        self.edit.as_ref().ok_or_else(|| "the request holds no edit".to_owned().into())
    }
}

pub(super) fn invalid(cause: impl ToString) -> (StatusCode, String) {
    (StatusCode::UNPROCESSABLE_ENTITY, cause.to_string())
}

pub(super) fn parse<T: serde::de::DeserializeOwned>(text: &str) -> Result<T, (StatusCode, String)> {
    serde_json::from_str(text).map_err(invalid)
}

/// What is not there is `null`: the page may ask about something that an edit has just removed.
pub(super) fn found(value: impl Serialize) -> Reply {
    Ok(Json(value).into_response())
}

async fn off_thread(work: impl FnOnce() -> Reply + Send + 'static) -> Reply {
    let failed = |error| Err((StatusCode::INTERNAL_SERVER_ERROR, format!("the studio failed: {error}")));
    tokio::task::spawn_blocking(work).await.unwrap_or_else(failed)
}

fn read(answer: Answer) -> MethodRouter<Arc<App>> {
    with_version(MethodFilter::GET, answer)
}

/// Answers from the preview that is asked for, or else from the latest version that works.
fn with_version(method: MethodFilter, answer: Answer) -> MethodRouter<Arc<App>> {
    on(method, move |State(app): State<Arc<App>>, Query(ask): Query<Ask>| {
        off_thread(move || {
            let preview = lock(&app.previews).iter().find(|preview| preview.id == ask.version).cloned();
            let version = preview.or_else(|| app.status.borrow().version.clone());
            answer(&app, &version.ok_or((StatusCode::CONFLICT, "the film has errors".to_owned()))?, &ask)
        })
    })
}

fn write(make: fn(&App, &mut Session, &Change) -> Result<Outcome, Refusal>) -> MethodRouter<Arc<App>> {
    post(move |State(app): State<Arc<App>>, Json(change): Json<Change>| {
        off_thread(move || {
            let mut session = lock(&app.session);
            let outcome = make(&app, &mut session, &change);
            app.publish(&session);
            let outcome = outcome.map_err(|refusal| match refusal {
                Refusal::Conflict(cause) => (StatusCode::CONFLICT, cause),
                Refusal::Invalid(cause) => invalid(cause),
            })?;
            found(report::outcome(&outcome, report::status(&session.status(), &app.reference)))
        })
    })
}

fn preview(app: &App, session: &mut Session, change: &Change) -> Result<Outcome, Refusal> {
    let outcome = session.preview(change.base, change.edit()?, change.mend)?;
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
async fn status(State(app): State<Arc<App>>, Query(Seen { seen }): Query<Seen>) -> Json<report::Status> {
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
    found(bytes.map(decode))
}

/// The latest version, and where in it something from an earlier one is.
fn follow(app: &App, version: u64, target: &Address) -> (Option<u64>, Option<Address>) {
    let status = app.status.borrow().clone();
    (status.version.as_ref().map(|latest| latest.id), status.follow(version, target))
}

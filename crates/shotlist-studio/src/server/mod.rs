//! The HTTP server, and the thread that watches the film's files.

mod api;
mod guard;
mod media;
mod page;

pub use guard::Guard;

use crate::lock;
use crate::reference::Reference;
use crate::session::{Session, Status};
use crate::version::Version;
use crate::video::Video;
use crate::watcher::Watcher;
use axum::Router;
use axum::extract::{Request, State};
use axum::http::{HeaderValue, StatusCode};
use axum::middleware::{self, Next};
use axum::response::{IntoResponse, Redirect, Response};
use axum::routing::get;
use axum::serve::ListenerExt;
use std::io;
use std::net::TcpListener;

use std::sync::{Arc, Mutex, Weak};
use std::time::Duration;
use tokio::sync::watch;

/// How long a broken file is given to be written to its end before it is reported.
const GRACE: Duration = Duration::from_millis(60);

const HEADERS: [(&str, &str); 5] = [
    (
        "content-security-policy",
        "default-src 'none'; script-src 'self'; style-src 'self'; img-src 'self'; connect-src 'self'; base-uri 'none'; \
         form-action 'none'; frame-ancestors 'none'; require-trusted-types-for 'script'",
    ),
    ("referrer-policy", "same-origin"),
    ("x-content-type-options", "nosniff"),
    ("cross-origin-resource-policy", "same-origin"),
    ("cache-control", "no-store"),
];

struct App {
    session: Mutex<Session>,
    /// What pages read, so that they never wait for a reload.
    status: watch::Sender<Arc<Status>>,
    /// The latest edits that are being dragged, and are not written.
    previews: Mutex<Vec<Arc<Version>>>,
    reference: Reference,
    /// Threads for checks, thumbnails and sharp pictures, so that the picture under the pointer never queues for them.
    chores: Arc<rayon::ThreadPool>,
    video: Mutex<Option<Video>>,
}

impl App {
    fn publish(&self, session: &Session) {
        let status = session.status();
        self.status.send_if_modified(|known| std::mem::replace(known, Arc::new(status)).serial != known.serial);
    }
}

pub fn serve(listener: TcpListener, guard: Guard, session: Session, reference: Reference) -> io::Result<()> {
    let app = Arc::new(App {
        status: watch::Sender::new(Arc::new(session.status())),
        session: Mutex::new(session),
        previews: Mutex::default(),
        reference,
        chores: Arc::new(rayon::ThreadPoolBuilder::new().build().map_err(io::Error::other)?),
        video: Mutex::default(),
    });
    let watched = Arc::downgrade(&app);
    std::thread::Builder::new().name("watcher".into()).spawn(move || watch_files(&watched))?;

    let (prefix, home) = (guard.prefix(), guard.prefix() + "/");
    let router = Router::new()
        .nest(&format!("{prefix}/api"), api::routes().with_state(app))
        .route(&home, get(|| async { page::file("index.html") }))
        .route(&format!("{home}{{*name}}"), get(|name: axum::extract::Path<String>| async move { page::file(&name) }))
        .route(&prefix, get(move || async move { Redirect::temporary(&home) }))
        .fallback(|| async { StatusCode::NOT_FOUND })
        .layer(middleware::from_fn_with_state(Arc::new(guard), screen));
    listener.set_nonblocking(true)?;
    tokio::runtime::Builder::new_multi_thread().worker_threads(2).enable_all().build()?.block_on(async {
        let listener = tokio::net::TcpListener::from_std(listener)?.tap_io(|stream| _ = stream.set_nodelay(true));
        axum::serve(listener, router).await
    })
}

async fn screen(State(guard): State<Arc<Guard>>, request: Request, next: Next) -> Response {
    let mut response = match guard.admit(request.uri().path(), request.headers()) {
        Ok(()) => next.run(request).await,
        Err(cause) => (StatusCode::FORBIDDEN, cause).into_response(),
    };
    for (name, value) in HEADERS {
        response.headers_mut().insert(name, HeaderValue::from_static(value));
    }
    response
}

fn watch_files(app: &Weak<App>) {
    let mut watcher = Watcher::new();
    while let Some(app) = app.upgrade() {
        watcher.follow(lock(&app.session).files());
        watcher.wait();
        let mut session = lock(&app.session);
        if !session.is_stale() {
            continue;
        }
        session.reload();
        if !session.status().faults.is_empty() {
            std::thread::sleep(GRACE);
            if session.is_stale() {
                session.reload();
            }
        }
        app.publish(&session);
    }
}

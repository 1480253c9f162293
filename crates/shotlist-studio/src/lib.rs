//! The Shotlist editor in the browser.
//!
//! A [`Studio`] serves one film on the loopback address. The server samples, renders and rewrites the film's text; the
//! page, which is embedded in this crate, shows the results and asks for edits.
//!
//! ```no_run
//! use shotlist_studio::{Options, Studio};
//!
//! let studio = Studio::open("film.toml".as_ref(), &Options::default())?;
//! println!("{}", studio.address());
//! studio.run()?;
//! # Ok::<(), shotlist_studio::Error>(())
//! ```

mod address;
mod edit;
mod fault;
mod files;
mod history;
mod identity;
#[cfg(test)]
mod page_types;
mod picture;
mod project;
mod reference;
mod report;
mod server;
mod session;
mod spelling;
mod version;
mod video;
mod view;
mod watcher;
mod workshop;

use reference::Reference;
use session::Session;
use std::net::{Ipv4Addr, TcpListener};
use std::path::{Path, PathBuf};
use std::sync::{Mutex, MutexGuard, PoisonError};

/// How a [`Studio`] starts.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct Options {
    /// The port to listen on; 0 for any free one.
    pub port: u16,
    /// What to lay over the picture: a measured track, a folder of numbered frames, or one of each.
    pub references: Vec<PathBuf>,
    /// The film frame at which the references' frame 0 shows.
    pub reference_start: i64,
    /// How the film is to differ from its text.
    pub film: shotlist::Options,
    /// The folder whose models, sounds and fonts the page may browse and use. By default it is the film's own.
    pub project: Option<PathBuf>,
}

/// Why a studio could not start, or stopped.
#[derive(Debug, thiserror::Error)]
#[error("{0}")]
pub struct Error(String);

/// An editor that holds its port and is ready to run.
pub struct Studio {
    listener: TcpListener,
    guard: server::Guard,
    session: Session,
    reference: Reference,
}

impl Studio {
    /// Reads the film and takes the port. A film with errors opens too, and the page shows them.
    pub fn open(film: &Path, options: &Options) -> Result<Self, Error> {
        shotlist::Source::read(&shotlist::Disk, film)
            .map_err(|error| Error(format!("{}: cannot read the film: {error}", film.display())))?;
        let reference = Reference::open(&options.references, options.reference_start).map_err(Error)?;
        let project = project::Project::new(film, options.project.as_deref()).map_err(Error)?;
        let no_port = |error| Error(format!("cannot listen on port {}: {error}; try another port", options.port));
        let listener = TcpListener::bind((Ipv4Addr::LOCALHOST, options.port)).map_err(no_port)?;
        let guard = server::Guard::new(listener.local_addr().map_err(no_port)?.port()).map_err(Error)?;
        Ok(Self { listener, guard, session: Session::open(film, project, options.film.clone()), reference })
    }

    /// The page's address. It holds a token, so whoever has it can edit the film.
    pub fn address(&self) -> String {
        self.guard.address()
    }

    /// Serves until the process ends.
    pub fn run(self) -> Result<(), Error> {
        server::serve(self.listener, self.guard, self.session, self.reference)
            .map_err(|error| Error(format!("the studio stopped: {error}")))
    }
}

impl std::fmt::Debug for Studio {
    fn fmt(&self, f: &mut std::fmt::Formatter) -> std::fmt::Result {
        f.debug_struct("Studio").field("listener", &self.listener).finish_non_exhaustive()
    }
}

/// One failed request must not end the editing session.
fn lock<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}

//! The page's files, which are built into the binary.

use axum::http::{StatusCode, header};
use axum::response::{IntoResponse, Response};

macro_rules! embed {
    ($($name:literal),* $(,)?) => { &[$(($name, include_str!(concat!("../../page/", $name)))),*] };
}

const FILES: &[(&str, &str)] = embed![
    "api.js",
    "commands.js",
    "curves.js",
    "dom.js",
    "edits.js",
    "eye.js",
    "fields.js",
    "film.js",
    "findings.js",
    "handles.js",
    "icon.svg",
    "icons.js",
    "index.html",
    "inspector.js",
    "lanes.js",
    "layout.css",
    "main.js",
    "news.js",
    "panels.css",
    "probe.js",
    "retime.js",
    "scale.js",
    "schema.js",
    "screen.js",
    "sound.js",
    "source.js",
    "stage.js",
    "state.js",
    "strips.js",
    "thumbnails.js",
    "time.js",
    "timeline.css",
    "timeline.js",
    "transport.js",
    "types.js",
    "viewer.css",
    "viewer.js",
];

pub fn file(name: &str) -> Response {
    let Some((_, text)) = FILES.iter().find(|(known, _)| *known == name) else {
        return StatusCode::NOT_FOUND.into_response();
    };
    let media_type = match name.rsplit('.').next() {
        Some("js") => "text/javascript; charset=utf-8",
        Some("css") => "text/css; charset=utf-8",
        Some("svg") => "image/svg+xml",
        _ => "text/html; charset=utf-8",
    };
    ([(header::CONTENT_TYPE, media_type)], *text).into_response()
}

#[cfg(test)]
mod tests {
    #[test]
    fn every_file_of_the_page_is_built_in() {
        for entry in std::fs::read_dir(concat!(env!("CARGO_MANIFEST_DIR"), "/page")).unwrap() {
            let name = entry.unwrap().file_name().into_string().unwrap();
            assert!(name.starts_with('.') || super::file(&name).status().is_success(), "add {name} to FILES");
        }
    }
}

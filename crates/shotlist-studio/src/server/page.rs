//! The page's files, which are built into the binary.

use axum::http::{StatusCode, header};
use axum::response::{IntoResponse, Response};

static FILES: include_dir::Dir = include_dir::include_dir!("$CARGO_MANIFEST_DIR/page");

pub fn file(name: &str) -> Response {
    let Some(file) = FILES.get_file(name) else {
        return StatusCode::NOT_FOUND.into_response();
    };
    let media_type = match name.rsplit('.').next() {
        Some("js") => "text/javascript; charset=utf-8",
        Some("css") => "text/css; charset=utf-8",
        Some("svg") => "image/svg+xml",
        _ => "text/html; charset=utf-8",
    };
    ([(header::CONTENT_TYPE, media_type)], file.contents()).into_response()
}

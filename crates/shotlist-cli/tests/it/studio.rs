//! The command and its guard. The page itself is tested in a browser, by `.ci/checks/studio.sh`.

use crate::run::Folder;
use std::io::{BufRead, BufReader, Read, Write};
use std::net::{TcpListener, TcpStream};
use std::process::{Child, Stdio};

const FILM: &str = "format = 1\n[[shots]]\nname = 'only'\nlength = 1\n";

struct Running(Child);

impl Drop for Running {
    fn drop(&mut self) {
        _ = self.0.kill();
        _ = self.0.wait();
    }
}

#[test]
fn it_prints_an_address_that_alone_is_answered() {
    let folder = Folder::with_film(FILM);
    let mut command = folder.command(&["studio", ".", "--no-open"]);
    let mut studio = Running(command.stdout(Stdio::piped()).stderr(Stdio::null()).spawn().unwrap());
    let address = BufReader::new(studio.0.stdout.take().unwrap()).lines().next().unwrap().unwrap();
    let (host, token) = address.strip_prefix("http://").unwrap().split_once('/').unwrap();
    assert!(host.starts_with("127.0.0.1:") && token.len() == 33, "{address}");

    let get = |path: &str, headers: &str| {
        let (mut stream, mut reply) = (TcpStream::connect(host).unwrap(), String::new());
        write!(stream, "GET /{path} HTTP/1.1\r\n{headers}\r\nConnection: close\r\n\r\n").unwrap();
        stream.read_to_string(&mut reply).unwrap();
        reply
    };
    let (own, outline) = (format!("Host: {host}"), format!("{token}api/outline"));
    assert!(get(token, &own).contains("<title>Shotlist studio</title>"));
    assert!(get(&outline, &own).contains(r#""name":"only""#));
    for (path, headers, status) in [
        ("api/outline", own.clone(), "403"),
        (&outline, "Host: other.test".to_owned(), "403"),
        (&outline, format!("{own}\r\nOrigin: null"), "403"),
        (&format!("{token}film.toml"), own.clone(), "404"),
    ] {
        assert_eq!(get(path, &headers).split(' ').nth(1), Some(status), "{path} {headers}");
    }
}

#[test]
fn it_says_why_it_cannot_start() {
    let folder = Folder::with_film(FILM);
    let taken = TcpListener::bind("127.0.0.1:0").unwrap();
    let port = taken.local_addr().unwrap().port().to_string();
    for (args, cause) in [
        (&["missing.toml"][..], "missing.toml: cannot read the film"),
        (&["film.toml", "--port", &port], "cannot listen on port"),
        (&["film.toml", "--reference", "."], "no numbered"),
    ] {
        let ran = folder.run(&[&["studio", "--no-open"], args].concat());
        assert_eq!(ran.status, 2);
        assert!(ran.err.contains(cause), "{}", ran.err);
    }
}

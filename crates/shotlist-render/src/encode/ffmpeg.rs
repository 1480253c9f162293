//! The machine's own ffmpeg, where it has one.

use super::yuv::Yuv;
use super::{Sink, cause, key_interval};
use shotlist::Rate;
use std::ffi::OsString;
use std::io::{Read, Write};
use std::path::Path;
use std::process::{Child, Command, Stdio};
use std::thread::JoinHandle;

const COLOURS: &str =
    "-color_range tv -colorspace bt709 -color_primaries bt709 -color_trc iec61966-2-1 -chroma_sample_location left";

/// An ffmpeg that has been seen to run.
#[derive(Clone, Debug)]
pub struct Ffmpeg {
    program: OsString,
    x264: bool,
}

impl Ffmpeg {
    /// Tries a program, by its path or by a name to look for on `PATH`. `None` if it is not a working ffmpeg.
    pub fn find(program: impl Into<OsString>) -> Option<Self> {
        let program = program.into();
        let answer = Command::new(&program).args(["-hide_banner", "-encoders"]).stdin(Stdio::null()).output().ok()?;
        let encoders = String::from_utf8_lossy(&answer.stdout);
        encoders.contains(" aac ").then(|| Self { program, x264: encoders.contains(" libx264 ") })
    }

    /// Builds without x264 are common. They still add the sound.
    pub(super) fn has_x264(&self) -> bool {
        self.x264
    }

    pub(super) fn encode(&self, path: &Path, size: [u32; 2], rate: Rate) -> Result<Pipe, String> {
        let yuv = Yuv::new(size);
        let ([width, height], (frames, seconds)) = (yuv.size, rate.ratio());
        let input = format!("-f rawvideo -pix_fmt yuv420p -s {width}x{height} -framerate {frames}/{seconds} {COLOURS}");
        let output = format!("-c:v libx264 -preset veryfast -crf 18 -g {} {COLOURS}", key_interval(rate));
        let mut command = self.command();
        command.args(input.split(' ')).args(["-i", "pipe:0"]).args(output.split(' ')).stdin(Stdio::piped());
        Ok(Pipe { run: Run::start(command, path)?, yuv })
    }

    pub(super) fn add_sound(&self, video: &Path, sound: &Path, path: &Path) -> Result<(), String> {
        let mut command = self.command();
        command.arg("-i").arg(local(video)).arg("-i").arg(local(sound));
        command.args("-c:v copy -c:a aac -aac_coder fast -b:a 192k".split(' ')).stdin(Stdio::null());
        Run::start(command, path)?.finish()
    }

    fn command(&self) -> Command {
        let mut command = Command::new(&self.program);
        command.args(["-hide_banner", "-nostdin", "-xerror", "-loglevel", "error", "-y"]);
        command
    }
}

/// A path that ffmpeg cannot take for an option or an address.
fn local(path: &Path) -> OsString {
    let mut name = OsString::from("file:");
    name.push(path);
    name
}

/// A running ffmpeg, which is ended if this is dropped.
struct Run {
    child: Child,
    /// Its complaints are not kept in a file, which a full disk would leave empty.
    log: Option<JoinHandle<Vec<u8>>>,
}

impl Run {
    fn start(mut command: Command, path: &Path) -> Result<Self, String> {
        command.args(["-movflags", "+faststart", "-f", "mp4"]).arg(local(path));
        command.stdout(Stdio::null()).stderr(Stdio::piped());
        let mut child = command.spawn().map_err(|error| format!("ffmpeg did not start: {error}"))?;
        let log = child.stderr.take().map(|mut complaints| {
            std::thread::spawn(move || {
                let mut log = Vec::new();
                _ = complaints.by_ref().take(1 << 20).read_to_end(&mut log);
                // A pipe that nobody reads would fill and stall it.
                _ = std::io::copy(&mut complaints, &mut std::io::sink());
                log
            })
        });
        Ok(Self { child, log })
    }

    fn finish(&mut self) -> Result<(), String> {
        let status = self.child.wait().map_err(cause)?;
        let log = self.log.take().and_then(|log| log.join().ok()).unwrap_or_default();
        let log = String::from_utf8_lossy(&log);
        // Some versions report a full disk and still exit with 0.
        match log.lines().find(|line| !line.trim().is_empty()) {
            Some(complaint) if !status.success() || log.contains("Error") => Err(format!("ffmpeg failed: {complaint}")),
            None if !status.success() => Err(format!("ffmpeg failed ({status})")),
            _ => Ok(()),
        }
    }
}

impl Drop for Run {
    fn drop(&mut self) {
        let _ = self.child.kill();
        let _ = self.child.wait();
    }
}

pub(super) struct Pipe {
    run: Run,
    yuv: Yuv,
}

impl Sink for Pipe {
    fn write(&mut self, rgb: &[u8]) -> Result<(), String> {
        self.yuv.convert(rgb);
        match self.run.child.stdin.as_mut().map(|input| input.write_all(&self.yuv.bytes)) {
            Some(Ok(())) => Ok(()),
            _ => self.run.finish().and(Err("ffmpeg stopped early".into())),
        }
    }

    fn finish(mut self: Box<Self>) -> Result<(), String> {
        self.run.finish()
    }
}

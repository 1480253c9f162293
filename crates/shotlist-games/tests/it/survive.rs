//! What must hold of any file, however damaged. The mutation tests and the fuzzers share it.

use crate::files::dte::code::*;
use crate::files::dte::{self, Dte};
use crate::files::hex;
use crate::files::hip::{self, Hip};
use shotlist::Stage;
use shotlist_games::evil::{
    self, Archive, AssetId, AssetType, Bfbb, Event, Game, Level, Player, Readable, Scooby, View,
};
use shotlist_games::starlancer::{Command, Director, Fleet, Follower, Hog, Mission, Script, refpack};
use shotlist_games::{ByteOrder, Error, Imported};

pub fn mission() -> Vec<u8> {
    let mut dte = Dte::with_ships(5);
    let group = dte.group("Wing", &[0, 3]);
    let squad = dte.squad("All", &[group]);
    dte.curve([1, 2, 3, 4], [[1.0; 3], [90.0; 3], [2.0; 3], [3.0; 3]]).straight(2, 3, 5.0, 9.0).mark(4, 0, 0.5);
    let carried = [0x49, 0, 0x2C, 3, 0x32, 2, 0x2C, 0, 0x44, 0];
    let follow = [0x2D, 0, 0x49, 0, 0x32, 3, 0x21, 0x12];
    dte.part("main", &[&follow, &carried, START, &wait(1), &[0x27, 0, 0x23, 0, 4, 0x22, 1], &along(1, 1), STACK]);
    dte.part("more", &[WAIT_FOR_CAMERA, &along(0, 1), START]).trigger(Some(squad), 3, &[STOP]).with_room(0)
}

pub fn mission_archive() -> Vec<u8> {
    dte::hog(&[("a.dte", &dte::refpack(&[0; 216])), ("b.dte", b"short")])
}

pub fn compressed() -> Vec<u8> {
    hex("10FB000016 E041424344 050345 810000 C0000D01 FE595A")
}

pub fn small_level() -> Hip {
    Hip::level(Some("GC")).with("INTRO_FLY", &hip::fly([([0.0; 3], 0.0), ([1.0; 3], 9.0), ([2.0; 3], 20.0)]))
}

pub fn as_mission(bytes: &[u8]) {
    placed(Mission::read(bytes)).into_iter().for_each(play_mission);
}

pub fn as_compressed(bytes: &[u8]) -> Option<Vec<u8>> {
    placed(refpack::expand(bytes))
}

pub fn as_mission_archive(bytes: &[u8]) {
    if let Some(hog) = placed(Hog::read(bytes)) {
        hog.names().for_each(|name| _ = placed(Mission::from_hog(&hog, name)).map(play_mission));
    }
}

/// An asset that reads keeps every bit through its readable form.
pub fn as_asset(kind: AssetType, bytes: &[u8], order: ByteOrder) {
    let Ok(asset) = Readable::read(kind, bytes, order) else { return };
    assert_eq!(Readable::from_toml(&asset.to_toml(None)).unwrap().to_bytes(order).unwrap(), bytes);
    match &asset {
        Readable::Cam(cam) => {
            _ = loads(evil::import_cam(cam, "mutant", Game::Scooby)).map(|film| evil::export_cam(&film, 0, cam.clone()))
        }
        Readable::Fly(fly) => _ = loads(evil::import_fly(fly, "mutant")).map(|film| evil::export_fly(&film, None)),
        _ => {}
    }
}

pub fn as_readable(bytes: &[u8]) {
    if let Err(error) = Readable::from_toml(&String::from_utf8_lossy(bytes)) {
        assert!(error.line().is_some() || error.to_string().contains("type = "), "{error}");
    }
}

/// Replacing one asset by `size` bytes changes no other, and a refusal changes nothing.
pub fn as_level(bytes: &[u8], size: usize) {
    let Some(mut archive) = placed(Archive::read(bytes.to_vec())) else { return };
    archive.warnings();
    play_level(&archive);
    loads(evil::import_archive(&archive, "mutant", Game::Scooby));
    let stone = AssetId::of("STONE");
    let others = |archive: &Archive| -> Vec<Vec<u8>> {
        archive.assets().filter(|asset| asset.id() != stone).map(|asset| asset.bytes().to_vec()).collect()
    };
    let before = archive.clone();
    match archive.replace(stone, &vec![7; size]) {
        Ok(_) => {
            assert_eq!((archive.get(stone).unwrap().bytes(), others(&archive)), (&vec![7; size][..], others(&before)))
        }
        Err(_) => assert_eq!(archive.as_bytes(), before.as_bytes()),
    }
    let _ = (archive.rename(stone, "SLATE"), archive.add("MORE", AssetType::MRKR, &[0; 12]));
}

fn placed<T>(result: Result<T, Error>) -> Option<T> {
    result.inspect_err(|error| assert!(error.offset().or(error.line()).is_some(), "{error}")).ok()
}

/// An import may refuse a file, but what it writes must load and give a finite camera.
fn loads(imported: Result<Imported, Error>) -> Option<Stage> {
    let stage = crate::stage(
        &imported.inspect_err(|error| assert!(!error.to_string().contains("that loads"), "{error}")).ok()?.film,
    );
    let camera = crate::sample(&stage, 0.7).camera;
    assert!(camera.position.into_iter().chain(camera.rotation).all(f64::is_finite));
    Some(stage)
}

fn play_mission(mut mission: Mission) {
    let script = Script::scan(&mission);
    assert!(script.errors().iter().all(|error| error.offset().is_some()));
    let (mut director, mut fleet) = (Director::new(&mission), Fleet::new(&mission));
    for instruction in script.routines().iter().flat_map(|routine| &routine.instructions) {
        match instruction.command {
            Command::Start(shot) | Command::Stack(shot) => director.start(shot, &mut fleet),
            Command::Follow(_, order) => {
                let frame = Follower::new(&mission, order, &fleet).step(u16::MAX);
                assert!(frame.iter().flat_map(|frame| frame.goal).all(f32::is_finite));
            }
            _ => continue,
        }
        for frame in [1, 30, u16::MAX].into_iter().filter_map(|dt| director.step(dt, &mut fleet)) {
            assert!(frame.pose.position.into_iter().chain(frame.pose.angles.forward()).all(f32::is_finite));
        }
    }
    if let Some(film) = loads(shotlist_games::starlancer::import(&mission, &script, "mutant")) {
        let written_back = shotlist_games::starlancer::export(&film, &mission).map(|exported| exported.made);
        assert!(mission.curves().is_empty() || written_back.unwrap().as_bytes() == mission.as_bytes());
    }
    if let Some(mut curve) = mission.curves().first().copied() {
        curve.to[0] += 1.0;
        let _ =
            (mission.set_curve(0, curve), mission.add_curve(curve), mission.add_point(curve.to, Default::default()));
    }
}

fn play_level(archive: &Archive) {
    let mut level = Level::new();
    if level.add_archive(archive).is_err() {
        return;
    }
    let mut views = Vec::new();
    let (mut bfbb, mut scooby) =
        (Bfbb::new(level.clone(), View::default()), Scooby::new(level, AssetId::of("HALL_CAM")).ok());
    for asset in archive.assets() {
        for kind in [Event::RUN, Event::END_CONVERSATION, Event::START_CONVERSATION, Event::ON] {
            bfbb.send(Event::new(kind, asset.id()));
            views.push(bfbb.step(0.3));
            views.extend(scooby.as_mut().map(|game| {
                game.send(Event::new(kind, asset.id()));
                game.step(0.3, &Player::at([1.0; 3]))
            }));
        }
    }
    assert!(views.iter().flat_map(|view| [view.position(), view.forward()]).flatten().all(f32::is_finite));
}

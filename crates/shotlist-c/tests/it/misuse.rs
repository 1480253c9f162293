use crate::*;
use ShotlistStatus::*;
use std::ptr::{null, null_mut};

const FILM: &str = "actors.ship.position = [0, 0, -5]\nshots = [{ name = 'only', length = 1 }]";

#[test]
fn null_pointers_are_errors() {
    let (stage, mut handle) = (stage(FILM), 7);
    let (frame, player) = unsafe { (made(|out| shotlist_frame_new(stage, out)), made(|out| shotlist_player_new(out))) };
    let statuses = unsafe {
        [
            shotlist_film_open(null(), &mut handle),
            shotlist_film_parse(c"".as_ptr(), null_mut()),
            shotlist_film_load(c"a.toml".as_ptr(), None, null_mut(), &mut handle),
            shotlist_prepare(film(FILM), null(), 2, &mut handle),
            shotlist_film_info(stage, null_mut()),
            shotlist_film_count(stage, 0, null_mut()),
            shotlist_film_find(stage, 0, null(), &mut 0),
            shotlist_frame_actor(frame, 0, null_mut()),
            shotlist_player_set_gameplay(player, null()),
            shotlist_player_report(player, c"ship".as_ptr(), 0.0, null()),
            shotlist_player_update(player, 0.0, None, null_mut(), null_mut()),
            shotlist_player_poll(player, null_mut()),
            shotlist_pose_to_engine(0, null(), &mut ShotlistPose::default()),
        ]
    };
    assert_eq!((statuses, handle), ([NullPointer; 13], 0));
}

#[test]
fn stale_and_mistaken_handles_are_errors_and_what_was_made_lives_on() {
    let stage = stage(FILM);
    let frame = made(|out| unsafe { shotlist_frame_new(stage, out) });
    assert_eq!((shotlist_sample(stage, 0.0), error().as_str()), (BadHandle, "expected a frame, found a stage"));
    ok(shotlist_free(stage));
    ok(shotlist_sample(frame, 0.5));
    ok(shotlist_free(frame));
    let statuses =
        [shotlist_sample(frame, 0.0), shotlist_free(frame), shotlist_free(0), shotlist_player_stop(u64::MAX)];
    assert_eq!(statuses, [BadHandle; 4]);
}

#[test]
fn bad_numbers_indices_and_sizes_are_errors() {
    let stage = stage(FILM);
    let (frame, player) = unsafe { (made(|out| shotlist_frame_new(stage, out)), made(|out| shotlist_player_new(out))) };
    let statuses = unsafe {
        [
            shotlist_sample(frame, f64::NAN),
            shotlist_frame_actor(frame, 1, &mut blank()),
            shotlist_frame_actor(frame, 0, &mut ShotlistActor { size: 0, ..blank() }),
            shotlist_film_count(stage, 99, &mut 0),
            shotlist_film_find(stage, 0, c"caf\xe9".as_ptr(), &mut 0),
            shotlist_player_set_rate(player, f64::INFINITY),
            shotlist_player_set_gameplay(player, &blank()),
            shotlist_player_start(player, stage, &ShotlistReel { at_end: 3, ..blank() }),
            shotlist_length_to_engine(3, 1.0, &mut 0.0),
        ]
    };
    assert_eq!(statuses, [BadArgument; 9]);
    assert_eq!(unsafe { shotlist_frame_view(player, &mut blank()) }, NotFound);
    ok(shotlist_sample(frame, -1e300));
}

#[test]
fn a_bad_film_names_its_line_and_the_fix() {
    let toml = c"format = 1\n[[shots]]\nname = 'a'\nlength = 1\nlens.fvo = 3";
    assert_eq!(unsafe { shotlist_film_parse(toml.as_ptr(), &mut 0) }, BadFilm);
    assert!(error().contains("film.toml:5") && error().contains("`fov`"), "{}", error());
}

#[test]
fn a_struct_from_a_later_release_keeps_its_tail() {
    #[repr(C)]
    struct Longer(ShotlistFilmInfo, u64);
    let mut longer = Longer(blank::<Longer>().0, 42);
    ok(unsafe { shotlist_film_info(film(FILM), (&raw mut longer).cast()) });
    assert_eq!((longer.0.size as usize, longer.0.frame_count, longer.1), (size_of::<Longer>(), 24, 42));
}

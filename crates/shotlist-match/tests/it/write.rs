use crate::film::stage;
use crate::{FRAME_WIDTH, near, row, track, view};
use shotlist::{Rate, Time};
use shotlist_match::{Beats, Goal, Line, Placement, Survey, Timing};

/// Both kinds of fit to a subject that crosses the frame 100 m away, from frame 500 of its track.
fn placements(timing: Timing) -> [Placement; 2] {
    let rows = (0..25).map(|frame| {
        let x = 0.02 * (frame - 12) as f64;
        row(500 + frame, [0.5 + x, 0.5], 0.1 / (FRAME_WIDTH * (x * FRAME_WIDTH).hypot(1.0)))
    });
    let mut survey = Survey::default();
    survey.length = Some(10.0);
    let (sightings, goal) = (track(rows).sightings(&survey, &view).unwrap(), Goal::default());
    [
        Beats::fit(&sightings, &goal).unwrap().placement(&timing),
        Line::fit(&sightings, &goal).unwrap().placement(&timing),
    ]
}

const HEAD: &str = "# one\nformat = 1 # two\n[actors.\"the ship\"]\n[actors.other]\n";
const SHOTS: &str = "[[shots]]\nname = 'first'\nlength = 1\n\n# three\n[[shots]]\nname = 'second'\nlength = 2\n";

#[track_caller]
fn assert_placed(film: &str) {
    let stage = stage(film);
    let mut frame = stage.frame();
    stage.sample(Time::from_seconds(1.75), &mut frame);
    near(frame.screen(stage.film().actor("the ship").unwrap()).unwrap()[0], 0.62, 0.004);
}

#[test]
fn a_placement_can_be_pasted_in_frames_or_seconds() {
    for placement in [None, Rate::new(24, 1)].into_iter().flat_map(|rate| placements(Timing::new(500.0, rate))) {
        assert_placed(&format!("{HEAD}{SHOTS}{}", placement.to_toml("the ship")));
    }
}

#[test]
fn writing_keeps_every_comment_however_the_position_was_spelt() {
    let spellings = [
        "",
        "actors.other.position = [1, 2, 3] # four\n",
        "# four\nactors.'the ship'.position = [0, 0, -5] # five\nactors.'the ship'.visible = true # six\n",
        "actors.'the ship'.position.screen = [ # four\n  { at = 0, x = 0, y = 0, range = 9 }, # five\n  # six\n]\n\
         actors.'the ship'.position.spline = 'step' # seven\n",
        "actors = { 'the ship' = { visible = true, position.keys = [ # four\n{ at = 0, value = [0, 0, 0] }] } } # five\n",
        "actors = { other = { visible = true } } # four\n",
        "[shots.actors.other] # four\nvisible = true\n",
        "# four\n[shots.actors.'the ship'] # five\nposition = { follow = 'other' } # six\n",
        "# four\n[shots.actors.'the ship'.position] # five\nfollow = 'other' # six\n[shots.lens] # seven\nfov = 45\n",
        "[[shots.actors.'the ship'.position.keys]] # four\nat = 0 # five\nvalue = [0, 0, 0]\n",
    ];
    let films = spellings.map(|spelling| format!("{HEAD}{SHOTS}{spelling}# end\n"));
    let inline = "format = 1 # one\nshots = [{ name = 'a', length = 1 }, # two\n{ name = 'b', length = 2 }]\n[actors.'the ship']\n";
    for placement in placements(Timing::new(500.0, None)) {
        for film in films.iter().map(String::as_str).chain([inline]) {
            let written = placement.write_into(film, 1, "the ship").unwrap();
            assert_placed(&written);
            for comment in film.lines().filter_map(|line| Some(&line[line.find('#')?..])) {
                assert_eq!(written.matches(comment).count(), 1, "{comment} in\n{written}");
            }
            assert!(film == inline || written.starts_with(&format!("{HEAD}{SHOTS}")), "{written}");
            let windows = placement.write_into(&film.replace('\n', "\r\n"), 1, "the ship").unwrap();
            assert_eq!(windows, written.replace('\n', "\r\n"));
        }
    }
}

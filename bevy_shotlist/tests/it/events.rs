use crate::*;

const FILM: &str = r#"
    title = "Raid"
    cues = { horn.at = [0, 0.3], door = { at = 1.7, story = true } }
    paths.run = { points = [[0, 0, 0], [0, 0, -10]], markers = [{ name = "halfway", at = 0.5 }] }
    actors.guard.position = [1, 0, 0]
    [[shots]]
    name = "one"
    length = 1
    camera.position.path = "run"
    [[shots]]
    name = "two"
    length = 1
    hold = "guard"
"#;

#[test]
fn every_event_arrives_once_as_a_message_and_to_observers() {
    #[derive(Resource, Default)]
    struct Read(Vec<String>);
    let mut game = Game::new(FILM);
    let read =
        |mut events: MessageReader<CutsceneEvent>, mut read: ResMut<Read>| read.0.extend(events.read().map(describe));
    game.app.init_resource::<Read>().add_systems(Update, read);
    game.play(|film| film);
    game.run(3.0);
    let expected = [
        "0 Cut one",
        "0 Cue horn",
        "0.3 Cue horn",
        "0.5 Marker halfway",
        "1 Cut two",
        "1 Hold guard",
        "1.7 Cue door",
        "2 End Raid",
        "2 Release guard",
        "2 Finished(Ended) Raid",
    ];
    assert_eq!(game.heard(), expected);
    assert_eq!(game.app.world().resource::<Read>().0, expected);
}

#[test]
fn a_hold_is_a_component_and_input_is_off_until_the_film_ends() {
    let mut game = Game::new(FILM);
    let guard = game.spawn((Name::new("guard"), Transform::IDENTITY));
    let state = |game: &mut Game| {
        (game.get::<Held>(guard).is_some(), game.app.world_mut().run_system_cached(accepts_input).unwrap())
    };
    assert_eq!(state(&mut game), (false, true));
    game.play(|film| film.blend_out(Blend::new(1.0)));
    for expected in [(false, false), (true, false), (false, true)] {
        assert_eq!(state(&mut game), expected);
        game.run(1.0);
    }
    game.play(Cutscene::keep_input);
    assert_eq!(state(&mut game), (false, true));
}

#[test]
fn skipping_fires_the_story_cues_of_the_whole_queue() {
    let mut game = Game::new(FILM);
    game.play(|film| film);
    let again = game.film.clone();
    game.director().queue(again);
    game.director().skip();
    game.app.update();
    let skipped = ["1.7 Cue door", "2 Finished(Skipped) Raid"];
    assert_eq!(game.heard()[2..], [skipped, skipped].concat());
    assert!(!game.director().is_playing());
}

#[test]
fn a_film_started_by_an_observer_takes_over_in_the_same_frame() {
    let mut game = Game::new(FILM);
    let next = Cutscene::new(game.film.clone()).shot("two");
    game.app.add_observer(move |event: On<CutsceneEvent>, mut director: ResMut<Director>| {
        if event.is_cue("horn") && event.time > 0.0 {
            director.play(next.clone());
        }
    });
    game.play(|film| film);
    game.run(0.375);
    assert_eq!(game.heard()[3..], ["0.375 Finished(Stopped) Raid", "1 Cut two", "1 Hold guard"]);
}

#[test]
fn a_film_that_cannot_play_still_finishes() {
    for text in ["shots = 3", "include = ['../outside.toml']", FILM] {
        let mut game = Game::new(text);
        game.play(|film| film.shot("three"));
        assert_eq!(game.heard(), ["0 Finished(Abandoned)"]);
        assert!(!game.director().is_playing());
    }
}

use crate::*;
use shotlist::{Disk, LiveLine, Options};

/// One of the scripted examples, cooked, with nothing beside it but its models.
fn cooked(film: &str) -> Game {
    let (example, assets) = (std::path::Path::new("../examples/parcel"), shotlist_scene::Assets::new());
    let cooked = shotlist_cooked::cook(&example.join(film), &Disk, &assets, None).unwrap().film;
    let names = ["hale", "odile", "parcel", "room", "stool", "wren"].map(|name| format!("models/{name}.glb"));
    let models = names.each_ref().map(|name| std::fs::read(example.join(name)).unwrap());
    let files = names.iter().zip(&models).map(|(name, bytes)| (name.as_str(), &bytes[..]));
    Game::with_files("", &Vec::from_iter(files.chain([("a.shotlist", &cooked[..])])))
}

#[test]
fn a_cooked_scene_poses_its_characters_and_waits_for_a_choice_in_the_players_language() {
    let mut game = cooked("film.toml");
    game.app.world_mut().resource_mut::<Preferences>().language = Some("fr-CA".into());
    game.play(|film| film);
    game.run(2.0);
    let director = game.director();
    let (stage, frame) = (director.stage().unwrap(), director.frame().unwrap());
    let hand = stage.bone(frame, stage.film().actor("wren").unwrap(), "right-hand").unwrap().position;
    let hand = bevy::math::DVec3::from(hand).as_vec3();
    assert!(game.all::<GlobalTransform>().iter().any(|node| node.translation().distance(hand) < 1e-4));

    game.director().skip();
    game.run(1.0);
    let director = game.director();
    assert_eq!(director.stage().unwrap().film().language(), Some(1));
    assert_ne!(director.player().unwrap().choice().unwrap().options[0].text, "Hand it over");
    game.director().choose("give").unwrap();
    game.run(0.5);
    game.director().skip();
    game.run(0.5);
    let count = |what: &str| game.heard().iter().filter(|event| event.contains(what)).count();
    assert_eq!(["Offer gently", "Choice give", "Cue delivered", "Finished"].map(count), [1; 4]);
    near(game.position(game.camera), [0.0, 2.0, 9.0]);
}

#[test]
fn a_live_line_is_said_until_it_is_hushed() {
    let mut game = cooked("live.toml");
    game.play(|film| film.options(Options::new()));
    game.director().say(LiveLine::new("hale", "Next!").until_told()).unwrap();
    game.run(5.0);
    assert!(game.director().player().unwrap().is_speaking());
    game.director().hush();
    game.run(0.25);
    assert!(!game.director().player().unwrap().is_speaking());
}

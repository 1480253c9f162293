use crate::*;

#[test]
fn saving_the_film_or_an_include_shows_at_once_and_a_broken_save_changes_nothing() {
    let film = |z: i32| {
        format!(
            "include = ['set.toml']\ncues.horn.at = 0.5\ncamera.position = [0, 0, {z}]\nshots = [{{ name = 'a', length = 1 }}]"
        )
    };
    let mut game = Game::with_files(&film(5), &[("set.toml", b"actors.ship.position = [1, 0, 0]")]);
    let ship = game.spawn((Name::new("ship"), Transform::IDENTITY));
    let save = |game: &Game, name: &str, text: &str| std::fs::write(game.folder.path().join(name), text).unwrap();
    game.play(|film| film);
    game.run(0.5);
    game.director().pause();

    save(&game, "set.toml", "actors.ship.position = [2, 0, 0]");
    game.wait_for(|game| game.position(ship).x == 2.0);

    save(&game, "film.toml", "format = 1\nshots = [");
    game.wait_for(|game| game.app.world().resource::<AssetServer>().load_state(&game.film).is_failed());
    near(game.position(game.camera), [0.0, 0.0, 5.0]);

    save(&game, "film.toml", &format!("format = 1\n{}", film(8)));
    game.wait_for(|game| game.position(game.camera).z == 8.0);
    assert_eq!(game.director().frame().unwrap().time.seconds(), 0.5);

    game.director().resume();
    game.run(1.0);
    assert_eq!(game.heard(), ["0 Cut a", "0.5 Cue horn", "1 End", "1 Finished(Ended)"]);
    near(game.position(game.camera), [0.0, 2.0, 9.0]);
}

#[test]
fn a_save_that_loses_the_playing_shot_is_refused_once() {
    let film = |shot: &str, z: i32| {
        format!("actors.ship.size = 1\ncamera.position = [0, 0, {z}]\nshots = [{{ name = '{shot}', length = 1 }}]")
    };
    let mut game = Game::new(&film("a", 5));
    game.play(|film| film.shot("a").at_end(AtEnd::Hold));
    std::fs::write(game.folder.path().join("film.toml"), format!("format = 1\n{}", film("b", 8))).unwrap();
    game.wait_for(|game| {
        let loaded = game.app.world().resource::<Assets<FilmAsset>>().get(&game.film);
        loaded.is_some_and(|loaded| loaded.film().shot("b").is_some())
    });
    // The watcher may report one save twice, so what is awaited is two frames running with the same set.
    game.wait_for(|game| {
        let ship = game.director().actor("ship");
        game.app.update();
        ship.is_some() && game.director().actor("ship") == ship
    });
    near(game.position(game.camera), [0.0, 0.0, 5.0]);
}

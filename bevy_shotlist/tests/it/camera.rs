use crate::*;
use bevy::anti_alias::taa::TemporalAntiAliasing;
use bevy::camera::Exposure;
use bevy::post_process::dof::DepthOfField;
use bevy::post_process::motion_blur::MotionBlur;

const FILM: &str = r#"
    aspect = "4:3"
    actors.ball = { shape = { sphere = 1 }, light = { intensity = 2 } }
    camera.position = [10, 0, 0]
    lens = { fov = 20, focus = 4, f_number = 2, exposure = 1.5, shutter = 0.0625 }
    shots = [{ name = "one", length = 1 }, { name = "two", length = 1 }]
"#;

/// Every component that the camera has, with the values of those that a film drives.
fn snapshot(game: &Game) -> String {
    let camera = game.app.world().entity(game.camera);
    let mut components = camera.archetype().components().to_vec();
    components.sort();
    let values = (camera.get::<Transform>(), camera.get::<GlobalTransform>(), camera.get::<Projection>());
    let post = (camera.get::<Exposure>().map(|own| own.ev100), camera.get::<MotionBlur>().map(|own| own.shutter_angle));
    format!("{components:?} {values:?} {post:?} {:?}", camera.get::<bevy::core_pipeline::tonemapping::Tonemapping>())
}

#[test]
fn finishing_skipping_and_stopping_all_restore_the_camera_and_clear_the_set() {
    let mut game = Game::new(FILM);
    game.app.world_mut().entity_mut(game.camera).insert(Exposure { ev100: 7.0 });
    game.app.update();
    let (before, entities) = (snapshot(&game), game.all::<Transform>().len());
    let ways: [fn(Cutscene) -> Cutscene; 3] =
        [|film| film, |film| film.blend_out(Blend::new(0.5)), Cutscene::standalone];
    for way in ways {
        for ending in [Director::resume, Director::skip, Director::stop] {
            game.play(way);
            game.run(0.5);
            assert_ne!(snapshot(&game), before);
            ending(&mut game.director());
            game.run(2.25);
            assert_eq!((snapshot(&game), game.all::<Transform>().len()), (before.clone(), entities));
        }
    }
}

#[test]
fn the_lens_is_driven_and_history_is_reset_only_at_cuts() {
    let mut game = Game::new(FILM);
    let camera = game.camera;
    game.app.world_mut().entity_mut(camera).insert((
        Exposure { ev100: 7.0 },
        MotionBlur::default(),
        TemporalAntiAliasing::default(),
    ));
    game.play(|film| film);
    let focus = game.get::<DepthOfField>(camera).unwrap();
    assert_eq!((focus.focal_distance, focus.aperture_f_stops, focus.sensor_height), (4.0, 2.0, 0.024));
    assert_eq!(game.get::<Exposure>(camera).unwrap().ev100, 5.5);
    for step in 0..=16 {
        let reset = std::mem::take(&mut game.app.world_mut().get_mut::<TemporalAntiAliasing>(camera).unwrap().reset);
        assert_eq!(reset, step % 8 == 0, "step {step}");
        assert_eq!(
            game.get::<MotionBlur>(camera).unwrap().shutter_angle,
            if step == 0 || step == 8 { 0.0 } else { 0.5 }
        );
        game.app.update();
    }
}

#[test]
fn it_blends_from_the_games_camera_and_back_to_where_the_game_has_moved_it() {
    let mut game = Game::new(FILM);
    game.play(|film| film.blend_in(Blend::new(1.0)).blend_out(Blend::new(1.0)));
    near(game.position(game.camera), [0.0, 2.0, 9.0]);
    game.run(0.5);
    near(game.position(game.camera), [5.0, 1.0, 4.5]);
    game.app.add_systems(Update, |mut camera: Single<&mut Transform, With<Camera>>| camera.translation.y += 1.0);
    game.run(2.0);
    near(game.position(game.camera), [5.0, 9.0, 4.5]);
    game.run(0.5);
    near(game.position(game.camera), [0.0, 22.0, 9.0]);
}

#[test]
fn despawning_the_camera_abandons_the_film() {
    let mut game = Game::new(FILM);
    game.play(|film| film);
    game.app.world_mut().despawn(game.camera);
    game.run(0.25);
    assert_eq!(game.heard(), ["0 Cut one", "0 Finished(Abandoned)"]);
    assert!(game.all::<Transform>().is_empty());
}

use crate::*;
use bevy_shotlist::shotlist::{Film, Time};

const PASS: &str = r#"
    aspect = 2
    actors.ship.shape = { box = [20, 6, 60] }
    actors.buoy.position = [3, 1, -40]
    [[shots]]
    name = "approach"
    length = 1
    lens.fov.keys = [{ at = 0, value = 50 }, { at = 1, value = 20 }]
    camera.aim = { yaw = -4, roll = 15 }
    actors.ship.position.screen = [{ at = 0, x = 0.2, y = 0.3, range = "4km" }, { at = 1, x = 0.6, y = 0.45, range = 400 }]
    [[shots]]
    name = "chase"
    length = 1
    camera.position = { follow = "ship", offset = [-30, 10, 300], lag = 0.4 }
    camera.aim = { look_at = "ship", screen = [0.7, 0.4] }
    actors.ship.position.keys = [{ at = 0, value = [0, 0, -100] }, { at = 1, value = [50, 0, -200] }]
"#;

#[test]
fn spawned_and_bound_actors_project_where_sample_says_under_any_anchor_and_fit() {
    for (fit, top, height) in [("bars", 100.0, 400.0), ("height", 0.0, 600.0)] {
        let text = format!("fit = '{fit}'\n{PASS}");
        let stage = Film::parse(&format!("format = 1\n{text}")).unwrap().prepare(&()).unwrap();
        let (mut game, mut frame) = (Game::new(&text), stage.frame());
        let askew = |x| Transform::from_xyz(x, 5.0, -20.0).with_rotation(Quat::from_euler(EulerRot::YXZ, x, 0.3, 0.1));
        let (anchor, raft, boom) = (game.spawn(askew(100.0)), game.spawn(askew(7.0)), game.spawn(askew(-2.0)));
        let buoy = game.spawn((Name::new("buoy"), Transform::IDENTITY, ChildOf(raft)));
        game.app.world_mut().entity_mut(game.camera).insert(ChildOf(boom));
        game.play(|film| film.anchor(anchor));
        let ship = game.director().actor("ship").unwrap();
        for step in 0..16 {
            stage.sample(Time::from_seconds(f64::from(step) / 8.0), &mut frame);
            for (actor, entity) in [ship, buoy].into_iter().enumerate() {
                let [x, y] = frame.screen(actor).unwrap().map(|share| share as f32);
                let expected = Vec2::new(400.0 + (x - 0.5) * 2.0 * height, top + y * height);
                let found = game.pixel(game.position(entity));
                assert!(found.distance(expected) < 0.05, "{fit}, step {step}: expected {expected}, found {found}");
            }
            game.app.update();
        }
    }
}

#[test]
fn a_subject_moved_this_frame_is_framed_this_frame() {
    let mut game = Game::new(
        "aspect = '4:3'\nactors.hero.live = true\n\
         camera = { position = [0, 2, 10], aim = { look_at = 'hero', screen = [0.25, 0.6] } }\n\
         shots = [{ name = 'a', length = 2 }]",
    );
    let hero = game.spawn(Transform::IDENTITY);
    game.app.add_systems(Update, move |mut places: Query<&mut Transform>| {
        places.get_mut(hero).unwrap().translation.x += 1.0
    });
    game.play(|film| film.cast("hero", hero));
    for step in 1..6 {
        near(game.position(hero), [step as f32, 0.0, 0.0]);
        assert!(game.pixel(game.position(hero)).distance(Vec2::new(200.0, 360.0)) < 0.05);
        game.app.update();
    }
}

#[test]
fn a_standalone_film_is_exact_an_astronomical_unit_from_its_origin() {
    let mut game = Game::new(
        "aspect = '4:3'\ncamera.position = ['1au', 0, 0]\n\
         actors.bolt.position.screen = [{ at = 0, x = 0.3, y = 0.8, range = 0.5 }]\n\
         shots = [{ name = 'a', length = 1 }]",
    );
    game.play(Cutscene::standalone);
    let bolt = game.director().actor("bolt").unwrap();
    assert!(game.pixel(game.position(bolt)).distance(Vec2::new(240.0, 480.0)) < 0.1);
}

#[test]
fn a_compensated_rig_keeps_its_size_on_screen_through_a_zoom() {
    let mut game = Game::new(
        "lens.fov.keys = [{ at = 0, value = 60 }, { at = 1, value = 20 }]\n\
         actors.rig = { parent = 'camera', compensate = { fov = 60 } }\n\
         actors.tool = { parent = 'rig', position = [0.1, -0.05, -0.5], aim = { yaw = 40 } }\n\
         shots = [{ name = 'a', length = 2 }]",
    );
    game.play(|film| film);
    let tool = game.director().actor("tool").unwrap();
    let tip = |game: &Game| game.pixel(game.get::<GlobalTransform>(tool).unwrap().transform_point(Vec3::splat(0.1)));
    let wide = tip(&game);
    game.run(1.0);
    assert!(tip(&game).distance(wide) < 0.05, "{wide} became {}", tip(&game));
}

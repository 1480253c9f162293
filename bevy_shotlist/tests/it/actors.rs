use crate::*;
use bevy::animation::animation_curves::{AnimatableCurve, AnimatableKeyframeCurve};
use bevy::animation::{AnimatedBy, AnimationTargetId, animated_field};

/// One triangle and a lamp, on a node that the clip `rise` lifts by 4 m in 2 s.
const MODEL: &str = r#"{
  "asset": { "version": "2.0" }, "scene": 0, "scenes": [{ "nodes": [0] }],
  "extensionsUsed": ["KHR_lights_punctual"], "extensions": { "KHR_lights_punctual": { "lights": [{ "type": "point" }] } },
  "nodes": [{ "name": "arm", "mesh": 0, "extensions": { "KHR_lights_punctual": { "light": 0 } } }],
  "meshes": [{ "primitives": [{ "attributes": { "POSITION": 0 } }] }],
  "animations": [{ "name": "rise", "samplers": [{ "input": 1, "output": 2 }],
                   "channels": [{ "sampler": 0, "target": { "node": 0, "path": "translation" } }] }],
  "buffers": [{ "uri": "robot.bin", "byteLength": 68 }], "bufferViews": [{ "buffer": 0, "byteLength": 68 }],
  "accessors": [
    { "bufferView": 0, "componentType": 5126, "type": "VEC3", "count": 3, "min": [0, 0, 0], "max": [1, 1, 0] },
    { "bufferView": 0, "componentType": 5126, "type": "SCALAR", "count": 2, "byteOffset": 36, "min": [0], "max": [2] },
    { "bufferView": 0, "componentType": 5126, "type": "VEC3", "count": 2, "byteOffset": 44 }
  ]
}"#;

fn with_robot(film: &str) -> Game {
    let numbers = [0u8, 0, 0, 1, 0, 0, 0, 1, 0, 0, 2, 0, 0, 1, 0, 4, 1].map(|number| f32::from(number).to_le_bytes());
    Game::with_files(film, &[("robot.gltf", MODEL.as_bytes()), ("robot.bin", numbers.as_flattened())])
}

#[test]
fn a_spawned_model_is_turned_and_posed_from_its_first_frame() {
    let film = "actors.robot = { model = 'robot.gltf', clips = [{ clip = 'rise', offset = 0.5 }] }\nshots = [{ name = 'a', length = 2 }]";
    let mut game = with_robot(film);
    game.play(|film| film);
    let world = game.app.world_mut();
    let (arm, _) = world.query::<(Entity, &Name)>().iter(world).find(|(_, name)| name.as_str() == "arm").unwrap();
    near(game.position(arm), [0.0, 1.0, -1.0]);
    game.run(1.0);
    near(game.position(arm), [0.0, 3.0, -1.0]);
}

#[test]
fn a_model_is_turned_once_however_the_game_loads_it_and_a_spawned_ones_lamps_are_off() {
    for (setting, is_bound) in [("", true), (ROTATED, true), (ROTATED, false)] {
        let mut game = with_robot(&format!(
            "{setting}\nactors.robot = {{ model = 'robot.gltf', clips = 'rise' }}\nshots = [{{ name = 'a', length = 2 }}]"
        ));
        if is_bound {
            let scene = WorldAssetRoot(game.app.world().load_asset("robot.gltf#Scene0"));
            game.spawn((Name::new("robot"), scene));
            game.wait_for(|game| !game.all::<Mesh3d>().is_empty());
        }
        game.play(|film| film);
        game.run(0.5);
        let world = game.app.world_mut();
        let (arm, _) = world.query::<(Entity, &Name)>().iter(world).find(|(_, name)| name.as_str() == "arm").unwrap();
        near(game.position(arm), [0.0, 1.0, -1.0]);
        assert_eq!(game.all::<PointLight>().len(), usize::from(is_bound));
    }
}

/// A game whose hero has a graph of its own, in which `rise` moves an arm along X at 4 m a second.
fn with_graph(clips: &str) -> (Game, [Entity; 2], AnimationNodeIndex) {
    let mut game = with_robot(&format!(
        "actors.hero = {{ model = 'robot.gltf', clips = {clips} }}\nshots = [{{ name = 'a', length = 3 }}]"
    ));
    let (target, mut clip) = (AnimationTargetId::from_name(&Name::new("arm")), AnimationClip::default());
    let keys = AnimatableKeyframeCurve::new([(0.0, Vec3::ZERO), (2.0, 8.0 * Vec3::X)]).unwrap();
    clip.add_curve_to_target(target, AnimatableCurve::new(animated_field!(Transform::translation), keys));
    let (graph, rise) = AnimationGraph::from_clip(game.app.world_mut().add_asset(clip));
    let graph = AnimationGraphHandle(game.app.world_mut().add_asset(graph));
    let clips = Clips::from_iter([("rise", rise)]);
    let hero = game.spawn((Name::new("hero"), Transform::IDENTITY, AnimationPlayer::default(), graph, clips));
    let arm = game.spawn((Transform::IDENTITY, target, AnimatedBy(hero), ChildOf(hero)));
    game.run(0.25);
    (game, [hero, arm], rise)
}

#[test]
fn a_clip_fades_into_itself_whatever_the_games_transitions_want() {
    let (mut game, [hero, arm], rise) = with_graph("[{ clip = 'rise' }, { clip = 'rise', at = 1, fade = 1 }]");
    let (mut transitions, graph) = (AnimationTransitions::new(), game.all::<AnimationGraphHandle>());
    transitions.play(&mut AnimationPlayer::default(), rise, Duration::ZERO);
    game.app.world_mut().entity_mut(hero).insert(transitions);
    game.play(|film| film);
    game.run(1.5);
    near(game.position(arm), [0.5 * (6.0 + 2.0), 0.0, 0.0]);
    game.director().stop();
    game.run(0.25);
    assert!(game.get::<AnimationTransitions>(hero).is_some() && game.all::<AnimationGraphHandle>() == graph);
}

#[test]
fn a_bound_actor_plays_the_games_own_graph_which_is_then_put_back() {
    let (mut game, [hero, arm], rise) = with_graph("'rise'");
    game.play(|film| film);
    game.run(2.5);
    near(game.position(arm), [2.0, 0.0, 0.0]);
    game.run(1.0);
    assert!(!game.get::<AnimationPlayer>(hero).unwrap().is_playing_animation(rise));
}

#[test]
fn the_games_entities_are_not_drawn_twice_and_are_left_where_a_skip_puts_them() {
    let mut game = Game::new(
        "actors.moon = { world = 'luna', shape = { sphere = 1 } }\n\
         actors.gate = { shape = { sphere = 1 }, visible = false, scale = 3, position.keys = [{ at = 0, value = [0, 0, 0] }, { at = 9, value = [0, 4, 0] }] }\n\
         camera.aim.look_at = 'moon'\nshots = [{ name = 'a', length = 9 }]",
    );
    let gate = game.spawn((Name::new("gate"), Transform::from_scale(Vec3::splat(2.0)), Visibility::Visible));
    let moon = game.spawn((Name::new("luna"), Transform::from_xyz(50.0, 20.0, -3.0)));
    game.play(|film| film);
    assert!(game.pixel(game.position(moon)).distance(DISPLAY / 2.0) < 0.05);
    assert_eq!(game.all::<Mesh3d>().len(), 1, "the backdrop alone");
    let state = |game: &Game| (game.get::<Transform>(gate).unwrap().scale.x, *game.get::<Visibility>(gate).unwrap());
    assert_eq!(state(&game), (6.0, Visibility::Hidden));
    game.director().skip();
    game.app.update();
    near(game.position(gate), [0.0, 4.0, 0.0]);
    assert_eq!(state(&game), (2.0, Visibility::Visible));
}

#[test]
fn only_a_shot_that_sets_a_key_adds_one_to_the_games_lights() {
    let mut game = Game::new(
        "shots = [{ name = 'a', length = 1 }, { name = 'b', length = 1, light = { key = { direction = [1, 0, 0], intensity = 2 }, fill = false } }]",
    );
    game.play(|film| film);
    assert!(game.all::<DirectionalLight>().is_empty());
    game.run(1.0);
    let world = game.app.world_mut();
    let (key, aim) = world.query::<(&DirectionalLight, &GlobalTransform)>().single(world).unwrap();
    near(*aim.forward(), [-1.0, 0.0, 0.0]);
    let paper = key.illuminance / std::f32::consts::PI * bevy::camera::Exposure::default().exposure();
    assert!((paper - 2.0).abs() < 1e-4);
}

#[test]
fn a_sound_plays_for_its_span_at_the_volume_of_its_bus() {
    let mut wav =
        b"RIFF\xa4\x3e\0\0WAVEfmt \x10\0\0\0\x01\0\x01\0\x40\x1f\0\0\x80\x3e\0\0\x02\0\x10\0data\x80\x3e\0\0".to_vec();
    wav.resize(wav.len() + 16_000, 0);
    let film = "sounds.tune = { file = 'tune.wav', at = 0.5, kind = 'music', gain = 0.5 }\nshots = [{ name = 'a', length = 3 }]";
    let mut game = Game::with_files(film, &[("tune.wav", &wav)]);
    game.app.world_mut().resource_mut::<Preferences>().music = 0.5;
    game.play(|film| film);
    for expected in [&[][..], &[0.25], &[0.25], &[]] {
        let volumes: Vec<_> = game.all::<PlaybackSettings>().iter().map(|sound| sound.volume.to_linear()).collect();
        assert_eq!(volumes, expected);
        game.run(0.5);
    }
}

#[test]
fn a_models_nodes_are_moved_and_hidden_and_a_spot_light_is_bevys() {
    let mut game = with_robot(
        "shots = [{ name = 'a', length = 3 }]
        [actors.robot]
        model = { file = 'robot.gltf', hide = 'arm' }
        nodes.arm = { offset = [0, 2, 0], visible.keys = [{ at = 0, value = true }, { at = 1, value = false }] }
        light = { kind = 'spot', angle = 60, shadows = true }",
    );
    game.play(|film| film);
    let world = game.app.world_mut();
    let (arm, _) = world.query::<(Entity, &Name)>().iter(world).find(|(_, name)| name.as_str() == "arm").unwrap();
    near(game.position(arm), [0.0, 2.0, 0.0]);
    assert_eq!(game.get(arm), Some(&Visibility::Inherited));
    game.run(1.5);
    assert_eq!(game.get(arm), Some(&Visibility::Hidden));
    let spot = game.all::<SpotLight>()[0];
    assert!(spot.shadow_maps_enabled && (spot.outer_angle.to_degrees() - 30.0).abs() < 1e-4);
}

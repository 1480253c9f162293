//! One film in many settings: parameters, anchors, places, and as a shot of another.

use crate::bodies::Bodies;
use crate::purity::ALLOCATIONS;
use crate::{Files, at, near, seconds, stage};
use shotlist::{EventKind, Film, Landmark, LightKind, Options, Player, Pose, Stage, World};

fn with(text: &str, options: Options, world: &dyn World) -> Result<Stage, String> {
    let film = Film::parse(&format!("format = 1\n{text}")).and_then(|film| film.with_options(&options)?.prepare(world));
    film.map_err(|errors| errors.to_string())
}

const GREETING: &str = "
    params = { name = 'you', x = 2, lit = true }
    actors.ana = { position = ['{x}', 0, 0], visible = '{lit}' }
    titles.t.text = '{x}'
    lines = [{ who = 'ana', text = 'Hello, {name}, {x} {other}.' }]";

#[test]
fn a_parameter_is_a_value_where_one_is_wanted_and_stays_text_in_text() {
    let plain = with(GREETING, Options::new(), &()).unwrap();
    let given =
        with(GREETING, Options::new().param("name", "{x}\"\n[a]").param("x", 3.5).param("lit", "FALSE"), &()).unwrap();
    assert_eq!(
        [&plain, &given].map(|stage| &*stage.film().lines()[0].text),
        ["Hello, you, 2 {other}.", "Hello, {x}\"\n[a], 3.5 {other}."]
    );
    assert_eq!(given.film().lines()[0].id, plain.film().lines()[0].id);
    let ana = at(&given, 0.0).actor("ana");
    assert_eq!((ana.pose.position, ana.visible, &*given.film().titles()[0].text), ([3.5, 0.0, 0.0], false, "3.5"));

    assert!(with(GREETING, Options::new().param("x", "two"), &()).unwrap_err().contains("must be a number, not `two`"));
    assert!(with(GREETING, Options::new().param("nmae", "a"), &()).unwrap_err().contains("did you mean `name`"));
}

const LOOKOUT: &str = "
    actors = { crate.position = [1, 0, 0], tower.world = true, hero.live = true }
    light.key.direction = [0, 0, 1]
    shots = [{ name = 'a', length = 2, camera = { position = [0, 0, 5], aim.look_at = [0, 0, 0] } }]";

struct Tower;

impl World for Tower {
    fn landmark(&self, _: &str) -> Option<Landmark> {
        Some(Landmark::at([7.0, 8.0, 9.0]))
    }
}

#[test]
fn an_anchor_moves_what_the_film_places_and_not_what_the_world_does() {
    let stage = with(LOOKOUT, Options::new().anchor([10.0, 1.0, 0.0], 90.0), &Tower).unwrap();
    let mut player = Player::new();
    player.start(&stage);
    for now in [0.0, 0.5, 1.0] {
        player.report("hero", seconds(now), Pose::at([3.0, 0.0, 4.0])).unwrap();
        player.update(seconds(now));
    }
    let frame = player.frame().unwrap();
    for (actor, expected) in frame.actors.iter().zip([[10.0, 1.0, -1.0], [7.0, 8.0, 9.0], [3.0, 0.0, 4.0]]) {
        near(actor.pose.position, expected, 1e-12);
    }
    near(frame.camera.position, [15.0, 1.0, 0.0], 1e-12);
    near(frame.project([10.0, 1.0, 0.0]).unwrap(), [0.5; 2], 1e-12);
    let LightKind::Sun { towards, .. } = frame.lights[0].kind else { panic!("the key is a sun") };
    near(towards, [1.0, 0.0, 0.0], 1e-12);
    assert_eq!(stage.sample_view(seconds(1.0), &mut stage.frame()).camera, frame.camera);

    assert!(stage.anchored([0.0; 3], 0.0).unwrap_err().to_string().contains("must be prepared with its anchor"));
    assert!(with(LOOKOUT, Options::new().anchor([f64::NAN; 3], 0.0), &()).unwrap_err().contains("not finite"));
}

#[test]
fn a_places_level_stays_where_it_is_in_the_world() {
    let text = format!("places.yard = {{ anchor = [4, 0, 2, 35], model = 'prefixed.glb' }}\n{LOOKOUT}");
    let stage = with(&text, Options::new().place("yard"), &Bodies).unwrap();
    let (frame, level) = (at(&stage, 0.0), stage.film().actors().iter().position(|actor| actor.is_place).unwrap());
    near(frame.actors[level].pose.to_world([1.0, 2.0, 3.0]), [1.0, 2.0, 3.0], 1e-12);
    near(frame.project([4.0, 0.0, 2.0]).unwrap(), [0.5; 2], 1e-12);
    assert!(with(&text, Options::new().place("yad"), &Bodies).unwrap_err().contains("did you mean `yard`"));
}

#[test]
fn a_take_keeps_its_options_and_one_with_none_is_still_format_1() {
    let take_of = |stage: &Stage| {
        let mut player = Player::new();
        player.start(stage);
        player.take().unwrap().clone()
    };
    let (plain, options) = (stage(GREETING), Options::new().param("name", "Ada"));
    let take = shotlist::Take::parse("t", &take_of(&with(GREETING, options.clone(), &()).unwrap()).to_toml()).unwrap();
    assert_eq!(take.options(&Options::new()), options);
    assert!(plain.with_take(&take).unwrap_err().to_string().contains("other parameters"));
    assert!(take_of(&plain).to_toml().starts_with("take_format = 1\n"));
}

const WAVE: &[u8] = b"format = 1
    params.name = 'you'
    characters = { one.model = 'prefixed.glb', two.model = 'suffixed.glb' }
    actors = { ana = { character = 'one', position = [1, 0, 0] }, bo = { character = 'one', position = [-1, 0, 0] } }
    cues.bell = { at = 1, story = true }
    sounds.bell = { file = 'b.wav', on = 'bell', length = 1, gain = 0.5 }
    lines = [{ id = 'hi', who = 'ana', to = 'bo', text = 'Hi, {name}.', length = 2 }]";

fn outer(shots: &str) -> Result<Stage, String> {
    let text = format!(
        "format = 1\nactors.ana.position = [0, 9, 0]\ncues.bell.at = 'two.end'\nshots = [{{ name = 'a', length = 1 }}, {shots}]"
    );
    let files = [
        ("film.toml", text.as_bytes()),
        ("wave.toml", WAVE),
        ("prefixed.glb", b""),
        ("suffixed.glb", b""),
        ("b.wav", b""),
    ];
    Files(&files).film().and_then(|film| film.prepare(&Bodies)).map_err(|errors| errors.to_string())
}

#[test]
fn a_film_plays_twice_in_another_each_time_with_its_own_anchor_cast_and_names() {
    let stage = outer(
        "{ name = 'one', film = 'wave.toml' },
        { name = 'two', film = 'wave.toml', anchor = [20, 0, 0, 90], cast.ana = 'two', params.name = 'Ada' }",
    )
    .unwrap();
    let options = Options::new().anchor([20.0, 0.0, 0.0], 90.0).cast("ana", "two").param("name", "Ada");
    let alone = with(&String::from_utf8_lossy(WAVE).replace("format = 1", ""), options, &Bodies).unwrap();

    // The inner film is its line, from 0.3 to 2.3 s, and a hold of 1.3 s.
    let (film, delay) = (stage.film(), seconds(4.6));
    assert_eq!(
        Vec::from_iter(film.lines().iter().map(|line| (&*line.id, &*line.text))),
        [("one/hi", "Hi, you."), ("two/hi", "Hi, Ada.")]
    );
    let cues =
        stage.events().iter().filter(|event| event.kind == EventKind::Cue).map(|event| (&*event.name, event.time));
    assert_eq!(Vec::from_iter(cues), [("one/bell", seconds(2.0)), ("two/bell", seconds(5.6)), ("bell", seconds(8.2))]);

    let (mut frame, allocations) = (stage.frame(), || ALLOCATIONS.get());
    for time in [0.0, 1.5, 3.0] {
        let (own, before) = (at(&alone, time), allocations());
        stage.sample(own.time + delay, &mut frame);
        assert_eq!(allocations(), before);
        let ana = film.actor("two/ana").unwrap();
        assert_eq!((frame.camera, frame.lens, stage.bones(&frame, ana)), (own.camera, own.lens, alone.bones(&own, 0)));
        assert!(!stage.bones(&frame, ana).is_empty() && !frame.actors[film.actor("one/ana").unwrap()].visible);
        assert_eq!((frame.actors[0].pose.position, frame.subtitles.len()), ([0.0, 9.0, 0.0], own.subtitles.len()));
        assert!(
            frame
                .sounds
                .iter()
                .map(|sound| (sound.position, sound.gain))
                .eq(own.sounds.iter().map(|sound| (sound.position, sound.gain)))
        );
    }
}

#[test]
fn a_film_that_cannot_be_a_shot_says_why() {
    for (shot, cause) in [
        ("film = 'film.toml'", "cycle: film.toml → film.toml"),
        ("film = 'wave.toml', length = 2", "`length` cannot go with `film`"),
        ("film = 'wave.toml', params.age = 3", "no parameter `age`"),
        ("film = 'wave.toml', shot = 'nope'", "no shot `nope`"),
        ("length = 1, anchor = [0, 0, 0, 0]", "`anchor` goes with `film`"),
    ] {
        let message = outer(&format!("{{ name = 'two', {shot} }}")).unwrap_err();
        assert!(message.contains(cause), "{message}");
    }
}

#[test]
fn a_path_is_exported_where_the_anchor_puts_it() {
    let stage = stage("paths.a.points = [[0, 0, 0], [0, 0, -2]]\nshots = [{ name = 'a', length = 1 }]");
    let [from, leaving, to, _] = stage.anchored([10.0, 1.0, 0.0], 90.0).unwrap().paths()[0].segments[0];
    near(from, [10.0, 1.0, 0.0], 1e-12);
    near(leaving, [-2.0, 0.0, 0.0], 1e-12);
    near(to, [8.0, 1.0, 0.0], 1e-12);
}

//! Routes through a script, and a player that waits at each choice.

use crate::acting::cast;
use crate::bodies::RECIPES;
use crate::{at, near, seconds, stage};
use shotlist::{EventKind, Film, Frame, Options, PlayError, Player, Stage, Take, Time, Value};

/// Each line lasts 1 s. `ask` ends at 1.3 s, so its options come up at 1.75 s, and a stage takes one at 3.25 s.
const HUB: &str = "
    actors = { ana = {}, bo = {}, door.position.keys = [{ at = 0, value = [0, 0, 0] }, { at = 'open.end', value = [4, 0, 0] }] }
    params.rich = false
    cues.asked.at = 'ask.start'
    cues.opened = { at = 'open.end', story = true, data = { item = 'key', count = 2 } }
    cues.echo.at = 'opened + 0.1'
    cues.left = { at = 'bye.end', story = true }
    titles.note = { text = 'Open', at = 'open.start', length = 1 }
    lines = [
      { id = 'ask', who = 'ana', text = 'Well?', length = 1, choices = [
        { id = 'door', text = 'Open it', next = 'open', once = true },
        { id = 'chat', text = 'Chat', next = 'chat' },
        { id = 'pay', text = 'Pay', next = false, if = 'rich' },
        { id = 'go', text = 'Go', next = 'bye' },
      ] },
      { id = 'open', who = 'bo', text = 'There.', length = 1, next = 'ask' },
      { id = 'chat', who = 'bo', text = 'Rain.', length = 1, next = 'ask' },
      { id = 'bye', who = 'bo', text = 'Bye.', length = 1 },
    ]";

fn with(text: &str, options: Options) -> Result<Stage, String> {
    let film = Film::parse(&format!("format = 1\n{text}")).and_then(|film| film.with_options(&options)?.prepare(&()));
    film.map_err(|errors| errors.to_string())
}

fn route(text: &str, ids: &str) -> Stage {
    with(text, ids.split_whitespace().fold(Options::new(), Options::choose)).unwrap()
}

fn said(stage: &Stage) -> String {
    Vec::from_iter(stage.film().lines().iter().map(|line| &*line.id)).join(" ")
}

fn offered(stage: &Stage, choice: usize) -> String {
    Vec::from_iter(stage.film().choices()[choice].options.iter().map(|option| &*option.id)).join(" ")
}

/// The cues, offers and choices that are waiting to be polled.
fn story(player: &mut Player) -> String {
    let events = std::iter::from_fn(|| player.poll())
        .filter(|event| [EventKind::Cue, EventKind::Offer, EventKind::Choice].contains(&event.kind));
    Vec::from_iter(events.map(|event| format!("{}:{}", event.kind.name(), event.name))).join(" ")
}

/// Holds a run to its take, after that has been through its file.
#[track_caller]
pub fn replays(stage: &Stage, player: &Player, shown: &[Frame]) {
    let replay = stage.with_take(&Take::parse("take.toml", &player.take().unwrap().to_toml()).unwrap()).unwrap();
    let mut frame = replay.frame();
    for shown in shown {
        replay.sample(shown.time, &mut frame);
        assert!(frame.camera == shown.camera && frame.lens == shown.lens, "the view at {} s", shown.time.seconds());
        assert!(
            frame.actors == shown.actors && frame.body_poses == shown.body_poses,
            "the poses at {} s",
            shown.time.seconds()
        );
        assert_eq!(
            (&frame.clips, &frame.sounds, &frame.subtitles, frame.shot),
            (&shown.clips, &shown.sounds, &shown.subtitles, shown.shot)
        );
    }
}

#[test]
fn a_route_says_its_own_lines_and_repeats_what_is_timed_from_them() {
    let stage = route(HUB, "chat door go");
    assert_eq!(said(&stage), "ask chat ask open ask bye");
    assert_eq!([0, 2].map(|choice| offered(&stage, choice)), ["door chat go", "chat go"]);

    // After a choice: 0.6 s, a line, a gap and `ask` again. Then 0.45 s to its options, and the wait of 1.5 s.
    let cue = |name: &str| {
        Vec::from_iter(
            stage.film().cues().iter().find(|cue| cue.name == name).unwrap().times.iter().map(|time| time.seconds()),
        )
    };
    near(cue("asked").try_into().unwrap(), [0.3, 5.15, 10.0], 1e-6);
    near([cue("opened")[0], cue("echo")[0]], [9.7, 9.8], 1e-6);
    let opened = stage.events().iter().find(|event| &*event.name == "opened").unwrap();
    assert_eq!(
        *opened.data,
        [("item".to_owned(), Value::Text("key".into())), ("count".to_owned(), Value::Number(2.0))]
    );

    // The door is still until the choice that opens it, at 8.1 s.
    near([8.1, 8.9, 9.7].map(|time| at(&stage, time).place("door")[0]), [0.0, 2.0, 4.0], 1e-6);
}

#[test]
fn what_names_an_unsaid_line_is_dropped_with_whatever_names_it() {
    let stage = route(HUB, "go");
    let fired = stage.events().iter().filter(|event| event.kind == EventKind::Cue);
    assert_eq!(Vec::from_iter(fired.map(|event| &*event.name)), ["asked", "left"]);
    assert!(stage.film().titles().is_empty() && at(&stage, 5.0).place("door") == [0.0; 3]);
}

#[test]
fn a_flag_offers_an_option_and_an_unasked_hub_tries_each_once() {
    assert_eq!(offered(&with(HUB, Options::new().param("rich", true)).unwrap(), 0), "door chat pay go");
    assert_eq!(said(&stage(HUB)), "ask open ask chat ask bye");
    assert_eq!(said(&route(HUB, "3")), "ask bye");
}

#[test]
fn a_route_or_a_script_that_leads_nowhere_says_why() {
    let refusal = |text: &str, options| with(text, options).unwrap_err();
    assert!(refusal(HUB, Options::new().choose("pay")).contains("the options are `door`, `chat`, `go`"));
    assert!(refusal(HUB, Options::new().choose("go").choose("go")).contains("no choice left for `go`"));
    assert!(refusal(&HUB.replace("next = 'bye'", "next = 'by'"), Options::new()).contains("did you mean `bye`"));
    assert!(
        refusal(&HUB.replace("'Bye.'", "'Bye.', next = 'bye'"), Options::new())
            .contains("go round for ever through `bye`")
    );
    assert!(refusal(&HUB.replace("if = 'rich'", "if = 'poor'"), Options::new()).contains("no flag parameter `poor`"));
}

#[test]
fn skipping_stops_at_each_choice_and_fires_only_that_routes_story() {
    let mut player = Player::new();
    player.start(&stage(HUB));
    assert_eq!(player.choose("go"), Err(PlayError::NoChoice));
    player.skip();
    assert_eq!((story(&mut player), player.time()), ("offer:ask".into(), Some(seconds(1.75))));
    player.skip();
    assert_eq!(player.choose("pay"), Err(PlayError::UnknownOption("pay".into())));

    player.choose("door").unwrap();
    player.skip();
    assert_eq!(story(&mut player), "choice:door cue:opened offer:ask");
    player.choose("go").unwrap();
    player.skip();
    player.update(Time::ZERO);
    assert_eq!(story(&mut player), "choice:go cue:left");
    assert!(!player.is_busy() && player.frame().unwrap().actors[2].pose.position == [4.0, 0.0, 0.0]);
}

#[test]
fn one_line_can_be_skipped() {
    let mut player = Player::new();
    player.start(&route(HUB, "door"));
    player.update(Time::ZERO);
    player.update(seconds(4.0));
    story(&mut player);
    player.skip_line();
    assert_eq!(story(&mut player), "cue:opened cue:asked");
    near([player.time().unwrap().seconds()], [5.15], 1e-6);
}

#[test]
fn a_choice_times_out_at_the_same_instant_at_any_rate() {
    let stage = stage(&HUB.replace("length = 1, choices", "length = 1, timeout = 100, on_timeout = 'go', choices"));
    for step in [0.1, 70.0] {
        let mut player = Player::new();
        player.start(&stage);
        (0..(150.0 / step) as u32 + 1).for_each(|update| _ = player.update(seconds(f64::from(update) * step)));
        let made = std::iter::from_fn(|| player.poll()).filter(|event| event.kind == EventKind::Choice);
        assert_eq!(Vec::from_iter(made.map(|event| (event.name, event.time))), [("go".into(), seconds(101.75))]);
        assert!(!player.is_busy());
    }
}

const ERRAND: &str = "
    sounds.music = { file = 'm.wav', kind = 'music', loop = true, duck = 0.3, fade_out = 5 }
    lines = [
      { id = 'ask', who = 'ann', text = 'Will you take the key over there for me, or not?', choices = [
        { id = 'give', text = 'Give', next = 'give', once = true },
        { id = 'stroll', text = 'Stroll', next = 'stroll', once = true },
        { id = 'chat', text = 'Chat', next = 'chat' },
        { id = 'go', text = 'Go', next = false },
      ] },
      { id = 'give', who = 'bob', text = 'Hand it to me, then.', next = 'ask' },
      { id = 'stroll', who = 'cy', to = 'bob', text = 'Come here first.', next = 'ask' },
      { id = 'chat', who = 'cy', text = 'It is going to rain all week, you know.', next = 'ask' },
    ]
    [actors]
    ann = { character = 'ann', position = [0, 0, 0], do = [{ give = 'key', to = 'bob', at = 'give.start - 3' }] }
    bob = { character = 'bob', position = [2, 0, -1], do = [{ walk = [3, 0, 2], at = 'stroll.end' }, { face = 'ann' }] }
    cy = { character = 'bob', position = [-2, 0, 2] }
    key = { shape.sphere = 0.03, parent = { actor = 'ann', bone = 'right-hand' } }";

#[test]
fn a_run_with_any_waits_has_no_pop_and_replays_bit_for_bit() {
    let stage = cast(&RECIPES[1], &format!("shots = []\n{ERRAND}")).unwrap();
    let plans: [&[(&str, u32)]; 3] = [
        &[("give", 0), ("chat", 1), ("stroll", 0), ("go", 3)],
        &[("chat", 900), ("stroll", 7), ("chat", 0), ("give", 40), ("go", 0)],
        &[("stroll", 2), ("go", 2)],
    ];
    for plan in plans {
        let (mut player, mut shown, mut choices, mut waited) = (Player::new(), Vec::<Frame>::new(), plan.iter(), 0);
        player.start(&stage);
        for update in 0.. {
            player.update(seconds(f64::from(update) / 20.0));
            if !player.is_busy() {
                break;
            }
            shown.push(player.frame().unwrap().clone());
            if player.choice().is_some() && std::mem::replace(&mut waited, 0) >= choices.as_slice()[0].1 {
                player.choose(choices.next().unwrap().0).unwrap();
                // The instant after the choice, every joint is where it was.
                let (before, now) = (&shown[shown.len() - 1], player.stage().unwrap());
                let after = at(now, before.time.seconds() + 1e-6);
                for (actor, (bone, pose)) in
                    (0..3).flat_map(|actor| now.bones(before, actor).into_iter().map(move |bone| (actor, bone)))
                {
                    near(now.bone(&after, actor, bone).unwrap().position, pose.position, 1e-5);
                }
            } else if let Some(choice) = player.choice() {
                waited = ((player.time().unwrap() - choice.start).seconds() * 20.0) as u32 + 1;
            }
        }
        replays(&stage, &player, &shown);

        let (last, played) = (shown.last().unwrap(), player.stage().unwrap());
        let holder = usize::from(plan.iter().any(|step| step.0 == "give"));
        near(last.actors[3].pose.position, played.bone(last, holder, "right-hand").unwrap().position, 0.15);
        assert_eq!(choices.len(), 0);
    }
}

#[test]
fn an_action_after_a_dropped_one_follows_the_last_that_happened() {
    let text = ERRAND.replace("{ face = 'ann' }", "{ walk = [2, 0, -4] }");
    let stage = cast(&RECIPES[0], &format!("shots = []\n{text}")).unwrap().choosing(&["go".to_owned()]).unwrap();
    near(at(&stage, 3.0).place("bob"), [2.0, 0.0, -1.0], 1e-9);
    near(at(&stage, 60.0).place("bob"), [2.0, 0.0, -4.0], 1e-6);
}

#[test]
fn a_written_shot_holds_through_a_wait_and_is_taken_up_again_after_it() {
    let stage = route(
        &format!("{HUB}\nshots = [{{ name = 'all', until = 'bye.end', camera.position = [0, 0, 9] }}]"),
        "chat go",
    );
    assert!([0.0, 3.0, 4.0, 8.0, 9.5].iter().all(|&time| at(&stage, time).camera.position == [0.0, 0.0, 9.0]));
}

#[test]
fn routes_cover_every_branch_without_every_combination() {
    let fork = |n: u32| {
        let next = format!("next = 'q{}'", n + 1);
        format!(
            "{{ id = 'q{n}', who = 'a', text = '?', choices = [{{ id = 'l', text = 'L' }}, {{ id = 'r', text = 'R', next = 'r{n}' }}] }},
             {{ id = 'l{n}', who = 'a', text = 'L', {next} }}, {{ id = 'r{n}', who = 'a', text = 'R' }},"
        )
    };
    let stage = stage(&format!(
        "actors.a = {{}}\nlines = [{} {{ id = 'q20', who = 'a', text = '.' }}]",
        (0..20).map(fork).collect::<String>()
    ));
    let routes = stage.routes().unwrap();
    let heard = routes.iter().flat_map(|route| stage.choosing(route).unwrap().film().lines().to_vec());
    assert_eq!(
        (std::collections::BTreeSet::from_iter(heard.map(|line| line.id)).len(), routes.len() <= 21),
        (61, true)
    );
}

use shotlist_games::evil::{AssetId, Bfbb, Event, Fly, FlyKey, Flythrough, Header, Level, Link, View};

use super::{door, hall, level};
use crate::assert_near;
use crate::files::hip;

const FLY: AssetId = AssetId::new(1);
const STARTER: AssetId = AssetId::new(2);

fn to_door(kind: u16) -> Event {
    Event::new(kind, door().header.id)
}

fn talking() -> Bfbb {
    let mut game = Bfbb::new(level(&[&door(), &hall()]), View::default());
    game.send(to_door(Event::START_CONVERSATION));
    game
}

fn sliding(xs: &[f32]) -> Fly {
    Fly::read(&hip::fly(xs.iter().map(|&x| ([x, 0.0, 0.0], 0.0)))).unwrap()
}

#[test]
fn every_move_uses_one_curve() {
    assert_near([0.25, 0.5, 0.75].map(Bfbb::weight), [0.22656, 0.5625, 0.86719], 1e-5);
    let mut game = talking();
    game.send(to_door(Event::SWITCH));
    let view = game.step(0.75);
    assert_eq!((view.position(), view.fov()), ([5.625, 2.25, -1.40625], 66.5625));
    let (sin, cos) = (90.0_f32 * 0.5625).to_radians().sin_cos();
    assert_near(view.forward(), [sin, 0.0, cos], 1e-5);
    assert_eq!(game.step(9.0).position(), door().position);
}

#[test]
fn a_parameter_replaces_the_time_and_a_new_move_starts_from_the_view() {
    let (mut game, mut event) = (talking(), to_door(Event::ON));
    event.parameters[0] = 4.0;
    game.send(event);
    assert_eq!(game.step(2.0).position()[0], 5.625);
    game.send(Event::new(Event::SWITCH, hall().header.id));
    assert_eq!(game.step(1.0).position()[0], 5.625 * (1.0 - 0.5625));
}

#[test]
fn a_conversation_must_come_first_and_ends_with_a_cut() {
    let gameplay = View::new([1.0; 3], [0.0, 0.0, 1.0], [0.0, 1.0, 0.0], 50.0);
    let mut game = Bfbb::new(level(&[&door()]), gameplay);
    game.send(to_door(Event::SWITCH));
    assert_eq!(game.step(1.0), gameplay);
    game.send(to_door(Event::START_CONVERSATION));
    game.set_gameplay_view(View::default());
    assert_eq!(game.step(1.0), gameplay);
    game.send(to_door(Event::SWITCH));
    game.step(1.0);
    game.send(to_door(Event::END_CONVERSATION));
    assert_eq!((game.step(1.0).position(), game.step(1.0).fov()), ([1.0; 3], 75.0));
}

#[test]
fn a_flight_skips_key_0_pauses_and_hands_back() {
    let mut level = level(&[&door()]);
    let mut starter = Flythrough::new(STARTER, FLY);
    starter.header.links.push(Link::new(Event::STOP, Event::DISABLE, door().header.id));
    level.add_flythrough(&starter);
    level.add_flight(FLY, sliding(&[0.0, 0.1, 0.2, 0.3])).unwrap();
    let mut game = Bfbb::new(level, View::default());
    game.send(Event::new(Event::RUN, STARTER));
    let first = game.step(0.02);
    assert_eq!((first.position()[0], first.fov(), game.is_flying()), (0.1, 75.0, true));

    game.set_cutscene_view(Some(door().view()));
    assert_eq!(game.step(5.0), door().view());
    game.set_cutscene_view(None);
    game.send(to_door(Event::START_CONVERSATION));
    assert_eq!(game.step(5.0), first);
    game.send(to_door(Event::END_CONVERSATION));

    assert_near([(); 3].map(|()| game.step(0.02).position()[0]), [0.16, 0.22, 0.28], 1e-5);
    assert_eq!((game.step(0.02), game.is_flying()), (View::default(), false));
    assert!(game.send(to_door(Event::ON)).is_empty(), "Stop should have disabled the camera");
}

#[test]
fn a_lone_jump_is_a_cut() {
    let cuts = |fly: &Fly| (0..fly.keys.len()).filter(|&key| fly.cuts_after(key)).collect::<Vec<_>>();
    let jumping = sliding(&[0.0, 0.1, 5.0, 5.1, 9.0]);
    assert_eq!((cuts(&jumping), jumping.sample(0.05).unwrap().position()[0]), (vec![1, 3], 0.1));
    assert!(cuts(&sliding(&[0.0, 5.0, 5.0, 5.3, 5.3])).is_empty(), "not from key 0, and not below 10 a second");
    assert!(cuts(&sliding(&[0.0, 1.0, 5.0, 6.0])).is_empty(), "not at only four times the speed around it");

    let turning = |forward| {
        let views =
            [[0.0, 0.0, 1.0], [0.0, 0.0, 1.0], forward, forward].map(|f| View::new([0.0; 3], f, [0.0, 1.0, 0.0], 75.0));
        Fly::new(views.map(|view| FlyKey::new(0, view)).to_vec())
    };
    assert_eq!(cuts(&turning([0.1, 0.1, 1.0])), [1]);
    assert!(cuts(&turning([1.0, 0.0, 0.0])).is_empty(), "a level pan leaves the up axis alone");
}

#[test]
fn links_fire_depth_first_and_circles_end() {
    let ids = [10, 11, 12, 13].map(AssetId::new);
    let mut objects = ids.map(|id| Header::new(id, 0));
    let link = |to: usize| Link::new(7, 7, ids[to]);
    let mut picky = link(1);
    picky.sender = ids[3];
    objects[0].links = vec![
        link(1),
        Link::new(7, 7, AssetId::new(99)),
        picky,
        link(3),
        Link::new(8, 8, ids[0]),
        Link::new(8, 8, ids[0]),
    ];
    objects[1].links = vec![link(2)];
    let mut level = Level::new();
    objects.iter().for_each(|object| level.add_object(object));
    let mut game = Bfbb::new(level, View::default());
    let mut reach =
        |kind, to: usize| game.send(Event::new(kind, ids[to])).iter().map(|e| e.target.number()).collect::<Vec<_>>();
    assert_eq!(reach(7, 0), [10, 11, 12, 13]);
    assert_eq!((reach(Event::DISABLE, 1), reach(7, 0)), (vec![], vec![10, 13]));
    assert_eq!((reach(Event::ENABLE, 1), reach(7, 1)), (vec![11], vec![11, 12]));
    assert_eq!(reach(8, 0).len(), 4096);
}

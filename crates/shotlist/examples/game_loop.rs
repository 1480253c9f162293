//! A game loop that hands its camera to a film and takes it back.
//!
//! The game is a ship that flies straight, with physics at 50 Hz and a display at 144 Hz. Run it from the repository's
//! root with `cargo run -p shotlist --example game_loop`, and add `-- --skip` to press the skip button.

use shotlist::{EventKind, Film, Lens, Player, Pose, Time, View};

const PHYSICS_STEP: f64 = 1.0 / 50.0;
const DISPLAY_STEP: f64 = 1.0 / 144.0;

struct Game {
    clock: f64,
    ship: [f64; 3],
    ship_held: bool,
}

impl Game {
    fn step(&mut self) {
        self.clock += PHYSICS_STEP;
        if !self.ship_held {
            self.ship[2] -= 40.0 * PHYSICS_STEP;
        }
    }

    fn chase_camera(&self) -> View {
        let [x, y, z] = self.ship;
        View::new(Pose::at([x, y + 6.0, z + 25.0]), Lens::new(60.0, 16.0 / 9.0))
    }
}

fn main() -> Result<(), Box<dyn std::error::Error>> {
    let mut skip_pressed = std::env::args().any(|argument| argument == "--skip");
    let mut player = Player::new();
    player.register("convoy", &Film::open("examples/convoy/film.toml")?.prepare(&())?);

    let mut game = Game { clock: 0.0, ship: [26.0, 12.0, 440.0], ship_held: false };
    let (mut triggered, mut film_had_camera) = (false, false);
    for now in (0..28 * 144).map(|frame| f64::from(frame) * DISPLAY_STEP) {
        // Physics runs just past the render time, so that the player can interpolate.
        while game.clock <= now {
            game.step();
            player.report("escort", Time::from_seconds(game.clock), Pose::at(game.ship))?;
        }
        if game.ship[2] < 400.0 && !std::mem::replace(&mut triggered, true) {
            player.start(player.reel("convoy")?);
        }
        if now > 5.0 && std::mem::take(&mut skip_pressed) {
            player.skip();
        }

        player.set_gameplay(game.chase_camera());
        let showing = player.update(Time::from_seconds(now));
        let view = showing.view.unwrap_or_else(|| game.chase_camera());
        if showing.view.is_some() != film_had_camera {
            film_had_camera = !film_had_camera;
            let owner = if film_had_camera { "film" } else { "game" };
            println!("{now:6.2} s  the {owner} has the camera, at {:.1?}", view.camera.position);
        }

        while let Some(event) = player.poll() {
            match event.kind {
                EventKind::Hold | EventKind::Release if &*event.name == "escort" => {
                    game.ship_held = event.kind == EventKind::Hold
                }
                EventKind::Hold | EventKind::Release => continue,
                _ => {}
            }
            println!("{now:6.2} s  {:?} {}", event.kind, event.name);
        }
    }
    Ok(())
}

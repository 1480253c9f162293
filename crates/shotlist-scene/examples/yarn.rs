//! Yarn Spinner decides what is said, and Shotlist films it as it comes. It prints the take of the run.

use shotlist::{Film, LiveLine, Player, Pose, Time};
use shotlist_scene::Assets;
use yarnspinner::compiler::Compiler;
use yarnspinner::runtime::{Dialogue, DialogueEvent, MemoryVariableStorage, StringTableTextProvider};

const FOLDER: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/../../examples/parcel");

fn main() -> Result<(), Box<dyn std::error::Error>> {
    let script = Compiler::new().try_read_file(format!("{FOLDER}/counter.yarn"))?.compile()?;
    let mut texts = StringTableTextProvider::new();
    texts.extend_base_language(script.string_table.into_iter().map(|(id, info)| (id, info.text)));
    let mut dialogue = Dialogue::new(Box::new(MemoryVariableStorage::new()), Box::new(texts));
    dialogue.add_program(script.program.ok_or("the script is empty")?).set_node("Start")?;

    let mut player = Player::new();
    player.start(&Film::open(format!("{FOLDER}/live.toml"))?.prepare(&Assets::new())?);
    let mut due = 1.0;
    for now in (0..).map(|tick| f64::from(tick) / 60.0) {
        // A game would report where its player has walked to, and pass its physics to `update_with_rays`.
        player.report("wren", Time::from_seconds(now), Pose::new([-1.0, 0.0, 0.3], [0.0, -0.6, 0.0, 0.8]))?;
        player.update(Time::from_seconds(now));
        if player.is_speaking() {
            due = now + 0.3;
        } else if now >= due && !dialogue.can_continue() {
            break;
        } else if now >= due {
            for event in dialogue.continue_()? {
                match event {
                    DialogueEvent::Line(line) => {
                        let text = line.text_without_character_name();
                        player.say(
                            line.character_name().map_or(LiveLine::off_screen(&text), |who| LiveLine::new(who, &text)),
                        )?;
                    }
                    // A game would show a menu here, while the shot stays on.
                    DialogueEvent::Options(options) => {
                        let first = options.iter().find(|option| option.is_available).ok_or("no option is on offer")?;
                        dialogue.set_selected_option(first.id)?;
                        due = now + 1.5;
                    }
                    _ => {}
                }
            }
        }
    }
    print!("{}", player.take().ok_or("nothing was played")?.to_toml());
    Ok(())
}

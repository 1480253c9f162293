use shotlist_games::starlancer::{Command, Entry, FollowOrder, Route, Script, Shot, Subject};

use super::read;
use crate::codes;
use crate::files::dte::code::*;
use crate::files::dte::{Dte, SCRIPT, section};
use crate::files::hex;

fn scan(code: &[&[u8]]) -> Script {
    Script::scan(&read(Dte::with_ships(4).part("main", code)))
}

fn commands(script: &Script) -> Vec<Command> {
    script.routines()[0].instructions.iter().map(|instruction| instruction.command).collect()
}

fn start(curve: usize) -> Command {
    Command::Start(Shot::new(Route::Curve(curve), 1))
}

const END: Command = Command::Return(None);

#[test]
fn a_compiled_shot_is_found() {
    let block = hex("14 00 49 03 52 01 2C 28 00 48 2D 02 21 10 21 50 32 01 43 00  06 00 00 00");
    let script = Script::scan(&read(Dte::with_ships(1).raw_part("main", &block)));
    let mut shot = Shot::new(Route::Curve(3), 6);
    (shot.target, shot.held) = (Some(300), Some(Subject::Group(2)));
    assert_eq!(commands(&script), [Command::Start(shot), Command::WaitForDirector, Command::Return(Some(1))]);
    assert!(script.errors().is_empty() && script.warnings().is_empty());
}

#[test]
fn both_arms_of_a_branch_are_followed() {
    let script = scan(&[&[0x27, 0, 0x23, 0, 14], &along(0, 1), START, &[0x42, 0, 11], &along(1, 1), START, STOP]);
    assert_eq!(commands(&script), [start(0), start(1), Command::Stop, END]);
    let alternatives: Vec<_> = script.routines()[0].instructions.iter().map(|i| i.is_alternative).collect();
    assert_eq!(alternatives, [false, true, false, false]);
}

#[test]
fn junk_after_a_random_choice_is_never_read() {
    let choice = [0x51, 2, 0, 25, 0, 15, 50, 0, 0xFF, 0xFF, 100, 0, 0xEE, 0xEE, 0xEE];
    let script = scan(&[&choice, &along(0, 1), START, &[0x25], &along(1, 1), START]);
    assert_eq!((commands(&script), script.errors()), (vec![start(0), END, start(1), END], &[][..]));
}

#[test]
fn short_and_computed_arguments_are_warned_of() {
    let script = scan(&[&along(0, 1)[..6], START]);
    assert_eq!((commands(&script)[0], codes(script.warnings())), (start(0), vec!["four-arguments"]));

    let script = scan(&[
        &[0x2A, 3, b'x', 0, 0x21, 0x02],
        &[0x47, 2, 9],
        NONE,
        &[0x27, 0, 0x32, 2, 0x02],
        &[0x32, 0],
        NONE,
        STACK,
    ]);
    let shot = &script.routines()[0].instructions[1];
    assert_eq!((shot.command, &shot.unknown[..]), (Command::Stack(Shot::new(Route::Ship(2), 0)), &["seconds"][..]));
    assert_eq!(codes(script.warnings()), ["partly-known"]);
}

#[test]
fn timeline_commands_are_decoded() {
    let backup = [0x2D, 1, 0x49, 2, 0x32, 9, 0x2C, 3, 0x21, 0x4B];
    let script = scan(&[&wait(3), &backup, &[0x2C, 1, 0x2C, 2, 0x21, 0x1D, 0x2D, 0, 0x21, 0x03, 0x22, 4, 0x4D, 5]]);
    let mut order = FollowOrder::new(2, 9);
    (order.carrier, order.backwards) = (Some(3), true);
    let moves = [Command::Follow(Subject::Group(1), order), Command::PositionRelative(Subject::Ship(1), 2)];
    let rest = [Command::Create(Subject::Group(0)), Command::Call(4), Command::Spawn(5), END];
    assert_eq!(commands(&script), [&[Command::Wait(3)][..], &moves, &rest].concat());
}

#[test]
fn only_owned_triggers_are_entry_points() {
    let mut dte = Dte::with_ships(4);
    let owner = dte.id(2);
    let mission = read(dte.trigger(None, 3, &[&[0xEE]]).trigger(Some(owner), 3, &[STOP]));
    let script = Script::scan(&mission);
    assert_eq!((script.routines().len(), script.routines()[0].entry, script.errors()), (1, Entry::Trigger(1), &[][..]));
    assert_eq!((mission.triggers()[1].subject, mission.triggers()[1].times), (Some(Subject::Ship(2)), Some(1)));
}

#[test]
fn faults_name_their_offset() {
    let group_as_path = [&[0x2D, 0], &along(0, 1)[2..], START].concat();
    let cases: [(&[u8], usize, &str); 5] = [
        (&[0x53, 0xEE], 1, "0xEE is not an opcode"),
        (&[0x21, 0x5F], 0, "0x5F is not a command"),
        (&[0x42, 0, 0], 0, "not ahead"),
        (&[0x42, 9, 9], 0, "not ahead"),
        (&group_as_path, 7, "flight group or squad"),
    ];
    let code_start = section(&Dte::with_ships(4).part("main", &[]).bytes(), SCRIPT) + 2;
    for (code, at, cause) in cases {
        let error = scan(&[code]).errors()[0].clone();
        assert_eq!(error.offset(), Some(code_start + at), "{error}");
        assert!(error.to_string().contains(cause), "{error}");
    }
}

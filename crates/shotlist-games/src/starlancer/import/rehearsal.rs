//! Playing a script's routines through the director, as far as they can be known without the game.
//!
//! Each routine that nothing else leads to opens a sequence of its own, with every ship at its authored pose. Its calls,
//! threads and timers run with it, and so does each trigger that its camera or its ships reach, once.

use std::collections::{HashMap, HashSet};

use glam::Vec3;

use super::floor::Floor;
use super::take::{Order, Take};
use crate::error::{Error, Result, Warning};
use crate::starlancer::{
    Command, Entry, Instruction, Mission, Route, Routine, Script, Shot, Subject, TICKS_PER_SECOND, Trigger,
};

/// How long a shot is shown for when the script does not say.
pub(super) const GUESSED_SECONDS: u32 = 5;
const MAX_SECONDS: u32 = 3600;
/// Ticks times what moves in them, and commands times what they touch: days of any real mission.
const MAX_WORK: usize = 50_000_000;
const MAX_CALL_DEPTH: usize = 16;
const MAX_SHOTS: usize = 4096;

pub(super) struct Rehearsal<'m> {
    mission: &'m Mission,
    routines: HashMap<Entry, &'m Routine>,
    floor: Floor<'m>,
    clock: u64,
    threads: Vec<Thread<'m>>,
    /// The routines that have run at all, and those that this sequence has given a thread.
    run: HashSet<Entry>,
    spawned: HashSet<Entry>,
    /// How many shots have taken each name.
    names: HashMap<String, usize>,
    shots: usize,
    work: usize,
}

struct Thread<'m> {
    calls: Vec<Call<'m>>,
    wakes: Wake,
    /// Whether it has done something that takes an unknown time since its last director command.
    may_be_late: bool,
}

struct Call<'m> {
    entry: Entry,
    ahead: &'m [Instruction],
    has_directed: bool,
}

#[derive(Clone, Copy)]
enum Wake {
    At(u64),
    AfterShots,
}

/// The takes of every sequence in order, and what went wrong in them. With no shot in the script, each path gets one.
pub(super) fn rehearse(mission: &Mission, script: &Script) -> Result<(Vec<Take>, Vec<Warning>)> {
    let mut rehearsal = Rehearsal {
        mission,
        routines: script.routines().iter().map(|routine| (routine.entry, routine)).collect(),
        floor: Floor::new(mission),
        clock: 0,
        threads: Vec::new(),
        run: HashSet::new(),
        spawned: HashSet::new(),
        names: HashMap::new(),
        shots: 0,
        work: 0,
    };
    let (mut takes, mut warnings, mut seen) = (Vec::new(), Vec::new(), HashSet::new());
    for entry in openers(mission, script) {
        if !rehearsal.run.contains(&entry) {
            rehearsal.spawn(entry, 0);
            let floor = rehearsal.play_out()?;
            let new: Vec<Take> = floor.takes.into_iter().filter(|take| !seen.contains(&take.order.offset)).collect();
            seen.extend(new.iter().map(|take| take.order.offset));
            takes.extend(new);
            warnings.extend(floor.warnings);
        }
    }
    if takes.is_empty() {
        let message = format!("the script shows no shot, so the film flies each path for {GUESSED_SECONDS} seconds");
        warnings.push(Warning::new("no-shots", message));
        takes = rehearsal.preview_paths()?;
    }
    Ok((takes, warnings))
}

/// Every routine, with those that others may lead to last.
fn openers(mission: &Mission, script: &Script) -> Vec<Entry> {
    let commands = script.routines().iter().flat_map(|routine| &routine.instructions);
    let called = commands.filter_map(|instruction| match instruction.command {
        Command::Call(part) | Command::Spawn(part) | Command::CreateTimer { part: Some(part), .. } => Some(part),
        _ => None,
    });
    let called: HashSet<usize> = called.collect();
    let mut entries: Vec<Entry> = script.routines().iter().map(|routine| routine.entry).collect();
    entries.sort_by_key(|&entry| match entry {
        Entry::Part(part) if mission.parts()[part].runs_at_start => 0,
        Entry::Part(part) if called.contains(&part) => 3,
        Entry::Trigger(index) if is_arrival(mission.triggers()[index].condition) => 2,
        _ => 1,
    });
    entries
}

fn is_arrival(condition: u8) -> bool {
    matches!(condition, Trigger::CAMERA_REACHED | Trigger::SHIP_REACHED)
}

impl<'m> Rehearsal<'m> {
    fn preview_paths(&mut self) -> Result<Vec<Take>> {
        let (mut takes, mut flown) = (Vec::new(), HashSet::<usize>::new());
        let mut curves: Vec<usize> = (0..self.mission.curves().len()).collect();
        let successors: HashSet<usize> = curves.iter().filter_map(|&curve| self.mission.successor(curve)).collect();
        curves.sort_by_key(|curve| successors.contains(curve));
        for curve in curves {
            if flown.contains(&curve) {
                continue;
            }
            flown.extend(self.mission.path(curve).iter().flat_map(|path| path.curves()));
            let shot = Shot::new(Route::Curve(curve), GUESSED_SECONDS);
            self.floor.start(Order { shot, name: format!("path-{curve}"), offset: None });
            takes.extend(self.play_out()?.takes);
        }
        Ok(takes)
    }

    /// Runs until nothing more happens, then hands over the floor and sets up a fresh one.
    fn play_out(&mut self) -> Result<Floor<'m>> {
        loop {
            self.run_threads()?;
            let times =
                self.threads.iter().filter_map(|thread| if let Wake::At(at) = thread.wakes { Some(at) } else { None });
            if self.floor.is_directing() || self.floor.traffic.is_moving() {
                self.spend(1 + self.floor.traffic.len() + self.threads.len())?;
                self.clock += 1;
                self.floor.tick().into_iter().try_for_each(|(condition, ship)| self.fire(condition, ship))?;
            } else if let Some(next) = times.min() {
                self.clock = next;
            } else if self.threads.is_empty() {
                break;
            }
        }
        if let Some(dead) = self.floor.dead_shot() {
            let message = format!("{dead} is stopped unfinished, so no stacked shot runs until the next start");
            self.floor.warnings.push(Warning::new("dead-queue", message));
        }
        self.spawned.clear();
        self.spend(self.mission.ships().len())?;
        Ok(std::mem::replace(&mut self.floor, Floor::new(self.mission)))
    }

    fn fire(&mut self, condition: u8, ship: usize) -> Result<()> {
        let group = self.mission.ships()[ship].group.map(Subject::Group);
        for (index, trigger) in self.mission.triggers().iter().enumerate() {
            let is_about = trigger.subject.is_some() && [Some(Subject::Ship(ship)), group].contains(&trigger.subject);
            if trigger.condition == condition && is_about {
                self.spawn(Entry::Trigger(index), 0);
            }
        }
        self.spend(self.mission.triggers().len())
    }

    fn spawn(&mut self, entry: Entry, seconds: u32) {
        if let Some(call) = self.spawned.insert(entry).then(|| self.call(entry)).flatten() {
            self.threads.push(Thread { calls: vec![call], wakes: self.after(seconds), may_be_late: false });
        }
    }

    fn call(&mut self, entry: Entry) -> Option<Call<'m>> {
        self.run.insert(entry);
        Some(Call { entry, ahead: &self.routines.get(&entry)?.instructions, has_directed: false })
    }

    fn after(&self, seconds: u32) -> Wake {
        Wake::At(self.clock + u64::from(seconds) * u64::from(TICKS_PER_SECOND))
    }

    fn is_awake(&self, thread: &Thread) -> bool {
        match thread.wakes {
            Wake::At(at) => at <= self.clock,
            Wake::AfterShots => !self.floor.is_directing(),
        }
    }

    fn run_threads(&mut self) -> Result<()> {
        while let Some(index) = self.threads.iter().position(|thread| self.is_awake(thread)) {
            let mut thread = self.threads.remove(index);
            thread.wakes = self.after(0);
            while self.is_awake(&thread) && !thread.calls.is_empty() {
                self.spend(1 + self.threads.len())?;
                self.advance(&mut thread)?;
            }
            if !thread.calls.is_empty() {
                self.threads.push(thread);
            }
        }
        Ok(())
    }

    /// Runs a thread's next instruction, or has it wait for the shots that the instruction should not cut off.
    fn advance(&mut self, thread: &mut Thread<'m>) -> Result<()> {
        let Some(call) = thread.calls.last_mut() else { return Ok(()) };
        let Some((instruction, rest)) = call.ahead.split_first() else {
            thread.calls.pop();
            return Ok(());
        };
        let is_other_arm = instruction.is_alternative && call.has_directed;
        let interrupts = matches!(instruction.command, Command::Start(_) | Command::Stop | Command::ForceView);
        let is_untimed = interrupts && thread.may_be_late && self.floor.is_about_to_roll();
        if is_untimed {
            let quirk =
                if matches!(instruction.command, Command::Start(_)) { "" } else { ", which leaves a dead queue" };
            let message = format!(
                "the command at offset 0x{:X} comes an unknown time after a shot begins; the film plays that shot in full, \
                 but the game may cut it short{quirk}",
                instruction.offset
            );
            self.floor.warnings.push(Warning::new("unknown-timing", message));
        }
        if is_untimed || (is_other_arm && self.floor.is_directing()) {
            thread.wakes = Wake::AfterShots;
            return Ok(());
        }
        if is_other_arm {
            self.floor.clear();
        }
        call.ahead = rest;
        let entry = call.entry;
        self.execute(thread, entry, instruction)
    }

    fn execute(&mut self, thread: &mut Thread<'m>, entry: Entry, instruction: &Instruction) -> Result<()> {
        match instruction.command {
            Command::Start(shot) | Command::Stack(shot) => {
                thread.calls.iter_mut().for_each(|call| call.has_directed = true);
                thread.may_be_late = false;
                match (self.order(shot, entry, instruction)?, instruction.command) {
                    (Some(order), Command::Start(_)) => self.floor.start(order),
                    (Some(order), _) => self.floor.stack(order),
                    (None, _) => {}
                }
            }
            Command::Stop | Command::ForceView => self.floor.stop(),
            Command::WaitForDirector => thread.wakes = Wake::AfterShots,
            Command::Wait(seconds) if instruction.unknown.is_empty() => thread.wakes = self.after(seconds),
            Command::Wait(_) | Command::WaitForTrigger | Command::Other(_) => thread.may_be_late = true,
            Command::Spawn(part) => self.spawn(Entry::Part(part), 0),
            Command::CreateTimer { part: Some(part), seconds, .. } => self.spawn(Entry::Part(part), seconds),
            Command::Call(part) => {
                let is_recursive = thread.calls.iter().any(|call| call.entry == Entry::Part(part));
                if !is_recursive && thread.calls.len() < MAX_CALL_DEPTH {
                    thread.calls.extend(self.call(Entry::Part(part)));
                }
            }
            Command::Follow(..) | Command::PositionRelative(..) | Command::SnapToPoint(..) => {
                self.spend(self.mission.ships().len() * (1 + self.mission.curves().len() / 64))?;
                self.move_ships(instruction.command);
            }
            Command::CreateTimer { .. } | Command::Create(_) | Command::Return(_) => {}
        }
        Ok(())
    }

    fn move_ships(&mut self, command: Command) {
        let traffic = &mut self.floor.traffic;
        match command {
            Command::Follow(ships, order) => traffic.follow(ships, order),
            Command::PositionRelative(ships, reference) => {
                let shift = traffic.fleet.displacement(Some(reference));
                traffic.relocate(ships, |position| position + shift);
            }
            Command::SnapToPoint(ships, point) => {
                let point = traffic.fleet.position(point).map(Vec3::from);
                traffic.relocate(ships, |position| point.unwrap_or(position));
            }
            _ => {}
        }
    }

    fn order(&mut self, mut shot: Shot, entry: Entry, instruction: &Instruction) -> Result<Option<Order>> {
        self.shots += 1;
        if self.shots > MAX_SHOTS {
            return Err(Error::at(instruction.offset, format!("the script asks for more than {MAX_SHOTS} shots")));
        }
        if instruction.unknown.contains(&"seconds") {
            shot.seconds = GUESSED_SECONDS;
        }
        let routine = match entry {
            Entry::Part(part) if self.mission.parts()[part].name.trim().is_empty() => format!("part-{part}"),
            Entry::Part(part) => self.mission.parts()[part].name.clone(),
            Entry::Trigger(index) => format!("trigger-{index}"),
        };
        let count = self.names.entry(routine.clone()).or_default();
        *count += 1;
        let order = Order { shot, name: format!("{routine}-{count}"), offset: Some(instruction.offset) };
        if shot.seconds > MAX_SECONDS {
            let message =
                format!("{order} asks for {} seconds, and is left out: the limit is {MAX_SECONDS}", shot.seconds);
            self.floor.warnings.push(Warning::new("too-long", message));
            return Ok(None);
        }
        Ok(Some(order))
    }

    fn spend(&mut self, work: usize) -> Result<()> {
        self.work += work;
        if self.work > MAX_WORK {
            return Err(Error::new(format!(
                "the script is too large to rehearse: it takes more than {MAX_WORK} steps"
            )));
        }
        Ok(())
    }
}

//! Walking a block along its branches, with a stack of what is known.

use std::collections::{BTreeMap, HashSet};

use super::commands::{Arguments, STACK, START, argument_count};
use super::opcodes::{Op, Value, decode};
use super::{Command, Instruction};
use crate::bytes::{ByteOrder, Reader};
use crate::error::{Error, Result, Warning};
use crate::starlancer::{Mission, Subject, directory};

/// Sixteen times what the largest script can hold, since entry points may share code.
const MAX_STEPS: usize = 1 << 20;

pub(super) struct Scanner<'m> {
    image: &'m [u8],
    script: std::ops::Range<usize>,
    steps: usize,
    /// Offsets already complained about.
    reported: HashSet<usize>,
    pub errors: Vec<Error>,
    pub warnings: Vec<Warning>,
}

/// The state of the walk through one block.
struct Walk<'m> {
    code: Reader<'m>,
    end: usize,
    constants: Reader<'m>,
    /// Offsets still to visit, each with the offset of the latest listed instruction that leads there.
    ahead: BTreeMap<usize, Option<usize>>,
    stack: Vec<Value>,
    instructions: Vec<Instruction>,
}

impl<'m> Scanner<'m> {
    pub fn new(mission: &'m Mission) -> Self {
        Self {
            image: mission.as_bytes(),
            script: mission.directory.range(directory::SCRIPT),
            steps: 0,
            reported: HashSet::new(),
            errors: Vec::new(),
            warnings: Vec::new(),
        }
    }

    /// The instructions of the block at `position` in the script.
    pub fn block(&mut self, position: usize) -> Vec<Instruction> {
        let start = self.script.start.saturating_add(position);
        let mut walk = match self.open(start) {
            Ok(walk) => walk,
            Err(error) => {
                self.fail(start, error);
                return Vec::new();
            }
        };
        // Branches only go forward, so the lowest offset is never reached again.
        while let Some((offset, previous)) = walk.ahead.pop_first() {
            self.steps += 1;
            if self.steps > MAX_STEPS {
                let cause = format!("the script's routines add up to more than {MAX_STEPS} instructions");
                self.fail(usize::MAX, Error::at(offset, cause));
                break;
            }
            if let Err(error) = self.step(&mut walk, offset, previous) {
                walk.stack.clear();
                self.fail(offset, error);
            }
        }
        walk.instructions
    }

    fn open(&self, start: usize) -> Result<Walk<'m>> {
        let script = Reader::new(self.image, ByteOrder::Little, "").part(self.script.clone(), "the script");
        let length = usize::from(script.at(start).u16()?);
        let end = start + length;
        if length <= 2 || end > self.script.end {
            let room = self.script.end - start;
            return Err(Error::at(start, format!("a block of the script claims {length} bytes; expected 3 to {room}")));
        }
        Ok(Walk {
            code: Reader::new(self.image, ByteOrder::Big, "").part(start..end, "a block of the script"),
            end,
            constants: script.at(end),
            ahead: BTreeMap::from([(start + 2, None)]),
            stack: Vec::new(),
            instructions: Vec::new(),
        })
    }

    fn step(&mut self, walk: &mut Walk, offset: usize, mut previous: Option<usize>) -> Result<()> {
        let mut code = walk.code.at(offset);
        let op = decode(&mut code)?;
        let mut next = vec![code.position()];
        let keeps_stack = matches!(op, Op::Push(_) | Op::PushConstant(_) | Op::Compute | Op::Nothing);
        let mut found = None;
        match op {
            Op::Push(value) => walk.stack.push(value),
            Op::PushConstant(index) => walk.stack.push(Value::Number(walk.constants.skip(4 * index).u32()?)),
            Op::Compute => {
                walk.stack.truncate(walk.stack.len().saturating_sub(2));
                walk.stack.push(Value::Unknown);
            }
            Op::Consume | Op::Nothing => {}
            Op::Command(number) => found = Some(self.command(number, &mut walk.stack, offset)?),
            Op::Call(part) => found = Some((Command::Call(part), Vec::new())),
            Op::Spawn(part) => found = Some((Command::Spawn(part), Vec::new())),
            Op::Branch(targets) => {
                if let Some(target) = targets.iter().find(|target| !(code.position()..walk.end).contains(target)) {
                    return Err(Error::at(
                        offset,
                        format!("a branch goes to {target}, which is not ahead in its block"),
                    ));
                }
                self.steps += targets.len();
                next = targets;
            }
            Op::Return => {
                let value = if let Some(&Value::Number(number)) = walk.stack.last() { Some(number) } else { None };
                found = Some((Command::Return(value), Vec::new()));
                next.clear();
            }
        }
        if !keeps_stack {
            walk.stack.clear();
        }
        if let Some((command, unknown)) = found {
            let is_alternative = walk.instructions.last().map(|last| last.offset) != previous;
            walk.instructions.push(Instruction { offset, command, unknown, is_alternative });
            previous = Some(offset);
        }
        for target in next {
            let latest = walk.ahead.entry(target).or_default();
            *latest = previous.max(*latest);
        }
        Ok(())
    }

    fn command(&mut self, number: u8, stack: &mut Vec<Value>, offset: usize) -> Result<(Command, Vec<&'static str>)> {
        let Some(count) = argument_count(number) else {
            return Err(Error::at(offset, format!("0x{number:02X} is not a command of the script")));
        };
        let is_shot = matches!(number, START | STACK);
        let is_old_format = is_shot && stack.len() == count - 1;
        if is_old_format {
            stack.push(Value::NONE);
        }
        let mut values = vec![Value::Unknown; count.saturating_sub(stack.len())];
        values.extend(&stack[stack.len().saturating_sub(count)..]);
        if is_shot && matches!(values[0], Value::Ships(Subject::Group(_) | Subject::Squad(_))) {
            let cause = "a director command's path is a flight group or squad, which the game misreads as a ship";
            self.fail(offset, Error::at(offset, cause));
            return Ok((Command::Other(number), Vec::new()));
        }
        let mut arguments = Arguments::new(&values);
        let command = arguments.command(number);
        if is_shot && self.reported.insert(offset) {
            let place = format!("the director command at offset 0x{offset:X}");
            if is_old_format {
                let message =
                    format!("{place} has four arguments, and the game takes a stray value as the ships to hold");
                self.warnings.push(Warning::new("four-arguments", message));
            }
            if !arguments.unknown.is_empty() {
                let message =
                    format!("{place} is partly known: only the running game has its {}", arguments.unknown.join(", "));
                self.warnings.push(Warning::new("partly-known", message));
            }
        }
        Ok((command, arguments.unknown))
    }

    fn fail(&mut self, offset: usize, error: Error) {
        if self.reported.insert(offset) {
            self.errors.push(error);
        }
    }
}

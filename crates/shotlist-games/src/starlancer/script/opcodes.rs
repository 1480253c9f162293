//! Decoding one instruction of the stack machine.

use crate::bytes::Reader;
use crate::error::{Error, Result};
use crate::starlancer::Subject;

/// What is known of a value on the stack.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum Value {
    Curve(usize),
    Ships(Subject),
    Number(u32),
    Unknown,
}

impl Value {
    pub const NONE: Self = Self::Number(u32::MAX);
}

pub(super) enum Op {
    Push(Value),
    PushConstant(usize),
    /// Pops two values and pushes one.
    Compute,
    /// Uses up the values pushed so far, to no effect that matters here.
    Consume,
    Command(u8),
    Call(usize),
    Spawn(usize),
    /// Goes to one of these offsets.
    Branch(Vec<usize>),
    Return,
    Nothing,
}

/// Reads the instruction under `code`, which must be big-endian as the operands are.
pub(super) fn decode(code: &mut Reader) -> Result<Op> {
    let offset = code.position();
    let ships = |subject| Op::Push(Value::Ships(subject));
    Ok(match code.u8()? {
        0x49 => Op::Push(Value::Curve(code.u8()?.into())),
        0x2C => ships(Subject::Ship(code.u8()?.into())),
        0x2D => ships(Subject::Group(code.u8()?.into())),
        0x44 => ships(Subject::Squad(code.u8()?.into())),
        0x52 => ships(Subject::Ship(code.u16()?.into())),
        0x47 | 0x55 => ships(Subject::Ship(code.take(2)?[0].into())),
        0x48 => Op::Push(Value::NONE),
        0x28 => Op::PushConstant(code.u8()?.into()),
        0x29 => Op::PushConstant(code.u16()?.into()),
        0x32 | 0x2E => Op::Push(Value::Number(code.u8()?.into())),
        0x2A | 0x2B => match code.u8()?.checked_sub(1) {
            Some(length) => push_unknown(code, length.into())?,
            None => return Err(Error::at(offset, "a text in the script has a length of 0")),
        },
        0x26 | 0x27 | 0x2F..=0x31 | 0x3F..=0x41 | 0x54 => push_unknown(code, 1)?,
        0x4C => push_unknown(code, 0)?,
        0x4B => push_unknown(code, 3)?,
        0x02..=0x07 | 0x14 | 0x15 | 0x1B..=0x20 | 0x33..=0x36 | 0x3B..=0x3E | 0x45 | 0x46 => Op::Compute,
        0x16..=0x1A | 0x37..=0x3A => Op::Consume,
        0x4F | 0x4A | 0x4E => code.u8().map(|_| Op::Consume)?,
        0x21 => Op::Command(code.u8()?),
        0x22 => Op::Call(code.u8()?.into()),
        0x4D => Op::Spawn(code.u8()?.into()),
        0x23 | 0x24 => Op::Branch(vec![offset + 1 + usize::from(code.u16()?), code.position()]),
        0x42 => Op::Branch(vec![offset + 1 + usize::from(code.u16()?)]),
        0x51 => Op::Branch(random_targets(code)?.into_iter().map(|target| offset + usize::from(target)).collect()),
        0x43 | 0x25 => Op::Return,
        0x53 => Op::Nothing,
        opcode => return Err(Error::at(offset, format!("0x{opcode:02X} is not an opcode of the script"))),
    })
}

fn push_unknown(code: &mut Reader, operand_size: usize) -> Result<Op> {
    code.take(operand_size).map(|_| Op::Push(Value::Unknown))
}

fn random_targets(code: &mut Reader) -> Result<Vec<u16>> {
    let count = code.u8()?;
    let mut targets = vec![code.u16()?];
    for _ in 0..count {
        targets.push(code.u16()?);
        code.take(2)?;
    }
    // An arm without a target of its own takes the default, which is already listed.
    targets.retain(|&target| target != u16::MAX);
    Ok(targets)
}

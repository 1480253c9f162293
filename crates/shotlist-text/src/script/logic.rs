//! A script that decides for itself what is said next, as a Yarn program does.

use super::Fault;
use crate::node::{Data, Node};
use std::fmt::Debug;

/// Some words of the script: a line by its index among the script's lines, or an option by its index among the options.
#[derive(Clone, Copy, Debug)]
pub enum Words {
    Line(usize),
    Option(usize),
}

pub enum Step {
    /// A line, with its values filled in and its markup gone.
    Line(usize, String),
    /// A number for this place in the script, the options on offer, and the values of the variables.
    Options(usize, Vec<(usize, String)>, Vec<String>),
    Command(String, Vec<Data>),
    Wait(f64),
    /// Nothing but the start of a node. It lets the caller count steps, and so stop a script that never ends.
    Node,
    End,
}

pub trait Logic: Debug + Send + Sync + std::panic::RefUnwindSafe {
    /// Each option's id, and a table with its `text`.
    fn options(&self) -> &[(String, Node)];

    /// Each variable's name and first value.
    fn variables(&self) -> Vec<(String, Data)>;

    /// Whether any way through the script leads to a line, whatever the variables hold.
    fn may_say(&self, line: usize) -> bool;

    /// Starts it from the top, in a language whose words `text` gives.
    fn start(&self, language: &str, variables: &[(&str, Data)], text: &dyn Fn(Words) -> String) -> Box<dyn Run + '_>;
}

pub trait Run {
    /// Goes on by one step. After options, it must be given the index of the one that was taken.
    fn step(&mut self, taken: Option<usize>) -> Result<Step, Fault>;
}

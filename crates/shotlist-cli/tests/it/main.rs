//! The `shotlist` binary, run as a user runs it.

mod basics;
mod branches;
mod check;
mod cooking;
mod coverage;
mod director;
mod exchange;
mod games;
mod manual;
mod matching;
mod overwriting;
mod released;
mod render;
mod rooms;
mod run;
mod scripts;
mod studio;

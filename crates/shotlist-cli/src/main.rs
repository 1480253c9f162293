//! The `shotlist` command.

fn main() {}

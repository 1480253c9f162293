mod curves;
mod director;
mod export;
mod followers;
mod import;
mod mission;
mod script;

use shotlist_games::starlancer::Mission;

use crate::files::dte::Dte;

fn read(dte: &Dte) -> Mission {
    Mission::read(&dte.bytes()).unwrap()
}

/// Sixteen ships, and a curve along Z for each (start ship, end ship, from, to).
fn straights(curves: &[(u16, u16, f32, f32)]) -> Dte {
    let mut dte = Dte::with_ships(16);
    curves.iter().for_each(|&(start, end, from, to)| _ = dte.straight(start, end, from, to));
    dte
}

/// The curve that most cases begin with.
const FIRST: (u16, u16, f32, f32) = (1, 2, 0.0, 1000.0);

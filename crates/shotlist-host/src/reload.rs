//! Going over to an edited film without losing the place.

use shotlist::{Film, Player, Time};

/// Brings a player that has just been started to where another is: past the same choices, at the same line or wait, and
/// at the same rate. `now` is the time of the other's last update. It fires nothing.
pub fn carry_on(player: &mut Player, from: &Player, now: Time) {
    let Some((mut time, stage)) = from.time().zip(from.stage()) else { return };
    let was_at = time;
    player.update(now);
    for (index, choice) in stage.film().choices().iter().enumerate() {
        let Some((option, went_on)) = choice.made.filter(|made| made.1 <= was_at + Time::TICK) else { break };
        let own = |player: &Player| player.stage()?.film().choices().get(index).map(|own| (own.start, own.made));
        if let Some((start, None)) = own(player) {
            player.seek(start);
            player.update(now);
            // If the option has gone, the film waits at that choice again.
            if player.choose(&choice.options[option].id).is_err() {
                time = start;
                break;
            }
        }
        time = own(player).and_then(|own| own.1).map_or(time, |made| made.1 + (was_at - went_on).max(Time::ZERO));
    }
    player.seek(player.stage().and_then(|own| same_moment(own.film(), stage.film(), was_at)).unwrap_or(time));
    player.set_rate(from.rate()).ok();
    if from.is_paused() {
        player.pause();
    }
    player.update(now);
    while player.poll().is_some() {}
}

/// The time in a film at which it has got as far through the same wait or line, which another language may have moved.
fn same_moment(film: &Film, old: &Film, time: Time) -> Option<Time> {
    if let Some(wait) = old.choice_at(time) {
        let own = film.choices().iter().rfind(|own| own.line == wait.line)?;
        return Some(own.start + (time - wait.start));
    }
    let begun = &old.lines()[..old.lines().partition_point(|line| line.start <= time)];
    let line =
        begun.last().filter(|line| old.choices().iter().all(|choice| !(line.start..=time).contains(&choice.start)))?;
    let repeats = begun.iter().filter(|earlier| earlier.id == line.id).count();
    let own = film.lines().iter().filter(|own| own.id == line.id).nth(repeats - 1)?;
    Some(if time < line.end { (own.start + (time - line.start)).min(own.end) } else { own.end + (time - line.end) })
}

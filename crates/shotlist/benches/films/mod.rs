//! Films in which the cast grows with the length, while the number of actors on stage stays the same.

/// One-second shots that each show an actor of their own.
pub fn own_actors(count: usize) -> String {
    let actor = |n| format!("actors.a{n} = {{ shape.box = [1, 2, 1], position = [{n}, 0, 0], visible = false }}\n");
    let shot = |n| {
        let camera = format!("camera.position = {{ orbit = 'a{n}', range = 6, azimuth = {} }}", 50 * n);
        format!("[[shots]]\nname = 's{n}'\nlength = 1\nactors.a{n}.visible = true\n{camera}\n")
    };
    (0..count).map(actor).chain((0..count).map(shot)).collect()
}

/// One shot in which ten things are spawned each second.
pub fn spawns(count: usize) -> String {
    let times: Vec<f64> = (0..count).map(|n| n as f64 / 10.0).collect();
    let spark = "{ shape.sphere = 0.1, spawn = { on = 'fire', from = 'gun', velocity = [0, 2, 0], life = 1 } }";
    let shot = format!("{{ name = 'one', length = {} }}", count / 10);
    format!("cues.fire.at = {times:?}\nactors.gun.position = [0, 0, -9]\nactors.spark = {spark}\nshots = [{shot}]")
}

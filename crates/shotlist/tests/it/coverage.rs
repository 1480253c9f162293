//! `cover` on characters, on every generated body.

use crate::acting::on_every_body;
use crate::at;
use glam::DVec3;
use shotlist::Stage;

const PAIR: &str = "actors.ann = { character = 'ann', position = [-1, 0, 0], aim.yaw = -90 }
    actors.bob = { character = 'bob', position = [1, 0, 0], aim.yaw = 90 }";

fn shot(keys: &str) -> String {
    format!("shots = [{{ name = 'a', length = 4, camera.position = {{ {keys} }} }}]")
}

/// Where the camera is, and the mark of a bone.
fn view(stage: &Stage, time: f64, actor: &str, bone: &str) -> (DVec3, [f64; 2]) {
    let still = at(stage, time);
    (still.camera.position.into(), still.project(still.bone(actor, bone).into()).unwrap())
}

fn is_in_frame(mark: [f64; 2]) -> bool {
    mark.iter().all(|share| (0.05..0.95).contains(share))
}

#[test]
fn singles_hold_the_eyes_in_their_band_and_in_focus_from_one_side() {
    for cover in ["close-up", "medium", "over-shoulder", "over-seated", "profile"] {
        for (on, with, looks) in [("ann", "bob", 1.0), ("bob", "ann", -1.0)] {
            on_every_body(
                &format!("{PAIR}\n{}", shot(&format!("cover = '{cover}', on = '{on}', with = '{with}'"))),
                |_, stage| {
                    let ((eye, [x, y]), still) = (view(stage, 2.0, on, "eyes"), at(stage, 2.0));
                    assert!(
                        (0.3..0.42).contains(&y) && looks * (0.5 - x) > 0.0 && eye.z > 0.0,
                        "{cover}: {x} {y} {eye}"
                    );
                    let depth = -still.camera.to_local(still.bone(on, "eyes").into())[2];
                    assert!((still.lens.focus.unwrap() - depth).abs() < 1e-6);
                },
            );
        }
    }
}

#[test]
fn a_wall_makes_it_wider_and_closer_but_written_keys_are_obeyed() {
    let wall = "actors.wall = { shape.box = [0.1, 4, 9], position = [0.9, 2, 0] }\nactors.ann = { character = 'ann', position = [-1, 0, 0], aim.yaw = -90 }";
    on_every_body(&format!("{wall}\n{}", shot("cover = 'medium', on = 'ann'")), |_, stage| {
        assert!(view(stage, 2.0, "ann", "eyes").0.x < 0.85)
    });
    let written = "shots = [{ name = 'a', length = 4, lens.focal = 33, camera.position = { cover = 'medium', on = 'ann', with = 'bob', angle = 60, rise = 0.5, side = 'left' } }]";
    on_every_body(&format!("{PAIR}\n{written}"), |_, stage| {
        let way = view(stage, 0.0, "ann", "eyes").0 - at(stage, 0.0).bone("ann", "eyes");
        assert!((way.y - 0.5).abs() < 0.02 && (way.z.atan2(way.x).to_degrees() + 60.0).abs() < 1.0, "{way}");
        assert!((at(stage, 0.0).lens.focal - 33.0).abs() < 1e-9);
    });
}

#[test]
fn a_camera_is_locked_or_keeps_pace_and_never_bobs() {
    let walkers = "actors.ann = { character = 'ann', do = [{ walk = [0, 0, -12], speed = 1 }] }
        actors.bob = { character = 'bob', position = [1.2, 0, 0], do = [{ walk = [1.2, 0, -12], speed = 1 }] }";
    on_every_body(&format!("{walkers}\n{}", shot("cover = 'walk-and-talk', on = 'ann', with = 'bob'")), |_, stage| {
        let views = Vec::from_iter((0..40).map(|step| view(stage, 1.5 + 0.05 * f64::from(step), "ann", "eyes")));
        assert!(views.iter().all(|view| is_in_frame(view.1) && (view.0.y - views[0].0.y).abs() < 0.004));
        assert!((views[0].0.z - views[20].0.z - 1.0).abs() < 0.05 && is_in_frame(view(stage, 2.0, "bob", "eyes").1));
    });
    on_every_body(&format!("{walkers}\n{}", shot("cover = 'medium', on = 'ann', steady = 'locked'")), |_, stage| {
        assert_eq!(at(stage, 0.0).camera, at(stage, 3.9).camera)
    });
}

#[test]
fn groups_inserts_and_points_of_view_hold_what_they_name() {
    let third = "actors.cy = { character = 'bob', position = [0, 0, -2], aim.yaw = 180 }";
    on_every_body(&format!("{PAIR}\n{third}\n{}", shot("cover = 'group', on = ['ann', 'bob', 'cy']")), |_, stage| {
        assert!(["ann", "bob", "cy"].iter().all(|name| is_in_frame(view(stage, 2.0, name, "eyes").1)));
    });
    on_every_body(&format!("{PAIR}\n{}", shot("cover = 'wide', on = 'ann', with = 'bob'")), |_, stage| {
        assert!(
            [("ann", "left-toes"), ("bob", "right-foot"), ("bob", "eyes")]
                .iter()
                .all(|(name, bone)| is_in_frame(view(stage, 2.0, name, bone).1))
        );
    });
    on_every_body(
        &format!("{PAIR}\n{}", shot("cover = 'insert', on = { actor = 'ann', bone = 'left-hand' }")),
        |_, stage| {
            assert!(view(stage, 2.0, "ann", "left-hand").1.iter().all(|share| (share - 0.5).abs() < 0.05));
        },
    );
    on_every_body(&format!("{PAIR}\n{}", shot("cover = 'point-of-view', on = 'ann', with = 'bob'")), |body, stage| {
        let (eye, mark) = view(stage, 2.0, "ann", "eyes");
        assert!(eye.distance(at(stage, 2.0).bone("bob", "eyes")) < body.head && is_in_frame(mark));
    });
}

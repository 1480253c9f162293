use crate::*;
use ShotlistEngine::*;
use shotlist::Pose;

fn exported(engine: ShotlistEngine, mut pose: ShotlistPose) -> ShotlistPose {
    let at = &raw mut pose;
    ok(unsafe { shotlist_pose_to_engine(engine as u32, at, at) });
    pose
}

#[test]
fn ahead_right_and_up_land_on_each_engines_own_axes() {
    let pose = ShotlistPose { position: [1.0, 2.0, -3.0], rotation: [0.0, 0.0, 0.0, 1.0] };
    assert_eq!(exported(Unity, pose).position, [1.0, 2.0, 3.0]);
    assert_eq!(exported(Unreal, pose).position, [300.0, 100.0, 200.0]);
    assert_eq!(exported(Godot, pose), pose);
    let (mut scale, mut focus) = ([0.0; 3], 0.0);
    ok(unsafe { shotlist_scale_to_engine(Unreal as u32, [1.0, 2.0, 3.0].as_ptr(), scale.as_mut_ptr()) });
    ok(unsafe { shotlist_length_to_engine(Unreal as u32, 2.5, &mut focus) });
    assert_eq!((scale, focus), ([3.0, 1.0, 2.0], 250.0));
}

#[test]
fn a_turned_camera_looks_the_same_way_in_each_engine_and_comes_back() {
    let pose = ShotlistPose { position: [1.5, -2.0, 4.0], rotation: [1.0 / 9.0, 4.0 / 9.0, 0.0, 8.0 / 9.0] };
    let turn = |pose: ShotlistPose, axis| Pose::new([0.0; 3], pose.rotation).to_world(axis);
    let ours = [[0.0, 0.0, -1.0], [0.0, 1.0, 0.0]];
    for (engine, theirs) in
        [(Unity, [[0.0, 0.0, 1.0], ours[1]]), (Unreal, [[1.0, 0.0, 0.0], [0.0, 0.0, 1.0]]), (Godot, ours)]
    {
        let (converted, mut back) = (exported(engine, pose), ShotlistPose::default());
        for (ours, theirs) in ours.into_iter().zip(theirs) {
            let mut expected = [0.0; 3];
            ok(unsafe {
                shotlist_direction_to_engine(engine as u32, turn(pose, ours).as_ptr(), expected.as_mut_ptr())
            });
            assert!(
                turn(converted, theirs).iter().zip(expected).all(|(found, expected)| (found - expected).abs() < 1e-12)
            );
        }
        ok(unsafe { shotlist_pose_from_engine(engine as u32, &converted, &mut back) });
        assert_eq!(back, pose);
    }
}

#[test]
fn only_unreal_measures_its_field_of_view_across() {
    let (mut unreal, mut unity, mut back) = (0.0, 0.0, 0.0);
    // tan 30° × √3 = tan 45°.
    unsafe {
        ok(shotlist_fov_to_engine(Unreal as u32, 60.0, 3f64.sqrt(), &mut unreal));
        ok(shotlist_fov_to_engine(Unity as u32, 60.0, 3f64.sqrt(), &mut unity));
        ok(shotlist_fov_from_engine(Unreal as u32, 90.0, 3f64.sqrt(), &mut back));
    }
    assert!((unreal - 90.0).abs() < 1e-12 && unity == 60.0 && (back - 60.0).abs() < 1e-12);
}

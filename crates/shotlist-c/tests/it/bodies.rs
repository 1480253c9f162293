use crate::*;
use shotlist::{Film, Pose, Time};
use std::ptr::{null, null_mut};

const OTTO: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/../../examples/dialogue/models/otto.glb");

fn frame(toml: &str, time: f64) -> ShotlistHandle {
    let frame = made(|out| unsafe { shotlist_frame_new(stage(toml), out) });
    ok(shotlist_sample(frame, time));
    frame
}

fn carried(parent: ShotlistPose, child: ShotlistPose) -> ShotlistPose {
    Pose::new(parent.position, parent.rotation).carry(&Pose::new(child.position, child.rotation)).into()
}

#[test]
fn a_host_that_walks_the_nodes_finds_the_hand_where_the_film_has_it() {
    let facts = shotlist::inspect::standard_names(shotlist_scene::Assets::new().gltf(OTTO.as_ref()).unwrap());
    let hand = &facts[0].iter().find(|bone| bone.0 == "right-hand").unwrap().1;
    for acting in [
        "character = 'keeper', do = [{ walk = [3, 0, 1] }]".to_owned(),
        format!("model = {OTTO:?}, clips = 'walk', aim.yaw = 40"),
    ] {
        let toml = format!(
            "characters.keeper.model = {OTTO:?}\nactors.otto = {{ {acting} }}\nactors.ring.parent = {{ actor = 'otto', bone = '{hand}' }}
            shots = [{{ name = 'a', length = 3 }}]"
        );
        let frame = frame(&toml, 1.3);
        let [body, ring] = [0, 1].map(|actor| got(|out| unsafe { shotlist_frame_body(frame, actor, out) }));
        assert_eq!((text(body.file), ring.parent, ring.id), (OTTO.to_owned(), 0, -1));

        let mut poses: Vec<ShotlistNodePose> = (0..body.node_count).map(|_| blank()).collect();
        assert_eq!(
            unsafe { shotlist_frame_pose(frame, 0, poses.as_mut_ptr(), 1, null_mut(), 0) },
            ShotlistStatus::BadArgument
        );
        ok(unsafe { shotlist_frame_pose(frame, 0, poses.as_mut_ptr(), body.node_count, null_mut(), 0) });
        let nodes = Vec::from_iter(
            (0..body.node_count).map(|node| got(|out| unsafe { shotlist_frame_node(frame, 0, node, out) })),
        );
        let lineage = std::iter::successors(nodes.iter().position(|node| text(node.name) == *hand), |&node| {
            nodes[node].parent.try_into().ok()
        });
        let in_model = lineage.map(|node| poses[node].pose).reduce(|child, parent| carried(parent, child)).unwrap();
        let [otto, ring] = [0, 1].map(|actor| got(|out| unsafe { shotlist_frame_actor(frame, actor, out) }).pose);
        let found = carried(otto, carried(body.mount, in_model)).position;
        assert!((0..3).all(|axis| (found[axis] - ring.position[axis]).abs() < 1e-6), "{found:?} {ring:?}");
    }
}

#[test]
fn a_face_speaks_and_a_hidden_node_says_so() {
    let file = OTTO.replace("dialogue/models/otto", "parcel/models/hale");
    let toml = format!(
        "characters.clerk.model = {file:?}\nactors.hale = {{ character = 'clerk' }}\nlines = [{{ who = 'hale', text = 'Aaaaaaaaaaaa' }}]"
    );
    let (frame, whole) = (frame(&toml, 0.7), Film::parse(&format!("format = 1\n{toml}")).unwrap());
    let body = got(|out| unsafe { shotlist_frame_body(frame, 0, out) });
    let (mut poses, mut weights) =
        (Vec::from_iter((0..body.node_count).map(|_| blank())), vec![0.0; body.morph_count as usize]);
    ok(unsafe {
        shotlist_frame_pose(frame, 0, poses.as_mut_ptr(), body.node_count, weights.as_mut_ptr(), body.morph_count)
    });
    let names = Vec::from_iter(
        (0..body.morph_count).map(|morph| text(got(|out| unsafe { shotlist_frame_morph(frame, 0, morph, out) }).name)),
    );
    let stage = whole.prepare(&shotlist_scene::Assets::new()).unwrap();
    let mut expected = stage.frame();
    stage.sample(Time::from_seconds(0.7), &mut expected);
    assert_eq!(
        Vec::from_iter(names.iter().map(String::as_str).zip(weights.iter().copied())),
        stage.morphs(&expected, 0)
    );
    assert!(weights.iter().any(|&weight| weight > 0.3) && poses.iter().all(|pose| pose.visible));

    let frame = self::frame(
        &format!("actors.a.model = {{ file = {file:?}, hide = ['*'] }}\nshots = [{{ name = 'a', length = 1 }}]"),
        0.0,
    );
    ok(unsafe { shotlist_frame_pose(frame, 0, poses.as_mut_ptr(), body.node_count, null_mut(), 0) });
    assert!(poses.iter().all(|pose| !pose.visible));
}

#[test]
fn shapes_landmarks_and_beams_are_described_and_a_crowd_is_read_at_once() {
    let toml = "actors.box = { shape.box = [2, 4, 6], position = [1, 0, 0] }
        actors.gate = { world = 'north gate', position = [2, 0, 0], light = { intensity = 1, kind = 'spot' } }
        shots = [{ name = 'a', length = 1 }]";
    let (film, frame) = (film(toml), frame(toml, 0.0));
    let [plain, gate] = [0, 1].map(|actor| got(|out| unsafe { shotlist_film_role(film, actor, out) }));
    assert_eq!((plain.landmark, text(gate.landmark)), (null(), "north gate".to_owned()));

    let mesh = got(|out| unsafe { shotlist_frame_mesh(frame, 0, out) });
    let points = unsafe { std::slice::from_raw_parts(mesh.positions.cast::<[f32; 3]>(), mesh.vertex_count as usize) };
    assert!(mesh.triangle_count == 12 && points.iter().all(|point| point.map(f32::abs) == [1.0, 2.0, 3.0]));
    assert_eq!(unsafe { shotlist_frame_mesh(frame, 1, &mut blank()) }, ShotlistStatus::NotFound);

    let last = got(|out| unsafe { shotlist_frame_info(frame, out) }).light_count - 1;
    assert_eq!(got(|out| unsafe { shotlist_frame_light_cone(frame, last, out) }).direction, [0.0, 0.0, -1.0]);
    assert_eq!(unsafe { shotlist_frame_light_cone(frame, 0, &mut blank()) }, ShotlistStatus::Empty);

    // A later release's struct is longer.
    #[repr(C)]
    struct Longer(ShotlistActor, u64);
    let mut actors: [Longer; 2] = [blank(), blank()];
    assert_eq!(unsafe { shotlist_frame_actors(frame, actors.as_mut_ptr().cast(), 1) }, ShotlistStatus::BadArgument);
    ok(unsafe { shotlist_frame_actors(frame, actors.as_mut_ptr().cast(), 2) });
    assert_eq!(actors.map(|actor| (actor.0.pose.position[0], actor.1)), [(1.0, 0), (2.0, 0)]);
}

use crate::{FRAME_WIDTH, near};
use shotlist::{Document, Film, Stage};
use shotlist_match::{Detector, Method, Selection, Track};
use shotlist_scene::Assets;

pub fn stage(text: &str) -> Stage {
    let film = Document::parse("film.toml", text).and_then(|document| Film::compile(&document));
    film.and_then(|film| film.prepare(&())).unwrap_or_else(|errors| panic!("{errors}\n{text}"))
}

fn measure(actor: &str, method: &Method) -> Track {
    let stage = stage(&format!(
        "format = 1\nsky = {{ color = '#000000' }}\n[[shots]]\nname = 'one'\nlength = '2f'\n[actors.it]\n{actor}"
    ));
    Track::of_film(&stage, &Assets::new(), &Selection::ALL, method, [480, 270], &|_, _| ()).unwrap()
}

fn by_geometry() -> Method {
    let mut method = Method::default();
    method.actor = Some("it".into());
    method
}

#[test]
fn an_outline_is_as_exact_for_a_far_dot_as_for_a_near_slab() {
    for depth in [20.0, 2e6] {
        let slab = format!("shape = {{ box = [8, 2, 0.0001] }}\nposition = [3, 0, {}]", -depth);
        let track = measure(&slab, &by_geometry());
        let (row, metre) = (&track.rows()[0], 1.0 / (FRAME_WIDTH * depth));
        let subject = row.subject.unwrap();
        near((subject.centroid[0] - 0.5) / metre, 3.0, 0.02);
        near(subject.size[0] / metre, 8.0, 1e-3);
        near(subject.area / (metre * metre * 16.0 / 9.0), 16.0, 0.1);
        near(subject.elongation.unwrap(), 4.0, 0.03);
        near(row.range.unwrap(), depth.hypot(3.0), 1e-6);
        assert_eq!((track.frames, row.fov, row.luminance), (Some(2), Some(45.0), None));
    }
}

#[test]
fn an_outline_is_cut_to_the_frame() {
    // A floor that runs on behind the camera fills the lower half.
    let floor =
        measure("shape = { plane = [1e5, 1e5] }\nposition = [0, -1, 0]", &by_geometry()).rows()[0].subject.unwrap();
    near(floor.area, 0.5, 0.005);
    near(floor.centroid[1], 0.75, 0.003);
    for unseen in ["position = [0, 0, 9]", "position = [90, 0, -9]", "position = [0, 0, -9]\nvisible = false"] {
        assert_eq!(measure(&format!("shape = {{ sphere = 1 }}\n{unseen}"), &by_geometry()).rows()[0].subject, None);
    }
}

#[test]
fn geometry_and_pictures_agree() {
    let plank = "shape = { box = [8, 2, 1] }\nposition = [3, 2, -20]\nattitude = { bank = 25 }\nglow = 0.5";
    let mut by_pictures = Method::default();
    by_pictures.detector = Some(Detector::default());
    let [exact, seen] = [by_geometry(), by_pictures].map(|method| measure(plank, &method).rows()[0].subject.unwrap());
    for axis in 0..2 {
        near(seen.centroid[axis], exact.centroid[axis], 0.002);
        near(seen.size[axis], exact.size[axis], 0.01);
    }
    near(seen.angle.unwrap(), exact.angle.unwrap(), 0.5);
    near(exact.angle.unwrap(), 155.0, 1.0);
}

//! Standard shots in generated rooms, judged from rendered pixels and not by the rays that chose them.
//!
//! `ROOMS_SHEET` names a picture to draw the worst twenty in.

use crate::rooms::Rooms;
use image::{GenericImage, RgbImage};
use shotlist::{Frame, Stage};
use shotlist_render::{Options, Picture, Renderer};

const SIZE: [u32; 2] = [480, 270];
const SHOTS: [(&str, usize); 5] =
    [("close-up", 0), ("over-shoulder", 1), ("medium", 0), ("close-up", 1), ("over-shoulder", 0)];

/// A bead between the eyes. It is all but clear in the film, so the search does not see it.
const BEAD: &str = "shape.sphere = 0.012, position = [0, 0, -0.01], opacity = 0.001, color = '#000000', glow_color = '#ffffff', glow = 9";

/// The pixels that change when one actor, of those that are shown, is taken out.
fn pixels_of(renderer: &mut Renderer, frame: &Frame, actor: usize, shown: impl Fn(usize) -> bool) -> Vec<[f64; 2]> {
    let mut frame = frame.clone();
    frame.sky.bloom = 0.0;
    frame.lights.iter_mut().for_each(|light| light.shadows = false);
    frame.actors[actor].surface.opacity = 1.0;
    let [with, without] = [true, false].map(|is_there| {
        let mut picture = Picture::default();
        frame
            .actors
            .iter_mut()
            .enumerate()
            .for_each(|(index, state)| state.visible = if index == actor { is_there } else { shown(index) });
        renderer.render_frame(&frame, &mut picture);
        picture
    });
    let all = (0..SIZE[1]).flat_map(|y| (0..SIZE[0]).map(move |x| (x, y)));
    all.filter(|&(x, y)| with.pixel(x, y) != without.pixel(x, y))
        .map(|(x, y)| [x, y].map(|at| (f64::from(at) + 0.5) / f64::from(SIZE[1])))
        .collect()
}

/// How far down the frame the eyes are, and the share of the face that other things leave to be seen.
fn measure(stage: &Stage, renderer: &mut Renderer, frame: &Frame, who: usize) -> (f64, f64) {
    let find = |name: String| stage.film().actors().iter().position(|actor| actor.name == name).unwrap();
    let (person, bead) = (find(format!("p{who}")), find(format!("bead{who}")));
    let spot = pixels_of(renderer, frame, bead, |_| false);
    let [x, y] = [0, 1].map(|axis| spot.iter().map(|pixel| pixel[axis]).sum::<f64>() / spot.len() as f64);
    let head = stage.face(frame, person).unwrap().height;
    let on_face = |pixels: Vec<[f64; 2]>| {
        pixels.iter().filter(|pixel| (pixel[0] - x).hypot(pixel[1] - y - 0.1 * head) < 0.3 * head).count() as f64
    };
    let [alone, among] = [false, true].map(|others| on_face(pixels_of(renderer, frame, person, |_| others)));
    if alone > 0.0 { (y, among / alone) } else { (0.0, 0.0) }
}

#[test]
fn standard_shots_have_the_eyes_in_their_band_and_the_face_in_view() {
    let (rooms, mut results) = (Rooms::new(10), Vec::new());
    for seed in 0..rooms.count {
        let mut text = rooms.room(seed, |index| format!(", gaze = [{{ to = 'p{}' }}]", usize::from(index == 0))).text;
        for who in 0..2 {
            text += &format!("actors.bead{who} = {{ {BEAD}, parent = {{ actor = 'p{who}', bone = 'eyes' }} }}\n");
        }
        for (index, (cover, on)) in SHOTS.iter().enumerate() {
            text += &format!(
                "[[shots]]\nname = 's{index}'\nlength = 2\ncamera.position = {{ cover = '{cover}', on = 'p{on}', with = 'p{}' }}\n",
                1 - on
            );
        }
        let (stage, mut options) = (rooms.stage(&text), Options::new(SIZE));
        options.antialias = false;
        let (mut renderer, mut frame) = (Renderer::new(&stage, &rooms.assets, options).unwrap(), stage.frame());
        for (index, (cover, on)) in SHOTS.into_iter().enumerate() {
            // This is not an instant that the search looks at.
            stage.sample(shotlist::Time::from_seconds(2.0 * index as f64 + 1.2), &mut frame);
            let ((eyes, seen), mut picture) = (measure(&stage, &mut renderer, &frame, on), Picture::default());
            let margin = (2.0 * (0.06 - (eyes - 0.36).abs())).min(seen - 0.9);
            renderer.render_frame(&frame, &mut picture);
            results.push((margin, format!("room {seed}, {cover} on p{on}: eyes {eyes:.3}, seen {seen:.3}"), picture));
            results.sort_by(|a, b| a.0.total_cmp(&b.0));
            results.iter_mut().skip(20).for_each(|result| result.2 = Picture::default());
        }
    }
    let mut sheet = RgbImage::new(4 * SIZE[0], 5 * SIZE[1]);
    for (index, (_, description, picture)) in (0..20).zip(&results) {
        println!("{description}");
        let picture = RgbImage::from_raw(SIZE[0], SIZE[1], picture.rgb().to_vec()).unwrap();
        sheet.copy_from(&picture, index % 4 * SIZE[0], index / 4 * SIZE[1]).unwrap();
    }
    std::env::var("ROOMS_SHEET").into_iter().for_each(|file| sheet.save(file).unwrap());
    let passed = results.iter().filter(|result| result.0 >= 0.0).count();
    println!("{passed} of {} shots pass", results.len());
    assert!(100 * passed >= 98 * results.len());
}

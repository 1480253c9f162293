//! Finds the views of a cut, and learns from those that are blocked and from the cuts that jar.

use super::Piece;
use super::beats::Script;
use super::edit::Lessons;
use super::grammar::Setup;
use crate::data::{Adjustment, Cover, Frame, Framing, RoleId};
use crate::motion::position::Coverage;
use crate::stage::Stage;
use crate::stage::framing::Searcher;
use glam::DVec3;
use shotlist_math::{Pose, Projection, Time, lens};

/// Two views of one person must differ by this many degrees, or this many times in size.
const NEW_ANGLE: f64 = 27.0;
const NEW_SIZE: f64 = 1.3;

/// One side of a cut.
struct View {
    camera: Pose,
    lens: Projection,
    /// Whom it is on, and with, and the faces that it holds.
    pair: Vec<usize>,
    faces: Vec<usize>,
}

/// It gives how much is plainly wrong with the cut, and each shot's view.
pub(super) fn review(
    script: &Script,
    cut: &[Piece],
    searcher: &mut Searcher,
    lessons: &mut Lessons,
) -> (f64, Vec<Option<Framing>>) {
    let (stage, mut faults, mut framings, mut frame) =
        (script.stage, 0.0, Vec::<Option<Framing>>::new(), Frame::default());
    searcher.start_over();
    for (index, &piece) in cut.iter().enumerate() {
        let (found, start) = match piece {
            Piece::Written(shot) => (searcher.written(shot), stage.film().shots()[shot].start),
            Piece::Directed(setup, points) => {
                let span = points.map(|point| script.points[point].time);
                let found = stage
                    .film()
                    .is_character(setup.on)
                    .then(|| searcher.find(&setup.coverage(script), span, None, None))
                    .flatten();
                faults += found.as_ref().map_or(0.0, |found| learn(script, setup, points, found.cost, lessons));
                (found, span[0])
            }
        };
        framings.push(found.map(|found| found.framing));
        let Some(before) = index.checked_sub(1) else { continue };
        let join =
            [cut[before], piece].map(|piece| if let Piece::Directed(setup, _) = piece { Some(setup) } else { None });
        let views = [before, index].map(|index| view(script, cut[index], framings[index].as_ref(), start, &mut frame));
        if let ([Some(from), Some(to)], true) = (&views, join != [None; 2])
            && jars(stage, [from, to], start, &mut frame)
        {
            lessons.bad_cuts.insert((join, start));
            faults += 4.0;
        }
    }
    (faults, framings)
}

/// Makes a poor view dearer in its beats, and in the still ones beside them. It gives how much is plainly wrong with it.
fn learn(script: &Script, setup: Setup, [start, end]: [usize; 2], cost: f64, lessons: &mut Lessons) -> f64 {
    // In a shot of several people, someone is always turned away.
    let excess = cost
        - if matches!(setup.cover, Cover::Wide | Cover::TwoShot) { 2.2 } else { 1.4 }
        - 1.2 * f64::from(setup.is_of_all);
    if excess <= 0.0 {
        return 0.0;
    }
    let is_still = |beat: &usize| script.beats.get(*beat).is_some_and(|beat| beat.actions.is_empty());
    let beside = [start.wrapping_sub(1), end]
        .into_iter()
        .filter(|beat| is_still(beat) && (start..end).all(|own| is_still(&own)));
    for beat in (start..end).chain(beside) {
        let known = lessons.views.entry((beat, setup)).or_default();
        *known = known.max(0.25 * excess + 0.25 * excess * excess);
    }
    (excess - 1.5).max(0.0)
}

fn view(script: &Script, piece: Piece, framing: Option<&Framing>, time: Time, frame: &mut Frame) -> Option<View> {
    let (stage, plan) = (script.stage, &script.stage.film().plan);
    let coverage = match piece {
        Piece::Written(shot) => plan.role_in(Some(shot), RoleId::CAMERA).position.form_as::<Coverage>().cloned(),
        Piece::Directed(setup, _) => Some(setup.coverage(script)),
    };
    let (camera, lens) = match (framing, piece) {
        (Some(framing), _) => {
            let lens = Projection::from_tangent(0.5 * lens::GAUGE / framing.focal, plan.outline.aspect);
            (framing.camera(time, Adjustment::NONE, lens), lens)
        }
        (None, Piece::Written(shot)) => {
            stage.sample_shot(shot, time, frame);
            (frame.camera, frame.lens.projection())
        }
        (None, _) => return None,
    };
    let pair = coverage
        .iter()
        .flat_map(|coverage| [Some(coverage.on), coverage.with])
        .flatten()
        .filter_map(RoleId::index)
        .collect();
    let faces =
        coverage.map_or_else(|| script.cast.clone(), |coverage| coverage.faces().filter_map(RoleId::index).collect());
    Some(View { camera, lens, pair, faces })
}

/// Whether a cut jumps, crosses the line between two people, or turns a walker round.
fn jars(stage: &Stage, views: [&View; 2], time: Time, frame: &mut Frame) -> bool {
    stage.sample(time, frame);
    let (place, eyes) = (
        |actor: usize| DVec3::from(frame.actors[actor].pose.position),
        views.map(|view| DVec3::from(view.camera.position)),
    );
    let jumps = |&actor: &usize| {
        let head = stage.person(frame, actor).map_or(place(actor), |person| person.head);
        let is_framed = |view: &&View| {
            view.lens
                .project(view.camera.to_local(head.into()))
                .is_some_and(|mark| mark.iter().all(|share| (0.0..1.0).contains(share)))
        };
        let is_alike = |point: DVec3| {
            let [from, to] = [0, 1].map(|side| eyes[side].distance(point) * views[side].lens.half_size()[1]);
            (eyes[0] - point).normalize().dot((eyes[1] - point).normalize()) > libm::cos(NEW_ANGLE.to_radians())
                && from.max(to) < NEW_SIZE * from.min(to)
        };
        views.iter().all(is_framed) && (is_alike(head) || is_alike(place(actor)))
    };
    let is_reversed = |[from, to]: [f64; 2], least: f64| from * to < 0.0 && from.abs().min(to.abs()) > least;
    // A pair's line counts if the other side of the cut is about that pair too, or shows them both.
    let crosses = |side: usize| {
        let (&[a, b], other) = (&views[side].pair[..], views[1 - side]) else { return false };
        let is_shared = other.pair.iter().all(|actor| [a, b].contains(actor))
            || other.faces.contains(&a) && other.faces.contains(&b);
        let [a, b] = [a, b].map(place);
        is_shared
            && is_reversed(
                eyes.map(|eye| {
                    (b - a).cross(DVec3::Y).normalize_or_zero().dot((eye - a.midpoint(b)).normalize_or_zero())
                }),
                0.14,
            )
    };
    let walker = views[0]
        .pair
        .first()
        .filter(|&actor| views[1].pair.first() == Some(actor) && stage.film().is_acting(*actor, time));
    let turns_back = walker.is_some_and(|&actor| {
        is_reversed(
            views.map(|view| {
                shotlist_math::rotation::unrotate(view.camera.rotation, frame.actors[actor].pose.forward())[0]
            }),
            0.35,
        )
    });
    crosses(0)
        || crosses(1)
        || turns_back
        || views[0].faces.iter().filter(|actor| views[1].faces.contains(actor)).any(jumps)
}

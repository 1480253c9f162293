//! Rays and distances against the actors of a frame.

mod solid;

use crate::{AssetError, Assets};
use glam::{DAffine3, DMat3, DQuat, DVec3};
use shotlist::{Body, Frame};
use solid::Solid;

/// A film's bodies, ready for geometric questions. Spheres are exact; other shapes are their [`Mesh`](crate::Mesh), and
/// models are posed as the frame has them. Only visible actors with a body are ever found.
pub struct Solids {
    solids: Vec<Solid>,
}

/// Where a ray meets an actor.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Hit {
    /// Which actor.
    pub actor: usize,
    /// Metres along the ray.
    pub distance: f64,
    /// The surface's unit normal in the world, on the side that the ray came from.
    pub normal: [f64; 3],
}

/// How far a point is from an actor.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Clearance {
    /// Which actor.
    pub actor: usize,
    /// Metres to its surface: negative inside it. Sheets, and rooms whose walls face inwards, have no inside.
    pub distance: f64,
}

impl Solids {
    /// Takes [`Film::bodies`](shotlist::Film::bodies) and opens its models. Search trees are built on first use.
    pub fn new(bodies: &[Body], assets: &Assets) -> Result<Self, AssetError> {
        Ok(Self { solids: bodies.iter().map(|body| Solid::new(body, assets)).collect::<Result<_, _>>()? })
    }

    /// The first surface on a ray, within `reach` metres, among the actors that `counts` accepts.
    ///
    /// Both sides of a surface are hit. `direction` need not have length 1, and `reach` may be infinite.
    pub fn cast(
        &self,
        frame: &Frame,
        origin: [f64; 3],
        direction: [f64; 3],
        reach: f64,
        counts: impl Fn(usize) -> bool,
    ) -> Option<Hit> {
        self.cast_among(
            frame,
            origin,
            direction,
            reach,
            (0..frame.actors.len()).filter(|&actor| is_found(frame, actor) && counts(actor)),
        )
    }

    /// As [`cast`](Self::cast), at the cost of only these actors.
    #[doc(hidden)]
    pub fn cast_among(
        &self,
        frame: &Frame,
        origin: [f64; 3],
        direction: [f64; 3],
        reach: f64,
        actors: impl Iterator<Item = usize>,
    ) -> Option<Hit> {
        let direction = DVec3::from(direction).try_normalize()?;
        let mut nearest: Option<Hit> = None;
        for (actor, solid, placed) in self.placed(frame, origin, actors) {
            let (inverse, reach) = (placed.inverse(), nearest.map_or(reach, |hit| hit.distance));
            let ray = shotlist_pose::Ray { origin: inverse.translation, direction: inverse.matrix3 * direction };
            if let Some((distance, normal)) = solid.posed(frame, actor).cast(ray, reach) {
                let normal = (inverse.matrix3.transpose() * normal).normalize_or(direction);
                nearest = Some(Hit { actor, distance, normal: (normal * -normal.dot(direction).signum()).into() });
            }
        }
        nearest
    }

    /// The actor that a point is deepest inside, or else nearest to within `reach` metres, among those that `counts`
    /// accepts. A short reach makes it quick.
    pub fn clearance(
        &self,
        frame: &Frame,
        point: [f64; 3],
        reach: f64,
        counts: impl Fn(usize) -> bool,
    ) -> Option<Clearance> {
        self.clearance_among(
            frame,
            point,
            reach,
            (0..frame.actors.len()).filter(|&actor| is_found(frame, actor) && counts(actor)),
        )
    }

    /// As [`clearance`](Self::clearance), at the cost of only these actors.
    #[doc(hidden)]
    pub fn clearance_among(
        &self,
        frame: &Frame,
        point: [f64; 3],
        reach: f64,
        actors: impl Iterator<Item = usize>,
    ) -> Option<Clearance> {
        let mut nearest: Option<Clearance> = None;
        for (actor, solid, placed) in self.placed(frame, point, actors) {
            let reach = nearest.map_or(reach, |found| found.distance);
            if let Some(distance) =
                solid.posed(frame, actor).clearance(placed, reach.max(0.0)).filter(|&found| found < reach)
            {
                nearest = Some(Clearance { actor, distance });
            }
        }
        nearest
    }

    /// Each actor's solid, and the transform from its axes to the world's with `origin` at zero.
    fn placed(
        &self,
        frame: &Frame,
        origin: [f64; 3],
        actors: impl Iterator<Item = usize>,
    ) -> impl Iterator<Item = (usize, &Solid, DAffine3)> {
        actors.filter_map(move |actor| {
            let state = &frame.actors[actor];
            let solid = self.solids.get(state.body.filter(|_| state.visible)?)?;
            let basis =
                DMat3::from_cols_array_2d(&frame.basis(actor)) * DMat3::from_quat(DQuat::from_array(solid.body.turn));
            let placed = DAffine3::from_mat3_translation(basis, DVec3::from(state.pose.position) - DVec3::from(origin));
            basis.determinant().is_normal().then_some((actor, solid, placed))
        })
    }
}

fn is_found(frame: &Frame, actor: usize) -> bool {
    frame.actors[actor].visible && frame.actors[actor].body.is_some()
}

impl std::fmt::Debug for Solids {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.debug_struct("Solids").field("bodies", &self.solids.len()).finish()
    }
}

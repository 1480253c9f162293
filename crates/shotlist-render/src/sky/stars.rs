//! Stars, and the streaks that they become at light speed.

use crate::effects::Effects;
use crate::tile::{self, Colors, Grid};
use crate::view::{Rect, ViewSpace, rgb};
use glam::{Vec2, Vec3};
use shotlist::Frame;
use shotlist_math::noise::{hash, signed};
use shotlist_scene::lanes::*;
use shotlist_scene::wide;
use std::f32::consts::TAU;

const STARS: u64 = 30_000;
/// Streaks that rush past the camera, besides the stars' own.
const RUSHING: u64 = 420;

/// The whole sky's stars for one seed: a direction in the world, and a colour.
#[derive(Default)]
pub struct Stars {
    seed: u64,
    chart: Vec<(Vec3, Vec3)>,
}

/// A line of light that brightens towards its head; a star is one with no length.
#[derive(Clone, Copy)]
struct Stroke {
    tail: Vec2,
    head: Vec2,
    /// Where it has faded to nothing, in pixels from its middle.
    radius: f32,
    color: Vec3,
}

/// Each tile's strokes.
pub struct Strokes(Vec<Vec<Stroke>>);

/// Numbers in 0..1 that belong to one star.
fn random_numbers(seed: u64, star: u64) -> impl Fn(u64) -> f32 {
    let seed = hash(seed, star);
    move |roll| (0.5 + 0.5 * signed(hash(seed, roll))) as f32
}

fn star(seed: u64, index: u64) -> (Vec3, Vec3) {
    let roll = random_numbers(seed, index);
    // Two stars in five crowd into a galaxy's band, and those are the fainter.
    let in_band = roll(0) < 0.4;
    let height = if in_band { 0.2 * (roll(1) + roll(2) + roll(3) - 1.5) } else { 2.0 * roll(1) - 1.0 };
    let around = Vec2::from_angle(TAU * roll(4)) * (1.0 - height * height).sqrt();
    let tilt = random_numbers(seed, u64::MAX);
    let turn = glam::Quat::from_rotation_y(tilt(0) - 0.5) * glam::Quat::from_rotation_z(0.4 + 2.3 * tilt(1));
    let brightness = (if in_band { 0.016 } else { 0.024 } * roll(5).max(1e-6).powf(-0.8)).min(3.0);
    let tint = Vec3::new(1.0, 0.78, 0.55).lerp(Vec3::new(0.66, 0.8, 1.0), roll(6).sqrt());
    (turn * Vec3::new(around.x, height, around.y), tint * brightness)
}

impl Stars {
    pub fn strokes(&mut self, frame: &Frame, effects: &Effects, view: &ViewSpace, grid: Grid) -> Strokes {
        let mut strokes = Strokes(vec![Vec::new(); grid.count()]);
        let (sky, streak, height) = (&frame.sky, &effects.streak, view.height());
        let (drive, origin) = (streak.value.clamp(0.0, 2.0) as f32, view.pixel(streak.screen.unwrap_or([0.5; 2])));
        let tint = rgb(streak.color.unwrap_or(shotlist_host::effect_color("streak")));
        // Stars keep their size against the frame until they are too small to draw smoothly, and then dim instead.
        let radius = (height / 480.0).max(1.45);
        let dim = (height / 480.0 / radius).powf(1.3);
        let mut add = |stroke: Stroke| strokes.add(stroke, view, grid);
        if sky.stars > 0.0 {
            if self.chart.is_empty() || self.seed != sky.seed {
                *self = Self { seed: sky.seed, chart: (0..STARS).map(|index| star(sky.seed, index)).collect() };
            }
            let (turn, corner) = (view.turn.as_mat3(), Vec2::from(view.area.size().map(|side| side as f32)).length());
            let widest = (view.focal / view.focal.hypot(0.6 * f64::from(corner) + 8.0)) as f32;
            let ahead = -turn.row(2);
            for &(direction, color) in self.chart.iter().filter(|(direction, _)| direction.dot(ahead) > widest) {
                let tail = view.project((turn * direction).as_dvec3()).truncate().as_vec2();
                let (color, peak) = (color * sky.stars as f32 * dim, color.max_element());
                // Only the brighter stars stretch. The rest fade, or the sky would be a sheet.
                let stretched = peak > 0.07;
                add(Stroke {
                    tail,
                    head: if stretched { tail + (tail - origin) * (0.9 * drive * drive) } else { tail },
                    radius: radius * (1.0 + 0.3 * peak.min(2.0)),
                    color: if stretched {
                        color.lerp(tint * color.max_element(), drive.min(1.0))
                    } else {
                        color * (1.0 - drive).max(0.0)
                    },
                });
            }
        }
        for index in (0..RUSHING).take_while(|_| drive > 0.0) {
            let roll = random_numbers(!sky.seed, index);
            let age =
                (frame.time.seconds() * f64::from(0.7 + 0.9 * roll(0)) + f64::from(roll(1))).rem_euclid(1.0) as f32;
            let reach = Vec2::from_angle(TAU * roll(2)) * height * (0.03 + 0.12 * roll(3)) * (3.2 * age).exp();
            let brightness = drive * drive * (4.0 * age.min(1.0 - age)).min(1.0) * (0.15 + 2.2 * roll(4).powi(4));
            add(Stroke {
                tail: origin + reach / (1.0 + 1.6 * drive),
                head: origin + reach,
                radius: radius * (1.0 + age * roll(5)),
                color: tint.lerp(Vec3::ONE, 0.5 * roll(6)) * brightness * dim.sqrt(),
            });
        }
        strokes
    }
}

impl Strokes {
    fn add(&mut self, stroke: Stroke, view: &ViewSpace, grid: Grid) {
        let Stroke { tail, head, radius, color } = stroke;
        let Some(area) = view.area.touched(tail.min(head) - radius, tail.max(head) + radius) else { return };
        let sideways = (head - tail).perp().normalize_or_zero();
        grid.each(area, |tile| {
            let area = grid.area(tile);
            if color != Vec3::ZERO && (area.centre() - tail).dot(sideways).abs() < area.radius() + radius {
                self.0[tile].push(stroke);
            }
        });
    }

    pub fn paint(&self, tile: usize, area: &Rect, colors: &mut Colors) {
        let corner = Vec2::new(area.left as f32, area.top as f32);
        let local = Rect::sized(area.size());
        wide!(simd => for stroke in &self.0[tile] {
            let (tail, line, radius) = (stroke.tail - corner, stroke.head - stroke.tail, stroke.radius);
            let Some(rows) = local.touched(tail.min(tail + line) - radius, tail.max(tail + line) + radius) else { continue };
            let along = line / line.length_squared().max(1e-6);
            let taper = 0.9 * (line.length() / (8.0 * radius)).min(1.0);
            for row in rows.top..rows.bottom {
                // The stretch of the line that comes within reach of this row.
                let [mut from, mut to] = [0.0, 1.0];
                if line.y.abs() > 1.0 {
                    let level = row as f32 + 0.5 - tail.y;
                    [from, to] = [((level - radius) / line.y).clamp(0.0, 1.0), ((level + radius) / line.y).clamp(0.0, 1.0)];
                }
                let (from, to) = (tail + line * from, tail + line * to);
                let Some(span) = local.touched(from.min(to).with_y(0.0) - radius, from.max(to).with_y(0.0) + radius) else { continue };
                let first = row * tile::WIDTH / LANES;
                for run in first + span.left / LANES..first + span.right.div_ceil(LANES) {
                    let (x, y) = tile::centres(simd, run);
                    let (x, y) = (x - tail.x, y - tail.y);
                    let share = x.mul_add(along.x, y * along.y).unit();
                    let (x, y) = (share.mul_add(-line.x, x), share.mul_add(-line.y, y));
                    let bell = x.mul_add(x, y * y).mul_add(-1.0 / (radius * radius), 1.0).max(0.0);
                    colors.add(run, V::scaled(stroke.color, bell * bell * share.mul_add(taper, 1.0 - taper)));
                }
            }
        });
    }
}

#import bevy_pbr::mesh_view_bindings::view
#import shotlist::common::{Suns, Veil, corona, sight}

struct Sky {
    suns: Suns,
    film_from_world: mat3x3<f32>,
    halo_from_world: mat3x3<f32>,
    halo_shape: vec4<f32>,
    halo_light: vec3<f32>,
    zenith: vec3<f32>,
    horizon: vec3<f32>,
    ground: vec3<f32>,
    streak_color: vec3<f32>,
    streak: f32,
    streak_origin: vec2<f32>,
    frame_height: f32,
    time: f32,
    stars: f32,
    seed: u32,
    opacity: f32,
    gain: f32,
}

@group(#{MATERIAL_BIND_GROUP}) @binding(0) var<uniform> sky: Sky;

const TAU = 6.2831853;
// Each face of a cube around the eye has this many cells each way, with at most one star in each.
const CELLS = 64.0;
// Each layer of streaks has this many sectors, with a streak in each.
const SECTORS = 130.0;

@vertex
fn vertex(@location(0) corner: vec3<f32>) -> Veil {
    return Veil(vec4(corner.xy, 0.0, 1.0), corner.xy);
}

// Four numbers in 0..1 that belong to a cell.
fn dice(cell: vec3<u32>) -> vec4<f32> {
    var bits = vec4(cell, sky.seed) * 747796405u + 2891336453u;
    for (var turn = 0; turn < 3; turn++) {
        bits += bits.yzwx * (bits.wxyz | vec4(1u));
        bits ^= bits >> vec4(15u);
    }
    return (vec4<f32>(bits >> vec4(8u)) + 0.5) / 16777216.0;
}

fn gradient(rise: f32) -> vec3<f32> {
    let width = select(0.012, 0.09, rise > 0.0);
    let away = rise * rise * (1.0 + width) / (rise * rise + width);
    return mix(sky.horizon, select(sky.ground, sky.zenith, rise > 0.0), away);
}

fn bell(offset: f32) -> f32 {
    let level = max(1.0 - offset * offset, 0.0);
    return level * level;
}

// `radius` is the angle at which a faint star has faded to nothing.
fn starlight(direction: vec3<f32>, radius: f32) -> vec3<f32> {
    let size = abs(direction);
    var ray = direction;
    var face = 0u;
    if size.x > max(size.y, size.z) {
        ray = direction.yzx;
        face = 2u;
    } else if size.y > size.z {
        ray = direction.zxy;
        face = 4u;
    }
    let cell = floor((ray.xy / abs(ray.z) * 0.5 + 0.5) * CELLS);
    let roll = dice(vec3(vec2<u32>(cell), face + u32(ray.z > 0.0)));
    // Half of the cells are empty, or the lattice would show.
    if roll.z > 0.5 {
        return vec3(0.0);
    }
    let star = normalize(vec3((cell + 0.15 + 0.7 * roll.xy) / CELLS * 2.0 - 1.0, sign(ray.z)));
    let brightness = min(0.021 * pow(roll.z, -0.8), 3.0);
    let tint = mix(vec3(1.0, 0.78, 0.55), vec3(0.66, 0.8, 1.0), sqrt(roll.w));
    return tint * brightness * bell(distance(ray, star) / (radius * (1.0 + 0.3 * min(brightness, 2.0))));
}

// `offset` is from the point that they rush out of, and like `radius` is in frame heights.
fn streaks(offset: vec2<f32>, radius: f32) -> vec3<f32> {
    let reach = length(offset);
    var light = vec3(0.0);
    for (var layer = 0u; layer < 5u; layer++) {
        let around = fract(atan2(offset.y, offset.x) / TAU + 0.137 * f32(layer)) * SECTORS;
        let roll = dice(vec3(u32(around), layer, 7u));
        let look = dice(vec3(u32(around), layer, 8u));
        let age = fract(sky.time * (0.7 + 0.9 * roll.x) + roll.y);
        let head = (0.03 + 0.12 * roll.z) * exp(3.2 * age);
        let tail = head / (1.0 + 1.6 * sky.streak);
        let along = saturate((reach - tail) / (head - tail));
        let aside = (fract(around) - 0.3 - 0.4 * roll.w) * TAU / SECTORS * reach;
        let miss = length(vec2(aside, reach - mix(tail, head, along))) / (radius * (1.0 + age * look.x));
        let brightness = min(4.0 * min(age, 1.0 - age), 1.0) * (0.15 + 2.2 * pow(look.y, 4.0));
        light += mix(sky.streak_color, vec3(1.0), 0.5 * look.z) * brightness * bell(miss) * (0.1 + 0.9 * along);
    }
    return light * sky.streak * sky.streak;
}

fn disc(ray: vec3<f32>, sun: vec4<f32>, pixel: f32) -> f32 {
    let radius = max(sun.w, pixel);
    let radii = distance(ray, sun.xyz) / radius;
    let face = saturate((1.0 - radii) * radius / pixel + 0.5);
    let fade = max(1.0 - radii / 30.0, 0.0);
    return (24.0 * face + 0.9 * fade * fade / (max(radii, 1.0) * radii + 0.2)) * sun.w * sun.w / (radius * radius);
}

@fragment
fn fragment(in: Veil) -> @location(0) vec4<f32> {
    let seen = sight(in.ndc, view.clip_from_view);
    let ray = normalize((view.world_from_view * vec4(seen, 0.0)).xyz);
    let pixel = 2.0 / (view.viewport.w * view.clip_from_view[1][1]);
    // Stars keep their size against the frame until they are too small to draw smoothly, and then dim instead.
    let radius = max(sky.frame_height / 480.0, 1.45);
    let dim = pow(sky.frame_height / 480.0 / radius, 1.3);

    let direction = sky.film_from_world * ray;
    var light = gradient(direction.y);
    if sky.stars > 0.0 {
        light += starlight(direction, radius * pixel / length(seen)) * sky.stars * dim * saturate(1.0 - sky.streak);
    }
    light *= sky.opacity;
    for (var sun = 0; sun < 4; sun++) {
        light += sky.suns.colors[sun].rgb * disc(ray, sky.suns.towards[sun], pixel);
    }
    if sky.streak > 0.0 {
        let offset = in.position.xy - view.viewport.xy - sky.streak_origin;
        light += streaks(offset / sky.frame_height, radius / sky.frame_height) * sqrt(dim);
    }
    if sky.halo_shape.y > 0.0 {
        light += sky.halo_light * corona(sky.halo_from_world * ray, sky.halo_shape);
    }
    return vec4(min(light * sky.gain, vec3(1000.0)), sky.opacity);
}

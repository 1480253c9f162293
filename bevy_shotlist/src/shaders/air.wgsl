// A planet's atmosphere, by the preview's formulas. Lengths are in radii.

#import bevy_pbr::mesh_view_bindings::view
#import shotlist::common::{Suns, Veil, peak, sight}

struct Air {
    suns: Suns,
    towards: vec3<f32>,
    stand_off: f32,
    color: vec3<f32>,
    height: f32,
    ambient: vec3<f32>,
    radius: f32,
    opacity: f32,
    gain: f32,
}

@group(#{MATERIAL_BIND_GROUP}) @binding(0) var<uniform> air: Air;

// The optical depth straight down, in the colour that is scattered most.
const THICKNESS = 0.085;

struct Haze {
    @location(0) color: vec4<f32>,
    @builtin(frag_depth) depth: f32,
}

@vertex
fn vertex(@location(0) corner: vec3<f32>) -> Veil {
    return Veil(vec4(corner.xy, 0.0, 1.0), corner.xy);
}

// The air from a point of a ray onwards, away from the ray's lowest point, as a multiple of the air straight up.
fn beyond(lowest: f32, along: f32) -> f32 {
    let scale_height = air.height / 4.0;
    let slant = max(sqrt(1.5707963 / scale_height), 1.0);
    let radius = length(vec2(lowest, along));
    return exp(-max(radius - 1.0, 0.0) / scale_height) * radius * slant / max(abs(along) * (slant - 1.0) + radius, 1e-9);
}

@fragment
fn fragment(in: Veil) -> Haze {
    let seen = sight(in.ndc, view.clip_from_view);
    let ray = normalize((view.world_from_view * vec4(seen, 0.0)).xyz);
    let scale_height = air.height / 4.0;
    let top = 1.0 + 1.5 * air.height;

    // Places along the ray are measured from its lowest point.
    let lowest_point = cross(ray, cross(ray, air.towards)) * air.stand_off;
    let lowest = length(lowest_point);
    let start = -dot(ray, air.towards) * air.stand_off;
    let end = max(select(top, -sqrt(max(1.0 - lowest * lowest, 0.0)), lowest < 1.0 && start < 0.0), start);
    let densest = max(min(end, 0.0), start);
    let radius = length(vec2(lowest, densest));
    if radius > top {
        discard;
    }
    let amount = max(2.0 * beyond(lowest, densest) - beyond(lowest, start) - beyond(lowest, end), 0.0);
    let hue = air.color / peak(air.color);
    let through = exp(-amount * saturate((top - radius) * 0.5 / scale_height) * hue * THICKNESS * air.opacity);

    let up = (lowest_point + ray * densest) / radius;
    let altitude = max(radius - 1.0, 0.0) / scale_height;
    let twilight = sqrt((2.0 * altitude + 6.0) * scale_height + 0.01);
    let dusk = 1.3 * min(exp(-2.6 * hue), vec3(0.77));
    var light = air.ambient;
    for (var sun = 0; sun < 4; sun++) {
        let towards = air.suns.towards[sun].xyz;
        let day = saturate(0.36 * dot(up, towards) / twilight + 0.36);
        let ahead = pow(max(dot(ray, towards), 1e-6), 4.0);
        let low = saturate((1.0 - day) * (1.0 - day) * (1.7 - 0.55 * altitude));
        let scattered = smoothstep(0.0, 1.0, day) * (3.0 * ahead * ahead + ahead + 0.75);
        light += mix(vec3(1.0), dusk, low) * air.suns.colors[sun].rgb * scattered;
    }

    // It is drawn a little short of where it is densest, so that only what is nearer than that hides it.
    let metres = select(scale_height, 0.9 * (densest - start), densest > start) * air.radius;
    let color = vec4(light * peak(air.color) * (1.0 - through) * air.gain, 1.0 - dot(through, vec3(1.0 / 3.0)));
    return Haze(color, saturate(view.clip_from_view[3][2] * length(seen) / metres));
}

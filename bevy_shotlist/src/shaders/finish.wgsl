// From the rendered scene to the finished picture, in the preview's order and by its formulas.

#import bevy_core_pipeline::fullscreen_vertex_shader::FullscreenVertexOutput
#import shotlist::common::{corona, peak}

struct Mark {
    place: vec4<f32>,
    shape: vec4<f32>,
    color: vec4<f32>,
}

struct Finish {
    picture: vec4<f32>,
    flash: vec4<f32>,
    spike: vec4<f32>,
    halo_from_pixel: mat3x3<f32>,
    flash_light: vec3<f32>,
    spike_light: vec3<f32>,
    halo_light: vec3<f32>,
    whiteout: vec4<f32>,
    blackout: vec4<f32>,
    letterbox: vec4<f32>,
    corner: vec2<f32>,
    frame_height: f32,
    halo_radius: f32,
    gain: f32,
    dissolve: f32,
    raw: u32,
    visor: u32,
    lettering: u32,
    marks: array<Mark, 256>,
}

@group(0) @binding(0) var scene: texture_2d<f32>;
@group(0) @binding(1) var earlier: texture_2d<f32>;
@group(0) @binding(2) var letters: texture_2d<f32>;
@group(0) @binding(3) var<uniform> finish: Finish;

fn encode(light: vec3<f32>) -> vec3<f32> {
    return select(1.055 * pow(light, vec3(1.0 / 2.4)) - 0.055, 12.92 * light, light <= vec3(0.0031308));
}

fn decode(color: vec3<f32>) -> vec3<f32> {
    return select(pow((color + 0.055) / 1.055, vec3(2.4)), color / 12.92, color <= vec3(0.04045));
}

// Rolls highlights off without shifting their hue, and bleaches them towards white.
fn tone(light: vec3<f32>) -> vec3<f32> {
    let shoulder = 0.65;
    let highest = max(peak(light), shoulder);
    let shown = 1.0 - (1.0 - shoulder) * exp((shoulder - highest) / (1.0 - shoulder));
    let lost = max(highest - shown, 0.0);
    return mix(light * shown / highest, vec3(shown), lost / (lost + 3.5));
}

// A line of light along X, through the origin, that fades along its length.
fn beam(at: vec2<f32>, reach: f32, width: f32) -> f32 {
    let edge = 1.0 + 0.5 * at.y * at.y / (width * width);
    return exp(-abs(at.x) / reach) / (edge * edge);
}

fn flare(unlit: vec3<f32>, pixel: vec2<f32>) -> vec3<f32> {
    var light = unlit / finish.gain;
    if peak(finish.halo_light) > 0.0 {
        let ray = normalize(finish.halo_from_pixel * vec3(pixel, 1.0));
        light += 0.6 * finish.halo_light * corona(ray, vec4(1.0, 0.16, 0.0, 0.0) * finish.halo_radius);
    }
    if finish.flash.z > 0.0 {
        let at = (pixel - finish.flash.xy) / finish.frame_height;
        if finish.flash.w > 0.0 {
            let near = 1.0 / (1.0 + dot(at, at) / (0.002 + 0.004 * finish.flash.z));
            light += finish.flash_light * near * (4.0 * light + 2.5 * sqrt(near));
        } else {
            let near = 1.0 / (1.0 + 3.5 * dot(at, at));
            light += finish.flash_light * ((2.0 + 3.0 * near) * light + (0.22 + 1.5 * near * near) * min(finish.flash.z, 1.0));
        }
    }
    if finish.spike.z > 0.0 {
        let at = (pixel - finish.spike.xy) / finish.frame_height;
        let slanted = 0.707 * vec2(at.x + at.y, at.x - at.y);
        let thin = max(0.0022, 0.8 / finish.frame_height);
        let reach = 0.1 + 0.16 * finish.spike.z;
        let beams = 3.0 * beam(at, reach, thin) + 0.22 * beam(at, 0.8 * reach, 7.0 * thin)
            + 1.6 * beam(at.yx, 0.22 * reach, thin)
            + 0.8 * (beam(slanted, 0.08 * reach, thin) + beam(slanted.yx, 0.08 * reach, thin));
        let near = 1.0 / (1.0 + 5000.0 * dot(at, at));
        light += finish.spike_light * (beams + 0.5 * near) + 7.0 * near * sqrt(near) * peak(finish.spike_light);
    }
    return light * finish.gain;
}

// How much of a pixel a band of this width covers, with its middle this far away.
fn band(offset: f32, width: f32) -> f32 {
    return saturate(min(0.5 * width + 0.5 - abs(offset), width));
}

@fragment
fn fragment(in: FullscreenVertexOutput) -> @location(0) vec4<f32> {
    let pixel = in.position.xy - finish.corner;
    if any(pixel < finish.picture.xy) || any(pixel > finish.picture.zw) {
        return vec4(0.0, 0.0, 0.0, 1.0);
    }
    let texel = vec2<i32>(in.position.xy);
    let rendered = textureLoad(scene, texel, 0);
    let light = max(rendered.rgb, vec3(0.0));
    // A picture that the game has already toned takes only the difference that the flares make.
    let toned = tone(flare(light, pixel)) + select(light - tone(light), vec3(0.0), finish.raw != 0u);
    var color = encode(saturate(toned));

    for (var index = 0u; index < finish.visor; index++) {
        let mark = finish.marks[index];
        let at = pixel - mark.place.xy;
        let tick = band(dot(at, mark.place.zw), mark.shape.x) * band(at.x * mark.place.w - at.y * mark.place.z, mark.shape.y);
        let ring = band(length(at) - mark.shape.x, mark.shape.y);
        color = mix(color, mark.color.rgb, mark.color.a * mix(tick, ring, mark.shape.z));
    }
    color = mix(color, finish.whiteout.rgb, finish.whiteout.a);
    color = mix(color, finish.blackout.rgb, finish.blackout.a);
    let inset = min(pixel.y - finish.picture.y, finish.picture.w - pixel.y) - 0.5;
    color = mix(color, finish.letterbox.rgb, saturate(finish.letterbox.a * (finish.picture.w - finish.picture.y) - inset));
    if finish.dissolve > 0.0 {
        color = mix(color, encode(textureLoad(earlier, texel, 0).rgb), finish.dissolve);
    }
    for (var index = finish.visor; index < finish.lettering; index++) {
        let mark = finish.marks[index];
        let at = pixel - mark.place.xy;
        if all(at >= vec2(0.0)) && all(at < mark.place.zw) {
            let cover = textureLoad(letters, vec2<i32>(at + vec2(0.0, mark.shape.x)), 0).r;
            color = mix(color, mark.color.rgb, mark.color.a * cover);
        }
    }
    return vec4(decode(color), rendered.a);
}

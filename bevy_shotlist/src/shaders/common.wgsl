#define_import_path shotlist::common

struct Suns {
    towards: array<vec4<f32>, 4>,
    colors: array<vec4<f32>, 4>,
}

// A point of a triangle that covers the screen, behind everything.
struct Veil {
    @builtin(position) position: vec4<f32>,
    @location(0) ndc: vec2<f32>,
}

// The ray through a point of the screen, in the camera's axes, one unit deep.
fn sight(ndc: vec2<f32>, clip_from_view: mat4x4<f32>) -> vec3<f32> {
    return vec3(ndc.x / clip_from_view[0][0], ndc.y / clip_from_view[1][1], -1.0);
}

fn peak(color: vec3<f32>) -> f32 {
    return max(color.r, max(color.g, color.b));
}

// A bright rim with streamers, about the Z axis. `shape` is its angular radius, the angle over which it fades, and
// the side that is brighter.
fn corona(ray: vec3<f32>, shape: vec4<f32>) -> f32 {
    let sine = max(length(ray.xy), 1e-10);
    let beyond = (atan2(sine, ray.z) - shape.x) / shape.y;
    let around = ray.xy / sine;
    var weights = array(
        vec2(0.16, 0.05), vec2(-0.05, 0.1), vec2(0.09, -0.06), vec2(-0.02, 0.08),
        vec2(0.06, 0.04), vec2(-0.05, 0.02), vec2(0.01, -0.04), vec2(0.02, 0.02),
    );
    var last = around;
    var now = around;
    var streamers = 1.0;
    for (var harmonic = 0; harmonic < 8; harmonic++) {
        let next = vec2(now.x * last.x - now.y * last.y, now.x * last.y + now.y * last.x);
        last = now;
        now = next;
        streamers += dot(now, weights[harmonic]);
    }
    let reach = select(0.4, streamers, beyond > 0.0);
    let away = abs(beyond);
    let side = 1.0 + dot(around, shape.zw);
    let glow = 0.75 * exp(-away / reach) + 0.06 * exp(-0.33 * away / sqrt(reach));
    return (glow + 2.2 * side * exp(-6.0 * away)) * side;
}

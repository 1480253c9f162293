#import bevy_pbr::{
    forward_io::{FragmentOutput, VertexOutput},
    mesh_view_bindings::{lights, view},
    mesh_view_types::DIRECTIONAL_LIGHT_FLAGS_SHADOWS_ENABLED_BIT,
    pbr_fragment::pbr_input_from_standard_material,
    pbr_functions::{alpha_discard, apply_pbr_lighting, main_pass_post_lighting_processing},
    pbr_types::{PbrInput, STANDARD_MATERIAL_FLAGS_UNLIT_BIT},
}

struct Lighting {
    places: array<vec4<f32>, 8>,
    colors: array<vec4<f32>, 8>,
    slope: vec3<f32>,
    curve: vec3<f32>,
    up: vec3<f32>,
    count: u32,
    planet: vec4<f32>,
    rings: u32,
}

@group(#{MATERIAL_BIND_GROUP}) @binding(100) var<uniform> lighting: Lighting;

// The light that Bevy's own do not give: the sky's gradient, and the rig's lights.
fn added_light(surface: PbrInput) -> vec3<f32> {
    let color = surface.material.base_color.rgb;
    let scattered = color * (1.0 - surface.material.metallic);
    let mirrored = mix(vec3(0.04), color, surface.material.metallic);
    let roughness = max(surface.material.perceptual_roughness, 0.09);
    let spread = roughness * roughness;
    let facing = max(dot(surface.N, surface.V), 0.02);

    let rise = dot(surface.N, lighting.up);
    let mirrored_rise = dot(reflect(-surface.V, surface.N), lighting.up);
    var light = scattered * rise * (lighting.slope + rise * lighting.curve)
        + 0.5 * mirrored * mirrored_rise * lighting.slope;

    let from_eye = surface.world_position.xyz - view.world_position;
    for (var index = 0u; index < lighting.count; index++) {
        let place = lighting.places[index];
        let offset = (view.world_from_view * vec4(place.xyz, 0.0)).xyz - from_eye * place.w;
        let falloff = 1.0 / (dot(offset, offset) + 1e-4);
        let towards = offset * sqrt(falloff);
        let slant = saturate(dot(surface.N, towards));
        let aligned = saturate(dot(surface.N, normalize(towards + surface.V)));
        let lobe = aligned * aligned * (spread * spread - 1.0) + 1.0;
        let masking = mix(2.0 * slant * facing, slant + facing, spread) + 0.08;
        let shine = min(0.5 * spread * spread / max(lobe * lobe * masking, 1e-12), 30.0);
        light += (scattered + mirrored * shine) * lighting.colors[index].rgb * slant * falloff;
    }
    return light;
}

// Rings are a cloud of grit, which catches light from either side, even edge on.
fn ring_light(surface: PbrInput) -> vec3<f32> {
    let to_planet = (lighting.planet.xyz - surface.world_position.xyz + view.world_position) / max(lighting.planet.w, 1e-6);
    var light = lights.ambient_color.rgb;
    for (var index = 0u; index < lights.n_directional_lights; index++) {
        let towards = lights.directional_lights[index].direction_to_light;
        let slant = dot(surface.N, towards);
        var caught = (0.75 * sqrt(abs(slant)) + 0.2) * (0.55 * saturate(8.0 * slant + 0.5) + 0.45);
        let behind = dot(to_planet, towards);
        let shadows = (lights.directional_lights[index].flags & DIRECTIONAL_LIGHT_FLAGS_SHADOWS_ENABLED_BIT) != 0u;
        if shadows && lighting.planet.w > 0.0 && behind > 0.0 {
            caught *= smoothstep(0.985, 1.015, length(to_planet - behind * towards));
        }
        light += lights.directional_lights[index].color.rgb * caught / 3.1415927;
    }
    return surface.material.base_color.rgb * light + surface.material.emissive.rgb;
}

@fragment
fn fragment(in: VertexOutput, @builtin(front_facing) is_front: bool) -> FragmentOutput {
    var surface = pbr_input_from_standard_material(in, is_front);
    surface.material.base_color = alpha_discard(surface.material, surface.material.base_color);
    var color = surface.material.base_color;
    if (surface.material.flags & STANDARD_MATERIAL_FLAGS_UNLIT_BIT) == 0u {
        if lighting.rings != 0u {
            color = vec4(ring_light(surface) * view.exposure, color.a);
        } else {
            // Bevy dims emission by opacity here, and again when it blends.
            surface.material.emissive /= vec4(vec3(max(color.a, 1e-4)), 1.0);
            color = apply_pbr_lighting(surface);
        }
        // The picture is stored as half floats, where an overflow would spread through the bloom.
        color = vec4(clamp(color.rgb + added_light(surface) * view.exposure, vec3(0.0), vec3(1000.0)), color.a);
    }
    var out: FragmentOutput;
    out.color = main_pass_post_lighting_processing(surface, color);
    return out;
}

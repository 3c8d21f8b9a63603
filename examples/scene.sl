// A lit scene, raymarched through a distance field.
//
//     fmagc render examples/scene.sl -o scene.png
//
// Loops unroll, so every step of a march is paid for at every pixel. The floor is therefore hit in
// closed form, and marching starts at a sphere around the sculpture.

import "std/color";
import "std/sdf";

const EYE = f32x3(2.3, 1.9, 3.6);
const TARGET = f32x3(0, 0.62, 0);
const SUN = normalize(f32x3(-0.55, 0.75, 0.5));

/// A sphere that holds the whole sculpture.
const CENTER = f32x3(0, 0.6, 0);
const RADIUS = 1.45;

/// The distance to a ball that melts into a ring.
fn sculpture(@range(-8, 8) p: f32x3) -> f32 {
    let ball = sd_sphere(p - f32x3(0, 0.92, 0), 0.56);
    let ring = sd_torus(p - f32x3(0, 0.26, 0), 0.82, 0.26);
    return sd_smooth_union(ball, ring, 0.42);
}

/// How far along the ray the sculpture is, and how close the ray came to it.
fn march(direction: f32x3) -> (f32, f32) {
    var depth = distance(EYE, CENTER) - RADIUS;
    var gap = 1;
    for _step in 0..48 {
        gap = sculpture(EYE + direction * depth);
        depth = assume(min(depth + gap, 6), 0, 6);
    }
    return (depth, gap);
}

/// The direction in which the field grows, from four samples at the corners of a tetrahedron.
fn normal_at(p: f32x3) -> f32x3 {
    let k = f32x2(1, -1);
    var slope = k.xyy * sculpture(p + k.xyy * 0.002);
    slope += k.yyx * sculpture(p + k.yyx * 0.002);
    slope += k.yxy * sculpture(p + k.yxy * 0.002);
    slope += k.xxx * sculpture(p + k.xxx * 0.002);
    return normalize(slope);
}

/// How much sun reaches `p`. A ray that only grazes the sculpture gives a soft edge.
fn sunlight(p: f32x3) -> f32 {
    var light = 1;
    for i in 1..20 {
        let reach = 0.006 * i * i + 0.03 * i;
        light = min(light, sculpture(p + SUN * reach) * (4 / reach));
    }
    return smoothstep(-1, 1, light);
}

/// How much sky reaches `p`: less wherever the sculpture is closer than the sample's height.
fn skylight(p: f32x3, normal: f32x3) -> f32 {
    var hidden = 0;
    for i in 1..4 {
        let height = 0.16 * i;
        hidden += max(height - sculpture(p + normal * height), 0) / i;
    }
    return saturate(1 - 1.7 * hidden);
}

fn sky(direction: f32x3) -> f32x3 {
    return mix(f32x3(0.75, 0.8, 0.9), f32x3(0.2, 0.38, 0.8), saturate(direction.y * 2));
}

/// Tiles whose edges blur with distance, so that they do not shimmer.
fn floor_color(p: f32x2, depth: f32) -> f32x3 {
    let waves = clamp(sin(p * PI) * (160 / (depth * depth)), -1, 1);
    return mix(f32x3(0.1, 0.13, 0.17), f32x3(0.3, 0.32, 0.34), 0.5 + 0.5 * waves.x * waves.y);
}

fn shade(p: f32x3, normal: f32x3, direction: f32x3, albedo: f32x3, gloss: f32) -> f32x3 {
    let sun = sunlight(p) * saturate(dot(normal, SUN));
    let ambient = skylight(p, normal);
    let mirrored = reflect(direction, normal);
    let highlight = pow(saturate(dot(mirrored, SUN)), 48) * sun * 4;
    let fresnel = 0.03 + 0.6 * pow(saturate(1 + dot(direction, normal)), 5);
    let light = f32x3(1.7, 1.45, 1.15) * sun + f32x3(0.22, 0.3, 0.45) * ambient * (0.75 + 0.25 * normal.y);
    return albedo * light + gloss * (highlight + sky(mirrored) * fresnel * ambient);
}

fn camera(uv: f32x2) -> f32x3 {
    let forward = normalize(TARGET - EYE);
    let right = normalize(cross(forward, f32x3(0, 1, 0)));
    let screen = (uv - 0.5) * 0.72;
    return normalize(forward + right * screen.x + cross(right, forward) * screen.y);
}

@fast
fn main(@range(0, 1) uv: f32x2) -> f32x3 {
    let direction = camera(uv);
    let (reach, gap) = march(direction);
    let is_sculpture = gap < 0.004;
    let depth = is_sculpture ? reach : EYE.y / max(-direction.y, 0.02);
    let p = EYE + direction * depth;

    var normal = f32x3(0, 1, 0);
    var albedo = floor_color(p.xz, max(depth, 1));
    if is_sculpture {
        normal = normal_at(p);
        albedo = mix(f32x3(0.02, 0.25, 0.3), f32x3(0.75, 0.14, 0.04), smoothstep(0.3, 0.85, p.y));
    }

    // Far from the sculpture nothing casts a shadow, so the clamp changes nothing but the known range.
    let lit = shade(clamp(p, -5, 5), normal, direction, albedo, is_sculpture ? 1 : 0.1);
    let haze = 1 - exp(-0.002 * depth * depth);
    return linear_to_srgb(tonemap_aces(mix(lit, sky(direction), haze)));
}

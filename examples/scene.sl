// A lit scene, raymarched through a distance field.
//
//     fmagc render examples/scene.sl -o scene.png
//
// Loops unroll, so every step of a march is paid for at every pixel. The floor is therefore hit in
// closed form, and marching starts at a sphere around the sculpture.

import "std/color";
import "std/sdf";

const EYE = f32x3(1.8, 2.1, 3.3);
const TARGET = f32x3(0, 0.6, 0);
const SUN = normalize(f32x3(-0.42, 0.55, 0.7));

const SUN_COLOR = f32x3(1.7, 1.45, 1.15);
const SKY_COLOR = f32x3(0.22, 0.3, 0.45);
const GOLD = f32x3(0.8, 0.42, 0.03);
const RED = f32x3(0.42, 0.035, 0.025);

/// A sphere that holds the whole sculpture.
const CENTER = f32x3(0, 0.7, 0);
const RADIUS = 1.2;

/// A ray that gets this far has missed that sphere.
const FAR = distance(EYE, CENTER) + RADIUS;

/// The radius of the ball in its middle.
const BALL = 0.46;

/// The distance to a ball inside a cube that a larger ball has hollowed out.
///
/// It is inlined over 100 times, so its math mode and the range of `p` matter more than anything
/// else here.
@fast
fn sculpture(@range(-10, 10) p: f32x3) -> f32 {
    let block = sd_round_box(p - CENTER, f32x3(0.7), 0.08);
    let cage = sd_smooth_difference(block, sd_sphere(p - CENTER, 0.88), 0.06);
    return sd_union(cage, sd_sphere(p - CENTER, BALL));
}

/// How far along the ray the sculpture is, or `FAR`.
fn march(direction: f32x3) -> f32 {
    var depth = distance(EYE, CENTER) - RADIUS;
    for _step in 0..64 {
        depth = min(depth + sculpture(EYE + direction * depth), FAR);
    }
    return depth;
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
@fast
fn sunlight(p: f32x3) -> f32 {
    var light = 1;
    var reach = 0.04;
    for _step in 0..36 {
        let gap = sculpture(p + SUN * reach);
        light = min(light, 12 * gap / reach);
        reach += clamp(gap, 0.05, 0.15);
    }
    return smoothstep(0, 1, light);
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
    return mix(f32x3(0.55, 0.62, 0.75), f32x3(0.1, 0.22, 0.6), saturate(direction.y * 4));
}

/// Tiles whose edges blur with distance, so that they do not shimmer.
fn floor_color(p: f32x2, depth: f32) -> f32x3 {
    let waves = clamp(sin(p * PI) * (160 / (depth * depth)), -1, 1);
    return mix(f32x3(0.04, 0.07, 0.1), f32x3(0.16, 0.2, 0.23), 0.5 + 0.5 * waves.x * waves.y);
}

fn shade(p: f32x3, normal: f32x3, direction: f32x3, albedo: f32x3, gloss: f32) -> f32x3 {
    let sun = sunlight(p) * saturate(dot(normal, SUN));
    let ambient = skylight(p, normal);
    let mirrored = reflect(direction, normal);
    let highlight = pow(saturate(dot(mirrored, SUN)), 48) * sun * 4;
    let fresnel = 0.03 + 0.4 * pow(saturate(1 + dot(direction, normal)), 5);
    let light = SUN_COLOR * sun + SKY_COLOR * ambient * (0.75 + 0.25 * normal.y);
    return albedo * light + gloss * (highlight + sky(mirrored) * fresnel * ambient);
}

fn camera(uv: f32x2) -> f32x3 {
    let forward = normalize(TARGET - EYE);
    let right = normalize(cross(forward, f32x3(0, 1, 0)));
    let screen = (uv - 0.5) * 0.8;
    return normalize(forward + right * screen.x + cross(right, forward) * screen.y);
}

@fast
fn main(@range(0, 1) uv: f32x2) -> f32x3 {
    let direction = camera(uv);
    let to_sculpture = march(direction);
    let to_floor = EYE.y / max(-direction.y, 0.02);
    let is_sculpture = to_sculpture < min(to_floor, FAR);
    let depth = is_sculpture ? to_sculpture : to_floor;
    let p = EYE + direction * depth;

    var normal = f32x3(0, 1, 0);
    var albedo = floor_color(p.xz, max(depth, 1));
    if is_sculpture {
        normal = normal_at(p);
        albedo = sd_sphere(p - CENTER, BALL) < 0.1 ? GOLD : RED;
    }

    // Far from the sculpture nothing casts a shadow, so the clamp changes nothing but the known
    // range.
    let lit = shade(clamp(p, -5, 5), normal, direction, albedo, is_sculpture ? 1 : 0.1);
    let haze = 1 - exp(-0.002 * depth * depth);
    return linear_to_srgb(tonemap_aces(mix(lit, sky(direction), haze)));
}

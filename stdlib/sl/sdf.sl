// Signed distance functions: negative inside a shape, positive outside.
//
// Shapes sit at the origin, with y up. To move one, subtract from the point.

/// The distance to a circle.
fn sd_circle(p: f32x2, radius: f32) -> f32 {
    return length(p) - radius;
}

/// The distance to a sphere.
fn sd_sphere(p: f32x3, radius: f32) -> f32 {
    return length(p) - radius;
}

/// The distance to a rectangle that reaches `half_size` from its center.
fn sd_box(p: f32x2, half_size: f32x2) -> f32 {
    return _from_slabs(abs(p) - half_size);
}

/// The distance to a box that reaches `half_size` from its center.
fn sd_box(p: f32x3, half_size: f32x3) -> f32 {
    let beyond = abs(p) - half_size;
    let farthest = max(beyond.x, max(beyond.y, beyond.z));
    let square = _add_outside(_add_outside(_add_outside(0, beyond.x), beyond.y), beyond.z);
    return select(sqrt(square), farthest, farthest);
}

/// The distance to a rectangle whose corners are rounded off by `radius`.
fn sd_round_box(p: f32x2, half_size: f32x2, radius: f32) -> f32 {
    return sd_box(p, half_size - radius) - radius;
}

/// The distance to a box whose edges are rounded off by `radius`.
fn sd_round_box(p: f32x3, half_size: f32x3, radius: f32) -> f32 {
    return sd_box(p, half_size - radius) - radius;
}

/// The distance to the line segment from `a` to `b`, thickened by `radius`.
fn sd_capsule(p: f32x2, a: f32x2, b: f32x2, radius: f32) -> f32 {
    return sd_capsule(f32x3(p, 0), f32x3(a, 0), f32x3(b, 0), radius);
}

/// The distance to the line segment from `a` to `b`, thickened by `radius`.
fn sd_capsule(p: f32x3, a: f32x3, b: f32x3, radius: f32) -> f32 {
    let axis = b - a;
    let square = dot(axis, axis);
    let along = square > 0 ? saturate(dot(p - a, axis) / square) : 0;
    return length(fma(axis, along, a - p)) - radius;
}

/// The distance to a ring of radius `ring` around the y axis, thickened by `radius`.
fn sd_torus(p: f32x3, ring: f32, radius: f32) -> f32 {
    return length(f32x2(length(p.xz) - ring, p.y)) - radius;
}

/// The distance to an upright cylinder that reaches `half_height` above and below its center.
fn sd_cylinder(p: f32x3, radius: f32, half_height: f32) -> f32 {
    return _from_slabs(f32x2(length(p.xz) - radius, abs(p.y) - half_height));
}

/// The distance to the plane that lies `offset` along the unit `normal`. Behind it is inside.
fn sd_plane(p: f32x3, normal: f32x3, offset: f32) -> f32 {
    return dot(p, normal) - offset;
}

/// The distance to where two slabs at right angles overlap, given the distance to each.
fn _from_slabs(beyond: f32x2) -> f32 {
    let farthest = max(beyond.x, beyond.y);
    return select(sqrt(_add_outside(_add_outside(0, beyond.x), beyond.y)), farthest, farthest);
}

/// Adds the square of the distance to a slab, outside it.
fn _add_outside(sum: f32, beyond: f32) -> f32 {
    return fmag(beyond, beyond, sum, sum, beyond);
}

/// Everything that is in either shape.
fn sd_union(a: f32, b: f32) -> f32 {
    return min(a, b);
}

/// Everything that is in both shapes.
fn sd_intersection(a: f32, b: f32) -> f32 {
    return max(a, b);
}

/// The shape `a` with `b` cut out of it.
fn sd_difference(a: f32, b: f32) -> f32 {
    return max(a, -b);
}

/// The union, with a fillet wherever the two distances are within `width` of each other.
///
/// Domain: `width > 0`. A constant width saves a division.
@routine(meaning = blend)
fn sd_smooth_union(a: f32, b: f32, width: f32) -> f32 {
    return _fillet(min(a, b), a - b, width, -0.25);
}

/// The intersection, with its edge rounded over `width`.
@routine(meaning = blend)
fn sd_smooth_intersection(a: f32, b: f32, width: f32) -> f32 {
    let (low, high, _least) = range_of(width);
    if low < high || low < 1e-20 {
        return _fillet(max(a, b), a - b, width, 0.25);
    }
    // In these units the parabola is a plain square.
    let unit = 0.5 / sqrt(low);
    let overlap = fmag(a - b, -unit, low * unit, fma(a - b, unit, low * unit), a - b);
    return fmag(overlap, overlap, max(a, b), max(a, b), overlap);
}

/// The difference, with its edge rounded over `width`.
fn sd_smooth_difference(a: f32, b: f32, width: f32) -> f32 {
    return sd_smooth_intersection(a, -b, width);
}

/// Adds the parabola that takes the crease out of `sharp`.
fn _fillet(sharp: f32, gap: f32, width: f32, gain: f32) -> f32 {
    let overlap = fmag(gap, -1, width, gap + width, gap);
    return fmag(overlap * (gain / width), overlap, sharp, sharp, overlap);
}

/// A hollow shell that reaches `half_thickness` to each side of a shape's surface.
fn sd_shell(distance: f32, half_thickness: f32) -> f32 {
    return abs(distance) - half_thickness;
}

/// Folds a coordinate so that the shape at the origin appears again after every `period`.
fn repeat(x: f32, period: f32) -> f32 {
    return fma(round(x / period), -period, x);
}

/// `p` turned counterclockwise by `angle` radians. That turns a shape the other way.
fn rotate(p: f32x2, angle: f32) -> f32x2 {
    return fma(p, cos(angle), f32x2(-p.y, p.x) * sin(angle));
}

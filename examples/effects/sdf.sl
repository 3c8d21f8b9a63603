// A twisted box in a ring, with a dent on top: its distance field, and the field's exact normal.
//
//     fmagc run examples/effects/sdf.sl 1 0.5 1 --set shape.twist=0.8

import "std/sdf";

struct Shape {
    /// Half the box's sides.
    @range(0.3, 2) size: f32x3 = f32x3(0.6, 1, 0.6),
    @range(0, 0.3) rounding: f32 = 0.1,
    /// The width of the fillets.
    @range(0.01, 1) blend: f32 = 0.3,
    @range(0.5, 3) ring: f32 = 1,
    @range(0.05, 0.5) tube: f32 = 0.2,
    /// In radians for each unit of height.
    @range(-1, 1) twist: f32 = 0.5,
    @range(-3.15, 3.15) yaw: f32 = 0,
}

fn field(p: f32x3, shape: Shape) -> f32 {
    var twisted = p;
    twisted.xz = rotate(p.xz, shape.yaw + shape.twist * p.y);
    let box = sd_round_box(twisted, shape.size, shape.rounding);
    let body = sd_smooth_union(box, sd_torus(p, shape.ring, shape.tube), shape.blend);
    return sd_smooth_difference(body, sd_sphere(p - f32x3(0, shape.size.y, 0), 0.5), shape.blend);
}

@fast(all)
@budget(instructions = 360, registers = 32)
fn main(@range(-4, 4) p: f32x3, @uniform shape: Shape = Shape()) -> (distance: f32, normal: f32x3) {
    let gap = field(p, shape);
    return (gap, normalize(gradient(gap, p)));
}

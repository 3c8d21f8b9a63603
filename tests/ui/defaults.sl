struct Air { @range(2, 3) drag: f32 = 2.5 }
struct Wrong { @range(0, 1) share: f32x2 = f32x2(1, 2) }

fn apart(@range(0, 1) air: Air) -> f32 { return air.drag; }
fn narrowed(@range(0, 2.25) air: Air) -> f32 { return air.drag; }
fn undefined(x: f32 = 0 / 0) -> f32 { return x; }

struct Ray { origin: f32x3 }

fn start(ray: Ray) -> f32 { return ray.origin.x; }
fn cast(x: f32) -> f32 { return (float)x; }
fn comma(x: f32) -> f32 { return x * 1,5; }
fn keyword(in: f32) -> f32 { let fn = in; return fn; }
fn umlaut(größe: f32) -> f32 { return größe * größe; }

fn loops(x: f32) -> f32 {
    var y = x;
    while (y > 1) y *= 0.5;
    for i = 0; i < 4; i++ { y += i; }
    do { y -= 1; } while (y > 0);
    let before = y++;
    mat2 turn = mat2(0, 1, -1, 0);
    return ++y;
}

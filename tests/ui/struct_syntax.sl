struct Glsl { vec3 position; };
struct Lost {
    a: f32
    b: f32,
    c,
    d: [f32],
}
struct Empty {}
pub struct Open { a: f32 }

fn rust(a: f32) -> Open { return Open { a: a }; }
fn colon(a: f32) -> Open { return Open(a: a); }
fn inner() -> f32 {
    struct Local { a: f32 }
    return 0;
}

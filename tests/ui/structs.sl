struct Ray { origin: f32x3, direction: f32x3, far: f32 = 100 }
struct Again { t: f32 }
struct Again { u: f32 }
struct Twice { a: f32, a: f32 }
struct Chain { value: f32, next: Link }
struct Link { chain: [Chain; 2] }
struct Wrong { @range(0, 1) on: bool, size: f32x2 = 1, @uniform t: f32 }
struct f32x3 { x: f32 }

fn fields(ray: Ray) -> f32x3 { return ray.orign + ray.dir + ray[0]; }
fn whole(ray: Ray) -> f32 { return ray; }
fn sum(a: Ray, b: Rey) -> Ray { return a + a; }
fn missing(p: f32x3) -> Ray { return Ray(p); }
fn mistyped(p: f32x3) -> Ray { return Ray(direction = 1, origin = p); }
fn frozen(ray: Ray) -> Ray { ray.far = 1; return ray; }

fn main(p: float3, m: mat3, w: f32x5, on: bol) -> f32 { return p.x; }

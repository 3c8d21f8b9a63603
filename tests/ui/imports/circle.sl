fn area(r: f32) -> f32 { return PI * r * r; }

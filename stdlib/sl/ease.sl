/// Starts slowly.
fn ease_in_quad(t: f32) -> f32 { return t * t; }

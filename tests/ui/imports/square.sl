fn area(side: f32) -> f32 { return side * side; }

@fats
fn unknown(x: f32) -> f32 { return x; }

@fast @precise
fn both(x: f32) -> f32 { return x; }

@budget(regs = 4)
fn label(x: f32) -> f32 { return x; }

@range(0, 1)
fn misplaced(@range(1) x: f32) -> f32 { return x; }

fn reversed(@range(1, -1) x: f32) -> f32 { return x; }

@budget(instructions = 2.5)
fn fraction(x: f32) -> f32 { return x; }

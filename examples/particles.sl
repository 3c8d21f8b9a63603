// One time step of a particle that falls, swirls around the y axis, and bounces off the ground.
//
//     fmagc run examples/particles.sl 1 2 0  0 0 0 --set dt=0.1
//     fmagc run examples/particles.sl --input particles.csv --output next.csv

const GRAVITY = f32x3(0, -9.81, 0);

/// How fast the air takes speed away, per second.
const DRAG = 0.4;

/// The strength of the whirlwind around the y axis.
const SWIRL = 6;

/// The shares of speed that survive a bounce: along the ground, and away from it.
const SLIDE = 0.8;
const REBOUND = 0.55;

/// The whirlwind pushes around the axis and a little toward it, and fades with distance.
fn whirlwind(position: f32x3) -> f32x3 {
    let strength = SWIRL / (1 + dot(position.xz, position.xz));
    let push = f32x2(-position.z, position.x) - 0.3 * position.xz;
    return f32x3(push.x, 0, push.y) * strength;
}

/// Puts a particle that has sunk into the ground back above it.
fn bounce(position: f32x3, velocity: f32x3) -> (f32x3, f32x3) {
    if position.y >= 0 {
        return (position, velocity);
    }
    let rebounding = f32x3(velocity.x * SLIDE, abs(velocity.y) * REBOUND, velocity.z * SLIDE);
    return (position * f32x3(1, -REBOUND, 1), rebounding);
}

/// The position and the velocity after `dt` seconds.
///
/// The range of `position` shortens the division. `dt` is the same for all particles, so the
/// exponential is worked out once, and costs them nothing.
@budget(instructions = 72, registers = 16)
fn main(
    @range(-1000, 1000) position: f32x3,
    velocity: f32x3,
    @uniform @range(0, 0.1) dt: f32 = 0.016,
) -> (f32x3, f32x3) {
    // Moving by the new velocity (semi-implicit Euler) keeps orbits from gaining energy.
    let next = velocity * exp(-DRAG * dt) + (GRAVITY + whirlwind(position)) * dt;
    return bounce(position + next * dt, next);
}

// One time step of a particle system: an emitter, forces, turbulence and two colliders.
//
//     fmagc run examples/effects/particle.sl 0 2 0  1 0 0  0.5  7 --set forces.vortex=3
//     fmagc inspect examples/effects/particle.sl

import "std/noise";

struct Particle {
    @range(-100, 100) position: f32x3,
    @range(-50, 50) velocity: f32x3,
    @range(0, 21) age: f32 = 0,
}

struct Emitter {
    @range(-50, 50) position: f32x3 = f32x3(0, 1, 0),
    @range(0, 5) radius: f32 = 0.2,
    @range(0, 30) speed: f32 = 8,
    /// 0 sends every particle straight up.
    @range(0, 0.95) spread: f32 = 0.3,
    /// In seconds. An older particle starts again.
    @range(0.1, 20) lifetime: f32 = 4,
}

struct Turbulence {
    @range(0, 20) strength: f32 = 4,
    /// Eddies for each unit of length.
    @range(0.01, 4) frequency: f32 = 0.5,
    @range(0, 2) speed: f32 = 0.3,
}

struct Attractor {
    @range(-50, 50) position: f32x3 = f32x3(0, 5, 0),
    /// A negative strength repels.
    @range(-100, 100) strength: f32 = 10,
    /// The pull stops growing within this distance.
    @range(0.05, 5) softness: f32 = 1,
}

struct Forces {
    @range(-20, 20) gravity: f32x3 = f32x3(0, -9.81, 0),
    @range(-20, 20) wind: f32x3 = f32x3(0),
    /// How fast a particle takes on the wind's velocity, per second.
    @range(0, 10) drag: f32 = 0.4,
    turbulence: Turbulence = Turbulence(),
    attractor: Attractor = Attractor(),
    /// The swirl around the vertical through the attractor.
    @range(-20, 20) vortex: f32 = 0,
    @range(1, 50) max_speed: f32 = 30,
}

struct Colliders {
    /// The height of the ground.
    @range(-50, 50) ground: f32 = 0,
    /// The share of speed that survives a bounce, away from the surface.
    @range(0, 1) restitution: f32 = 0.5,
    /// The share of speed that a bounce takes, along the surface.
    @range(0, 1) friction: f32 = 0.2,
    @range(-50, 50) ball: f32x3 = f32x3(2, 1, 0),
    @range(0.1, 20) ball_radius: f32 = 1,
}

fn spawn(emitter: Emitter, random: f32x3) -> Particle {
    let heading = mix(f32x3(0, 1, 0), random_on_sphere(random.xy), emitter.spread);
    let position = emitter.position + random_in_sphere(random) * emitter.radius;
    return Particle(position, normalize(heading) * emitter.speed);
}

fn acceleration(forces: Forces, position: f32x3, time: f32) -> f32x3 {
    let to = forces.attractor.position - position;
    let nearness = rsqrt(dot(to, to) + pow(forces.attractor.softness, 2));
    let pull = to * (forces.attractor.strength * nearness) + f32x3(to.z, 0, -to.x) * forces.vortex;

    let turbulence = forces.turbulence;
    let eddy = curl_noise(position * turbulence.frequency + f32x3(0, time * turbulence.speed, 0));
    return forces.gravity + pull * (nearness * nearness) + eddy * turbulence.strength;
}

fn bounce(velocity: f32x3, normal: f32x3, colliders: Colliders) -> f32x3 {
    let outward = dot(velocity, normal);
    if outward >= 0 {
        return velocity;
    }
    let slide = 1 - colliders.friction;
    return velocity * slide - normal * outward * (slide + colliders.restitution);
}

/// The result has the name of the input, so the table of one step feeds the next.
@fast(all)
@budget(instructions = 640, registers = 32)
fn main(
    particle: Particle,
    @range(0, 1000000) id: f32,
    @uniform @range(0, 0.05) dt: f32 = 0.016,
    @uniform @range(0, 600) time: f32 = 0,
    @uniform emitter: Emitter = Emitter(),
    @uniform forces: Forces = Forces(),
    @uniform colliders: Colliders = Colliders(),
) -> (particle: Particle) {
    if particle.age >= emitter.lifetime {
        return spawn(emitter, hash3(id, seed = floor(time * 60)));
    }
    let pushed = particle.velocity + acceleration(forces, particle.position, time) * dt;
    var velocity = mix(forces.wind, pushed, exp(-forces.drag * dt));
    velocity *= forces.max_speed * rsqrt(max(dot(velocity, velocity), pow(forces.max_speed, 2)));

    var position = particle.position + velocity * dt;
    if position.y < colliders.ground {
        position.y = colliders.ground;
        velocity = bounce(velocity, f32x3(0, 1, 0), colliders);
    }
    if distance(position, colliders.ball) < colliders.ball_radius {
        let normal = normalize(position - colliders.ball);
        position = colliders.ball + normal * colliders.ball_radius;
        velocity = bounce(velocity, normal, colliders);
    }
    return Particle(position, velocity, particle.age + dt);
}

// An ocean of six Gerstner waves: where a point of the surface is, and its normal.
//
//     fmagc run examples/effects/gerstner.sl 12 -7 --set time=3 --set sea.steepness=0.8

const WAVES = 6;
const GRAVITY = 9.81;

struct Sea {
    /// The direction of the longest wave, in radians.
    @range(-3.15, 3.15) wind_angle: f32 = 0.5,
    /// How far the other waves stray from it.
    @range(0, 1.5) spread: f32 = 0.8,
    @range(5, 100) wavelength: f32 = 40,
    /// At 1 the crests could fold over.
    @range(0, 0.9) steepness: f32 = 0.6,
    /// The length of each wave over that of the one before.
    @range(0.5, 0.9) falloff: f32 = 0.7,
}

@fast(all)
@budget(instructions = 230, registers = 16)
fn main(
    @range(-200, 200) p: f32x2,
    @uniform @range(0, 600) time: f32 = 0,
    @uniform sea: Sea = Sea(),
) -> (position: f32x3, normal: f32x3) {
    var position = f32x3(p.x, 0, p.y);
    var tangents = f32x2x3(f32x3(1, 0, 0), f32x3(0, 0, 1));
    var wavenumber = TAU / sea.wavelength;
    for i in 0..WAVES {
        let angle = sea.wind_angle + sea.spread * sin(i * 2.4);
        let heading = f32x2(cos(angle), sin(angle));
        let phase = dot(heading * wavenumber, p) - sqrt(GRAVITY * wavenumber) * time;

        // Water moves in circles, which sharpens the crests.
        let circle = f32x3(heading.x, 1, heading.y) * (sea.steepness / WAVES);
        let turn = f32x3(cos(phase), sin(phase), cos(phase));
        position += circle / wavenumber * turn;
        for axis in 0..2 {
            tangents[axis] += circle * heading[axis] * gradient(turn, phase);
        }
        wavenumber /= sea.falloff;
    }
    return (position, normalize(cross(tangents[1], tangents[0])));
}

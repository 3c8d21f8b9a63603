// Color spaces and tone mapping. Colors are linear with sRGB's primaries unless a name says
// otherwise.

/// The light that an sRGB value stands for. Applies to each channel of a color.
///
/// A value that is known to be at most 1 costs much less.
fn srgb_to_linear(value: f32) -> f32 {
    if value > 0.04045 {
        return pow(fma(value - 1, 1 / 1.055, 1), 2.4);
    }
    return value * (1 / 12.92);
}

/// The sRGB value that stands for an amount of light. Applies to each channel of a color.
///
/// A value that is known to be at most 1 costs much less, so `saturate` it first.
fn linear_to_srgb(light: f32) -> f32 {
    if light > 0.0031308 {
        return fma(pow(light, 1 / 2.4) - 1, 1.055, 1);
    }
    return light * 12.92;
}

/// How bright a linear color looks, by the weights of Rec. 709.
fn luminance(color: f32x3) -> f32 {
    return dot(color, f32x3(0.2126, 0.7152, 0.0722));
}

/// The color with a hue (in turns, from red), a saturation and a value.
fn hsv_to_rgb(hsv: f32x3) -> f32x3 {
    // A channel fades between one and two sixths of a turn from its own hue.
    let sixths = fract(hsv.x) * 6;
    let away = abs(sixths - f32x3(3, 2, 4));
    let lacking = saturate(f32x3(2 - away.x, away.yz - 1));
    return fma(lacking, -hsv.y * hsv.z, hsv.z);
}

/// The hue (in turns, from red), the saturation and the value of a color. Greys have hue 0.
///
/// Domain: channels that are not negative.
fn rgb_to_hsv(color: f32x3) -> f32x3 {
    let value = max(color.r, max(color.g, color.b));
    let chroma = value - min(color.r, min(color.g, color.b));
    if chroma <= 0 {
        return f32x3(0, 0, value);
    }
    var lean = f32x2(color.r - color.g, 2 / 3);
    if color.r >= value {
        lean = f32x2(color.g - color.b, color.g < color.b ? 1 : 0);
    } else if color.g >= value {
        lean = f32x2(color.b - color.r, 1 / 3);
    }
    return f32x3(fma(lean.x / chroma, 1 / 6, lean.y), chroma / value, value);
}

/// Reinhard's curve `x / (1 + x)`, which takes any amount of light into [0, 1]. Negative light
/// counts as 0.
fn tonemap_reinhard(light: f32) -> f32 {
    let limited = clamp(light, 0, 16777216);
    return assume(limited / (1 + limited), 0, 1.000001);
}

/// A filmic curve into [0, 1], with more contrast than Reinhard's: Krzysztof Narkowicz's rational
/// fit of the ACES transform. Light from 7.25 up is white.
fn tonemap_aces(light: f32) -> f32 {
    let x = clamp(light, 0, 7.25);
    return min(x * fma(x, 2.51, 0.03) / fma(fma(x, 2.43, 0.59), x, 0.14), 1);
}

/// A filmic transform into [0, 1] in the manner of AgX. Bright colors fade to white, where a curve
/// on each channel would turn them yellow or cyan. Middle grey, 0.18, becomes 0.22, and light from
/// 17 up is white. The result is linear.
///
/// Error: 1e-3, absolute, after `linear_to_srgb`, between greys and AgX's default curve.
fn tonemap_agx(color: f32x3) -> f32x3 {
    // Each channel takes a fifth from the others before the curve, and gives it back after.
    let light = clamp(color, 0, 1e4);
    let toned = _agx_curve(fma(light, 0.8, dot(light, _AGX_LEAK)));
    return saturate(fma(toned, 1.25, dot(toned, _AGX_LEAK * -1.25)));
}

const _AGX_LEAK = f32x3(0.04235, 0.07845, 0.0792);

/// A rational fit of AgX's S curve, from linear light to linear light. It passes 1 at about 17.
fn _agx_curve(x: f32) -> f32 {
    let above = x * fma(fma(x, 1.0504978, 0.3204603), x, 0.00027176292);
    return above / fma(fma(x + 1.1633004, x, 0.15553373), x, 0.0045371484);
}

/// The lightness, from 0 to 1 for white, and the green-red and blue-yellow axes of Björn
/// Ottosson's OKLab. Equal steps there look about equal, so it is the space to blend colors in.
///
/// Error: 2e-6, absolute, for channels in [0, 1].
fn linear_to_oklab(color: f32x3) -> f32x3 {
    return _CONES_TO_OKLAB * cbrt(_LINEAR_TO_CONES * color);
}

/// The linear color that OKLab coordinates stand for. It may lie outside [0, 1].
///
/// Error: 3e-6, absolute, for colors with channels in [0, 1].
fn oklab_to_linear(lab: f32x3) -> f32x3 {
    let roots = _OKLAB_TO_CONES * lab;
    return _CONES_TO_LINEAR * (roots * roots * roots);
}

const _LINEAR_TO_CONES = f32x3x3(
    f32x3(0.41222146, 0.2119035, 0.08830246),
    f32x3(0.53633255, 0.6806995, 0.28171885),
    f32x3(0.051445995, 0.10739696, 0.6299787),
);

const _CONES_TO_OKLAB = f32x3x3(
    f32x3(0.21045426, 1.9779985, 0.025904037),
    f32x3(0.7936178, -2.4285922, 0.78277177),
    f32x3(-0.004072047, 0.4505937, -0.80867577),
);

const _OKLAB_TO_CONES = f32x3x3(
    f32x3(1),
    f32x3(0.39633778, -0.105561346, -0.08948418),
    f32x3(0.21580376, -0.06385417, -1.2914855),
);

const _CONES_TO_LINEAR = f32x3x3(
    f32x3(4.0767417, -1.268438, -0.0041960864),
    f32x3(-3.3077116, 2.6097574, -0.7034186),
    f32x3(0.23096994, -0.34131938, 1.7076147),
);

/// The color of a glowing body at a temperature in kelvins, with a `luminance` of 1. Below 1,900 K
/// it is redder than sRGB can show, and blue stays at 0.
///
/// Domain: [1000, 40000]. Other temperatures count as the nearest of these.
///
/// Error: 2e-3 of the largest channel, against Planck's law and the CIE 1931 observer.
fn blackbody(kelvins: f32) -> f32x3 {
    // Minimax fits of red and blue.
    let s = 1 / fma(clamp(kelvins, 1000, 40000), 0.001, 2);
    var p = fma(s, f32x2(144.077, -430.007), f32x2(-6.12493, 359.151));
    p = fma(p, s, f32x2(19.0997, -77.3551));
    p = fma(p, s, f32x2(0.753822, -5.13662));
    p = fma(p, s, f32x2(0.673594, 2.20765));
    let green = fma(p.x, -0.297327, fma(p.y, -0.100945, 1.398272));
    return assume(f32x3(p.x, green, max(p.y, 0)), 0, 4.7);
}

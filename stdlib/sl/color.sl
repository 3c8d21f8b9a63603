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

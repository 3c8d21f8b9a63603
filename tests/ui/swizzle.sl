fn beyond(uv: f32x2) -> f32 { return uv.z; }
fn mixed(p: f32x3) -> f32x2 { return p.xg; }
fn scalar(x: f32) -> f32x3 { return x.xxx; }

fn repeated(p: f32x2) -> f32x2 {
    var q = p;
    q.xx = p;
    return q;
}

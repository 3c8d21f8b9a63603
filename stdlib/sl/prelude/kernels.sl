/// `abs` over its full range.
fn abs(x: f32) -> f32 {
    let t1 = fmag(x, -1.0, 0, x, x);
    let t2 = fma(t1, -1.0, 0);
    return t2;
}

/// `sign` over its full range.
fn sign(x: f32) -> f32 {
    let t1 = fma(x, -1.0, 0);
    let t2 = fmag(0, 0, 1.0, x, x);
    let t3 = fmag(0, 0, -1.0, t2, t1);
    return t3;
}

/// `round` over its full range.
fn round(x: f32) -> f32 {
    let t1 = fma(x, -1.0, 1.6777215e+07);
    let t2 = fmag(x, -1.0, 1.6777216e+07, t1, x);
    let t3 = fma(x, 1.0, t2);
    let t4 = fma(t2, -1.0, t3);
    return t4;
}

/// `floor` over its full range.
fn floor(x: f32) -> f32 {
    let t1 = fma(x, -0.99999994, 1.6777215e+07);
    let t2 = fma(t1, 1.0, x);
    let t3 = fma(t1, -1.0, t2);
    let t4 = fma(x, -1.0, t3);
    let t5 = fmag(t3, 1.0, -1.0, t3, t4);
    let t6 = fmag(t5, 1.0, 0, x, t1);
    return t6;
}

/// `ceil` over its full range.
fn ceil(x: f32) -> f32 {
    let t1 = fma(x, 0.99999994, 1.6777215e+07);
    let t2 = fma(t1, -1.0, x);
    let t3 = fma(t1, 1.0, t2);
    let t4 = fma(t3, -1.0, x);
    let t5 = fmag(t3, 1.0, 1.0, t3, t4);
    let t6 = fmag(t5, 1.0, 0, x, t1);
    return t6;
}

/// `trunc` over its full range.
fn trunc(x: f32) -> f32 {
    let t1 = fma(0, 0, 1.0);
    let t2 = fmag(t1, -1.0, 0, t1, x);
    let t3 = fma(t2, 1.6777216e+07, x);
    let t4 = fma(t2, 0.49999997, x);
    let t5 = fma(t3, -1.0, t4);
    let t6 = fma(t5, 1.0, t3);
    return t6;
}

/// `fract` over its full range.
fn fract(x: f32) -> f32 {
    let t1 = fma(x, -0.99999994, 1.6777215e+07);
    let t2 = fma(t1, 1.0, x);
    let t3 = fma(t1, -1.0, t2);
    let t4 = fmag(x, -1.0, t3, 0, t1);
    let t5 = fma(t4, -1.0, 0);
    let t6 = fmag(t5, 1.0, 1.0, t5, t4);
    return t6;
}

/// `rcp` over its full range.
fn rcp(x: f32) -> f32 {
    let t1 = fma(x, -1.0, 0);
    let t2 = fma(x, x, -1.45);
    let t3 = fmag(0, 0, -1.1754944e-38, t2, t2);
    let t4 = fma(x, 1.0, 1.1754944e-38);
    let t5 = fmag(t3, -1.0, 0, t3, t4);
    let t6 = fma(t5, t1, 1.5576793e-19);
    let t7 = fmag(t5, 1.1355303e+19, 0, t5, t6);
    let t8 = fma(t7, t1, 5.24901e-10);
    let t9 = fmag(t7, 3.369763e+09, 0, t7, t8);
    let t10 = fma(t9, t1, 3.0470326e-05);
    let t11 = fmag(t9, 58049.66, 0, t9, t10);
    let t12 = fma(t11, t1, 0.007341367);
    let t13 = fmag(t11, 240.93497, 0, t11, t12);
    let t14 = fma(t13, t1, 0.11395329);
    let t15 = fmag(t13, 15.52208, 0, t13, t14);
    let t16 = fma(t15, t1, 0.448954);
    let t17 = fmag(t15, 3.9398072, 0, t15, t16);
    let t18 = fma(t17, t1, 2.217746);
    let t19 = fmag(t17, t18, 0, t17, t18);
    let t20 = fma(t19, t1, 1.5177792);
    let t21 = fma(t20, t20, 0.7323245);
    let t22 = fmag(t19, t21, 0, t19, t18);
    let t23 = fmag(t22, t1, 1.0, 0, t18);
    let t24 = fma(t23, t23, t23);
    let t25 = fma(t22, t24, t22);
    return t25;
}

/// `sqrt` over its full range.
fn sqrt(x: f32) -> f32 {
    let t1 = fma(x, 1.3909761e+18, -2.8004523e+18);
    let t2 = fmag(0, 0, -0.21448126, t1, t1);
    let t3 = fma(t2, x, 0);
    let t4 = fma(t3, t2, -1.2168415e+18);
    let t5 = fmag(t2, 2.7497127e-10, 0, t2, t4);
    let t6 = fma(t5, x, 0);
    let t7 = fma(t6, t5, -3.3459648e+08);
    let t8 = fmag(t5, 1.6582258e-05, 0, t5, t7);
    let t9 = fma(t8, x, 0);
    let t10 = fma(t9, t8, -5548.365);
    let t11 = fmag(t8, 0.004072132, 0, t8, t10);
    let t12 = fma(t11, x, 0);
    let t13 = fma(t12, t11, -22.593674);
    let t14 = fmag(t11, 0.063813254, 0, t11, t13);
    let t15 = fma(t14, x, 0);
    let t16 = fma(t15, t14, -1.4417759);
    let t17 = fmag(t14, 0.25261286, 0, t14, t16);
    let t18 = fma(t17, x, 0);
    let t19 = fma(t18, t17, -1.8980297);
    let t20 = fma(t17, t19, 0);
    let t21 = fma(t20, x, 0);
    let t22 = fma(t21, t20, -1.0612831);
    let t23 = fma(t22, t22, 0.73990536);
    let t24 = fma(t20, t23, 0);
    let t25 = fma(t24, x, 0);
    let t26 = fma(t25, t24, -1.620311);
    let t27 = fma(t24, t26, 0);
    let t28 = fma(t27, x, 0);
    let t29 = fma(t28, t27, -1.8898816);
    let t30 = fmag(t28, t29, 0, x, t25);
    return t30;
}

/// `rsqrt` over its full range.
fn rsqrt(x: f32) -> f32 {
    let t1 = fma(x, 1.4595758e+18, -2.938564e+18);
    let t2 = fmag(0, 0, -0.22505899, t1, t1);
    let t3 = fma(t2, x, 0);
    let t4 = fma(t3, t2, -1.3398249e+18);
    let t5 = fmag(t2, 2.7497127e-10, 0, t2, t4);
    let t6 = fma(t5, x, 0);
    let t7 = fma(t6, t5, -3.6841338e+08);
    let t8 = fmag(t5, 1.6582258e-05, 0, t5, t7);
    let t9 = fma(t8, x, 0);
    let t10 = fma(t9, t8, -6109.1255);
    let t11 = fmag(t8, 0.004072132, 0, t8, t10);
    let t12 = fma(t11, x, 0);
    let t13 = fma(t12, t11, -24.877165);
    let t14 = fmag(t11, 0.063813254, 0, t11, t13);
    let t15 = fma(t14, x, 0);
    let t16 = fma(t15, t14, -1.587493);
    let t17 = fmag(t14, 0.25261286, 0, t14, t16);
    let t18 = fma(t17, x, 0);
    let t19 = fma(t18, t17, -1.2676997);
    let t20 = fma(t19, t19, 0.554504);
    let t21 = fma(t17, t20, 0);
    let t22 = fma(t21, x, 0);
    let t23 = fma(t22, t21, -0.8728061);
    let t24 = fma(t23, t23, 0.57861155);
    let t25 = fma(x, -1.1754944e-38, 8.0);
    let t26 = fmag(t21, t24, 0, 0, t25);
    let t27 = fmag(t26, x, 0, 0, t25);
    let t28 = fma(t27, t26, -0.2570021);
    let t29 = fma(t28, -11.199268, 3.8376777);
    let t30 = fma(t29, t28, -1.9725666);
    let t31 = fma(t26, t30, 0);
    return t31;
}

/// `exp2` over its full range.
fn exp2(x: f32) -> f32 {
    let t1 = fma(x, 0.5, 1.2582912e+07);
    let t2 = fma(t1, 1.0, -1.2582912e+07);
    let t3 = fma(t2, -2.0, x);
    let t4 = fma(t2, 0.009290001, 0.6400824);
    let t5 = fma(t4, t4, 0.26888698);
    let t6 = fma(t5, t5, 0.8719782);
    let t7 = fma(t6, t6, -0.7764872);
    let t8 = fma(t7, t7, -0.008303736);
    let t9 = fma(t8, t8, -1.41507835e-05);
    let t10 = fma(t9, t9, 0);
    let t11 = fmag(t10, t10, 0, 0, t4);
    let t12 = fma(t11, 8.388608e+06, t11);
    let t13 = fma(t11, -8.388608e+06, t12);
    let t14 = fma(t3, 4.182174e-05, 0.00060446316);
    let t15 = fma(t14, t3, 0.006937979);
    let t16 = fma(t15, t3, 0.06005563);
    let t17 = fma(t16, t3, 0.34657356);
    let t18 = fma(t17, t3, 1.0);
    let t19 = fmag(t18, t13, 0, t11, t13);
    let t20 = fma(t19, t19, 0);
    return t20;
}

/// `exp` over its full range.
fn exp(x: f32) -> f32 {
    let t1 = fma(x, 0.7213475, 1.2582912e+07);
    let t2 = fma(t1, 1.0, -1.2582912e+07);
    let t3 = fma(t2, -1.3862944, x);
    let t4 = fma(t2, 0.009290001, 0.6400824);
    let t5 = fma(t4, t4, 0.26888698);
    let t6 = fma(t5, t5, 0.8719782);
    let t7 = fma(t6, t6, -0.7764872);
    let t8 = fma(t7, t7, -0.008303736);
    let t9 = fma(t8, t8, -1.41507835e-05);
    let t10 = fma(t9, t9, 0);
    let t11 = fmag(t10, t10, 0, 0, t4);
    let t12 = fma(t11, 8.388608e+06, t11);
    let t13 = fma(t11, -8.388608e+06, t12);
    let t14 = fma(t3, 2.1816068e-05, 0.00026168962);
    let t15 = fma(t14, t3, 0.0026041232);
    let t16 = fma(t15, t3, 0.020833045);
    let t17 = fma(t16, t3, 0.12500003);
    let t18 = fma(t17, t3, 0.5);
    let t19 = fma(t18, t3, 1.0);
    let t20 = fmag(t19, t13, 0, t11, t13);
    let t21 = fma(t20, t20, 0);
    return t21;
}

/// `log2` over its full range.
fn log2(x: f32) -> f32 {
    let t1 = fma(x, -1.0, 1.0);
    let t2 = fmag(x, 8.507059e+37, 0, x, t1);
    let t3 = fmag(0, 1.0, -126.0, 0, t1);
    let t4 = fma(t2, 1.0, -1.8446743e+19);
    let t5 = fmag(t2, 5.421011e-20, 0, t2, t4);
    let t6 = fmag(t3, 1.0, 64.0, t3, t4);
    let t7 = fma(t5, 1.0, -4.294967e+09);
    let t8 = fmag(t5, 2.3283064e-10, 0, t5, t7);
    let t9 = fmag(t6, 1.0, 32.0, t6, t7);
    let t10 = fma(t8, 1.0, -65535.996);
    let t11 = fmag(t8, 1.5258789e-05, 0, t8, t10);
    let t12 = fmag(t9, 1.0, 16.0, t9, t10);
    let t13 = fma(t11, 1.0, -255.99998);
    let t14 = fmag(t11, 0.00390625, 0, t11, t13);
    let t15 = fmag(t12, 1.0, 8.0, t12, t13);
    let t16 = fma(t14, 1.0, -15.999999);
    let t17 = fmag(t14, 0.0625, 0, t14, t16);
    let t18 = fmag(t15, 1.0, 4.0, t15, t16);
    let t19 = fma(t17, 1.0, -3.9999998);
    let t20 = fmag(t17, 0.25, 0, t17, t19);
    let t21 = fmag(t18, 1.0, 2.0, t18, t19);
    let t22 = fma(t20, 1.0, -1.9999999);
    let t23 = fmag(t20, 0.5, 0, t20, t22);
    let t24 = fmag(t21, 1.0, 1.0, t21, t22);
    let t25 = fma(t23, 1.0, -1.0);
    let t26 = fma(t25, -0.009308998, 0.052058376);
    let t27 = fma(t26, t25, -0.13752042);
    let t28 = fma(t27, t25, 0.24186409);
    let t29 = fma(t28, t25, -0.34730077);
    let t30 = fma(t29, t25, 0.47868356);
    let t31 = fma(t30, t25, -0.7211658);
    let t32 = fma(t31, t25, 1.4426899);
    let t33 = fmag(t32, t25, t24, t23, t32);
    return t33;
}

/// `log` over its full range.
fn log(x: f32) -> f32 {
    let t1 = fma(x, -1.0, 1.0);
    let t2 = fmag(x, 8.507059e+37, 0, x, t1);
    let t3 = fmag(0, 1.0, -126.0, 0, t1);
    let t4 = fma(t2, 1.0, -1.8446743e+19);
    let t5 = fmag(t2, 5.421011e-20, 0, t2, t4);
    let t6 = fmag(t3, 1.0, 64.0, t3, t4);
    let t7 = fma(t5, 1.0, -4.294967e+09);
    let t8 = fmag(t5, 2.3283064e-10, 0, t5, t7);
    let t9 = fmag(t6, 1.0, 32.0, t6, t7);
    let t10 = fma(t8, 1.0, -65535.996);
    let t11 = fmag(t8, 1.5258789e-05, 0, t8, t10);
    let t12 = fmag(t9, 1.0, 16.0, t9, t10);
    let t13 = fma(t11, 1.0, -255.99998);
    let t14 = fmag(t11, 0.00390625, 0, t11, t13);
    let t15 = fmag(t12, 1.0, 8.0, t12, t13);
    let t16 = fma(t14, 1.0, -15.999999);
    let t17 = fmag(t14, 0.0625, 0, t14, t16);
    let t18 = fmag(t15, 1.0, 4.0, t15, t16);
    let t19 = fma(t17, 1.0, -3.9999998);
    let t20 = fmag(t17, 0.25, 0, t17, t19);
    let t21 = fmag(t18, 1.0, 2.0, t18, t19);
    let t22 = fma(t20, 1.0, -1.9999999);
    let t23 = fmag(t20, 0.5, 0, t20, t22);
    let t24 = fmag(t21, 1.0, 1.0, t21, t22);
    let t25 = fma(t23, 1.0, -1.0);
    let t26 = fma(t25, -0.006452504, 0.036084116);
    let t27 = fma(t26, t25, -0.095321886);
    let t28 = fma(t27, t25, 0.1676474);
    let t29 = fma(t28, t25, -0.24073061);
    let t30 = fma(t29, t25, 0.33179817);
    let t31 = fma(t30, t25, -0.49987397);
    let t32 = fma(t31, t25, 0.9999964);
    let t33 = fma(t32, t25, 0);
    let t34 = fmag(t24, 0.6931472, t33, t23, t32);
    return t34;
}

/// `tan` over its full range.
fn tan(x: f32) -> f32 {
    let t1 = fma(x, 0.31830987, 1.2582912e+07);
    let t2 = fma(t1, -1.0, 1.2582912e+07);
    let t3 = fma(x, 0.31830987, t2);
    let t4 = fma(x, 1.28412765e-08, t3);
    let t5 = fma(t4, t4, -0.25);
    let t6 = fma(0, 0, 32.0);
    let t7 = fmag(t6, -1.0, 0, t6, t5);
    let t8 = fma(t7, t5, 0.001953125);
    let t9 = fmag(t7, 4096.0, 0, t7, t8);
    let t10 = fma(t9, t5, 0.125);
    let t11 = fmag(t9, 64.0, 0, t9, t10);
    let t12 = fma(t11, t5, 1.0);
    let t13 = fmag(t11, 8.0, 0, t11, t12);
    let t14 = fma(t13, t5, 4.656854);
    let t15 = fmag(t13, t14, t13, t13, t14);
    let t16 = fma(t15, t5, 9.4926405);
    let t17 = fma(t16, t16, 27.941126);
    let t18 = fma(t15, t17, 0);
    let t19 = fma(t18, t5, 360.27774);
    let t20 = fma(t19, t19, 43265.66);
    let t21 = fma(t18, t20, 0);
    let t22 = fma(t5, -4.671504e-09, -1.3094738e-08);
    let t23 = fma(t22, t5, -4.593163e-08);
    let t24 = fma(t23, t5, 4.5946425e-08);
    let t25 = fma(t24, t4, 0);
    let t26 = fma(t25, t21, 0);
    return t26;
}

/// `atan` over its full range.
fn atan(x: f32) -> f32 {
    let t1 = fma(x, x, -1.0);
    let t2 = fmag(0, 0, -1.5707964, 0, t1);
    let t3 = fmag(t2, -1.0, 0, t2, x);
    let t4 = fma(t3, -5.9691814e-08, 0);
    let t5 = fma(t4, x, 0.00038405604);
    let t6 = fmag(t4, 4096.0, 0, t4, t5);
    let t7 = fma(t6, x, 0.024579586);
    let t8 = fmag(t6, 64.0, 0, t6, t7);
    let t9 = fma(t8, x, 0.19663669);
    let t10 = fmag(t8, 8.0, 0, t8, t9);
    let t11 = fma(t10, x, 0.55617255);
    let t12 = fmag(t10, 2.828427, 0, t10, t11);
    let t13 = fma(t12, x, 2.129266);
    let t14 = fmag(t12, t13, 0, t12, t13);
    let t15 = fma(t14, x, 2.008355);
    let t16 = fmag(t14, t15, 0, t14, t13);
    let t17 = fma(t16, x, 1.5000262);
    let t18 = fmag(t17, t17, 0.74997383, 0, t13);
    let t19 = fmag(t16, t18, 0, x, t1);
    let t20 = fma(t19, t19, 0);
    let t21 = fma(t20, 0.0068116514, -0.033603806);
    let t22 = fma(t21, t20, 0.0796232);
    let t23 = fma(t22, t20, -0.1323332);
    let t24 = fma(t23, t20, 0.1980781);
    let t25 = fma(t24, t20, -0.33317366);
    let t26 = fma(t25, t20, 0.9999962);
    let t27 = fma(t26, t19, t3);
    return t27;
}

/// `asin` over its full range.
fn asin(x: f32) -> f32 {
    let t1 = fma(x, 1.0, 1.0);
    let t2 = fmag(x, -1.0, 1.0, t1, x);
    let t3 = fma(t2, 2.4708114, -2.8182306);
    let t4 = fma(t2, -1262.5846, 19.727613);
    let t5 = fmag(t4, -1.0, t3, t3, t4);
    let t6 = fma(t2, -646443.3, 157.8209);
    let t7 = fmag(t6, -1.0, t5, t5, t6);
    let t8 = fma(t2, -3.3097898e+08, 1262.5673);
    let t9 = fmag(t8, -1.0, t7, t7, t8);
    let t10 = fma(t9, t2, 0);
    let t11 = fma(t10, t9, -1.8650283);
    let t12 = fma(t9, t11, 0);
    let t13 = fma(t12, t2, 0);
    let t14 = fma(t13, t12, -1.0847877);
    let t15 = fma(t14, t14, 0.83008015);
    let t16 = fma(t12, t15, 0);
    let t17 = fma(t16, t2, 0);
    let t18 = fma(t17, t16, -1.1258595);
    let t19 = fma(t18, t18, 1.013887);
    let t20 = fma(t17, t19, 0);
    let t21 = fma(t2, 0.0026117687, -0.0036670708);
    let t22 = fma(t21, t2, 0.0069219125);
    let t23 = fma(t22, t2, 0.0059452313);
    let t24 = fma(t23, t2, 0.026962943);
    let t25 = fma(t24, t2, 0.11780659);
    let t26 = fma(t25, t2, 1.4142148);
    let t27 = fma(t26, t20, -1.5707964);
    let t28 = fmag(t27, -1.0, 0, t27, x);
    let t29 = fma(t28, 1.0, 0);
    return t29;
}

/// `acos` over its full range.
fn acos(x: f32) -> f32 {
    let t1 = fma(x, 1.0, 1.0);
    let t2 = fmag(x, -1.0, 1.0, t1, x);
    let t3 = fma(t2, 2.4708114, -2.8182306);
    let t4 = fma(t2, -1262.5846, 19.727613);
    let t5 = fmag(t4, -1.0, t3, t3, t4);
    let t6 = fma(t2, -646443.3, 157.8209);
    let t7 = fmag(t6, -1.0, t5, t5, t6);
    let t8 = fma(t2, -3.3097898e+08, 1262.5673);
    let t9 = fmag(t8, -1.0, t7, t7, t8);
    let t10 = fma(t9, t2, 0);
    let t11 = fma(t10, t9, -1.8650281);
    let t12 = fma(t9, t11, 0);
    let t13 = fma(t12, t2, 0);
    let t14 = fma(t13, t12, -1.0847883);
    let t15 = fma(t14, t14, 0.8300802);
    let t16 = fma(t12, t15, 0);
    let t17 = fma(t16, t2, 0);
    let t18 = fma(t17, t16, -1.1258595);
    let t19 = fma(t18, t18, 1.013887);
    let t20 = fma(t17, t19, 0);
    let t21 = fma(t2, -0.002611768, 0.0036670712);
    let t22 = fma(t21, t2, -0.006921912);
    let t23 = fma(t22, t2, -0.0059452313);
    let t24 = fma(t23, t2, -0.026962938);
    let t25 = fma(t24, t2, -0.11780662);
    let t26 = fma(t25, t2, -1.4142148);
    let t27 = fma(t26, t20, 3.1415927);
    let t28 = fmag(t27, -1.0, 3.1415927, t27, x);
    let t29 = fma(t28, 1.0, 0);
    return t29;
}

/// `tanh` over its full range.
fn tanh(x: f32) -> f32 {
    let t1 = fma(x, 1.0, 7.3910713);
    let t2 = fmag(x, -1.0, 7.3910713, t1, x);
    let t3 = fma(t2, 0.001424229, -0.005052074);
    let t4 = fma(t3, t2, 0.08053952);
    let t5 = fma(t4, t2, 0.08089182);
    let t6 = fma(t5, t5, 0.0037934892);
    let t7 = fma(t6, t6, 0.00082812627);
    let t8 = fmag(t7, t7, 0, 0, t2);
    let t9 = fma(t8, -0.18429595, 0.8096318);
    let t10 = fma(t9, t8, -1.6785525);
    let t11 = fma(t10, t8, 2.2914677);
    let t12 = fma(t11, t8, -2.4552937);
    let t13 = fma(t12, t8, 2.3101668);
    let t14 = fma(t13, t8, -1.0);
    let t15 = fmag(t14, -1.0, 0, t14, x);
    let t16 = fma(t15, 1.0, 0);
    return t16;
}

/// `gelu` over its full range.
fn gelu(x: f32) -> f32 {
    let t1 = fma(x, 1.0, 5.120526);
    let t2 = fmag(x, -1.0, 5.120526, t1, x);
    let t3 = fma(t2, 3.3964465e-05, -0.00059591734);
    let t4 = fma(t3, t2, 0.0042750775);
    let t5 = fma(t4, t2, -0.021187305);
    let t6 = fma(t5, t2, 0.07089516);
    let t7 = fma(t6, t2, 0.067611);
    let t8 = fma(t7, t2, 0.09872522);
    let t9 = fma(t8, t8, 0.0079751555);
    let t10 = fma(t9, t9, -6.2528474e-05);
    let t11 = fmag(t10, t10, 0, 0, t2);
    let t12 = fmag(t11, -1.0, 1.0, t11, x);
    let t13 = fma(t12, x, 0);
    return t13;
}

/// `sin` over its full range.
fn sin(x: f32) -> f32 {
    let t1 = fma(x, 0.15915494, 1.2582912e+07);
    let t2 = fma(t1, -1.8945312, 2.383872e+07);
    let t3 = fma(t2, x, 3.0152403e+11);
    let t4 = fmag(x, 0.301524, t2, 0, t3);
    let t5 = fma(t4, t4, 0);
    let t6 = fma(t5, -0.010870577, 0.13104379);
    let t7 = fma(t6, t5, -0.87418014);
    let t8 = fma(t7, t5, 3.3431876);
    let t9 = fma(t8, t5, -6.079671);
    let t10 = fma(t9, t5, 3.3164842);
    let t11 = fma(t10, t4, 0);
    return t11;
}

/// `cos` over its full range.
fn cos(x: f32) -> f32 {
    let t1 = fma(x, 0.15915494, 1.2582912e+07);
    let t2 = fma(t1, -1.8945312, 2.383872e+07);
    let t3 = fma(t2, x, 3.0152403e+11);
    let t4 = fmag(x, 0.301524, t2, 0, t3);
    let t5 = fma(t4, t4, 0);
    let t6 = fma(t5, 0.0018900769, -0.040763397);
    let t7 = fma(t6, t5, 0.4455302);
    let t8 = fma(t7, t5, -1.9443785);
    let t9 = fma(t8, t5, 1.4142135);
    let t10 = fma(t9, t9, -1.0);
    return t10;
}

/// `div` over its full range.
fn div(a: f32, b: f32) -> f32 {
    let t1 = fma(b, -1.0, 0);
    let t2 = fma(b, b, -1.45);
    let t3 = fmag(0, 0, -1.1754944e-38, t2, t2);
    let t4 = fma(b, 1.0, 1.1754944e-38);
    let t5 = fmag(t3, -1.0, 0, t3, t4);
    let t6 = fma(t5, t1, 1.5576793e-19);
    let t7 = fmag(t5, 1.1355303e+19, 0, t5, t6);
    let t8 = fma(t7, t1, 5.24901e-10);
    let t9 = fmag(t7, 3.369763e+09, 0, t7, t8);
    let t10 = fma(t9, t1, 3.0470326e-05);
    let t11 = fmag(t9, 58049.66, 0, t9, t10);
    let t12 = fma(t11, t1, 0.007341367);
    let t13 = fmag(t11, 240.93497, 0, t11, t12);
    let t14 = fma(t13, t1, 0.11395329);
    let t15 = fmag(t13, 15.52208, 0, t13, t14);
    let t16 = fma(t15, t1, 0.448954);
    let t17 = fmag(t15, 3.9398072, 0, t15, t16);
    let t18 = fma(t17, t1, 2.217746);
    let t19 = fmag(t17, t18, 0, t17, t18);
    let t20 = fma(t19, t1, 1.5177792);
    let t21 = fma(t20, t20, 0.7323245);
    let t22 = fmag(t19, t21, 0, t19, t18);
    let t23 = fmag(t22, t1, 1.0, 0, t18);
    let t24 = fma(t23, t23, t23);
    let t25 = fma(t22, t24, t22);
    let t26 = fma(a, t25, 0);
    return t26;
}

/// `pow` over its full range.
fn pow(x: f32, y: f32) -> f32 {
    let t1 = fma(x, -1.0, 1.0);
    let t2 = fmag(x, 8.507059e+37, 0, x, t1);
    let t3 = fmag(0, 1.0, -126.0, 0, t1);
    let t4 = fma(t2, 1.0, -1.8446743e+19);
    let t5 = fmag(t2, 5.421011e-20, 0, t2, t4);
    let t6 = fmag(t3, 1.0, 64.0, t3, t4);
    let t7 = fma(t5, 1.0, -4.294967e+09);
    let t8 = fmag(t5, 2.3283064e-10, 0, t5, t7);
    let t9 = fmag(t6, 1.0, 32.0, t6, t7);
    let t10 = fma(t8, 1.0, -65535.996);
    let t11 = fmag(t8, 1.5258789e-05, 0, t8, t10);
    let t12 = fmag(t9, 1.0, 16.0, t9, t10);
    let t13 = fma(t11, 1.0, -255.99998);
    let t14 = fmag(t11, 0.00390625, 0, t11, t13);
    let t15 = fmag(t12, 1.0, 8.0, t12, t13);
    let t16 = fma(t14, 1.0, -15.999999);
    let t17 = fmag(t14, 0.0625, 0, t14, t16);
    let t18 = fmag(t15, 1.0, 4.0, t15, t16);
    let t19 = fma(t17, 1.0, -3.9999998);
    let t20 = fmag(t17, 0.25, 0, t17, t19);
    let t21 = fmag(t18, 1.0, 2.0, t18, t19);
    let t22 = fma(t20, 1.0, -1.9999999);
    let t23 = fmag(t20, 0.5, 0, t20, t22);
    let t24 = fmag(t21, 1.0, 1.0, t21, t22);
    let t25 = fma(t23, 1.0, -1.0);
    let t26 = fma(t25, -0.009308998, 0.052058376);
    let t27 = fma(t26, t25, -0.13752042);
    let t28 = fma(t27, t25, 0.24186409);
    let t29 = fma(t28, t25, -0.34730077);
    let t30 = fma(t29, t25, 0.47868356);
    let t31 = fma(t30, t25, -0.7211658);
    let t32 = fma(t31, t25, 1.4426899);
    let t33 = fmag(t32, t25, t24, t23, t32);
    let t34 = fma(t33, y, 2.5165824e+07);
    let t35 = fma(t34, -1.0, 2.5165824e+07);
    let t36 = fma(t33, y, t35);
    let t37 = fma(t35, -0.0046450007, 0.6400824);
    let t38 = fma(t37, t37, 0.26888698);
    let t39 = fma(t38, t38, 0.8719782);
    let t40 = fma(t39, t39, -0.7764872);
    let t41 = fma(t40, t40, -0.008303736);
    let t42 = fma(t41, t41, -1.41507835e-05);
    let t43 = fma(t42, t42, 0);
    let t44 = fmag(t43, t43, 0, 0, t37);
    let t45 = fma(t44, 8.388608e+06, t44);
    let t46 = fma(t44, -8.388608e+06, t45);
    let t47 = fma(t36, 4.182174e-05, 0.00060446316);
    let t48 = fma(t47, t36, 0.006937979);
    let t49 = fma(t48, t36, 0.06005563);
    let t50 = fma(t49, t36, 0.34657356);
    let t51 = fma(t50, t36, 1.0);
    let t52 = fmag(t51, t46, 0, t44, t46);
    let t53 = fma(t52, t52, 0);
    return t53;
}

/// `atan2` over its full range.
fn atan2(y: f32, x: f32) -> f32 {
    let t1 = fma(x, -1.0, 0);
    let t2 = fma(y, -1.0, 0);
    let t3 = fmag(t1, 1.0, 0, x, t1);
    let t4 = fmag(t2, 1.0, 0, y, t2);
    let t5 = fma(t3, -1.0, t4);
    let t6 = fmag(t3, 1.0, 0, t4, t5);
    let t7 = fmag(t5, 1.0, t3, t3, t5);
    let t8 = fma(t7, t7, -1.45);
    let t9 = fmag(0, 0, -1.1754944e-38, t8, t8);
    let t10 = fma(t9, t7, 1.5576793e-19);
    let t11 = fmag(t9, 1.1355303e+19, 0, t9, t10);
    let t12 = fma(t11, t7, 5.24901e-10);
    let t13 = fmag(t11, 3.369763e+09, 0, t11, t12);
    let t14 = fma(t13, t7, 3.0470326e-05);
    let t15 = fmag(t13, 58049.66, 0, t13, t14);
    let t16 = fma(t15, t7, 0.007341367);
    let t17 = fmag(t15, 240.93497, 0, t15, t16);
    let t18 = fma(t17, t7, 0.11395329);
    let t19 = fmag(t17, 15.52208, 0, t17, t18);
    let t20 = fma(t19, t7, 0.448954);
    let t21 = fmag(t19, 3.9398072, 0, t19, t20);
    let t22 = fma(t21, t7, 2.217746);
    let t23 = fmag(t21, t22, 0, t21, t22);
    let t24 = fma(t23, t7, 1.5177792);
    let t25 = fma(t24, t24, 0.7323245);
    let t26 = fmag(t23, t25, 0, t23, t22);
    let t27 = fmag(t26, t7, 1.0, 0, t22);
    let t28 = fma(t27, t27, t27);
    let t29 = fma(t26, t28, t26);
    let t30 = fmag(t6, t29, 0, t6, t6);
    let t31 = fma(t30, t30, 0);
    let t32 = fma(t31, -0.006811652, 0.033603802);
    let t33 = fma(t32, t31, -0.0796232);
    let t34 = fma(t33, t31, 0.13233317);
    let t35 = fma(t34, t31, -0.1980781);
    let t36 = fma(t35, t31, 0.33317366);
    let t37 = fma(t36, t31, -0.9999961);
    let t38 = fma(t37, t30, 0);
    let t39 = fmag(t38, -1.0, 1.5707964, t38, t5);
    let t40 = fmag(t39, -1.0, 3.1415927, t39, t1);
    let t41 = fmag(t40, -1.0, 0, t40, t2);
    return t41;
}


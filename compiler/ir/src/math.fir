// Generated from stdlib/sl by `UPDATE_EXPECT=1 cargo test -p fmag-library-tests`.

fn _acos_factors(x: 1) -> (1, 1) precise library {
b0:
    %1 = add %0, 1.0 loose
    %2 = fmag %0, -1.0, 1.0, %1, %0
    %4 = call _extent(%0)
    %5 = sub 1.0, %4 loose
    %6 = max %5, 1.1920929e-7 loose
    %8 = call _root_guess(%2, %6, 1.0)
    %9 = mul %8, %2 loose
    %10 = fma %2, 0.0026794213, -0.0038735028
    %11 = fma %10, %2, 0.0071629705
    %12 = fma %11, %2, 0.00581089
    %13 = fma %12, %2, 0.026999092
    %14 = fma %13, %2, 0.11780248
    %16 = call _extent(%0)
    %17 = sub %16, 1000000.0 loose
    %18 = select 1.0, 0.0, %17
    branch %18, b1, b2
b1:
    jump b3
b2:
    jump b3
b3:
    %19 = phi b1 %2, b2 1.0
    %20 = fmag %14, %2, 1.414215, 0.0, %19
    %22 = call _root_gain(%9, %8)
    %23 = fmag %9, %22, %9, 0.0, %2
    return %20, %23
}

fn _acos_slope(x: 1, y: 1) -> (1) caller library {
b0:
    %3 = call _asin_slope(%0, %1)
    %4 = neg %3 loose
    return %4
}

fn _acosh_slope(x: 1, _y: 1) -> (1) caller library {
b0:
    %2 = fma %0, %0, -1.0
    %4 = call rsqrt(%2)
    return %4
}

fn _angle_error(_x: 1, _angle: 1) -> (1) caller library {
b0:
    return 7e-7
}

fn _asin_slope(x: 1, _y: 1) -> (1) caller library {
b0:
    %2 = neg %0 loose
    %3 = fma %0, %2, 1.0
    %5 = call rsqrt(%3)
    return %5
}

fn _asinh_slope(x: 1, _y: 1) -> (1) caller library {
b0:
    %2 = fma %0, %0, 1.0
    %4 = call rsqrt(%2)
    return %4
}

fn _at_least(x: 1, low: 1) -> (1) precise library {
b0:
    %2 = is_fast
    branch %2, b1, b2
b1:
    %3 = max %0, %1 loose
    jump b3
b2:
    %4 = sub %0, %1 loose
    %5 = select %0, %1, %4
    jump b3
b3:
    %6 = phi b1 %3, b2 %5
    return %6
}

fn _atan2_slopes(y: 1, x: 1, _angle: 1) -> (1, 1) caller library {
b0:
    %3 = mul %0, %0 loose
    %4 = fma %1, %1, %3
    %5 = sub %4, 1e-37 loose
    %6 = select 1.0, 0.0, %5
    branch %6, b1, b2
b1:
    %8 = call div(1.0, %4)
    jump b3
b2:
    jump b3
b3:
    %9 = phi b1 %8, b2 0.0
    %10 = mul %1, %9 loose
    %11 = neg %0 loose
    %12 = mul %11, %9 loose
    return %10, %12
}

fn _atan_ratio(x: 1, sign: 1) -> (1) caller library {
b0:
    %2 = mul %0, %0
    %4 = call _is_hurried(%0)
    branch %4, b1, b2
b1:
    %5 = mul 0.0068116514, %1 loose
    %6 = mul -0.033603806, %1 loose
    %7 = fma %2, %5, %6
    %8 = mul 0.0796232, %1 loose
    %9 = fma %7, %2, %8
    %10 = mul -0.1323332, %1 loose
    %11 = fma %9, %2, %10
    %12 = mul 0.1980781, %1 loose
    %13 = fma %11, %2, %12
    %14 = mul -0.33317366, %1 loose
    %15 = fma %13, %2, %14
    %16 = mul 0.9999962, %1 loose
    %17 = fma %15, %2, %16
    jump b3
b2:
    %18 = mul -0.004822549, %1 loose
    %19 = mul 0.024734104, %1 loose
    %20 = fma %2, %18, %19
    %21 = mul -0.060203172, %1 loose
    %22 = fma %20, %2, %21
    %23 = mul 0.09968475, %1 loose
    %24 = fma %22, %2, %23
    %25 = mul -0.14041328, %1 loose
    %26 = fma %24, %2, %25
    %27 = mul 0.19974214, %1 loose
    %28 = fma %26, %2, %27
    %29 = mul -0.33332393, %1 loose
    %30 = fma %28, %2, %29
    %31 = fma %30, %2, %1
    jump b3
b3:
    %32 = phi b1 %17, b2 %31
    return %32
}

fn _atan_slope(x: 1, _y: 1) -> (1) caller library {
b0:
    %2 = fma %0, %0, 1.0
    %4 = call div(1.0, %2)
    return %4
}

fn _atanh_slope(x: 1, _y: 1) -> (1) caller library {
b0:
    %2 = neg %0 loose
    %3 = fma %0, %2, 1.0
    %5 = call div(1.0, %3)
    return %5
}

fn _blend(a: 1, b: 1, t: 1) -> (1) precise library {
b0:
    %3 = is_fast
    %5 = call _is_constant(%2)
    %6 = select 0.0, 1.0, %5
    %7 = select %6, 0.0, %3
    branch %7, b1, b2
b1:
    %8 = sub %1, %0 loose
    %9 = fma %8, %2, %0
    jump b6
b2:
    %11 = call _is_constant(%0)
    branch %11, b3, b4
b3:
    %12 = neg %0 loose
    %13 = fma %2, %12, %0
    jump b5
b4:
    %14 = sub 1.0, %2 loose
    %15 = mul %0, %14 loose
    jump b5
b5:
    %16 = phi b3 %13, b4 %15
    %17 = fma %1, %2, %16
    jump b6
b6:
    %18 = phi b1 %9, b5 %17
    return %18
}

fn _bound_inverse(inverse: 1, low: 1, high: 1) -> (1) caller library {
b0:
    %3 = neg %1 loose
    %4 = select 0.0, 1.0, %3
    branch %4, b1, b8
b1:
    %5 = sub 1e37, %2 loose
    %6 = select 1.0, 0.0, %5
    branch %6, b2, b3
b2:
    %8 = call _inverse_any(%2)
    jump b4
b3:
    jump b4
b4:
    %9 = phi b2 %8, b3 0.0
    %10 = sub %1, 1e-37 loose
    %11 = select 1.0, 0.0, %10
    branch %11, b5, b6
b5:
    %13 = call _inverse_any(%1)
    jump b7
b6:
    jump b7
b7:
    %14 = phi b5 %13, b6 inf
    %16 = call _roughly_within(%0, %9, %14)
    jump b14
b8:
    %17 = sub -1e-37, %2 loose
    %18 = select 1.0, 0.0, %17
    branch %18, b9, b13
b9:
    %20 = call _inverse_any(%2)
    %21 = sub %1, -1e37 loose
    %22 = select 1.0, 0.0, %21
    branch %22, b10, b11
b10:
    %24 = call _inverse_any(%1)
    jump b12
b11:
    jump b12
b12:
    %25 = phi b10 %24, b11 0.0
    %27 = call _roughly_within(%0, %20, %25)
    jump b14
b13:
    jump b14
b14:
    %28 = phi b7 %16, b12 %27, b13 %0
    return %28
}

fn _bound_log(y: 1, low: 1, high: 1, scale: 1) -> (1) caller library {
b0:
    %4 = sub 1e-37, %1 loose
    %5 = select 1.0, 0.0, %4
    branch %5, b1, b2
b1:
    jump b6
b2:
    %6 = sub %1, 1.0
    %7 = abs %6
    %8 = select 0.0, 1.0, %7
    %9 = is_fast
    %10 = select 0.0, 1.0, %9
    %11 = select %10, 0.0, %8
    branch %11, b3, b4
b3:
    jump b5
b4:
    %13 = call _rough_log2(%1)
    %14 = sub %13, 0.0001 loose
    jump b5
b5:
    %15 = phi b3 0.0, b4 %14
    jump b6
b6:
    %16 = phi b1 -inf, b5 %15
    %17 = sub %2, 1.0
    %18 = abs %17
    %19 = select 0.0, 1.0, %18
    %20 = is_fast
    %21 = select 0.0, 1.0, %20
    %22 = select %21, 0.0, %19
    branch %22, b7, b8
b7:
    jump b9
b8:
    %23 = max %2, 1e-37 loose
    %25 = call _rough_log2(%23)
    %26 = add %25, 0.0862 loose
    jump b9
b9:
    %27 = phi b7 0.0, b8 %26
    %28 = mul %16, %3 loose
    %29 = mul %27, %3 loose
    %31 = call _within(%0, %28, %29)
    return %31
}

fn _bound_power(y: 1, low: 1, high: 1) -> (1) caller library {
b0:
    %3 = sub %1, -125.0 loose
    %4 = select 1.0, 0.0, %3
    branch %4, b1, b2
b1:
    %6 = call _exp2_any(%1)
    %7 = mul %6, 0.9999 loose
    jump b3
b2:
    jump b3
b3:
    %8 = phi b1 %7, b2 0.0
    %9 = sub 128.0, %2 loose
    %10 = select 1.0, 0.0, %9
    branch %10, b4, b5
b4:
    %11 = max %2, -125.0 loose
    %13 = call _exp2_any(%11)
    %14 = mul %13, 1.0001 loose
    jump b6
b5:
    jump b6
b6:
    %15 = phi b4 %14, b5 inf
    %17 = call _within(%0, %8, %15)
    return %17
}

fn _cbrt_slope(_x: 1, root: 1) -> (1) caller library {
b0:
    %2 = mul %1, %1 loose
    %4 = call div(0.33333334, %2)
    return %4
}

fn _ceil_any(x: 1) -> (1) precise library {
b0:
    %1 = fma %0, 0.99999994, 16777215.0
    %2 = sub %0, %1 loose
    %3 = add %1, %2 loose
    %5 = call _step_up(%3, %0)
    %6 = select %5, %0, %1
    return %6
}

fn _cheaper_cos(x: 1, absolute: 1, _relative: 1) -> (1) caller library {
b0:
    %4 = call _extent(%0)
    %5 = sub %4, 10000.0 loose
    %6 = select 1.0, 0.0, %5
    %7 = sub 9e-6, %1 loose
    %8 = select 1.0, 0.0, %7
    %9 = select 1.0, %8, %6
    branch %9, b1, b2
b1:
    %11 = call cos(%0)
    jump b6
b2:
    %12 = sub %1, 0.00066 loose
    %13 = select 1.0, 0.0, %12
    branch %13, b3, b4
b3:
    jump b5
b4:
    jump b5
b5:
    %14 = phi b3 0.0, b4 -0.038161255
    %15 = phi b3 0.40822244, b4 0.44445658
    %16 = phi b3 -1.9363058, b4 -1.9442446
    %17 = phi b3 1.4139835, b4 1.4142112
    %19 = call _reduce_briefly(%0)
    %20 = mul %19, %19
    %22 = call _horner(%20, 0.0, 0.0, %14, %15, %16, %17)
    %23 = fma %22, %22, -1.0
    jump b6
b6:
    %24 = phi b1 %11, b5 %23
    return %24
}

fn _cheaper_log(x: 1, absolute: 1, relative: 1) -> (1) caller library {
b0:
    %4, %5, %6 = range_of %0
    %7 = sub 1.1754944e-38, %4 loose
    %8 = select 1.0, 0.0, %7
    %9 = sub %5, 3.4028235e38 loose
    %10 = select 1.0, 0.0, %9
    %11 = select 1.0, %10, %8
    %12 = sub 0.00015, %1 loose
    %13 = select 1.0, 0.0, %12
    %14 = select 1.0, %13, %11
    branch %14, b1, b2
b1:
    %16 = call log(%0)
    jump b3
b2:
    %18 = call _cheaper_log2(%0, %1, %2)
    %19 = mul %18, 0.6931472
    jump b3
b3:
    %20 = phi b1 %16, b2 %19
    return %20
}

fn _cheaper_log2(x: 1, absolute: 1, _relative: 1) -> (1) caller library {
b0:
    %4, %5, %6 = range_of %0
    %8 = call log2(%0)
    %10 = call _extent(%8)
    %12 = call _logarithm_error(%0, %10)
    %13 = mul 1.2, %12 loose
    %14 = sub %1, %13 loose
    %15 = sub 1.1754944e-38, %4 loose
    %16 = select 1.0, 0.0, %15
    %17 = sub %5, 3.4028235e38 loose
    %18 = select 1.0, 0.0, %17
    %19 = select 1.0, %18, %16
    %20 = sub 4e-6, %14 loose
    %21 = select 1.0, 0.0, %20
    %22 = select 1.0, %21, %19
    branch %22, b1, b2
b1:
    %24 = call log2(%0)
    jump b3
b2:
    %26 = call _short_log2(%0, %14)
    jump b3
b3:
    %27 = phi b1 %24, b2 %26
    return %27
}

fn _cheaper_pow(x: 1, y: 1, absolute: 1, relative: 1) -> (1) caller library {
b0:
    %5, %6, %7 = range_of %0
    %9, %10, %11 = range_of %1
    %12 = sub %9, 0.0 loose
    %13 = select 1.0, 0.0, %12
    %14 = sub %2, 0.0 loose
    %15 = select 1.0, 0.0, %14
    %16 = select %15, 0.0, %13
    branch %16, b1, b2
b1:
    %17 = min %2, 1.0 loose
    %19 = call div(%17, 2.0)
    %21 = call div(1.0, %9)
    %23 = call pow(%19, %21)
    %24 = max %5, %23 loose
    jump b3
b2:
    jump b3
b3:
    %25 = phi b1 %24, b2 %5
    %26 = sub 1e-30, %25 loose
    %27 = select 1.0, 0.0, %26
    %28 = sub %6, %25 loose
    %29 = select 0.0, 1.0, %28
    %30 = select 1.0, %29, %27
    %31 = sub %6, 1e30 loose
    %32 = select 1.0, 0.0, %31
    %33 = select 1.0, %32, %30
    %34 = neg %5 loose
    %35 = select 1.0, 0.0, %34
    %36 = sub %9, %10
    %37 = abs %36
    %38 = select 0.0, 1.0, %37
    %39 = select %38, 0.0, %35
    %40 = select 1.0, %39, %33
    branch %40, b4, b5
b4:
    %42 = call pow(%0, %1)
    jump b42
b5:
    %43 = sub %25, %5 loose
    %44 = select 1.0, 0.0, %43
    branch %44, b6, b7
b6:
    %46 = call max(%0, %25)
    %47 = assume %46, %25, %6
    jump b8
b7:
    jump b8
b8:
    %48 = phi b6 %47, b7 %0
    %50 = call log2(%25)
    %52 = call log2(%6)
    %53 = mul %50, %9 loose
    %54 = mul %52, %9 loose
    %55 = mul %50, %10 loose
    %56 = mul %52, %10 loose
    %58 = call min(%53, %54)
    %60 = call min(%55, %56)
    %62 = call min(%58, %60)
    %64 = call max(%53, %54)
    %66 = call max(%55, %56)
    %68 = call max(%64, %66)
    %69 = neg %68 loose
    %71 = call exp2(%69)
    %72 = mul %2, %71 loose
    %73 = add %3, %72 loose
    %74 = min %73, 0.05 loose
    %75 = mul 0.45, %74 loose
    %77 = call _extent(%1)
    %78 = mul 0.6931472, %77 loose
    %80 = call div(%75, %78)
    %81 = sub -10000.0, %62 loose
    %82 = select 1.0, 0.0, %81
    %83 = sub %68, 100.0 loose
    %84 = select 1.0, 0.0, %83
    %85 = select 1.0, %84, %82
    %86 = sub 0.0001, %74 loose
    %87 = select 1.0, 0.0, %86
    %88 = select 1.0, %87, %85
    %90 = call log2(%48)
    %92 = call _extent(%90)
    %93 = mul 1.2e-7, %92 loose
    %94 = add 4e-6, %93 loose
    %95 = sub %94, %80 loose
    %96 = select 1.0, 0.0, %95
    %97 = select 1.0, %96, %88
    branch %97, b9, b10
b9:
    %99 = call pow(%0, %1)
    jump b42
b10:
    %101 = call _short_log2(%48, %80)
    %102 = mul %68, 0.6931472 loose
    %103 = max %102, 0.0 loose
    %104 = neg %62 loose
    %105 = mul %104, 0.6931472 loose
    %106 = max %105, 0.0 loose
    %107 = mul 0.35, %74 loose
    %108 = sub %107, 2.4e-6 loose
    %109 = max %103, %106 loose
    %110 = mul %109, %109 loose
    %111 = mul %110, %109 loose
    %112 = mul 256.0, %108 loose
    %113 = sub %111, %112 loose
    %114 = select 0.0, 1.0, %113
    %115 = sub %109, 2.4 loose
    %116 = select 0.0, 1.0, %115
    %117 = select %116, 0.0, %114
    branch %117, b11, b12
b11:
    %119 = call _exp2_in_parts(%101, %1, 8.0, 0.0)
    jump b42
b12:
    %121 = call div(0.33, 64.0)
    %122 = add %121, 2.4e-6 loose
    %123 = mul 0.35, %2 loose
    %124 = sub %122, %123 loose
    %125 = select 0.0, 1.0, %124
    %126 = mul %103, %103 loose
    %127 = mul %126, %103 loose
    %128 = mul 384.0, %108 loose
    %129 = sub %127, %128 loose
    %130 = select 0.0, 1.0, %129
    %131 = select %130, 0.0, %125
    branch %131, b13, b14
b13:
    %132 = sub %106, 8.0 loose
    %133 = select 1.0, 0.0, %132
    %135 = call _exp2_in_parts(%101, %1, 8.0, %133)
    jump b42
b14:
    %136 = mul 0.35, %74 loose
    %137 = sub %136, 4.8e-6 loose
    %138 = max %103, %106 loose
    %139 = mul %138, %138 loose
    %140 = mul %139, %138 loose
    %141 = mul 1024.0, %137 loose
    %142 = sub %140, %141 loose
    %143 = select 0.0, 1.0, %142
    %144 = sub %138, 4.8 loose
    %145 = select 0.0, 1.0, %144
    %146 = select %145, 0.0, %143
    branch %146, b15, b16
b15:
    %148 = call _exp2_in_parts(%101, %1, 16.0, 0.0)
    jump b42
b16:
    %150 = call div(0.33, 256.0)
    %151 = add %150, 4.8e-6 loose
    %152 = mul 0.35, %2 loose
    %153 = sub %151, %152 loose
    %154 = select 0.0, 1.0, %153
    %155 = mul %103, %103 loose
    %156 = mul %155, %103 loose
    %157 = mul 1536.0, %137 loose
    %158 = sub %156, %157 loose
    %159 = select 0.0, 1.0, %158
    %160 = select %159, 0.0, %154
    branch %160, b17, b18
b17:
    %161 = sub %106, 16.0 loose
    %162 = select 1.0, 0.0, %161
    %164 = call _exp2_in_parts(%101, %1, 16.0, %162)
    jump b42
b18:
    %165 = mul 0.35, %74 loose
    %166 = sub %165, 9.6e-6 loose
    %167 = max %103, %106 loose
    %168 = mul %167, %167 loose
    %169 = mul %168, %167 loose
    %170 = mul 4096.0, %166 loose
    %171 = sub %169, %170 loose
    %172 = select 0.0, 1.0, %171
    %173 = sub %167, 9.6 loose
    %174 = select 0.0, 1.0, %173
    %175 = select %174, 0.0, %172
    branch %175, b19, b20
b19:
    %177 = call _exp2_in_parts(%101, %1, 32.0, 0.0)
    jump b42
b20:
    %179 = call div(0.33, 1024.0)
    %180 = add %179, 9.6e-6 loose
    %181 = mul 0.35, %2 loose
    %182 = sub %180, %181 loose
    %183 = select 0.0, 1.0, %182
    %184 = mul %103, %103 loose
    %185 = mul %184, %103 loose
    %186 = mul 6144.0, %166 loose
    %187 = sub %185, %186 loose
    %188 = select 0.0, 1.0, %187
    %189 = select %188, 0.0, %183
    branch %189, b21, b22
b21:
    %190 = sub %106, 32.0 loose
    %191 = select 1.0, 0.0, %190
    %193 = call _exp2_in_parts(%101, %1, 32.0, %191)
    jump b42
b22:
    %194 = mul 0.35, %74 loose
    %195 = sub %194, 1.92e-5 loose
    %196 = max %103, %106 loose
    %197 = mul %196, %196 loose
    %198 = mul %197, %196 loose
    %199 = mul 16384.0, %195 loose
    %200 = sub %198, %199 loose
    %201 = select 0.0, 1.0, %200
    %202 = sub %196, 19.2 loose
    %203 = select 0.0, 1.0, %202
    %204 = select %203, 0.0, %201
    branch %204, b23, b24
b23:
    %206 = call _exp2_in_parts(%101, %1, 64.0, 0.0)
    jump b42
b24:
    %208 = call div(0.33, 4096.0)
    %209 = add %208, 1.92e-5 loose
    %210 = mul 0.35, %2 loose
    %211 = sub %209, %210 loose
    %212 = select 0.0, 1.0, %211
    %213 = mul %103, %103 loose
    %214 = mul %213, %103 loose
    %215 = mul 24576.0, %195 loose
    %216 = sub %214, %215 loose
    %217 = select 0.0, 1.0, %216
    %218 = select %217, 0.0, %212
    branch %218, b25, b26
b25:
    %219 = sub %106, 64.0 loose
    %220 = select 1.0, 0.0, %219
    %222 = call _exp2_in_parts(%101, %1, 64.0, %220)
    jump b42
b26:
    %223 = mul 0.35, %74 loose
    %224 = sub %223, 3.84e-5 loose
    %225 = max %103, %106 loose
    %226 = mul %225, %225 loose
    %227 = mul %226, %225 loose
    %228 = mul 65536.0, %224 loose
    %229 = sub %227, %228 loose
    %230 = select 0.0, 1.0, %229
    %231 = sub %225, 38.4 loose
    %232 = select 0.0, 1.0, %231
    %233 = select %232, 0.0, %230
    branch %233, b27, b28
b27:
    %235 = call _exp2_in_parts(%101, %1, 128.0, 0.0)
    jump b42
b28:
    %237 = call div(0.33, 16384.0)
    %238 = add %237, 3.84e-5 loose
    %239 = mul 0.35, %2 loose
    %240 = sub %238, %239 loose
    %241 = select 0.0, 1.0, %240
    %242 = mul %103, %103 loose
    %243 = mul %242, %103 loose
    %244 = mul 98304.0, %224 loose
    %245 = sub %243, %244 loose
    %246 = select 0.0, 1.0, %245
    %247 = select %246, 0.0, %241
    branch %247, b29, b30
b29:
    %248 = sub %106, 128.0 loose
    %249 = select 1.0, 0.0, %248
    %251 = call _exp2_in_parts(%101, %1, 128.0, %249)
    jump b42
b30:
    %252 = mul 0.35, %74 loose
    %253 = sub %252, 7.68e-5 loose
    %254 = max %103, %106 loose
    %255 = mul %254, %254 loose
    %256 = mul %255, %254 loose
    %257 = mul 262144.0, %253 loose
    %258 = sub %256, %257 loose
    %259 = select 0.0, 1.0, %258
    %260 = sub %254, 76.8 loose
    %261 = select 0.0, 1.0, %260
    %262 = select %261, 0.0, %259
    branch %262, b31, b32
b31:
    %264 = call _exp2_in_parts(%101, %1, 256.0, 0.0)
    jump b42
b32:
    %266 = call div(0.33, 65536.0)
    %267 = add %266, 7.68e-5 loose
    %268 = mul 0.35, %2 loose
    %269 = sub %267, %268 loose
    %270 = select 0.0, 1.0, %269
    %271 = mul %103, %103 loose
    %272 = mul %271, %103 loose
    %273 = mul 393216.0, %253 loose
    %274 = sub %272, %273 loose
    %275 = select 0.0, 1.0, %274
    %276 = select %275, 0.0, %270
    branch %276, b33, b34
b33:
    %277 = sub %106, 256.0 loose
    %278 = select 1.0, 0.0, %277
    %280 = call _exp2_in_parts(%101, %1, 256.0, %278)
    jump b42
b34:
    %281 = mul 0.35, %74 loose
    %282 = sub %281, 0.0001536 loose
    %283 = max %103, %106 loose
    %284 = mul %283, %283 loose
    %285 = mul %284, %283 loose
    %286 = mul 1048576.0, %282 loose
    %287 = sub %285, %286 loose
    %288 = select 0.0, 1.0, %287
    %289 = sub %283, 153.6 loose
    %290 = select 0.0, 1.0, %289
    %291 = select %290, 0.0, %288
    branch %291, b35, b36
b35:
    %293 = call _exp2_in_parts(%101, %1, 512.0, 0.0)
    jump b42
b36:
    %295 = call div(0.33, 262144.0)
    %296 = add %295, 0.0001536 loose
    %297 = mul 0.35, %2 loose
    %298 = sub %296, %297 loose
    %299 = select 0.0, 1.0, %298
    %300 = mul %103, %103 loose
    %301 = mul %300, %103 loose
    %302 = mul 1572864.0, %282 loose
    %303 = sub %301, %302 loose
    %304 = select 0.0, 1.0, %303
    %305 = select %304, 0.0, %299
    branch %305, b37, b38
b37:
    %306 = sub %106, 512.0 loose
    %307 = select 1.0, 0.0, %306
    %309 = call _exp2_in_parts(%101, %1, 512.0, %307)
    jump b42
b38:
    %310 = sub -120.0, %62 loose
    %311 = select 1.0, 0.0, %310
    branch %311, b39, b40
b39:
    %313 = call pow(%0, %1)
    jump b41
b40:
    %315 = call _exp2_of_product(%101, %1)
    jump b41
b41:
    %316 = phi b39 %313, b40 %315
    jump b42
b42:
    %317 = phi b4 %42, b9 %99, b11 %119, b13 %135, b15 %148, b17 %164, b19 %177, b21 %193, b23 %206, b25 %222, b27 %235, b29 %251, b31 %264, b33 %280, b35 %293, b37 %309, b41 %316
    return %317
}

fn _cheaper_sin(x: 1, absolute: 1, _relative: 1) -> (1) caller library {
b0:
    %4 = call _extent(%0)
    %5 = sub %4, 10000.0 loose
    %6 = select 1.0, 0.0, %5
    %7 = sub 8e-6, %1 loose
    %8 = select 1.0, 0.0, %7
    %9 = select 1.0, %8, %6
    branch %9, b1, b2
b1:
    %11 = call sin(%0)
    jump b9
b2:
    %12 = sub %1, 0.007 loose
    %13 = select 1.0, 0.0, %12
    branch %13, b3, b4
b3:
    jump b8
b4:
    %14 = sub %1, 0.00026 loose
    %15 = select 1.0, 0.0, %14
    branch %15, b5, b6
b5:
    jump b7
b6:
    jump b7
b7:
    %16 = phi b5 0.0, b6 0.10420566
    %17 = phi b5 -0.6398322, b6 -0.8500945
    %18 = phi b5 3.1924396, b6 3.333736
    %19 = phi b5 -6.0430403, b6 -6.0781584
    %20 = phi b5 3.3140655, b6 3.3164165
    jump b8
b8:
    %21 = phi b3 0.0, b7 %16
    %22 = phi b3 0.0, b7 %17
    %23 = phi b3 2.1909347, b7 %18
    %24 = phi b3 -5.59633, b7 %19
    %25 = phi b3 3.2645152, b7 %20
    %27 = call _reduce_briefly(%0)
    %28 = mul %27, %27
    %30 = call _horner(%28, 0.0, %21, %22, %23, %24, %25)
    %31 = mul %30, %27
    jump b9
b9:
    %32 = phi b1 %11, b8 %31
    return %32
}

fn _close_tanh(x: 1) -> (1) caller library {
b0:
    %1 = add %0, 7.3910713
    %2 = fmag %0, -1.0, 7.3910713, %1, %0
    %3 = fma %2, 0.001424229, -0.005052074
    %4 = fma %3, %2, 0.08053952
    %5 = fma %4, %2, 0.08089182
    %6 = fma %5, %5, 0.0037934892
    %7 = fma %6, %6, 0.00082812627
    %8 = fmag %7, %7, 0.0, 0.0, %2
    %9 = fma %8, -0.18429595, 0.8096318
    %10 = fma %9, %8, -1.6785525
    %11 = fma %10, %8, 2.2914677
    %12 = fma %11, %8, -2.4552937
    %13 = fma %12, %8, 2.3101668
    %14 = fma %13, %8, -1.0
    %15 = fmag %14, -1.0, 0.0, %14, %0
    return %15
}

fn _correct_quotient(a: 1, b: 1, inverse: 1, is_finite: 1) -> (1) precise library {
b0:
    %4 = mul %0, %2 loose
    %6, %7, %8 = range_of %4
    %10 = call _extent(%4)
    %11 = sub 1e38, %10 loose
    %12 = select 1.0, 0.0, %11
    %14 = call _extent(%1)
    %15 = sub %14, 3.4028235e38 loose
    %16 = select 0.0, 1.0, %15
    %17 = select %16, 0.0, %12
    branch %17, b1, b2
b1:
    %18 = neg %1 loose
    %19 = fma %4, %18, %0
    %20 = fma %19, %2, %4
    %22 = call _roughly_within(%20, %6, %7)
    jump b5
b2:
    %24 = call _is_constant(%0)
    branch %24, b3, b4
b3:
    %25 = neg %1 loose
    %26 = fma %4, %25, %0
    %27 = fma %26, 0.0, 1.0
    %28 = fmag %26, %2, %4, %4, %27
    %30 = call _roughly_within(%28, %6, %7)
    jump b5
b4:
    %31 = neg %1 loose
    %32 = fma %4, 0.0, %3
    %33 = fmag %4, %31, %0, %0, %32
    %34 = fma %33, %2, %4
    %36 = call _roughly_within(%34, %6, %7)
    jump b5
b5:
    %37 = phi b1 %22, b3 %30, b4 %36
    return %37
}

fn _cos_from_half(angle: 1, terms: 4) -> (1) caller library {
b0:
    %5 = mul %0, %0
    %6 = fma %5, %1, %2
    %7 = fma %6, %5, %3
    %8 = fma %7, %5, %4
    %9 = fma %8, %5, 1.4142135
    %10 = fma %9, %9, -1.0
    %11 = assume %10, -1.0, 1.0
    return %11
}

fn _cos_quarter(x: 1) -> (1) caller library {
b0:
    %1 = mul %0, %0
    %2 = fma %1, 2.3176084e-5, -0.0013855165
    %3 = fma %2, %1, 0.041663896
    %4 = fma %3, %1, -0.49999928
    %5 = fma %4, %1, 1.0
    return %5
}

fn _cos_slope(x: 1, _y: 1) -> (1) caller library {
b0:
    %3 = call sin(%0)
    %4 = neg %3 loose
    return %4
}

fn _cosh_slope(x: 1, _y: 1) -> (1) caller library {
b0:
    %3 = call sinh(%0)
    return %3
}

fn _div_slopes(_a: 1, b: 1, quotient: 1) -> (1, 1) caller library {
b0:
    %4 = call div(1.0, %1)
    %5 = neg %2 loose
    %6 = mul %5, %4 loose
    return %4, %6
}

fn _divide(a: 1, b: 1) -> (1) caller library {
b0:
    %3, %4, %5 = range_of %1
    %7, %8 = call _inverse(%1)
    %10 = call _bound_inverse(%7, %3, %4)
    %11 = is_fast
    %12 = sub %3, %4
    %13 = abs %12
    %14 = select 0.0, 1.0, %13
    %16 = call _is_constant(%0)
    %17 = select %16, 0.0, %14
    %18 = select 0.0, 1.0, %17
    %19 = select %18, 0.0, %11
    branch %19, b1, b2
b1:
    %20 = mul %0, %10 loose
    jump b3
b2:
    %22 = call _correct_quotient(%0, %1, %10, %8)
    jump b3
b3:
    %23 = phi b1 %20, b2 %22
    return %23
}

fn _divide_by_constant(a: 1, b: 1) -> (1) caller library {
b0:
    %3 = call _inverse_any(%1)
    %4 = neg %1 loose
    %5 = fma %3, %4, 1.0
    %6 = fma %5, %3, %3
    %7 = neg %1 loose
    %8 = fma %6, %7, 1.0
    %9 = sub %8, 0.0
    %10 = abs %9
    %11 = select 0.0, 1.0, %10
    %13 = call _is_hurried(%0)
    %14 = select 1.0, %13, %11
    branch %14, b1, b2
b1:
    %15 = mul %0, %6 loose
    jump b5
b2:
    %17 = call _is_constant(%0)
    branch %17, b3, b4
b3:
    %19 = call _correct_quotient(%0, %1, %6, 1.0)
    jump b5
b4:
    %20 = neg %8 loose
    %21 = fmag %6, -5.9604645e-8, %6, %6, %20
    %22 = neg %1 loose
    %23 = fma %21, %22, 1.0
    %24 = mul %23, %6 loose
    %25 = mul %0, %24
    %26 = fma %0, %21, %25
    jump b5
b5:
    %27 = phi b1 %15, b3 %19, b4 %26
    return %27
}

fn _eights_in(x: 1) -> (1) caller library {
b0:
    %2 = call _exponent_of(%0, 1.0)
    %3 = sub %2, 1.0 loose
    %4 = mul %3, 0.33333334 loose
    %6 = call _round_small(%4)
    return %6
}

fn _envelope(x: 1, lines: 1, sign: 1, first: 2, ratio: 2) -> (1) caller library {
b0:
    %7 = mul %5, %6 loose
    %8 = mul %3, %5 loose
    %9 = mul %4, %7 loose
    %10 = mul %8, %5 loose
    %11 = mul %9, %7 loose
    %12 = sub %1, 1.0 loose
    %13 = select %8, %3, %12
    %14 = select %9, %4, %12
    %15 = sub %1, 2.0 loose
    %16 = select %10, %13, %15
    %17 = select %11, %14, %15
    %18 = mul %16, %2 loose
    %19 = mul %17, %2 loose
    %20 = fma %0, %19, %18
    %21 = sub %1, 2.0 loose
    %22 = select 1.0, 0.0, %21
    branch %22, b1, b2
b1:
    %23 = sub %9, %11 loose
    %24 = sub %8, %10 loose
    %25 = fma %0, %23, %24
    %26 = fmag %25, %2, %20, %20, %25
    jump b3
b2:
    jump b3
b3:
    %27 = phi b1 %26, b2 %20
    %28 = sub %1, 1.0 loose
    %29 = select 1.0, 0.0, %28
    branch %29, b4, b5
b4:
    %30 = sub %4, %9 loose
    %31 = sub %3, %8 loose
    %32 = fma %0, %30, %31
    %33 = fmag %32, %2, %27, %27, %32
    jump b6
b5:
    jump b6
b6:
    %34 = phi b4 %33, b5 %27
    return %34
}

fn _even_shift(a: 1, b: 1) -> (1) precise library {
b0:
    %2 = fma %0, %1, 25165824.0
    %3 = sub 25165824.0, %2 loose
    return %3
}

fn _exp2_any(x: 1) -> (1) caller library {
b0:
    %2 = call _even_shift(%0, 1.0)
    %3 = add %0, %2 loose
    %5 = call _exp2_small(%3, 1.0)
    %7 = call _near_power(%2)
    %9 = call _scale_twice(%5, %7)
    return %9
}

fn _exp2_in_parts(a: 1, b: 1, parts: 1, passes_vertex: 1) -> (1) precise library {
b0:
    %4 = select 1.0, 0.0, %3
    %6 = call div(0.49012905, %2)
    %7 = mul %1, %6 loose
    %8 = fma %0, %7, 0.70710677
    branch %4, b1, b2
b1:
    jump b3
b2:
    jump b3
b3:
    %9 = phi b1 %8, b2 1.0
    %10 = fmag %8, %8, 0.5, 0.5, %9
    %12 = call _whole_power(%10, %2)
    return %12
}

fn _exp2_of_product(a: 1, b: 1) -> (1) caller library {
b0:
    %2 = mul %0, %1 loose
    %4, %5, %6 = range_of %2
    %7 = sub %5, 3.4028235e38 loose
    %8 = select 1.0, 0.0, %7
    %10 = call _is_constant(%1)
    %11 = select 0.0, 1.0, %10
    %12 = select %11, 0.0, %8
    branch %12, b1, b2
b1:
    jump b3
b2:
    jump b3
b3:
    %13 = phi b1 -inf, b2 %4
    %15, %16, %17 = call _reduce_exponent(%0, %1, %13, %5)
    %18 = fma %0, %1, %15
    %19 = is_fast
    %20 = sub %5, %13 loose
    %21 = select 1.0, 0.0, %20
    %22 = select %21, 0.0, %19
    branch %22, b4, b5
b4:
    %23 = mul 4.182174e-5, %17 loose
    %24 = mul 0.00060446316, %17 loose
    %25 = fma %18, %23, %24
    %26 = mul 0.006937979, %17 loose
    %27 = fma %25, %18, %26
    %28 = mul 0.06005563, %17 loose
    %29 = fma %27, %18, %28
    %30 = mul 0.34657356, %17 loose
    %31 = fma %29, %18, %30
    %32 = fma %31, %18, %17
    %34 = call _square_scaled(%32, %16)
    %36 = call _bound_power(%34, %13, %5)
    jump b6
b5:
    %37 = mul %17, %17 loose
    %39 = call _exp2_small(%18, %37)
    %41 = call _scale_twice(%39, %16)
    %43 = call _bound_power(%41, %13, %5)
    jump b6
b6:
    %44 = phi b4 %36, b5 %43
    return %44
}

fn _exp2_slope(_x: 1, y: 1) -> (1) caller library {
b0:
    %2 = mul %1, 0.6931472 loose
    return %2
}

fn _exp2_small(f: 1, unit: 1) -> (1) caller library {
b0:
    %2 = mul 1.5054504e-5, %1 loose
    %3 = mul 0.0001566485, %1 loose
    %4 = fma %0, %2, %3
    %5 = mul 0.0013339507, %1 loose
    %6 = fma %4, %0, %5
    %7 = mul 0.009616592, %1 loose
    %8 = fma %6, %0, %7
    %9 = mul 0.055503774, %1 loose
    %10 = fma %8, %0, %9
    %11 = mul 0.24022676, %1 loose
    %12 = fma %10, %0, %11
    %13 = mul 0.69314724, %1 loose
    %14 = fma %12, %0, %13
    %15 = fma %14, %0, %1
    return %15
}

fn _exp_slope(_x: 1, y: 1) -> (1) caller library {
b0:
    return %1
}

fn _exponent(x: 1) -> (1) caller library routine(shape steps) {
b0:
    %2 = call abs(%0)
    %4, %5, %6 = call _split(%2, -126.0, 127.0, 1.0)
    %8 = call abs(%0)
    %9 = fmag %5, 1.0, 1.0, 0.0, %8
    return %9
}

fn _exponent_of(x: 1, edge: 1) -> (1) caller library {
b0:
    %2 = sub 1.0, %1 loose
    %3 = select 1.0, 0.0, %2
    branch %3, b1, b2
b1:
    jump b3
b2:
    jump b3
b3:
    %4 = phi b1 128.0, b2 127.0
    %5 = sub %0, 0.0 loose
    %6 = select 0.0, 1.0, %5
    %7 = sub %0, 3.4028235e38 loose
    %8 = select 1.0, 0.0, %7
    %9 = select 1.0, %8, %6
    branch %9, b4, b5
b4:
    %10 = select %4, -126.0, %0
    jump b6
b5:
    %12, %13, %14 = call _split(%0, -126.0, %4, %1)
    jump b6
b6:
    %15 = phi b4 %10, b5 %13
    return %15
}

fn _exponential_error(x: 1, y: 1) -> (1) caller library {
b0:
    %3 = call abs(%1)
    %5 = call abs(%0)
    %7 = call min(%5, 130.0)
    %8 = fma %7, 2.3841858e-7, 4.7683716e-7
    %9 = fma %3, %8, 2.3509887e-38
    return %9
}

fn _extent(x: 1) -> (1) caller library {
b0:
    %2, %3, %4 = range_of %0
    %5 = neg %2 loose
    %6 = add %3, %2 loose
    %7 = select %3, %5, %6
    return %7
}

fn _few_ulp(_x: 1, y: 1) -> (1) caller library {
b0:
    %3 = call abs(%1)
    %4 = fma %3, 8.34465e-7, 1e-18
    return %4
}

fn _finish_inverse(s: 1, x: 1) -> (1) caller library {
b0:
    %2 = fma %0, %1, -1.5000057
    %3 = fma %2, %2, -0.25000572
    %4 = fma %0, %3, %0
    return %4
}

fn _floor_any(x: 1) -> (1) precise library {
b0:
    %1 = fma %0, -0.99999994, 16777215.0
    %2 = add %1, %0 loose
    %3 = sub %2, %1 loose
    %5 = call _step_down(%3, %0)
    %6 = select %5, %0, %1
    return %6
}

fn _floor_positive(x: 1) -> (1) precise library {
b0:
    %1 = sub %0, 16777216.0 loose
    %2 = sub %0, 0.49999997 loose
    %3 = sub %2, %1 loose
    %4 = add %3, %1 loose
    return %4
}

fn _fract_slope(_x: 1, _y: 1) -> (1) caller library {
b0:
    return 1.0
}

fn _fraction(x: 1) -> (1) caller library routine(shape teeth, derivative _fraction_slope) {
b0:
    %2 = call abs(%0)
    %4, %5, %6 = call _split(%2, -126.0, 127.0, 1.0)
    %7 = fma %4, 0.5, 0.5
    %8 = neg %7 loose
    %9 = select %7, %8, %0
    return %9
}

fn _fraction_slope(x: 1, fraction: 1) -> (1) caller library {
b0:
    %2 = sub %0, 0.0
    %3 = abs %2
    %4 = select 0.0, 1.0, %3
    branch %4, b1, b2
b1:
    jump b3
b2:
    %6 = call div(%1, %0)
    jump b3
b3:
    %7 = phi b1 0.0, b2 %6
    return %7
}

fn _gelu_error(x: 1, _y: 1) -> (1) caller library {
b0:
    %3 = call abs(%0)
    %5 = call min(%3, 6.0)
    %6 = fma %5, 1.1920929e-7, 2e-6
    return %6
}

fn _gelu_slope(x: 1, _y: 1) -> (1) caller library {
b0:
    %3 = call clamp(%0, -8.0, 8.0)
    %4 = mul %3, %3 loose
    %5 = fma %4, 0.07135482, 1.5957692
    %6 = mul %3, %5 loose
    %8 = call sigmoid(%6)
    %9 = neg %8 loose
    %10 = fma %8, %9, %8
    %11 = fma %4, 0.21406445, 1.5957692
    %12 = mul %3, %11 loose
    %13 = fma %10, %12, %8
    return %13
}

fn _half_exponentials(x: 1) -> (1, 1) caller library {
b0:
    %2 = call abs(%0)
    %4 = call _scaled_exp(%2, -1.0)
    %6 = call min(%4, 8192.0)
    %8 = call div(0.25, %6)
    return %4, %8
}

fn _has_divisor(_a: 1, b: 1) -> (1) caller library {
b0:
    %2 = sub %1, 0.0
    %3 = abs %2
    %4 = select 1.0, 0.0, %3
    return %4
}

fn _has_power(x: 1, y: 1) -> (1) caller library {
b0:
    %2 = neg %0 loose
    %3 = select 0.0, 1.0, %2
    %5 = call _is_constant(%1)
    %7 = call abs(%1)
    %8 = sub %7, 256.0 loose
    %9 = select 0.0, 1.0, %8
    %10 = select %9, 0.0, %5
    %12 = call _round_small(%1)
    %13 = sub %12, %1
    %14 = abs %13
    %15 = select 0.0, 1.0, %14
    %16 = select %15, 0.0, %10
    %17 = select 1.0, %16, %3
    return %17
}

fn _horner(x: 1, "terms[0]": 1, "terms[1]": 1, "terms[2]": 1, "terms[3]": 1, "terms[4]": 1, "terms[5]": 1) -> (1) caller library {
b0:
    %7 = sub %1, 0.0
    %8 = abs %7
    %9 = select 0.0, 1.0, %8
    branch %9, b1, b2
b1:
    jump b3
b2:
    %10 = fma %0, %1, %2
    jump b3
b3:
    %11 = phi b1 %2, b2 %10
    %12 = sub %2, 0.0
    %13 = abs %12
    %14 = select 0.0, 1.0, %13
    branch %14, b4, b5
b4:
    jump b6
b5:
    %15 = fma %0, %11, %3
    jump b6
b6:
    %16 = phi b4 %3, b5 %15
    %17 = sub %3, 0.0
    %18 = abs %17
    %19 = select 0.0, 1.0, %18
    branch %19, b7, b8
b7:
    jump b9
b8:
    %20 = fma %0, %16, %4
    jump b9
b9:
    %21 = phi b7 %4, b8 %20
    %22 = sub %4, 0.0
    %23 = abs %22
    %24 = select 0.0, 1.0, %23
    branch %24, b10, b11
b10:
    jump b12
b11:
    %25 = fma %0, %21, %5
    jump b12
b12:
    %26 = phi b10 %5, b11 %25
    %27 = sub %5, 0.0
    %28 = abs %27
    %29 = select 0.0, 1.0, %28
    branch %29, b13, b14
b13:
    jump b15
b14:
    %30 = fma %0, %26, %6
    jump b15
b15:
    %31 = phi b13 %6, b14 %30
    return %31
}

fn _improve_inverse(s: 1, x: 1) -> (1) precise library {
b0:
    %2 = fma %0, %1, -1.5234375
    %3 = fma %2, %2, 0.7267456
    %4 = mul %0, %3 loose
    return %4
}

fn _improve_root(s: 1, x: 1) -> (1) precise library {
b0:
    %2 = mul %0, %1 loose
    %3 = fma %2, %0, -1.0679688
    %4 = fma %3, %3, 0.844087
    %5 = mul %0, %4 loose
    return %5
}

fn _inverse(x: 1) -> (1, 1) caller library {
b0:
    %2, %3, %4 = range_of %0
    %5 = neg %2 loose
    %6 = select 0.0, 1.0, %5
    branch %6, b1, b2
b1:
    %8, %9 = call _inverse_positive(%0, %2, %3)
    jump b5
b2:
    %10 = neg %3 loose
    %11 = select 1.0, 0.0, %10
    branch %11, b3, b4
b3:
    %12 = neg %0 loose
    %13 = neg %3 loose
    %14 = neg %2 loose
    %16, %17 = call _inverse_positive(%12, %13, %14)
    %18 = neg %16 loose
    jump b5
b4:
    %20 = call _is_hurried(%0)
    %21 = select 0.0, 1.0, %20
    %23 = call _extent(%0)
    %24 = sub %23, 8.507059e37 loose
    %25 = select 1.0, 0.0, %24
    %26 = select %25, 0.0, %21
    %28 = call _signed_guess(%0)
    %29 = neg %0 loose
    %31 = call _widen(%28, %29, %26)
    %32 = neg %0 loose
    %34, %35 = call _negative_ratio(1.0, %31, %32)
    jump b5
b5:
    %36 = phi b1 %8, b3 %18, b4 %34
    %37 = phi b1 %9, b3 %17, b4 %35
    return %36, %37
}

fn _inverse_any(x: 1) -> (1) caller library {
b0:
    %2 = call _signed_guess(%0)
    %3 = neg %0 loose
    %5 = call _widen(%2, %3, 0.0)
    %6 = neg %0 loose
    %8, %9 = call _negative_ratio(1.0, %5, %6)
    return %8
}

fn _inverse_bounded(x: 1, unit: 1, span: 1) -> (1) precise library {
b0:
    %3 = sub 2.3, %2 loose
    %4 = select 1.0, 0.0, %3
    branch %4, b1, b2
b1:
    %5 = mul %1, %1 loose
    %6 = mul -0.1591327, %5 loose
    %7 = mul %6, %5 loose
    %8 = mul 1.0502759, %5 loose
    %9 = mul %8, %1 loose
    %10 = fma %0, %7, %9
    %11 = mul -2.5321991, %5 loose
    %12 = fma %10, %0, %11
    %13 = mul 2.6375053, %1 loose
    %14 = fma %12, %0, %13
    %16 = call _finish_inverse(%14, %0)
    jump b29
b2:
    %17 = sub 19.0, %2 loose
    %18 = select 1.0, 0.0, %17
    branch %18, b3, b7
b3:
    %19 = sub 4.37, %2 loose
    %20 = select 1.0, 0.0, %19
    branch %20, b4, b5
b4:
    jump b6
b5:
    jump b6
b6:
    %21 = phi b4 1.0, b5 2.0
    %23 = call _inverse_lines(%0, %21, %1, 0.765625, 0.22883295)
    %25 = call _improve_inverse(%23, %0)
    %27 = call _finish_inverse(%25, %0)
    jump b29
b7:
    %28 = sub 1145.0, %2 loose
    %29 = select 1.0, 0.0, %28
    branch %29, b8, b9
b8:
    jump b16
b9:
    %30 = sub 103000.0, %2 loose
    %31 = select 1.0, 0.0, %30
    branch %31, b10, b11
b10:
    jump b15
b11:
    %32 = sub 680000000.0, %2 loose
    %33 = select 1.0, 0.0, %32
    branch %33, b12, b13
b12:
    jump b14
b13:
    jump b14
b14:
    %34 = phi b12 3.816794e-5, b13 5.882353e-9
    jump b15
b15:
    %35 = phi b10 0.0031152647, b14 %34
    jump b16
b16:
    %36 = phi b8 0.029498525, b15 %35
    %37 = sub 33.9, %2 loose
    %38 = select 1.0, 0.0, %37
    branch %38, b17, b18
b17:
    jump b19
b18:
    jump b19
b19:
    %39 = phi b17 1.0, b18 2.0
    %41 = call _inverse_lines(%0, %39, %1, 0.25, %36)
    %42 = sub 680000000.0, %2 loose
    %43 = select 0.0, 1.0, %42
    branch %43, b20, b21
b20:
    %44 = fma %41, %0, -1640.25
    %45 = fmag %41, 0.0001524158, 0.0, %41, %44
    jump b22
b21:
    jump b22
b22:
    %46 = phi b20 %45, b21 %41
    %47 = sub 103000.0, %2 loose
    %48 = select 0.0, 1.0, %47
    branch %48, b23, b24
b23:
    %49 = fma %46, %0, -20.25
    %50 = fmag %46, 0.012345679, 0.0, %46, %49
    jump b25
b24:
    jump b25
b25:
    %51 = phi b23 %50, b24 %46
    %52 = sub 1145.0, %2 loose
    %53 = select 0.0, 1.0, %52
    branch %53, b26, b27
b26:
    %54 = fma %51, %0, -2.25
    %55 = fmag %51, 0.11111111, 0.0, %51, %54
    jump b28
b27:
    jump b28
b28:
    %56 = phi b26 %55, b27 %51
    %57 = fma %56, %0, -1.875
    %58 = fma %57, %57, 0.421875
    %59 = mul %56, %58 loose
    %61 = call _improve_inverse(%59, %0)
    %63 = call _finish_inverse(%61, %0)
    jump b29
b29:
    %64 = phi b1 %16, b6 %27, b28 %63
    return %64
}

fn _inverse_lines(x: 1, lines: 1, unit: 1, least: 1, narrowing: 1) -> (1) caller library {
b0:
    %5 = mul %3, %2 loose
    %6 = fma %5, %4, %5
    %7 = neg %5 loose
    %8 = mul %7, %2 loose
    %9 = mul %8, %4 loose
    %11 = call _envelope(%0, %1, 1.0, %6, %9, %4, %4)
    return %11
}

fn _inverse_positive(x: 1, low: 1, high: 1) -> (1, 1) caller library {
b0:
    %4 = call _is_narrow(%1, %2)
    branch %4, b1, b2
b1:
    %6 = call _inverse_any(%1)
    %7 = mul %6, 1.002 loose
    %8 = mul %2, %7 loose
    %9 = mul %8, 1.002 loose
    %11 = call _inverse_bounded(%0, %7, %9)
    jump b3
b2:
    %13 = call _is_hurried(%0)
    %14 = select 0.0, 1.0, %13
    %15 = sub %2, 8.507059e37 loose
    %16 = select 1.0, 0.0, %15
    %17 = select %16, 0.0, %14
    %19 = call _positive_guess(%0, %1, %2, %17)
    %21, %22 = call _negative_ratio(1.0, %19, %0)
    %23 = neg %21 loose
    jump b3
b3:
    %24 = phi b1 %11, b2 %23
    %25 = phi b1 1.0, b2 %22
    return %24, %25
}

fn _is_angle(x: 1) -> (1) caller library {
b0:
    %2 = call abs(%0)
    %3 = is_fast
    branch %3, b1, b2
b1:
    jump b3
b2:
    jump b3
b3:
    %4 = phi b1 1000000.0, b2 10000000.0
    %5 = sub %2, %4 loose
    %6 = select 0.0, 1.0, %5
    return %6
}

fn _is_below_one(x: 1) -> (1) caller library {
b0:
    %2 = call abs(%0)
    %3 = sub 1.0, %2 loose
    %4 = select 1.0, 0.0, %3
    return %4
}

fn _is_constant(x: 1) -> (1) caller library {
b0:
    %2, %3, %4 = range_of %0
    %5 = sub %2, %3
    %6 = abs %5
    %7 = select 0.0, 1.0, %6
    return %7
}

fn _is_from_one(x: 1) -> (1) caller library {
b0:
    %1 = sub 1.0, %0 loose
    %2 = select 0.0, 1.0, %1
    return %2
}

fn _is_hurried(x: 1) -> (1) caller library {
b0:
    %1 = is_fast
    %3 = call _is_constant(%0)
    %4 = select 0.0, 1.0, %3
    %5 = select %4, 0.0, %1
    return %5
}

fn _is_narrow(low: 1, high: 1) -> (1) caller library {
b0:
    %2 = sub %0, 1e-9 loose
    %3 = select 1.0, 0.0, %2
    %4 = sub 1000000.0, %0 loose
    %5 = select 1.0, 0.0, %4
    %6 = select %5, 0.0, %3
    %7 = mul %0, 2.8e16 loose
    %8 = sub %7, %1 loose
    %9 = select 1.0, 0.0, %8
    %10 = select %9, 0.0, %6
    return %10
}

fn _is_not_negative(x: 1) -> (1) caller library {
b0:
    %1 = neg %0 loose
    %2 = select 0.0, 1.0, %1
    return %2
}

fn _is_positive(x: 1) -> (1) caller library {
b0:
    %1 = sub %0, 0.0 loose
    %2 = select 1.0, 0.0, %1
    return %2
}

fn _is_power_of_two(x: 1) -> (1) caller library {
b0:
    %2, %3, %4 = range_of %0
    %5 = sub %2, %3
    %6 = abs %5
    %7 = select 0.0, 1.0, %6
    %9 = call abs(%2)
    %10 = sub 1e30, %9 loose
    %11 = select 1.0, 0.0, %10
    %12 = select %11, 0.0, %7
    %14 = call _snap(%2)
    %15 = sub %14, %2
    %16 = abs %15
    %17 = select 0.0, 1.0, %16
    %18 = select %17, 0.0, %12
    return %18
}

fn _is_sine(x: 1) -> (1) caller library {
b0:
    %2 = call abs(%0)
    %3 = sub %2, 1.0 loose
    %4 = select 0.0, 1.0, %3
    return %4
}

fn _ldexp_slopes(_x: 1, exponent: 1, _y: 1) -> (1, 1) caller library {
b0:
    %4 = call ldexp(1.0, %1)
    return %4, 0.0
}

fn _log10_slope(x: 1, _y: 1) -> (1) caller library {
b0:
    %3 = call div(0.4342945, %0)
    return %3
}

fn _log2(x: 1, falls_far: 1) -> (1) caller library {
b0:
    %3, %4, %5 = range_of %0
    %7 = call _is_hurried(%0)
    %8 = select 0.0, 1.0, %7
    branch %8, b1, b2
b1:
    %10, %11, %12 = call _split_for_log(%0, 0.70710677)
    %13 = fma %10, 0.12583719, -0.20726967
    %14 = fma %13, %10, 0.21571551
    %15 = fma %14, %10, -0.23894483
    %16 = fma %15, %10, 0.28791624
    %17 = fma %16, %10, -0.36070368
    %18 = fma %17, %10, 0.48091063
    %19 = fma %18, %10, -0.72134733
    %20 = fma %19, %10, 1.442695
    %22 = call _negative_infinity(%10)
    %23 = select %22, -3.4028235e38, %1
    %24 = fmag %20, %10, %11, %23, %12
    %26 = call _bound_log(%24, %3, %4, 1.0)
    jump b7
b2:
    %27 = sub 1.0, %3 loose
    %28 = select 0.0, 1.0, %27
    %29 = sub %4, 2.0 loose
    %30 = select 0.0, 1.0, %29
    %31 = select %30, 0.0, %28
    branch %31, b3, b4
b3:
    %33 = call _log2_first_binade(%0)
    %35 = call _bound_log(%33, %3, %4, 1.0)
    jump b7
b4:
    %37, %38, %39 = call _split_for_log(%0, 1.0)
    %40 = fma %37, -0.009308998, 0.052058376
    %41 = fma %40, %37, -0.13752042
    %42 = fma %41, %37, 0.24186409
    %43 = fma %42, %37, -0.34730077
    %44 = fma %43, %37, 0.47868356
    %45 = fma %44, %37, -0.7211658
    %46 = sub %1, 0.0 loose
    %47 = select 1.0, 0.0, %46
    %48 = sub %3, 0.0 loose
    %49 = select 0.0, 1.0, %48
    %50 = select %49, 0.0, %47
    branch %50, b5, b6
b5:
    %51 = fmag %45, %37, 1.4426899, %45, %39
    %52 = mul %37, 3.4028235e38
    %53 = fmag %51, %37, %38, %52, %51
    %55 = call _bound_log(%53, %3, %4, 1.0)
    jump b7
b6:
    %56 = fma %45, %37, 1.4426899
    %57 = fmag %56, %37, %38, %37, %56
    %59 = call _bound_log(%57, %3, %4, 1.0)
    jump b7
b7:
    %60 = phi b1 %26, b3 %35, b5 %55, b6 %59
    return %60
}

fn _log2_first_binade(x: 1) -> (1) caller library {
b0:
    %1 = fma %0, 0.019942475, -0.21501094
    %2 = fma %1, %0, 0.92005306
    %3 = fma %2, %0, -0.9147815
    %4 = fma %3, %3, 1.1324068
    %5 = fma %4, %3, -0.32485673
    %6 = fma %5, %3, 2.37155
    %7 = fma %6, %3, 0.46980384
    return %7
}

fn _log2_slope(x: 1, _y: 1) -> (1) caller library {
b0:
    %3 = call div(1.442695, %0)
    return %3
}

fn _log_near_one(f: 1) -> (1) precise library {
b0:
    %1 = fma %0, 0.08734842, -0.14307512
    %2 = fma %1, %0, 0.1491797
    %3 = fma %2, %0, -0.1657051
    %4 = fma %3, %0, 0.19962072
    %5 = fma %4, %0, -0.25001755
    %6 = fma %5, %0, 0.3333395
    %7 = fma %6, %0, -0.4999999
    %8 = mul %7, %0 loose
    %9 = fma %8, %0, %0
    return %9
}

fn _log_of_sum(a: 1, b: 1) -> (1) precise library {
b0:
    %2 = mul %1, 0.5 loose
    %3 = fma %0, 0.5, %2
    %4 = assume %3, 0.5, inf
    %6 = call log(%4)
    %7 = add %6, 0.6931472 loose
    return %7
}

fn _log_slope(x: 1, _y: 1) -> (1) caller library {
b0:
    %3 = call div(1.0, %0)
    return %3
}

fn _logarithm_error(_x: 1, y: 1) -> (1) caller library {
b0:
    %3 = call abs(%1)
    %4 = fma %3, 5.9604645e-7, 5e-7
    return %4
}

fn _lower(state: 2, half: 1, binades: 1, limit: 1, factor: 1) -> (2) precise library {
b0:
    %6 = sub %2, %3 loose
    %7 = select 0.0, 1.0, %6
    branch %7, b1, b2
b1:
    jump b3
b2:
    %8 = sub %0, %4 loose
    %9 = fmag %0, %5, 0.0, %0, %8
    %10 = fmag %1, 1.0, %3, %1, %8
    jump b3
b3:
    %11 = phi b1 %0, b2 %9
    %12 = phi b1 %1, b2 %10
    return %11, %12
}

fn _lower_top(guess: 1, x: 1, reaches_top: 1) -> (1) precise library {
b0:
    %3 = select 1.0, 0.0, %2
    branch %3, b1, b2
b1:
    %4 = neg %1 loose
    %5 = fma %0, %4, -1.77
    %6 = fmag %0, 0.25, 0.0, %0, %5
    jump b3
b2:
    jump b3
b3:
    %7 = phi b1 %6, b2 %0
    return %7
}

fn _narrow_root(guess: 1, x: 1) -> (1) precise library {
b0:
    %2 = mul %0, %1 loose
    %3 = fma %2, %0, -1.4962903
    %4 = fma %3, %3, 0.48626804
    %5 = mul %0, %4 loose
    %6 = mul %5, %1 loose
    %7 = fma %6, %5, -1.0173374
    %8 = fma %7, %7, 0.40433475
    %9 = fma %8, %7, -0.8181474
    %10 = mul %5, %9 loose
    return %10
}

fn _near_power(shift: 1) -> (1) caller library {
b0:
    %1 = fma %0, -0.0046450007, 0.6400824
    %2 = fma %1, %1, 0.26888698
    %3 = fma %2, %2, 0.8719782
    %4 = fma %3, %3, -0.7764872
    %5 = fma %4, %4, -0.008303736
    %6 = fma %5, %5, -1.41507835e-5
    %7 = fmag %6, %6, 0.0, 0.0, %1
    %8 = mul %7, %7
    return %8
}

fn _near_zero(x: 1, limit: 1, terms: 2, otherwise: 1) -> (1) precise library {
b0:
    %5 = mul %0, %0 loose
    %6 = fma %5, %2, %3
    %7 = fma %6, %5, 1.0
    %8 = mul %1, %1 loose
    %9 = sub %8, %5 loose
    %10 = fmag %7, %0, 0.0, %4, %9
    return %10
}

fn _negative_infinity(f: 1) -> (1) caller library {
b0:
    %1 = fma %0, 2e38, -2e38
    return %1
}

fn _negative_ratio(a: 1, guess: 1, x: 1) -> (1, 1) precise library {
b0:
    %3 = fma %1, %2, 5.24901e-10
    %4 = fmag %1, 3369763000.0, 0.0, %1, %3
    %5 = fma %4, %2, 3.0470326e-5
    %6 = fmag %4, 58049.66, 0.0, %4, %5
    %7 = fma %6, %2, 0.007341367
    %8 = fmag %6, 240.93497, 0.0, %6, %7
    %9 = fma %8, %2, 0.11395329
    %10 = fmag %8, 15.52208, 0.0, %8, %9
    %11 = fma %10, %2, 0.448954
    %12 = fmag %10, 3.9398072, 0.0, %10, %11
    %13 = fma %12, %2, 2.217746
    %14 = mul %12, %13 loose
    %15 = fma %14, %2, 1.5177792
    %16 = fma %15, %15, 0.7323245
    %17 = fmag %14, %16, 0.0, 0.0, %13
    %18 = fmag %17, %2, 1.0, %12, %13
    %19 = mul %17, %0 loose
    %20 = fma %18, %18, %18
    %21 = fma %19, %20, %19
    return %21, %13
}

fn _negative_share(near: 1, far: 1, low: 1, high: 1) -> (1) precise library {
b0:
    %5 = call _is_narrow(%2, %3)
    branch %5, b1, b2
b1:
    %7, %8 = call _inverse_positive(%1, %2, %3)
    %9 = neg %0 loose
    %10 = mul %9, %7 loose
    jump b5
b2:
    %11 = sub %3, 8.507059e37 loose
    %12 = select 0.0, 1.0, %11
    branch %12, b3, b4
b3:
    %14 = call _positive_guess(%1, %2, %3, 0.0)
    %16, %17 = call _negative_ratio(%0, %14, %1)
    jump b5
b4:
    %18 = fma %1, 0.3, -1.45
    %19 = fmag %0, 0.25, 0.0, %0, %18
    %20 = fmag %1, 0.25, 0.0, %1, %18
    %21 = select -1.1754944e-38, %18, %18
    %23 = call _widen(%21, %20, 0.0)
    %25, %26 = call _negative_ratio(%19, %23, %20)
    jump b5
b5:
    %27 = phi b1 %10, b3 %16, b4 %25
    return %27
}

fn _over_root(a: 1, root: 1, x: 1) -> (1) caller library {
b0:
    %4, %5, %6 = range_of %2
    %8 = call _is_hurried(%2)
    %9 = select 0.0, 1.0, %8
    %10 = sub %4, 0.0 loose
    %11 = select 0.0, 1.0, %10
    %12 = sub 1e-12, %6 loose
    %13 = select 0.0, 1.0, %12
    %14 = select %13, 0.0, %11
    %15 = select 1.0, %14, %9
    branch %15, b1, b2
b1:
    %17 = call div(%0, %1)
    jump b6
b2:
    %18 = sub %4, %6 loose
    %19 = select %4, %6, %18
    %21 = call _root_guess(%2, %19, %5)
    %22 = mul %21, %2
    %24 = call _root_gain(%22, %21)
    %26, %27, %28 = range_of %1
    %29 = sub %5, 3.4028235e38 loose
    %30 = select 0.0, 1.0, %29
    branch %30, b3, b4
b3:
    jump b5
b4:
    jump b5
b5:
    %31 = phi b3 1.0, b4 %24
    %32 = fmag %21, %24, %21, 0.0, %31
    %34 = call _bound_inverse(%32, %26, %27)
    %35 = mul %0, %34 loose
    jump b6
b6:
    %36 = phi b1 %17, b5 %35
    return %36
}

fn _positive_guess(x: 1, low: 1, high: 1, reaches_top: 1) -> (1) caller library {
b0:
    %4 = select 1.0, 0.0, %3
    %5 = sub 1.0, %1 loose
    %6 = select 0.0, 1.0, %5
    branch %6, b1, b2
b1:
    %8 = call _split_above_one(%0)
    %10 = call _lower_top(%8, %0, %4)
    jump b5
b2:
    %11 = sub %2, 1.2 loose
    %12 = select 0.0, 1.0, %11
    %13 = sub %2, 1e18 loose
    %14 = select 1.0, 0.0, %13
    %15 = select 1.0, %14, %12
    branch %15, b3, b4
b3:
    %17 = call _split_at_one(%0)
    %19 = call _widen(%17, %0, %4)
    jump b5
b4:
    %20 = fma %0, 1.5e38, -1.6465189e19
    %21 = fmag %0, 1.163, -1.45, %20, %20
    %22 = select -1.2769365e-19, %21, %21
    jump b5
b5:
    %23 = phi b1 %10, b3 %19, b4 %22
    return %23
}

fn _pow_slopes(x: 1, y: 1, power: 1) -> (1, 1) caller library {
b0:
    %3 = sub %1, 0.0
    %4 = abs %3
    %5 = select 0.0, 1.0, %4
    branch %5, b1, b2
b1:
    jump b3
b2:
    %6 = sub %1, 1.0 loose
    %8 = call pow(%0, %6)
    %9 = mul %1, %8 loose
    jump b3
b3:
    %10 = phi b1 0.0, b2 %9
    %11 = sub %0, 0.0 loose
    %12 = select 1.0, 0.0, %11
    branch %12, b4, b5
b4:
    %14 = call log(%0)
    %15 = mul %2, %14 loose
    jump b6
b5:
    jump b6
b6:
    %16 = phi b4 %15, b5 0.0
    return %10, %16
}

fn _power_error(_x: 1, y: 1, power: 1) -> (1) caller library {
b0:
    %4 = call abs(%2)
    %5 = fma %4, 8.0, 0.0021
    %6 = fma %4, 20.0, 5.1e-7
    %8 = call min(%5, %6)
    %10 = call min(0.54, %8)
    %11 = mul %4, %4 loose
    %13 = call max(%11, %10)
    %14 = mul 128.0, %4 loose
    %16 = call min(%13, %14)
    %18 = call abs(%1)
    %19 = fma %18, 4e-7, 7.1525574e-7
    %20 = fma %16, 6e-7, 1e-18
    %21 = fma %4, %19, %20
    return %21
}

fn _quotient_error(a: 1, b: 1, quotient: 1) -> (1) caller library {
b0:
    %4 = call abs(%1)
    %5 = sub 1e-37, %4 loose
    %6 = select 1.0, 0.0, %5
    %8 = call abs(%1)
    %9 = sub %8, 1e37 loose
    %10 = select 1.0, 0.0, %9
    %11 = select 1.0, %10, %6
    branch %11, b1, b2
b1:
    jump b3
b2:
    %13 = call _few_ulp(%0, %2)
    %14 = mul 0.5, %13 loose
    jump b3
b3:
    %15 = phi b1 inf, b2 %14
    return %15
}

fn _reduce(x: 1) -> (1) precise library {
b0:
    %2 = call _extent(%0)
    %3 = sub %2, 3.142 loose
    %4 = select 0.0, 1.0, %3
    branch %4, b1, b2
b1:
    jump b6
b2:
    %5 = fma %0, 0.15915494, 12582912.0
    %6 = sub 12582912.0, %5 loose
    %7 = sub %2, 10000000.0 loose
    %8 = select 0.0, 1.0, %7
    branch %8, b3, b4
b3:
    jump b5
b4:
    %9 = fma %6, %0, 15920000000000.0
    jump b5
b5:
    %10 = phi b3 1.0, b4 %9
    %11 = fma %6, 6.2831855, %0
    %12 = fmag %6, -1.7484555e-7, %11, 0.0, %10
    jump b6
b6:
    %13 = phi b1 %0, b5 %12
    return %13
}

fn _reduce_briefly(x: 1) -> (1) caller library {
b0:
    %1 = fma %0, 0.15915494, 12582912.0
    %2 = fma %1, -1.8945313, 23838720.0
    %4 = call _extent(%0)
    %5 = sub %4, 1000000.0 loose
    %6 = select 0.0, 1.0, %5
    branch %6, b1, b2
b1:
    jump b3
b2:
    %7 = fma %2, %0, 301600000000.0
    jump b3
b3:
    %8 = phi b1 1.0, b2 %7
    %9 = fmag %0, 0.301524, %2, 0.0, %8
    return %9
}

fn _reduce_exponent(a: 1, b: 1, low: 1, high: 1) -> (1, 1, 1) caller library {
b0:
    %4 = sub -1.0, %2 loose
    %5 = select 0.0, 1.0, %4
    %6 = sub %3, 1.0 loose
    %7 = select 0.0, 1.0, %6
    %8 = select %7, 0.0, %5
    branch %8, b1, b2
b1:
    jump b9
b2:
    %10 = call _even_shift(%0, %1)
    %11 = fma %3, 0.5, 0.001
    %13 = call _round_small(%11)
    %14 = fma %2, 0.5, -0.001
    %16 = call _round_small(%14)
    %17 = sub %13, %16 loose
    %18 = add %17, 1.0 loose
    %19 = sub -100.0, %2 loose
    %20 = select 1.0, 0.0, %19
    %21 = sub %3, 100.0 loose
    %22 = select 1.0, 0.0, %21
    %23 = select 1.0, %22, %20
    %24 = sub %18, 49.0 loose
    %25 = select 1.0, 0.0, %24
    %26 = select 1.0, %25, %23
    branch %26, b3, b4
b3:
    %28 = call _near_power(%10)
    jump b9
b4:
    %29 = mul -2.0, %13 loose
    %31 = call _near_power(%29)
    %33 = call _snap(%31)
    %34 = sub %18, 7.0 loose
    %35 = select 0.0, 1.0, %34
    branch %35, b5, b6
b5:
    %36 = fma %13, -0.15569597, 0.8716139
    %37 = fma %10, -0.07784799, %36
    %38 = fma %37, %37, 0.017432509
    jump b9
b6:
    %39 = sub %18, 16.0 loose
    %40 = select 0.0, 1.0, %39
    branch %40, b7, b8
b7:
    %41 = fma %13, -0.063426025, 0.94832116
    %42 = fma %10, -0.031713013, %41
    %43 = fma %42, %42, 0.035901506
    %44 = fma %43, %43, 0.021063073
    %45 = fma %44, %44, -0.000457778
    jump b9
b8:
    %46 = fma %13, -0.020149121, 0.9671845
    %47 = fma %10, -0.01007456, %46
    %48 = fma %47, %47, 0.0044078417
    %49 = fma %48, %48, 0.09060544
    %50 = fma %49, %49, -0.0058778804
    %51 = fma %50, %50, -5.1549223e-6
    %52 = fma %51, %51, -8.373686e-14
    jump b9
b9:
    %53 = phi b1 0.0, b3 %10, b5 %10, b7 %10, b8 %10
    %54 = phi b1 1.0, b3 %28, b5 %38, b7 %45, b8 %52
    %55 = phi b1 1.0, b3 1.0, b5 %33, b7 %33, b8 %33
    return %53, %54, %55
}

fn _remainder_slopes(a: 1, b: 1, rest: 1) -> (1, 1) caller library {
b0:
    %3 = sub %2, %0 loose
    %5 = call div(%3, %1)
    %7 = call round(%5)
    return 1.0, %7
}

fn _root_error(_x: 1, y: 1) -> (1) caller library {
b0:
    %3 = call abs(%1)
    %4 = fma %3, 2.6226044e-7, 1e-18
    return %4
}

fn _root_gain(rough: 1, s: 1) -> (1) caller library {
b0:
    %2 = fma %0, %1, -1.125814
    %3 = fma %2, %2, 0.013928025
    return %3
}

fn _root_guess(x: 1, least: 1, high: 1) -> (1) caller library {
b0:
    %3 = mul %1, 0.998 loose
    %4 = mul %2, 1.002 loose
    %5 = sub 1e-24, %3 loose
    %6 = select 1.0, 0.0, %5
    %7 = sub %4, 1e24 loose
    %8 = select 1.0, 0.0, %7
    %9 = select 1.0, %8, %6
    %10 = mul %3, 1.5e26 loose
    %11 = sub %4, %10 loose
    %12 = select 1.0, 0.0, %11
    %13 = select 1.0, %12, %9
    %14 = sub %3, %4 loose
    %15 = select 1.0, 0.0, %14
    %16 = select 1.0, %15, %13
    branch %16, b1, b2
b1:
    %18 = call _root_guess_any(%0)
    jump b5
b2:
    %19 = mul %3, 93000.0 loose
    %20 = sub %4, %19 loose
    %21 = select 1.0, 0.0, %20
    %22 = sub 1e-12, %3 loose
    %23 = select 1.0, 0.0, %22
    %24 = select 1.0, %23, %21
    %25 = sub %4, 1000000000000.0 loose
    %26 = select 1.0, 0.0, %25
    %27 = select 1.0, %26, %24
    branch %27, b3, b4
b3:
    %29 = call _snapped_lines(%0, %3, %4)
    %31 = call _narrow_root(%29, %0)
    jump b5
b4:
    %33 = call _rsqrt_any(%3)
    %34 = mul %4, %33 loose
    %35 = mul %34, %33 loose
    %37 = call _root_guess_bounded(%0, %33, %35)
    jump b5
b5:
    %38 = phi b1 %18, b3 %31, b4 %37
    return %38
}

fn _root_guess_any(x: 1) -> (1) precise library {
b0:
    %1 = fma %0, 4.690051e30, -2.1541162e18
    %2 = fmag %0, 1.9491853e-8, -346333.34, %1, %1
    %3 = fmag %0, 0.0, -5.5682598e-8, %2, %2
    %4 = mul %3, %0 loose
    %5 = fma %4, %3, -262996200000.0
    %6 = fmag %3, 4.444368e-7, 0.0, %3, %5
    %7 = mul %6, %0 loose
    %8 = fma %7, %6, -116885.19
    %9 = fmag %6, 0.00066666096, 0.0, %6, %8
    %10 = mul %9, %0 loose
    %11 = fma %10, %9, -77.92279
    %12 = fmag %9, 0.025819778, 0.0, %9, %11
    %13 = mul %12, %0 loose
    %14 = fma %13, %12, -2.011949
    %15 = fmag %12, 0.16068535, 0.0, %12, %14
    %17 = call _narrow_root(%15, %0)
    return %17
}

fn _root_guess_bounded(x: 1, unit: 1, span: 1) -> (1) precise library {
b0:
    %3 = mul %1, %1 loose
    %4 = mul %3, %1 loose
    %5 = sub 2.04, %2 loose
    %6 = select 1.0, 0.0, %5
    branch %6, b1, b2
b1:
    %7 = mul 0.11796748, %4 loose
    %8 = mul %7, %3 loose
    %9 = mul -0.59093523, %4 loose
    %10 = fma %0, %8, %9
    %11 = mul 1.291997, %1 loose
    %12 = fma %10, %0, %11
    jump b14
b2:
    %13 = sub 546.0, %2 loose
    %14 = select 1.0, 0.0, %13
    branch %14, b3, b10
b3:
    %15 = sub 8.17, %2 loose
    %16 = select 1.0, 0.0, %15
    branch %16, b4, b5
b4:
    jump b9
b5:
    %17 = sub 66.8, %2 loose
    %18 = select 1.0, 0.0, %17
    branch %18, b6, b7
b6:
    jump b8
b7:
    jump b8
b8:
    %19 = phi b6 2.0, b7 3.0
    jump b9
b9:
    %20 = phi b4 1.0, b8 %19
    %21 = mul 0.7032813, %1 loose
    %22 = mul -0.058438793, %4 loose
    %24 = call _envelope(%0, %20, 1.0, %21, %22, 0.34974328, 0.12232037)
    %26 = call _improve_root(%24, %0)
    jump b14
b10:
    %27 = mul 0.39544263, %1 loose
    %28 = mul -0.007441567, %4 loose
    %29 = sub 2060.0, %2 loose
    %30 = select 1.0, 0.0, %29
    branch %30, b11, b12
b11:
    jump b13
b12:
    jump b13
b13:
    %31 = phi b11 2.0, b12 3.0
    %33 = call _envelope(%0, %31, -1.0, %27, %28, 0.14841038, 0.022025641)
    %34 = mul %33, %0 loose
    %35 = fma %34, %33, -1.8124752
    %36 = mul %33, %35 loose
    %38 = call _improve_root(%36, %0)
    jump b14
b14:
    %39 = phi b1 %12, b9 %26, b13 %38
    return %39
}

fn _rough_log2(x: 1) -> (1) caller library {
b0:
    %1 = sub %0, 3.4028235e38 loose
    %2 = select 1.0, 0.0, %1
    branch %2, b1, b2
b1:
    jump b3
b2:
    %4, %5, %6 = call _split(%0, -126.0, 127.0, 1.0)
    %7 = add %5, %4 loose
    jump b3
b3:
    %8 = phi b1 %0, b2 %7
    return %8
}

fn _rough_tanh(x: 1, scale: 1) -> (1) caller library {
b0:
    %2 = mul 0.13344537, %1 loose
    %3 = fma %0, %2, 0.9943543
    %4 = mul -0.26689073, %1 loose
    %5 = fmag %0, %4, %3, %3, %0
    %6 = fmag %5, %5, 0.0035332723, 0.0, %5
    %7 = fma %6, %6, 0.26655748
    %8 = fma %7, %7, -0.1682511
    %9 = fma %8, %8, 1.1294072
    %10 = fma %8, 0.046496265, -0.15532841
    %11 = fma %10, %9, 0.6529549
    %12 = fma %11, %9, -1.7528262
    %13 = fma %12, %12, -0.20707385
    %14 = fmag %13, -1.0, 0.30302474, %13, %0
    %15 = fma %14, -0.8917818, 0.13511597
    %16 = assume %15, -1.0, 1.0
    return %16
}

fn _roughly_within(y: 1, low: 1, high: 1) -> (1) caller library {
b0:
    %3 = select 0.9999962, 1.0000038, %1
    %4 = mul %1, %3 loose
    %5 = select 1.0000038, 0.9999962, %2
    %6 = mul %2, %5 loose
    %8 = call _within(%0, %4, %6)
    return %8
}

fn _round_any(x: 1) -> (1) precise library {
b0:
    %1 = sub 16777215.0, %0 loose
    %2 = fmag %0, -1.0, 16777216.0, %1, %0
    %3 = add %0, %2 loose
    %4 = sub %3, %2 loose
    return %4
}

fn _round_small(x: 1) -> (1) precise library {
b0:
    %1 = add %0, 12582912.0 loose
    %2 = sub %1, 12582912.0 loose
    return %2
}

fn _rsqrt_any(x: 1) -> (1) caller library {
b0:
    %2 = call _root_guess_any(%0)
    %3 = mul %2, %0 loose
    %5 = call _root_gain(%3, %2)
    %6 = fma %2, %5, %2
    return %6
}

fn _rsqrt_first_binade(x: 1) -> (1) caller library {
b0:
    %1 = fma %0, 0.12145489, -0.6005617
    %2 = fma %1, %0, 1.2983756
    %3 = fma %2, %0, -1.235326e-8
    %4 = fma %3, %2, -1.1258084
    %5 = fma %4, %4, 0.013933062
    %6 = fma %2, %5, %2
    return %6
}

fn _rsqrt_slope(_x: 1, y: 1) -> (1) caller library {
b0:
    %2 = mul %1, %1 loose
    %3 = mul %2, %1 loose
    %4 = mul -0.5, %3 loose
    return %4
}

fn _scale_twice(p: 1, near: 1) -> (1) caller library {
b0:
    %2 = mul %1, 8388609.0
    %3 = fma %1, -8388608.0, %2
    %4 = mul %0, %3
    %5 = fmag %4, %3, 0.0, %1, %3
    return %5
}

fn _scaled_exp(x: 1, octaves: 1) -> (1) caller library {
b0:
    %2 = mul %0, 1.442695 loose
    %4, %5, %6 = range_of %2
    %8, %9, %10 = call _reduce_exponent(%0, 1.442695, %4, %5)
    %11 = mul %10, %10 loose
    %13 = call _two_to(%1)
    %14 = mul %11, %13 loose
    %15 = fma %8, 0.6931472, %0
    %16 = fma %8, -1.9046542e-9, %15
    %17 = mul 0.00019611805, %14 loose
    %18 = mul 0.0014104294, %14 loose
    %19 = fma %16, %17, %18
    %20 = mul 0.008336099, %14 loose
    %21 = fma %19, %16, %20
    %22 = mul 0.041661277, %14 loose
    %23 = fma %21, %16, %22
    %24 = mul 0.16666615, %14 loose
    %25 = fma %23, %16, %24
    %26 = mul 0.50000036, %14 loose
    %27 = fma %25, %16, %26
    %28 = fma %27, %16, %14
    %29 = fma %28, %16, %14
    %31 = call _scale_twice(%29, %9)
    %32 = add %4, %1 loose
    %33 = add %5, %1 loose
    %35 = call _bound_power(%31, %32, %33)
    return %35
}

fn _short_log2(x: 1, error: 1) -> (1) caller library {
b0:
    %3, %4, %5 = call _split_for_log(%0, 1.0)
    %6 = sub %1, 0.0064 loose
    %7 = select 1.0, 0.0, %6
    branch %7, b1, b2
b1:
    jump b12
b2:
    %8 = sub %1, 0.00078 loose
    %9 = select 1.0, 0.0, %8
    branch %9, b3, b4
b3:
    jump b11
b4:
    %10 = sub %1, 0.000104 loose
    %11 = select 1.0, 0.0, %10
    branch %11, b5, b6
b5:
    jump b10
b6:
    %12 = sub %1, 1.5e-5 loose
    %13 = select 1.0, 0.0, %12
    branch %13, b7, b8
b7:
    jump b9
b8:
    jump b9
b9:
    %14 = phi b7 0.0, b8 -0.026457028
    %15 = phi b7 0.046384525, b8 0.12345036
    %16 = phi b7 -0.19626784, b8 -0.27953702
    %17 = phi b7 0.41759446, b8 0.4582703
    %18 = phi b7 -0.70966244, b8 -0.7182818
    %19 = phi b7 1.4419656, b8 1.4425532
    jump b10
b10:
    %20 = phi b5 0.0, b9 %14
    %21 = phi b5 0.0, b9 %15
    %22 = phi b5 -0.084766954, b9 %16
    %23 = phi b5 0.3255929, b9 %17
    %24 = phi b5 -0.6799427, b9 %18
    %25 = phi b5 1.4390146, b9 %19
    jump b11
b11:
    %26 = phi b3 0.0, b10 %20
    %27 = phi b3 0.0, b10 %21
    %28 = phi b3 0.0, b10 %22
    %29 = phi b3 0.16537964, b10 %23
    %30 = phi b3 -0.58920205, b10 %24
    %31 = phi b3 1.4245927, b10 %25
    jump b12
b12:
    %32 = phi b1 0.0, b11 %26
    %33 = phi b1 0.0, b11 %27
    %34 = phi b1 0.0, b11 %28
    %35 = phi b1 0.0, b11 %29
    %36 = phi b1 -0.36326662, b11 %30
    %37 = phi b1 1.3569453, b11 %31
    %39 = call _horner(%3, %32, %33, %34, %35, %36, %37)
    %40 = fma %39, %3, %4
    return %40
}

fn _sigmoid_slope(_x: 1, y: 1) -> (1) caller library {
b0:
    %2 = neg %1 loose
    %3 = fma %1, %2, %1
    return %3
}

fn _sign_any(x: 1) -> (1) caller library {
b0:
    %1 = select 1.0, %0, %0
    %2 = neg %0 loose
    %3 = select -1.0, %1, %2
    return %3
}

fn _signed_guess(x: 1) -> (1) precise library {
b0:
    %2 = call _split_at_one(%0)
    %3 = fma %0, 16777216.0, 1.1754944e-38
    %4 = fmag %2, -1.0, 0.0, %2, %3
    return %4
}

fn _signed_within(y: 1, x: 1, size: 1) -> (1) caller library {
b0:
    %4, %5, %6 = range_of %1
    %7 = neg %2 loose
    %8 = neg %4 loose
    %9 = select %7, 0.0, %8
    %10 = select %2, 0.0, %5
    %12 = call _within(%0, %9, %10)
    return %12
}

fn _sin_slope(x: 1, _y: 1) -> (1) caller library {
b0:
    %3 = call cos(%0)
    return %3
}

fn _sinh_slope(x: 1, _y: 1) -> (1) caller library {
b0:
    %3 = call cosh(%0)
    return %3
}

fn _snap(x: 1) -> (1) caller library {
b0:
    %1 = mul %0, -8388607.0
    %2 = fma %0, 8388608.0, %1
    return %2
}

fn _snapped_lines(x: 1, start: 1, end: 1) -> (1) precise library {
b0:
    %4 = call _snap(%0)
    %6 = call _snap(%1)
    %7 = mul %6, 128.0 loose
    %9 = call _rsqrt_any(%7)
    %10 = mul -2.9995, %9 loose
    %11 = mul 2.7342753, %9 loose
    %12 = mul %11, %9 loose
    %13 = mul %12, %9 loose
    %14 = fma %4, %13, %10
    %15 = mul %7, 1.5 loose
    %16 = sub %15, %2 loose
    %17 = select 1.0, 0.0, %16
    branch %17, b1, b2
b1:
    jump b23
b2:
    %18 = mul %7, 256.0 loose
    %19 = mul %10, 0.0625 loose
    %20 = mul %13, 0.00024414063 loose
    %21 = fmag %4, %20, %19, %14, %14
    %22 = mul %18, 1.5 loose
    %23 = sub %22, %2 loose
    %24 = select 1.0, 0.0, %23
    branch %24, b3, b4
b3:
    jump b23
b4:
    %25 = mul %18, 256.0 loose
    %26 = mul %19, 0.0625 loose
    %27 = mul %20, 0.00024414063 loose
    %28 = fmag %4, %27, %26, %21, %21
    %29 = mul %25, 1.5 loose
    %30 = sub %29, %2 loose
    %31 = select 1.0, 0.0, %30
    branch %31, b5, b6
b5:
    jump b23
b6:
    %32 = mul %25, 256.0 loose
    %33 = mul %26, 0.0625 loose
    %34 = mul %27, 0.00024414063 loose
    %35 = fmag %4, %34, %33, %28, %28
    %36 = mul %32, 1.5 loose
    %37 = sub %36, %2 loose
    %38 = select 1.0, 0.0, %37
    branch %38, b7, b8
b7:
    jump b23
b8:
    %39 = mul %32, 256.0 loose
    %40 = mul %33, 0.0625 loose
    %41 = mul %34, 0.00024414063 loose
    %42 = fmag %4, %41, %40, %35, %35
    %43 = mul %39, 1.5 loose
    %44 = sub %43, %2 loose
    %45 = select 1.0, 0.0, %44
    branch %45, b9, b10
b9:
    jump b23
b10:
    %46 = mul %39, 256.0 loose
    %47 = mul %40, 0.0625 loose
    %48 = mul %41, 0.00024414063 loose
    %49 = fmag %4, %48, %47, %42, %42
    %50 = mul %46, 1.5 loose
    %51 = sub %50, %2 loose
    %52 = select 1.0, 0.0, %51
    branch %52, b11, b12
b11:
    jump b23
b12:
    %53 = mul %46, 256.0 loose
    %54 = mul %47, 0.0625 loose
    %55 = mul %48, 0.00024414063 loose
    %56 = fmag %4, %55, %54, %49, %49
    %57 = mul %53, 1.5 loose
    %58 = sub %57, %2 loose
    %59 = select 1.0, 0.0, %58
    branch %59, b13, b14
b13:
    jump b23
b14:
    %60 = mul %53, 256.0 loose
    %61 = mul %54, 0.0625 loose
    %62 = mul %55, 0.00024414063 loose
    %63 = fmag %4, %62, %61, %56, %56
    %64 = mul %60, 1.5 loose
    %65 = sub %64, %2 loose
    %66 = select 1.0, 0.0, %65
    branch %66, b15, b16
b15:
    jump b23
b16:
    %67 = mul %60, 256.0 loose
    %68 = mul %61, 0.0625 loose
    %69 = mul %62, 0.00024414063 loose
    %70 = fmag %4, %69, %68, %63, %63
    %71 = mul %67, 1.5 loose
    %72 = sub %71, %2 loose
    %73 = select 1.0, 0.0, %72
    branch %73, b17, b18
b17:
    jump b23
b18:
    %74 = mul %67, 256.0 loose
    %75 = mul %68, 0.0625 loose
    %76 = mul %69, 0.00024414063 loose
    %77 = fmag %4, %76, %75, %70, %70
    %78 = mul %74, 1.5 loose
    %79 = sub %78, %2 loose
    %80 = select 1.0, 0.0, %79
    branch %80, b19, b20
b19:
    jump b23
b20:
    %81 = mul %74, 256.0 loose
    %82 = mul %75, 0.0625 loose
    %83 = mul %76, 0.00024414063 loose
    %84 = fmag %4, %83, %82, %77, %77
    %85 = mul %81, 1.5 loose
    %86 = sub %85, %2 loose
    %87 = select 1.0, 0.0, %86
    branch %87, b21, b22
b21:
    jump b23
b22:
    %88 = mul %81, 256.0 loose
    %89 = mul %82, 0.0625 loose
    %90 = mul %83, 0.00024414063 loose
    %91 = fmag %4, %90, %89, %84, %84
    jump b23
b23:
    %92 = phi b1 %7, b3 %18, b5 %25, b7 %32, b9 %39, b11 %46, b13 %53, b15 %60, b17 %67, b19 %74, b21 %81, b22 %88
    %93 = phi b1 %10, b3 %19, b5 %26, b7 %33, b9 %40, b11 %47, b13 %54, b15 %61, b17 %68, b19 %75, b21 %82, b22 %89
    %94 = phi b1 %13, b3 %20, b5 %27, b7 %34, b9 %41, b11 %48, b13 %55, b15 %62, b17 %69, b19 %76, b21 %83, b22 %90
    %95 = phi b1 %14, b3 %21, b5 %28, b7 %35, b9 %42, b11 %49, b13 %56, b15 %63, b17 %70, b19 %77, b21 %84, b22 %91
    return %95
}

fn _split(x: 1, first: 1, last: 1, edge: 1) -> (1, 1, 1) precise library {
b0:
    %4 = sub %2, %1 loose
    %5 = sub %2, 127.0 loose
    %6 = select 1.0, 0.0, %5
    branch %6, b1, b2
b1:
    jump b3
b2:
    jump b3
b3:
    %7 = phi b1 2.0, b2 1.0
    %8 = add %4, %7 loose
    %9 = sub %8, 0.5 loose
    %10 = mul %9, 0.75 loose
    %12 = call _snap(%10)
    %13 = neg %12 loose
    %14 = sub %13, %1 loose
    %15 = select 0.0, 1.0, %14
    %16 = neg %1 loose
    %17 = select 1.0, 0.0, %16
    %18 = select %17, 0.0, %15
    %19 = neg %2 loose
    %20 = select 0.0, 1.0, %19
    %21 = select %20, 0.0, %18
    %22 = sub %12, %2 loose
    %23 = select 1.0, 0.0, %22
    %24 = select %23, 0.0, %21
    %25 = sub %8, 1.0
    %26 = abs %25
    %27 = select 0.0, 1.0, %26
    branch %27, b4, b5
b4:
    jump b9
b5:
    branch %24, b6, b7
b6:
    jump b8
b7:
    %28 = add %2, 1.0 loose
    %29 = sub %28, %12 loose
    jump b8
b8:
    %30 = phi b6 0.0, b7 %29
    jump b9
b9:
    %31 = phi b4 %1, b8 %30
    %33 = call _two_to(%31)
    %34 = mul %33, %3 loose
    %35 = sub %31, %1 loose
    %36 = select 1.0, 0.0, %35
    branch %36, b10, b11
b10:
    %37 = sub %34, %0 loose
    %38 = sub %31, %1 loose
    %40 = call _two_to(%38)
    %41 = mul %0, %40 loose
    %42 = select %41, %0, %37
    %43 = select %1, %31, %37
    jump b12
b11:
    jump b12
b12:
    %44 = phi b10 %42, b11 %0
    %45 = phi b10 %43, b11 %31
    %46 = mul %34, 0.99999994 loose
    %47 = mul %46, 1.8446744e19 loose
    %49, %50 = call _lower(%44, %45, %12, 64.0, %47, 5.421011e-20)
    %51 = mul %46, 4294967300.0 loose
    %53, %54 = call _lower(%49, %50, %12, 32.0, %51, 2.3283064e-10)
    %55 = mul %46, 65536.0 loose
    %57, %58 = call _lower(%53, %54, %12, 16.0, %55, 1.5258789e-5)
    %59 = mul %46, 256.0 loose
    %61, %62 = call _lower(%57, %58, %12, 8.0, %59, 0.00390625)
    %63 = mul %46, 16.0 loose
    %65, %66 = call _lower(%61, %62, %12, 4.0, %63, 0.0625)
    %67 = mul %46, 4.0 loose
    %69, %70 = call _lower(%65, %66, %12, 2.0, %67, 0.25)
    %71 = mul %46, 2.0 loose
    %73, %74 = call _lower(%69, %70, %12, 1.0, %71, 0.5)
    %75 = neg %31 loose
    %77 = call _two_to(%75)
    %78 = fma %73, %77, -1.0
    return %78, %74, %73
}

fn _split_above_one(x: 1) -> (1) caller library {
b0:
    %1 = fma %0, 1.5281426e-38, -2.1684043e-19
    %2 = select -1.1754944e-38, %1, %1
    return %2
}

fn _split_at_one(x: 1) -> (1) caller library {
b0:
    %1 = fma %0, %0, -1.45
    %2 = select -1.1754944e-38, %1, %1
    return %2
}

fn _split_for_log(x: 1, edge: 1) -> (1, 1, 1) caller library {
b0:
    %3, %4, %5 = range_of %0
    %7 = call _exponent_of(%3, %1)
    %8 = mul %4, 0.9999999 loose
    %10 = call _exponent_of(%8, %1)
    %11 = max %10, %7 loose
    %12 = min %7, 100.0 loose
    %13 = max %11, -100.0 loose
    %15, %16, %17 = call _split(%0, %12, %13, %1)
    %18 = sub %3, 0.0 loose
    %19 = select 1.0, 0.0, %18
    branch %19, b1, b2
b1:
    jump b3
b2:
    jump b3
b3:
    %20 = phi b1 1.0, b2 %17
    return %15, %16, %20
}

fn _split_in_eights(x: 1, sign: 1, first: 1, last: 1) -> (1, 1) precise library {
b0:
    %4 = sub %3, %2 loose
    %5 = mul %4, 0.5 loose
    %6 = sub %3, 41.0 loose
    %7 = select 1.0, 0.0, %6
    branch %7, b1, b2
b1:
    jump b3
b2:
    jump b3
b3:
    %8 = phi b1 -0.25, b2 0.25
    %9 = add %5, %8 loose
    %11 = call _round_small(%9)
    %12 = add %2, %11 loose
    %14 = call _two_to(%12)
    %15 = mul %1, %14 loose
    %16 = sub %12, %2 loose
    %17 = select 1.0, 0.0, %16
    branch %17, b4, b5
b4:
    %18 = sub %12, %2 loose
    %19 = mul 3.0, %18 loose
    %21 = call _two_to(%19)
    %22 = sub %2, %12 loose
    %24 = call _two_to(%22)
    %25 = mul 3.0, %12 loose
    %27 = call _two_to(%25)
    %28 = sub %27, %0 loose
    %29 = fmag %0, %21, 0.0, %0, %28
    %30 = fmag %15, %24, 0.0, %15, %28
    jump b6
b5:
    jump b6
b6:
    %31 = phi b4 %29, b5 %0
    %32 = phi b4 %30, b5 %15
    %33 = sub %3, %12 loose
    %34 = sub 32.0, %33 loose
    %35 = select 0.0, 1.0, %34
    branch %35, b7, b8
b7:
    %36 = add %12, 32.0 loose
    %37 = mul 3.0, %36 loose
    %39 = call _two_to(%37)
    %40 = sub %31, %39 loose
    %42 = call _two_to(-96.0)
    %44 = call _two_to(32.0)
    %45 = fmag %31, %42, 0.0, %31, %40
    %46 = fmag %32, %44, 0.0, %32, %40
    jump b9
b8:
    jump b9
b9:
    %47 = phi b7 %45, b8 %31
    %48 = phi b7 %46, b8 %32
    %49 = sub %3, %12 loose
    %50 = sub 16.0, %49 loose
    %51 = select 0.0, 1.0, %50
    branch %51, b10, b11
b10:
    %52 = add %12, 16.0 loose
    %53 = mul 3.0, %52 loose
    %55 = call _two_to(%53)
    %56 = sub %47, %55 loose
    %58 = call _two_to(-48.0)
    %60 = call _two_to(16.0)
    %61 = fmag %47, %58, 0.0, %47, %56
    %62 = fmag %48, %60, 0.0, %48, %56
    jump b12
b11:
    jump b12
b12:
    %63 = phi b10 %61, b11 %47
    %64 = phi b10 %62, b11 %48
    %65 = sub %3, %12 loose
    %66 = sub 8.0, %65 loose
    %67 = select 0.0, 1.0, %66
    branch %67, b13, b14
b13:
    %68 = add %12, 8.0 loose
    %69 = mul 3.0, %68 loose
    %71 = call _two_to(%69)
    %72 = sub %63, %71 loose
    %74 = call _two_to(-24.0)
    %76 = call _two_to(8.0)
    %77 = fmag %63, %74, 0.0, %63, %72
    %78 = fmag %64, %76, 0.0, %64, %72
    jump b15
b14:
    jump b15
b15:
    %79 = phi b13 %77, b14 %63
    %80 = phi b13 %78, b14 %64
    %81 = sub %3, %12 loose
    %82 = sub 4.0, %81 loose
    %83 = select 0.0, 1.0, %82
    branch %83, b16, b17
b16:
    %84 = add %12, 4.0 loose
    %85 = mul 3.0, %84 loose
    %87 = call _two_to(%85)
    %88 = sub %79, %87 loose
    %90 = call _two_to(-12.0)
    %92 = call _two_to(4.0)
    %93 = fmag %79, %90, 0.0, %79, %88
    %94 = fmag %80, %92, 0.0, %80, %88
    jump b18
b17:
    jump b18
b18:
    %95 = phi b16 %93, b17 %79
    %96 = phi b16 %94, b17 %80
    %97 = sub %3, %12 loose
    %98 = sub 2.0, %97 loose
    %99 = select 0.0, 1.0, %98
    branch %99, b19, b20
b19:
    %100 = add %12, 2.0 loose
    %101 = mul 3.0, %100 loose
    %103 = call _two_to(%101)
    %104 = sub %95, %103 loose
    %106 = call _two_to(-6.0)
    %108 = call _two_to(2.0)
    %109 = fmag %95, %106, 0.0, %95, %104
    %110 = fmag %96, %108, 0.0, %96, %104
    jump b21
b20:
    jump b21
b21:
    %111 = phi b19 %109, b20 %95
    %112 = phi b19 %110, b20 %96
    %113 = sub %3, %12 loose
    %114 = sub 1.0, %113 loose
    %115 = select 0.0, 1.0, %114
    branch %115, b22, b23
b22:
    %116 = add %12, 1.0 loose
    %117 = mul 3.0, %116 loose
    %119 = call _two_to(%117)
    %120 = sub %111, %119 loose
    %122 = call _two_to(-3.0)
    %124 = call _two_to(1.0)
    %125 = fmag %111, %122, 0.0, %111, %120
    %126 = fmag %112, %124, 0.0, %112, %120
    jump b24
b23:
    jump b24
b24:
    %127 = phi b22 %125, b23 %111
    %128 = phi b22 %126, b23 %112
    %129 = mul -3.0, %12 loose
    %131 = call _two_to(%129)
    %132 = mul %127, %131 loose
    return %132, %128
}

fn _sqrt_any(x: 1) -> (1) caller library {
b0:
    %1 = sub %0, 3.4028235e38 loose
    %2 = select 0.0, 1.0, %1
    branch %2, b1, b2
b1:
    %4 = call _rsqrt_any(%0)
    %5 = mul %0, %4 loose
    jump b3
b2:
    jump b3
b3:
    %6 = phi b1 %5, b2 %0
    return %6
}

fn _sqrt_slope(x: 1, _root: 1) -> (1) caller library {
b0:
    %3 = call rsqrt(%0)
    %4 = mul 0.5, %3 loose
    return %4
}

fn _square_scaled(p: 1, near: 1) -> (1) caller library {
b0:
    %3 = call _snap(%1)
    %4 = fmag %0, %3, 0.0, %1, %3
    %5 = mul %4, %4 loose
    return %5
}

fn _step_down(near: 1, x: 1) -> (1) precise library {
b0:
    %2 = sub %0, %1 loose
    %3 = fmag %0, 1.0, -1.0, %0, %2
    return %3
}

fn _step_error(_x: 1, _y: 1) -> (1) caller library {
b0:
    return 1e-5
}

fn _step_up(near: 1, x: 1) -> (1) precise library {
b0:
    %2 = sub %1, %0 loose
    %3 = fmag %0, 1.0, 1.0, %0, %2
    return %3
}

fn _tan_slope(_x: 1, y: 1) -> (1) caller library {
b0:
    %2 = fma %1, %1, 1.0
    return %2
}

fn _tanh_slope(_x: 1, y: 1) -> (1) caller library {
b0:
    %2 = neg %1 loose
    %3 = fma %1, %2, 1.0
    return %3
}

fn _trunc_any(x: 1) -> (1) precise library {
b0:
    %1 = fmag 1.0, -1.0, 0.0, 1.0, %0
    %2 = fma %1, 16777216.0, %0
    %3 = fma %1, 0.49999997, %0
    %4 = sub %3, %2 loose
    %5 = add %4, %2 loose
    return %5
}

fn _two_to(k: 1) -> (1) caller library {
b0:
    %1 = sub %0, 0.0
    %2 = abs %1
    %3 = select 0.0, 1.0, %2
    branch %3, b1, b2
b1:
    jump b3
b2:
    %5 = call _exp2_any(%0)
    jump b3
b3:
    %6 = phi b1 1.0, b2 %5
    return %6
}

fn _wave_error(x: 1, _y: 1) -> (1) caller library {
b0:
    %3 = call abs(%0)
    %4 = sub %3, 10000.0 loose
    %5 = select 1.0, 0.0, %4
    branch %5, b1, b2
b1:
    jump b3
b2:
    jump b3
b3:
    %6 = phi b1 2.0, b2 6e-7
    return %6
}

fn _whole_power(x: 1, exponent: 1) -> (1) caller library {
b0:
    %2 = fma %1, 0.5, -0.25
    %4 = call _round_small(%2)
    %5 = mul 2.0, %4 loose
    %6 = sub %1, %5 loose
    %7 = select 1.0, 0.0, %6
    branch %7, b1, b2
b1:
    %8 = mul 1.0, %0 loose
    jump b3
b2:
    jump b3
b3:
    %9 = phi b1 %8, b2 1.0
    %10 = sub %4, 0.0
    %11 = abs %10
    %12 = select 0.0, 1.0, %11
    branch %12, b4, b5
b4:
    jump b51
b5:
    %13 = mul %0, %0 loose
    %14 = fma %4, 0.5, -0.25
    %16 = call _round_small(%14)
    %17 = mul 2.0, %16 loose
    %18 = sub %4, %17 loose
    %19 = select 1.0, 0.0, %18
    branch %19, b6, b7
b6:
    %20 = mul %9, %13 loose
    jump b8
b7:
    jump b8
b8:
    %21 = phi b6 %20, b7 %9
    %22 = sub %16, 0.0
    %23 = abs %22
    %24 = select 0.0, 1.0, %23
    branch %24, b9, b10
b9:
    jump b51
b10:
    %25 = mul %13, %13 loose
    %26 = fma %16, 0.5, -0.25
    %28 = call _round_small(%26)
    %29 = mul 2.0, %28 loose
    %30 = sub %16, %29 loose
    %31 = select 1.0, 0.0, %30
    branch %31, b11, b12
b11:
    %32 = mul %21, %25 loose
    jump b13
b12:
    jump b13
b13:
    %33 = phi b11 %32, b12 %21
    %34 = sub %28, 0.0
    %35 = abs %34
    %36 = select 0.0, 1.0, %35
    branch %36, b14, b15
b14:
    jump b51
b15:
    %37 = mul %25, %25 loose
    %38 = fma %28, 0.5, -0.25
    %40 = call _round_small(%38)
    %41 = mul 2.0, %40 loose
    %42 = sub %28, %41 loose
    %43 = select 1.0, 0.0, %42
    branch %43, b16, b17
b16:
    %44 = mul %33, %37 loose
    jump b18
b17:
    jump b18
b18:
    %45 = phi b16 %44, b17 %33
    %46 = sub %40, 0.0
    %47 = abs %46
    %48 = select 0.0, 1.0, %47
    branch %48, b19, b20
b19:
    jump b51
b20:
    %49 = mul %37, %37 loose
    %50 = fma %40, 0.5, -0.25
    %52 = call _round_small(%50)
    %53 = mul 2.0, %52 loose
    %54 = sub %40, %53 loose
    %55 = select 1.0, 0.0, %54
    branch %55, b21, b22
b21:
    %56 = mul %45, %49 loose
    jump b23
b22:
    jump b23
b23:
    %57 = phi b21 %56, b22 %45
    %58 = sub %52, 0.0
    %59 = abs %58
    %60 = select 0.0, 1.0, %59
    branch %60, b24, b25
b24:
    jump b51
b25:
    %61 = mul %49, %49 loose
    %62 = fma %52, 0.5, -0.25
    %64 = call _round_small(%62)
    %65 = mul 2.0, %64 loose
    %66 = sub %52, %65 loose
    %67 = select 1.0, 0.0, %66
    branch %67, b26, b27
b26:
    %68 = mul %57, %61 loose
    jump b28
b27:
    jump b28
b28:
    %69 = phi b26 %68, b27 %57
    %70 = sub %64, 0.0
    %71 = abs %70
    %72 = select 0.0, 1.0, %71
    branch %72, b29, b30
b29:
    jump b51
b30:
    %73 = mul %61, %61 loose
    %74 = fma %64, 0.5, -0.25
    %76 = call _round_small(%74)
    %77 = mul 2.0, %76 loose
    %78 = sub %64, %77 loose
    %79 = select 1.0, 0.0, %78
    branch %79, b31, b32
b31:
    %80 = mul %69, %73 loose
    jump b33
b32:
    jump b33
b33:
    %81 = phi b31 %80, b32 %69
    %82 = sub %76, 0.0
    %83 = abs %82
    %84 = select 0.0, 1.0, %83
    branch %84, b34, b35
b34:
    jump b51
b35:
    %85 = mul %73, %73 loose
    %86 = fma %76, 0.5, -0.25
    %88 = call _round_small(%86)
    %89 = mul 2.0, %88 loose
    %90 = sub %76, %89 loose
    %91 = select 1.0, 0.0, %90
    branch %91, b36, b37
b36:
    %92 = mul %81, %85 loose
    jump b38
b37:
    jump b38
b38:
    %93 = phi b36 %92, b37 %81
    %94 = sub %88, 0.0
    %95 = abs %94
    %96 = select 0.0, 1.0, %95
    branch %96, b39, b40
b39:
    jump b51
b40:
    %97 = mul %85, %85 loose
    %98 = fma %88, 0.5, -0.25
    %100 = call _round_small(%98)
    %101 = mul 2.0, %100 loose
    %102 = sub %88, %101 loose
    %103 = select 1.0, 0.0, %102
    branch %103, b41, b42
b41:
    %104 = mul %93, %97 loose
    jump b43
b42:
    jump b43
b43:
    %105 = phi b41 %104, b42 %93
    %106 = sub %100, 0.0
    %107 = abs %106
    %108 = select 0.0, 1.0, %107
    branch %108, b44, b45
b44:
    jump b51
b45:
    %109 = mul %97, %97 loose
    %110 = fma %100, 0.5, -0.25
    %112 = call _round_small(%110)
    %113 = mul 2.0, %112 loose
    %114 = sub %100, %113 loose
    %115 = select 1.0, 0.0, %114
    branch %115, b46, b47
b46:
    %116 = mul %105, %109 loose
    jump b48
b47:
    jump b48
b48:
    %117 = phi b46 %116, b47 %105
    %118 = sub %112, 0.0
    %119 = abs %118
    %120 = select 0.0, 1.0, %119
    branch %120, b49, b50
b49:
    jump b51
b50:
    %121 = mul %109, %109 loose
    jump b51
b51:
    %122 = phi b4 %9, b9 %21, b14 %33, b19 %45, b24 %57, b29 %69, b34 %81, b39 %93, b44 %105, b49 %117, b50 %117
    %123 = phi b4 %0, b9 %13, b14 %25, b19 %37, b24 %49, b29 %61, b34 %73, b39 %85, b44 %97, b49 %109, b50 %121
    %124 = phi b4 %1, b9 %4, b14 %16, b19 %28, b24 %40, b29 %52, b34 %64, b39 %76, b44 %88, b49 %100, b50 %112
    return %122
}

fn _widen(guess: 1, x: 1, reaches_top: 1) -> (1) caller library {
b0:
    %3 = select 1.0, 0.0, %2
    %5 = call _lower_top(%0, %1, %3)
    %6 = fma %5, %1, 1.5576793e-19
    %7 = fmag %5, 1.1355303e19, 0.0, %5, %6
    return %7
}

fn _within(y: 1, low: 1, high: 1) -> (1) caller library {
b0:
    %3 = sub inf, %1 loose
    %4 = select %1, -inf, %3
    %5 = add inf, %2 loose
    %6 = select %2, inf, %5
    %7 = assume %0, %4, %6
    return %7
}

fn abs(x: 1) -> (1) caller library {
b0:
    %1 = abs %0
    return %1
}

fn acos(x: 1) -> (1) caller library routine(monotone falling, native acos, domain _is_sine, derivative _acos_slope, error _angle_error) {
b0:
    %2, %3 = call _acos_factors(%0)
    %4 = mul %2, %3
    %5 = neg %0 loose
    %6 = fmag %4, -1.0, 3.1415927, %4, %5
    %7 = assume %6, 0.0, 3.1415927
    return %7
}

fn acosh(x: 1) -> (1) precise library routine(monotone rising, domain _is_from_one, derivative _acosh_slope, error _logarithm_error) {
b0:
    %2 = call max(%0, 1.0)
    %4 = call min(%2, 4096.0)
    %5 = sub %4, 1.0 loose
    %6 = add %4, 1.0 loose
    %7 = mul %5, %6 loose
    %9 = call sqrt(%7)
    %10 = sub %0, 4096.0 loose
    %11 = select %0, %9, %10
    %13 = call _log_of_sum(%0, %11)
    %14 = sub %0, 1.0 loose
    %15 = select %13, 0.0, %14
    return %15
}

fn asin(x: 1) -> (1) precise library routine(monotone rising, native asin, domain _is_sine, derivative _asin_slope, error _angle_error) {
b0:
    %2, %3 = call _acos_factors(%0)
    %4 = fma %2, %3, -1.5707964
    %5 = fmag %4, -1.0, 0.0, %4, %0
    %7 = call _is_hurried(%0)
    %8 = select 0.0, 1.0, %7
    %10 = call _extent(%0)
    %11 = sub 0.25, %10 loose
    %12 = select 1.0, 0.0, %11
    %13 = select 1.0, %12, %8
    branch %13, b1, b2
b1:
    %15 = call _near_zero(%0, 0.25, 0.07908293, 0.16658631, %5)
    jump b3
b2:
    jump b3
b3:
    %16 = phi b1 %15, b2 %5
    %17 = assume %16, -1.5707964, 1.5707964
    return %17
}

fn asinh(x: 1) -> (1) precise library routine(monotone rising, derivative _asinh_slope, error _few_ulp) {
b0:
    %2 = call abs(%0)
    %4 = call min(%2, 4096.0)
    %5 = fma %4, %4, 1.0
    %7 = call sqrt(%5)
    %9 = call max(%7, %2)
    %11 = call _log_of_sum(%2, %9)
    %12 = mul %0, %0 loose
    %13 = fma %12, 0.020121986, -0.042699333
    %14 = fma %13, %12, 0.07484759
    %15 = fma %14, %12, -0.16666289
    %16 = mul %15, %12 loose
    %17 = neg %0 loose
    %18 = fmag %11, -1.0, 0.0, %11, %17
    %19 = sub 0.25, %12 loose
    %20 = fmag %16, %0, %0, %18, %19
    return %20
}

fn atan(x: 1) -> (1) precise library routine(monotone rising, native atan, derivative _atan_slope, error _angle_error) {
b0:
    %2 = call _extent(%0)
    %3 = sub %2, 1.0 loose
    %4 = select 0.0, 1.0, %3
    branch %4, b1, b2
b1:
    %6 = call _atan_ratio(%0, 1.0)
    %7 = mul %6, %0 loose
    %9 = call _signed_within(%7, %0, 0.7854)
    jump b3
b2:
    %10 = fma %0, %0, -1.0
    %11 = select -1.5707964, 0.0, %10
    %12 = fmag %11, -1.0, 0.0, %11, %0
    %13 = mul %12, -5.9691814e-8 loose
    %14 = fma %13, %0, 0.00038405604
    %15 = fmag %13, 4096.0, 0.0, %13, %14
    %16 = fma %15, %0, 0.024579586
    %17 = fmag %15, 64.0, 0.0, %15, %16
    %18 = fma %17, %0, 0.19663669
    %19 = fmag %17, 8.0, 0.0, %17, %18
    %20 = fma %19, %0, 0.55617255
    %21 = fmag %19, 2.828427, 0.0, %19, %20
    %22 = fma %21, %0, 2.129266
    %23 = fmag %21, %22, 0.0, %21, %22
    %24 = fma %23, %0, 2.008355
    %25 = fmag %23, %24, 0.0, %23, %22
    %26 = fma %25, %0, 1.5000262
    %27 = fmag %26, %26, 0.74997383, 0.0, %22
    %28 = fmag %25, %27, 0.0, %0, %10
    %30 = call _atan_ratio(%28, 1.0)
    %31 = fma %30, %28, %12
    %33 = call _signed_within(%31, %0, 1.570797)
    jump b3
b3:
    %34 = phi b1 %9, b2 %33
    return %34
}

fn atan2(y: 1, x: 1) -> (1) precise library routine(native atan2, derivative _atan2_slopes) {
b0:
    %2 = neg %1 loose
    %3 = neg %0 loose
    %4 = fmag %1, -1.0, 0.0, %1, %2
    %5 = fmag %0, -1.0, 0.0, %0, %3
    %6 = sub %5, %4 loose
    %7 = select %4, %5, %6
    %9 = call abs(%1)
    %11 = call abs(%0)
    %13 = call max(%9, %11)
    %15, %16, %17 = range_of %13
    %18 = fmag %6, 1.0, %4, %4, %6
    %20 = call _extent(%1)
    %21 = sub %20, 1e30 loose
    %22 = select 1.0, 0.0, %21
    branch %22, b1, b2
b1:
    jump b3
b2:
    %23 = min %16, 8.507059e37 loose
    jump b3
b3:
    %24 = phi b1 %16, b2 %23
    %26 = call _negative_share(%7, %18, %15, %24)
    %28 = call _atan_ratio(%26, -1.0)
    %29 = mul %28, %26 loose
    %30 = fmag %29, -1.0, 1.5707964, %29, %6
    %31 = fmag %30, -1.0, 3.1415927, %30, %2
    %33, %34, %35 = range_of %0
    %36 = fmag %31, -1.0, 0.0, %31, %3
    %37 = neg %33 loose
    %38 = select 1.0, 0.0, %37
    branch %38, b4, b5
b4:
    jump b6
b5:
    jump b6
b6:
    %39 = phi b4 -3.1415927, b5 0.0
    %40 = neg %34 loose
    %41 = select 1.0, 0.0, %40
    branch %41, b7, b8
b7:
    jump b9
b8:
    jump b9
b9:
    %42 = phi b7 0.0, b8 3.1415927
    %44 = call _within(%36, %39, %42)
    return %44
}

fn atanh(x: 1) -> (1) precise library routine(monotone rising, domain _is_below_one, derivative _atanh_slope, error _few_ulp) {
b0:
    %2 = call abs(%0)
    %3 = sub 1.0, %2 loose
    %4 = add 1.0, %2 loose
    %5 = assume %4, 1.0, 2.0
    %7 = call log(%5)
    %9 = call max(%3, 5.9604645e-8)
    %11 = call min(%9, 0.5)
    %13 = call log(%11)
    %14 = sub %7, %13 loose
    %15 = fmag %14, 0.5, 0.0, inf, %3
    %16 = mul %0, %0 loose
    %17 = fma %16, 0.18173926, 0.08243753
    %18 = fma %17, %16, 0.14669132
    %19 = fma %18, %16, 0.19978218
    %20 = fma %19, %16, 0.3333373
    %21 = mul %20, %16 loose
    %22 = neg %0 loose
    %23 = fmag %15, -1.0, 0.0, %15, %22
    %24 = sub 0.25, %16 loose
    %25 = fmag %21, %0, %0, %23, %24
    return %25
}

fn cbrt(x: 1) -> (1) precise library routine(monotone rising, derivative _cbrt_slope, error _few_ulp) {
b0:
    %2, %3, %4 = range_of %0
    %6 = call _extent(%0)
    %7 = max %6, 1.1754944e-38 loose
    %8 = neg %2 loose
    %9 = select 0.0, 1.0, %8
    branch %9, b1, b2
b1:
    jump b3
b2:
    %10 = select 1.0, -1.0, %0
    jump b3
b3:
    %11 = phi b1 1.0, b2 %10
    %12 = min %4, %7 loose
    %14 = call _eights_in(%12)
    %15 = mul %0, %11 loose
    %17 = call _eights_in(%7)
    %19, %20 = call _split_in_eights(%15, %11, %14, %17)
    %21 = fma %19, 0.009521139, -0.13616236
    %22 = fma %21, %19, 0.89946645
    %24 = call _is_hurried(%0)
    %25 = select 0.0, 1.0, %24
    branch %25, b4, b5
b4:
    %26 = fma %19, -0.002047932, 0.036940098
    %27 = fma %26, %19, -0.23955381
    %28 = fma %27, %19, 0.9977823
    jump b6
b5:
    jump b6
b6:
    %29 = phi b4 %28, b5 %22
    %30 = phi b4 -0.9189198, b5 -0.9209593
    %31 = phi b4 1.0844234, b5 1.0828168
    %32 = mul %29, %29 loose
    %33 = mul %29, %19 loose
    %34 = fma %32, %33, %30
    %35 = fma %34, %34, %31
    %36 = mul %29, %35 loose
    %37 = mul %36, %36 loose
    %38 = mul %19, %37 loose
    %39 = mul %38, %38 loose
    %40 = neg %19 loose
    %41 = fma %39, %38, %40
    %42 = mul %36, %36 loose
    %43 = mul %42, -0.33333334 loose
    %44 = fma %41, %43, %38
    %45 = sub %3, 3.4028235e38 loose
    %46 = select 0.0, 1.0, %45
    %47 = sub -3.4028235e38, %2 loose
    %48 = select 0.0, 1.0, %47
    %49 = select %48, 0.0, %46
    branch %49, b7, b8
b7:
    jump b9
b8:
    jump b9
b9:
    %50 = phi b7 1.0, b8 %44
    %51 = fmag %44, %20, 0.0, %0, %50
    %52 = sub %7, 3.4028235e38 loose
    %53 = select 1.0, 0.0, %52
    branch %53, b10, b11
b10:
    jump b12
b11:
    %55 = call _eights_in(%7)
    %56 = add %55, 1.0 loose
    %58 = call _two_to(%56)
    jump b12
b12:
    %59 = phi b10 %7, b11 %58
    %60 = sub %2, 1.1754944e-38 loose
    %61 = select 1.0, 0.0, %60
    branch %61, b13, b14
b13:
    %63 = call _eights_in(%2)
    %65 = call _two_to(%63)
    %66 = mul %65, 0.9999 loose
    %67 = mul %59, 1.0001 loose
    %69 = call _within(%51, %66, %67)
    jump b15
b14:
    %70 = mul %59, 1.0001 loose
    %72 = call _signed_within(%51, %0, %70)
    jump b15
b15:
    %73 = phi b13 %69, b14 %72
    return %73
}

fn ceil(x: 1) -> (1) caller library routine(monotone rising, shape steps, native ceil) {
b0:
    %2, %3, %4 = range_of %0
    %6 = call _ceil_any(%2)
    %8 = call _ceil_any(%3)
    %9 = sub %6, %8 loose
    %10 = sub %9, -1.0 loose
    %11 = select 1.0, 0.0, %10
    branch %11, b1, b2
b1:
    jump b6
b2:
    %13 = call _extent(%0)
    %14 = sub %13, 4194304.0 loose
    %15 = select 0.0, 1.0, %14
    branch %15, b3, b4
b3:
    %17 = call _round_small(%0)
    %19 = call _step_up(%17, %0)
    jump b5
b4:
    %21 = call _ceil_any(%0)
    jump b5
b5:
    %22 = phi b3 %19, b4 %21
    %24 = call _within(%22, %6, %8)
    jump b6
b6:
    %25 = phi b1 %6, b5 %24
    return %25
}

fn clamp(x: 1, low: 1, high: 1) -> (1) caller library {
b0:
    %4 = call _at_least(%0, %1)
    %5 = min %4, %2 loose
    return %5
}

fn cos(x: 1) -> (1) caller library routine(meaning cosine, native cos, domain _is_angle, derivative _cos_slope, error _wave_error, cheaper _cheaper_cos) {
b0:
    %2 = call _extent(%0)
    %3 = sub %2, 1.58 loose
    %4 = select 0.0, 1.0, %3
    branch %4, b1, b2
b1:
    %6 = call _cos_quarter(%0)
    %8 = call _cos_quarter(%2)
    %9 = sub %8, 1e-6 loose
    %10 = assume %6, %9, 1.0
    jump b7
b2:
    %12 = call _is_hurried(%0)
    %13 = select 0.0, 1.0, %12
    branch %13, b3, b4
b3:
    %15 = call _reduce(%0)
    %16 = mul %15, %15
    %17 = fma %16, 9.164382e-8, -2.1666587e-5
    %18 = fma %17, %16, 0.002604078
    %19 = fma %18, %16, -0.12499993
    %20 = fma %19, %16, 1.0
    %21 = mul %20, 2.0
    %22 = fma %20, %21, -1.0
    %23 = assume %22, -1.0, 1.0
    jump b7
b4:
    %24 = sub %2, 3.142 loose
    %25 = select 0.0, 1.0, %24
    branch %25, b5, b6
b5:
    %27 = call _cos_from_half(%0, 1.291382e-7, -3.0633866e-5, 0.0036826867, -0.17677654)
    jump b7
b6:
    %29 = call _reduce_briefly(%0)
    %31 = call _cos_from_half(%29, 0.0018900769, -0.040763397, 0.4455302, -1.9443785)
    jump b7
b7:
    %32 = phi b1 %10, b3 %23, b5 %27, b6 %31
    return %32
}

fn cosh(x: 1) -> (1) precise library routine(native cosh, derivative _cosh_slope, error _few_ulp) {
b0:
    %2, %3 = call _half_exponentials(%0)
    %4 = add %2, %3 loose
    %5 = assume %4, 0.9999, inf
    return %5
}

fn degrees(angle: 1) -> (1) caller library {
b0:
    %1 = mul %0, 57.29578 loose
    return %1
}

fn distance(a: 1, b: 1) -> (1) caller library {
b0:
    %2 = sub %0, %1 loose
    %4 = call length(%2)
    return %4
}

fn div(a: 1, b: 1) -> (1) caller library routine(meaning quotient, native div, domain _has_divisor, derivative _div_slopes, error _quotient_error) {
b0:
    %3, %4, %5 = range_of %1
    %6 = sub %3, %4
    %7 = abs %6
    %8 = select 0.0, 1.0, %7
    %10 = call abs(%3)
    %11 = sub %10, 1e-30 loose
    %12 = select 1.0, 0.0, %11
    %13 = select %12, 0.0, %8
    %15 = call abs(%3)
    %16 = sub 1e20, %15 loose
    %17 = select 1.0, 0.0, %16
    %18 = select %17, 0.0, %13
    branch %18, b1, b2
b1:
    %20 = call _divide_by_constant(%0, %3)
    jump b5
b2:
    %21 = sub %5, 0.0 loose
    %22 = select 1.0, 0.0, %21
    %23 = sub 1.1754944e-38, %5 loose
    %24 = select 1.0, 0.0, %23
    %25 = select %24, 0.0, %22
    %27 = call _extent(%0)
    %29 = call _extent(%1)
    %30 = max %27, %29 loose
    %31 = sub 1e30, %30 loose
    %32 = select 1.0, 0.0, %31
    %33 = select %32, 0.0, %25
    branch %33, b3, b4
b3:
    %34 = mul %0, 16777216.0
    %35 = mul %1, 16777216.0
    %37 = call _divide(%34, %35)
    jump b5
b4:
    %39 = call _divide(%0, %1)
    jump b5
b5:
    %40 = phi b1 %20, b3 %37, b4 %39
    return %40
}

fn exp(x: 1) -> (1) caller library routine(meaning exponential, monotone rising, native exp, derivative _exp_slope, error _exponential_error) {
b0:
    %2 = call _is_hurried(%0)
    %3 = select 0.0, 1.0, %2
    branch %3, b1, b2
b1:
    %5 = call _scaled_exp(%0, 0.0)
    jump b3
b2:
    %6 = mul %0, 1.442695 loose
    %8, %9, %10 = range_of %6
    %12, %13, %14 = call _reduce_exponent(%0, 1.442695, %8, %9)
    %15 = fma %12, 0.6931472, %0
    %16 = mul 2.1816068e-5, %14 loose
    %17 = mul 0.00026168962, %14 loose
    %18 = fma %15, %16, %17
    %19 = mul 0.0026041232, %14 loose
    %20 = fma %18, %15, %19
    %21 = mul 0.020833045, %14 loose
    %22 = fma %20, %15, %21
    %23 = mul 0.12500003, %14 loose
    %24 = fma %22, %15, %23
    %25 = mul 0.5, %14 loose
    %26 = fma %24, %15, %25
    %27 = fma %26, %15, %14
    %29 = call _square_scaled(%27, %13)
    %31 = call _bound_power(%29, %8, %9)
    jump b3
b3:
    %32 = phi b1 %5, b2 %31
    return %32
}

fn exp2(x: 1) -> (1) caller library routine(meaning binary_exponential, monotone rising, native exp2, derivative _exp2_slope, error _exponential_error) {
b0:
    %2 = call _exp2_of_product(%0, 1.0)
    return %2
}

fn floor(x: 1) -> (1) caller library routine(monotone rising, shape steps, native floor) {
b0:
    %2, %3, %4 = range_of %0
    %6 = call _floor_any(%2)
    %8 = call _floor_any(%3)
    %9 = sub %6, %8 loose
    %10 = sub %9, -1.0 loose
    %11 = select 1.0, 0.0, %10
    branch %11, b1, b2
b1:
    jump b8
b2:
    %13 = call _extent(%0)
    %14 = sub %13, 4194304.0 loose
    %15 = select 0.0, 1.0, %14
    branch %15, b3, b4
b3:
    %17 = call _round_small(%0)
    %19 = call _step_down(%17, %0)
    %20 = assume %19, %6, %8
    jump b8
b4:
    %21 = neg %2 loose
    %22 = select 0.0, 1.0, %21
    %23 = sub %3, 3.4028235e38 loose
    %24 = select 0.0, 1.0, %23
    %25 = select %24, 0.0, %22
    branch %25, b5, b6
b5:
    %27 = call _floor_positive(%0)
    jump b7
b6:
    %29 = call _floor_any(%0)
    jump b7
b7:
    %30 = phi b5 %27, b6 %29
    %32 = call _within(%30, %6, %8)
    jump b8
b8:
    %33 = phi b1 %6, b3 %20, b7 %32
    return %33
}

fn fract(x: 1) -> (1) precise library routine(shape teeth, native fract, derivative _fract_slope) {
b0:
    %2, %3, %4 = range_of %0
    %6 = call _extent(%0)
    %7 = sub %6, 4194304.0 loose
    %8 = select 0.0, 1.0, %7
    %9 = neg %2 loose
    %10 = select 0.0, 1.0, %9
    %11 = sub %3, 3.4028235e38 loose
    %12 = select 0.0, 1.0, %11
    %13 = select %12, 0.0, %10
    %14 = select 1.0, %13, %8
    branch %14, b1, b2
b1:
    %16 = call floor(%0)
    %17 = sub %0, %16 loose
    %18 = assume %17, 0.0, 1.0
    jump b3
b2:
    %19 = fma %0, -0.99999994, 16777215.0
    %20 = add %19, %0 loose
    %21 = sub %20, %19 loose
    %22 = fmag %0, -1.0, %21, 0.0, %19
    %23 = neg %22 loose
    %24 = fmag %23, 1.0, 1.0, %23, %22
    %25 = assume %24, 0.0, 1.0
    jump b3
b3:
    %26 = phi b1 %18, b2 %25
    return %26
}

fn frexp(x: 1) -> (1, 1) caller library {
b0:
    %2 = call _fraction(%0)
    %4 = call _exponent(%0)
    return %2, %4
}

fn gelu(x: 1) -> (1) caller library routine(derivative _gelu_slope, error _gelu_error) {
b0:
    %1 = fma %0, 1.8980325, 3.4335406
    %2 = fmag %1, -1.0, 6.8670917, %1, %0
    %3 = fma %2, 0.0041499003, -0.0025189496
    %4 = fma %3, %2, -0.2127772
    %5 = fma %4, %4, 0.06800787
    %6 = fma %5, %2, 0.4168783
    %7 = fma %6, %6, 0.33072096
    %8 = fma %7, %7, -0.3278787
    %9 = fmag %8, %7, 0.07226375, 0.0, %6
    %10 = fmag %9, -1.0, 1.0, %9, %0
    %11 = assume %10, -1e-5, 1.00001
    %12 = mul %11, %0 loose
    %13 = assume %12, -0.1701, inf
    return %13
}

fn inverseSqrt(x: 1) -> (1) caller library {
b0:
    %2 = call rsqrt(%0)
    return %2
}

fn ldexp(x: 1, exponent: 1) -> (1) precise library routine(derivative _ldexp_slopes) {
b0:
    %3, %4, %5 = range_of %1
    %6 = sub %3, %4
    %7 = abs %6
    %8 = select 0.0, 1.0, %7
    %10 = call abs(%3)
    %11 = sub %10, 126.0 loose
    %12 = select 0.0, 1.0, %11
    %13 = select %12, 0.0, %8
    branch %13, b1, b2
b1:
    %15 = call _exp2_any(%3)
    %16 = mul %0, %15 loose
    jump b3
b2:
    %17 = mul %1, 0.5 loose
    %19 = call trunc(%17)
    %20 = mul -2.0, %19 loose
    %21 = add %1, %20 loose
    %23 = call _near_power(%20)
    %25 = call _snap(%23)
    %26 = fma %21, 0.25, 0.75
    %27 = fma %26, %21, 1.0
    %28 = mul %0, %27 loose
    %29 = mul %28, %25 loose
    %30 = mul %29, %25 loose
    jump b3
b3:
    %31 = phi b1 %16, b2 %30
    return %31
}

fn length(x: 1) -> (1) caller library {
b0:
    %2 = call abs(%0)
    return %2
}

fn log(x: 1) -> (1) precise library routine(meaning logarithm, monotone rising, native log, domain _is_positive, derivative _log_slope, error _logarithm_error, cheaper _cheaper_log) {
b0:
    %2, %3, %4 = range_of %0
    %6 = call _is_hurried(%0)
    %7 = select 0.0, 1.0, %6
    branch %7, b1, b2
b1:
    %9, %10, %11 = call _split_for_log(%0, 0.70710677)
    %13 = call _log_near_one(%9)
    %15 = call _negative_infinity(%9)
    %16 = fmag %10, 0.6931472, %13, %15, %11
    %18 = call _bound_log(%16, %2, %3, 0.6931472)
    jump b6
b2:
    %20, %21, %22 = call _split_for_log(%0, 1.0)
    %23 = fma %20, -0.006452504, 0.036084116
    %24 = fma %23, %20, -0.095321886
    %25 = fma %24, %20, 0.1676474
    %26 = fma %25, %20, -0.24073061
    %27 = fma %26, %20, 0.33179817
    %28 = fma %27, %20, -0.49987397
    %29 = fma %28, %20, 0.9999964
    %30 = mul %29, %20 loose
    %31 = sub %3, 3.4028235e38 loose
    %32 = select 0.0, 1.0, %31
    branch %32, b3, b4
b3:
    jump b5
b4:
    jump b5
b5:
    %33 = phi b3 1.0, b4 %29
    %34 = fmag %21, 0.6931472, %30, %20, %33
    %36 = call _bound_log(%34, %2, %3, 0.6931472)
    jump b6
b6:
    %37 = phi b1 %18, b5 %36
    return %37
}

fn log10(x: 1) -> (1) caller library routine(monotone rising, domain _is_positive, derivative _log10_slope, error _logarithm_error) {
b0:
    %2 = call _is_hurried(%0)
    branch %2, b1, b2
b1:
    %4 = call log2(%0)
    %5 = mul %4, 0.30103 loose
    jump b3
b2:
    %7, %8, %9 = range_of %0
    %11, %12, %13 = call _split_for_log(%0, 0.70710677)
    %15 = call _log_near_one(%11)
    %16 = mul %12, -1.4320989e-8
    %17 = fma %15, 0.4342945, %16
    %19 = call _negative_infinity(%11)
    %20 = fmag %12, 0.30103, %17, %19, %13
    %22 = call _bound_log(%20, %7, %8, 0.30103)
    jump b3
b3:
    %23 = phi b1 %5, b2 %22
    return %23
}

fn log2(x: 1) -> (1) caller library routine(meaning binary_logarithm, monotone rising, native log2, domain _is_positive, derivative _log2_slope, error _logarithm_error, cheaper _cheaper_log2) {
b0:
    %2 = call _is_hurried(%0)
    branch %2, b1, b2
b1:
    jump b3
b2:
    jump b3
b3:
    %3 = phi b1 0.0, b2 1.0
    %5 = call _log2(%0, %3)
    return %5
}

fn max(a: 1, b: 1) -> (1) caller library {
b0:
    %2 = max %0, %1 loose
    return %2
}

fn min(a: 1, b: 1) -> (1) caller library {
b0:
    %2 = min %0, %1 loose
    return %2
}

fn mix(a: 1, b: 1, t: 1) -> (1) caller library {
b0:
    %4 = call _blend(%0, %1, %2)
    %6, %7, %8 = range_of %2
    %9 = neg %6 loose
    %10 = select 1.0, 0.0, %9
    %11 = sub %7, 1.0 loose
    %12 = select 1.0, 0.0, %11
    %13 = select 1.0, %12, %10
    branch %13, b1, b2
b1:
    jump b3
b2:
    %14 = min %0, %1 loose
    %16, %17, %18 = range_of %14
    %19 = max %0, %1 loose
    %21, %22, %23 = range_of %19
    %24 = neg %16 loose
    %25 = add %22, %16 loose
    %26 = select %22, %24, %25
    %27 = mul %26, 2.3841858e-7 loose
    %28 = sub %16, %27 loose
    %29 = sub %16, %27 loose
    %30 = max %29, 0.0 loose
    %31 = neg %16 loose
    %32 = select %28, %30, %31
    %33 = add %22, %27 loose
    %35 = call _within(%4, %32, %33)
    jump b3
b3:
    %36 = phi b1 %4, b2 %35
    return %36
}

fn mod(a: 1, b: 1) -> (1) precise library routine(shape teeth, native mod, domain _has_divisor, derivative _remainder_slopes) {
b0:
    %3 = call div(%0, %1)
    %5 = call round(%3)
    %6 = neg %1 loose
    %7 = fma %5, %6, %0
    %9 = call _extent(%3)
    %10 = sub %9, 2097152.0 loose
    %11 = select 1.0, 0.0, %10
    %13 = call _is_power_of_two(%1)
    %14 = select 0.0, 1.0, %13
    %15 = select %14, 0.0, %11
    %17 = call _is_hurried(%3)
    %18 = select 0.0, 1.0, %17
    %19 = select %18, 0.0, %15
    branch %19, b1, b2
b1:
    %21, %22 = call _inverse(%1)
    %23 = fma %7, %21, 12582912.0
    %24 = sub 12582912.0, %23 loose
    %25 = fma %24, %1, %7
    jump b3
b2:
    jump b3
b3:
    %26 = phi b1 %25, b2 %7
    %27 = neg %26 loose
    %28 = select %27, %26, %1
    %29 = fmag %26, 1.0, %1, %26, %28
    branch %15, b4, b5
b4:
    jump b6
b5:
    %31 = call _extent(%1)
    %33 = call _signed_within(%29, %1, %31)
    jump b6
b6:
    %34 = phi b4 %29, b5 %33
    return %34
}

fn modf(x: 1) -> (1, 1) precise library {
b0:
    %2 = call trunc(%0)
    %3 = sub %0, %2 loose
    %5 = call _signed_within(%3, %0, 1.0)
    return %5, %2
}

fn pow(x: 1, y: 1) -> (1) caller library routine(meaning power, native pow, domain _has_power, derivative _pow_slopes, error _power_error, cheaper _cheaper_pow) {
b0:
    %3, %4, %5 = range_of %1
    %6 = sub %3, %4
    %7 = abs %6
    %8 = select 0.0, 1.0, %7
    %10 = call abs(%3)
    %11 = sub %10, 256.0 loose
    %12 = select 0.0, 1.0, %11
    %13 = select %12, 0.0, %8
    %15 = call _round_small(%3)
    %16 = sub %15, %3
    %17 = abs %16
    %18 = select 0.0, 1.0, %17
    %19 = select %18, 0.0, %13
    branch %19, b1, b5
b1:
    %20 = neg %3 loose
    %21 = select 1.0, 0.0, %20
    branch %21, b2, b3
b2:
    %22 = neg %3 loose
    %24 = call _whole_power(%0, %22)
    %26 = call div(1.0, %24)
    jump b4
b3:
    %28 = call _whole_power(%0, %3)
    jump b4
b4:
    %29 = phi b2 %26, b3 %28
    jump b23
b5:
    %30 = sub %3, %4
    %31 = abs %30
    %32 = select 0.0, 1.0, %31
    %34 = call abs(%3)
    %35 = sub 16.0, %34 loose
    %36 = select 1.0, 0.0, %35
    %37 = select %36, 0.0, %32
    %38 = mul 2.0, %3 loose
    %40 = call _round_small(%38)
    %41 = mul 2.0, %3 loose
    %42 = sub %40, %41
    %43 = abs %42
    %44 = select 0.0, 1.0, %43
    %45 = select %44, 0.0, %37
    branch %45, b6, b11
b6:
    %47 = call max(%0, 0.0)
    %48 = sub %3, 0.0 loose
    %49 = select 1.0, 0.0, %48
    branch %49, b7, b8
b7:
    %50 = sub %3, 0.5 loose
    %52 = call _whole_power(%47, %50)
    %54 = call sqrt(%47)
    %55 = mul %52, %54 loose
    jump b23
b8:
    %56 = sub %3, -0.5
    %57 = abs %56
    %58 = select 0.0, 1.0, %57
    %59 = is_fast
    %60 = select %59, 0.0, %58
    branch %60, b9, b10
b9:
    %62 = call sqrt(%47)
    %64 = call _over_root(1.0, %62, %47)
    jump b23
b10:
    jump b12
b11:
    jump b12
b12:
    %66 = call _is_hurried(%0)
    branch %66, b13, b19
b13:
    %68, %69, %70 = range_of %0
    %71 = sub %3, %4
    %72 = abs %71
    %73 = select 0.0, 1.0, %72
    %74 = sub %3, 0.33333334
    %75 = abs %74
    %76 = select 0.0, 1.0, %75
    %77 = sub %3, 0.6666667
    %78 = abs %77
    %79 = select 0.0, 1.0, %78
    %80 = select 1.0, %79, %76
    %81 = sub %3, 1.3333334
    %82 = abs %81
    %83 = select 0.0, 1.0, %82
    %84 = select 1.0, %83, %80
    %85 = select %84, 0.0, %73
    %86 = mul 16.0, %68 loose
    %87 = sub %69, %86 loose
    %88 = select 1.0, 0.0, %87
    %89 = select %88, 0.0, %85
    branch %89, b14, b15
b14:
    %91 = call max(%0, 0.0)
    %93 = call cbrt(%91)
    %94 = mul 3.0, %3 loose
    %96 = call _round_small(%94)
    %98 = call _whole_power(%93, %96)
    jump b23
b15:
    %99 = sub 1.1, %3 loose
    %100 = select 1.0, 0.0, %99
    %101 = sub %4, -1.0 loose
    %102 = select 1.0, 0.0, %101
    %103 = select %102, 0.0, %100
    branch %103, b16, b17
b16:
    jump b18
b17:
    jump b18
b18:
    %104 = phi b16 1.0, b17 0.0
    %106 = call _log2(%0, %104)
    %108 = call _exp2_of_product(%106, %1)
    jump b23
b19:
    %109 = sub %3, 1e-36 loose
    %110 = select 1.0, 0.0, %109
    %111 = sub %4, 0.0 loose
    %112 = select 0.0, 1.0, %111
    %113 = select 1.0, %112, %110
    branch %113, b20, b21
b20:
    jump b22
b21:
    jump b22
b22:
    %114 = phi b20 0.0, b21 %1
    %116 = call _log2(%0, %114)
    %118 = call _exp2_of_product(%116, %1)
    jump b23
b23:
    %119 = phi b4 %29, b7 %55, b9 %64, b14 %98, b18 %108, b22 %118
    return %119
}

fn quantizeToF16(x: 1) -> (1) precise library routine(monotone rising, shape steps) {
b0:
    %1 = neg %0 loose
    %2 = select %0, %1, %0
    %3 = sub 6.1035156e-5, %2 loose
    %4 = fmag %3, 1.0, 6.1035156e-5, %2, %3
    %5 = mul %4, -8388607.5 loose
    %6 = fma %4, 8388608.0, %5
    %7 = fma %6, 12288.0, %0
    %8 = fmag %6, -12288.0, %7, %0, %6
    %10 = call _extent(%0)
    %11 = sub 65520.0, %10 loose
    %12 = select 1.0, 0.0, %11
    branch %12, b1, b2
b1:
    jump b3
b2:
    %13 = mul %8, 5.192297e33 loose
    %14 = mul %13, 1.92593e-34 loose
    jump b3
b3:
    %15 = phi b1 %8, b2 %14
    return %15
}

fn radians(angle: 1) -> (1) caller library {
b0:
    %1 = mul %0, 0.017453292 loose
    return %1
}

fn rcp(x: 1) -> (1) caller library {
b0:
    %2 = call div(1.0, %0)
    return %2
}

fn relu(x: 1) -> (1) caller library {
b0:
    %1 = max %0, 0.0 loose
    return %1
}

fn rem(a: 1, b: 1) -> (1) caller library routine(shape teeth, domain _has_divisor, derivative _remainder_slopes) {
b0:
    %3, %4, %5 = range_of %0
    %6 = neg %3 loose
    %7 = select 0.0, 1.0, %6
    branch %7, b1, b2
b1:
    %9 = call abs(%1)
    %11 = call mod(%0, %9)
    jump b3
b2:
    %12 = neg %0 loose
    %13 = fmag %12, 2.0, %0, %0, %12
    %15 = call _extent(%0)
    %16 = assume %13, 0.0, %15
    %18 = call abs(%1)
    %20 = call mod(%16, %18)
    %21 = fmag %20, -1.0, 0.0, %20, %12
    jump b3
b3:
    %22 = phi b1 %11, b2 %21
    return %22
}

fn remap(x: 1, from_low: 1, from_high: 1, to_low: 1, to_high: 1) -> (1) caller library {
b0:
    %5 = is_fast
    branch %5, b1, b2
b1:
    %6 = sub %0, %1 loose
    %7 = sub %4, %3 loose
    %8 = sub %2, %1 loose
    %10 = call div(%7, %8)
    %11 = mul %6, %10 loose
    %12 = add %11, %3 loose
    jump b3
b2:
    %13 = sub %0, %1 loose
    %14 = sub %2, %1 loose
    %16 = call div(%13, %14)
    %18 = call mix(%3, %4, %16)
    jump b3
b3:
    %19 = phi b1 %12, b2 %18
    return %19
}

fn round(x: 1) -> (1) caller library routine(monotone rising, shape steps, native round) {
b0:
    %2, %3, %4 = range_of %0
    %6 = call _round_any(%2)
    %8 = call _round_any(%3)
    %9 = sub %6, %8 loose
    %10 = sub %9, -1.0 loose
    %11 = select 1.0, 0.0, %10
    branch %11, b1, b2
b1:
    jump b6
b2:
    %13 = call _extent(%0)
    %14 = sub %13, 4194304.0 loose
    %15 = select 0.0, 1.0, %14
    branch %15, b3, b4
b3:
    %17 = call _round_small(%0)
    jump b5
b4:
    %19 = call _round_any(%0)
    jump b5
b5:
    %20 = phi b3 %17, b4 %19
    %22 = call _within(%20, %6, %8)
    jump b6
b6:
    %23 = phi b1 %6, b5 %22
    return %23
}

fn rsqrt(x: 1) -> (1) precise library routine(meaning inverse_root, monotone falling, native rsqrt, domain _is_positive, derivative _rsqrt_slope, error _root_error) {
b0:
    %2, %3, %4 = range_of %0
    %5 = sub 1.0, %2 loose
    %6 = select 0.0, 1.0, %5
    %7 = sub %3, 2.0 loose
    %8 = select 0.0, 1.0, %7
    %9 = select %8, 0.0, %6
    %11 = call _is_hurried(%0)
    %12 = select %11, 0.0, %9
    branch %12, b1, b2
b1:
    %14 = call _rsqrt_first_binade(%0)
    %15 = assume %14, 0.7071, 1.000001
    jump b17
b2:
    %16 = sub %2, %4 loose
    %17 = select %2, %4, %16
    %19 = call _root_guess(%0, %17, %3)
    %20 = mul %19, %0 loose
    %22 = call _root_gain(%20, %19)
    %23 = sub %3, 3.4028235e38 loose
    %24 = select 0.0, 1.0, %23
    branch %24, b3, b4
b3:
    jump b5
b4:
    jump b5
b5:
    %25 = phi b3 1.0, b4 %22
    %26 = fmag %19, %22, %19, 0.0, %25
    %28 = call _is_hurried(%0)
    %29 = select 0.0, 1.0, %28
    branch %29, b6, b7
b6:
    %30 = mul %26, %0 loose
    %31 = fma %30, %26, -1.0
    %32 = mul %26, -0.5 loose
    %33 = fmag %31, %32, %26, %26, %30
    jump b8
b7:
    jump b8
b8:
    %34 = phi b6 %33, b7 %26
    %35 = neg %2 loose
    %36 = select 1.0, 0.0, %35
    branch %36, b9, b10
b9:
    jump b17
b10:
    %37 = sub %3, 3.4028235e38 loose
    %38 = select 0.0, 1.0, %37
    branch %38, b11, b12
b11:
    %40 = call _rsqrt_any(%3)
    jump b13
b12:
    jump b13
b13:
    %41 = phi b11 %40, b12 0.0
    %42 = sub %2, 1e-37 loose
    %43 = select 1.0, 0.0, %42
    branch %43, b14, b15
b14:
    %45 = call _rsqrt_any(%2)
    jump b16
b15:
    jump b16
b16:
    %46 = phi b14 %45, b15 1e20
    %48 = call _roughly_within(%34, %41, %46)
    jump b17
b17:
    %49 = phi b1 %15, b9 %34, b16 %48
    return %49
}

fn saturate(x: 1) -> (1) caller library {
b0:
    %1 = is_fast
    branch %1, b1, b2
b1:
    %2 = max %0, 0.0 loose
    jump b3
b2:
    %3 = select %0, 0.0, %0
    jump b3
b3:
    %4 = phi b1 %2, b2 %3
    %5 = min %4, 1.0 loose
    return %5
}

fn sigmoid(x: 1) -> (1) caller library routine(monotone rising, derivative _sigmoid_slope, error _step_error) {
b0:
    %2 = call _is_hurried(%0)
    branch %2, b1, b2
b1:
    %4 = call _rough_tanh(%0, 0.5)
    %5 = fma %4, 0.5, 0.5
    jump b3
b2:
    %7 = call abs(%0)
    %8 = neg %7 loose
    %10 = call exp(%8)
    %11 = select 1.0, %10, %0
    %12 = add 1.0, %10 loose
    %14 = call div(%11, %12)
    %15 = assume %14, 0.0, 1.0
    jump b3
b3:
    %16 = phi b1 %5, b2 %15
    return %16
}

fn sign(x: 1) -> (1) caller library routine(monotone rising, shape steps) {
b0:
    %2, %3, %4 = range_of %0
    %6 = call _sign_any(%0)
    %8 = call _sign_any(%2)
    %10 = call _sign_any(%3)
    %11 = assume %6, %8, %10
    return %11
}

fn sin(x: 1) -> (1) caller library routine(meaning sine, native sin, domain _is_angle, derivative _sin_slope, error _wave_error, cheaper _cheaper_sin) {
b0:
    %2 = call _extent(%0)
    %3 = sub %2, 1.58 loose
    %4 = select 0.0, 1.0, %3
    branch %4, b1, b2
b1:
    %5 = mul %0, %0
    %6 = fma %5, 2.555674e-6, -0.00019787058
    %7 = fma %6, %5, 0.0083327815
    %8 = fma %7, %5, -0.16666652
    %9 = fma %8, %5, 1.0
    %10 = mul %9, %0 loose
    %11 = min %2, 1.0 loose
    %13 = call _signed_within(%10, %0, %11)
    jump b5
b2:
    %14 = sub %2, 3.142 loose
    %15 = select 1.0, 0.0, %14
    %17 = call _is_hurried(%0)
    %18 = select %17, 0.0, %15
    branch %18, b3, b4
b3:
    %20 = call _reduce_briefly(%0)
    %21 = mul %20, %20
    %22 = fma %21, -0.010776116, 0.13079976
    %23 = fma %22, %21, -0.87395155
    %24 = fma %23, %21, 3.3430943
    %25 = fma %24, %21, -6.079655
    %26 = fma %25, %21, 3.3164833
    %27 = mul %26, %20 loose
    %28 = assume %27, -1.0, 1.0
    jump b5
b4:
    %30 = call _reduce(%0)
    %31 = mul %30, %30
    %32 = fma %31, -2.040675e-8, 2.701288e-6
    %33 = fma %32, %31, -0.00019810743
    %34 = fma %33, %31, 0.008332536
    %35 = fma %34, %31, -0.16666591
    %36 = fma %35, %31, 1.0
    %37 = mul %36, %30 loose
    %38 = assume %37, -1.0, 1.0
    jump b5
b5:
    %39 = phi b1 %13, b3 %28, b4 %38
    return %39
}

fn sinh(x: 1) -> (1) precise library routine(monotone rising, native sinh, derivative _sinh_slope, error _few_ulp) {
b0:
    %2, %3 = call _half_exponentials(%0)
    %4 = sub %3, %2 loose
    %5 = mul %0, %0 loose
    %6 = fma %5, 0.00020372194, 0.008330284
    %7 = fma %6, %5, 0.16666716
    %8 = mul %7, %5 loose
    %9 = fmag %4, -1.0, 0.0, %4, %0
    %10 = sub 1.0, %5 loose
    %11 = fmag %8, %0, %0, %9, %10
    return %11
}

fn smoothstep(low: 1, high: 1, x: 1) -> (1) caller library {
b0:
    %3 = sub %2, %0 loose
    %4 = sub %1, %0 loose
    %6 = call div(%3, %4)
    %7 = sub %1, %0 loose
    %9, %10, %11 = range_of %7
    %12 = sub %9, 0.0 loose
    %13 = select 0.0, 1.0, %12
    %14 = neg %10 loose
    %15 = select 0.0, 1.0, %14
    %16 = select %15, 0.0, %13
    branch %16, b1, b2
b1:
    %17 = select %6, 0.0, %6
    %18 = min %17, 1.0 loose
    jump b3
b2:
    %20 = call saturate(%6)
    jump b3
b3:
    %21 = phi b1 %18, b2 %20
    %22 = fma %21, -2.0, 3.0
    %23 = mul %21, %22
    %24 = mul %21, %23
    %25 = assume %24, 0.0, 1.0
    return %25
}

fn sqrt(x: 1) -> (1) precise library routine(meaning root, monotone rising, native sqrt, domain _is_not_negative, derivative _sqrt_slope, error _root_error, divides _over_root) {
b0:
    %2, %3, %4 = range_of %0
    %5 = sub %2, %4 loose
    %6 = select %2, %4, %5
    %8 = call _root_guess(%0, %6, %3)
    %9 = mul %8, %0 loose
    %11 = call _root_gain(%9, %8)
    %12 = sub %3, 3.4028235e38 loose
    %13 = select 1.0, 0.0, %12
    branch %13, b1, b2
b1:
    jump b6
b2:
    %14 = neg %2 loose
    %15 = select 1.0, 0.0, %14
    branch %15, b3, b4
b3:
    jump b5
b4:
    jump b5
b5:
    %16 = phi b3 %0, b4 1.0
    jump b6
b6:
    %17 = phi b1 %9, b5 %16
    %18 = fmag %9, %11, %9, %0, %17
    %20 = call _is_hurried(%0)
    %21 = select 0.0, 1.0, %20
    branch %21, b7, b8
b7:
    %22 = fma %9, %11, %9
    %23 = neg %0 loose
    %24 = fma %22, %22, %23
    %25 = fma %8, %11, %8
    %26 = mul %25, -0.5 loose
    %27 = fmag %24, %26, %22, %0, %17
    jump b9
b8:
    jump b9
b9:
    %28 = phi b7 %27, b8 %18
    %29 = sub %2, 0.0 loose
    %30 = select 1.0, 0.0, %29
    branch %30, b10, b11
b10:
    %32 = call _sqrt_any(%2)
    jump b12
b11:
    jump b12
b12:
    %33 = phi b10 %32, b11 %2
    %35 = call _sqrt_any(%3)
    %37 = call _roughly_within(%28, %33, %35)
    return %37
}

fn step(edge: 1, x: 1) -> (1) caller library {
b0:
    %2 = sub %0, %1 loose
    %3 = select 0.0, 1.0, %2
    branch %3, b1, b2
b1:
    jump b3
b2:
    jump b3
b3:
    %4 = phi b1 1.0, b2 0.0
    return %4
}

fn tan(x: 1) -> (1) precise library routine(native tan, domain _is_angle, derivative _tan_slope) {
b0:
    %2 = call _extent(%0)
    %3 = sub %2, 1.3 loose
    %4 = select 0.0, 1.0, %3
    branch %4, b1, b2
b1:
    %6 = call sin(%0)
    %8 = call cos(%0)
    %10 = call div(%6, %8)
    jump b3
b2:
    %11 = fma %0, 0.31830987, 12582912.0
    %12 = sub 12582912.0, %11 loose
    %13 = fma %0, 0.31830987, %12
    %14 = fma %0, 1.28412765e-8, %13
    %15 = fma %14, %14, -0.25
    %16 = fmag 32.0, -1.0, 0.0, 32.0, %15
    %17 = fma %16, %15, 0.001953125
    %18 = fmag %16, 4096.0, 0.0, %16, %17
    %19 = fma %18, %15, 0.125
    %20 = fmag %18, 64.0, 0.0, %18, %19
    %21 = fma %20, %15, 1.0
    %22 = fmag %20, 8.0, 0.0, %20, %21
    %23 = fma %22, %15, 4.656854
    %24 = fmag %22, %23, %22, %22, %23
    %25 = fma %24, %15, 9.4926405
    %26 = fma %25, %25, 27.941126
    %27 = mul %24, %26 loose
    %28 = fma %27, %15, 360.27774
    %29 = fma %28, %28, 43265.66
    %30 = mul %27, %29 loose
    %31 = fma %15, -4.671504e-9, -1.3094738e-8
    %32 = fma %31, %15, -4.593163e-8
    %33 = fma %32, %15, 4.5946425e-8
    %34 = mul %33, %14 loose
    %35 = mul %34, %30 loose
    jump b3
b3:
    %36 = phi b1 %10, b2 %35
    return %36
}

fn tanh(x: 1) -> (1) caller library routine(monotone rising, native tanh, derivative _tanh_slope, error _step_error) {
b0:
    %2 = call _is_hurried(%0)
    %4 = call _extent(%0)
    %5 = sub 0.25, %4 loose
    %6 = select 0.0, 1.0, %5
    %7 = select %6, 0.0, %2
    branch %7, b1, b2
b1:
    %9 = call _rough_tanh(%0, 1.0)
    jump b3
b2:
    %11 = call _close_tanh(%0)
    %13 = call _near_zero(%0, 0.25, 0.12876421, -0.33324572, %11)
    %14 = assume %13, -1.0, 1.0
    jump b3
b3:
    %15 = phi b1 %9, b2 %14
    return %15
}

fn trunc(x: 1) -> (1) caller library routine(monotone rising, shape steps, native trunc) {
b0:
    %2, %3, %4 = range_of %0
    %5 = neg %2 loose
    %6 = select 0.0, 1.0, %5
    branch %6, b1, b2
b1:
    %8 = call floor(%0)
    jump b3
b2:
    %10 = call _trunc_any(%0)
    %12 = call _trunc_any(%2)
    %14 = call _trunc_any(%3)
    %16 = call _within(%10, %12, %14)
    jump b3
b3:
    %17 = phi b1 %8, b2 %16
    return %17
}

//! Listing and setting uniforms through the C interface.

use std::ffi::CStr;
use std::ptr::{null, null_mut};

use fmag::*;
use fmag_bytecode::Program;

use crate::misuse::{builder, fails, made, ok};

/// `uv * light.tint * light.power + floor`, and then `on[0] ? 1 : time`.
fn glow() -> *mut FmagProgram {
    let bytes = crate::single_header::GLOW;
    made(|it| unsafe { fmag_program_load(bytes.as_ptr(), bytes.len(), it) })
}

unsafe fn run(binding: *const FmagBinding, threads: u32) -> [f32; 3] {
    let (inputs, mut outputs) = ([1.0, -1.0, 0.0], [0.0; 3]);
    ok(unsafe {
        fmag_binding_run_batch(
            binding,
            1,
            inputs.as_ptr(),
            3,
            outputs.as_mut_ptr(),
            3,
            threads,
        )
    });
    outputs
}

#[test]
fn the_leaves_are_listed() {
    unsafe {
        let program = glow();
        let kinds = [
            FmagLeafKind::INPUT,
            FmagLeafKind::UNIFORM,
            FmagLeafKind::RESULT,
        ];
        assert_eq!(
            kinds.map(|kind| made(|it| fmag_program_leaves(program, kind, it))),
            [2, 4, 2]
        );
        let uniform =
            |index| made(|it| fmag_program_leaf(program, FmagLeafKind::UNIFORM, index, it));
        let [tint, power, on, floor] = [0, 1, 2, 3].map(uniform);
        assert_eq!(CStr::from_ptr(tint.parameter.name), c"light.tint");
        assert_eq!(
            std::slice::from_raw_parts(tint.start, tint.start_count),
            [1.0, 0.25]
        );
        assert_eq!(CStr::from_ptr(power.doc), c"Watts.\nAny sign.");
        assert_eq!(
            [power.has_default, power.is_bool, on.has_default, on.is_bool],
            [1, 0, 0, 1]
        );
        assert_eq!([*floor.start, floor.parameter.high], [2.0, 8.0]);
        let unknown = fmag_program_leaves(program, FmagLeafKind(3), &mut 0);
        fails(unknown, FmagStatus::INVALID_ARGUMENT, "no kind of leaf 3");
        fmag_program_free(program);
    }
}

#[test]
fn each_binding_keeps_its_own_values() {
    unsafe {
        let program = glow();
        let [first, second] = [(); 2].map(|()| made(|it| fmag_binding_new(program, it)));
        fmag_program_free(program);
        let set = |binding, path: &CStr, values: &[f32]| {
            fmag_binding_set(
                binding,
                path.as_ptr(),
                values.as_ptr(),
                values.len(),
                null_mut(),
            )
        };
        // One is set before its engine exists, and the other after.
        ok(set(first, c"light.power", &[8.0]));
        assert_eq!(
            [run(first, 1), run(second, 1)],
            [[10.0, 0.0, 0.0], [5.0, 1.25, 0.0]]
        );
        ok(set(second, c"on", &[1.0]));
        assert_eq!([run(second, 1), run(second, 2)], [[5.0, 1.25, 1.0]; 2]);

        fails(
            set(first, c"floor", &[1.0]),
            FmagStatus::OUT_OF_RANGE,
            "`floor` is 1.0",
        );
        fails(
            set(first, c"light", &[1.0]),
            FmagStatus::WRONG_SIZE,
            "takes 3 numbers",
        );
        fails(
            set(first, c"uv", &[1.0]),
            FmagStatus::INVALID_ARGUMENT,
            "no uniform `uv`",
        );
        let mut values = [0.0; 5];
        ok(fmag_binding_get(first, null(), values.as_mut_ptr(), 5));
        assert_eq!(values, [1.0, 0.25, 8.0, 0.0, 2.0]);
        assert_eq!(
            made(|it| fmag_binding_get(first, c"light.tint.y".as_ptr(), it, 1)),
            0.25
        );

        let mut buffer = made(|it| fmag_binding_save(first, it));
        let saved = Program::from_bytes(std::slice::from_raw_parts(buffer.data, buffer.size));
        assert_eq!(
            fmag_vm::evaluate(&saved.unwrap(), &[1.0, -1.0, 0.0]).unwrap(),
            [10.0, 0.0, 0.0]
        );
        fmag_buffer_free(&mut buffer);

        let values = [1.0, 0.0, f32::INFINITY, 0.0, 2.0];
        let report = made(|it| fmag_binding_set(first, null(), values.as_ptr(), 5, it));
        assert_eq!([report.infinities, report.nans], [2, 1]);
        assert_eq!(run(first, 1), [f32::MAX, 2.0, 0.0]);
        fmag_binding_free(first);
        fmag_binding_free(second);
    }
}

#[test]
fn the_builder_declares_a_uniform_and_takes_a_gradient() {
    let leaf = |name: &CStr, start: &'static [f32]| FmagLeaf {
        parameter: FmagParameter {
            name: name.as_ptr(),
            width: 1,
            has_range: 0,
            low: 0.0,
            high: 0.0,
        },
        doc: null(),
        is_bool: 0,
        has_default: start.len() as u32,
        start: start.as_ptr(),
        start_count: start.len(),
    };
    unsafe {
        // The slope of k * x * x, which is 2 * k * x.
        let (b, inputs) = builder(2);
        let op =
            |op, of: &[FmagValue]| made(|it| fmag_builder_op(b, op, of.as_ptr(), of.len(), it));
        let (k, x) = (inputs[0], op(FmagOp::VARIABLE, &inputs[1..]));
        let value = op(FmagOp::MUL, &[op(FmagOp::MUL, &[x, x]), k]);
        ok(fmag_builder_return(
            b,
            &op(FmagOp::GRADIENT, &[value, x]),
            1,
        ));

        let (parameters, result) = ([leaf(c"k", &[3.0]), leaf(c"x", &[])], leaf(c"slope", &[]));
        let describe = |count| fmag_builder_describe(b, parameters.as_ptr(), count, &result, 1);
        fails(describe(1), FmagStatus::INVALID_ARGUMENT, "");
        fails(
            fmag_builder_set_uniform(b, 2),
            FmagStatus::INVALID_ARGUMENT,
            "2",
        );
        ok(describe(2));
        ok(fmag_builder_set_uniform(b, 0));
        let module = made(|it| fmag_module_new(it));
        ok(fmag_builder_finish(b, module));
        let program = made(|it| fmag_module_compile(module, c"f".as_ptr(), null(), it));

        let binding = made(|it| fmag_binding_new(program, it));
        let at_five = || made(|it| fmag_binding_run_batch(binding, 1, &5.0, 1, it, 1, 1));
        assert_eq!(at_five(), 30.0);
        ok(fmag_binding_set(
            binding,
            c"k".as_ptr(),
            &-0.5,
            1,
            null_mut(),
        ));
        assert_eq!(at_five(), -5.0);
        fmag_binding_free(binding);
        fmag_program_free(program);
        fmag_module_free(module);
        fmag_builder_free(b);
    }
}

//! Wrong calls give a status and a message, and leave the objects usable.

use std::ffi::{CStr, c_char};
use std::mem::MaybeUninit;
use std::ptr::{null, null_mut};

use fmag::*;

#[track_caller]
pub fn fails(status: FmagStatus, expected: FmagStatus, message: &str) {
    let last = unsafe { CStr::from_ptr(fmag_last_error()) }
        .to_str()
        .unwrap();
    assert_eq!(status, expected, "{last}");
    assert!(last.contains(message), "no {message:?} in {last:?}");
}

#[track_caller]
pub fn ok(status: FmagStatus) {
    fails(status, FmagStatus::OK, "");
}

/// What a call writes through its last argument.
#[track_caller]
pub fn made<T>(call: impl FnOnce(*mut T) -> FmagStatus) -> T {
    let mut result = MaybeUninit::uninit();
    ok(call(result.as_mut_ptr()));
    unsafe { result.assume_init() }
}

/// Doubles an input in [0, 10].
fn double() -> *mut FmagProgram {
    let text = c".def double, 1, 1\n.param x, 1, 0.0, 10.0\n%r0 = fmag %r0, 2.0, 0.0, 1.0";
    made(|program| unsafe { fmag_assemble(text.as_ptr(), program) })
}

/// A builder of `f`, with one result and these inputs.
pub fn builder(inputs: usize) -> (*mut FmagBuilder, Vec<FmagValue>) {
    let scalar = |_| FmagParameter {
        name: c"x".as_ptr(),
        width: 1,
        has_range: 0,
        low: 0.0,
        high: 0.0,
    };
    let parameters: Vec<_> = (0..inputs).map(scalar).collect();
    let builder = made(|it| unsafe {
        fmag_builder_new(c"f".as_ptr(), parameters.as_ptr(), inputs, &1, 1, it)
    });
    let input = |index| made(|value| unsafe { fmag_builder_input(builder, index, value) });
    (builder, (0..inputs).map(input).collect())
}

pub fn source(text: *const c_char) -> FmagSource {
    FmagSource {
        text,
        path: null(),
        entry: null(),
        imports: null(),
        import_count: 0,
        allow_files: 0,
    }
}

#[test]
fn every_pointer_is_checked_for_null() {
    /// Makes the call once with each pointer null in turn.
    macro_rules! check {
        ($($function:ident($($argument:expr),*);)*) => {$(
            for victim in 0.. {
                let mut nulls = Nulls { victim, seen: 0 };
                let status = unsafe { $function($(nulls.pass($argument)),*) };
                if nulls.seen <= victim {
                    break;
                }
                assert_eq!(status, FmagStatus::NULL_POINTER, "{} {victim}", stringify!($function));
                fails(status, FmagStatus::NULL_POINTER, "is null");
            }
        )*};
    }
    let (program, (b, inputs)) = (double(), builder(1));
    let module = made(|it| unsafe { fmag_module_new(it) });
    let block = made(|it| unsafe { fmag_builder_current_block(b, it) });
    let (x, name) = (inputs.as_ptr(), c"f".as_ptr());
    let parameter = made(|it| unsafe { fmag_program_parameter(program, 0, it) });
    let leaf = made(|it| unsafe { fmag_program_leaf(program, FmagLeafKind::INPUT, 0, it) });
    let arm = FmagIncoming {
        block,
        value: inputs[0],
    };
    let text = source(c"fn f() -> f32 { return y; }".as_ptr());
    let mut diagnostics = null_mut();
    unsafe { fmag_compile(&text, null(), &mut null_mut(), &mut diagnostics) };
    let binding = made(|it| unsafe { fmag_binding_new(program, it) });
    // Room for any result, and an array of any numbers.
    let mut room = [0u64; 16];
    let (out, ones) = (room.as_mut_ptr(), [1u32; 4]);
    let ones = ones.as_ptr();
    check! {
        fmag_program_load(ones.cast::<u8>(), 4, out.cast::<*mut FmagProgram>());
        fmag_program_save(program.cast_const(), out.cast::<FmagBuffer>());
        fmag_assemble(name, out.cast::<*mut FmagProgram>());
        fmag_disassemble(program.cast_const(), out.cast::<FmagBuffer>());
        fmag_program_info(program.cast_const(), out.cast::<FmagProgramInfo>());
        fmag_program_parameter(program.cast_const(), 0, out.cast::<FmagParameter>());
        fmag_program_result_width(program.cast_const(), 0, out.cast::<u32>());
        fmag_program_leaves(program.cast_const(), FmagLeafKind::INPUT, out.cast::<usize>());
        fmag_program_leaf(program.cast_const(), FmagLeafKind::INPUT, 0, out.cast::<FmagLeaf>());
        fmag_binding_new(program.cast_const(), out.cast::<*mut FmagBinding>());
        fmag_binding_set(binding, null::<c_char>(), ones.cast::<f32>(), 1, null_mut::<FmagBindReport>());
        fmag_binding_save(binding.cast_const(), out.cast::<FmagBuffer>());
        fmag_binding_run_batch(binding.cast_const(), 2, ones.cast::<f32>(), 2, out.cast::<f32>(), 2, 1);
        fmag_run(program.cast_const(), ones.cast::<f32>(), 1, out.cast::<f32>(), 1);
        fmag_run_batch(program.cast_const(), 2, ones.cast::<f32>(), 2, out.cast::<f32>(), 2, 1);
        fmag_diagnostics_length(diagnostics.cast_const(), out.cast::<usize>());
        fmag_diagnostics_get(diagnostics.cast_const(), 0, out.cast::<FmagDiagnostic>());
        fmag_compile(&raw const text, null::<FmagOptions>(), out.cast::<*mut FmagProgram>(), null_mut::<*mut FmagDiagnostics>());
        fmag_module_new(out.cast::<*mut FmagModule>());
        fmag_module_compile(module.cast_const(), name, null::<FmagOptions>(), out.cast::<*mut FmagProgram>());
        fmag_builder_new(name, &raw const parameter, 1, ones, 1, out.cast::<*mut FmagBuilder>());
        fmag_export(&raw const text, null::<FmagOptions>(), FmagLanguage::C, null::<c_char>(), out.cast::<FmagBuffer>(), null_mut::<*mut FmagDiagnostics>());
        fmag_module_export(module.cast_const(), name, null::<FmagOptions>(), FmagLanguage::C, null::<c_char>(), out.cast::<FmagBuffer>());
        fmag_builder_set_symbol(b, name);
        fmag_builder_set_uniform(b, 0);
        fmag_builder_set_tolerance(b, null::<FmagTolerance>());
        fmag_builder_describe(b, &raw const leaf, 1, &raw const leaf, 1);
        fmag_builder_set_math_mode(b, FmagMathMode::FAST);
        fmag_builder_input(b, 0, out.cast::<FmagValue>());
        fmag_builder_constant(b, 1.0, out.cast::<FmagValue>());
        fmag_builder_op(b, FmagOp::NEG, x, 1, out.cast::<FmagValue>());
        fmag_builder_call(b, name, x, 1, out.cast::<FmagValue>(), 1);
        fmag_builder_new_block(b, out.cast::<FmagBlock>());
        fmag_builder_current_block(b, out.cast::<FmagBlock>());
        fmag_builder_switch_to(b, block);
        fmag_builder_phi(b, &raw const arm, 1, out.cast::<FmagValue>());
        fmag_builder_return(b, x, 1);
        fmag_builder_jump(b, block);
        fmag_builder_branch(b, inputs[0], block, block);
        fmag_builder_finish(b, module);
    }
    unsafe {
        let status = fmag_compile(&source(null()), null(), &mut null_mut(), null_mut());
        fails(status, FmagStatus::NULL_POINTER, "`text` is null");
        ok(fmag_program_free(null_mut()));
        ok(fmag_buffer_free(null_mut()));
    }
}

/// Turns one of a call's pointers null, among those that are not already.
struct Nulls {
    victim: usize,
    seen: usize,
}

trait Pass<T> {
    fn pass(&mut self, argument: T) -> T {
        argument
    }
}

impl<T> Pass<*mut T> for Nulls {
    fn pass(&mut self, pointer: *mut T) -> *mut T {
        self.seen += usize::from(!pointer.is_null());
        if self.seen == self.victim + 1 {
            null_mut()
        } else {
            pointer
        }
    }
}

impl<T> Pass<*const T> for Nulls {
    fn pass(&mut self, pointer: *const T) -> *const T {
        self.pass(pointer.cast_mut()).cast_const()
    }
}

impl Pass<usize> for Nulls {}
impl Pass<u32> for Nulls {}
impl Pass<f32> for Nulls {}
impl Pass<FmagOp> for Nulls {}
impl Pass<FmagLanguage> for Nulls {}
impl Pass<FmagLeafKind> for Nulls {}
impl Pass<FmagMathMode> for Nulls {}
impl Pass<FmagValue> for Nulls {}
impl Pass<FmagBlock> for Nulls {}

#[test]
fn runs_check_sizes_ranges_and_overlap() {
    let (program, mut numbers, mut results) = (double(), [1.0, 2.0, 11.0], [0.0; 3]);
    let (inputs, outputs) = (numbers.as_mut_ptr(), results.as_mut_ptr());
    unsafe {
        let batch =
            |rows, count, outputs| fmag_run_batch(program, rows, inputs, count, outputs, count, 0);
        fails(
            fmag_run(program, inputs, 2, outputs, 1),
            FmagStatus::WRONG_SIZE,
            "`input_count` is 2, but must be 1",
        );
        fails(
            fmag_run(program, inputs, 1, outputs, 0),
            FmagStatus::WRONG_SIZE,
            "`output_count`",
        );
        fails(
            fmag_run(program, inputs.add(2), 1, outputs, 1),
            FmagStatus::OUT_OF_RANGE,
            "`x` is 11.0",
        );
        fails(batch(3, 2, outputs), FmagStatus::WRONG_SIZE, "must be 3");
        fails(
            batch(usize::MAX, usize::MAX, outputs),
            FmagStatus::WRONG_SIZE,
            "cannot have",
        );
        fails(batch(3, 3, outputs), FmagStatus::OUT_OF_RANGE, "row 2: `x`");
        fails(
            batch(2, 2, inputs.add(1)),
            FmagStatus::INVALID_ARGUMENT,
            "overlap",
        );
        fails(
            fmag_program_result_width(program, 1, &mut 0),
            FmagStatus::WRONG_SIZE,
            "no result 1",
        );
        ok(fmag_run_batch(program, 0, null(), 0, null_mut(), 0, 0));
        ok(batch(2, 2, outputs));
        ok(fmag_run(program, inputs, 1, inputs, 1));
    }
    assert_eq!((results, numbers[0]), ([2.0, 4.0, 0.0], 2.0));
}

#[test]
fn foreign_handles_are_refused() {
    let ((mine, x), (other, y), program) = (builder(1), builder(1), double());
    let foreign = |status, message| fails(status, FmagStatus::FOREIGN_HANDLE, message);
    unsafe {
        let forged = FmagValue {
            bits: x[0].bits + 1000,
        };
        for value in [y[0], FmagValue::default(), forged] {
            foreign(
                fmag_builder_op(mine, FmagOp::NEG, &value, 1, &mut FmagValue::default()),
                "value",
            );
            foreign(fmag_builder_return(mine, &value, 1), "value");
        }
        foreign(
            fmag_builder_jump(mine, made(|it| fmag_builder_new_block(other, it))),
            "block",
        );
        foreign(
            fmag_builder_return(program.cast(), x.as_ptr(), 1),
            "`builder` is not",
        );
        foreign(fmag_program_free(mine.cast()), "`program` is not");
        ok(fmag_builder_return(mine, x.as_ptr(), 1));
    }
}

#[test]
fn builder_faults_have_their_own_codes() {
    let ((b, x), mut result) = (builder(1), FmagValue::default());
    unsafe {
        let module = made(|it| fmag_module_new(it));
        let mut op = |op| fmag_builder_op(b, op, x.as_ptr(), 1, &mut result);
        fails(op(FmagOp::ADD), FmagStatus::WRONG_SIZE, "must be 2");
        fails(
            op(FmagOp(99)),
            FmagStatus::INVALID_ARGUMENT,
            "no operation 99",
        );
        fails(
            fmag_builder_return(b, null(), 0),
            FmagStatus::WRONG_SIZE,
            "",
        );
        fails(
            fmag_builder_finish(b, module),
            FmagStatus::BUILD_ERROR,
            "does not end",
        );
        fails(op(FmagOp::NEG), FmagStatus::BUILD_ERROR, "already finished");
        let mut program = double();
        fails(
            fmag_module_compile(module, c"f".as_ptr(), null(), &mut program),
            FmagStatus::COMPILE_ERROR,
            "no function `f`",
        );
        assert!(program.is_null());
        fails(
            fmag_assemble(c"\xFF".as_ptr(), &mut program),
            FmagStatus::INVALID_ARGUMENT,
            "UTF-8",
        );
        fails(
            fmag_program_load(b"FMAG".as_ptr(), 4, &mut program),
            FmagStatus::BAD_FILE,
            "truncated",
        );
    }
}

#[test]
fn each_operation_does_what_its_name_says() {
    let table: [(FmagOp, &[f32], f32); 22] = [
        (FmagOp::ADD, &[2.0, 3.0], 5.0),
        (FmagOp::SUB, &[2.0, 3.0], -1.0),
        (FmagOp::MUL, &[2.0, 3.0], 6.0),
        (FmagOp::NEG, &[2.0], -2.0),
        (FmagOp::ABS, &[-2.0], 2.0),
        (FmagOp::MIN, &[2.0, 3.0], 2.0),
        (FmagOp::MAX, &[2.0, 3.0], 3.0),
        (FmagOp::FMA, &[2.0, 3.0, 4.0], 10.0),
        (FmagOp::FMAG, &[2.0, 3.0, 4.0, 5.0, 1.0], 10.0),
        (FmagOp::FMAG, &[2.0, 3.0, 4.0, 5.0, 0.0], 5.0),
        (FmagOp::SELECT, &[2.0, 3.0, -1.0], 3.0),
        (FmagOp::LESS, &[2.0, 3.0], 1.0),
        (FmagOp::GREATER, &[3.0, 3.0], 0.0),
        (FmagOp::LESS_EQUAL, &[3.0, 3.0], 1.0),
        (FmagOp::GREATER_EQUAL, &[2.0, 3.0], 0.0),
        (FmagOp::EQUAL, &[3.0, 3.0], 1.0),
        (FmagOp::NOT_EQUAL, &[2.0, 3.0], 1.0),
        (FmagOp::IS_POSITIVE, &[2.0], 1.0),
        (FmagOp::NOT, &[1.0], 0.0),
        (FmagOp::AND, &[1.0, 0.0], 0.0),
        (FmagOp::OR, &[1.0, 0.0], 1.0),
        (FmagOp::ASSUME, &[2.0, 0.0, 3.0], 2.0),
    ];
    for (op, inputs, expected) in table {
        let ((b, values), count) = (builder(inputs.len()), inputs.len());
        let found = unsafe {
            let module = made(|it| fmag_module_new(it));
            let result = made(|it| fmag_builder_op(b, op, values.as_ptr(), count, it));
            ok(fmag_builder_return(b, &result, 1));
            ok(fmag_builder_finish(b, module));
            let program = made(|it| fmag_module_compile(module, c"f".as_ptr(), null(), it));
            made(|it| fmag_run(program, inputs.as_ptr(), count, it, 1))
        };
        assert_eq!(found, expected, "{op:?}");
    }
}

#[test]
fn files_are_read_only_when_allowed() {
    let folder = tempfile::tempdir().unwrap();
    std::fs::write(folder.path().join("one.sl"), "const ONE = 1;").unwrap();
    let path = std::ffi::CString::new(folder.path().join("main.sl").to_str().unwrap()).unwrap();
    let mut source = source(c"import \"./one.sl\"; fn main() -> f32 { return ONE; }".as_ptr());
    source.path = path.as_ptr();
    unsafe {
        let status = fmag_compile(&source, null(), &mut null_mut(), null_mut());
        fails(status, FmagStatus::COMPILE_ERROR, "one.sl");
        source.allow_files = 1;
        let program = made(|it| fmag_compile(&source, null(), it, null_mut()));
        assert_eq!(made(|it| fmag_run(program, null(), 0, it, 1)), 1.0);
    }
}

#[test]
fn faults_in_assembly_have_a_line_and_a_column() {
    let text = c".def f, 1, 1\n%r0 = fma 1\n%r0 = fmag %r0, inf, 0, 1";
    let status = unsafe { fmag_assemble(text.as_ptr(), &mut null_mut()) };
    for place in ["main.fasm:2:7: error", "\nmain.fasm:3:17: error"] {
        fails(status, FmagStatus::COMPILE_ERROR, place);
    }
}

#[test]
fn a_function_with_a_symbol_of_its_own_can_be_named_after_a_routine() {
    let (name, symbol) = (c"sqrt".as_ptr(), c"<graph>".as_ptr());
    unsafe {
        let module = made(|it| fmag_module_new(it));
        let b = made(|it| fmag_builder_new(name, null(), 0, &1, 1, it));
        ok(fmag_builder_set_symbol(b, symbol));
        let nine = made(|it| fmag_builder_constant(b, 9.0, it));
        let root = made(|it| fmag_builder_call(b, name, &nine, 1, it, 1));
        ok(fmag_builder_return(b, &root, 1));
        ok(fmag_builder_finish(b, module));
        let program = made(|it| fmag_module_compile(module, symbol, null(), it));
        let info = made(|it| fmag_program_info(program, it));
        assert_eq!(CStr::from_ptr(info.name), c"sqrt");
        assert_eq!(made(|it| fmag_run(program, null(), 0, it, 1)), 3.0);
    }
}

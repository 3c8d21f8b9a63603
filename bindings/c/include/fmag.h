// Generated from bindings/c/src by `UPDATE_EXPECT=1 cargo test -p fmag-c`.
//
// The C interface of the FMAG toolchain: build or compile a program, inspect it and run it.
//
// Errors. A function that can fail returns a `FmagStatus`, and `fmag_last_error` then says why.
// Null pointers, wrong sizes, objects of the wrong kind and another builder's values or blocks
// are such errors. A fault inside the library is one too: it never unwinds into the caller.
//
// Pointers. None may be null unless its comment says so, or it is an array with a count of 0.
// Strings are UTF-8 and end in a zero byte. Counts are in elements, and sizes in bytes. The
// library cannot detect a pointer that dangles, or an array that is shorter than its count.
//
// Ownership. The library keeps no pointer that it is given. An object or a buffer that it hands
// out is yours until you pass it to its `_free` function, once and in any order; those accept
// null. A call that fails hands out null, apart from the diagnostics of source. Strings
// inside a struct belong to the object that filled it, and last as long.
//
// Threads. There is nothing to initialize, and objects may move between threads. Any number of
// threads may use an object through `const` pointers at once. A call through any other pointer
// needs the object to itself. Each thread has its own last error. A stack of 64 KiB is enough.
//
// Floating point. On x86-64 and AArch64 a call sets the default modes, and gives the caller's back
// after it. Elsewhere the calling thread must round to nearest, keep subnormals and not trap.

#ifndef FMAG_H
#define FMAG_H

#include <stddef.h>
#include <stdint.h>

#ifdef __cplusplus
extern "C" {
#endif

// ---- Errors

// How a call went. Later releases may add codes.
typedef uint32_t FmagStatus;
enum {
    // It worked.
    FMAG_STATUS_OK = 0,
    // A pointer is null.
    FMAG_STATUS_NULL_POINTER = 1,
    // A count, size or index does not fit.
    FMAG_STATUS_WRONG_SIZE = 2,
    // A value or block is not this builder's, or an object is of another kind.
    FMAG_STATUS_FOREIGN_HANDLE = 3,
    // An argument is wrong in some other way, such as text that is not UTF-8.
    FMAG_STATUS_INVALID_ARGUMENT = 4,
    // The builder's function is malformed, or already finished.
    FMAG_STATUS_BUILD_ERROR = 5,
    // The source, assembly or module has errors.
    FMAG_STATUS_COMPILE_ERROR = 6,
    // The bytes are not a valid `.fmag` file.
    FMAG_STATUS_BAD_FILE = 7,
    // An input or a uniform is outside the range of its parameter.
    FMAG_STATUS_OUT_OF_RANGE = 8,
    // The library has a bug. Free the objects that the call could change.
    FMAG_STATUS_INTERNAL_ERROR = 9,
};

// Why this thread's last failed call failed. It is never null, and lasts until the next failure.
const char *fmag_last_error(void);

// The release of the library, such as "1.2.3".
const char *fmag_version(void);

// ---- Buffers

// Bytes from the library. A zero byte follows them, so text is also a C string.
typedef struct FmagBuffer {
    // The first byte.
    uint8_t *data;
    // The number of bytes, without the zero.
    size_t size;
} FmagBuffer;

// Frees the bytes of a buffer that is as the library filled it, and empties it.
FmagStatus fmag_buffer_free(FmagBuffer *buffer);

// ---- Programs

// Validated bytecode. It never changes, so threads can share it.
typedef struct FmagProgram FmagProgram;

// The size and shape of a program.
typedef struct FmagProgramInfo {
    // The program's name.
    const char *name;
    // The numbers that one element takes: the widths of all parameters together.
    uint32_t inputs;
    // The numbers that one element gives.
    uint32_t outputs;
    // The registers that an interpreter needs for it.
    uint32_t registers;
    // The instructions, of 16 bytes each.
    uint32_t instructions;
    // The longest chain of dependent instructions.
    uint32_t depth;
    // The parameters, without the uniforms.
    uint32_t parameters;
    // The results.
    uint32_t results;
} FmagProgramInfo;

// A scalar or vector parameter.
typedef struct FmagParameter {
    // The parameter's name.
    const char *name;
    // The components, 1 to 4.
    uint32_t width;
    // Nonzero if each component is promised to lie between `low` and `high`.
    uint32_t has_range;
    // The least value.
    float low;
    // The greatest value.
    float high;
} FmagParameter;

// Validates the bytes of a `.fmag` file.
FmagStatus fmag_program_load(const uint8_t *bytes, size_t size, FmagProgram **program);

// Gives a program as a `.fmag` file. The interpreter shaders read these bytes as they are.
FmagStatus fmag_program_save(const FmagProgram *program, FmagBuffer *buffer);

// Assembles text. The last error lists each fault with its line and column.
FmagStatus fmag_assemble(const char *text, FmagProgram **program);

// Gives a program as assembly.
FmagStatus fmag_disassemble(const FmagProgram *program, FmagBuffer *buffer);

// Describes a program.
FmagStatus fmag_program_info(const FmagProgram *program, FmagProgramInfo *info);

// Describes one parameter, counted from 0.
FmagStatus fmag_program_parameter(
    const FmagProgram *program,
    size_t index,
    FmagParameter *parameter);

// Gives the components of one result, counted from 0.
FmagStatus fmag_program_result_width(const FmagProgram *program, size_t index, uint32_t *width);

// Frees a program.
FmagStatus fmag_program_free(FmagProgram *program);

// ---- Inputs, uniforms and results

// One of a program's three lists of leaves: the scalars and vectors that it takes and returns.
typedef uint32_t FmagLeafKind;
enum {
    // What each element brings.
    FMAG_LEAF_KIND_INPUT = 0,
    // What is the same for all elements, and set through a binding.
    FMAG_LEAF_KIND_UNIFORM = 1,
    // What each element gives.
    FMAG_LEAF_KIND_RESULT = 2,
};

// All that a program says of an input, a uniform or a result.
typedef struct FmagLeaf {
    // Its name, width and range. The name is a path such as "forces.drag" or "stops[2]", and may
    // be empty for a result.
    FmagParameter parameter;
    // Its doc comment, which may be empty.
    const char *doc;
    // Nonzero if it is read as `> 0`, and written as 1 or 0.
    uint32_t is_bool;
    // Nonzero if `start` is a default that its author gave.
    uint32_t has_default;
    // For each component its default, or else the value of its range nearest 0.
    const float *start;
    // The number of those, which is its width.
    size_t start_count;
} FmagLeaf;

// Gives the number of inputs, uniforms or results. A vector counts once.
FmagStatus fmag_program_leaves(const FmagProgram *program, FmagLeafKind kind, size_t *count);

// Describes one input, uniform or result, counted from 0 within its kind.
FmagStatus fmag_program_leaf(
    const FmagProgram *program,
    FmagLeafKind kind,
    size_t index,
    FmagLeaf *leaf);

// ---- Running

// Runs one element on the reference machine. The counts must be the program's own. `inputs` and
// `outputs` may be the same array.
FmagStatus fmag_run(
    const FmagProgram *program,
    const float *inputs,
    size_t input_count,
    float *outputs,
    size_t output_count);

// Runs `rows` elements on the SIMD engine, with the same bits as `fmag_run`. Each array holds one
// element after another, so its count is `rows` times the program's; they must not overlap. It
// uses at most `threads` threads, the caller's included; 0 means one for each core.
FmagStatus fmag_run_batch(
    const FmagProgram *program,
    size_t rows,
    const float *inputs,
    size_t input_count,
    float *outputs,
    size_t output_count,
    uint32_t threads);

// ---- Setting uniforms

// Values for a program's uniforms, and its code with them bound. A program by itself runs at their
// starting values. Make a binding for each emitter or material that has settings of its own.
typedef struct FmagBinding FmagBinding;

// The results of a setup program that a literal cannot hold.
typedef struct FmagBindReport {
    // How many were infinite, and were written as the largest finite number of their sign.
    uint32_t infinities;
    // How many were NaN, and were written as 0.
    uint32_t nans;
} FmagBindReport;

// Makes a binding with the starting values. It does not need the program afterwards.
FmagStatus fmag_binding_new(const FmagProgram *program, FmagBinding **binding);

// Sets what a path names, and runs the setup program: a uniform such as "gravity", a component such
// as "gravity.y", a whole struct, array or matrix, or with a null path all uniforms in order.
// Nothing is compiled or planned. After a failure the old values hold. `report` may be null.
FmagStatus fmag_binding_set(
    FmagBinding *binding,
    const char *path,
    const float *values,
    size_t value_count,
    FmagBindReport *report);

// Gives the present values of what a path names, or with a null path of all uniforms.
FmagStatus fmag_binding_get(
    const FmagBinding *binding,
    const char *path,
    float *values,
    size_t value_count);

// Gives the bytes to upload: a version 1 `.fmag` file with the present values in its code. Its
// size does not depend on them.
FmagStatus fmag_binding_save(const FmagBinding *binding, FmagBuffer *buffer);

// As `fmag_run_batch`, with the present values.
FmagStatus fmag_binding_run_batch(
    const FmagBinding *binding,
    size_t rows,
    const float *inputs,
    size_t input_count,
    float *outputs,
    size_t output_count,
    uint32_t threads);

// Frees a binding.
FmagStatus fmag_binding_free(FmagBinding *binding);

// ---- Diagnostics

// The errors and warnings of one compilation.
typedef struct FmagDiagnostics FmagDiagnostics;

// One error or warning.
typedef struct FmagDiagnostic {
    // The stable code, which `fmagc explain` takes.
    const char *code;
    // The headline.
    const char *message;
    // The file of the fault.
    const char *path;
    // The whole report as `fmagc` prints it, with source lines and hints.
    const char *rendered;
    // The offset of the fault's first byte.
    size_t start;
    // The offset after its last byte.
    size_t end;
    // The line of `start`, from 1.
    uint32_t line;
    // The column of `start` in characters, from 1.
    uint32_t column;
    // Nonzero for an error, and 0 for a warning.
    uint32_t is_error;
} FmagDiagnostic;

// Counts the diagnostics.
FmagStatus fmag_diagnostics_length(const FmagDiagnostics *diagnostics, size_t *length);

// Describes one diagnostic, counted from 0.
FmagStatus fmag_diagnostics_get(
    const FmagDiagnostics *diagnostics,
    size_t index,
    FmagDiagnostic *diagnostic);

// Frees diagnostics.
FmagStatus fmag_diagnostics_free(FmagDiagnostics *diagnostics);

// ---- Compiling source

// How code is generated. All zeros means strict math, optimized.
typedef struct FmagOptions {
    // Nonzero allows contraction, reassociation and the shortest library routines.
    uint32_t fast_math;
    // Nonzero turns the optimizer off.
    uint32_t no_optimize;
    // The most registers that the program may use, or 0 for no limit.
    uint32_t max_registers;
} FmagOptions;

// How far each result may stray, for inputs in their ranges: `absolute + relative * |value|`. The
// optimizer spends that on shorter code. Both parts are finite and not negative.
typedef struct FmagTolerance {
    // The part that is the same for all values.
    float absolute;
    // The part that grows with the value.
    float relative;
} FmagTolerance;

// A file that `import` can find in memory.
typedef struct FmagImport {
    // `import "./b.sl"` in the source `shaders/a.sl` finds the path `shaders/b.sl`.
    const char *path;
    // The file's text.
    const char *text;
} FmagImport;

// What to compile. Every field but `text` may be zero.
typedef struct FmagSource {
    // The source text.
    const char *text;
    // Names the text in messages, and is where its imports start. Null means `main.sl`.
    const char *path;
    // The function to compile. Null means `main`, or else the only function.
    const char *entry;
    // Files to import, beside the standard library.
    const FmagImport *imports;
    // The number of `imports`.
    size_t import_count;
    // Nonzero lets other imports come from the disk. With 0, no file is touched.
    uint32_t allow_files;
} FmagSource;

// Compiles source text. `options` may be null. So may `diagnostics`; otherwise it gets the errors
// and warnings both on success and on a compile error. The last error has one line for each error.
FmagStatus fmag_compile(
    const FmagSource *source,
    const FmagOptions *options,
    FmagProgram **program,
    FmagDiagnostics **diagnostics);

// As `fmag_compile`, with a tolerance for the entry function in place of its `@tolerance`. It may
// be null.
FmagStatus fmag_compile_within(
    const FmagSource *source,
    const FmagOptions *options,
    const FmagTolerance *tolerance,
    FmagProgram **program,
    FmagDiagnostics **diagnostics);

// ---- Modules

// Functions that call each other by symbol.
typedef struct FmagModule FmagModule;

// Makes a module that holds the scalar math routines of the language: `div`, `sqrt`, `sin`,
// `pow`, `clamp` and so on.
FmagStatus fmag_module_new(FmagModule **module);

// Compiles the function with that symbol, and all that it calls. `options` may be null.
FmagStatus fmag_module_compile(
    const FmagModule *module,
    const char *symbol,
    const FmagOptions *options,
    FmagProgram **program);

// Frees a module.
FmagStatus fmag_module_free(FmagModule *module);

// ---- Building a function

// One function in the making: an acyclic graph of blocks in SSA form.
typedef struct FmagBuilder FmagBuilder;

// One f32 in one builder's function. A vector is several values. All zeros is never valid.
typedef struct FmagValue {
    // Opaque.
    uint64_t bits;
} FmagValue;

// Whether a function's sums and products may be rearranged.
typedef uint32_t FmagMathMode;
enum {
    // As the options of the compilation say.
    FMAG_MATH_MODE_DEFAULT = 0,
    // Always, as under `@fast`.
    FMAG_MATH_MODE_FAST = 1,
    // Never, as under `@precise`.
    FMAG_MATH_MODE_PRECISE = 2,
};

// Starts a function in its entry block. `result_widths` has the components of each result.
FmagStatus fmag_builder_new(
    const char *name,
    const FmagParameter *parameters,
    size_t parameter_count,
    const uint32_t *result_widths,
    size_t result_count,
    FmagBuilder **builder);

// Sets the symbol, by which calls and `fmag_module_compile` find the function. It is the name at
// first. Where users choose the name, set a symbol that no math routine has, such as "<graph>".
FmagStatus fmag_builder_set_symbol(FmagBuilder *builder, const char *symbol);

// Sets the math mode of the whole function.
FmagStatus fmag_builder_set_math_mode(FmagBuilder *builder, FmagMathMode mode);

// Gives the function a tolerance, as `@tolerance` does, or with null takes it away.
FmagStatus fmag_builder_set_tolerance(FmagBuilder *builder, const FmagTolerance *tolerance);

// Makes a parameter, counted from 0, the same for all elements where this function is the entry.
// It then takes no register, and what depends only on uniforms moves to the setup program.
FmagStatus fmag_builder_set_uniform(FmagBuilder *builder, size_t parameter);

// Gives the defaults, doc comments, truth values and names of results that the program will list.
// There is a leaf for each parameter, uniform or not, and each result, with its width and range.
// `doc` may be null, and `start` is read only under `has_default`.
FmagStatus fmag_builder_describe(
    FmagBuilder *builder,
    const FmagLeaf *parameters,
    size_t parameter_count,
    const FmagLeaf *results,
    size_t result_count);

// Gives one input. The components of all parameters are counted in order, from 0.
FmagStatus fmag_builder_input(FmagBuilder *builder, size_t index, FmagValue *result);

// Gives a constant, which any block can use.
FmagStatus fmag_builder_constant(FmagBuilder *builder, float number, FmagValue *result);

// Verifies the function and adds it to `module`, in place of any other of its symbol. Whether or
// not it is well formed, the builder is then good only for freeing.
FmagStatus fmag_builder_finish(FmagBuilder *builder, FmagModule *module);

// Frees a builder, finished or not.
FmagStatus fmag_builder_free(FmagBuilder *builder);

// ---- Operations and calls

// An operation on the operands a, b, c and so on. Truth values are 1 and 0. Division and the math
// routines are calls.
typedef uint32_t FmagOp;
enum {
    // `a + b`
    FMAG_OP_ADD = 0,
    // `a - b`
    FMAG_OP_SUB = 1,
    // `a * b`
    FMAG_OP_MUL = 2,
    // `-a`
    FMAG_OP_NEG = 3,
    // `|a|`
    FMAG_OP_ABS = 4,
    // The smaller of a and b.
    FMAG_OP_MIN = 5,
    // The larger of a and b.
    FMAG_OP_MAX = 6,
    // `a * b + c`, rounded once.
    FMAG_OP_FMA = 7,
    // `e > 0 ? fma(a, b, c) : d`
    FMAG_OP_FMAG = 8,
    // `c > 0 ? a : b`
    FMAG_OP_SELECT = 9,
    // `a < b`
    FMAG_OP_LESS = 10,
    // `a > b`
    FMAG_OP_GREATER = 11,
    // `a <= b`
    FMAG_OP_LESS_EQUAL = 12,
    // `a >= b`
    FMAG_OP_GREATER_EQUAL = 13,
    // `a == b`
    FMAG_OP_EQUAL = 14,
    // `a != b`
    FMAG_OP_NOT_EQUAL = 15,
    // `a > 0`
    FMAG_OP_IS_POSITIVE = 16,
    // `!a`
    FMAG_OP_NOT = 17,
    // `a && b`
    FMAG_OP_AND = 18,
    // `a || b`
    FMAG_OP_OR = 19,
    // `a`, with the promise that it lies between the constants b and c.
    FMAG_OP_ASSUME = 20,
    // `a`, as something to take a gradient by. Only what is computed from the result depends on it.
    FMAG_OP_VARIABLE = 21,
    // The derivative of a by the variable b. Gradients that follow each other share their work.
    FMAG_OP_GRADIENT = 22,
};

// Adds an operation to the current block. `result` may be one of the operands.
FmagStatus fmag_builder_op(
    FmagBuilder *builder,
    FmagOp op,
    const FmagValue *operands,
    size_t operand_count,
    FmagValue *result);

// Adds a call to a math routine or a function of yours, which the module must have when it is
// compiled. `results` may overlap `arguments`.
FmagStatus fmag_builder_call(
    FmagBuilder *builder,
    const char *symbol,
    const FmagValue *arguments,
    size_t argument_count,
    FmagValue *results,
    size_t result_count);

// ---- Control flow

// A basic block in one builder's function. All zeros is never valid.
typedef struct FmagBlock {
    // Opaque.
    uint64_t bits;
} FmagBlock;

// One arm of a phi.
typedef struct FmagIncoming {
    // A predecessor.
    FmagBlock block;
    // The value where control came from it.
    FmagValue value;
} FmagIncoming;

// Makes an empty block. Every block that is reached must end in a jump, a branch or a return.
FmagStatus fmag_builder_new_block(FmagBuilder *builder, FmagBlock *block);

// Gives the block that new operations go to.
FmagStatus fmag_builder_current_block(FmagBuilder *builder, FmagBlock *block);

// Sends new operations to `block`.
FmagStatus fmag_builder_switch_to(FmagBuilder *builder, FmagBlock block);

// Adds a phi, with one arm for each predecessor of the current block.
FmagStatus fmag_builder_phi(
    FmagBuilder *builder,
    const FmagIncoming *arms,
    size_t arm_count,
    FmagValue *result);

// Ends the current block by going to `target`.
FmagStatus fmag_builder_jump(FmagBuilder *builder, FmagBlock target);

// Ends the current block by going to `then` where `guard > 0`, and to `otherwise` elsewhere.
FmagStatus fmag_builder_branch(
    FmagBuilder *builder,
    FmagValue guard,
    FmagBlock then,
    FmagBlock otherwise);

// Ends the current block by returning one value for each output.
FmagStatus fmag_builder_return(FmagBuilder *builder, const FmagValue *outputs, size_t output_count);

// ---- Exporting to other languages

// A language that a function can be exported in.
typedef uint32_t FmagLanguage;
enum {
    // C99.
    FMAG_LANGUAGE_C = 0,
    // GLSL 4.00 or later.
    FMAG_LANGUAGE_GLSL = 1,
    // HLSL for shader model 5 or later.
    FMAG_LANGUAGE_HLSL = 2,
    // The Metal Shading Language.
    FMAG_LANGUAGE_MSL = 3,
    // The WebGPU Shading Language.
    FMAG_LANGUAGE_WGSL = 4,
};

// Gives the text of one native function, as `fmagc export` prints it. A null `name` means "fmag_"
// and the entry's name. The other arguments are as for `fmag_compile`.
FmagStatus fmag_export(
    const FmagSource *source,
    const FmagOptions *options,
    FmagLanguage language,
    const char *name,
    FmagBuffer *buffer,
    FmagDiagnostics **diagnostics);

// As `fmag_export`, for the function of a module that has this symbol.
FmagStatus fmag_module_export(
    const FmagModule *module,
    const char *symbol,
    const FmagOptions *options,
    FmagLanguage language,
    const char *name,
    FmagBuffer *buffer);

#ifdef __cplusplus
}
#endif

#endif // FMAG_H

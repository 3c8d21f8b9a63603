// Generated from bindings/c/src by `UPDATE_EXPECT=1 cargo test -p fmag-c`.
// Comments use the names of fmag.h.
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
package fmag

when ODIN_OS == .Windows {
	foreign import lib "system:fmag.dll.lib"
} else {
	foreign import lib "system:fmag"
}

// ---- Errors

// How a call went. Later releases may add codes.
Status :: enum u32 {
	// It worked.
	Ok = 0,
	// A pointer is null.
	Null_Pointer = 1,
	// A count, size or index does not fit.
	Wrong_Size = 2,
	// A value or block is not this builder's, or an object is of another kind.
	Foreign_Handle = 3,
	// An argument is wrong in some other way, such as text that is not UTF-8.
	Invalid_Argument = 4,
	// The builder's function is malformed, or already finished.
	Build_Error = 5,
	// The source, assembly or module has errors.
	Compile_Error = 6,
	// The bytes are not a valid `.fmag` file.
	Bad_File = 7,
	// An input or a uniform is outside the range of its parameter.
	Out_Of_Range = 8,
	// The library has a bug. Free the objects that the call could change.
	Internal_Error = 9,
}

@(default_calling_convention = "c", link_prefix = "fmag_")
foreign lib {
	// Why this thread's last failed call failed. It is never null, and lasts until the next failure.
	last_error :: proc() -> cstring ---

	// The release of the library, such as "1.2.3".
	version :: proc() -> cstring ---
}

// ---- Buffers

// Bytes from the library. A zero byte follows them, so text is also a C string.
Buffer :: struct {
	// The first byte.
	data: [^]u8,
	// The number of bytes, without the zero.
	size: uint,
}

@(default_calling_convention = "c", link_prefix = "fmag_")
foreign lib {
	// Frees the bytes of a buffer that is as the library filled it, and empties it.
	buffer_free :: proc(buffer: ^Buffer) -> Status ---
}

// ---- Programs

// Validated bytecode. It never changes, so threads can share it.
Program :: struct {}

// The size and shape of a program.
Program_Info :: struct {
	// The program's name.
	name: cstring,
	// The numbers that one element takes: the widths of all parameters together.
	inputs: u32,
	// The numbers that one element gives.
	outputs: u32,
	// The registers that an interpreter needs for it.
	registers: u32,
	// The instructions, of 16 bytes each.
	instructions: u32,
	// The longest chain of dependent instructions.
	depth: u32,
	// The parameters, without the uniforms.
	parameters: u32,
	// The results.
	results: u32,
}

// A scalar or vector parameter.
Parameter :: struct {
	// The parameter's name.
	name: cstring,
	// The components, 1 to 4.
	width: u32,
	// Nonzero if each component is promised to lie between `low` and `high`.
	has_range: u32,
	// The least value.
	low: f32,
	// The greatest value.
	high: f32,
}

@(default_calling_convention = "c", link_prefix = "fmag_")
foreign lib {
	// Validates the bytes of a `.fmag` file.
	program_load :: proc(bytes: [^]u8, size: uint, program: ^^Program) -> Status ---

	// Gives a program as a `.fmag` file. The interpreter shaders read these bytes as they are.
	program_save :: proc(program: ^Program, buffer: ^Buffer) -> Status ---

	// Assembles text. The last error lists each fault with its line and column.
	assemble :: proc(text: cstring, program: ^^Program) -> Status ---

	// Gives a program as assembly.
	disassemble :: proc(program: ^Program, buffer: ^Buffer) -> Status ---

	// Describes a program.
	program_info :: proc(program: ^Program, info: ^Program_Info) -> Status ---

	// Describes one parameter, counted from 0.
	program_parameter :: proc(program: ^Program, index: uint, parameter: ^Parameter) -> Status ---

	// Gives the components of one result, counted from 0.
	program_result_width :: proc(program: ^Program, index: uint, width: ^u32) -> Status ---

	// Frees a program.
	program_free :: proc(program: ^Program) -> Status ---
}

// ---- Inputs, uniforms and results

// One of a program's three lists of leaves: the scalars and vectors that it takes and returns.
Leaf_Kind :: enum u32 {
	// What each element brings.
	Input = 0,
	// What is the same for all elements, and set through a binding.
	Uniform = 1,
	// What each element gives.
	Result = 2,
}

// All that a program says of an input, a uniform or a result.
Leaf :: struct {
	// Its name, width and range. The name is a path such as "forces.drag" or "stops[2]", and may
	// be empty for a result.
	parameter: Parameter,
	// Its doc comment, which may be empty.
	doc: cstring,
	// Nonzero if it is read as `> 0`, and written as 1 or 0.
	is_bool: u32,
	// Nonzero if `start` is a default that its author gave.
	has_default: u32,
	// For each component its default, or else the value of its range nearest 0.
	start: [^]f32,
	// The number of those, which is its width.
	start_count: uint,
}

@(default_calling_convention = "c", link_prefix = "fmag_")
foreign lib {
	// Gives the number of inputs, uniforms or results. A vector counts once.
	program_leaves :: proc(program: ^Program, kind: Leaf_Kind, count: ^uint) -> Status ---

	// Describes one input, uniform or result, counted from 0 within its kind.
	program_leaf :: proc(program: ^Program, kind: Leaf_Kind, index: uint, leaf: ^Leaf) -> Status ---
}

// ---- Running

@(default_calling_convention = "c", link_prefix = "fmag_")
foreign lib {
	// Runs one element on the reference machine. The counts must be the program's own. `inputs` and
	// `outputs` may be the same array.
	run :: proc(program: ^Program, inputs: [^]f32, input_count: uint, outputs: [^]f32, output_count: uint) -> Status ---

	// Runs `rows` elements on the SIMD engine, with the same bits as `fmag_run`. Each array holds one
	// element after another, so its count is `rows` times the program's; they must not overlap. It
	// uses at most `threads` threads, the caller's included; 0 means one for each core.
	run_batch :: proc(program: ^Program, rows: uint, inputs: [^]f32, input_count: uint, outputs: [^]f32, output_count: uint, threads: u32) -> Status ---
}

// ---- Setting uniforms

// Values for a program's uniforms, and its code with them bound. A program by itself runs at their
// starting values. Make a binding for each emitter or material that has settings of its own.
Binding :: struct {}

// The results of a setup program that a literal cannot hold.
Bind_Report :: struct {
	// How many were infinite, and were written as the largest finite number of their sign.
	infinities: u32,
	// How many were NaN, and were written as 0.
	nans: u32,
}

@(default_calling_convention = "c", link_prefix = "fmag_")
foreign lib {
	// Makes a binding with the starting values. It does not need the program afterwards.
	binding_new :: proc(program: ^Program, binding: ^^Binding) -> Status ---

	// Sets what a path names, and runs the setup program: a uniform such as "gravity", a component such
	// as "gravity.y", a whole struct, array or matrix, or with a null path all uniforms in order.
	// Nothing is compiled or planned. After a failure the old values hold. `report` may be null.
	binding_set :: proc(binding: ^Binding, path: cstring, values: [^]f32, value_count: uint, report: ^Bind_Report) -> Status ---

	// Gives the present values of what a path names, or with a null path of all uniforms.
	binding_get :: proc(binding: ^Binding, path: cstring, values: [^]f32, value_count: uint) -> Status ---

	// Gives the bytes to upload: a version 1 `.fmag` file with the present values in its code. Its
	// size does not depend on them.
	binding_save :: proc(binding: ^Binding, buffer: ^Buffer) -> Status ---

	// As `fmag_run_batch`, with the present values.
	binding_run_batch :: proc(binding: ^Binding, rows: uint, inputs: [^]f32, input_count: uint, outputs: [^]f32, output_count: uint, threads: u32) -> Status ---

	// Frees a binding.
	binding_free :: proc(binding: ^Binding) -> Status ---
}

// ---- Diagnostics

// The errors and warnings of one compilation.
Diagnostics :: struct {}

// One error or warning.
Diagnostic :: struct {
	// The stable code, which `fmagc explain` takes.
	code: cstring,
	// The headline.
	message: cstring,
	// The file of the fault.
	path: cstring,
	// The whole report as `fmagc` prints it, with source lines and hints.
	rendered: cstring,
	// The offset of the fault's first byte.
	start: uint,
	// The offset after its last byte.
	end: uint,
	// The line of `start`, from 1.
	line: u32,
	// The column of `start` in characters, from 1.
	column: u32,
	// Nonzero for an error, and 0 for a warning.
	is_error: u32,
}

@(default_calling_convention = "c", link_prefix = "fmag_")
foreign lib {
	// Counts the diagnostics.
	diagnostics_length :: proc(diagnostics: ^Diagnostics, length: ^uint) -> Status ---

	// Describes one diagnostic, counted from 0.
	diagnostics_get :: proc(diagnostics: ^Diagnostics, index: uint, diagnostic: ^Diagnostic) -> Status ---

	// Frees diagnostics.
	diagnostics_free :: proc(diagnostics: ^Diagnostics) -> Status ---
}

// ---- Compiling source

// How code is generated. All zeros means strict math, optimized.
Options :: struct {
	// Nonzero allows contraction, reassociation and the shortest library routines.
	fast_math: u32,
	// Nonzero turns the optimizer off.
	no_optimize: u32,
	// The most registers that the program may use, or 0 for no limit.
	max_registers: u32,
}

// How far each result may stray, for inputs in their ranges: `absolute + relative * |value|`. The
// optimizer spends that on shorter code. Both parts are finite and not negative.
Tolerance :: struct {
	// The part that is the same for all values.
	absolute: f32,
	// The part that grows with the value.
	relative: f32,
}

// A file that `import` can find in memory.
Import :: struct {
	// `import "./b.sl"` in the source `shaders/a.sl` finds the path `shaders/b.sl`.
	path: cstring,
	// The file's text.
	text: cstring,
}

// What to compile. Every field but `text` may be zero.
Source :: struct {
	// The source text.
	text: cstring,
	// Names the text in messages, and is where its imports start. Null means `main.sl`.
	path: cstring,
	// The function to compile. Null means `main`, or else the only function.
	entry: cstring,
	// Files to import, beside the standard library.
	imports: [^]Import,
	// The number of `imports`.
	import_count: uint,
	// Nonzero lets other imports come from the disk. With 0, no file is touched.
	allow_files: u32,
}

@(default_calling_convention = "c", link_prefix = "fmag_")
foreign lib {
	// Compiles source text. `options` may be null. So may `diagnostics`; otherwise it gets the errors
	// and warnings both on success and on a compile error. The last error has one line for each error.
	compile :: proc(source: ^Source, options: ^Options, program: ^^Program, diagnostics: ^^Diagnostics) -> Status ---

	// As `fmag_compile`, with a tolerance for the entry function in place of its `@tolerance`. It may
	// be null.
	compile_within :: proc(source: ^Source, options: ^Options, tolerance: ^Tolerance, program: ^^Program, diagnostics: ^^Diagnostics) -> Status ---
}

// ---- Modules

// Functions that call each other by symbol.
Module :: struct {}

@(default_calling_convention = "c", link_prefix = "fmag_")
foreign lib {
	// Makes a module that holds the scalar math routines of the language: `div`, `sqrt`, `sin`,
	// `pow`, `clamp` and so on.
	module_new :: proc(module: ^^Module) -> Status ---

	// Compiles the function with that symbol, and all that it calls. `options` may be null.
	module_compile :: proc(module: ^Module, symbol: cstring, options: ^Options, program: ^^Program) -> Status ---

	// Frees a module.
	module_free :: proc(module: ^Module) -> Status ---
}

// ---- Building a function

// One function in the making: an acyclic graph of blocks in SSA form.
Builder :: struct {}

// One f32 in one builder's function. A vector is several values. All zeros is never valid.
Value :: struct {
	// Opaque.
	bits: u64,
}

// Whether a function's sums and products may be rearranged.
Math_Mode :: enum u32 {
	// As the options of the compilation say.
	Default = 0,
	// Always, as under `@fast`.
	Fast = 1,
	// Never, as under `@precise`.
	Precise = 2,
}

@(default_calling_convention = "c", link_prefix = "fmag_")
foreign lib {
	// Starts a function in its entry block. `result_widths` has the components of each result.
	builder_new :: proc(name: cstring, parameters: [^]Parameter, parameter_count: uint, result_widths: [^]u32, result_count: uint, builder: ^^Builder) -> Status ---

	// Sets the symbol, by which calls and `fmag_module_compile` find the function. It is the name at
	// first. Where users choose the name, set a symbol that no math routine has, such as "<graph>".
	builder_set_symbol :: proc(builder: ^Builder, symbol: cstring) -> Status ---

	// Sets the math mode of the whole function.
	builder_set_math_mode :: proc(builder: ^Builder, mode: Math_Mode) -> Status ---

	// Gives the function a tolerance, as `@tolerance` does, or with null takes it away.
	builder_set_tolerance :: proc(builder: ^Builder, tolerance: ^Tolerance) -> Status ---

	// Makes a parameter, counted from 0, the same for all elements where this function is the entry.
	// It then takes no register, and what depends only on uniforms moves to the setup program.
	builder_set_uniform :: proc(builder: ^Builder, parameter: uint) -> Status ---

	// Gives the defaults, doc comments, truth values and names of results that the program will list.
	// There is a leaf for each parameter, uniform or not, and each result, with its width and range.
	// `doc` may be null, and `start` is read only under `has_default`.
	builder_describe :: proc(builder: ^Builder, parameters: [^]Leaf, parameter_count: uint, results: [^]Leaf, result_count: uint) -> Status ---

	// Gives one input. The components of all parameters are counted in order, from 0.
	builder_input :: proc(builder: ^Builder, index: uint, result: ^Value) -> Status ---

	// Gives a constant, which any block can use.
	builder_constant :: proc(builder: ^Builder, number: f32, result: ^Value) -> Status ---

	// Verifies the function and adds it to `module`, in place of any other of its symbol. Whether or
	// not it is well formed, the builder is then good only for freeing.
	builder_finish :: proc(builder: ^Builder, module: ^Module) -> Status ---

	// Frees a builder, finished or not.
	builder_free :: proc(builder: ^Builder) -> Status ---
}

// ---- Operations and calls

// An operation on the operands a, b, c and so on. Truth values are 1 and 0. Division and the math
// routines are calls.
Op :: enum u32 {
	// `a + b`
	Add = 0,
	// `a - b`
	Sub = 1,
	// `a * b`
	Mul = 2,
	// `-a`
	Neg = 3,
	// `|a|`
	Abs = 4,
	// The smaller of a and b.
	Min = 5,
	// The larger of a and b.
	Max = 6,
	// `a * b + c`, rounded once.
	Fma = 7,
	// `e > 0 ? fma(a, b, c) : d`
	Fmag = 8,
	// `c > 0 ? a : b`
	Select = 9,
	// `a < b`
	Less = 10,
	// `a > b`
	Greater = 11,
	// `a <= b`
	Less_Equal = 12,
	// `a >= b`
	Greater_Equal = 13,
	// `a == b`
	Equal = 14,
	// `a != b`
	Not_Equal = 15,
	// `a > 0`
	Is_Positive = 16,
	// `!a`
	Not = 17,
	// `a && b`
	And = 18,
	// `a || b`
	Or = 19,
	// `a`, with the promise that it lies between the constants b and c.
	Assume = 20,
	// `a`, as something to take a gradient by. Only what is computed from the result depends on it.
	Variable = 21,
	// The derivative of a by the variable b. Gradients that follow each other share their work.
	Gradient = 22,
}

@(default_calling_convention = "c", link_prefix = "fmag_")
foreign lib {
	// Adds an operation to the current block. `result` may be one of the operands.
	builder_op :: proc(builder: ^Builder, op: Op, operands: [^]Value, operand_count: uint, result: ^Value) -> Status ---

	// Adds a call to a math routine or a function of yours, which the module must have when it is
	// compiled. `results` may overlap `arguments`.
	builder_call :: proc(builder: ^Builder, symbol: cstring, arguments: [^]Value, argument_count: uint, results: [^]Value, result_count: uint) -> Status ---
}

// ---- Control flow

// A basic block in one builder's function. All zeros is never valid.
Block :: struct {
	// Opaque.
	bits: u64,
}

// One arm of a phi.
Incoming :: struct {
	// A predecessor.
	block: Block,
	// The value where control came from it.
	value: Value,
}

@(default_calling_convention = "c", link_prefix = "fmag_")
foreign lib {
	// Makes an empty block. Every block that is reached must end in a jump, a branch or a return.
	builder_new_block :: proc(builder: ^Builder, block: ^Block) -> Status ---

	// Gives the block that new operations go to.
	builder_current_block :: proc(builder: ^Builder, block: ^Block) -> Status ---

	// Sends new operations to `block`.
	builder_switch_to :: proc(builder: ^Builder, block: Block) -> Status ---

	// Adds a phi, with one arm for each predecessor of the current block.
	builder_phi :: proc(builder: ^Builder, arms: [^]Incoming, arm_count: uint, result: ^Value) -> Status ---

	// Ends the current block by going to `target`.
	builder_jump :: proc(builder: ^Builder, target: Block) -> Status ---

	// Ends the current block by going to `then` where `guard > 0`, and to `otherwise` elsewhere.
	builder_branch :: proc(builder: ^Builder, guard: Value, then: Block, otherwise: Block) -> Status ---

	// Ends the current block by returning one value for each output.
	builder_return :: proc(builder: ^Builder, outputs: [^]Value, output_count: uint) -> Status ---
}

// ---- Exporting to other languages

// A language that a function can be exported in.
Language :: enum u32 {
	// C99.
	C = 0,
	// GLSL 4.00 or later.
	Glsl = 1,
	// HLSL for shader model 5 or later.
	Hlsl = 2,
	// The Metal Shading Language.
	Msl = 3,
	// The WebGPU Shading Language.
	Wgsl = 4,
}

@(default_calling_convention = "c", link_prefix = "fmag_")
foreign lib {
	// Gives the text of one native function, as `fmagc export` prints it. A null `name` means "fmag_"
	// and the entry's name. The other arguments are as for `fmag_compile`.
	export :: proc(source: ^Source, options: ^Options, language: Language, name: cstring, buffer: ^Buffer, diagnostics: ^^Diagnostics) -> Status ---

	// As `fmag_export`, for the function of a module that has this symbol.
	module_export :: proc(module: ^Module, symbol: cstring, options: ^Options, language: Language, name: cstring, buffer: ^Buffer) -> Status ---
}

// Compiles a typed expression, builds a function from nodes, and runs both.
//
//   cargo build --release -p fmag-c
//   LD_LIBRARY_PATH=target/release odin run bindings/odin/example -extra-linker-flags:-Ltarget/release
package main

import "core:fmt"
import "core:os"

import "../fmag"

check :: proc(status: fmag.Status) {
	if status != .Ok {
		fmt.eprintln(fmag.last_error())
		os.exit(1)
	}
}

from_source :: proc() -> ^fmag.Program {
	source: fmag.Source
	source.text = "fn main(x: f32, y: f32) -> f32 { return sin(x) / y; }"
	program: ^fmag.Program
	check(fmag.compile(&source, nil, &program, nil))
	return program
}

from_nodes :: proc() -> ^fmag.Program {
	module: ^fmag.Module
	check(fmag.module_new(&module))
	defer fmag.module_free(module)

	parameters := [2]fmag.Parameter{{name = "x", width = 1}, {name = "y", width = 1}}
	widths := [1]u32{1}
	builder: ^fmag.Builder
	check(fmag.builder_new("wave", raw_data(parameters[:]), 2, raw_data(widths[:]), 1, &builder))
	defer fmag.builder_free(builder)

	values: [2]fmag.Value
	first := raw_data(values[:])
	check(fmag.builder_input(builder, 0, &values[0]))
	check(fmag.builder_input(builder, 1, &values[1]))
	check(fmag.builder_call(builder, "sin", first, 1, first, 1))
	check(fmag.builder_call(builder, "div", first, 2, first, 1))
	check(fmag.builder_return(builder, first, 1))
	check(fmag.builder_finish(builder, module))

	program: ^fmag.Program
	check(fmag.module_compile(module, "wave", nil, &program))
	return program
}

run_and_free :: proc(program: ^fmag.Program) {
	defer fmag.program_free(program)

	info: fmag.Program_Info
	check(fmag.program_info(program, &info))

	inputs := [6]f32{0, 1, 1, 2, 2, 4}
	outputs: [3]f32
	check(fmag.run_batch(program, 3, raw_data(inputs[:]), 6, raw_data(outputs[:]), 3, 0))
	fmt.println(info.name, "has", info.instructions, "instructions and gives", outputs)
}

main :: proc() {
	run_and_free(from_source())
	run_and_free(from_nodes())
}

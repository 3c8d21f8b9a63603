// A tour of fmag.h: source, diagnostics, the builder, files, assembly, running, uniforms and export.
//
//   cargo build --release -p fmag-c
//   cc bindings/c/examples/tour.c -Ibindings/c/include target/release/libfmag.a -lm -o tour

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "fmag.h"

static void check(FmagStatus status) {
    if (status != FMAG_STATUS_OK) {
        fprintf(stderr, "error %u: %s\n", status, fmag_last_error());
        exit(1);
    }
}

// Compiles a user's text, which may import the host's helpers but no file. Null if it has errors.
static FmagProgram *from_source(const char *text) {
    const FmagImport helpers = {"host.sl", "fn twice(x: f32) -> f32 { return x + x; }"};
    FmagSource source;
    FmagProgram *program;
    FmagDiagnostics *diagnostics;
    FmagStatus status;
    size_t count;

    memset(&source, 0, sizeof source);
    source.text = text;
    source.imports = &helpers;
    source.import_count = 1;
    status = fmag_compile(&source, NULL, &program, &diagnostics);
    if (status != FMAG_STATUS_COMPILE_ERROR) check(status);

    check(fmag_diagnostics_length(diagnostics, &count));
    for (size_t index = 0; index < count; index++) {
        FmagDiagnostic d;
        check(fmag_diagnostics_get(diagnostics, index, &d));
        printf("%s:%u:%u: %s: %s\n", d.path, d.line, d.column, d.is_error ? "error" : "warning",
               d.message);
    }
    fmag_diagnostics_free(diagnostics);
    return program;
}

// Builds `x == 0 ? 1 : sin(x) / x`, as a node graph's compiler would.
static FmagProgram *from_nodes(void) {
    const FmagParameter parameter = {"x", 1, 1, -100.0f, 100.0f};
    const uint32_t width = 1;
    FmagModule *module;
    FmagBuilder *builder;
    FmagProgram *program;
    FmagValue x, pair[2], is_zero, result;
    FmagIncoming arms[2];
    FmagBlock join;

    check(fmag_module_new(&module));
    check(fmag_builder_new("sinc", &parameter, 1, &width, 1, &builder));
    check(fmag_builder_current_block(builder, &arms[0].block));
    check(fmag_builder_new_block(builder, &arms[1].block));
    check(fmag_builder_new_block(builder, &join));

    check(fmag_builder_input(builder, 0, &x));
    check(fmag_builder_constant(builder, 1.0f, &arms[0].value));
    check(fmag_builder_constant(builder, 0.0f, &pair[0]));
    pair[1] = x;
    check(fmag_builder_op(builder, FMAG_OP_EQUAL, pair, 2, &is_zero));
    check(fmag_builder_branch(builder, is_zero, join, arms[1].block));

    check(fmag_builder_switch_to(builder, arms[1].block));
    check(fmag_builder_call(builder, "sin", &x, 1, &pair[0], 1));
    check(fmag_builder_call(builder, "div", pair, 2, &arms[1].value, 1));
    check(fmag_builder_jump(builder, join));

    check(fmag_builder_switch_to(builder, join));
    check(fmag_builder_phi(builder, arms, 2, &result));
    check(fmag_builder_return(builder, &result, 1));
    check(fmag_builder_finish(builder, module));

    check(fmag_module_compile(module, "sinc", NULL, &program));
    fmag_builder_free(builder);
    fmag_module_free(module);
    return program;
}

// Sends a program through assembly and through a file's bytes. Both give the same program back.
static FmagProgram *round_trip(FmagProgram *program) {
    FmagBuffer buffer;
    check(fmag_disassemble(program, &buffer));
    fmag_program_free(program);
    check(fmag_assemble((const char *)buffer.data, &program));
    fmag_buffer_free(&buffer);

    check(fmag_program_save(program, &buffer));
    fmag_program_free(program);
    check(fmag_program_load(buffer.data, buffer.size, &program));
    fmag_buffer_free(&buffer);
    return program;
}

// Runs a program of one input and one output, alone and as a batch, and frees it.
static void show(FmagProgram *program) {
    const float inputs[3] = {0.0f, 1.0f, 2.0f};
    float single, batch[3];
    FmagProgramInfo info;
    FmagParameter parameter;

    check(fmag_program_info(program, &info));
    check(fmag_program_parameter(program, 0, &parameter));
    check(fmag_run(program, &inputs[1], 1, &single, 1));
    check(fmag_run_batch(program, 3, inputs, 3, batch, 3, 0));
    printf("%s(%s = 1) = %.4f; a batch gives %.4f %.4f %.4f\n", info.name, parameter.name, single,
           batch[0], batch[1], batch[2]);
    if (fmag_run(program, inputs, 3, &single, 1) != FMAG_STATUS_OK)
        printf("refused: %s\n", fmag_last_error());
    fmag_program_free(program);
}

// Lists an effect's uniforms, moves each to the end of its range, and prints the effect as HLSL.
static void tune_and_ship(const char *text) {
    const float input = 3.0f;
    float output;
    FmagProgram *program = from_source(text);
    FmagBinding *binding;
    FmagSource source;
    FmagBuffer hlsl;
    size_t count;

    check(fmag_binding_new(program, &binding));
    check(fmag_program_leaves(program, FMAG_LEAF_KIND_UNIFORM, &count));
    for (size_t index = 0; index < count; index++) {
        FmagLeaf leaf;
        check(fmag_program_leaf(program, FMAG_LEAF_KIND_UNIFORM, index, &leaf));
        check(fmag_binding_set(binding, leaf.parameter.name, &leaf.parameter.high, 1, NULL));
        check(fmag_binding_run_batch(binding, 1, &input, 1, &output, 1, 1));
        printf("%s from %g to %g gives %g\n", leaf.parameter.name, leaf.start[0],
               leaf.parameter.high, output);
    }
    fmag_binding_free(binding);
    fmag_program_free(program);

    memset(&source, 0, sizeof source);
    source.text = text;
    check(fmag_export(&source, NULL, FMAG_LANGUAGE_HLSL, "Expose", &hlsl, NULL));
    fputs(strstr((const char *)hlsl.data, "float Expose("), stdout);
    fmag_buffer_free(&hlsl);
}

int main(void) {
    from_source("fn main(time: f32) -> f32 { return time + speed; }");
    show(from_source("import \"./host.sl\"; fn main(time: f32) -> f32 { return sqrt(twice(time)); }"));
    show(round_trip(from_nodes()));
    tune_and_ship("fn main(light: f32, @uniform @range(-4, 4) stops: f32 = 1) -> f32 {"
                  "    return light * exp2(stops);"
                  "}");
    return 0;
}

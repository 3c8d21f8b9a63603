/* Runs cases from standard input through fmag_vm.h. Every number is a native uint32_t.
 *
 * in:  file size, file, rows, then for each row a setting and the inputs
 * out: status, and for a valid file its description, then for each row what setting and binding
 *      gave, its range status and its outputs
 */

#define FMAG_IMPLEMENTATION
#include "fmag_vm.h"
#include "fmag_vm.h" /* A second time must do no harm. */

#include <stdio.h>
#include <stdlib.h>

static float inputs[1 << 16], outputs[1 << 16], registers[1 << 16], values[1 << 16];
static unsigned char code[1 << 16];

static void require(int condition) {
    if (!condition) abort();
}

static void put(uint32_t word) { fwrite(&word, sizeof word, 1, stdout); }

static void describe_leaves(const FmagVmProgram *program, FmagVmKind kind) {
    FmagVmLeaf leaf;
    size_t index;
    for (index = 0; fmag_vm_leaf(program, kind, index, &leaf) == FMAG_VM_OK; index++) {
        fwrite(leaf.parameter.name, 1, leaf.parameter.name_size, stdout);
        fwrite(leaf.doc, 1, leaf.doc_size, stdout);
        put(leaf.offset);
        put(leaf.is_bool | leaf.has_default << 1 | leaf.parameter.has_range << 2);
        fwrite(leaf.start, sizeof(float), leaf.parameter.width, stdout);
    }
}

static void describe(const FmagVmProgram *program) {
    FmagVmParameter parameter;
    uint32_t index;
    put(program->registers);
    fwrite(program->name, 1, program->name_size, stdout);
    for (index = 0; index < program->parameters; index++) {
        require(fmag_vm_parameter(program, index, &parameter) == FMAG_VM_OK);
        fwrite(parameter.name, 1, parameter.name_size, stdout);
        put(parameter.width);
        if (parameter.has_range) fwrite(&parameter.low, sizeof(float), 1, stdout);
        if (parameter.has_range) fwrite(&parameter.high, sizeof(float), 1, stdout);
    }
    require(fmag_vm_parameter(program, index, &parameter) == FMAG_VM_WRONG_SIZE);
    describe_leaves(program, FMAG_VM_INPUT);
    describe_leaves(program, FMAG_VM_UNIFORM);
    describe_leaves(program, FMAG_VM_RESULT);
    require(fmag_vm_start(program, values, program->uniform_values) == FMAG_VM_OK);
}

/* A setting is the size of a path, the path with its zero, a count and that many numbers. */
static void set_and_bind(FmagVmProgram *program) {
    const size_t count = program->uniform_values, size = 16 * program->instructions;
    char path[64];
    uint32_t length, numbers;
    FmagVmReport report;
    require(fread(&length, sizeof length, 1, stdin) == 1 && fread(path, 1, length, stdin) == length);
    require(fread(&numbers, sizeof numbers, 1, stdin) == 1);
    require(fread(inputs, sizeof(float), numbers, stdin) == numbers);
    put(fmag_vm_set(program, values, count, path, inputs, numbers));
    require(fmag_vm_bind(program, values, count + 1, registers, 1 << 16, code, size, NULL, NULL) ==
            FMAG_VM_WRONG_SIZE);
    require(size == 0 || fmag_vm_bind(program, values, count, registers, 1 << 16, code, size - 1,
                                      NULL, NULL) == FMAG_VM_WRONG_SIZE);
    require(fmag_vm_bind(program, values, count, registers, program->setup_registers, code, size,
                         program, &report) == FMAG_VM_OK);
    put(report.infinities);
    put(report.nans);
    if (count > 0) fwrite(code, 1, size, stdout);
}

static void run_row(const FmagVmProgram *program) {
    const size_t in = program->inputs, out = program->outputs, room = program->registers;
    size_t index;
    require(fread(inputs, sizeof(float), in, stdin) == in);
    put(fmag_vm_check_inputs(program, inputs, in) == FMAG_VM_OK);
    require(fmag_vm_run(program, inputs, in + 1, outputs, out, registers, room) == FMAG_VM_WRONG_SIZE);
    require(fmag_vm_run(program, inputs, in, outputs, out, NULL, room) == FMAG_VM_NULL_POINTER);
    require(fmag_vm_run(program, inputs, in, outputs, out, registers, room) == FMAG_VM_OK);
    for (index = 0; index < out; index++) {
        if (isnan(outputs[index])) put(0xFFFFFFFFu);
        else fwrite(&outputs[index], sizeof(float), 1, stdout);
    }
}

int main(void) {
    uint32_t size, rows;
    while (fread(&size, sizeof size, 1, stdin) == 1) {
        /* The file starts at an odd address and ends with its block, where a sanitizer watches. */
        unsigned char *block = (unsigned char *)malloc(size + 1);
        FmagVmProgram program;
        FmagVmStatus status;
        require(fread(block + 1, 1, size, stdin) == size && fread(&rows, sizeof rows, 1, stdin) == 1);
        status = fmag_vm_load(block + 1, size, &program);
        put(status == FMAG_VM_OK ? 0 : status == FMAG_VM_NEWER_VERSION ? 1 : 2);
        if (status == FMAG_VM_OK) describe(&program);
        else require(fmag_vm_run(&program, NULL, 0, NULL, 0, registers, 1) == FMAG_VM_NULL_POINTER);
        while (rows-- > 0) {
            set_and_bind(&program);
            run_row(&program);
        }
        free(block);
    }
    return 0;
}

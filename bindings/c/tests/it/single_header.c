/* Runs cases from standard input through fmag_vm.h. Every number is a native uint32_t.
 *
 * in:  file size, file, rows, then the inputs of each row if the file is valid
 * out: status, and for a valid file its description, then each row's range status and outputs
 */

#define FMAG_IMPLEMENTATION
#include "fmag_vm.h"
#include "fmag_vm.h" /* A second time must do no harm. */

#include <stdio.h>
#include <stdlib.h>

static float inputs[1 << 16], outputs[1 << 16], registers[1 << 16];

static void require(int condition) {
    if (!condition) abort();
}

static void put(uint32_t word) { fwrite(&word, sizeof word, 1, stdout); }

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
        while (rows-- > 0) run_row(&program);
        free(block);
    }
    return 0;
}

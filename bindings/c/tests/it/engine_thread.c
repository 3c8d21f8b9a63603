/* Calls the library from threads such as an engine has: with a small stack, and with floating-point
 * modes of their own. Each must get what a plain thread gets, and keep its modes. */

#define _GNU_SOURCE
#include <fenv.h>
#include <pthread.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#ifdef __x86_64__
#include <xmmintrin.h>
#endif

#include "fmag.h"

#define REQUIRE(condition) \
    if (!(condition)) fprintf(stderr, "line %d: %s\n", __LINE__, fmag_last_error()), abort()

enum { STACK_BYTES = 64 << 10, NESTING = 4000, ROWS = 1 << 18 };
enum Modes { PLAIN, FLUSHING, TRUNCATING, TRAPPING, MODES };

typedef struct Results {
    enum Modes modes;
    uint32_t checksums[2];
    float single, batch[ROWS];
} Results;

static char text[3 * NESTING];
static float inputs[ROWS];

static void enter(enum Modes modes) {
    if (modes == TRUNCATING) fesetround(FE_TOWARDZERO);
#ifdef __x86_64__
    if (modes == FLUSHING) _mm_setcsr(_mm_getcsr() | 0x8040);
    if (modes == TRAPPING) _mm_setcsr(_mm_getcsr() & ~0x1F80u);
#endif
}

static unsigned current_modes(void) {
#ifdef __x86_64__
    return _mm_getcsr();
#else
    return (unsigned)fegetround();
#endif
}

static uint32_t checksum_and_free(FmagProgram *program) {
    FmagBuffer file;
    uint32_t checksum;
    REQUIRE(!fmag_program_save(program, &file));
    memcpy(&checksum, file.data + 28, sizeof checksum);
    fmag_buffer_free(&file);
    fmag_program_free(program);
    return checksum;
}

static void *work(void *place) {
    Results *results = place;
    FmagSource source = {0};
    FmagProgram *program;
    FmagDiagnostics *diagnostics;
    FmagModule *module;
    unsigned modes;

    enter(results->modes);
    modes = current_modes();

    source.text = text;
    REQUIRE(!fmag_compile(&source, NULL, &program, &diagnostics));
    REQUIRE(!fmag_run(program, inputs, 1, &results->single, 1));
    REQUIRE(!fmag_run_batch(program, ROWS, inputs, ROWS, results->batch, ROWS, 2));
    results->checksums[0] = checksum_and_free(program);
    fmag_diagnostics_free(diagnostics);

    REQUIRE(!fmag_module_new(&module));
    REQUIRE(!fmag_module_compile(module, "pow", NULL, &program));
    results->checksums[1] = checksum_and_free(program);
    fmag_module_free(module);

    REQUIRE(fmag_assemble("", &program) == FMAG_STATUS_COMPILE_ERROR);
    REQUIRE(current_modes() == modes);
    return NULL;
}

int main(void) {
    static Results results[MODES];
    pthread_attr_t attributes;
    int index;

    strcpy(text, "fn main(x: f32) -> f32 { let unused = 1; return x > 1e-40 ? log(x) / 3 : ");
    for (index = 0; index < 2 * NESTING; index++)
        strcat(text, index < NESTING ? "(" : index == NESTING ? "x * 0.3)" : ")");
    strcat(text, "; }");
    for (index = 0; index < ROWS; index++) inputs[index] = index % 2 ? (float)index : 1e-41f;

    pthread_attr_init(&attributes);
    pthread_attr_setstacksize(&attributes, STACK_BYTES);
    for (index = PLAIN; index < MODES; index++) {
        pthread_t thread;
        results[index].modes = (enum Modes)index;
        REQUIRE(!pthread_create(&thread, &attributes, work, &results[index]));
        pthread_join(thread, NULL);
        results[index].modes = PLAIN;
        REQUIRE(!memcmp(&results[index], &results[PLAIN], sizeof *results));
    }
    return 0;
}

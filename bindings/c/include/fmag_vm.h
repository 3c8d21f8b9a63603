/* fmag_vm.h: validates and runs .fmag files. It is C99 and C++, and needs no other FMAG file.
 *
 * In one source file, before including it:
 *
 *     #define FMAG_IMPLEMENTATION
 *
 * and link the C math library. That file must be compiled without -ffast-math or /fp:fast. With
 * hardware FMA enabled (such as -mfma) it is several times faster, and gives the same bits.
 *
 *     FmagVmProgram program;
 *     float registers[64];
 *     FmagVmStatus status = fmag_vm_load(bytes, size, &program);
 *     if (status == FMAG_VM_OK)
 *         status = fmag_vm_run(&program, inputs, 2, outputs, 1, registers, 64);
 *     if (status != FMAG_VM_OK)
 *         puts(fmag_vm_message(status));
 *
 * A program with uniforms runs at their starting values. For others, keep the values in an array:
 * fmag_vm_start fills it, fmag_vm_set changes it by name, and fmag_vm_bind turns it into code.
 *
 * Nothing is allocated. A program points into the bytes that it was loaded from, which must
 * outlive it and stay as they are; they need no alignment. Threads can share a program, each with
 * registers of its own. Results are those of the reference machine, bit for bit apart from NaN
 * payloads, where the thread rounds to nearest and keeps subnormals.
 */

#ifndef FMAG_VM_H
#define FMAG_VM_H

#include <stddef.h>
#include <stdint.h>

#ifdef __cplusplus
extern "C" {
#endif

typedef enum FmagVmStatus {
    FMAG_VM_OK = 0,
    FMAG_VM_NULL_POINTER = 1,
    FMAG_VM_WRONG_SIZE = 2,
    FMAG_VM_NOT_FMAG = 3,
    FMAG_VM_NEWER_VERSION = 4,
    FMAG_VM_TRUNCATED = 5,
    FMAG_VM_CHECKSUM = 6,
    FMAG_VM_MALFORMED = 7,
    FMAG_VM_OUT_OF_RANGE = 8,
    FMAG_VM_UNKNOWN_NAME = 9
} FmagVmStatus;

/* A validated file. Read its fields, but let only fmag_vm_load write them. */
typedef struct FmagVmProgram {
    const unsigned char *code; /* 16 bytes an instruction, ready to upload. */
    const char *name;          /* UTF-8 of name_size bytes, with no zero after it. */
    uint32_t name_size;
    uint32_t inputs;
    uint32_t outputs;
    uint32_t registers;
    uint32_t instructions;
    uint32_t parameters;
    const unsigned char *parameter_records; /* Null in a file without metadata. */
    uint32_t results;
    uint32_t uniforms;
    uint32_t uniform_values;  /* The components of all uniforms together. */
    uint32_t setup_registers; /* What fmag_vm_bind needs. */
    uint32_t setup_instructions;
    struct { /* The rest serves this header only. */
        const unsigned char *results, *uniforms, *setup, *slots, *notes[4];
        uint32_t setup_results, slot_count, note_sizes[4];
    } records;
} FmagVmProgram;

typedef struct FmagVmParameter {
    const char *name; /* As a program's name. It is empty in a file without metadata. */
    uint32_t name_size;
    uint32_t width;     /* The components, 1 to 4. */
    uint32_t has_range; /* 1 if each component is promised to lie between low and high. */
    float low;
    float high;
} FmagVmParameter;

typedef enum FmagVmKind { FMAG_VM_INPUT = 0, FMAG_VM_UNIFORM = 1, FMAG_VM_RESULT = 2 } FmagVmKind;

/* All that a file says of an input, a uniform or a result. */
typedef struct FmagVmLeaf {
    FmagVmParameter parameter; /* Its name is a path, such as "forces.drag" or "stops[2]". */
    const char *doc;           /* Its doc comment, as a program's name. */
    uint32_t doc_size;
    uint32_t offset;  /* Where its components start among all of its kind. */
    uint32_t is_bool; /* 1 if it is read as `> 0`, and written as 1 or 0. */
    uint32_t has_default;
    float start[4]; /* The default, or else the value of the range nearest 0. */
} FmagVmLeaf;

/* The results of a setup program that a literal cannot hold. */
typedef struct FmagVmReport {
    uint32_t infinities; /* Written as the largest finite number of their sign. */
    uint32_t nans;       /* Written as 0. */
} FmagVmReport;

/* Validates a file. After a failure, the program is all zeros and does not run. */
FmagVmStatus fmag_vm_load(const void *bytes, size_t size, FmagVmProgram *program);

/* Runs one element. The input and output counts must be the program's own, and the register count
 * at least its own. The three arrays may be the same. Ranges are not checked. */
FmagVmStatus fmag_vm_run(const FmagVmProgram *program, const float *inputs, size_t input_count,
                         float *outputs, size_t output_count, float *registers,
                         size_t register_count);

/* Checks one element's inputs against the ranges of the parameters. Outside them, a program's
 * results are meaningless. */
FmagVmStatus fmag_vm_check_inputs(const FmagVmProgram *program, const float *inputs,
                                  size_t input_count);

/* Describes one parameter, counted from 0. */
FmagVmStatus fmag_vm_parameter(const FmagVmProgram *program, size_t index,
                               FmagVmParameter *parameter);

/* Describes one input, uniform or result, counted from 0 within its kind. */
FmagVmStatus fmag_vm_leaf(const FmagVmProgram *program, FmagVmKind kind, size_t index,
                          FmagVmLeaf *leaf);

/* Fills `values` with the starting values. The count must be the program's uniform_values. */
FmagVmStatus fmag_vm_start(const FmagVmProgram *program, float *values, size_t value_count);

/* Changes what a path names in `values`: a uniform such as "gravity", a component such as
 * "gravity.y", or a whole struct, array or matrix. After a failure, nothing has changed. */
FmagVmStatus fmag_vm_set(const FmagVmProgram *program, float *values, size_t value_count,
                         const char *path, const float *numbers, size_t number_count);

/* Checks `values` against their ranges, runs the setup program in at least setup_registers
 * registers, and writes the bound code, of 16 bytes an instruction, to `code`. To upload it, write
 * it over the file's code from byte 32. `bound` becomes the program that runs `code`, and may be
 * `program` itself. `bound` and `report` may be null. After a failure, the code has not changed. */
FmagVmStatus fmag_vm_bind(const FmagVmProgram *program, const float *values, size_t value_count,
                          float *registers, size_t register_count, void *code, size_t code_size,
                          FmagVmProgram *bound, FmagVmReport *report);

/* A sentence for a status. */
const char *fmag_vm_message(FmagVmStatus status);

#ifdef __cplusplus
}
#endif

#endif /* FMAG_VM_H */

#if defined(FMAG_IMPLEMENTATION) && !defined(FMAG_VM_IMPLEMENTED)
#define FMAG_VM_IMPLEMENTED

#if defined(__FAST_MATH__) || defined(_M_FP_FAST) || \
    (defined(__FINITE_MATH_ONLY__) && __FINITE_MATH_ONLY__)
#error "compile the file that defines FMAG_IMPLEMENTATION without fast math: it changes results"
#endif

#include <math.h>
#include <string.h>

#ifdef __cplusplus
#define FMAG_VM_CAST(type, value) static_cast<type>(value)
#else
#define FMAG_VM_CAST(type, value) ((type)(value))
#endif

enum {
    FMAG_VM_HEADER_BYTES = 32,
    FMAG_VM_CHECKSUM_OFFSET = 28,
    FMAG_VM_INSTRUCTION_BYTES = 16,
    FMAG_VM_MAX_REGISTERS = 1 << 16,
    FMAG_VM_MAX_INSTRUCTIONS = 1 << 22,
    FMAG_VM_MAX_NAME_BYTES = 1 << 22,
    FMAG_VM_MAX_VERSION_1_METADATA_BYTES = 1 << 23,
    FMAG_VM_MAX_METADATA_BYTES = 1 << 26
};

/* The sections that each say one thing about some of the leaves. */
enum { FMAG_VM_DEFAULTS, FMAG_VM_NAMES, FMAG_VM_BOOLS, FMAG_VM_DOCS, FMAG_VM_NOTES };

static uint32_t fmag_vm_word(const unsigned char *bytes) {
    const uint32_t b0 = bytes[0], b1 = bytes[1], b2 = bytes[2], b3 = bytes[3];
    return b0 | b1 << 8 | b2 << 16 | b3 << 24;
}

static float fmag_vm_float(uint32_t word) {
    float value;
    memcpy(&value, &word, sizeof value);
    return value;
}

static int fmag_vm_is_finite(uint32_t word) { return (word & 0x7F800000u) != 0x7F800000u; }

static int fmag_vm_is_register(uint32_t word) { return word >> 16 == 0x7FC0u; }

/* zlib's CRC-32, with the checksum field read as zero. */
static uint32_t fmag_vm_checksum(const unsigned char *file, size_t size) {
    uint32_t table[16], crc = 0xFFFFFFFFu, nibble, bit;
    size_t at;
    for (nibble = 0; nibble < 16; nibble++) {
        table[nibble] = nibble;
        for (bit = 0; bit < 4; bit++)
            table[nibble] = table[nibble] >> 1 ^ (table[nibble] & 1 ? 0xEDB88320u : 0);
    }
    for (at = 0; at < size; at++) {
        if (at < FMAG_VM_CHECKSUM_OFFSET || at >= FMAG_VM_HEADER_BYTES) crc ^= file[at];
        crc = crc >> 4 ^ table[crc & 15];
        crc = crc >> 4 ^ table[crc & 15];
    }
    return ~crc;
}

static int fmag_vm_is_utf8(const unsigned char *text, uint32_t size) {
    static const uint32_t least[4] = {0, 0x80, 0x800, 0x10000};
    uint32_t at = 0;
    while (at < size) {
        uint32_t point = text[at++], more, taken;
        if (point < 0x80) continue;
        if (point < 0xC0 || point >= 0xF8) return 0;
        more = point < 0xE0 ? 1 : point < 0xF0 ? 2 : 3;
        if (more > size - at) return 0;
        point &= 0x3Fu >> more;
        for (taken = 0; taken < more; taken++, at++) {
            if ((text[at] & 0xC0) != 0x80) return 0;
            point = point << 6 | (text[at] & 0x3Fu);
        }
        if (point < least[more] || point > 0x10FFFF || point >> 11 == 0xD800 >> 11) return 0;
    }
    return 1;
}

/* The metadata that is still to be read. After a fault, every read gives zero. */
typedef struct FmagVmReader {
    const unsigned char *at;
    size_t left;
    int is_sound;
} FmagVmReader;

static FmagVmReader fmag_vm_reader(const unsigned char *at, size_t size) {
    FmagVmReader reader;
    reader.at = at;
    reader.left = size;
    reader.is_sound = 1;
    return reader;
}

static void fmag_vm_require(FmagVmReader *reader, int condition) {
    if (!condition) reader->is_sound = 0;
}

static uint32_t fmag_vm_read_word(FmagVmReader *reader) {
    fmag_vm_require(reader, reader->left >= 4);
    if (!reader->is_sound) return 0;
    reader->at += 4;
    reader->left -= 4;
    return fmag_vm_word(reader->at - 4);
}

/* Splits off `count` records of `size` bytes each. */
static FmagVmReader fmag_vm_take(FmagVmReader *reader, size_t count, size_t size) {
    FmagVmReader taken;
    fmag_vm_require(reader, count <= reader->left / size);
    taken = *reader;
    taken.left = reader->is_sound ? count * size : 0;
    reader->at += taken.left;
    reader->left -= taken.left;
    return taken;
}

/* Splits off bytes that follow their length, and passes the zeros up to a whole word. */
static FmagVmReader fmag_vm_read_padded(FmagVmReader *reader) {
    const FmagVmReader contents = fmag_vm_take(reader, fmag_vm_read_word(reader), 1);
    FmagVmReader padding = fmag_vm_take(reader, (4 - contents.left % 4) % 4, 1);
    while (padding.left > 0) fmag_vm_require(reader, padding.at[--padding.left] == 0);
    return contents;
}

static uint32_t fmag_vm_read_name(FmagVmReader *reader, const char **name) {
    const FmagVmReader text = fmag_vm_read_padded(reader);
    const uint32_t size = FMAG_VM_CAST(uint32_t, text.left);
    fmag_vm_require(reader, fmag_vm_is_utf8(text.at, size));
    *name = FMAG_VM_CAST(const char *, FMAG_VM_CAST(const void *, text.at));
    return size;
}

static uint32_t fmag_vm_read_width(FmagVmReader *reader) {
    const uint32_t width = fmag_vm_read_word(reader);
    fmag_vm_require(reader, width >= 1 && width <= 4);
    return width;
}

static void fmag_vm_read_parameter(FmagVmReader *reader, FmagVmParameter *parameter) {
    uint32_t low, high;
    parameter->name_size = fmag_vm_read_name(reader, &parameter->name);
    parameter->width = fmag_vm_read_width(reader);
    parameter->has_range = fmag_vm_read_word(reader);
    low = fmag_vm_read_word(reader);
    high = fmag_vm_read_word(reader);
    parameter->low = fmag_vm_float(low);
    parameter->high = fmag_vm_float(high);
    if (parameter->has_range == 1)
        fmag_vm_require(reader, fmag_vm_is_finite(low) && fmag_vm_is_finite(high) &&
                                    parameter->low <= parameter->high);
    else
        fmag_vm_require(reader, (parameter->has_range | low | high) == 0);
}

static int fmag_vm_admits(const FmagVmParameter *parameter, float value) {
    return !parameter->has_range || (parameter->low <= value && value <= parameter->high);
}

static int fmag_vm_is_valid_code(const unsigned char *at, uint32_t instructions,
                                 uint32_t registers) {
    uint32_t index, slot;
    for (index = 0; index < instructions; index++) {
        uint32_t word;
        for (slot = 0; slot < 3; slot++, at += 4) {
            word = fmag_vm_word(at);
            if (fmag_vm_is_register(word) ? (word & 0xFFFF) >= registers : !fmag_vm_is_finite(word))
                return 0;
        }
        word = fmag_vm_word(at);
        at += 4;
        if ((word & 0xFFFF) >= registers || word >> 16 >= registers) return 0;
    }
    return registers <= FMAG_VM_MAX_REGISTERS && instructions <= FMAG_VM_MAX_INSTRUCTIONS;
}

/* Reads a list of parameters, and gives the sum of their widths. */
static uint32_t fmag_vm_read_parameters(FmagVmReader *reader, uint32_t *count,
                                        const unsigned char **records) {
    uint32_t index, components = 0;
    *count = fmag_vm_read_word(reader);
    *records = reader->at;
    for (index = 0; index < *count && reader->is_sound; index++) {
        FmagVmParameter parameter;
        fmag_vm_read_parameter(reader, &parameter);
        components += parameter.width;
    }
    return components;
}

static int fmag_vm_read_uniforms(FmagVmReader reader, FmagVmProgram *program) {
    uint32_t index, results, first_free = 0;
    program->uniform_values =
        fmag_vm_read_parameters(&reader, &program->uniforms, &program->records.uniforms);
    results = program->records.setup_results = fmag_vm_read_word(&reader);
    program->setup_registers = fmag_vm_read_word(&reader);
    program->setup_instructions = fmag_vm_read_word(&reader);
    program->records.setup =
        fmag_vm_take(&reader, program->setup_instructions, FMAG_VM_INSTRUCTION_BYTES).at;
    program->records.slot_count = fmag_vm_read_word(&reader);
    program->records.slots = reader.at;
    for (index = 0; index < program->records.slot_count && reader.is_sound; index++) {
        const uint32_t word = fmag_vm_read_word(&reader), result = fmag_vm_read_word(&reader);
        fmag_vm_require(&reader, word >= first_free && word / 4 < program->instructions &&
                                     word % 4 < 3 && result < results &&
                                     fmag_vm_is_finite(fmag_vm_word(program->code + 4 * word)));
        first_free = word + 1;
    }
    return reader.is_sound && reader.left == 0 && program->uniforms > 0 &&
           program->uniform_values <= program->setup_registers &&
           results <= program->setup_registers &&
           fmag_vm_is_valid_code(program->records.setup, program->setup_instructions,
                                 program->setup_registers);
}

static void fmag_vm_read_section(FmagVmReader *reader, FmagVmProgram *program) {
    static const char tags[FMAG_VM_NOTES][5] = {"DFLT", "NAME", "BOOL", "DOCS"};
    const unsigned char *tag = fmag_vm_take(reader, 1, 4).at;
    const FmagVmReader section = fmag_vm_read_padded(reader);
    int note;
    if (!reader->is_sound) return;
    if (memcmp(tag, "UNIF", 4) == 0)
        fmag_vm_require(reader, !program->uniforms && fmag_vm_read_uniforms(section, program));
    for (note = 0; note < FMAG_VM_NOTES; note++) {
        if (memcmp(tag, tags[note], 4) != 0) continue;
        fmag_vm_require(reader, !program->records.notes[note]);
        program->records.notes[note] = section.at;
        program->records.note_sizes[note] = FMAG_VM_CAST(uint32_t, section.left);
    }
}

/* A walk over the inputs, the uniforms and the results, with a place in each section of notes. */
typedef struct FmagVmWalk {
    const FmagVmProgram *program;
    FmagVmReader records, notes[FMAG_VM_NOTES];
    uint32_t next, offset;
} FmagVmWalk;

/* Whether the section's next entry is about this leaf. If so, its contents come next. */
static int fmag_vm_has_note(FmagVmReader *notes, uint32_t leaf) {
    const int has_note = notes->left >= 4 && fmag_vm_word(notes->at) == leaf;
    if (has_note) fmag_vm_read_word(notes);
    return has_note;
}

static void fmag_vm_read_start(FmagVmReader *defaults, FmagVmLeaf *leaf) {
    const FmagVmParameter *parameter = &leaf->parameter;
    const float low = parameter->low, high = parameter->high;
    uint32_t at;
    if (leaf->has_default)
        fmag_vm_require(defaults, fmag_vm_read_word(defaults) == 4 * parameter->width);
    for (at = 0; at < parameter->width; at++) {
        float *start = &leaf->start[at];
        *start = low > 0.0f ? low : high < 0.0f ? high : 0.0f;
        if (leaf->has_default) *start = fmag_vm_float(fmag_vm_read_word(defaults));
        fmag_vm_require(defaults, !isnan(*start) && fmag_vm_admits(parameter, *start));
    }
}

/* The records have been checked. The notes are checked here, as they are read. */
static void fmag_vm_next_leaf(FmagVmWalk *walk, FmagVmLeaf *leaf) {
    const FmagVmProgram *program = walk->program;
    const uint32_t index = walk->next++, first_result = program->parameters + program->uniforms;
    FmagVmReader *notes = walk->notes;
    if (index == program->parameters || index == first_result) {
        walk->records.at =
            index < first_result ? program->records.uniforms : program->records.results;
        walk->offset = 0;
    }
    memset(leaf, 0, sizeof *leaf);
    leaf->parameter.name = leaf->doc = "";
    leaf->parameter.width = 1;
    if (walk->records.at && index < first_result)
        fmag_vm_read_parameter(&walk->records, &leaf->parameter);
    else if (walk->records.at)
        leaf->parameter.width = fmag_vm_read_word(&walk->records);
    leaf->offset = walk->offset;
    walk->offset += leaf->parameter.width;

    leaf->has_default = index < first_result && fmag_vm_has_note(&notes[FMAG_VM_DEFAULTS], index);
    fmag_vm_read_start(&notes[FMAG_VM_DEFAULTS], leaf);
    if (index >= first_result && fmag_vm_has_note(&notes[FMAG_VM_NAMES], index))
        leaf->parameter.name_size = fmag_vm_read_name(&notes[FMAG_VM_NAMES], &leaf->parameter.name);
    if (fmag_vm_has_note(&notes[FMAG_VM_BOOLS], index)) {
        fmag_vm_require(&notes[FMAG_VM_BOOLS], fmag_vm_read_word(&notes[FMAG_VM_BOOLS]) == 0);
        leaf->is_bool = 1;
    }
    if (fmag_vm_has_note(&notes[FMAG_VM_DOCS], index))
        leaf->doc_size = fmag_vm_read_name(&notes[FMAG_VM_DOCS], &leaf->doc);
}

/* A walk that has passed this many leaves. */
static FmagVmWalk fmag_vm_walk(const FmagVmProgram *program, size_t passed) {
    FmagVmWalk walk;
    FmagVmLeaf leaf;
    int note;
    walk.program = program;
    walk.records = fmag_vm_reader(program->parameter_records, FMAG_VM_MAX_METADATA_BYTES);
    for (note = 0; note < FMAG_VM_NOTES; note++)
        walk.notes[note] =
            fmag_vm_reader(program->records.notes[note], program->records.note_sizes[note]);
    walk.next = walk.offset = 0;
    while (walk.next < passed) fmag_vm_next_leaf(&walk, &leaf);
    return walk;
}

static int fmag_vm_has_valid_notes(const FmagVmProgram *program) {
    FmagVmWalk walk = fmag_vm_walk(program, 0);
    uint32_t text_bytes = program->name_size;
    int note;
    while (walk.next < program->parameters + program->uniforms + program->results) {
        FmagVmLeaf leaf;
        fmag_vm_next_leaf(&walk, &leaf);
        text_bytes += leaf.parameter.name_size + leaf.doc_size;
    }
    /* An entry that is out of order, or about no leaf that can have it, is left over. */
    for (note = 0; note < FMAG_VM_NOTES; note++)
        if (!walk.notes[note].is_sound || walk.notes[note].left > 0) return 0;
    return text_bytes <= FMAG_VM_MAX_NAME_BYTES;
}

static int fmag_vm_read_metadata(FmagVmReader reader, int has_sections, FmagVmProgram *program) {
    uint32_t index, inputs, outputs = 0;
    program->name_size = fmag_vm_read_name(&reader, &program->name);
    inputs = fmag_vm_read_parameters(&reader, &program->parameters, &program->parameter_records);
    program->results = fmag_vm_read_word(&reader);
    program->records.results = reader.at;
    for (index = 0; index < program->results && reader.is_sound; index++)
        outputs += fmag_vm_read_width(&reader);
    while (has_sections && reader.is_sound && reader.left > 0)
        fmag_vm_read_section(&reader, program);
    return reader.is_sound && reader.left == 0 && inputs == program->inputs &&
           outputs == program->outputs && fmag_vm_has_valid_notes(program);
}

/* Checks the header, the size and the checksum, and finds the metadata. */
static FmagVmStatus fmag_vm_read_header(const unsigned char *file, size_t size,
                                        FmagVmProgram *program, FmagVmReader *metadata) {
    const uint32_t version = size >= 8 ? fmag_vm_word(file + 4) : 1;
    const size_t most_metadata =
        version == 1 ? FMAG_VM_MAX_VERSION_1_METADATA_BYTES : FMAG_VM_MAX_METADATA_BYTES;
    size_t code_end;
    if (size > 0 && memcmp(file, "FMAG", size < 4 ? size : 4) != 0) return FMAG_VM_NOT_FMAG;
    /* The version comes first: a later one may lay out everything else differently. */
    if (version > 2) return FMAG_VM_NEWER_VERSION;
    if (version == 0) return FMAG_VM_MALFORMED;
    if (size < FMAG_VM_HEADER_BYTES) return FMAG_VM_TRUNCATED;
    program->inputs = fmag_vm_word(file + 8);
    program->outputs = fmag_vm_word(file + 12);
    program->registers = fmag_vm_word(file + 16);
    program->instructions = fmag_vm_word(file + 20);
    metadata->left = fmag_vm_word(file + 24);
    if (program->inputs > FMAG_VM_MAX_REGISTERS || program->outputs > FMAG_VM_MAX_REGISTERS ||
        program->registers > FMAG_VM_MAX_REGISTERS ||
        program->instructions > FMAG_VM_MAX_INSTRUCTIONS ||
        metadata->left > most_metadata)
        return FMAG_VM_MALFORMED;
    code_end = FMAG_VM_HEADER_BYTES + program->instructions * FMAG_VM_INSTRUCTION_BYTES;
    if (size < code_end + metadata->left) return FMAG_VM_TRUNCATED;
    if (size > code_end + metadata->left) return FMAG_VM_MALFORMED;
    if (fmag_vm_checksum(file, size) != fmag_vm_word(file + FMAG_VM_CHECKSUM_OFFSET))
        return FMAG_VM_CHECKSUM;
    program->code = file + FMAG_VM_HEADER_BYTES;
    metadata->at = file + code_end;
    metadata->is_sound = 1;
    return FMAG_VM_OK;
}

FmagVmStatus fmag_vm_load(const void *bytes, size_t size, FmagVmProgram *program) {
    FmagVmProgram loaded;
    FmagVmReader metadata;
    FmagVmStatus status;
    int has_sections;
    if (!program) return FMAG_VM_NULL_POINTER;
    memset(program, 0, sizeof *program);
    if (!bytes && size > 0) return FMAG_VM_NULL_POINTER;
    loaded = *program;
    status = fmag_vm_read_header(FMAG_VM_CAST(const unsigned char *, bytes), size, &loaded,
                                 &metadata);
    if (status != FMAG_VM_OK) return status;
    loaded.name = "";
    loaded.parameters = loaded.inputs;
    loaded.results = loaded.outputs;
    has_sections = fmag_vm_word(FMAG_VM_CAST(const unsigned char *, bytes) + 4) == 2;
    if ((metadata.left > 0 || has_sections) &&
        !fmag_vm_read_metadata(metadata, has_sections, &loaded))
        return FMAG_VM_MALFORMED;
    if (loaded.inputs > loaded.registers || loaded.outputs > loaded.registers ||
        !fmag_vm_is_valid_code(loaded.code, loaded.instructions, loaded.registers))
        return FMAG_VM_MALFORMED;
    *program = loaded;
    return FMAG_VM_OK;
}

static float fmag_vm_operand(const unsigned char *at, const float *registers) {
    const uint32_t word = fmag_vm_word(at);
    return fmag_vm_is_register(word) ? registers[word & 0xFFFF] : fmag_vm_float(word);
}

static void fmag_vm_execute(const unsigned char *at, size_t instructions, const float *inputs,
                            size_t input_count, float *registers, size_t register_count) {
/* With -funsafe-math-optimizations, which defines no macro, clang would split the fma. */
#if defined(__clang__) && __clang_major__ >= 13
#pragma clang fp reassociate(off)
#endif
    size_t index;
    if (input_count > 0) memmove(registers, inputs, input_count * sizeof *inputs);
    for (index = input_count; index < register_count; index++) registers[index] = 0.0f;
    for (index = 0; index < instructions; index++, at += FMAG_VM_INSTRUCTION_BYTES) {
        const uint32_t d_and_a = fmag_vm_word(at + 12);
        const float b = fmag_vm_operand(at, registers), c = fmag_vm_operand(at + 4, registers);
        if (fmag_vm_operand(at + 8, registers) > 0.0f)
            registers[d_and_a & 0xFFFF] = fmaf(registers[d_and_a >> 16], b, c);
    }
}

FmagVmStatus fmag_vm_run(const FmagVmProgram *program, const float *inputs, size_t input_count,
                         float *outputs, size_t output_count, float *registers,
                         size_t register_count) {
    if (!program || !program->code || (!inputs && input_count > 0) ||
        (!outputs && output_count > 0) || !registers)
        return FMAG_VM_NULL_POINTER;
    if (input_count != program->inputs || output_count != program->outputs ||
        register_count < program->registers)
        return FMAG_VM_WRONG_SIZE;
    fmag_vm_execute(program->code, program->instructions, inputs, input_count, registers,
                    program->registers);
    if (output_count > 0) memmove(outputs, registers, output_count * sizeof *outputs);
    return FMAG_VM_OK;
}

/* Whether `count` values are in their ranges, as the components of a list from `first` on. */
static int fmag_vm_are_in_range(const unsigned char *records, size_t first, const float *values,
                                size_t count) {
    FmagVmReader reader = fmag_vm_reader(records, FMAG_VM_MAX_METADATA_BYTES);
    size_t at = 0, end;
    while (records && at < first + count) {
        FmagVmParameter parameter;
        fmag_vm_read_parameter(&reader, &parameter);
        for (end = at + parameter.width; at < end && at < first + count; at++)
            if (at >= first && !fmag_vm_admits(&parameter, values[at - first])) return 0;
    }
    return 1;
}

FmagVmStatus fmag_vm_check_inputs(const FmagVmProgram *program, const float *inputs,
                                  size_t input_count) {
    if (!program || !program->code || (!inputs && input_count > 0)) return FMAG_VM_NULL_POINTER;
    if (input_count != program->inputs) return FMAG_VM_WRONG_SIZE;
    if (!fmag_vm_are_in_range(program->parameter_records, 0, inputs, input_count))
        return FMAG_VM_OUT_OF_RANGE;
    return FMAG_VM_OK;
}

FmagVmStatus fmag_vm_leaf(const FmagVmProgram *program, FmagVmKind kind, size_t index,
                          FmagVmLeaf *leaf) {
    FmagVmWalk walk;
    size_t first = 0, count;
    if (!program || !program->code || !leaf) return FMAG_VM_NULL_POINTER;
    count = kind == FMAG_VM_INPUT ? program->parameters : 0;
    if (kind == FMAG_VM_UNIFORM) {
        first = program->parameters;
        count = program->uniforms;
    } else if (kind == FMAG_VM_RESULT) {
        first = program->parameters + program->uniforms;
        count = program->results;
    }
    if (index >= count) return FMAG_VM_WRONG_SIZE;
    walk = fmag_vm_walk(program, first + index);
    fmag_vm_next_leaf(&walk, leaf);
    return FMAG_VM_OK;
}

FmagVmStatus fmag_vm_parameter(const FmagVmProgram *program, size_t index,
                               FmagVmParameter *parameter) {
    FmagVmLeaf leaf;
    const FmagVmStatus status =
        parameter ? fmag_vm_leaf(program, FMAG_VM_INPUT, index, &leaf) : FMAG_VM_NULL_POINTER;
    if (status == FMAG_VM_OK) *parameter = leaf.parameter;
    return status;
}

static FmagVmStatus fmag_vm_check_values(const FmagVmProgram *program, const float *values,
                                         size_t value_count) {
    if (!program || !program->code || (!values && value_count > 0)) return FMAG_VM_NULL_POINTER;
    return value_count == program->uniform_values ? FMAG_VM_OK : FMAG_VM_WRONG_SIZE;
}

FmagVmStatus fmag_vm_start(const FmagVmProgram *program, float *values, size_t value_count) {
    const FmagVmStatus status = fmag_vm_check_values(program, values, value_count);
    FmagVmWalk walk;
    if (status != FMAG_VM_OK) return status;
    walk = fmag_vm_walk(program, program->parameters);
    while (walk.next < program->parameters + program->uniforms) {
        FmagVmLeaf leaf;
        fmag_vm_next_leaf(&walk, &leaf);
        memcpy(values + leaf.offset, leaf.start, leaf.parameter.width * sizeof *values);
    }
    return FMAG_VM_OK;
}

/* The number of the uniforms' components that a path names, from `*first` on. */
static size_t fmag_vm_select(const FmagVmProgram *program, const char *path, size_t *first) {
    FmagVmReader reader = fmag_vm_reader(program->records.uniforms, FMAG_VM_MAX_METADATA_BYTES);
    const size_t length = strlen(path);
    size_t index, component, count = 0;
    *first = 0;
    for (index = 0; index < program->uniforms; index++) {
        FmagVmParameter uniform;
        size_t size;
        int starts_alike;
        fmag_vm_read_parameter(&reader, &uniform);
        size = uniform.name_size;
        starts_alike = memcmp(uniform.name, path, size < length ? size : length) == 0;
        if (starts_alike && size > length &&
            (uniform.name[length] == '.' || uniform.name[length] == '[')) {
            count += uniform.width;
            continue;
        }
        if (count > 0) break;
        if (starts_alike && length == size) return uniform.width;
        if (starts_alike && length == size + 2 && path[size] == '.' && uniform.width > 1)
            for (component = 0; component < uniform.width; component++)
                if (path[size + 1] == "xyzw"[component]) {
                    *first += component;
                    return 1;
                }
        *first += uniform.width;
    }
    return count;
}

FmagVmStatus fmag_vm_set(const FmagVmProgram *program, float *values, size_t value_count,
                         const char *path, const float *numbers, size_t number_count) {
    const FmagVmStatus status = fmag_vm_check_values(program, values, value_count);
    size_t first, count;
    if (status != FMAG_VM_OK) return status;
    if (!path || !numbers) return FMAG_VM_NULL_POINTER;
    count = fmag_vm_select(program, path, &first);
    if (count == 0) return FMAG_VM_UNKNOWN_NAME;
    if (count != number_count) return FMAG_VM_WRONG_SIZE;
    if (!fmag_vm_are_in_range(program->records.uniforms, first, numbers, count))
        return FMAG_VM_OUT_OF_RANGE;
    memmove(values + first, numbers, count * sizeof *values);
    return FMAG_VM_OK;
}

/* The bits of a setup result as a literal, which must be finite: a NaN could read as a register. */
static uint32_t fmag_vm_literal(const float *result, FmagVmReport *report) {
    uint32_t word;
    memcpy(&word, result, sizeof word);
    if (fmag_vm_is_finite(word)) return word;
    if (word & 0x007FFFFFu) {
        report->nans++;
        return 0;
    }
    report->infinities++;
    return word - 1;
}

FmagVmStatus fmag_vm_bind(const FmagVmProgram *program, const float *values, size_t value_count,
                          float *registers, size_t register_count, void *code, size_t code_size,
                          FmagVmProgram *bound, FmagVmReport *report) {
    const FmagVmStatus status = fmag_vm_check_values(program, values, value_count);
    unsigned char *bytes = FMAG_VM_CAST(unsigned char *, code);
    FmagVmReport counted = {0, 0}, repeated = {0, 0};
    size_t index, byte, size;
    if (status != FMAG_VM_OK) return status;
    if (!registers || !code) return FMAG_VM_NULL_POINTER;
    size = program->instructions * FMAG_VM_INSTRUCTION_BYTES;
    if (register_count < program->setup_registers || code_size < size) return FMAG_VM_WRONG_SIZE;
    if (!fmag_vm_are_in_range(program->records.uniforms, 0, values, value_count))
        return FMAG_VM_OUT_OF_RANGE;
    fmag_vm_execute(program->records.setup, program->setup_instructions, values, value_count,
                    registers, program->setup_registers);
    for (index = 0; index < program->records.setup_results; index++)
        fmag_vm_literal(&registers[index], &counted);
    memmove(bytes, program->code, size);
    for (index = 0; index < program->records.slot_count; index++) {
        const unsigned char *slot = program->records.slots + 8 * index;
        const uint32_t literal = fmag_vm_literal(&registers[fmag_vm_word(slot + 4)], &repeated);
        for (byte = 0; byte < 4; byte++)
            bytes[4 * fmag_vm_word(slot) + byte] = FMAG_VM_CAST(unsigned char, literal >> 8 * byte);
    }
    if (report) *report = counted;
    if (bound) {
        *bound = *program;
        bound->code = bytes;
    }
    return FMAG_VM_OK;
}

const char *fmag_vm_message(FmagVmStatus status) {
    static const char *const messages[] = {
        "no error",
        "a pointer is null, or the program did not load",
        "a count or an index does not fit the program",
        "not a .fmag file",
        "the file's format is newer than this header reads",
        "the file is truncated",
        "the file is damaged: its checksum does not match its contents",
        "the file is damaged: its header, code or metadata is invalid",
        "a value is outside the range of its parameter",
        "the program has no uniform of that name",
    };
    const size_t index = FMAG_VM_CAST(size_t, status);
    return index < sizeof messages / sizeof *messages ? messages[index] : "unknown status";
}

#undef FMAG_VM_CAST

#endif /* FMAG_IMPLEMENTATION */

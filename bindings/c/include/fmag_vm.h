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
    FMAG_VM_OUT_OF_RANGE = 8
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
} FmagVmProgram;

typedef struct FmagVmParameter {
    const char *name; /* As a program's name. It is empty in a file without metadata. */
    uint32_t name_size;
    uint32_t width;     /* The components, 1 to 4. */
    uint32_t has_range; /* 1 if each component is promised to lie between low and high. */
    float low;
    float high;
} FmagVmParameter;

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
    FMAG_VM_MAX_METADATA_BYTES = 1 << 23
};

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

static uint32_t fmag_vm_read_name(FmagVmReader *reader, const char **name) {
    const uint32_t size = fmag_vm_read_word(reader), padded = (size + 3) / 4 * 4;
    uint32_t at;
    *name = "";
    fmag_vm_require(reader, size <= FMAG_VM_MAX_NAME_BYTES && padded <= reader->left);
    if (!reader->is_sound) return 0;
    fmag_vm_require(reader, fmag_vm_is_utf8(reader->at, size));
    for (at = size; at < padded; at++) fmag_vm_require(reader, reader->at[at] == 0);
    *name = FMAG_VM_CAST(const char *, FMAG_VM_CAST(const void *, reader->at));
    reader->at += padded;
    reader->left -= padded;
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

static int fmag_vm_read_metadata(FmagVmReader reader, FmagVmProgram *program) {
    uint32_t index, results, inputs = 0, outputs = 0, name_bytes;
    name_bytes = program->name_size = fmag_vm_read_name(&reader, &program->name);
    program->parameters = fmag_vm_read_word(&reader);
    program->parameter_records = reader.at;
    for (index = 0; index < program->parameters && reader.is_sound; index++) {
        FmagVmParameter parameter;
        fmag_vm_read_parameter(&reader, &parameter);
        inputs += parameter.width;
        name_bytes += parameter.name_size;
    }
    results = fmag_vm_read_word(&reader);
    for (index = 0; index < results && reader.is_sound; index++)
        outputs += fmag_vm_read_width(&reader);
    return reader.is_sound && reader.left == 0 && name_bytes <= FMAG_VM_MAX_NAME_BYTES &&
           inputs == program->inputs && outputs == program->outputs;
}

static int fmag_vm_is_valid_code(const FmagVmProgram *program) {
    const unsigned char *at = program->code;
    uint32_t index, slot;
    for (index = 0; index < program->instructions; index++) {
        uint32_t word;
        for (slot = 0; slot < 3; slot++, at += 4) {
            word = fmag_vm_word(at);
            if (fmag_vm_is_register(word) ? (word & 0xFFFF) >= program->registers
                                          : !fmag_vm_is_finite(word))
                return 0;
        }
        word = fmag_vm_word(at);
        at += 4;
        if ((word & 0xFFFF) >= program->registers || word >> 16 >= program->registers) return 0;
    }
    return program->inputs <= program->registers && program->outputs <= program->registers;
}

/* Checks the header, the size and the checksum, and finds the metadata. */
static FmagVmStatus fmag_vm_read_header(const unsigned char *file, size_t size,
                                        FmagVmProgram *program, FmagVmReader *metadata) {
    size_t code_end;
    if (size > 0 && memcmp(file, "FMAG", size < 4 ? size : 4) != 0) return FMAG_VM_NOT_FMAG;
    /* The version comes first: a later one may lay out everything else differently. */
    if (size >= 8 && fmag_vm_word(file + 4) != 1)
        return fmag_vm_word(file + 4) > 1 ? FMAG_VM_NEWER_VERSION : FMAG_VM_MALFORMED;
    if (size < FMAG_VM_HEADER_BYTES) return FMAG_VM_TRUNCATED;
    program->inputs = fmag_vm_word(file + 8);
    program->outputs = fmag_vm_word(file + 12);
    program->registers = fmag_vm_word(file + 16);
    program->instructions = fmag_vm_word(file + 20);
    metadata->left = fmag_vm_word(file + 24);
    if (program->inputs > FMAG_VM_MAX_REGISTERS || program->outputs > FMAG_VM_MAX_REGISTERS ||
        program->registers > FMAG_VM_MAX_REGISTERS ||
        program->instructions > FMAG_VM_MAX_INSTRUCTIONS ||
        metadata->left > FMAG_VM_MAX_METADATA_BYTES)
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
    if (!program) return FMAG_VM_NULL_POINTER;
    memset(program, 0, sizeof *program);
    if (!bytes && size > 0) return FMAG_VM_NULL_POINTER;
    loaded = *program;
    status = fmag_vm_read_header(FMAG_VM_CAST(const unsigned char *, bytes), size, &loaded,
                                 &metadata);
    if (status != FMAG_VM_OK) return status;
    loaded.name = "";
    loaded.parameters = loaded.inputs;
    if (metadata.left > 0 && !fmag_vm_read_metadata(metadata, &loaded)) return FMAG_VM_MALFORMED;
    if (!fmag_vm_is_valid_code(&loaded)) return FMAG_VM_MALFORMED;
    *program = loaded;
    return FMAG_VM_OK;
}

static float fmag_vm_operand(const unsigned char *at, const float *registers) {
    const uint32_t word = fmag_vm_word(at);
    return fmag_vm_is_register(word) ? registers[word & 0xFFFF] : fmag_vm_float(word);
}

FmagVmStatus fmag_vm_run(const FmagVmProgram *program, const float *inputs, size_t input_count,
                         float *outputs, size_t output_count, float *registers,
                         size_t register_count) {
/* With -funsafe-math-optimizations, which defines no macro, clang would split the fma. */
#if defined(__clang__) && __clang_major__ >= 13
#pragma clang fp reassociate(off)
#endif
    const unsigned char *at;
    size_t index;
    if (!program || !program->code || (!inputs && input_count > 0) ||
        (!outputs && output_count > 0) || !registers)
        return FMAG_VM_NULL_POINTER;
    if (input_count != program->inputs || output_count != program->outputs ||
        register_count < program->registers)
        return FMAG_VM_WRONG_SIZE;
    if (input_count > 0) memmove(registers, inputs, input_count * sizeof *inputs);
    for (index = input_count; index < program->registers; index++) registers[index] = 0.0f;
    at = program->code;
    for (index = 0; index < program->instructions; index++, at += FMAG_VM_INSTRUCTION_BYTES) {
        const uint32_t d_and_a = fmag_vm_word(at + 12);
        const float b = fmag_vm_operand(at, registers), c = fmag_vm_operand(at + 4, registers);
        if (fmag_vm_operand(at + 8, registers) > 0.0f)
            registers[d_and_a & 0xFFFF] = fmaf(registers[d_and_a >> 16], b, c);
    }
    if (output_count > 0) memmove(outputs, registers, output_count * sizeof *outputs);
    return FMAG_VM_OK;
}

/* A reader of the parameters, which fmag_vm_load has found to be whole. */
static FmagVmReader fmag_vm_parameters(const FmagVmProgram *program) {
    FmagVmReader reader;
    reader.at = program->parameter_records;
    reader.left = FMAG_VM_MAX_METADATA_BYTES;
    reader.is_sound = 1;
    return reader;
}

FmagVmStatus fmag_vm_check_inputs(const FmagVmProgram *program, const float *inputs,
                                  size_t input_count) {
    FmagVmReader reader;
    uint32_t index, component;
    if (!program || !program->code || (!inputs && input_count > 0)) return FMAG_VM_NULL_POINTER;
    if (input_count != program->inputs) return FMAG_VM_WRONG_SIZE;
    reader = fmag_vm_parameters(program);
    for (index = 0; reader.at && index < program->parameters; index++) {
        FmagVmParameter parameter;
        fmag_vm_read_parameter(&reader, &parameter);
        for (component = 0; component < parameter.width; component++, inputs++)
            if (parameter.has_range && !(parameter.low <= *inputs && *inputs <= parameter.high))
                return FMAG_VM_OUT_OF_RANGE;
    }
    return FMAG_VM_OK;
}

FmagVmStatus fmag_vm_parameter(const FmagVmProgram *program, size_t index,
                               FmagVmParameter *parameter) {
    FmagVmReader reader;
    size_t read;
    if (!program || !program->code || !parameter) return FMAG_VM_NULL_POINTER;
    if (index >= program->parameters) return FMAG_VM_WRONG_SIZE;
    memset(parameter, 0, sizeof *parameter);
    parameter->name = "";
    parameter->width = 1;
    reader = fmag_vm_parameters(program);
    for (read = 0; reader.at && read <= index; read++) fmag_vm_read_parameter(&reader, parameter);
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
        "an input is outside the range of its parameter",
    };
    const size_t index = FMAG_VM_CAST(size_t, status);
    return index < sizeof messages / sizeof *messages ? messages[index] : "unknown status";
}

#undef FMAG_VM_CAST

#endif /* FMAG_IMPLEMENTATION */

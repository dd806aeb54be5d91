/* The SASS interpreter: loads a disassembly, runs a launch of one of its kernels, and reports each warp's steps.
 * It knows nothing of cubins, the CUDA runtime or trace files. */
#ifndef TRACER_SASS_SASS_H
#define TRACER_SASS_SASS_H

#include "base/error.h"
#include <stddef.h>

enum {
    SASS_LANES = 32,
    SASS_INSTRUCTION_BYTES = 16,
    SASS_MOST_OPERANDS = 12,
    SASS_CONSTANT_BANKS = 18,
    SASS_ZERO_REGISTER = 255, /* RZ and URZ */
    SASS_TRUE_PREDICATE = 7,  /* PT and UPT */
    SASS_NO_SCOREBOARD = 7,
};

/* Where generic addresses reach shared and local memory. No allocation may lie in either window. */
#define SASS_SHARED_WINDOW UINT64_C(0x7e7f00000000)
#define SASS_LOCAL_WINDOW UINT64_C(0x7e8001000000)

/* ---- Code ---- */

enum sass_operand_kind {
    SASS_WORD, /* anything else, such as 2D or PR */
    SASS_REGISTER,
    SASS_UNIFORM_REGISTER,
    SASS_PREDICATE,
    SASS_UNIFORM_PREDICATE,
    SASS_INTEGER,
    SASS_REAL,
    SASS_CONSTANT, /* c[bank][number + uniform + value] */
    SASS_ADDRESS,  /* [number + uniform + value] */
    SASS_SPECIAL_REGISTER,
    SASS_CONVERGENCE_BARRIER,
};

struct sass_operand {
    uint8_t kind;
    uint8_t number;  /* of the register, predicate or barrier; in an address, SASS_ZERO_REGISTER if there is none */
    uint8_t uniform; /* the uniform register in an address, or SASS_ZERO_REGISTER */
    uint8_t bank;
    bool written;
    bool inverted; /* ! or ~ */
    int64_t value; /* an integer, an offset, or a branch's target as a pc */
};

/* What the compiler tells the warp scheduler. */
struct sass_control {
    uint8_t stall_cycles;
    bool yield;
    uint8_t write_scoreboard, read_scoreboard; /* 0 to 5, or SASS_NO_SCOREBOARD */
    uint8_t wait_mask;                         /* a bit for each scoreboard */
    uint8_t reuse_mask;                        /* a bit for each operand slot */
};

struct sass_location {
    const char *file;
    uint32_t line;
    const struct sass_location *inlined_at; /* or NULL */
};

struct sass_instruction {
    uint32_t index;       /* in the program, from 0 */
    uint32_t pc;          /* in its section */
    const char *function; /* the section's name, without ".text." */
    const char *text;     /* "@P0 LDG.E R2, [R4.64]", with pcs in place of labels */
    const char *opcode;   /* "LDG.E" */
    struct sass_operand guard;
    struct sass_operand operands[SASS_MOST_OPERANDS];
    uint8_t operand_count;
    struct sass_control control;
    const struct sass_location *location; /* the innermost, or NULL without -lineinfo */
};

struct sass_symbols {
    void *context;
    /* The address of a variable, or of the code section of that name. False if there is none. It may be NULL.
     * Sections need addresses only in separately compiled code: any that differ by more than their sizes will do. */
    bool (*find)(void *context, const char *name, uint64_t *address);
};

struct sass_program;

/* Reads what `nvdisasm -c -gi -hex` prints: a whole cubin, or the sections that `-fun` picks. `architecture` is 80 for
 * sm_80. An instruction that the interpreter lacks is an error only when a thread reaches it. NULL on failure. */
struct sass_program *sass_load(const char *listing, unsigned architecture, const struct sass_symbols *symbols,
                               ww_error *error);
void sass_free(struct sass_program *program);

size_t sass_instruction_count(const struct sass_program *program);
const struct sass_instruction *sass_instruction_at(const struct sass_program *program, size_t index);

/* What to relocate an undefined function to, such as vprintf, malloc, free or __assertfail. Calling one that the
 * interpreter lacks stops the launch. */
uint64_t sass_system_call_address(const char *name);

/* ---- The device ---- */

struct sass_allocation {
    uint64_t address, bytes;
    void *data;
};

enum sass_channel_kind { SASS_SIGNED, SASS_UNSIGNED, SASS_FLOAT };          /* as cudaChannelFormatKind */
enum sass_address_mode { SASS_WRAP, SASS_CLAMP, SASS_MIRROR, SASS_BORDER }; /* as cudaTextureAddressMode */

/* A texture or a surface. */
struct sass_texture {
    uint64_t address;              /* of the first texel, in an allocation */
    uint32_t width, height, depth; /* in texels, each at least 1; layers and a cube's faces count as depth */
    uint64_t row_bytes;            /* a slice is `height` rows */
    uint8_t channels, channel_bytes, channel_kind;
    uint8_t address_modes[3];
    bool linear_memory; /* of cudaResourceTypeLinear: beyond its end it reads as zero */
    bool normalized_coordinates, linear_filter;
    bool normalized_read; /* cudaReadModeNormalizedFloat */
    float border[4];
};

/* What cuTensorMapEncodeTiled writes into the 128 bytes of a CUtensorMap, whose layout NVIDIA keeps to itself. */
struct sass_tensor_map {
    uint64_t address;
    uint64_t stride_bytes[4]; /* of dimensions 1 and up */
    uint32_t size[5];         /* in elements */
    uint16_t box[5];
    uint8_t element_stride[5];
    uint8_t rank;
    uint8_t data_type;     /* as CUtensorMapDataType */
    uint8_t swizzle_bytes; /* 0, 32, 64 or 128 */
    bool fill_with_nan;
};

struct sass_device {
    void *context;
    /* The allocation that holds an address. False if none does. */
    bool (*find_allocation)(void *context, uint64_t address, struct sass_allocation *found);
    /* The rest may be NULL. A handle is below 2^20. */
    const struct sass_texture *(*find_texture)(void *context, uint32_t handle);
    void (*print)(void *context, const char *text, size_t length); /* what a kernel's printf has formatted */
    uint64_t (*allocate)(void *context, uint64_t bytes);           /* a kernel's malloc; 0 if it fails */
    void (*release)(void *context, uint64_t address);
    uint32_t sms;
};

/* ---- Steps ---- */

enum sass_space { SASS_NO_SPACE, SASS_GLOBAL, SASS_SHARED, SASS_LOCAL, SASS_GENERIC, SASS_CONSTANT_BANK, SASS_TEXTURE };

struct sass_extent {
    uint64_t address;
    uint32_t bytes;
};

/* A copy by the tensor memory accelerator. */
struct sass_bulk_copy {
    bool to_shared;
    uint32_t shared_address, bytes;
    uint32_t mbarrier;                 /* its shared address, for a copy to shared memory */
    uint16_t multicast_mask;           /* a bit for each block of the cluster, or 0 */
    const struct sass_extent *extents; /* the global memory that it touches */
    size_t extent_count;
};

/* One instruction that one warp has executed. Pointers last until the sink returns. */
struct sass_step {
    const struct sass_instruction *instruction;
    uint32_t active;   /* the lanes at this instruction */
    uint32_t executed; /* those of them whose guard is true */
    enum sass_space space;
    /* For each executed lane, unless there is no space. Shared, local and constant addresses are offsets; generic ones
     * may lie in the windows. A constant's has its bank from bit 16 up. LDGSTS gives its global addresses here. */
    const uint64_t *addresses;
    const uint64_t *shared_addresses; /* where LDGSTS writes, or NULL */
    /* For each lane, or NULL: the count or parity that SYNCS takes; BAR's barrier, with its thread count from bit 16
     * up; the nanoseconds of NANOSLEEP. */
    const uint32_t *values;
    const struct sass_bulk_copy *bulk_copy; /* or NULL */
};

/* Blocks begin in order. Several are open at once only in clusters, or where they wait for each other; then they may
 * end in any order. A function that returns NULL or false has set `error`, and stops the launch. */
struct sass_sink {
    void *context;
    void *(*begin_block)(void *context, const uint32_t index[3], ww_error *error);
    bool (*step)(void *block, uint32_t warp, const struct sass_step *step, ww_error *error);
    bool (*end_block)(void *context, void *block, ww_error *error);
};

/* ---- Launches ---- */

struct sass_bank {
    const void *data; /* NULL if the kernel has no such bank */
    uint32_t bytes;
};

struct sass_launch {
    const char *kernel; /* mangled */
    uint32_t grid[3], block[3];
    uint32_t cluster[3]; /* zeros if the launch has no clusters */
    /* Static is the size of the kernel's .nv.shared section, less the 1 KiB that sm_90 and later reserve in it. */
    uint32_t static_shared_bytes, dynamic_shared_bytes;
    uint32_t registers;       /* for each thread */
    uint32_t resident_blocks; /* how many the whole GPU holds at once; blocks that wait for more are deadlocked */
    /* For a cooperative launch, the address of 64 zeroed bytes in an allocation. Otherwise 0. */
    uint64_t grid_workspace;
    uint64_t serial; /* the launch's number, for %gridid */
    /* Bank 0 holds the parameters at their place. The interpreter fills in the driver's part, in a copy. */
    struct sass_bank banks[SASS_CONSTANT_BANKS];
};

struct sass_totals {
    uint64_t warp_instructions, thread_instructions;
};

/* Runs every block to its end, the same way each time. `sink` may be NULL. An error names the fault, the instruction,
 * the kernel and the source line. */
bool sass_run(const struct sass_program *program, const struct sass_launch *launch, const struct sass_device *device,
              const struct sass_sink *sink, struct sass_totals *totals, ww_error *error);

#endif

/* An op is an instruction decoded for execution. An opcode is the row of a table that says what its ops mean. */
#ifndef TRACER_SASS_OP_H
#define TRACER_SASS_OP_H

#include "base/numbers.h"
#include "tracer/sass/sass.h"

/* Rows of a warp's register file. Those from RZ up to the uniform registers read as zero. */
enum { ZERO_ROW = SASS_ZERO_REGISTER, UNIFORM_ROW = 264, UNIFORM_REGISTERS = 96, REGISTER_ROWS = 400 };
/* Rows of its predicates. */
enum { TRUE_ROW = SASS_TRUE_PREDICATE, UNIFORM_PREDICATE_ROW = 8, DISCARD_ROW = 16, PREDICATE_ROWS };
enum { CONVERGENCE_BARRIERS = 16 };

/* The modifiers that change what some instruction computes, other than types, comparisons, roundings and numbers. */
// clang-format off
#define MODIFIERS(M)                                                                                                   \
    M(X) M(HI) M(WIDE) M(SX32) M(L) M(W) M(EX) M(SH) M(PAND) M(ACC) M(ISAT) M(B1) M(B2) M(B3)                          \
    M(F4E) M(B4E) M(RC8) M(ECL) M(ECR) M(RC16)                                                                         \
    M(FTZ) M(SAT) M(SATFINITE) M(RELU) M(NTZ) M(XORSIGN) M(BF) M(M2) M(M4) M(M8) M(D2) M(D4) M(D8)                     \
    M(H_AND) M(MRG_H0) M(MRG_H1) M(PACK_AB) M(PACK_B) M(PACK_AB_MERGE_C) M(UNPACK_B) M(UNPACK_B_MERGE_C)               \
    M(RCP) M(RSQ) M(SQRT) M(EX2) M(LG2) M(SIN) M(COS) M(TANH) M(RCP64H) M(RSQ64H)                                      \
    M(AND) M(OR) M(XOR) M(ADD) M(SUM) M(MIN) M(MAX) M(INC) M(DEC) M(EXCH) M(CAS) M(CAST) M(POPC) M(ARRIVE)             \
    M(ALL) M(ANY) M(UP) M(DOWN) M(BFLY) M(DIV) M(CONV) M(U) M(ABS) M(CLEAR) M(EXCLUSIVE) M(COLLECTIVE) M(ARV) M(RED)   \
    M(E) M(STRONG) M(ZFILL) M(G) M(S) M(D) M(B) M(A) M(SCR) M(LL) M(LB) M(IGN) M(TRAP) M(MULTICAST)                    \
    M(A1T0) M(ART0) M(A0T1) M(A0TR) M(A0TX) M(OPTOUT) M(TMASK) M(TRYWAIT) M(TRANSCNT) M(ARVCNT)                        \
    M(MT88) M(M832) M(STEP1) M(STEP2) M(STEP3) M(SP)

/* Name, bits, kind and how many are packed together. */
#define TYPES(T)                                                                                                       \
    T(U2, 2, 'U', 1) T(S2, 2, 'S', 1) T(U4, 4, 'U', 1) T(S4, 4, 'S', 1) T(U8, 8, 'U', 1) T(S8, 8, 'S', 1)              \
    T(U16, 16, 'U', 1) T(S16, 16, 'S', 1) T(U32, 32, 'U', 1) T(S32, 32, 'S', 1) T(U64, 64, 'U', 1) T(S64, 64, 'S', 1)  \
    T(U8x4, 8, 'U', 4) T(S8x4, 8, 'S', 4) T(U16x2, 16, 'U', 2) T(S16x2, 16, 'S', 2)                                    \
    T(E2M1, 4, 'F', 1) T(E2M3, 8, 'F', 1) T(E3M2, 8, 'F', 1) T(E4M3, 8, 'F', 1) T(E5M2, 8, 'F', 1)                     \
    T(F16, 16, 'F', 1) T(BF16, 16, 'F', 1) T(TF32, 32, 'F', 1) T(F32, 32, 'F', 1) T(F64, 64, 'F', 1)                   \
    T(F16x2, 16, 'F', 2) T(F16x4, 16, 'F', 4) T(F16x8, 16, 'F', 8) T(F32x2, 32, 'F', 2) T(F32x4, 32, 'F', 4)           \
    T(BF16x2, 16, 'F', 2) T(BF16x4, 16, 'F', 4) T(BF16x8, 16, 'F', 8) T(BF16_V2, 16, 'F', 2)
// clang-format on

#define AS_MODIFIER(name) MODIFIER_##name,
#define AS_TYPE(name, bits, kind, count) TYPE_##name,
enum modifier { MODIFIERS(AS_MODIFIER) MODIFIER_COUNT };
enum type { NO_TYPE, TYPES(AS_TYPE) TYPE_COUNT };

#define HAS(op, name) ((op)->has[MODIFIER_##name])

struct type_facts {
    const char *name;
    uint8_t bits;
    char kind; /* 'U', 'S' or 'F' */
    uint8_t count;
};
extern const struct type_facts sass_types[TYPE_COUNT];

/* A comparison is the set of outcomes for which it is true. */
enum { LESS = 1, EQUAL = 2, GREATER = 4, UNORDERED = 8 };

/* What may be written around an operand. */
enum decoration {
    NEGATED = 1 << 0,
    INVERTED = 1 << 1,
    ABSOLUTE = 1 << 2,
    PART = 1 << 3,    /* .B2 or .H1: see `byte` */
    SWIZZLE = 1 << 4, /* .H1_H0 and the like: see `byte` and `high_byte` */
    FROM_F32 = 1 << 5,
    SIGN_BIT = 1 << 6,
    BY_ROWS = 1 << 7,
    BY_COLUMNS = 1 << 8,
    NEGATE_A = 1 << 9,
    NEGATE_B = 1 << 10,
    TRANSPOSE_A = 1 << 11,
    TRANSPOSE_B = 1 << 12,
    DESCRIPTORS = 1 << 13,    /* gdesc[UR4] */
    NARROW_ADDRESS = 1 << 14, /* [R2.U32+UR4] */
};

struct operand {
    uint64_t value;        /* an immediate, offset or code address */
    const char *word;      /* the text of a word or special register */
    uint32_t forced_lanes; /* all of them for a uniform register or predicate, whose lanes always agree */
    uint16_t row, uniform_row;
    uint16_t decorations;
    uint8_t kind, bank;
    uint8_t byte, high_byte; /* where the value, or each half of a pair, starts in the register */
    uint8_t scale;           /* of the register in an address */
    bool present;
};

struct warp;
struct op;

/* `lanes` are those that execute the op, and never none. */
typedef void execute_function(struct warp *warp, const struct op *op, uint32_t lanes);

/* A form lists operands, a letter each. "?" after one makes it optional, and "|" separates forms.
 *
 *   R  a register that is written    v  a register, immediate or constant    a  an address
 *   P  a predicate that is written   i  the same, perhaps with - or ~        c  a constant, perhaps indexed
 *   B  a barrier that is written     f  the same, perhaps with - or | |      n  an immediate or label
 *   W  a word that is written (PR)   x  the same, or a part of one           b  a convergence barrier
 *   p  a predicate that is read      h  a pair of halves                     w  a word, or a special register
 *   t  PT, which is ignored          m  a matrix, or its descriptors         q  a predicate, or a register's sign
 *                                    r  an ordinary register
 *
 * An op holds R, B and W in `out`, P in `out_predicate`, p in `predicate` and the rest in `in`, each in the place that
 * the form gives it. One that is left out is RZ or PT. */
struct opcode {
    const char *names; /* with spaces between. One may include its first modifier, as "SYNCS.EXCH" does. */
    const char *forms;
    const char *modifiers; /* all that it understands, with spaces between; "#" stands for any shape or number */
    execute_function *execute;
    enum sass_space space;
};

struct op {
    execute_function *execute;
    struct operand guard, out[2], in[6], out_predicate[2], predicate[2];
    bool has[MODIFIER_COUNT];
    uint8_t types[3];   /* in the order written, then NO_TYPE */
    uint8_t bytes;      /* that a lane loads or stores */
    uint8_t comparison; /* outcomes */
    uint8_t space;
    int rounding;      /* as for fesetround */
    const char *shape; /* the last modifier that starts with a digit, such as "16816" or "2D", and what follows it */
    const char *lack;  /* why the op cannot be executed, or NULL */
    uint64_t address;
    uint32_t target; /* the index of the op that its label names, or NO_OP */
    struct sass_instruction instruction;
};

#define NO_OP UINT32_MAX

/* Each file of instructions/ has a table, which ends with an empty row. */
// clang-format off
#define OPCODE_TABLES(T)                                                                                               \
    T(move) T(integer) T(bit) T(packed) T(real) T(half) T(conversion) T(collective) T(branch) T(barrier) T(load_store) \
    T(atomic) T(mbarrier) T(bulk) T(texture) T(matrix)
// clang-format on
#define DECLARE_TABLE(name) extern const struct opcode sass_##name##_opcodes[];
OPCODE_TABLES(DECLARE_TABLE)

#endif

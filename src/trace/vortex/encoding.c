/* Decodes an instruction word as far as timing needs. */
#include "trace/vortex/encoding.h"

#include <fnmatch.h>

enum major_opcode {
    LOAD = 0x03,
    LOAD_FLOAT = 0x07,
    CUSTOM_0 = 0x0B,
    FENCE = 0x0F,
    INTEGER_IMMEDIATE = 0x13,
    AUIPC = 0x17,
    STORE = 0x23,
    STORE_FLOAT = 0x27,
    ATOMIC = 0x2F,
    INTEGER = 0x33,
    LUI = 0x37,
    FMADD = 0x43,
    FMSUB = 0x47,
    FNMSUB = 0x4B,
    FNMADD = 0x4F,
    FLOAT = 0x53,
    VECTOR = 0x57,
    BRANCH = 0x63,
    JALR = 0x67,
    JAL = 0x6F,
    SYSTEM = 0x73,
};

enum { FIRST_FLOAT = 32, MULTIPLY_GROUP = 1, VOTE_GROUP = 1 };

/* `registers` has a letter for rd, rs1, rs2 and rs3 in turn: x for an integer, f for a float, - for none. */
struct form {
    enum vortex_kind kind;
    char registers[5];
    uint8_t values;
};

static const struct form plain_forms[128] = {
    [LOAD] = {VORTEX_LOAD, "xx--", 0},
    [LOAD_FLOAT] = {VORTEX_LOAD, "fx--", 0},
    [ATOMIC] = {VORTEX_LOAD, "xxx-", 0},
    [STORE] = {VORTEX_STORE, "-xx-", 0},
    [STORE_FLOAT] = {VORTEX_STORE, "-xf-", 0},
    [FENCE] = {VORTEX_FENCE, "----", 0},
    [INTEGER_IMMEDIATE] = {VORTEX_INTEGER, "xx--", 0},
    [AUIPC] = {VORTEX_INTEGER, "x---", 0},
    [LUI] = {VORTEX_INTEGER, "x---", 0},
    [FMADD] = {VORTEX_FLOAT_MULTIPLY_ADD, "ffff", 0},
    [FMSUB] = {VORTEX_FLOAT_MULTIPLY_ADD, "ffff", 0},
    [FNMSUB] = {VORTEX_FLOAT_MULTIPLY_ADD, "ffff", 0},
    [FNMADD] = {VORTEX_FLOAT_MULTIPLY_ADD, "ffff", 0},
    [BRANCH] = {VORTEX_BRANCH, "-xx-", 0},
    [JALR] = {VORTEX_BRANCH, "xx--", 0},
    [JAL] = {VORTEX_BRANCH, "x---", 0},
};

/* By the word's top five bits. */
static const struct form float_forms[32] = {
    [0x00] = {VORTEX_FLOAT_ADD, "fff-", 0},      [0x01] = {VORTEX_FLOAT_ADD, "fff-", 0},
    [0x02] = {VORTEX_FLOAT_MULTIPLY, "fff-", 0}, [0x03] = {VORTEX_FLOAT_DIVIDE, "fff-", 0},
    [0x04] = {VORTEX_FLOAT_MOVE, "fff-", 0},     [0x05] = {VORTEX_FLOAT_MOVE, "fff-", 0},
    [0x08] = {VORTEX_FLOAT_CONVERT, "ff--", 0},  [0x0B] = {VORTEX_FLOAT_DIVIDE, "ff--", 0},
    [0x14] = {VORTEX_FLOAT_MOVE, "xff-", 0},     [0x18] = {VORTEX_FLOAT_CONVERT, "xf--", 0},
    [0x1A] = {VORTEX_FLOAT_CONVERT, "fx--", 0},  [0x1C] = {VORTEX_FLOAT_MOVE, "xf--", 0},
    [0x1E] = {VORTEX_FLOAT_MOVE, "fx--", 0},
};

/* By funct3: TMC, WSPAWN, SPLIT, JOIN, BAR, PRED, the two halves of a split barrier, and WSYNC. */
static const struct form control_forms[8] = {
    {VORTEX_SET_MASK, "-x--", 1},       {VORTEX_SPAWN, "-xx-", 1},     {VORTEX_DIVERGE, "xx--", 0},
    {VORTEX_DIVERGE, "-x--", 0},        {VORTEX_BARRIER, "-xx-", 2},   {VORTEX_DIVERGE, "-xx-", 0},
    {VORTEX_BARRIER_ARRIVE, "xxx-", 2}, {VORTEX_WARP_SYNC, "----", 0},
};

static uint32_t bits(uint32_t word, uint32_t lowest, uint32_t count)
{
    return word >> lowest & ((1U << count) - 1);
}

static struct form custom_form(uint32_t word, uint32_t funct3, uint32_t funct7)
{
    if (funct7 == VOTE_GROUP)
        return funct3 < 4 ? (struct form){VORTEX_INTEGER, "xx--", 0} : (struct form){VORTEX_INTEGER, "xxx-", 0};
    struct form form = funct7 ? (struct form){0} : control_forms[funct3];
    if (form.kind == VORTEX_BARRIER_ARRIVE && !bits(word, 7, 5))
        form.kind = VORTEX_BARRIER_WAIT;
    return form;
}

static struct form form_of(uint32_t word)
{
    const uint32_t opcode = bits(word, 0, 7), funct3 = bits(word, 12, 3), funct7 = bits(word, 25, 7);
    switch (opcode) {
    case INTEGER:
        return (struct form){funct7 != MULTIPLY_GROUP ? VORTEX_INTEGER
                             : funct3 < 4             ? VORTEX_MULTIPLY
                                                      : VORTEX_DIVIDE,
                             "xxx-", 0};
    case FLOAT:
        return float_forms[funct7 >> 2];
    case CUSTOM_0:
        return custom_form(word, funct3, funct7);
    case SYSTEM:
        if (!funct3)
            return (struct form){VORTEX_BRANCH, "----", 0};
        return funct3 < 4 ? (struct form){VORTEX_CSR, "xx--", 0} : (struct form){VORTEX_CSR, "x---", 0};
    case LOAD_FLOAT:
    case STORE_FLOAT: /* the other widths are vector accesses */
        return funct3 == 2 || funct3 == 3 ? plain_forms[opcode] : (struct form){0};
    default:
        return plain_forms[opcode];
    }
}

static uint8_t register_at(uint32_t word, uint32_t lowest, char letter)
{
    return (uint8_t)(letter == 'x' ? bits(word, lowest, 5) : letter == 'f' ? FIRST_FLOAT + bits(word, lowest, 5) : 0);
}

static int32_t immediate_of(uint32_t word, enum vortex_kind kind)
{
    const uint32_t top = bits(word, 20, 12);
    if (kind == VORTEX_CSR)
        return (int32_t)top;
    if (bits(word, 0, 7) == ATOMIC)
        return 0;
    const uint32_t offset = kind == VORTEX_STORE ? (top & ~31U) | bits(word, 7, 5) : top;
    return (int32_t)(offset ^ 0x800) - 0x800;
}

struct vortex_meaning vortex_decode(uint32_t word)
{
    const struct form form = form_of(word);
    const bool accesses = form.kind == VORTEX_LOAD || form.kind == VORTEX_STORE;
    return (struct vortex_meaning){
        .kind = form.kind,
        .destination = register_at(word, 7, form.registers[0]),
        .sources = {register_at(word, 15, form.registers[1]), register_at(word, 20, form.registers[2]),
                    register_at(word, 27, form.registers[3])},
        .values = form.values,
        .access_bytes = (uint8_t)(accesses << bits(word, 12, 2)),
        .immediate = immediate_of(word, form.kind),
    };
}

static bool is_named(const char *name, const char *pattern)
{
    return fnmatch(pattern, name, FNM_EXTMATCH | FNM_CASEFOLD) == 0;
}

/* Users take whichever encoding their release has free, which a later one may give to votes: so the name decides. */
uint32_t vortex_stand_in(uint32_t word, const char *name, bool writes_float)
{
    const uint32_t opcode = bits(word, 0, 7), register_fields = 0x01FF8F80;
    const bool is_scalar = bits(word, 0, 2) == 3 && opcode != VECTOR && opcode != LOAD_FLOAT && opcode != STORE_FLOAT &&
                           !is_named(name, "@(*MMA*|TCU*|DXA*|TEX*|RAST*|OM|ROP|RT*|ML|MS)");
    const bool is_known = opcode == CUSTOM_0 && bits(word, 25, 7) == VOTE_GROUP
                              ? is_named(name, "@(VOTE|SHFL)*")
                              : form_of(word).kind != VORTEX_UNSUPPORTED;
    return is_scalar && !is_known ? (word & register_fields) | (writes_float ? FLOAT : INTEGER) : word;
}

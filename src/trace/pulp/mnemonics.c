/* What a mnemonic of RV32IMFC or of PULP's extensions does. */
#include "trace/pulp/mnemonics.h"

#include "base/numbers.h"
#include <string.h>

/* The first row whose prefix fits holds. The "c." of a compressed instruction is left out. */
static const struct {
    const char *prefix;
    enum pulp_kind kind;
    uint8_t flops;
} kinds[] = {
    {"mulh", PULP_MULTIPLY_HIGH, 0},
    {"mul", PULP_MULTIPLY, 0},
    {"p.mul", PULP_MULTIPLY_ADD, 0},
    {"p.mac", PULP_MULTIPLY_ADD, 0},
    {"p.msu", PULP_MULTIPLY_ADD, 0},
    {"pv.dot", PULP_MULTIPLY_ADD, 0},
    {"pv.sdot", PULP_MULTIPLY_ADD, 0},
    {"divu", PULP_DIVIDE_UNSIGNED, 0},
    {"remu", PULP_DIVIDE_UNSIGNED, 0},
    {"div", PULP_DIVIDE, 0},
    {"rem", PULP_DIVIDE, 0},
    {"fence", PULP_INTEGER, 0},
    {"fmv", PULP_INTEGER, 0},
    {"fdiv.s", PULP_FLOAT_DIVIDE, 1},
    {"fsqrt.s", PULP_FLOAT_DIVIDE, 1},
    {"vfdiv", PULP_FLOAT_DIVIDE, 0},
    {"vfsqrt", PULP_FLOAT_DIVIDE, 0},
    {"fdiv", PULP_FLOAT_DIVIDE_NARROW, 0},
    {"fsqrt", PULP_FLOAT_DIVIDE_NARROW, 0},
    {"fadd.s", PULP_FLOAT, 1},
    {"fsub.s", PULP_FLOAT, 1},
    {"fmul.s", PULP_FLOAT_MULTIPLY, 1},
    {"fmadd.s", PULP_FLOAT_MULTIPLY, 2},
    {"fmsub.s", PULP_FLOAT_MULTIPLY, 2},
    {"fnmadd.s", PULP_FLOAT_MULTIPLY, 2},
    {"fnmsub.s", PULP_FLOAT_MULTIPLY, 2},
    {"fmul", PULP_FLOAT_MULTIPLY, 0},
    {"fmadd", PULP_FLOAT_MULTIPLY, 0},
    {"fmsub", PULP_FLOAT_MULTIPLY, 0},
    {"fnm", PULP_FLOAT_MULTIPLY, 0},
    {"vfmul", PULP_FLOAT_MULTIPLY, 0},
    {"vfmac", PULP_FLOAT_MULTIPLY, 0},
    {"vfdotp", PULP_FLOAT_MULTIPLY, 0},
    {"f", PULP_FLOAT, 0},
    {"vf", PULP_FLOAT, 0},
    {"b", PULP_BRANCH, 0},
    {"p.beqimm", PULP_BRANCH, 0},
    {"p.bneimm", PULP_BRANCH, 0},
    {"j", PULP_JUMP, 0},
    {"mret", PULP_JUMP, 0},
    {"csrrw", PULP_CSR_WRITE, 0},
    {"csrw", PULP_CSR_WRITE, 0},
    {"wfi", PULP_WAIT_FOR_INTERRUPT, 0},
};

/* The prefixes of the other instructions that are known, all of one cycle. */
static const char *const integer_prefixes[] = {"add", "sub",   "and",    "or", "xor",   "sll", "srl",
                                               "sra", "slt",   "lui",    "li", "auipc", "mv",  "nop",
                                               "csr", "ecall", "ebreak", "p.", "pv.",   "lp."};

static const char *after_prefix(const char *text, const char *prefix)
{
    const size_t length = strlen(prefix);
    return strncmp(text, prefix, length) == 0 ? text + length : text;
}

/* Loads and stores are named [p.][f]l or [p.][f]s, then b, h or w for their width, and then u, sp or nothing. */
static bool classify_access(const char *name, struct pulp_mnemonic *mnemonic)
{
    static const char widths[] = "bh w";
    const bool waits = strcmp(name, "p.elw") == 0;
    name = waits ? "lw" : after_prefix(after_prefix(name, "p."), "f");
    const char *width = (name[0] == 'l' || name[0] == 's') && name[1] ? strchr(widths, name[1]) : NULL;
    if (!width || *after_prefix(after_prefix(name + 2, "u"), "sp"))
        return false;
    mnemonic->kind = waits ? PULP_EVENT_LOAD : name[0] == 's' ? PULP_STORE : PULP_LOAD;
    mnemonic->access_bytes = (uint8_t)(width - widths + 1);
    return true;
}

struct pulp_mnemonic pulp_classify(const char *text)
{
    const char *name = after_prefix(text, "c.");
    struct pulp_mnemonic mnemonic = {.kind = PULP_INTEGER, .length_bytes = name == text ? 4 : 2};
    if (classify_access(name, &mnemonic))
        return mnemonic;
    for (size_t i = 0; i < COUNT_OF(kinds); i++)
        if (after_prefix(name, kinds[i].prefix) != name) {
            mnemonic.kind = kinds[i].kind;
            mnemonic.flops = kinds[i].flops;
            return mnemonic;
        }
    mnemonic.is_guess = true;
    for (size_t i = 0; i < COUNT_OF(integer_prefixes); i++)
        mnemonic.is_guess &= after_prefix(name, integer_prefixes[i]) == name;
    return mnemonic;
}

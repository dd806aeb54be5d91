/* What a mnemonic of RV32IMFC or of PULP's extensions does. */
#ifndef TRACE_PULP_MNEMONICS_H
#define TRACE_PULP_MNEMONICS_H

#include <stdbool.h>
#include <stdint.h>

enum pulp_kind {
    PULP_INTEGER,
    PULP_MULTIPLY,
    PULP_MULTIPLY_HIGH,
    PULP_MULTIPLY_ADD, /* PULP's own multiplies and dot products, which take one cycle */
    PULP_DIVIDE,
    PULP_DIVIDE_UNSIGNED,
    PULP_FLOAT,
    PULP_FLOAT_MULTIPLY,
    PULP_FLOAT_DIVIDE,
    PULP_FLOAT_DIVIDE_NARROW,
    PULP_LOAD,
    PULP_STORE,
    PULP_EVENT_LOAD, /* p.elw, which sleeps until its event comes */
    PULP_BRANCH,
    PULP_JUMP,
    PULP_CSR_WRITE,
    PULP_WAIT_FOR_INTERRUPT
};

struct pulp_mnemonic {
    enum pulp_kind kind;
    uint8_t length_bytes;
    uint8_t access_bytes; /* 0 for all but loads and stores */
    uint8_t flops;        /* in single precision */
    bool is_guess;
};

struct pulp_mnemonic pulp_classify(const char *text);

#endif

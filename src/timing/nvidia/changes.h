/* Changes to a program's code, made while it is replayed, such as "coalesce,code=3,pc=0200". */
#ifndef TIMING_NVIDIA_CHANGES_H
#define TIMING_NVIDIA_CHANGES_H

#include "base/array.h"
#include "timing/nvidia/sm/operands.h"
#include "timing/timing.h"

enum change_kind {
    /* To instructions */
    CHANGE_COALESCE,
    CHANGE_NO_BANK_CONFLICTS,
    CHANGE_NO_CONTENTION,
    CHANGE_HIT,
    CHANGE_PREFETCH,
    CHANGE_NO_BARRIER,
    /* To launches */
    CHANGE_REGISTERS,
    CHANGE_SHARED_MEMORY,
    CHANGE_FUSE,
    CHANGE_KINDS
};

extern const char *const change_names[CHANGE_KINDS];

#define ANY_PLACE UINT32_MAX

struct change {
    const char *text;
    enum change_kind kind;
    uint32_t code_id, pc, source_line; /* each may be ANY_PLACE */
    uint32_t value;                    /* the registers, or the bytes of shared memory */
    bool was_made;
};

/* A zeroed set is empty. */
struct changes {
    ARRAY(struct change) list;
    uint32_t prefetched_loads;
};

/* Takes those of the options' changes that are not to the machine. Free them after a failure too. */
bool changes_parse(struct changes *changes, const struct timing_options *options, ww_error *error);
void changes_free(struct changes *changes);

/* Whether such a change can be made to an instruction of this class. */
bool change_suits(enum change_kind kind, const struct opcode_class *class);

/* Edits an instruction that is being decoded. Returns a bit for each kind of change that applies to it. */
uint8_t changes_edit_instruction(struct changes *changes, uint32_t code_id, const struct instruction *instruction,
                                 struct opcode_class *class, struct register_use *use);

/* Edits a launch that is about to start, and its record. */
void changes_edit_launch(struct changes *changes, struct launch *launch, struct kernel_record *record);

/* After a replay: refuses a change that found nothing to change, and warns that the others were made. */
bool changes_conclude(const struct changes *changes, const ww_listener *listener, ww_error *error);

#endif

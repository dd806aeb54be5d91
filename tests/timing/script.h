/* Writes a text trace from a script, whose statements end in ';'. "Nx" before one repeats it.
 *
 *   copy ADDRESS BYTES
 *   kernel [NAME] [stream=N] [registers=N] [shared=BYTES] [architecture=N] [cluster=BLOCKS]
 *   block
 *   warp
 *   [pc=N] [mask=N] [R1 =] OPCODE [R2]... [@ADDRESS[,ADDRESS]...[+STRIDE]] [#IMMEDIATE]... [$VALUE] [| FIELDS]
 *
 * The first kernel, and the first block of a kernel and warp of a block, may go unsaid. A warp's PCs rise from 0 by
 * 16. The active lanes take the addresses in turn, adding the stride after each round. VALUE is that of every listed
 * register, and FIELDS is the rest of the line as the tracer writes it. For example:
 *
 *   "2x warp; R1 = LDG.E R2 @0x1000+4; 3x R1 = FADD R1; BAR.SYNC #0 #0; mask=0xffff EXIT" */
#ifndef TESTS_TIMING_SCRIPT_H
#define TESTS_TIMING_SCRIPT_H

/* The GPU that scripts usually run on. */
#define ROUND_MODEL "tests/timing/round.ini"

/* No program can access address 0, so this is added to the small global addresses after "@" and "copy". */
#define SCRIPT_GLOBAL_BASE 0x300000000000

/* Where generic addresses reach shared and local memory. */
#define SCRIPT_SHARED_BASE "0x7e0003000000"
#define SCRIPT_LOCAL_BASE "0x7e0001000000"

/* Returns the path of its command list, in the scratch folder. Each script's files replace the last one's. */
const char *script_trace(const char *script);

#endif

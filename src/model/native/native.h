/* Machine code for a solver, on x86-64. Elsewhere, or where the system grants no memory that can be
 * run, the interpreter does all the work, with the same results and the same count of steps.
 *
 * The interpreter starts, and notes which forms of value each register has held. Code is then made
 * for just those forms, and for the instructions' commonest cases. Whatever else it meets, it hands
 * back to the interpreter before it has changed anything. A new form makes the code stale. */
#ifndef PB_MODEL_NATIVE_H
#define PB_MODEL_NATIVE_H

#include "model/run/machine.h"

/* One thread's, for all the machines that it runs of one program. */
typedef struct pb_native pb_native;

/* The code for the machines of one sort of arithmetic. */
typedef struct pb_translation pb_translation;

/* Sets `native` to NULL if the program gets no machine code. */
bool pb_native_new(pb_native **native, const pb_program *program, pb_context *ctx);
void pb_native_free(pb_native *native);

/* For a machine whose arithmetic stays as it is. */
pb_translation *pb_native_attach(pb_native *native, const pb_machine *m);

/* Runs as far as an instruction that needs the interpreter, which may be the very next one. */
void pb_native_run(pb_translation *t, pb_machine *m);

/* Notes what the interpreter has just done in carrying out `in`. */
bool pb_native_observe(pb_translation *t, const pb_machine *m, const pb_instruction *in);

#endif

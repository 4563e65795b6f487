/* Runs a program's instructions until one needs the caller: a draw, a query, the end. */
#ifndef PB_MODEL_MACHINE_H
#define PB_MODEL_MACHINE_H

#include "model/run/reader.h"
#include "model/values/calculator.h"
#include "number/printout.h"

typedef enum {
    PB_PHASE_PRELUDE, /* before the first draw: input is read, and totals are ordinary variables */
    PB_PHASE_PROCESS,
    PB_PHASE_OUTPUT,
} pb_phase;

typedef enum {
    PB_HALT_FAILED,  /* with a complaint, or with a failure in the context */
    PB_HALT_REACHED, /* the instruction at `next`, which is the caller's to carry out */
    PB_HALT_ENDLESS, /* a loop has come back to the same values */
} pb_halt;

/* Brent's search for a cycle: one moment is remembered, at doubling intervals. */
typedef struct {
    const pb_instruction *loop; /* NULL while no moment is being looked for */
    PB_VECTOR(pb_value) values;
    size_t input_progress;
    uint64_t until, next; /* in steps: the end of this look, and the start of the next */
} pb_watch;

/* An array of the state that was loaded last, with its bytes in that key. The reference keeps it
 * from being changed in place, so wherever it is still in its register the bytes can be copied. */
typedef struct {
    pb_value array;
    const uint8_t *bytes;
    size_t length;
} pb_packed_array;

enum { PB_LOADED_ARRAYS = 8 };

typedef struct {
    pb_calculator calc;
    const pb_program *program;
    pb_value *registers; /* the constants lie below */
    uint32_t next;
    pb_phase phase;
    bool passes_places; /* it does not halt at a PLACE */
    pb_reader *reader;
    pb_printout *printout;

    PB_VECTOR(pb_gain) gains;
    size_t sealed_gains; /* the caller will come back to these, so they stay as they are */

    PB_VECTOR(uint32_t) calls;
    PB_VECTOR(pb_value) saved; /* the registers of the routines' earlier calls */

    uint64_t started, spent, next_check; /* in steps */
    pb_watch watch;

    pb_packed_array loaded[PB_LOADED_ARRAYS]; /* by register, modulo their number */
    bool has_loaded;
} pb_machine;

/* Starts with the frozen registers of `parent`, or with none set. Clear it even if this fails. */
bool pb_machine_init(pb_machine *m, const pb_program *program, const pb_machine *parent,
                     pb_phase phase, pb_context *ctx);
void pb_machine_clear(pb_machine *m);

pb_halt pb_machine_run(pb_machine *m);

/* Hands the steps that are not yet counted to the context. */
bool pb_machine_spend(pb_machine *m);
void pb_drop_gains(pb_machine *m, size_t count);

static inline const pb_instruction *pb_next_instruction(const pb_machine *m)
{
    return &m->program->code.items[m->next];
}

/* The place of a process that has halted without failing. */
static inline uint32_t pb_halting_place(const pb_machine *m, pb_halt halt)
{
    const pb_instruction *in = pb_next_instruction(m);
    return halt == PB_HALT_ENDLESS          ? PB_PLACE_ENDLESS
           : in->operation == PB_OP_DISCARD ? PB_PLACE_DISCARDED
                                            : in->place;
}

static inline void pb_set_register(pb_machine *m, pb_register reg, pb_value value)
{
    pb_assign(&m->calc.heap, &m->registers[reg], value);
}

static inline pb_value pb_operand(const pb_machine *m, const pb_instruction *in, size_t position)
{
    return m->registers[pb_list_items(m->program, in->list)[position]];
}

static inline size_t pb_operand_count(const pb_machine *m, const pb_instruction *in)
{
    return pb_list_count(m->program, in->list);
}

/* The general forms of the instructions, by kind, for what the quick paths leave. */
bool pb_execute_control(pb_machine *m, const pb_instruction *in);
bool pb_execute_check(pb_machine *m, const pb_instruction *in);
bool pb_execute_array(pb_machine *m, const pb_instruction *in);
bool pb_execute_access(pb_machine *m, const pb_instruction *in);
bool pb_execute_range(pb_machine *m, const pb_instruction *in);
bool pb_execute_fold(pb_machine *m, const pb_instruction *in);
bool pb_execute_read(pb_machine *m, const pb_instruction *in);
bool pb_execute_text(pb_machine *m, const pb_instruction *in);

/* Counts work, and looks for a cycle if `in` is a LOOP. */
bool pb_check_progress(bool *endless, pb_machine *m, const pb_instruction *in);

/* Complains unless the value is an array. */
pb_object *pb_array_in(pb_machine *m, pb_value value);

/* A new array that is within the limit of cells. */
pb_object *pb_new_array(pb_machine *m, double count);

/* Puts a finished array in `out`, unless it has too many dimensions. */
bool pb_finish_array(pb_machine *m, const pb_instruction *in, pb_object *array);
bool pb_check_dimension_limit(pb_machine *m, const pb_object *array);
bool pb_find_offset(size_t *offset, pb_machine *m, const pb_object *array, pb_value index);

/* A key holds a place and then the values that are live there. */
bool pb_pack_state(pb_bytes *key, pb_machine *m, uint32_t place);

/* Loads the key at `*at`, which moves past the values. The key must stay while states are packed.
 */
bool pb_load_state(uint32_t *place, pb_machine *m, const uint8_t **at);

#endif

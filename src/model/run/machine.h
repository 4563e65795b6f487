/* Runs a program's instructions until one needs the caller: a draw, a query, the end. */
#ifndef PB_MODEL_MACHINE_H
#define PB_MODEL_MACHINE_H

#include "model/run/reader.h"
#include "model/values/calculator.h"
#include "number/printout.h"

typedef enum {
    PB_PHASE_PRELUDE, /* before the first draw: input is read, and accumulators are ordinary
                         variables */
    PB_PHASE_PROCESS,
    PB_PHASE_OUTPUT,
} pb_phase;

typedef enum {
    PB_HALT_FAILED,  /* with a complaint, or with a failure in the context */
    PB_HALT_REACHED, /* the instruction at `next`, which is the caller's to carry out */
    PB_HALT_ENDLESS, /* a loop has come back to the same values */
    PB_HALT_PAUSED,  /* it has passed the entries of the journal that it was to */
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
    struct pb_native *native;           /* or NULL; its parent's, if it has one */
    struct pb_translation *translation; /* once it has run with an arithmetic */
    pb_phase phase;
    bool passes_places; /* it does not halt at a PLACE */
    pb_reader *reader;
    PB_VECTOR(pb_value) input; /* what it has read, if the prelude may be run again */
    size_t sum_changes;        /* of the reader's sums, which are in no register */
    pb_printout *printout;

    /* In a replay. */
    const pb_value *next_input;
    const pb_answer *next_answer;
    char *results; /* where the next printed scalar goes, or NULL */
    size_t
        pause; /* it halts once it has passed this many entries of the journal, unless that is 0 */

    PB_VECTOR(pb_increment) increments;
    size_t sealed_increments; /* the caller will come back to these, so they stay as they are */

    PB_VECTOR(uint32_t) calls;
    PB_VECTOR(pb_value) saved; /* the registers of the routines' earlier calls */

    uint64_t started, spent, next_check; /* in steps */
    pb_watch watch;

    /* By instruction: whether its outcomes have been grouped. It is borrowed, also from a parent,
     * and NULL where no outcomes may be. */
    atomic_bool *grouped;
    bool keeps_labels; /* apart even so, since each ending is wanted */

    struct pb_memo *memo; /* these two are made when they are first needed */
    struct pb_sharing *sharing;

    pb_packed_array loaded[PB_LOADED_ARRAYS]; /* by register, modulo their number */
    bool has_loaded;
} pb_machine;

/* Starts with the frozen registers of `parent`, or with none set. Clear it even if this fails. */
bool pb_machine_init(pb_machine *m, const pb_program *program, const pb_machine *parent,
                     pb_phase phase, pb_context *ctx);

/* For loading states of the process: it has only the prelude's registers that do not vary. */
bool pb_machine_init_for_states(pb_machine *m, const pb_program *program, const pb_machine *prelude,
                                pb_context *ctx);
void pb_machine_clear(pb_machine *m);

pb_halt pb_machine_run(pb_machine *m);

/* Carries out one instruction. Returns false to halt. */
bool pb_machine_step(pb_halt *halt, pb_machine *m);

/* Hands the steps that are not yet counted to the context. */
bool pb_machine_spend(pb_machine *m);
void pb_drop_increments(pb_machine *m, size_t count);

static inline const pb_instruction *pb_next_instruction(const pb_machine *m)
{
    return &m->program->code.items[m->next];
}

static inline bool pb_has_reached_pause(const pb_machine *m)
{
    return m->pause && pb_entries_before(m->calc.moment) >= m->pause;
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
bool pb_execute_algebra(pb_machine *m, const pb_instruction *in);
bool pb_execute_graph(pb_machine *m, const pb_instruction *in);
bool pb_execute_bag(pb_machine *m, const pb_instruction *in);
bool pb_execute_memo(pb_machine *m, const pb_instruction *in);
bool pb_execute_read(pb_machine *m, const pb_instruction *in);
bool pb_execute_text(pb_machine *m, const pb_instruction *in);

/* Appends why the graph of a TEST_GRAPH that has just run fails it. */
void pb_explain_graph(pb_text *out, pb_machine *m, const pb_instruction *in);

/* Counts work, and looks for a cycle if `in` is a LOOP. */
bool pb_check_progress(bool *endless, pb_machine *m, const pb_instruction *in);

/* Complains unless the value is an array. */
pb_object *pb_array_in(pb_machine *m, pb_value value);

/* A new array that is within the limit of cells. */
pb_object *pb_new_array(pb_machine *m, double count);
bool pb_check_cells(pb_machine *m, double count);

/* A list that is written with no items is about to be filled. */
static inline size_t pb_room_of_list(size_t count)
{
    return count ? count : 16;
}

static inline size_t pb_cost_of_list(size_t count)
{
    return pb_room_of_list(count) / 2 + 2;
}

/* Puts a finished array in `out`, unless it has too many dimensions. */
bool pb_finish_array(pb_machine *m, const pb_instruction *in, pb_object *array);
bool pb_check_dimension_limit(pb_machine *m, const pb_object *array);
bool pb_find_offset(size_t *offset, pb_machine *m, const pb_object *array, pb_value index);

void pb_memo_free(struct pb_memo *memo, pb_context *ctx);

/* sharing.c. A shorter array is copied sooner than the search for what shares it is made. */
enum { PB_SHORTEST_SPARED_COPY = 128 };

/* Empties the registers that may share the array, if nothing can read them any more. */
void pb_drop_stale_references(pb_machine *m, const pb_object *array);

/* Whether the next instruction, which does not jump, is the last to need the array in `reg`. */
bool pb_can_take_over(pb_machine *m, pb_register reg);

/* A key holds a place and then the values that are live there. */
bool pb_pack_state(pb_bytes *key, pb_machine *m, uint32_t place);

/* Loads the key at `*at`, which moves past the values. The key must stay while states are packed.
 */
bool pb_load_state(uint32_t *place, pb_machine *m, const uint8_t **at);

#endif

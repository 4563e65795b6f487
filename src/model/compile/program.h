/* A compiled model: instructions over numbered registers.
 *
 * Every variable and every intermediate value has a register of its own, and functions that draw
 * are written out where they are called. So a paused run is just a place in the code and the
 * registers that are live there. */
#ifndef PB_MODEL_PROGRAM_H
#define PB_MODEL_PROGRAM_H

#include "model/analysis/kinds.h"
#include "model/analysis/opcodes.h"
#include "model/check/builtins.h"

/* Constants have negative numbers. Register 0 is always unset. */
typedef int32_t pb_register;

/* Where a count and then that many registers stand among the operands. 0 is the empty list. */
typedef uint32_t pb_list;

typedef struct {
    pb_operation operation;
    int32_t detail;
    pb_register out, x, y;
    uint32_t jump;
    pb_list list;
    unsigned place : 30;
    unsigned demand : 2; /* a pb_demand */
} pb_instruction;

/* For the detail of an increment that no query can see. */
enum { PB_UNSEEN_ACCUMULATOR = -1 };

typedef struct {
    int count;
    bool exact;  /* otherwise there may be more */
    bool likely; /* exact, unless a min or max that the text does not settle gives an array */
} pb_dimensions;

typedef struct {
    const pb_symbol *symbol; /* or NULL for an intermediate value */
    const pb_node *node;     /* that it was made for */
    pb_dimensions dimensions;
    pb_kind kind; /* that covers all its values */
    /* Bit d: what d indices lead to may be a word that was read, or may be another array. */
    uint32_t words, other_arrays;
    bool set_once; /* by one instruction, for one use */
    bool varies;   /* an instruction that may follow a draw writes it */
} pb_register_info;

/* Somewhere that a run can pause. A draw has two: before it, and the next one after it. */
typedef struct {
    uint32_t instruction;
    pb_list live;      /* the varying registers that can still matter; at a LOOP, all that can */
    bool after_draw;   /* the draw's own result is not among them */
    bool forgets_base; /* the draw is a uniform whose base does not matter any more */
    /* After a chance that only selects an arm of the code: by its outcome, what is live in that
     * arm. 0 unless that is less than `live`. */
    pb_list arms[2];
    pb_list labels; /* before a draw of a label: the registers that may hold others; or 0 */
    uint32_t label_obstacle; /* the one instruction that keeps it from being a label, or 0 */
} pb_place;

/* A function that is called instead of being written out. Its parameters are its first registers.
 */
typedef struct {
    pb_function *function;
    uint32_t entry;
    pb_register first, end;
    pb_list saved;   /* those that an earlier call may be waiting with */
    pb_list dropped; /* the others that may hold arrays */
} pb_routine;

typedef enum {
    PB_ASK_STATISTIC,
    PB_ASK_SUPPORT,
    PB_ASK_COMMON_VALUE, /* of something that the output uses outside a query, if it has one */
} pb_ask_kind;

/* Each entry starts a piece of code that ends in a YIELD; 0 is no such piece. */
typedef struct {
    pb_ask_kind kind;
    const pb_node *node;
    uint32_t ask;       /* its QUERY instruction */
    pb_list reads;      /* the varying top-level variables in it */
    size_t given_reads; /* how many of them, from the first, are in what follows `given` */
    uint32_t given;     /* whether an ending counts */
    uint32_t value;     /* for an ending */
    uint32_t factors;   /* increments each accumulator by its factor */
    /* A condition (the `given` one, if any) that starts with `key == probe`, where only the key
     * depends on the ending and only the probe on the output's variables. Endings can then be
     * looked up by their keys. */
    uint32_t key, probe;
    /* A `prob` that holds a key between such probes, in the endings that pass a filter which no
     * variable of the output enters. It is then a sum over a range of keys. */
    struct {
        uint32_t filter, key;
        uint32_t bounds[2]; /* below the key, and above it */
        bool is_strict[2];
    } range;
} pb_query_code;

/* One thing that a `read` takes. */
typedef struct {
    const pb_node *node;
    pb_span name; /* empty for the number of cases */
    /* After a decimal point: the most and the fewest. Its bounds show them, unless `places` does.
     */
    int places, fewest_places;
    bool states_places;
    bool is_double; /* it means the nearest binary64, and has no places */
    pb_ordering ordering;
    pb_value text;  /* a literal or an alphabet */
    bool may_touch; /* literal text or a word may follow it with no space between */
    bool before_literal;
} pb_read_item;

/* A use of a variable, for showing its value in a message. */
typedef struct {
    uint32_t instruction;
    const pb_node *node;
    pb_register reg;
} pb_mention;

typedef struct pb_program {
    pb_tree tree;
    PB_VECTOR(pb_instruction) code;
    PB_VECTOR(const pb_node *) origins; /* by instruction */
    PB_VECTOR(pb_register) operands;
    PB_VECTOR(pb_value) constants;
    PB_VECTOR(pb_register_info) registers;
    PB_VECTOR(pb_place) places;
    PB_VECTOR(pb_routine) routines;
    PB_VECTOR(pb_query_code) queries;
    PB_VECTOR(pb_read_item) items;
    PB_VECTOR(pb_mention) mentions;

    pb_kinds kinds;
    PB_VECTOR(pb_kind) constant_kinds;
    PB_VECTOR(pb_kind) printed_kinds; /* of the operands of a TEXT or PRINT, from its detail on */
    bool prints_only_answers;         /* a solver whose model does; then so are its integers */
    bool is_as_written;               /* see pb_program_build_as_written */
    bool defers_weights;      /* a variant that leaves those of wide draws to the arithmetic */
    bool prelude_has_scalars; /* or may have, so that it may have to be run again */

    /* The process starts at 0 and has its one END last. */
    uint32_t input_end; /* from here on, nothing in it reads or requires */
    uint32_t end, case_count_entry, form_entry, output_entry;
} pb_program;

/* The places that every program has. They have no instruction and no registers. */
enum { PB_PLACE_DISCARDED, PB_PLACE_ENDLESS, PB_FIRST_PLACE };

/* Parses, checks and compiles. The program must be cleared even if this fails. */
bool pb_program_build(pb_program *program, const char *name, const char *text, size_t length,
                      pb_context *ctx);

/* The same for a run in floats: no arithmetic on fractions is done early or kept exact to save
 * time, so each operation that may give a scalar does. */
bool pb_program_build_as_written(pb_program *program, const pb_script *script, pb_context *ctx);

/* Likewise the program of a model's `solver` block, which it must have. That reads the same input,
 * and prints with no process. */
bool pb_solver_build(pb_program *solver, const pb_program *model, pb_context *ctx);
void pb_program_clear(pb_program *program, pb_context *ctx);

static inline size_t pb_list_count(const pb_program *program, pb_list list)
{
    return (size_t)program->operands.items[list];
}

static inline const pb_register *pb_list_items(const pb_program *program, pb_list list)
{
    return program->operands.items + list + 1;
}

static inline size_t pb_parameter_count(const pb_routine *routine)
{
    return routine->function->definition->count - 1;
}

/* Whether every integer passes this CHECK. Unless it is of turns, so does every other number. */
static inline bool pb_numbers_pass(const pb_program *program, const pb_instruction *check)
{
    if (check->detail == PB_CHECK_DIMENSIONS || check->detail == PB_CHECK_IF_USED)
        return program->constants.items[-check->y - 1] == 0;
    return check->detail == PB_CHECK_RETURNED || check->detail == PB_CHECK_FOUND ||
           check->detail == PB_CHECK_TURNS;
}

/* The opcode's, unless it depends on the detail. */
static inline pb_use pb_use_of_x(const pb_instruction *in)
{
    if (in->operation == PB_OP_FOLD)
        return in->detail <= PB_FOLD_PRODUCT ? PB_CARRIED
               : in->detail <= PB_FOLD_MAX   ? PB_SELECTED
                                             : PB_COMPARED;
    if (in->operation == PB_OP_CHECK && in->detail == PB_CHECK_QUANTILE)
        return PB_COMPARED;
    bool counts_turns = in->operation == PB_OP_CHECK && in->detail == PB_CHECK_TURNS;
    return counts_turns ? PB_COUNTED : pb_opcodes[in->operation].x;
}

#endif

/* A compiled model: instructions over numbered registers.
 *
 * Every variable and every intermediate value has a register of its own, and functions that draw
 * are written out where they are called. So a paused run is just a place in the code and the
 * registers that are live there. */
#ifndef PB_MODEL_PROGRAM_H
#define PB_MODEL_PROGRAM_H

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
    uint32_t place;
} pb_instruction;

/* For the detail of a gain that no query can see. */
enum { PB_UNSEEN_TOTAL = -1 };

typedef struct {
    int count;
    bool exact; /* otherwise there may be more */
} pb_dimensions;

typedef struct {
    const pb_symbol *symbol; /* or NULL for an intermediate value */
    const pb_node *node;     /* that it was made for */
    pb_dimensions dimensions;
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
} pb_place;

/* A function that is called instead of being written out. Its parameters are its first registers.
 */
typedef struct {
    pb_function *function;
    uint32_t entry;
    pb_register first, end;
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
    pb_list reads;    /* the varying top-level variables in it */
    uint32_t value;   /* for an ending */
    uint32_t factors; /* gains each total's factor */
    /* A condition that starts with `key == probe`, where only the key depends on the ending and
     * only the probe on the output's variables. Endings can then be looked up by their keys. */
    uint32_t key, probe;
} pb_query_code;

/* One thing that a `read` takes. */
typedef struct {
    const pb_node *node;
    pb_span name; /* empty for the number of cases */
    int places;   /* that its bounds show after a decimal point */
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

typedef struct {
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

    /* The process starts at 0 and has its one END last. */
    uint32_t end, case_count_entry, form_entry, output_entry;
} pb_program;

/* The places that every program has. They have no instruction and no registers. */
enum { PB_PLACE_DISCARDED, PB_PLACE_ENDLESS, PB_FIRST_PLACE };

/* Parses, checks and compiles. The program must be cleared even if this fails. */
bool pb_program_build(pb_program *program, const char *name, const char *text, size_t length,
                      pb_context *ctx);
void pb_program_clear(pb_program *program, pb_context *ctx);

/* Removes late instructions whose results nothing needs, and lists the places. */
bool pb_find_places(pb_program *program, pb_context *ctx);

static inline size_t pb_list_count(const pb_program *program, pb_list list)
{
    return (size_t)program->operands.items[list];
}

static inline const pb_register *pb_list_items(const pb_program *program, pb_list list)
{
    return program->operands.items + list + 1;
}

#endif

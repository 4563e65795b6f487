/* What the files of the compiler share. Once a failure is recorded, emitting does nothing. */
#ifndef PB_MODEL_COMPILER_H
#define PB_MODEL_COMPILER_H

#include "model/analysis/analysis.h"
#include "model/check/check.h"

/* The jumps to a label that is not yet bound, chained through their `jump` fields, plus 1. */
typedef struct {
    uint32_t pending;
} pb_label;

typedef struct {
    pb_label next, exit;
    uint32_t top;
    const pb_node *node;
    pb_register item;
    pb_instruction step;  /* that ends a turn */
    pb_register stride;   /* to add to the item first, if any */
    pb_register sequence; /* a copy to let go of afterwards, if any */
} pb_loop;

/* The function whose body is being compiled. */
typedef struct {
    bool is_routine;
    pb_label exit;
    pb_register result;
    bool has_result, may_lack_result;
} pb_frame;

typedef enum { PB_IN_PROCESS, PB_IN_OUTPUT, PB_IN_QUERY } pb_compile_mode;

typedef struct {
    pb_program *program;
    const pb_script *script;
    PB_VECTOR(pb_register) stack; /* the operands of unfinished lists */
    uint32_t last_label;          /* where one was last bound */
    pb_label stop;
    pb_loop *loop;
    pb_frame *frame;
    pb_compile_mode mode;
    bool literal_may_start_line; /* of the input */
    bool in_line;                /* a `read` ends none */
    PB_VECTOR(pb_register) query_reads;
    size_t tables; /* of memoised functions, so far */
    pb_context *ctx;
} pb_compiler;

static const pb_dimensions PB_NUMBER = {.exact = true}, PB_ANY_LIST = {.count = 1},
                           PB_ANY_VALUE = {0};

/* emit.c */
uint32_t pb_here(const pb_compiler *c);
void pb_emit(pb_compiler *c, const pb_node *node, pb_instruction instruction);
void pb_emit_jump(pb_compiler *c, const pb_node *node, pb_label *label, pb_instruction instruction);
void pb_emit_goto(pb_compiler *c, const pb_node *node, pb_label *label);
void pb_bind(pb_compiler *c, pb_label *label);
void pb_emit_check(pb_compiler *c, const pb_node *node, pb_check check, pb_register x,
                   pb_register y);
pb_register pb_new_register(pb_compiler *c, const pb_node *node, pb_dimensions dimensions);
pb_register pb_constant(pb_compiler *c, pb_value value);
pb_register pb_constant_of_kind(pb_compiler *c, pb_value value, pb_kind kind);
pb_kind pb_constant_kind(const pb_compiler *c, pb_register reg);
pb_register pb_integer(pb_compiler *c, int64_t number);
pb_value pb_constant_in(const pb_compiler *c, pb_register reg);
pb_dimensions pb_dimensions_of(const pb_compiler *c, pb_register reg);
void pb_set_dimensions(pb_compiler *c, pb_register reg, pb_dimensions dimensions);
pb_dimensions pb_deeper(pb_dimensions dimensions, int levels);
pb_dimensions pb_either(pb_dimensions a, pb_dimensions b);
void pb_push_operand(pb_compiler *c, pb_register reg);
pb_list pb_pop_list(pb_compiler *c, size_t depth);

/* These emit an instruction whose `out` is a new register, and return that. */
pb_register pb_emit_value(pb_compiler *c, const pb_node *node, pb_instruction instruction,
                          pb_dimensions dimensions);
pb_register pb_emit_number(pb_compiler *c, const pb_node *node, pb_operation operation,
                           pb_register x, pb_register y);
void pb_emit_move(pb_compiler *c, const pb_node *node, pb_register to, pb_register from);

/* A register that may be changed, and that starts with the value of `from`. */
pb_register pb_copy(pb_compiler *c, const pb_node *node, pb_register from);

/* A register that keeps the value of `operand`, now in `reg`, while the rest of `during` runs. */
pb_register pb_hold(pb_compiler *c, const pb_node *during, const pb_node *operand, pb_register reg);

/* Lets go of a copy of an array, so that the original can be changed in place again. */
void pb_emit_drop(pb_compiler *c, const pb_node *node, pb_register copy);

/* expressions.c */
pb_register pb_compile_value(pb_compiler *c, const pb_node *node);

/* A value that stays as it is while the rest of `during` runs. */
pb_register pb_compile_held(pb_compiler *c, const pb_node *during, const pb_node *node);

/* A value that the effects of its parent's other children cannot change. */
pb_register pb_compile_operand(pb_compiler *c, const pb_node *parent, const pb_node *node);
pb_list pb_compile_operands(pb_compiler *c, const pb_node *parent, size_t first);

/* Jumps to the label if the condition's truth is `when`. */
void pb_compile_branch(pb_compiler *c, const pb_node *node, bool when, pb_label *label);
pb_register pb_compile_list(pb_compiler *c, const pb_node *node);
pb_list pb_compile_range(pb_compiler *c, const pb_node *range);

/* Sets the instruction's `y` and list to the operands pushed since `depth`, and pops them. */
void pb_pop_indices(pb_compiler *c, pb_instruction *instruction, size_t depth);

/* An instruction whose indices are those of `a[i][j]`, or none for a name. */
pb_instruction pb_compile_indices(pb_compiler *c, const pb_node *parent, const pb_node *place);
pb_register pb_variable(pb_compiler *c, const pb_node *name);

/* loops.c */
void pb_begin_count(pb_compiler *c, pb_loop *loop, const pb_node *node, pb_register first,
                    pb_register last);
void pb_begin_repeat(pb_compiler *c, pb_loop *loop, const pb_node *node, pb_register turns);
void pb_begin_each(pb_compiler *c, pb_loop *loop, const pb_node *node, const pb_node *sequence);
void pb_end_loop(pb_compiler *c, pb_loop *loop);
void pb_name_register(pb_compiler *c, const pb_node *binding, pb_register reg);

/* Gives the variables of an EACH their values for this turn. */
void pb_name_item(pb_compiler *c, const pb_node *each, pb_register item);

/* Emits a generator's loops and conditions around what `body` emits for its value. */
typedef void pb_body_fn(pb_compiler *c, const pb_node *value, void *data);
void pb_compile_generator(pb_compiler *c, const pb_node *generator, pb_body_fn *body, void *data);

/* folds.c */
pb_register pb_compile_fold(pb_compiler *c, const pb_node *call);
pb_register pb_compile_collection(pb_compiler *c, const pb_node *generator, pb_operation add);
pb_register pb_compile_membership(pb_compiler *c, const pb_node *node);

/* calls.c */
pb_register pb_compile_call(pb_compiler *c, const pb_node *call, bool needs_value);
void pb_compile_return(pb_compiler *c, const pb_node *node);
void pb_compile_routines(pb_compiler *c);

/* Follows a write to the variable, or with NULL to any: the memoised functions that read it forget
 * their results. */
void pb_emit_forgetting(pb_compiler *c, const pb_node *node, const pb_symbol *variable);

/* draws.c */
pb_register pb_compile_pick(pb_compiler *c, const pb_node *call);
pb_register pb_compile_hypergeometric(pb_compiler *c, const pb_node *call);
pb_register pb_compile_sample(pb_compiler *c, const pb_node *call);
pb_register pb_compile_decision(pb_compiler *c, const pb_node *call);
bool pb_is_uniform(const pb_node *node);

/* For a use that ignores the order of the items, so that a sample's orders need no states. */
pb_register pb_compile_unordered(pb_compiler *c, const pb_node *sequence);

/* Begins a loop over a sample that draws each item only at its turn, if that comes to the same. */
bool pb_begin_dealing(pb_compiler *c, pb_loop *loop, const pb_node *node, const pb_node *sequence);

/* Compiles the bounds of a call of `uniform`; the caller emits the result. */
pb_instruction pb_prepare_uniform(pb_compiler *c, const pb_node *call, pb_uniform_use use);
pb_register pb_emit_shifted(pb_compiler *c, const pb_node *call, pb_instruction uniform,
                            pb_register base);

/* assignments.c */
void pb_compile_declaration(pb_compiler *c, const pb_node *node);
void pb_compile_assignment(pb_compiler *c, const pb_node *node);
void pb_compile_update(pb_compiler *c, const pb_node *node);
pb_register pb_declare(pb_compiler *c, const pb_node *binding, pb_dimensions dimensions);

/* Pushes the items of a list, which must have `count` of them. */
void pb_push_unpacked(pb_compiler *c, const pb_node *node, pb_register list, size_t count);

/* Writes `value` to the variable `name`, at the indices in `store` if it has any. */
void pb_emit_store(pb_compiler *c, const pb_node *target, const pb_symbol *symbol,
                   pb_instruction store, pb_register value);

/* statements.c, reads.c, queries.c */
void pb_compile_statement(pb_compiler *c, const pb_node *node);

/* Of a READ, a READ_FOR or a LINE. */
void pb_compile_read(pb_compiler *c, const pb_node *node);
void pb_compile_case_count(pb_compiler *c, const pb_node *bounds);
bool pb_some_read_starts_with_literal(const pb_node *node);
pb_register pb_compile_query(pb_compiler *c, const pb_node *node, pb_ask_kind kind);
pb_register pb_compile_quantile(pb_compiler *c, const pb_node *call);

/* Notes that code in a query reads the variable, or refuses it in the output outside of one. */
void pb_note_read(pb_compiler *c, const pb_node *use, const pb_symbol *symbol);

#endif

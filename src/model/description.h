/* What the layers outside model/ may know of a model: its text, its input, its variables and its
 * queries. They ask here, and never read the syntax tree. */
#ifndef PB_MODEL_DESCRIPTION_H
#define PB_MODEL_DESCRIPTION_H

#include "model/compile/program.h"
#include "model/values/calculator.h"

const pb_script *pb_model_script(const pb_program *program);

bool pb_model_has_solver(const pb_program *program);

pb_form_kind pb_model_form(const pb_program *program);

/* Only a loop that may never end can make states without end. */
bool pb_has_open_loop(const pb_program *program);

/* The word `solver` that begins the block. */
pb_span pb_model_solver_span(const pb_program *program);

/* False for a constant that is no number. */
size_t pb_model_constant_count(const pb_program *program);
bool pb_model_constant(fmpq_t value, const pb_program *program, size_t number);

/* The compiled program as text, for those who work on probity. */
void pb_write_listing(pb_text *out, const pb_program *program);

/* The code that an instruction was compiled from. */
pb_span pb_model_span(const pb_program *program, uint32_t instruction);

/* The same without brackets (0), or that of its left (1) or right (2) operand if the code shows
 * one. */
pb_span pb_model_operand_span(const pb_program *program, uint32_t instruction, unsigned side);

/* The expression that is printed as the answers with this origin. */
pb_span pb_model_printed_span(const pb_program *program, uint32_t origin);

/* Whether the instruction is the draw in `a[i] += uniform(...)`. The compiler takes that element
 * out of its array before the draw, and the next instruction puts it back. */
bool pb_model_draws_into_element(const pb_program *program, uint32_t instruction);

/* The input. Each thing that a `read` takes is an item, and so is a number of cases that is read.
 */

pb_cases_kind pb_model_cases(const pb_program *program);
size_t pb_model_item_count(const pb_program *program);

typedef struct {
    bool counts_cases;
    bool has_range;     /* of its values, or of a word's length; literal text has none */
    bool has_bounds;    /* that are written with `in` */
    bool follows_input; /* the top of that range depends on a variable */
    pb_span name;
} pb_item_description;

pb_item_description pb_model_item(const pb_program *program, size_t number);

/* The integers and letters that are written in the condition that ends the cases. Returns how many.
 */
size_t pb_model_mark_constants(int64_t *values, size_t room, const pb_program *program);

/* The variables. */

typedef enum {
    PB_VARIABLE_NONE, /* an intermediate value */
    PB_VARIABLE_REPEAT_COUNTER,
    PB_VARIABLE_LOCAL,
    PB_VARIABLE_GLOBAL,
    PB_VARIABLE_CASE_NUMBER,
} pb_variable_kind;

typedef struct {
    pb_variable_kind kind;
    pb_register reg;
    pb_span span;        /* its name where it is declared, or the `repeat` */
    bool is_fixed;       /* a global that chance does not affect */
    bool is_accumulator; /* only added to, and so left out of the state */
    bool is_averaged;    /* an accumulator that some query uses */
    size_t accumulator;  /* its number among those */
} pb_variable_description;

pb_variable_description pb_model_variable(const pb_program *program, pb_register reg);

/* The top-level variables, in the order of their declarations. */
size_t pb_model_global_count(const pb_program *program);
pb_variable_description pb_model_global(const pb_program *program, size_t number);

/* Those that are averaged. */
size_t pb_model_accumulator_count(const pb_program *program);

/* The queries. */

/* A statistic as the output block asks for it, before any chain gives it values at the endings. */
typedef struct {
    const pb_program *program;
    const pb_query_code *code;
    const pb_value *registers; /* of the output block, at that moment */
    pb_calculator *calc;       /* which knows the answers among them */
} pb_query_description;

/* Of a query that asks for a statistic. */
pb_statistic pb_query_statistic(const pb_query_code *code);
pb_goal pb_query_goal(const pb_query_code *code);

/* To pass to model/, as where something comes from. */
const pb_node *pb_query_origin(const pb_query_code *code);

/* Whether it is that statistic, with no goal, of the expression that is written as `subject`. */
bool pb_query_is(const pb_query_description *query, pb_statistic statistic, const char *subject);

/* The value of a variable of the output block that the query uses, as the `i` of `prob(alive[i])`;
 * otherwise PB_UNSET. */
pb_value pb_query_parameter(const pb_query_description *query, const char *name);

#endif

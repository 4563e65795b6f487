/* What the files of the lint pass share. A rule fires only on evidence: where an estimate knows
 * nothing, the code is taken to be sound. */
#ifndef PB_MODEL_LINTER_H
#define PB_MODEL_LINTER_H

#include "model/check/builtins.h"

enum { PB_LINT_DRAWS = 1, PB_LINT_ACTS = 2 };

/* Of a variable or a function, anywhere in the model. */
typedef struct {
    uint32_t source; /* the first of what it is given or returns, plus 1 */
    uint16_t visit;  /* while it is being estimated: the calculations around it, plus 1 */
    uint8_t effects; /* of a function */
} pb_lint_facts;

typedef struct {
    const pb_node *node; /* a value or a sequence of them, an UPDATE or a READ_ITEM */
    uint32_t next;
} pb_lint_source;

typedef struct {
    pb_span span;
    size_t message; /* where it starts in `messages` */
} pb_misreading;

typedef struct {
    const pb_script *script;
    const pb_node *cases; /* as in the tree */
    pb_lint_facts *facts; /* by where a name is declared in the text */
    PB_VECTOR(pb_lint_source) sources;
    PB_VECTOR(const pb_node *) functions;
    PB_VECTOR(pb_misreading) found;
    pb_text messages;
    uint64_t steps;
    pb_context *ctx;
} pb_linter;

/* lint.c. Only the first misreading at a place is shown. */
void pb_lint_report(pb_linter *l, pb_span span, const char *format, ...) PB_PRINTF(3, 4);

/* For "%.*s". */
#define PB_CODE(l, node) PB_SPELLING((l)->script, (node)->span)

/* facts.c */
void pb_lint_gather(pb_linter *l, const pb_node *node, const pb_node *function);
void pb_lint_settle_effects(pb_linter *l);

/* To act is to do anything but compute a value and change variables that are declared in `own`. */
unsigned pb_lint_effects(pb_linter *l, const pb_node *node, pb_span own);

/* The same, leaving out the node's children. */
unsigned pb_lint_own_effects(const pb_linter *l, const pb_node *node, pb_span own);

/* The variables and elements that a statement assigns to. */
pb_node *const *pb_lint_targets(size_t *count, const pb_node *statement);

/* The one value that a variable is ever given, if the node names such a one; otherwise the node. */
const pb_node *pb_lint_definition(const pb_linter *l, const pb_node *node);

/* The value of arithmetic on short numerals, if the node is that. The double is NAN if not. */
bool pb_lint_literal(fmpq_t value, const pb_node *node);
double pb_lint_number(const pb_node *node);

/* estimate.c. What a value may be; for an array, what any number in it may be. */
typedef struct {
    double low, high;  /* low > high if there is none */
    uint64_t codes[2]; /* which of 0..127 */
    unsigned always, sometimes;
    const pb_node *alphabet; /* of a `read` that it may come from */
} pb_estimate;

/* For `always` and `sometimes`. */
enum {
    PB_IS_TRUTH = 1,
    PB_IS_CHARACTER = 2,
    PB_IS_COIN = 4,     /* uniform(0, 1) */
    PB_IS_FRACTION = 8, /* a quotient, or another number that need not be an integer */
    PB_IS_REAL = 16,    /* written with a decimal point */
};

pb_estimate pb_lint_estimate(pb_linter *l, const pb_node *node);

static inline bool pb_lint_is(pb_linter *l, const pb_node *node, unsigned trait)
{
    pb_estimate estimate = pb_lint_estimate(l, node);
    return estimate.low <= estimate.high && estimate.always & trait;
}

/* The rules, each of which looks at one node. */
typedef void pb_lint_rule(pb_linter *l, const pb_node *node, const pb_node *parent);
pb_lint_rule pb_lint_conditions, pb_lint_notation, pb_lint_ranges, pb_lint_draws, pb_lint_calls,
    pb_lint_characters, pb_lint_waste;

/* Whether the node is this operator with no brackets of its own. */
static inline bool pb_is_bare(const pb_node *node, pb_operation operation)
{
    return node->kind == PB_NODE_OPERATOR && node->detail == (int)operation && !node->bracketed;
}

static inline bool pb_span_within(pb_span inner, pb_span outer)
{
    return inner.start >= outer.start && inner.end <= outer.end;
}

/* Of a CHAIN, from 0. */
static inline const pb_node *pb_chain_operand(const pb_node *chain, size_t i)
{
    return i ? chain->child[i]->child[0] : chain->child[0];
}

#endif

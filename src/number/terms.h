/* The inside of a formula: its terms, and their values so far in each arithmetic. */
#ifndef PB_NUMBER_TERMS_H
#define PB_NUMBER_TERMS_H

#include "base/memory.h"
#include "number/formula.h"
#include "number/rounding.h"

typedef enum { PB_NODE_CONSTANT, PB_NODE_QUANTITY, PB_NODE_OPERATION } pb_node_kind;

/* A term's operands are older than it is. */
typedef struct {
    uint8_t kind, operation;
    uint32_t left, right; /* operands; for a constant or a quantity, `left` is its number */
} pb_term_node;

/* One request for a value. */
typedef struct {
    pb_formula *formula;
    /* Values computed at a lower level are computed again. Enclosures use their bits as the level,
     * the other arithmetics 1. */
    uint32_t level;
} pb_evaluation;

/* What the evaluator needs to know of an arithmetic. Its values can be moved with memcpy. */
typedef struct {
    size_t size;
    bool uses_shapes;
    /* These three are NULL for plain values. */
    void (*init)(void *value);
    void (*clear)(void *value);
    double (*heap_bytes)(const void *value);

    bool (*fetch)(void *values, size_t first, size_t count, pb_evaluation run, pb_context *ctx);
    void (*constant)(void *value, const fmpq_t constant, pb_evaluation run);
    bool (*combine)(void *value, pb_term_operator operation, const void *left, const void *right,
                    pb_evaluation run, pb_context *ctx);
} pb_arithmetic;

/* A value and its level for each of the first terms; level 0 is no value. */
typedef struct {
    const pb_arithmetic *arithmetic;
    char *values;
    size_t capacity;
    PB_VECTOR(uint32_t) levels;
    double claimed;
} pb_term_values;

struct pb_formula {
    pb_source source;
    PB_VECTOR(pb_term_node) nodes;
    PB_VECTOR(fmpq) constants;
    PB_VECTOR(pb_term) quantities; /* the one term of each */
    PB_VECTOR(pb_term) pending;    /* the evaluator's stack */
    double constant_bytes;

    pb_term_values fixed, exact, residues, enclosures, floats;
    fmpz_t modulus;          /* of `residues` */
    bool enclosures_refused; /* by a limit, so that exact arithmetic is tried first */
};

/* The term's value, valid until the next evaluation; NULL on failure. */
const void *pb_evaluate(pb_term_values *table, const pb_arithmetic *arithmetic, pb_term term,
                        pb_evaluation run, pb_context *ctx);
void pb_term_values_clear(pb_term_values *table, pb_context *ctx);

static inline uint32_t pb_term_level(const pb_term_values *table, pb_term term)
{
    return term < table->levels.count ? table->levels.items[term] : 0;
}

/* PB_ANY_NUMBER unless the term is a quantity. */
pb_shape pb_term_shape(const pb_formula *formula, pb_term term);

/* Whether constants and shapes alone give the term's exact value. */
bool pb_term_is_fixed(bool *fixed, pb_formula *formula, pb_term term, pb_context *ctx);

/* pb_formula_exact without the copy. */
const fmpq *pb_term_exact(pb_formula *formula, pb_term term, pb_context *ctx);

/* The true value, rounded as a decimal, significant or double form does. */
bool pb_term_round(pb_decimal *rounded, pb_formula *formula, pb_term term, const pb_form *form,
                   pb_context *ctx);

#endif

/* The best play for one query: what each option of each decision is worth, as a few rules. */
#ifndef PB_STRATEGY_STRATEGY_H
#define PB_STRATEGY_STRATEGY_H

#include "engine/game/appraisal.h"
#include "model/run/filter.h"
#include "problem/problem.h"

/* A number in the strategy's table of texts. */
typedef uint32_t pb_phrase;

/* What a player sees in one variable: twice an integer, or 1 more than twice a phrase. */
typedef int64_t pb_cell;

typedef struct {
    pb_phrase name;
    pb_state target;
    uint32_t gain; /* among the strategy's: what the way there adds to the score */
    bool is_best;
    pb_phrase value; /* once it is priced */
} pb_move;

typedef struct {
    pb_state state;
    uint32_t move_count;
    size_t first_cell, first_move;
    uint32_t played;   /* among its moves: a best one that makes progress */
    pb_phrase verdict; /* the same for decisions with the same played and tied moves */
} pb_decision;

/* Every listed decision whose cells lie between these has the verdict of the example. */
typedef struct {
    const pb_decision *example;
    size_t count;
    pb_cell *low, *high;
} pb_strategy_rule;

/* The decisions at one place in the code that have the same variables. */
typedef struct {
    uint32_t instruction;
    PB_VECTOR(pb_phrase) columns;
    PB_VECTOR(bool) is_named; /* by column: it is a variable of the model's */
    PB_VECTOR(pb_decision) decisions;
    PB_VECTOR(pb_cell) cells;
    PB_VECTOR(pb_strategy_rule) rules; /* in the order of their cells */
    pb_cell *bounds;
} pb_decision_table;

typedef struct {
    const struct pb_run *run;
    const pb_components *components;
    const pb_query *query;

    pb_keys phrases;
    PB_VECTOR(pb_decision_table) tables;
    PB_VECTOR(pb_move) moves;
    PB_VECTOR(fmpq) gains; /* the first is 0 */
    pb_move start;         /* as if the game began with a move; its value is the query's */
} pb_strategy;

/* Valid until the next phrase is made. */
static inline const char *pb_phrase_text(const pb_strategy *strategy, pb_phrase phrase)
{
    return (const char *)pb_keys_get(&strategy->phrases, phrase).bytes;
}

/* Empties the text. */
static inline bool pb_make_phrase(pb_phrase *phrase, pb_strategy *strategy, pb_text *text)
{
    pb_key key = {(const uint8_t *)pb_text_string(text), text->length + 1};
    bool ok = !text->failed &&
              pb_keys_intern(phrase, &strategy->phrases, key, pb_key_hash(key), text->ctx);
    pb_text_truncate(text, 0);
    return ok;
}

#endif

/* The exact values of a subgame's nodes under its current choices. */
#ifndef PB_ENGINE_GAME_EVALUATION_H
#define PB_ENGINE_GAME_EVALUATION_H

#include "engine/game/subgame.h"

typedef struct {
    pb_subgame *subgame;

    /* By edge, set by the caller: its increment plus, for an exit, the value of where it leads.
     * They are integers, in a unit of the caller's choice. */
    fmpz *constants;

    /* By node, in the same unit: values[i] / denominator. */
    fmpz *values;
    fmpz_t denominator;

    PB_VECTOR(fmpz) forms;
    fmpz_t scratch[3];
} pb_game_evaluation;

/* It must be cleared even if this fails. */
bool pb_game_evaluation_init(pb_game_evaluation *evaluation, pb_subgame *subgame, pb_context *ctx);
void pb_game_evaluation_clear(pb_game_evaluation *evaluation, pb_context *ctx);

/* The choices must make every run leave the subgame. */
bool pb_game_evaluation_run(pb_game_evaluation *evaluation, pb_context *ctx);

/* The value of taking an edge, times the denominator. */
void pb_game_evaluation_edge(fmpz_t value, const pb_game_evaluation *evaluation, uint32_t edge);

/* Makes `multiple` a multiple of `divisor` too. Quick where one nearly divides the other. */
static inline void pb_include_divisor(fmpz_t multiple, const fmpz_t divisor)
{
    if (fmpz_is_one(multiple))
        fmpz_set(multiple, divisor);
    else if (!fmpz_is_one(divisor) && !fmpz_equal(multiple, divisor) &&
             !fmpz_divisible(multiple, divisor))
        fmpz_lcm(multiple, multiple, divisor);
}

#endif

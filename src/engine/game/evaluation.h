/* The exact values of a board's nodes under its current choices. */
#ifndef PB_ENGINE_GAME_EVALUATION_H
#define PB_ENGINE_GAME_EVALUATION_H

#include "engine/game/board.h"

typedef struct {
    pb_board *board;

    /* By edge, set by the caller: its payoff plus, for an exit, the value of where it leads. They
     * are integers, in a unit of the caller's choice. */
    fmpz *gains;

    /* By node, in the same unit: values[i] / denominator. */
    fmpz *values;
    fmpz_t denominator;

    PB_VECTOR(fmpz) forms;
    fmpz_t scratch[3];
} pb_evaluation;

/* It must be cleared even if this fails. */
bool pb_evaluation_init(pb_evaluation *evaluation, pb_board *board, pb_context *ctx);
void pb_evaluation_clear(pb_evaluation *evaluation, pb_context *ctx);

/* The choices must make every run leave the board. */
bool pb_evaluation_run(pb_evaluation *evaluation, pb_context *ctx);

/* The value of taking an edge, times the denominator. */
void pb_evaluation_edge(fmpz_t value, const pb_evaluation *evaluation, uint32_t edge);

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

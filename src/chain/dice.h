/* The chance that some fair dice show at most a given sum, without listing their faces. */
#ifndef PB_CHAIN_DICE_H
#define PB_CHAIN_DICE_H

#include <stddef.h>
#include <stdint.h>

#include "number/libraries.h"

/* Each shows one of 0 .. sides - 1. Both numbers are positive. */
typedef struct {
    int64_t copies, sides;
} pb_fair_dice;

/* In steps. It grows with the number of dice, and hardly with their sides. */
double pb_dice_cost(const pb_fair_dice *dice, size_t count);

void pb_dice_at_most(fmpq_t chance, const pb_fair_dice *dice, size_t count, const fmpz_t most);

#endif

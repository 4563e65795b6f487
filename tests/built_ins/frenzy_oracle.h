/* Frenzy by its plain recurrence over every minion's health, with none of the built-in's
 * reductions.
 */
#ifndef PB_TESTS_FRENZY_ORACLE_H
#define PB_TESTS_FRENZY_ORACLE_H

#include "built_ins/sources.h"

/* Sets each minion's probability of surviving. */
void frenzy_oracle(fmpq *survival, const pb_frenzy *frenzy);

#endif

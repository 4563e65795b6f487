/* Frenzy by its plain recurrence over every minion's health, with none of the solver's reductions.
 */
#ifndef PB_TESTS_FRENZY_ORACLE_H
#define PB_TESTS_FRENZY_ORACLE_H

#include "solvers/solvers.h"

/* Sets each minion's probability of surviving. */
void frenzy_oracle(fmpq *survival, const pb_frenzy *frenzy);

#endif

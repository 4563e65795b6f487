/* The dedicated algorithms for the built-in problems. Each constructor is cheap: it checks that the
 * parameters are in the solver's range (PB_BAD_INPUT otherwise) and leaves the work to the source's
 * methods. The caller destroys the source. */
#ifndef PB_SOLVERS_SOLVERS_H
#define PB_SOLVERS_SOLVERS_H

#include "number/source.h"

enum { PB_FRENZY_MAX_MINIONS = 14 };

typedef struct {
    int64_t max1, hp1, max2, hp2;
} pb_duel;

typedef struct {
    size_t count;
    int64_t attack[PB_FRENZY_MAX_MINIONS], health[PB_FRENZY_MAX_MINIONS];
} pb_frenzy;

typedef struct {
    int64_t goal, start1, start2, max1, max2;
} pb_race;

/* One quantity: the probability that fighter 1 wins. */
bool pb_duel_source(pb_source *source, const pb_duel *duel, pb_context *ctx);

/* A quantity per minion: the probability that it survives. */
bool pb_frenzy_source(pb_source *source, const pb_frenzy *frenzy, pb_context *ctx);

/* One quantity: the probability that player 1 wins. */
bool pb_race_source(pb_source *source, const pb_race *race, pb_context *ctx);

#endif

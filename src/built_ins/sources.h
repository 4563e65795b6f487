/* The hand-written code for the built-in problems. Each constructor is cheap: it checks that the
 * parameters are in the code's range (PB_BAD_INPUT otherwise) and leaves the work to the source's
 * methods. The caller destroys the source. */
#ifndef PB_BUILT_INS_SOURCES_H
#define PB_BUILT_INS_SOURCES_H

#include "built_ins/frenzy/board.h"
#include "number/source.h"

typedef struct {
    int64_t max1, hp1, max2, hp2;
} pb_duel;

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

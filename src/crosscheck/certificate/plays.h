/* The table of a query with decisions: conditions 12 to 17 in docs/certificates.md. */
#ifndef PB_CERTIFICATE_PLAYS_H
#define PB_CERTIFICATE_PLAYS_H

#include "crosscheck/certificate/tables.h"
#include "engine/game/game.h"

typedef struct {
    uint32_t progress, escape;
    uint32_t height;  /* or depth */
    bool is_balanced; /* a boundless chance state's potential is the mean of its edges */
} pb_play;

/* The arrays are by state. */
typedef struct {
    pb_game_solution solution;
    pb_state_table values;
    pb_play *plays;
} pb_plays;

/* The table must be cleared even if this fails. */
bool pb_tabulate_plays(pb_plays *table, pb_state_graph *graph, const pb_query *query,
                       pb_context *ctx);
void pb_plays_clear(pb_plays *table, pb_context *ctx);

#endif

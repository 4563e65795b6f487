/* An exact number for every state of a chain without decisions: the tables of conditions 5 to 9 in
 * docs/certificates.md. The engine keeps no such numbers, and needs none. */
#ifndef PB_CERTIFICATE_TABLES_H
#define PB_CERTIFICATE_TABLES_H

#include "chain/query.h"
#include "crosscheck/certificate/graph.h"

/* All zeros is a table that is absent. */
typedef struct {
    fmpq *numbers;
    size_t count;
    double claimed;
} pb_state_table;

/* Of zeros. */
bool pb_state_table_init(pb_state_table *table, size_t count, pb_context *ctx);
void pb_state_table_clear(pb_state_table *table, pb_context *ctx);

/* Reduces the fraction, whose denominator is positive. */
bool pb_state_table_set(pb_state_table *table, size_t index, const fmpz_t numerator,
                        const fmpz_t denominator, pb_context *ctx);

/* Each of these starts its table, which must be cleared even on failure. */
bool pb_tabulate_lost(pb_state_table *lost, const pb_state_graph *graph, pb_context *ctx);
bool pb_tabulate_visits(pb_state_table *visits, const pb_state_graph *graph, pb_context *ctx);

/* The values, or if these are given, the squares. */
bool pb_tabulate_moment(pb_state_table *table, const pb_state_graph *graph, const pb_query *query,
                        const pb_state_table *lost, const pb_state_table *values, pb_context *ctx);

#endif

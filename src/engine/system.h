/* The linear equations of a set of states from which every run leaves with probability 1. */
#ifndef PB_ENGINE_SYSTEM_H
#define PB_ENGINE_SYSTEM_H

#include "chain/components.h"

/* The matrix diag(totals) - W, where row i of W has weights[k] in column columns[k] for k in
 * first[i] .. first[i + 1] - 1. Weights are positive, and a row's sum to at most its total. A
 * column may repeat within a row, and may be the row's own. The integers are shallow copies. */
typedef struct {
    size_t size;
    size_t *first;
    uint32_t *columns;
    fmpz *weights, *totals;
} pb_system;

/* A system without rows, that has room for these. All zeros may be cleared too. */
bool pb_system_init(pb_system *system, size_t rows, size_t entries, pb_context *ctx);
void pb_system_clear(pb_system *system, pb_context *ctx);

static inline void pb_system_add_row(pb_system *system, const fmpz *total)
{
    system->first[system->size + 1] = system->first[system->size];
    system->totals[system->size++] = *total;
}

/* To the last row. */
static inline void pb_system_add_entry(pb_system *system, uint32_t column, const fmpz *weight)
{
    system->columns[system->first[system->size]] = column;
    system->weights[system->first[system->size]++] = *weight;
}

/* Starts the system of a chain's component. `position` gives each of its states' index in it. */
bool pb_system_of_component(pb_system *system, const pb_chain *chain,
                            const pb_components *components, size_t component,
                            const uint32_t *position, pb_context *ctx);

/* Frees an array from PB_NEW, which may be NULL, with its integers. */
void pb_integers_free(fmpz *integers, size_t count, pb_context *ctx);

#endif

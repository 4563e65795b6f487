#include "chain/query.h"

#include <stdlib.h>

static int compare_indices(const void *left, const void *right)
{
    uint32_t a = *(const uint32_t *)left, b = *(const uint32_t *)right;
    return (a > b) - (a < b);
}

const uint32_t *pb_find_index(uint32_t index, const uint32_t *rising, size_t count)
{
    return count ? bsearch(&index, rising, count, sizeof index, compare_indices) : NULL;
}

const fmpq *pb_query_ending(const pb_query *query, pb_state state)
{
    const uint32_t *found = pb_find_index(state, query->endings, query->ending_count);
    return found ? &query->values[found - query->endings] : NULL;
}

const fmpq *pb_query_factor(const pb_query *query, uint32_t cell)
{
    const uint32_t *found = pb_find_index(cell, query->cells, query->factor_count);
    return found ? &query->factors[found - query->cells] : NULL;
}

void pb_query_reward(fmpq_t sum, const pb_query *query, const pb_chain *chain, size_t reward)
{
    const size_t *first = chain->first_gain.items + reward;
    fmpq_zero(sum);
    for (size_t k = first[0]; k < first[1]; k++) {
        const fmpq *factor = pb_query_factor(query, chain->gains.items[k].cell);
        if (factor)
            fmpq_addmul(sum, factor, &chain->gains.items[k].amount);
    }
}

#include "chain/query.h"

#include <stdlib.h>

const uint32_t *pb_find_index(uint32_t index, const uint32_t *rising, size_t count)
{
    return count ? bsearch(&index, rising, count, sizeof index, pb_compare_uint32) : NULL;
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

void pb_query_increment(fmpq_t sum, const pb_query *query, const pb_chain *chain, size_t update)
{
    const size_t *first = chain->first_increment.items + update;
    fmpq_zero(sum);
    for (size_t k = first[0]; k < first[1]; k++) {
        const fmpq *factor = pb_query_factor(query, chain->increments.items[k].cell);
        if (factor)
            fmpq_addmul(sum, factor, &chain->increments.items[k].amount);
    }
}

#include "chain/law.h"

void pb_law_clear(pb_law *law, pb_context *ctx)
{
    for (size_t i = 0; i < law->summands.count; i++) {
        pb_summand *summand = &law->summands.items[i];
        for (size_t k = 0; k < summand->count; k++)
            fmpz_clear(&summand->weights[k]);
        pb_free(summand->weights, ctx);
    }
    pb_free(law->summands.items, ctx);
    *law = (pb_law){0};
}

void pb_laws_clear(pb_laws *laws, pb_context *ctx)
{
    for (size_t i = 0; i < laws->laws.count; i++)
        pb_law_clear(&laws->laws.items[i], ctx);
    PB_FREE_EACH(ctx, laws->laws.items, laws->law_of);
    *laws = (pb_laws){0};
}

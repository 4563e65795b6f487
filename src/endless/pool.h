/* Recognises a *pool*: the process fills a list with independent rolls of one die, draws no more,
 * and looks at the list only in sorted order. Its states are far too many to explore even where
 * those of the die are few. */
#ifndef PB_ENDLESS_POOL_H
#define PB_ENDLESS_POOL_H

#include "endless/question.h"
#include "endless/symbolic.h"

enum { PB_LARGEST_POOL = 100 };

typedef struct {
    const pb_run *run;
    size_t size; /* 0 if the process is no pool */
    pb_register list;
    uint32_t after_loop;

    /* The process up to its first roll's result, with that as the value of a question. */
    pb_program die_program;
    pb_run die;
    pb_query_code die_query;
} pb_pool_shape;

/* It must not move, and be cleared even if this fails. */
bool pb_pool_shape_init(pb_pool_shape *pool, const pb_run *run, pb_context *ctx);
void pb_pool_shape_clear(pb_pool_shape *pool, pb_context *ctx);

/* One way in which a question can come out. Its polynomials are in the variable PB_REWARD, which
 * stands for the weighted sum. */
typedef struct {
    size_t first_guard, guard_count;
    pb_run_verdict verdict;
    pb_poly value;
} pb_pool_case;

/* A question as a function of one weighted sum of the sorted rolls. */
typedef struct {
    pb_symbolic symbolic;
    bool is_found;
    slong weights[PB_LARGEST_POOL]; /* from the highest roll down */
    PB_VECTOR(pb_pool_case) cases;
    pb_poly_list guards;
} pb_pool_reading;

/* Clear it even if this fails. */
bool pb_pool_reading_init(pb_pool_reading *r, const pb_pool_shape *pool,
                          const pb_open_question *question, pb_context *ctx);
void pb_pool_reading_clear(pb_pool_reading *r);

#endif

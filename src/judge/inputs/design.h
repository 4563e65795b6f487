/* What each of a generator's inputs is meant to be. */
#ifndef PB_JUDGE_INPUTS_DESIGN_H
#define PB_JUDGE_INPUTS_DESIGN_H

#include "judge/inputs/space.h"
#include "number/random.h"

typedef enum {
    PB_DESIGN_MINIMUM,
    PB_DESIGN_EQUAL,
    PB_DESIGN_MODEST, /* small, but above the minimum, where a process is often trivial */
    PB_DESIGN_RANDOM,
    /* The large ones. The first three have the fewest cases. */
    PB_DESIGN_MAXIMUM,
    PB_DESIGN_SHAPED,  /* the sizes at their tops, and the rest in some shape or order */
    PB_DESIGN_FOCUSED, /* one channel at its top, and the sizes as small as that allows */
    PB_DESIGN_MANY_CASES,
} pb_design_kind;

/* The variants of PB_DESIGN_MANY_CASES, and again from the first with fewer cases. */
enum { PB_CASES_TINY, PB_CASES_ALIKE, PB_CASES_GREEDY, PB_CASES_AT_TOP, PB_CASES_VARIANTS };

/* At growth g, a range of n values is used up to about n^(g / PB_FULL_GROWTH). */
enum { PB_FULL_GROWTH = 1024 };

/* The first stand-ins for an input are as large as it is. */
enum { PB_LIKE_TRIES = 3 };

typedef struct {
    pb_design_kind kind;
    unsigned growth;
    size_t variant;
    bool keeps_cases;  /* their number has the full growth */
    bool is_generous;  /* small arrays may have values of any size */
    unsigned slack;    /* how far a size may stay below its top */
    unsigned setbacks; /* how often it has given no valid input */
} pb_design;

static inline bool pb_design_is_large(pb_design design)
{
    return design.kind >= PB_DESIGN_MAXIMUM;
}

/* Whether tests without this input would be weaker than the model's constraints ask. The most cases
 * need only be reached with small ones. */
static inline bool pb_design_is_essential(pb_design design)
{
    if (design.kind == PB_DESIGN_MANY_CASES)
        return design.variant == PB_CASES_TINY && design.growth < PB_FULL_GROWTH / 2;
    return pb_design_is_large(design) && design.growth == PB_FULL_GROWTH;
}

typedef struct {
    size_t count;
    bool small_first; /* the maximum comes last, not second, and few inputs are large */
    bool few_cases;
} pb_schedule;

/* The first of the inputs that grow, and the one after the last. */
void pb_schedule_find_growing(size_t *first, size_t *end, pb_schedule schedule,
                              const pb_input_space *space);

pb_design pb_design_first(pb_schedule schedule, const pb_input_space *space, size_t number);

/* In place of an input that cannot be used, and of one that would repeat. `try` is from 1. */
pb_design pb_design_stand_in(pb_design design, size_t try, pb_random *random);
pb_design pb_design_another(pb_design design, size_t try, pb_random *random);

#endif

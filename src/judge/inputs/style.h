/* Proposes the values of a generated input. Each channel follows a style of its own, which the
 * design deals it. */
#ifndef PB_JUDGE_INPUTS_STYLE_H
#define PB_JUDGE_INPUTS_STYLE_H

#include "judge/inputs/design.h"
#include "judge/inputs/shapes.h"

/* What the values of a channel stand for in this case. */
typedef enum {
    PB_ROLE_NONE,
    PB_ROLE_END,            /* of an edge */
    PB_ROLE_EARLIER_PARENT, /* of the vertices from the second on */
    PB_ROLE_LATER_PARENT,   /* of those up to the last but one */
    PB_ROLE_PARENT,         /* of the vertices from the second on, or so it may be */
} pb_role;

/* A value that is wanted, in the units of a tape. */
typedef struct {
    uint32_t channel;
    fmpz low, high; /* not empty */
    int places;
    bool is_double;
    pb_ordering ordering;
    bool follows_input;     /* its upper bound is computed from variables */
    size_t position, count; /* among its channel's values in this case; a count of 0 is unknown */
    size_t index, length;   /* in its array, or else among those values; a length of 0 is unknown */
    const fmpz *previous;   /* there, or NULL */
    const fmpz *largest;    /* integer so far in this case */
    pb_role role;
    const fmpz *first_vertex; /* with a role */
    uint64_t vertices;
} pb_style_wish;

typedef enum {
    PB_STYLE_LOWEST,
    PB_STYLE_HIGHEST,
    PB_STYLE_COMMON,
    PB_STYLE_MODEST,
    PB_STYLE_SCATTERED,
    PB_STYLE_EXTREME,
    PB_STYLE_NEAR_TOP,
    PB_STYLE_CONSTANT,
    PB_STYLE_RISING,
    PB_STYLE_FALLING,
    PB_STYLE_FEW,
    PB_STYLE_SPARSE, /* at the bottom, but for a few at the top that occur once */
    PB_STYLE_CYCLIC, /* through the range from its second value */
    PB_STYLE_SHUFFLED,
    PB_STYLE_KINDS,
} pb_style_kind;

typedef struct {
    pb_style_kind kind;
    unsigned growth;
    int pin;           /* 1 or -1 if the channels before it must leave it its top or its bottom */
    bool is_greedy;    /* it takes of a total what it can, not its share */
    bool makes_graphs; /* even where its role is only a guess */
    pb_graph graph;    /* whose key serves the other kinds too */
} pb_style;

/* Puts a channel's integers at a height above those of their range that are nearest to 0. */
#define PB_STYLE_ALL_CHANNELS SIZE_MAX
typedef struct {
    size_t channel;
    bool raises_earlier; /* channels too, unless their bounds follow the input */
    fmpz height;
    const fmpq *exact; /* if not NULL, the first number is this instead, and half of the others */
} pb_style_aim;

typedef struct {
    const pb_input_space *space;
    const pb_style_aim *aim; /* or NULL */
    pb_design design;
    pb_random random;
    pb_style *styles; /* by channel */
    uint32_t focus;   /* the channel whose pin comes first, or PB_NO_CHANNEL */
    fmpz common;      /* the value of the corner where all are equal */
    bool has_common;
} pb_stylist;

/* deal.c. The stylist must be cleared even if this fails. */
bool pb_stylist_init(pb_stylist *stylist, const pb_input_space *space, pb_random random,
                     pb_context *ctx);
void pb_stylist_clear(pb_stylist *stylist, pb_context *ctx);

/* Gives each channel a style. */
void pb_stylist_deal(pb_stylist *stylist, pb_design design);

/* Deals again for each case after the first, if the design wants them to differ. */
void pb_stylist_begin_case(pb_stylist *stylist, uint32_t number);

/* style.c. The value may lie outside the wish's range. */
void pb_stylist_propose(fmpz_t value, pb_stylist *stylist, const pb_style_wish *wish);

void pb_style_clamp(fmpz_t value, const fmpz_t low, const fmpz_t high);

static inline bool pb_stylist_one_in(pb_stylist *stylist, uint64_t count)
{
    return pb_random_below(&stylist->random, count) == 0;
}

#endif

/* Proposes the values of a generated input. Each `read` item follows a style of its own: besides
 * making varied tests, the styles meet the requirements that plain sampling would not, such as
 * percentages that sum to 100, a tree's edges or a symmetric matrix. */
#ifndef PB_JUDGE_INPUTS_STYLE_H
#define PB_JUDGE_INPUTS_STYLE_H

#include "judge/inputs/generate.h"
#include "judge/inputs/random.h"

/* A value that is wanted, in the units of a tape. */
typedef struct {
    pb_address address;
    fmpz low, high; /* not empty */
    int places;
    bool is_letter;
    bool is_increasing;
    bool follows_input; /* its upper bound is computed from variables */
    size_t position;    /* how many values its channel has had in this case */
    size_t remaining;   /* in its array, with itself; 0 if that is unknown */
    size_t row_remaining;
    const fmpz *previous; /* in its channel and case, or NULL */
    const fmpz *mirror;   /* a[j][i] for a[i][j] of a square matrix, if it has been read */
    bool on_diagonal;
    const fmpz *line_sum, *line_top; /* of the values on the line so far, and of their bounds */
    const fmpz *largest;             /* integer so far in this case */
} pb_wish;

typedef struct {
    unsigned char kind;
    unsigned growth;
    bool uses_all_letters;
} pb_style;

typedef struct {
    pb_random random;
    pb_style *styles; /* by channel */
    size_t count;
    fmpz common; /* the value of the corner where all are equal */
    bool has_common;
} pb_stylist;

/* The stylist must be cleared even if this fails. */
bool pb_stylist_init(pb_stylist *stylist, size_t channels, pb_random random, pb_context *ctx);
void pb_stylist_clear(pb_stylist *stylist, pb_context *ctx);

/* Gives each channel a style. `eccentric` makes the rare ones as likely as the others. */
void pb_stylist_deal(pb_stylist *stylist, pb_sample_kind kind, unsigned growth, bool eccentric);

/* The value may lie outside the wish's range. */
void pb_stylist_propose(fmpz_t value, pb_stylist *stylist, const pb_wish *wish);

void pb_clamp(fmpz_t value, const fmpz_t low, const fmpz_t high);

#endif

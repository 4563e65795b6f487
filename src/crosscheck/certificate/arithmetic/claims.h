/* What a certificate claims, as far as it has been read. */
#ifndef PB_CERTIFICATE_CLAIMS_H
#define PB_CERTIFICATE_CLAIMS_H

#include "base/memory.h"
#include "crosscheck/certificate/arithmetic/scanner.h"

#define PB_NEVER PB_NO_INDEX /* a rank */

typedef enum {
    PB_CLAIM_CHANCE,
    PB_CLAIM_CHOOSE,
    PB_CLAIM_OPPOSE,
    PB_CLAIM_END,
    PB_CLAIM_DISCARD,
} pb_claimed_kind;
typedef enum { PB_CLAIM_PROB, PB_CLAIM_EXPECT, PB_CLAIM_VARIANCE } pb_claimed_statistic;
typedef enum { PB_CLAIM_ANY, PB_CLAIM_MAX, PB_CLAIM_MIN } pb_claimed_goal;

typedef struct {
    size_t first, end;
} pb_stretch;

/* A number that belongs to a state or a cell. */
typedef struct {
    uint32_t index;
    mpq_t number;
} pb_entry;

typedef struct {
    uint32_t target;
    mpz_t weight;
    pb_stretch increments; /* of `entries` */
} pb_claimed_edge;

typedef struct {
    pb_claimed_kind kind;
    uint32_t rank;
    mpz_t total;
    pb_stretch edges;
    pb_stretch name; /* of `names` */
} pb_claimed_state;

typedef struct {
    pb_claimed_statistic statistic;
    pb_claimed_goal goal;
    mpq_t number;
    pb_stretch endings, factors; /* of `entries` */
} pb_claimed_query;

typedef enum { PB_CLAIM_PLAY, PB_CLAIM_BOUNDLESS, PB_CLAIM_ENDLESS } pb_claimed_sort;

/* A `play`, `boundless` or `endless` line without its value. A depth is kept as the `height`. */
typedef struct {
    pb_claimed_sort sort;
    uint32_t edge, progress, escape, height;
} pb_claimed_play;

typedef PB_VECTOR(__mpq_struct) pb_claimed_numbers;

typedef struct {
    size_t number; /* from 1 */
    bool has_decisions, has_discards, may_never_end;
    PB_VECTOR(pb_stretch) cells; /* their names */
    PB_VECTOR(pb_claimed_state) states;
    PB_VECTOR(pb_claimed_edge) edges;
    PB_VECTOR(pb_entry) entries;
    PB_VECTOR(pb_claimed_query) queries;
    pb_claimed_numbers terms, answers;
    pb_text names, output;

    /* By state, or empty. The last three are those of the query at hand. */
    pb_claimed_numbers lost, visits, values, squares;
    PB_VECTOR(pb_claimed_play) plays;
} pb_claimed_case;

typedef struct {
    pb_scanner scanner;
    bool keeps_texts;
    pb_text model, input;
    bool unchecked;
    pb_claimed_case current;

    /* The first false claim. Reading goes on past it, since a malformed file is the worse fault. */
    pb_text objection;
    mpq_t sum, worth, increment, product; /* scratch */
} pb_certificate;

/* Records a false claim unless there is one already, and returns false. */
bool pb_certificate_object(pb_certificate *c, const char *format, ...) PB_PRINTF(2, 3);

/* Nothing has failed, and no claim so far is false. */
static inline bool pb_certificate_stands(const pb_certificate *c)
{
    return !pb_failed(c->scanner.ctx) && c->objection.length == 0;
}

/* The number for `index` in a stretch of entries that rise, or NULL. */
mpq_srcptr pb_claimed_entry(const pb_claimed_case *claimed, pb_stretch entries, uint32_t index);

/* Appends a 0, or returns NULL. */
mpq_ptr pb_add_claimed_number(pb_claimed_numbers *numbers, pb_context *ctx);

#endif

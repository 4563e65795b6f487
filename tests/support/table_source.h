/* A source that reads its quantities from a table, counts its runs, and fails or errs on demand. */
#ifndef PB_TESTS_TABLE_SOURCE_H
#define PB_TESTS_TABLE_SOURCE_H

#include "number/printout.h"
#include "support/testing.h"

typedef enum { EXACT_RUN, RESIDUE_RUN, ENCLOSURE_RUN, FLOAT_RUN, RUN_KINDS } run_kind;

typedef struct {
    const char *const *values; /* as pb_parse_number reads them */
    const pb_shape *shapes;    /* may be NULL */

    pb_failure refusal[RUN_KINDS];
    bool corrupt[RUN_KINDS]; /* the run gives another number */
    slong lost_bits;         /* enclosures are this much wider than asked */
    slong blur;              /* and, unless this is 0, have a further radius of 2^blur */

    size_t runs[RUN_KINDS];
    size_t last_first, last_count;
    slong last_bits;
} table_source;

pb_source source_of_table(table_source *table);

/* These fail the test where the call fails. */
void set_number(fmpq_t value, const char *text, pb_context *ctx);
pb_term constant_term(pb_formula *formula, const char *text, pb_context *ctx);
pb_term quantity_term(pb_formula *formula, size_t quantity, pb_context *ctx);
pb_term combined_term(pb_formula *formula, pb_term left, char sign, pb_term right, pb_context *ctx);

/* A printout of `layout`, with the table's quantities in turn for its '@'s. */
void lay_out(pb_printout *printout, table_source *table, const char *layout, pb_context *ctx);

/* Asserts the text, then clears it. */
void assert_text(pb_text *text, const char *expected);

#endif

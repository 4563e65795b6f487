/* The arithmetic conditions, by their numbers in docs/certificates.md. Each is about the current
 * case, and objects and returns false if it does not hold. */
#ifndef PB_CERTIFICATE_CONDITIONS_H
#define PB_CERTIFICATE_CONDITIONS_H

#include "crosscheck/certificate/arithmetic/claims.h"

enum { PB_DOUBLE_BITS = 53, PB_LEAST_EXPONENT = -1074, PB_GREATEST_EXPONENT = 971 };

static inline size_t pb_limbs_of(mpq_srcptr number)
{
    return mpz_size(mpq_numref(number)) + mpz_size(mpq_denref(number));
}

/* answer_reader.c, after the line's keyword: 18. */
void pb_read_term(pb_certificate *c);
void pb_read_answer(pb_certificate *c);

/* chain_conditions.c: 1 to 3, 5, 8 and 9; then 4, 6, 7, 10 and 11. */
bool pb_check_claimed_chain(pb_certificate *c);
bool pb_check_claimed_query(pb_certificate *c, const pb_claimed_query *query);

/* Sets c->increment. */
void pb_claimed_increment(pb_certificate *c, const pb_claimed_query *query,
                          const pb_claimed_edge *edge);

/* Adds the edge's weight times `number` to c->sum, which is not in lowest terms until it is
 * divided by the state's weight. */
void pb_add_weighted(pb_certificate *c, const pb_claimed_edge *edge, mpq_srcptr number);
void pb_take_mean(pb_certificate *c, const pb_claimed_state *state);

/* Objects to the newest query's table at a state. */
bool pb_object_to_table(pb_certificate *c, size_t state, const char *fault, int condition);

/* game_conditions.c: 12 to 17. */
bool pb_check_claimed_game(pb_certificate *c, const pb_claimed_query *query);

/* answer_conditions.c: 19 to 22. These only say whether the claim is true. */
bool pb_residue_fits(mpq_srcptr exact, mpz_srcptr modulus, mpz_srcptr residue);
bool pb_decimal_fits(mpq_srcptr exact, mpz_srcptr digits, size_t places, bool ties_up);
bool pb_double_is_nearest(mpq_srcptr exact, mpz_srcptr mantissa, long exponent);
bool pb_float_is_within(mpq_srcptr exact, mpz_srcptr mantissa, long exponent,
                        mpz_srcptr bound_mantissa, long bound_exponent);

#endif

/* Correct rounding to decimal digits, and the text of the result. */
#ifndef PB_NUMBER_ROUNDING_H
#define PB_NUMBER_ROUNDING_H

#include "number/cost.h"
#include "number/form.h"

#define PB_BITS_PER_DIGIT 3.321928094887363

/* Below the largest that a numeral is read with, so that what is written can be checked. */
#define PB_MAX_WRITTEN_EXPONENT 1e15

/* digits / 10^places. `places` is negative where significant digits end left of the point. */
typedef struct {
    fmpz_t digits;
    slong places;
} pb_decimal;

void pb_decimal_init(pb_decimal *decimal);
void pb_decimal_clear(pb_decimal *decimal);
void pb_fraction_of_decimal(fmpq_t value, const pb_decimal *decimal);

/* The integer nearest to numerator / denominator, for a positive denominator. */
void pb_round_quotient(fmpz_t rounded, const fmpz_t numerator, const fmpz_t denominator,
                       bool ties_up);

void pb_round_to_places(pb_decimal *rounded, const fmpq_t value, slong places, bool ties_up);
void pb_round_to_significant(pb_decimal *rounded, const fmpq_t value, slong digits, bool ties_up);

/* The fewest digits that read back as this finite binary64, and the nearest such. */
void pb_round_to_shortest(pb_decimal *decimal, double value);

/* Rounds as a decimal, significant or double form does, after checking the cost. A value that
 * overflows a double is PB_NO_ANSWER. */
bool pb_round(pb_decimal *rounded, const fmpq_t value, const pb_form *form, pb_context *ctx);

/* The same for a ball. `settled` says whether all of the ball rounds alike. */
bool pb_round_ball(pb_decimal *rounded, bool *settled, const arb_t ball, const pb_form *form,
                   pb_context *ctx);

/* Returns the places before the value's digits end or repeat, and sets `coprime` to its denominator
 * without the twos and fives: 1 if the digits end. */
slong pb_split_denominator(fmpz_t coprime, const fmpq_t value);

/* The bits that the form shows: after the point for a decimal, else from the leading one. */
slong pb_form_bits(const pb_form *form);

void pb_write_word(pb_text *out, int64_t value);
void pb_write_integer(pb_text *out, const fmpz_t value);
void pb_write_fraction(pb_text *out, const fmpq_t value);

/* For people: an integer of more than `width` digits shows its ends and its length. */
void pb_write_abridged_integer(pb_text *out, const fmpz_t value, size_t width);
void pb_write_abridged(pb_text *out, const fmpq_t value, size_t width);

/* With no exponent: 0.00120, 12300. */
void pb_write_decimal(pb_text *out, const pb_decimal *decimal);

/* With an exponent where the number is below 1e-4 or at least 1e16: 0.25, 3, 1.5e-07. */
void pb_write_compact(pb_text *out, const pb_decimal *decimal);

/* The result of pb_round in the notation of its form. */
void pb_write_rounded(pb_text *out, const pb_decimal *rounded, const pb_form *form);

/* A finite binary64 in the fewest digits that read back; zero has no sign. */
void pb_write_double(pb_text *out, double value);

/* The same in hex, as 0x1.8p-3. Unlike %a, it is alike with every C library. */
typedef struct {
    char text[48];
} pb_hex_text;
pb_hex_text pb_hex_of_double(double value);

/* So many significant digits, with an exponent where that is shorter to read: for error figures. */
void pb_write_roughly(pb_text *out, const fmpq_t value, slong digits);

/* Every digit, with those that repeat in brackets: 0.1(6). If that takes more than `most_places`
 * places, writes nothing and returns false. */
bool pb_write_repeating(pb_text *out, const fmpq_t value, slong most_places);

#endif

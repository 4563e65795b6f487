#include "engine/agreement.h"

#include <math.h>
#include <string.h>

#include "base/memory.h"
#include "number/float.h"
#include "number/residue.h"

void assert_exact(pb_engine *engine, const fmpq *truths, size_t count, pb_context *ctx)
{
    fmpq *values = _fmpq_vec_init((slong)count);
    assert_ok(pb_engine_source(engine).methods->exact(values, engine, 0, count, ctx), ctx);
    for (size_t i = 0; i < count; i++)
        assert_true(fmpq_equal(values + i, truths + i));
    _fmpq_vec_clear(values, (slong)count);
}

bool residues_agree(pb_engine *engine, const fmpq *truths, size_t count, const char *modulus,
                    pb_context *ctx)
{
    fmpz *values = _fmpz_vec_init((slong)count);
    fmpz_t number, expected;
    fmpz_init(number);
    fmpz_init(expected);
    fmpz_set_str(number, modulus, 10);
    bool ran = pb_engine_source(engine).methods->residues(values, engine, 0, count, number, ctx);
    if (!ran)
        assert_failure(ctx, PB_ZERO_DIVISOR, "shares a factor");
    for (size_t i = 0; ran && i < count; i++) {
        assert_true(pb_reduce(expected, truths + i, number));
        assert_true(fmpz_equal(values + i, expected));
    }
    _fmpz_vec_clear(values, (slong)count);
    fmpz_clear(number);
    fmpz_clear(expected);
    return ran;
}

static void assert_ball(const arb_t ball, const fmpq_t truth, double log2_tolerance, double scale)
{
    assert_true(arb_is_finite(ball) && arb_contains_fmpq(ball, truth));
    mag_t allowed, floor;
    mag_init(allowed);
    mag_init(floor);
    arf_get_mag(allowed, arb_midref(ball));
    mag_set_d(floor, scale);
    mag_max(allowed, allowed, floor);
    mag_mul_2exp_si(allowed, allowed, (slong)log2_tolerance);
    assert_true(mag_cmp(arb_radref(ball), allowed) <= 0);
    mag_clear(allowed);
    mag_clear(floor);
}

void assert_enclosed(pb_engine *engine, const fmpq *truths, size_t count, slong bits, double scale,
                     pb_context *ctx)
{
    arb_ptr balls = _arb_vec_init((slong)count);
    assert_ok(pb_engine_source(engine).methods->enclosures(balls, engine, 0, count, bits, ctx),
              ctx);
    for (size_t i = 0; i < count; i++)
        assert_ball(balls + i, truths + i, (double)-bits, scale);
    _arb_vec_clear(balls, (slong)count);
}

void assert_floats(pb_engine *engine, const fmpq *truths, size_t count, double tolerance,
                   double scale, pb_context *ctx)
{
    pb_float *values = PB_NEW(pb_float, count, ctx);
    assert_ok(values && pb_engine_source(engine).methods->floats(values, engine, 0, count, ctx),
              ctx);
    arb_t ball;
    arb_init(ball);
    for (size_t i = 0; i < count; i++) {
        enclose_float(ball, values[i]);
        assert_ball(ball, truths + i, log2(tolerance), scale);
    }
    arb_clear(ball);
    pb_free(values, ctx);
}

void assert_all_arithmetics(pb_engine *engine, const fmpq *truths, size_t count, double scale,
                            pb_context *ctx)
{
    assert_exact(engine, truths, count, ctx);
    assert_true(residues_agree(engine, truths, count, "998244353", ctx));
    /* The largest prime of 63 bits, and 2^127 - 1. */
    assert_true(residues_agree(engine, truths, count, "9223372036854775783", ctx));
    assert_true(
        residues_agree(engine, truths, count, "170141183460469231731687303715884105727", ctx));
    assert_enclosed(engine, truths, count, 80, scale, ctx);
    assert_enclosed(engine, truths, count, 300, scale, ctx);
    assert_floats(engine, truths, count, 1e-7, scale, ctx);
}

bool has_used(const pb_engine *engine, const char *words, pb_context *ctx)
{
    pb_text text = pb_text_empty(ctx);
    pb_engine_describe(&text, engine);
    bool found = strstr(pb_text_string(&text), words) != NULL;
    pb_text_clear(&text);
    return found;
}

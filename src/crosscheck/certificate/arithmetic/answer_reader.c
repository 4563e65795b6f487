/* The grammar of terms and answers. */
#include "crosscheck/certificate/arithmetic/conditions.h"

/* A few lines can square a number past any memory, so a term may outgrow the file only so far. */
static void operate(mpq_ptr result, pb_certificate *c, unsigned operation, mpq_srcptr left,
                    mpq_srcptr right)
{
    static void (*const operations[])(mpq_ptr, mpq_srcptr, mpq_srcptr) = {mpq_add, mpq_sub, mpq_mul,
                                                                          mpq_div};
    enum { SPARE_BYTES = 1 << 20 };
    pb_scanner *s = &c->scanner;
    size_t bytes = (pb_limbs_of(left) + pb_limbs_of(right)) * sizeof(mp_limb_t);
    if (operations[operation] == mpq_div && mpq_sgn(right) == 0)
        pb_certificate_object(c, "term %zu divides by 0 (condition 18)",
                              c->current.terms.count - 1);
    else if (bytes > SPARE_BYTES + s->bytes_read)
        pb_record_failure(s->ctx, PB_LIMIT_SIZE,
                          "%s:%zu: a term passes the limit of 1 MB more than the file so far",
                          s->name, s->line_number);
    else if (pb_scanner_hold(s, (double)bytes) &&
             pb_scanner_spend_gcd(s, bytes / sizeof(mp_limb_t)))
        operations[operation](result, left, right);
}

/* term = "term" COUNT ("constant" NUMBER | "query" QUERY | OPERATION TERM TERM) */
void pb_read_term(pb_certificate *c)
{
    enum { CONSTANT, QUERY, FIRST_OPERATION };
    pb_scanner *s = &c->scanner;
    pb_claimed_case *k = &c->current;
    size_t count = k->terms.count;
    pb_scan_count(s, count);
    mpq_ptr value = pb_add_claimed_number(&k->terms, s->ctx);
    unsigned kind = pb_scan_choice(s, "constant|query|add|subtract|multiply|divide");
    if (!value)
        return;
    if (kind == CONSTANT) {
        pb_scan_number(value, s);
    } else if (kind == QUERY) {
        size_t query = pb_scan_index(s, 0, k->queries.count);
        if (pb_certificate_stands(c))
            operate(value, c, 0, value, k->queries.items[query].number);
    } else {
        size_t left = pb_scan_index(s, 0, count), right = pb_scan_index(s, 0, count);
        if (pb_certificate_stands(c))
            operate(value, c, kind - FIRST_OPERATION, &k->terms.items[left],
                    &k->terms.items[right]);
    }
}

/* Returns the exponent. */
static long read_double(mpz_t mantissa, pb_scanner *s)
{
    mpz_t exponent;
    mpz_init(exponent);
    pb_scan_integer(mantissa, s);
    pb_scan_integer(exponent, s);
    pb_scan_demand(s,
                   mpz_sizeinbase(mantissa, 2) <= PB_DOUBLE_BITS &&
                       mpz_cmp_si(exponent, PB_LEAST_EXPONENT) >= 0 &&
                       mpz_cmp_si(exponent, PB_GREATEST_EXPONENT) <= 0,
                   "a double has 53 bits and an exponent of -1074..971");
    long result = pb_failed(s->ctx) ? 0 : mpz_get_si(exponent);
    mpz_clear(exponent);
    return result;
}

static void judge_form(pb_certificate *c, bool holds, const char *fault, int condition)
{
    if (!holds)
        pb_certificate_object(c, "answer %zu: %s (condition %d)", c->current.answers.count, fault,
                              condition);
}

static void read_forms(pb_certificate *c, mpq_srcptr exact)
{
    pb_scanner *s = &c->scanner;
    mpz_t first, second;
    mpz_inits(first, second, NULL);
    if (pb_scan_line(s, "residue")) {
        pb_scan_integer(first, s);
        pb_scan_integer(second, s);
        judge_form(c, pb_residue_fits(exact, first, second), "the residue is not its own", 19);
    }
    pb_scan_required_line(s, "decimal");
    bool ties_up = pb_scan_choice(s, "even|up");
    size_t places = pb_scan_decimal(first, s);
    judge_form(c, pb_decimal_fits(exact, first, places, ties_up), "the decimal is misrounded", 20);
    if (pb_scan_line(s, "nearest")) {
        long exponent = read_double(first, s);
        judge_form(c, pb_double_is_nearest(exact, first, exponent), "the double is not the nearest",
                   21);
    }
    if (pb_scan_line(s, "float")) {
        long exponent = read_double(first, s), bound_exponent = read_double(second, s);
        judge_form(c, pb_float_is_within(exact, first, exponent, second, bound_exponent),
                   "the float is outside its bound", 22);
    }
    mpz_clears(first, second, NULL);
}

/* answer = "answer" TERM NUMBER residue? decimal nearest? float? */
void pb_read_answer(pb_certificate *c)
{
    pb_scanner *s = &c->scanner;
    pb_claimed_case *k = &c->current;
    size_t term = pb_scan_index(s, 0, k->terms.count);
    mpq_ptr exact = pb_add_claimed_number(&k->answers, s->ctx);
    if (pb_failed(s->ctx) || !exact)
        return;
    pb_scan_number(exact, s);
    judge_form(c, mpq_equal(exact, &k->terms.items[term]), "it is not its term's value", 18);
    read_forms(c, exact);
}

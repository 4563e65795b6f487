/* Prints a duel's answer in three forms, cross-checks it, and judges a published answer.
 *
 *     cc duel.c $(pkg-config --cflags --libs probity) -o duel && ./duel "1 2 1 2" 0.444444444444
 */
#include <inttypes.h>
#include <stdio.h>

#include <probity.h>

static probity_status print_answer(probity *handle)
{
    mpq_t fraction;
    mpq_init(fraction);
    uint64_t residue = 0;
    double nearest = 0;
    probity_status status = probity_fraction(handle, 0, fraction);
    if (status == PROBITY_OK)
        status = probity_residue(handle, 0, 998244353, &residue);
    if (status == PROBITY_OK)
        status = probity_double(handle, 0, &nearest);
    if (status == PROBITY_OK)
        gmp_printf("%Qd = %" PRIu64 " mod 998244353, about %.17g\n", fraction, residue, nearest);
    mpq_clear(fraction);
    return status;
}

int main(int count, char **arguments)
{
    if (count != 3) {
        fputs("usage: duel INPUT ANSWER\n", stderr);
        return 2;
    }
    probity *handle = probity_new();
    /* PROBITY_OK is 0, so the first call that fails ends the chain. */
    int failed = probity_load(handle, "duel") || probity_set_input(handle, arguments[1]) ||
                 print_answer(handle) || probity_verify(handle) ||
                 probity_check(handle, arguments[2], NULL, NULL);
    puts(failed ? probity_message(handle) : "accepted");
    probity_free(handle);
    return failed;
}

/* Answers the cases of binomial.prob or hypergeometric.prob with the GNU Scientific Library.
 *
 *   cc -o driver driver.c -lgsl -lm
 *   ./driver binomial < input */
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include <gsl/gsl_cdf.h>
#include <gsl/gsl_errno.h>
#include <gsl/gsl_randist.h>

static void answer_binomial(char *line)
{
    unsigned n = (unsigned)strtoul(line, &line, 10), k = (unsigned)strtoul(line, &line, 10);
    double p = strtod(line, NULL);
    printf("%.17g %.17g\n", gsl_ran_binomial_pdf(k, p, n), gsl_cdf_binomial_P(k, p, n));
}

static void answer_hypergeometric(char *line)
{
    unsigned good = (unsigned)strtoul(line, &line, 10), bad = (unsigned)strtoul(line, &line, 10);
    unsigned t = (unsigned)strtoul(line, &line, 10), k = (unsigned)strtoul(line, &line, 10);
    printf("%.17g %.17g\n", gsl_ran_hypergeometric_pdf(k, good, bad, t),
           gsl_cdf_hypergeometric_P(k, good, bad, t));
}

int main(int argc, char **argv)
{
    int is_binomial = argc == 2 && strcmp(argv[1], "binomial") == 0;
    if (argc != 2 || (!is_binomial && strcmp(argv[1], "hypergeometric") != 0)) {
        fputs("usage: driver binomial|hypergeometric\n", stderr);
        return 2;
    }
    gsl_set_error_handler_off(); /* which would abort at an underflow */
    char line[256];
    while (fgets(line, sizeof line, stdin))
        (is_binomial ? answer_binomial : answer_hypergeometric)(line);
    return 0;
}

/* Four models of models/, each as the table that a contestant would write, on one thread. */
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { MODULUS = 998244353, MOST_COINS = 20000, MOST_PLATES = 300, MOST_THINGS = 20 };

static double values[1 << MOST_THINGS];

static int next(void)
{
    int number;
    if (scanf("%d", &number) != 1)
        exit(2);
    return number;
}

static void majority(void)
{
    static uint32_t chances[MOST_COINS + 1] = {1};
    int n = next();
    uint64_t share = 1, sum = 0;
    while (share % 101)
        share += MODULUS;
    share /= 101;
    for (int k = 1; k <= n; k++) {
        uint64_t up = (uint64_t)(k * k % 100 + 1) * share % MODULUS, down = MODULUS + 1 - up;
        for (int heads = k; heads > 0; heads--)
            chances[heads] = (chances[heads] * down + chances[heads - 1] * up) % MODULUS;
        chances[0] = chances[0] * down % MODULUS;
    }
    for (int heads = n / 2 + 1; heads <= n; heads++)
        sum += chances[heads];
    printf("%u\n", (unsigned)(sum % MODULUS));
}

static void flags(void)
{
    int n = next(), steps = next();
    values[(1 << n) - 1] = 1;
    for (int k = 1; k <= steps; k++) {
        int a = k % n, b = (a + 1 + k / n % (n - 1)) % n;
        for (int up = 0; up < 1 << n; up++) {
            if (up >> a & up >> b & 1) {
                values[up ^ 1 << b] += values[up] / 64;
                values[up] *= 63.0 / 64;
            }
        }
    }
    double sum = 0;
    for (int up = 1; up < 1 << n; up += 2)
        sum += values[up];
    printf("%.9f\n", sum);
}

static void sushi(void)
{
    static double turns[MOST_PLATES + 1][MOST_PLATES + 2][MOST_PLATES + 2];
    int n = next(), plates[4] = {0};
    for (int i = 0; i < n; i++)
        plates[next()]++;
    for (int c = 0; c <= plates[3]; c++)
        for (int b = 0; b + c <= n; b++)
            for (int a = !b && !c; a + b + c <= n; a++)
                turns[c][b][a] =
                    (n + (a ? a * turns[c][b][a - 1] : 0) + (b ? b * turns[c][b - 1][a + 1] : 0) +
                     (c ? c * turns[c - 1][b + 1][a] : 0)) /
                    (a + b + c);
    printf("%.6f\n", turns[plates[3]][plates[2]][plates[1]]);
}

static void gauntlet(void)
{
    int n = next(), skill[MOST_THINGS], prize[MOST_THINGS];
    for (int i = 0; i < n; i++)
        skill[i] = next();
    for (int i = 0; i < n; i++)
        prize[i] = next();
    for (unsigned waiting = 1; waiting < 1U << n; waiting++) {
        double count = __builtin_popcount(waiting);
        for (int i = 0; i < n; i++) {
            if (waiting >> i & 1) {
                double score = values[waiting ^ 1U << i] + prize[i] * count / (count + skill[i]);
                values[waiting] = score > values[waiting] ? score : values[waiting];
            }
        }
    }
    printf("%.6f\n", values[(1U << n) - 1]);
}

int main(int argc, char **argv)
{
    static const struct {
        const char *name;
        void (*solve)(void);
    } programs[] = {
        {"majority", majority}, {"flags", flags}, {"sushi", sushi}, {"gauntlet", gauntlet}};
    for (size_t i = 0; argc == 2 && i < sizeof programs / sizeof *programs; i++) {
        if (strcmp(argv[1], programs[i].name) == 0) {
            programs[i].solve();
            return 0;
        }
    }
    fputs("usage: tables PROBLEM\n", stderr);
    return 2;
}

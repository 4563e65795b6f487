/* The problems of solvers/, each as a contestant would write it: on one thread, with scanf, printf
 * and a modulus that is known when compiling. */
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { MODULUS = 998244353, MOST_ITEMS = 10000001 };

static uint32_t first[MOST_ITEMS], second[MOST_ITEMS];

static int next(void)
{
    int number;
    if (scanf("%d", &number) != 1)
        exit(2);
    return number;
}

static uint64_t power(uint64_t base, uint64_t exponent)
{
    uint64_t result = 1;
    for (; exponent; exponent /= 2, base = base * base % MODULUS)
        if (exponent % 2)
            result = result * base % MODULUS;
    return result;
}

static uint64_t inverse(uint64_t x)
{
    return power(x, MODULUS - 2);
}

static void print(uint64_t value)
{
    printf("%u\n", (unsigned)(value % MODULUS));
}

static void collector(void)
{
    uint64_t n = (uint64_t)next(), sum = first[1] = 1;
    for (uint32_t k = 2; k <= n; k++)
        sum += first[k] = (uint64_t)(MODULUS - MODULUS / k) * first[MODULUS % k] % MODULUS;
    print(sum % MODULUS * n);
}

static void coins(void)
{
    int n = next();
    uint64_t hundredth = inverse(100), sum = 0;
    first[0] = 1;
    for (int i = 1; i <= n; i++) {
        uint64_t up = (uint64_t)next() * hundredth % MODULUS, down = MODULUS + 1 - up;
        for (int k = i; k >= 1; k--)
            first[k] = (first[k] * down + first[k - 1] * up) % MODULUS;
        first[0] = first[0] * down % MODULUS;
    }
    for (int k = n / 2 + 1; k <= n; k++)
        sum += first[k];
    print(sum);
}

static void coins_in_doubles(void)
{
    static double mass[10001] = {1};
    int n = next();
    double sum = 0;
    for (int i = 1; i <= n; i++) {
        double up = next() / 100.0, down = 1 - up;
        for (int k = i; k >= 1; k--)
            mass[k] = mass[k] * down + mass[k - 1] * up;
        mass[0] *= down;
    }
    for (int k = n / 2 + 1; k <= n; k++)
        sum += mass[k];
    printf("%.9f\n", sum);
}

static void inversions(void)
{
    int n = next();
    uint64_t pairs = 0;
    for (int i = 1; i <= n; i++)
        first[i] = (uint32_t)next();
    for (int i = n; i >= 1; i--) {
        for (int below = (int)first[i] - 1; below > 0; below &= below - 1)
            pairs += second[below];
        for (int above = (int)first[i]; above <= n; above += above & -above)
            second[above]++;
    }
    print(pairs % MODULUS * inverse(4));
}

static void matching(void)
{
    int n = next();
    uint64_t orders = 1;
    for (int i = 0; i < n * n; i++)
        second[i] = (uint32_t)next();
    first[0] = 1;
    for (int taken = 1; taken < 1 << n; taken++) {
        const uint32_t *allowed = second + (__builtin_popcount((unsigned)taken) - 1) * n;
        for (int j = 0; j < n; j++)
            if (taken >> j & allowed[j])
                first[taken] = (first[taken] + first[taken - (1 << j)]) % MODULUS;
    }
    for (int i = 1; i <= n; i++)
        orders = orders * (uint64_t)i % MODULUS;
    print(first[(1 << n) - 1] * inverse(orders));
}

static void heads(void)
{
    uint64_t n = (uint64_t)next(), factorial = 1;
    for (uint64_t k = 1; k <= n; k++)
        factorial = factorial * k % MODULUS;
    first[n] = (uint32_t)inverse(factorial);
    for (uint64_t k = n; k > 0; k--)
        first[k - 1] = first[k] * k % MODULUS;
    uint64_t scale = factorial * inverse(power(2, n)) % MODULUS;
    for (uint64_t k = 0; k <= n; k++)
        print(scale * first[k] % MODULUS * first[n - k]);
}

static void apply(int node, uint64_t factor, uint64_t term)
{
    first[node] = first[node] * factor % MODULUS;
    second[node] = (second[node] * factor + term) % MODULUS;
}

static void push(int node)
{
    apply(2 * node, first[node], second[node]);
    apply(2 * node + 1, first[node], second[node]);
    first[node] = 1;
    second[node] = 0;
}

static void update(int node, int low, int high, int left, int right, uint64_t factor, uint64_t term)
{
    if (right < low || high < left)
        return;
    if (left <= low && high <= right) {
        apply(node, factor, term);
        return;
    }
    push(node);
    update(2 * node, low, (low + high) / 2, left, right, factor, term);
    update(2 * node + 1, (low + high) / 2 + 1, high, left, right, factor, term);
}

static uint64_t total(int node, int low, int high)
{
    if (low == high)
        return second[node];
    push(node);
    return total(2 * node, low, (low + high) / 2) + total(2 * node + 1, (low + high) / 2 + 1, high);
}

static void ranges(void)
{
    int n = next(), m = next();
    for (int node = 1; node <= 4 * n; node++)
        first[node] = 1;
    while (m--) {
        int left = next(), right = next();
        uint64_t share = inverse((uint64_t)right - (uint64_t)left + 1);
        update(1, 1, n, left, right, MODULUS + 1 - share, (uint64_t)next() * share % MODULUS);
    }
    print(total(1, 1, n));
}

int main(int argc, char **argv)
{
    static const struct {
        const char *name, *form;
        void (*solve)(void);
    } programs[] = {
        {"collector", "mod", collector},
        {"coins", "mod", coins},
        {"coins", "decimal:9", coins_in_doubles},
        {"inversions", "mod", inversions},
        {"matching", "mod", matching},
        {"heads", "mod", heads},
        {"ranges", "mod", ranges},
    };
    for (size_t i = 0; argc == 3 && i < sizeof programs / sizeof *programs; i++) {
        if (strcmp(argv[1], programs[i].name) == 0 && strcmp(argv[2], programs[i].form) == 0) {
            programs[i].solve();
            return 0;
        }
    }
    fputs("usage: contestant PROBLEM FORM\n", stderr);
    return 2;
}

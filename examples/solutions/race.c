/* A contestant's solution of race, for W up to 100. */
#include <stdint.h>
#include <stdio.h>

enum { M = 998244353, LONGEST = 100 };

static uint64_t times(uint64_t a, uint64_t b)
{
    return a * b % M;
}

static uint64_t power(uint64_t base, uint64_t exponent)
{
    uint64_t result = 1;
    for (; exponent; exponent /= 2, base = times(base, base))
        result = exponent % 2 ? times(result, base) : result;
    return result;
}

static uint64_t inverse(uint64_t a)
{
    return power(a, M - 2);
}

/* Player 1's chance from (x, y), with player 1 and with player 2 to move. */
static uint64_t first[LONGEST][LONGEST], second[LONGEST][LONGEST];

int main(void)
{
    int W, x0, y0, A, B;
    if (scanf("%d %d %d %d %d", &W, &x0, &y0, &A, &B) != 5 || W > LONGEST)
        return 1;
    uint64_t per_a = inverse(A), per_b = inverse(B);
    for (int x = W - 1; x >= x0; x--) {
        for (int y = W - 1; y >= y0; y--) {
            uint64_t sum = x + A >= W ? x + A - W + 1 : 0;
            for (int to = x + 1; to <= x + A && to < W; to++)
                sum += second[to][y];
            first[x][y] = times(sum % M, per_a);
            sum = 0;
            for (int to = y + 1; to <= y + B && to < W; to++)
                sum += first[x][to];
            second[x][y] = times(sum % M, per_b);
        }
    }
    printf("%d\n", (int)first[x0][y0]);
}

/* A contestant's solution of frenzy, for n up to 6. */
#include <stdio.h>

enum { MOST = 6 };

static int n, attack[MOST], health[MOST];
static double survival[MOST];

static void play(unsigned waiting, double chance)
{
    int alive = 0, turns = 0;
    for (int i = 0; i < n; i++) {
        alive += health[i] > 0;
        turns += health[i] > 0 && waiting >> i & 1;
    }
    if (alive < 2 || turns == 0) {
        for (int i = 0; i < n; i++)
            survival[i] += health[i] > 0 ? chance : 0;
        return;
    }
    for (int i = 0; i < n; i++) {
        for (int j = 0; j < n; j++) {
            if (i == j || health[i] <= 0 || health[j] <= 0 || !(waiting >> i & 1))
                continue;
            int before_i = health[i], before_j = health[j];
            health[j] -= attack[i];
            health[i] -= attack[j];
            play(waiting & ~(1U << i), chance / turns / (alive - 1));
            health[i] = before_i;
            health[j] = before_j;
        }
    }
}

int main(void)
{
    if (scanf("%d", &n) != 1 || n < 1 || n > MOST)
        return 1;
    for (int i = 0; i < n; i++)
        if (scanf("%d %d", &attack[i], &health[i]) != 2)
            return 1;
    play((1U << n) - 1, 1);
    for (int i = 0; i < n; i++)
        printf("%.12f\n", survival[i]);
}

/* A contestant's solution of duel, for values up to 30. */
#include <stdio.h>

enum { LARGEST = 30 };

static int max1, max2;
static double table[LARGEST + 1][LARGEST + 1];

static double win(int hp1, int hp2)
{
    if (hp1 <= 0)
        return 0;
    return hp2 <= 0 ? 1 : table[hp1][hp2];
}

static double play_round(int hp1, int hp2)
{
    /* A round of two misses changes nothing, so it is left out of the count. */
    int rounds = (max1 + 1) * (max2 + 1) - 1;
    double sum = 0;
    for (int hit1 = 0; hit1 <= max1; hit1++)
        for (int hit2 = 0; hit2 <= max2; hit2++)
            sum += hit1 || hit2 ? win(hp1 - hit2, hp2 - hit1) : 0;
    return rounds ? sum / rounds : 0;
}

int main(void)
{
    int hp1, hp2;
    if (scanf("%d %d %d %d", &max1, &hp1, &max2, &hp2) != 4 || hp1 > LARGEST || hp2 > LARGEST)
        return 1;
    for (int i = 1; i <= hp1; i++)
        for (int j = 1; j <= hp2; j++)
            table[i][j] = play_round(i, j);
    printf("%.12f\n", win(hp1, hp2));
}

# Each model of the gallery against an answer that was derived without probity.

# 1 - 365! / (342! 365^23), and the pigeonhole principle
$ probity solve models/birthday.prob -i "23 365"
0.507297234324
$ probity solve models/birthday.prob -i "9 7"
1.000000000000

# n H(n), and n^2 (1 + 1/4 + ... + 1/n^2) - n H(n)
$ probity solve models/coupon_collector.prob -i "6"
mean 147/10
variance 3899/100

# A point that comes up in w of 36 ways is made with probability w / (w + 6), in 36 / (w + 6) rolls.
$ probity solve models/craps.prob
win 244/495
rolls 557/165

# All 1296 rolls, counted
$ probity solve models/dice_pool.prob -i "4 6 3"
mean 15869/1296
3 1/1296
4 1/324
5 5/648
6 7/432
7 19/648
8 31/648
9 91/1296
10 61/648
11 37/324
12 167/1296
13 43/324
14 10/81
15 131/1296
16 47/648
17 1/24
18 7/432

# Every order of turns and every target, listed
$ probity solve models/frenzy_keywords.prob -i "4  1 2 0 1  3 4 1 0  2 6 0 0  0 3 1 1" --as fraction
5/48
61/72
149/324
839/2592

# With p = 1/2, ruin is 1 - coins/goal and the bets are coins (goal - coins).
$ probity solve models/gamblers_ruin.prob -i "10 3 0.5"
ruin 7/10
bets 21

# Otherwise the goal is reached with probability (1 - r^coins) / (1 - r^goal), where r = (1 - p) / p.
$ probity solve models/gamblers_ruin.prob -i "10 5 18/37"
ruin 2476099/4365667
bets 2932655/117991

# 1/n, and (n - 1) / (n (n - 2))
$ probity solve models/monty_hall.prob -i "3"
stay 1/3
switch 2/3
$ probity solve models/monty_hall.prob -i "5"
stay 1/5
switch 4/15

# Conway's leading numbers
$ probity solve models/penney.prob -i "3 THH HHT"
3/4
$ probity solve models/penney.prob -i "4 THTH HTHH"
9/14

# Value iteration on the symmetric game
$ probity solve models/pig.prob -i "10"
0.709424322598

# One die against one wins 15 times in 36; the larger battle is a recurrence over counted rolls.
$ probity solve models/risk.prob -i "1 1" --as fraction
conquest 5/12
attackers left 5/12
$ probity solve models/risk.prob -i "5 4"
conquest 0.638295
attackers left 2.149066

# The best r/n (1/r + ... + 1/(n - 1)), at r = 3
$ probity solve models/secretary.prob -i "10"
3349/8400

# Gaussian elimination over the rationals
$ probity solve models/snakes_and_ladders.prob
39.225122308235

# The chain on the number of dice kept
$ probity solve models/yahtzee.prob -i "3"
347897/7558272

# (2n + 1) binom(2n, n) / 4^n - 1
$ probity solve models/matchboxes.prob -i "500 500"
24.250243197

# All 576 rolls, counted. The total of 4999 dice of 99 sides and one coin is symmetric about a half.
$ probity solve models/mixed_dice.prob -i "3 20  6 8 12" --as fraction
83/576
$ { echo 5000 249952 2; yes 99 | head -n 4999; } | probity solve models/mixed_dice.prob
499122177

# With the same weights in each row, the steps are geometric: (1 + 2 + ... + n) / n.
$ { echo 200; yes "$(seq -s ' ' 200)" | head -n 200; } | probity solve models/random_walk.prob
100.500000000

# The sequences without 5 heads in a row are counted by the Fibonacci numbers of order 5. In 2^61
# tosses, streaks of 60 heads would start once on average, so 1e18 have none with exp(-1e18 / 2^61).
$ probity solve models/streak.prob -i "100 5 0.5"
0.810109599196
$ probity solve models/streak.prob -i "1000000000000000000 60 0.5"
0.351880942628

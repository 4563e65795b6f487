# `both PROCESS VALUES` solves with and without reductions, and shows the first line of each.
$ cat > bin/both <<'END' && chmod +x bin/both
> #!/bin/sh
> printf '%s\n' "$1" "output { print $2 }" > m.prob
> probity solve m.prob --engine reduced 2>&1 | head -1
> probity solve m.prob --no-reductions 2>&1 | head -1
> END

# The first cell that is not empty decides, so the cells are not interchangeable.
$ both 'var a[1..4] = 0, r = 0; repeat 3 { a[uniform(1, 4)] += 1 }; for i in 1..4 { if a[i] > 0 { if a[i] == 1 { r = 1 }; break } }' 'prob(r == 1)'
21/32
21/32

# An error counts though its run would be discarded later, or never end.
$ both 'var y = uniform(0, 3), b = 0; while chance(1/2) { b = 1 / y }; observe y > 0' 'expect(b)'
m.prob:1:...: error: division by zero...
m.prob:1:...: error: division by zero...
$ both 'var y = uniform(0, 9), z = uniform(0, 9), b = 1 / (y + z); while y == 0 { }; var c = choose(0, 1)' 'max_prob(b > c / 4)'
m.prob:1:...: error: division by zero...
m.prob:1:...: error: division by zero...

# 4 good items of 10, and 3 draws: 20, 60, 36 and 4 of the 120 hands.
$ both 'var x = hypergeometric(10, 4, 3)' '[prob(x == k) for k in 0..3]'
1/6 1/2 3/10 1/30
1/6 1/2 3/10 1/30
$ both 'var x = hypergeometric(10, 11, 3)' 'expect(x)'
m.prob:1:9: error: the number of good items must be at most the population of 10, but is 11
m.prob:1:9: error: the number of good items must be at most the population of 10, but is 11

$ echo 'var x = uniform(1, 1000); output { print prob(x > 10) }' > m.prob
$ probity verify m.prob --engine reduced | grep '^routes'
routes agree: the general engine gives the reduction's answers
$ probity solve m.prob --engine reduced --no-reductions
! probity: --engine reduced and --no-reductions exclude each other
[exit 2]

# Too wide to list: 17 outcomes, and 142857142857142857 of them.
$ echo 'var x = uniform(1, 1e18); output { print prob(x // 3 <= 5), prob(x % 7 == 3) }' > m.prob
$ probity solve m.prob
17/1000000000000000000 142857142857142857/1000000000000000000

# The birthday problem with a list, and with a count for each day.
$ cat > m.prob << END
> var seen = [], shared = false
> repeat 23 { var day = uniform(1, 365); if day in seen { shared = true; stop }; seen = concat(seen, [day]) }
> output decimal 9 { print prob(shared) }
> END
$ probity solve m.prob --max-states 1000
0.507297234
$ echo 'var born[1..365] = 0; repeat 70 { born[uniform(1, 365)] += 1 }' > m.prob
$ echo 'output decimal 9 { print prob(max(born) > 1) }' >> m.prob
$ probity solve m.prob --max-states 100000
0.999159576

# The outcomes past the goal are one group, but listing the others for each state would be quadratic.
# The mean number of spins is (1 + 1/n)^(n - 1).
$ echo 'var at = 0, spins = 0; while at < 20000 { at += uniform(1, 20000); spins += 1 }' > m.prob
$ echo 'output decimal 9 { print expect(spins) }' >> m.prob
$ probity solve m.prob --max-work 2e8
2.718077971

# Both sides of a strict comparison of fractions have its boundary, as far as an outline knows.
$ cat > m.prob << END
> var x = 0
> repeat 30 { x += chance(1/2) ? 1 : -1; var price = x + 0.5; if chance(1/2) { if price > 5.5 { x -= 2 } } }
> output decimal 6 { print prob(x > 0) }
> END
$ probity solve m.prob --engine reduced; probity solve m.prob --no-reductions
0.391848
0.391848

# 97 of 400 years, with divisions that only some outcomes reach.
$ echo 'var y = uniform(1, 4e12), leap = y % 4 == 0 and (y % 100 != 0 or y % 400 == 0)' > m.prob
$ echo 'output { print prob(leap) }' >> m.prob
$ probity solve m.prob --max-work 1e7
97/400

# The letters of a text are no labels that another could stand for.
$ both 'var w = [uniform(97, 106) for i in 1..3]' 'prob(w == "bad")'
1/1000
1/1000

# A value from before the first draw may stand where a draw's would.
$ both 'var n = 9; fn size() { if n > 0 { return 20 }; observe chance(1/2); return n + 1 }; var a = uniform(1, size()), b = uniform(1, n + 1)' 'prob(a == b)'
1/20
1/20
$ both 'fn most() { var c[1..4] = 0; repeat 5 { c[uniform(1, 4)] += 1 }; return max(c) }; var n = 1; var r = (n > 0 ? -4 : dice(1, 6)) + most()' 'prob(r >= 1)'
1/256
1/256

# A cap alone is worth taking in a long game. Always the larger chance: 1 - P(at most 1 of 3000).
$ cat > m.prob << END
> var faults = 0
> repeat 3000 { if chance(choose(1/2000, 1/3000)) { faults += 1 } }
> output decimal 6 { print max_prob(faults >= 2) }
> END
$ probity solve m.prob --max-work 2e7
0.442216

# The one line that keeps a count from a cap, or a draw from being a label, is named.
$ cat > m.prob << END
> var faults = 0, wet = false
> repeat 1000 { wet = chance(wet ? 0.6 : 0.1); if wet and chance(0.01) { faults += 1 } }
> output decimal 6 { print prob(faults >= 3)
>     print prob(faults * wet > 7) }
> END
$ probity explain m.prob | grep '^blocked.* cap'
blocked ... cap, line 2: line 4 does more with the count than raise it and compare it with fixed integers
$ cat > m.prob << END
> var days = [uniform(1, 20) for i in 1..4]
> var is_shared = any(days[i] == days[j] for i in 1..4 for j in 1..i - 1)
> output { print prob(is_shared and days[1] > 5) }
> END
$ probity explain m.prob | grep '^blocked'
blocked ... groups, line 1: line 3 does more with the result than compare it for equality

# Two pools of different dice; the value is from counting each pool's sums.
$ echo 'var a = dice(500, 6), b = dice(390, 8); output decimal 9 { print prob(a > b) }' > m.prob
$ probity solve m.prob --max-states 20000
0.463002199

# A permutation has one fixed point on average, and each pair is inverted half the time.
$ cat > m.prob << END
> var p = shuffled(1..60)
> output { print expect(count(p[i] == i for i in 1..60)), prob(p[20] > p[50]) }
> END
$ probity solve m.prob --max-states 100000
1 1/2

# Two of each of 30 coupons; the value is from a table over the kinds that lack one and two.
$ cat > m.prob << END
> var have[1..30] = 0, draws = 0
> while min(have) < 2 { have[uniform(1, 30)] += 1; draws += 1 }
> output decimal 9 { print expect(draws) }
> END
$ probity solve m.prob --max-states 100000
177.190247607

# The first turn has added something before its first draw.
$ both 'var v = 0; repeat 70 { v += 1; v += chance(1/2) }' 'prob(v == 140) * 2 ** 70, prob(v < 70)'
1 0
1 0

# A sum of n dice has the variance 35 n / 12. The second is 0.72 n - 1.36, from the chain's covariances.
$ echo 'var t = 0; repeat 1e9 { t += uniform(1, 6) }; output { print variance(t) }' > m.prob
$ probity solve m.prob
8750000000/3
$ echo 'var on = true, t = 0; repeat 1e9 { on = chance(on ? 0.8 : 0.3); t += on }' > m.prob
$ echo 'output decimal 6 { print variance(t) }' >> m.prob
$ probity solve m.prob
719999998.640000

# Of n^3 triples, binom(n + 1, 3) have a + b <= c. Of the n^2 pairs, (n - k - 1) (n - k) are more than k apart.
$ echo 'var a = uniform(1, 1e9), b = uniform(1, 1e9), c = uniform(1, 1e9)' > m.prob
$ echo 'output { print prob(a + b > c), prob(abs(a - b) <= 1e8) }' >> m.prob
$ probity solve m.prob
1666666666666666667/2000000000000000000 1900000009/10000000000

# Sums of many dice, in the middle and on both sides of what double words keep of a tail. The values are
# from inclusion and exclusion.
$ echo 'var t = dice(1000, 100); output decimal 15 { print prob(t > 50500) }' > m.prob
$ probity solve m.prob --max-work 1e9
0.499781512174758
$ echo 'var t = dice(3000, 6); output scientific 9 { print [prob(t > k) for k in [11000, 11800, 12000]] }' > m.prob
$ probity solve m.prob
4.325001932e-08 1.568103994e-44 1.013197821e-58

# Long lists of draws, however they are filled. Neighbours differ with the chance 2 * 0.3 * 0.7, and an odd
# number of flips is as likely to give a majority as not.
$ for fill in 'var a = [chance(p) for i in 1..n]' 'var a = []; repeat n { a = concat(a, [chance(p)]) }' \
>     'var a[1..n] = 0; for i in 1..n { a[i] = chance(p) }'; do
>     echo "read p in 0.0..1.0; var n = 20005; $fill" > m.prob
>     echo 'output decimal 6 { print expect(count(a[i] != a[i + 1] for i in 1..n - 1)), prob(2 * sum(a) > n) }' >> m.prob
>     probity solve m.prob -i 0.3; probity solve m.prob -i 0.5
> done
8401.680000 0.000000
10002.000000 0.500000
8401.680000 0.000000
10002.000000 0.500000
8401.680000 0.000000
10002.000000 0.500000

# A long loop over many cells: 50 (1 - 0.999^2000).
$ echo 'var shown[1..50] = 0; repeat 2000 { for i in 1..50 { if chance(1/1000) { shown[i] = 1 } } }' > m.prob
$ echo 'output decimal 6 { print expect(sum(shown)) }' >> m.prob
$ probity solve m.prob
43.240004

# A quantile needs no exact weights, in any form. The value is from the sums in integers.
$ echo 'var x = binomial(100000, 0.3); output { print quantile(x, 0.95) }' > m.prob
$ probity solve m.prob --max-memory 300M; probity solve m.prob --max-memory 300M --as decimal:3
30238
30238

# A tie needs them, and their digits count against the limit.
$ echo 'var x = binomial(100001, 0.5); output { print quantile(x, 0.5) }' > m.prob
$ probity solve m.prob --max-memory 100M 2>&1 | head -1
probity: ...weighing the outcomes of a draw needs about ... of memory, past the limit of 100 MB...

# No slice is smaller than this chain, which is swept. The values here and below are from plain tables.
$ cat > m.prob << END
> var alive[1..14] = true
> repeat 13 {
>     var a = pick(i for i in 1..14 if alive[i]), b = pick(i for i in 1..14 if alive[i] and i != a)
>     if chance(((a * 7 + b * 3) % 9 + 1) / 10) { alive[a] = false } else { alive[b] = false }
> }
> output decimal 8 { print prob(alive[1]), prob(alive[14]) }
> END
$ probity solve m.prob --max-work 1e8; probity explain m.prob | grep -o '^route *general'
0.07126634 0.04598227
route ... general

# A sweep groups outcomes too, also of draws that are compared only later.
$ cat > m.prob << END
> var rows = 0, columns = 0, turns = 0
> while rows < 1000 or columns < 1000 {
>     var i = uniform(1, 1000), j = uniform(1, 1000)
>     if i > rows { rows += 1 }
>     if j > columns { columns += 1 }
>     turns += 1
> }
> output decimal 6 { print expect(turns) }
> END
$ probity solve m.prob --max-states 200000
8176.569723

# Counts for the plates are swept. The value is from a table over the plates with one, two and three pieces.
$ echo 'var left[1..100] = 3, rolls = 0' > m.prob
$ echo 'while sum(left) > 0 { rolls += 1; var i = uniform(1, 100); if left[i] > 0 { left[i] -= 1 } }' >> m.prob
$ echo 'output decimal 6 { print expect(rolls) }' >> m.prob
$ probity solve m.prob --max-states 100000
910.871708

# Labels keep this chain small, where a sweep would have every list. The value is from a table of counts.
$ cat > m.prob << END
> var seen = []
> repeat 60 { var face = uniform(1, 100); if not (face in seen) { seen = concat(seen, [face]) } }
> output decimal 9 { print prob(len(seen) >= 50) }
> END
$ probity solve m.prob --max-states 100000
0.048926737

# A median on a tie: half the sums of 2001 dice are at most 7003.
$ echo 'var y = dice(2001, 6); output decimal 3 { print quantile(y, 1/2), expect(y) }' > m.prob
$ probity solve m.prob --max-work 2e8
7003 7003.500

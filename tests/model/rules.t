# `model TEXT OPTION...` solves the text, and shows the first line of an error.
$ cat > bin/model <<'END' && chmod +x bin/model
> #!/bin/sh
> printf '%s\n' "$1" > m.prob && shift && probity solve m.prob "$@" 2> errors && exit
> status=$? && head -n 1 errors && exit $status
> END

# Layout
$ model ';; var a = 1; var b = 2 # a comment
> output { print a; print b }'
1
2
$ model 'var a = 1 +
> 2, b = [3,
> 4]
> if a > 5 { a = 0 }
> else { a = (a
> * 2) }
> output { print a, b }'
6 3 4
$ model 'var sum = 2, by = 3, cases = 4, of = 5; fn max(a) { return -a }; output { print sum([sum, by]), max(cases + of) }'
5 -9

# Literals
$ model "output { print 1_000, 1e3, 2.5e-1, 0.10, 'a', '\n', 'é', true + true, false }"
1000 1000 1/4 1/10 97 10 233 2 0

# Precedence
$ model 'output { print -2 ** 2, 2 ** 3 ** 2, 2 ** -1, 1 + 2 << 3, 1 | 6 xor 3 & 2, 7 - 2 - 1, 8 / 2 / 2 }'
-4 512 1/2 24 5 4 2
$ model 'output { print not 1 == 2, !1 == 2, 1 or 0 and 0, 0 ? 1 : 0 ? 2 : 3, 3 > 2 > 1, 2 && 3, 0 || 4 }'
1 0 1 3 1 1 1

# Division rounds down, also for fractions.
$ model 'output { print -7 // 2, -7 % 2, 7 // -2, 7 % -2, (7/2) // (1/3), (7/2) % (1/3), -5 >> 1, floor(-1/2), ceil(-1/2) }'
-4 1 -4 -1 10 1/6 -3 -1 0

# Nothing overflows, at the edges of a word or of a short fraction.
$ model 'var m = 2 ** 62 - 1; output { print m + 1, -m - 2, -(-m - 1), (-m - 1) // -1, m * 2, 1 << 62 }'
4611686018427387904 -4611686018427387905 4611686018427387904 4611686018427387904 9223372036854775806 4611686018427387904
$ model 'var m = 2 ** 30; output { print -m / 3, -(-m / 3), 1 / m, (m + 1) / 3 - 1/3 == m / 3 }'
-1073741824/3 1073741824/3 1/1073741824 1

# Built-in functions
$ model 'output { print gcd(-12, 18, 4), gcd(0, 0), popcount(2 ** 70 - 1), binom(5, 2), binom(2, 5), binom(-1, 0), factorial(0), 0 ** 0 }'
2 0 70 10 0 0 1 1
$ model 'output { print sum([]), product([]), any([]), all([]), len(3..2), count([0, 2, 1/2]), min(3, 1/2, 2), max(k % 4 for k in 1..9) }'
0 1 0 1 0 2 1/2 3
$ model 'output { print 10..1 by -4, 1/2..2, 3 in 1..9 by 2, 4 in 1..9 by 2, len(1..1e30), [1, 2] in [[1, 2]] }'
10 6 2 1/2 3/2 1 0 1000000000000000000000000000000 1
$ model 'output { print [[i, j] for i in 1..3 for j in i..3 if i + j != 4] }'
1 1 1 2 2 3 3 3
$ model 'output { var s = sorted([k * 37 % 101 for k in 1..100]); print s == [k for k in 1..100] }'
1

# Arrays are values, and keep their bounds unless they are sliced or joined.
$ model 'var a = [1, 2]; var b = a; b[1] = 9; fn f(c) { c[2] = 7; return c }; output { print a, b, f(a), a }'
1 2 9 2 1 7 1 2
$ model 'var g[0..1][0..1] = 0; g[0][1] = 5; output { print g, len(g[0]) }'
0 5 0 0 2
$ model 'var a[0..2] = 1; a[0] = 3; output { print sorted(a)[0], reversed(a)[2], a[0..1][1], concat(a)[1], a == [3, 1, 1], a[2..0 by -2] }'
1 3 3 3 0 1 3
$ model 'var a[5..6] = 0; a = [1, 2, 3]; var x, y = a[2..3]; output { print a[1], x, y }'
1 2 3

# An assignment finds all its values and indices before it writes.
$ model 'var a = [10, 20], i = 1; i, a[i] = 2, 0; a[1], a[2] = a[2], a[1]; output { print i, a }'
2 20 0

# Loops fix their count or sequence at the start.
$ model 'var n = 3, a = [1, 2], s = 0; repeat n { n += 1 }; for v in a { a[2] = 50; s += v }; repeat -1 { s = 0 }; output { print n, s }'
6 3
$ model 'var s = 0; for i in 1..9 { if i % 2 { continue }; if i > 6 { break }; s += i }; output { print s }'
12

# What is skipped has no effects and no errors.
$ model 'var n = 0; fn f(v) { n += 1; return v }; var r = [f(0) and f(1), f(1) or f(1), f(2) < f(1) < f(3), any(f(k) for k in 0..5), all([f(0), f(0)])]; output { print n, r }'
8 0 1 0 1 0
$ model 'var x = chance(0) ? 1 / 0 : pick([5, 0], [1, 0]); output { print expect(1 / x) }'
1/5

# Functions
$ model 'var x = even(10); fn even(n) { return n == 0 or odd(n - 1) }; fn odd(n) { return n != 0 and even(n - 1) }; output { print x }'
1
$ model 'var n = 0; fn walk(k) { if k == 0 { return }; n += k; walk(k - 1) }; walk(uniform(1, 3)); output { print expect(n) }'
10/3
$ model 'var x = 1; fn f(x) { x += 1; return x }; output { print f(5), x }'
6 1
$ model 'fn tries() { var k = 1; while k < 3 and chance(1/2) { k += 1 }; return k }; var x = 10 * tries() + tries(); output { print prob(x == 13) }'
1/8
$ model 'fn quit() { stop }; var x = uniform(1, 4); if x == 1 { quit() }; x = 0; output { print expect(x) }'
1/4

# Draws
$ model 'var a = pick([1, 1, 2]), b = pick(1..2, [1/2, 3/2]), c = dice(2, 6), d = binomial(3, 1/3); output { print prob(a == 1), prob(b == 1), prob(c == 7), prob(d == 2) }'
2/3 1/4 1/6 2/9
$ model 'var a[0..2] = 1; a[0] = 2; a = shuffled(a); var s = sample(1..4, 2); output { print prob(a[0] == 2), prob(s == [4, 1]), prob(s[1] == s[2]) }'
1/3 1/12 0
$ model 'var x = 2 ** 70 + uniform(-1, 1), y = uniform(2 ** 62 - 2, 2 ** 62); output { print expect(x) - 2 ** 70, prob(y < 2 ** 62) }'
0 2/3
$ model 'var x = uniform(1, 6); observe x > 2; observe chance(x / 6); output { print prob(x == 6), expect(x) }'
1/3 43/9

# A sample costs its sets, not its orders, wherever the order is not stored.
$ model 'var s = sum(sample(1..12, 6)); output { print prob(s == 21) }' --max-states 3000
1/924
$ model 'var s = sorted(sample(1..12, 6)); output { print prob(s[6] == 12) }' --max-states 3000
1/2
$ model 'var found = 3 in sample(1..12, 6); output { print prob(found) }' --max-states 3000
1/2
$ model 'var best = 0, records = 0; for x in shuffled(1..10) { if x > best { best = x; records += 1 } }; output { print expect(records) }' --max-states 2000
7381/2520
$ model 'var a = [1, 2, 3], s = 0; for x in sample(a, 2) { a[3] = 100; s += x }; output { print expect(s) }'
4

# A decision inside a loop knows the whole shuffle, which was drawn before the loop.
$ model 'var wins = 0, guess = 1, first = true; for x in shuffled(1..3) { if not first { wins += guess == x }; first = false; guess = choose(1..3) }; output { print max_expect(wins) }'
2

# Decisions see the past only.
$ model 'var g = choose(1, 2); var x = uniform(1, 2); output { print max_prob(g == x), support(g + x) }'
1/2 2 3 4
$ model 'var x = uniform(1, 2); var g = choose(1, 2); output { print max_prob(g == x), min_prob(g == x) }'
1 0
$ model 'var g = choose(1, 2); var h = oppose(1, 2); output { print max_prob(g == h), min_prob(g == h) }'
0 1

# Runs that never end
$ model 'var x = uniform(1, 4), k = 0; while x == 1 { k = (k + 1) % 1000 }; observe x != 2; output { print prob(true) }'
2/3
$ model 'loop { }; output { print prob(true) }'
0

# Totals need no states, whatever their range.
$ model 'var t = 0, u[1..2] = 0; loop { t = t + 2; u[uniform(1, 2)] -= 1; if chance(1/2) { break } }; output { print expect(t / 2 + sum(u)), variance(t), expect(3 * u[1]) }' --max-states 10
0 8 -3
$ model 'var t = uniform(1, 1e9); output { print expect(t), variance(t) }' --max-states 10
1000000001/2 333333333333333333/4

# The output sees what chance cannot change.
$ model 'var x = uniform(1, 2), k = 7, a[1..3] = x; a[x] = 0; output { print k, len(a) }'
7 3
$ model 'var x = uniform(1, 4); fn share(k) { return prob(x <= k) }; output { var m = expect(x); print share(3), prob(x > m) }'
3/4 1/2

# Answers take the format, and other numbers do not.
$ model 'var x = chance(1/8); output decimal 2 { var p = prob(x); print p, 1/8, answer(1/8), floor(9 * p), p < 1, numerator(p), max(p, 1) }'
0.12 0.12 0.12 1.00 1 1 1.00
$ model 'output decimal 2 ties up { print answer(1/8), answer(-1/8), answer(-1/1000) }'
0.13 -0.13 0.00
$ model 'output significant 3 { print answer(12345), answer(1/800), answer(0), answer(0.9999) }'
12300 0.00125 0 1.00
$ model 'var x = chance(1/3); output mod 5 { print prob(x), -1, answer(-1), prob(x) < 1/2 }'
2 -1 4 1
$ model 'output { print "a{{{1 + 1}}} \"{[1, [2, 3]]}\" {0 ? "x" : "y{3}"}" }'
a{2} "1 2 3" y3

# Input
$ model 'read n in 1..3, b[i in 1..n] in 0..i; read p in 0.0..1.0, v; output { print b, p, v }' -i "2 1 2 1/4 -1e2"
1 2 1/4 -100
$ model 'read g[1..2][1..2] of ".#"; read t of "a-c"; output { print count(c == 35 for r in g for c in r), len(t) }' -i ".# ## cab"
3 3
$ model 'read n, "d", s, "+", k; output { print n, s, k }' -i "2d6 + 1"
2 6 1
$ model 'var row[1..2] = []; for i in 1..2 { read k, row[i][1..k] }; output { print len(row[1]), len(row[2]), row }' -i "0 2 7 8"
0 2 7 8
$ model 'cases in 1..9; read n; output { print case, n }' -i "2 5 6"
1 5
2 6
$ model 'cases until eof; read n; var x = uniform(1, n); output { print expect(x) }' -i "1 2"
1
3/2
$ model 'cases until n == 0; read n in 1..9; output { print n }' -i "4 0"
4
$ model 'read n in 1..3; require n < 2; output { print n }' -i 7 --unchecked
7

# A no-break space that was pasted into a `read` is a space.
$ model "$(printf 'read "n\302\240=", n; output { print n }')" -i "n = 4"
4

# A total may be summed over a slice.
$ model 'var t[0..1][1..3] = 1; while chance(1/2) { t[1][uniform(1, 3)] += 1 }; output { print expect(sum(t[1][1..2])), expect(sum(t[1][3..1 by -2]) - sum(t[0][2..1])) }' --max-states 10
8/3 8/3

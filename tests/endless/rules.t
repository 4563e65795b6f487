# `ask PROCESS OUTPUT OPTIONS` shows the answers, or what the messages say.
$ cat > bin/ask <<'END' && chmod +x bin/ask
> #!/bin/sh
> printf '%s\n' "$1" "output $2" > m.prob
> shift 2
> probity solve m.prob --max-memory 1G "$@" 2> errors
> status=$?
> sed -n 's/.*m.prob:[0-9:]* [a-z]*: //p; s/^probity: //p' errors
> exit $status
> END

# Caps go through functions, extremes and arrays, and follow the output's variables.
$ die='fn ex(s) { var t = 0; loop { var r = uniform(1, s); t += r; if r < s { return t } } }'
> ask "$die; var x = max(ex(8), ex(6))" '{ print prob(x >= 4), prob(x >= 8) }'
> ask "$die; var x = ex(6)" '{ print [prob(x == k) for k in 5..7], expect(x given x > 6) }'
13/16 71/288
1/6 0 1/36 51/5
$ ask 'var seen[1..6] = 0; while min(seen) == 0 { seen[uniform(1, 6)] += 1 }' '{ print expect(sum(seen)), expect(seen[1]) }'
147/10 49/20

# Moments: of two variables that feed each other, of powers, and around an earlier answer.
$ ask 'var stake = 1, money = 0; while chance(2/5) { money -= stake; stake *= 2 }' '{ print expect(money + stake), expect(stake) }'
1 3
$ ask 'var n = 0; while chance(1/3) { n += 1 }' '{ print expect(2 ** n), expect((-1) ** n) }'
2 1/2
$ ask 'var n = 1; while chance(1/2) { n += 1 }' '{ var m = expect(n); print expect((n - m) ** 3) }'
6
$ ask 'var x = 0; while chance(9/10) { x += pick([-1, 1]) }' 'mod 1000003 { print expect(x ** 2), expect(x ** 4) }'
9 495
$ ask 'var n = 0; loop { var r = uniform(1, 6); n += 1; observe r % 2 == 0; if r == 6 { break } }' '{ print expect(n * n) }'
3

# The equations of these have a finite solution, but the means do not exist.
$ ask 'var p = 1; while chance(1/2) { p *= 3 }' '{ print expect(p) }'
this has no finite mean: ...
[exit 2]
$ ask 'var p = 1; while chance(1/2) { p *= pick([-2, 2]) }' 'decimal 3 { print expect(p) }'
the states never run out
no finite mean can be proved: its series does not converge absolutely...
p takes endlessly many values, and line 1 keeps it in the state
[exit 3]
$ ask 'var n = 0; while chance(1/2) { n += 1 }' 'decimal 3 { print expect(2 ** n) }'
this has no finite mean: ...
[exit 2]
$ ask 'var x = chance(1e-40), t = 0; while x > 0 { x += pick([-1, 1]); t += 1 }' 'decimal 3 { print expect(t) }'
this has no finite mean: it grows with the length of the run, and the mean of that is infinite
[exit 2]

# Enclosures: ln 2, e - 1, 1 / sqrt(19), a sum over a walk, and sqrt(5) - 2.
$ ask 'var n = 1; while chance(1/2) { n += 1 }' 'decimal 40 { print expect(1 / n) }'
0.6931471805599453094172321214581765680755
$ ask 'var n = 1; while chance(1 / (n + 1)) { n += 1 }' '{ print expect(n) }' --as double
1.7182818284590453
$ ask 'var x = 0; while chance(9/10) { x += pick([-1, 1]) }' 'significant 9 { print prob(x == 0) }'
0.229415734
$ ask 'var x = 1, area = 0; while x > 0 { area += x; x += chance(1/4) ? 1 : -1 }' 'decimal 6 { print expect(area) }'
3.000000
$ ask 'var n = 1; while n > 0 { n = binomial(3 * n, 1/2) }' 'decimal 6 { print prob(n == 0) }'
0.236068

# Finite chains with very long runs.
$ ask 'var x = 50; while 0 < x < 1e9 { x += chance(0.51) ? 1 : -1 }' 'decimal 9 { print prob(x == 0) }'
0.135299190
$ ask 'var a = 1e8, b = a; while a > 0 and b > 0 { var k = uniform(0, 3); a -= 4 - k; b -= k }' 'decimal 5 { print prob(b > 0), prob(a > 0) }'
1.00000 0.00000

# A finite chain with a variable that takes 2 ** 500 values, and steers nothing.
$ ask 'var x = 0; repeat 500 { x = x / 2 + chance(1/2) }' 'decimal 9 { print expect(x), variance(x) }' --max-states 1e4 --max-work 1e11
1.000000000 0.333333333

# In a pool, the order of the rolls may be read, or the dice may differ. Neither is swept.
$ die='fn ex(s) { var t = 0; loop { var r = uniform(1, s); t += r; if r < s { return t } } }'
> ask "$die; var p[1..2] = 0; for i in 1..2 { p[i] = ex(6) }" 'decimal 6 { print prob(p[1] > p[2]) }'
> ask "$die; var p = sorted([ex(2 * i) for i in 1..2])" 'decimal 6 { print expect(p[2]) }'
0.428571
4.533333

# Errors in runs that are far too unlikely to change a digit.
$ walk='var x = 1, t = 0; while x > 0 { x += chance(1/4) ? 1 : -1; t += 1'
> ask "$walk; assert x >= 0 }" 'decimal 3 { print expect(t) }'
> ask "$walk; assert x != 1e7 or t < 0 or chance(1/2) }" 'decimal 3 { print expect(x) }' --max-states 1e5
2.000
...
[exit 3]
$ ask 'var n = 0; while chance(1/2) { n += 1 }' '{ print expect(n given n < 0) }'
the condition after `given` is never true, so this query has no value
[exit 2]
$ ask 'var n = 0; while chance(1/2) { n += 1; while n % 2 == 0 { } }' '{ print prob(n > 0) }'
1/4
note: the process may never end...

# Lists that grow in five ways at once.
$ ask 'var a = []; loop { var r = uniform(1, 6); a = concat(a, [r]); if r == 6 { break } }' 'decimal 3 { print expect(sum(a)) }' --max-work 1e9
the states never run out
no finite mean can be proved: ...
a takes endlessly many values, ...
[exit 3]

# What needs the whole chain is refused at once.
$ ask 'var n = 0; while chance(1/2) { n += 1 }' '{ print support(n) }'
the states never run out, and `support`, `quantile` and the length of a list that varies need them all
n keeps growing: ...
[exit 3]
$ ask 'var n = 0; while choose(0, 1) and chance(1/2) { n += 1 }' '{ print max_prob(n > 2) }'
the states never run out, and the best decisions are found only among finitely many
...
[exit 3]
$ ask 'var a = []; while chance(1/2) { a = concat(a, [1]) }' '{ print prob(len(a) > 2) }' --engine general
the states never run out, and the general engine needs them all
...
[exit 3]
$ probity verify m.prob --certificate m.cert; ls m.cert 2> /dev/null
! probity: a certificate lists all states, and this process has too many
[exit 2]

# `check` and `explain` take the same route.
$ ask 'var x = 1, t = 0; while x > 0 { x += chance(1/4) ? 1 : -1; t += 1 }' 'decimal 3 tolerance 1e-6 { print expect(t) }'
> : > empty; for t in 2.0000019 2.0000021; do echo $t > out; probity check m.prob empty out | cut -d ' ' -f 1; done
> probity explain m.prob | grep -A 2 '^route'
2.000
...
route   endless: classes of states, or the likeliest ones and a bound on the rest
method  enclosures: the engine on the ... likeliest states
        the rest of a mean: a drift towards the end, and polynomial growth

# A variable that would need a class for each value is left to the chain, as is one that saves no states.
$ ask 'var x = 1; repeat 1000 { x = (x + uniform(0, 2)) % 500; observe chance(1/2) }' 'decimal 3 { print expect(x) }' > /dev/null
> probity explain m.prob | grep -c moments
0
[exit 1]
$ ask 'var x = 0, y = 0; repeat 500 { x += uniform(0, 1); y = x // 2 }; observe x % 2 == 0' 'decimal 3 { print expect(y) }'
> probity explain m.prob | grep -c moments
125.000
0
[exit 1]

# Moments come before a slice, which would list the values. a[1] + a[2] weighs the flip of turn k by
# 2 - 2^(k - 100), and the squares of those add up to 393.33...
$ ask 'var a = [0, 0]; repeat 100 { a[2] += a[1]; a[1] = a[1] / 2 + uniform(0, 1) }' 'decimal 6 { print variance(a[1] + a[2]) }' --max-work 1e8
98.333333

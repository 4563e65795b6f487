# Which printed numbers are answers, and arithmetic that only flows into them.

$ cat > bin/model <<'END' && chmod +x bin/model
> #!/bin/sh
> printf '%s\n' "$1" > m.prob && shift && probity solve m.prob "$@"
> END

# The text decides, not the input.

$ model 'read n in 1..6; output mod 998244353 { print (n + 1) / 2, n, -n }' -i 2
499122178 2 -2
$ model 'read n in 1..6; var x = uniform(1, n); output decimal 3 { print n == 1 ? 1 : prob(x == 1), n / 1 }' -i 1
1.000 1.000
$ model 'output decimal 1 { print 4 / 2, 2.0, 1e3, 4 // 2, floor(7 / 2), ceil(0.5), 7 % 2, 3.5 % 0.5, 1 / 2 < 1 }'
2.0 2.0 1000 2 3 1 1 0.0 1
$ model 'read p in 0.0..1.0, n in 0..1, e in 1e-3..1; output decimal 1 { print p, n, e }' -i '1 1 1'
1.0 1 1.0
$ model 'read v, w; output decimal 1 { print v, w }' -i '1 1/2'
1 0.5

# A power is an answer if the bounds let its exponent be negative.

$ model 'read n in 0..9, k in 0..n; output decimal 1 { print 2 ** -n, 2 ** (k - n), 2 ** (n - 1), 2 ** (n - k), 2 ** n, (-1) ** -n }' -i '1 1'
0.5 1.0 1.0 1 2 -1
$ model 'fn half(k) { return 2 ** -k }; output decimal 1 { print half(0), [2 ** (i - 1) for i in 3..1 by -1] }'
1.0 4 2 1

# Variables are followed along each path, and lists in brackets item by item.

$ model 'output decimal 1 { var t = 3; print t; t /= 3; print t; t = 2; print t; if t > 5 { t = 0.5 }; print t }'
3
1.0
2
2.0
$ model 'output decimal 1 { var t = 1; repeat 2 { print t; t /= 2 } }'
1.0
0.5
$ model 'var x = uniform(1, 2); output decimal 1 { var rows = [[k, prob(x <= k)] for k in support(x)]; print rows; for k, p in rows { print "{k}: {p}" }; print max(rows)[1] }'
1 0.5 2 1.0
1: 0.5
2: 1.0
2
$ model 'var x = uniform(1, 2) / 2; output decimal 1 { print support(x), support(2 * x // 1) }'
0.5 1.0 1 2
$ model 'fn twice(x) { return 2 * x }; fn down(n) { return n ? down(n - 1) / 2 : 1 }; output decimal 1 { print twice(1), twice(1/2), down(0) }'
2 1.0 1.0

# No fraction is made unless one is asked for. The expected values are from Python's decimals and integers.

$ model 'output decimal 20 { print sum(answer(1/i) for i in 1..100000) }'
12.09014612986342794736
$ model 'output decimal 20 { print answer((1 - 1e-6) ** 10000000) }'
0.00004539970276325220
$ model 'output mod 998244353 { print answer(3 ** 10 ** 30), binom(10 ** 18, 3) / 1, factorial(10 ** 6) / 1 }'
122371506 730192422 373341033

# The same goes for a value that is computed before the output, and for arithmetic on queries.

$ model 'read n in 1..1e6; var h = sum(1 / i for i in 1..n); var x = uniform(1, 2); output decimal 9 { print h * prob(x == 1) }' -i 1000000
7.196363361
$ model 'var x = chance(1/3); output decimal 9 { var p = prob(x), y = 0; repeat 1e6 { y = y * (1 - p / 1e6) + 1 / 1e6 }; print y }' --max-memory 20M
0.850406188

# A tie, a cancellation or a zero residue costs time and never a digit.

$ model 'output mod 7 { var a = sum(1 / i for i in 1..200), b = sum(1 / i for i in 200..1 by -1); print a == b, a < b + 2 ** -3000, a == b + 7, floor(a - b + 3), 7 * (a - b + 1) / 7 }'
1 1 0 3 1
$ model 'output decimal 3 { var big = 10 ** 500 + 1 / 3; print big - 10 ** 500, (big - 1 / 3) / 10 ** 503 / 2, (big - 1 / 3) / 10 ** 503 * 3 / 2 }'
0.333 0.000 0.002
$ model 'output { var a = [(1 + (-1) ** i * (i // 4) / 3 ** 90) * 3 ** 90 - 3 ** 90 for i in 1..9]; print sorted(a); print min(a), abs(a[5]), a[1] in [a[2]] }'
-2 -1 -1 0 0 0 1 1 2
-2 1 1
$ model 'output mod 5 { var a = [(1 + (-1) ** i * (i // 4) / 3 ** 90) * 3 ** 90 - 3 ** 90 for i in 1..9]; print sorted(a); print sorted([a[i], i] for i in 1..9)[4][2] }'
3 4 4 0 0 0 1 1 2
1
$ model 'output decimal 3 { var third = 1 / 3 ** 90; print 1 / (third * 3 ** 90 - 1) }' 2>&1
m.prob:1:51: error: division by zero: the divisor is exactly 0
    1 | output decimal 3 { var third = 1 / 3 ** 90; print 1 / (third * 3 ** 90 - 1) }
      |                                                   ^~~~~~~~~~~~~~~~~~~~~~~~~
[exit 2]

# A prelude that never ends is found to be endless in every arithmetic.

$ model 'fn f(x, n) { return n ? f(x / 3, n - 1) : x }; var kept = 1 / 3 ** 90, x = 1; loop { x = f(x, 2) }; output mod 7 { print kept }' 2> /dev/null
1

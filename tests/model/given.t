# Conditional queries.
$ cat > bin/ask <<'END' && chmod +x bin/ask
> #!/bin/sh
> printf '%s\noutput { %s }\n' "${2:-var x = uniform(1, 6), y = uniform(1, 6)}" "$1" > m.prob
> probity solve m.prob
> END
$ ask 'print prob(x == 6 given x + y > 9), expect(x given y < x), variance(x given y < x)'
1/2 14/3 14/9
$ ask 'print support(x given x + y > 9), len(support(x given false))'
4 5 6 0
$ ask 'for s in 10..12 { print prob(x == 6 given x + y == s), expect(x given x + y == s) }'
1/3 5
1/2 11/2
1 6

# It is a name elsewhere.
$ ask 'print prob(given == 2 given given > 1), given(1)' 'var given = uniform(1, 3); fn given(k) { return k }'
1/2 1

# The value is not evaluated where the condition is false.
$ ask 'print expect(2 / (x - 1) given 1 < x < 4); for k in 1..2 { print prob(2 / (x - 1) == k given x > 1) }'
3/2
1/5
1/5
$ ask 'print expect(y given x > 3)' 'var x = uniform(1, 6); if x <= 3 { stop }; var y = x + uniform(0, 1)'
11/2

# The length of a game of craps that is won, and of one that is lost, with a certificate.
$ cat > craps <<'END'
> var rolls = 1, point = dice(2, 6), won = point in [7, 11]
> if not (point in [2, 3, 7, 11, 12]) {
>     loop { var roll = dice(2, 6); rolls += 1; won = roll == point; if won or roll == 7 { break } }
> }
> END
$ ask 'print expect(rolls given won), expect(rolls given not won)' "$(cat craps)"
9858/3355 52473/13805
$ probity verify m.prob --certificate m.cert > /dev/null && probity recheck m.cert | head -n 1
9858/3355 52473/13805

# With `observe`, and where some runs never end.
$ ask 'print expect(t given x > 1)' 'var t = 0, x = uniform(1, 4); repeat x { t += chance(1/2) }; observe x < 4'
5/4
$ ask 'print prob(x == 2 given x < 4)' 'var x = uniform(1, 6); while x == 1 { }' 2> /dev/null
1/2

$ ask 'print prob(x == 6 given y > 6)'
! m.prob:2:16: error: the condition after `given` is never true, so this query has no value
!     2 | output { print prob(x == 6 given y > 6) }
!       |                ^~~~~~~~~~~~~~~~~~~~~~~~
[exit 2]
$ for query in 'abs(1 given 2)' 'max_prob(x given y)' 'prob(x given y given x)' 'prob((x given y))'; do
>   ask "print $query" 2>&1 | head -n 1
> done
m.prob:2:22: error: `given` stands only in prob, expect, variance, support and quantile, in a model without decisions
m.prob:2:27: error: `given` stands only in prob, expect, variance, support and quantile, in a model without decisions
m.prob:2:31: error: expected `,` or `)`, but found `given`; it stands once in a query, as in prob(a given b and c)
m.prob:2:24: error: expected `)`, but found `given`; it stands once in a query, as in prob(a given b and c)

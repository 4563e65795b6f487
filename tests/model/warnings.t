# A likely slip gets a warning, and keeps its meaning.
$ cat > bin/ask <<'END' && chmod +x bin/ask
> #!/bin/sh
> printf 'var a = uniform(0, 1), b = uniform(0, 1)\noutput { print %s }\n' "$1" > m.prob
> probity solve m.prob
> END
$ ask 'prob(a | b)'
3/4
! m.prob:2:23: warning: `|` is a bitwise or, not "given"; `observe` makes a query conditional, and brackets around a | b say that it is meant
!     2 | output { print prob(a | b) }
!       |                       ^
$ for query in 'prob(a == 1 | b == 1)' 'expect(a | b)' 'prob(a and not a | b)' 'prob(a in 1..1 | b)'; do
>   ask "$query" 2>&1 | grep -c warning
> done | xargs
1 1 1 1
$ ask 'prob((a | b)), prob((a | b) == 0), prob((a) or (b)), expect(abs(a | b)), 1 | 2'
3/4 1/4 3/4 3/4 3
$ echo 'var x = uniform(-1.0, 1); output { print prob(x < 0.5) }' > real.prob
$ probity solve real.prob
2/3
! real.prob:1:9: warning: uniform draws an integer, not a real number; chance(p) is true with probability p
!     1 | var x = uniform(-1.0, 1); output { print prob(x < 0.5) }
!       |         ^~~~~~~~~~~~~~~~
$ echo 'var x = uniform(1, 0.5 * 4); output { print expect(x) }' > whole.prob
$ probity solve whole.prob
3/2

# A judge takes standard error for the verdict.
$ echo 2/3 > out && probity check real.prob --protocol testlib /dev/null out
! ok 1 answer

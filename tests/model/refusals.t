# `refuse PROCESS VALUES OPTIONS` shows the place and the cause of a refusal at a limit.
$ cat > bin/refuse <<'END' && chmod +x bin/refuse
> #!/bin/sh
> printf '%s\n' "$1" "output { print $2 }" > m.prob
> shift 2
> [ $# = 0 ] && set -- --max-states 20000
> probity solve m.prob --engine general --no-reductions "$@" 2> errors
> [ $? = 3 ] && sed -n 's/.*m.prob:\([0-9:]*\) [a-z]*:/\1/p' errors
> END

# Only what grows is said to.
$ refuse 'var k = 0; while chance(1/2) { k += 1 }' 'prob(k % 2)'
2:21: k keeps growing: it has reached 9..., and line 2 keeps it in the state
$ refuse 'var k = 0; while chance(1/2) { k -= 1 }' 'prob(k % 2)'
2:21: k keeps falling: it has reached -9..., and line 2 keeps it in the state
$ refuse 'var c[1..2] = 0; while chance(1/2) { c[uniform(1, 2)] += 1 }' 'prob(c[1] > c[2])'
2:21: an item of c keeps growing: it has reached ..., and line 2 keeps it in the state
$ refuse 'var a = [0]; while chance(1/2) { a = concat(a, [1]) }' 'prob(a == [0])' --max-states 200
1:45: a keeps getting longer: it has reached 10... items, and line 1 keeps it in the state
$ refuse 'var p = 1; while chance(1/2) { p /= 2 }' 'expect(p)' --max-states 4000
1:32: p keeps getting longer: it has reached a fraction of about ... digits, and line 1 keeps it in the state
$ refuse 'var t = 0; repeat 1e9 { t += chance(1/2) }' 'expect(t)'
1:12: each turn of this loop needs states of its own
$ refuse 'var t = 0; for i in 1..1e9 { t += chance(1/2) }' 'expect(t)'
1:16: each turn of this loop needs states of its own
$ refuse 'var c[1..9] = 0; while sum(c) < 99 { var i = uniform(1, 9); c[i] = min(c[i] + 1, 11) }' 1
1:28: c takes the most values, such as [...], and line 1 keeps it in the state
$ refuse 'var x = 1; while x { x = (x * 48271 + uniform(0, 1)) % 2147483647 }' 1
1:18: x takes the most values, such as ..., and line 1 keeps it in the state
$ refuse 'var x = 0; x = uniform(1, 900); var y = uniform(1, 30), z = uniform(1, 30)' 'prob(x < y + z)'
2:21: x takes the most values, such as ..., and line 2 keeps it in the state

# A bounded variable with more values does not hide the one that grows.
$ refuse 'var x = 0, k = 0; while chance(1/2) { x = uniform(1, 200); k += 1 }' 'prob(x < k)'
2:21: x takes the most values, such as ..., and line 2 keeps it in the state
2:25: k keeps growing: it has reached ..., and line 2 keeps it in the state

# One draw, one array or one loop may be the cause.
$ refuse 'var x = uniform(1, 1e7)' 'prob(x < 5)'
1:9: this is costly even from a single state
$ refuse 'var x = chance(1/2), y = binomial(1e7, 1/3)' 'expect(x + y)'
1:26: this is costly even from a single state
$ refuse 'var t = chance(1/2), a[1..9e7] = t' 'prob(a[1])' --max-memory 50M
1:22: this is costly even from a single state
$ for threads in 1 3; do
>   refuse 'var t = uniform(1, 99); for i in 1..1e12 { t = (t + i) % 3 }' 'prob(t)' --max-work 1e6 --threads $threads
> done
1:25: this is costly even from a single state
1:25: this is costly even from a single state

# Before the first draw, in the output, and after it.
$ refuse 'var a[1..9e7] = 0' 'a[1]' --max-memory 50M
1:5: the limit is passed here
$ refuse 'var t = 0; for i in 1..1e12 { t += i }' t --max-work 1e6
1:12: the limit is passed here
$ refuse 'var t = chance(1/2)' 'prob(sum(i * t for i in 1..1e12) > 3)' --max-work 1e6
2:25: the limit is passed here
$ refuse 'var x = 1, y = 1; while x and y { x = (x + pick([1, -1])) % 100; y = (y + uniform(-1, 1)) % 50 }' \
>   'prob(x == 0)' --max-work 5e6
2:1: the limit is passed in working out these answers from ... states
1:25: x takes the most values, such as ..., and line 1 keeps it in the state

# A range is no array.
$ refuse 'var x = choose(0..1e9)' 'max_expect(x)'
1:16: this range has 1000000001 items, more than the limit of 100000000; only `for`, `in` and `len` take a longer one
$ refuse 'var x = pick(1..1e30)' 'expect(x)'
1:14: this range has 1e+30 items, more than the limit of 100000000; only `for`, `in` and `len` take a longer one

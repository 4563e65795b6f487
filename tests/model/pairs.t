# `try CODE VALUES` runs the code and prints the values, or the first line of the error.
$ cat > bin/try <<'END' && chmod +x bin/try
> #!/bin/sh
> printf '%s\n' 'var pairs = [[2, 5], [1, 9], [2, 3]], t = 0' "$1" "output { print $2 }" > m.prob
> probity solve m.prob 2> errors || sed -n '1s/.*error: //p' errors
> END

# A loop unpacks its items, in whatever it stands.
$ try 'for x, y in pairs { t += x * y }' t
25
$ try '' '[x + y for x, y in pairs if x > 1], sum(x * k for x, y in pairs for k in 1..y)'
7 5 87
$ try 'for x, y in pairs { t += uniform(x, y) }' 'expect(t), prob(t == 5)'
11 1/72
$ try 'for x, y in shuffled(pairs) { if x == 2 { t = y; break } }' 'prob(t == 5)'
1/2
$ try 'for x, y in pairs { pairs[3][2] = 100; t += y }' t
17
$ try 'for k, row in [[1, [2, 3]], [4, [5]]] { t += k * sum(row) }' t
25
$ try 'var g[1..2][0..2] = 1; for x, y, z in g { t += x + y + z }; for x, y in [] { t = 0 }' t
6
$ try 'var p = pick(pairs)' '[prob(p[1] == x) * y for x, y in support(p)]'
3 2 10/3
$ try 'var c[1..2] = 0; c[uniform(1, 2)] += 1' 'expect(sum(c[x] * y for x, y in pairs))'
17/2
$ try 'fn f(n) { return n ? sum(x * f(n - 1) + y for x, y in pairs) : 0 }' 'f(2)'
102
$ try 'for x, y, z in pairs { }' t
a list of 2 items cannot be unpacked into 3 names
$ try 'for x, y in 1..3 { }' t
a list to unpack is needed here, not 1
$ try 'for x, y in pairs { y = 0 }' t
the loop variable y is read-only
$ try '' '[x for x, x in pairs]'
x is already declared, on line 3
$ try 'for x, t in pairs { }' t
t is already declared, on line 1

# min and max agree with sorted.
$ try '' 'min(pairs), max(pairs), min([2, 3], [2], [3]), max([], [0]), max([y, x] for x, y in pairs)'
1 9 2 5 2 0 9 1
$ try 'var s = [[uniform(0, 2) / 2 for k in 1..uniform(1, 2)] for i in 1..3]' \
>   'prob(min(s) == sorted(s)[1]), prob(max(s[1], s[2], s[3]) == sorted(s)[3])'
1 1
$ try 'var best = max([uniform(1, 2), k] for k in 1..3)' 'expect(best[2])'
5/2
$ try 'var best = [0, 0]; for p in pairs { best = max(best, p) }; best[1] = 7' 'best, pairs'
7 5 2 5 1 9 2 3
$ try 'var q = [], low = [0]; q = concat(q, pairs); low = min(q)' low
1 9
$ try 'fn f(n) { return n > 3 ? [0, 0] : max(pairs[n], f(n + 1)) }' 'f(1), f(2)'
2 5 2 3
$ try 'var x = uniform(1, 3)' 'max([prob(x > k), k] for k in 0..3), min([[1], [2]], [[1], [1]])'
1 0 1 1
$ try '' 'max(pairs[1], 0)'
[2, 5] cannot be compared with 0
$ try 't = min(pairs)' t
t cannot change its number of dimensions, from 0 to 1
$ try 'var q = []; q = concat(q, pairs); t = min(q)' t
t cannot change its number of dimensions, from 0 to 1

# That check keeps nothing in the state for a value that is not used.
$ try 'var q = [], top = 0; repeat 60 { q = concat(q, [uniform(1, 2)]); top = max(q); t += 1 }' 'expect(t)'
60

# Shifts update.
$ try 't = 3; t <<= 70; t >>= 69; pairs[2][2] >>= uniform(1, 2)' 't, expect(pairs[2][2])'
6 3

# A function's variable hides a top-level one, from its declaration to the end of its block.
$ try 'fn f() { t += 1; if t { var t = t + 10; t *= 2; return t } }; var r = f()' 'r, t'
22 1
$ try 'fn f() { var s = 0; for t in 1..3 { s += t }; t = s }; f()' t
6
$ try 'fn add() { t += 1 }; fn f() { var t = uniform(1, 6); add(); return t }; var r = f() + f()' \
>   'expect(r), expect(t)'
7 2
$ try 'fn f(n) { var n = 1; return n }' 'f(2)'
n is already declared, on line 2
$ try 'fn grow() { var t = t + 1 }; grow()' t
nothing reads this t, which hides the top-level one; to change that, write the assignment with no `var`

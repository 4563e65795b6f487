# `valid MODEL TEXT...` validates each text, which is a format for printf.
$ cat > bin/valid <<'END'
> #!/bin/sh
> model=$1; shift
> for text; do printf -- "$text" | probity validate "$model"; done | sed 's/standard input, //'
> END
> cat > bin/run <<'END'
> #!/bin/sh
> printf '%s\n' "$1" > m.prob; probity solve m.prob -i "$2" 2>&1 | sed '/^ *[0-9]* |/d'
> END
> chmod +x bin/valid bin/run

# `read ... for` takes a line for each turn, and declares the arrays.
$ cat > rows.prob <<'END'
> read m in 0..3
> read l[i] in i..9, r[i] in l[i]..9 distinct, s[i] of "ab" for i in 0..m - 1
> output { print len(l), l, r, [len(w) for w in s], m ? l[0] : 0 }
> END
> probity solve rows.prob -i '2  0 5 ab  3 3 bbb'; probity solve rows.prob -i 0
2 0 3 5 3 2 3 0
0 0
$ valid rows.prob '0\n' '2\n0 5 ab\n3 3 bbb\n' '2\n0 5 ab 3 3 bbb\n' '2\n0 5 ab\n0 3 b\n' '2\n0 5 ab\n4 3 b\n' '2\n0 5 ab\n4 5 b\n' '2\n0 5 ab\n4 6 c\n' '2\n0 5 ab\n'
valid
valid
invalid: line 2: found 3 where the end of the line is expected
invalid: line 3: the value 0 of l[1] is outside 1..9
invalid: line 3: the value 3 of r[1] is outside 4..9
invalid: line 3: the value 5 of r[1] repeats, though they must be distinct
invalid: line 3: the word c of s[1] has the character 'c', which is not among "ab"
invalid: line 2: the input ends where l[1] is expected

# Ragged rows, each distinct by itself, with a length that lasts for its line.
$ run 'read k in 0..3, a[i][1..k] in 1..3 distinct for i in 1..3; output { print [sum(r) for r in a] }' '2 1 2  0  3 3 2 1'
3 0 6
$ run 'read k in 0..3, a[i][1..k] in 1..3 distinct for i in 1..2; output { }' '1 1  2 3 3'
...the value 3 of a[2][2] repeats, though they must be distinct
$ run 'read k for i in 1..2; output { print k }' '1 2'
m.prob:1:38: error: k lasts only for its line of the input; to keep each, read it with the variable of the `for` as an index

# Several loops, arrays that exist, and columns that start afresh.
$ run 'read d[i][j] in 0..9 for i in 1..2 for j in i + 1..3; output { print d[1][2], d[1][3], d[2][3] }' '4 5 6'
4 5 6
$ run 'var a[1..4] = 7; read a[i] for i in 2..3; read a[i + 1] for i in 3..3; output { print a }' '1 2 3'
7 1 2 3
$ run 'repeat 2 { read a[i] in 1..2 increasing for i in 1..2 } output { print 1 }' '1 2 1 2'
1
$ run 'read a[i + 1] for i in 1..2; output { }'
m.prob:1:6: error: unknown variable a; a `read` declares an array whose indices are just the variables of its `for`, and `var` declares any other
$ run 'read a[i] for i in 1..4 by 2; output { }'
m.prob:1:20: error: expected bounds, such as 1..n, with no step
$ run 'var x = chance(1/2); read a[i] for i in 1..2; output { }'
m.prob:1:22: error: every `read` must run before the first draw or choice

# Rows that the loops have shaped may differ in length, also under an accumulator.
$ run 'var t[1..0][1..0] = 0; read t[i][j] for i in 1..3 for j in 1..i; t[uniform(2, 3)][2] += 6; output { print expect(t[2][2]), expect(t[3][1]), expect(t[3][2]) }' '1  2 3  4 5 6'
6 4 8

# The bounds say which printed numbers are answers, as in any `read`.
$ run 'read e[i] in 0..3, f[i] in -3..3 for i in 1..1; output decimal 1 { print 2 ** e[1], 2 ** f[1] }' '1 1'
2 2.0

# `line` joins reads, also those of functions and tables, and is no scope.
$ cat > dice.prob <<'END'
> var total = 0
> fn term() { read sign[1..1] of "+-", "d", sides in 1..20; return sign[1] == '+' ? sides : -sides }
> line { read k in 0..3; repeat k { total += term() } }
> line { }
> line { read t[1..2][1..2] in 0..9; read c[i] of "a-z" for i in 1..2 }
> output { print k, total, t[2], len(c) }
> END
> probity solve dice.prob -i '2 +d8 -d3 1 2 3 4 a b'
2 5 3 4 2
$ valid dice.prob '2 +d8 -d3\n\n1 2 3 4 a b\n' '0\n\n1 2 3 4 a b\n' '2\n+d8 -d3\n\n1 2 3 4 a b\n' '1 +d8 -d3\n\n1 2 3 4 a b\n' '0\n1 2 3 4 a b\n' '0\n\n1 2\n3 4 a b\n'
valid
valid
invalid: line 1: found the end of the line where a space before sign is expected
invalid: line 1: found -d3 where the end of the line is expected
invalid: line 2: found 1 where the end of the line is expected
invalid: line 3: found the end of the line where a space before t[2][1] is expected
$ run 'cases until n == 0; line { read n in 1..3; read a[1..n] } output { print sum(a) }' '2 4 5  1 6  0'
9
6
$ run 'line { loop { read x; if x == 0 { break } } } output { print 1 }' '3 0'
1
$ run 'loop { line { read x; if x == 0 { break } } } output { }'
m.prob:1:35: error: `break` cannot leave a `line`
$ run 'fn f() { line { read x; return x } } var y = f(); output { }'
m.prob:1:25: error: `return` cannot leave a `line`
$ run 'line { read x; var y = chance(1/2) } output { }'
m.prob:1:24: error: a `line` cannot make a draw
$ run 'fn f() { read x; if x { f() } } line { f() } output { }'
m.prob:1:40: error: f is recursive, so in a `line` it cannot use `read` or `require`
$ run 'output { line { } }'
m.prob:1:10: error: the output block cannot use `read` or `require`

# `places` is a rule of the strict layout, and makes the number a decimal.
$ printf 'read p in 0..1 places 0..3, q, r places 2, k in 0.5..9 places 0\noutput decimal 1 { print p }\n' > places.prob
$ valid places.prob '1 0.50 -7.00 1\n' '0.125 0.50 1.00 1\n' '0.1250 0.50 1.00 1\n' '1/2 0.50 1.00 1\n' '1 0.5 1.00 1\n' '1 0.50 1.00 1.0\n' '1.5 0.50 1.00 1\n'
valid
valid
invalid: line 1: the value 0.1250 of p has 4 decimal places, not 0..3
invalid: line 1: the value 1/2 of p is a fraction, not a decimal
invalid: line 1: the value 0.5 of q has 1 decimal place, not 2
invalid: line 1: the value 1.0 of k is not an integer
invalid: line 1: the value 1.5 of p is outside 0..1
$ probity solve places.prob -i '1 1/3 0 1'
1.0
$ run 'read n, p places n; output { }'
m.prob:1:18: error: expected a number of places, as in `places 2` or `places 0..6`, but found `n`
$ run 'read p places 6..0; output { }'
m.prob:1:15: error: bounds rise, so these hold nothing; write 0..6
$ run 'read p places 1e9; output { }'
m.prob:1:15: error: a number of places is an integer of at most 10000, not 1e9

# Each sum_over_cases adds up all its own evaluations.
$ cat > sums.prob <<'END'
> cases in 1..9
> read n in 1..9
> require sum_over_cases(n) <= 10
> var halves = 0
> repeat n { halves = sum_over_cases(1/2) }
> var x = uniform(1, n)
> output { print halves, expect(x) }
> solver { print halves, (n + 1) / 2 }
> END
> probity solve sums.prob -i '3 1 4 5'; probity solve sums.prob -i '3 1 4 5' --engine solver --as mod:7
1/2 1
5/2 5/2
5 3
4 1
6 6
5 3
$ valid sums.prob '2\n5\n5\n' '2\n5\n6\n'
valid
invalid: ...breaks the requirement sum_over_cases(n) <= 10: the sum of n has reached 11
...
$ probity solve sums.prob -i '2 9 9' --unchecked
9/2 5
9 5
$ run 'while sum_over_cases(1) < 100000 { } output { print prob(true) }'
1
$ run 'read n; output { print sum_over_cases(n) }'
m.prob:1:24: error: the output block cannot use sum_over_cases, which belongs with the `read`s
$ run 'var x = sum_over_cases(uniform(1, 2)); output { }'
m.prob:1:9: error: every `sum_over_cases` must run before the first draw or choice

# A graph that fails a requirement is told why.
$ graph() { run "read n, m; read u[i], v[i] for i in 1..m; require $1; output { }" "$2" | sed -n 's/.*requirement //p'; }
> graph 'tree(n, u, v)' '4 3  1 2  2 3  3 1'
> graph 'tree(n, u, v)' '4 2  1 2  2 3'
> graph 'tree(n, u, v)' '2 1  1 3'
> graph 'tree(n, u, v)' '0 0'
> graph 'tree(0..n - 1, u, v)' '2 1  1 2'
> graph 'n > 0 and simple(u, v) and connected(n, u, v)' '3 3  1 2  2 3  2 1'
> graph 'n > 0 and simple(u, v) and connected(n, u, v)' '3 2  1 2  3 3'
> graph 'n > 0 and simple(u, v) and connected(n, u, v)' '4 3  1 2  2 4  4 1'
> graph 'connected(n, u, v)' '1000000000000 1  1 2'
> graph 'acyclic(n, u, v)' '4 4  1 2  2 3  3 1  3 4'
> graph 'not tree(n, u, v)' '1 0'
tree(n, u, v): edge 3, from 3 to 1, closes a cycle
tree(n, u, v): it takes 3 edges to connect 4 vertices, not 2
tree(n, u, v): edge 1, from 1 to 3, has an end outside 1..2
tree(n, u, v): a tree has at least one vertex
tree(0..n - 1, u, v): edge 1, from 1 to 2, has an end outside 0..1
simple(u, v): edge 3, from 2 to 1, joins the same vertices as edge 1
simple(u, v): edge 2, from 3 to 3, is a loop
connected(n, u, v): no path leads from vertex 1 to vertex 3
connected(n, u, v): it takes 999999999999 edges to connect 1000000000000 vertices, not 1
acyclic(n, u, v): edge 3, from 3 to 1, closes a cycle
not tree(n, u, v)
$ run 'output { print neighbours(2, [1], [3]) }' | head -1
m.prob:1:16: error: edge 1, from 1 to 3, has an end outside 1..2
$ run 'output { print simple([1], [2, 3]) }' | head -1
m.prob:1:16: error: the ends of the edges need arrays of one length, but they have 1 and 2 items
$ run 'output { print tree(2, [1], [3/2]) }' | head -1
m.prob:1:16: error: a vertex must be an integer, not 3/2
$ run 'output { print acyclic(1e12, [], []) }' | head -1
probity: m.prob:1:16: error: an array of 1000000000000 cells passes the limit of 100000000
$ run 'read n; tree(n, [], []); output { }'
m.prob:1:9: error: this value is thrown away; write `require tree(n, [], [])`

# The tests are conditions like any other: 3 of the 9 pairs of edges at vertices 2 and 3 make a tree.
$ run 'var v = [uniform(1, 3), uniform(1, 3)]; output { print prob(tree(3, [2, 3], v)) }'
1/3

# No word is reserved.
$ run 'fn tree(a) { return a + 1 } read line, places, simple; var neighbours = line; line = 2; output { print tree(line), places, simple, neighbours }' '7 8 9'
3 8 9 7

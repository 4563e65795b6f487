# `try CODE` runs a solver with work enough for 40000 steps of constant cost, but not for as many
# copies of its arrays.
$ cat > bin/try <<'END' && chmod +x bin/try
> #!/bin/sh
> printf '%s\n' 'output { print 0 }' "solver { var n = 40000, a = [], adj[1..2] = [], t = 0; $1 }" > m.prob
> probity solve m.prob --engine solver --max-work 10000000 2>&1 | head -n 1 | cut -c 1-60
> END

$ try 'for i in 1..n { a = concat(a, [i]) }; print len(a), a[n]'
40000 40000
$ try 'fn add(x) { a = concat(a, [x]) }; for i in 1..n { add(i) }; print sum(a)'
800020000
$ try 'fn push(s, x) { s = concat(s, [x]); return s }; for i in 1..n { a = push(a, i) }; print sum(a)'
800020000
$ try 'fn push(s, x) { return concat(s, [x]) }; for i in 1..n { a = push(a, i) }; print sum(a)'
800020000
$ try 'fn next() { t += 1; return t }
>     repeat n { a = concat(a, [next()]); adj[1] = concat(adj[1], [next()]) }; print a[n], adj[1][n]'
79999 80000
$ try 'for i in 1..n { for v in adj[1] { t += v; break }; adj[1] = concat(adj[1], [i]) }; print t'
39999
$ try 'for i in 1..n { var row = adj[2]; t += len(row); adj[2] = concat(adj[2], [i]) }; print t'
799980000
$ try 'fn first(s) { for x in s { return x }; return 0 }
>     for i in 1..n { t += first(adj[1]); adj[1] = concat(adj[1], [i]) }; print t'
39999
$ try 'fn go(k) { if k { for v in adj[1] { break }; adj[1] = concat(adj[1], [k]); go(k - 1) } }
>     go(n); print len(adj[1])'
40000
$ try 'fn go(k) { if k { adj[1] = concat(adj[1], [k]); for v in adj[1] { break }; go(k - 1) } }
>     go(n); print len(adj[1])'
40000
$ try 'fn go(k, s) { return k ? go(k - 1, concat(s, [k])) : s }; print len(go(n, []))'
40000
$ try 'fn add(k, s) { return k ? add(k - 1, concat(s, [k])) : s }; repeat n { a = add(1, a) }; print len(a)'
40000

# Dropping the last item.
$ try 'a = 1..n; while len(a) { t += a[len(a)]; a = a[1..len(a) - 1] }; print t'
800020000
$ try 'adj[1] = 1..n; repeat n { t += adj[1][len(adj[1])]; adj[1] = adj[1][1..len(adj[1]) - 1] }; print t'
800020000
$ try 'fn pop(s) { return [s[len(s)], s[1..len(s) - 1]] }
>     a = 1..n; var x = 0; repeat n { x, a = pop(a); t += x }; print t'
800020000
$ try 'a = 1..n; for i in 1..n { a = a[1..len(a) - 1]; a = concat(a, [i, i]) }; print len(a), a[n + 1]'
80000 2

# Changing an item of an array that has been passed to a function.
$ try 'fn at(s, i) { return i > n ? at(s, i - n) : s[i] }
>     a = 1..n; for i in 2..n { a[i] += at(a, i - 1) }; print a[n]'
800020000
$ try 'fn at(s, i) { var r = s; return r[i] }
>     adj[1] = 1..n; for i in 2..n { adj[1][i] += at(adj[1], i - 1) }; print adj[1][n]'
800020000

# A copy that is still needed stays as it was, and costs what a copy does.
$ try 'a = 1..200; var b = a; a = concat(a, [0]); var c = a; a = a[1..199]; a[1] = 7
>     print len(a), len(b), len(c), b[1], c[1]'
199 200 201 1 1
$ try 'adj[1] = 1..200; for v in adj[1] { adj[1] = concat(adj[1], [v]); adj[1][200] = 0; t += v }; print t'
20100
$ try 'a = 1..200; a[1] = 1; fn go(k, s) { if k { a[1] += 1; go(k - 1, a); t += s[1] } }; go(3, a); print t'
6
$ try 'a = 1..200; a[1] = 1; var b = concat(a, [1]); b = concat(a, b, a); print len(b), sum(b)'
601 60301
$ try 'for i in 1..n { var old = a; a = concat(a, [i]); t += len(old) }; print t'
probity: the work passes the limit of 10000000 steps (--max-

# `try CODE [OPTION...]` runs the code as a solver, and prints what it does or the error.
$ cat > bin/try <<'END' && chmod +x bin/try
> #!/bin/sh
> printf '%s\n' 'output { print 0 }' "solver { $1 }" > m.prob
> shift
> probity solve m.prob --engine solver --max-work 100000000 "$@" 2> errors ||
>     sed -n '1s/.*error: //p' errors
> END

$ try 'memo fn f(n) { return n < 2 ? n : f(n - 1) + f(n - 2) }; print f(90)'
2880067194370816120
$ try 'memo fn f(i, j) { return i * j ? (f(i - 1, j) + f(i, j - 1)) / 2 : i > 0 }
>     print f(300, 300)' --as decimal:3
0.500
$ try 'memo fn f(n) { return n ? f(n - 1) + 1 : 0 }; print f(900000), f(1500000)'
900000 1500000
$ try 'memo fn even(n) { return n ? odd(n - 1) and odd(n - 1) : true }
>     fn odd(n) { return n > 0 and even(n - 1) }
>     print even(200), even(201)'
1 0

# Keys are exact: fractions, long numbers and arrays with their bounds.
$ try 'memo fn f(x) { return x < 1 / 10 ** 30 ? 1 : f(x / 2) + f(x / 3) }; print f(1) > 2 ** 70'
1
$ try 'memo fn f(x) { return x > 3 }; print [f(x * 1 / 3) for x in [1, 22, 1, 22]]' --as mod:7
0 1 0 1
$ try 'memo fn f(a) { return a[1] }; var b[0..1] = 5; b[1] = 6; print [f(a) for a in [[5, 6], b]]'
5 6

# A result is a value like any other: changing it leaves the table alone.
$ try 'memo fn f() { return [k for k in 1..200] }
>     for i in 1..2 { var a = f(); a[1] += 1; a = concat(a, [i]); print a[1], len(a) }'
2 201
2 201

# A write to a variable that it reads, itself or through a call, empties the table.
$ try 'var k = 1, a = [1]
>     fn g() { return k * a[1] }
>     fn bump() { a[1] += 1 }
>     memo fn f(n) { return n ? f(n - 1) + g() : 0 }
>     memo fn h(n) { return n * g() }
>     for i in 1..4 { print f(3), h(3); if i == 1 { k = 2 } else if i == 2 { bump() } else { k, a = 1, [5] } }'
3 3
6 6
12 12
15 15

# It prints what it would without `memo`.
$ try 'memo fn same(x) { return x }; print same(3), same(1 / 2), same(3) % 2' --as decimal:1
3 0.5 1

$ try 'var memo = 2; memo += 1; fn memo(memo) { return memo }; print memo(memo)'
3
$ try 'var t = 0; memo fn f() { t += 1; return t }'
f is memoised, so it cannot change a top-level variable
$ try 'fn say() { print 1 }; memo fn f() { say() }'
f is memoised, so it cannot use text, `print`, `answer` or an irrational function, which belong in `output`, as this call does
$ try 'memo fn f(n) { if n { return f(n - 1) } }; print f(2)'
f returns no value here
$ try 'if 1 { memo fn f() { return 1 } }'
a function can be defined only at the top level
$ echo 'memo fn f() { return uniform(1, 2) }; output { }' > m.prob
$ probity solve m.prob 2>&1 | head -n 1
m.prob:1:22: error: f is memoised, so it cannot make a draw

# In a process and in a query, each state has its own variables.
$ cat > m.prob <<'END'
> read a[1..2] in 1..9
> var x = 1
> memo fn f(n) { return n < 2 ? x : f(n - 1) + f(n - 2) }
> memo fn g(n) { return n + x }
> var t = f(5) / a[1]
> repeat 2 { x = uniform(1, 2); t += f(60) % 7 + g(0) }
> output { print expect(t), expect(f(60)), expect(g(1)) }
> END
$ probity solve m.prob -i '3 4'
35/3 7514192345883/2 5/2

# The prelude is run again for each arithmetic, and starts with empty tables each time.
$ cat > m.prob <<'END'
> var k = 3
> memo fn f(n) { return n ? f(n - 1) + k : 0 }
> var early = 1 / 2 + f(1)
> k = 4
> output decimal f(1) { print early, f(1) }
> END
$ probity solve m.prob
3.5000 4

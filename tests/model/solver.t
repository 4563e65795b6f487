# `try PROCESS SOLVER` runs the solver alone on the input `3 4`, and prints what it does or the error.
$ cat > bin/try <<'END' && chmod +x bin/try
> #!/bin/sh
> printf '%s\n' 'read n in 1..9, m in 1..9' "$1" 'output { print 0 }' "solver { $2 }" > m.prob
> probity solve m.prob --engine solver -i '3 4' 2> errors || sed -n '1s/.*error: //p' errors
> END

# It starts after the last top-level statement that reads or requires.
$ try 'n += 10' 'print n, m'
3 4
$ try 'var k = n * m; n += 10; if n > 0 { require k > 1 }; k = 0' 'k += 1; print n, k'
13 13
$ try 'fn demand() { require n > 1 }; n += 1; demand(); n += 1' 'print n'
4
$ try 'assert false' 'print n'
3
$ try 'require n > m' 'print n'
input breaks the requirement n > m

# The names that come later are free, and are not the solver's.
$ try 'var t = uniform(1, n)' 'var t = [1, 2]; print t'
1 2
$ try 'var t = 1' 'print t'
t is declared on line 2, but the solver starts where the input ends; declare it before the last `read` or `require`, or again in the solver
$ try 'var t = 1; fn f() { return t }' 'var t = 2; print f()'
this call's t is declared on line 2, but the solver starts where the input ends; declare it before the last `read` or `require`
$ try '' 'var n = 1'
n is already declared, on line 1

# Its functions see and change its variables. It may call the process's, or hide them.
$ try '' 'var t = 0; add(2); add(5); print t, n; fn add(k) { t += k; n *= 2 }'
7 12
$ try 'fn area() { return n * m }' 'n = 10; print area()'
40
$ try 'fn f() { return 1 }; fn g() { return f() }' 'fn f() { return 2 }; print f(), g()'
2 1
$ try '' 'fn say(k) { if k { say(k - 1); print "{k} of {n}" } }; say(2)'
1 of 3
2 of 3
$ try '' 'fn f() { return t }; print f(); var t = 1'
f uses t, which is not declared until line 4
$ try '' 'fn f() { }; fn f() { }'
the function f is already defined, on line 4
$ try 'var t = f()' 'fn f() { return 1 }'
unknown function f
$ try '' 'for k in 1..n { print k; if k == 2 { stop } }; print 0'
1
2

# Nothing in it is random, and it asks nothing.
$ try '' 'print uniform(1, n)'
a solver cannot make a draw
$ try 'fn roll() { return uniform(1, 6) }' 'print roll()'
a solver cannot make a draw, as this call does
$ try '' 'print choose(1, 2)'
a solver cannot make a choice
$ try '' 'observe n > 1'
a solver cannot use `observe`
$ try '' 'read k in 1..2'
a solver cannot use `read` or `require`
$ try '' 'require n > 1'
a solver cannot use `read` or `require`
$ try '' 'print prob(n > 1)'
a solver cannot ask a query, which belongs in `output`
$ try '' 'return 1'
`return` stands in no function; `stop` ends the process
$ try '' 'assert n > m'
the assertion n > m fails
$ try '' 'print 1 / (n / 7 - 3 / 7)'
division by zero: 1 is divided by 0

# There is one, and it comes last. Anywhere else `solver` is a name.
$ try 'solver { }' ''
a model has one solver, which follows its `output` block
$ try '' '} solver {'
expected nothing after the solver, but found `solver`
$ try '' 'if n {'
expected the `}` that ends the solver, but found the end of the file
$ try 'var solver = 2; fn solver(k) { return k + solver }; require solver > 0; solver += 1' \
>     'solver += 5; if solver { print solver(1) }'
8

# Each case has its own run, and the format is that of `output`.
$ cat > m.prob <<'END'
> cases in 1..5
> read n in 1..9
> var roll = uniform(1, n)
> output decimal n { print "Case {case}: {expect(roll)}" }
> solver { var half = n / 2; n = 0; print "Case {case}: {half + 1 / 2}" }
> END
$ probity solve m.prob -i '2  1 4'
Case 1: 1.0
Case 2: 2.5000

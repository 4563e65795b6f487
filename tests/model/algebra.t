# `try CODE [OPTION...]` runs the code as a solver, and prints what it does or the error.
$ cat > bin/try <<'END' && chmod +x bin/try
> #!/bin/sh
> printf '%s\n' 'output { print 0 }' "solver { $1 }" > m.prob
> shift
> probity solve m.prob --engine solver "$@" 2> errors || sed -n '1s/.*error: //p' errors
> END

# A convolution starts at the sum of the first indices.
$ try 'var a[0..2] = 1; var c = convolve(a, a); print c, c[0], c[4]'
1 2 3 2 1 1 1
$ try 'var die = [1 / 6 for face in 1..6]; print convolve(die, die)[7], len(convolve(die, []))'
1/6 0
$ try 'var a[-3..-2] = 1; print convolve(a, [5])[0]'
index 0 is outside the bounds -2..-1
$ try 'var a[2 ** 61..2 ** 61] = 1; print convolve(a, a)'
the indices of this convolution pass the limit of 2 ** 62

# A product has the rows of its left side and the columns of its right. A list may be on either.
$ try 'var a[0..1][3..4] = 1, b[1..2][5..7] = 2; print matmul(a, b)[0][7], matmul(a, [1, 2])[0]'
4 3
$ try 'var b[1..2][5..7] = 2; print matmul([1, 2], b)[7], matmul([1, 10], [[1, 2], [3, 4]])'
6 31 42
$ try 'print matmul([[1, 2], [3, 4]], [1, 10]), matmul([[], []], []), len(matmul([], [[1]]))'
21 43 0 0 0

$ try 'var f = [[1, 1], [1, 0]]; print matpow(f, 90)[1][2], matpow(f, 0), matpow(f, -3)'
2880067194370816120 1 0 0 1 -1 2 2 -3
$ try 'print answer(matpow([[1, 1], [1, 0]], 10 ** 18)[1][2])' --as mod:1000000007
209783453
$ try 'print matpow([[0, -1], [1, 0]], 10 ** 100 + 1), matpow([[1, 1], [0, 1]], 10 ** 30)[1][2]'
0 -1 1 0 1000000000000000000000000000000
$ try 'print matpow([[1 / 2, 1 / 2], [1 / 4, 3 / 4]], 10 ** 18)[1]' --as decimal:12
0.333333333333 0.666666666667

# The unknowns have the indices of the columns.
$ try 'var a[1..2][0..1] = 1; a[1][0] = 3; var x = linsolve(a, [1, 2]); print x[0], x[1]'
-1/2 5/2
$ try 'print linsolve([[0, 2], [4, 0]], [[1, 0], [0, 1]]), len(linsolve([], []))'
0 1/4 1/2 0 0

# A pivot or a determinant that is 0 only as a residue costs no digit.
$ try 'print linsolve([[7, 0], [0, 1]], [14, 1]), linsolve([[1, 1], [1, 8]], [2, 9])' --as mod:7
2 1 1 1
$ try 'print linsolve([[2, 3], [3, 4]], [1, 0])' --as mod:6
2 3
$ try 'print convolve([1, 1 / 7], [7, 49])[2..3]' --as mod:7
0 1

# A singular matrix is an error in every arithmetic.
$ for form in fraction mod mod:6 decimal:5 double; do
>     try 'print linsolve([[i / 3 + j for j in 1..9] for i in 1..9], 1..9)' --as $form
> done | uniq -c
      5 the matrix is singular, so the system has no solution or many
$ cut -d ' ' -f 1 errors | head -n 1
m.prob:2:16:
$ try 'print matpow([[1, 2], [2, 4]], -1)'
the matrix is singular, so it has no negative powers

# Ties and floors of results are settled.
$ try 'var h = [[1 / (i + j) for j in 1..12] for i in 1..12]
>     var x = linsolve(h, matmul(h, 1..12))
>     print count(x[i] == i for i in 1..12), floor(x[12])' --as decimal:3
12 12

$ try 'print convolve([[1]], [1])'
a list of numbers is needed here, not the array [[1]]
$ try 'print matmul([1, 2], [3, 4])'
matmul needs a matrix, but these are two lists of numbers
$ try 'print matmul([[1, 2]], [[1, 2]])'
matmul needs as many columns on the left as rows on the right, not 2 and 1
$ try 'print matmul([[1, 2], [3]], [1, 2])'
matmul needs rows of one length, but they have 2 and 1 items
$ try 'print matpow([[1, 2]], 2)'
matpow needs a square matrix, not one of 1 by 2
$ try 'print matpow([1, 2], 2)'
a square matrix is needed here, not the array [1, 2]
$ try 'print matpow([[1]], 1 / 2)'
an exponent must be an integer, not 1/2
$ try 'print linsolve([[1]], [1, 2])'
linsolve has 1 equation, but a right side of 2
$ try 'print linsolve([[[1]]], [1])'
a number is needed here, not the array [1]
$ try 'print convolve(1, [1])'
an array is needed here, not 1

# What is out of reach is refused before it is begun.
$ try 'var a[1..20000][1..1] = 1, b[1..1][1..20000] = 1; print len(matmul(a, b))'
an array of 400000000 cells passes the limit of 100000000
$ try 'print matpow([[1, 1], [1, 0]], 10 ** 18)'; cut -c 1-39 errors | head -n 1
probity: the exact power of this matrix
$ try 'var a[1..400][1..400] = 1 / 3; print matmul(a, a)[1][1]' --as mod --max-work 1000000
$ cut -c 1-26 errors | head -n 1
probity: the residue needs

# A function of one's own wins.
$ try 'fn convolve(a) { return a + 1 }; print convolve(1)'
2

# They work in a process, in a query and on answers, and a certificate follows them.
$ cat > m.prob <<'END'
> var step = [[1, 1], [0, 2]], v = [1, 0]
> repeat 2 { v = matmul(v, matpow(step, uniform(0, 1))) }
> output {
>     var p = prob(v[2] == 0), q = prob(v[2] == 1)
>     print expect(convolve(v, v)[4]), linsolve([[p + p - q, 1], [q, p]], [1, 1]), convolve([p, q], [q, 1])
> }
> END
$ probity solve m.prob
11/4 3/2 1 1/8 1/2 1/2
$ probity verify m.prob --certificate m.cert > /dev/null && probity recheck m.cert | head -n 1
11/4 3/2 1 1/8 1/2 1/2

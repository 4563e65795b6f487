# An operand keeps its value while a later one changes the variable, also if a draw follows.
$ cat > m.prob <<END && probity solve m.prob
> var x = 1, y = 0, z = 0
> fn f() { x = 5; return 0 }
> y, z = x, f() + uniform(1, 2)
> output { print expect(y), x }
> END
1 5
$ cat > m.prob <<END && probity solve m.prob
> var x = 1, turns = 0
> fn f() { x = 5; return 0 }
> for i in 1..x by f() + uniform(1, 2) { turns += 1 }
> output { print expect(turns) }
> END
1
$ cat > m.prob <<END && probity solve m.prob
> var x = 1
> fn f() { x = 5; return 0 }
> var n = len(i for i in 1..x by f() + uniform(1, 2))
> output { print expect(n) }
> END
1
$ cat > m.prob <<END && probity solve m.prob
> var x = 1, a = [10, 20], i = 1
> fn bump() { x += 1; a[1] += 1; return x }
> fn second() { i = 2; return 7 }
> var sum = x + bump() * x, cell = a[bump() - 2]
> x += bump()
> a[i] = second()
> output { print sum, cell, x, a }
> END
5 11 8 13 7

# The cells of a total stay apart when `read` gives its rows unequal lengths.
$ cat > m.prob <<END && probity solve m.prob -i "0 0 0 0"
> var g[1..2][1..0] = 0
> read g[1][1..3]
> read g[2][1..1]
> g[1][2] += chance(1/2)
> output { print expect(g[1][2]), expect(g[2][1]) }
> END
1/2 0
$ cat > m.prob <<END && probity solve m.prob -i "aaa a"
> var g[1..2][1..1] = 0
> for i in 1..2 { read g[i] of "a" }
> g[1][2] += chance(1/2)
> output { print expect(g[1][2]), expect(g[2][1]) }
> END
195/2 97

# Draws with one outcome count as work.
$ cat > m.prob <<END && probity solve m.prob --max-work 1e6
> var x = sum(uniform(1, 1) for i in 1..1e15)
> output { print prob(x * x > 3) }
> END
! probity: the work passes the limit of 1000000 steps (--max-work raises it)
! m.prob:1:13: note: this is costly even from a single state
!     1 | var x = sum(uniform(1, 1) for i in 1..1e15)
!       |             ^~~~~~~~~~~~~~~~~~~~~~~~~~~~~~
[exit 3]

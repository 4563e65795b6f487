# `try CODE VALUES` runs the code after two dice, x and y, and prints the values. Of a
# refusal it shows the column and the message.
$ cat > bin/try <<'END' && chmod +x bin/try
> #!/bin/sh
> printf '%s\n' 'read n in 0..9, s[1..2] of "01"; var x = uniform(1, 6), y = uniform(1, 6)' "$1" \
>   "output { print $2 }" > m.prob
> probity solve m.prob -i '4 01' 2> errors && exit
> [ $? = 2 ] && sed -n 's/.*m.prob:[0-9]*:\([0-9]*\): error:/refused at \1:/p' errors
> END

# All of a model's misreadings are shown at once, in the order of the text.
$ cat > many.prob <<'END'
> var x = uniform(0.0, 1.0), t = 0
> for i in 6..1 { t += i }
> output { print prob(x > 3 & t > 3) }
> END
$ probity solve many.prob
! many.prob:1:9: error: uniform draws integers, not real numbers; write chance(p) for an event with probability p, or bounds with no decimal point
!     1 | var x = uniform(0.0, 1.0), t = 0
!       |         ^~~~~~~~~~~~~~~~~
! many.prob:2:10: error: a range rises, so this one is empty; write `6..1 by -1` to count down, or `by 1` if it is meant
!     2 | for i in 6..1 { t += i }
!       |          ^~~~
! many.prob:3:27: error: `&` binds tighter than a comparison, so this takes the bits of (3 & t); write `and`, or those brackets if they are meant
!     3 | output { print prob(x > 3 & t > 3) }
!       |                           ^
[exit 2]

# Every command refuses them.
$ echo 0 > out
$ for command in verify explain validate 'gen --out tests'; do
>   probity $command many.prob 2>&1 | grep -c error:
> done | xargs
3 3 3 3

# Bitwise operators between conditions
$ try '' 'prob(x > 3 & y > 3)'
refused at 27: `&` binds tighter than a comparison, so this takes the bits of (3 & y); write `and`, or those brackets if they are meant
$ try 'var e = x == 1 | y == 1' 'prob(e)'
refused at 16: `|` binds tighter than a comparison, so this takes the bits of (1 | y); write `or`, or those brackets if they are meant
$ try 'var e = x > 3 xor y > 3' 'prob(e)'
refused at 15: `xor` binds tighter than a comparison, so this takes the bits of (3 xor y); write each side in brackets, as in (a) xor (b), or those brackets if they are meant
$ try 'var even = y % 2 == 0, e = x > 3 & even' 'prob(e)'
refused at 34: `&` binds tighter than a comparison, so this takes the bits of (3 & even); write `and`, or those brackets if they are meant
$ try 'var even = y % 2 == 0, e = even & x > 3' 'prob(e)'
refused at 33: `&` binds tighter than a comparison, so this takes the bits of (even & x); write `and`, or those brackets if they are meant
$ try 'var e = x in 1..2 & y > 3' 'prob(e)'
refused at 23: expected `and`, since `in` does not chain with comparisons, but found `>`
$ try 'var e = x > 3 & y in 1..2' 'prob(e)'
refused at 19: expected `and`, since `in` does not chain with comparisons, but found the reserved word `in`
$ try 'var e = x == 1 | 2' 'prob(e)'
refused at 16: `|` is a bitwise or; write `x in [1, 2]`, or (1 | 2) if bits are meant
$ try 'var a = x > 3, b = y > 3, e = not a & b' 'prob(e)'
refused at 37: `&` binds tighter than `not`, so this takes the bits of (a & b); write `and`, or those brackets if they are meant
$ try '' 'prob(x == 6 | x + y > 9)'
refused at 28: `|` is a bitwise or; write `given` for a condition, or `or` for either event; if bits are meant, write (6 | x + y)
$ try '' 'expect(x | y)'
refused at 25: `|` is a bitwise or; write `given` for a condition, or `or` for either event; if bits are meant, write (x | y)
$ try '' 'prob(x > 1 and y | x)'
refused at 33: `|` is a bitwise or; write `given` for a condition, or `or` for either event; if bits are meant, write (y | x)
$ try '' 'prob((x > 3) & (y > 3)), prob(x & 1 == 1), prob(x >> 1 & 1 == 1), prob(x & y == x & 3)'
1/4 1/2 1/2 7/18
$ try '' 'prob(((x == 1) | (x == 2))), expect((x | 1)), prob((x | y) == 1), 1 | 2, prob(0 < (x & 3) < 3)'
1/3 4 1/36 3 2/3

# Values in place of conditions
$ try '' 'prob(x == 1 or 2)'
refused at 28: 2 alone is a condition, which compares it with nothing; write `x in [1, 2]`, or a comparison on each side
$ try '' 'prob(x != 1 and 2)'
refused at 28: 2 alone is a condition, which compares it with nothing; write `not (x in [1, 2])`, or a comparison on each side
$ try '' 'prob(x or y == 6)'
refused at 23: x alone is a condition, and `or` gives only true or false; write a comparison on each side, or a list as in `x in [1, 2]`
$ try '' 'prob(x == (1 or 2))'
refused at 29: 2 alone is a condition, and `or` gives only true or false; write a comparison on each side, or a list as in `x in [1, 2]`
$ try '' 'prob(x != 1 or x != 2)'
refused at 28: x always differs from one of the two; write `and`
$ try '' 'prob(!x == 3)'
refused at 21: `!` binds tighter than a comparison; write `not` in its place, or (!x) if that is meant
$ try 'if 0.3 { x = 0 }' 'expect(x)'
refused at 4: any number but 0 is true; write chance(0.3) for an event with this probability
$ try 'if uniform(1, 2) { x = 0 }' 'expect(x)'
refused at 4: this draw is never 0, so it is always true; compare it with a value, or write chance(p)
$ try 'var z = 1 + (x > 3) ? 2 : 0' 'expect(z)'
refused at 11: all of `1 + (x > 3)` is the condition of `?`; write `1 + ((x > 3) ? a : b)`
$ try '' 'prob(x == 1 or n), prob(x == 1 or x % 2), prob(x == 1 or false), prob(x != 1 or y != 2)'
1 1/2 1/6 35/36

# Comparisons that chain
$ try '' 'expect(x == 6 + y == 6)'
refused at 30: comparisons chain, as in 1 <= x <= n; to use one as a value, write it in brackets, as in (x == 6)
$ try '' 'prob(x > 3 == y > 3)'
refused at 27: comparisons chain, as in 1 <= x <= n; to use one as a value, write it in brackets, as in (x > 3)
$ try '' 'prob(x != y != n)'
refused at 28: a != b != c does not compare a with c; write `a != b and b != c`, and `and a != c` if all must differ
$ try '' 'prob(x == y == 6), prob(1 < x + 1 < 4), prob(x < 3 < y), prob(x != 1 != y)'
1/36 1/3 1/6 25/36

# Conditions in place of values, in built-ins
$ try '' 'prob(x) == 6'
refused at 21: this is never 0, so it is always true; write a comparison inside the query, or `expect` for a mean
$ try '' 'prob(any([x, y]) == 6)'
refused at 21: this is true or false, not an item; write the comparison inside, as in any(v == 6 for v in s)
$ try '' 'expect(len(v == 6 for v in [x, y]))'
refused at 23: len counts the false items too; write `count`
$ try '' 'count(i for i in 0..n if i % 2 == 0)'
refused at 16: count leaves out the item 0; write `len` to count every item, or count(i % 2 == 0 for i in 0..n)
$ try '' 'prob(abs(x - y < 2))'
refused at 21: the comparison is inside abs( ); write abs(x - y) before it
$ try '' 'prob(true), prob(1), prob(x - 1), any([n]) == 1, count(i for i in 0..n if i > 1), len(i for i in 0..n if i < 2)'
1 1 5/6 1 3 2

# Grouping
$ try '' 'n % 1e9+7'
refused at 20: `%` binds tighter than `+`; write (1e9 + 7)
$ try '' 'n % 10 ** 9 + 7'
refused at 20: `%` binds tighter than `+`; write (10 ** 9 + 7)
$ try '' 'n % 2**31-1'
refused at 20: `%` binds tighter than `-`; write (2**31 - 1)
$ try '' 'n % (10e9 + 7)'
refused at 21: 10e9 is ten times 10 ** 9; write 1e9 + 7
$ try '' '5/6 ** n'
refused at 16: this is read as (6 ** n), which is applied first; write (5/6)
$ try '' 'n / 1/6'
refused at 20: this is read as (n / 1), which is applied first; write (1/6)
$ try '' 'n ** 1/2'
refused at 21: this raises to the power 1 and then divides; the only root is `sqrt`, which is for answers
$ try '' '1<<n - 1'
refused at 16: this is read as (n - 1), which is applied first; write (1<<n)
$ try '' '-1 ** n'
refused at 16: this is read as (1 ** n), which is applied first; write (-1)
$ try '' 'n+1 % 5'
refused at 16: this is read as (1 % 5), which is applied first; write (n+1)
$ try '' '1 / 2*n'
refused at 20: this is read as (1 / 2), which is applied first; write (2*n)
$ try '' 'n % 10 + 7, n % 1e9 + 1, 1/2 ** n, 1/2 * n, n+1/2, n + 1 / 2, n*(n+1) / 2, -2 ** n, 1 << n - 1'
11 5 1/16 2 9/2 9/2 10 -16 8

# Comments
$ try 'var p = 0.5 // 1/2' p
refused at 13: `//` divides and rounds down, and a comment starts with `#`; if a division is meant, write floor(a / b)
$ try 'var p = 1/3 // 0.33' p
refused at 13: `//` divides and rounds down, and a comment starts with `#`; if a division is meant, write floor(a / b)
$ try 'var z = 6  // n' z
refused at 12: `//` divides and rounds down, and a comment starts with `#`; if a division is meant, write floor(a / b)
$ try 'var z = 0 // n' z
refused at 11: `//` divides and rounds down, and a comment starts with `#`; if a division is meant, write floor(a / b)
$ try 'var z = uniform(1, 6) // 1-6' 'expect(z)'
refused at 23: `//` divides and rounds down, and a comment starts with `#`; if a division is meant, write floor(a / b)
$ try 'var a = n // 2, b = 7 // 2, c = 100 // n, d = 7.5 // 2, e = uniform(1, 6) // 2' 'a, b, c, d, expect(e)'
2 3 25 3 3/2

# Signs
$ try 'var z = 0; z =+ x' 'expect(z)'
refused at 14: this assigns a value with a sign; write `+=`, or a space after `=`
$ try 'var z = 0; z =- x' 'expect(z)'
refused at 14: this assigns a value with a sign; write `-=`, or a space after `=`
$ try 'var z = ++x' 'expect(z)'
refused at 9: `++` is two signs, and changes no variable; write `+= 1` in a statement of its own
$ try 'var z = 50% + n' z
refused at 11: `%` is a remainder; for a percentage write `/ 100`
$ try 'var z = 0; z =-1; z = -z; z = z - -n' 'expect(z), n--1'
5 5

# Ranges
$ try '' 'prob(x in 1...3)'
refused at 27: a range has two dots; write 1..3
$ try '' 'prob(x in 1...n)'
refused at 27: a range has two dots; write 1..n
$ try '' 'prob(x in 1…3)'
refused at 27: a range has two dots; write 1..3
$ try '' 'sum(6..1)'
refused at 20: a range rises, so this one is empty; write `6..1 by -1` to count down, or `by 1` if it is meant
$ try '' 'sum(i for i in n..1)'
refused at 31: a range rises, so this one is empty; write `n..1 by -1` to count down, or `by 1` if it is meant
$ try 'for i in n..2 { x += i }' 'expect(x)'
refused at 10: a range rises, so this one is empty; write `n..2 by -1` to count down, or `by 1` if it is meant
$ try 'for i in 1..6 by -1 { x += i }' 'expect(x)'
refused at 10: a range starts at its first number, so this one is empty; write 6..1 by -1
$ try 'for i in 1..n by -1 { x += i }' 'expect(x)'
refused at 10: a range starts at its first number, so this one is empty; write n..1 by -1
$ try '' 'len(1..3 by -1), prob(x in y..2), expect(sum(i for i in x..2)), n % 10000 + 7'
0 1/12 5/6 11
$ try 'var a[6..1] = 0' a
refused at 7: bounds rise, so these hold nothing; write 1..6
$ try '' 's[1..-1]'
refused at 18: an index does not count from the end, so this slice is empty; write its bound with len( )
$ try '' 'prob(x / 6 in 0.0..1.0)'
refused at 30: a range goes in steps of 1, and is no interval; write a step with `by`, or test `0.0 <= x <= 1.0`
$ try '' 'prob(x / 6 in 1/4..3/4)'
refused at 30: a range goes in steps of 1, and is no interval; write a step with `by`, or test `1/4 <= x <= 3/4`
$ try 'var z = pick([1–6])' 'expect(z)'
refused at 16: this dash subtracts; write 1..6 for a range, with no [ ] around it, or 1 - 6 with a minus sign
$ try 'var z = pick([1-6])' 'expect(z)'
refused at 16: this dash subtracts; write 1..6 for a range, with no [ ] around it, or 1 - 6 with a minus sign
$ try 'var none[1..0] = 0' 'len(none), sum(3..2), sum(6..1 by -1), sum(6..1 by 1), sum(5..n), sum(n..3), n–1, sum(0..1 by 0.5)'
0 0 21 0 0 0 3 3/2

# Draws
$ try 'var z = uniform(0.0, 1.0)' 'expect(z)'
refused at 9: uniform draws integers, not real numbers; write chance(p) for an event with probability p, or bounds with no decimal point
$ try 'var top = 1.0, z = uniform(-1, top)' 'expect(z)'
refused at 20: uniform draws integers, not real numbers; write chance(p) for an event with probability p, or bounds with no decimal point
$ try 'var z = uniform(0, 1) < 0.3' 'prob(z)'
refused at 9: uniform draws integers, so this is 0 or 1; write chance(0.3) for an event with that probability
$ try 'var z = pick(1..3, [0.3, 0.3, 0.3])' 'expect(z)'
refused at 20: these chances add up to 0.9, not 1; correct them, with fractions such as 1/3 for rounded ones, or write whole numbers for proportions
$ try 'var w = [[1/2, 1/2], [1/2, 2/3]], z = pick(1..2, w[x % 2 + 1])' 'expect(z)'
refused at 22: these chances add up to 7/6, not 1; correct them, with fractions such as 1/3 for rounded ones, or write whole numbers for proportions
$ try 'var a[1..3] = uniform(1, 6)' 'expect(a[1])'
refused at 15: this is drawn once and copied to every cell; for a draw per cell, write `var a = [uniform(1, 6) for i in 1..3]`; for one draw for all, write `var v = uniform(1, 6)` first and fill it with v
$ try 'fn die() { return uniform(1, 6) }; var a[0..1][0..1] = die()' 'expect(a[1][1])'
refused at 56: this is drawn once and copied to every cell; for a draw per cell, fill it with 0 and assign each cell in a loop; for one draw for all, write `var v = die()` first and fill it with v
$ try 'var a = uniform(1, 0.5 * 4), b = uniform(1, 1e1), c = pick(1..2, [0.25, 0.75])' 'expect(a), expect(b), expect(c)'
3/2 11/2 7/4
$ try 'var a = pick(1..2, [1, 3]), b = pick(1..2, [1/2, 3/2]), c[1..3] = x' 'expect(a), expect(b), prob(c[1] == c[2])'
7/4 7/4 1

# Work that is thrown away
$ try 'var a = [3, 1, 2]; shuffled(a)' a
refused at 20: this value is thrown away, and a stays as it is; write `a = shuffled(a)`
$ try 'var a = [3, 1, 2]; sorted(a)' a
refused at 20: this value is thrown away, and a stays as it is; write `a = sorted(a)`
$ try 'var a = [1]; concat(a, [2])' a
refused at 14: this value is thrown away, and a stays as it is; write `a = concat(a, [2])`
$ try 'uniform(1, 6)' n
refused at 1: this value is thrown away; write `var x = uniform(1, 6)` to keep it
$ try 'fn twice(v) { return 2 * v }; twice(n)' n
refused at 31: this value is thrown away; write `var x = twice(n)` to keep it
$ try 'fn hit(h) { h[1] -= 1; return h }; var hp = [2]; hit(hp)' hp
refused at 50: this value is thrown away, and hp stays as it is; write `hp = hit(hp)`
$ try 'x > 3 ? y : 0' n
refused at 1: this value is thrown away; write `if`, and assign with `=`
$ try 'fn hit(h) { h[1] -= 1 }; var hp = [2]; hit(hp)' hp
refused at 13: nothing reads this change, since an array or a number is passed as a copy; write `return h` and assign the result, or change a top-level variable
$ try 'fn swap(a, b) { a, b = b, a }; swap(x, y)' n
refused at 17: nothing reads this change, since an array or a number is passed as a copy; write `return a` and assign the result, or change a top-level variable
$ try 'fn clear(a) { for i in 1..len(a) { if a[i] > 0 { a[i] = 0 } } }; clear(s)' n
refused at 50: nothing reads this change, since an array or a number is passed as a copy; write `return a` and assign the result, or change a top-level variable
$ try 'var g = [[0]]; if n { var row = g[1]; row[1] = 1 }' g
refused at 39: nothing reads this change, since row is a copy; write `g[1] = row` afterwards, or change g[1] itself
$ try 'fn drop(h) { h[1] -= 1; return h }; fn last(h) { h[1] = 0; return sum(h) }' 'drop([2]), last([2, 3])'
1 3
$ try 'fn bits(v) { var c = 0; while v { v //= 2; c += 1 }; return c }' 'bits(n)'
3
$ try 'var t = 0; fn add(v) { t += v; return t }; add(x); x > 3 and add(1)' 'expect(t)'
4

# Characters
$ try '' 's[1] == 1'
refused at 24: s[1] is a character, so it is compared by its code; write '1'
$ try '' "s[1] == '2'"
refused at 24: s[1] is never '2'; write a character of its alphabet, "01", in single quotes
$ try '' 's[1] in [0, 1]'
refused at 25: s[1] is a character, so it is compared by its code; write '0'
refused at 28: s[1] is a character, so it is compared by its code; write '1'
$ try '' "prob(x == '1')"
refused at 26: '1' is the code 49, which x never is; write the number with no quotes
$ try '' 'prob(s[x % 2 + 1] == x)'
refused at 37: s[x % 2 + 1] is a character, so it is compared by its code; write characters in single quotes, or `c - '0'` for the value of a digit c
$ try '' 's[1] ? 1 : 0'
refused at 16: every character is true, even '0'; compare it with one, as in `c == '1'`
$ try '' 'sum(s)'
refused at 20: a character counts as its code, 48 for '0'; write `c - '0'` for the value of a digit c
$ try '' "s[2] == '1', s[2] == 49, s[2] - '0' == 1, sum(c - '0' for c in s), s[1] in ['0', '2'], s[1] < s[2]"
1 1 1 1 1 1

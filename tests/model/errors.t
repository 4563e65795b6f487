# `model TEXT OPTION...` solves the text, and shows the first line of an error.
$ cat > bin/model <<'END' && chmod +x bin/model
> #!/bin/sh
> printf '%s\n' "$1" > m.prob && shift && probity solve m.prob "$@" 2> errors && exit
> status=$? && head -n 1 errors && exit $status
> END

# Syntax
$ model 'var x = 1'
m.prob:1:10: error: expected an `output` block, but found the end of the file
[exit 2]
$ model 'output { } var x = 1'
m.prob:1:12: error: expected a `solver` block or nothing after the `output` block, but found the reserved word `var`
[exit 2]
$ model 'if 1 {
> output { }'
m.prob:1:6: error: this brace is never closed
[exit 2]
$ model 'var x; output { }'
m.prob:1:6: error: expected `=` and a first value, but found `;`
[exit 2]
$ model 'var if = 1; output { }'
m.prob:1:5: error: expected a name, but found the reserved word `if`
[exit 2]
$ model 'var x = 2 ^ 3; output { }'
m.prob:1:11: error: expected the end of the statement, but found `^`; a power is `**`, and exclusive or is `xor`
[exit 2]
$ model 'var x = 1; if x = 1 { }; output { }'
m.prob:1:17: error: expected `{`, but found `=`; equality is tested with `==`
[exit 2]
$ model 'var x = 1; x + 1; output { }'
m.prob:1:12: error: this value is not used; a statement is an assignment, a call, or starts with a keyword
[exit 2]
$ model 'whlie 1 { }; output { }'
m.prob:1:1: error: whlie starts no statement; did you mean `while`?
[exit 2]
$ model 'var x = 1, y = 2; x, y = 1, 2, 3; output { }'
m.prob:1:26: error: 3 values cannot be assigned to 2 names
[exit 2]
$ model 'fn f() { return 1 }; f() = 2; output { }'
m.prob:1:22: error: only a variable or an element of an array can be assigned to
[exit 2]
$ model 'if 1 { fn f() { } }; output { }'
m.prob:1:8: error: a function can be defined only at the top level
[exit 2]
$ model 'var a = [1..3]; output { }'
m.prob:1:9: error: a range in brackets is a likely slip; write the range alone, or [i for i in 1..3] for its list
[exit 2]
$ model 'var a[1..9 by 2] = 0; output { }'
m.prob:1:7: error: expected bounds, such as 1..n, with no step
[exit 2]
$ model 'var x = 1 < 2 in 1..3; output { }'
m.prob:1:15: error: expected `and`, since `in` does not chain with comparisons, but found the reserved word `in`
[exit 2]
$ model "var x = 'ab'; output { }"
m.prob:1:9: error: single quotes hold one character; text stands in double quotes
[exit 2]
$ model 'var x = 1e; output { }'
m.prob:1:9: error: 1e is not a number
[exit 2]
$ model 'output { print "a }'
m.prob:1:16: error: this text has no closing quote
[exit 2]
$ model 'output { print "a}" }'
m.prob:1:18: error: a closing brace in text is written }}
[exit 2]
$ model 'output { print "\q" }'
m.prob:1:17: error: unknown escape; there are \n, \t, \", \' and \\
[exit 2]
$ model 'output fraction { }'
m.prob:1:8: error: expected `mod`, `decimal`, `significant`, `scientific` or `{`, but found `fraction`
[exit 2]
$ model 'output decimal 2 ties down { }'
m.prob:1:23: error: expected `up` or `even`, but found `down`
[exit 2]

# Habits from other languages
$ model 'int x = 1; output { }'
m.prob:1:1: error: int starts no statement; `var` declares a variable, of any type
[exit 2]
$ model 'if 1 { } elif 2 { }; output { }'
m.prob:1:10: error: elif starts no statement; write `else if`
[exit 2]
$ model 'for (i = 0; i < 3; i++) { }; output { }'
m.prob:1:5: error: expected a name, as in `for i in 1..n` or `for x, y in pairs`, but found `(`
[exit 2]
$ model 'for i in range(3) { }; output { }'
m.prob:1:10: error: unknown function range; a range is written 1..n, and includes both ends
[exit 2]
$ model 'var x = choice([1, 2]); output { }'
m.prob:1:9: error: unknown function choice; pick(s) draws an item, ...
[exit 2]
$ model 'var x = pick(1,2,3); output { }'
m.prob:1:9: error: pick takes at most 2 arguments, not 3; a list of items stands in [ ]
[exit 2]
$ model 'var x = 2d6; output { }'
m.prob:1:9: error: 2d6 is not a number; dice are written like dice(2, 6), or uniform(1, 6) for one
[exit 2]
$ model 'var a = [1, 2]; output { print a[1:2] }'
m.prob:1:35: error: expected `]`, but found `:`; a slice is written a[l..r], and includes both ends
[exit 2]
$ model 'output { print 1 not in [2] }'
m.prob:1:18: error: ... but found the reserved word `not`; write `not (x in s)`
[exit 2]
$ model 'var x = chance(1/2); output { prob(x) }'
m.prob:1:31: error: this query's value is not used; `print` shows it
[exit 2]
$ model 'fn range(n) { return n }; var int = 1; int += range(2); output { print int }'
3

# Names
$ model 'var count = 1; output { print cuont }'
m.prob:1:31: error: unknown variable cuont; did you mean count?
[exit 2]
$ model 'var x = unifrom(1, 2); output { }'
m.prob:1:9: error: unknown function unifrom; did you mean uniform?
[exit 2]
$ model 'if 1 { var x = 1 }; output { print x }'
m.prob:1:36: error: unknown variable x; `var` declares one, for the rest of its block
[exit 2]
$ model 'var x = 1; if 1 { var x = 2 }; output { }'
m.prob:1:23: error: x is already declared, on line 1
[exit 2]
$ model 'fn f() { }; fn f() { }; output { }'
m.prob:1:16: error: the function f is already defined, on line 1
[exit 2]
$ model 'var a = [1]; output { print a(1) }'
m.prob:1:29: error: a is a variable, not a function; an index stands in [ ]
[exit 2]
$ model 'var x = max; output { }'
m.prob:1:9: error: max is a function, and no variable has that name
[exit 2]
$ model 'var x = sum(1, 2); output { }'
m.prob:1:9: error: sum takes 1 argument, not 2; a list of items stands in [ ]
[exit 2]
$ model 'fn f(a) { }; f(); output { }'
m.prob:1:14: error: f takes 1 argument, not 0
[exit 2]
$ model 'for i in 1..2 { i = 1 }; output { }'
m.prob:1:17: error: the loop variable i is read-only
[exit 2]
$ model 'break; output { }'
m.prob:1:1: error: `break` stands in no loop
[exit 2]
$ model 'return 1; output { }'
m.prob:1:1: error: `return` stands in no function; `stop` ends the process
[exit 2]
$ model 'var x = f(); var y = 1; fn f() { return y }; output { }'
m.prob:1:9: error: f uses y, which is not declared until line 1
[exit 2]

# What may stand where
$ model 'var x = uniform(1, 2); read n; output { }'
m.prob:1:24: error: every `read` must run before the first draw or choice
[exit 2]
$ model 'repeat 2 { require 1; var x = chance(1/2) }; output { }'
m.prob:1:12: error: every `require` must run before the first draw or choice
[exit 2]
$ model 'fn f(n) { return n ? f(n - 1) + uniform(1, 2) : 0 }; output { }'
m.prob:1:33: error: f is recursive, so it cannot make a draw
[exit 2]
$ model 'output { print uniform(1, 2) }'
m.prob:1:16: error: the output block cannot make a draw
[exit 2]
$ model 'var x = 1; fn f() { x = 2 }; output { f() }'
m.prob:1:39: error: the output block cannot change a top-level variable, as this call does
[exit 2]
$ model 'var p = prob(true); output { }'
m.prob:1:9: error: the process cannot ask a query, which belongs in `output`
[exit 2]
$ model 'print 1; output { }'
m.prob:1:1: error: the process cannot use text, `print`, `answer` or an irrational function, which belong in `output`
[exit 2]
$ model 'var x = uniform(1, 2); output { print x }'
m.prob:1:39: error: x depends on chance, so the output can use it only inside a query such as prob( ) or expect( )
[exit 2]
$ model 'var x = uniform(1, 2); output { print prob(x > expect(x)) }'
m.prob:1:48: error: queries do not nest; keep the inner one in a variable first
[exit 2]
$ model 'var a = [k for k in 1..uniform(1, 2)]; output { print len(a) }'
m.prob:1:55: error: this depends on chance, so the output can use it only inside a query
[exit 2]
$ model 'var x = choose(1, 2); output { print prob(x == 1) }'
m.prob:1:38: error: a model with decisions must use max_prob or min_prob, not prob
[exit 2]
$ model 'var x = choose(1, 2); observe x == 1; output { }'
m.prob:1:23: error: a model with decisions cannot use `observe`
[exit 2]
$ model 'var x = uniform(1, 2) == choose(1, 2); output { }'
m.prob:1:26: error: this statement evaluates a draw before a decision, which would see it; decide first, or draw in a statement of its own if that is meant
[exit 2]
$ model 'var x = sum(choose(0, 1) * chance(1/2) for k in 1..2); output { }'
m.prob:1:13: error: this statement evaluates a draw before a decision, which would see it; decide first, or draw in a statement of its own if that is meant
[exit 2]
$ model 'cases until n == 0; var n = 1; output { }'
m.prob:1:13: error: this is tested after the first `read` at the top level, but there is none
[exit 2]

# Values
$ model 'var x = 1; x = [1]; output { }'
m.prob:1:12: error: x cannot change its number of dimensions, from 0 to 1
[exit 2]
$ model 'fn id(v) { return v ? [v] : v }; var x = 0; x = id(1); output { }'
m.prob:1:45: error: x cannot change its number of dimensions, from 0 to 1
[exit 2]
$ model 'var a = [1, 2]; output { print a[3] }'
m.prob:1:32: error: index 3 is outside the bounds 1..2
[exit 2]
$ model 'var a = [1, 2]; output { print a[1/2] }'
m.prob:1:32: error: an index must be an integer, not 1/2
[exit 2]
$ model 'var a = [1, 2]; output { print a[2..3] }'
m.prob:1:32: error: index 3 is outside the bounds 1..2
[exit 2]
$ model 'var a = 1; output { print a[1] }'
m.prob:1:27: error: an array is needed here, not 1
[exit 2]
$ model 'output { print [1] + 1 }'
m.prob:1:16: error: a number is needed here, not the array [1]
[exit 2]
$ model 'output { print [1] < 1 }'
m.prob:1:16: error: [1] cannot be compared with 1
[exit 2]
$ model 'var x, y = [1, 2, 3]; output { }'
m.prob:1:5: error: a list of 3 items cannot be unpacked into 2 names
[exit 2]
$ model 'output { print 1 / 0 }'
m.prob:1:16: error: division by zero: 1 is divided by 0
[exit 2]
$ model 'output { print 1 % 0 }'
m.prob:1:16: error: division by zero: 1 is divided by 0
[exit 2]
$ model 'output { print 0 ** -1 }'
m.prob:1:16: error: division by zero: 0 ** -1
[exit 2]
$ model 'output { print 2 ** (1/2) }'
m.prob:1:16: error: an exponent must be an integer, not 1/2
[exit 2]
$ model 'output { print 1/2 & 1 }'
m.prob:1:16: error: an integer is needed here, not 1/2
[exit 2]
$ model 'output { print 1 << -1 }'
m.prob:1:16: error: the length of a shift must not be negative, but is -1
[exit 2]
$ model 'output { print factorial(-1) }'
m.prob:1:16: error: the argument of factorial must not be negative, but is -1
[exit 2]
$ model 'output { print min([]) }'
m.prob:1:16: error: min of an empty sequence
[exit 2]
$ model 'output { print max(k for k in 1..0) }'
m.prob:1:16: error: max of an empty sequence
[exit 2]
$ model 'output { print 1..2 by 0 }'
m.prob:1:16: error: the step of a range is 0
[exit 2]
$ model 'repeat 1/2 { }; output { }'
m.prob:1:1: error: the number of turns must be an integer, not 1/2
[exit 2]
$ model 'fn f() { }; output { print f() }'
m.prob:1:28: error: f returns no value here
[exit 2]

# Draws
$ model 'var x = uniform(2, 1); output { print expect(x) }'
m.prob:1:9: error: uniform has nothing to draw from: 2..1 is empty
[exit 2]
$ model 'var x = uniform(1, 3/2); output { print expect(x) }'
m.prob:1:9: error: an integer is needed here, not 3/2
[exit 2]
$ model 'var x = chance(3/2); output { print prob(x) }'
m.prob:1:9: error: the probability 3/2 is outside 0..1
[exit 2]
$ model 'var x = binomial(2, -1); output { print prob(x) }'
m.prob:1:9: error: the probability -1 is outside 0..1
[exit 2]
$ model 'var x = dice(-1, 6); output { print prob(x) }'
m.prob:1:9: error: the number of trials must not be negative, but is -1
[exit 2]
$ model 'var x = dice(1, 0); output { print expect(x) }'
m.prob:1:9: error: a die needs at least 1 side, not 0
[exit 2]
$ model 'var x = pick([]); output { print expect(x) }'
m.prob:1:9: error: pick has nothing to pick from: the sequence is empty
[exit 2]
$ model 'var x = pick([1, 2], [1]); output { print expect(x) }'
m.prob:1:9: error: pick needs a weight for each item, but has 1 for 2
[exit 2]
$ model 'var x = pick([1, 2], [0, 0]); output { print expect(x) }'
m.prob:1:9: error: the weights of pick are all 0
[exit 2]
$ model 'var x = pick([1, 2], [2, -1]); output { print expect(x) }'
m.prob:1:9: error: the weight -1 is negative
[exit 2]
$ model 'var x = sample([1, 2], 3); output { print expect(x[1]) }'
m.prob:1:9: error: a sample of 3 cannot be drawn from 2 items
[exit 2]
$ model 'for x in sample([1, 2], 3) { }; output { }'
m.prob:1:10: error: a sample of 3 cannot be drawn from 2 items
[exit 2]
$ model 'var x = choose(1..0); output { print max_prob(x) }'
m.prob:1:9: error: choose has nothing to pick from: the sequence is empty
[exit 2]

# Queries and formats
$ model 'var x = uniform(1, 2); observe x > 2; output { print prob(true) }'
probity: m.prob:1:32: error: `observe` discards every run, so no query has a value
[exit 2]
$ model 'var x = uniform(1, 2); while x == 1 { }; output { print expect(x) }'
probity: m.prob:1:57: error: the process may never end, and a mean or a variance needs every run to end, even with `given`; prob(true) is the probability that it ends
[exit 2]
$ model 'if chance(1/2) { stop }; var x = uniform(1, 2); output { print expect(x) }'
m.prob:1:64: error: this reads x, but some run stops before it is declared
[exit 2]
$ model 'var x = uniform(1, 2); output { print 1 / prob(x > 2) }'
m.prob:1:39: error: division by zero: the divisor is exactly 0
[exit 2]
$ model 'var x = chance(1/2); output mod 6 { print prob(x) }'
probity: 1/2 has no residue: its reduced denominator shares a factor with the modulus 6 (both are multiples of 2); use another modulus, --as fraction or --as decimal
[exit 2]
$ model 'output mod 1 { }'
m.prob:1:12: error: the modulus must be an integer of 2 or more, not 1
[exit 2]
$ model 'output significant 0 { }'
m.prob:1:20: error: the number of digits must be at least 1, not 0
[exit 2]
$ model 'output decimal 2 tolerance 0 { }'
m.prob:1:16: error: the tolerance must be above 0, not 0
[exit 2]

# Input
$ model 'read n in 1..3; output { }' -i 4
probity: input, line 1: the value 4 of n is outside 1..3
[exit 2]
$ model 'read n in 1..3; output { }' -i 1.5
probity: input, line 1: the value 1.5 of n is not an integer
[exit 2]
$ model 'read n in 1..1e9; output { }' -i 1e9
probity: input, line 1: the value 1e9 of n has an exponent; an integer is written in digits
[exit 2]
$ model 'read n, k; output { }' -i 1
probity: input, line 1: the input ends where k is expected
[exit 2]
$ model 'read n; output { }' -i "1 2"
probity: input, line 1: the value 2 is left over; the problem reads nothing more
[exit 2]
$ model 'read a[1..2] distinct; output { }' -i "1 1"
probity: input, line 1: the value 1 of a[2] repeats, though they must be distinct
[exit 2]
$ model 'read a[1..2] increasing; output { }' -i "2 1"
probity: input, line 1: the value 1 of a[2] is not above 2, though they must be increasing
[exit 2]
$ model 'read s[1..2] of "ab"; output { }' -i ac
probity: input, line 1: the word ac of s has the character 'c', which is not among "ab"
[exit 2]
$ model 'read s[1..2] of "ab"; output { }' -i aba
probity: input, line 1: the word aba of s has 3 characters, not 2
[exit 2]
$ model 'read "n =", n; output { }' -i "m = 1"
probity: input, line 1: the text "n =" is expected, but m is found
[exit 2]
$ model 'read n; require n > 1; output { }' -i 1
probity: m.prob:1:17: error: input breaks the requirement n > 1
[exit 2]
$ model 'cases in 1..2; read n; output { }' -i "3 1 1 1"
probity: input, line 1: the value 3 of the number of cases is outside 1..2
[exit 2]

# In full, an error shows its place, the values there, and a shortest way to it.
$ cat > way.prob <<END && probity solve way.prob
> var a = [1, 2, 3], i = 0
> while chance(1/2) {
>     i += uniform(1, 2)
>     a[i] = 0
> }
> output { print prob(a[1]) }
> END
! way.prob:4:5: error: index 4 is outside the bounds 1..3
!     4 |     a[i] = 0
!       |     ^~~~
!   with i = 4
!   after these draws:
!     line 2: chance(1/2) gives true
!     line 3: uniform(1, 2) gives 2
!     line 2: chance(1/2) gives true
!     line 3: uniform(1, 2) gives 2
[exit 2]

# A wide draw is split into blocks, and still shows as one draw with its own value.
$ cat > wide.prob <<END && probity solve wide.prob -i "1 5"
> cases until eof
> read n
> var x = 1000 * chance(1/2)
> x -= uniform(1, 100 * n)
> assert x != 700
> output { }
> END
! wide.prob:5:8: error: the assertion x != 700 fails in some run
!     5 | assert x != 700
!       |        ^~~~~~~~
!   with x = 700
!   after these draws:
!     line 3: chance(1/2) gives true
!     line 4: uniform(1, 100 * n) gives 300
!   in case 2
[exit 2]

# Text is printed as it stands, so it must be UTF-8. A comment need not be.
$ printf '# caf\351\noutput { print "caf\351" }\n' > latin.prob && probity solve latin.prob
! latin.prob:2:20: error: this text is not UTF-8; save the model in that encoding
! ...
[exit 2]

# Operators and brackets from other languages
$ model 'var x = 0
> x++
> output { }'
m.prob:2:4: error: expected a value, but found the end of the line; write `+= 1` or `-= 1`
[exit 2]
$ model 'var x = 1; x **= 2; output { }'
m.prob:1:16: error: expected a value, but found `=`; this operator has no short assignment
[exit 2]
$ model 'var a = []; a.append(1); output { }'
m.prob:1:14: error: expected an assignment, but found `.`; there are no methods, and a = concat(a, [x]) adds an item
[exit 2]
$ model 'var a = []; a += [1]; output { }'
m.prob:1:13: error: a is an array, and arithmetic needs a number; concat joins arrays
[exit 2]
$ model 'var x = 1 if 1 else 2; output { }'
m.prob:1:11: error: expected the end of the statement, but found the reserved word `if`; a conditional value is written `c ? x : y`
[exit 2]
$ model 'var a = [[1, 2]]; output { print a[1, 1] }'
m.prob:1:37: error: expected `]`, but found `,`; each index has its own brackets, as in a[i][j]
[exit 2]
$ model 'output { print(1, 2) }'
m.prob:1:17: error: expected `)`, but found `,`; a list stands in [ ], and `print` takes no brackets
[exit 2]

# A loop that never ends and never draws leaves no final value in what it, or later code, assigns.
$ try() { printf 'var x = 2, fixed = 7\n%s\noutput { print %s }\n' "$1" "$2" > loop.prob; probity solve loop.prob 2>&1 | tail -n ${3-9} | head -n 1; }
> try 'loop { x = -x }' x
> try 'loop { x *= x }' '"{x}"'
> try 'loop { x = -x; var k = 0; while k < 3 { k += 1 } }' 'x > 0'
> try 'fn flip(n) { x = -x; if n { flip(n - 1) } }; loop { flip(2) }' x
> try 'while x == 2 { }; x = 3' x
> try 'loop { x = -x }' 'fixed, prob(x == 2)' 1
> try 'x = 5; var y = 0; while y < 9 { y = y < 0 ? uniform(1, 9) : 1 - y }' 'x, prob(true)' 1
loop.prob:3:...: error: this uses a variable ... which waits on a loop that never ends
loop.prob:3:...: error: this uses a variable ... which waits on a loop that never ends
loop.prob:3:...: error: this uses a variable ... which waits on a loop that never ends
loop.prob:3:...: error: this uses a variable ... which waits on a loop that never ends
loop.prob:3:...: error: this uses a variable ... which waits on a loop that never ends
7 0
5 0

# Right solutions pass.
$ cat > variant <<'END'
> problem=$1; sed "$2" examples/solutions/$problem.c > solution.c; shift 2
> cc -o solution solution.c && probity stress $problem "$@" -- ./solution
> END
$ echo --set max1=0..30 --set hp1=0..30 --set max2=0..30 --set hp2=0..30 > small
$ sh variant race '' --set W=1..30 --set A=1..50 --set B=1..50 --count 100
passed: 100 inputs
$ sh variant duel '' $(cat small) --count 100
passed: 100 inputs
$ sh variant frenzy '' --set n=1..4 --count 100
passed: 100 inputs

# The classic slips: the inverse as (M - 1) / A,
$ sh variant race 's|power(a, M - 2)|(M - 1) / a|' --set W=1..100
wrong answer: case 1, token 1: expected 1, found 998244352; it is the negative of the answer
--- input, from test 1
1 0 0 1 1
--- expected
1
--- output
998244352
--- to reproduce
probity stress race -i '1 0 0 1 1' -- ./solution
[exit 1]

# 32-bit overflow,
$ sh variant race 's|a \* b % M|(uint32_t)(a * b) % M|' --set W=1..100 | sed -n 3p
1 0 0 2 1

# the forgotten round of two misses,
$ sh variant duel 's|(max2 + 1) - 1|(max2 + 1)|' $(cat small) | sed -n 3p
1 1 0 1

# a draw counted as a win, also where both begin alive,
$ sh variant duel 's|if (hp1 <= 0)|if (hp1 <= 0 \&\& hp2 > 0)|' $(cat small) | sed -n 3p
0 0 0 0
$ probity stress duel $(cat small) --set hp1=1..30 --set hp2=1..30 -- ./solution | sed -n 3p
1 1 1 1

# and damage that is not simultaneous. The printed command shows the same failure again.
$ sh variant frenzy 's|-= attack\[j\]|-= health[j] > 0 ? attack[j] : 0|' --set n=1..5 > report
[exit 1]
$ cat report
wrong answer: case 1, token 1: expected 0.000000000000, found 0.500000000000; ...
--- input, ...from test ...
2
1 1
1 1
--- expected
0.000000000000
0.000000000000
--- output
0.500000000000
0.500000000000
--- to reproduce
probity stress frenzy -i '2
1 1
1 1' -- ./solution
$ sed '1,/to reproduce/d' report | sh | diff report - | grep '^[<>]'
< --- input, ...from test ...
> --- input, from -i

# Of given inputs the shortest that fails is shrunk.
$ echo 4 9 9 8 8 7 7 6 6 > long.in; echo 3 0 5 20 11 13 7 > short.in; echo 1 1 1 > fine.in
$ probity stress frenzy long.in short.in fine.in -- ./solution | sed -n 2,5p
--- input, shrunk from short.in
2
1 1
1 1
$ probity stress frenzy fine.in --json -- ./solution
{
  "version": 1,
  "accepted": true,
  "verdict": "accepted",
  "message": "passed: 1 input",
  "passed": 1,
  "replaced": 0,
  "failure": null
}

# Crashes, time-outs and floods are told apart, and each is shrunk as its own kind.
$ printf 'read n in 0..1e9\noutput { print n }\n' > echo.prob
$ probity stress echo.prob -- sh -c 'read n; [ $n -lt 1234 ] || { echo "it'\''s big" >&2; exit 3; }; echo $n'
crash: exit status 3
--- input, shrunk from test ...
1234
--- expected
1234
--- output: none
--- standard error
it's big
--- to reproduce
probity stress echo.prob -i 1234 -- sh -c 'read n; [ $n -lt 1234 ] || { echo "it'\''s big" >&2; exit 3; }; echo $n'
[exit 1]
$ probity stress echo.prob -i 900 -- sh -c 'read n; [ $n -lt 70 ] || kill -SEGV $$; echo wrong' | head -n 3
crash: killed by signal 11 (...)
--- input, shrunk from -i
70
$ probity stress echo.prob -i 0 --time-limit 0.1 -- sleep 100 | head -n 1
time limit exceeded: still running after 0.1 s (--time-limit raises it)
$ probity stress echo.prob --output-limit 1K -- yes
output limit exceeded: more than 1 KB of output
--- input, from test 1
0
--- expected
0
--- output, the first 20 of 512 lines
...
probity stress echo.prob -i 0 --output-limit 1K -- yes
[exit 1]
$ probity stress echo.prob -- printf 'a\033[2Jb' | sed -n 7p
a\x1b[2Jb

# No shell reads the command.
$ probity stress echo.prob -- echo '$((0))' | sed -n 7p
$((0))
$ probity stress echo.prob -- 'cat -u'
! probity: cannot run 'cat -u': ...; no shell reads the command, so give its words apart
[exit 2]
$ probity stress echo.prob -- solution
! probity: cannot run 'solution': ...; did you mean ./solution?
[exit 2]
$ probity stress echo.prob
! probity: the command to run is missing; it goes after --, as in -- ./solution
[exit 2]

# An input that has no answer is not the solution's fault, and it never sees one.
$ printf 'read n in 1..9\nvar x = uniform(1, n)\noutput mod 7 { print prob(x == 1) }\n' > one.prob
$ probity stress one.prob -- sh -c 'tee -a seen | probity solve one.prob' && sort seen | tr -d '\n' && echo
! probity: note: 1 of the inputs gave way to others, first '7': 1/7 has no residue...
passed: 8 inputs
12345689
$ probity stress one.prob --set n=7 -- false
! probity: no generated input can be used; the first is '7': 1/7 has no residue...
[exit 2]
$ probity stress one.prob -i 7 -- false
! probity: 1/7 has no residue...
!   in input
[exit 2]
$ probity stress one.prob -i 10 -- false
! probity: input, line 1: ...
[exit 2]
$ probity stress one.prob -i 10 --unchecked -- echo 0 | sed -n 2,3p
--- input, from -i; a smaller one may fail too
10

# The form and the tolerance may be overridden.
$ probity stress one.prob -i 3 --as decimal --absolute 0.01 -- echo 0.33
passed: 1 input

# An error before the first draw is the model's fault, and no reason to skip the input.
$ printf 'read n in 1..100\nvar w[1..50] = 1\nvar x = w[n] + uniform(1, 6)\noutput { print expect(x) }\n' > short.prob
$ for call in 'stress short.prob -- echo 9/2' 'audit short.prob' 'gen short.prob --out short'; do
>   probity $call 2> errors; echo $? $(grep -c -e '^short.prob:3:' -e "on the input '" errors); done
2 2
2 2
2 2

# Sizes climb beyond the inputs that are quick to solve. This solution overflows from n = 1024.
$ cat > majority.prob <<'END'
> read n in 1..200000
> var heads = 0
> repeat n { heads += uniform(0, 1) }
> output decimal 9 tolerance 1e-6 { print prob(2 * heads > n) }
> END
$ cat > majority.awk <<'END'
> { ways = 1; for (k = 0; 2 * k < $1; k++) { sum += ways; ways *= ($1 - k) / (k + 1) }
>   printf "%.9f", sum / 2 ^ $1 }
> END
$ probity stress majority.prob --count 40 -- awk -f majority.awk | sed -n 3p
1024
$ probity audit majority.prob --count 10 --search 0 -- awk -f majority.awk > report
[exit 1]

# The verdict says how far they came.
$ echo '{ p = 1; for (k = 2; k <= $1; k += 2) p *= 1 - 1 / k; printf "%.9f", (1 - p * (1 - $1 % 2)) / 2 }' > right.awk
$ probity stress majority.prob --count 10 --max-work 1e6 -- awk -f right.awk 2> notes
passed: ... inputs, with n up to ... of 200000
$ probity audit majority.prob --count 10 --max-work 1e6 --search 0 -- awk -f right.awk | tr -d '\n' | tr -s ' '; echo
...meets the tolerance on every answer that it gives, with n up to ... of 200000; ...

# A failure is reported though the time runs out while it is shrunk.
$ probity stress echo.prob -i 900 --timeout 2 --time-limit 100 -- sh -c 'read n; [ $n = 900 ] || sleep 100' > report
! probity: note: shrinking ends early: ...--timeout...
! ...
[exit 1]
$ sed -n 2,3p report
--- input, from -i; a smaller one may fail too
900

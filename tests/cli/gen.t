# The corners come first, and a seed's inputs never change.
$ probity gen duel --count 6 --out d --set hp1=0..50 --set hp2=0..50 && cat d/*.in
6 tests in d
0 0 0 0
1000000 50 1000000 50
34 34 34 34
23 4 27 1
1000000 8 999543 50
846914 50 1000000 11
$ ls d | tr '\n' ' '; echo
01.ans 01.in 02.ans 02.in 03.ans 03.in 04.ans 04.in 05.ans 05.in 06.ans 06.in manifest.json 
$ for f in d/*.in; do probity solve duel $f --as decimal:15 | cmp - ${f%in}ans && probity validate duel $f; done | uniq -c
      6 valid

# Nothing is overwritten without --force.
$ echo mine > d/03.ans; probity gen duel --count 3 --seed 2 --out d
! probity: 'd/01.in' exists; --force overwrites it
[exit 2]
$ rm d/01.* d/02.* d/03.in; probity gen duel --count 3 --out d; cat d/03.ans; ls d | head -n 1
! probity: 'd/03.ans' exists; --force overwrites it
mine
03.ans
$ probity gen duel --count 1 --out d
! probity: 'd/manifest.json' exists; --force overwrites it
[exit 2]
$ probity gen duel --count 3 --set hp1=0 --out d --force && cat d/03.ans
3 tests in d
0.000000000000000

# Layouts
$ for layout in oj kattis polygon; do
>   probity gen frenzy --count 2 --set n=2 --layout $layout --out $layout; done
2 tests in oj
2 tests in kattis
2 tests in polygon
$ find oj kattis/data polygon/tests -type f ! -name '*.yaml' | LC_ALL=C sort
kattis/data/sample/01.ans
kattis/data/sample/01.in
kattis/data/secret/02.ans
kattis/data/secret/02.in
oj/.manifest.json
oj/01.in
oj/01.out
oj/02.in
oj/02.out
polygon/tests/01
polygon/tests/01.a
polygon/tests/02
polygon/tests/02.a
$ for layout in plain polygon; do
>   probity gen race --set W=1..9 --count 100 --layout $layout --out many-$layout; done
> ls many-plain/001.in many-polygon/tests/01 many-polygon/tests/100
100 tests in many-plain
100 tests in many-polygon
many-plain/001.in
many-polygon/tests/01
many-polygon/tests/100

# Answer files have six digits beyond the tolerance.
$ printf 'read a, b\nvar x = uniform(0, 1)\noutput decimal 4 tolerance 1e-6 { print 2 * prob(x == 1) * a / b }\n' > ratio.prob
$ answer() { probity gen ratio.prob --out digits --force -i "$@" > /dev/null && cat digits/01.ans; }
> answer '999999 1000000'
> answer '1 3' --absolute 0.05
> answer '1 300000' --relative 1e-2
> answer '200 3' --as significant:2 --absolute 1e-3
> answer '1 3' --as double --tolerance 1e-14
> answer '1 3' --as decimal:20 --tolerance 1e-3
> answer '1 8' --absolute 0
> answer '1 3' --as decimal:2
> answer '1 3' --as fraction --tolerance 1e-3
0.999999000000
0.33333333
0.0000033333333
66.666666667
0.33333333333333333333
0.33333333333333333333
0.1250
0.33
1/3

# Given inputs keep their names, and get the strict layout.
$ mkdir own; printf '\357\273\2772  7 3\r\n3 3' > own/board.txt; printf '1\n1 1\n' > own/alone.in
$ probity gen frenzy own/* --as fraction --out given && cat given/board.in given/board.ans given/alone.ans
2 tests in given
2
7 3
3 3
0
0
1
$ probity gen frenzy own/alone.in --out own && cat own/alone.ans
1 test in own
1.000000000000000
$ echo 1 2 1 2 | probity gen duel - --as mod --out piped && cat piped/01.in piped/01.ans
1 test in piped
1 2 1 2
295776105
$ probity gen duel -i '01 2 1 2' --out odd && cat odd/01.in
! probity: note: a test does not pass validate: input, line 1: ...
1 test in odd
01 2 1 2
$ probity gen frenzy own/alone.in given/alone.in --out twice
! probity: 'own/alone.in' and 'given/alone.in' would give tests of one name; rename one
[exit 2]
$ echo 15 > own/wrong.in; probity gen frenzy own/alone.in own/wrong.in --out refused; echo $?; ls -A refused
! probity: own/wrong.in, line 1: ...15...
2
$ probity gen duel -i '6 1000 6 1000' --as fraction --max-work 1000 --out refused
! probity: ...(--max-work raises it)...
!   in input
[exit 3]

# An input with no answer in the form, or a built-in's past a limit, is replaced.
$ printf 'read n in 1..40\nvar x = uniform(1, n)\noutput mod 7 { print prob(x == 1) }\n' > one.prob
$ probity gen ./one.prob --set n=1..7 --count 3 --out r && cat r/*.in
! probity: note: test 02 replaces '7': ...
! probity: note: the tests stay below the maximum, with n up to 6 of 7
3 tests in r
1
6
4
$ probity gen race --count 2 --max-work 1e4 --set x=0 --set y=0 --out s --json 2> /dev/null | grep -A 5 replaced
  "replaced": [
    {
      "name": "02",
      "input": "10000000 0 0 1000000 1000000\n",
      "reason": "work"
    },
$ probity gen ./one.prob --set n=6..7 --out few && ls few
! probity: note: test 02 is left out after '7': ...
! probity: note: only 2 different inputs were found
! probity: note: the tests stay below the maximum, with n up to 6 of 7
1 test in few
01.ans
01.in
manifest.json
$ probity gen ./one.prob --set n=14 --out none
! probity: no generated input can be used; the first is '14': ...
[exit 2]
$ probity gen ./one.prob --set n=31..40 --max-states 30 --no-reductions --out none
! probity: the tests cannot reach the model's maximum: ...(--max-states raises it)
! ...
!   on the input '40'
! No --set is found that makes them small enough.
! For the full size, add a `solver` block to the model, or name a reference solution after --.
[exit 3]

# Memory and time depend on the machine, so they end the run, and no test is left.
$ probity gen duel --set max1=1 --max-memory 1M --out none; echo $?; ls -A none
! probity: ...(--max-memory raises it)...
!   on the input '...'
3
$ probity gen frenzy --count 1e5 --max-work 1e15 --max-states 1e9 --timeout 0.2 --out slow
! probity: no answer within the limit of 0.2 s (--timeout raises it)...
! ...
[exit 3]

# So does a fault in the model.
$ printf 'read n in 0..3\noutput { print 1 / (3 - n) }\n' > faulty.prob
$ probity gen ./faulty.prob --out none 2>&1 | tail -n 1; ls -A none
  on the input '3'

# A requirement that sampling cannot meet
$ printf 'read a, b in 1..1e9\nrequire a * b == 999962000357\noutput { print a }\n' > rare.prob
$ probity gen ./rare.prob --out rare
! probity: sampling finds no valid input; the last try ends like this:
! ...
! Narrow the ranges to where valid inputs are, with --set NAME=A..B or --set NAME=V for any of: a, b.
! Or give inputs of your own after PROBLEM.
[exit 2]
$ probity gen ./rare.prob --out rare --count 1 --set a=999979 --set b=999980..999990 && cat rare/01.in
1 test in rare
999979 999983

# Wrong calls
$ probity gen duel
! probity: gen needs a folder to write into, as in --out tests
[exit 2]
$ probity gen duel --out one.prob/tests
! probity: cannot write into one.prob: not a directory
[exit 2]
$ probity gen duel --out x --layout cms
! probity: --layout takes plain, oj, kattis, kattis-legacy or polygon, not 'cms'
[exit 2]
$ for shard in 0/2 3/2 1 1/ /2 -1/2 1/2/3 ' 1/2'; do probity gen duel --out x --shard "$shard"; done 2>&1 |
>   grep -c 'takes K/N with 1 <= K <= N'
8
$ probity gen duel --out x --count 1e7
! probity: --count takes a whole number of 1..1000000, not '1e7'
[exit 2]
$ probity gen duel --out x --time-limit 3
! probity: --time-limit is for a solution, but no command follows --
[exit 2]
$ probity gen duel --out x --set hp3=1
! probity: ...hp3...
[exit 2]
$ probity gen duel --out x --set hp1=5..1
! probity: ...5..1...
[exit 2]
$ test -e x
[exit 1]

# The corners come first, and a seed's inputs never change.
$ probity gen duel --count 6 --out d --set hp1=0..50 --set hp2=0..50 && cat d/*.in
6 tests in d
0 0 0 0
1000000 50 1000000 50
34 34 34 34
17 3 55 2
1 1 9439 19
83130 48 817736 3
$ ls d | tr '\n' ' '; echo
01.ans 01.in 02.ans 02.in 03.ans 03.in 04.ans 04.in 05.ans 05.in 06.ans 06.in manifest.json 
$ for f in d/*.in; do probity solve duel $f | cmp - ${f%in}ans && probity validate duel $f; done | uniq -c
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
0.000000000000

# Layouts
$ for layout in oj kattis polygon; do
>   probity gen frenzy --count 2 --set n=2 --layout $layout --out $layout; done
2 tests in oj
2 tests in kattis
2 tests in polygon
$ find oj kattis polygon -type f | LC_ALL=C sort
kattis/data/sample/01.ans
kattis/data/sample/01.in
kattis/data/secret/02.ans
kattis/data/secret/02.in
kattis/manifest.json
kattis/problem.yaml
oj/01.in
oj/01.out
oj/02.in
oj/02.out
oj/manifest.json
polygon/manifest.json
polygon/tests/01
polygon/tests/01.a
polygon/tests/02
polygon/tests/02.a
$ cat kattis/problem.yaml
validation: default
validator_flags: float_tolerance 1e-09
$ probity gen frenzy --count 2 --set n=2 --layout kattis --out kattis --force --absolute 1e-4
! probity: note: 'kattis/problem.yaml' is left as it is; these tests want validator_flags: float_absolute_tolerance 0.0001
2 tests in kattis
$ probity gen race --count 2 --tolerance 1e-6 --layout kattis --out residues && cat residues/problem.yaml
2 tests in residues
validation: default
$ for layout in plain polygon; do
>   probity gen race --set W=1..9 --count 100 --layout $layout --out many-$layout; done
> ls many-plain/001.in many-polygon/tests/01 many-polygon/tests/100
100 tests in many-plain
100 tests in many-polygon
many-plain/001.in
many-polygon/tests/01
many-polygon/tests/100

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
1.000000000000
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

# An input with no answer in the form, or past a limit, is replaced.
$ printf 'read n in 1..40\nvar x = uniform(1, n)\noutput mod 7 { print prob(x == 1) }\n' > one.prob
$ probity gen ./one.prob --set n=1..7 --count 3 --out r && cat r/*.in
! probity: note: test 02 replaces '7': ...
3 tests in r
1
5
4
$ probity gen ./one.prob --count 3 --max-states 30 --out s --json | grep -A 5 replaced
! probity: note: test 02 replaces 2 inputs, first '40': the states pass the limit of 30 (--max-states raises it)
  "replaced": [
    {
      "name": "02",
      "input": "40\n",
      "reason": "states"
    },
$ probity gen ./one.prob --set n=6..7 --out few && ls few
! probity: note: test 02 is left out after '7': ...
! probity: note: only 2 different inputs were found
1 test in few
01.ans
01.in
manifest.json
$ probity gen ./one.prob --set n=14 --out none
! probity: no generated input can be used; the first is '14': ...
[exit 2]
$ probity gen ./one.prob --set n=31..40 --max-states 30 --out none
! probity: no generated input can be used; the first is '31': ...(--max-states raises it)...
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
! probity: --layout takes plain, oj, kattis or polygon, not 'cms'
[exit 2]
$ for shard in 0/2 3/2 1 1/ /2 -1/2 1/2/3 ' 1/2'; do probity gen duel --out x --shard "$shard"; done 2>&1 |
>   grep -c 'takes K/N with 1 <= K <= N'
8
$ probity gen duel --out x --count 1e7
! probity: --count takes a whole number of 1..1000000, not '1e7'
[exit 2]
$ probity gen duel --out x -i '1 2 1 2' --seed 3
! probity: --seed is for generated inputs, but inputs are given
[exit 2]
$ probity gen duel --out x --set hp3=1
! probity: ...hp3...
[exit 2]
$ probity gen duel --out x --set hp1=5..1
! probity: ...5..1...
[exit 2]
$ test -e x
[exit 1]

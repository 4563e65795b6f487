# 1/3 is one rounding: by 2^-25/3 in binary32, and by 2^-54/3, 2^-65/3 and 2^-114/3 in the others.
$ printf 'read n in 1..9\nvar hit = chance(1/n)\n' > share.prob
> echo 'output decimal 9 tolerance 1e-9 { print prob(hit) }' >> share.prob
$ probity audit share.prob -i 3
1 input, 1 answer; tolerance 1e-9 absolute or relative

worst           absolute  relative  ulps   digits  bound     underflows  fails
binary32        9.93e-9   2.98e-8   0.333  7       4.48e-8   0           1
binary64        1.85e-17  5.55e-17  0.333  16      8.33e-17  0           0
x87             9.04e-21  2.71e-20  0.333  19      4.07e-20  0           0
binary128       1.6e-35   4.81e-35  0.333  34      7.23e-35  0           0
1 - complement  3.7e-17   1.11e-16  0.667  15      1.95e-16  0           0

- binary64, x87 and binary128 meet the tolerance. So does the proved bound of binary64. binary32
  fails.
- The tightest tolerance to ask of a double solution is 1e-15, absolute or relative; its worst
  error here is 1.85e-17.

# Files are named, and are read as editors save them.
$ printf '\357\273\2773\r\n' > a.in; echo 2 > b.in; probity audit share.prob a.in b.in | grep -c 'a\.in$'
5

# Cases, and two tolerances.
$ printf 'cases in 1..3\n' | cat - share.prob > cases.prob
$ probity audit cases.prob -i "2 2 7" --absolute 1e-20 --relative 1e-12 | sed -n '1p; /meet/p'
1 input, 2 answers; tolerance 1e-20 absolute or 1e-12 relative
- binary64, x87 and binary128 meet the tolerance. So does the proved bound of binary64. binary32

# A tolerance turns residues into decimals. Without one there is no verdict.
$ probity audit race -i "6 3 2 5 4" --tolerance 1e-6 | grep meet
- binary32, binary64, x87 and binary128 meet the tolerance. So does the proved bound of
$ probity audit race -i "6 3 2 5 4" | grep -A1 residues
- The answers are residues, which no float type gives. To judge the types for a version with
  decimals, give a --tolerance.
$ probity audit race -i "6 3 2 5 4" -- echo 1
! probity: the answers are residues, which are right or wrong but have no error to measure; for a solution that prints decimals, give a --tolerance
[exit 2]

# An exact answer is near no boundary, however many digits are asked for.
$ echo 'output { print prob(true) }' > sure.prob; probity audit sure.prob --as decimal:100 | grep -c boundary
0
[exit 1]

# Inputs beyond the budget give way to smaller ones; a given one does not.
$ probity audit duel --count 10 --max-work 1e6 | grep -A1 'gave way'
- ... generated inputs passed a limit or had no answer, and gave way to smaller ones...
...
$ probity audit duel -i "6 300 6 300" --max-states 1000
! probity: ...(--max-states raises it)...
! ...
!   while auditing "6 300 6 300"
[exit 3]
$ probity audit duel --set hp1=900..999 --set hp2=900..999 --set max1=5 --set max2=5 --count 2 --max-work 1e5
! probity: no generated input can be used; the first is '5 900 5 900': ...(--max-work raises it)
[exit 3]

# A solution that crashes, is too slow, says nothing, or prints no number.
$ probity audit share.prob -i 3 -- sh -c 'echo out of memory >&2; exit 3'
1 input, 1 answer; tolerance 1e-9 absolute or relative

- The solution gives no proper output on 1 input, "3": exit status 3; standard error ends: out
  of memory.
[exit 1]
$ probity audit share.prob --time-limit 0.05 -- sleep 60
3 generated inputs, 3 answers; tolerance 1e-9 absolute or relative

- The solution gives no proper output on 3 inputs, first on "1": still running after 0.05 s
  (--time-limit raises it).
- The audit stopped early, since the solution kept passing its time limit. Narrow the inputs
  with --set, or raise --time-limit.
[exit 1]
$ probity audit share.prob -i 3 --html none.html -- true
1 input, 1 answer; tolerance 1e-9 absolute or relative

- The solution gives no proper output on 1 input, "3": case 1, token 1: expected 0.333333333,
  found the end of the output.
[exit 1]
$ for word in nan 1e999999999999 1e9999999999999 1e-999999999999 1/3 1/0; do
>     probity audit share.prob -i 3 --search 0 --html odd.html -- echo $word | grep '^solution'
> done
solution        inf       inf       inf   0       1
solution        1e999999999999  3e999999999999    1.8e1000000000015   0       1
solution        inf       inf       inf   0       1
solution        0.333     1         6e15  0       1
solution        0         0         0     all     1
solution        inf       inf       inf   0       1
$ probity audit share.prob -i 3 --search 0 -- echo 1/3 | grep -A1 proper
- The solution gives no proper output on 1 input, "3": case 1, token 1: expected 0.333333333,
  found 1/3; a decimal is wanted, not a fraction.

# Wrong calls.
$ probity audit share.prob -i 10
! probity: input, line 1: the value 10 of n is outside 1..9
[exit 2]
$ probity audit share.prob -i 3 --count 5
! probity: --count is for generated inputs, but inputs are given
[exit 2]
$ probity audit share.prob --search 1
! probity: --search is for a solution, but no command follows --
[exit 2]
$ probity audit share.prob --search soon -- true
! probity: --search takes a number of seconds, 0 or more, not 'soon'
[exit 2]
$ probity audit share.prob --
! probity: the command to run is missing; it goes after --, as in -- ./solution
[exit 2]
$ probity audit share.prob -- ./missing
! probity: cannot run './missing': No such file or directory
[exit 2]
$ probity audit share.prob --html missing/page.html
! probity: cannot write missing/page.html: no such file or directory
[exit 2]
$ probity audit share.prob -i 10 --html page.html 2>/dev/null; ls -A | grep -c page
0
[exit 1]
$ echo 'output { print 7 }' > plain.prob; probity audit plain.prob
! probity: the model prints no probability or expectation, so there is no error to measure
[exit 2]

# A process with no draw is exact, which must not pass for a stable recurrence.
$ echo 'var a = 1; repeat 9 { a /= 3 }; output decimal 9 { print answer(a) }' > exact.prob
$ probity audit exact.prob | grep -c 'makes no draw'
1
$ probity audit duel -i "1 2 1 2" | grep -c 'makes no draw'
0
[exit 1]

# 3^-(2^39) is 2.13e-262300183712. Its square is past the limit, and so is that of 3^(2^39).
$ echo 'read n, x; output decimal 9 { var a = answer(x); repeat n { a = a * a }; print a }' > squares.prob
$ probity audit squares.prob -i "39 1/3" | awk '$1 == "binary64" { print $2; exit }'
2.13e-262300183712
$ probity audit squares.prob -i "60 1/3"
! probity: an answer is too small to measure: its binary exponent passes the limit of 1000000000000
! squares.prob:1:12: note: the limit is passed in working out these answers
! ...
!   while auditing "60 1/3"
[exit 3]
$ probity audit squares.prob -i "40 3"
! probity: an answer is too large to measure: its binary exponent passes the limit of 1000000000000
! squares.prob:1:12: note: the limit is passed in working out these answers
! ...
!   while auditing "40 3"
[exit 3]

# One printed number at a time. A relative error of 1.004e-5 leaves four digits, not five.
$ echo 'read p; output decimal 12 tolerance 1e-9 { print answer(p) }' > one.prob
$ probity audit one.prob -i 1/2 --search 0 -- echo 0.5000050200
...
solution        5.02e-6   1e-5      4.52e10  4       1
...
- It prints 10 places. Its error of computing reaches at least 5.01e-6...
...
[exit 1]
$ probity audit one.prob -i 1/3 --as double --search 0 -- echo 0.333 | grep -c 'too few even'
1
$ probity audit one.prob -i 1/3 --as decimal:6 --search 0 -- echo 0.33333333 | tr -s '\n ' ' ' | grep -c 'too many digits'
1
$ probity audit one.prob -i 1000000 --search 0 -- echo 1e6 | tail -n 1
- It prints up to 1 significant digit. ...
$ probity audit one.prob -i 1e-200000 --relative 1e-9 --search 0 -- echo 1.5e-200000 | awk '$1 == "solution" { print $2, $3 }'
5e-200001 0.5

# An input that outgrows a thread's share of the memory is not replaced for that.
$ for n in 1 8; do probity audit duel --count 12 --set max1=1..6 --set max2=1..6 --set hp1=50..150 --set hp2=50..150 --max-memory 16M --threads $n > threads.$n; done
$ cmp threads.1 threads.8 && head -n 1 threads.8
12 generated inputs, 12 answers; ...

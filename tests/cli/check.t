# The published wrong answers, and the true ones.
$ echo 0.444444444444 | probity check duel -i "1 2 1 2"
wrong answer: case 1, token 1: expected 0.407407407407, found 0.444444444444; the error is 0.0370 (relative 0.0909); the tolerance is 1e-09
[exit 1]
$ echo 4/9 | probity check duel -i "1 2 1 2" --as fraction
wrong answer: case 1, token 1: expected 11/27, found 4/9; the error is 0.0370 (relative 0.0909); the values must be equal
[exit 1]
$ printf '1\n1\n' | probity check frenzy -i "2  7 3  3 3"
wrong answer: case 1, token 1: expected 0.000000000000, found 1; the error is 1.00; the tolerance is 1e-09; it is the complement, 1 minus the answer
[exit 1]
$ echo 586363698 | probity check race -i "6 3 2 5 4"
wrong answer: case 1, token 1: expected 82355160, found 586363698
[exit 1]
$ echo 0 | probity check race -i "5 3 2 1 1"
wrong answer: case 1, token 1: expected 1, found 0; it is the complement, 1 minus the answer
[exit 1]
$ for engine in auto general; do
>   echo 0.407407407 | probity check duel -i "1 2 1 2" --engine $engine
>   echo 0 0 | probity check frenzy -i "2  7 3  3 3" --engine $engine
>   echo 82355160 | probity check race -i "6 3 2 5 4" --engine $engine
>   echo 1 | probity check race -i "5 3 2 1 1" --engine $engine
> done | xargs
accepted: 1 answer accepted: 2 answers accepted: 1 answer accepted: 1 answer accepted: 1 answer accepted: 2 answers accepted: 1 answer accepted: 1 answer

# `verdicts VALUE OPTIONS TOKEN...` judges each token as the output of a model with that answer.
$ printf 'read x\noutput { print answer(x) }\n' > value.prob
$ cat > bin/verdicts <<'END'
> #!/bin/sh
> value=$1 options=$2; shift 2
> for token; do
>   printf '%s\n' "$token" | probity check value.prob -i "$value" $options --json |
>     sed -nE 's/^  "(verdict|slip)": "(.*)",$/\2/p' | paste -sd :
> done | xargs
> END
> chmod +x bin/verdicts

# The boundary belongs to the tolerance, and no digit is too far out to count.
$ verdicts 1/10 "--absolute 1e-6" 0.100001 0.099999 0.1000010000000000000000000000000000000000000000000000000000000000000000000001 0.0999989999999999999999999999999999999999
accepted accepted wrong_answer wrong_answer
$ verdicts 1000 "--relative 1e-6" 1000.001 999.999 1000.00100000000000000001 999.99899999999999999999
accepted accepted wrong_answer wrong_answer
$ verdicts 0 "--relative 1e-6" 0 -0.0 1e-400
accepted accepted wrong_answer

# With both kinds, either is enough.
$ verdicts 1000 "--tolerance 1e-3" 1001 1001.01; verdicts 1/1000 "--tolerance 1e-3" 0.002 0.00201
accepted wrong_answer
accepted wrong_answer

# Errors count from 2/3, not from the 0.67 that solve would print.
$ verdicts 2/3 "--as decimal:2 --absolute 0.01" 0.657 0.676 0.677 0.68
accepted accepted wrong_answer wrong_answer

# Spellings of a decimal, and what is none.
$ verdicts 1/2 "--as decimal:3" 0.5 .5 +0.5 5e-1 50E-2 0.05e+1 000.50000
accepted accepted accepted accepted accepted accepted accepted
$ verdicts 1/2 "--as decimal --absolute 1e9" nan -nan NaN inf -inf Infinity 0x1p-1 1/2 . - e5 5e 0.5. 0.5f --0.5 | xargs -n 1 | uniq -c
... 15 wrong_format

# Without a tolerance the rounded digits must match, and a tie goes as the model says.
$ verdicts 1/8 "--as decimal:2" 0.12 0.120 0.13
accepted accepted wrong_answer
$ echo 'output decimal 2 ties up { print answer(1/8) }' > up.prob
$ echo 0.13 | probity check up.prob
accepted: 1 answer
$ echo 0.13 | probity check up.prob --as significant:2; echo 0.12 | probity check up.prob --as decimal:2
accepted: 1 answer
wrong answer: case 1, token 1: expected 0.13, found 0.12; ...
[exit 1]
$ probity solve up.prob --as decimal:2 --absolute 0.1
0.13
$ verdicts 20000/3 "--as significant:3" 6670 6.67e3 6660
accepted accepted wrong_answer

# A double is whatever reads back as it, also in the audit of a solution.
$ verdicts 1/3 "--as double" 0.3333333333333333 0.33333333333333331 3.33333333333333314829616256247e-1 0.3333333333333334 0.333333333333333 1e999999999
accepted accepted accepted wrong_answer wrong_answer:too_few_digits wrong_answer
$ verdicts 1e-400 "--as double" 0 -0.0 1e-999999999 2e-324 3e-324
accepted accepted accepted accepted wrong_answer
$ echo 0.1000000000000001 | probity check value.prob -i 0.1 --as double
wrong answer: case 1, token 1: expected 0.1, found 0.1000000000000001; ...; it must read back as the same double
[exit 1]
$ for digits in 0.10000000000000001 0.10000000000000002; do
>   probity audit value.prob -i 0.1 --as double --search 0 -- echo $digits > /dev/null; echo $?
> done | xargs
0 1

# Residues and plain numbers get no tolerance.
$ verdicts 2/3 "--as mod --tolerance 1e-6" 665496236 665496237 665496236.0 6.65496236e8
accepted wrong_answer wrong_format wrong_format
$ echo 'output decimal 3 tolerance 0.1 { print 1000000, answer(1000000) }' > plain.prob
$ for line in "1000000 1000001" "1000001 1000000" "1000000.01 1000000" "1000000/1 1000000"; do
>   echo "$line" | probity check plain.prob
> done
accepted: 1 answer
wrong answer: case 1, token 1: expected 1000000, found 1000001; integers get no tolerance
wrong answer: case 1, token 1: expected 1000000, found 1000000.01; integers get no tolerance
wrong format: case 1, token 1: expected 1000000, found 1000000/1; that is not an integer
[exit 1]

# Where decimals pass, a plain integer may have any exact spelling. Digits printed as text may not.
$ echo 'output decimal 6 { print -1, 0, 1200, "007" }' > integers.prob
$ judge() { line=$1; shift; echo "$line" | probity check integers.prob "$@"; }
> for options in "" "--as significant:1" "--as double" "--as fraction --absolute 1"; do
>   judge "-1.000000 -0.000000 1.2e+03 007" $options; judge "-01 0e999999999 +1200. 007" $options
> done | uniq -c
> judge "-1.0000000000000000000001 0 1200 007"; judge "1.0 0 1200 007"; judge "-1 1e-999999999 1200 007"
> judge "-1 0 1200 7"; judge "-1.0 0 1200 007" --as mod; judge "-1.0 0 1200 007" --as fraction
... 8 accepted: 0 answers
wrong answer: case 1, token 1: expected -1, found -1.0000000000000000000001
wrong answer: case 1, token 1: expected -1, found 1.0
wrong answer: case 1, token 2: expected 0, found 1e-999999999
wrong answer: case 1, token 4: expected 007, found 7
wrong format: case 1, token 1: expected -1, found -1.0; that is not an integer
wrong format: case 1, token 1: expected -1, found -1.0; that is not an integer
[exit 1]

# A relative tolerance of 1 or more would accept 0 for anything.
$ for options in "--tolerance 1e6" "--relative 1" "--tolerance 1e-6 --relative 2"; do
>   echo 0 | probity check duel -i "1 2 1 2" $options
> done
! probity: --tolerance takes a number below 1, such as 1e-9, not '1e6': a relative tolerance of 1 or more lets 0 pass for every answer (--absolute takes any size)
! probity: --relative takes a number below 1, such as 1e-9, not '1': ...
! probity: --relative takes a number below 1, such as 1e-9, not '2': ...
[exit 2]
$ verdicts 1000 "--relative 0.999" 0 1 1999; verdicts 1000 "--tolerance 5 --relative 1e-9" 1005 1006
wrong_answer accepted accepted
accepted wrong_answer

# An unreduced fraction and a residue out of range are rejected with that reason.
$ for token in 22/54 8/18 11/0 0.407; do echo $token | probity check duel -i "1 2 1 2" --as fraction; done
wrong answer: case 1, token 1: expected 11/27, found 22/54; the fraction is not reduced to lowest terms; it is right once reduced
wrong answer: case 1, token 1: expected 11/27, found 8/18; the fraction is not reduced to lowest terms
wrong format: case 1, token 1: expected 11/27, found 11/0; the denominator is 0
wrong format: case 1, token 1: expected 11/27, found 0.407; a fraction is wanted, not a decimal
[exit 1]
$ for token in 1080599513 -915889193 998244353; do echo $token | probity check race -i "6 3 2 5 4"; done
wrong answer: ...found 1080599513; the residue is out of range: it must be at least 0 and below 998244353; it is right once reduced
wrong answer: ...found -915889193; the residue is out of range: it must be at least 0 and below 998244353; it is right once reduced
wrong answer: ...found 998244353; the residue is out of range: it must be at least 0 and below 998244353
[exit 1]
$ verdicts 3 "" 3 3/1 6/2; verdicts 0 "" 0 0/1 0/5; verdicts -1/2 "" -1/2 1/-2
accepted accepted wrong_answer:unreduced
accepted accepted wrong_answer:unreduced
accepted wrong_format
$ verdicts 11/27 "--absolute 0.01" 0.41 2/5 4/10 1/2
accepted accepted wrong_answer:unreduced wrong_answer

# Slips are named on evidence only.
$ verdicts 2/7 "--as decimal:4" 0.7143 -0.2857 28.5714 0.286 0.285 0.285714 0,2857 0.3857
wrong_answer:complement wrong_answer:negative wrong_answer:percentage wrong_answer:too_few_digits wrong_answer:truncated wrong_answer:too_many_digits wrong_format:comma wrong_answer
$ verdicts 2/3 "--as decimal:4" 0.6666; verdicts 2/3 "--as decimal --absolute 1e-9" 0.666667 0.666666 0.666665
wrong_answer:truncated
wrong_answer:too_few_digits wrong_answer:truncated wrong_answer
$ verdicts 1/3 "--as mod" 665496236 665496235 333333336 666666673 5
wrong_answer:complement wrong_answer:negative wrong_answer:modulus wrong_answer:modulus wrong_answer
$ echo 332748118 | probity check value.prob -i 1/3 --as mod:1000000007
wrong answer: case 1, token 1: expected 333333336, found 332748118; it is the answer under another modulus, 998244353
[exit 1]

# Places, words, and tokens that are missing or left over.
$ cat > cases.prob <<'END'
> cases in 1..9
> read n in 1..9
> var roll = uniform(1, n)
> output decimal 2 { print "Case #{case}: {100 * prob(roll == 1)}%", expect(roll) }
> END
$ printf '2\n3\n4\n' > cases.in
$ judge() { printf "$1" | probity check cases.prob cases.in; }
> judge 'Case #1: 33.33%% 2.00\nCase #2: 25.00%% 2.50\n'
> judge '\n  Case\n#1: 33.33%% 2 Case\t#2: 25%% 2.5'
> judge 'Case #1: 33.33%% 2.00\nCase #2: 25.00%% 2.40\n'
> judge 'Case #1: 33.33%% 2.00\ncase #2: 25.00%% 2.50\n'
> judge 'Case #1: 33.33 2.00\n'
> judge 'Case #1: 33.33%% 2.00\nCase #2: 25.00%%\n'
> judge 'Case #1: 33.33%% 2.00\nCase #2: 25.00%% 2.50\n0\n'
> judge ''
accepted: 4 answers
accepted: 4 answers
wrong answer: case 2, token 4 (line 2): expected 2.50, found 2.40; the error is 0.100 (relative 0.0400); the rounded digits must match
wrong answer: case 2, token 1 (line 2): expected Case, found case
wrong format: case 1, token 3: expected 33.33%, found 33.33; the text around the answer differs
missing output: case 2, token 4: expected 2.50, found the end of the output
extra output: case 2, token 5 (line 3): expected the end of the output, found 0
missing output: case 1, token 1: expected Case, found the end of the output
[exit 1]
$ echo 'output decimal 1 tolerance 0.01 { print "({answer(1/2)},{answer(-1/4)})" }' > pair.prob
$ for token in "(.501,-.25)" "(0.5,-0.3)" "(0.5)"; do echo "$token" | probity check pair.prob; done
accepted: 2 answers
wrong answer: case 1, token 1: expected -0.25, found -0.3; ...
wrong format: case 1, token 1: expected (0.5,-0.25), found (0.5); the text around the answer differs
[exit 1]

# Exponents of any size are judged, and by their value.
$ verdicts 0 "--as decimal --absolute 1e-9" 1e-999999999 -1e-99999999999999999999999 0e999999999 1e999999999
accepted accepted accepted wrong_answer
$ verdicts 1e-9 "--as decimal --absolute 1e-9" 1e-999999999 -1e-999999999
accepted wrong_answer
$ verdicts 0 "--as decimal:5" 1e-999999999; verdicts 5 "--as mod" 1e999999999
wrong_answer
wrong_format

# A decimal is judged where the fraction is out of reach.
$ probity solve race -i "30000 1 1 6 6" --as fraction --max-work 1e7 2> /dev/null
[exit 3]
$ probity solve race -i "30000 1 1 6 6" --as decimal > far.out
$ probity check race -i "30000 1 1 6 6" far.out --as decimal --max-work 1e7
accepted: 1 answer

# What an output holds is shown as text.
$ printf '\033[2J"\377\n' | probity check duel -i "1 2 1 2"
wrong format: case 1, token 1: expected 0.407407407407, found \x1b[2J"\xff; that is not a number
[exit 1]
$ printf '\033[2J"\377\n' | probity check duel -i "1 2 1 2" --json | python3 -c 'import json, sys; print(json.load(sys.stdin)["found"])'
\x1b[2J"\xff

# The JSON of an accepted output.
$ echo 1 | probity check race -i "5 3 2 1 1" --json | xargs
{ version: 1, accepted: true, verdict: accepted, right_answers: 1, case: null, token: null, line: null, expected: null, found: null, absolute_error: null, relative_error: null, slip: null, message: accepted: 1 answer }

# What is not the output's fault is no verdict, even after a wrong token.
$ echo x | probity check cases.prob -i "2 3 0"
! probity: input, line 1: the value 0 of n is outside 1..9
[exit 2]
$ echo x | probity check cases.prob -i "2 1 3" --as mod:3
! probity: ...
[exit 2]
$ probity check cases.prob cases.in absent.out
! probity: cannot read absent.out: no such file or directory
[exit 2]
$ probity check cases.prob - -
! probity: only one of the files can be standard input
[exit 2]
$ probity check duel
! probity: the input is missing
! usage: probity check PROBLEM INPUT [OUTPUT]
[exit 2]

# Whatever solve prints passes, in every form.
$ for form in fraction mod mod:11 decimal:0 decimal:40 significant:2 double "decimal:1 --relative 1e-20"; do
>   probity solve cases.prob cases.in --as $form | probity check cases.prob cases.in --as $form
> done | uniq -c
... 8 accepted: 4 answers

# compare: every number is an answer, unless it is part of a name.
$ echo "x1 #2 1/3 -0.25 7 p=0.1(6) 12.5%" > exact.txt
$ judge() { line=$1; shift; echo "$line" | probity compare exact.txt "$@"; }
> judge "x1 #2 1/3 -1/4 7.0 p=1/6 25/2%"
> judge "x1 #2 0.3333333333333333333333 -1/4 7 p=1/6 12.5%"
> judge "x1 #2 2/6 -1/4 7 p=1/6 12.5%"
> judge "x1 #2 0.33 -0.25 7.001 p=0.17 12.5%" --absolute 0.01
> judge "x1 #2.0 0.33 -0.25 7 p=0.17 12.5%" --absolute 0.01
> judge "x1 #2 0.3 -0.2 7 p=0.2 12.5%" --as decimal:1
> judge "x1 #2 5 5 0 p=6 2%" --as mod:7
> judge "x1 #2 5 5 7 p=6 2%" --as mod:7 --absolute 10
> judge "x1 #2 1/3 nan"
> judge "x1 #2 1/3"
> judge "x1 #2 1/3 -1/4 7 p=1/6 12.5% 0"
accepted: 5 answers
wrong answer: case 1, token 3: expected 1/3, found 0.3333333333333333333333; the error is 3.33e-23 (relative 1.00e-22); the values must be equal; it has too few digits, though they are right
wrong answer: case 1, token 3: expected 1/3, found 2/6; the fraction is not reduced to lowest terms; it is right once reduced
accepted: 5 answers
wrong answer: case 1, token 2: expected #2, found #2.0
accepted: 5 answers
accepted: 5 answers
wrong answer: case 1, token 5: expected 0, found 7; the residue is out of range: ...
wrong format: case 1, token 4: expected -1/4, found nan; that is not a number
missing output: case 1, token 4: expected -1/4, found the end of the output
extra output: case 1, token 8: expected the end of the output, found 0
[exit 1]
$ for number in 1/0 nan 0.333... 1e9999999; do printf '1\n%s\n' $number | probity compare - exact.txt; echo $?; done
2
2
2
3
! probity: standard input, line 2: '1/0' has a denominator of 0
! probity: standard input, line 2: 'nan' is not a number
! probity: standard input, line 2: '0.333...' does not say which digits repeat: ...
! probity: standard input, line 2: '1e9999999' has an exponent past the limit of 1000000

# Between two integers no tolerance applies. An answer of 1 may still be printed as 0.9999999.
$ echo "2400000 n=-7 1 2400000.0" > counts.txt
$ judge() { echo "$1" | probity compare counts.txt --tolerance 1e-4; }
> judge "2400000 n=-7 0.9999999 2400001"; judge "2400000.1 n=-07 1 2400000"; judge "2400001 n=-7 1 2400000"
> echo "2400000 n=-8 1 2400000" | probity compare counts.txt --absolute 5 --as decimal:2
accepted: 4 answers
accepted: 4 answers
wrong answer: case 1, token 1: expected 2400000, found 2400001; the error is 1.00 (relative 4.17e-07); integers get no tolerance
wrong answer: case 1, token 2: expected -7, found -8; ...; integers get no tolerance
[exit 1]

# With nothing to compare, there is no verdict.
$ : > empty; printf '\357\273\277 \n' > blank; probity compare empty empty; probity compare blank counts.txt
! probity: empty is empty, so there is nothing to compare with
! probity: blank is empty, so there is nothing to compare with
[exit 2]
$ echo IMPOSSIBLE > word; probity compare word word
accepted: 0 answers

# The first file is the input, even for a problem that has none.
$ probity solve models/craps.prob > craps.out; probity check models/craps.prob craps.out
! probity: craps.out, line 1: ...; if that file is the output, give it on standard input
[exit 2]
$ probity check models/craps.prob < craps.out
accepted: 2 answers

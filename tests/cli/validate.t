# `valid MODEL TEXT...` validates each text, which is a format for printf.
$ cat > bin/valid <<'END'
> #!/bin/sh
> model=$1; shift
> for text; do printf -- "$text" | probity validate "$model"; done | sed 's/standard input, //'
> END
> chmod +x bin/valid

# Ranges, also those that follow earlier values, with both ends.
$ valid race '1 0 0 1 1\n' '10000000 9999999 0 1000000 1\n' '0 0 0 1 1\n' '6 6 2 5 4\n' '6 3 2 5 1000001\n' '6 3 2 5 4.0\n'
valid
valid
invalid: line 1: the value 0 of W is outside 1..10000000
invalid: line 1: the value 6 of x is outside 0..5
invalid: line 1: the value 1000001 of B is outside 1..1000000
invalid: line 1: the value 4.0 of B is not an integer

# A line for each read, single spaces, and nothing more.
$ valid frenzy '1\n7 3\n' '1 7 3\n' '1\n7\n3\n' '1\n7  3\n' '1\n7 3 \n' '1\n\n7 3\n' '1\n7 3\n\n' '1\n7 3\n4 4\n' '2\n7 3\n' '1\n7 3' ''
valid
invalid: line 1: found 7 where the end of the line is expected
invalid: line 2: found the end of the line where a space before ... is expected
invalid: line 2: found an extra space where ... is expected
invalid: line 2: found an extra space where the end of the line is expected
invalid: line 2: found a blank line where ... is expected
invalid: line 3: found a blank line where the end of the input is expected
invalid: line 3: the value 4 is left over; the problem reads nothing more
invalid: line 2: the input ends where ... is expected
invalid: line 2: the last line has no newline at its end
invalid: line 1: the input ends where n is expected

# Spelling.
$ printf 'read n in -9..9, p in 0.00..1.00, q\noutput { print n }\n' > numbers.prob
$ valid numbers.prob '-1 0.50 1/3\n' '0 1.00 -0.5\n' '+1 0.50 1\n' '01 0.50 1\n' '-0 0.50 1\n' '1 .50 1\n' '1 0.5 1\n' '1 1 1\n' '1 0.50 1e3\n' '1 0.50 1.\n' '1 0.50 -0.0\n' '1 0.50 1/03\n'
valid
valid
invalid: line 1: the value +1 of n has a plus sign
invalid: line 1: the value 01 of n has a leading zero
invalid: line 1: the value -0 of n has a minus sign on zero
invalid: line 1: the value .50 of p has no digit on one side of its point
invalid: line 1: the value 0.5 of p has 1 decimal place, not the 2 that its bounds show
invalid: line 1: the value 1 of p has 0 decimal places, not the 2 that its bounds show
invalid: line 1: the value 1e3 of q has an exponent
invalid: line 1: the value 1. of q has no digit on one side of its point
invalid: line 1: the value -0.0 of q has a minus sign on zero
invalid: line 1: the value 1/03 of q has a leading zero

# Arrays, tables, words and requirements.
$ cat > shapes.prob <<'END'
> read n in 0..3
> read a[1..n] in 1..9 distinct
> read m[1..2][1..2] in 0..9
> read s[1..2] of "ab"
> require sum(a) < 10
> output { print n }
> END
$ valid shapes.prob '2\n1 2\n1 2\n3 4\nab\n' '0\n\n1 2\n3 4\nab\n' '2\n1 1\n1 2\n3 4\nab\n' '2\n1 2\n1 2 3 4\nab\n' '2\n1 2\n1 2\n3 4\nac\n' '2\n1 2\n1 2\n3 4\naba\n' '2\n1 9\n1 2\n3 4\nab\n'
valid
valid
invalid: line 2: the value 1 of a[2] repeats, though they must be distinct
invalid: line 3: found 3 where the end of the line is expected
invalid: line 5: the word ac of s has the character 'c', which is not among "ab"
invalid: line 5: the word aba of s has 3 characters, not 2
invalid: shapes.prob:5:9: error: standard input breaks the requirement sum(a) < 10
...
  with a = [1, 9]

# Literal text.
$ printf 'read n in 1..9, "d", s in 1..9\noutput { print n }\n' > dice.prob
$ valid dice.prob '2d6\n' '2 d 6\n' '2  d6\n' '2x6\n'
valid
valid
invalid: line 1: found an extra space where the text "d" is expected
invalid: line 1: the text "d" is expected, but x6 is found

# Several cases, counted or ended in each way.
$ for head in "in 1..2" "until eof" "until n == 0"; do
>   printf 'cases %s\nread n in 1..9\noutput { print n }\n' "$head" > cases.prob
>   valid cases.prob '2\n1\n2\n' '2\n1\n0\n' '2\n1\n2\n\n' '2 1\n2\n' | cut -d : -f 1,2 | xargs
> done
valid invalid: line 3 invalid: line 4 invalid: line 1
valid invalid: line 3 invalid: line 4 invalid: line 1
invalid: line 3 valid invalid: line 4 invalid: line 1

# Nothing is solved.
$ probity validate race -i "10000000 0 0 6 6" --max-work 1e5
valid

# Exit statuses and JSON. A fault of the model or the call is no verdict.
$ probity validate duel -i "1 2 1 2" --json | xargs
{ version: 1, valid: true, message: null }
$ probity validate duel -i "1 2 1" --json
{
  "version": 1,
  "valid": false,
  "message": "input, line 1: found the end of the line where a space before hp2 is expected"
}
[exit 1]
$ printf 'read n in 0..9\nread m in 0..1 // n\noutput { print m }\n' > faulty.prob
$ printf '0\n0\n' | probity validate faulty.prob
! faulty.prob:2:...
! ...
[exit 2]
$ probity validate duel absent.in
! probity: cannot read absent.in: no such file or directory
[exit 2]

# --set holds an input to a subtask: numbers, the lengths of words, and the number of cases.
$ printf 'cases until n == 0\nread n in 1..100\nread a[i] in 1..9, s[i] of "ab" for i in 1..n\noutput { }\n' > subtask.prob
> printf '2\n3 ab\n4 bbb\n1\n9 a\n0\n' > subtask.in
> for set in n=1..2 n=2 a=1..8 s=1..2 cases=2 cases=1 n=1..1000; do probity validate subtask.prob subtask.in --set $set; done
valid
invalid: subtask.in, line 4: the value 1 of n is outside --set n=2
invalid: subtask.in, line 5: the value 9 of a[1] is outside --set a=1..8
invalid: subtask.in, line 3: the length of the word bbb of s[2] is outside --set s=1..2
valid
invalid: subtask.in has 2 cases, which is outside --set cases=1
valid
$ printf 'cases in 1..9\noutput { }\n' > counted.prob; echo 2 | probity validate counted.prob --set cases=1
invalid: standard input, line 1: the value 2 of the number of cases is outside --set cases=1
[exit 1]
$ probity validate race -i '6 6 2 5 4' --set x=0..100
invalid: input, line 1: the value 6 of x is outside 0..5
[exit 1]
$ for flags in '--set n=1..2 --set a=3..9' 'case_sensitive --set=n=1..2 --group 1 --set a=4..9' '--set m=1'; do probity validate subtask.prob --protocol kattis $flags < subtask.in > /dev/null 2>&1; echo $?; done
42
43
2
$ probity validate subtask.prob --protocol testlib --testset tests --group 1 --set n=1 < subtask.in
! FAIL ...the value 2 of n is outside --set n=1
[exit 3]

# What the process does after the input is no concern of validate's.
$ printf 'cases in 1..2\nread n in 1..1e18\nrequire n != 5\nvar cells[1..n] = 0\noutput { }\n' > vast.prob
> valid vast.prob '2\n1000000000000000000\n7\n' '2\n1000000000000000000\n5\n' | head -2
valid
invalid: ...standard input breaks the requirement n != 5

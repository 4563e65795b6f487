$ echo 1 2 1 2 > 1.in; echo 0.407407407407 > 1.ans; : > empty; echo 1 2 1 > bad.in; echo 'output {' > bad.prob
$ echo 0.4074074074 > right; echo 0.4444444444 > wrong; echo nan > malformed; echo 0.4074074074 0 > extra

# testlib: INPUT OUTPUT ANSWER, and the verdict on standard error.
$ for output in right wrong malformed empty extra; do probity check duel --protocol testlib 1.in $output 1.ans; echo $?; done
0
1
2
2
2
! ok 1 answer
! wrong answer case 1, token 1: expected 0.407407407407, found 0.4444444444; the error is 0.0370 ...
! wrong output format case 1, token 1: expected 0.407407407407, found nan; that is not a number
! wrong output format case 1, token 1: expected 0.407407407407, found the end of the output
! wrong output format case 1, token 2: expected the end of the output, found 0
$ probity check duel --protocol testlib --testset tests --group 1 1.in right empty report; cat report; echo
1 answer
! ok 1 answer
$ for output in right wrong; do probity check duel --protocol testlib 1.in $output 2> /dev/null; echo $?; done | xargs
0 1
$ printf '<a>&"\303\251\n' > markup
$ probity check duel --protocol=testlib 1.in markup 1.ans report.xml -appes 2> /dev/null
[exit 2]
$ python3 -c 'import xml.etree.ElementTree as x; r = x.parse("report.xml").getroot(); print(r.get("outcome"), ascii(r.text))'
presentation-error 'case 1, token 1: expected 0.407407407407, found <a>&"\xe9; that is not a number'

# A missing output is the contestant's fault, unless the jury has one too.
$ probity check duel --protocol testlib 1.in absent 1.ans report.xml -appes; echo $?; cat report.xml
2
<?xml ...<result outcome = "presentation-error">cannot read absent: no such file or directory</result>
! wrong output format cannot read absent: no such file or directory
$ echo 'output { }' > silent.prob
$ for call in "duel 1.in . 1.ans" "silent.prob empty absent" "duel bad.in absent 1.ans" "duel 1.in absent wrong" "duel 1.in absent absent"; do
>   probity check --protocol testlib $call 2> /dev/null; echo $?
> done | xargs
2 2 3 3 3

# kattis: INPUT ANSWER FEEDBACK_DIR, and the output on standard input.
$ mkdir feedback
$ for output in right wrong malformed empty extra; do
>   probity check duel --protocol kattis 1.in 1.ans feedback/ < $output; echo $? "$(cat feedback/*)"
> done
42 accepted: 1 answer
43 wrong answer: case 1, token 1: expected 0.407407407407, found 0.4444444444; ...
43 wrong format: ...
43 missing output: ...
43 extra output: ...
$ ls -A feedback
judgemessage.txt
$ for flags in "" "float_tolerance 0.04" "float_absolute_tolerance 0.04" "float_relative_tolerance 0.04" "case_sensitive float_relative_tolerance 0.1"; do
>   probity check duel --protocol kattis 1.in 1.ans feedback $flags < wrong; echo $?
> done | xargs
43 42 42 43 42
$ for text in '0.4074074074\n' ' 0.4074074074\n' '0.4074074074' '0.4074074074\n\n'; do
>   printf "$text" | probity check duel --protocol kattis 1.in 1.ans feedback space_change_sensitive; echo $?
> done | xargs
42 43 43 43
$ probity check duel --protocol kattis 1.in 1.ans feedback float_relative_tolerance 1 < wrong 2> /dev/null
[exit 2]

# The case of ASCII's letters matters only under case_sensitive, and under the other protocols.
$ echo 'output decimal 1 { print "Yes É p={answer(1/2)}x{answer(1/4)}Z" }' > words.prob
$ echo 'YES É P=0.5X0.2z' > shouted; echo 'Yes é p=0.5x0.2Z' > accented; probity solve words.prob > words.ans
$ judge() { probity check words.prob --protocol "$@" 2> /dev/null; echo $?; }
> { judge kattis empty words.ans feedback < shouted; judge kattis empty shouted feedback < words.ans
>   judge kattis empty words.ans feedback < accented
>   judge kattis empty words.ans feedback case_sensitive space_change_sensitive < shouted
>   judge kattis empty words.ans feedback case_sensitive < words.ans
>   judge testlib empty shouted words.ans; judge cms empty words.ans shouted; } | xargs
42 42 43 43 42 1 0.0 0

# cms: INPUT ANSWER OUTPUT. Contestants see the message, so it has no answer in it.
$ for output in right wrong malformed empty; do probity check duel --protocol cms 1.in 1.ans $output || echo failed; done
1.0
0.0
0.0
0.0
! translate:success
! translate:wrong
! translate:wrong
! translate:wrong

# A fault of the jury's is never the contestant's, whatever the output holds. Each line has testlib's
# status and heading, Kattis' status and files, and CMS's status and score.
$ cat > bin/faults <<'END'
> #!/bin/sh
> problem=$1 input=$2 answer=$3; shift 3
> for output in right wrong malformed empty; do
>   probity check $problem --protocol testlib $input $output $answer "$@" 2> message
>   printf '%s %s, ' $? "$(head -c 4 message)"
>   rm -f feedback/*
>   probity check $problem --protocol kattis $input $answer feedback "$@" < $output 2> /dev/null
>   printf '%s %s, ' $? "$(ls feedback)"
>   score=$(probity check $problem --protocol cms $input $answer $output "$@" 2> /dev/null)
>   echo "$? [$score]"
> done | uniq
> END
> chmod +x bin/faults
$ faults duel bad.in 1.ans; faults duel absent.in 1.ans; faults duel 1.in absent.ans; faults duel 1.in wrong
3 FAIL, 2 judgeerror.txt, 2 []
3 FAIL, 2 judgeerror.txt, 2 []
3 FAIL, 2 judgeerror.txt, 2 []
3 FAIL, 2 judgeerror.txt, 2 []
$ faults bad.prob 1.in 1.ans; faults duell 1.in 1.ans; faults duel 1.in empty --as mod:3; faults duel 1.in 1.ans --tolerance x
3 FAIL, 2 judgeerror.txt, 2 []
3 FAIL, 2 judgeerror.txt, 2 []
3 FAIL, 2 judgeerror.txt, 2 []
3 FAIL, 2 judgeerror.txt, 2 []
$ faults duel 1.in 1.ans --engine general --max-states 2; faults duel 1.in 1.ans --max-memory 1K
3 FAIL, 3 judgeerror.txt, 3 []
3 FAIL, 3 judgeerror.txt, 3 []
$ faults duel 1.in 1.ans --threads x; faults duel 1.in 1.ans --plot
3 FAIL, 2 , 2 []
3 FAIL, 2 , 2 []
$ probity check duel --protocol testlib 1.in right wrong report.xml -appes; cat report.xml
<?xml ...<result outcome = "fail">the jury's answer 'wrong' is wrong: case 1, token 1: ...</result>
! FAIL the jury's answer 'wrong' is wrong: case 1, token 1: expected 0.407407407407, found 0.4444444444; ...
$ mkfifo never; probity check duel --protocol testlib never wrong 1.ans --timeout 0.05
! FAIL ...no answer within the limit of 0.05 s (--timeout raises it)
! ...
[exit 3]

# A verdict that cannot be delivered is a fault too.
$ probity check duel --protocol testlib 1.in wrong 1.ans absent/report
! FAIL cannot write absent/report: no such file or directory
[exit 3]
$ probity check duel --protocol kattis 1.in 1.ans absent < wrong
! probity: cannot write absent/judgemessage.txt: no such file or directory
[exit 2]

# Wrong calls.
$ probity check duel --protocol testlib 1.in
! FAIL an argument is missing
! usage: probity check PROBLEM --protocol testlib INPUT OUTPUT [ANSWER [REPORT [-appes]]]
[exit 3]
$ probity check duel --protocol kattis 1.in 1.ans feedback float_tolerence 1e-6 < right
! probity: unexpected argument 'float_tolerence'
! usage: ...
[exit 2]
$ probity check duel --protocol kattis 1.in 1.ans feedback float_tolerance < right
! probity: an argument is missing
! usage: ...
[exit 2]
$ probity check duel --protocol domjudge 1.in right 1.ans
! probity: --protocol takes testlib, kattis or cms, not 'domjudge'
[exit 2]
$ probity check duel --protocol cms 1.in 1.ans right --json
! probity: --json and --protocol each set the output; give one
[exit 2]

# Validators read standard input.
$ probity validate duel --protocol testlib --testset tests --group 0 < 1.in
$ probity validate duel --protocol testlib < bad.in
! FAIL standard input, line 1: found the end of the line where a space before hp2 is expected
[exit 3]
$ probity validate duel --protocol kattis --constraints_file log < 1.in
[exit 42]
$ for input in 1.in bad.in; do
>   probity validate duel --protocol kattis case_sensitive float_tolerance 1e-6 space_change_sensitive < $input 2> /dev/null; echo $?
> done | xargs
42 43
$ probity validate duel --protocol kattis float_tolerance < 1.in
! probity: an argument is missing
! usage: ...
[exit 2]
$ probity validate duel --protocol kattis < bad.in
! standard input, line 1: found the end of the line where a space before hp2 is expected
[exit 43]
$ probity validate models/craps.prob --protocol kattis < 1.in
! standard input, line 1: the value 1 is left over; the problem reads nothing more
[exit 43]
$ probity validate bad.prob --protocol kattis < 1.in 2> /dev/null
[exit 2]
$ probity validate duel --protocol cms < 1.in
! probity: --protocol takes testlib or kattis here, not 'cms'
[exit 2]

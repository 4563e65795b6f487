# Options stand anywhere before `--`, with their value after a space or an `=`. The last one counts.
$ probity --as=fraction solve -i "1 1 1" frenzy
1
$ probity solve --as double --as decimal:2 --input="1 1 1" -- frenzy
1.00
$ probity solve frenzy -i "1 1 1" --input "1 2 2"
! probity: -i is given twice, and takes one input
[exit 2]
$ probity solve frenzy -- --json
! probity: cannot read --json: no such file or directory
[exit 2]
$ probity solve frenzy -1/3
! probity: cannot read -1/3: no such file or directory
[exit 2]

# Help and the version
$ probity --help
...
  solve     print the answers...
...
Examples:
...
$ probity solve -h
usage: probity solve PROBLEM [INPUT] [OPTION...]
...
  --as FORM ...
...
$ probity help show | grep -e '^  -'
  --compiled           list the instructions that it compiles to
  -h, --help           print this help
$ probity --version
probity ...
GMP ..., MPFR ..., FLINT ...

# Wrong calls
$ probity
! probity: no command given; see 'probity --help'
[exit 2]
$ probity slove duel
! probity: unknown command 'slove'; did you mean 'solve'?
[exit 2]
$ probity "$(printf 'a\033b')"
! probity: unknown command 'a\x1bb'; see 'probity --help'
[exit 2]
$ probity solve duel --tolerence=1
! probity: unknown option '--tolerence=1'; did you mean '--tolerance'?
[exit 2]
$ probity solve duel -x
! probity: unknown option '-x'; see 'probity solve --help'
[exit 2]
$ probity solve duel --mod 7
! probity: unknown option '--mod'; did you mean '--as mod:M'?
[exit 2]
$ probity show duel --json
! probity: show does not take --json; see 'probity show --help'
[exit 2]
$ probity solve duel --as
! probity: --as needs a value, as in --as FORM
[exit 2]
$ probity solve duel --json=yes
! probity: --json takes no value
[exit 2]
$ probity solve
! probity: an argument is missing
! usage: probity solve PROBLEM [INPUT]
[exit 2]
$ probity solve duel 1 2 1 2
! probity: unexpected argument '2'; an input given inline goes in quotes after -i
! usage: probity solve PROBLEM [INPUT]
[exit 2]
$ probity solve duel a.in -i "1 2 1 2"
! probity: there are two inputs, -i and 'a.in'; give one
[exit 2]

# Values in the place of a file, and a file in the place of the problem
$ probity solve duel "1 2 1 2"
! probity: cannot read 1 2 1 2: no such file or directory; an input given inline goes in quotes after -i
[exit 2]
$ echo 1 2 1 2 > 01; probity solve duel 01 --as fraction
11/27
$ probity check duel 01 0.4444
! probity: cannot read 0.4444: no such file or directory; ..., and an output is piped in
[exit 2]
$ probity solve duel 01 --as mod 1000000007
! probity: unexpected argument '1000000007'; a form's number follows a colon, as in --as mod:1000000007; ...
! usage: ...
[exit 2]
$ probity validate duel 01 01
! probity: unexpected argument '01'
! usage: probity validate PROBLEM [INPUT]
[exit 2]
$ cp 01 1.in; probity solve 1.in duel
! 1.in:1:1: error: ...
! ...
! note: '1.in' was read as the model
! usage: probity solve PROBLEM [INPUT]
[exit 2]

# A certificate or a page never replaces a file that the call reads.
$ probity show duel > mine.prob; probity verify mine.prob 1.in --certificate ./mine.prob
! probity: --certificate would overwrite './mine.prob', which this call reads
[exit 2]
$ probity verify duel --certificate 1.in < 1.in
! probity: --certificate would overwrite '1.in', which this call reads
[exit 2]
$ probity audit duel 01 1.in --html 1.in
! probity: --html would overwrite '1.in', which this call reads
[exit 2]
$ echo 'echo 0' > zero.sh; probity audit duel 1.in --html zero.sh -- sh zero.sh
! probity: --html would overwrite 'zero.sh', which this call reads
[exit 2]
$ probity solve mine.prob 1.in --as fraction
11/27
$ touch duel; probity verify duel 1.in --certificate duel > /dev/null; head -n 1 duel
probity-certificate 1

# Nor, without --force, any file but an earlier one of its kind: `--html *.in` names an input.
$ cp 1.in first.in; cp 1.in second.in; echo '<!DOCTYPE html>' > mine.html; ln -s first.in link
$ probity audit duel --html first.in second.in; probity verify duel --certificate link second.in
! probity: --html would overwrite 'first.in', which is not the page of an audit; name another file, or give --force
! probity: --certificate would overwrite 'link', which is not a certificate; name another file, or give --force
[exit 2]
$ cmp first.in 1.in
$ try() { probity "$@" > /dev/null 2>&1; echo $?; }
> { for again in 1 2; do try audit duel 1.in --html own.html; try verify duel 1.in --certificate own.cert; done
>   try audit duel 1.in --html own.cert; try verify duel 1.in --certificate own.html; try audit duel 1.in --html mine.html
>   try audit duel 1.in --html mine.html --force; try verify duel 1.in --certificate first.in --force
>   try verify duel 1.in --certificate 1.in --force; } | xargs
0 0 0 0 2 2 2 0 0 2
$ cmp first.in own.cert; cmp mine.html own.html

# Values of options
$ probity solve frenzy -i "1 1 1" --max-states 1e6 --max-memory 1.5GiB --timeout 60.5 --threads 3
1.000000000000
$ probity solve duel --as percent
! probity: 'percent' is not a form: ...
[exit 2]
$ probity solve duel --engine fast
! probity: --engine takes general, reduced, solver or auto, not 'fast'
[exit 2]
$ probity solve duel --threads 0
! probity: --threads takes a whole number of 1..256, not '0'
[exit 2]
$ probity solve duel --max-work 1.5
! probity: --max-work takes a whole number of 1..9223372036854775807, not '1.5'
[exit 2]
$ probity solve duel --max-states 1e99999999999
! probity: --max-states takes a whole number of ...
[exit 2]
$ probity solve duel --max-memory 4X
! probity: --max-memory takes a size such as 512M or 4G, not '4X'
[exit 2]
$ probity solve duel --timeout nan
! probity: --timeout takes a number of seconds above 0, not 'nan'
[exit 2]
$ probity solve duel --tolerance -1e-9
! probity: --tolerance takes a number of 0 or more, such as 1e-9, not '-1e-9'
[exit 2]

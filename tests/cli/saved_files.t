# Files as people save them. The answer is 1/4 * 1500 + 3/4 * (-3 - 1/2), and that times -2000.
$ cat > clean.prob <<'END'
> # Ставка, 赌注, رهان, mise à l'épreuve 🎲
> read n in 1..2000, d in -5..5
> read p in 0.00..1.00, e in -1e9..1e9
> var x = chance(p) ? n : d - 5e-1
> output decimal 3 {
>     print "mean", expect(x)
>     print expect(x * e)
> }
> END
$ printf '1500 -3\n0.25 -2000\n' > clean.in
$ printf 'mean 372.375\n-744750.000\n' > clean.out
$ cat > save <<'END'
> case $1 in
> bom) printf '\357\273\277'; cat ;;
> powershell) printf '\377\376'; sh save crlf | iconv -f UTF-8 -t UTF-16LE ;;
> big_endian) printf '\376\377'; iconv -f UTF-8 -t UTF-16BE ;;
> crlf) awk '{ printf "%s\r\n", $0 }' ;;
> cr) tr '\n' '\r' ;;
> tabs) tr ' ' '\t' ;;
> no_break) sed "s/ /$(printf '\302\240')/g" ;;
> wide) sed "s/ /$(printf '\343\200\200')/g" ;;
> minus) sed 's/-/−/g' ;;
> dash) sed 's/-/–/g' ;;
> unfinished) printf %s "$(cat)" ;;
> padded) sed 's/.*/ & /; G' ;;
> esac
> END
$ for way in bom powershell big_endian crlf cr tabs no_break wide minus dash unfinished padded; do
>   for kind in prob in out; do sh save $way < clean.$kind > $way.$kind; done
>   cmp -s clean.in $way.in && echo "$way changes nothing"
>   probity solve $way.prob clean.in | cmp - clean.out
>   probity solve clean.prob $way.in | cmp - clean.out
>   probity solve clean.prob < $way.in | cmp - clean.out
>   probity check clean.prob $way.in $way.out
>   probity check clean.prob clean.in < $way.out
>   probity compare $way.out clean.out
> done | uniq -c
... 36 accepted: 2 answers

# validate stays strict, and says what it found.
$ probity validate powershell.prob clean.in
valid
$ for way in bom powershell big_endian crlf cr tabs no_break wide minus dash unfinished padded; do
>   probity validate clean.prob $way.in && echo "$way passes"
> done
invalid: bom.in, line 1: the file starts with the byte-order mark of UTF-8; save it as UTF-8 without one
invalid: powershell.in, line 1: the file starts with the byte-order mark of UTF-16LE; ...
invalid: big_endian.in, line 1: the file starts with the byte-order mark of UTF-16BE; ...
invalid: crlf.in, line 1: found a carriage return (a Windows line end, CRLF) where the end of the line is expected
invalid: cr.in, line 1: found a carriage return where the end of the line is expected
invalid: tabs.in, line 1: found a tab where a space before d is expected
invalid: no_break.in, line 1: found a non-breaking space (U+00A0) where a space before d is expected
invalid: wide.in, line 1: found a blank that is not a plain space where a space before d is expected
invalid: minus.in, line 1: the value −3 of d has a Unicode minus sign in place of '-'
invalid: dash.in, line 1: the value –3 of d has a Unicode minus sign in place of '-'
invalid: unfinished.in, line 2: the last line has no newline at its end
invalid: padded.in, line 1: found an extra space where n is expected
[exit 1]

# Lines are counted alike whatever ends them.
$ for way in crlf cr powershell; do
>   printf '1 1\n0.5 x\n' | sh save $way | probity solve clean.prob
>   printf 'mean 372.375\n\n7\n' | sh save $way | probity check clean.prob clean.in
>   printf 'var a = 1\nvar b = c\noutput { }\n' | sh save $way > lines.prob; probity solve lines.prob
> done 2>&1 | grep -oE 'line [0-9]+|prob:[0-9]+' | xargs
line 2 line 3 prob:2 line 2 line 3 prob:2 line 2 line 3 prob:2

# A comment in a legacy encoding; files joined with their marks; a minus sign in an argument.
$ printf '# caf\351\noutput { print 1 }' > latin.prob; probity solve latin.prob
1
$ (echo 1500 -3 | sh save bom; echo 0.25 -2000 | sh save bom) | probity solve clean.prob | cmp - clean.out
$ probity solve clean.prob -i "1500 −3 25e−2 –2000" | cmp - clean.out
$ probity convert −1/4 --as decimal:1 --json | grep -c '"-1/4"'
1

# UTF-16 that is broken, or has no mark, is never taken for numbers.
$ for kind in prob in out; do iconv -f UTF-8 -t UTF-16LE clean.$kind > bare.$kind; done
$ probity solve bare.prob clean.in
! bare.prob:2:1: error: expected a statement, but found `\x00`
! ...
[exit 2]
$ probity check clean.prob bare.in clean.out
! probity: bare.in, line 1: the value 1\x005\x000\x000\x00 of n is not an integer
[exit 2]
$ probity compare bare.out clean.out
! probity: bare.out, line 1: found a zero byte, which no number or word has
[exit 2]
$ probity check clean.prob clean.in bare.out
wrong answer: case 1, token 1: expected mean, found m\x00e\x00a\x00n\x00
[exit 1]
$ printf '\377\3761\0002' | probity solve clean.prob
! probity: standard input, line 1: the value 1� of n is not an integer
[exit 2]

# Ambiguous numbers in an input.
$ for n in 1,500 "1'500" 1’500 1_500 1.500.000 "$(printf '1\342\200\257500')" "$(printf '1\302\240500')" "1 050"; do
>   probity solve clean.prob -i "$n -3 0.25 7"
> done
! probity: input, line 1: the value 1,500 of n has a comma; a number has a decimal point and no thousands separators
! probity: input, line 1: the value 1'500 of n has a thousands separator; remove it
! probity: input, line 1: the value 1’500 of n has a thousands separator; remove it
! probity: input, line 1: the value 1_500 of n has a thousands separator; remove it
! probity: input, line 1: the value 1.500.000 of n has a thousands separator; remove it
! probity: input, line 1: the value 1...500 of n has a narrow space, like a thousands separator; ...
! probity: input, line 1: the value 500 of d is outside -5..5; if 1...500 is one number, remove its thousands separator
! probity: input, line 1: the value 050 of d is outside -5..5; if 1 050 is one number, remove its thousands separator
[exit 2]
$ probity solve clean.prob -i "1500 -3 0,25 7"
! probity: input, line 1: the value 0,25 of p has a comma; a number has a decimal point and no thousands separators
[exit 2]
$ probity solve clean.prob -i "1500 -3 0.25 2 000"
! probity: input, line 1: the value 000 is left over; the problem reads nothing more; if 2 000 is one number, remove its thousands separator
[exit 2]
$ probity solve clean.prob -i "1 500 0.25 7"
! probity: input, line 1: the value 500 of d is outside -5..5
[exit 2]

# In an output.
$ for x in -744750,000 -744,750.000 -744.750,000 "-744'750.000" "$(printf -- '-744\302\240750.000')"; do
>   echo mean 372.375 "$x" | probity check clean.prob clean.in
> done
wrong format: ...found -744750,000; that is not a number; write a point, not a decimal comma, and no thousands separators
wrong format: ...found -744,750.000; that is not a number; write a point, not a decimal comma, and no thousands separators
wrong format: ...found -744.750,000; that is not a number; write a point, not a decimal comma, and no thousands separators
wrong format: ...found -744'750.000; that is not a number; write no thousands separators
wrong answer: ...found -744; ...; if the next three digits belong to it, remove the thousands separator
[exit 1]
$ echo 'output { print 1000 }' > plain.prob
$ for x in 1,000 1_000 "1 000"; do echo "$x" | probity check plain.prob; done
wrong format: case 1, token 1: expected 1000, found 1,000; that is not an integer; write no commas as thousands separators
wrong format: case 1, token 1: expected 1000, found 1_000; that is not an integer; write no thousands separators
wrong answer: case 1, token 1: expected 1000, found 1; if the next three digits belong to it, remove the thousands separator
[exit 1]

# Among exact numbers, where any of these would otherwise pass for two.
$ for x in 0,5 "1'000" 1.000.000 "$(printf '1\342\200\257000')"; do echo "$x" | probity compare - clean.out; done
! probity: standard input, line 1: '0,5' is not a number: write a point, not a comma, and no thousands separators
! probity: standard input, line 1: '1'000' is not a number: write no thousands separators
! probity: standard input, line 1: '1.000.000' is not a number: write no thousands separators
! probity: standard input, line 1: a narrow space stands before three digits, like a thousands separator; ...
[exit 2]

# In a model, with what else comes from a statement.
$ for x in 0,5 'chance(0,5)' '[1,000]' '1 000' "1'000" '2 × 3' '2 ≤ 3' '‘a’' 'é'; do
>   printf 'var x = %s\noutput { print x }\n' "$x" > pasted.prob
>   probity solve pasted.prob 2>&1 | head -n 1
> done
pasted.prob:1:11: error: ...`5`; a number has no decimal comma and no thousands separators (0.5, 1_000)
pasted.prob:1:9: error: chance takes 1 argument, not 2; a number has no decimal comma ...
pasted.prob:1:12: error: these digits follow a comma; a number has no decimal comma ...; in a list, put a space after it
pasted.prob:1:11: error: ...`000`; only `_` may separate thousands, as in 1_000
pasted.prob:1:10: error: ...; only `_` may separate thousands, as in 1_000
pasted.prob:1:11: error: ...`×`; write `*`
pasted.prob:1:11: error: ...`≤`; write `<=`
pasted.prob:1:9: error: ...`‘`; a character stands in straight quotes, `'`
pasted.prob:1:9: error: ...`é`; outside comments and text, a model is ASCII
$ printf 'output { print [1,0,10] }' > list.prob; probity solve list.prob
1 0 10
$ printf 'output { print 1 }\000' > zero.prob; probity solve zero.prob 2>&1 | head -n 1
zero.prob:1:19: error: expected a `solver` block or nothing after the `output` block, but found `\x00`

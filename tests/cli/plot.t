# A list becomes a table, with bars in proportion to the largest item: 1/4 is half of 40 cells.
$ echo 'var h = binomial(2, 1/2); output { print "heads:", [prob(h == k) for k in 0..3] }' > list.prob
$ probity solve list.prob --plot
heads:
1  1/4  0.2500  ████████████████████
2  1/2  0.5000  ████████████████████████████████████████
3  1/4  0.2500  ████████████████████
4  0    0

# Other lines stay as they are, and a table's bars follow its first answers.
$ cat > table.prob <<'END'
> var h = binomial(2, 1/2)
> output decimal 2 {
>     print "two coins"
>     print "mean {expect(h)}"
>     for k in support(h) { print "{k} heads: {100 * prob(h >= k)}%", prob(h == k) }
>     print "{prob(h == 0)} against {prob(h > 0)}"
> }
> END
$ probity solve table.prob --plot
two coins
mean 1.00
0 heads:  100.00%  0.25  ████████████████████████████████████████
1 heads:  75.00%   0.50  ██████████████████████████████
2 heads:  25.00%   0.25  ██████████
0.25 against 0.75

# Residues are drawn by their values. Negative bars are shaded, and a tiny one stays visible.
$ echo 'output mod 7 { print answer(-1/4), answer(1), answer(1/1000000) }' > signs.prob
$ probity solve signs.prob --plot
1  5  -0.2500    ░░░░░░░░░░
2  1  1.000      ████████████████████████████████████████
3  1  1.000e-06  ▏

# Lines without labels are numbered.
$ probity solve frenzy -i "3  2 3  1 4  3 2" --as decimal:3 --plot
1  0.167  ███████████▍
2  0.583  ████████████████████████████████████████
3  0.083  █████▊

$ probity solve duel -i "1 2 1 2" --plot
0.407407407407
! probity: note: the output has no list or table of answers for --plot to draw

$ probity solve duel -i "1 2 1 2" --plot --json
! probity: give --plot or --json, not both
[exit 2]

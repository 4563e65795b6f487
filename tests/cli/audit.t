# 1/3 is one rounding: 2^-25/3 in binary32, 2^-54/3 in binary64, 2^-65/3 and 2^-114/3.
$ echo 'var hit = chance(1/3)' 'output decimal 9 tolerance 1e-9 { print prob(hit) }' |
> sed 's/ output/\noutput/' > third.prob
$ probity audit third.prob
1 input, 1 answer; tolerance 1e-9 absolute or relative

worst           absolute  relative  ulps   digits  bound     underflows  fails
binary32        9.93e-9   2.98e-8   0.333  7       ...  0           1
binary64        1.85e-17  5.55e-17  0.333  16      ...  0           0
x87             9.04e-21  2.71e-20  0.333  19      ...  0           0
binary128       1.6e-35   4.81e-35  0.333  34      ...  0           0
1 - complement  3.7e-17   1.11e-16  0.667  15      ...  0           0

- binary64, x87 and binary128 meet the tolerance. binary32 fails on 1 of 1 answer. The proved
  bound of binary64 is within it too.
- The tightest tolerance to ask of a double solution is 1e-15, absolute or relative; its worst
  error here is 1.85e-17.

# Every form at once
$ probity convert "-0.1(6)"
fraction   -1/6
residue    831870294 mod 998244353
decimal    -0.166666666667
expansion  -0.1(6)
double     -0.16666666666666666
hex        -0x1.5555555555555p-3
error      9.25e-18 absolute, 5.55e-17 relative, 0.333 ulps
$ probity convert 0x1p-1074
fraction   1/202402253307310...(324 digits)
...
double     5e-324
hex        0x0.0000000000001p-1022
error      0: the double is exact
$ for value in 1/2 -3/16 0x1.001p1023 -1e-400; do probity convert $value | grep hex; done
hex        0x1p-1
hex        -0x1.8p-3
hex        0x1.001p+1023
hex        0x0p+0
$ probity convert -1e-400 --json | grep -e float -e hex
  "float": 0,
  "hex": "0x0p+0",

# A form that does not exist is named in the list, and an error when it is asked for.
$ probity convert 1/998244353
fraction   1/998244353
residue    none: the denominator shares a factor with 998244353
decimal    0.000000001002
expansion  neither ends nor repeats within 60 places
...
$ probity convert 1e400
...
double     none: beyond the largest double
$ probity convert 1/6 --as mod:10
! probity: 1/6 has no residue: its reduced denominator shares a factor with the modulus 10 (both are multiples of 2); use another modulus, --as fraction or --as decimal
[exit 2]
$ probity convert 1e400 --as double --json
! probity: the value is beyond the largest double...
[exit 2]

# One form
$ probity convert -22/7 --as decimal:4
-3.1429
$ probity convert --as significant:2 -.000125
-0.00012
$ probity convert 0x1.999999999999ap-4 --as fraction
3602879701896397/36028797018963968
$ probity convert -1e-400 --as double
0
$ probity convert 11/27 --as mod:10
3

# JSON
$ probity convert 0.1 --json --as mod:7
{
  "version": 1,
  "value": "5",
  "exact": "1/10",
  "modulus": "7",
  "residue": "5",
  "decimal": "0.100000000000",
  "expansion": "0.1",
  "float": 0.1,
  "hex": "0x1.999999999999ap-4",
  "exact_error": "1/180143985094819840",
  "absolute_error": 5.55111512312578...e-18,
  "relative_error": 5.55111512312578...e-17,
  "ulps": 0.4
}
$ probity convert 1e400 --json | grep -c null
6

# From a residue. This one is that of 254960209/648000000, which no search could single out.
$ probity convert 398740769 --from mod
-2784861/5
-3808/3943
1/35389439
252823/358
-141/1310866
! probity: note: one residue proves nothing...
$ probity convert -1 --from mod:12 --json
{
  "version": 1,
  "modulus": "12",
  "residue": "11",
  "candidates": [
    "-1",
    "11"
  ],
  "note": "one residue proves nothing..."
}

# Refusals
$ probity convert 0.333...
! probity: '0.333...' does not say which digits repeat: put them in brackets, as in 0.1(6)
[exit 2]
$ probity convert 1/0
! probity: '1/0' has a denominator of 0
[exit 2]
$ probity convert 1e999999999
! probity: '1e999999999' has an exponent past the limit of 1000000
[exit 3]
$ probity convert 1/3 --as decimal:10000000 --max-memory 1M
! probity: the rounding needs about ... (--max-memory raises it)
[exit 3]
$ probity convert 1/2 --from mod
! probity: '1/2' is not an integer
[exit 2]
$ probity convert 3 --from double
! probity: --from takes mod[:M] here, with M of 2 or more, not 'double'
[exit 2]
$ probity convert 3 --from mod --as decimal
! probity: --as needs one number, and a residue stands for many...
[exit 2]

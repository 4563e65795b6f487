# The four inputs whose published answers are wrong
$ probity solve duel -i "1 2 1 2"
0.407407407407
$ probity solve frenzy -i "2  7 3  3 3"
0.000000000000
0.000000000000
$ probity solve race -i "6 3 2 5 4"
82355160
$ probity solve race -i "5 3 2 1 1"
1

# Other known values
$ probity solve race -i "30000 1 1 6 6"
528841437
$ probity solve duel -i "10 100 10 100" --as mod
45553307
$ probity solve duel -i "6 300 6 300" --as mod
973066953
$ probity solve frenzy -i "6  1 7  2 8  3 9  4 10  5 11  6 12" --as fraction
254960209/648000000
...

# Every form of 351/400, which is a tie at three places
$ probity solve race -i "6 3 2 5 4" --as fraction
351/400
$ probity solve race -i "6 3 2 5 4" --as decimal:3
0.878
$ probity solve race -i "6 3 2 5 4" --as significant:6
0.877500
$ probity solve race -i "6 3 2 5 4" --as double
0.8775
$ probity solve race -i "6 3 2 5 4" --as mod:21
15
$ probity solve race -i "6 3 2 5 4" --as mod:10
! probity: ...factor...
[exit 2]

# A tolerance adds places to 11/27 where they are needed, and --as drops the problem's own.
$ probity solve duel -i "1 2 1 2" --as decimal:2
0.41
$ probity solve duel -i "1 2 1 2" --as decimal:2 --absolute 1e-5
0.4074
$ probity solve duel -i "1 2 1 2" --relative 1e-15
0.407407407407407
$ probity solve duel -i "1 2 1 2" --as decimal:2 --relative 1e-15 --absolute 1e-3
0.407

$ probity solve duel -i "1 2 1 2" --as fraction --json
{
  "version": 1,
  "answers": [
    {
      "case": 1,
      "value": "11/27"
    }
  ],
  "output": "11/27\n"
}

# Input from standard input and from files, as editors save them
$ echo 1 2 1 2 | probity solve duel
0.407407407407
$ printf '\357\273\2771\t2\r\n\r\n1 2' | probity solve duel -
0.407407407407
$ printf '\377\3761\000 \0002\000 \0001\000 \0002\000' > wide.in; probity solve duel wide.in
0.407407407407
$ probity solve duel .
! probity: cannot read .: it is a folder
[exit 2]

# Wrong input and unknown problems
$ probity solve duel -i "1 2 1"
! probity: ...hp2...
! ...
[exit 2]
$ probity solve race -i "6 7 2 5 4"
! probity: ...7...
! ...
[exit 2]
$ probity solve dual -i "1 2 1 2"
! probity: ...duel...
[exit 2]

# Limits name their flags, and leave standard output empty.
$ probity solve race -i "30000 1 1 6 6" --as fraction --max-work 1000
! probity: ...--max-work...
[exit 3]
$ probity solve frenzy -i "7  1 7  2 8  3 9  4 10  5 11  6 12  7 13" --max-memory 1M --json
! probity: ...--max-memory...
[exit 3]

# Whether a line of the model is shown depends on where the time runs out.
$ probity solve race -i "30000 1 1 6 6" --as fraction --timeout 0.001
! probity: no answer within the limit of 0.001 s (--timeout raises it)...
! ...
[exit 3]

$ probity solve duel -i "1 2 1 2" > /dev/full
! probity: cannot write the output: No space left on device
[exit 2]

$ probity show duel | grep -q hp1

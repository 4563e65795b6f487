"""Certificates that meet every condition but one. Most would prove a wrong answer without it.

Each is the condition's number and the lines of a case, with `;` between them. A state is written
without its keyword and text, and with its edges after a `>`."""

HALF = "0 chance 1 > 1 1, 2 1; 1 end 0; "
LOOP = "0 choose 1 > 0 1, 1 1; 1 end 0; "  # stall, or end

WITHOUT_DECISIONS = [
    (1, "0 chance 2 > 1 1; 1 end 1; query 0 prob any 0; value 0 0; value 1 0"),
    # Any number solves the equation of a closed cycle.
    (2, "0 chance 1 > 0 1; query 0 prob any 1/2; value 0 1/2"),
    (2, "0 chance 2 > 1 1; 1 chance 1 > 0 1; query 0 expect any 7; value 0 7; value 1 7"),
    (3, "0 chance never > 1 1; 1 end 0; query 0 prob any 0; ending 1 1; value 0 0; value 1 1"),
    (4, HALF + "2 end 0; query 0 prob any 1; ending 0 1; value 0 1; value 1 0; value 2 0"),
    (4, HALF + "2 end 0; query 0 prob any 1; ending 1 2; value 0 1; value 1 2; value 2 0"),
    (4, "cell 0 |; 0 chance 1 > 1 1 0 5; 1 end 0; query 0 prob any 5; factor 0 1; "
        "value 0 5; value 1 0"),
    (5, HALF + "2 discard 0; query 0 prob any 1/2; ending 1 1; value 0 1/2; value 1 1; value 2 0"),
    (5, HALF + "2 discard 0; lost 0 0; lost 1 0; lost 2 1"),
    (6, "0 chance never > 0 1; query 0 prob any 1; value 0 1"),
    # An increment counts only in the runs that are kept.
    (6, "cell 0 |; 0 chance 1 > 1 1, 2 1 0 2; 1 end 0; 2 discard 0; lost 0 1/2; lost 1 0; "
        "lost 2 1; query 0 expect any 2; factor 0 1; value 0 1; value 1 0; value 2 0"),
    (7, "0 end 0; query 0 variance any -2; ending 0 2; value 0 2; square 0 2"),
    (8, "0 discard 0; lost 0 1"),
    (9, HALF + "2 end 0; visits 0 2; visits 1 1; visits 2 1; query 0 prob any 1; ending 1 1"),
    (10, HALF + "2 chance never > 2 1; query 0 expect any 1; ending 1 2; "
     "value 0 1; value 1 2; value 2 0"),
    (11, HALF + "2 discard 0; lost 0 1/2; lost 1 0; lost 2 1; query 0 prob any 1/2; ending 1 1; "
     "value 0 1/2; value 1 1; value 2 0"),
    (18, "0 end 0; term 0 constant 0; term 1 divide 0 0"),
    (18, "0 end 0; term 0 constant 0; answer 0 1; decimal even 1"),
]

WITH_DECISIONS = [
    # A worse choice, for either player; a value that no edge has; a negative probability.
    (12, "0 choose 1 > 1 1, 2 1; 1 end 0; 2 end 0; query 0 prob max 0; ending 1 1; "
         "play 0 0 1 1; play 1 1 0 0; play 2 0 0 0"),
    (12, "0 choose 1 > 1 1, 2 1; 1 end 0; 2 end 0; query 0 prob min 1; ending 1 1; "
         "play 0 1 0 1; play 1 1 0 0; play 2 0 0 0"),
    (12, "0 choose 1 > 1 1; 1 end 0; query 0 prob max 1; play 0 1 0 1; play 1 0 0 0"),
    (12, "0 oppose 2 > 1 1; 1 chance 1 > 2 1; 2 end 0; query 0 prob max 1; "
         "play 0 1 0 2; play 1 1 0 1; play 2 0 0 0"),
    (12, "0 choose 1 > 1 1; 1 end 0; query 0 prob max 1; play 0 1 0 1; play 1 1 0 0"),
    (12, "0 oppose never > 0 1; query 0 prob max -1; play 0 -1 0 0"),
    # The leader, and then chance, can reach a cycle that adds to the score.
    (12, "cell 0 |; 0 choose 1 > 1 1, 2 1; 1 choose 1 > 1 1 0 1, 2 1; 2 end 0; "
         "query 0 expect max 0; factor 0 1; play 0 0 1 1 1 1; boundless 1 0 0 0 1 0; "
         "play 2 0 0 0 0 0"),
    (12, "cell 0 |; 0 chance 1 > 1 1, 2 1; 1 choose 1 > 1 1 0 1, 2 1; 2 end 0; "
         "query 0 expect max 0; factor 0 1; play 0 0 0 1 1 1; boundless 1 0 0 0 1 0; "
         "play 2 0 0 0 0 0"),
    # Stalling holds up any value: by the leader, the rival and chance.
    (13, LOOP + "query 0 prob max 1; play 0 1 0 1; play 1 0 0 0"),
    (13, LOOP + "query 0 expect max 9; play 0 9 0 1 1 1; play 1 0 0 0 0 0"),
    (13, LOOP + "query 0 prob min 1; ending 1 1; play 0 1 1 1; play 1 1 0 0"),
    (13, "0 choose never > 1 1; 1 chance never > 1 1; query 0 prob max 1; "
         "play 0 1 0 1; play 1 1 0 0"),
    # The rival can pay for ever, or step into a trap.
    (14, "cell 0 |; 0 oppose 1 > 0 1 0 1, 1 1; 1 end 0; query 0 expect max 0; factor 0 1; "
         "play 0 0 1 1 1 1; play 1 0 0 0 0 0"),
    (14, "0 oppose 1 > 1 1, 2 1; 1 end 0; 2 chance never > 2 1; query 0 expect max 0; "
         "play 0 0 0 1 1 1; play 1 0 0 0 0 0; endless 2 0 0"),
    # A cycle that adds to the score is of no use to a leader who can never leave it, or not surely.
    (14, "cell 0 |; 0 oppose 1 > 1 1, 2 1; 1 end 0; 2 choose never > 2 1 0 1; "
         "query 0 expect max 0; factor 0 1; play 0 0 0 1 2 1; play 1 0 0 0 0 0; "
         "boundless 2 0 0 0 1 0"),
    (14, "cell 0 |; 0 oppose 1 > 1 1, 2 1; 1 end 0; 2 chance 2 > 3 1, 4 1; "
         "3 choose 1 > 3 1 0 1, 1 1; 4 chance never > 4 1; query 0 expect max 0; factor 0 1; "
         "play 0 0 0 1 3 1; play 1 0 0 0 0 0; boundless 2 0 0 0 2 1; boundless 3 0 0 0 1 0; "
         "endless 4 0 0"),
    # A fair gamble: with the coin at the same height, higher, and behind another state.
    (15, "cell 0 |; 0 choose 1 > 1 1, 2 1; 1 chance 2 > 0 1 0 1, 0 1 0 -1; 2 end 0; "
         "query 0 expect max 0; factor 0 1; play 0 0 1 1 1 1; play 1 0 0 2 2 1; play 2 0 0 0 0 0"),
    (15, "cell 0 |; 0 choose 1 > 1 1, 2 1; 1 chance 2 > 0 1 0 1, 0 1 0 -1; 2 end 0; "
         "query 0 expect max 0; factor 0 1; play 0 0 1 1 1 1; play 1 0 0 2 2 2; play 2 0 0 0 0 0"),
    *((15, "cell 0 |; 0 choose 1 > 3 1, 2 1; 1 chance 2 > 0 1 0 1, 0 1 0 -1; 2 end 0; "
           f"3 {kind} 3 > 1 1; query 0 expect max 0; factor 0 1; play 0 0 1 1 1 1; "
           "play 1 0 0 2 2 2; play 2 0 0 0 0 0; play 3 0 0 3 3 1")
      for kind in ("oppose", "chance")),
    # A state that leads straight to an ending is called boundless.
    (16, "cell 0 |; 0 oppose 1 > 1 1, 2 1; 1 end 0; 2 choose 1 > 1 1 0 -5; query 0 expect max 0; "
         "factor 0 1; play 0 0 0 1 2 1; play 1 0 0 0 0 0; boundless 2 -9 0 0 1 1"),
    (16, LOOP + "query 0 expect max 0; endless 0 0 1; endless 1 0 0"),
    (17, "0 choose never > 0 1; query 0 expect max 0; endless 0 0 0"),
    (17, LOOP + "query 0 expect min 3; ending 1 -3; play 0 3 1 1 1 1; play 1 3 0 0 0 0"),
]

# The leader's better branch is called endless, though it can be made to end.
for kind, edges in (("choose", "3 1, 1 1 0 5"), ("oppose", "1 1 0 5"), ("chance", "2 1, 1 1 0 5")):
    WITH_DECISIONS.append(
        (16, f"cell 0 |; 0 choose 1 > 1 1, 2 1; 1 end 0; 2 {kind} 1 > {edges}; "
             "3 chance never > 3 1; query 0 expect max 0; factor 0 1; play 0 0 0 1 1 1; "
             "play 1 0 0 0 0 0; endless 2 0 1; endless 3 0 0"))

# The rival's better branch is called boundless, though its cycle loses, stands still, or can be
# left by the rival or by chance.
for kind, edges in (("choose", "2 1 0 -1"), ("choose", "2 1"), ("chance", "2 1 0 1, 2 1 0 -2"),
                    ("chance", "2 1"), ("oppose", "2 1 0 1, 1 1 0 -5"),
                    ("chance", "2 1 0 5, 1 1 0 -5")):
    WITH_DECISIONS.append(
        (16, "cell 0 |; 0 oppose 1 > 1 1, 2 1; 1 end 0; 2 choose 1 > 3 1, 1 1 0 -5; "
             f"3 {kind} 2 > {edges}; query 0 expect max 0; factor 0 1; play 0 0 0 1 3 1; "
             "play 1 0 0 0 0 0; boundless 2 0 0 1 1 0; boundless 3 0 0 0 2 0"))


def certificate(case):
    lines = ["probity-certificate 1", "model |", "case 1"]
    for line in case.split("; "):
        state, _, edges = line.partition(" > ")
        lines.append(f"state {state} |" if line[0].isdigit() else line)
        lines += [f"edge {edge}" for edge in edges.split(", ") if edge]
    return "".join(line + "\n" for line in [*lines, "end"])

# Makes probity(1) from `probity --help`, and from running `program COMMAND --help`.

# A row of help is a label, two spaces or more, and its meaning. A long label leaves only one space.
function print_row(line,    label) {
    sub(/^ +/, "", line)
    if (!match(line, /  +/))
        match(line, /^[^ ]+ [^ ]+ /)
    label = substr(line, 1, RSTART + RLENGTH - 1)
    line = substr(line, RSTART + RLENGTH)
    sub(/ +$/, "", label)
    gsub(/  +/, ": ", line)
    printf ".TP\n.B %s\n%s\n", escaped(label), escaped(line)
}

function print_command(name,    call, line, part) {
    call = program " " name " --help"
    while ((call | getline line) > 0) {
        if (sub(/^usage: /, "", line))
            printf ".SS %s\n", escaped(line)
        else if (line == "")
            part = ""
        else if (line ~ /^PROBLEM is/)
            part = "shared"
        else if (line == "Options:")
            part = "options"
        else if (line == "Examples:") {
            part = "examples"
            print ".PP\nExamples:"
        } else if (part == "options" && line !~ /--help/)
            print_row(line)
        else if (part == "examples")
            printf ".EX\n%s\n.EE\n", escaped(line)
        else if (part == "")
            print escaped(line)
    }
    if (close(call) != 0)
        exit 1
}

NR == 1 {
    start_page("probity", 1, "exact probabilities of discrete random processes")
    print ".SH SYNOPSIS\n.B probity\n.I COMMAND\n.RI [ ARGUMENT \"...] [\" OPTION ...]"
    print ".SH DESCRIPTION\n" escaped($0)
    print "It never prints a wrong digit: where it cannot answer, it says why."
}
/^$/ { part = "" }
part == "commands" { commands[++count] = $1 }
part == "problems" && /^ / { print_row($0) }
part == "status" { print_row($0) }
/^Commands:/ { part = "commands" }
/^PROBLEM is/ { part = "problems" }
part == "problems" && /^[A-Z]/ { print ".PP\n" escaped($0) }
/^Exit status:/ {
    print ".SH COMMANDS"
    for (i = 1; i <= count; i++)
        print_command(commands[i])
    print ".SH EXIT STATUS"
    part = "status"
}
END { end_page("libprobity", 3) }

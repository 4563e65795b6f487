// usage: checker INPUT OUTPUT ANSWER [REPORT [-appes]]
// Exits with 0 for ok, 1 for a wrong answer, 2 for a wrong format, and 3 if it cannot tell.
#include "testlib.h"

#include "checker.hpp"

// testlib's own streams take the byte 255 for the end of the file.
static std::string read_all(InStream &stream)
{
    while (!stream.eof())
        stream.skipChar();
    return probity::read_file(stream.name.c_str());
}

int main(int argc, char **argv)
{
    setName("exact checker, written by probity");
    registerTestlibCmd(argc, argv);
    try {
        using probity::Verdict;
        Verdict verdict = probity::Checker().judge(read_all(ans), read_all(ouf));
        quitf(verdict.kind == Verdict::ACCEPTED ? _ok
              : verdict.kind == Verdict::WRONG  ? _wa
                                                : _pe,
              "%s", verdict.message.c_str());
    } catch (const std::exception &fault) {
        quitf(_fail, "%s", fault.what());
    }
}

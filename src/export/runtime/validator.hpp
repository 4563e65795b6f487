// What a validator does under every protocol.
#pragma once

#include "reader.hpp"

namespace probity {

struct Subtask {
    const char *group, *range; // NAME=A..B or NAME=V; it holds in every group if that is ""
};

// The problem's own part, which ends the file.
namespace problem {
extern const std::vector<std::string> NAMES;
extern const std::vector<Subtask> SUBTASKS;
void read_input();
} // namespace problem

// A later range for a name replaces an earlier one.
inline void narrow(const std::string &setting)
{
    size_t equals = setting.find('='), dots = setting.find("..");
    std::string name = setting.substr(0, equals);
    if (equals == setting.npos || !std::count(problem::NAMES.begin(), problem::NAMES.end(), name))
        throw Fault("--set '" + shown(setting) + "' is not NAME=A..B for a name that is read");
    Value low(parse_number(setting.substr(equals + 1, dots - equals - 1)));
    Value high = dots == setting.npos ? low : Value(parse_number(setting.substr(dots + 2)));
    if (low > high)
        throw Fault("--set '" + shown(setting) + "' is an empty range");
    in.subtask[name] = {low, high};
}

// Takes --set, --group and what judges add. Returns the other arguments, at most `most`.
inline std::vector<std::string> take_options(std::vector<std::string> arguments, size_t most)
{
    std::vector<std::string> others, settings;
    std::string group;
    for (size_t i = 0; i < arguments.size(); i++) {
        const std::string &argument = arguments[i];
        bool takes_value =
            argument == "--set" || is_bookkeeping(argument) || argument == "float_tolerance" ||
            argument == "float_absolute_tolerance" || argument == "float_relative_tolerance";
        if (takes_value && ++i == arguments.size())
            throw Fault(argument + " lacks its value");
        if (argument == "--set")
            settings.push_back(arguments[i]);
        else if (argument.rfind("--set=", 0) == 0)
            settings.push_back(argument.substr(argument.find('=') + 1));
        else if (argument == "--group")
            group = arguments[i];
        else if (takes_value || argument == "case_sensitive" ||
                 argument == "space_change_sensitive")
            continue;
        else if (others.size() == most || argument[0] == '-')
            throw Fault("unexpected argument " + shown(argument));
        else
            others.push_back(argument);
    }
    if (others.size() > 1)
        group = others[1];
    for (const Subtask &subtask : problem::SUBTASKS)
        if (!*subtask.group || subtask.group == group)
            narrow(subtask.range);
    for (const std::string &setting : settings)
        narrow(setting);
    return others;
}

inline void validate(std::string text)
{
    in.text = std::move(text);
    problem::read_input();
    in.finish();
}

} // namespace probity

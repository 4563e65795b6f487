// Graphs that are given as two arrays, with an end of each edge in either.
#pragma once

#include <numeric>

#include "reader.hpp"

namespace probity {

struct Graph {
    long long first, last; // vertex
    std::vector<std::pair<long long, long long>> edges;

    Graph(const Value &first, const Value &last, const Value &from, const Value &to)
        : first(first.word()), last(last.word())
    {
        if (from.items().size() != to.items().size())
            throw Fault("the ends of the edges need arrays of one length");
        for (size_t i = 0; i < from.items().size(); i++)
            edges.emplace_back(from.items()[i].word(), to.items()[i].word());
    }

    size_t size() const { return cell_count(last - first + 1); }
    size_t place(long long vertex) const { return size_t(vertex - first); }

    static bool fail(const std::string &why) { return reason = ": " + why, false; }

    static bool fail(long long from, long long to, const char *why)
    {
        return fail("the edge from " + std::to_string(from) + " to " + std::to_string(to) + why);
    }

    bool has_its_ends() const
    {
        for (auto [from, to] : edges)
            if (std::min(from, to) < first || std::max(from, to) > last)
                return fail(from, to, " has an end that is no vertex");
        return true;
    }

    bool is_connected(bool as_tree) const
    {
        if (!has_its_ends())
            return false;
        if ((long long)edges.size() < last - first)
            return fail("there are too few edges");
        std::vector<size_t> parents(size());
        std::iota(parents.begin(), parents.end(), size_t(0));
        auto root = [&](size_t vertex) {
            while (parents[vertex] != vertex)
                vertex = parents[vertex] = parents[parents[vertex]];
            return vertex;
        };
        size_t parts = parents.size();
        for (auto [from, to] : edges) {
            size_t one = root(place(from)), other = root(place(to));
            if (as_tree && one == other)
                return fail(from, to, " closes a cycle");
            parts -= one != other;
            parents[one] = other;
        }
        return parts <= 1 || fail("the graph has " + std::to_string(parts) + " components");
    }
};

inline bool tree(const Value &first, const Value &last, const Value &from, const Value &to)
{
    return Graph(first, last, from, to).is_connected(true) &&
           (first <= last || Graph::fail("a tree has at least one vertex"));
}

inline bool connected(const Value &first, const Value &last, const Value &from, const Value &to)
{
    return Graph(first, last, from, to).is_connected(false);
}

inline bool simple(const Value &from, const Value &to)
{
    std::set<std::pair<long long, long long>> seen;
    for (auto [one, other] : Graph(0, 0, from, to).edges)
        if (one == other || !seen.emplace(std::min(one, other), std::max(one, other)).second)
            return Graph::fail(one, other, one == other ? " is a loop" : " is repeated");
    return true;
}

// Takes away the vertices that no edge enters, for as long as there are any.
inline bool acyclic(const Value &first, const Value &last, const Value &from, const Value &to)
{
    Graph graph(first, last, from, to);
    if (!graph.has_its_ends())
        return false;
    std::vector<std::vector<size_t>> targets(graph.size());
    std::vector<size_t> entering(targets.size()), taken;
    for (auto [source, target] : graph.edges) {
        targets[graph.place(source)].push_back(graph.place(target));
        entering[graph.place(target)]++;
    }
    for (size_t vertex = 0; vertex < targets.size(); vertex++)
        if (!entering[vertex])
            taken.push_back(vertex);
    for (size_t i = 0; i < taken.size(); i++)
        for (size_t target : targets[taken[i]])
            if (!--entering[target])
                taken.push_back(target);
    return taken.size() == targets.size() || Graph::fail("the graph has a cycle");
}

inline Value neighbours(const Value &first, const Value &last, const Value &from, const Value &to)
{
    Graph graph(first, last, from, to);
    Value lists = filled(first, last, list({}));
    for (auto [one, other] : graph.edges) {
        lists.at(one).own_items().push_back(other);
        lists.at(other).own_items().push_back(one);
    }
    return lists;
}

} // namespace probity

// A contestant's solution of the problem in docs/setting.md: the sum, over the towns, of the
// probability that every road on the way there is used.
#include <cstdio>
#include <vector>

const long long M = 998244353, HUNDREDTH = 828542813;
const int MOST_TOWNS = 200000;

std::vector<int> roads[MOST_TOWNS + 1];
long long heard[MOST_TOWNS + 1];
int from[MOST_TOWNS + 1];

int main()
{
    int n, p;
    if (std::scanf("%d %d", &n, &p) != 2)
        return 1;
    for (int i = 1, u, v; i < n && std::scanf("%d %d", &u, &v) == 2; i++) {
        roads[u].push_back(v);
        roads[v].push_back(u);
    }
    long long chance = p * HUNDREDTH % M, total = 0;
    std::vector<int> queue = {1};
    heard[1] = 1;
    for (int at = 0; at < n && at < int(queue.size()); at++) {
        int town = queue[at];
        total = (total + heard[town]) % M;
        for (int next : roads[town]) {
            if (next == from[town])
                continue;
            from[next] = town;
            heard[next] = heard[town] * chance % M;
            queue.push_back(next);
        }
    }
    std::printf("%lld\n", total);
}

#include <labkit/labkit.hpp>
#include <labkit/matchers/workload.hpp>

using namespace labkit;

namespace {

const Function<void(const int*, const int*, int, int, int*)> bfs("bfs");

struct Network {
    std::vector<int> row_starts{0};
    std::vector<int> neighbours;

    /// @param edges_from Gives the neighbours of a vertex.
    template <typename Edges>
    Network(int vertices, Edges edges_from) {
        for (int vertex = 0; vertex < vertices; ++vertex) {
            for (const int neighbour : edges_from(vertex)) neighbours.push_back(neighbour);
            row_starts.push_back(static_cast<int>(neighbours.size()));
        }
    }
    int vertices() const { return static_cast<int>(row_starts.size()) - 1; }
};

Run require_levels(const Network& graph, int source, const Scenario& scenario = {}) {
    const int vertices = graph.vertices();
    std::vector<int> expected(vertices, -1);
    std::vector<int> parents(vertices);
    std::vector<int> queue{source};
    expected[source] = 0;
    for (std::size_t at = 0; at < queue.size(); ++at) {
        const int vertex = queue[at];
        for (int edge = graph.row_starts[vertex]; edge < graph.row_starts[vertex + 1]; ++edge) {
            const int neighbour = graph.neighbours[edge];
            if (expected[neighbour] != -1) continue;
            expected[neighbour] = expected[vertex] + 1;
            parents[neighbour] = vertex;
            queue.push_back(neighbour);
        }
    }

    DeviceArray row_starts("row_starts", graph.row_starts);
    DeviceArray neighbours("neighbours", graph.neighbours);
    DeviceArray<int> levels("levels", Unset{vertices});
    Run run = bfs.with(scenario)(row_starts, neighbours, vertices, source, levels);

    REQUIRE_THAT(run, LeavesNoError());
    REQUIRE_THAT(levels, Holds(expected).given([&](std::size_t vertex) -> std::string {
        if (expected[vertex] == 0) return "that vertex is the source";
        if (expected[vertex] == -1) return "no path leads there from the source";
        return "a shortest path comes through vertex " + show(parents[vertex]) +
               ", whose level is " + show(expected[vertex] - 1);
    }));
    if (const auto& writers = levels.history().writers; !writers.empty() && queue.size() > 1) {
        INFO("The levels are right, but the host worked them out. Kernels must do the search.");
        REQUIRE(writers[queue.back()]);
        REQUIRE(std::ranges::any_of(neighbours.history().readers,
                                    [](const auto& reader) { return reader.launch_number != 0; }));
    }
    REQUIRE_THAT(run, TakesAtMostSteps(500));
    REQUIRE_THAT(run, HasNo(Kind::leak));
    return run;
}

/// A full tree, and one more level in which every 20th leaf has a child.
Network tree_of(int children, int depth) {
    int inner = 0;
    int leaves = 1;
    for (int level = 0; level < depth; ++level, leaves *= children) inner += leaves;
    int next = 1;
    return {inner + leaves + leaves / 20, [&](int vertex) {
                const bool is_chosen_leaf = vertex < inner + leaves && (vertex - inner) % 20 == 19;
                std::vector<int> edges(vertex < inner ? children : int{is_chosen_leaf});
                for (int& neighbour : edges) neighbour = next++;
                return edges;
            }};
}

/// Squares in rows, with edges both ways between those that share a side.
Network board_of(int width, int height) {
    return {width * height, [&](int vertex) {
                std::vector<int> edges;
                if (vertex % width > 0) edges.push_back(vertex - 1);
                if (vertex % width < width - 1) edges.push_back(vertex + 1);
                if (vertex >= width) edges.push_back(vertex - width);
                if (vertex < width * (height - 1)) edges.push_back(vertex + width);
                return edges;
            }};
}

}  // namespace

TEST_CASE("each vertex of a tree gets its level", "[points=2]") {
    require_levels(tree_of(3, 4), 0);
    require_levels(tree_of(3, 4), 2);
    require_levels(tree_of(1, 0), 0);
    INFO(after_small_sizes);
    require_levels(tree_of(41, 3), 0);
}

TEST_CASE("a vertex that many edges reach joins the frontier once", "[points=3]") {
    // All 50 vertices of level 1 lead to the same 50 of level 2, which lead back to the source.
    const Network layers(101, [](int vertex) {
        std::vector<int> edges(vertex <= 50 ? 50 : 1);
        for (int k = 0; k < 50 && vertex <= 50; ++k)
            edges[k] = (vertex == 0 ? 1 : 51) + (k + vertex) % 50;
        return edges;
    });
    require_levels(layers, 0);
    require_levels(board_of(12, 9), 40);
    require_levels({3000, [](int) { return random_values(random_int(1, 6), 0, 2999); }}, 2999);
}

TEST_CASE("the work follows the frontier, and not the whole graph", "[points=3][speed]") {
    // A call that counts traffic cannot show who did the work.
    require_levels(board_of(3, 5), 1);
    const Network corridor = board_of(3, 400);
    const auto edges = corridor.neighbours.size();
    const Run run = require_levels(corridor, 1, {.counts_traffic = true});
    for (const Counter counter : {Counter::global_load_sectors, Counter::global_atomics}) {
        REQUIRE_THAT(run, StaysWithin(counter, 4 * (corridor.vertices() + edges),
                                      "That is 4 for each of the 1200 vertices and " + show(edges) +
                                          " edges. It is enough if each vertex is looked at in "
                                          "only one of the 401 levels."));
    }
}

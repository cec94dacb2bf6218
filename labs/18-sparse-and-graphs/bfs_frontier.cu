// A breadth-first search. Store in levels[v] the least number of edges that lead from `source` to
// vertex v: 0 for the source itself, and -1 if no path leads there.
//
// The edges from v lead to neighbours[e], for e from row_starts[v] up to row_starts[v + 1], which
// is not included. Edges go one way. One may be listed twice, or lead back to its own vertex.
//
// All three arrays are in device memory, and `levels` starts unset. `vertices` is from 1 to 100
// million. Write the kernel and its launches yourself, and free whatever you allocate.
//
// - No thread may take more than 500 steps in one launch, if no vertex has more than 50 edges.
// - The whole call may load at most 4 sectors for each vertex and 4 for each edge, however many
//   levels there are, and make at most as many atomics. So a level cannot look at every vertex.

#include <cudalab/check.hpp>

void bfs(const int* row_starts, const int* neighbours, int vertices, int source, int* levels) {
    // TODO
}

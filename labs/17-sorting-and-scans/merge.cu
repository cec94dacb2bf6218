// a has m ints and b has n, each in ascending order. Merge them into `merged`, which has m + n.
//
// The merge must be stable: among equal values, those of a come first, and each input keeps its own
// order. Say in origins[k] where merged[k] came from: i for a[i], and m + j for b[j].
//
// The values can be any ints. m and n are from 0 to 500 million, and both outputs start unset. The
// tests launch a block of THREADS threads for every TILE outputs, and always at least one block.
// No thread may take more than 200 steps.

constexpr int THREADS = 256;
constexpr int PER_THREAD = 7;
constexpr int TILE = THREADS * PER_THREAD;

// TODO: find where this thread's outputs start in a and in b, and merge from there.
__global__ void merge(const int* a, int m, const int* b, int n, int* merged, int* origins) {}

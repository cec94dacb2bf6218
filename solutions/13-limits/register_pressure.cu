constexpr int kept = 32;

__global__ void rate(const int* scores, int* ratings, int players, int rounds) {
    int player = blockIdx.x * blockDim.x + threadIdx.x;
    if (player >= players) return;

    int best[kept] = {};  // The highest comes first.
    for (int round = 0; round < rounds; ++round) {
        int score = scores[round * players + player];
        // The score visits every place. Each place keeps the higher of the two and passes the lower
        // one on, so the lowest of all drops out at the end. Once the loop is unrolled, every index
        // is a constant, and `best` is 32 registers.
#pragma unroll
        for (int place = 0; place < kept; ++place) {
            int lower = min(best[place], score);
            best[place] = max(best[place], score);
            score = lower;
        }
    }

    int sum = 0;
#pragma unroll
    for (int k = 0; k < kept; ++k) sum += best[k];
    ratings[player] = sum;
}

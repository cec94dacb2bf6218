// A player's rating is the sum of their 32 best scores, or of all of them if they have fewer.
//
// scores has `rounds` rows of `players` ints, each from 0 to 60,000,000. Both sizes are at least 1.
// The launch has a thread for each player, in blocks of up to 256.
//
// This version is right, but the compiler has to put `best` in local memory. Get it into registers,
// and use at most 64 for each thread. Still read each score once, and use no shared memory.

constexpr int kept = 32;

__global__ void rate(const int* scores, int* ratings, int players, int rounds) {
    int player = blockIdx.x * blockDim.x + threadIdx.x;
    if (player >= players) return;

    int best[kept] = {};  // The highest comes first.
    for (int round = 0; round < rounds; ++round) {
        int score = scores[round * players + player];
        // TODO: insert the score without an index that depends on the data.
        if (score > best[kept - 1]) {
            int place = kept - 1;
            for (; place > 0 && best[place - 1] < score; --place) best[place] = best[place - 1];
            best[place] = score;
        }
    }

    int sum = 0;
    for (int k = 0; k < kept; ++k) sum += best[k];
    ratings[player] = sum;
}

#include <cstdio>
#include <cstdlib>
#include <cudalab/check.hpp>

#include "board.h"

// Other threads still need a cell's old state, so its new one goes to a second board.
__global__ void next_generation(const unsigned char* __restrict__ now,
                                unsigned char* __restrict__ next, int width, int height) {
    const int x = blockIdx.x * blockDim.x + threadIdx.x;
    const int y = blockIdx.y * blockDim.y + threadIdx.y;
    if (x >= width || y >= height) return;

    // A comparison wraps as (x + width - 1) % width does, and a GPU is slow at dividing.
    const int left = x == 0 ? width - 1 : x - 1;
    const int right = x == width - 1 ? 0 : x + 1;
    const unsigned char* above = now + (y == 0 ? height - 1 : y - 1) * width;
    const unsigned char* row = now + y * width;
    const unsigned char* below = now + (y == height - 1 ? 0 : y + 1) * width;

    const int neighbours = above[left] + above[x] + above[right] + row[left] + row[right] +
                           below[left] + below[x] + below[right];
    next[y * width + x] = neighbours == 3 || (neighbours == 2 && row[x] == 1);
}

// The host has each frame anyway, in order to write it, so counting there costs no copy.
int count_alive(const Board& board) {
    int alive = 0;
    for (int i = 0; i < board.width * board.height; ++i) alive += board.cells[i];
    return alive;
}

void simulate(Board& board, int frames, int step, FILE* output) {
    const size_t bytes = board.width * board.height;
    unsigned char* now = nullptr;
    unsigned char* next = nullptr;
    CUDA_CHECK(cudaMalloc(&now, bytes));
    CUDA_CHECK(cudaMalloc(&next, bytes));
    CUDA_CHECK(cudaMemcpy(now, board.cells, bytes, cudaMemcpyHostToDevice));

    // A warp is 32 cells of one row, so its loads are coalesced.
    const dim3 block(32, 8);
    const dim3 grid((board.width + 31) / 32, (board.height + 7) / 8);
    for (int generation = 1; generation <= frames * step; ++generation) {
        // Launches in one stream run in order, so the host need not wait between them.
        next_generation<<<grid, block>>>(now, next, board.width, board.height);
        CUDA_CHECK(cudaGetLastError());
        // Swapping the pointers moves no cells.
        unsigned char* const old = now;
        now = next;
        next = old;
        if (generation % step != 0) continue;

        CUDA_CHECK(cudaMemcpy(board.cells, now, bytes, cudaMemcpyDeviceToHost));
        write_board(output, generation, board);
        printf("generation %d: %d alive\n", generation, count_alive(board));
    }
    CUDA_CHECK(cudaFree(now));
    CUDA_CHECK(cudaFree(next));
}

int main(int argc, char** argv) {
    if (argc != 5 || atoi(argv[2]) < 1 || atoi(argv[3]) < 1) {
        fprintf(stderr, "usage: %s PATTERN FRAMES STEP OUTPUT\n", argv[0]);
        return EXIT_FAILURE;
    }
    Board board = read_board(argv[1]);
    if (board.cells == nullptr) return EXIT_FAILURE;

    FILE* output = fopen(argv[4], "w");
    if (output != nullptr) simulate(board, atoi(argv[2]), atoi(argv[3]), output);
    free(board.cells);
    // A full disk may show only when the file is closed.
    if (output == nullptr || fclose(output) != 0) {
        perror(argv[4]);
        return EXIT_FAILURE;
    }
    return EXIT_SUCCESS;
}

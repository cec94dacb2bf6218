// Given: reads and writes boards. In a file, each line is a row, with # for a cell that is alive
// and . for one that is dead.
#pragma once

#include <cstdio>
#include <cstdlib>

constexpr int longest_side = 4096;

struct Board {
    int width = 0;
    int height = 0;
    // Cell (x, y) is cells[y * width + x]: 1 if it is alive, and 0 if not. Release it with free.
    unsigned char* cells = nullptr;
};

// If the file cannot be read or is no board, this says why on stderr, and `cells` is null.
inline Board read_board(const char* path) {
    FILE* file = fopen(path, "r");
    if (file == nullptr) {
        perror(path);
        return {};
    }
    Board board;
    char row[longest_side + 2];
    bool is_board = true;
    while (is_board && fscanf(file, "%4097s", row) == 1) {
        int width = 0;
        while (row[width] == '#' || row[width] == '.') ++width;
        if (board.height == 0) board.width = width;
        is_board = row[width] == '\0' && width == board.width && width <= longest_side &&
                   board.height < longest_side;
        if (!is_board) break;
        board.cells = static_cast<unsigned char*>(realloc(board.cells, (board.height + 1) * width));
        for (int x = 0; x < width; ++x) board.cells[board.height * width + x] = row[x] == '#';
        ++board.height;
    }
    fclose(file);
    if (is_board && board.width >= 3 && board.height >= 3) return board;
    fprintf(stderr, "%s: a board is 3 to %d equal rows, each of 3 to %d of the signs # and .\n",
            path, longest_side, longest_side);
    free(board.cells);
    return {};
}

// Adds a heading and the board's rows to a file that is open for writing.
inline void write_board(FILE* file, int generation, const Board& board) {
    fprintf(file, "generation %d\n", generation);
    for (int y = 0; y < board.height; ++y) {
        for (int x = 0; x < board.width; ++x)
            fputc(board.cells[y * board.width + x] != 0 ? '#' : '.', file);
        fputc('\n', file);
    }
}

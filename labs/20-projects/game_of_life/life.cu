// Write the whole program, main included: Conway's Game of Life.
//
//   ./game_of_life PATTERN FRAMES STEP OUTPUT
//
// PATTERN is the file that holds generation 0. A board has from 3 to 4096 rows, and from 3 to 4096
// columns. Its edges wrap around: the last column is next to the first, and so is the last row.
// So each cell has 8 neighbours. A cell is alive in the next generation if 3 of them are alive, or
// if 2 are and it is alive itself.
//
// For generations STEP, 2 * STEP, and so on up to FRAMES * STEP:
//   - add the board to the file OUTPUT, with write_board;
//   - print a line such as "generation 30: 41 alive".
// FRAMES and STEP are from 1 to 1000. board.h reads and writes boards for you.
//
// If an argument is missing, PATTERN cannot be read or OUTPUT cannot be written, say so on stderr
// and end with a status that is not 0. Otherwise free the device's memory, and end with status 0.
//
// Kernels must compute the generations, and no thread may update more than 100 cells of one.
// The budget for copies is 8 bytes a cell to the device, and 4 bytes a cell to the host for each
// frame. Each frame may also copy 64 bytes more each way.

// TODO: write the program.

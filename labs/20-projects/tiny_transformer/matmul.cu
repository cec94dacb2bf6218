// TODO: replace this file with your answer to thread_tile_1d, from lab 15. Your thread_tile_2d,
// vector_matmul and double_buffer fit too, but their larger tiles take longer to simulate.

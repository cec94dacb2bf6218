enum Outcome { succeeded, gave_up, fatal };

Outcome run_with_retries(cudaError_t (*job)(), int max_attempts) {
    for (int attempt = 0; attempt < max_attempts; ++attempt) {
        if (job() == cudaSuccess) return succeeded;

        // Only a real call shows whether CUDA still works. Reading the last error twice would
        // not: that clears it, even when it is sticky.
        if (cudaDeviceSynchronize() != cudaSuccess) return fatal;

        // The error was recoverable. Clear it, or the next attempt's launch will be blamed for it.
        cudaGetLastError();
    }
    return gave_up;
}

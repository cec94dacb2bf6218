// Some failures are worth another try: memory may be free by now. After others, CUDA is
// unusable until the program ends, and trying again only hides the first error.

enum Outcome { succeeded, gave_up, fatal };

// job() does some CUDA work, waits for it, and returns its error. Call it until it succeeds, but
// at most max_attempts times. Each attempt must start with no last error waiting.
// Return fatal as soon as CUDA has become unusable.
Outcome run_with_retries(cudaError_t (*job)(), int max_attempts) {
    // TODO: try again after a recoverable error, but never after a sticky one.
    return job() == cudaSuccess ? succeeded : gave_up;
}

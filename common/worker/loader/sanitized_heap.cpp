// Takes the place of heap.cpp under AddressSanitizer, which brings a heap of its own.
#include "worker/loader/heap.hpp"

// The simulator handles the signals, a program may leak, and a failed allocation is a result.
extern "C" const char* __asan_default_options() {
    return "handle_segv=0:handle_sigbus=0:handle_sigfpe=0:use_sigaltstack=0:detect_leaks=0:"
           "allocator_may_return_null=1:intercept_tls_get_addr=0";
}

extern "C" void cudalab_leave_heap() {}

// The sanitizer reserves terabytes for its shadow memory, which would count against any limit.
void cudalab::worker::limit_memory(std::size_t /*bytes*/, void (* /*on_reached*/)()) {}

// do { } while (false) makes the body one statement that still needs its semicolon, so it can
// stand between an if and its else. The brackets keep ! from binding to part of the condition.
//
// Only failing threads store, and they all store the same value, so their order cannot matter.
#define SOFT_ASSERT(condition, flag) \
    do {                             \
        if (!(condition)) {          \
            *(flag) = 1;             \
            return;                  \
        }                            \
    } while (false)

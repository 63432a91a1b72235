// A generator. Before its passes run, clang's IR for it is full of tokens.
#include <coroutine>

struct Counter {
    struct promise_type {
        int value;
        Counter get_return_object() { return {}; }
        std::suspend_never initial_suspend() { return {}; }
        std::suspend_never final_suspend() noexcept { return {}; }
        std::suspend_always yield_value(int next) { value = next; return {}; }
        void return_void() {}
        void unhandled_exception() {}
    };
};

Counter count(int limit) {
    for (int i = 0; i < limit; i++)
        co_yield i;
}

// Classes, templates and exceptions. It includes nothing, so it builds for any target.
struct Guard {
    Guard();
    ~Guard();
};

struct Shape {
    virtual ~Shape() {}
    virtual int area() const = 0;
    static constexpr double ratio = 1.5;
};

struct Named {
    virtual const char *name(int, ...) { return "?"; }
};

template <class T, int Side> struct Square : virtual Shape, Named {
    int area() const override { return T(Side) * Side; }
};

template <template <class, int> class Kind, void (*Report)(int)> int measure() {
    static Kind<long, 3> shape;
    Report(shape.area());
    return shape.area();
}

void report(int);
inline thread_local Guard per_thread;
Guard global;

int guarded(Shape &shape, int (Shape::*member)() const) {
    Guard outer;
    try {
        Guard inner;
        auto twice = [&](int x) noexcept { report(x); return 2 * x; };
        if (dynamic_cast<Named *>(&shape))
            throw twice(measure<Square, report>());
        return (shape.*member)();
    } catch (int code) {
        (void)&per_thread;
        return code;
    } catch (...) {
        delete new Square<char, 2>;
        throw;
    }
}

// Has comdats, exceptions, and functions that lose their bodies or go.
template <class T> struct Box {
  T value;
  ~Box() { release(value); }
  static void release(T);
};
template <class T> T twice(T x) { return x + x; }
extern template int twice<int>(int);
void risky(int);

int guarded(int n) {
  Box<int> box{n};
  try {
    risky(twice(n));
  } catch (int caught) {
    return caught;
  }
  return twice(1L);
}

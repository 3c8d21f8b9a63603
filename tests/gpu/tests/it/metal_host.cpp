// Runs the printed Metal kernel as C++, on the buffers in the files 0 to 3, and rewrites file 2.
// It shows that the logic is right, and nothing of what Metal's own compiler makes of it.
#include <cmath>
#include <cstdio>
#include <cstring>
#include <vector>

#define kernel
#define device
#define thread
#define threadgroup
#define constant const

typedef unsigned uint;
struct uint2 { uint x, y; };
struct uint4 { uint x, y, z, w; };

namespace metal {
using std::fma;
template <class T> T as_type(uint word) {
    T value;
    std::memcpy(&value, &word, sizeof word);
    return value;
}
}

#include "interpreter.metal"

template <class T> std::vector<T> read_all(const char *name) {
    std::vector<T> values;
    std::FILE *file = std::fopen(name, "rb");
    for (T value; std::fread(&value, sizeof value, 1, file);) values.push_back(value);
    return values;
}

int main() {
    auto code = read_all<uint4>("0");
    auto inputs = read_all<float>("1"), outputs = read_all<float>("2");
    auto files = read_all<uint>("3");
    uint rows = outputs.size() / code[0].w;
    for (uint id = 0; id < 256; id++) {
        fmag_interpreter(code.data(), inputs.data(), outputs.data(),
#if PER_LANE
                         files.data(),
#endif
                         rows, {id % 128, id / 128}, {128, 2});
    }
    std::fwrite(outputs.data(), sizeof(float), outputs.size(), std::fopen("2", "wb"));
}

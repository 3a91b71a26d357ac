#include <ocfkit/ha/compat.hpp>

int main(int argc, char** argv) {
    return ocfkit::ha::run_compat_tool({argv, static_cast<std::size_t>(argc)});
}

// pugixml's XPath names fmod, and toml++'s hexadecimal floats name pow. Loading libm for these two takes
// 0.15 ms at every start, so it is loaded when one of them is called.
#include <cstdlib>
#include <dlfcn.h>
#include <gnu/lib-names.h>

namespace {

double call_libm(const char* name, double left, double right) {
    void* const library = ::dlopen(LIBM_SO, RTLD_LAZY);
    void* const function = library != nullptr ? ::dlsym(library, name) : nullptr;
    if (function == nullptr) // it is part of the C library
        std::abort();
    return reinterpret_cast<double (*)(double, double)>(function)(left, right);
}

} // namespace

// NOLINTBEGIN(*-reserved-identifier,cert-dcl*,readability-identifier-naming): the linker's --wrap names them
extern "C" double __wrap_fmod(double left, double right) {
    return call_libm("fmod", left, right);
}

extern "C" double __wrap_pow(double left, double right) {
    return call_libm("pow", left, right);
}
// NOLINTEND(*-reserved-identifier,cert-dcl*,readability-identifier-naming)

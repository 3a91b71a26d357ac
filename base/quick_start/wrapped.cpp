// Work that other libraries' unused code would cause at every start. The linker's --wrap leads their calls
// here.
#include <cstdlib>
#include <dlfcn.h>
#include <gnu/lib-names.h>

namespace {

template <class Value, class... Arguments>
Value call_libm(const char* name, Arguments... arguments) {
    void* const library = ::dlopen(LIBM_SO, RTLD_LAZY);
    void* const function = library != nullptr ? ::dlsym(library, name) : nullptr;
    if (function == nullptr) // it is part of the C library
        std::abort();
    return reinterpret_cast<Value (*)(Arguments...)>(function)(arguments...);
}

} // namespace

// NOLINTBEGIN(*-reserved-identifier,cert-dcl*,readability-identifier-naming): the linker's --wrap names them

// pugixml includes <iostream>, whose initialiser builds a locale for std::cout: 0.14 ms. Programs that
// link this file write to descriptors, and must not use the standard streams.
extern "C" void __wrap__ZNSt8ios_base4InitC1Ev(void* /*self*/) {}
extern "C" void __wrap__ZNSt8ios_base4InitD1Ev(void* /*self*/) {}

// Loading libm takes 0.1 ms, so it waits until one of these is called: by pugixml's XPath, for a hexadecimal
// float in TOML, or by from_chars for a long double.
extern "C" double __wrap_fmod(double left, double right) {
    return call_libm<double>("fmod", left, right);
}

extern "C" double __wrap_pow(double left, double right) {
    return call_libm<double>("pow", left, right);
}

extern "C" int __wrap_fegetround() {
    return call_libm<int>("fegetround");
}

extern "C" int __wrap_fesetround(int mode) {
    return call_libm<int>("fesetround", mode);
}
// NOLINTEND(*-reserved-identifier,cert-dcl*,readability-identifier-naming)

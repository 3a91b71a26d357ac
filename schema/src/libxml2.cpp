#include "libxml2.hpp"

#include <dlfcn.h>
#include <stdexcept>
#include <string>

namespace ocfkit::schema {

void* Libxml2::find(const char* name) {
    static void* const library = ::dlopen(OCFKIT_LIBXML2, RTLD_LAZY);
    void* function = library != nullptr ? ::dlsym(library, name) : nullptr;
    if (function == nullptr)
        throw std::runtime_error(std::string("cannot load ") + name + " from " OCFKIT_LIBXML2);
    return function;
}

const Libxml2& libxml2() {
    static const Libxml2 functions;
    [[maybe_unused]] static const bool is_ready = (functions.xmlInitParser(), true);
    return functions;
}

} // namespace ocfkit::schema

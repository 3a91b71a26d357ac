#include "libcurl.hpp"

#include <ocfkit/ha/store.hpp>

#include <dlfcn.h>

namespace ocfkit::ha::etcd {

void* Libcurl::find(const char* name) {
    static void* const library = ::dlopen("libcurl.so.4", RTLD_LAZY);
    void* function = library != nullptr ? ::dlsym(library, name) : nullptr;
    if (function == nullptr)
        throw StoreError(std::string("etcd needs libcurl: cannot load ") + name + " from libcurl.so.4");
    return function;
}

const Libcurl& curl() {
    static const Libcurl functions;
    static const bool is_ready = functions.global_init(CURL_GLOBAL_DEFAULT) == CURLE_OK;
    if (!is_ready)
        throw StoreError("etcd needs libcurl, which cannot start");
    return functions;
}

} // namespace ocfkit::ha::etcd

#pragma once

// libcurl is loaded on first use. It brings some thirty libraries, which one node and the simulator never
// need.

#include <curl/curl.h>

namespace ocfkit::ha::etcd {

class Libcurl {
    /// Throws StoreError if the library or the function is missing.
    static void* find(const char* name);

public:
#define OCFKIT_IMPORT(name)                                                                                  \
    decltype(&::curl_##name) const name = reinterpret_cast<decltype(&::curl_##name)>(find("curl_" #name))
    OCFKIT_IMPORT(easy_cleanup);
    OCFKIT_IMPORT(easy_getinfo);
    OCFKIT_IMPORT(easy_init);
    OCFKIT_IMPORT(easy_setopt);
    OCFKIT_IMPORT(easy_strerror);
    OCFKIT_IMPORT(global_init);
    OCFKIT_IMPORT(multi_add_handle);
    OCFKIT_IMPORT(multi_cleanup);
    OCFKIT_IMPORT(multi_info_read);
    OCFKIT_IMPORT(multi_init);
    OCFKIT_IMPORT(multi_perform);
    OCFKIT_IMPORT(multi_poll);
    OCFKIT_IMPORT(multi_remove_handle);
    OCFKIT_IMPORT(multi_setopt);
    OCFKIT_IMPORT(slist_append);
    OCFKIT_IMPORT(slist_free_all);
#undef OCFKIT_IMPORT
};

const Libcurl& curl();

} // namespace ocfkit::ha::etcd

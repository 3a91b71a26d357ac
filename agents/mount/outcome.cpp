#include "outcome.hpp"

#include <ocfkit/base/descriptor.hpp>
#include <ocfkit/base/secrets.hpp>
#include <ocfkit/base/text.hpp>

#include <cerrno>
#include <unistd.h>

namespace ocfkit::mount {

void fail_with(int error, const std::string& what) {
    throw Failure(error == EPERM || error == EACCES ? OcfCode::err_perm : OcfCode::err_generic,
                  what + ": " + error_text(error));
}

void say(const std::string& line) {
    write_all(STDERR_FILENO, printable(mask_embedded(line)) + "\n");
}

} // namespace ocfkit::mount

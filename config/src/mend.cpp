#include <ocfkit/config/mend.hpp>

#include <ocfkit/base/text.hpp>

#include <fmt/core.h>

namespace ocfkit::config {
namespace {

std::string escaped(const std::string& text) {
    return replace_all(replace_all(replace_all(text, "&", "&amp;"), "<", "&lt;"), "\"", "&quot;");
}

} // namespace

std::string to_cib(const Mend& mend) {
    if (mend.kind == Mend::Kind::order)
        return fmt::format(R"(<rsc_order id="{}" first="{}"{} then="{}"{} kind="Mandatory"/>)",
                           escaped(mend.id), escaped(mend.lower),
                           mend.lower_promoted ? R"( first-action="promote")" : "", escaped(mend.upper),
                           mend.lower_promoted ? R"( then-action="start")" : "");
    return fmt::format(R"(<rsc_colocation id="{}" rsc="{}" with-rsc="{}"{} score="INFINITY"/>)",
                       escaped(mend.id), escaped(mend.upper), escaped(mend.lower),
                       mend.lower_promoted ? (mend.old_role_names ? R"( with-rsc-role="Master")"
                                                                  : R"( with-rsc-role="Promoted")")
                                           : "");
}

} // namespace ocfkit::config

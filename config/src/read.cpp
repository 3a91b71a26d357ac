#include <ocfkit/config/read.hpp>

#include "cib/reader.hpp"

#include <ocfkit/base/text.hpp>

#include <fmt/core.h>

namespace ocfkit::config {

void ExpansionBudget::spend(std::size_t count, Span where) {
    spent_ += count;
    if (spent_ > most_expanded)
        throw InputError(where,
                         fmt::format("the configuration expands to more than the limit of {} settings, "
                                     "expressions and constraint members",
                                     most_expanded));
}

Cluster read_cluster(const Source& source) {
    const auto text = trim(source.text());
    if (text.empty())
        throw InputError(source.name(), 0, "the input is empty");
    if (!text.starts_with('<'))
        throw OtherKindOfFile(source.name(), source.line_of(source.text().find_first_not_of(blanks)),
                              "not XML, so not a Pacemaker CIB; 'cibadmin --query' prints one");
    return cib::Reader(source).read();
}

} // namespace ocfkit::config

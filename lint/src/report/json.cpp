#include "json.hpp"
#include "wording.hpp"

namespace ocfkit::lint {
namespace {

Json sentence(const std::string& text) {
    return text.empty() ? Json() : Json(mask_embedded(text));
}

void add_place(Json& object, Span span) {
    const auto position = span.source->position_of(span.offset);
    object["file"] = span.source->name();
    object["line"] = position.line;
    object["column"] = position.column;
}

Json listed(const std::vector<Coverage::Gap>& gaps) {
    auto list = Json::array();
    for (const auto& gap : gaps) {
        auto& entry = list.emplace_back(Json::object());
        if (!gap.resource.empty()) {
            entry["resource"] = gap.resource;
            entry["agent"] = gap.agent;
        }
        entry["file"] = gap.file;
        entry["line"] = gap.line != 0 ? Json(gap.line) : Json();
        entry["message"] = sentence(gap.reason);
    }
    return list;
}

/// One finding to a line, written as it comes.
class JsonReporter final : public Reporter {
public:
    std::string add(const Finding& finding) override {
        auto object = Json::object();
        object["rule"] = finding.rule;
        object["severity"] = name_of(finding.severity);
        object["resources"] = finding.resources;
        add_place(object, finding.labels.front().span);
        object["message"] = sentence(finding.message);
        object["why"] = sentence(finding.why);
        object["failure"] = sentence(finding.failure);
        object["fix"] = sentence(advice_with_statements(finding));
        auto& related = object["related"] = Json::array();
        for (const auto& label : std::span(finding.labels).subspan(1)) {
            add_place(related.emplace_back(Json::object()), label.span);
            related.back()["message"] = sentence(label.text);
        }
        return (std::exchange(begun_, true) ? ",\n" : opening) + dump(object);
    }

    std::string finish(std::span<const InputError> unread, const Coverage& coverage) override {
        auto list = Json::array();
        for (const auto& error : unread)
            list.push_back({{"file", error.file},
                            {"line", error.line != 0 ? Json(error.line) : Json()},
                            {"message", sentence(error.cause)}});
        const Json covered{{"resources", coverage.resources},
                           {"checked", coverage.checked()},
                           {"without_profile", listed(coverage.without_profile)},
                           {"not_followed", listed(coverage.not_followed)},
                           {"skipped", listed(coverage.skipped)}};
        return fmt::format("{}], \"unread\": {},\n\"coverage\": {}}}\n", begun_ ? "\n" : opening, dump(list),
                           dump(covered));
    }

private:
    static constexpr const char* opening = "{\"findings\": [\n";
    bool begun_ = false;
};

} // namespace

std::unique_ptr<Reporter> json_reporter() {
    return std::make_unique<JsonReporter>();
}

} // namespace ocfkit::lint

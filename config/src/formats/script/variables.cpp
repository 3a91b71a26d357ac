#include "variables.hpp"

#include "text.hpp"

#include <algorithm>

namespace ocfkit::config::script {

namespace {

bool is_blank(const std::optional<Variable>& variable) {
    return variable && std::ranges::all_of(variable->values, &std::string::empty);
}

} // namespace

const std::string* Variable::at(std::string_view key) const {
    const auto found = std::ranges::find(keys, key);
    return found != keys.end() ? &values[static_cast<std::size_t>(found - keys.begin())] : nullptr;
}

void Variable::put(const std::string& key, std::string value) {
    const auto place = static_cast<std::size_t>(std::ranges::find(keys, key) - keys.begin());
    if (place == keys.size()) {
        keys.push_back(key);
        values.emplace_back();
    }
    values[place] = std::move(value);
}

void Variable::push(std::string value) {
    const auto last =
        keys.empty() ? -1 : std::min<std::int64_t>(parse_integer(keys.back()).value_or(0), INT32_MAX);
    keys.push_back(std::to_string(last + 1));
    values.push_back(std::move(value));
}

Variables::Variables(const TextMap<std::string>& given) : given_(given) {
    for (const auto& [name, value] : given)
        variables_[name] = Variable::of(value);
}

const Variable* Variables::find(std::string_view name) const {
    const auto found = variables_.find(name);
    return found != variables_.end() && found->second ? &*found->second : nullptr;
}

void Variables::set(const std::string& name, std::optional<Variable> variable) {
    if (is_blank(variable))
        blank_.push_back(name);
    auto old = std::exchange(variables_[name], std::move(variable));
    if (marks_ > 0)
        journal_.emplace_back(name, std::move(old));
}

std::string Variables::given_or_unknown(std::string_view name) const {
    const auto found = given_.find(name);
    return found != given_.end() ? found->second : unknown_variable(name);
}

std::vector<std::string> Variables::take_blank_names() {
    std::erase_if(blank_, [this](const std::string& name) { return !is_blank(variables_[name]); });
    return std::exchange(blank_, {});
}

std::size_t Variables::mark() {
    ++marks_;
    return journal_.size();
}

void Variables::keep() {
    if (--marks_ == 0)
        journal_.clear();
}

std::vector<std::string> Variables::undo(std::size_t mark) {
    std::vector<std::string> names;
    for (; journal_.size() > mark; journal_.pop_back()) {
        variables_[journal_.back().first] = std::move(journal_.back().second);
        names.push_back(std::move(journal_.back().first));
    }
    keep();
    return names;
}

} // namespace ocfkit::config::script

#pragma once

#include <ocfkit/base/text.hpp>

namespace ocfkit::config::script {

/// A plain variable is an array whose one key is "0".
struct Variable {
    std::vector<std::string> keys;
    std::vector<std::string> values;
    bool is_array = false;
    bool has_text_keys = false;
    bool is_answer = false; ///< of the cluster, to a question that the script put

    static Variable of(std::string value) { return {{"0"}, {std::move(value)}}; }
    [[nodiscard]] const std::string* at(std::string_view key) const;
    void put(const std::string& key, std::string value);
    void push(std::string value);
};

/// Changes can be taken back, for a subshell and for a branch that may not run.
class Variables {
public:
    explicit Variables(const TextMap<std::string>& given);

    /// Null if neither the script nor the user gave it a value.
    [[nodiscard]] const Variable* find(std::string_view name) const;
    void set(const std::string& name, std::optional<Variable> variable);
    /// What the user gave for it, or else an unknown value.
    [[nodiscard]] std::string given_or_unknown(std::string_view name) const;
    [[nodiscard]] bool is_given(std::string_view name) const { return given_.contains(name); }

    /// Those that were left blank since the last call, as a script does for a settings file to fill in.
    std::vector<std::string> take_blank_names();

    /// Each mark is ended by `keep` or `undo`, the latest first.
    std::size_t mark();
    void keep();
    /// Returns the names of those that had changed.
    std::vector<std::string> undo(std::size_t mark);

private:
    const TextMap<std::string>& given_;
    TextMap<std::optional<Variable>> variables_;
    std::vector<std::pair<std::string, std::optional<Variable>>> journal_;
    std::vector<std::string> blank_;
    std::size_t marks_ = 0;
};

} // namespace ocfkit::config::script

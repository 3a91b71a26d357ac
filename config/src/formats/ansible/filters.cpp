#include "jinja.hpp"

#include <algorithm>
#include <cctype>

namespace ocfkit::config::ansible {
namespace {

void flatten_into(Tree& list, const Tree& from) {
    for (const auto& child : from.children)
        if (child.kind == Tree::Kind::list)
            flatten_into(list, child);
        else
            list.children.push_back(child);
}

Tree entry_of(const Tree& child) {
    Tree entry{.children = {text_value(child.key), child}, .span = child.span};
    entry.children[0].key = "key";
    entry.children[1].key = "value";
    return entry;
}

Value filter_collection(std::string_view name, const Tree& value, const std::vector<std::string>& arguments,
                        Variables& variables) {
    const auto& children = value.children;
    const auto argument = arguments.empty() ? "" : arguments[0];
    if (is_one_of(name, "length count"))
        return text_value(std::to_string(children.size()));
    if (is_one_of(name, "first last") && value.kind == Tree::Kind::list)
        return part_of(value, name == "first" ? "0" : "-1");
    if (name == "list" && value.kind == Tree::Kind::list)
        return value;
    Tree list{.kind = Tree::Kind::list};
    if (name == "flatten") {
        flatten_into(list, value);
        return list;
    }
    variables.spend(children.size() * (1 + (argument.size() / 16)));
    std::vector<std::string> texts;
    for (const auto& child : children)
        if (name == "dict2items")
            list.children.push_back(entry_of(child));
        else if (const auto part = name == "map" ? part_of(child, argument) : Value();
                 part && !is_undefined(*part))
            list.children.push_back(*part);
        else if (name == "join" && is_scalar(child))
            texts.push_back(*text_of(child));
        else
            return {};
    if (name == "join")
        return text_value(join(texts, argument));
    return is_one_of(name, "dict2items map") ? Value(list) : Value();
}

Value filter_text(std::string_view name, std::string text, const std::vector<std::string>& arguments,
                  Variables& variables) {
    if (name == "quote" && text.find_first_of(" \t\n'\"\\$`;&|<>()*?#") != npos && !has_placeholder(text))
        return text_value("'" + replace_all(text, "'", "'\\''") + "'");
    if (is_one_of(name, "quote string trim strip"))
        return text_value(name == "string" ? text : std::string(trim(text)));
    if (has_placeholder(text))
        return {};
    if (name == "lower")
        return text_value(lower(text));
    if (name == "upper") {
        std::ranges::transform(text, text.begin(),
                               [](unsigned char letter) { return static_cast<char>(std::toupper(letter)); });
        return text_value(text);
    }
    if (name == "bool")
        return boolean_value(parse_boolean(text).value_or(false));
    if (name == "int" && parse_integer(text))
        return text_value(text);
    if (name == "basename")
        return text_value(text.substr(text.rfind('/') + 1));
    if (name == "length" && text.empty())
        return text_value("0");
    if (name == "replace" && arguments.size() == 2 && !arguments[0].empty()) {
        variables.spend(text.size() * arguments[1].size() / 16);
        return text_value(replace_all(text, arguments[0], arguments[1]));
    }
    if (name != "split" || (!arguments.empty() && arguments[0].size() != 1) || arguments.size() > 1)
        return {};
    Tree list{.kind = Tree::Kind::list};
    for (const auto piece : split(text, arguments.empty() ? blanks : arguments[0]))
        list.children.push_back(text_value(std::string(piece)));
    return list;
}

} // namespace

Value part_of(const Tree& value, const std::string& key) {
    if (value.kind == Tree::Kind::table) {
        const auto* found = value.find(key);
        return found != nullptr ? *found : undefined();
    }
    const auto index = parse_integer(key);
    if (value.kind != Tree::Kind::list || !index)
        return is_undefined(value) ? Value(value) : Value();
    const auto at = *index < 0 ? *index + std::ssize(value.children) : *index;
    return at >= 0 && at < std::ssize(value.children) ? value.children[static_cast<std::size_t>(at)]
                                                      : undefined();
}

Value apply_filter(std::string_view name, const Tree& value, std::span<const Value> arguments,
                   Variables& variables) {
    if (is_one_of(name, "default d")) {
        const bool applies = is_undefined(value) || (arguments.size() > 1 && truth_of(value) == Truth::no);
        return !applies ? value : arguments.empty() ? text_value("") : arguments[0];
    }
    if (is_undefined(value))
        return {};
    if (name == "mandatory")
        return value;
    if (name == "ternary" && arguments.size() == 2 && truth_of(value) != Truth::unknown)
        return arguments[truth_of(value) == Truth::yes ? 0 : 1];
    if (name == "join" && is_scalar(value) && arguments.size() == 1 && arguments[0] &&
        !is_scalar(*arguments[0]))
        return filter_collection(name, *arguments[0], {value.text}, variables); // Python's ' '.join(list)
    std::vector<std::string> texts;
    for (const auto& argument : arguments) {
        if (!argument || !is_scalar(*argument) || has_placeholder(argument->text))
            return {};
        texts.push_back(*text_of(*argument));
    }
    return is_scalar(value) ? filter_text(name, *text_of(value), texts, variables)
                            : filter_collection(name, value, texts, variables);
}

} // namespace ocfkit::config::ansible

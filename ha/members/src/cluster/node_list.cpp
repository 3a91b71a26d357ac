#include "cluster/node_list.hpp"

#include <ocfkit/base/text.hpp>
#include <ocfkit/config/tree.hpp>

#include <algorithm>
#include <fmt/core.h>
#include <set>

namespace ocfkit::ha::members {
namespace {

using config::Tree;

class Document {
public:
    explicit Document(const std::string& written)
        : source_("the configuration", written), root_(config::parse_toml(source_)), text_(source_.text()),
          line_end_(text_.find("\r\n") == npos ? "\n" : "\r\n") {}

    [[nodiscard]] const Tree* list() const {
        const auto* cluster = root_.find("cluster");
        return cluster != nullptr ? cluster->find("nodes") : nullptr;
    }

    std::string add(const std::string& node) {
        const auto item = fmt::format("\"{}\"", node);
        if (const auto* nodes = list())
            append(*nodes, item);
        else
            begin_list(fmt::format("nodes = [{}]", item));
        return text_;
    }

    std::string remove(const std::string& node) {
        const auto items = list() != nullptr ? list()->as_list() : std::span<const Tree>();
        const auto item = std::ranges::find(items, node, &Tree::text);
        if (item == items.end())
            return text_;
        auto end = static_cast<std::size_t>(item->span.end());
        auto start = static_cast<std::size_t>(item->span.offset);
        const auto comma = next_token(end);
        if (text_[comma] == ',') {
            text_.erase(comma, 1);
            end = text_.find_first_not_of(" \t", end);
        } else if (item != items.begin() && line_start((item - 1)->span.end()) == line_start(start)) {
            start = (item - 1)->span.end();
        }
        text_.erase(start, end - start);
        const auto line = line_start(start);
        if (trim(text_.substr(line, next_line(line) - line)).empty())
            text_.erase(line, next_line(line) - line);
        return text_;
    }

    std::string remove_table(const std::string& node) {
        const auto* tables = root_.find("node");
        std::set<std::size_t, std::greater<>> lines;
        // An inline table may hold other nodes on the same line.
        if (tables != nullptr && tables->find(node) != nullptr && !is_inline(*tables))
            collect_lines(*tables->find(node), lines);
        for (const auto line : lines)
            text_.erase(line, next_line(line) - line);
        return text_;
    }

private:
    [[nodiscard]] std::size_t line_start(std::size_t at) const {
        return at == 0 ? 0 : text_.rfind('\n', at - 1) + 1;
    }

    [[nodiscard]] std::size_t next_line(std::size_t at) const {
        return std::min(text_.find('\n', at), text_.size() - 1) + 1;
    }

    /// Past blanks and comments. It is called only where a token must follow.
    [[nodiscard]] std::size_t next_token(std::size_t at) const {
        while (text_.at(at = text_.find_first_not_of(blanks, at)) == '#')
            at = next_line(at);
        return at;
    }

    [[nodiscard]] bool is_inline(const Tree& table) const { return text_[table.span.offset] == '{'; }

    void append(const Tree& nodes, const std::string& item) {
        if (nodes.as_list().empty()) {
            text_.insert(nodes.span.offset + 1, item);
            return;
        }
        const auto last = nodes.children.back().span;
        const auto line = line_start(last.offset);
        const auto follower = next_token(last.end());
        const bool has_comma = text_[follower] == ',';
        const auto bracket = has_comma ? next_token(follower + 1) : follower;
        if (line_start(bracket) == line || next_token(line) != last.offset) {
            text_.insert(last.end(), ", " + item);
            return;
        }
        // One to a line, so that a comment stays beside its node.
        text_.insert(next_token(line_start(bracket)) == bracket ? line_start(bracket) : bracket,
                     text_.substr(line, last.offset - line) + item + (has_comma ? "," : "") + line_end_);
        text_.insert(last.end(), has_comma ? "" : ",");
    }

    void begin_list(const std::string& setting) {
        const auto* cluster = root_.find("cluster");
        if (!text_.empty() && !text_.ends_with('\n'))
            text_ += line_end_;
        if (cluster == nullptr) {
            text_ += line_end_ + "[cluster]" + line_end_ + setting + line_end_;
            return;
        }
        const auto line = line_start(cluster->key_span.offset);
        if (is_inline(*cluster))
            text_.insert(cluster->span.offset + 1, " " + setting + (cluster->children.empty() ? " " : ","));
        else if (text_[next_token(line)] == '[')
            text_.insert(next_line(line), setting + line_end_);
        else
            text_.insert(line, "cluster." + setting + line_end_);
    }

    void collect_lines(const Tree& value, std::set<std::size_t, std::greater<>>& lines) const {
        lines.insert(line_start(value.key_span.offset));
        if (value.kind == Tree::Kind::table && !is_inline(value)) {
            // A table's header may follow that of a table within it.
            lines.insert(line_start(value.span.offset));
            for (const auto& child : value.children)
                collect_lines(child, lines);
            return;
        }
        for (auto line = line_start(value.span.offset); line < value.span.end(); line = next_line(line))
            lines.insert(line);
    }

    Source source_;
    Tree root_;
    std::string text_; ///< the tree's places hold until it is edited
    std::string line_end_;
};

} // namespace

std::vector<std::string> nodes_in(const std::string& text) {
    const Document document(text);
    return document.list() != nullptr ? document.list()->as_texts() : std::vector<std::string>();
}

std::string with_node(const std::string& text, const std::string& node) {
    return std::ranges::count(nodes_in(text), node) > 0 ? text : Document(text).add(node);
}

std::string without_node(const std::string& text, const std::string& node) {
    return Document(Document(text).remove_table(node)).remove(node);
}

} // namespace ocfkit::ha::members

#include <ocfkit/profiles/profile.hpp>

#include <ocfkit/base/suggest.hpp>
#include <ocfkit/base/text.hpp>

#include <algorithm>
#include <fmt/core.h>

namespace ocfkit::profiles {
namespace {

class ProfileReader {
public:
    ProfileReader(const schema::XmlDocument& document, Profile base)
        : document_(document), profile_(std::move(base)) {
        if (profile_.names.empty())
            profile_.names = {"ocf:instance", "ocf:fencing"};
    }

    Profile read(pugi::xml_node stackable) && {
        for (const auto element : stackable.children()) {
            element_ = element;
            read_statement(element.name());
        }
        return std::move(profile_);
    }

private:
    void read_statement(std::string_view name) {
        if (name == "parameter" || name == "value")
            profile_.definitions.push_back(definition(name == "parameter"));
        else if (name == "identity")
            profile_.identities.push_back(identity());
        else if (name == "excludes")
            profile_.exclusions.push_back(exclusion());
        else if (name == "provides")
            profile_.provides.push_back(
                {relation(), has("role"), flag("shared"), slot("alias"), pattern("guess")});
        else if (name == "needs")
            profile_.needs.push_back({relation(), text("node") != "any", flag("above"), flag("data"),
                                      flag("private"), slot("via"), flag("beneath"), needed_order()});
        else if (name == "cloning")
            profile_.clone_limits.push_back({text("is") == "refused", sentence(), condition()});
        else if (name == "clone-option")
            profile_.clone_options.push_back({text("name"), optional_flag("is"),
                                              parse_integer(text("at-most")), sentence(), condition(),
                                              parse_integer(text("capped-at"))});
        else if (name == "multi-primary")
            profile_.multi_primary.push_back({condition()});
        else if (name == "stage")
            profile_.stage = stage();
        else if (name == "caution")
            profile_.cautions.push_back({sentence(), condition()});
        else if (name == "sync-test")
            profile_.sync_tests.push_back(sync_test());
    }

    [[nodiscard]] NeededOrder needed_order() const {
        if ((has("order") || flag("beneath")) && !flag("soft"))
            fail("'order' and 'beneath' are only for a soft need");
        return !has("order")             ? NeededOrder::mandatory
               : text("order") == "none" ? NeededOrder::none
                                         : NeededOrder::optional;
    }

    [[nodiscard]] Stage stage() const {
        if (!element_.previous_sibling("stage").empty())
            fail("a profile has only one <stage>");
        return text("is") == "base" ? Stage::base : text("is") == "server" ? Stage::server : Stage::none;
    }

    SyncTest sync_test() {
        SyncTest test{.is_one_sided = flag("one-sided"), .elects = flag("elects"), .condition = condition()};
        if (has("name"))
            test.name = parse_template(text("name"));
        for (const auto child : element_.children()) {
            element_ = child;
            if (std::string_view(child.name()) == "run")
                test.commands.push_back({command_words(), flag("may-fail"), condition()});
            else if (child.type() == pugi::node_element)
                test.rules.push_back(sync_rule());
        }
        return test;
    }

    /// Words are split before values are filled in, so that no value can add one.
    [[nodiscard]] std::vector<Template> command_words() const {
        std::vector<Template> found;
        for (auto rest = trim(element_.text().get()); !rest.empty(); rest = trim(rest)) {
            const bool is_quoted = rest.starts_with('"');
            const auto end =
                is_quoted ? rest.find('"', 1) : std::min(rest.find_first_of(blanks), rest.size());
            if (end == npos)
                fail("a quotation mark is not closed");
            found.push_back(parse_template(is_quoted ? rest.substr(1, end - 1) : rest.substr(0, end)));
            rest.remove_prefix(is_quoted ? end + 1 : end);
        }
        if (found.empty())
            fail("<run> names no program");
        return found;
    }

    SyncTest::Rule sync_rule() {
        SyncTest::Rule rule{text("is"), words(text("reason")), words(text("remedy"))};
        for (const auto child : element_.children()) {
            element_ = child;
            if (const auto compiled = pattern("match"))
                (std::string_view(child.name()) == "line" ? rule.lines : rule.no_lines).push_back(*compiled);
        }
        return rule;
    }

    Definition definition(bool is_parameter) {
        Definition defined{.name = text("name"),
                           .is_parameter = is_parameter,
                           .type = value_type_named(text("type")),
                           .match = pattern("match"),
                           .choices = words(is_parameter ? text("choices") : text("in")),
                           .required = optional_flag("required"),
                           .lenient = !is_parameter || flag("lenient"),
                           .secret = flag("secret"),
                           .condition = condition()};
        if (has("list"))
            defined.separators = text("list") == "comma" ? ", \t\r\n" : blanks;
        if (const auto from = slot("from"))
            defined.text = Template{{"", ""}, {*from}};
        else if (const auto* source = is_parameter ? "default" : "text"; has(source))
            defined.text = parse_template(element_.attribute(source).value());

        auto& names = profile_.names;
        defined.slot = static_cast<Slot>(std::ranges::find(names, defined.name) - names.begin());
        if (defined.slot == names.size())
            names.push_back(defined.name);
        else if (is_parameter || defined.slot <= fencing_slot || profile_.parameter(defined.name) != nullptr)
            fail(fmt::format("'{}' is already defined", defined.name));
        return defined;
    }

    [[nodiscard]] Identity identity() const {
        const auto scope = text("scope");
        if (has("numbers") && (has("distinct-by") || slots("of").size() != 1))
            fail("'numbers' takes one value in 'of', and no 'distinct-by'");
        return {.kind = text("kind"),
                .scope = scope == "node"      ? Scope::node
                         : scope == "cluster" ? Scope::cluster
                                              : Scope::unknown,
                .parts = slots("of"),
                .optional_parts = slots("and-maybe"),
                .distinct_by = slot("distinct-by"),
                .same_node = flag("same-node"),
                .numbers = slot("numbers"),
                .condition = condition()};
    }

    [[nodiscard]] Exclusion exclusion() const {
        if (flag("subtree") && slots("of").size() != 1)
            fail("'subtree' takes one value in 'of'");
        return {text("kind"), slots("of"), flag("subtree"), flag("shared"), condition()};
    }

    [[nodiscard]] Relation relation() const {
        return {text("kind"), slot("of"), flag("soft"), text("verb"), condition()};
    }

    [[nodiscard]] Condition condition() const { return {slots("if"), slots("unless")}; }

    [[nodiscard]] Template parse_template(std::string_view source) const {
        Template parsed;
        for (auto open = source.find("${"); open != std::string_view::npos; open = source.find("${")) {
            const auto close = source.find('}', open);
            if (close == std::string_view::npos)
                fail("'${' is not closed");
            parsed.pieces.emplace_back(source.substr(0, open));
            parsed.slots.push_back(look_up(source.substr(open + 2, close - open - 2)));
            source.remove_prefix(close + 1);
        }
        parsed.pieces.emplace_back(source);
        return parsed;
    }

    [[nodiscard]] Slot look_up(std::string_view name) const {
        const auto found = std::ranges::find(profile_.names, name);
        if (found == profile_.names.end())
            fail(fmt::format("'{}' is not defined by an earlier <parameter> or <value>{}", name,
                             did_you_mean(name, profile_.names)));
        return static_cast<Slot>(found - profile_.names.begin());
    }

    [[nodiscard]] std::vector<Slot> slots(const char* attribute) const {
        std::vector<Slot> found;
        for (const auto name : split(element_.attribute(attribute).value()))
            found.push_back(look_up(name));
        return found;
    }

    [[nodiscard]] std::optional<Slot> slot(const char* attribute) const {
        return has(attribute) ? std::optional(look_up(text(attribute))) : std::nullopt;
    }

    [[nodiscard]] std::optional<Pattern> pattern(const char* attribute) const {
        if (!has(attribute))
            return std::nullopt;
        auto compiled = Pattern::compile(element_.attribute(attribute).value());
        if (!compiled)
            fail(fmt::format("'{}' is not a usable POSIX extended regular expression", attribute));
        return compiled;
    }

    static std::string words(std::string_view source) {
        const auto pieces = split(source);
        return join({pieces.begin(), pieces.end()}, " ");
    }

    [[nodiscard]] std::string sentence() const { return words(element_.text().get()); }
    [[nodiscard]] bool has(const char* attribute) const { return !element_.attribute(attribute).empty(); }
    [[nodiscard]] bool flag(const char* attribute) const { return text(attribute) == "true"; }
    [[nodiscard]] std::optional<bool> optional_flag(const char* attribute) const {
        return has(attribute) ? std::optional(flag(attribute)) : std::nullopt;
    }
    [[nodiscard]] std::string text(const char* attribute) const {
        return std::string(trim(element_.attribute(attribute).value()));
    }
    [[noreturn]] void fail(std::string cause) const {
        throw InputError(document_.span(element_), std::move(cause));
    }

    const schema::XmlDocument& document_;
    pugi::xml_node element_;
    Profile profile_;
};

} // namespace

const Definition* Profile::parameter(std::string_view name) const {
    const auto found = std::ranges::find(definitions, name, &Definition::name);
    return found != definitions.end() && found->is_parameter ? &*found : nullptr;
}

Profile read_profile(const schema::XmlDocument& document, pugi::xml_node stackable, Profile base) {
    return ProfileReader(document, std::move(base)).read(stackable);
}

} // namespace ocfkit::profiles

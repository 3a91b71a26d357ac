// libxml2 judges XML here. It never expands an entity or loads a DTD.
#include "judge.hpp"

#include "libxml2.hpp"

#include <ocfkit/base/embedded.hpp>
#include <ocfkit/base/text.hpp>
#include <ocfkit/schema/xml.hpp>

#include <algorithm>
#include <fmt/core.h>
#include <memory>

namespace ocfkit::embedded {
std::span<const EmbeddedFile> grammars();
}

namespace ocfkit::schema {
namespace {

constexpr int parse_options = XML_PARSE_NONET | XML_PARSE_BIG_LINES | XML_PARSE_IGNORE_ENC;
constexpr std::size_t most_attributes = 256;

/// The first fault found.
struct Verdict {
    std::string cause;
    int line = 0;
    int depth = 0;

    void note(int at, std::string why) {
        if (cause.empty()) {
            cause = std::move(why);
            line = at;
        }
    }

    void raise(const Source& source) const {
        if (!cause.empty())
            throw InputError(source.name(), static_cast<unsigned>(std::max(line, 1)), cause);
    }
};

Verdict& verdict_of(void* parser) {
    return *static_cast<Verdict*>(static_cast<xmlParserCtxt*>(parser)->_private);
}

void refuse(void* parser, std::string cause) {
    verdict_of(parser).note(libxml2().xmlSAX2GetLineNumber(parser), std::move(cause));
    libxml2().xmlStopParser(static_cast<xmlParserCtxt*>(parser));
}

std::string first_line(const xmlError& error) {
    // libxml2 would quote the text after the '&', which is often the tail of a password.
    if (error.code == XML_ERR_UNDECLARED_ENTITY || error.code == XML_WAR_UNDECLARED_ENTITY ||
        error.code == XML_ERR_ENTITYREF_SEMICOL_MISSING || error.code == XML_ERR_NAME_REQUIRED)
        return error.code == XML_ERR_NAME_REQUIRED ? "a name is missing after '<' or '&'"
                                                   : "an unknown entity; write '&' as '&amp;'";
    if (error.code == XML_ERR_COMMENT_NOT_FINISHED || error.code == XML_ERR_HYPHEN_IN_COMMENT)
        return "a comment is not closed, or holds '--'";
    const std::string_view message = error.message != nullptr ? error.message : "";
    return std::string(trim(message.substr(0, message.find('\n'))));
}

xmlSAXHandler judging_handler() {
    xmlSAXHandler handler{};
    handler.initialized = XML_SAX2_MAGIC;
    handler.serror = [](void* parser, auto* error) {
        if (error->level >= XML_ERR_ERROR && error->domain != XML_FROM_NAMESPACE)
            refuse(parser, "malformed XML: " + first_line(*error));
    };
    handler.entityDecl = [](void* parser, auto...) { refuse(parser, "entity declarations are not allowed"); };
    handler.unparsedEntityDecl = [](void* parser, auto...) {
        refuse(parser, "entity declarations are not allowed");
    };
    handler.startElementNs = [](void* parser, auto...) {
        if (++verdict_of(parser).depth > deepest_xml)
            refuse(parser, fmt::format("elements nest deeper than the limit of {}", deepest_xml));
    };
    handler.endElementNs = [](void* parser, auto...) { --verdict_of(parser).depth; };
    return handler;
}

/// libxml2 compares every pair of an element's attributes, so their number is checked before it runs.
void check_attribute_counts(const Source& source) {
    const std::string_view text = source.text();
    for (auto start = text.find('<'); start != std::string_view::npos;) {
        const auto next = text.find('<', start + 1);
        const auto tag = text.substr(start, next - start);
        std::size_t attributes = 0;
        if (tag.size() > most_attributes * 4 && tag[1] != '!' && tag[1] != '?')
            for (auto at = tag.find_first_of("\"'>"); at != std::string_view::npos && tag[at] != '>';) {
                if (++attributes > most_attributes)
                    throw InputError(source.name(), source.line_of(start),
                                     fmt::format("more than the limit of {} attributes", most_attributes));
                at = tag.find(tag[at], at + 1);
                at = at == std::string_view::npos ? at : tag.find_first_of("\"'>", at + 1);
            }
        start = next;
    }
}

xmlNode* find_element(xmlNode* node, std::string_view name) {
    for (; node != nullptr; node = libxml2().xmlNextElementSibling(node)) {
        if (reinterpret_cast<const char*>(node->name) == name)
            return node;
        if (auto* found = find_element(libxml2().xmlFirstElementChild(node), name))
            return found;
    }
    return nullptr;
}

} // namespace

void check_well_formed(const Source& source) {
    const auto& text = source.text();
    if (trim(text).empty())
        throw InputError(source.name(), 0, "the input is empty");
    if (const auto nul = text.find('\0'); nul != std::string::npos)
        throw InputError(source.name(), source.line_of(nul), "not XML: it holds a NUL byte");
    check_attribute_counts(source);
    const auto parser = own(libxml2().xmlCreateMemoryParserCtxt(text.data(), static_cast<int>(text.size())),
                            libxml2().xmlFreeParserCtxt);
    Verdict verdict;
    libxml2().xmlCtxtUseOptions(parser.get(), parse_options);
    *parser->sax = judging_handler();
    parser->_private = &verdict;
    libxml2().xmlParseDocument(parser.get());
    if (parser->myDoc != nullptr) // libxml2 makes one to keep an entity in
        libxml2().xmlFreeDoc(parser->myDoc);
    if (parser->wellFormed == 0)
        verdict.note(1, "malformed XML");
    verdict.raise(source);
}

void check_grammar(const Source& source, std::string_view element, std::string_view grammar) {
    check_well_formed(source);
    const auto text = std::ranges::find(embedded::grammars(), grammar, &EmbeddedFile::name)->text;
    const auto reader = own(libxml2().xmlRelaxNGNewMemParserCtxt(text.data(), static_cast<int>(text.size())),
                            libxml2().xmlRelaxNGFreeParserCtxt);
    const auto schema = own(libxml2().xmlRelaxNGParse(reader.get()), libxml2().xmlRelaxNGFree);
    const auto document =
        own(libxml2().xmlReadMemory(source.text().data(), static_cast<int>(source.text().size()), nullptr,
                                    nullptr, parse_options | XML_PARSE_NOERROR | XML_PARSE_NOWARNING),
            libxml2().xmlFreeDoc);
    auto* judged = find_element(libxml2().xmlDocGetRootElement(document.get()), element);
    if (judged == nullptr)
        throw InputError(source.name(), 0, fmt::format("there is no <{}> element", element));
    if (judged != libxml2().xmlDocGetRootElement(document.get()))
        libxml2().xmlFreeNode(libxml2().xmlDocSetRootElement(document.get(), judged));

    Verdict verdict;
    const auto validator =
        own(libxml2().xmlRelaxNGNewValidCtxt(schema.get()), libxml2().xmlRelaxNGFreeValidCtxt);
    libxml2().xmlRelaxNGSetValidStructuredErrors(
        validator.get(),
        [](void* context, auto* error) {
            if (error->line > 0)
                static_cast<Verdict*>(context)->note(error->line, first_line(*error));
        },
        &verdict);
    if (libxml2().xmlRelaxNGValidateDoc(validator.get(), document.get()) == 0)
        return;
    verdict.note(static_cast<int>(libxml2().xmlGetLineNo(judged)),
                 "an element in it lacks an attribute, or has a wrong one");
    verdict.cause = fmt::format("does not fit {}: {}", grammar, verdict.cause);
    verdict.raise(source);
}

} // namespace ocfkit::schema

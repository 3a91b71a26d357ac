#pragma once

// libxml2 is loaded on first use. A call whose metadata is cached never needs it, and with the ICU behind it
// an empty program starts in 2.9 ms in place of 1.9: the difference is as much as a trivial agent takes.

#include <libxml/SAX2.h>
#include <libxml/parser.h>
#include <libxml/parserInternals.h>
#include <libxml/relaxng.h>
#include <memory>

namespace ocfkit::schema {

class Libxml2 {
    /// Throws std::runtime_error if the library or the function is missing.
    static void* find(const char* name);

public:
#define OCFKIT_IMPORT(name) decltype(&::name) const name = reinterpret_cast<decltype(&::name)>(find(#name))
    OCFKIT_IMPORT(__xmlStructuredError);
    OCFKIT_IMPORT(xmlBufferAdd);
    OCFKIT_IMPORT(xmlBufferCreate);
    OCFKIT_IMPORT(xmlBufferFree);
    OCFKIT_IMPORT(xmlCharEncCloseFunc);
    OCFKIT_IMPORT(xmlCharEncInFunc);
    OCFKIT_IMPORT(xmlCharEncOutFunc);
    OCFKIT_IMPORT(xmlCreateMemoryParserCtxt);
    OCFKIT_IMPORT(xmlCtxtUseOptions);
    OCFKIT_IMPORT(xmlDetectCharEncoding);
    OCFKIT_IMPORT(xmlDocGetRootElement);
    OCFKIT_IMPORT(xmlDocSetRootElement);
    OCFKIT_IMPORT(xmlFindCharEncodingHandler);
    OCFKIT_IMPORT(xmlFirstElementChild);
    OCFKIT_IMPORT(xmlFreeDoc);
    OCFKIT_IMPORT(xmlFreeNode);
    OCFKIT_IMPORT(xmlFreeParserCtxt);
    OCFKIT_IMPORT(xmlGetCharEncodingHandler);
    OCFKIT_IMPORT(xmlGetLineNo);
    OCFKIT_IMPORT(xmlInitParser);
    OCFKIT_IMPORT(xmlNextElementSibling);
    OCFKIT_IMPORT(xmlParseDocument);
    OCFKIT_IMPORT(xmlReadMemory);
    OCFKIT_IMPORT(xmlRelaxNGFree);
    OCFKIT_IMPORT(xmlRelaxNGFreeParserCtxt);
    OCFKIT_IMPORT(xmlRelaxNGFreeValidCtxt);
    OCFKIT_IMPORT(xmlRelaxNGNewMemParserCtxt);
    OCFKIT_IMPORT(xmlRelaxNGNewValidCtxt);
    OCFKIT_IMPORT(xmlRelaxNGParse);
    OCFKIT_IMPORT(xmlRelaxNGSetValidStructuredErrors);
    OCFKIT_IMPORT(xmlRelaxNGValidateDoc);
    OCFKIT_IMPORT(xmlSAX2GetLineNumber);
    OCFKIT_IMPORT(xmlStopParser);
#undef OCFKIT_IMPORT
};

const Libxml2& libxml2();

template <class T>
std::unique_ptr<T, void (*)(T*)> own(T* pointer, void (*release)(T*)) {
    if (pointer == nullptr)
        throw std::bad_alloc();
    return {pointer, release};
}

} // namespace ocfkit::schema

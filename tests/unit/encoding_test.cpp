#include <ocfkit/schema/encoding.hpp>

#include <doctest/doctest.h>

using namespace ocfkit;
using namespace std::string_literals;

TEST_CASE("each encoding becomes UTF-8, and is written back as it was") {
    const auto declaring = [](const std::string& name) {
        return "<?xml version='1.0' encoding='" + name + "'?>";
    };
    const std::vector<std::pair<std::string, std::string>> cases{
        {"\xC3\xA4", "\xC3\xA4"},
        {"\xEF\xBB\xBF\xC3\xA4", "\xC3\xA4"},
        {"\xFF\xFE<\0\xE4\0"s, "<\xC3\xA4"},
        {"\xFE\xFF\0<\xD8\x3D\xDE\x00"s, "<\xF0\x9F\x98\x80"},
        {"<\0?\0"s, "<?"},
        {declaring("UTF-16") + "\xC3\xA4", declaring("UTF-16") + "\xC3\xA4"},
        {declaring("ISO-8859-1") + "\xE4", declaring("ISO-8859-1") + "\xC3\xA4"}};
    for (const auto& [bytes, text] : cases) {
        const auto source = schema::decode("f", bytes);
        CHECK(source->text() == text);
        CHECK(schema::encode(*source) == bytes);
    }
}

TEST_CASE("a text that grows threefold is decoded to its end") {
    const auto bytes = "<?xml version='1.0' encoding='windows-1252'?>" + std::string(100'000, '\x80');
    const auto source = schema::decode("f", bytes);
    CHECK(source->text().size() == bytes.size() + 200'000);
    CHECK(schema::encode(*source) == bytes);
}

TEST_CASE("what cannot be decoded is refused, with its line") {
    CHECK_THROWS_WITH(schema::decode("f", "<?xml version='1.0' encoding='martian'?>"),
                      "f:1: the encoding 'martian' is not known");
    CHECK_THROWS_WITH(schema::decode("f", "\xFF\xFE\n\0\x3D\xD8<\0"s), "f:2: the text is not valid utf-16le");
    CHECK_THROWS_WITH(schema::decode("f", "\xFF\xFE\n\0<"s), "f:2: the text is not valid utf-16le");
}

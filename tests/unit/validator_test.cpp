#include <ocfkit/validator.hpp>

#include <doctest/doctest.h>
#include <stdexcept>

using namespace ocfkit;

TEST_CASE("inputs make up one cluster, with its facts and waivers") {
    const Input resources{"resources",
                          "op_defaults timeout=60\n"
                          "primitive fs Filesystem device=/dev/a directory=/srv fstype=xfs\n"
                          "primitive in Filesystem device=/dev/b directory=/srv/in fstype=xfs\n"};
    const Input order{"order", "pcs constraint order fs then in\n"};
    const auto found = validate({resources, order});
    REQUIRE(found.size() == 1);
    CHECK(found[0].rule == "stack-colocation");
    CHECK(found[0].is_error);
    CHECK(found[0].resources == std::vector<std::string>{"in", "fs"});
    CHECK(found[0].file == "resources");
    CHECK(found[0].line == 3);
    CHECK(found[0].fix == "add: pcs constraint colocation add in with fs");
    CHECK(validate({resources, order}, {.facts = "nodes = ['only']"}).empty());
    CHECK(validate({resources, {"order", order.text + "# ocf-lint: allow stack-colocation in because so\n"}})
              .empty());
}

TEST_CASE("what cannot be read throws") {
    CHECK_THROWS_AS(validate({}), std::runtime_error);
    CHECK_THROWS_WITH(validate({{"empty", ""}}), "empty: the input is empty");
}

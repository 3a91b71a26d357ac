#include "remedies.hpp"

#include <ocfkit/base/text.hpp>

namespace ocfkit::ha::etcd {

std::string remedy_for_denial(const std::string& cluster) {
    return "run 'etcdctl role grant-permission ROLE --prefix readwrite /ocfkit/ha/" + cluster +
           "/' for a role of that user";
}

std::string remedy_for_transport(std::string_view failure) {
    if (failure.find("SSL certificate problem") != npos)
        return "give --etcd-ca the authority that signed etcd's certificate, and see that this has not "
               "expired";
    if (failure.find("alert") != npos &&
        (failure.find("certificate") != npos || failure.find("unknown ca") != npos))
        return "give --etcd-cert and --etcd-key a client certificate from the authority in etcd's "
               "--trusted-ca-file";
    return {};
}

std::string remedy_for_gateway(std::string_view message) {
    if (message.find("tls: ") == npos)
        return {};
    return "give etcd a server certificate that also allows clientAuth, from the authority in its "
           "--trusted-ca-file: with --client-cert-auth, etcd's gateway shows that certificate to etcd";
}

std::string remedy_for_status(long http_status) {
    if (http_status != 404)
        return {};
    return "give --etcd the members' client URLs, and turn their gateway on with 'enable-grpc-gateway: "
           "true': etcd "
           "3.4 has it off when it is started with --config-file";
}

} // namespace ocfkit::ha::etcd

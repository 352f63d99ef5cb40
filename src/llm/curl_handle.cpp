#include "llm/curl_handle.hpp"

#include <curl/curl.h>

#include "platform/system.hpp"

namespace tomeglot {

CurlHandle new_curl_handle() {
  [[maybe_unused]] static const CURLcode initialised = curl_global_init(CURL_GLOBAL_DEFAULT);
  // The libcurl in our packages knows only where Debian keeps them.
  static const std::string certificates = path_text(trusted_certificates(current_environment()));
  CurlHandle handle(curl_easy_init(), curl_easy_cleanup);
  curl_easy_setopt(handle.get(), CURLOPT_USERAGENT, "tomeglot");
  curl_easy_setopt(handle.get(), CURLOPT_NOSIGNAL, 1L);
  // On Windows, a list of revoked certificates that cannot be fetched would fail the request.
  curl_easy_setopt(handle.get(), CURLOPT_SSL_OPTIONS, static_cast<long>(CURLSSLOPT_REVOKE_BEST_EFFORT));
  if (!certificates.empty()) {
    curl_easy_setopt(handle.get(), CURLOPT_CAINFO, certificates.c_str());
  }
  return handle;
}

}  // namespace tomeglot

// Passes for llama-server.exe: it answers what the rig asks of one, and hands chat requests to the scripted server at
// STAND_IN_MODEL. Like a server behind a launcher, it starts a child of its own. /crash makes it fault.
#include <httplib.h>
#include <nlohmann/json.hpp>

#include <iostream>

namespace {

using Json = nlohmann::json;

void start_child() {
  std::wstring line = GetCommandLineW() + std::wstring(L" --child");
  STARTUPINFOW startup{.cb = sizeof startup};
  PROCESS_INFORMATION child{};
  CreateProcessW(nullptr, line.data(), nullptr, nullptr, FALSE, 0, nullptr, nullptr, &startup, &child);
}

int serve(int port) {
  const std::wstring wide_model = _wgetenv(L"STAND_IN_MODEL");
  const std::string model(wide_model.begin(), wide_model.end());
  httplib::Server server;
  const auto answer = [](const std::string& text) {
    return [text](const httplib::Request& /*request*/, httplib::Response& response) {
      response.set_content(text, "application/json");
    };
  };
  const auto hand_on = [&](const httplib::Request& request, httplib::Response& response) {
    httplib::Client client(model);
    const httplib::Headers stage{{"X-Tomeglot-Stage", request.get_header_value("X-Tomeglot-Stage")}};
    if (const auto reply = request.method == "GET"
                               ? client.Get(request.path)
                               : client.Post(request.path, stage, request.body, "application/json")) {
      response.status = reply->status;
      response.set_content(reply->body, reply->get_header_value("Content-Type"));
    }
  };
  const Json timings{{"prompt_n", 8}, {"prompt_ms", 8}, {"predicted_n", 8}, {"predicted_ms", 200}};
  server.Get("/health", answer(R"({"status": "ok"})"));
  server.Post("/completion", answer("data: " + Json{{"stop", true}, {"timings", timings}}.dump() + "\n\n"));
  server.Get("/crash", [](const httplib::Request& /*request*/, httplib::Response& /*response*/) {
    TerminateProcess(GetCurrentProcess(), STATUS_ACCESS_VIOLATION);
  });
  server.Get(".*", hand_on).Post(".*", hand_on);
  return server.listen("127.0.0.1", port) ? 0 : 1;
}

}  // namespace

int wmain(int argc, wchar_t** argv) {
  std::map<std::wstring, std::wstring> flags;
  for (int index = 1; index < argc; ++index) {
    flags[argv[index]] = index + 1 < argc ? argv[index + 1] : L"";
  }
  if (flags.contains(L"--child")) {
    Sleep(INFINITE);
  }
  if (flags.contains(L"--help")) {
    std::cout << "--model F\n--host H\n--port N\n--ctx-size N\n--parallel N\n--n-gpu-layers N\n--list-devices\n";
    return 0;
  }
  if (flags.contains(L"--list-devices")) {
    std::cout << "Available devices:\n  CUDA0: Tesla P40 (24438 MiB, 24290 MiB free)\n";
    return 0;
  }
  if (!flags.contains(L"--ctx-size") || GetFileAttributesW(flags[L"--model"].c_str()) == INVALID_FILE_ATTRIBUTES) {
    std::cerr << "system_info: CUDA : ARCHS = 500,610 | CPU : AVX2 = 1 |\nerror loading model\n";
    return 1;
  }
  start_child();
  return serve(std::stoi(flags[L"--port"]));
}

# Under UBSan these checks of every pointer take g++ longer than the code itself, and ASan sees most of what they do.
add_compile_options("$<$<CXX_COMPILER_ID:GNU>:-fno-sanitize=null,alignment,vptr,pointer-overflow,object-size>")

# ICU's C++ interface would not link on Windows.
add_compile_definitions(U_SHOW_CPLUSPLUS_API=0)

# The headers that most files include are parsed once.
file(CONFIGURE OUTPUT common_headers.cpp CONTENT "")
foreach(headers common_headers cold_headers)
  add_library(${headers} OBJECT EXCLUDE_FROM_ALL ${CMAKE_CURRENT_BINARY_DIR}/common_headers.cpp)
  target_link_libraries(${headers} PRIVATE fmt::fmt nlohmann_json::nlohmann_json Threads::Threads)
  target_precompile_headers(${headers} PRIVATE
    <algorithm> <chrono> <cmath> <condition_variable> <filesystem> <functional> <iostream> <map> <memory> <optional>
    <set> <span> <thread> <unordered_map> <fmt/core.h> <nlohmann/json.hpp> <tl/expected.hpp>)
endforeach()
# GCC 14 refuses a header that was precompiled at another level of optimisation.
target_compile_options(cold_headers PRIVATE $<$<CONFIG:Release>:-Og>)

# A layer is a static library of the folders that follow it, and builds on the layer before. It is compiled as one file,
# since most of a file's time goes into templates that its neighbours need too.
# A long book spends its time in the HOT layers. The others get -Og, which compiles in half the time of -O2.
function(add_layer name)
  add_library(tomeglot_${name} STATIC)
  target_link_libraries(tomeglot_${name} PUBLIC ${layer})
  if(HOT IN_LIST ARGN)
    target_precompile_headers(tomeglot_${name} REUSE_FROM common_headers)
  else()
    target_precompile_headers(tomeglot_${name} REUSE_FROM cold_headers)
    target_compile_options(tomeglot_${name} PRIVATE $<$<CONFIG:Release>:-Og>
      $<$<CXX_COMPILER_ID:GNU>:-Wno-maybe-uninitialized>) # at -Og it cannot follow an optional
  endif()
  set(layer tomeglot_${name} PARENT_SCOPE)
endfunction()

if(WIN32)
  set(other_system posix)
else()
  set(other_system windows)
endif()

# USES lists the folders that it may include, which scripts/lint checks. LINKS lists the outside libraries.
function(add_folder name)
  cmake_parse_arguments(PARSE_ARGV 1 folder "" "" "USES;LINKS")
  file(GLOB_RECURSE sources CONFIGURE_DEPENDS ${name}/*.cpp)
  list(FILTER sources EXCLUDE REGEX /src/platform/${other_system}/)
  target_sources(${layer} PRIVATE ${sources})
  target_link_libraries(${layer} PRIVATE ${folder_LINKS})
endfunction()

add_layer(text HOT)
add_folder(util)
add_folder(platform USES util)
add_folder(text USES platform LINKS ICU::uc ICU::i18n PkgConfig::uchardet ${CLD2_LIBRARIES} ${stemmer_LIBRARY})
add_folder(book USES text)
add_folder(container USES text LINKS EXPAT::EXPAT PkgConfig::md4c-html PkgConfig::libzip PkgConfig::libcrypto)

add_layer(names HOT)
add_folder(glossary USES book container LINKS ${csv_LIBRARY})
add_folder(checks USES glossary)
add_folder(alignment USES checks LINKS ICU::uc ICU::i18n)
add_folder(mining USES alignment)
add_folder(ledger USES book container LINKS ICU::uc PkgConfig::md4c)

add_layer(formats)
add_folder(manuscript USES container LINKS PkgConfig::stb)
add_folder(formats USES book manuscript LINKS PkgConfig::md4c)

add_layer(pipeline)
add_folder(llm USES platform LINKS CURL::libcurl)
add_folder(dispatch USES llm text)
add_folder(store USES checks dispatch LINKS ${SQLiteCpp_LIBRARY} SQLite::SQLite3)
add_folder(story USES store)
add_folder(pipeline USES story)

add_layer(rig)
add_folder(rig USES llm LINKS CURL::libcurl PkgConfig::libarchive PkgConfig::libcrypto)
add_folder(settings USES pipeline rig LINKS PkgConfig::tomlplusplus)
add_folder(project USES settings formats ledger)
add_folder(serving USES project)

add_layer(commands)
add_folder(exchange USES store formats)
add_folder(editing USES project exchange)
add_folder(evaluation USES project alignment)
add_folder(learning USES project exchange mining)
add_folder(audition USES evaluation serving)
add_folder(translate USES editing serving)
# The thread pool in the header of later cpp-httplibs calls OpenSSL itself.
add_folder(review USES translate LINKS PkgConfig::cpp-httplib PkgConfig::libcrypto)
add_folder(cli USES review audition learning LINKS CLI11::CLI11)

target_include_directories(tomeglot_text PUBLIC ${CMAKE_CURRENT_SOURCE_DIR} ${CMAKE_CURRENT_BINARY_DIR}/generated)
target_link_libraries(tomeglot_text PUBLIC fmt::fmt nlohmann_json::nlohmann_json tl::expected Threads::Threads)
target_compile_definitions(tomeglot_commands PRIVATE TOMEGLOT_VERSION="${PROJECT_VERSION}")

# dtl has an error in a template that nobody uses, which clang sees unless it parses templates late.
if(CMAKE_CXX_COMPILER_ID STREQUAL "Clang")
  set_source_files_properties(util/diff.cpp PROPERTIES SKIP_PRECOMPILE_HEADERS ON
    COMPILE_OPTIONS "-fdelayed-template-parsing;-Wno-delayed-template-parsing-in-cxx20")
endif()

# The macros of windows.h, such as `near`, must not reach the rest of the layer.
file(GLOB windows_sources platform/windows/*.cpp)
set_source_files_properties(${windows_sources} PROPERTIES SKIP_UNITY_BUILD_INCLUSION ON)

# Newer expat deprecates position functions whose replacements the older one lacks.
set_source_files_properties(container/xml_parser.cpp PROPERTIES COMPILE_OPTIONS -Wno-deprecated-declarations)

embed_files(${CMAKE_CURRENT_BINARY_DIR}/generated/word_files.inc ${PROJECT_SOURCE_DIR}/data/words/*.txt)
embed_files(${CMAKE_CURRENT_BINARY_DIR}/generated/prompt_files.inc ${PROJECT_SOURCE_DIR}/prompts/*.txt)
embed_files(${CMAKE_CURRENT_BINARY_DIR}/generated/profile_files.inc ${PROJECT_SOURCE_DIR}/profiles/*.toml)
embed_files(${CMAKE_CURRENT_BINARY_DIR}/generated/page_files.inc ${CMAKE_CURRENT_SOURCE_DIR}/review/page/*)
embed_files(${CMAKE_CURRENT_BINARY_DIR}/generated/audition_files.inc ${CMAKE_CURRENT_SOURCE_DIR}/audition/page/*)

# Of a template that several layers use, the linker keeps the first copy. That must be an optimised one.
add_executable(tomeglot main.cpp)
target_link_libraries(tomeglot PRIVATE
  $<TARGET_OBJECTS:tomeglot_text> $<TARGET_OBJECTS:tomeglot_names> tomeglot_commands)

# Under UBSan these checks of every pointer take g++ longer than the code itself, and ASan sees most of what they do.
add_compile_options("$<$<CXX_COMPILER_ID:GNU>:-fno-sanitize=null,alignment,vptr,pointer-overflow,object-size>")

# One static library for each folder. USES lists the folders that it may include, LINKS the outside libraries.
function(add_folder name)
  cmake_parse_arguments(PARSE_ARGV 1 folder "" "" "USES;LINKS")
  file(GLOB_RECURSE sources CONFIGURE_DEPENDS ${name}/*.cpp)
  add_library(tomeglot_${name} STATIC ${sources})
  list(TRANSFORM folder_USES PREPEND tomeglot_)
  target_include_directories(tomeglot_${name} PUBLIC ${CMAKE_CURRENT_SOURCE_DIR})
  target_link_libraries(tomeglot_${name} PUBLIC ${folder_USES} PRIVATE ${folder_LINKS})
endfunction()

add_folder(util)
add_folder(text USES util LINKS ICU::uc ICU::i18n PkgConfig::uchardet ${CLD2_LIBRARIES} ${stemmer_LIBRARY})
add_folder(book USES text)
add_folder(container USES text LINKS EXPAT::EXPAT PkgConfig::gumbo PkgConfig::libzip PkgConfig::libmd)
add_folder(manuscript USES container LINKS PkgConfig::stb)
add_folder(formats USES book manuscript LINKS PkgConfig::md4c)
add_folder(glossary USES book container LINKS ${csv_LIBRARY} nlohmann_json::nlohmann_json)
add_folder(checks USES glossary)
add_folder(store USES checks LINKS ${SQLiteCpp_LIBRARY} SQLite::SQLite3)
add_folder(llm USES util LINKS CURL::libcurl nlohmann_json::nlohmann_json)
add_folder(rig USES llm LINKS CURL::libcurl nlohmann_json::nlohmann_json)
add_folder(pipeline USES store llm LINKS nlohmann_json::nlohmann_json)
add_folder(exchange USES store formats LINKS ICU::uc nlohmann_json::nlohmann_json)
add_folder(project USES pipeline rig exchange LINKS PkgConfig::tomlplusplus nlohmann_json::nlohmann_json)
add_folder(review USES project LINKS PkgConfig::cpp-httplib nlohmann_json::nlohmann_json)
add_folder(cli USES review LINKS CLI11::CLI11 nlohmann_json::nlohmann_json)

target_link_libraries(tomeglot_util PUBLIC fmt::fmt tl::expected Threads::Threads)
target_compile_definitions(tomeglot_exchange PRIVATE TOMEGLOT_VERSION="${PROJECT_VERSION}")
target_compile_definitions(tomeglot_cli PRIVATE TOMEGLOT_VERSION="${PROJECT_VERSION}")

# Newer expat deprecates position functions whose replacements the older one lacks.
set_source_files_properties(container/xml_parser.cpp PROPERTIES COMPILE_OPTIONS -Wno-deprecated-declarations)

embed_files(${CMAKE_CURRENT_BINARY_DIR}/generated/word_files.inc ${PROJECT_SOURCE_DIR}/data/words/*.txt)
target_include_directories(tomeglot_glossary PRIVATE ${CMAKE_CURRENT_BINARY_DIR}/generated)
embed_files(${CMAKE_CURRENT_BINARY_DIR}/generated/prompt_files.inc ${PROJECT_SOURCE_DIR}/prompts/*.txt)
target_include_directories(tomeglot_pipeline PRIVATE ${CMAKE_CURRENT_BINARY_DIR}/generated)
embed_files(${CMAKE_CURRENT_BINARY_DIR}/generated/profile_files.inc ${PROJECT_SOURCE_DIR}/profiles/*.toml)
target_include_directories(tomeglot_project PRIVATE ${CMAKE_CURRENT_BINARY_DIR}/generated)
embed_files(${CMAKE_CURRENT_BINARY_DIR}/generated/page_files.inc ${CMAKE_CURRENT_SOURCE_DIR}/review/page/*)
target_include_directories(tomeglot_review PRIVATE ${CMAKE_CURRENT_BINARY_DIR}/generated)

add_executable(tomeglot main.cpp)
target_link_libraries(tomeglot PRIVATE tomeglot_cli)

find_package(Threads REQUIRED)
find_package(PkgConfig REQUIRED)
find_package(CLI11 REQUIRED)
find_package(CURL REQUIRED)
find_package(EXPAT REQUIRED)
find_package(fmt REQUIRED)
find_package(ICU REQUIRED COMPONENTS uc i18n)
find_package(nlohmann_json REQUIRED)
find_package(SQLite3 REQUIRED)
find_package(tl-expected REQUIRED)

foreach(package cpp-httplib libarchive libcrypto libzip md4c md4c-html stb tomlplusplus uchardet)
  pkg_check_modules(${package} REQUIRED IMPORTED_TARGET ${package})
endforeach()

foreach(library cld2 cld2_full csv SQLiteCpp stemmer)
  find_library(${library}_LIBRARY ${library} REQUIRED)
endforeach()

find_path(dtl_INCLUDE dtl/dtl.hpp REQUIRED)

# cld2_full holds only tables, which replace the small ones in cld2. The linker would drop it as unused.
set(CLD2_LIBRARIES "-Wl,--push-state,--no-as-needed,${cld2_full_LIBRARY},--pop-state" ${cld2_LIBRARY})

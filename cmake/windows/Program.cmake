# What tomeglot.exe has and the Linux program has not.

# mingw's own libraries go into the program, and its stack is as large as on Linux.
target_link_options(tomeglot PRIVATE -static -s LINKER:--stack,8388608)
target_link_libraries(tomeglot PRIVATE ntdll setupapi shlwapi ws2_32)

set(icon ${PROJECT_SOURCE_DIR}/src/review/page/icon.svg)
add_custom_command(OUTPUT tomeglot.ico DEPENDS ${icon}
  COMMAND rsvg-convert --width 32 --output icon-32.png ${icon}
  COMMAND rsvg-convert --width 256 --output icon-256.png ${icon}
  COMMAND icotool --create --output tomeglot.ico icon-32.png --raw icon-256.png)
configure_file(src/platform/windows/tomeglot.rc.in tomeglot.rc @ONLY)
add_library(resources OBJECT ${CMAKE_BINARY_DIR}/tomeglot.rc)
set_source_files_properties(${CMAKE_BINARY_DIR}/tomeglot.rc PROPERTIES
  OBJECT_DEPENDS "${CMAKE_BINARY_DIR}/tomeglot.ico;${PROJECT_SOURCE_DIR}/src/platform/windows/tomeglot.manifest")
target_link_libraries(tomeglot PRIVATE resources)

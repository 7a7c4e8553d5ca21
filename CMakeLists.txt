cmake_minimum_required(VERSION 3.20)
project(cmdwake VERSION 2.0.0 DESCRIPTION "The audit log for coding agents" LANGUAGES CXX)

set(CMAKE_CXX_STANDARD 20)
set(CMAKE_CXX_STANDARD_REQUIRED ON)
set(CMAKE_CXX_SCAN_FOR_MODULES OFF)
if(NOT CMAKE_BUILD_TYPE AND NOT CMAKE_CONFIGURATION_TYPES)
  set(CMAKE_BUILD_TYPE Release CACHE STRING "" FORCE)
  set(CMAKE_CXX_FLAGS_RELEASE "-O2 -DNDEBUG" CACHE STRING "" FORCE)
endif()

string(COMPARE EQUAL "${CMAKE_SYSTEM_NAME}" Linux on_linux)
option(CMDWAKE_STATIC "Link statically, which halves the hook's time" ${on_linux})
option(CMDWAKE_UNITY "Compile the files of a folder together, which is quicker for a full build" ON)
option(CMDWAKE_TESTS "Build the tests" OFF)
option(CMDWAKE_WERROR "Treat warnings as errors" OFF)
option(CMDWAKE_SANITIZE "Build with ASan and UBSan" OFF)
option(CMDWAKE_COVERAGE "Count the lines that run, for gcovr" OFF)
option(CMDWAKE_FUZZ "Build the libFuzzer program too; needs clang and CMDWAKE_TESTS" OFF)

if(CMDWAKE_SANITIZE)
  set(CMDWAKE_STATIC OFF)
  add_compile_options(-O1 -g1 -fsanitize=address,undefined -fno-sanitize-recover=all -D_GLIBCXX_ASSERTIONS
                      $<$<BOOL:${CMDWAKE_FUZZ}>:-fsanitize=fuzzer-no-link>)
  add_link_options(-fsanitize=address,undefined)
endif()

if(CMDWAKE_COVERAGE)
  # Counting inside the libraries' headers, or never inlining them, makes tests run past their deadlines.
  add_compile_options(-O1 --coverage -fprofile-update=atomic -fprofile-exclude-files=^/usr/)
  add_link_options(--coverage)
endif()

# Designated initialisers leave fields out on purpose.
add_compile_options(-Wall -Wextra -Wpedantic -Wshadow -Wconversion -Wno-missing-field-initializers
                    -ffunction-sections -fdata-sections $<$<BOOL:${CMDWAKE_WERROR}>:-Werror>)

if(CMAKE_CXX_COMPILER_ID STREQUAL GNU AND CMAKE_CXX_COMPILER_VERSION VERSION_LESS 13)
  # GCC 12 sees impossible sizes in std::string's own operator+ (its bug 105329).
  add_compile_options(-Wno-restrict -Wno-stringop-overflow -Wno-array-bounds)
endif()

include(cmake/Dependencies.cmake)
include(cmake/Embed.cmake)
include(cmake/SourceDigest.cmake)
include(cmake/Unity.cmake)

file(GLOB_RECURSE sources CONFIGURE_DEPENDS src/*.cpp)
list(FILTER sources EXCLUDE REGEX "/main\\.cpp$")
add_library(cmdwake_core STATIC ${sources} ${embedded_source} ${digest_source})
target_include_directories(cmdwake_core PUBLIC include)
target_compile_definitions(cmdwake_core PUBLIC CMDWAKE_VERSION="${PROJECT_VERSION}")
target_link_libraries(cmdwake_core PUBLIC cmdwake_dependencies)
compile_in_groups(cmdwake_core ${sources})
# CLI11 alone takes as long as the rest of its group, and fmt's full header cannot follow a use of its small one.
set_source_files_properties(src/cli/parse.cpp src/util/format.cpp PROPERTIES SKIP_UNITY_BUILD_INCLUSION ON)

add_executable(cmdwake src/cli/main.cpp)
target_link_libraries(cmdwake PRIVATE cmdwake_core)
if(CMDWAKE_STATIC)
  # The warning about dlopen comes from SQLite's extensions, which cmdwake never loads.
  target_link_options(cmdwake PRIVATE -static -Wl,--gc-sections)
endif()

include(cmake/Install.cmake)

if(CMDWAKE_TESTS)
  enable_testing()
  add_subdirectory(tests)
endif()

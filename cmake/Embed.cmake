# Writes the source file behind util/embedded.hpp, so that the binary needs no file beside it.
set(embedded_source ${PROJECT_BINARY_DIR}/embedded.cpp)
set(embedded_text "#include \"cmdwake/util/embedded.hpp\"\nnamespace cmdwake::embedded {\n")

function(literal_of path result)
  set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${path})
  file(READ ${path} content)
  set(${result} "R\"embedded(${content})embedded\"sv" PARENT_SCOPE)
endfunction()

function(embed name path)
  literal_of(${PROJECT_SOURCE_DIR}/${path} literal)
  set(embedded_text "${embedded_text}std::string_view ${name}() { return ${literal}; }\n" PARENT_SCOPE)
endfunction()

string(APPEND embedded_text "using namespace std::literals;\nconstexpr std::string_view k_migrations[] = {\n")
file(GLOB migrations CONFIGURE_DEPENDS ${PROJECT_SOURCE_DIR}/schema/[0-9][0-9][0-9]-*.sql)
foreach(migration ${migrations})
  literal_of(${migration} literal)
  string(APPEND embedded_text "${literal},\n")
endforeach()
string(APPEND embedded_text "};\nstd::span<const std::string_view> migrations() { return k_migrations; }\n")

embed(derived_schema schema/derived.sql)
embed(search_schema schema/search.sql)
embed(review_page src/render/review.html)
embed(popular_on_pypi src/review/data/pypi-popular.txt)
embed(popular_on_npm src/review/data/npm-popular.txt)

file(WRITE ${embedded_source}.new "${embedded_text}}\n")
configure_file(${embedded_source}.new ${embedded_source} COPYONLY)
set_source_files_properties(${embedded_source} PROPERTIES COMPILE_OPTIONS -Wno-overlength-strings)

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

string(APPEND embedded_text "std::string_view plugin(std::string_view folder) {\n")
file(GLOB plugins CONFIGURE_DEPENDS ${PROJECT_SOURCE_DIR}/src/agents/*/plugin.js)
foreach(plugin ${plugins})
  literal_of(${plugin} literal)
  string(REGEX REPLACE ".*/([^/]+)/plugin\\.js$" "\\1" folder ${plugin})
  string(APPEND embedded_text "if (folder == \"${folder}\") return ${literal};\n")
endforeach()
string(APPEND embedded_text "return {};\n}\n")

# The review page is one file, so its style and scripts are put into it. A script may use at its top level only
# what those before it define.
function(page_files result)
  set(joined "")
  foreach(name ${ARGN})
    set(path ${PROJECT_SOURCE_DIR}/src/render/page/${name})
    set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${path})
    file(READ ${path} content)
    string(APPEND joined "${content}")
  endforeach()
  set(${result} "${joined}" PARENT_SCOPE)
endfunction()

page_files(page_style page.css)
page_files(page_script text.js data.js search.js address.js lists.js findings.js picture.js summary.js spread.js rows.js calls.js
           filters.js paper.js main.js)
literal_of(${PROJECT_SOURCE_DIR}/src/render/page/page.html page)
string(REPLACE "@STYLE@" "${page_style}" page "${page}")
string(REPLACE "@SCRIPT@" "${page_script}" page "${page}")
string(APPEND embedded_text "std::string_view review_page() { return ${page}; }\n")

embed(toast_plugin src/agents/opencode/toast.js)
embed(derived_schema schema/derived.sql)
embed(cache_schema schema/cache.sql)
embed(search_schema schema/search.sql)
embed(popular_on_pypi src/packages/data/pypi-popular.txt)
embed(popular_on_npm src/packages/data/npm-popular.txt)

file(WRITE ${embedded_source}.new "${embedded_text}}\n")
configure_file(${embedded_source}.new ${embedded_source} COPYONLY)
set_source_files_properties(${embedded_source} PROPERTIES COMPILE_OPTIONS -Wno-overlength-strings)

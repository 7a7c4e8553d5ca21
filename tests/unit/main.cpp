// Catch2 2 is one header, which this file compiles. Catch2 3 brings its own main.
#define CATCH_CONFIG_MAIN
#include "catch.hpp"
